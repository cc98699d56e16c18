//! Forecasts, and playing for seeds among the moves that keep the result.

use awale_env::random::stream;
use awale_env::{Game, Outcome, Position, Rules};
use awale_search::{Decision, Evaluation, Forecast, Mcts, Puct};

const PLAYED_OUT: &str = "abapa:stop_at_majority=false";

/// It is sure that whoever leads will win, by the lead that they have.
fn counting(position: Position) -> Evaluation {
    let mut evaluation = Evaluation::new([0.0; 6], 0.99 * position.lead().signum() as f32);
    evaluation.forecast = Some(Forecast { draw: 0.005, lead: position.lead() as f32 });
    evaluation
}

fn without_forecast(position: Position) -> Evaluation {
    Evaluation::new([0.0; 6], counting(position).value)
}

fn decide(rules: &str, fen: &str, mut evaluator: fn(Position) -> Evaluation) -> (char, Decision) {
    let game = Game::from_fen(rules.parse().unwrap(), fen).unwrap();
    let [plain, in_bursts] = [false, true].map(|in_bursts| {
        let (mut search, rng) = (Mcts::new(Puct::default()), &mut stream(0, &[]));
        match in_bursts {
            true => search.search_in_bursts(&game, &mut evaluator, 300, rng, || false),
            false => search.search(&game, &mut evaluator, 300, rng),
        }
        .unwrap()
    });
    assert_eq!((plain.best, plain.proof), (in_bursts.best, in_bursts.proof));
    (plain.best.letter(game.mover()), plain)
}

#[test]
fn a_majority_is_proven_where_play_goes_on() {
    for evaluator in [counting, without_forecast] {
        for (fen, proof) in [
            ("0-0-0-0-1-6-1-1-2-1-4-4-26-2-S", Outcome::Win),
            ("0-0-0-0-1-6-1-1-2-1-4-4-26-2-N", Outcome::Loss),
            ("1-0-0-0-0-5-1-2-1-2-1-4-15-16-S", Outcome::Win),
        ] {
            let (_, decision) = decide(PLAYED_OUT, fen, evaluator);
            assert_eq!((decision.proof, decision.value), (Some(proof), proof.value()), "{fen}");
        }
    }
}

#[test]
fn a_decided_game_is_played_for_seeds_by_both_sides() {
    // F takes twelve seeds.
    for fen in ["1-1-0-0-0-5-1-2-1-2-1-4-26-4-S", "1-1-0-0-0-5-1-2-1-2-1-4-4-26-S"] {
        for evaluator in [counting, without_forecast] {
            assert_eq!(decide(PLAYED_OUT, fen, evaluator).0, 'F', "{fen}");
        }
    }
}

#[test]
fn of_two_moves_that_win_at_once_the_larger_is_played() {
    let (best, decision) = decide("abapa", "0-0-0-0-2-2-1-2-5-0-0-1-24-11-S", counting);
    assert_eq!((best, decision.forecast), ('F', Some(Forecast { draw: 0.0, lead: 18.0 })));
}

#[test]
fn a_sure_player_takes_the_seeds_that_are_there() {
    let fen = "1-1-1-1-0-2-1-2-6-6-6-6-15-0-S";
    let (best, decision) = decide("abapa", fen, counting);
    assert!(best == 'F' && decision.proof.is_none(), "{decision:?}");
    assert!((18.0..22.0).contains(&decision.forecast.unwrap().lead), "{decision:?}");
    assert_eq!(decide("abapa", fen, without_forecast).1.forecast, None);
}

#[test]
fn a_proven_draw_is_forecast_as_one() {
    let game = Game::from_fen(Rules::AWALE, "0-0-0-0-0-1-0-0-0-0-0-1-23-23-S").unwrap();
    let mut search = Mcts::new(Puct::default());
    let decision = search.search(&game, &mut counting, 200, &mut stream(0, &[])).unwrap();
    assert_eq!(decision.forecast.unwrap().wdl(decision.value), [0.0, 1.0, 0.0]);
    assert_eq!(search.root_moves()[0].forecast, Some(Forecast::of_end(0)));
}
