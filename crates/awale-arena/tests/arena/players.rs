use awale_arena::{Contender, Request, rules_for};
use awale_env::random::stream;
use awale_env::{Game, Rules, Side};
use awale_net::{Model, Network};
use awale_search::{Evaluator, Gumbel, Level, Mcts};

fn model() -> Model {
    Model::random(Rules::ABAPA, &[8], &mut stream(0, &[])).unwrap()
}

#[test]
fn bad_players_get_the_nearest_right_name() {
    for (text, message) in [
        ("minmax:depth=2", "unknown player `minmax`: did you mean `minimax`?"),
        ("minimax:dept=2", "unknown option of minimax `dept`: did you mean `depth`?"),
        ("minimax:depth=0", "`depth` must be a whole number from 1 to 128, not `0`"),
        ("minimax:6", "option `6` has no value"),
        ("rollout:sim=5", "did you mean `sims`?"),
        ("random:depth=1", "unknown option of random `depth`: there are none"),
        ("runs/absent:sims=1", "cannot read the model runs/absent:"),
    ] {
        let error = Contender::load(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_run_is_a_player_even_with_a_colon_in_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let run = folder.path().join(if cfg!(unix) { "lr:a=1" } else { "run" });
    std::fs::create_dir(&run).unwrap();
    std::fs::write(run.join("model.safetensors"), model().to_bytes()).unwrap();
    for (suffix, sims) in
        [("", 800), (":SIMS=70", 70), ("/model.safetensors:search=gumbel,sims=9", 9)]
    {
        let contender = Contender::load(&format!("{}{suffix}", run.display())).unwrap();
        let mut player = contender.player(&Rules::ABAPA).unwrap();
        assert_eq!(
            player.analyze(&Game::new(Rules::ABAPA), &Request::default()).unwrap().nodes,
            sims
        );
    }
}

#[test]
fn the_rules_come_from_the_first_model_and_others_draw_a_warning() {
    let agent = Contender::of_model("agent", model(), &Default::default()).unwrap();
    let random = Contender::load("RANDOM").unwrap();
    assert_eq!(rules_for(std::slice::from_ref(&random)), Rules::AWALE);
    assert_eq!(rules_for(&[random, agent.clone()]), Rules::ABAPA);
    assert_eq!(agent.warning(&"abapa:max_capture_pits=9".parse().unwrap()), None);
    let warning = agent.warning(&Rules::AWARI).unwrap();
    assert_eq!(warning, "agent was trained under the rules `abapa`, not `awari`");
}

#[test]
fn the_bare_network_speaks_for_itself_even_where_a_move_wins_at_once() {
    let game = Game::from_fen(Rules::ABAPA, "1-0-0-0-0-5-1-2-1-2-1-4-15-16-S").unwrap();
    let request = Request { every_move: true, ..Request::default() };
    let bare = Contender::of_model("", model(), &"sims=0".parse().unwrap()).unwrap();
    let analysis = bare.player(game.rules()).unwrap().analyze(&game, &request).unwrap();
    let evaluation = Network::new(&model()).evaluate(game.position());
    assert_eq!((analysis.value, analysis.proof), (Some(evaluation.value), None));
    assert_eq!(analysis.moves[1].prior, evaluation.priors(game.legal_moves())[5]);
    assert_eq!(analysis.moves[1].value, 1.0);
}

#[test]
fn the_shipped_models_survive_rounding_on_the_positions_of_their_own_games() {
    for rules in [Rules::AWALE, Rules::ABAPA, Rules::AWARI] {
        let model = Contender::load("builtin").unwrap().model_for(&rules).unwrap();
        let (mut exact, mut rounded) = (Network::new(&model), Network::rounded(&model));
        let mut errors = Vec::new();
        let mut compare = |position| {
            let (exact, rounded) = (exact.evaluate(position), rounded.evaluate(position));
            let [a, b] = [exact, rounded].map(|found| found.priors(rules.legal_moves(position)));
            let priors = a.into_iter().zip(b).map(|(a, b)| (a - b).abs());
            errors.push(priors.fold((exact.value - rounded.value).abs(), f32::max));
            exact
        };
        let (mut search, rng) = (Mcts::new(Gumbel::default()), &mut stream(0, &[]));
        for _ in 0..10 {
            let mut game = Game::new(rules);
            while let Some(decision) = search.search(&game, &mut compare, 16, rng) {
                game.play(decision.best).unwrap();
            }
        }
        errors.sort_by(f32::total_cmp);
        let [median, high] = [50, 99].map(|percent| errors[errors.len() * percent / 100]);
        assert!(median < 0.015 && high < 0.12, "{rules}: {median} and {high}");
    }
}

#[test]
fn a_level_plays_the_moves_that_define_it() {
    let model = Contender::load("builtin").unwrap().model_for(&Rules::ABAPA).unwrap();
    for level in Level::all() {
        let name = level.name().map_or(level.to_string(), str::to_uppercase);
        let contender = Contender::load(&format!("builtin:level={name}")).unwrap();
        let mut player = contender.player(&Rules::ABAPA).unwrap();
        player.start_game(Side::South, stream(7, &[]));
        let (mut search, mut network) = (Mcts::new(level.puct()), Network::new(&model));
        let (mut game, rng) = (Game::new(Rules::ABAPA), &mut stream(7, &[]));
        for _ in 0..12 {
            let Some(decision) = level.search(&mut search, &game, &mut network, rng) else { break };
            let best = player.analyze(&game, &Request::default()).unwrap().best;
            assert_eq!(best, decision.best, "level {level} after {}", game.move_list());
            game.play(best).unwrap();
        }
    }
}

#[test]
fn a_temperature_varies_the_moves_of_any_search() {
    let mut game = Game::new(Rules::ABAPA);
    game.play_moves("AaBb").unwrap();
    for search in ["sims=0", "sims=60", "sims=12,search=gumbel"] {
        let first_moves = |temperature: &str| {
            let contender = Contender::load(&format!("builtin:{search},temperature={temperature}"));
            let mut player = contender.unwrap().player(&Rules::ABAPA).unwrap();
            let moves = (0..40).map(|seed| {
                player.start_game(Side::South, stream(seed, &[]));
                player.choose(&game).unwrap()
            });
            moves.collect::<awale_env::Moves>().len()
        };
        assert!(first_moves("0") == 1 && first_moves("50") > 1, "{search}");
    }
}

#[test]
fn equal_shares_leave_no_value_on_few_visits() {
    let mut player = Contender::load("builtin").unwrap().player(&Rules::ABAPA).unwrap();
    let (mut request, game) = (Request::default(), Game::new(Rules::ABAPA));
    request.every_move = true;
    let usual = player.analyze(&game, &request).unwrap();
    assert!(usual.moves.iter().any(|view| view.few_visits));
    assert!(usual.moves.iter().all(|view| view.few_visits == (view.visits < 32)));

    request.equal_shares = true;
    let shared = player.analyze(&game, &request).unwrap();
    for (view, before) in shared.moves.iter().zip(&usual.moves) {
        assert!(view.visits == 133 && !view.few_visits && Some(view.value) <= shared.value);
        assert!((view.prior - before.prior).abs() < 1e-4);
    }
    assert_eq!((shared.moves.len(), shared.nodes, shared.line[0]), (6, 798, shared.best));

    let won = Game::from_fen(Rules::ABAPA, "1-0-0-0-0-5-1-2-1-2-1-4-15-16-S").unwrap();
    let shared = player.analyze(&won, &request).unwrap();
    assert_eq!((Side::South.letters(&shared.line), shared.value), ("F".to_owned(), Some(1.0)));
    assert!(shared.proof.is_some() && !shared.moves[1].few_visits);
}
