//! How large each hidden unit gets, which decides what one step of its activation stands for.
//!
//! A ReLU unit can be scaled freely if the next layer undoes it, so each gets its own step.

use awale_env::random::stream;
use awale_env::{Game, Position, Rules};
use rand::RngExt;

use super::TOP;
use crate::Model;

/// The positions on which the units are measured, and the plies between two of them.
const PROBES: usize = 256;
const PLIES_BETWEEN_PROBES: usize = 5;
/// A unit saturates this share of its range above the largest size that the probes show.
const MARGIN: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    /// The size of an activation of 1.
    pub step: f32,
    /// Its mean size, after the ReLU.
    pub mean: f32,
}

/// The units of each hidden layer.
pub(super) fn measure(model: &Model) -> Vec<Vec<Unit>> {
    let unseen = Tally { least: f32::MAX, most: f32::MIN, total: 0.0 };
    let mut layers = Vec::from_iter(model.hidden().into_iter().map(|width| vec![unseen; width]));
    for position in probes(*model.rules()) {
        for (tallies, pass) in layers.iter_mut().zip(model.passes(position)) {
            for (Tally { least, most, total }, sum) in tallies.iter_mut().zip(pass.sums) {
                *least = least.min(sum);
                *most = most.max(sum);
                *total += sum.max(0.0);
            }
        }
    }
    let unit = |&Tally { least, most, total }: &Tally| {
        let reach = most.max(0.0) + MARGIN * (most - least);
        Unit { step: (reach / f32::from(TOP)).clamp(1e-20, 1e20), mean: total / PROBES as f32 }
    };
    layers.iter().map(|tallies| tallies.iter().map(unit).collect()).collect()
}

/// What the probes show of a unit: its range before the ReLU, and its total after it.
#[derive(Clone, Copy)]
struct Tally {
    least: f32,
    most: f32,
    total: f32,
}

/// Always the same positions. Good players hoard seeds, so half of the moves sow the smallest pit.
fn probes(rules: Rules) -> impl Iterator<Item = Position> {
    let (mut game, mut rng) = (Game::new(rules), stream(0, &[]));
    let positions = std::iter::repeat_with(move || {
        let (legal, board) = (game.legal_moves(), game.position().board());
        let pit = match rng.random_bool(0.5) {
            true => legal.iter().min_by_key(|pit| board[pit.index()]),
            false => legal.choose(&mut rng),
        };
        if pit.map(|pit| game.play(pit)).is_none() || game.end().is_some() {
            game = Game::new(rules);
        }
        game.position()
    });
    positions.step_by(PLIES_BETWEEN_PROBES).take(PROBES)
}
