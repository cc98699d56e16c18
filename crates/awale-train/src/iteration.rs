//! One iteration: the learner's steps, and beside them the next round of games.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use awale_env::random::stream;
use awale_net::Model;

use crate::config::Settings;
use crate::games::Count;
use crate::learner::{Learner, Losses};
use crate::replay::Replay;
use crate::schedule::{deadline, learning_rate};
use crate::store::{Progress, Snapshot, State};
use crate::{Config, Error, GameSource, Games, Metrics, Stop, streams};

/// A run in memory, which is ahead of what is saved. An iteration that fails leaves it half
/// changed, so it is never used again.
pub(crate) struct Training<'a> {
    config: Config,
    source: &'a dyn GameSource,
    progress: Progress,
    model: Model,
    learner: Learner,
    replay: Replay,
    began: Instant,
    /// The run's clock when this began, and when it must stop.
    began_at: u64,
    deadline: u64,
}

impl<'a> Training<'a> {
    pub fn new(state: &State, replay: Replay, source: &'a dyn GameSource) -> Result<Self, Error> {
        let State { config, progress, model, moments, .. } = state;
        Ok(Self {
            config: config.clone(),
            source,
            progress: *progress,
            model: model.clone(),
            learner: Learner::new(model, moments, &config.settings)?,
            replay,
            began: Instant::now(),
            began_at: progress.milliseconds,
            deadline: deadline(&config.settings, progress.milliseconds),
        })
    }

    /// Why no iteration follows, if none does. It goes by the time in the metrics, so that they
    /// always show why a run stopped.
    pub fn end(&self) -> Option<Stop> {
        if self.config.plan().is_finished(self.progress.iteration, self.progress.seconds()) {
            return Some(Stop::Finished);
        }
        (self.progress.milliseconds >= self.deadline).then_some(Stop::TimeLimit)
    }

    /// Whether something done after `every` so many iterations, and after the last, is due now.
    fn is_due(&self, every: u64) -> bool {
        every > 0
            && (self.progress.iteration.is_multiple_of(every) || self.end() == Some(Stop::Finished))
    }

    fn settings(&self) -> &Settings {
        &self.config.settings
    }

    pub fn iterate(&mut self, stop: &AtomicBool) -> Result<Snapshot, Error> {
        self.progress.iteration += 1;
        let mut rounds = Vec::new();
        if self.progress.rounds == 0
            && let Some(games) =
                play(self.source, &self.model, self.settings(), &self.progress, stop)?
        {
            self.remember(&games);
            rounds.push(games);
        }

        // The games use the weights from before this iteration, so neither side waits for the other,
        // and each fills the cores that the other leaves idle.
        let Self { config: Config { settings, .. }, progress, learner, replay, model, .. } = self;
        let began = Instant::now();
        let rate = learning_rate(settings, progress.iteration, progress.milliseconds);
        let (learnt, games) = rayon::join(
            || {
                let (losses, samples) =
                    learn(learner, replay, settings, progress.iteration, rate, stop)?;
                Ok::<_, Error>((
                    losses,
                    samples / began.elapsed().as_secs_f64(),
                    learner.snapshot()?,
                ))
            },
            || play(self.source, model, settings, progress, stop),
        );
        let ((losses, samples_per_s, (model, moments)), games) = (learnt?, games?);
        let seconds = began.elapsed().as_secs_f64();

        match &games {
            Some(games) => self.remember(games),
            None => self.progress.samples += self.replay.fresh(self.settings()) as u64,
        }
        self.model = model.clone();
        // Rounded up, so that even the briefest iteration counts.
        let spent = self.began.elapsed().as_nanos().div_ceil(1_000_000) as u64;
        self.progress.milliseconds = self.began_at + spent;

        let mut metrics = Metrics::default();
        metrics.push_progress(&self.progress);
        metrics.push("learning_rate", rate);
        metrics.push_losses(model.shape().heads, &losses);
        if let Some(games) = &games {
            metrics.push_games(games);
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
            is_checkpoint: self.is_due(self.settings().checkpoint_every),
            is_evaluated: self.is_due(self.settings().evaluate_every),
        })
    }

    /// Adds a round of games to the replay window.
    fn remember(&mut self, games: &Games) {
        let Self { progress, replay, .. } = self;
        progress.rounds += 1;
        progress.games += games.len();
        progress.samples += games.samples.len() as u64;
        let size = replay.size(&self.config.settings, progress.samples, games.samples.len());
        replay.push(&games.samples, size);
        (progress.window_rounds, progress.window_samples) =
            (replay.rounds() as u64, replay.len() as u64);
    }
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

/// Makes an iteration's steps, and gives their mean losses and the samples that they took.
fn learn(
    learner: &mut Learner,
    replay: &Replay,
    settings: &Settings,
    iteration: u64,
    rate: f64,
    stop: &AtomicBool,
) -> Result<(Losses, f64), Error> {
    let size = settings.batch_size as usize;
    let steps = (replay.fresh(settings) as f64 * settings.reuse / size as f64).ceil();
    let rng = &mut stream(settings.seed, &[streams::BATCHES, iteration]);
    let (mut batch, mut next, mut losses) = (Vec::new(), Vec::new(), Losses::default());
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
    Ok((losses, steps * size as f64))
}
