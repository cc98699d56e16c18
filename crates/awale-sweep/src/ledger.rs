//! The matches already played, so that the rating resumes as the training does.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};

use awale_arena::Pentanomial;
use awale_system::{Error as FileError, drive, files};
use itertools::Itertools;

use crate::Error;

/// It may differ between releases, which only has the matches played again.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), value).hash(&mut hasher);
    hasher.finish()
}

/// A line for each match: the fingerprint of its players and terms, then its five counts.
pub(crate) struct Ledger {
    path: PathBuf,
    file: File,
    matches: HashMap<u64, Pentanomial>,
}

impl Ledger {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(".matches");
        let entry = |line: &str| {
            let (key, counts) = line.split_once(' ')?;
            let counts = counts.split(' ').map_while(|count| count.parse::<u32>().ok());
            Some((key.parse().ok()?, Pentanomial::new(counts.map(u64::from).collect_array()?)))
        };
        let file = files::open_to_append(&path).map_err(FileError::io("write", &path))?;
        let bytes = drive::read(&path).map_err(FileError::io("read", &path))?;
        let matches = String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect();
        Ok(Self { path, file, matches })
    }

    /// The result of a match of so many `pairs`. A line that a crash cut short has too few.
    pub fn get_or_play(
        &mut self,
        key: u64,
        pairs: u64,
        play: impl FnOnce() -> Result<Pentanomial, Error>,
    ) -> Result<Pentanomial, Error> {
        if let Some(&result) = self.matches.get(&key).filter(|result| result.pairs() == pairs) {
            return Ok(result);
        }
        let result = play()?;
        // The line break comes first, to end a line that was cut short.
        let line = format!("\n{key} {}", result.counts.iter().join(" "));
        self.file.write_all(line.as_bytes()).map_err(FileError::io("write", &self.path))?;
        Ok(result)
    }
}
