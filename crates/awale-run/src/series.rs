//! The files of a run that are named by a number.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use awale_system::{Error, drive};

/// Where one kind of numbered file is in a run's folder.
pub struct Series {
    /// The folder in the run's.
    pub folder: &'static str,
    prefix: &'static str,
    suffix: &'static str,
}

/// The models of some iterations.
pub const CHECKPOINTS: Series =
    Series { folder: "checkpoints", prefix: "iteration-", suffix: ".safetensors" };
/// The rounds of games in the replay window.
pub const ROUNDS: Series = Series { folder: "resume", prefix: "games-", suffix: ".bin" };
/// The models that the trainer keeps for its rating.
pub const SELVES: Series = Series { folder: "resume", prefix: "self-", suffix: ".safetensors" };
/// TensorBoard reads the files that have `tfevents` in their names, in the order of those names.
pub const EVENTS: Series =
    Series { folder: "tensorboard", prefix: "events.out.tfevents.", suffix: ".awale" };

impl Series {
    /// The file of this `number` in the folder of a `run`.
    pub fn file(&self, run: &Path, number: u64) -> PathBuf {
        run.join(self.folder).join(format!("{}{number:06}{}", self.prefix, self.suffix))
    }

    pub(crate) fn number(&self, file: &Path) -> Option<u64> {
        let name = file.file_name()?.to_str()?;
        name.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?.parse().ok()
    }

    /// Those of a `run`, in order.
    pub fn list(&self, run: &Path) -> Result<Vec<(u64, PathBuf)>, Error> {
        self.list_in(&run.join(self.folder))
    }

    pub(crate) fn list_in(&self, folder: &Path) -> Result<Vec<(u64, PathBuf)>, Error> {
        let numbered = |file: PathBuf| Some((self.number(&file)?, file));
        let mut found = Vec::from_iter(files_in(folder)?.into_iter().filter_map(numbered));
        found.sort_unstable();
        Ok(found)
    }

    /// Removes those that are not wanted, which is asked from the newest back. One that is held is
    /// left for the next time, and one that a user named in another way for good.
    pub fn retain(&self, run: &Path, mut is_wanted: impl FnMut(u64) -> bool) -> Result<(), Error> {
        for (number, file) in self.list(run)?.into_iter().rev() {
            if file == self.file(run, number)
                && !is_wanted(number)
                && let Err(cause) = fs::remove_file(&file)
                && !(cause.kind() == ErrorKind::NotFound || drive::is_held(&cause))
            {
                return Err(Error::io("remove", &file)(cause));
            }
        }
        Ok(())
    }
}

/// The files in `folder`; none if it does not exist.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    match fs::read_dir(folder) {
        Ok(entries) => Ok(entries.flatten().map(|e| e.path()).filter(|p| p.is_file()).collect()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(Error::io("read", folder)(cause)),
    }
}
