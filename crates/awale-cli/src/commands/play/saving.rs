//! Where the games of a sitting are written.

use std::path::PathBuf;

use anyhow::Result;
use awale_arena::record_of;
use awale_env::{Game, Side};
use awale_run::OutputFile;

use crate::output::warn;

const PERSON: &str = "Human";

pub struct Saver {
    /// South's name and North's.
    names: [String; 2],
    /// The opponent's files, which no record may replace.
    inputs: Vec<PathBuf>,
    /// The file of `--ogn`.
    log: Option<OutputFile>,
    /// The records of the sitting's earlier games.
    earlier: String,
    /// Where `save` last wrote this game.
    saved: Option<OutputFile>,
}

impl Saver {
    /// Fails before any move is made if `log` cannot be written.
    pub fn new(
        you: Side,
        opponent: &str,
        inputs: Vec<PathBuf>,
        log: Option<PathBuf>,
    ) -> Result<Self> {
        let names = if you == Side::South { [PERSON, opponent] } else { [opponent, PERSON] };
        let log = log.map(|path| OutputFile::check(&path, &inputs)).transpose()?;
        Ok(Self {
            names: names.map(str::to_owned),
            inputs,
            log,
            earlier: String::new(),
            saved: None,
        })
    }

    /// Brings the file of `--ogn` up to date.
    pub fn keep_up(&mut self, game: &Game) -> Result<()> {
        let records = self.earlier.clone() + &self.record(game);
        if let Some(file) = &mut self.log {
            warn(file.write(records)?);
        }
        Ok(())
    }

    /// Makes sure that the next game does not overwrite this one.
    pub fn close(&mut self, game: &Game) {
        if !game.moves().is_empty() {
            self.earlier += &format!("{}\n", self.record(game));
        }
        self.saved = None;
    }

    /// Writes to `path`, or else where this game was last saved, or else to a new file.
    pub fn save(&mut self, game: &Game, path: Option<PathBuf>) -> Result<PathBuf> {
        let mut file = match (self.saved.clone(), path) {
            (Some(last), path) if path.as_ref().is_none_or(|path| path == last.path()) => last,
            (_, path) => {
                let mut numbered = (1..).map(|number| PathBuf::from(format!("game-{number}.ogn")));
                let path = path.or_else(|| numbered.find(|path| !path.exists()));
                OutputFile::check(&path.expect("an unused number"), &self.inputs)?
            }
        };
        warn(file.write(self.record(game))?);
        Ok(self.saved.insert(file).path().to_owned())
    }

    fn record(&self, game: &Game) -> String {
        record_of(game.clone(), self.names.each_ref().map(String::as_str)).to_string()
    }
}
