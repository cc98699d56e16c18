//! `awale sweep`.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use common::{Sandbox, refused};
use serde_json::Value;

const TINY: &str = "iterations = 2\nnetwork.hidden = [16]\nself_play.games = 8\n\
                    search.simulations = 4\nlearner.batch_size = 64\nevaluation.every = 0\n\
                    evaluation.final_games = 0\n";
const RATING: &str = "[rating]\ngames = 10\nsimulations = 0\nbaselines = 'random'\n";

/// A sandbox with the sweep `plans/grid.toml`, whose base config lies beside it.
fn sandbox(plan: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("plans")).unwrap();
    sandbox.write("plans/tiny.toml", TINY);
    write_plan(&sandbox, plan);
    sandbox
}

fn write_plan(sandbox: &Sandbox, plan: &str) {
    sandbox.write("plans/grid.toml", format!("base = 'tiny.toml'\n{plan}\n{RATING}"));
}

fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(sandbox.path(file)).unwrap();
    let index = reader.headers().unwrap().iter().position(|column| column == name).unwrap();
    reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
}

#[test]
fn every_point_and_seed_is_trained_as_train_would_and_rated() {
    let sandbox = sandbox("seeds = [3, 5]\n[grid]\nnetwork.hidden = [[8], [16, 8]]");
    let results = sandbox.json("sweep plans/grid.toml --jobs 2");
    let file = "runs/grid/results.csv";
    assert_eq!(column(&sandbox, file, "network.hidden"), ["8", "16x8", "8", "16x8"]);
    assert_eq!(column(&sandbox, file, "seed"), ["3", "3", "5", "5"]);

    let [first, second] = [1, 3].map(|run| results["runs"][run]["elo"].as_f64().unwrap());
    let figure = |name: &str| results["points"][1][name].as_f64().unwrap();
    assert!((figure("elo_mean") - (first + second) / 2.0).abs() < 1e-6);
    assert!((figure("elo_sd") - (first - second).abs() / 2f64.sqrt()).abs() < 1e-6);
    assert_eq!(column(&sandbox, "runs/grid/summary.csv", "seeds"), ["2", "2"]);
    let margin = 12.706 * (first - second).abs() / 2.0;
    assert!(figure("elo_high") - figure("elo_mean") > margin);
    let low = &column(&sandbox, "runs/grid/summary.csv", "elo_low")[1];
    assert_eq!(*low, format!("{:.1}", figure("elo_low")));
    let page = sandbox.read_text("runs/grid/report.html");
    assert!(page.contains("network.hidden=16x8, mean of 2 seeds"));

    sandbox.run("train plans/tiny.toml --out alone --set seed=5 --set network.hidden=16,8");
    let swept = sandbox.read("runs/grid/network.hidden=16x8/seed-5/model.safetensors");
    assert_eq!(swept, sandbox.read("alone/model.safetensors"));
}

#[test]
fn a_lone_seed_has_the_interval_of_its_games_and_the_table_says_so() {
    let sandbox = sandbox("seeds = [1]");
    let printed = sandbox.run("sweep plans/grid.toml");
    assert!(printed.contains("95% interval") && printed.contains("not the chance in training"));
    for end in ["elo_low", "elo_high"] {
        let [point, run] = ["summary", "results"]
            .map(|file| column(&sandbox, &format!("runs/grid/{file}.csv"), end));
        assert!(point == run && !run[0].is_empty());
    }
}

#[test]
fn seeds_that_agree_keep_the_interval_of_their_games() {
    let unlearnt = "set = { network.start_from = 'builtin', learner.learning_rate = 1e-8 }";
    let results = sandbox(&format!("seeds = 2\n{unlearnt}")).json("sweep plans/grid.toml");
    let width = |row: &Value| row["elo_high"].as_f64().unwrap() - row["elo_low"].as_f64().unwrap();
    let (point, run) = (&results["points"][0], &results["runs"][0]);
    assert!(point["elo_sd"].as_f64().unwrap() < 1e-6 && width(run) > 100.0);
    assert!((0.7..=1.0).contains(&(width(point) / width(run))), "{point} {run}");
}

#[test]
fn a_finished_sweep_repeats_no_work_and_a_larger_one_only_adds() {
    let sandbox = sandbox("[grid]\nsearch.simulations = [2, 4]");
    let results = sandbox.json("sweep plans/grid.toml --out out");
    let kept = || sandbox.read("out/search.simulations=2/seed-0/metrics.csv");
    let (metrics, matches) = (kept(), sandbox.read("out/.matches"));
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);
    assert_eq!(sandbox.read("out/.matches"), matches);

    sandbox.write("out/.matches", &matches[..matches.len() - 3]);
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);

    write_plan(&sandbox, "[grid]\nsearch.simulations = [3, 2, 4]");
    sandbox.run("sweep plans/grid.toml --out out");
    assert_eq!(column(&sandbox, "out/results.csv", "status"), ["done"; 3]);
    assert_eq!(kept(), metrics);

    write_plan(&sandbox, "[set]\nlearner.reuse = 7\n[grid]\nsearch.simulations = [2]");
    sandbox.refuses("sweep plans/grid.toml --out out", "`learner.reuse`");
    sandbox.refuses("sweep plans/grid.toml --out out", "choose another folder with --out");
}

#[test]
fn a_match_is_played_again_when_builtin_is_another_model() {
    let sandbox = sandbox("seeds = 1");
    let matches_after = |rules: &str| {
        let rating = format!("{}rules = '{rules}'", RATING.replace("random", "builtin:sims=0"));
        sandbox.write("plans/grid.toml", format!("base = 'tiny.toml'\nseeds = 1\n{rating}"));
        sandbox.run("sweep plans/grid.toml --out out");
        sandbox.read_text("out/.matches").trim().lines().count()
    };
    let alike = ["abapa:grand_slam=capture", "awale:max_capture_pits=6"];
    assert_eq!(alike.map(matches_after), [1, 2]);
}

#[test]
fn a_table_that_was_edited_or_is_another_sweep_s_is_kept_aside_and_no_other() {
    let sandbox = sandbox("seeds = 1");
    sandbox.run("sweep plans/grid.toml --out out");
    let noted = sandbox.read_text("out/results.csv") + "the first try\n";
    sandbox.write("out/results.csv", &noted);
    write_plan(&sandbox, "seeds = 2");
    let warnings = sandbox.warnings("sweep plans/grid.toml --out out");
    assert!(warnings.contains("results.1.csv") && !warnings.contains("summary"), "{warnings}");
    assert_eq!(sandbox.read_text("out/results.1.csv"), noted);
    assert_eq!(column(&sandbox, "out/results.csv", "seed"), ["0", "1"]);

    let summary = sandbox.read("out/summary.csv");
    write_plan(&sandbox, "grid.search.simulations = [2]");
    sandbox.run("sweep plans/grid.toml --out out");
    assert_eq!(sandbox.read("out/summary.1.csv"), summary);
}

#[test]
fn a_point_s_difference_from_the_first_has_none_of_the_anchor_s_error() {
    let sandbox = Sandbox::new();
    let plan = "base = 'smoke'\nseeds = 3\ngrid.learner.learning_rate = [1e-8, 0.2]\n\
                set = { network.start_from = 'builtin', iterations = 1, evaluation.every = 0 }\n\
                rating = { games = 60, simulations = 0, baselines = 'random' }";
    sandbox.write("plan.toml", plan);
    let points = &sandbox.json("sweep plan.toml --out out")["points"];
    let figure = |point: usize, name: &str| points[point][name].as_f64().unwrap();
    let difference = figure(1, "elo_mean") - figure(0, "elo_mean");
    assert!((figure(1, "difference") - difference).abs() < 1e-6 && figure(0, "difference") == 0.0);
    assert!(figure(1, "difference_low") < difference && figure(1, "difference_high") < 0.0);
    assert_eq!(column(&sandbox, "out/summary.csv", "difference")[1], format!("{difference:.1}"));
}

#[test]
fn a_model_that_was_copied_over_a_run_s_is_not_rated_as_that_run_s() {
    let sandbox = sandbox("seeds = 1");
    let results = sandbox.json("sweep plans/grid.toml --out out");
    sandbox.run("export builtin --format safetensors --out strong");
    sandbox.write("out/base/seed-0/model.safetensors", sandbox.read("strong"));
    assert!(sandbox.warnings("sweep plans/grid.toml --out out").contains("model.safetensors"));
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);
}

#[test]
fn a_sweep_and_a_run_of_an_earlier_quick_go_on_as_they_began() {
    let sandbox = Sandbox::new();
    sandbox.write("first.toml", "network.lookahead = 0\nself_play.games = 130");
    let plan = "seeds = 1\nset = { iterations = 1, evaluation.every = 0, network.hidden = [8] }\n\
                rating = { games = 2, simulations = 0 }";
    sandbox.write("plan.toml", format!("base = 'first.toml'\n{plan}"));
    let results = sandbox.json("sweep plan.toml --out out");
    sandbox.write("plan.toml", plan);
    assert_eq!(sandbox.json("sweep plan.toml --out out"), results);
    sandbox.write("plan.toml", plan.replace("seeds = 1", "seeds = 2"));
    sandbox.run("sweep plan.toml --out out");
    assert_eq!(column(&sandbox, "out/base/seed-1/metrics.csv", "games"), ["260"]);

    let changes = "--set iterations=2 --set evaluation.every=0 --set evaluation.final_games=0";
    sandbox.run(&format!(
        "train quick --resume --out out/base/seed-0 --set network.hidden=8 {changes}"
    ));
    assert_eq!(column(&sandbox, "out/base/seed-0/metrics.csv", "games"), ["260", "390"]);
}

#[test]
fn a_point_that_joins_an_earlier_sweep_gets_the_values_of_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("first.toml", "network.lookahead = 0\nlearner.value_weight = 1.5");
    let plan = "set = { iterations = 1, evaluation.every = 0, self_play.games = 4 }\n\
                rating = { games = 2, simulations = 0 }\ngrid.learner = [{ muon = false }";
    sandbox.write("plan.toml", format!("base = 'first.toml'\n{plan}]"));
    sandbox.run("sweep plan.toml --out out");
    sandbox.write("plan.toml", format!("{plan}, {{ reuse = 1.0 }}]"));
    let sweep = awale_sweep::Sweep::open(&sandbox.path("plan.toml"), Some(&sandbox.path("out")));
    let added = sweep.unwrap().runs()[1].config().clone();
    let keys = ["network.lookahead", "learner.value_weight", "learner.muon", "learner.reuse"];
    assert_eq!(keys.map(|key| added.get(key).unwrap()), ["0", "1.5", "true", "1.0"]);
}

#[test]
fn a_key_that_is_no_longer_given_keeps_its_value_in_new_runs_too() {
    let sandbox = sandbox("seeds = 1\nset.learner.reuse = 3");
    assert_eq!(sandbox.warnings("sweep plans/grid.toml --out out"), "");
    write_plan(&sandbox, "seeds = 2");
    let warnings = sandbox.warnings("sweep plans/grid.toml --out out");
    assert!(warnings.contains("began with: learner.reuse=3.0\n"), "{warnings}");
    assert!(sandbox.read_text("out/base/seed-1/config.toml").contains("reuse = 3.0"));
}

#[test]
fn the_briefest_turn_has_one_iteration() {
    let (sandbox, config) = (Sandbox::new(), awale_train::Config::parse(TINY).unwrap());
    let (folder, turn) = (sandbox.path("run"), Some(Duration::ZERO));
    for done in [1, 2] {
        awale_sweep::advance(&config, &folder, turn, &Default::default(), |_| ()).unwrap();
        assert_eq!(column(&sandbox, "run/metrics.csv", "iteration").len(), done);
    }
}

#[test]
fn a_sweep_from_a_model_can_be_run_again() {
    let sandbox = sandbox("seeds = 1\nset.network.start_from = 'builtin'");
    let results = sandbox.json("sweep plans/grid.toml --out out");
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);
}

#[test]
fn a_run_killed_as_it_used_up_its_time_is_completed_and_not_trained_further() {
    let sandbox = sandbox("seeds = 1\nset.max_seconds = 1e-9");
    let results = sandbox.json("sweep plans/grid.toml --out out");
    let metrics = "out/base/seed-0/metrics.csv";
    sandbox.write(metrics, sandbox.read_text(metrics).split_inclusive('\n').next().unwrap());
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);
}

#[test]
fn a_failed_run_is_reported_and_the_others_are_rated() {
    let sandbox = sandbox("[grid]\nnetwork.start_from = ['=1+1<b>', 'builtin']");
    let output = sandbox.command("sweep plans/grid.toml --out out --json").output().unwrap();
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(refused(output).contains("1 of the 2 runs failed"));
    assert!(results["runs"][0]["elo"].is_null() && results["runs"][1]["elo"].is_number());
    let cells = |name| column(&sandbox, "out/results.csv", name);
    assert_eq!(cells("status"), ["failed", "done"]);
    assert_eq!(cells("network.start_from"), ["'=1+1<b>", "builtin"]);
    assert!(cells("error")[0].contains("unknown player"));
    assert!(sandbox.read_text("out/report.html").contains("1 failed of 2 runs"));
}

#[test]
fn a_finished_run_with_one_unreadable_file_is_mended_without_training() {
    let sandbox = sandbox("seeds = 1");
    let sweep = "sweep plans/grid.toml --out out";
    sandbox.run(sweep);
    let [metrics, model] =
        ["metrics.csv", "model.safetensors"].map(|name| format!("out/base/seed-0/{name}"));
    let (rows, weights) = (sandbox.read_text(&metrics), sandbox.read(&model));

    sandbox.write(&metrics, rows.replace(',', ";"));
    sandbox.run(sweep);
    sandbox.write(&metrics, &rows);

    sandbox.write(&model, &weights[..100]);
    sandbox.refuses(sweep, "delete that file");
    fs::remove_file(sandbox.path(&model)).unwrap();
    sandbox.run(sweep);
    assert!(sandbox.read(&model) == weights && sandbox.read_text(&metrics) == rows);
}

#[test]
fn a_killed_sweep_ends_with_the_same_models() {
    let sandbox = sandbox("seeds = 2\n[set]\niterations = 12");
    let mut command = sandbox.command("sweep plans/grid.toml --out killed");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().contains("seed 1")).unwrap().unwrap();
    let model = sandbox.path("killed/base/seed-1/model.safetensors");
    while !model.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(model.exists());

    sandbox.run("sweep plans/grid.toml --out killed");
    sandbox.run("sweep plans/grid.toml --out whole");
    for file in ["base/seed-1/model.safetensors", "summary.csv"] {
        assert_eq!(sandbox.read(&format!("killed/{file}")), sandbox.read(&format!("whole/{file}")));
    }
}

#[test]
fn max_seconds_bounds_a_run_over_all_its_resumptions() {
    let plan = |seconds| format!("seeds = 1\n[set]\niterations = 1e6\nmax_seconds = {seconds}");
    let sandbox = sandbox(&plan(0.3));
    let results = sandbox.json("sweep plans/grid.toml --out out");
    assert_eq!(sandbox.json("sweep plans/grid.toml --out out"), results);

    let budget = results["runs"][0]["seconds"].as_f64().unwrap() + 0.1;
    write_plan(&sandbox, &plan(budget));
    sandbox.run("sweep plans/grid.toml --out out");
    let seconds = column(&sandbox, "out/base/seed-0/metrics.csv", "seconds");
    let late = seconds.iter().filter(|seconds| seconds.parse::<f64>().unwrap() >= budget);
    assert_eq!(late.count(), 1, "{seconds:?}");
}

#[test]
fn a_bad_file_is_refused_before_any_work() {
    let many: Vec<u32> = (1..=40).collect();
    let huge = format!("[grid]\niterations = {many:?}\nself_play.games = {many:?}");
    let wide: String = (0..60_000).map(|key| format!("k{key}=[1]\n")).collect();
    let wide = format!("[grid]\n{wide}");
    let sandbox = sandbox("");
    for (plan, cause) in [
        ("", "nothing to sweep"),
        ("seeds = [1, 1]", "comes twice"),
        ("seeds = [-1]", "whole number"),
        ("seeds = []", "one value or more"),
        ("seeds = 2\ngrid.seed = [1]", "given twice"),
        ("sedes = 2", "did you mean `seeds`"),
        ("seeds = 2\niterations = 3", "under [set] or [grid]"),
        ("seeds = [", "is not TOML"),
        ("[grid]\nsearch.simulations = 4", "a list"),
        ("[grid]\nsearch.simulatoins = [4]", "did you mean `search.simulations`"),
        ("[grid]\nsearch.simulations = [4, 0]", "not `0`"),
        ("set.iterations = 1\ngrid.iterations = [2]", "both [set] and [grid]"),
        ("grid.learner.schedule = ['linear', 'timed']", "does nothing"),
        ("grid.search.temperature = [0.5, 1.0]", "does nothing"),
        ("set.network.start_from = 'builtin'\ngrid.network.hidden = [[4], [8]]", "does nothing"),
        (&huge, "more than 1000 runs"),
        (&wide, "it has 60004 keys"),
    ] {
        write_plan(&sandbox, plan);
        sandbox.refuses("sweep plans/grid.toml", cause);
    }
    sandbox.write("plans/grid.toml", "seeds = 2\nrating.baselines = ['gredy']");
    sandbox.refuses("sweep plans/grid.toml", "did you mean `greedy`");
    sandbox.write("plans/grid.toml", "seeds = 2\nbase = 'quik'");
    sandbox.refuses("sweep plans/grid.toml", "did you mean `quick`");
    sandbox.refuses("sweep missing.toml", "cannot read missing.toml");
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn a_file_from_windows_reads_like_a_clean_one() {
    let sandbox = sandbox("");
    let plan = "\u{FEFF}Base = 'tiny.toml'\r\n[Grid]\r\n\"Rules.Preset\" = ['ABAPA']\r\n";
    sandbox.write("plans/grid.toml", format!("{plan}{RATING}"));
    assert_eq!(sandbox.json("sweep plans/grid.toml")["rules"], "abapa");
}

#[test]
fn the_shipped_sweeps_are_valid() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let ablations = std::fs::read_dir(root.join("experiments/ablations")).unwrap();
    let ablations = ablations.map(|entry| entry.unwrap().path());
    let plans = ablations.filter(|file| file.extension().is_some_and(|end| end == "toml"));
    let mut files: Vec<_> = plans.filter(|file| !file.ends_with("base.toml")).collect();
    assert!(files.len() >= 4);
    files.push(root.join("experiments/smoke-sweep.toml"));
    for file in files {
        let sandbox = Sandbox::new();
        let sweep = awale_sweep::Sweep::open(&file, Some(&sandbox.path("out"))).unwrap();
        assert!(sweep.runs().len() >= 4);
    }
}
