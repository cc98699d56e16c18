use std::fs::File;
use std::path::{Path, PathBuf};

use crate::files::{self, KeptAside};
use crate::{Error, RunFolder, drive};

/// Each of our binary formats has a zero byte well within these.
const HEAD_BYTES: u64 = 1024;

/// A file that results will go to, checked before the work begins.
#[derive(Clone, Debug)]
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// An output of text. Beside what [`OutputFile::check_binary`] refuses, it may not replace a
    /// file that is not text, such as a model or a table.
    pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        let output = Self::check_binary(path, inputs)?;
        if files::decode(&output.head()?).contains('\0') {
            return Err(Error::ReplacesBinary(output.0));
        }
        Ok(output)
    }

    /// Refuses a `path` that cannot be written, that is a file of any run, or that is one of
    /// `inputs`: the other files that the command reads or writes. Links are followed.
    pub fn check_binary(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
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
        files::check_writable(path).map_err(|cause| {
            let mend = format!("{cause}; name a file in a folder that exists");
            Error::io("write", path)(std::io::Error::new(cause.kind(), mend))
        })?;
        Ok(Self(output))
    }

    /// The path as it was named.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Replaces the file in one step.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        files::write_atomically(&self.0, contents.as_ref()).map_err(Error::io("write", &self.0))
    }

    /// The same as [`OutputFile::write`], but a model that would give way to another format, which
    /// cannot be read back, is first kept aside.
    pub fn write_export(&self, contents: &[u8]) -> Result<Option<KeptAside>, Error> {
        let loses_model = is_safetensors(&self.head()?) && !is_safetensors(contents);
        let kept = loses_model.then(|| KeptAside::copy(&self.0, "was a model")).transpose()?;
        self.write(contents)?;
        Ok(kept)
    }

    /// Replaces the file with an empty one, open for appending.
    pub fn create(&self) -> Result<File, Error> {
        // Cutting the old one short would also empty any other name that it has.
        if self.0.is_file() {
            self.write([])?;
        }
        files::open_to_append(&self.0).map_err(Error::io("write", &self.0))
    }

    /// The first bytes of the file that is there now, if any.
    fn head(&self) -> Result<Vec<u8>, Error> {
        if !self.0.is_file() {
            return Ok(Vec::new());
        }
        drive::read_head(&self.0, HEAD_BYTES).map_err(Error::io("read", &self.0))
    }
}

/// Such a file starts with the length of its JSON header, as a little-endian `u64`.
fn is_safetensors(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, 0, 0, 0, 0, b'{', ..])
}

/// The file that `path` leads to, which need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| in_real_folder(path))
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
