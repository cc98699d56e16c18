//! The files that these commands read and write.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use awale_arena::record::{Reader, Record, read_text};
use awale_arena::{Contender, check_writable, rules_for, write_atomically};
use awale_env::Rules;

/// A file that results will go to, checked before the work begins.
pub struct OutputFile(PathBuf);

impl OutputFile {
    pub fn check(path: &Path) -> Result<Self> {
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

/// Shows `each` the games of a file with their numbers, or game `only`, and prints their warnings.
/// A game whose rules nothing names is read under those of `contenders`.
pub fn read_records(
    path: &Path,
    rules: Option<Rules>,
    contenders: &[Contender],
    only: Option<u64>,
    mut each: impl FnMut(u64, Record),
) -> Result<()> {
    let (text, name, mut games) = (read_text(path)?, path.display(), 0);
    let reader = Reader::new(&text, rules).with_default_rules(rules_for(contenders));
    for (number, record) in (1..=only.unwrap_or(u64::MAX)).zip(reader) {
        let record = record.with_context(|| name.to_string())?;
        games = number;
        if only.is_none_or(|only| only == number) {
            for warning in record.warnings() {
                note!("warning: {name}: game {number}: {}", warning.replace(char::is_control, " "));
            }
            each(number, record);
        }
    }
    ensure!(
        games > 0,
        "{name} holds no games; it should be OGN, or a list such as FfBe on each line"
    );
    ensure!(only.is_none_or(|only| only == games), "--game must be from 1 to {games} for {name}");
    Ok(())
}

/// Text from a file, without the characters that a terminal would obey.
pub fn printable(text: &str) -> String {
    awale_env::spec::excerpt(text).replace(char::is_control, " ")
}
