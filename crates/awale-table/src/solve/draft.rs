//! The file that a solve writes, which becomes the table once it is whole.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use awale_system::drive;
use crc32fast::Hasher;

use super::room;
use crate::format::{HEADER_LEN, Header, verify};
use crate::table::map;
use crate::{Error, Table};

const ENTRIES_PER_WRITE: usize = 1 << 16;

pub(super) struct Draft {
    destination: PathBuf,
    path: PathBuf,
    header: Header,
    /// Locked until it is dropped.
    file: File,
    /// Of the layer being written.
    checksum: Hasher,
}

impl Draft {
    /// Takes up whatever earlier solves finished, and gives the first seed count left to do.
    pub fn open(destination: &Path, header: Header) -> Result<(Self, u8), Error> {
        // Renaming over a link would replace the link and not its table.
        let destination = fs::canonicalize(destination).unwrap_or_else(|_| destination.to_owned());
        let path = destination.with_added_extension("partial");
        let failed = Error::io("write", &path);
        let is_taken = |file: &File| matches!(drive::try_lock(file), Ok(false));
        let taken = || occupied(&path, "another solve is writing it");
        // On Windows, a locked file cannot even be read.
        if path.is_file() && File::open(&path).is_ok_and(|file| is_taken(&file)) {
            return Err(taken());
        }
        header_of(&path, header)?;
        room::check(&path, header)?;

        let options = File::options().read(true).write(true).create(true).truncate(false).clone();
        let mut file = drive::open(&options, &path).map_err(&failed)?;
        // A draft that is gone once it is locked has just become another solve's table.
        if is_taken(&file) || !path.exists() {
            return Err(taken());
        }
        let (mut layers, len) = intact_layers(&map(&file).map_err(&failed)?);
        if layers > header.seeds + 1 {
            let what = format!("it is a solve that has finished {} seeds", layers - 1);
            return Err(occupied(&path, &what));
        }
        let mut resume = || {
            file.write_all(&header.to_bytes())?;
            file.set_len(len as u64)?;
            file.seek(io::SeekFrom::End(0))?;
            if let Ok(older) = File::open(&destination).and_then(|older| map(&older)) {
                let (older_layers, older_len) = intact_layers(&older);
                file.write_all(older.get(len..older_len).unwrap_or_default())?;
                layers = layers.max(older_layers);
            }
            Ok(())
        };
        resume().map_err(failed)?;
        Ok((Self { destination, path, header, file, checksum: Hasher::new() }, layers))
    }

    /// What has been written so far.
    pub fn table(&self) -> Result<Table, Error> {
        let bytes = map(&self.file).map_err(Error::io("read", &self.path))?;
        Ok(Table::unchecked(&self.path, self.header, bytes))
    }

    /// Adds a block of entries to the layer being written.
    pub fn append(&mut self, count: u64, entry: impl Fn(usize) -> [u8; 2]) -> Result<(), Error> {
        for start in (0..count as usize).step_by(ENTRIES_PER_WRITE) {
            let indices = start..(count as usize).min(start + ENTRIES_PER_WRITE);
            let entries: Vec<[u8; 2]> = indices.map(&entry).collect();
            self.checksum.update(entries.as_flattened());
            self.file.write_all(entries.as_flattened()).map_err(Error::io("write", &self.path))?;
        }
        Ok(())
    }

    pub fn end_layer(&mut self) -> Result<(), Error> {
        let checksum = std::mem::take(&mut self.checksum).finalize();
        self.file.write_all(&checksum.to_le_bytes()).map_err(Error::io("write", &self.path))
    }

    pub fn finish(self) -> Result<Table, Error> {
        drive::flush(&self.file).map_err(Error::io("write", &self.path))?;
        // A solve can be long enough for something else to have taken the name.
        check_destination(&self.destination, self.header)?;
        drive::rename(&self.path, &self.destination)
            .map_err(Error::io("write", &self.destination))?;
        Table::open(&self.destination)
    }
}

/// Refuses to replace a file that holds anything which the new table would not. Gives its header.
pub(super) fn check_destination(path: &Path, wanted: Header) -> Result<Option<Header>, Error> {
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Error::io("write", path)(io::ErrorKind::InvalidFilename.into()));
    }
    match header_of(path, wanted)? {
        Some(found) if found.seeds > wanted.seeds => {
            Err(occupied(path, &format!("it is a larger table, of {} seeds", found.seeds)))
        }
        found => Ok(found),
    }
}

/// The header of a file for the same rules; none if it is absent or empty. Refuses any other file.
fn header_of(path: &Path, wanted: Header) -> Result<Option<Header>, Error> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(None) };
    if !metadata.is_file() {
        return Err(occupied(path, "it is not a file"));
    }
    let start = drive::read_head(path, HEADER_LEN as u64).map_err(Error::io("read", path))?;
    if start.is_empty() {
        return Ok(None);
    }
    let found = Header::parse(&start).map_err(|problem| occupied(path, &problem))?;
    if found.rules != wanted.rules {
        let what = format!("it is for the rules `{}`, not `{}`", found.rules, wanted.rules);
        return Err(occupied(path, &what));
    }
    Ok(Some(found))
}

/// How many of a file's first layers are whole and unaltered, and where they end.
fn intact_layers(bytes: &[u8]) -> (u8, usize) {
    let layers = Header::parse(bytes).map(Header::layers).unwrap_or_default();
    let ranges = layers.into_iter().map(|layer| layer.bytes);
    let intact =
        ranges.take_while(|range| bytes.get(range.clone()).is_some_and(|b| verify(b).is_ok()));
    intact.fold((0, HEADER_LEN), |(count, _), range| (count + 1, range.end))
}

fn occupied(path: &Path, what: &str) -> Error {
    let (path, mend) = (path.display(), "choose another name, or remove it");
    Error::Occupied(format!("{path} is in the way: {what}; {mend}"))
}
