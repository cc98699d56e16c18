//! The matches already played, so that the rating resumes as the training does.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use awale_arena::Pentanomial;
use awale_system::{Error, drive};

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
    matches: HashMap<u64, [u32; 5]>,
}

impl Ledger {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (path, mut bytes) = (folder.join(".matches"), Vec::new());
        let file = drive::open(File::options().create(true).read(true).append(true), &path);
        let mut file = file.map_err(Error::io("write", &path))?;
        file.read_to_end(&mut bytes).map_err(Error::io("write", &path))?;
        let entry = |line: &str| {
            let (key, counts) = line.split_once(' ')?;
            let counts: Option<Vec<u32>> = counts.split(' ').map(|n| n.parse().ok()).collect();
            Some((key.parse().ok()?, counts?.try_into().ok()?))
        };
        let matches = String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect();
        Ok(Self { path, file, matches })
    }

    /// The result of a match of so many `pairs`. A line that a crash cut short has too few.
    pub fn get(&self, key: u64, pairs: u64) -> Option<Pentanomial> {
        let result = Pentanomial::new(self.matches.get(&key)?.map(u64::from));
        (result.pairs() == pairs).then_some(result)
    }

    pub fn add(&mut self, key: u64, result: Pentanomial) -> Result<(), Error> {
        // The line break comes first, to end a line that was cut short.
        let line = format!("\n{key} {}", result.counts.map(|count| count.to_string()).join(" "));
        self.file.write_all(line.as_bytes()).map_err(Error::io("write", &self.path))
    }
}
