//! The earlier selves that the rating needs, and the best of them.
//!
//! A self's file is written before the state that names it, and removed after the first that does
//! not. `best.safetensors` is a copy of one, so it can always be written again.

use awale_net::Model;
use awale_run::SELVES;
use awale_system::files::{self, Flush};

use super::{State, Store, read};
use crate::Error;
use crate::rating::{History, Saved};

const OTHER_BEST: &str = "is not the model that the run has rated highest";

impl Store {
    /// The ratings up to the saved iteration.
    pub fn history(&self) -> &History {
        &self.state.companions.history
    }

    pub fn load_self(&self, saved: Saved) -> Result<Model, Error> {
        let file = SELVES.file(self.folder.path(), saved.iteration);
        Model::from_bytes(&self.read_self(saved)?).map_err(Error::damaged(&file))
    }

    pub(super) fn read_self(&self, saved: Saved) -> Result<Vec<u8>, Error> {
        let file = SELVES.file(self.folder.path(), saved.iteration);
        let bytes = read(&file)?;
        if crc32fast::hash(&bytes) != saved.checksum {
            return Err(Error::damaged(&file)("it is not the model that the run kept there"));
        }
        Ok(bytes)
    }

    pub(super) fn write_self(&self, state: &State) -> Result<(), Error> {
        let file = SELVES.file(self.folder.path(), state.progress.iteration);
        Ok(files::replace(&file, &state.model_file, Flush::Contents)?)
    }

    /// Saves the `history` that has rated the model which the run starts from.
    pub fn save_start(&mut self, history: History) -> Result<(), Error> {
        self.write_self(&self.state)?;
        self.state.companions.history = history;
        files::write_atomically(&self.folder.state(), &self.state.to_bytes())?;
        self.publish_selves()
    }

    /// Removes the selves that the state does not name, and shows the best one.
    pub(super) fn publish_selves(&mut self) -> Result<(), Error> {
        SELVES.retain(self.folder.path(), |iteration| self.history().keeps(iteration))?;
        if let Some(best) = self.history().best {
            let is_own = |found: &[u8]| best.replaces == Some(crc32fast::hash(found));
            let bytes = self.read_self(best.model)?;
            self.tell(files::rewrite(&self.folder.best(), &bytes, OTHER_BEST, is_own)?);
        }
        Ok(())
    }
}
