use std::io::{BufRead, BufReader};
use std::process::Stdio;

use awale_env::random::{Stream, stream};
use awale_env::{End, Move, Outcome, Position, Rules, Status, Winner};
use awale_export::{Error, Format, TooLarge, Warning};
use awale_net::{Model, Shape};

use crate::program::{Dialogue, Driver, Program, pit, source, spaced};
use crate::samples::lively_model;

const RULES: Rules = Rules::ABAPA;
pub const LAST_PLY: usize = 200;
const MOST_CHARACTERS: usize = 100_000;

/// The mover's result under CodinGame's rules, if the game is over after so many plies.
fn outcome(position: Position, ply: usize) -> Option<Outcome> {
    let last = match RULES.status(position, || false) {
        Status::Over(End::NoMoves) if ply < LAST_PLY => RULES.settle(position, End::NoMoves),
        Status::Playing(_) if ply < LAST_PLY => return None,
        _ => position,
    };
    Some(Outcome::of_lead(last.lead()))
}

fn solve(position: Position, ply: usize) -> Outcome {
    outcome(position, ply).unwrap_or_else(|| {
        let result = |pit| -solve(RULES.apply(position, pit), ply + 1);
        RULES.legal_moves(position).iter().map(result).max().unwrap()
    })
}

/// Random moves up to `plies`, and the positions on the way, unless the game ends sooner.
fn long_game(plies: usize, rng: &mut Stream) -> Option<(Vec<Move>, Vec<Position>)> {
    let (mut moves, mut positions) = (Vec::new(), vec![RULES.start()]);
    for ply in 0..plies {
        moves.push(RULES.legal_moves(positions[ply]).choose(rng)?);
        positions.push(RULES.apply(positions[ply], moves[ply]));
        outcome(positions[ply + 1], ply + 1).is_none().then_some(())?;
    }
    Some((moves, positions))
}

#[test]
fn every_model_up_to_the_limit_fits_in_ascii() {
    let rng = &mut stream(13, &[]);
    let quick = lively_model(Shape::new(Rules::AWALE, &[256, 96, 48]), rng);
    let largest = Model::random(Rules::ABAPA, &[376, 110], rng).unwrap();
    let most_lines =
        Model::random(Rules::ABAPA, &[40, 472, 40, 472, 40, 472, 40, 472], rng).unwrap();
    assert!(largest.parameters() > 268_000);
    for model in [quick, largest, most_lines] {
        let bot = source(Format::CodinGame, &model).unwrap().replace('\n', "\r\n");
        assert!(bot.is_ascii() && bot.len() <= MOST_CHARACTERS, "{}", bot.len());
        assert!(bot.len() > MOST_CHARACTERS * 97 / 100, "{} wastes room", bot.len());
    }
}

#[test]
fn a_larger_model_is_told_the_sizes_that_fit() {
    let rng = &mut stream(14, &[]);
    let shapes: [(&str, &[usize]); 3] =
        [("abapa", &[512, 128, 64]), ("awale:seeds_per_pit=8", &[4096]), ("abapa", &[4, 4096, 4])];
    for (rules, hidden) in shapes {
        let model = Model::random(rules.parse().unwrap(), hidden, rng).unwrap();
        let error = source(Format::CodinGame, &model).unwrap_err();
        let Error::TooLarge(TooLarge { fitting, .. }) = &error else { panic!("{error}") };
        assert!(error.to_string().contains(&format!("{fitting:?}")), "{error}");
        let narrower = Model::random(*model.rules(), fitting, rng).unwrap();
        assert!(source(Format::CodinGame, &narrower).is_ok());
        assert!(narrower.parameters() > 200_000 || fitting.iter().sum::<usize>() > 1900);
    }
}

#[test]
fn a_model_of_other_rules_draws_a_warning() {
    for (rules, warning) in [(RULES, None), (Rules::AWALE, Some(Warning::NotAbapa(Rules::AWALE)))] {
        let model = Model::random(rules, &[4], &mut stream(15, &[])).unwrap();
        assert_eq!(Format::CodinGame.export(&model, "").unwrap().warning, warning);
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn the_bot_plays_through_repetitions_and_solves_the_last_plies() {
    let rng = &mut stream(16, &[]);
    let mut driver = Driver::of_bot(&lively_model(Shape::new(Rules::AWALE, &[8]), rng));
    driver.in_bursts = true;
    let (mut repeated, mut outcomes) = (0, Vec::new());
    for ply in (LAST_PLY - 6..LAST_PLY).cycle().take(300) {
        let games = std::iter::repeat_with(|| long_game(ply, rng));
        let (moves, positions) = games.flatten().next().unwrap();
        let (last, best) = (positions[ply], solve(positions[ply], ply));
        driver.play_through(RULES.start(), &moves);
        let found = driver.search(100_000);
        assert_eq!(found.winner, Some(Winner::new(last.mover(), best)), "{last} at {ply}");
        assert_eq!(-solve(RULES.apply(last, found.best), ply + 1), best);
        repeated += usize::from(positions[..ply].contains(&last));
        outcomes.push(best);
    }
    assert!(repeated > 5, "only {repeated} positions had occurred before");
    assert!([Outcome::Loss, Outcome::Draw, Outcome::Win].iter().all(|one| outcomes.contains(one)));
}

#[test]
#[ignore = "needs a C compiler"]
fn the_bot_knows_the_ply_and_the_scores_in_either_seat() {
    let rng = &mut stream(17, &[]);
    let bot = source(Format::CodinGame, &lively_model(Shape::new(RULES, &[8]), rng)).unwrap();
    let program = Program::build(&bot, "", &["-DFIRST_THINK_MS=0", "-DTHINK_MS=0"]);
    // The site starts at ply 0 or 1. The later ones are a local referee's openings.
    for first_ply in (0..=5).cycle().take(60) {
        let mut dialogue = Dialogue::start(program.command().stderr(Stdio::piped()));
        let mut log = BufReader::new(dialogue.child.stderr.take().unwrap()).lines();
        let (mut position, mut ply) = (RULES.start(), 0);
        while outcome(position, ply).is_none() {
            let legal = RULES.legal_moves(position);
            let mut chosen = legal.choose(rng).unwrap();
            if ply >= first_ply && ply % 2 == first_ply % 2 {
                chosen = pit(dialogue.ask(&spaced(&position.board()[..12]))[0]);
                let ([own, other], note) = (position.stores(), log.next().unwrap().unwrap());
                assert!(note.starts_with(&format!("ply {ply} score {own} {other} ")), "{note}");
                assert!(legal.contains(chosen));
            }
            (position, ply) = (RULES.apply(position, chosen), ply + 1);
        }
    }

    // A board that it cannot explain still gets a legal move.
    let mut dialogue = Dialogue::start(program.command().stderr(Stdio::null()));
    assert_eq!(dialogue.ask("2 1 0 4 1 0 0 0 0 0 0 0"), [3.0]);
}
