//! `awale eval` and `awale-eval`.

mod common;

use std::process::Command;

use common::{Sandbox, succeeded};

#[test]
fn both_binaries_give_the_same_match() {
    let words = "minimax:depth=2 greedy --games 15 --seed 3 --json";
    let mut eval = Command::new(env!("CARGO_BIN_EXE_awale-eval"));
    let printed = succeeded(eval.args(words.split(' ')).output().unwrap());
    assert_eq!(printed, Sandbox::new().run(&format!("eval {words} --threads 1")));

    let entry = &serde_json::from_str::<serde_json::Value>(&printed).unwrap()[0];
    let [wins, draws, losses] = ["wins", "draws", "losses"].map(|key| entry[key].as_f64().unwrap());
    assert_eq!((wins + draws + losses, &entry["distinct_games"]), (16.0, &16.into()));
    assert_eq!(entry["score"], (wins + draws / 2.0) / 16.0);
}

#[test]
fn with_no_opponent_it_plays_the_ladder() {
    let entries = Sandbox::new().json("eval random --games 2");
    let names: Vec<_> =
        entries.as_array().unwrap().iter().map(|entry| &entry["opponent"]).collect();
    assert_eq!([names[0], names[names.len() - 1]], ["random", "minimax:depth=8"]);
}

#[test]
fn a_model_under_other_rules_draws_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write_model("m.safetensors", "abapa");
    let warned = |rules: &str| {
        let output = sandbox.command(&format!("eval m.safetensors:sims=0 random {rules}")).output();
        String::from_utf8(output.unwrap().stderr).unwrap().contains("warning")
    };
    assert_eq!(
        ["", "--rules abapa:max_capture_pits=9", "--rules awari"].map(warned),
        [false, false, true]
    );
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write_model("m.safetensors", "awale");
    sandbox.write("cut.safetensors", &sandbox.read("m.safetensors")[..5000]);
    sandbox.refuses("eval cut.safetensors", "cut.safetensors: it is cut short");
    sandbox.refuses("eval m.safetensors:simz=3", "did you mean `sims`?");
    sandbox.refuses("eval random greedy --games 0", "`games` must be a whole number from 1");
    sandbox.refuses("eval random greedy --games 99999999999", "`games` must be");
    sandbox.refuses("eval random greedy --threads 0", "--threads");
}
