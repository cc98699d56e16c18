//! What `awale.read_games` stands on.

use std::collections::BTreeMap;
use std::path::PathBuf;

use awale_arena::RecordFile;
use awale_env::Winner;
use awale_env::record::{Numbering, Reader, Record};
use pyo3::prelude::*;

use crate::error::{Result, warn, whole};

/// The fields of an `awale.PlayedGame`.
#[derive(IntoPyObject)]
pub struct PlayedGame {
    south: Option<String>,
    north: Option<String>,
    rules: String,
    start: String,
    moves: String,
    pub winner: Option<&'static str>,
    pub forfeit: Option<String>,
    tags: BTreeMap<String, String>,
    ogn: String,
}

impl From<&Record> for PlayedGame {
    fn from(record: &Record) -> Self {
        let game = record.game();
        Self {
            south: record.tag("South").map(str::to_owned),
            north: record.tag("North").map(str::to_owned),
            rules: game.rules().to_string(),
            start: game.start().to_string(),
            moves: game.move_list(),
            winner: record.winner().map(Winner::name),
            forfeit: None,
            tags: record.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            ogn: format!("{record}\n"),
        }
    }
}

pub fn numbering(count_from: Option<i128>) -> Result<Option<Numbering>> {
    let first = count_from.map(|first| whole("count_from", first, 0..=1)).transpose()?;
    Ok(first.map(|first: usize| [Numbering::FromZero, Numbering::FromOne][first]))
}

/// A file's sound games. Each other one draws a warning, unless none is sound.
#[pyfunction]
pub fn read_games(
    py: Python<'_>,
    path: PathBuf,
    rules: Option<&str>,
    count_from: Option<i128>,
) -> Result<Vec<PlayedGame>> {
    let reader =
        Reader::new("", rules.map(str::parse).transpose()?).with_numbering(numbering(count_from)?);
    let mut file = RecordFile::open(&path, reader)?;
    let (mut games, mut errors) = (Vec::new(), Vec::new());
    for (number, record) in (1u64..).zip(&mut file) {
        py.check_signals()?;
        match record {
            Ok(record) => {
                let place = format!("{}: game {number}", path.display());
                warn(py, record.warnings().iter().map(|text| format!("{place}: {text}")))?;
                games.push((&record).into());
            }
            Err(error @ awale_arena::Error::Record { .. }) => errors.push(error),
            Err(error) => return Err(error.into()),
        }
    }
    if games.is_empty() && !errors.is_empty() {
        return Err(errors.swap_remove(0).into());
    }
    warn(py, errors.iter().map(|error| format!("{error}; it is left out")).chain(file.warning()))?;
    Ok(games)
}
