//! A sweep from end to end: open, train, conclude.

use std::collections::BTreeMap;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use awale_arena::{SearchOptions, load_model};
use awale_run::{RunFolder, SWEEP_LOCK};
use awale_system::{files, toml_file};
use awale_train::{Config, Metrics};

use crate::file::SweepFile;
use crate::grid::{Grid, name_of};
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
    name: String,
    grid: Grid,
    scale: Scale,
    _lock: File,
}

impl Sweep {
    /// Reads a sweep file and checks every run's config.
    /// The folder is `runs/` and the file's name, unless `out` is given.
    pub fn open(path: &Path, out: Option<&Path>) -> Result<Self, Error> {
        let name = path.file_stem().unwrap_or_default();
        let folder = out.map_or_else(|| Path::new("runs").join(name), Path::to_owned);
        let text = toml_file::read(path)?;
        let plan = || -> Result<_, Error> {
            let file = SweepFile::parse(&text)?;
            let base = load_base(file.base.as_deref().unwrap_or(DEFAULT_BASE), path)?;
            let grid = Grid::new(&file, base, folder)?;
            Ok((Scale::new(file.rating, *grid.runs[0].config.rules())?, grid))
        };
        let (scale, grid) = plan().map_err(|e| Error::Setup(format!("{}: {e}", path.display())))?;
        grid.runs.iter().try_for_each(Run::check_folder)?;
        if RunFolder::new(&grid.folder).holds_run() {
            return Err(Error::SingleRun(grid.folder));
        }
        let _lock = files::lock(&grid.folder, &grid.folder.join(SWEEP_LOCK), "sweep")?;
        Ok(Self { name: name.display().to_string(), grid, scale, _lock })
    }

    /// The folder that holds the runs and the results.
    pub fn folder(&self) -> &Path {
        &self.grid.folder
    }

    /// Every run, in the order of training.
    pub fn runs(&self) -> &[Run] {
        &self.grid.runs
    }

    /// What a user should be told before it starts, if anything.
    pub fn warning(&self) -> Option<String> {
        let mut warnings = Vec::new();
        let rules = self.scale.rules;
        if self.runs().iter().any(|run| *run.config.rules() != rules) {
            warnings.push(format!(
                "every model is rated under `{rules}`, though some learn other rules; \
                 `rating.rules` chooses which"
            ));
        }
        if !self.grid.kept.is_empty() {
            let kept = name_of(&self.grid.kept);
            warnings.push(format!("the sweep keeps the values that its runs began with: {kept}"));
        }
        let is_of_format_1 = |run: &Run| {
            load_model(run.folder.path()).is_ok_and(|model| !model.shape().has_forecast())
        };
        if self.runs().iter().any(|run| run.stored.is_none())
            && self.runs().iter().any(is_of_format_1)
        {
            let mend = "new runs may get other heads, so compare them in a new folder";
            warnings.push(format!("it holds models of format 1: {mend}"));
        }
        (!warnings.is_empty()).then(|| warnings.join("; and "))
    }

    /// Trains the runs that are not done, `jobs` at a time, each on an equal share of rayon's
    /// threads.
    pub fn train(
        &self,
        jobs: usize,
        stop: &Arc<AtomicBool>,
        observe: impl Fn(&Run, Event<'_>) + Sync,
    ) -> Result<Failures, Error> {
        let jobs = jobs.clamp(1, self.runs().len());
        let threads = (rayon::current_num_threads() / jobs).max(1);
        let next = AtomicUsize::new(0);
        let failures = Mutex::new(Failures::new());
        let work = || {
            while !stop.load(Ordering::Relaxed) {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(run) = self.runs().get(index) else { break };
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
        let Self { name, grid, scale, .. } = self;
        let options = SearchOptions::simulations(scale.settings.simulations);
        let mut players = scale.baselines.clone();
        let mut warnings = Vec::new();
        let enter = |(index, run): (usize, &Run)| {
            if let Some(reason) = failures.get(&index) {
                return Err(reason.clone());
            }
            players.push(run.entrant(&options, &mut warnings)?);
            Ok(players.len() - 1)
        };
        let outcomes = grid.runs.iter().enumerate().map(enter).collect();
        let ratings = scale.rate(&players, &grid.folder, stop, observe)?;
        let mut results = Results::new(grid, scale, outcomes, &ratings);
        let page = outputs::report(name, grid, scale, &results, &ratings);
        results.warnings = [warnings, outputs::write(grid, scale, &results, &page)?].concat();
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

/// Trains one run to its end. Not even a panic in it stops the others.
fn attempt(
    run: &Run,
    threads: usize,
    stop: &Arc<AtomicBool>,
    observe: &(impl Fn(&Run, Event<'_>) + Sync),
) -> Result<(), String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| format!("cannot start its threads: {error}"))?;
    let report = |event: awale_train::Event<'_>| match event {
        awale_train::Event::Iteration(metrics) => observe(run, Event::Iteration(metrics)),
        awale_train::Event::Warning(warning) => observe(run, Event::Warning(warning)),
    };
    let train = || pool.install(|| advance(&run.config, run.folder(), None, stop, report));
    let trained = catch_unwind(AssertUnwindSafe(train)).map_err(|_| "the trainer crashed")?;
    trained.map_err(|error| error.to_string())
}
