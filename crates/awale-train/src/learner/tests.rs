use awale_env::random::stream;
use awale_env::{Game, ROW};
use awale_net::{Network, Simd};
use awale_search::Evaluator;

use super::*;

/// Positions of random games. The target is the last legal move, and the sign of the lead.
fn samples(rules: Rules, count: usize) -> Vec<Sample> {
    let (rng, mut game) = (&mut stream(0, &[]), Game::new(rules));
    let mut next = || {
        if game.end().is_some() {
            game = Game::new(rules);
        }
        let (position, legal) = (game.position(), game.legal_moves());
        let mut policy = [0.0; ROW];
        policy[legal.iter().last().unwrap().index()] = 1.0;
        game.play(legal.choose(rng).unwrap()).unwrap();
        Sample::new(position, legal, policy, position.lead().signum() as f32 / 2.0)
    };
    (0..count).map(|_| next()).collect()
}

fn learner(rules: Rules, hidden: &[usize]) -> Learner {
    let model = Model::random(rules, hidden, &mut stream(1, &[])).unwrap();
    Learner::new(&model, &Moments::default(), &Settings::default()).unwrap()
}

#[test]
fn every_simd_path_agrees_with_burn() {
    let shapes: [&[usize]; 5] = [&[128, 64], &[1], &[7, 3], &[200, 113, 17], &[48; 8]];
    for (hidden, seeds) in shapes.into_iter().zip([4, 1, 8, 3, 6]) {
        let rules = format!("abapa:seeds_per_pit={seeds},stop_at_majority=false").parse().unwrap();
        let (batch, mut learner) = (samples(rules, 500), learner(rules, hidden));
        // A few steps, so that the biases are not zero and the outputs not small.
        for _ in 0..10 {
            learner.step(&batch, 0.01).unwrap();
        }
        let first = graph::first_layer(&learner.parameters, Encoding::new(&rules), &batch);
        let (logits, values) = graph::heads(first, &learner.parameters[2..]);
        let expected = numbers(Tensor::cat(vec![logits, values], 1));

        for simd in Simd::available() {
            let mut network = Network::new(&learner.model().unwrap()).with_simd(simd).unwrap();
            let ours = batch.iter().map(|sample| network.evaluate(sample.position()));
            let ours = ours.flat_map(|found| found.logits.into_iter().chain([found.value]));
            for (ours, burns) in ours.zip(&expected) {
                assert!((ours - burns).abs() < 2e-5, "{simd:?} {hidden:?}: {ours} and {burns}");
            }
        }
    }
}

#[test]
fn the_plain_first_layer_has_burns_gradient() {
    let (batch, mut learner) = (samples(Rules::AWALE, 300), learner(Rules::AWALE, &[70, 9]));
    let (_, plain) = learner.gradients(&batch);
    learner.on_cpu = false;
    for (plain, burns) in plain.into_iter().zip(learner.gradients(&batch).1) {
        let largest = |tensor: Tensor<2>| tensor.abs().max().into_scalar::<f32>();
        assert!(largest(plain - burns.clone()) < 1e-4 * largest(burns));
    }
}

#[test]
fn steps_fit_both_heads() {
    let (batch, mut learner) = (samples(Rules::AWALE, 256), learner(Rules::AWALE, &[32, 16]));
    let losses: Vec<Losses> = (0..100).map(|_| learner.step(&batch, 0.01).unwrap()).collect();
    let uniform = batch.iter().map(|s| (s.legal().len() as f64).ln()).sum::<f64>() / 256.0;
    assert!((losses[0].entropy - uniform).abs() < 0.05, "illegal moves must be masked");
    assert!(
        losses[99].policy < losses[0].policy / 20.0 && losses[99].value < losses[0].value / 20.0
    );
}

/// What ten steps on `batch` add to each parameter, without weight decay.
fn changes(batch: &[Sample], settings: Settings) -> Vec<Tensor<2>> {
    let model = Model::random(Rules::AWALE, &[48, 16], &mut stream(1, &[])).unwrap();
    let settings = Settings { weight_decay: 0.0, ..settings };
    let mut learner = Learner::new(&model, &Moments::default(), &settings).unwrap();
    let before = learner.parameters.clone();
    for _ in 0..10 {
        learner.step(batch, 0.01).unwrap();
    }
    learner.parameters.into_iter().zip(before).map(|(after, before)| after - before).collect()
}

#[test]
fn muon_moves_the_units_of_a_layer_in_different_directions() {
    let overlap = |muon| {
        let change = changes(&samples(Rules::AWALE, 500), Settings { muon, ..Settings::default() });
        let products = numbers(change[2].clone().transpose().matmul(change[2].clone()));
        let own: f32 = products.iter().step_by(16 + 1).map(|product| product * product).sum();
        products.iter().map(|product| product * product).sum::<f32>() / own - 1.0
    };
    assert!(overlap(true) < 0.5 && overlap(false) > 1.0, "{} {}", overlap(true), overlap(false));
}
