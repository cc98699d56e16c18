//! What a network sees, and how its outputs are read.

use awale_env::random::stream;
use awale_env::{Position, Rules};
use awale_net::{Encoding, Head, Layer, Model, Network, Shape};
use awale_search::Evaluator;

fn position(fen: &str) -> Position {
    Position::from_fen(fen, &Rules::AWALE).unwrap()
}

/// The number in each slot after the counts.
fn lookahead_slots(rules: &str, plies: usize, fen: &str) -> Vec<usize> {
    let encoding = Encoding::new(&rules.parse().unwrap()).with_lookahead(plies);
    let starts =
        encoding.sizes().scan(0, |start, size| Some(std::mem::replace(start, *start + size)));
    let active = encoding.active_inputs(position(fen));
    active.into_iter().zip(starts).map(|(input, start)| input - start).skip(14).collect()
}

#[test]
fn the_slots_tell_what_each_move_wins_under_the_rules() {
    // South's F takes 2 and 3, and E takes 2. After either, North's f takes 3 from A.
    // After A, North's c takes 2 from B.
    let fen = "2-0-0-0-2-2-1-2-5-0-0-1-16-17-S";
    assert_eq!(lookahead_slots("awale", 0, fen), [0usize; 0]);
    assert_eq!(lookahead_slots("awale", 1, fen), [0, 25, 25, 25, 5, 15]);
    assert_eq!(lookahead_slots("awale", 2, fen), [1, 25, 25, 25, 7, 17]);
    assert_eq!(lookahead_slots("awale:max_capture_pits=1", 2, fen)[5], 12);
    assert_eq!(lookahead_slots("awale:max_capture_pits=1,over_limit=none", 2, fen)[5], 2);
    assert_eq!(lookahead_slots("awale", 3, fen)[7..10], [13; 3]);
}

#[test]
fn a_network_under_other_rules_looks_ahead_by_those() {
    let model = Model::random(Rules::AWALE, &[16], &mut stream(0, &[])).unwrap();
    let rules: Rules = "awale:max_capture_pits=1".parse().unwrap();
    let other = Model::new(Shape::new(rules, &[16]), model.layers().to_vec()).unwrap();
    let at = position("2-0-0-0-2-2-1-2-5-0-0-1-16-17-S");
    let found = Network::new(&model).under(&rules).evaluate(at);
    assert_eq!(found, Network::new(&other).evaluate(at));
    assert_ne!(found, Network::new(&model).evaluate(at));
}

#[test]
fn the_heads_give_chances_and_a_lead_that_the_board_allows() {
    let shape = Shape::new(Rules::AWALE, &[1]);
    let mut biases = vec![0.0; Head::OUTPUTS];
    (biases[Head::VALUE.start], biases[Head::GAIN.start]) = (-0.25f32.atanh(), -1.0);
    let first = Layer::new(vec![0.0; shape.encoding().inputs()], vec![0.0]);
    let model =
        Model::new(shape, vec![first, Layer::new(vec![0.0; Head::OUTPUTS], biases)]).unwrap();
    for mut network in [Network::new(&model), Network::rounded(&model)] {
        for (fen, expected) in [
            ("4-4-4-4-4-4-4-4-4-4-3-0-5-0-S", [0.125, 0.5, 0.375, -3.0]),
            ("1-0-0-0-0-0-0-0-0-0-1-0-23-23-S", [0.125, 0.5, 0.375, -2.0]),
            ("0-0-0-0-1-6-1-1-2-1-4-4-26-2-S", [1.0, 0.0, 0.0, 16.0]),
        ] {
            let evaluation = network.evaluate(position(fen));
            let forecast = evaluation.forecast.unwrap();
            let found = forecast.wdl(evaluation.value).into_iter().chain([forecast.lead]);
            assert!(found.zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{evaluation:?}");
        }
    }
}
