//! Building a table, layer by layer.

mod bitset;
mod draft;
mod quiet;
mod retrograde;
mod room;

use std::ops::ControlFlow;
use std::path::Path;

use awale_env::{Position, Rules};
use rayon::prelude::*;

use self::draft::Draft;
use self::retrograde::Retrograde;
use crate::claim::Claim;
use crate::entry::{Coding, Entry};
use crate::format::{Header, is_tightened};
use crate::index::{board_at, boards};
use crate::{Bounds, Error, Table};

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The seed count being solved. All smaller ones are safe on the disk.
    pub seeds: u8,
    /// About how many boards are done.
    pub done: u64,
    /// The boards of the whole table.
    pub boards: u64,
}

/// Solves every board of up to `seeds` seeds on rayon's threads, and stores the table at `path`.
///
/// The work goes to `PATH.partial` until it is complete, and calling again carries on from its last
/// finished seed count. A smaller or damaged table for the same rules is built on; any other file
/// is left alone. `observe` is called often, and can stop the solve.
pub fn solve(
    rules: Rules,
    seeds: u8,
    path: impl AsRef<Path>,
    mut observe: impl FnMut(Progress) -> ControlFlow<()>,
) -> Result<Table, Error> {
    solve_to(path.as_ref(), Header { rules, seeds }, &mut observe)
}

/// Not generic, so that it is compiled here and not with each caller's settings.
fn solve_to(
    path: &Path,
    header: Header,
    observe: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Table, Error> {
    let Header { rules, seeds } = header;
    if seeds > rules.total_seeds() {
        let problem = format!("a game of `{rules}` has {}; ask for no more", rules.total_seeds());
        return Err(Error::TooLarge { seeds, problem });
    }
    if draft::check_destination(path, header)? == Some(header)
        && let Ok(table) = Table::open(path)
    {
        return Ok(table);
    }

    let (mut draft, first) = Draft::open(path, header)?;
    let boards_below = |seeds: u8| (0..seeds).map(boards).sum::<u64>();
    let all = boards_below(seeds + 1);
    let mut layer = Retrograde::new(rules, seeds);
    for seeds in first..=seeds {
        let report = |share: f64| {
            let done = boards_below(seeds) + (share * boards(seeds) as f64) as u64;
            observe(Progress { seeds, done, boards: all }).continue_value().ok_or(Error::Stopped)
        };
        let coding = Coding::new(rules.cycle(), seeds);
        layer.solve(&draft.table()?, seeds, coding.max_rank(), report)?;
        draft.append(boards(seeds), |index| coding.encode(layer.entry(index)))?;
        if is_tightened(rules.cycle(), seeds) {
            let table = draft.table()?;
            let entry = |index| Entry { bounds: tighten(&table, board_at(seeds, index)), rank: 0 };
            let indices = (0..boards(seeds) as usize).into_par_iter();
            let entries: Vec<Entry> = indices.map(entry).collect();
            draft.append(boards(seeds), |index| coding.encode(entries[index]))?;
        }
        draft.end_layer()?;
    }
    // Opening the table reads all of it, so the working memory goes first.
    drop(layer);
    draft.finish()
}

/// Narrows a board's bounds by searching it with its history, which shows where cycles close.
fn tighten(table: &Table, board: Position) -> Bounds {
    let Bounds { mut lower, mut upper } = table.ranked(board).bounds;
    let holds = |side, gain| Claim { table, side, gain }.search(board, &[]) == Some(true);
    while lower < upper && holds(board.mover(), lower + 2) {
        lower += 2;
    }
    while lower < upper && holds(board.mover().opponent(), 2 - upper) {
        upper -= 2;
    }
    Bounds { lower, upper }
}
