//! A sweep from end to end: open, train, conclude.

use std::collections::BTreeMap;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use awale_run::{RunFolder, SWEEP_LOCK};
use awale_system::{files, toml_file};
use awale_train::{Config, Metrics};

use crate::file::SweepFile;
use crate::grid::{self, Point};
use crate::rating::Scale;
use crate::{Error, Results, Run, advance, outputs};

const DEFAULT_BASE: &str = "quick";

/// Why runs failed, by their index in [`Sweep::runs`].
pub type Failures = BTreeMap<usize, String>;

/// What has just happened to a run.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// It starts or resumes.
    Started,
    /// It saved an iteration.
    Iteration(&'a Metrics),
    /// It is done.
    Finished,
    /// It failed for this reason, and the sweep goes on.
    Failed(&'a str),
    /// It has this to tell the user.
    Warning(&'a str),
}

/// A sweep, open in its folder. No other can open the folder while this lives.
pub struct Sweep {
    pub(crate) name: String,
    pub(crate) keys: Vec<String>,
    pub(crate) points: Vec<Point>,
    pub(crate) scale: Scale,
    runs: Vec<Run>,
    folder: PathBuf,
    _lock: File,
}

impl Sweep {
    /// The most runs in a sweep.
    pub const MAX_RUNS: usize = 1000;

    /// Reads a sweep file and checks every run's config.
    /// The folder is `runs/` and the file's name, unless `out` is given.
    pub fn open(path: &Path, out: Option<&Path>) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default();
        let folder = out.map_or_else(|| Path::new("runs").join(name), Path::to_owned);
        let text = toml_file::read(path)?;
        let plan = || -> Result<_, Error> {
            let file = SweepFile::parse(&text)?;
            let base = load_base(file.base.as_deref().unwrap_or(DEFAULT_BASE), path)?;
            let (points, mut runs) = grid::expand(&file, &base, &folder)?;
            keep_first_values(&mut runs);
            let scale = Scale::new(file.rating, *runs[0].config.rules())?;
            Ok((file.grid.into_iter().map(|(key, _)| key).collect(), points, runs, scale))
        };
        let (keys, points, runs, scale) =
            plan().map_err(|error| Error::Setup(format!("{}: {error}", path.display())))?;
        runs.iter().try_for_each(Run::check_folder)?;
        let (name, _lock) = (name.to_string_lossy().into_owned(), claim(&folder)?);
        Ok(Self { name, keys, points, scale, runs, folder, _lock })
    }

    /// The folder that holds the runs and the results.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Every run, in the order of training.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// What a user should be told before it starts, if anything.
    pub fn warning(&self) -> Option<String> {
        let rules = self.scale.rules();
        self.runs.iter().any(|run| *run.config.rules() != rules).then(|| {
            format!(
                "every model is rated under `{rules}`, though some learn other rules; \
                 `rating.rules` chooses which"
            )
        })
    }

    /// Trains the runs that are not done, `jobs` at a time, each on an equal share of rayon's
    /// threads.
    pub fn train(
        &self,
        jobs: usize,
        stop: &Arc<AtomicBool>,
        observe: impl Fn(&Run, Event<'_>) + Sync,
    ) -> Result<Failures, Error> {
        let jobs = jobs.clamp(1, self.runs.len());
        let threads = (rayon::current_num_threads() / jobs).max(1);
        let (next, failures) = (AtomicUsize::new(0), Mutex::new(Failures::new()));
        let work = || {
            while !stop.load(Ordering::Relaxed) {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(run) = self.runs.get(index) else { break };
                if run.is_done() {
                    continue;
                }
                observe(run, Event::Started);
                match attempt(run, threads, stop, &observe) {
                    Ok(()) => observe(run, Event::Finished),
                    Err(_) if stop.load(Ordering::Relaxed) => {}
                    Err(reason) => {
                        observe(run, Event::Failed(&reason));
                        failures.lock().expect("no holder panics").insert(index, reason);
                    }
                }
            }
        };
        std::thread::scope(|scope| (0..jobs).for_each(|_| drop(scope.spawn(work))));
        if stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        Ok(failures.into_inner().expect("no holder panics"))
    }

    /// Rates the runs that are done, on rayon's threads, and writes `results.csv`, `summary.csv`
    /// and `report.html`. `observe` gets the matches played so far, and their number in all.
    pub fn conclude(
        &self,
        failures: &Failures,
        stop: &Arc<AtomicBool>,
        observe: impl FnMut(usize, usize),
    ) -> Result<Results, Error> {
        let entrant = |(index, run): (usize, &Run)| match failures.get(&index) {
            Some(reason) => Err(reason.clone()),
            None if !run.is_done() => Err(run.why_not_done()),
            None => self.scale.entrant(run).map_err(|error| run.with_mend_for_model(error)),
        };
        let entrants: Vec<_> = self.runs.iter().enumerate().map(entrant).collect();
        let models: Vec<_> = entrants.iter().flatten().map(|(model, _)| model.clone()).collect();
        let ratings = self.scale.rate(&models, &self.folder, stop, observe)?;
        let replaced =
            self.runs.iter().zip(&entrants).filter(|(_, entrant)| matches!(entrant, Ok((_, true))));
        let warning = |(run, _): (&Run, _)| {
            format!(
                "{} is not the model that its run trained, so the run's own is rated",
                RunFolder::new(&run.folder).model().display()
            )
        };
        let warnings = Vec::from_iter(replaced.map(warning));
        let mut players = self.scale.baseline_names().count()..;
        let outcomes =
            entrants.into_iter().map(|entrant| entrant.map(|_| players.next().expect("a number")));
        let mut results = Results::new(self, outcomes, &ratings);
        results.warnings = [warnings, outputs::write(self, &results, &ratings)?].concat();
        Ok(results)
    }
}

/// A file beside the sweep file, or else a built-in config.
fn load_base(base: &str, sweep: &Path) -> Result<Config, Error> {
    let beside = sweep.with_file_name(base);
    if base.contains(['/', '\\', '.']) || beside.is_file() {
        return Ok(Config::load(&beside)?);
    }
    Ok(Config::named(base)?)
}

/// Has a sweep that began before networks looked ahead go on with the values that the defaults and
/// its base then had, so that its runs still compare.
fn keep_first_values(runs: &mut [Run]) {
    let stored = |run: &Run| Some((run.config.clone(), run.stored.clone()?));
    let is_older = |(now, then): &(Config, Config)| {
        let plies = |config: &Config| config.get("network.lookahead");
        plies(then).as_deref() == Some("0") && plies(now) != plies(&now.clone().continuing(then))
    };
    let begun: Vec<_> = runs.iter().filter_map(stored).filter(is_older).collect();
    for run in runs.iter_mut().filter(|_| !begun.is_empty()) {
        let asked = run.config.clone();
        run.config = match &run.stored {
            Some(then) => asked.continuing(then),
            None => begun.iter().fold(asked, |config, (now, then)| config.beside(now, then)),
        };
    }
}

fn claim(folder: &Path) -> Result<File, Error> {
    if RunFolder::new(folder).holds_run() {
        return Err(Error::SingleRun(folder.to_owned()));
    }
    Ok(files::lock(folder, &folder.join(SWEEP_LOCK), "sweep")?)
}

/// Trains one run to its end. Not even a panic in it stops the others.
fn attempt(
    run: &Run,
    threads: usize,
    stop: &AtomicBool,
    observe: &(impl Fn(&Run, Event<'_>) + Sync),
) -> Result<(), String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| format!("cannot start its threads: {error}"))?;
    let report = |event: awale_train::Event<'_>| match event {
        awale_train::Event::Iteration(metrics) => observe(run, Event::Iteration(metrics)),
        awale_train::Event::Warning(warning) => observe(run, Event::Warning(warning)),
    };
    let train = || pool.install(|| advance(&run.config, &run.folder, None, stop, report));
    let trained = catch_unwind(AssertUnwindSafe(train)).map_err(|_| "the trainer crashed")?;
    trained.map_err(|error| error.to_string())
}
