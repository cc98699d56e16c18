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

#[test]
fn each_opening_of_a_file_is_played_from_both_sides_in_turn() {
    let (sandbox, fen) = (Sandbox::new(), "1-0-0-2-0-5-1-2-1-2-1-4-14-15-N");
    sandbox.write("book", format!("FfB\n{fen}\n"));
    for command in ["eval", "tournament"] {
        sandbox.run(&format!("{command} random greedy --games 6 --openings book --ogn {command}"));
        let games = sandbox.json(&format!("replay {command}"));
        for (index, game) in games.as_array().unwrap().iter().enumerate() {
            let is_line = game["moves"].as_str().unwrap().starts_with("FfB");
            assert_eq!((is_line, game["start"] == fen), (index / 2 != 1, index / 2 == 1));
        }
        assert_eq!(games[4]["tags"]["South"], games[5]["tags"]["North"]);
    }
    sandbox.write("book", "FfF");
    sandbox.refuses("eval random greedy --openings book", "book: game 1");
}

#[test]
fn games_that_repeat_do_not_narrow_the_interval() {
    let sandbox = Sandbox::new();
    sandbox.write("book", "Aa\nBb\nCc\nDd\nEe\nFf\n");
    sandbox.write_model("m", "awale");
    let interval = |games: u32| {
        let result =
            sandbox.json(&format!("eval builtin:sims=0 m:sims=0 --openings book --games {games}"));
        result[0]["elo_low"].as_f64().unwrap()
    };
    assert!((interval(12) - interval(120)).abs() < 1e-6);
}

#[test]
fn the_sides_the_length_and_the_lead_are_those_of_the_games() {
    let sandbox = Sandbox::new();
    let result = &sandbox.json("eval greedy random --games 20 --opening-plies 0 --ogn games")[0];
    let (games, mut totals) = (sandbox.json("replay games"), [0.0; 4]);
    for game in games.as_array().unwrap() {
        let fen = Vec::from_iter(game["fen"].as_str().unwrap().split('-'));
        let lead = fen[12].parse::<f64>().unwrap() - fen[13].parse::<f64>().unwrap();
        let own = if game["tags"]["South"] == "greedy" { lead } else { -lead };
        let plies = game["moves"].as_str().unwrap().len() as f64;
        let figures = [f64::from(lead > 0.0), f64::from(lead < 0.0), plies / 20.0, own / 20.0];
        totals = std::array::from_fn(|at| totals[at] + figures[at]);
    }
    for (name, total) in ["south_wins", "north_wins", "mean_plies", "mean_lead"].iter().zip(totals)
    {
        assert!((result[name].as_f64().unwrap() - total).abs() < 1e-9, "{name}");
    }
    assert_eq!(result["opening_plies"], 0);
}
