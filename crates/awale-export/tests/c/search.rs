use awale_env::random::stream;
use awale_env::{End, Game, Outcome, ROW, Rules, Winner};
use awale_net::{Model, Network, Shape};
use awale_search::{Level, Mcts, Puct};

use crate::program::{Driver, pit};
use crate::samples::lively_model;
use crate::{random_game, shipped, unfinished_game};

/// The share of the root's visits that the header and the native search spend differently.
fn visits_moved(
    model: &Model,
    [header_in_bursts, native_in_bursts]: [bool; 2],
    simulations: u32,
) -> f64 {
    let rng = &mut stream(9, &[]);
    let (mut driver, mut network) = (Driver::of_header(model, &[]), Network::new(model));
    driver.in_bursts = header_in_bursts;
    let (mut moved, mut all) = (0, 0);
    for _ in 0..60 {
        let (mut game, mut native) =
            (unfinished_game(*model.rules(), 70, rng), Mcts::new(Puct::default()));
        driver.play_through(game.start(), game.moves());
        // The later searches inherit visits.
        for _ in 0..4 {
            let decision = match native_in_bursts {
                true => native.search_in_bursts(&game, &mut network, simulations, rng, || false),
                false => native.search(&game, &mut network, simulations, rng),
            };
            let Some(decision) = decision else { break };
            let found = driver.search(simulations);
            for stats in native.root_moves() {
                moved += stats.visits.abs_diff(found.visits[stats.pit.index()]);
                all += stats.visits;
            }
            game.play(decision.best).unwrap();
            driver.dialogue.ask(&format!("play {}", decision.best.index()));
        }
    }
    f64::from(moved) / f64::from(all)
}

#[test]
#[ignore = "needs a C compiler"]
fn the_search_spends_its_visits_as_the_native_one_does() {
    let moved = visits_moved(&shipped("abapa"), [false; 2], 100);
    assert!(moved < 0.04, "{moved} of the visits differ");
}

#[test]
#[ignore = "needs a C compiler"]
fn thinking_spends_its_visits_as_the_native_bursts_do() {
    // With few seeds, lines often meet.
    let model = lively_model(
        Shape::new("abapa:seeds_per_pit=2".parse().unwrap(), &[16]),
        &mut stream(8, &[]),
    );
    let [like, unlike] =
        [true, false].map(|in_bursts| visits_moved(&model, [in_bursts, true], 500));
    assert!(like < 0.1 && like < unlike * 0.7, "{like} of the visits differ, against {unlike}");
}

#[test]
#[ignore = "needs a C compiler"]
fn a_decided_game_is_proven_and_played_for_the_native_margin() {
    let (rules, rng) = ("abapa:stop_at_majority=false".parse().unwrap(), &mut stream(20, &[]));
    let model = lively_model(Shape::new(rules, &[8]), rng);
    let (mut driver, mut network, mut decided) =
        (Driver::of_header(&model, &[]), Network::new(&model), 0);
    while decided < 100 {
        let game = unfinished_game(rules, 90, rng);
        let Some(outcome) = game.position().decided() else { continue };
        let mut native = Mcts::new(Puct::default());
        let best = native.search(&game, &mut network, 64, rng).unwrap().forecast;
        let found = driver.analyze(&game, 64);
        assert_eq!(found.winner, Some(Winner::new(game.mover(), outcome)));
        let chosen = native.root_moves().into_iter().find(|stats| stats.pit == found.best);
        assert_eq!(chosen.unwrap().forecast, best, "{}", game.move_list());
        assert_eq!(driver.dialogue.ask("outcome")[4] as f32, best.unwrap().lead);
        decided += 1;
    }
}

/// The mover's result with best play, if it is the same however the game goes on after `plies`.
fn solve(game: &mut Game, plies: u32) -> Option<Outcome> {
    fn bound(game: &mut Game, plies: u32, beyond: Outcome) -> Outcome {
        if game.end().is_some() || plies == 0 {
            return game.outcome().unwrap_or(beyond);
        }
        let legal = game.legal_moves();
        let result = |pit| {
            game.play(pit).unwrap();
            let result = -bound(game, plies - 1, -beyond);
            game.undo();
            result
        };
        legal.iter().map(result).max().unwrap()
    }
    let least = bound(game, plies, Outcome::Loss);
    (least == bound(game, plies, Outcome::Win)).then_some(least)
}

#[test]
#[ignore = "needs a C compiler"]
fn proofs_are_exact_where_games_end_by_repetition() {
    let rng = &mut stream(10, &[]);
    for rules in ["abapa:seeds_per_pit=1", "awari:seeds_per_pit=2"] {
        let rules: Rules = rules.parse().unwrap();
        let mut driver = Driver::of_header(&lively_model(Shape::new(rules, &[8]), rng), &[]);
        let mut proven = 0;
        // A cycle takes 12 plies, so it starts in the game's past in some and in the tree in others.
        for plies in (1..=15).cycle().take(600) {
            let games = std::iter::repeat_with(|| random_game(rules, rules.start(), rng));
            let mut game = games.into_iter().find(|game| game.end() == Some(End::Cycle)).unwrap();
            for _ in 0..plies {
                game.undo();
            }
            let Some(outcome) = solve(&mut game, 15) else { continue };
            driver.in_bursts = !driver.in_bursts;
            let found = driver.analyze(&game, 3000);
            let Some(winner) = found.winner else { continue };
            assert_eq!(winner, Winner::new(game.mover(), outcome), "{}", game.move_list());
            game.play(found.best).unwrap();
            assert!(solve(&mut game, 15).is_none_or(|after| after == -outcome));
            proven += 1;
        }
        assert!(proven > 200, "{rules}: only {proven} proofs");
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn a_full_tree_is_pruned_and_keeps_its_counts() {
    let rng = &mut stream(11, &[]);
    let mut driver = Driver::of_header(&lively_model(Shape::new(Rules::AWALE, &[16]), rng), &[]);
    // Room for about 1,300 nodes.
    driver.dialogue.ask("create 262144");
    let (mut game, mut spent) = (Game::new(Rules::AWALE), 0);
    while game.end().is_none() {
        driver.in_bursts = game.moves().len() > 20;
        let inherited: u32 = driver.search(0).visits.iter().sum();
        let found = driver.search(4000);
        assert!(found.simulations == 4000 || found.winner.is_some());
        assert_eq!(found.visits.iter().sum::<u32>(), inherited + found.simulations);
        // A branch that was cut and grew again has lost the visits below it, and a twin has more.
        assert!(inherited <= spent || driver.in_bursts);
        assert!(inherited >= spent / 2 || game.moves().len() > 10);
        spent = found.visits[found.best.index()];
        game.play(found.best).unwrap();
        driver.dialogue.ask(&format!("play {}", found.best.index()));
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn each_level_draws_its_moves_as_the_native_one_does() {
    let rng = &mut stream(12, &[]);
    let model = shipped("awale");
    let (mut driver, mut network) = (Driver::of_header(&model, &[]), Network::new(&model));
    let mut native = Mcts::new(Puct::default());
    for level in Level::all() {
        let draws = (20_000 / (level.simulations() + 5)).max(20);
        for moves in ["FfB", "CeAbDa"] {
            let mut game = Game::new(Rules::AWALE);
            game.play_moves(moves).unwrap();
            driver.play_through(game.start(), game.moves());
            let mut surplus = [0i32; ROW];
            for chosen in driver.dialogue.ask(&format!("choose {level} {draws}")) {
                surplus[pit(chosen).index()] += 1;
                surplus
                    [level.search(&mut native, &game, &mut network, rng).unwrap().best.index()] -=
                    1;
            }
            // Four standard deviations at the most, and some visits that rounding moves.
            let most = 2.8 * f64::from(draws).sqrt() + 0.02 * f64::from(draws);
            assert!(surplus.iter().all(|&n| f64::from(n.abs()) < most), "{level}: {surplus:?}");
        }
    }
}
