//! The saved models of a run, as contenders.

use std::fs;
use std::path::{Path, PathBuf};

use crate::contender::split_name;
use crate::{Contender, Error};

impl Contender {
    /// If `text` names a run or its `checkpoints` folder, with any options: the text that names
    /// each of its checkpoints with those options, oldest first. The run's newest model comes last
    /// unless it is a checkpoint too.
    pub fn checkpoints(text: &str) -> Result<Option<Vec<String>>, Error> {
        let (name, options) = split_name(text);
        let run = Path::new(name);
        if Self::is_named(name) || !run.is_dir() {
            return Ok(None);
        }
        let folder = Some(run.join("checkpoints")).filter(|folder| folder.is_dir());
        let folder = folder.as_deref().unwrap_or(run);
        let unreadable = |error| Error::Setup(format!("cannot read {}: {error}", folder.display()));
        let mut found = Vec::new();
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            found.extend(iteration_of(&path).map(|iteration| (iteration, path)));
        }
        found.sort();

        let mut models: Vec<PathBuf> = found.into_iter().map(|(_, path)| path).collect();
        let newest = run.join("model.safetensors");
        let is_copy = |last: &PathBuf| fs::read(last).ok() == fs::read(&newest).ok();
        if newest.is_file() && !models.last().is_some_and(is_copy) {
            models.push(newest);
        }
        if models.is_empty() {
            return Err(Error::Setup(format!(
                "{name} holds no checkpoints; name a folder that `awale train` wrote"
            )));
        }
        let colon = if options.is_empty() { "" } else { ":" };
        Ok(Some(models.iter().map(|path| format!("{}{colon}{options}", path.display())).collect()))
    }
}

fn iteration_of(path: &Path) -> Option<u64> {
    let name = path.file_name()?.to_str().filter(|_| path.is_file())?;
    name.strip_prefix("iteration-")?.strip_suffix(".safetensors")?.parse().ok()
}
