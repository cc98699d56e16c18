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
    /// The file of `--ogn`, and the records of the sitting's earlier games.
    log: Option<(OutputFile, String)>,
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
            log: log.map(|file| (file, String::new())),
            saved: None,
        })
    }

    /// Brings the file of `--ogn` up to date.
    pub fn keep_up(&mut self, game: &Game) -> Result<()> {
        let record = self.record(game);
        if let Some((file, earlier)) = &mut self.log {
            warn(file.write(format!("{earlier}{record}"))?);
        }
        Ok(())
    }

    /// Makes sure that the next game does not overwrite this one.
    pub fn close(&mut self, game: &Game) {
        let record = self.record(game);
        if let Some((_, earlier)) = self.log.as_mut().filter(|_| !game.moves().is_empty()) {
            *earlier += &format!("{record}\n");
        }
        self.saved = None;
    }

    /// Writes to `path`, or else where this game was last saved, or else to a new file.
    pub fn save(&mut self, game: &Game, path: Option<PathBuf>) -> Result<PathBuf> {
        let unused =
            || (1..).map(|n| format!("game-{n}.ogn").into()).find(|p: &PathBuf| !p.exists());
        let last =
            self.saved.clone().filter(|last| path.as_ref().is_none_or(|path| path == last.path()));
        let mut file = match last {
            Some(last) => last,
            None => {
                OutputFile::check(&path.or_else(unused).expect("an unused number"), &self.inputs)?
            }
        };
        warn(file.write(self.record(game))?);
        Ok(self.saved.insert(file).path().to_owned())
    }

    fn record(&self, game: &Game) -> String {
        record_of(game.clone(), self.names.each_ref().map(String::as_str)).to_string()
    }
}
