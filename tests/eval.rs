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
    sandbox.refuses("eval m.safetensors:sims=0 random --ogn m.safetensors", "would replace");
    sandbox.refuses("eval m.safetensors:simz=3", "did you mean `sims`?");
    sandbox.refuses("eval random greedy --games 0", "`games` must be a whole number from 1");
    sandbox.refuses("eval random greedy --games 99999999999", "`games` must be");
    sandbox.refuses("eval random greedy --threads 0", "--threads");
}

#[test]
fn an_sprt_stops_at_the_same_pair_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let line = "eval minimax:depth=3 minimax:depth=2 --games 2000 --sprt -10,20";
    let alone = sandbox.json(&format!("{line} --threads 1"));
    assert_eq!(alone, sandbox.json(&format!("{line} --threads 4")));
    assert_eq!(alone[0]["sprt"]["accepted"], "H1");
    assert!(alone[0]["sprt"]["llr"].as_f64().unwrap() >= 2.944);
    assert!(alone[0]["games"].as_u64().unwrap() < 2000);

    let line = "eval random greedy --sprt 0,20 --sprt-model normalized";
    assert!(sandbox.run(line).contains("H0 accepted"));
    assert!(sandbox.run(&format!("{line} --games 2")).contains("undecided"));
    for bounds in ["5", "5,5", "10,0", "a,b", "0,nan", "0,inf"] {
        sandbox.refuses(&format!("eval random greedy --sprt {bounds}"), "as in 0,10");
    }
}

#[test]
fn a_clean_sweep_has_a_lower_bound_and_no_upper_one() {
    let (sandbox, line) = (Sandbox::new(), "eval minimax:depth=6 random --games 12");
    let entry = &sandbox.json(line)[0];
    assert!(entry["elo"].is_null() && entry["elo_high"].is_null(), "{entry}");
    assert!(entry["elo_low"].as_f64().unwrap() > 0.0 && entry["los"].as_f64().unwrap() < 1.0);
    assert!(sandbox.run(line).contains("above +"));
}

/// An opponent that never moves. It sends `signal` to the process that started it.
#[cfg(unix)]
fn signalling_engine(sandbox: &Sandbox, signal: &str) -> &'static str {
    let script = format!(
        "while read -r line; do case $line in uci) echo uciok;; isready) echo readyok;;\n\
         go*) kill -{signal} $PPID;; esac; done"
    );
    sandbox.write("engine.sh", script);
    "uci:cmd=sh engine.sh,depth=1"
}

#[cfg(unix)]
#[test]
fn a_killed_match_leaves_the_games_it_played() {
    let sandbox = Sandbox::new();
    let mut eval = sandbox.command("eval greedy random --games 10 --threads 1 --ogn g.ogn");
    let output = eval.arg(signalling_engine(&sandbox, "KILL")).output().unwrap();
    assert_eq!(output.status.code(), None);
    assert_eq!(sandbox.json("replay g.ogn").as_array().unwrap().len(), 10);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_only_whole_games_on_record() {
    let sandbox = Sandbox::new();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" eval greedy random --games 99 --ogn g.ogn";
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(sandbox.path("")).args(["-c", script, env!("CARGO_BIN_EXE_awale")]);
    assert!(!shell.output().unwrap().status.success());
    let games = sandbox.json("replay g.ogn");
    let games = games.as_array().unwrap();
    assert!(games.len().is_multiple_of(2) && games.iter().all(|game| !game["end"].is_null()));
}

#[cfg(unix)]
#[test]
fn an_interrupted_match_or_tournament_reports_the_games_it_played() {
    for command in ["eval", "tournament"] {
        let sandbox = Sandbox::new();
        let line = format!("{command} greedy random --games 10 --threads 1 --json --ogn g.ogn");
        let output =
            sandbox.command(&line).arg(signalling_engine(&sandbox, "INT")).output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let entries: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&entries[0]["games"], &entries[0]["forfeits"]], [10, 0]);
        assert!(entries[2]["elo"].is_null());
        assert_eq!(sandbox.json("replay g.ogn").as_array().unwrap().len(), 10);
    }
}

#[test]
fn the_depth_that_the_openings_needed_is_reported() {
    // One ply gives six openings.
    let line = |games| format!("eval random random --opening-plies 1 --games {games}");
    let plies = [12, 14].map(|games| Sandbox::new().json(&line(games))[0]["opening_plies"].take());
    assert_eq!(plies, [1, 2]);
}
