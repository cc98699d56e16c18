use awale_env::random::stream;
use awale_env::{Game, Move, Outcome, Position, Rules, Side};
use awale_search::{
    Algorithm, Cached, Decision, Evaluation, Evaluator, Gumbel, Mcts, Puct, Rollout,
};

use crate::{late_game, plain_minimax, plain_score};

fn algorithms() -> [Algorithm; 2] {
    [Gumbel::default().into(), Puct::default().into()]
}

fn ignorant(_: Position) -> Evaluation {
    Evaluation::default()
}

fn materialist(position: Position) -> Evaluation {
    Evaluation::new([0.0; 6], (position.lead() as f32 / 6.0).tanh())
}

/// Prefers South's A, but only values an empty F: so F is the best first move.
fn misled(position: Position) -> Evaluation {
    let good_for_south = position.row(Side::South)[5] < 4;
    let value = if good_for_south == (position.mover() == Side::South) { 0.8 } else { -0.8 };
    Evaluation::new([2.0, 0.0, 0.0, 0.0, 0.0, 0.0], value)
}

fn search(algorithm: Algorithm, game: &Game, mut evaluator: impl Evaluator, sims: u32) -> Decision {
    Mcts::new(algorithm).search(game, &mut evaluator, sims, &mut stream(0, &[])).unwrap()
}

fn from_fen(fen: &str) -> Game {
    Game::from_fen(Rules::AWALE, fen).unwrap()
}

#[test]
fn short_forced_results_are_proven() {
    let mut proven = 0;
    for (case, algorithm) in (0..400).flat_map(|case| algorithms().map(|a| (case, a))) {
        let mut game = late_game(case, 6);
        // Gumbel search starves moves that look bad, so it is only bound to find the shallowest.
        let depth = if matches!(algorithm, Algorithm::Puct(_)) { 4 } else { 2 };
        let (result, ..) = plain_minimax(&mut game, depth);
        if result != 0 {
            let decision = search(algorithm, &game, ignorant, 5000);
            assert_eq!(decision.proof, Some(Outcome::of_lead(result)), "case {case}");
            assert_eq!(decision.value, result as f32);
            proven += 1;
        }
    }
    assert!(proven > 200, "{proven}");
}

#[test]
fn a_proof_holds_against_any_defence() {
    let mut proven = 0;
    for (case, algorithm) in (0..300).flat_map(|case| algorithms().map(|a| (case, a))) {
        let (mut game, rng) = (late_game(case, 20), &mut stream(case, &[1]));
        let (mut mcts, prover) = (Mcts::new(algorithm), game.mover());
        let Some(proof) = mcts.search(&game, &mut materialist, 2000, rng).unwrap().proof else {
            continue;
        };
        while game.end().is_none() {
            let pit = if game.mover() == prover {
                mcts.search(&game, &mut materialist, 2000, rng).unwrap().best
            } else {
                game.legal_moves().iter().max_by_key(|&pit| plain_score(&mut game, pit, 5)).unwrap()
            };
            game.play(pit).unwrap();
        }
        assert!(game.winner().unwrap().outcome_for(prover) >= proof, "case {case}");
        proven += 1;
    }
    assert!(proven > 200, "{proven}");
}

#[test]
fn a_cycle_along_the_path_is_proven() {
    for algorithm in algorithms() {
        let proof = |fen| search(algorithm, &from_fen(fen), ignorant, 100).proof;
        assert_eq!(proof("0-0-0-0-0-1-0-0-0-0-0-1-24-22-S"), Some(Outcome::Win));
        assert_eq!(proof("0-0-0-0-0-1-0-0-0-0-0-1-23-23-S"), Some(Outcome::Draw));
        assert_eq!(proof("0-0-0-0-0-1-0-0-0-0-0-1-22-24-S"), Some(Outcome::Loss));
    }
}

#[test]
fn a_cycle_in_the_history_is_seen_and_not_carried_to_another_game() {
    let mut game = from_fen("0-0-0-0-0-1-0-0-0-0-0-1-24-22-S");
    game.play_moves("FfAaBbCcDd").unwrap();
    let forgetful = Game::from_position(Rules::AWALE, game.position()).unwrap();
    for algorithm in algorithms() {
        let (mut mcts, rng) = (Mcts::new(algorithm), &mut stream(0, &[]));
        assert_eq!(mcts.search(&game, &mut ignorant, 4, rng).unwrap().proof, Some(Outcome::Win));
        assert_eq!(mcts.search(&forgetful, &mut ignorant, 4, rng).unwrap().proof, None);
    }
}

#[test]
fn values_outweigh_misleading_priors() {
    let game = Game::new(Rules::AWALE);
    for algorithm in algorithms() {
        let decision = search(algorithm, &game, misled, 64);
        assert_eq!(decision.best.letter(Side::South), 'F');
        assert!(decision.policy[5] > 0.6 && decision.value > 0.3, "{decision:?}");
        assert_eq!(decision.simulations, 64);
    }
}

#[test]
fn a_win_in_one_is_taken_without_any_simulation() {
    let game = from_fen("1-0-0-0-0-5-1-2-1-2-1-4-15-16-S");
    let misled = |_| Evaluation::new([50.0, 0.0, 0.0, 0.0, 0.0, -50.0], -1.0);
    for algorithm in algorithms() {
        assert_eq!(search(algorithm, &game, misled, 0).policy, [0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn wild_evaluations_give_legal_moves_and_finite_targets() {
    let wild = |position: Position| {
        let mut logits = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e38, -1e38, 0.0];
        logits.rotate_left((position.key() >> 32) as usize % 6);
        Evaluation::new(logits, logits[0])
    };
    for (case, algorithm) in (0..200).flat_map(|case| algorithms().map(|a| (case, a))) {
        let game = late_game(case, 80);
        let decision = search(algorithm, &game, wild, case as u32 % 40);
        let legal_mass: f32 = game.legal_moves().iter().map(|m| decision.policy[m.index()]).sum();
        assert!(game.legal_moves().contains(decision.best));
        assert!((legal_mass - 1.0).abs() < 1e-5 && decision.value.abs() <= 1.0, "{decision:?}");
    }
}

#[test]
fn gumbel_noise_samples_the_priors_and_temperature_the_visits() {
    let skewed = |_| Evaluation::new([0.5f32, 0.3, 0.2, 0.0, 0.0, 0.0].map(f32::ln), 0.0);
    let mut hot = Puct::default();
    (hot.temperature, hot.first_play_reduction, hot.prior_temperature) = (1.0, 0.0, 1.0);
    for (algorithm, sims) in [(Algorithm::from(Gumbel::default()), 1), (hot.into(), 50)] {
        let mut counts = [0u32; 6];
        for seed in 0..4000 {
            let (mut mcts, rng) = (Mcts::new(algorithm), &mut stream(seed, &[]));
            let decision = mcts.search(&Game::new(Rules::AWALE), &mut { skewed }, sims, rng);
            counts[decision.unwrap().best.index()] += 1;
        }
        assert_eq!(counts.map(|count| (count + 200) / 400), [5, 3, 2, 0, 0, 0], "{counts:?}");
    }
}

#[test]
fn the_priors_temperature_spreads_the_visits_and_is_left_out_of_the_report() {
    let mut skewed = |_| Evaluation::new([0.9f32, 0.1, 0.0, 0.0, 0.0, 0.0].map(f32::ln), 0.0);
    let (mut puct, game) = (Puct::default(), Game::new(Rules::AWALE));
    puct.first_play_reduction = 0.0;
    // One search throughout: a new temperature must not inherit the old one's visits.
    let mut mcts = Mcts::new(puct);
    for (temperature, visits) in [(1.0, 36), (2.0, 30), (f32::NAN, 36)] {
        puct.prior_temperature = temperature;
        mcts.set_algorithm(puct);
        mcts.search(&game, &mut skewed, 40, &mut stream(0, &[]));
        let first = mcts.root_moves()[0];
        assert_eq!(first.visits, visits, "at {temperature}");
        assert!((first.prior - 0.9).abs() < 1e-4, "{} at {temperature}", first.prior);
    }
}

#[test]
fn root_noise_reaches_moves_that_the_priors_ignore() {
    let narrow = |_| Evaluation::new([30.0, 0.0, 0.0, 0.0, 0.0, 0.0], 0.0);
    let noisy = Puct { noise_fraction: 0.5, ..Puct::default() };
    let share = |puct: Puct| search(puct.into(), &Game::new(Rules::AWALE), narrow, 30).policy[0];
    assert!(share(Puct::default()) == 1.0 && share(noisy) < 0.9);
}

#[test]
fn the_subtree_is_reused_between_moves() {
    let (mut game, rng) = (Game::new(Rules::AWALE), &mut stream(0, &[]));
    let mut mcts = Mcts::new(Puct::default());
    let visits = |mcts: &Mcts| mcts.root_moves().iter().map(|stats| stats.visits).sum::<u32>();
    let best = mcts.search(&game, &mut materialist, 3000, rng).unwrap().best;
    let (line, inherited) =
        (mcts.principal_variation(best), mcts.root_moves()[best.index()].visits);

    game.play(best).unwrap();
    let reply = mcts.search(&game, &mut materialist, 0, rng).unwrap().best;
    assert_eq!((visits(&mcts), mcts.node_count()), (inherited - 1, inherited as usize));
    assert_eq!(mcts.principal_variation(reply), line[1..]);
    assert_eq!(mcts.search(&game, &mut materialist, 10, rng).unwrap().simulations, 10);

    game.undo();
    mcts.search(&game, &mut materialist, 10, rng);
    assert_eq!(visits(&mcts), 10);
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let game = Game::new(Rules::AWALE);
    let mut mcts = Mcts::new(Puct::default());
    mcts.set_memory_limit(100_000);
    let decision = mcts.search(&game, &mut misled, 50_000, &mut stream(0, &[])).unwrap();
    assert_eq!((decision.best, decision.simulations), (Move::new(5).unwrap(), 50_000));
    assert!(mcts.node_count() < 1000);
}

#[test]
fn a_cache_spares_evaluations_and_changes_nothing() {
    let game = from_fen("1-0-1-0-1-0-1-0-1-0-1-0-21-21-S");
    let noisy = |at: Position| Evaluation::new([0.0; 6], (at.key() >> 56) as f32 / 2560.0);
    for algorithm in algorithms() {
        let calls = [0, 16, 4096].map(|positions| {
            let mut calls = 0;
            let counting = |position| {
                calls += 1;
                noisy(position)
            };
            let decision = search(algorithm, &game, Cached::new(counting, positions), 2000);
            assert_eq!(decision, search(algorithm, &game, noisy, 2000));
            calls
        });
        assert!(calls[2] < calls[0] / 2 && calls[1] <= calls[0], "{calls:?}");
    }
}

#[test]
fn a_finished_game_has_no_decision() {
    let game = from_fen("0-0-0-0-0-0-0-0-0-0-0-0-24-24-S");
    assert_eq!(
        Mcts::new(Puct::default()).search(&game, &mut ignorant, 9, &mut stream(0, &[])),
        None
    );
}

#[test]
fn a_playout_ends_in_a_cycle_and_reports_for_the_mover() {
    let mut rollout = Rollout::new(Rules::AWALE, stream(0, &[]));
    let mut value = |fen| rollout.evaluate(from_fen(fen).position()).value;
    assert_eq!(value("0-0-0-0-0-1-0-0-0-0-0-1-24-22-S"), 1.0);
    assert_eq!(value("0-0-0-0-0-1-0-0-0-0-0-1-24-22-N"), -1.0);
    assert_eq!(value("0-0-0-4-0-0-1-2-0-0-0-0-20-21-S"), 1.0);
}
