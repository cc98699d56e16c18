//! No command writes over what cannot be made again.

mod common;

use common::Sandbox;

const WRITERS: [&str; 10] = [
    "eval random greedy --games 2 --ogn",
    "tournament random greedy --games 2 --ogn",
    "tournament random greedy --games 2 --csv",
    "replay game --ogn",
    "analyze greedy --record game --out",
    "report R --out",
    "self-play greedy --games 1 --out",
    "export R --format web --out",
    "export builtin --format safetensors --out",
    "export R --format onnx --out",
];
/// These write their file more than once.
const CONTINUERS: [&str; 2] = ["play random --ogn", "solve --seeds 1 --out"];

fn with_a_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game", "FfBe");
    sandbox.run("train smoke --out R --set iterations=1");
    sandbox
}

#[test]
fn the_files_of_a_run_are_left_alone() {
    let sandbox = with_a_run();
    for file in ["R/model.safetensors", "R/config.toml", "R/metrics.csv"] {
        let before = sandbox.read(file);
        for writer in WRITERS.iter().chain(&CONTINUERS) {
            sandbox.refuses(&format!("{writer} {file}"), file.split('.').next().unwrap());
            assert!(sandbox.read(file) == before, "{writer} {file}");
        }
    }
    sandbox.run("eval R:sims=0 random --games 2 --ogn R/games.ogn");
}

#[test]
fn whatever_else_an_output_would_replace_is_kept_unless_it_is_the_same() {
    let sandbox = with_a_run();
    sandbox.write_model("agent", "abapa");
    sandbox.run("solve --seeds 2 --rules awari --out table");
    for (kind, old) in
        [sandbox.read("agent"), sandbox.read("table"), b"a = 1".into()].iter().enumerate()
    {
        for (number, writer) in WRITERS.iter().enumerate() {
            let (name, spare) = (format!("{kind}-{number}"), format!("{kind}-{number}.1"));
            sandbox.write(&name, old);
            let write = || sandbox.warnings(&format!("{writer} {name}"));
            assert!(write().contains(&format!("kept as {spare}")), "{writer}");
            assert!(sandbox.read(&spare) == *old && !write().contains("kept"), "{writer}");
        }
        for continuer in CONTINUERS {
            sandbox.write("old", old);
            sandbox.command(&format!("{continuer} old")).output().unwrap();
            let holds_it =
                |name: &&str| std::fs::read(sandbox.path(name)).is_ok_and(|now| now == *old);
            assert!(["old", "old.1", "old.2", "old.3"].iter().any(holds_it), "{continuer}");
        }
    }
}

#[test]
fn a_run_does_not_take_a_sweep_s_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", "base = 'smoke'\nseeds = 1\nset.iterations = 1\nrating.games = 2");
    sandbox.run("sweep plan.toml --out S");
    sandbox.refuses("train smoke --out S", "sweep");
    sandbox.refuses("train smoke --out S --resume", "sweep");
    sandbox.run("sweep plan.toml --out S");
}

#[test]
fn a_resumed_run_keeps_the_checkpoints_that_it_was_told_to() {
    let sandbox = Sandbox::new();
    let small = "--set self_play.games=2 --set evaluation.every=0 --set evaluation.final_games=0";
    sandbox.run(&format!("train smoke --out k {small} --set checkpoints.keep=0 --set checkpoints.every=1 --set iterations=30"));
    sandbox.run(&format!("train smoke --out k --resume {small} --set iterations=32"));
    assert!(sandbox.path("k/checkpoints/iteration-000001.safetensors").exists());
}

#[test]
fn a_player_s_files_are_known_whatever_marks_their_paths_hold() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("lr=1,seed=2")).unwrap();
    sandbox.write_model("lr=1,seed=2/m", "abapa");
    sandbox.write("lr=1,seed=2/engine", "#!/bin/sh\n");
    for (player, file) in
        [("{}:sims=0", "lr=1,seed=2/m"), ("uci:cmd={},ms=5", "lr=1,seed=2/engine")]
    {
        let player = player.replace("{}", file);
        sandbox.refuses(&format!("eval {player} random --ogn ./{file}"), "would replace");
        sandbox.refuses(&format!("tournament random {player} --csv ./{file}"), "would replace");
    }
}
