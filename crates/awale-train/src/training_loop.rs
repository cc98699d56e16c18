//! The training loop. While one iteration plays and learns, the one before is evaluated and saved.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use awale_net::Head;
use itertools::chain;

use crate::data::Data;
use crate::evaluation::Evaluation;
use crate::iteration::{Snapshot, Stop, Training, loss_column};
use crate::learner::Learner;
use crate::rating::History;
use crate::replay::Replay;
use crate::store::{State, Store};
use crate::{Config, Error, GameSource, Metrics, SelfPlay, dead_units, memory, rating, schedule};

/// What a caller hears of while a run trains.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// An iteration was saved.
    Iteration(&'a Metrics),
    /// Something that the user should be told, such as where a file of theirs was kept.
    Warning(&'a str),
}

/// What a run needs in order to go on, beside its folder.
pub(crate) struct Work {
    pub source: Box<dyn GameSource>,
    pub data: Arc<Data>,
    pub pause_at: f64,
    evaluation: Evaluation,
}

impl Work {
    /// Refuses a config that this machine cannot run.
    pub fn new(config: &Config) -> Result<Self, Error> {
        let settings = &config.settings;
        memory::check(config)?;
        Learner::check_device(settings)?;
        let table = settings.open_table()?.map(Arc::new);
        Ok(Self {
            evaluation: Evaluation::new(settings, table.as_deref())?,
            data: Arc::new(Data::load(settings)?),
            source: Box::new(SelfPlay::with_table(settings.clone(), table)),
            pause_at: f64::INFINITY,
        })
    }

    /// Makes the folder ready, and gives the run as it was saved there.
    fn load(&self, store: &mut Store) -> Result<Training<'_>, Error> {
        let State { config, progress, model, companions, .. } = &mut store.state;
        let mut replay = Replay::new(Arc::clone(&self.data));
        let size = replay.room(&config.settings).min(progress.window_samples as usize);
        let losses = model.shape().heads[Head::MAIN.len()..].iter().map(loss_column);
        let columns = chain!(losses, self.evaluation.columns(), rating::COLUMNS.map(str::to_owned));
        let columns = Vec::from_iter(columns);
        companions.data.clone_from(&self.data.checksums);
        store.warnings.extend(self.evaluation.warnings().chain(self.data.warnings.clone()));
        store.begin(&columns, |games| replay.push(&games.samples, size))?;

        let State { config, progress, model, moments, .. } = &store.state;
        let deadline = schedule::deadline(&config.settings, progress.milliseconds);
        Ok(Training {
            config: config.clone(),
            source: &*self.source,
            progress: *progress,
            model: model.clone(),
            learner: Learner::new(model, moments, &config.settings)?,
            replay,
            began: Instant::now(),
            began_at: progress.milliseconds,
            pause_at: self.pause_at.min(deadline as f64 / 1000.0),
        })
    }

    pub fn train(
        &self,
        store: &mut Store,
        stop: &Arc<AtomicBool>,
        observe: &mut dyn FnMut(Event<'_>),
    ) -> Result<Stop, Error> {
        let mut training = self.load(store)?;
        let State { config: Config { settings, .. }, progress, model, .. } = &store.state;
        if progress.iteration == 0 && !settings.start_from.is_empty() {
            let mut history = History::default();
            let load = |saved| store.load_self(saved);
            if history.rate(progress, model, true, settings, load, stop)?.is_some() {
                store.save_start(history)?;
            }
        }
        pass_on_warnings(store, observe);

        let mut next = || training.end().is_none().then(|| training.iterate(stop));
        let mut unsaved = next();
        let mut dead_units = None;
        while let Some(mut snapshot) = unsaved.transpose()? {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            let writing = &mut *store;
            let saved;
            (saved, unsaved) = thread::scope(|scope| {
                let finish = || {
                    let history = self.measure(&mut snapshot, writing, stop)?;
                    if snapshot.is_checkpoint && dead_units.is_none() {
                        dead_units = dead_units::warning(&snapshot, &writing.state.config.settings);
                        writing.warnings.extend(dead_units.clone());
                    }
                    // On a thread of its own, since it mostly waits for the disk.
                    Ok::<_, Error>(scope.spawn(|| writing.save(snapshot, history)))
                };
                let (saving, next) = rayon::join(finish, &mut next);
                (saving.and_then(|saving| saving.join().expect("saving did not panic")), next)
            });
            saved?;
            observe(Event::Iteration(&store.state.companions.row));
            pass_on_warnings(store, observe);
        }
        Ok(training.end().expect("the loop ran to its end"))
    }

    /// Adds any evaluation and rating to the snapshot's metrics, and gives the ratings up to it.
    fn measure(
        &self,
        snapshot: &mut Snapshot,
        store: &Store,
        stop: &Arc<AtomicBool>,
    ) -> Result<History, Error> {
        let Snapshot { progress, model, is_evaluated, metrics, .. } = snapshot;
        if *is_evaluated {
            self.evaluation.measure(model, stop, metrics)?;
        }
        let mut history = store.history().clone();
        let settings = &store.state.config.settings;
        let rated =
            history.rate(progress, model, *is_evaluated, settings, |s| store.load_self(s), stop)?;
        for (column, elo) in rating::COLUMNS.into_iter().zip(rated.into_iter().flatten()) {
            metrics.push(column, elo);
        }
        Ok(history)
    }
}

pub(crate) fn pass_on_warnings(store: &mut Store, observe: &mut dyn FnMut(Event<'_>)) {
    store.warnings.drain(..).for_each(|warning| observe(Event::Warning(&warning)));
}
