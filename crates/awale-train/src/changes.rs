//! What may change in the config of a run that resumes.

use crate::run::State;
use crate::{Config, Error};

/// The keys, and tables of keys, that the weights, the optimizer or the games so far are bound to.
const FIXED_ON_RESUMING: [&str; 4] = ["seed", "rules.", "network.", "learner.muon"];

/// The keys that change, each with its old and new value, unless one of them may not.
pub(crate) fn allowed_changes(saved: &State, wanted: &Config) -> Result<Vec<[String; 3]>, Error> {
    let (done, planned) = (saved.progress.iteration, saved.config.iterations());
    if wanted.iterations() < done && done < planned {
        return Err(Error::Run(format!(
            "cannot lower `iterations` to {}: the run has done {done} of its {planned}",
            wanted.iterations()
        )));
    }
    let changes = saved.config.differences(wanted);
    let fixed =
        changes.iter().filter(|[key, ..]| FIXED_ON_RESUMING.iter().any(|f| key.starts_with(f)));
    let fixed: Vec<String> =
        fixed.map(|[key, old, new]| format!("`{key}` from {old} to {new}")).collect();
    if fixed.is_empty() {
        return Ok(changes);
    }
    let mend = "keep the run's own values, or start a new run in another folder";
    Err(Error::Run(format!("cannot change {} on resuming: {mend}", fixed.join(", "))))
}
