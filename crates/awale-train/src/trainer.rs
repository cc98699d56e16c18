//! The training loop: play, learn, evaluate, save.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use awale_net::Model;

use crate::changes::allowed_changes;
use crate::evaluation::Evaluation;
use crate::first_model::first_model;
use crate::games::Count;
use crate::learner::{Learner, Moments, learning_rate};
use crate::replay::Replay;
use crate::run::{Log, Progress, RunFolder, State};
use crate::workbench::Workbench;
use crate::{Config, Error, GameSource, Games, Metrics, SelfPlay, memory, metrics};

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
    /// `None` for a finished run, which must open even if its opponents or its table are gone.
    work: Option<Work>,
}

struct Work {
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

    fn open(mut config: Config, path: &Path, resume: bool) -> Result<Self, Error> {
        // A saved run is read under its lock. A new one is checked before any folder is made.
        let held = (resume && RunFolder::has_state(path)).then(|| RunFolder::claim(path, true));
        let held = held.transpose()?;
        let saved = held.as_ref().map(|_| RunFolder::read_state(path)).transpose()?.flatten();
        let mut state = match saved {
            Some(saved) => saved,
            None => {
                let (progress, moments) = (Progress::default(), Moments::default());
                State { model: first_model(&config)?, config: config.clone(), progress, moments }
            }
        };
        if !config.settings.start_from.is_empty() {
            config.settings.hidden =
                state.model.hidden().iter().map(|&width| width as u64).collect();
        }

        let changes = if held.is_some() { allowed_changes(&state, &config)? } else { Vec::new() };
        let mut work = None;
        if state.progress.iteration < state.config.iterations().max(config.iterations()) {
            memory::check(&config)?;
            Learner::check_device(&config.settings)?;
            let source = Box::new(SelfPlay::new(&config)?);
            work = Some(Work { source, evaluation: Evaluation::new(&config)? });
            state.config = config;
        }
        let folder = held.map_or_else(|| RunFolder::claim(path, false), Ok)?;
        Ok(Self { folder, state, changes, work })
    }

    /// Takes the games from `source` in place of this machine's threads.
    pub fn set_source(&mut self, source: impl GameSource + 'static) {
        if let Some(work) = &mut self.work {
            work.source = Box::new(source);
        }
    }

    /// What a user should be told about the baselines, such as a model for other rules.
    pub fn warnings(&self) -> Vec<String> {
        self.work.iter().flat_map(|work| work.evaluation.warnings()).collect()
    }

    fn work(&self) -> &Work {
        self.work.as_ref().expect("only an unfinished run iterates")
    }

    /// The config in force.
    pub fn config(&self) -> &Config {
        &self.state.config
    }

    /// The keys that changed on resuming, each with its old and new value. A run that stays
    /// finished keeps the old ones.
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
        stop: &Arc<AtomicBool>,
        mut observe: impl FnMut(&Metrics),
    ) -> Result<Stop, Error> {
        let settings = self.state.config.settings.clone();
        if self.work.is_none() {
            return self.folder.tidy(&self.state).map(|()| Stop::Finished);
        }
        let mut workbench = self.begin()?;
        while self.iteration() < settings.iterations {
            match self.iterate(&mut workbench, stop) {
                Ok(metrics) => observe(&metrics),
                Err(Error::Interrupted) => return Ok(Stop::Interrupted),
                Err(error) => return Err(error),
            }
            // By the time in the metrics, so that they always show why the run stopped.
            let spent = self.state.progress.milliseconds - workbench.earlier_milliseconds;
            let late = spent as f64 / 1000.0 >= settings.max_seconds;
            if late && settings.max_seconds > 0.0 && self.iteration() < settings.iterations {
                return Ok(Stop::TimeLimit);
            }
        }
        Ok(Stop::Finished)
    }

    fn begin(&self) -> Result<Workbench, Error> {
        let State { config, progress, model, moments } = &self.state;
        let mut replay = Replay::default();
        for round in progress.window() {
            replay.push(&self.folder.read_round(round)?.samples, progress.window_samples as usize);
        }
        self.folder.write_config(&self.state)?;
        self.folder.tidy(&self.state)?;
        let columns = metrics::columns().chain(self.work().evaluation.columns());
        Ok(Workbench {
            log: Log::open(self.folder.path(), progress.iteration, columns)?,
            learner: Learner::new(model, moments, &config.settings)?,
            replay,
            began: Instant::now(),
            earlier_milliseconds: progress.milliseconds,
        })
    }

    fn iterate(
        &mut self,
        workbench: &mut Workbench,
        stop: &Arc<AtomicBool>,
    ) -> Result<Metrics, Error> {
        let settings = &self.state.config.settings;
        let mut progress = self.state.progress;
        progress.iteration += 1;
        if progress.rounds == 0 {
            let games = self.play(&progress, stop)?;
            self.remember(&games, &mut workbench.replay, &mut progress)?;
        }

        // The learner has one thread, so the others meanwhile play the next round. They use the
        // weights from before this iteration, and so neither side waits on the other.
        let began = Instant::now();
        let rate = learning_rate(settings, progress.iteration);
        let (lesson, games) = rayon::join(
            || workbench.learn(settings, progress.iteration, rate, stop),
            || self.play(&progress, stop),
        );
        let (lesson, games, busy) = (lesson?, games?, began.elapsed().as_secs_f64());
        let model = workbench.learner.model()?;
        self.remember(&games, &mut workbench.replay, &mut progress)?;

        let mut metrics = Metrics::default();
        let is_due = |every| {
            progress.iteration.is_multiple_of(every) || progress.iteration == settings.iterations
        };
        if settings.evaluate_every > 0 && is_due(settings.evaluate_every) {
            self.work().evaluation.measure(&model, stop, &mut metrics)?;
        }
        let checkpoint = is_due(settings.checkpoint_every);

        progress.milliseconds =
            workbench.earlier_milliseconds + workbench.began.elapsed().as_millis() as u64;
        metrics.push_progress(&progress);
        metrics.push("learning_rate", rate);
        metrics.push_losses(&lesson.losses);
        metrics.push_games(&games);
        metrics.push("sims_per_s", (games.count(Count::Simulations) as f64 / busy).round());
        metrics.push("train_samples_per_s", lesson.samples_per_second.round());

        let (config, moments) = (self.state.config.clone(), workbench.learner.moments());
        self.save(
            State { config, progress, model, moments },
            checkpoint,
            &workbench.log,
            &metrics,
        )?;
        Ok(metrics)
    }

    fn play(&self, progress: &Progress, stop: &AtomicBool) -> Result<Games, Error> {
        let wanted = self.state.config.settings.games;
        let games = self.work().source.play(
            &self.state.model,
            progress.games..progress.games + wanted,
            stop,
        )?;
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
