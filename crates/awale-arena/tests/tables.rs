//! Players that use an endgame table, and players measured by one.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use awale_arena::accuracy::TestSet;
use awale_arena::{Contender, Player, Request, rules_for};
use awale_env::random::{Stream, stream};
use awale_env::{Game, Outcome, Position, Rules, Side};
use awale_net::{Model, Network};
use awale_table::{Table, solve};
use rand::RngExt;

const SEEDS: u8 = 9;

/// A table for each way to end a cycle, with its path.
static TABLES: LazyLock<[(Table, PathBuf); 2]> = LazyLock::new(|| {
    [Rules::AWALE, Rules::AWARI].map(|rules| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("arena-{rules}.table"));
        // One from an earlier build would be taken as finished.
        let _ = std::fs::remove_file(&path);
        (solve(rules, SEEDS, &path, |_| ControlFlow::Continue(())).unwrap(), path)
    })
});

fn untrained(rules: Rules, options: &str) -> Contender {
    let model = Model::random(rules, &[8], &mut stream(0, &[])).unwrap();
    Contender::of_model(options, model, &options.parse().unwrap()).unwrap()
}

/// Players too weak to win an endgame by themselves.
fn with_table(table: &Table, path: &Path) -> [Contender; 6] {
    let option = format!("table=\"{}\"", path.display());
    let model = |search: &str| untrained(*table.rules(), &format!("{search},{option}"));
    let minimax = |depth| Contender::load(&format!("minimax:depth={depth},{option}")).unwrap();
    let gumbel = model("sims=8,search=gumbel");
    [minimax(2), model("sims=16"), gumbel, minimax(1), model("sims=0"), model("sims=1")]
}

#[test]
fn a_callers_network_is_as_accurate_as_its_model_with_a_table_or_without() {
    let (table, path) = &TABLES[0];
    let test = TestSet::draw(table, 50, 0, &Default::default(), |_| ()).unwrap();
    for options in ["sims=0", "sims=8,temperature=1", &format!("sims=2,table={}", path.display())] {
        let model = untrained(*table.rules(), options);
        let (network, search) =
            (Network::new(&model.model_for(&Rules::default()).unwrap()), options.parse().unwrap());
        let own = Contender::of_network("own", None, 16, move |_| network.clone(), &search);
        assert_eq!(
            test.score(&own.unwrap(), &Default::default(), || ()).unwrap(),
            test.score(&model, &Default::default(), || ()).unwrap()
        );
    }
}

/// A close game with `seeds` scattered on the board.
fn scattered(rules: Rules, seeds: u8, rng: &mut Stream) -> Game {
    let mut board = [0; 14];
    (0..seeds).for_each(|_| board[rng.random_range(0..12)] += 1);
    board[12] = rng.random_range(24 - seeds..=24);
    board[13] = 48 - seeds - board[12];
    Game::from_position(rules, Position::from_board(board, Side::South).unwrap()).unwrap()
}

fn play_out(mut game: Game, south: &mut dyn Player, north: &mut dyn Player) -> Outcome {
    while game.end().is_none() {
        let pit =
            if game.mover() == Side::South { south.choose(&game) } else { north.choose(&game) };
        game.play(pit.unwrap()).unwrap();
    }
    game.winner().unwrap().outcome_for(Side::South)
}

#[test]
fn proven_results_are_really_reached_against_any_defence() {
    for (table, path) in TABLES.iter() {
        let rules = *table.rules();
        let player = |text: &str| Contender::load(text).unwrap().player(&rules).unwrap();
        let perfect = format!("minimax:depth=4,table=\"{}\"", path.display());
        let mut defenders = [player(&perfect), player("minimax:depth=6"), player("random")];
        for contender in with_table(table, path) {
            let (mut attacker, rng) = (contender.player(&rules).unwrap(), &mut stream(1, &[]));
            let (mut wins, mut missed_without) = (0, 0);
            for case in 0..300 {
                let game = scattered(rules, rng.random_range(3..=SEEDS), rng);
                let Some(proven) = table.proven(&game) else { continue };
                let defender = &mut *defenders[case % 3];
                let result = play_out(game.clone(), &mut *attacker, defender);
                assert!(result >= proven, "{contender:?} {}", game.start());
                assert!(case % 3 != 0 || result == proven, "defending {}", game.start());
                wins += u32::from(proven == Outcome::Win);
                missed_without +=
                    u32::from(play_out(game, &mut *player("greedy"), defender) < proven);
            }
            assert!(wins > 60 && missed_without > 20, "{wins} {missed_without}");
        }
    }
}

#[test]
fn a_win_proven_from_outside_the_table_is_reached_too() {
    for (table, path) in TABLES.iter() {
        let (rules, rng) = (*table.rules(), &mut stream(2, &[]));
        let [minimax, tree, ..] = with_table(table, path);
        let mut defender = minimax.player(&rules).unwrap();
        for contender in [&minimax, &tree] {
            let (mut attacker, mut wins) = (contender.player(&rules).unwrap(), 0);
            for game in (0..200).map(|_| scattered(rules, SEEDS + 2, rng)) {
                let proof = attacker.analyze(&game, &Request::default()).ok().and_then(|a| a.proof);
                if proof == Some(Outcome::Win) {
                    assert_eq!(play_out(game, &mut *attacker, &mut *defender), Outcome::Win);
                    wins += 1;
                }
            }
            assert!(wins > 20, "{contender:?} {wins}");
        }
    }
}

#[test]
fn an_analysis_carries_the_verdict_on_every_move() {
    let (table, path) = &TABLES[1];
    let request = Request { every_move: true, ..Request::default() };
    for contender in with_table(table, path) {
        let (mut player, rng) = (contender.player(table.rules()).unwrap(), &mut stream(3, &[]));
        for game in
            (0..40).map(|_| scattered(Rules::AWARI, SEEDS, rng)).filter(|g| g.end().is_none())
        {
            let lead = |position: Position| position.lead() + table.bounds(position).unwrap().lower;
            let analysis = player.analyze(&game, &request).unwrap();
            let truth = Outcome::of_lead(lead(game.position()));
            assert_eq!((analysis.proof, analysis.value), (Some(truth), Some(truth.value())));
            assert_eq!(analysis.lead, Some(lead(game.position()) as f32));
            assert_eq!(
                (analysis.line[0], analysis.moves.len()),
                (analysis.best, game.legal_moves().len())
            );
            for view in analysis.moves {
                let truth = -Outcome::of_lead(lead(Rules::AWARI.apply(game.position(), view.pit)));
                assert_eq!(
                    (view.proof, view.value),
                    (Some(truth), truth.value()),
                    "{}",
                    game.start()
                );
            }
        }
    }
}

#[test]
fn a_table_binds_its_player_to_its_rules() {
    let contender = untrained(Rules::ABAPA, &format!("table=\"{}\"", TABLES[1].1.display()));
    assert_eq!(rules_for(std::slice::from_ref(&contender)), Rules::AWARI);
    let error = contender.player(&Rules::ABAPA).err().unwrap().to_string();
    assert!(error.contains("is for the rules `awari`, not `abapa`"), "{error}");
}

#[test]
fn accuracy_orders_players_up_to_the_table_itself() {
    for (table, path) in TABLES.iter() {
        let test = TestSet::draw(table, 200, 0, &Default::default(), |_| ()).unwrap();
        let score =
            |contender: &Contender| test.score(contender, &Default::default(), || ()).unwrap();
        let [random, shallow, deep] = ["random", "minimax:depth=4", "minimax:depth=14"]
            .map(|text| score(&Contender::load(text).unwrap()).overall);
        assert!(random.kept < shallow.kept && shallow.kept < deep.kept && deep.kept < 200);
        assert_eq!(random.value_error(), None);
        for accuracy in with_table(table, path).iter().map(score) {
            assert_eq!((accuracy.overall.kept, accuracy.overall.positions), (200, 200));
            assert_eq!(accuracy.by_seeds.values().map(|tally| tally.kept).sum::<u64>(), 200);
        }
        // An untrained value head says about 0, and most results are not draws.
        let error = score(&untrained(*table.rules(), "sims=0")).overall.value_error().unwrap();
        assert!((0.5..1.2).contains(&error), "{error}");
    }
}

#[test]
fn a_test_depends_on_its_seed_and_not_on_the_threads() {
    let on_threads = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let test = TestSet::draw(&TABLES[0].0, 50, seed, &Default::default(), |_| ()).unwrap();
            let accuracy = test
                .score(&Contender::load("rollout:sims=10").unwrap(), &Default::default(), || ())
                .unwrap();
            (test, accuracy)
        })
    };
    assert_eq!(on_threads(1, 7), on_threads(3, 7));
    assert_ne!(on_threads(1, 7).1, on_threads(1, 8).1);
}
