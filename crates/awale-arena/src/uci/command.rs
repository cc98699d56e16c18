//! The lines that a GUI sends.

use awale_env::{Error, Game, Rules, spec};

use super::go::Go;

const COMMANDS: &[&str] = &[
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
    "register",
];

pub enum Command {
    Identify,
    IsReady,
    /// Its name and its value.
    SetOption(String, String),
    NewGame,
    Position(Result<Game, Error>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// A line that is in order, and asks for nothing.
    Nothing,
}

impl Command {
    /// Reads a line that arrives when the position is that of `game`. As UCI asks, unknown words
    /// before a command are skipped; `complain` hears of all that is.
    pub fn parse(line: &str, game: &Game, mut complain: impl FnMut(Error)) -> Result<Self, Error> {
        let words: Vec<&str> = line.trim_start_matches('\u{FEFF}').split_whitespace().collect();
        let Some(first) = words.first() else { return Ok(Self::Nothing) };
        let unknown = || spec::unknown("command", first, COMMANDS);
        let is_command = |word: &&str| COMMANDS.iter().any(|name| name.eq_ignore_ascii_case(word));
        let start = words.iter().position(is_command).ok_or_else(unknown)?;
        if start > 0 {
            complain(unknown());
        }
        let rest = &words[start + 1..];
        Ok(match words[start].to_ascii_lowercase().as_str() {
            "uci" => Self::Identify,
            "isready" => Self::IsReady,
            "setoption" => option(rest)?,
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(position(rest, *game.rules())),
            "go" => Self::Go(Go::parse(rest, game, complain)),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            _ => Self::Nothing,
        })
    }
}

/// The words before `keyword`, and those after it.
fn split_at_keyword<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    match words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (words, &[]),
    }
}

fn option(words: &[&str]) -> Result<Command, Error> {
    let (name, value) = split_at_keyword(words, "value");
    let ([], name @ [_, ..]) = split_at_keyword(name, "name") else {
        return Err(spec::bad_value("setoption", &words.join(" "), "`name NAME value VALUE`"));
    };
    Ok(Command::SetOption(name.join(" "), value.join(" ")))
}

fn position(words: &[&str], rules: Rules) -> Result<Game, Error> {
    let (start, moves) = split_at_keyword(words, "moves");
    let mut game = match start {
        [word] if word.eq_ignore_ascii_case("startpos") => Game::new(rules),
        [word, fen @ ..] if word.eq_ignore_ascii_case("fen") => {
            Game::from_fen(rules, &fen.join(" "))?
        }
        _ => {
            let expected = "`startpos` or `fen FEN`, and then any `moves`";
            return Err(spec::bad_value("position", &start.join(" "), expected));
        }
    };
    game.play_moves(&moves.concat())?;
    Ok(game)
}
