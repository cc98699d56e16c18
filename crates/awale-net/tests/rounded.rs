//! The network in integers, against the exact one and against its plain twin.

use awale_env::random::stream;
use awale_env::{Game, Position, Rules, Side, Simd};
use awale_net::{Head, Layer, Model, Network, Shape};
use awale_search::{BatchEvaluator, Evaluation, Evaluator, Forecast};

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
    amplified(Shape::new(rules, hidden), gains)
}

fn amplified(shape: Shape, gains: &[f32]) -> Model {
    let model = shape.random(&mut stream(1, &[])).unwrap();
    let layers = model.layers().iter().zip(gains.iter().cycle()).map(|(layer, gain)| {
        let weights = layer.weights().iter().map(|weight| weight * gain).collect();
        Layer::new(
            weights,
            layer.weights()[..layer.outputs()].iter().map(|w| w * gain / 100.0).collect(),
        )
    });
    Model::new(model.shape().clone(), layers.collect()).unwrap()
}

fn ordinary_models() -> [Model; 7] {
    let deep = Shape::new("abapa:seeds_per_pit=3".parse().unwrap(), &[48; 8]);
    [
        model(4, &[128, 64], &[2.0]),
        model(4, &[256, 96, 48], &[2.0]),
        model(1, &[1], &[2.0]),
        model(8, &[200, 113, 17], &[2.0]),
        amplified(Shape { lookahead: 0, heads: Head::MAIN, ..deep }, &[2.4]),
        model(4, &[2048, 16], &[2.0]),
        model(4, &[64, 32], &[500.0, 0.002, 4.0]),
    ]
}

#[test]
fn rounding_is_small() {
    for model in ordinary_models() {
        let positions = positions(*model.rules());
        let exact = outputs(Network::new(&model), &positions);
        let size = exact.iter().fold(0.0, |size: f32, output| size.max(output.abs()));
        let rounded = outputs(Network::rounded(&model), &positions);
        let errors =
            rounded.iter().zip(&exact).map(|(rounded, exact)| (rounded - exact).abs() / size);
        let (mean, worst) =
            (errors.clone().sum::<f32>() / exact.len() as f32, errors.fold(0.0, f32::max));
        assert!(mean < 0.006 && worst < 0.12, "{:?}: {mean} and {worst}", model.hidden());
    }
}

/// Boards that play hardly reaches, and on which units saturate: all the seeds in one or two slots.
fn crowded(rules: Rules) -> impl Iterator<Item = Position> {
    (0..14 * 14).map(move |slots| {
        let mut board = [0; 14];
        board[slots / 14] += rules.total_seeds() / 2;
        board[slots % 14] += rules.total_seeds() / 2;
        Position::from_board(board, Side::South).unwrap()
    })
}

fn reweighed(hidden: &[usize], change: impl Fn(f32) -> f32) -> Model {
    let model = model(4, hidden, &[1.0]);
    let changed = |numbers: &[f32]| numbers.iter().map(|&number| change(number)).collect();
    let layers = model
        .layers()
        .iter()
        .map(|layer| Layer::new(changed(layer.weights()), changed(layer.biases())));
    Model::new(model.shape().clone(), layers.collect()).unwrap()
}

#[test]
fn every_kernel_in_any_batch_gives_the_plain_twins_bits() {
    let extreme = [
        // Sums as large as they can be, of either sign.
        reweighed(&[96, 80, 33], |_| 1.0),
        reweighed(&[65, 47], f32::signum),
        reweighed(&[64, 64], |weight| 1e-3 / weight),
        reweighed(&[70, 30], |weight| weight * 1e37),
        reweighed(&[70, 30], |weight| weight * 1e-38),
    ];
    let bits = |found: &Evaluation| {
        let Forecast { draw, lead } = found.forecast.unwrap_or_default();
        (found.logits.map(f32::to_bits), [found.value, draw, lead].map(f32::to_bits))
    };
    for model in ordinary_models().into_iter().chain(extreme) {
        let rules = *model.rules();
        let positions =
            Vec::from_iter(crowded(rules).chain(positions(rules).into_iter().step_by(5)));
        let mut plain = Network::rounded(&model).with_simd(Simd::Portable).unwrap();
        let expected = Vec::from_iter(positions.iter().map(|&at| bits(&plain.evaluate(at))));
        for (simd, size) in Simd::available().flat_map(|simd| [1, 7, 64].map(|size| (simd, size))) {
            let mut network = plain.clone().with_simd(simd).unwrap();
            let mut found = vec![Evaluation::default(); positions.len()];
            for (positions, found) in positions.chunks(size).zip(found.chunks_mut(size)) {
                let Ok(()) = network.evaluate_batch(positions, found);
            }
            assert!(
                found.iter().map(bits).eq(expected.clone()),
                "{simd:?} {size} {:?}",
                model.hidden()
            );
        }
    }
}

#[test]
fn a_model_gives_the_same_bits_on_every_machine() {
    let shape = Shape::new(Rules::ABAPA, &[70, 40, 9]);
    let digests =
        [Shape { lookahead: 0, heads: Head::MAIN, ..shape.clone() }, shape].map(|shape| {
            let found =
                outputs(Network::rounded(&amplified(shape, &[2.0])), &positions(Rules::ABAPA));
            found.iter().fold(0u32, |digest, output| digest.rotate_left(1) ^ output.to_bits())
        });
    assert_eq!(digests, [4_204_287_101, 3_728_386_461]);
}

#[test]
fn hidden_layers_of_zeros_leave_only_the_biases_of_the_heads() {
    let model = model(4, &[20, 20], &[0.0, 0.0, 50.0]);
    let start = [model.rules().start()];
    let exact = outputs(Network::new(&model), &start);
    let rounded = outputs(Network::rounded(&model), &start);
    assert!(exact[0] != 0.0 && rounded[..6] == exact[..6] && (rounded[6] - exact[6]).abs() < 1e-4);
}
