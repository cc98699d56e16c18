//! The one rule for every output: it may not be an input or a run's file, and whatever else it would
//! replace is kept aside, unless that is the same.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use awale_system::files::{self, KeptAside};

use crate::{Error, RunFolder};

const OTHER: &str = "held something else";

/// A file that results will go to, checked before the work begins.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    hasher: RandomState,
    /// The hash of what this last wrote, which is its own to replace.
    written: Option<u64>,
}

impl OutputFile {
    /// Refuses a `path` that cannot be written, that is a file of any run, or that is one of
    /// `inputs`: the other files that the command reads or writes. Links are followed.
    pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let output = path.to_owned();
        // A device or a pipe holds nothing that could be lost.
        let real = real_path(path).filter(|real| real.is_file() || !real.exists());
        if let Some(input) = inputs.iter().find(|input| real.is_some() && real_path(input) == real)
        {
            return Err(Error::ReplacesInput { output, input: input.clone() });
        }
        // A run's file may itself be a link to somewhere else.
        let names = [Some(output.clone()), in_real_folder(path), real];
        if let Some(run) = names.iter().flatten().find_map(|name| RunFolder::owning(name)) {
            let run = Some(run.path()).filter(|run| *run != "").unwrap_or(Path::new("."));
            return Err(Error::ReplacesRunFile { output, run: run.to_owned() });
        }
        files::prepare(path).map_err(|cause| {
            let mend = format!("{cause}; name a file in a folder that exists");
            awale_system::Error::io("write", path)(io::Error::new(cause.kind(), mend))
        })?;
        Ok(Self { path: output, hasher: RandomState::new(), written: None })
    }

    /// The path as it was named.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the file in one step.
    pub fn write(&mut self, contents: impl AsRef<[u8]>) -> Result<Option<KeptAside>, Error> {
        let contents = contents.as_ref();
        let is_own = |old: &[u8]| Some(self.hasher.hash_one(old)) == self.written;
        let kept = match self.written {
            Some(_) => files::rewrite(&self.path, contents, OTHER, is_own)?,
            None => files::write_keeping(&self.path, contents, OTHER)?,
        };
        self.written = Some(self.hasher.hash_one(contents));
        Ok(kept)
    }
}

/// An output that is written as its parts come, so that a kill loses none. An earlier file stays in
/// its place for as long as they only repeat it.
#[derive(Debug)]
pub struct GrowingFile {
    output: OutputFile,
    earlier: Option<File>,
    /// The parts so far, while the earlier file has them too.
    repeated: String,
    file: Option<File>,
}

impl GrowingFile {
    /// Nothing is written yet.
    pub fn new(output: OutputFile) -> Self {
        let earlier = output.path.is_file().then(|| File::open(&output.path).ok()).flatten();
        Self { output, earlier, repeated: String::new(), file: None }
    }

    /// Adds all of `part`, or none of it.
    pub fn append(&mut self, part: &str) -> Result<Option<KeptAside>, Error> {
        if self.file.is_none() && self.repeats(part) {
            self.repeated += part;
            return Ok(None);
        }
        let (mut kept, mut rest) = (None, part);
        if self.file.is_none() && self.output.path.is_file() {
            self.earlier = None;
            (kept, rest) = (self.output.write(std::mem::take(&mut self.repeated) + part)?, "");
        }
        let path = self.output.path();
        let file = self.file.take().map_or_else(|| files::open_to_append(path), Ok);
        file.and_then(|file| files::append_whole(self.file.insert(file), rest.as_bytes()))
            .map_err(awale_system::Error::io("write", path))?;
        Ok(kept)
    }

    fn repeats(&mut self, part: &str) -> bool {
        let mut next = vec![0; part.len()];
        let is_there = self.earlier.as_mut().is_some_and(|file| file.read_exact(&mut next).is_ok());
        is_there && next == part.as_bytes()
    }

    /// Keeps aside an earlier file that goes on beyond the parts.
    pub fn close(mut self) -> Result<Option<KeptAside>, Error> {
        self.earlier = None;
        if self.repeated.is_empty() { Ok(None) } else { self.output.write(self.repeated) }
    }
}

/// The file that `path` leads to, which need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| in_real_folder(path))
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
