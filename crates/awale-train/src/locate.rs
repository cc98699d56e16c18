//! Which config and which folder a user means.

use std::path::{Path, PathBuf};

use awale_run::RunFolder;

use crate::config::BUILT_IN;
use crate::store::State;
use crate::{Config, Error, Trainer};

impl Config {
    /// The config and the folder of the run that a user asks for.
    ///
    /// `name` is a TOML file, a built-in config or a run. Without it the config is the run's own if
    /// that is to `resume`, and else `quick`. Without `out` the folder is that of the run named, and
    /// else `runs/` and the config's name.
    pub fn locate(
        name: Option<&Path>,
        out: Option<&Path>,
        resume: bool,
    ) -> Result<(Self, PathBuf), Error> {
        let is_built_in = |name: &Path| BUILT_IN.iter().any(|(known, _)| name == *known);
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_resumed =
            |name: &Path| resume && out.is_none_or(|out| real(name).starts_with(real(out)));
        let may_be_run = |name: &&Path| is_resumed(name) || name.is_dir() && !is_built_in(name);
        let run = name.filter(may_be_run).and_then(RunFolder::named_by);
        let run = run.as_ref().map(RunFolder::path);

        let source = name.unwrap_or(Path::new(BUILT_IN[0].0));
        let by_name = || Path::new("runs").join(source.file_stem().unwrap_or_default());
        let folder = out.or(run).map_or_else(by_name, Path::to_owned);
        let own = run.or((resume && name.is_none()).then_some(&folder));
        let config = match (own.map(Trainer::stored_config).transpose()?.flatten(), run) {
            (Some(stored), _) if is_resumed(own.unwrap_or(source)) => stored,
            (Some(stored), _) => stored.into_base(),
            (None, Some(run)) if source.is_dir() && !is_built_in(source) => {
                return Err(awale_run::Error::NoState(run.to_owned()).into());
            }
            (None, _) if resume => match State::read(&folder) {
                Ok(Some(state)) => Self::load(source)?.continuing(&state.config),
                // The trainer says what is wrong with a damaged run.
                _ => Self::load(source)?,
            },
            (None, _) => Self::load(source)?,
        };
        Ok((config, folder))
    }
}
