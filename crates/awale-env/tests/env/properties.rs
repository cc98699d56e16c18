use std::collections::BTreeMap;

use awale_env::random::stream;
use awale_env::{Game, Move, Moves, Position, Rules, Side};
use rand::{Rng, RngExt};

use crate::plain::{Options, PlainGame};

/// A position of any kind: sparse, even, or with seeds heaped for several laps.
fn random_setup(options: Options, rng: &mut impl Rng) -> PlainGame {
    let total = 12 * options.seeds_per_pit;
    let in_play = rng.random_range(0..=total);
    let (heap, heaped) = (rng.random_range(0..12), [0.0, 0.0, 0.5, 0.95][rng.random_range(0..4)]);
    let mut pits = [0; 12];
    for _ in 0..in_play {
        pits[if rng.random_bool(heaped) { heap } else { rng.random_range(0..12) }] += 1;
    }
    let captured = total - in_play;
    let south = if rng.random() { captured / 2 } else { rng.random_range(0..=captured) };
    PlainGame::new(options, pits, [south, captured - south], rng.random_range(0..2))
}

#[test]
fn random_games_match_the_plain_version_under_random_rules() {
    let mut ends = BTreeMap::new();
    for case in 0..6000 {
        let rng = &mut stream(1, &[case]);
        let options = Options::random(rng);
        let mut plain = random_setup(options, rng);
        let mut game = Game::from_fen(options.rules(), &plain.fen()).unwrap();
        plain.test_the_end();
        loop {
            let legal: Vec<usize> = game.legal_moves().iter().map(Move::index).collect();
            let ours = (game.position().to_string(), legal, game.end().map(|end| end.name()));
            assert_eq!(ours, (plain.fen(), plain.legal(), plain.end), "case {case}: {options:?}");
            let Some(pit) = game.legal_moves().choose(rng) else { break };
            game.play(pit).unwrap();
            plain.play(pit.index());
        }
        let reloaded = Game::from_fen(options.rules(), &plain.fen()).unwrap();
        assert_eq!((reloaded.position(), reloaded.winner()), (game.position(), game.winner()));
        *ends.entry(plain.end.unwrap()).or_insert(0) += 1;
    }
    assert!(ends.len() == 3 && ends.values().all(|&games| games > 100), "{ends:?}");
}

#[test]
fn grand_slams_of_one_lap_and_of_several_are_avoided() {
    // Random games seldom reach the sparse rows and big heaps in which the shortcuts could err.
    let rules: Rules = "awari:seeds_per_pit=8".parse().unwrap();
    for (row, heap, seeds) in (1..4usize.pow(6))
        .flat_map(|row| (0..6).flat_map(move |heap| (1..=40).map(move |seeds| (row, heap, seeds))))
    {
        let mut board = [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0];
        board[heap] = seeds;
        (0..6).for_each(|pit| board[6 + pit] = (row >> (2 * pit) & 3) as u8);
        let position = Position::from_board(board, Side::South).unwrap();
        let mild: Moves =
            Moves::ALL.iter().filter(|&pit| !rules.is_grand_slam(position, pit)).collect();
        assert_eq!(rules.legal_moves(position), mild, "{position}");
    }
}

#[test]
fn undo_restores_every_earlier_state() {
    for case in 0..300 {
        let rng = &mut stream(2, &[case]);
        let mut game = Game::new(Options::random(rng).rules());
        let mut states = Vec::new();
        while let Some(pit) = game.legal_moves().choose(rng) {
            states.push((pit, game.position(), game.legal_moves()));
            game.play(pit).unwrap();
        }
        let (moves, last) = (game.move_list(), game.position());
        while let Some(pit) = game.undo() {
            assert_eq!(Some((pit, game.position(), game.legal_moves())), states.pop());
        }
        // A repetition left behind by undo would end the replay early.
        game.play_moves(&moves).unwrap();
        assert_eq!(game.position(), last);
    }
}

#[test]
fn rules_survive_printing() {
    for case in 0..500 {
        let rules = Options::random(&mut stream(3, &[case])).rules();
        assert_eq!(rules.to_string().parse::<Rules>().unwrap().options(), rules.options());
    }
}

#[test]
fn a_random_move_is_uniform_over_the_set() {
    let (rng, mut counts) = (&mut stream(4, &[]), [0; 6]);
    for _ in 0..30_000 {
        counts[Moves::from_bits(0b10_0110).choose(rng).unwrap().index()] += 1;
    }
    assert_eq!(counts.map(|count: u32| (count + 250) / 500), [0, 20, 20, 0, 0, 20]);
    assert_eq!(Moves::NONE.choose(rng), None);
}

#[test]
fn streams_differ_by_seed_and_by_path() {
    let paths: [(u64, &[u64]); 6] =
        [(0, &[]), (0, &[0]), (0, &[1]), (1, &[0]), (0, &[0, 1]), (0, &[1, 0])];
    let draws: std::collections::HashSet<u64> =
        paths.iter().map(|(seed, path)| stream(*seed, path).next_u64()).collect();
    assert_eq!(draws.len(), paths.len());
}
