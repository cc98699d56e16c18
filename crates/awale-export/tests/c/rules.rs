use std::collections::HashMap;

use awale_env::random::{Stream, stream};
use awale_env::{End, Game, Rules, Side};
use awale_export::Format;
use awale_net::Shape;

use crate::program::{Driver, Program, WINNERS, board, source};
use crate::random_game;
use crate::samples::{every_rule_set, lively_model, random_position};

const ENDS: [Option<End>; 4] = [None, Some(End::Majority), Some(End::NoMoves), Some(End::Cycle)];

/// What `driver.c` makes of the `awale_state` at every ply.
fn digest(whole: &Game) -> u32 {
    let mut game = Game::from_position(*whole.rules(), whole.start()).unwrap();
    let mut digest = 0u32;
    loop {
        let fields = [
            usize::from(game.mover() == Side::North),
            game.legal_moves().bits().into(),
            ENDS.iter().position(|&end| end == game.end()).unwrap(),
            WINNERS.iter().position(|&winner| winner == game.winner()).unwrap(),
            game.moves().len(),
        ];
        let state = board(game.position()).into_iter().chain(fields.map(|field| field as u32));
        digest = state.fold(digest, |digest, field| digest.wrapping_mul(31).wrapping_add(field));
        let Some(&pit) = whole.moves().get(game.moves().len()) else { return digest };
        game.play(pit).unwrap();
    }
}

/// Every other game starts from a random position. Returns how they ended.
fn compare(driver: &mut Driver, rules: Rules, games: usize, rng: &mut Stream) -> Vec<End> {
    let play = |number| {
        let start = if number % 2 == 0 { rules.start() } else { random_position(&rules, rng) };
        let game = random_game(rules, start, rng);
        let found = driver.play_through(start, game.moves());
        assert_eq!(found, digest(&game), "{rules} {start} {}", game.move_list());

        // A final position loads too, though a split may have lost a seed.
        let finished = Game::from_position(rules, game.position()).unwrap();
        assert_eq!(driver.play_through(game.position(), &[]), digest(&finished));
        game.end().unwrap()
    };
    (0..games).map(play).collect()
}

#[test]
#[ignore = "needs a C compiler"]
fn every_rule_set_plays_as_in_rust() {
    let rng = &mut stream(1, &[]);
    let mut driver =
        Driver::of_header(&lively_model(Shape::new(Rules::AWALE, &[1]), rng), &["-DANY_RULES"]);
    let mut ends = HashMap::<_, usize>::new();
    for rules in (1..=8).flat_map(every_rule_set) {
        driver.set_rules(&rules);
        for end in compare(&mut driver, rules, 20, rng) {
            *ends.entry(end).or_default() += 1;
        }
    }
    assert!(ends.len() == 3 && ends.values().all(|&games| games > 1000), "{ends:?}");
}

#[test]
#[ignore = "needs a C compiler"]
fn a_header_plays_its_models_rules() {
    let rng = &mut stream(2, &[]);
    let unusual = "awale:seeds_per_pit=3,max_capture_pits=1,over_limit=none,stop_at_majority=false";
    for rules in [Rules::AWALE, Rules::ABAPA, Rules::AWARI, unusual.parse().unwrap()] {
        compare(
            &mut Driver::of_header(&lively_model(Shape::new(rules, &[1]), rng), &[]),
            rules,
            1000,
            rng,
        );
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn bad_arguments_return_errors() {
    let header =
        source(Format::C, &lively_model(Shape::new(Rules::AWALE, &[8]), &mut stream(3, &[])))
            .unwrap();
    let program = Program::build(include_str!("guards.c"), &header, &[]);
    assert!(program.command().status().unwrap().success());
}
