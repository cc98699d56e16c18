//! Tables against published values, and against a search that tries every line with its history.

mod files;
mod history;
mod values;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::LazyLock;

use awale_env::random::Stream;
use awale_env::{Game, Position, Rules, Side};
use awale_table::{Error, Table};
use rand::RngExt;

fn solve_at(rules: Rules, seeds: u8, path: &Path) -> Result<Table, Error> {
    awale_table::solve(rules, seeds, path, |_| ControlFlow::Continue(()))
}

fn solve(rules: &str, seeds: u8) -> Table {
    solve_at(rules.parse().unwrap(), seeds, &tempfile::tempdir().unwrap().path().join("t")).unwrap()
}

/// Between them, every value of every option.
static TABLES: LazyLock<[Table; 5]> = LazyLock::new(|| {
    [
        solve("awale", 8),
        solve("awari", 8),
        solve("abapa:seeds_per_pit=1,stop_at_majority=false", 5),
        solve("abapa:cycle=split,seeds_per_pit=1", 7),
        solve("awale:max_capture_pits=1,over_limit=none,avoid_grand_slam=true,seeds_per_pit=8", 5),
    ]
});

/// A game with `seeds` scattered on the board, and neither store a majority.
fn scattered(rules: &Rules, seeds: u8, rng: &mut Stream) -> Game {
    let (mut board, half) = ([0; 14], rules.total_seeds() / 2);
    (0..seeds).for_each(|_| board[rng.random_range(0..12)] += 1);
    board[12] = rng.random_range(half.saturating_sub(seeds)..=half.min(2 * half - seeds));
    board[13] = 2 * half - seeds - board[12];
    let mover = if rng.random() { Side::South } else { Side::North };
    Game::from_position(*rules, Position::from_board(board, mover).unwrap()).unwrap()
}

/// Whether the mover can end `lead` or more ahead, by trying every line. `None` if that takes more
/// than `budget` moves.
fn can_lead_by(game: &mut Game, lead: i32, budget: &mut u32) -> Option<bool> {
    let (now, in_play) = (game.position().lead(), i32::from(game.position().seeds_in_play()));
    if game.end().is_some() || now - in_play >= lead || now + in_play < lead {
        return Some(now >= lead);
    }
    for pit in game.legal_moves().iter() {
        *budget = budget.checked_sub(1)?;
        game.play(pit).unwrap();
        let is_denied = can_lead_by(game, 1 - lead, budget);
        game.undo();
        if !is_denied? {
            return Some(true);
        }
    }
    Some(false)
}
