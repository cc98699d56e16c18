//! Game records as samples: the move that was played, and how the game ended.

use std::path::Path;

use awale_arena::RecordFile;
use awale_env::record::Reader;
use awale_env::{Moves, Rules};
use awale_search::Forecast;

use crate::Error;
use crate::sample::Sample;

/// Gives `take` each position after an opening, and gives what the user should be told.
pub(super) fn read(
    path: &Path,
    rules: &Rules,
    mut take: impl FnMut(Sample),
) -> Result<Option<String>, Error> {
    let refuse = |problem| Error::Data { path: path.to_owned(), problem };
    let file = RecordFile::open(path, Reader::new("", None).with_default_rules(*rules))?;
    let mut unfinished = 0;
    for (number, record) in (1u64..).zip(file) {
        let record = record?;
        let game = record.game();
        let its = game.rules();
        if its != rules {
            return Err(refuse(format!("game {number} was played under `{its}`, not `{rules}`")));
        }
        if let Some(warning) = record.warnings().first() {
            return Err(refuse(format!("in game {number}, {warning}")));
        }
        let Some(winner) = record.winner() else {
            unfinished += 1;
            continue;
        };
        let moves = game.positions().iter().zip(game.moves());
        for (&position, &pit) in moves.skip(record.opening_plies()) {
            let policy = Moves::from_iter([pit]).mask();
            let lead = game.position().lead_of(position.mover());
            // After a resignation the stores need not show the result.
            let outcome = winner.outcome_for(position.mover());
            let forecast = Forecast::of_end(lead).given(outcome);
            let legal = rules.legal_moves(position);
            take(Sample::new(position, legal, policy, outcome.value(), forecast));
        }
    }
    Ok((unfinished > 0).then(|| {
        format!("{}: {unfinished} games have no result, and are left out", path.display())
    }))
}
