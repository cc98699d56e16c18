//! Where a match's games start: in a file's openings, or in random ones that all differ.

use std::collections::HashSet;
use std::path::Path;

use awale_env::random::{Stream, stream};
use awale_env::record::{Numbering, Problem, Reader};
use awale_env::{Game, Move, Rules};

use crate::{Error, RecordFile};

/// The path of their random stream.
const OPENINGS: u64 = 0;
/// So many failed draws in a row mean that a depth has too few openings left.
const PATIENCE: u32 = 200;
/// No set of rules gains openings by going deeper than this beyond what was asked.
const MOST_EXTRA_PLIES: u32 = 32;

/// The first `most` games of a file, and what the user should be told of them.
pub fn read(
    path: &Path,
    rules: Rules,
    numbering: Option<Numbering>,
    most: u64,
) -> Result<(Vec<Game>, Vec<String>), Error> {
    let file = RecordFile::open(path, Reader::new("", Some(rules)).with_numbering(numbering))?;
    let (mut openings, mut warnings) = (Vec::new(), Vec::new());
    for (number, record) in (1..=most).zip(file) {
        let place = format!("{}: game {number}", path.display());
        let record = match record {
            Err(Error::Record { cause, .. }) if cause.problem == Problem::CutOff => {
                warnings.push(format!("{place} is cut off, so it is left out"));
                continue;
            }
            record => record?,
        };
        if record.game().end().is_some() {
            return Err(Error::Setup(format!("{place} is over, so it is no opening")));
        }
        // The first is enough: the usual cause is the rules, and is the same in every game.
        if warnings.is_empty() {
            warnings.extend(record.warnings().first().map(|text| format!("{place}: {text}")));
        }
        openings.push(record.game().clone());
    }
    Ok((openings, warnings))
}

/// `count` openings of `plies` plies, or of the fewest more at which there are enough.
///
/// All are equally long. Otherwise a game from a short one could run into a longer one, and the
/// two games would be the same.
pub fn draw(rules: Rules, count: usize, plies: u32, seed: u64) -> Result<Vec<Vec<Move>>, Error> {
    let (mut depths, rng) = (plies..=plies + MOST_EXTRA_PLIES, &mut stream(seed, &[OPENINGS]));
    depths.find_map(|plies| at_depth(rules, count, plies, rng)).ok_or_else(|| {
        Error::Setup(format!(
            "`{rules}` does not have {count} different openings of {plies} plies or more; \
             ask for fewer games or fewer opening plies"
        ))
    })
}

fn at_depth(rules: Rules, count: usize, plies: u32, rng: &mut Stream) -> Option<Vec<Vec<Move>>> {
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
