use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Outcome, Rules};
use awale_table::Table;
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::{TABLES, can_lead_by, scattered};

/// A game in which both sides have put off capturing and ending, to leave many ways to repeat.
fn with_history(table: &Table, seeds: u8, rng: &mut Stream) -> Game {
    let mut game = scattered(table.rules(), seeds, rng);
    for _ in 0..rng.random_range(0..60) {
        let is_quiet = |&pit: &Move| {
            let mut ahead = game.clone();
            ahead.play(pit).unwrap();
            ahead.end().is_none() && ahead.position().seeds_in_play() == seeds
        };
        let Some(pit) = game.legal_moves().iter().filter(is_quiet).choose(rng) else { break };
        game.play(pit).unwrap();
    }
    game
}

fn searched(game: &mut Game) -> Option<Outcome> {
    let [draws, wins] = [0, 1].map(|lead| can_lead_by(game, lead, &mut 5000));
    Some(Outcome::of_lead(i32::from(draws?) + i32::from(wins?) - 1))
}

#[test]
fn proofs_hold_against_exhaustive_search_where_history_changes_results() {
    for (number, table) in TABLES.iter().enumerate() {
        let (rng, mut proven, mut changed) = (&mut stream(2, &[number as u64]), 0, 0);
        for case in 0..1500 {
            let mut game = with_history(table, 2 + (case % 3) as u8, rng);
            let context = format!("{} {} {}", table.rules(), game.start(), game.move_list());
            let Some(truth) = searched(&mut game) else { continue };
            let forgetful = table.bounds(game.position()).unwrap().outcome(game.position().lead());
            changed += u32::from(forgetful.is_some_and(|outcome| outcome != truth));
            proven += u32::from(table.proven(&game).is_some());
            assert_eq!(table.proven(&game).unwrap_or(truth), truth, "{context}");

            for pit in game.legal_moves().iter() {
                let verdict = table.verdict(&game, pit).unwrap();
                game.play(pit).unwrap();
                let truth = searched(&mut game).map_or(verdict.at_least, |reply| -reply);
                assert!((verdict.at_least..=verdict.at_most).contains(&truth), "{context} {pit:?}");
                game.undo();
            }
        }
        assert!(proven > 800 && changed > 0, "{table:?}: {proven} proven, {changed} changed");
    }
}

/// The move with the best guarantee, and among those the best or the worst ranked.
fn surest(table: &Table, game: &Game, dawdles: bool) -> Option<(Move, Outcome)> {
    let mut moves = table.ranked_moves(game);
    if !dawdles {
        moves.reverse();
    }
    let judge = |pit| (pit, table.verdict(game, pit).unwrap().at_least);
    moves.into_iter().map(judge).max_by_key(|&(_, at_least)| at_least)
}

#[test]
fn a_result_in_hand_stays_in_hand_until_the_game_ends() {
    for (number, table) in TABLES.iter().enumerate() {
        let (rng, mut wins) = (&mut stream(3, &[number as u64]), 0);
        for case in 0..200 {
            let mut game = with_history(table, rng.random_range(2..=table.seeds()), rng);
            let Some((_, mut promised)) = surest(table, &game, false) else { continue };
            assert_eq!(table.proven(&game).unwrap_or(promised), promised);
            let side = game.mover();
            wins += u32::from(promised == Outcome::Win);
            while let Some((mut pit, at_least)) = surest(table, &game, case % 4 == 0) {
                if game.mover() == side {
                    assert!(
                        at_least >= promised,
                        "{table:?} {} {}",
                        game.start(),
                        game.move_list()
                    );
                    promised = at_least;
                } else if case % 2 == 0 {
                    pit = game.legal_moves().choose(rng).unwrap();
                }
                game.play(pit).unwrap();
            }
            assert!(game.winner().unwrap().outcome_for(side) >= promised);
        }
        assert!(wins > 30, "{table:?}: {wins} wins");
    }
}

#[test]
fn a_table_is_silent_beyond_its_seeds_and_its_rules() {
    let (table, rng) = (&TABLES[1], &mut stream(4, &[]));
    for game in [scattered(&Rules::AWARI, 9, rng), scattered(&Rules::ABAPA, 8, rng)] {
        let pit = game.legal_moves().iter().next().unwrap();
        assert_eq!((table.proven(&game), table.verdict(&game, pit)), (None, None));
        assert_eq!(table.ranked_moves(&game), []);
    }
    assert_eq!(table.bounds(Rules::AWARI.start()), None);
}
