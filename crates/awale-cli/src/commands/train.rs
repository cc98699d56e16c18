use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use awale_arena::{Contender, LADDER, Match, SearchOptions};
use awale_net::Model;
use awale_run::RunFolder;
use awale_train::{Config, Error, Event, Metrics, Stop, Trainer};

use crate::args::ThreadsArg;
use crate::commands::eval;
use crate::interrupt::{self, Interrupted};
use crate::matches::{GameLog, fail_if_interrupted};
use crate::output::progress_bar;
use crate::results::{self, signed};
use crate::shell::shell_word;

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

pub fn run(args: Args) -> Result<()> {
    let stop = interrupt::flag();
    let located = Config::locate(args.config.as_deref(), args.out.as_deref(), args.resume);
    let (config, folder) = located.map_err(with_advice)?;
    let (config, run) = (config.with(&args.set)?, shell_word(&folder));
    args.threads.install(|| {
        let open = if args.resume { Trainer::resume } else { Trainer::start };
        let mut trainer = open(config, &folder).map_err(with_advice)?;
        let (first, total) = (trainer.iteration(), trainer.config().iterations());
        if !trainer.is_finished() {
            announce(&trainer, &folder);
        }

        let bar = progress_bar(total, "training").with_position(first);
        let mut last_line: Option<Instant> = None;
        let stopped = trainer.run(&stop, |event| match event {
            Event::Iteration(metrics) => {
                bar.inc(1);
                let due = last_line.is_none_or(|time| time.elapsed() > LINE_INTERVAL);
                if due || rating(metrics).is_some() || metrics.iteration() == total {
                    bar.suspend(|| note!("{}", progress_line(metrics, total)));
                    last_line = Some(Instant::now());
                }
            }
            Event::Warning(warning) => bar.suspend(|| note!("warning: {warning}")),
        })?;
        drop(bar);

        let (done, resume) = (trainer.iteration(), format!("awale train --resume --out {run}"));
        let place = format!("after iteration {done} of {total}. To go on:\n  {resume}");
        match stopped {
            Stop::Finished if first == done => {
                for [key, ..] in trainer.changes().iter().filter(|[key, ..]| key != "iterations") {
                    note!("warning: with no iteration left, the change of {key} has no effect");
                }
                out!("{} is finished, after {done} iterations. To extend it:", folder.display())?;
                Ok(out!("  {resume}{}", doubled(&trainer))?)
            }
            Stop::Finished => conclude(&trainer, &folder),
            Stop::TimeLimit => Ok(out!("Stopped by max_seconds {place}")?),
            _ => Err(Interrupted(format!("Stopped {place}")).into()),
        }
    })
}

/// Adds the flags that mend a folder's refusal.
fn with_advice(error: Error) -> anyhow::Error {
    use awale_run::Error::{HoldsRun, HoldsSweep, NoState};

    const ELSEWHERE: &str = "or choose another folder with --out";
    match &error {
        Error::Folder(HoldsRun(_)) => anyhow!("{error}: add --resume to continue it, {ELSEWHERE}"),
        Error::Folder(HoldsSweep(_)) => anyhow!("{error}: choose another folder with --out"),
        Error::File(awale_system::Error::InUse { .. }) => anyhow!("{error}: stop it, {ELSEWHERE}"),
        Error::Folder(NoState(folder)) => {
            let run = RunFolder::new(folder);
            if !run.model().exists() {
                return anyhow!("{error}: restore that, {ELSEWHERE}");
            }
            let config = run.config().exists().then(|| shell_word(&run.config()) + " ");
            let (config, model) = (config.unwrap_or_default(), shell_word(&run.model()));
            anyhow!(
                "{error}, so its optimizer and its games are gone. Restore resume/, or go on from \
                 its model in a new run:\n  \
                 awale train {config}--set network.start_from={model} --out NEW_FOLDER"
            )
        }
        _ => error.into(),
    }
}

/// The flags that make a finished run twice as long.
fn doubled(trainer: &Trainer) -> String {
    let (plan, iterations) = (trainer.config().plan(), 2 * trainer.iteration());
    let more = (plan.iterations < iterations).then(|| format!(" --set iterations={iterations}"));
    let seconds = (2.0 * trainer.seconds()).ceil();
    let longer = plan.seconds.map(|_| format!(" --set max_seconds={seconds}"));
    more.into_iter().chain(longer).collect()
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
}

/// The rating with half of its interval, on an iteration that evaluates.
fn rating(metrics: &Metrics) -> Option<String> {
    let [elo, low, high] = [metrics.get("elo")?, metrics.get("elo_low")?, metrics.get("elo_high")?];
    Some(format!("  Elo {:>5} +-{:3.0}", signed(elo), (high - low) / 2.0))
}

fn progress_line(metrics: &Metrics, total: u64) -> String {
    let [seconds, games, policy, value] = ["seconds", "games", "policy_loss", "value_loss"]
        .map(|name| metrics.get(name).unwrap_or(0.0));
    let (iteration, width) = (metrics.iteration(), total.to_string().len());
    let scores = metrics.iter().filter_map(|(column, score)| {
        Some(format!("  {:3.0}% v {}", 100.0 * score, column.strip_prefix("score/")?))
    });
    format!(
        "{iteration:width$}/{total} {seconds:5.0} s {games:7} games  policy loss {policy:.3}  \
         value loss {value:.3}{}{}",
        rating(metrics).unwrap_or_default(),
        scores.collect::<String>()
    )
}

/// The ladder ends with the shipped model at an equal search, unless that is for other seeds.
fn play_ladder(model: &Model, games: u64, sims: u64) -> Result<()> {
    let rules = model.rules();
    let builtin = Contender::load(&format!("builtin:sims={sims}"))?.named("builtin");
    let trained_under = builtin.own_rules(rules);
    let fits = trained_under.is_none_or(|its| its.seeds_per_pit() == rules.seeds_per_pit());
    let mut opponents = LADDER.into_iter().map(Contender::load).collect::<Result<Vec<_>, _>>()?;
    opponents.extend(fits.then_some(builtin));

    let agent = Contender::of_model("agent", model.clone(), &SearchOptions::simulations(sims))?;
    let settings = Match { stop: interrupt::flag(), ..Match::new(*rules, games) };
    let entries = eval::play_each(&settings, &agent, &opponents, None, &mut GameLog::default())?;
    fail_if_interrupted(&settings)?;
    out!("With {sims} simulations a move, it does this against the baselines:\n")?;
    out!("{}", results::table(&entries))?;
    if fits {
        let other = trained_under.map(|its| format!(" for the rules {its}")).unwrap_or_default();
        out!("\nbuiltin is the shipped model{other}, with as many simulations.")?;
    }
    Ok(())
}

/// Plays the ladder of baselines, and says what to try next.
fn conclude(trainer: &Trainer, folder: &Path) -> Result<()> {
    let (games, sims) = (trainer.config().final_games(), trainer.config().final_simulations());
    out!("\nTrained for {:.0} s. The model is in {}.", trainer.seconds(), folder.display())?;
    if let Some(best) = trainer.best_iteration().filter(|&best| best < trainer.iteration()) {
        let best = match best {
            0 => "The model that it started from".to_owned(),
            _ => format!("Iteration {best}"),
        };
        out!("{best} had a higher rating, and is there as best.safetensors.")?;
    }
    if games > 0 {
        play_ladder(trainer.model(), games, sims)?;
    }
    let run = shell_word(folder);
    Ok(out!(
        "\nTry next, to play it, measure it against a deeper search, see how it learnt, and make a \
         page to play on:\n  \
         awale play {run}\n  \
         awale eval {run} minimax:depth=10 --games 200\n  \
         awale report {run}\n  \
         awale export {run} --format web --out awale.html"
    )?)
}
