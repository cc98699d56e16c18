//! The training loop: play, learn, evaluate, save.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use awale_net::Model;

use crate::changes::allowed_changes;
use crate::config::Schedule;
use crate::evaluation::Evaluation;
use crate::first_model::{borrowed_model, random_model};
use crate::games::Count;
use crate::learner::{Learner, Moments};
use crate::replay::Replay;
use crate::run::{Log, Progress, RunFolder, State};
use crate::schedule::{deadline, learning_rate};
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
    run: Run,
    changes: Vec<[String; 3]>,
    /// `None` for a finished run, which must open even if its opponents or its table are gone.
    work: Option<Work>,
}

struct Run {
    folder: RunFolder,
    /// As last saved, but for the config.
    state: State,
}

struct Work {
    source: Box<dyn GameSource>,
    evaluation: Evaluation,
}

impl Work {
    /// Refuses a config that this machine cannot run.
    fn new(config: &Config) -> Result<Self, Error> {
        memory::check(config)?;
        Learner::check_device(&config.settings)?;
        let table = config.open_table()?.map(Arc::new);
        let evaluation = Evaluation::new(config, table.as_deref())?;
        Ok(Self { source: Box::new(SelfPlay::with_table(config, table)), evaluation })
    }
}

impl Trainer {
    /// A new run in `folder`, which must not hold one.
    pub fn start(mut config: Config, folder: &Path) -> Result<Self, Error> {
        let borrowed = borrowed_model(&config)?;
        if let Some(model) = &borrowed {
            config.set_hidden(&model.hidden());
        }
        // The checks come before any weights are allocated, and before the folder is made.
        let work = Some(Work::new(&config)?);
        let model = borrowed.unwrap_or_else(|| random_model(&config));
        let state =
            State { config, model, progress: Progress::default(), moments: Moments::default() };
        let run = Run { folder: RunFolder::claim(folder, false)?, state };
        Ok(Self { run, changes: Vec::new(), work })
    }

    /// The run in `folder` under `config`, or a new one if the folder holds none.
    ///
    /// The seed, the rules, the network and `learner.muon` must be the run's own. Other keys can
    /// change.
    pub fn resume(mut config: Config, folder: &Path) -> Result<Self, Error> {
        let Some((folder, mut state)) = RunFolder::reopen(folder)? else {
            return Self::start(config, folder);
        };
        if !config.settings.start_from.is_empty() {
            config.set_hidden(&state.model.hidden());
        }
        let changes = allowed_changes(&state, &config)?;
        if state.progress.iteration >= state.config.iterations().max(config.iterations()) {
            return Ok(Self { run: Run { folder, state }, changes, work: None });
        }
        let work = Some(Work::new(&config)?);
        state.config = config;
        Ok(Self { run: Run { folder, state }, changes, work })
    }

    /// The config of the run in `folder`, if it holds one.
    pub fn stored_config(folder: &Path) -> Result<Option<Config>, Error> {
        RunFolder::stored_config(folder)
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

    /// The config in force.
    pub fn config(&self) -> &Config {
        &self.run.state.config
    }

    /// The keys that changed on resuming, each with its old and new value. A run that stays
    /// finished keeps the old ones.
    pub fn changes(&self) -> &[[String; 3]] {
        &self.changes
    }

    /// The iterations done and saved.
    pub fn iteration(&self) -> u64 {
        self.run.state.progress.iteration
    }

    /// The time that they took, in seconds.
    pub fn seconds(&self) -> f64 {
        self.run.state.progress.seconds()
    }

    /// The newest model.
    pub fn model(&self) -> &Model {
        &self.run.state.model
    }

    /// Trains on rayon's threads. `observe` gets each iteration's metrics once it is saved.
    pub fn run(
        &mut self,
        stop: &Arc<AtomicBool>,
        observe: impl FnMut(&Metrics),
    ) -> Result<Stop, Error> {
        match &self.work {
            Some(work) => self.run.train(work, stop, observe),
            None => self.run.folder.tidy(&self.run.state).map(|()| Stop::Finished),
        }
    }
}

impl Run {
    fn train(
        &mut self,
        work: &Work,
        stop: &Arc<AtomicBool>,
        mut observe: impl FnMut(&Metrics),
    ) -> Result<Stop, Error> {
        let mut workbench = self.begin(work)?;
        while self.state.progress.iteration < self.state.config.iterations() {
            // By the time in the metrics, so that they always show why the run stopped.
            if self.state.progress.milliseconds >= workbench.deadline {
                return Ok(Stop::TimeLimit);
            }
            match self.iterate(work, &mut workbench, stop) {
                Ok(metrics) => observe(&metrics),
                Err(Error::Interrupted) => return Ok(Stop::Interrupted),
                Err(error) => return Err(error),
            }
        }
        Ok(Stop::Finished)
    }

    fn begin(&self, work: &Work) -> Result<Workbench, Error> {
        let State { config, progress, model, moments } = &self.state;
        let mut replay = Replay::default();
        for round in progress.window() {
            replay.push(&self.folder.read_round(round)?.samples, progress.window_samples as usize);
        }
        self.folder.write_config(&self.state)?;
        self.folder.tidy(&self.state)?;
        let columns = metrics::columns().chain(work.evaluation.columns());
        Ok(Workbench {
            log: Log::open(self.folder.path(), progress.iteration, columns)?,
            learner: Learner::new(model, moments, &config.settings)?,
            replay,
            began: Instant::now(),
            earlier_milliseconds: progress.milliseconds,
            deadline: deadline(&config.settings, progress.milliseconds),
        })
    }

    fn iterate(
        &mut self,
        work: &Work,
        workbench: &mut Workbench,
        stop: &Arc<AtomicBool>,
    ) -> Result<Metrics, Error> {
        let settings = &self.state.config.settings;
        let mut progress = self.state.progress;
        progress.iteration += 1;
        if progress.rounds == 0 {
            let games = self.play(work, &progress, stop)?;
            self.remember(&games, &mut workbench.replay, &mut progress)?;
        }

        // The learner has one thread, so the others meanwhile play the next round. They use the
        // weights from before this iteration, and so neither side waits on the other.
        let began = Instant::now();
        let rate = learning_rate(settings, progress.iteration, progress.milliseconds);
        let (lesson, games) = rayon::join(
            || workbench.learn(settings, progress.iteration, rate, stop),
            || self.play(work, &progress, stop),
        );
        let (lesson, games, busy) = (lesson?, games?, began.elapsed().as_secs_f64());
        let model = workbench.learner.model()?;
        self.remember(&games, &mut workbench.replay, &mut progress)?;

        let mut metrics = Metrics::default();
        let is_due = |every, progress: &Progress| {
            let timed_out =
                settings.schedule == Schedule::Timed && progress.milliseconds >= workbench.deadline;
            let is_last = timed_out || progress.iteration == settings.iterations;
            is_last || progress.iteration.is_multiple_of(every)
        };
        progress.milliseconds = workbench.clock();
        if settings.evaluate_every > 0 && is_due(settings.evaluate_every, &progress) {
            work.evaluation.measure(&model, stop, &mut metrics)?;
            progress.milliseconds = workbench.clock();
        }
        let checkpoint = is_due(settings.checkpoint_every, &progress);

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

    fn play(&self, work: &Work, progress: &Progress, stop: &AtomicBool) -> Result<Games, Error> {
        let wanted = self.state.config.settings.games;
        let games =
            work.source.play(&self.state.model, progress.games..progress.games + wanted, stop)?;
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
