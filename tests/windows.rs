//! What only Windows does: files that another program holds, drive letters, and job objects.
#![cfg(windows)]

mod common;

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use common::{Sandbox, eventually, succeeded};
use serde_json::Value;

const TRAIN: &str = "train smoke --resume --out run --set self_play.games=8 \
    --set evaluation.every=0 --set evaluation.final_games=0";

const LOG: &str = "run/resume/metrics.log";

/// Opens a file as Excel does, which lets others only read it.
fn hold(path: &Path) -> File {
    const FILE_SHARE_READ: u32 = 1;
    let open = || File::options().read(true).write(true).share_mode(FILE_SHARE_READ).open(path);
    let mut held = None;
    eventually("the file was never free", || {
        held = open().ok();
        held.is_some()
    });
    held.unwrap()
}

fn iterations(sandbox: &Sandbox, file: &str) -> Vec<u64> {
    let text = fs::read_to_string(sandbox.path(file)).unwrap_or_default();
    text.lines().filter_map(|row| row.split_once(',')?.0.parse().ok()).collect()
}

#[test]
fn metrics_held_over_resumptions_and_past_the_end_lose_no_row() {
    let sandbox = Sandbox::new();
    let train = |last: u64| sandbox.warnings(&format!("{TRAIN} --set iterations={last}"));
    train(2);
    let held = hold(&sandbox.path("run/metrics.csv"));
    for last in [4, 6, 6] {
        let warnings = train(last);
        assert!(
            warnings.lines().count() == 1 && warnings.contains("once it is free"),
            "{warnings}"
        );
        let metrics = awale_run::RunFolder::new(sandbox.path("run")).read_metrics().unwrap();
        assert!(metrics.rows().map(|(iteration, _)| iteration).eq(1..=last));
    }
    drop(held);
    assert_eq!(train(6), "");
    assert_eq!(iterations(&sandbox, "run/metrics.csv"), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn metrics_annotated_while_held_catch_up_during_the_run() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("{TRAIN} --set iterations=10000"));
    let mut trainer = command.stderr(Stdio::null()).spawn().unwrap();
    let has_rows = |file, count| iterations(&sandbox, file).len() >= count;
    eventually("no row came", || has_rows("run/metrics.csv", 1));

    let mut held = hold(&sandbox.path("run/metrics.csv"));
    let annotated = sandbox.read_text("run/metrics.csv").replacen('\n', ",note\n", 1);
    io::Write::write_all(&mut held, annotated.as_bytes()).unwrap();
    eventually("the run did not go on", || has_rows(LOG, annotated.lines().count() + 2));
    let last = iterations(&sandbox, LOG).pop().unwrap();
    drop(held);
    eventually("the rows never joined", || has_rows("run/metrics.csv", last as usize + 2));
    trainer.kill().unwrap();
    trainer.wait().unwrap();

    let rows = iterations(&sandbox, "run/metrics.csv");
    assert!(rows.iter().copied().eq(1..=rows.len() as u64), "{rows:?}");
    assert!(sandbox.read_text("run/metrics.1.csv").contains(",note\n"));
    assert!(!sandbox.path("run/metrics.2.csv").exists());
}

#[test]
fn a_sweep_writes_its_other_results_while_a_table_is_held() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", "iterations = 1\nself_play.games = 4\nevaluation.every = 0\n");
    let rating = "[rating]\ngames = 2\nsimulations = 0\nbaselines = 'random'\n";
    sandbox.write("s.toml", format!("base = 'tiny.toml'\nseeds = [0]\n{rating}"));
    fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.write("out/summary.csv", "mine");
    let held = hold(&sandbox.path("out/summary.csv"));
    assert!(sandbox.warnings("sweep s.toml --out out").contains("cannot write out/summary.csv"));
    assert!(sandbox.path("out/results.csv").exists() && sandbox.path("out/report.html").exists());
    drop(held);
    sandbox.run("sweep s.toml --out out");
    assert_eq!(sandbox.read_text("out/summary.1.csv"), "mine");
}

#[test]
fn a_held_file_is_waited_for_but_not_for_ever() {
    let sandbox = Sandbox::new();
    sandbox.write("page.html", "old");
    let held = hold(&sandbox.path("page.html"));
    sandbox.write_model("m", "awale");
    sandbox.refuses("export m --format web --out page.html", "open in another program");
    assert_eq!(sandbox.read_text("page.html"), "old");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);

    thread::spawn(move || {
        thread::sleep(Duration::from_millis(100));
        drop(held);
    });
    awale_system::files::write_atomically(&sandbox.path("page.html"), b"new").unwrap();
    assert_eq!(sandbox.read_text("page.html"), "new");
}

#[test]
fn paths_with_drive_letters_are_players_and_engines() {
    let sandbox = Sandbox::new();
    for folder in [r"runs\a", "O'Brien's files"] {
        fs::create_dir_all(sandbox.path(folder)).unwrap();
    }
    sandbox.write_model(r"runs\a\model.safetensors", "awale");
    let [run, engine] = [r"runs\a", r"O'Brien's files\new.exe"].map(|name| sandbox.path(name));
    fs::copy(env!("CARGO_BIN_EXE_awale"), &engine).unwrap();
    fs::copy(&engine, sandbox.path("here.exe")).unwrap();
    let (run, engine) = (run.display().to_string(), engine.display());
    assert_eq!(&run[1..3], r":\");
    for player in [
        "uci:cmd=here.exe uci greedy".to_owned(),
        format!("{run}:sims=4"),
        format!(r"{run}\:sims=4,temperature=1"),
        format!("{}:sims=4", run.replace('\\', "/")),
        format!("uci:cmd={engine} uci '{run}',nodes=4"),
        format!("uci:cmd=\"{engine}\" uci \"{run}:sims=4,temperature=1\",nodes=4"),
    ] {
        let output = sandbox.command("eval random --games 2 --json").arg(&player).output().unwrap();
        let entries: Value = serde_json::from_str(&succeeded(output)).unwrap();
        assert_eq!([&entries[0]["games"], &entries[0]["opponent_forfeits"]], [2, 0], "{player}");
    }
}

/// Where this is set, the test below acts as an engine, or as that engine's child.
const ROLE: &str = "AWALE_TEST_ROLE";
const TEST: &str = "an_engine_and_its_children_end_with_us";

fn act(role: &str) -> ! {
    let alive = File::create(format!("{role}.lock")).unwrap();
    alive.lock().unwrap();
    File::create(format!("{role}.ready")).unwrap();
    if role == "engine" {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg(TEST).env(ROLE, "child").stdin(Stdio::null()).stdout(Stdio::null());
        drop(command.spawn().unwrap());
    }
    eventually("no child began", || Path::new("child.ready").exists());
    for line in io::stdin().lines().map_while(Result::ok) {
        match line.as_str() {
            "uci" => println!("\nuciok"),
            "isready" => println!("readyok"),
            "go depth 1" => println!("bestmove none"),
            "go depth 2" => drop(File::create("thinking")),
            _ => {}
        }
    }
    thread::sleep(Duration::from_secs(600));
    std::process::exit(0)
}

#[test]
fn an_engine_and_its_children_end_with_us() {
    if let Ok(role) = env::var(ROLE) {
        act(&role);
    }
    for is_killed in [false, true] {
        let (sandbox, this) = (Sandbox::new(), env::current_exe().unwrap());
        let depth = if is_killed { 2 } else { 1 };
        let mut command = sandbox.command("analyze");
        command.arg(format!("uci:cmd={} {TEST} --nocapture,depth={depth}", this.display()));
        let mut awale = command.env(ROLE, "engine").stderr(Stdio::null()).spawn().unwrap();
        let has_ended = |role: &str| File::open(sandbox.path(role)).unwrap().try_lock().is_ok();
        if is_killed {
            eventually("the engine never began", || sandbox.path("thinking").exists());
            assert_eq!(["engine.lock", "child.lock"].map(has_ended), [false, false]);
            awale.kill().unwrap();
        }
        awale.wait().unwrap();
        eventually("the engine was left running", || has_ended("engine.lock"));
        eventually("its child was left running", || has_ended("child.lock"));
    }
}
