//! The searches against plain minimax, on positions whose answers it can find.

mod bursts;
mod endgames;
mod level;
mod lockstep;
mod margin;
mod mcts;
mod minimax;
mod targets;

use awale_env::random::stream;
use awale_env::{Game, Position, Rules};
use awale_search::Evaluation;
use rand::RngExt;

/// An evaluator with opinions of every kind, in arithmetic that is exact on any machine.
fn arbitrary(position: Position) -> Evaluation {
    let mix = |sum: u64, count: u8| {
        (sum ^ u64::from(count)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)
    };
    let bytes =
        position.board().into_iter().fold(1, mix).to_le_bytes().map(|byte| f32::from(byte as i8));
    Evaluation::new(
        std::array::from_fn(|pit| bytes[pit] / 64.0),
        bytes[6] / 256.0 + position.lead() as f32 / 16.0,
    )
}

/// A random game under varied rules, taken back to at most `from_end` plies before its end.
fn late_game(case: u64, from_end: usize) -> Game {
    let variants = ["awale", "abapa", "awari", "abapa:seeds_per_pit=1", "awari:seeds_per_pit=1"];
    let rules: Rules = variants[case as usize % variants.len()].parse().unwrap();
    let rng = &mut stream(7, &[case]);
    let mut game = Game::new(rules);
    while let Some(pit) = game.legal_moves().choose(rng) {
        game.play(pit).unwrap();
    }
    for _ in 0..rng.random_range(1..=from_end) {
        game.undo();
    }
    game
}

/// Plain minimax, as (result or 0 at the horizon, plies to spare for a win, lead).
fn plain_minimax(game: &mut Game, depth: i32) -> (i32, i32, i32) {
    let lead = game.position().lead();
    if game.end().is_some() {
        return (lead.signum(), lead.signum() * depth, lead);
    }
    if depth == 0 {
        return (0, 0, lead);
    }
    game.legal_moves().iter().map(|pit| plain_score(game, pit, depth)).max().unwrap()
}

fn plain_score(game: &mut Game, pit: awale_env::Move, depth: i32) -> (i32, i32, i32) {
    game.play(pit).unwrap();
    let (result, spare, lead) = plain_minimax(game, depth - 1);
    game.undo();
    (-result, -spare, -lead)
}
