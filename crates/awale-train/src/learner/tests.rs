use awale_env::random::stream;
use awale_env::{Game, ROW, Rules, Simd};
use awale_net::{Activation, Network};
use awale_search::{Evaluator, Forecast};
use burn::tensor::Tensor;

use super::*;

/// Positions of random games. The target is the last legal move, and the others follow from the lead.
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
        let (value, forecast) =
            (position.lead().signum() as f32 / 2.0, Forecast::of_end(2 * position.lead()));
        Sample::new(position, legal, policy, value, forecast)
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
        let outputs = numbers(graph::forward(&values(&learner), learner.shape.encoding(), &batch));

        for simd in Simd::available() {
            let mut network = Network::new(&learner.snapshot().unwrap().0).with_simd(simd).unwrap();
            for (position, burns) in
                batch.iter().map(Sample::position).zip(outputs.chunks(Head::OUTPUTS))
            {
                let (found, in_play) =
                    (network.evaluate(position), f32::from(position.seeds_in_play()));
                let Forecast { draw, lead } = found.forecast.unwrap();
                let gain = (lead - position.lead() as f32) / Activation::SEEDS;
                let most = in_play / Activation::SEEDS;
                let value = position.decided().map_or(burns[6].tanh(), |outcome| outcome.value());
                let answers = [value, 1.0 / (1.0 + (-burns[7]).exp()), burns[8].clamp(-most, most)];
                let ours = found.logits.into_iter().chain([found.value, draw, gain]);
                for (ours, burns) in ours.zip(burns[..ROW].iter().chain(&answers)) {
                    assert!((ours - burns).abs() < 2e-5, "{simd:?} {hidden:?}: {ours} and {burns}");
                }
            }
        }
    }
}

fn values(learner: &Learner) -> Vec<Tensor<2>> {
    learner.parameters().into_iter().map(|parameter| parameter.value).collect()
}

/// The losses and the gradients by shards, and the same by burn's autodiff.
fn gradients(
    learner: &Learner,
    batch: &[Sample],
    value_weight: f64,
) -> [(Losses, Vec<Vec<f32>>); 2] {
    let settings = Settings { value_weight, ..Settings::default() };
    let (objective, encoding) = (&objective(&learner.shape, &settings), learner.shape.encoding());
    let mut whole = learner.parameters();
    let mut cpu = Cpu::new(encoding, whole.clone());
    let keep_gradient = |parameter, value| Parameter { value, ..parameter };
    let by_shards = cpu.step(batch, objective, keep_gradient);
    let by_graph = graph::step(&mut whole, encoding, batch, objective, keep_gradient);
    [(by_shards, cpu.parameters()), (by_graph, whole)].map(|(losses, gradients)| {
        (losses, gradients.into_iter().map(|gradient| numbers(gradient.value)).collect())
    })
}

#[test]
fn shards_give_the_losses_and_gradients_of_burns_autodiff() {
    let shapes: [&[usize]; 4] = [&[70, 9], &[5], &[64, 32, 16], &[33, 6]];
    for (hidden, size) in shapes.into_iter().zip([300, 1, 2048, 5001]) {
        let (batch, mut learner) = (samples(Rules::AWALE, size), learner(Rules::AWALE, hidden));
        for _ in 0..5 {
            learner.step(&batch, 0.01).unwrap();
        }
        let [(losses, ours), (expected, burns)] = gradients(&learner, &batch, 0.7);
        let [losses, expected] =
            [losses, expected].map(|of| [&of.heads[..], &[of.entropy]].concat());
        assert!(losses.iter().zip(expected).all(|(ours, burns)| (ours - burns).abs() < 1e-4));
        for (ours, burns) in ours.iter().zip(&burns) {
            let largest = burns.iter().fold(0.0, |most: f32, part| most.max(part.abs()));
            let close = ours.iter().zip(burns).all(|(a, b)| (a - b).abs() < 1e-4 * largest);
            assert!(close && ours.len() == burns.len(), "{hidden:?}");
        }
    }
}

#[test]
fn value_weight_scales_the_value_heads_gradient_and_leaves_the_policys() {
    let (batch, learner) = (samples(Rules::AWALE, 300), learner(Rules::AWALE, &[20, 10]));
    for way in 0..2 {
        let [none, once, thrice] = [0.0, 1.0, 3.0]
            .map(|weight| gradients(&learner, &batch, weight)[way].1.last().unwrap().clone());
        assert!(none[..ROW] == once[..ROW] && once[..ROW] == thrice[..ROW]);
        assert!(none[ROW] == 0.0 && (thrice[ROW] / once[ROW] - 3.0).abs() < 1e-3);
    }
    let moved = |value_weight| {
        let changes = changes(&batch, Settings { value_weight, ..Settings::default() });
        numbers(changes.last().unwrap().clone())[ROW] != 0.0
    };
    assert!(moved(1.0) && !moved(0.0));
}

#[test]
fn steps_give_the_same_bytes_on_any_number_of_threads() {
    let batch = samples(Rules::AWALE, 3000);
    let [one, others @ ..] = [1, 2, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut learner = learner(Rules::AWALE, &[70, 24, 9]);
        pool.install(|| (0..5).try_for_each(|_| learner.step(&batch, 0.01).map(drop))).unwrap();
        let (model, moments) = learner.snapshot().unwrap();
        (model.to_bytes(), moments)
    });
    assert!(others.iter().all(|other| *other == one));
}

#[test]
fn steps_fit_every_head() {
    let (batch, mut learner) = (samples(Rules::AWALE, 256), learner(Rules::AWALE, &[32, 16]));
    let losses: Vec<Losses> = (0..100).map(|_| learner.step(&batch, 0.01).unwrap()).collect();
    let uniform = batch.iter().map(|s| (s.legal().len() as f64).ln()).sum::<f64>() / 256.0;
    assert!((losses[0].entropy - uniform).abs() < 0.05, "illegal moves must be masked");
    assert!(losses[99].heads.iter().zip(losses[0].heads).all(|(last, first)| *last < first / 20.0));
}

/// What ten steps on `batch` add to each parameter, without weight decay.
fn changes(batch: &[Sample], settings: Settings) -> Vec<Tensor<2>> {
    let model = Model::random(Rules::AWALE, &[48, 16], &mut stream(1, &[])).unwrap();
    let settings = Settings { weight_decay: 0.0, ..settings };
    let mut learner = Learner::new(&model, &Moments::default(), &settings).unwrap();
    let before = values(&learner);
    for _ in 0..10 {
        learner.step(batch, 0.01).unwrap();
    }
    values(&learner).into_iter().zip(before).map(|(after, before)| after - before).collect()
}

#[test]
fn the_boost_scales_the_first_layers_step_and_no_other() {
    let model = Model::random(Rules::AWALE, &[40, 8], &mut stream(1, &[])).unwrap();
    let [once, fourfold] = [1.0, 4.0].map(|first_layer_boost| {
        let settings = Settings { first_layer_boost, weight_decay: 0.0, ..Settings::default() };
        let mut learner = Learner::new(&model, &Moments::default(), &settings).unwrap();
        let before = values(&learner);
        learner.step(&samples(Rules::AWALE, 300), 1.0).unwrap();
        let moves = values(&learner).into_iter().zip(before).map(|(after, before)| after - before);
        moves.map(|step| step.abs().sum().into_scalar::<f32>()).collect::<Vec<_>>()
    });
    let ratios = fourfold.iter().zip(once).map(|(more, less)| (more / less * 100.0).round());
    assert_eq!(ratios.collect::<Vec<_>>(), [400.0, 400.0, 100.0, 100.0, 100.0, 100.0]);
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
