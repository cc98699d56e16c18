use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use awale_arena::{Contender, Match};
use awale_train::{Config, Metrics, Stop, Trainer};

use crate::BUILT_IN_CONFIGS;
use crate::args::{ThreadsArg, load_contenders};
use crate::commands::arena::eval;
use crate::interrupt::{self, Interrupted};
use crate::output::progress_bar;

const DEFAULT_CONFIG: &str = "quick";
/// The longest silence between two lines of progress.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file, or a built-in config: quick, sprint, smoke, puct, awale, abapa or awari
    /// [default: the run's own when resuming, else quick]
    config: Option<PathBuf>,
    /// The run's folder [default: runs/ and the config's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a key of the config, as in rules.preset=abapa; `awale config` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    threads: ThreadsArg,
    /// Continue the run in the folder, or start it if there is none
    #[arg(long)]
    resume: bool,
}

impl Args {
    /// The run that the config's place names, by its folder or by its `config.toml`.
    fn named_run(&self) -> Option<PathBuf> {
        let named = Path::new(".").join(self.config.as_ref().filter(|_| self.resume)?);
        let run = if named.ends_with("config.toml") { named.parent()? } else { &named };
        run.join("resume").is_dir().then(|| run.to_owned())
    }

    fn folder_and_config(&self) -> Result<(PathBuf, Config)> {
        let (name, run) =
            (self.config.as_deref().unwrap_or(Path::new(DEFAULT_CONFIG)), self.named_run());
        let by_name = || Path::new("runs").join(name.file_stem().unwrap_or_default());
        let folder = self.out.clone().or(run.clone()).unwrap_or_else(by_name);
        let own = run.or((self.resume && self.config.is_none()).then(|| folder.clone()));
        let stored = own.map(|run| Trainer::stored_config(&run)).transpose()?.flatten();
        let config = stored.map_or_else(|| Config::load(name, BUILT_IN_CONFIGS), Ok)?;
        Ok((folder, config.with(&self.set)?))
    }
}

pub fn run(args: Args) -> Result<()> {
    let stop = interrupt::flag();
    let (folder, config) = args.folder_and_config()?;
    let run = shell_word(&folder);
    args.threads.install(|| {
        let open = if args.resume { Trainer::resume } else { Trainer::start };
        let mut trainer = open(config, &folder)?;
        let (first, total) = (trainer.iteration(), trainer.config().iterations());
        if first < total {
            announce(&trainer, &folder);
        }

        let bar = progress_bar(total, "training").with_position(first);
        let mut last_line: Option<Instant> = None;
        let stopped = trainer.run(&stop, |metrics| {
            bar.inc(1);
            let due = last_line.is_none_or(|time| time.elapsed() > LINE_INTERVAL);
            if due || scores(metrics).next().is_some() || metrics.iteration() == total {
                bar.suspend(|| note!("{}", progress_line(metrics, total)));
                last_line = Some(Instant::now());
            }
        })?;
        drop(bar);

        let (done, resume) = (trainer.iteration(), format!("awale train --resume --out {run}"));
        match stopped {
            Stop::Finished if first == done => {
                for [key, ..] in trainer.changes().iter().filter(|[key, ..]| key != "iterations") {
                    note!("warning: with no iteration left, the change of {key} has no effect");
                }
                out!("{run} is finished, after {done} iterations. To extend it:")?;
                Ok(out!("  {resume} --set iterations={}", 2 * done)?)
            }
            Stop::Finished => conclude(&trainer, &run),
            Stop::TimeLimit if is_timed(trainer.config()) => conclude(&trainer, &run),
            Stop::TimeLimit => Ok(out!(
                "Stopped by max_seconds after iteration {done} of {total}. To go on:\n  {resume}"
            )?),
            _ => Err(Interrupted(format!(
                "Stopped after iteration {done} of {total}. To go on:\n  {resume}"
            ))
            .into()),
        }
    })
}

/// Whether the learning rate follows the clock, so that the model is done when the time is up.
fn is_timed(config: &Config) -> bool {
    config.get("learner.schedule").is_some_and(|toml| toml == r#""timed""#)
}

fn announce(trainer: &Trainer, folder: &Path) {
    let verb = if trainer.iteration() == 0 { "Training" } else { "Resuming" };
    note!(
        "{verb} in {}: rules {}, {} parameters, {} iterations, {} threads",
        folder.display(),
        trainer.config().rules(),
        trainer.model().parameters(),
        trainer.config().iterations(),
        rayon::current_num_threads(),
    );
    for [key, old, new] in trainer.changes() {
        note!("  {key} changes from {old} to {new}");
    }
    trainer.warnings().iter().for_each(|warning| note!("warning: {warning}"));
}

fn scores(metrics: &Metrics) -> impl Iterator<Item = (&str, f64)> {
    metrics.iter().filter_map(|(column, score)| Some((column.strip_prefix("score/")?, score)))
}

fn progress_line(metrics: &Metrics, total: u64) -> String {
    let [seconds, games, policy, value] = ["seconds", "games", "policy_loss", "value_loss"]
        .map(|name| metrics.get(name).unwrap_or(0.0));
    let (iteration, width) = (metrics.iteration(), total.to_string().len());
    let scores =
        scores(metrics).map(|(opponent, score)| format!("  {:3.0}% v {opponent}", 100.0 * score));
    format!(
        "{iteration:width$}/{total} {seconds:5.0} s {games:7} games  policy loss {policy:.3}  \
         value loss {value:.3}{}",
        scores.collect::<String>()
    )
}

/// Plays the ladder of baselines, and says what to try next.
fn conclude(trainer: &Trainer, run: &str) -> Result<()> {
    let number = |key| trainer.config().get(key).and_then(|value| value.parse().ok()).unwrap_or(0);
    let (games, sims): (u64, u64) =
        (number("evaluation.final_games"), number("evaluation.final_simulations"));
    out!("\nTrained for {:.0} s. The model is in {run}.", trainer.seconds())?;
    if games > 0 {
        let agent = Contender::from_model(run, trainer.model().clone(), &format!("sims={sims}"))?;
        let settings = Match::new(*trainer.config().rules(), games);
        let entries = eval::play_all(&settings, &agent, &load_contenders(eval::LADDER)?)?;
        out!("With {sims} simulations a move, it does this against the baselines:\n")?;
        out!("{}", eval::table(&entries))?;
    }
    out!("\nTry next:")?;
    let next = [
        (format!("play {run}"), "play against it"),
        (format!("eval {run} minimax:depth=10 --games 200"), "measure it against a deeper search"),
        (format!("report {run}"), "see how it learnt"),
        (format!("export {run} --format web --out awale.html"), "make a page to play on"),
    ];
    let width = next.iter().map(|(command, _)| command.chars().count()).max().unwrap_or(0);
    for (command, purpose) in next {
        out!("  awale {command:width$}  # {purpose}")?;
    }
    Ok(())
}

/// A path as one word of a shell command, which no command takes for a flag or a player's name.
fn shell_word(path: &Path) -> String {
    let plain = path.is_absolute()
        || path.components().count() > 1 && !path.to_string_lossy().starts_with('-');
    let path = if plain { path.to_owned() } else { Path::new(".").join(path) };
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), String::from)
}
