//! What a person types at the prompt.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use awale_env::{Move, spec};

/// Longer than any path, so nothing sensible is refused.
const MAX_LINE_BYTES: u64 = 8192;

pub const HELP: &str = "  \
  A to F, 1 to 6   sow one of your pits, counted from the left; either case will do
  hint             show each move's chances
  undo             take back your last move
  save [FILE]      write the game as a record that `awale replay` reads
  new              start again
  quit             leave";

#[derive(Clone)]
pub enum Input {
    Sow(Move),
    Hint,
    Undo,
    Save(Option<PathBuf>),
    New,
    Help,
    Quit,
    /// Not understood; it holds what to tell the user.
    Mistake(String),
}

const COMMANDS: [(&str, Input); 7] = [
    ("hint", Input::Hint),
    ("undo", Input::Undo),
    ("save", Input::Save(None)),
    ("new", Input::New),
    ("help", Input::Help),
    ("quit", Input::Quit),
    ("exit", Input::Quit),
];

impl Input {
    /// The next line of standard input. Its end means to quit.
    pub fn read() -> io::Result<Self> {
        let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
        match stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => Ok(Self::Quit),
            MAX_LINE_BYTES if !line.ends_with(b"\n") => {
                stdin.skip_until(b'\n')?;
                Ok(Self::Mistake(format!("That line is over {MAX_LINE_BYTES} bytes long.")))
            }
            _ => Ok(Self::parse(String::from_utf8_lossy(&line).trim())),
        }
    }

    fn parse(line: &str) -> Self {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_lowercase();
        // `n` is too near a slip of the finger to throw a game away, and `q` is a habit.
        let word = match word.as_str() {
            "" | "?" => "help",
            "h" => "hint",
            "u" => "undo",
            "s" => "save",
            "q" => "quit",
            word => word,
        };
        match (COMMANDS.iter().find(|(name, _)| *name == word), pit(line)) {
            (_, Some(pit)) => Self::Sow(pit),
            (Some((_, command)), _) if rest.is_empty() => command.clone(),
            (Some((_, Self::Save(_))), _) => Self::Save(Some(path(rest.trim()))),
            _ => {
                let advice = match spec::nearest(word, &COMMANDS.map(|(name, _)| name)) {
                    Some(name) => format!("Did you mean `{name}`?"),
                    None => "Type one pit's letter, or `help`.".to_owned(),
                };
                let line = spec::excerpt(line);
                Self::Mistake(format!("`{}` is not a move. {advice}", line.escape_debug()))
            }
        }
    }
}

/// A path as typed in a shell, where it may be quoted or start with `~`.
fn path(text: &str) -> PathBuf {
    let unquoted = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let path = Path::new(unquoted('"').or_else(|| unquoted('\'')).unwrap_or(text));
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

fn pit(text: &str) -> Option<Move> {
    let symbol: char = text.parse().ok()?;
    let numbered = || Move::new(symbol.to_digit(10)?.checked_sub(1)? as usize);
    Move::from_letter(symbol).map(|(pit, _)| pit).or_else(numbered)
}
