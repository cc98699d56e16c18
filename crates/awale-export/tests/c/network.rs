use awale_env::random::stream;
use awale_env::{Game, Rules, Status};
use awale_net::{Head, Layer, Model, Network, Shape};
use awale_search::{Evaluator, Mcts, Puct};
use rand::RngExt;

use crate::bot::LAST_PLY;
use crate::program::Driver;
use crate::samples::{every_rule_set, lively_model, random_position};
use crate::{shipped, unfinished_game};

/// Positions in which no move ends the game, which the agent would prove. With `set_up`, half of
/// them are such as no game reaches.
fn quiet_games(rules: Rules, set_up: bool) -> Vec<Game> {
    let rng = &mut stream(4, &[]);
    let games = std::iter::repeat_with(|| match set_up && rng.random() {
        true => Game::from_position(rules, random_position(&rules, rng)).unwrap(),
        false => unfinished_game(rules, rng.random_range(2..80), rng),
    });
    let is_quiet = |game: &Game| {
        let goes_on = |pit| {
            let next = rules.apply(game.position(), pit);
            matches!(rules.status(next, || game.has_seen(next)), Status::Playing(_))
        };
        game.end().is_none()
            && game.moves().len() < LAST_PLY - 1
            && game.legal_moves().iter().all(goes_on)
    };
    games.filter(is_quiet).take(1000).collect()
}

/// The mean and the largest, over positions, of the worst error in the value or a prior.
fn errors(driver: &mut Driver, model: &Model, games: &[Game]) -> [f32; 2] {
    let mut network = Network::new(model);
    let error = |game: &Game| {
        let (found, exact) = (driver.analyze(game, 0), network.evaluate(game.position()));
        let priors = found.priors.into_iter().zip(exact.priors(game.legal_moves()));
        let errors = priors.chain([(found.value, exact.value)]).map(|(a, b)| (a - b).abs());
        errors.max_by(f32::total_cmp).unwrap()
    };
    let errors: Vec<f32> = games.iter().map(error).collect();
    let mean = errors.iter().sum::<f32>() / errors.len() as f32;
    [mean, errors.into_iter().fold(0.0, f32::max)]
}

#[test]
#[ignore = "needs a C compiler"]
fn the_integers_are_close_to_the_floats() {
    let rng = &mut stream(5, &[]);
    let shapes: [(u8, &[usize]); 4] = [
        (1, &[1]),
        (8, &[250, 96, 50]),
        (2, &[9, 4096, 5]),
        (5, &[40, 17, 80, 33, 20, 64, 30, 12]),
    ];
    let models = shapes.map(|(seeds, hidden)| {
        lively_model(
            Shape::new(format!("awale:seeds_per_pit={seeds}").parse().unwrap(), hidden),
            rng,
        )
    });
    for model in models.into_iter().chain([shipped("awari")]) {
        let games = quiet_games(*model.rules(), true);
        let [mean, worst] = errors(&mut Driver::of_header(&model, &[]), &model, &games);
        assert!(mean < 0.01 && worst < 0.1, "{:?}: {mean} {worst}", model.hidden());
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn the_inputs_are_the_native_ones_under_any_rules() {
    let rng = &mut stream(18, &[]);
    for (lookahead, flags) in [(0, ""), (1, ""), (2, ""), (3, ""), (4, ""), (3, "-DAWALE_NO_SIMD")]
    {
        let shape = Shape { lookahead, ..Shape::new(Rules::AWALE, &[1]) };
        let flags = Vec::from_iter(["-DANY_RULES"].into_iter().chain(flags.split_whitespace()));
        let mut driver = Driver::of_header(&lively_model(shape.clone(), rng), &flags);
        for rules in every_rule_set(4) {
            driver.set_rules(&rules);
            for _ in 0..15 {
                let position = random_position(&rules, rng);
                driver.play_through(position, &[]);
                let found = driver.dialogue.ask("inputs").into_iter().map(|input| input as usize);
                let encoding = Shape { rules, ..shape.clone() }.encoding();
                assert!(
                    found.eq(encoding.active_inputs(position)),
                    "{rules} {lookahead} {position}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn the_outcome_is_the_native_searchs_and_a_model_of_format_1_has_none() {
    let model = shipped("abapa");
    let (mut driver, mut network) = (Driver::of_header(&model, &[]), Network::new(&model));
    for simulations in [0, 100] {
        let mut errors = [0.0; 4];
        for game in &quiet_games(Rules::ABAPA, false)[..200] {
            let mut search = Mcts::new(Puct::default());
            let native =
                search.search(game, &mut network, simulations, &mut stream(0, &[])).unwrap();
            let forecast = native.forecast.unwrap();
            let expected = forecast.wdl(native.value).into_iter().chain([forecast.lead / 10.0]);
            driver.analyze(game, simulations);
            let found = driver.dialogue.ask("outcome");
            for ((error, found), expected) in
                errors.iter_mut().zip([found[1], found[2], found[3], found[4] / 10.0]).zip(expected)
            {
                *error += (found as f32 - expected).abs() / 200.0;
            }
        }
        assert!(errors.iter().all(|&error| error < 0.02), "{simulations}: {errors:?}");
    }
    let shape = Shape { lookahead: 0, heads: Head::MAIN, ..Shape::new(Rules::ABAPA, &[8]) };
    let mut driver = Driver::of_header(&lively_model(shape, &mut stream(19, &[])), &[]);
    assert_eq!(driver.dialogue.ask("outcome"), [-7.0]);
}

#[test]
#[ignore = "needs a C compiler"]
fn the_bots_weights_unpack_close_to_the_floats() {
    let small = lively_model(Shape::new(Rules::ABAPA, &[50, 21]), &mut stream(6, &[]));
    // The small one has room for all its bits, and the shipped one for about two of each weight.
    for (model, most) in [(small, 0.002), (shipped("abapa"), 0.2)] {
        let games = quiet_games(Rules::ABAPA, false);
        let [mean, _] = errors(&mut Driver::of_bot(&model), &model, &games);
        assert!(mean < most, "{:?}: {mean}", model.hidden());
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn avx2_changes_no_result() {
    let model = lively_model(Shape::new(Rules::AWALE, &[240, 176, 64, 30]), &mut stream(7, &[]));
    let mut drivers = [&[][..], &["-DAWALE_NO_SIMD"]].map(|flags| Driver::of_header(&model, flags));
    for game in &quiet_games(Rules::AWALE, true)[..100] {
        let [fast, plain] = drivers.each_mut().map(|driver| driver.analyze(game, 30));
        assert_eq!(fast, plain);
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn a_model_of_zeros_or_of_huge_weights_still_plays() {
    let lively = lively_model(Shape::new(Rules::ABAPA, &[20, 20]), &mut stream(8, &[]));
    for factor in [0.0, 1e-30, 1e30] {
        let scaled = |numbers: &[f32]| numbers.iter().map(|number| number * factor).collect();
        let scale = |layer: &Layer| Layer::new(scaled(layer.weights()), scaled(layer.biases()));
        let model = Model::new(lively.shape().clone(), lively.layers().iter().map(scale).collect())
            .unwrap();
        for mut driver in [Driver::of_header(&model, &[]), Driver::of_bot(&model)] {
            let found = driver.analyze(&Game::new(Rules::ABAPA), 100);
            assert!(found.value.abs() <= 1.0 && found.simulations == 100, "{factor}: {found:?}");
        }
    }
}
