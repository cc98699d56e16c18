use awale_env::random::stream;
use awale_env::{Game, Rules};
use awale_search::Minimax;

use crate::{late_game, plain_minimax, plain_score};

fn check(minimax: &mut Minimax, game: &mut Game, depth: i32, case: u64) {
    let found = minimax.search(game, depth as u32, &mut stream(case, &[]), |_| false).unwrap();
    let expected = plain_minimax(game, depth);
    let forced = found.score.forced().map_or(0, |outcome| outcome as i32);
    assert_eq!((forced, found.score.lead()), (expected.0, expected.2), "case {case}");
    assert_eq!(plain_score(game, found.best, depth), expected, "case {case}");
    found.line.iter().for_each(|&pit| game.play(pit).unwrap());
}

#[test]
fn alpha_beta_equals_plain_minimax() {
    let mut minimax = Minimax::new();
    for case in 0..600 {
        check(&mut minimax, &mut late_game(case, 100), 1 + case as i32 % 7, case);
    }
}

#[test]
fn alpha_beta_equals_plain_minimax_where_lines_repeat() {
    let mut minimax = Minimax::new();
    let sparse = (0..2000).filter_map(|case| {
        let game = late_game(case, 30);
        let forgetful = Game::from_position(*game.rules(), game.position()).unwrap();
        (game.position().seeds_in_play() <= 5).then_some([(case, game), (case, forgetful)])
    });
    let games: Vec<_> = sparse.flatten().take(200).collect();
    assert_eq!(games.len(), 200);
    for (case, mut game) in games {
        check(&mut minimax, &mut game, 16, case);
    }
}

#[test]
fn every_move_can_be_scored_exactly() {
    let mut minimax = Minimax::new();
    minimax.score_every_move(true);
    for case in 0..100 {
        let mut game = late_game(case, 100);
        let found = minimax.search(&game, 5, &mut stream(case, &[]), |_| false).unwrap();
        assert_eq!(found.moves.len(), game.legal_moves().len());
        for (pit, score) in found.moves {
            assert_eq!(score.lead(), plain_score(&mut game, pit, found.depth as i32).2);
        }
    }
}

#[test]
fn a_stopped_search_returns_its_last_whole_depth() {
    let game = Game::new(Rules::ABAPA);
    let search = |depth, limit| {
        Minimax::new()
            .search(&game, depth, &mut stream(0, &[]), |found| found.nodes > limit)
            .unwrap()
    };
    let stopped = search(Minimax::MAX_DEPTH, 50_000);
    assert!((6..20).contains(&stopped.depth) && stopped.nodes < 55_000, "{stopped:?}");
    assert_eq!(stopped.moves, search(stopped.depth, u64::MAX).moves);
}
