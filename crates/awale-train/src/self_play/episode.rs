//! One game of self-play, from its start to its rows.

use awale_env::random::{Stream, stream};
use awale_env::{End, Game, Outcome, Winner};
use awale_search::{Decision, Endgames, Forecast, Mcts, Seat};
use awale_table::Table;

use super::row::Row;
use super::setup::SelfPlay;
use crate::games::Count;
use crate::sample::Sample;
use crate::{Games, starts, streams};

/// A game under way, with its own tree and its own random stream.
pub(super) struct Episode {
    pub number: u64,
    pub game: Game,
    /// Whether every search gave a value. If not, the targets are the game's end alone.
    pub has_values: bool,
    search: Mcts,
    rng: Stream,
    /// What it has yielded so far. Until it ends, its rows know only their searches.
    yielded: Played,
}

/// What one game yields.
#[derive(Default)]
pub(super) struct Played {
    pub rows: Vec<Row>,
    /// Its counts, without samples.
    totals: Games,
}

impl Episode {
    pub fn new(play: &SelfPlay, number: u64) -> Self {
        let mut rng = stream(play.settings.seed, &[streams::GAMES, number]);
        let game = starts::draw(&play.settings, &mut rng);
        let mut search = Mcts::new(play.algorithm(0));
        search.set_endgames(play.table.clone().map(|table| table as _));
        Self { number, game, has_values: true, search, rng, yielded: Played::default() }
    }

    /// Asks for the search of its next move.
    pub fn seat(&mut self, play: &SelfPlay) -> Seat<'_> {
        self.search.set_algorithm(play.algorithm(self.game.moves().len()));
        Seat::new(&mut self.search, &self.game, play.settings.simulations as u32, &mut self.rng)
    }

    /// Plays that move, and gives all that the game yielded if it was the last.
    pub fn advance(&mut self, play: &SelfPlay, decision: Decision) -> Option<Played> {
        let Self { game, yielded: Played { rows, totals }, .. } = self;
        let Decision { best, policy, value, forecast, simulations, .. } = decision;
        rows.push(Row {
            position: game.position(),
            legal: game.legal_moves(),
            policy,
            value,
            search_value: value,
            forecast: forecast.unwrap_or_default(),
            result: Outcome::Draw,
            lead: 0,
            action: best,
            game: self.number,
            ply: game.moves().len() as u32,
        });
        totals.add(Count::Simulations, simulations.into());
        game.play(best).expect("the search chose a legal move");

        let lead = match game.end() {
            Some(_) => game.position().lead(),
            None => proven_lead(play.table.as_deref()?, game)?,
        };
        conclude(rows, lead, if self.has_values { play.settings.td_lambda as f32 } else { 1.0 });
        count(game, Winner::new(game.mover(), Outcome::of_lead(lead)), totals);
        Some(std::mem::take(&mut self.yielded))
    }
}

impl Played {
    /// The same as the trainer keeps it.
    pub fn into_games(self) -> Games {
        let sample =
            |row: &Row| Sample::new(row.position, row.legal, row.policy, row.value, row.forecast);
        let mut games = self.totals;
        games.samples = self.rows.iter().map(sample).collect();
        games
    }
}

/// If the table proves the result, the lead that it expects, or else the least with that result.
fn proven_lead(table: &Table, game: &Game) -> Option<i32> {
    let outcome = table.proven(game)?;
    let mut earlier = game.positions().iter().rev().skip(1).copied();
    let expected = table.final_lead(game.position(), &mut earlier);
    Some(expected.filter(|&lead| Outcome::of_lead(lead) == outcome).unwrap_or(outcome as i32))
}

/// Gives each row the game's end and its targets, by TD(λ): from the end backwards, what each search
/// found is blended with the target that follows it. `lead` is of the player who did not move last.
pub(super) fn conclude(rows: &mut [Row], mut lead: i32, lambda: f32) {
    let blend = |found: f32, later: f32| (1.0 - lambda) * found + lambda * later;
    let mut value = Outcome::of_lead(lead).value();
    let mut forecast = Forecast::of_end(lead);
    for row in rows.iter_mut().rev() {
        (lead, value) = (-lead, blend(row.search_value, -value));
        forecast.draw = blend(row.forecast.draw, forecast.draw);
        forecast.lead = blend(row.forecast.lead, -forecast.lead);
        (row.lead, row.result) = (lead as i8, Outcome::of_lead(lead));
        (row.value, row.forecast) = (value.clamp(-1.0, 1.0), forecast);
    }
}

fn count(game: &Game, winner: Winner, games: &mut Games) {
    let ending = match game.end() {
        Some(End::Majority) => Count::Majorities,
        Some(End::NoMoves) => Count::NoMoves,
        Some(End::Cycle) => Count::Cycles,
        None => Count::Proven,
    };
    games.add(ending, 1);
    games.add(Count::Games, 1);
    games.add(Count::Plies, game.moves().len() as u64);
    games.add(Count::SouthWins, (winner == Winner::South).into());
    games.add(Count::Draws, (winner == Winner::Draw).into());
}
