//! The network in 16-bit integers, against the exact one.

use awale_env::random::stream;
use awale_env::{Game, Position, Rules};
use awale_net::{Layer, Model, Network, Simd};
use awale_search::Evaluator;

/// Positions of games in which each side hoards: it plays its smallest pit half of the time.
fn positions(rules: Rules) -> Vec<Position> {
    let (mut positions, rng) = (Vec::new(), &mut stream(5, &[]));
    while positions.len() < 1000 {
        let mut game = Game::new(rules);
        while let Some(random) = game.legal_moves().choose(rng) {
            let (position, legal) = (game.position(), game.legal_moves());
            let smallest = legal.iter().min_by_key(|pit| position.board()[pit.index()]).unwrap();
            positions.push(position);
            game.play(if positions.len() % 4 < 2 { smallest } else { random }).unwrap();
        }
    }
    positions
}

fn outputs(mut network: Network, positions: &[Position]) -> Vec<f32> {
    let evaluations = positions.iter().map(|&position| network.evaluate(position));
    evaluations.flat_map(|found| found.logits.into_iter().chain([found.value])).collect()
}

/// A random model with the weights of each layer multiplied by a gain.
fn model(seeds: u8, hidden: &[usize], gains: &[f32]) -> Model {
    let rules = format!("abapa:seeds_per_pit={seeds}").parse().unwrap();
    let model = Model::random(rules, hidden, &mut stream(1, &[])).unwrap();
    let layers = model.layers().iter().zip(gains.iter().cycle()).map(|(layer, gain)| {
        let weights = layer.weights().iter().map(|weight| weight * gain).collect();
        Layer::new(
            weights,
            layer.weights()[..layer.outputs()].iter().map(|w| w * gain / 100.0).collect(),
        )
    });
    Model::new(rules, layers.collect()).unwrap()
}

#[test]
fn rounding_is_small_and_the_same_on_every_path() {
    for model in [
        model(4, &[128, 64], &[2.0]),
        model(1, &[1], &[2.0]),
        model(8, &[200, 113, 17], &[2.0]),
        model(3, &[48; 8], &[2.4]),
        model(4, &[2048, 16], &[2.0]),
        model(4, &[64, 32], &[500.0, 0.002, 4.0]),
    ] {
        let positions = positions(*model.rules());
        let exact = outputs(Network::new(&model), &positions);
        let size = exact.iter().fold(0.0, |size: f32, output| size.max(output.abs()));
        let usual = outputs(Network::rounded(&model), &positions);
        for simd in Simd::available() {
            let rounded = outputs(Network::rounded(&model).with_simd(simd).unwrap(), &positions);
            for ((rounded, exact), usual) in rounded.iter().zip(&exact).zip(&usual) {
                let context = format!("{simd:?} {:?}: {rounded} and {exact}", model.hidden());
                assert!((rounded - exact).abs() < size / 100.0, "{context}");
                assert!((rounded - usual).abs() < 1e-5, "{context}");
            }
        }
    }
}

#[test]
fn hidden_layers_of_zeros_leave_only_the_biases_of_the_heads() {
    let model = model(4, &[20, 20], &[0.0, 0.0, 50.0]);
    let start = [model.rules().start()];
    let exact = outputs(Network::new(&model), &start);
    assert!(exact[0] != 0.0 && outputs(Network::rounded(&model), &start) == exact);
}
