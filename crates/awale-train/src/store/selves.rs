//! The earlier selves that the rating needs, and the best of them.
//!
//! A self's file is written before the state that names it, and removed after the first that does
//! not. `best.safetensors` is a copy of one, so it can always be written again.

use awale_net::Model;
use awale_system::drive;

use super::{Store, put, read};
use crate::Error;
use crate::rating::{History, Saved};

const OTHER_BEST: &str = "is not the model that the run has rated highest";

impl Store {
    /// The ratings up to the saved iteration.
    pub fn history(&self) -> &History {
        &self.state.companions.history
    }

    pub fn load_self(&self, saved: Saved) -> Result<Model, Error> {
        let file = self.writer.folder().earlier_self(saved.iteration);
        Model::from_bytes(&self.read_self(saved)?).map_err(Error::damaged(&file))
    }

    pub(super) fn read_self(&self, saved: Saved) -> Result<Vec<u8>, Error> {
        let file = self.writer.folder().earlier_self(saved.iteration);
        let bytes = read(&file)?;
        if crc32fast::hash(&bytes) != saved.checksum {
            return Err(Error::damaged(&file)("it is not the model that the run kept there"));
        }
        Ok(bytes)
    }

    /// Removes the selves that the state does not name, and shows the best one.
    pub(super) fn publish_selves(&self) -> Result<Option<String>, Error> {
        self.writer.keep_selves(&Vec::from_iter(self.history().kept().map(|s| s.iteration)))?;
        let (Some(best), file) = (self.history().best, self.writer.folder().best()) else {
            return Ok(None);
        };
        let found = drive::read(&file).ok().map(|bytes| crc32fast::hash(&bytes));
        if found == Some(best.model.checksum) {
            return Ok(None);
        }
        let is_ours = found.is_some() && found == best.replaces;
        put(&file, &self.read_self(best.model)?, (!is_ours).then_some(OTHER_BEST))
    }
}
