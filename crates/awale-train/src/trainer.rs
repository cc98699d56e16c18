//! The training loop: play, learn, evaluate, save.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use awale_env::random::stream;
use awale_net::Model;

use crate::config::Settings;
use crate::evaluation::Evaluation;
use crate::games::Count;
use crate::learner::{Learner, Losses, Moments, learning_rate};
use crate::replay::Replay;
use crate::run::{Log, Progress, RunFolder, State};
use crate::{Config, Error, GameSource, Games, Metrics, SelfPlay, memory, metrics, streams};

/// The keys, and tables of keys, that the weights or the games so far are bound to.
const FIXED_ON_RESUMING: [&str; 3] = ["seed", "rules.", "network."];

/// Why [`Trainer::run`] returned. Unless the run is finished, it can be resumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// All the iterations are done.
    Finished,
    /// `max_seconds` have passed.
    TimeLimit,
    /// The stop flag was raised. The iteration under way was dropped.
    Interrupted,
}

/// A run, open in its folder. No other trainer can open the folder while this lives.
pub struct Trainer {
    folder: RunFolder,
    /// As last saved, but for the config.
    state: State,
    changes: Vec<[String; 3]>,
    source: Box<dyn GameSource>,
    evaluation: Evaluation,
}

impl Trainer {
    /// A new run in `folder`, which must not hold one.
    pub fn start(config: Config, folder: &Path) -> Result<Self, Error> {
        Self::open(config, folder, false)
    }

    /// The run in `folder` under `config`, or a new one if the folder holds none.
    ///
    /// The seed, the rules and the network must be the run's own. Other keys can change.
    pub fn resume(config: Config, folder: &Path) -> Result<Self, Error> {
        Self::open(config, folder, true)
    }

    /// The config of the run in `folder`, if it holds one.
    pub fn stored_config(folder: &Path) -> Result<Option<Config>, Error> {
        RunFolder::stored_config(folder)
    }

    fn open(config: Config, path: &Path, resume: bool) -> Result<Self, Error> {
        memory::check(&config)?;
        Learner::check_device(&config.settings)?;
        let (source, evaluation) = (Box::new(SelfPlay::new(&config)?), Evaluation::new(&config)?);
        let folder = RunFolder::claim(path, resume)?;

        let (state, changes) = match RunFolder::read_state(path)? {
            Some(saved) => {
                let changes = allowed_changes(&saved.config, &config)?;
                (State { config, ..saved }, changes)
            }
            None => {
                let rng = &mut stream(config.settings.seed, &[streams::WEIGHTS]);
                let model = Model::random(*config.rules(), &config.hidden(), rng);
                let (progress, moments) = (Progress::default(), Moments::default());
                let model = model.expect("the widths were checked");
                (State { config, progress, model, moments }, Vec::new())
            }
        };
        Ok(Self { folder, state, changes, source, evaluation })
    }

    /// Takes the games from `source` in place of this machine's threads.
    pub fn set_source(&mut self, source: impl GameSource + 'static) {
        self.source = Box::new(source);
    }

    /// The config in force.
    pub fn config(&self) -> &Config {
        &self.state.config
    }

    /// The keys that changed on resuming, each with its old and new value.
    pub fn changes(&self) -> &[[String; 3]] {
        &self.changes
    }

    /// The iterations done and saved.
    pub fn iteration(&self) -> u64 {
        self.state.progress.iteration
    }

    /// The time that they took, in seconds.
    pub fn seconds(&self) -> f64 {
        self.state.progress.milliseconds as f64 / 1000.0
    }

    /// The newest model.
    pub fn model(&self) -> &Model {
        &self.state.model
    }

    /// Trains on rayon's threads. `observe` gets each iteration's metrics once it is saved.
    pub fn run(
        &mut self,
        stop: &AtomicBool,
        mut observe: impl FnMut(&Metrics),
    ) -> Result<Stop, Error> {
        let settings = self.state.config.settings.clone();
        if self.iteration() >= settings.iterations {
            self.folder.ensure_model(&self.state)?;
            return Ok(Stop::Finished);
        }
        let mut session = self.begin()?;
        while self.iteration() < settings.iterations {
            match self.iterate(&mut session, stop) {
                Ok(metrics) => observe(&metrics),
                Err(Error::Interrupted) => return Ok(Stop::Interrupted),
                Err(error) => return Err(error),
            }
            let late = session.began.elapsed().as_secs_f64() >= settings.max_seconds;
            if late && settings.max_seconds > 0.0 && self.iteration() < settings.iterations {
                return Ok(Stop::TimeLimit);
            }
        }
        Ok(Stop::Finished)
    }

    fn begin(&self) -> Result<Session, Error> {
        let State { config, progress, model, moments } = &self.state;
        let mut replay = Replay::default();
        for round in progress.window() {
            replay.push(&self.folder.read_round(round)?.samples, progress.window_samples as usize);
        }
        self.folder.restore(&self.state)?;
        let columns = metrics::columns().chain(self.evaluation.columns());
        Ok(Session {
            log: Log::open(self.folder.path(), progress.iteration, columns)?,
            learner: Learner::new(model, moments, &config.settings)?,
            replay,
            began: Instant::now(),
            earlier_milliseconds: progress.milliseconds,
        })
    }

    fn iterate(&mut self, session: &mut Session, stop: &AtomicBool) -> Result<Metrics, Error> {
        let settings = &self.state.config.settings;
        let mut progress = self.state.progress;
        progress.iteration += 1;
        if progress.rounds == 0 {
            let games = self.play(&progress, stop)?;
            self.remember(&games, &mut session.replay, &mut progress)?;
        }

        // The learner has one thread, so the others meanwhile play the next round. They use the
        // weights from before this iteration, and so neither side waits on the other.
        let began = Instant::now();
        let rate = learning_rate(settings, progress.iteration);
        let (lesson, games) = rayon::join(
            || session.learn(settings, progress.iteration, rate, stop),
            || self.play(&progress, stop),
        );
        let (lesson, games, busy) = (lesson?, games?, began.elapsed().as_secs_f64());
        let model = session.learner.model()?;
        self.remember(&games, &mut session.replay, &mut progress)?;

        let mut metrics = Metrics::default();
        let is_due = |every| {
            progress.iteration.is_multiple_of(every) || progress.iteration == settings.iterations
        };
        if settings.evaluate_every > 0 && is_due(settings.evaluate_every) {
            self.evaluation.measure(&model, stop, &mut metrics)?;
        }
        let checkpoint = is_due(settings.checkpoint_every);

        progress.milliseconds =
            session.earlier_milliseconds + session.began.elapsed().as_millis() as u64;
        metrics.push_progress(&progress);
        metrics.push("learning_rate", rate);
        metrics.push_losses(&lesson.losses);
        metrics.push_games(&games);
        metrics.push("sims_per_s", (games.count(Count::Simulations) as f64 / busy).round());
        metrics.push("train_samples_per_s", lesson.samples_per_second.round());

        let (config, moments) = (self.state.config.clone(), session.learner.moments());
        self.save(State { config, progress, model, moments }, checkpoint, &session.log, &metrics)?;
        Ok(metrics)
    }

    fn play(&self, progress: &Progress, stop: &AtomicBool) -> Result<Games, Error> {
        let wanted = self.state.config.settings.games;
        let games =
            self.source.play(&self.state.model, progress.games..progress.games + wanted, stop)?;
        if games.len() != wanted || games.samples.is_empty() {
            let problem =
                format!("the source of games gave {} of the {wanted} asked for", games.len());
            return Err(Error::Source(problem.into()));
        }
        Ok(games)
    }

    /// Adds a round of games to the replay window, in memory and on disk.
    fn remember(
        &self,
        games: &Games,
        replay: &mut Replay,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        self.folder.write_round(progress.rounds, games)?;
        progress.rounds += 1;
        progress.games += games.len();
        progress.samples += games.samples.len() as u64;
        let size = Replay::size(&self.state.config.settings, progress.samples, games.samples.len());
        replay.push(&games.samples, size);
        (progress.window_rounds, progress.window_samples) =
            (replay.rounds() as u64, replay.len() as u64);
        Ok(())
    }

    fn save(
        &mut self,
        state: State,
        checkpoint: bool,
        log: &Log,
        metrics: &Metrics,
    ) -> Result<(), Error> {
        self.folder.write_model(&state, checkpoint)?;
        log.append(metrics)?;
        self.folder.write_state(&state)?;
        let before = std::mem::replace(&mut self.state, state).progress;
        self.folder.remove_rounds(before.window().start..self.state.progress.window().start)?;
        if checkpoint {
            self.folder.prune_checkpoints(self.state.config.settings.checkpoints_kept)?;
        }
        Ok(())
    }
}

/// What one call of [`Trainer::run`] builds from the saved state. An iteration that fails leaves it
/// half changed, so it is never used again.
struct Session {
    learner: Learner,
    replay: Replay,
    log: Log,
    began: Instant,
    earlier_milliseconds: u64,
}

struct Lesson {
    losses: Losses,
    samples_per_second: f64,
}

impl Session {
    fn learn(
        &mut self,
        settings: &Settings,
        iteration: u64,
        rate: f64,
        stop: &AtomicBool,
    ) -> Result<Lesson, Error> {
        let began = Instant::now();
        let size = settings.batch_size as usize;
        let steps = (self.replay.newest() as f64 * settings.reuse / size as f64).ceil();
        let rng = &mut stream(settings.seed, &[streams::BATCHES, iteration]);
        let (mut batch, mut losses) = (Vec::new(), Losses::default());
        for _ in 0..steps as u64 {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            self.replay.draw(size, rng, &mut batch);
            let step = self.learner.step(&batch, rate)?;
            losses.policy += step.policy / steps;
            losses.value += step.value / steps;
            losses.entropy += step.entropy / steps;
        }
        Ok(Lesson {
            losses,
            samples_per_second: steps * size as f64 / began.elapsed().as_secs_f64(),
        })
    }
}

fn allowed_changes(saved: &Config, wanted: &Config) -> Result<Vec<[String; 3]>, Error> {
    let changes = saved.differences(wanted);
    let fixed =
        changes.iter().filter(|[key, ..]| FIXED_ON_RESUMING.iter().any(|f| key.starts_with(f)));
    let fixed: Vec<String> =
        fixed.map(|[key, old, new]| format!("`{key}` from {old} to {new}")).collect();
    if fixed.is_empty() {
        return Ok(changes);
    }
    let mend = "keep the run's own values, or start a new run in another folder";
    Err(Error::Run(format!("cannot change {} on resuming: {mend}", fixed.join(", "))))
}
