use awale_env::random::{Stream, stream};
use awale_env::{End, Error, Game, Move, Moves, Rules, Simd, VecEnv};

use crate::plain::Options;

type Player = fn(&Game, &mut Stream) -> Move;

fn any_move(game: &Game, rng: &mut Stream) -> Move {
    game.legal_moves().choose(rng).unwrap()
}

/// Captures only when it must, so that positions come back after hundreds of plies.
fn quiet_move(game: &Game, rng: &mut Stream) -> Move {
    let seeds = game.position().seeds_in_play();
    let quiet = |&pit: &Move| game.rules().apply(game.position(), pit).seeds_in_play() == seeds;
    let moves: Moves = game.legal_moves().iter().filter(quiet).collect();
    moves.choose(rng).unwrap_or_else(|| any_move(game, rng))
}

fn on_every_path(rules: Rules, size: usize) -> Vec<VecEnv> {
    Simd::available().map(|simd| VecEnv::new(rules, size).with_simd(simd).unwrap()).collect()
}

/// Steps a batch for each instruction set beside single games. Returns how many ended in a cycle.
fn compare_with_games(rules: Rules, size: usize, steps: usize, player: Player) -> usize {
    let rng = &mut stream(size as u64, &[]);
    let mut envs = on_every_path(rules, size);
    let mut games = vec![Game::new(rules); size];
    let mut cycles = 0;
    for _ in 0..steps {
        let moves: Vec<Move> = games.iter().map(|game| player(game, rng)).collect();
        let actions: Vec<u8> = moves.iter().map(|pit| pit.index() as u8).collect();
        envs.iter_mut().for_each(|env| env.step(&actions).unwrap());
        for (row, (game, pit)) in games.iter_mut().zip(moves).enumerate() {
            let mover = game.mover();
            game.play(pit).unwrap();
            let reward = game.winner().map_or(0.0, |winner| winner.outcome_for(mover).value());
            let last = game.end().map_or([0; 14], |_| game.position().board()).map(f32::from);
            for env in &envs {
                let seen = (env.done()[row], env.rewards()[row], env.final_boards()[row]);
                assert_eq!(
                    seen,
                    (game.end().is_some(), reward, last),
                    "{rules} {}",
                    game.move_list()
                );
            }
            if let Some(end) = game.end() {
                cycles += usize::from(end == End::Cycle);
                *game = Game::new(rules);
            }
            let legal = game.legal_moves();
            let mask = std::array::from_fn(|pit| f32::from(legal.bits() >> pit & 1));
            for env in &envs {
                assert_eq!(env.boards()[row], game.position().board().map(f32::from));
                assert_eq!((env.legal_moves()[row], env.masks()[row]), (legal, mask));
            }
        }
    }
    assert!(envs.iter().all(|env| env.positions().eq(games.iter().map(Game::position))));
    cycles
}

#[test]
fn a_batch_of_any_size_plays_like_single_games_under_random_rules() {
    let rules = |size| Options::random(&mut stream(5, &[size as u64])).rules();
    let cycles: usize = (0..=130)
        .filter(|size| size % 7 == 0 || size % 64 < 2)
        .map(|size| compare_with_games(rules(size), size, 600, any_move))
        .sum();
    assert!(cycles > 100, "{cycles}");
}

#[test]
fn a_batch_finds_cycles_long_after_the_last_capture() {
    for seeds in ["1", "2"] {
        let rules = Rules::ABAPA.with("seeds_per_pit", seeds).unwrap();
        assert!(compare_with_games(rules, 70, 2000, quiet_move) > 20);
    }
}

#[test]
fn a_batch_large_enough_for_threads_plays_the_same() {
    let rules = "abapa:seeds_per_pit=1".parse().unwrap();
    assert!(compare_with_games(rules, 20_001, 50, any_move) > 0);
}

#[test]
fn random_actions_are_legal_uniform_and_independent() {
    // Every game has the same five moves. Eight games share a draw, and the last three another.
    let (mut env, mut actions) = (VecEnv::new(Rules::AWALE, 11), [0; 11]);
    env.step(&[0; 11]).unwrap();
    env.step(&[0; 11]).unwrap();
    let rng = &mut stream(6, &[]);
    let mut neighbours = [[[0; 5]; 5]; 10];
    for _ in 0..25_000 {
        env.random_actions(rng, &mut actions).unwrap();
        for (counts, pair) in neighbours.iter_mut().zip(actions.windows(2)) {
            counts[usize::from(pair[0] - 1)][usize::from(pair[1] - 1)] += 1;
        }
    }
    let counts = neighbours.as_flattened().as_flattened();
    assert!(counts.iter().all(|count| (870..1130).contains(count)), "{counts:?}");

    for _ in 0..1000 {
        env.random_actions(rng, &mut actions).unwrap();
        env.step(&actions).unwrap();
    }
    assert!(env.random_actions(rng, &mut [0; 10]).is_err());
}

#[test]
fn every_illegal_byte_is_refused_in_every_row() {
    for mut env in on_every_path(Rules::AWALE, 300) {
        env.step(&[0; 300]).unwrap();
        env.step(&[0; 300]).unwrap();
        for (row, action) in (0..300).flat_map(|row| (6..=255).chain([0]).map(move |a| (row, a))) {
            let mut actions = [1; 300];
            actions[row] = action;
            let error = env.step(&actions).unwrap_err();
            assert!(matches!(error, Error::IllegalAction { game, .. } if game == row));
        }
    }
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
