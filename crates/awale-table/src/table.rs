//! A table file, mapped into memory.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use awale_env::{Position, Rules};
use awale_system::drive;
use memmap2::Mmap;

use crate::entry::Entry;
use crate::format::{Header, Layer, verify};
use crate::index::{boards, index_of};
use crate::{Bounds, Error};

/// The values of all boards up to some number of seeds, under one rule set. Threads can share it.
#[derive(derive_more::Debug)]
#[debug("Table({path:?}, {header:?})")]
pub struct Table {
    path: PathBuf,
    header: Header,
    layers: Vec<Layer>,
    bytes: Mmap,
}

impl Table {
    /// Maps a file and checks all of it. The file must not be changed in place while it is open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unusable = |problem: String| {
            let (path, mend) = (path.display(), "make a table with `awale solve`");
            Error::Unusable(format!("cannot use the table {path}: {problem}; {mend}"))
        };
        // Opening a pipe would wait for ever.
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => return Err(unusable("it is not a file".into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(unusable("there is no such file".into()));
            }
            _ => {}
        }
        let file = drive::open(File::options().read(true), path);
        let bytes = file.and_then(|file| map(&file)).map_err(Error::io("read", path))?;
        let header = Header::parse(&bytes).map_err(unusable)?;
        let (found, expected) = (bytes.len() as u64, header.file_len());
        if found != expected {
            let fault = if found < expected { "cut short" } else { "too long" };
            return Err(unusable(format!(
                "it is {fault}: it has {found} bytes, and a table of {} seeds has {expected}",
                header.seeds
            )));
        }
        let table = Self::unchecked(path, header, bytes);
        for (seeds, layer) in table.layers.iter().enumerate() {
            verify(&table.bytes[layer.bytes.clone()]).map_err(|sums| {
                unusable(format!("its boards of {seeds} seeds have been altered ({sums})"))
            })?;
        }
        Ok(table)
    }

    /// A table of which only the layers that `bytes` holds may be probed.
    pub(crate) fn unchecked(path: &Path, header: Header, bytes: Mmap) -> Self {
        Self { path: path.to_owned(), header, layers: header.layers(), bytes }
    }

    /// The rules that it was solved for.
    pub fn rules(&self) -> &Rules {
        &self.header.rules
    }

    /// The most seeds on any of its boards.
    pub fn seeds(&self) -> u8 {
        self.header.seeds
    }

    /// The size of its file.
    pub fn file_len(&self) -> u64 {
        self.header.file_len()
    }

    /// Refuses rules that are not the table's.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        if rules == self.rules() {
            return Ok(());
        }
        Err(Error::Unusable(format!(
            "the table {} is for the rules `{}`, not `{rules}`; use its rules, or solve a table for these",
            self.path.display(),
            self.rules()
        )))
    }

    /// The value of a position's board with no history, unless it has too many seeds.
    #[inline]
    pub fn bounds(&self, position: Position) -> Option<Bounds> {
        (position.seeds_in_play() <= self.seeds()).then(|| self.fresh(position))
    }

    /// The tightest bounds, which hold when no earlier position can come back.
    #[inline]
    pub(crate) fn fresh(&self, position: Position) -> Bounds {
        let layer = &self.layers[usize::from(position.seeds_in_play())];
        self.entry(layer, layer.fresh, index_of(position)).bounds
    }

    /// The bounds that following the ranks attains.
    #[inline]
    pub(crate) fn ranked(&self, position: Position) -> Entry {
        let layer = &self.layers[usize::from(position.seeds_in_play())];
        self.entry(layer, layer.bytes.start, index_of(position))
    }

    /// The tightest bounds of every board in a layer.
    pub(crate) fn layer(&self, seeds: u8) -> impl Iterator<Item = Bounds> {
        let layer = &self.layers[usize::from(seeds)];
        (0..boards(seeds) as usize).map(move |index| self.entry(layer, layer.fresh, index).bounds)
    }

    #[inline]
    fn entry(&self, layer: &Layer, block: usize, index: usize) -> Entry {
        let at = block + 2 * index;
        layer.coding.decode([self.bytes[at], self.bytes[at + 1]])
    }
}

pub(crate) fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the mapped bytes must not change. A finished table is only ever replaced by a rename,
    // and a solve holds a lock on its own file, to which it only appends while it is mapped.
    unsafe { Mmap::map(file) }
}
