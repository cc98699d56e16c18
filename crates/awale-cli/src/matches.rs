//! What `eval` and `tournament` share: the settings of a match, and the watch over its games.

use std::path::PathBuf;

use anyhow::Result;
use awale_arena::{Contender, Match, Pair, PlayerSpec};
use awale_env::Outcome;
use awale_env::record::Numbering;
use awale_run::{GrowingFile, OutputFile};
use indicatif::ProgressBar;

use crate::args::{RulesArg, ThreadsArg, parse_numbering};
use crate::interrupt::{self, Interrupted};
use crate::output::warn;
use crate::records::with_advice;

/// Forfeits that are explained as they happen. Later ones are only counted.
const EXPLAINED_FORFEITS: u32 = 10;

#[derive(clap::Args)]
pub struct MatchArgs {
    /// Decides the openings and the players' chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Random plies that open each pair of games; more if these give too few openings. With 0, every
    /// game is from the start
    #[arg(long, value_name = "N", default_value_t = 4)]
    opening_plies: u32,
    /// Open each pair with the next game of this file, which can be anything that replay reads
    #[arg(long, value_name = "FILE", conflicts_with = "opening_plies")]
    openings: Option<PathBuf>,
    /// The number of the mover's first pit, in that file's lists of numbers without brackets: 0 or 1
    #[arg(long, value_name = "N", requires = "openings", value_parser = parse_numbering)]
    count_from: Option<Numbering>,
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    pub threads: ThreadsArg,
    /// Write the games to this file, in Auale's format
    #[arg(long, value_name = "FILE")]
    pub ogn: Option<PathBuf>,
}

impl MatchArgs {
    /// Loads the players, and sets up their matches.
    pub fn prepare(&self, players: &[PlayerSpec], games: u64) -> Result<(Vec<Contender>, Match)> {
        let contenders = players.iter().map(PlayerSpec::load).collect::<Result<Vec<_>, _>>()?;
        let mut settings = Match::new(self.rules.resolve(&contenders)?, games);
        settings.seed = self.seed;
        settings.opening_plies = self.opening_plies;
        settings.stop = interrupt::flag();
        if let Some(path) = &self.openings {
            warn(settings.read_openings(path, self.count_from).map_err(with_advice)?);
        }
        contenders.iter().try_for_each(|contender| contender.check(&settings.rules))?;
        Ok((contenders, settings))
    }

    /// The files that a match of these players reads.
    pub fn inputs(&self, players: &[PlayerSpec]) -> Vec<PathBuf> {
        players.iter().flat_map(PlayerSpec::files).chain(self.openings.clone()).collect()
    }

    pub fn log(&self, event: &'static str, players: &[PlayerSpec]) -> Result<GameLog> {
        let inputs = self.inputs(players);
        let file = self.ogn.as_deref().map(|path| OutputFile::check(path, &inputs)).transpose()?;
        Ok(GameLog { file: file.map(GrowingFile::new), event, ..GameLog::default() })
    }
}

/// Follows the games: moves the bar, explains forfeits, and writes the records if they are wanted.
#[derive(Default)]
pub struct GameLog {
    file: Option<GrowingFile>,
    /// The first ends the writing, and not the match.
    error: Option<awale_run::Error>,
    event: &'static str,
    forfeits: u32,
}

impl GameLog {
    pub fn add(&mut self, pair: &Pair, contenders: [&Contender; 2], bar: &ProgressBar) {
        bar.inc(2);
        let names = contenders.map(Contender::name);
        for (reason, outcome) in pair.forfeits.iter().zip(pair.outcomes) {
            if let Some(reason) = reason.as_ref().filter(|_| self.forfeits < EXPLAINED_FORFEITS) {
                self.forfeits += 1;
                let loser = names[usize::from(outcome == Outcome::Win)];
                bar.suspend(|| note!("warning: {loser} forfeits a game: {reason}"));
            }
        }
        if let (Some(file), None) = (&mut self.file, &self.error) {
            let records = pair.records(self.event, names).map(|game| format!("{game}\n"));
            self.error = file.append(&records.concat()).map(warn).err();
            warn(self.error.iter().map(|error| format!("no more games are written: {error}")));
        }
    }

    /// Fails if a record could not be written.
    pub fn close(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)?;
        warn(self.file.map(GrowingFile::close).transpose()?.flatten());
        Ok(())
    }
}

/// Ends a command that has reported its games.
pub fn fail_if_interrupted(settings: &Match) -> Result<()> {
    let message = "interrupted: only the pairs of games that had finished are counted";
    if settings.is_stopped() { Err(Interrupted(message.to_owned()).into()) } else { Ok(()) }
}
