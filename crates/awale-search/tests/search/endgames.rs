use std::sync::Arc;

use awale_env::random::stream;
use awale_env::{Game, Outcome, Position, Rules};
use awale_search::{Endgames, Evaluation, Gumbel, Mcts, Minimax, Puct};

/// Calls every position after the first capture won for whoever is ahead, and checks the history
/// that it is given by replaying it.
#[derive(Debug)]
struct FirstBlood;

impl Endgames for FirstBlood {
    fn reach(&self, rules: &Rules) -> u8 {
        if *rules == Rules::AWALE { 47 } else { 0 }
    }

    fn final_lead(
        &self,
        position: Position,
        earlier: &mut dyn Iterator<Item = Position>,
    ) -> Option<i32> {
        let first = earlier.fold(position, |later, earlier| {
            let mut moves = Rules::AWALE.legal_moves(earlier).iter();
            assert!(moves.any(|pit| Rules::AWALE.apply(earlier, pit) == later));
            earlier
        });
        assert_eq!(first, Rules::AWALE.start());
        Some(position.lead())
    }
}

/// The mover's result if the first capture won, and 0 if none can be forced within `depth`.
fn first_blood(game: &mut Game, depth: u32) -> i32 {
    if game.position().lead() != 0 || depth == 0 {
        return game.position().lead().signum();
    }
    let legal = game.legal_moves();
    let after = |pit| {
        game.play(pit).unwrap();
        let result = -first_blood(game, depth - 1);
        game.undo();
        result
    };
    legal.iter().map(after).max().unwrap()
}

#[test]
fn both_searches_build_on_what_the_endgames_prove() {
    let mut wins = 0;
    for case in 0..60 {
        let (mut game, rng) = (Game::new(Rules::AWALE), &mut stream(5, &[case]));
        while game.position().lead() == 0 {
            game.play(game.legal_moves().choose(rng).unwrap()).unwrap();
        }
        for _ in 0..3 {
            game.undo();
        }
        let forced =
            Some(Outcome::of_lead(first_blood(&mut game, 3))).filter(|&o| o != Outcome::Draw);
        wins += u32::from(forced == Some(Outcome::Win));

        let mut minimax = Minimax::new();
        minimax.set_endgames(Some(Arc::new(FirstBlood)));
        assert_eq!(minimax.search(&game, 3, rng, |_| false).unwrap().score.forced(), forced);
        for mut mcts in [Mcts::new(Puct::default()), Mcts::new(Gumbel::default())] {
            mcts.set_endgames(Some(Arc::new(FirstBlood)));
            let proof =
                mcts.search(&game, &mut |_| Evaluation::default(), 1000, rng).unwrap().proof;
            assert!(forced != Some(Outcome::Win) || proof == forced, "{}", game.move_list());
        }
    }
    assert!(wins > 5);
}

#[test]
fn endgames_for_other_rules_are_not_asked() {
    let (game, mut minimax) = (Game::new(Rules::ABAPA), Minimax::new());
    let plain = minimax.search(&game, 6, &mut stream(0, &[]), |_| false);
    minimax.set_endgames(Some(Arc::new(FirstBlood)));
    assert_eq!(minimax.search(&game, 6, &mut stream(0, &[]), |_| false), plain);
}

#[test]
fn minimax_stops_within_a_few_look_ups() {
    let (game, mut minimax) = (Game::new(Rules::AWALE), Minimax::new());
    minimax.set_endgames(Some(Arc::new(FirstBlood)));
    let found = minimax.search(&game, 12, &mut stream(0, &[]), |found| found.nodes >= 100).unwrap();
    assert_eq!(found.nodes, 128);
}
