//! The files that these commands read and write.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use awale_arena::record::{Reader, Record, read_text};
use awale_arena::{Contender, check_writable, rules_for, write_atomically};
use awale_env::Rules;

/// A file that results will go to, checked before the work begins.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// It must be none of `others`, the files that the command also reads or writes.
    pub fn check(path: &Path, others: &[PathBuf]) -> Result<Self> {
        let real = real_path(path).filter(|real| real.is_file() || !real.exists());
        if let Some(other) = others.iter().find(|other| real.is_some() && real_path(other) == real)
        {
            let (path, other) = (path.display(), other.display());
            bail!(
                "writing {path} would replace {other}, which this command needs; name another file"
            );
        }
        check_writable(path).with_context(|| {
            format!("cannot write {} (name a file in a folder that exists)", path.display())
        })?;
        Ok(Self(path.to_owned()))
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        write_atomically(&self.0, contents.as_ref())
            .with_context(|| format!("cannot write {}", self.0.display()))
    }
}

/// An output that is written as its parts come, so that a kill loses none. An earlier file stays
/// until the first part.
pub struct GrowingFile {
    path: PathBuf,
    /// The first error ends the writing, and not the work.
    file: Option<io::Result<File>>,
}

impl GrowingFile {
    pub fn new(OutputFile(path): OutputFile) -> Self {
        Self { path, file: None }
    }

    pub fn append(&mut self, part: &str) {
        let failed_before = matches!(self.file, Some(Err(_)));
        let file = self.file.take().unwrap_or_else(|| File::create(&self.path));
        let file = file.and_then(|mut file| append_whole(&mut file, part).map(|()| file));
        if let (false, Err(cause)) = (failed_before, &file) {
            note!("warning: no more games go to {}: {cause}", self.path.display());
        }
        self.file = Some(file);
    }

    pub fn close(self) -> Result<()> {
        let written = self.file.transpose().map(drop);
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Takes back a part that was cut short, which would read as a shorter game.
fn append_whole(file: &mut File, part: &str) -> io::Result<()> {
    let length = file.metadata()?.len();
    file.write_all(part.as_bytes()).inspect_err(|_| {
        // A pipe cannot be cut, and the write's own error is the one to report.
        let _ = file.set_len(length);
    })
}

/// The models, tables and engines that these players' names speak of.
pub fn files_of_players(names: &[impl AsRef<str>]) -> Vec<PathBuf> {
    let words = names.iter().flat_map(|name| name.as_ref().split([':', ',', '=']));
    let paths = words.flat_map(|word| [word.into(), Path::new(word).join("model.safetensors")]);
    paths.filter(|path| path.is_file()).collect()
}

/// The file that `path` leads to, which need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let new = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(new)
}

/// A file of games that is known to be sound. Its games are read again one at a time, as they take
/// far more memory than their text.
pub struct RecordFile {
    text: String,
    rules: Option<Rules>,
    default_rules: Rules,
    only: Option<u64>,
}

impl RecordFile {
    /// Checks the games, or those up to game `only`, and prints their warnings. A game whose rules
    /// nothing names is read under those of `contenders`.
    pub fn open(
        path: &Path,
        rules: Option<Rules>,
        contenders: &[Contender],
        only: Option<u64>,
    ) -> Result<Self> {
        let file =
            Self { text: read_text(path)?, rules, default_rules: rules_for(contenders), only };
        let (name, mut games) = (path.display(), 0);
        for (number, record) in file.read() {
            let record = record.with_context(|| name.to_string())?;
            games = number;
            for warning in record.warnings().iter().filter(|_| file.is_wanted(number)) {
                note!("warning: {name}: game {number}: {}", warning.replace(char::is_control, " "));
            }
        }
        ensure!(
            games > 0,
            "{name} holds no games; it should be OGN, or a list such as FfBe on each line"
        );
        ensure!(file.is_wanted(games), "--game must be from 1 to {games} for {name}");
        Ok(file)
    }

    /// The games that were asked for, with their numbers.
    pub fn games(&self) -> impl Iterator<Item = (u64, Record)> {
        let wanted = self.read().filter(|&(number, _)| self.is_wanted(number));
        wanted.map(|(number, record)| (number, record.expect("checked when opened")))
    }

    fn read(&self) -> impl Iterator<Item = (u64, Result<Record, awale_arena::Error>)> {
        let reader = Reader::new(&self.text, self.rules).with_default_rules(self.default_rules);
        (1..=self.only.unwrap_or(u64::MAX)).zip(reader)
    }

    fn is_wanted(&self, number: u64) -> bool {
        self.only.is_none_or(|only| only == number)
    }
}

/// Text from a file, without the characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    awale_env::spec::excerpt(text).replace(char::is_control, " ")
}
