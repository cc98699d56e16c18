//! The words after `go`. Whatever they are, there is a search, because the GUI waits for its move.

use std::collections::HashMap;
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
    /// Skips what it cannot use, and gives the first such word's error too.
    pub fn parse(words: &[&str], game: &Game) -> (Self, Option<Error>) {
        let (mut go, mut counts, mut problem) = (Self::default(), HashMap::new(), None);
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            let next = words.peek().copied().unwrap_or_default();
            match KEYWORDS.iter().find(|keyword| keyword.eq_ignore_ascii_case(word)).copied() {
                Some("infinite") => go.infinite = true,
                Some("ponder") => go.ponder = true,
                Some("searchmoves") => {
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
                Some(keyword) if let Some(count) = count(next) => {
                    counts.insert(keyword, count);
                    words.next();
                }
                Some(_) => {
                    problem = problem.or_else(|| Some(spec::bad_value(word, next, "a number")))
                }
                None => {
                    problem = problem.or_else(|| Some(spec::unknown("word of go", word, KEYWORDS)))
                }
            }
        }
        go.budget =
            Some(budget(&counts, game.mover())).filter(|&limits| limits != Budget::default());
        (go, problem)
    }
}

fn budget(counts: &HashMap<&str, u64>, mover: Side) -> Budget {
    let count = |keyword| counts.get(keyword).copied();
    let time = |keyword| count(keyword).map(Duration::from_millis);
    let [left, increment] =
        if mover == Side::South { ["wtime", "winc"] } else { ["btime", "binc"] };
    let increment = time(increment).unwrap_or_default();
    let moves_to_go = count("movestogo").unwrap_or(0).min(u32::MAX.into()) as u32;
    let mate = count("mate").map(|moves| moves.saturating_mul(2).min(MAX_MATE_PLIES));
    let depth = count("depth").into_iter().chain(mate).min();
    Budget {
        depth: depth.map(|depth| depth.clamp(1, u32::MAX.into()) as u32),
        nodes: count("nodes"),
        time: time("movetime"),
        clock: time(left).map(|left| Clock { left, increment, moves_to_go }),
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
