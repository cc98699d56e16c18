//! The lines that a GUI sends.

use std::time::Duration;

use awale_env::{Error, Game, Rules, Side, spec};

use super::{RULES_OPTION, TURN_OPTION};
use crate::Budget;

const COMMANDS: &[&str] =
    &["uci", "isready", "setoption", "ucinewgame", "position", "go", "stop", "ponderhit", "quit"];
const LIMITS: &[&str] = &[
    "depth",
    "nodes",
    "movetime",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "infinite",
    "ponder",
];
/// The moves over which a clock is spread when the GUI does not say.
const MOVES_TO_GO: u64 = 30;
/// Milliseconds kept back from a clock, for the pipe and the GUI.
const OVERHEAD_MS: u64 = 30;

pub enum Command {
    Identify,
    IsReady,
    SetRules(Rules),
    NewGame,
    Position(Game),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
    /// A line that is in order, and asks for nothing.
    Nothing,
}

#[derive(Default)]
pub struct Go {
    /// None leaves the player its own.
    pub budget: Option<Budget>,
    pub infinite: bool,
    pub ponder: bool,
}

impl Command {
    /// Reads a line that arrives when the position is that of `game`.
    pub fn parse(line: &str, game: &Game) -> Result<Self, Error> {
        let words: Vec<&str> = line.trim_start_matches('\u{FEFF}').split_whitespace().collect();
        let Some((name, rest)) = words.split_first() else { return Ok(Self::Nothing) };
        Ok(match name.to_ascii_lowercase().as_str() {
            "uci" => Self::Identify,
            "isready" => Self::IsReady,
            "setoption" => option(rest)?,
            "ucinewgame" => Self::NewGame,
            "position" => Self::Position(position(rest, *game.rules())?),
            "go" => Self::Go(go(rest, game.mover())?),
            "stop" => Self::Stop,
            "ponderhit" => Self::PonderHit,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Nothing,
            _ => return Err(spec::unknown("command", name, COMMANDS)),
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
    let (name, value) = (name.join(" "), value.join(" "));
    // GUIs set the last three unasked. No player here has a book or needs to know the others.
    let options: [(&str, &[&str]); 4] = [
        (RULES_OPTION, &[]),
        (TURN_OPTION, &["south", "north"]),
        ("OwnBook", &["true", "false"]),
        ("Ponder", &["true", "false"]),
    ];
    match spec::choice("option", &name, &options)? {
        [] => Ok(Command::SetRules(value.parse()?)),
        known if known.iter().any(|known| known.eq_ignore_ascii_case(&value)) => {
            Ok(Command::Nothing)
        }
        known => Err(spec::bad_value(&name, &value, known.join(" or "))),
    }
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

fn go(words: &[&str], mover: Side) -> Result<Go, Error> {
    let (mut go, mut budget) = (Go::default(), Budget::default());
    let (mut clock, mut increment, mut moves_to_go) = (None, 0, MOVES_TO_GO);
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap_or_default();
        let count = |value| spec::number(word, value, 0..=u64::MAX);
        // A GUI may report a clock that has run out as negative.
        let clock_ms =
            |value| spec::number(word, value, i64::MIN..=i64::MAX).map(|ms| ms.max(0) as u64);
        match (word.to_ascii_lowercase().as_str(), mover) {
            ("infinite", _) => go.infinite = true,
            ("ponder", _) => go.ponder = true,
            ("depth", _) => budget.depth = Some(count(value())?.clamp(1, u32::MAX.into()) as u32),
            ("nodes", _) => budget.nodes = Some(count(value())?),
            ("movetime", _) => budget.time = Some(Duration::from_millis(count(value())?)),
            ("movestogo", _) => moves_to_go = count(value())?,
            ("wtime", Side::South) | ("btime", Side::North) => clock = Some(clock_ms(value())?),
            ("winc", Side::South) | ("binc", Side::North) => increment = clock_ms(value())?,
            ("wtime" | "btime" | "winc" | "binc", _) => drop(clock_ms(value())?),
            _ => return Err(spec::unknown("limit of go", word, LIMITS)),
        }
    }
    let share = clock.map(|clock| share_of_clock(clock, increment, moves_to_go));
    budget.time = budget.time.into_iter().chain(share).min();
    go.budget = Some(budget).filter(|&budget| budget != Budget::default());
    Ok(go)
}

fn share_of_clock(clock: u64, increment: u64, moves_to_go: u64) -> Duration {
    let usable = clock.saturating_sub(OVERHEAD_MS);
    let moves = if moves_to_go == 0 { MOVES_TO_GO } else { moves_to_go };
    Duration::from_millis((usable / moves + increment / 4 * 3).min(usable / 2))
}
