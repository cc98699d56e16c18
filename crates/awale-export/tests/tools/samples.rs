//! Rules, models and positions to test exports on.

use awale_env::random::Stream;
use awale_env::{BOARD_LEN, Position, Rules, Side};
use awale_net::{Layer, Model, Shape};
use rand::RngExt;
use rand::seq::IndexedRandom;

pub fn every_rule_set(seeds_per_pit: u8) -> Vec<Rules> {
    let options: [(&str, &[&str]); 6] = [
        ("max_capture_pits", &["1", "2", "3", "4", "5", "6"]),
        ("over_limit", &["last", "none"]),
        ("grand_slam", &["capture", "no_capture"]),
        ("avoid_grand_slam", &["false", "true"]),
        ("cycle", &["own_side", "split"]),
        ("stop_at_majority", &["false", "true"]),
    ];
    let first = Rules::AWALE.with("seeds_per_pit", &seeds_per_pit.to_string()).unwrap();
    options.iter().fold(vec![first], |sets, (key, values)| {
        let varied = |rules: Rules| values.iter().map(move |value| rules.with(key, value).unwrap());
        sets.into_iter().flat_map(varied).collect()
    })
}

/// An untrained model has no biases and, if deep, outputs near zero: either would hide a fault.
pub fn lively_model(shape: Shape, rng: &mut Stream) -> Model {
    let untrained = shape.clone().random(rng).unwrap();
    let layers = untrained.layers().iter().map(|layer| {
        let weights = layer.weights().iter().map(|weight| weight * 6f32.sqrt()).collect();
        Layer::new(weights, (0..layer.outputs()).map(|_| rng.random_range(-0.2..0.2)).collect())
    });
    Model::new(shape, layers.collect()).unwrap()
}

/// Seeds fall in heaps, so that some counts pass the encoding's last bucket.
pub fn random_position(rules: &Rules, rng: &mut Stream) -> Position {
    let (mut board, mut left) = ([0; BOARD_LEN], rules.total_seeds());
    let largest_heap = rng.random_range(1..=left);
    while left > 0 {
        let heap = rng.random_range(1..=largest_heap.min(left));
        board[rng.random_range(0..BOARD_LEN)] += heap;
        left -= heap;
    }
    Position::from_board(board, *[Side::South, Side::North].choose(rng).unwrap()).unwrap()
}
