//! Game records as samples: the move that was played, and how the game ended.

use std::path::Path;

use awale_arena::RecordFile;
use awale_env::record::Reader;
use awale_env::{ROW, Rules};
use awale_search::Forecast;

use crate::Error;
use crate::sample::Sample;

/// Gives `take` each position after an opening, and gives what the user should be told.
pub(super) fn read(
    path: &Path,
    rules: &Rules,
    mut take: impl FnMut(Sample),
) -> Result<Option<String>, Error> {
    let (file, mut unfinished) =
        (RecordFile::open(path, Reader::new("", None).with_default_rules(*rules))?, 0);
    for (number, record) in (1u64..).zip(file) {
        let (record, refuse) = (record?, |problem| Error::Data { path: path.to_owned(), problem });
        let (game, its) = (record.game(), record.game().rules());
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
        for (&position, pit) in
            game.positions().iter().zip(game.moves()).skip(record.opening_plies())
        {
            let (mover, mut policy) = (position.mover(), [0.0; ROW]);
            policy[pit.index()] = 1.0;
            let [own, other] =
                [mover, mover.opponent()].map(|side| i32::from(game.position().store(side)));
            // After a resignation the stores need not show the result.
            let outcome = winner.outcome_for(mover);
            take(Sample::new(
                position,
                rules.legal_moves(position),
                policy,
                outcome.value(),
                Forecast::of_end(own - other).given(outcome),
            ));
        }
    }
    Ok((unfinished > 0).then(|| {
        format!("{}: {unfinished} games have no result, and are left out", path.display())
    }))
}
