//! A file of games, as `replay` and `analyze` read it.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use awale_arena::{Error, RecordFile};
use awale_env::Rules;
use awale_env::record::{Numbering, Problem, Reader, Record};

use crate::args::parse_numbering;
use crate::output::{counted, warn};

/// Later bad games are only counted.
const NAMED_ERRORS: u64 = 20;

#[derive(clap::Args)]
#[group(id = "reading")]
pub struct ReadArgs {
    /// Only this game of the record, counted from 1
    #[arg(long, value_name = "N", requires = "record", value_parser = clap::value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// The number of the mover's first pit, in lists of numbers without brackets: 0 or 1
    #[arg(long, value_name = "N", requires = "record", value_parser = parse_numbering)]
    count_from: Option<Numbering>,
}

/// The sound games among those asked for, with their numbers. It tells of the others as it meets them.
pub struct Games {
    file: RecordFile,
    path: PathBuf,
    only: Option<u64>,
    /// The games met, and the bad ones among those asked for.
    count: u64,
    bad: u64,
    failure: Option<Error>,
}

impl ReadArgs {
    pub fn open(&self, path: &Path, rules: Option<Rules>, default_rules: Rules) -> Result<Games> {
        let reader = Reader::new("", rules).with_default_rules(default_rules);
        let file = RecordFile::open(path, reader.with_numbering(self.count_from))?;
        Ok(Games { file, path: path.to_owned(), only: self.game, count: 0, bad: 0, failure: None })
    }
}

impl Iterator for Games {
    type Item = (u64, Record);

    fn next(&mut self) -> Option<Self::Item> {
        while self.only != Some(self.count) {
            let (read, name) = (self.file.next()?, self.path.display());
            self.count += 1;
            let is_skipped = self.only.is_some_and(|only| only != self.count);
            match read {
                Ok(_) | Err(Error::Record { .. }) if is_skipped => {}
                Ok(record) => {
                    for text in record.warnings() {
                        note!("warning: {name}: game {}: {text}", self.count);
                    }
                    return Some((self.count, record));
                }
                Err(Error::Record { cause, .. })
                    if cause.problem == Problem::CutOff && self.only.is_none() =>
                {
                    note!("warning: {name}: {cause}, so it is left out");
                }
                Err(error @ Error::Record { .. }) => {
                    self.bad += 1;
                    if self.bad <= NAMED_ERRORS {
                        note!("error: {}", with_advice(error));
                    }
                }
                Err(error) => self.failure = Some(error),
            }
        }
        None
    }
}

impl Games {
    /// Fails if any that were asked for could not be given.
    pub fn finish(self) -> Result<()> {
        let (name, count) = (self.path.display(), self.count);
        warn(self.file.warning());
        if let Some(failure) = self.failure {
            bail!(failure);
        }
        ensure!(
            self.bad == 0,
            "{} of {name} could not be read",
            counted(self.bad, "game", "games")
        );
        let is_found = self.only.is_none_or(|only| only == count);
        ensure!(is_found, "--game must be from 1 to {count} for {name}");
        Ok(())
    }
}

/// Adds the flag that gets past a record's error.
pub fn with_advice(error: Error) -> anyhow::Error {
    let Error::Record { cause, .. } = &error else { return error.into() };
    let mend = match cause.problem {
        Problem::UnknownVariant(_) => "; name the rules with --rules",
        Problem::IllegalUnderAssumedRules { .. } => "; name others with --rules",
        Problem::AmbiguousNumbers(_) => {
            "; add --count-from 0 if they run from 0 to 5, as CodinGame's do, or --count-from 1"
        }
        _ => "",
    };
    anyhow!("{error}{mend}")
}
