use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use awale_env::random::stream;
use awale_env::{Game, Outcome, Position, Rules, Side};
use awale_search::{Decision, Evaluation, Evaluator, Mcts, Puct};
use rand::RngExt;

use crate::arbitrary;

fn search(mcts: &mut Mcts, game: &Game, mut evaluator: impl Evaluator, sims: u32) -> Decision {
    mcts.search_in_bursts(game, &mut evaluator, sims, &mut stream(0, &[]), || false).unwrap()
}

fn root_visits(mcts: &Mcts) -> u32 {
    mcts.root_moves().iter().map(|stats| stats.visits).sum()
}

/// The proof of a search that shares nothing between lines.
fn plain_proof(game: &Game) -> Option<Outcome> {
    Mcts::new(Puct::default()).search(game, &mut arbitrary, 5000, &mut stream(0, &[]))?.proof
}

/// A level game with a few seeds left, whose result depends on where it first repeats.
fn circling_game(case: u64) -> Option<Game> {
    let (mut board, rng) = ([0; 14], &mut stream(case, &[2]));
    let seeds: u8 = rng.random_range(3..=5);
    (0..seeds).for_each(|_| board[rng.random_range(0..12)] += 1);
    (board[12], board[13]) = (24 - seeds / 2, 24 - seeds.div_ceil(2));
    let game = Game::from_position(Rules::ABAPA, Position::from_board(board, Side::South)?).ok()?;
    game.end().is_none().then_some(game)
}

fn on_threads(mcts: &mut Mcts, game: &Game, threads: usize, sims: u32) -> Decision {
    let (evaluators, rng) = (&mut vec![arbitrary; threads], &mut stream(0, &[]));
    mcts.search_on_threads(game, evaluators, sims, rng, || false).unwrap()
}

#[test]
fn proofs_are_true_on_the_line_that_was_played() {
    check_proofs(1);
}

#[test]
fn proofs_are_true_on_several_threads() {
    check_proofs(3);
}

#[test]
fn threads_share_one_tree_within_its_memory() {
    let mut game = Game::new(Rules::AWALE);
    for (threads, bytes) in [(2, 0), (4, 100_000), (8, 1 << 20), (3, 200 << 20)] {
        let mut mcts = Mcts::new(Puct::default());
        mcts.set_memory_limit(bytes);
        assert_eq!(on_threads(&mut mcts, &game, threads, 20_001).simulations, 20_001);
        assert_eq!(root_visits(&mcts), 20_001);
        for _ in 0..4 {
            game.play(on_threads(&mut mcts, &game, threads, 5000).best).unwrap();
            assert!(mcts.node_count() <= (bytes / 128).max(16));
            let best = mcts.search(&game, &mut arbitrary, 0, &mut stream(0, &[])).unwrap().best;
            let mut along = game.clone();
            mcts.principal_variation(best).into_iter().for_each(|pit| along.play(pit).unwrap());
        }
    }
}

#[test]
fn a_tree_can_be_searched_again_after_a_thread_has_panicked() {
    let (game, rng) = (Game::new(Rules::AWALE), &mut stream(0, &[]));
    let mut mcts = Mcts::new(Puct::default());
    let mut calls = 0;
    let tiring = move |position| {
        calls += 1;
        assert!(calls < 500, "the evaluator gives up");
        arbitrary(position)
    };
    let search = || mcts.search_on_threads(&game, &mut [tiring; 2], 20_000, rng, || false);
    assert!(catch_unwind(AssertUnwindSafe(search)).is_err());
    assert_eq!(mcts.node_count(), 0);
    assert_eq!(on_threads(&mut mcts, &game, 2, 5000).simulations, 5000);
    assert_eq!(mcts.search_on_threads(&game, &mut [arbitrary; 0], 1, rng, || false), None);
}

fn check_proofs(threads: usize) {
    let mut checked = 0;
    // A twin that took proofs would go wrong in about one of these games in a hundred.
    for case in 0..600 {
        let Some(mut game) = circling_game(case) else { continue };
        let mut mcts = Mcts::new(Puct::default());
        if case % 4 == 0 {
            mcts.set_memory_limit(40_000);
        }
        // Along a game, so that twins are met which were searched with another past.
        for _ in 0..20 {
            let decision = on_threads(&mut mcts, &game, threads, 1000);
            if let Some(proof) = decision.proof
                && let Some(truth) = plain_proof(&game)
            {
                assert_eq!(proof, truth, "case {case}");
                checked += 1;
            }
            game.play(decision.best).unwrap();
            if game.end().is_some() {
                break;
            }
        }
    }
    assert!(checked > 300, "{checked}");
}

#[test]
fn every_simulation_reaches_the_root_however_the_search_ends() {
    let game = Game::new(Rules::AWALE);
    for bytes in [0, 100_000, 200 << 20] {
        let (mut mcts, mut polls) = (Mcts::new(Puct::default()), 0);
        mcts.set_memory_limit(bytes);
        assert_eq!(search(&mut mcts, &game, arbitrary, 20_001).simulations, 20_001);
        assert_eq!(root_visits(&mcts), 20_001);

        let third_poll = || {
            polls += 1;
            polls == 3
        };
        let rng = &mut stream(0, &[]);
        let stopped = mcts.search_in_bursts(&game, &mut arbitrary, u32::MAX, rng, third_poll);
        assert_eq!((stopped.unwrap().simulations, root_visits(&mcts)), (48, 20_049));
        assert!(mcts.node_count() <= (bytes / 128).max(16));
    }
}

#[test]
fn a_burst_weighs_as_much_as_its_simulations() {
    let for_south = |at: Position| {
        let value = if at.mover() == Side::South { 0.25 } else { -0.25 };
        Evaluation::new([0.0; 6], value)
    };
    let mut mcts = Mcts::new(Puct::default());
    search(&mut mcts, &Game::new(Rules::AWALE), for_south, 5000);
    for stats in mcts.root_moves() {
        assert!((stats.value.unwrap() - 0.25).abs() < 1e-4, "{stats:?}");
        assert!(stats.visits.abs_diff(5000 / 6) < 100, "{stats:?}");
    }
}

#[test]
fn it_repeats_and_judges_most_positions_once() {
    let game = Game::from_fen(Rules::AWALE, "1-0-1-0-1-0-1-0-1-0-1-0-21-21-S").unwrap();
    let mut mcts = Mcts::new(Puct::default());
    let [first, second] = [(); 2].map(|()| {
        let mut judged = Vec::new();
        let noting = |position| {
            judged.push(position);
            arbitrary(position)
        };
        mcts.clear();
        (search(&mut mcts, &game, noting, 3000), judged)
    });
    assert_eq!(first, second);
    let (decision, judged) = first;
    let different = judged.iter().collect::<HashSet<_>>().len();
    assert!(judged.len() < decision.simulations as usize * 3 / 4, "{}", judged.len());
    assert!(different > judged.len() * 95 / 100, "{different} of {}", judged.len());
}
