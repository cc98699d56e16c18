//! The training loop. While one iteration plays and learns, the one before is evaluated and saved.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use awale_net::Head;

use crate::data::Data;
use crate::evaluation::Evaluation;
use crate::iteration::Training;
use crate::learner::Learner;
use crate::metrics::loss_column;
use crate::rating::History;
use crate::replay::Replay;
use crate::store::{Snapshot, State, Store};
use crate::{Config, Error, Event, GameSource, SelfPlay, Stop, memory, rating};

pub(crate) struct Work {
    pub source: Box<dyn GameSource>,
    pub evaluation: Evaluation,
    pub data: Arc<Data>,
}

impl Work {
    /// Refuses a config that this machine cannot run.
    pub fn new(config: &Config) -> Result<Self, Error> {
        memory::check(config)?;
        Learner::check_device(&config.settings)?;
        let table = config.open_table()?.map(Arc::new);
        let evaluation = Evaluation::new(config, table.as_deref())?;
        let data = Arc::new(Data::load(config)?);
        Ok(Self { source: Box::new(SelfPlay::with_table(config, table)), evaluation, data })
    }
}

pub(crate) fn train(
    store: &mut Store,
    work: &Work,
    stop: &Arc<AtomicBool>,
    observe: &mut dyn FnMut(Event<'_>),
) -> Result<Stop, Error> {
    let (mut replay, size) =
        (Replay::new(Arc::clone(&work.data)), store.state.progress.window_samples as usize);
    let losses = store.state.model.shape().heads[Head::MAIN.len()..].iter().map(loss_column);
    let columns = losses.chain(work.evaluation.columns()).chain(rating::COLUMNS.map(str::to_owned));
    let columns: Vec<String> = columns.collect();
    store.state.companions.data.clone_from(&work.data.checksums);
    let warnings = store.begin(&columns, |games| replay.push(&games.samples, size))?;
    let warnings = work.evaluation.warnings().chain(work.data.warnings.clone()).chain(warnings);
    warnings.for_each(|warning| observe(Event::Warning(&warning)));

    let training = Training::new(&store.state, replay, &*work.source)?;
    match run(training, store, &work.evaluation, stop, observe) {
        Err(Error::Interrupted) => Ok(Stop::Interrupted),
        result => result,
    }
}

fn run(
    mut training: Training,
    store: &mut Store,
    evaluation: &Evaluation,
    stop: &Arc<AtomicBool>,
    observe: &mut dyn FnMut(Event<'_>),
) -> Result<Stop, Error> {
    let State { config, progress, model, .. } = &store.state;
    if progress.iteration == 0 && !config.settings.start_from.is_empty() {
        let mut history = History::default();
        if history.rate(progress, model, true, config, |s| store.load_self(s), stop)?.is_some() {
            store.save_start(history)?.iter().for_each(|warning| observe(Event::Warning(warning)));
        }
    }
    let next = |training: &mut Training| training.end().is_none().then(|| training.iterate(stop));
    let mut unsaved = next(&mut training);
    while let Some(mut snapshot) = unsaved.transpose()? {
        if stop.load(Ordering::Relaxed) {
            return Ok(Stop::Interrupted);
        }
        let store = &mut *store;
        let saved;
        (saved, unsaved) = thread::scope(|scope| {
            let finish = || {
                if snapshot.is_evaluated {
                    evaluation.measure(&snapshot.model, stop, &mut snapshot.metrics)?;
                }
                let mut history = store.history().clone();
                let Snapshot { progress, model, is_evaluated, metrics, .. } = &mut snapshot;
                let (config, load) = (&store.state.config, |saved| store.load_self(saved));
                let rated = history.rate(progress, model, *is_evaluated, config, load, stop)?;
                rated.into_iter().flatten().for_each(|(column, elo)| metrics.push(column, elo));
                let metrics = snapshot.metrics.clone();
                // On a thread of its own, since it mostly waits for the disk.
                Ok::<_, Error>((metrics, scope.spawn(|| store.save(snapshot, history))))
            };
            let (saving, next) = rayon::join(finish, || next(&mut training));
            let saved = saving.and_then(|(metrics, saving)| {
                Ok((metrics, saving.join().expect("saving did not panic")?))
            });
            (saved, next)
        });
        let (metrics, warnings) = saved?;
        observe(Event::Iteration(&metrics));
        warnings.iter().for_each(|warning| observe(Event::Warning(warning)));
    }
    Ok(training.end().expect("the loop ran to its end"))
}
