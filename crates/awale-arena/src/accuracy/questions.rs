//! The positions of a test, from games of a fixed baseline.
//!
//! Changing anything here changes every accuracy ever recorded.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use awale_env::random::{Stream, stream};
use awale_env::{Game, Moves, Outcome, Position, Rules};
use awale_search::Minimax;
use awale_table::Table;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

/// The first step of the path of a game's random stream.
pub(super) const GAMES: u64 = 0;
const BASELINE_DEPTH: u32 = 4;
/// The baseline plays one move in this many at random.
const RANDOM_MOVE_ODDS: u32 = 10;
const GAMES_PER_BATCH: usize = 256;
/// The draw gives up after this many games, and `GAMES_PER_POSITION` more for each position found.
const LEAST_GAMES: usize = 1024;
const GAMES_PER_POSITION: usize = 100;

/// What one game adds to a test. Taking no more keeps the answers independent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Question {
    pub position: Position,
    /// The moves that keep the best result: some of the legal ones, never all.
    pub keeping: Moves,
    /// For a value head, any decided position of the game: a lost one has nothing to throw away.
    pub judged: (Position, Outcome),
}

pub(super) fn draw(
    table: &Table,
    wanted: usize,
    seed: u64,
    stop: &AtomicBool,
    mut observe: impl FnMut(usize),
) -> Vec<Question> {
    let (mut questions, mut seen, mut games) = (Vec::new(), HashSet::new(), 0);
    while questions.len() < wanted
        && games < LEAST_GAMES + GAMES_PER_POSITION * questions.len()
        && !stop.load(Ordering::Relaxed)
    {
        let ask = |search: &mut Minimax, number: usize| {
            let rng = &mut stream(seed, &[GAMES, number as u64]);
            question_from(table, &baseline_game(*table.rules(), search, rng), rng)
        };
        // A search is dear to set up, so each serves many games.
        let numbers = (games..games + GAMES_PER_BATCH).into_par_iter().with_min_len(16);
        let batch: Vec<Question> = numbers.map_init(Minimax::new, ask).flatten().collect();
        questions
            .extend(batch.into_iter().filter(|question| seen.insert(question.position.board())));
        questions.truncate(wanted);
        games += GAMES_PER_BATCH;
        observe(questions.len());
    }
    questions
}

fn baseline_game(rules: Rules, search: &mut Minimax, rng: &mut Stream) -> Game {
    let mut game = Game::new(rules);
    loop {
        let pit = if rng.random_ratio(1, RANDOM_MOVE_ODDS) {
            game.legal_moves().choose(rng)
        } else {
            search.search(&game, BASELINE_DEPTH, rng, |_| false).map(|found| found.best)
        };
        let Some(pit) = pit else { return game };
        game.play(pit).expect("a legal move");
    }
}

fn question_from(table: &Table, game: &Game, rng: &mut Stream) -> Option<Question> {
    let played = game.positions()[..game.moves().len()].iter();
    let mut decided: Vec<(Position, Outcome)> =
        played.filter_map(|&position| Some((position, result_of(table, position)?))).collect();
    decided.shuffle(rng);
    let judged = *decided.first()?;
    decided.into_iter().find_map(|(position, best)| {
        Some(Question { position, keeping: keeping_moves(table, position, best)?, judged })
    })
}

/// The mover's result with no history, if the table decides it.
fn result_of(table: &Table, position: Position) -> Option<Outcome> {
    table.bounds(position)?.outcome(position.lead())
}

/// The moves that keep `best`, if the table can judge every move and some of them don't.
fn keeping_moves(table: &Table, position: Position, best: Outcome) -> Option<Moves> {
    let game = Game::from_position(*table.rules(), position).ok()?;
    let mut keeping = Vec::new();
    for pit in game.legal_moves().iter() {
        if -result_of(table, game.rules().apply(position, pit))? >= best {
            keeping.push(pit);
        } else if table.verdict(&game, pit)?.at_least >= best {
            // It keeps the result only because the position it leaves can now be repeated.
            return None;
        }
    }
    (1..game.legal_moves().len()).contains(&keeping.len()).then(|| keeping.into_iter().collect())
}
