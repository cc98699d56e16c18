//! Where a match's games start: in a file's openings, or in random ones that all differ.

use std::collections::HashSet;
use std::path::Path;

use awale_env::record::{Numbering, Problem, Reader};
use awale_env::{Game, Move, Rules};
use rand::Rng;

use crate::{Error, Match, RecordFile};

/// So many failed draws in a row mean that a depth has too few openings left.
const PATIENCE: u32 = 200;
/// No set of rules gains openings by going deeper than this beyond what was asked.
const MOST_EXTRA_PLIES: u32 = 32;

impl Match {
    /// Takes each game of a file as an opening, as far as the match needs them, and gives what the
    /// user should be told.
    pub fn read_openings(
        &mut self,
        path: &Path,
        numbering: Option<Numbering>,
    ) -> Result<Vec<String>, Error> {
        let file =
            RecordFile::open(path, Reader::new("", Some(self.rules)).with_numbering(numbering))?;
        let (mut openings, mut warnings) = (Vec::new(), Vec::new());
        for (number, record) in (1..=self.games.div_ceil(2).max(1)).zip(file) {
            let place = format!("{}: game {number}", path.display());
            match record {
                Err(Error::Record { cause, .. }) if cause.problem == Problem::CutOff => {
                    warnings.push(format!("{place} is cut off, so it is left out"))
                }
                Err(error) => return Err(error),
                Ok(record) if record.game().end().is_some() => {
                    return Err(Error::Setup(format!("{place} is over, so it is no opening")));
                }
                Ok(record) => {
                    // The first is enough: the usual cause is the rules, and is the same in every game.
                    warnings.extend(
                        record
                            .warnings()
                            .first()
                            .filter(|_| warnings.is_empty())
                            .map(|text| format!("{place}: {text}")),
                    );
                    openings.push(record.game().clone());
                }
            }
        }
        self.openings = openings.into();
        Ok(warnings)
    }
}

/// The opening of each pair of a match.
pub(super) struct Openings<'a> {
    settings: &'a Match,
    /// Empty if the match has its own.
    random: Vec<Vec<Move>>,
}

impl<'a> Openings<'a> {
    pub fn new(settings: &'a Match, pairs: usize, rng: &mut impl Rng) -> Result<Self, Error> {
        let Match { rules, opening_plies, openings, .. } = settings;
        if openings.iter().any(|game| game.rules() != rules || game.end().is_some()) {
            return Err(Error::Setup(format!(
                "an opening must be a game of `{rules}` that is not over"
            )));
        }
        let is_random = openings.is_empty() && *opening_plies > 0;
        let random = if is_random { draw(*rules, pairs, *opening_plies, rng)? } else { Vec::new() };
        Ok(Self { settings, random })
    }

    pub fn random_plies(&self) -> u32 {
        self.random.first().map_or(0, |opening| opening.len() as u32)
    }

    pub fn get(&self, pair: usize) -> Game {
        let own = &self.settings.openings;
        let mut game = pair
            .checked_rem(own.len())
            .map_or_else(|| Game::new(self.settings.rules), |index| own[index].clone());
        self.random
            .get(pair)
            .into_iter()
            .flatten()
            .for_each(|&pit| game.play(pit).expect("a legal move"));
        game
    }
}

/// `count` openings of `plies` plies, or of the fewest more at which there are enough.
///
/// All are equally long. Otherwise a game from a short one could run into a longer one, and the
/// two games would be the same.
fn draw(
    rules: Rules,
    count: usize,
    plies: u32,
    rng: &mut impl Rng,
) -> Result<Vec<Vec<Move>>, Error> {
    let mut depths = plies..=plies + MOST_EXTRA_PLIES;
    let found = depths.find_map(|plies| draw_at_depth(rules, count, plies, rng));
    found.ok_or(Error::TooFewOpenings { rules, wanted: count, plies })
}

fn draw_at_depth(
    rules: Rules,
    count: usize,
    plies: u32,
    rng: &mut impl Rng,
) -> Option<Vec<Vec<Move>>> {
    let (mut openings, mut reached) = (Vec::new(), HashSet::new());
    let mut game = Game::new(rules);
    let mut failures = 0;
    while openings.len() < count {
        while game.undo().is_some() {}
        for _ in 0..plies {
            let Some(pit) = game.legal_moves().choose(rng) else { break };
            game.play(pit).expect("a legal move");
        }
        if game.end().is_none() && reached.insert(game.position()) {
            openings.push(game.moves().to_vec());
            failures = 0;
        } else if failures == PATIENCE {
            return None;
        } else {
            failures += 1;
        }
    }
    Some(openings)
}
