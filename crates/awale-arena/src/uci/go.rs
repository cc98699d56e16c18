//! The words after `go`. Whatever they are, there is a search, because the GUI waits for its move.

use std::time::Duration;

use awale_env::{Error, Game, Move, Moves, Side, spec};

use crate::{Budget, Clock};

const KEYWORDS: &[&str] = &[
    "depth",
    "nodes",
    "mate",
    "movetime",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "searchmoves",
    "infinite",
    "ponder",
];
/// `mate` is a depth, and a tree search doubles its simulations with each ply. This is 262,144.
const MAX_MATE_PLIES: u64 = 16;

#[derive(Clone, Copy, Default)]
pub struct Go {
    /// None leaves the player its own.
    pub budget: Option<Budget>,
    /// The moves of `searchmoves`.
    pub among: Moves,
    pub infinite: bool,
    pub ponder: bool,
}

impl Go {
    /// Skips what it cannot use, and tells `complain` of the first such word.
    pub fn parse(words: &[&str], game: &Game, mut complain: impl FnMut(Error)) -> Self {
        let (mut go, mut budget) = (Self::default(), Budget::default());
        let (mut clock, mut increment, mut moves_to_go) = (None, 0, 0);
        let (mut mate, mut problem) = (None, None);
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            let keyword = word.to_ascii_lowercase();
            match keyword.as_str() {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = true,
                "searchmoves" => {
                    let is_moves =
                        |word: &&str| word.chars().all(|c| Move::from_letter(c).is_some());
                    let lists = std::iter::from_fn(|| words.next_if(is_moves));
                    for letter in lists.flat_map(str::chars) {
                        match legal_move(letter, game) {
                            Some(pit) => go.among = go.among.iter().chain([pit]).collect(),
                            None => problem = problem.or_else(|| Some(not_legal(letter, game))),
                        }
                    }
                }
                keyword if KEYWORDS.contains(&keyword) => {
                    let Some(count) = words.peek().copied().and_then(count) else {
                        let value = words.peek().copied().unwrap_or_default();
                        problem.get_or_insert_with(|| spec::bad_value(word, value, "a number"));
                        continue;
                    };
                    words.next();
                    match (keyword, game.mover()) {
                        ("depth", _) => budget.depth = Some(count.clamp(1, u32::MAX.into()) as u32),
                        ("mate", _) => {
                            mate = Some(count.saturating_mul(2).clamp(1, MAX_MATE_PLIES) as u32)
                        }
                        ("nodes", _) => budget.nodes = Some(count),
                        ("movetime", _) => budget.time = Some(Duration::from_millis(count)),
                        ("movestogo", _) => moves_to_go = count,
                        ("wtime", Side::South) | ("btime", Side::North) => clock = Some(count),
                        ("winc", Side::South) | ("binc", Side::North) => increment = count,
                        _ => {}
                    }
                }
                _ => {
                    problem.get_or_insert_with(|| spec::unknown("word of go", word, KEYWORDS));
                }
            }
        }
        problem.into_iter().for_each(&mut complain);
        let (increment, moves_to_go) =
            (Duration::from_millis(increment), moves_to_go.min(u32::MAX.into()) as u32);
        budget.clock =
            clock.map(|left| Clock { left: Duration::from_millis(left), increment, moves_to_go });
        budget.depth = budget.depth.into_iter().chain(mate).min();
        go.budget = Some(budget).filter(|&budget| budget != Budget::default());
        go
    }
}

/// A GUI may give a clock that has run out as negative, or one with a fraction.
fn count(word: &str) -> Option<u64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number as u64)
}

fn legal_move(letter: char, game: &Game) -> Option<Move> {
    game.legal_moves().iter().find(|pit| pit.letter(game.mover()) == letter)
}

fn not_legal(letter: char, game: &Game) -> Error {
    let legal = game.legal_moves().letters(game.mover());
    spec::bad_value("searchmoves", &letter.to_string(), format!("among the legal moves {legal}"))
}
