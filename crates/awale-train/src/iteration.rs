//! One iteration: the learner's steps, and beside them the next round of games.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use awale_env::random::stream;
use awale_net::{Head, Model};

use crate::config::Settings;
use crate::games::Count;
use crate::learner::{Learner, Losses, Moments};
use crate::progress::Progress;
use crate::replay::Replay;
use crate::schedule::learning_rate;
use crate::{Config, Error, GameSource, Games, Metrics, streams};

/// The means over an iteration's games.
const GAME_COLUMNS: [(&str, Count); 7] = [
    ("game_length", Count::Plies),
    ("end_majority", Count::Majorities),
    ("end_no_moves", Count::NoMoves),
    ("end_cycle", Count::Cycles),
    ("end_table", Count::Proven),
    ("south_wins", Count::SouthWins),
    ("draws", Count::Draws),
];

/// Why [`Trainer::run`](crate::Trainer::run) returned. Unless the run is finished, it can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// All the iterations are done, or all the time of a `timed` run.
    Finished,
    /// `max_seconds` have passed, or a pause is due, and the schedule has not ended.
    TimeLimit,
    /// The stop flag was raised. What was not yet saved was dropped.
    Interrupted,
}

/// All that one iteration leaves behind.
pub(crate) struct Snapshot {
    pub progress: Progress,
    pub model: Model,
    pub moments: Moments,
    /// The rounds played since the last snapshot, oldest first.
    pub rounds: Vec<Games>,
    pub metrics: Metrics,
    pub is_checkpoint: bool,
    pub is_evaluated: bool,
}

/// A run in memory, which is ahead of what is saved. An iteration that fails leaves it half
/// changed, so it is never used again.
pub(crate) struct Training<'a> {
    pub config: Config,
    pub source: &'a dyn GameSource,
    pub progress: Progress,
    pub model: Model,
    pub learner: Learner,
    pub replay: Replay,
    pub began: Instant,
    /// The run's clock then, in milliseconds.
    pub began_at: u64,
    /// The seconds on the run's clock from which no iteration starts.
    pub pause_at: f64,
}

impl Training<'_> {
    /// Why no iteration follows, if none does. It goes by the time in the metrics, so that they
    /// always show why a run stopped.
    pub fn end(&self) -> Option<Stop> {
        if self.config.plan().is_finished(self.progress.iteration, self.progress.seconds()) {
            return Some(Stop::Finished);
        }
        (self.progress.seconds() >= self.pause_at).then_some(Stop::TimeLimit)
    }

    /// Whether something done after `every` so many iterations, and after the last, is due now.
    fn is_due(&self, every: u64) -> bool {
        every > 0
            && (self.progress.iteration.is_multiple_of(every) || self.end() == Some(Stop::Finished))
    }

    pub fn iterate(&mut self, stop: &AtomicBool) -> Result<Snapshot, Error> {
        self.progress.iteration += 1;
        let mut rounds = Vec::new();
        if self.progress.rounds == 0 {
            rounds.extend(play(
                self.source,
                &self.model,
                &self.config.settings,
                &self.progress,
                stop,
            )?);
            rounds.iter().for_each(|games| self.remember(games));
        }

        // The games use the weights from before this iteration, so neither side waits for the other,
        // and each fills the cores that the other leaves idle.
        let Self { config: Config { settings, .. }, progress, learner, replay, model, .. } = self;
        let began = Instant::now();
        let rate = learning_rate(settings, progress.iteration, progress.milliseconds);
        let learn = || {
            let (losses, speed) = learn(learner, replay, settings, progress.iteration, rate, stop)?;
            Ok::<_, Error>((losses, speed, learner.snapshot()?))
        };
        let (learnt, games) =
            rayon::join(learn, || play(self.source, model, settings, progress, stop));
        let (losses, samples_per_s, (model, moments)) = learnt?;
        let seconds = began.elapsed().as_secs_f64();

        let games = games?;
        match &games {
            Some(games) => self.remember(games),
            None => self.progress.samples += self.replay.fresh(&self.config.settings) as u64,
        }
        self.model = model.clone();
        // Rounded up, so that even the briefest iteration counts.
        let spent = self.began.elapsed().as_nanos().div_ceil(1_000_000) as u64;
        self.progress.milliseconds = self.began_at + spent;

        let mut metrics = Metrics::default();
        metrics.push("iteration", self.progress.iteration as f64);
        metrics.push("seconds", self.progress.seconds());
        metrics.push("games", self.progress.games as f64);
        metrics.push("samples", self.progress.samples as f64);
        metrics.push("learning_rate", rate);
        metrics.0.extend(model.shape().heads.iter().map(loss_column).zip(losses.heads));
        metrics.push("policy_entropy", losses.entropy);
        if let Some(games) = &games {
            for (column, count) in GAME_COLUMNS {
                metrics.push(column, games.count(count) as f64 / games.len() as f64);
            }
            metrics.push("sims_per_s", (games.count(Count::Simulations) as f64 / seconds).round());
        }
        metrics.push("train_samples_per_s", samples_per_s.round());
        rounds.extend(games);
        Ok(Snapshot {
            progress: self.progress,
            model,
            moments,
            rounds,
            metrics,
            is_checkpoint: self.is_due(self.config.settings.checkpoint_every),
            is_evaluated: self.is_due(self.config.settings.evaluate_every),
        })
    }

    /// Adds a round of games to the replay window.
    fn remember(&mut self, games: &Games) {
        let Self { config: Config { settings, .. }, progress, replay, .. } = self;
        progress.rounds += 1;
        progress.games += games.len();
        progress.samples += games.samples.len() as u64;
        let share = (progress.samples as f64 * settings.window_fraction) as usize;
        replay.push(&games.samples, share.max(games.samples.len()).min(replay.room(settings)));
        progress.window_rounds = replay.rounds() as u64;
        progress.window_samples = replay.len() as u64;
    }
}

pub(crate) fn loss_column(head: &Head) -> String {
    format!("{}_loss", head.name)
}

fn play(
    source: &dyn GameSource,
    model: &Model,
    settings: &Settings,
    progress: &Progress,
    stop: &AtomicBool,
) -> Result<Option<Games>, Error> {
    let wanted @ 1.. = settings.games else { return Ok(None) };
    let games = source.play(model, progress.games..progress.games + wanted, stop)?;
    if games.len() != wanted || games.samples.is_empty() {
        let problem = format!("the source of games gave {} of the {wanted} asked for", games.len());
        return Err(Error::Source(problem.into()));
    }
    Ok(Some(games))
}

/// Makes an iteration's steps, and gives their mean losses and the samples that they took a second.
fn learn(
    learner: &mut Learner,
    replay: &Replay,
    settings: &Settings,
    iteration: u64,
    rate: f64,
    stop: &AtomicBool,
) -> Result<(Losses, f64), Error> {
    let began = Instant::now();
    let size = settings.batch_size as usize;
    let steps = (replay.fresh(settings) as f64 * settings.reuse / size as f64).ceil();
    let rng = &mut stream(settings.seed, &[streams::BATCHES, iteration]);
    let (mut batch, mut next) = (Vec::new(), Vec::new());
    let mut losses = Losses::default();
    replay.draw(size, rng, &mut batch);
    for _ in 0..steps as u64 {
        if stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        let (step, ()) =
            rayon::join(|| learner.step(&batch, rate), || replay.draw(size, rng, &mut next));
        losses.add(step?, 1.0 / steps);
        std::mem::swap(&mut batch, &mut next);
    }
    Ok((losses, steps * size as f64 / began.elapsed().as_secs_f64()))
}
