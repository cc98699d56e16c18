//! Writing a run's folder. It is for the trainer alone, and changes with it.
//!
//! An iteration is saved when its state replaces the last one. The state holds the model and the row
//! of metrics too, so those are written after it, and again if the process dies first. So nothing in
//! a folder is ever ahead of its state, unless a user put it there, and then it is kept aside.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use awale_system::files::{self, Flush, KeptAside, replace, write_atomically as write};
use awale_system::{Error, drive};

use crate::folder::{EVENTS, MODELS, ROUNDS, SELVES, files_in};
use crate::metrics_log::MetricsLog;
use crate::{RunFolder, SWEEP_LOCK};

/// What a run's folder shows of one iteration.
#[derive(Clone, Debug)]
pub struct Iteration<'a> {
    /// Its number, from 1; 0 before the first.
    pub number: u64,
    /// The bytes of its model file.
    pub model: &'a [u8],
    /// Its row of the metrics. It is empty if the state has none.
    pub row: &'a [(String, f64)],
    /// Whether the model is a checkpoint too.
    pub checkpoint: bool,
    /// How many of the newest checkpoints are kept; 0 for all.
    pub checkpoints_kept: u64,
    /// The rounds of games that the replay window reaches into.
    pub window: Range<u64>,
}

/// A run's folder that only this process may write, until it drops this or dies.
#[derive(Debug)]
pub struct RunWriter {
    folder: RunFolder,
    /// `None` until it is opened.
    log: Option<MetricsLog>,
    _lock: File,
}

impl RunWriter {
    /// Claims `folder`. Unless `resume` is set, it must not hold a run.
    pub fn claim(folder: RunFolder, resume: bool) -> Result<Self, crate::Error> {
        let refuse_a_run = || {
            let has_checkpoints = files_in(&MODELS.folder(&folder)).is_ok_and(|f| !f.is_empty());
            let has_results =
                has_checkpoints || folder.model().exists() || folder.metrics().exists();
            match (folder.state().exists(), has_results) {
                (true, _) if !resume => Err(crate::Error::HoldsRun(folder.path().to_owned())),
                (false, true) => Err(crate::Error::NoState(folder.path().to_owned())),
                (false, _) if folder.path().join(SWEEP_LOCK).is_file() => {
                    Err(crate::Error::HoldsSweep(folder.path().to_owned()))
                }
                _ => Ok(()),
            }
        };
        // A folder that was never ours is refused before anything is made in it.
        if !folder.lock().exists() {
            refuse_a_run()?;
        }
        let _lock = files::lock(folder.path(), &folder.lock(), "trainer")?;
        refuse_a_run()?;
        Ok(Self { log: None, folder, _lock })
    }

    /// The folder, to read from.
    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// Writes the new `rounds` of games that end the `window`, and then the `state` that makes them
    /// count. It waits for the disk once for each, and once for their folder.
    pub fn commit(
        &self,
        state: &[u8],
        window: Range<u64>,
        rounds: &[Vec<u8>],
    ) -> Result<(), Error> {
        for (number, bytes) in window.rev().zip(rounds.iter().rev()) {
            replace(&self.folder.round(number), bytes, Flush::Contents)?;
        }
        write(&self.folder.state(), state)
    }

    /// Keeps the model of an iteration for the rating, before the commit that makes it count.
    pub fn write_self(&self, iteration: u64, model: &[u8]) -> Result<(), Error> {
        replace(&self.folder.earlier_self(iteration), model, Flush::Contents)
    }

    /// Removes such models, but for those of these `iterations`.
    pub fn keep_selves(&self, iterations: &[u64]) -> Result<(), Error> {
        let selves = SELVES.list(&SELVES.folder(&self.folder))?;
        let mut others = selves.iter().filter(|(number, _)| !iterations.contains(number));
        others.try_for_each(|(_, file)| remove(file))
    }

    /// Whether the metrics lack the row of `saved`, which is the last thing that saving writes.
    pub fn was_cut_short(&self, saved: &Iteration) -> bool {
        !saved.row.is_empty()
            && [self.folder.read_log(), self.folder.read_metrics()]
                .iter()
                .flatten()
                .any(|rows| !rows.has(saved.number))
    }

    /// Clears away what a killed trainer left, and keeps aside any checkpoint later than `saved`.
    pub fn tidy(&self, saved: &Iteration) -> Result<Option<KeptAside>, Error> {
        let (run, checkpoints) = (&self.folder, MODELS.folder(&self.folder));
        for folder in [run.path(), &ROUNDS.folder(run), &checkpoints, &EVENTS.folder(run)] {
            fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
            files::remove_partials(folder, |_, _| true);
        }
        self.remove_rounds_outside(&saved.window)?;

        let mut later = MODELS.list(&checkpoints)?;
        later.retain(|&(number, _)| number > saved.number);
        if later.is_empty() {
            return Ok(None);
        }
        let spare = files::spare_name(&checkpoints);
        fs::create_dir(&spare).map_err(Error::io("create", &spare))?;
        for (_, file) in later {
            let moved = spare.join(file.file_name().expect("a file in a folder"));
            drive::rename(&file, &moved).map_err(Error::io("move", &file))?;
        }
        let reason = "held models later than the iteration that the run resumes from";
        Ok(Some(KeptAside { from: checkpoints, to: spare, reason }))
    }

    /// Leaves the metrics no row later than `saved`, and gives them these columns beside
    /// [`COLUMNS`](crate::COLUMNS). Gives what the user should be told.
    pub fn open_metrics(
        &mut self,
        saved: &Iteration,
        more: &[String],
    ) -> Result<Option<String>, Error> {
        let columns = more.iter().chain(saved.row.iter().map(|(column, _)| column));
        self.log
            .insert(MetricsLog::open(&self.folder, saved.number, columns.map(String::as_str))?)
            .show()
    }

    /// A name for a file of TensorBoard's events, which sorts after all the others, and whether it
    /// is the first. `now` is in seconds since 1970.
    pub fn next_events(&self, now: u64) -> Result<(PathBuf, bool), Error> {
        let newest = EVENTS.list(&EVENTS.folder(&self.folder))?.pop();
        let number = newest.as_ref().map_or(now, |(number, _)| now.max(number.saturating_add(1)));
        Ok((EVENTS.file(&self.folder, number), newest.is_none()))
    }

    /// Shows an iteration that is committed: its model, its checkpoint, and last its row.
    ///
    /// The state can give the model again, so the disk is waited for only for the row, and for a
    /// model that is a checkpoint, as a run's last is.
    pub fn publish(&mut self, iteration: &Iteration) -> Result<Option<String>, Error> {
        self.remove_rounds_outside(&iteration.window)?;
        if iteration.checkpoint {
            write(&self.folder.model(), iteration.model)?;
            self.write_checkpoint(iteration)?;
        } else {
            replace(&self.folder.model(), iteration.model, Flush::Nothing)?;
        }
        self.log.as_mut().expect("open metrics").append(iteration.number, iteration.row)
    }

    fn remove_rounds_outside(&self, window: &Range<u64>) -> Result<(), Error> {
        let rounds = ROUNDS.list(&ROUNDS.folder(&self.folder))?;
        let mut outside = rounds.iter().filter(|(number, _)| !window.contains(number));
        outside.try_for_each(|(_, file)| remove(file))
    }

    fn write_checkpoint(&self, iteration: &Iteration) -> Result<(), Error> {
        write(&MODELS.file(&self.folder, iteration.number), iteration.model)?;
        let mut ours = MODELS.list(&MODELS.folder(&self.folder))?;
        ours.retain(|(number, file)| *file == MODELS.file(&self.folder, *number));
        let kept = Some(iteration.checkpoints_kept as usize).filter(|&kept| kept > 0);
        ours.iter().rev().skip(kept.unwrap_or(usize::MAX)).try_for_each(|(_, file)| remove(file))
    }
}

/// Removes a file that is no longer needed. One that is held is left for a later tidying.
fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound || drive::is_held(&cause) => Ok(()),
        result => result.map_err(Error::io("remove", path)),
    }
}
