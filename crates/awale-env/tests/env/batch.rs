use awale_env::random::stream;
use awale_env::{End, Game, Move, Rules, VecEnv};

use crate::plain::Options;

/// Steps a batch beside single games, and returns how many ended in a cycle.
fn compare_with_games(rules: Rules, size: usize, steps: usize, seed: u64) -> usize {
    let rng = &mut stream(seed, &[]);
    let mut env = VecEnv::new(rules, size);
    let mut games = vec![Game::new(rules); size];
    let mut cycles = 0;
    for _ in 0..steps {
        let moves: Vec<Move> = games.iter().map(|g| g.legal_moves().choose(rng).unwrap()).collect();
        env.step(&moves.iter().map(|pit| pit.index() as u8).collect::<Vec<_>>()).unwrap();
        for (row, (game, pit)) in games.iter_mut().zip(moves).enumerate() {
            let mover = game.mover();
            game.play(pit).unwrap();
            let reward = game.winner().map_or(0.0, |winner| winner.outcome_for(mover).value());
            let last = game.end().map_or([0; 14], |_| game.position().board()).map(f32::from);
            let seen = (env.done()[row], env.rewards()[row], env.final_boards()[row]);
            assert_eq!(seen, (game.end().is_some(), reward, last), "{rules} {}", game.move_list());
            if let Some(end) = game.end() {
                cycles += usize::from(end == End::Cycle);
                *game = Game::new(rules);
            }
            let legal = game.legal_moves();
            let mask = std::array::from_fn(|pit| f32::from(legal.bits() >> pit & 1));
            assert_eq!(env.boards()[row], game.position().board().map(f32::from));
            assert_eq!((env.legal_moves()[row], env.masks()[row]), (legal, mask));
        }
    }
    cycles
}

#[test]
fn a_batch_plays_like_single_games_under_random_rules() {
    let rules = |seed| Options::random(&mut stream(5, &[seed])).rules();
    let cycles: usize = (0..60).map(|seed| compare_with_games(rules(seed), 16, 600, seed)).sum();
    assert!(cycles > 100, "{cycles}");
}

#[test]
fn a_batch_large_enough_for_threads_plays_the_same() {
    let rules = "abapa:seeds_per_pit=1".parse().unwrap();
    assert!(compare_with_games(rules, 20_001, 50, 0) > 0);
}

#[test]
fn a_refused_step_changes_no_game() {
    let mut env = VecEnv::new(Rules::AWALE, 3);
    env.step(&[0, 0, 0]).unwrap();
    env.step(&[0, 0, 0]).unwrap();
    let before = env.boards().to_vec();
    for (actions, message) in [
        (&[1, 1, 0][..], "action 0 is illegal in game 2: the legal actions are [1, 2, 3, 4, 5]"),
        (&[1, 200, 1], "action 200 is illegal in game 1: the legal actions are [1, 2, 3, 4, 5]"),
        (&[1, 1], "expected one action for each of the 3 games, got 2"),
    ] {
        assert_eq!(env.step(actions).unwrap_err().to_string(), message);
        assert_eq!(env.boards(), before);
    }
    env.reset();
    assert!(env.positions().all(|position| position == Rules::AWALE.start()));
}
