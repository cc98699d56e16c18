//! `awale solve`, `awale accuracy` and the `table=FILE` option.

mod common;

use std::process::Stdio;
use std::time::Duration;

use common::Sandbox;
use serde_json::json;

#[test]
fn solve_reports_exact_values_only() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("solve --seeds 1 --rules awari --out split");
    let bin =
        |seeds, value, positions| json!({"seeds": seeds, "value": value, "positions": positions});
    assert_eq!(report["histogram"], json!([bin(0, 0, 1), bin(1, -1, 7), bin(1, 1, 5)]));
    assert_eq!(sandbox.json("solve --seeds 1 --rules awari --out split"), report);

    let report = sandbox.json("solve --seeds 7 --out bounds");
    let bins = report["histogram"].as_array().unwrap().iter();
    let exact: f64 = bins.map(|bin| bin["positions"].as_f64().unwrap()).sum();
    let [boards, share] = ["boards", "exact_share"].map(|key| report[key].as_f64().unwrap());
    assert!(exact < boards && exact == (share * boards).round());
    assert!((share..1.0).contains(&report["decided_share"].as_f64().unwrap()));
}

#[test]
fn a_killed_solve_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let solve = "solve --seeds 11 --rules awari --out";
    sandbox.run(&format!("{solve} whole"));
    for bytes in [0, 50_000, 600_000] {
        let mut command = sandbox.command(&format!("{solve} killed"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let draft = sandbox.path("killed.partial");
        while !draft.metadata().is_ok_and(|m| m.len() >= bytes)
            && child.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    sandbox.run(&format!("{solve} killed --threads 3"));
    assert!(sandbox.read("killed") == sandbox.read("whole"));
}

#[test]
fn players_use_a_table_and_are_measured_by_it() {
    let sandbox = Sandbox::new();
    sandbox.run("solve --seeds 9 --rules awari --out t");
    sandbox.write_model("m.safetensors", "awari");
    let measure =
        |player: &str| sandbox.json(&format!("accuracy {player} --table t --positions 60"));
    let (bare, advised) =
        (measure("m.safetensors:sims=0"), measure("m.safetensors:sims=4,table=t"));
    assert_eq!((&advised["positions"], &advised["accuracy"]), (&60.into(), &1.0.into()));
    assert!(bare["accuracy"].as_f64() < bare["accuracy_high"].as_f64());
    assert!(bare["accuracy_high"].as_f64() < advised["accuracy_low"].as_f64());
    assert!(bare["value_error"].is_f64() && measure("greedy")["value_error"].is_null());

    assert!(sandbox.run("eval minimax:depth=2,table=t greedy --games 2").contains("rules awari"));
    let both = "is for the rules `awari`, not `abapa`";
    sandbox.refuses("eval minimax:table=t greedy --rules abapa", both);
    sandbox.refuses("accuracy greedy --table t --rules abapa", both);
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve --seeds 48 --out t", "its 1399358844975 boards need 2.8 TB on the disk");
    sandbox.refuses("solve --seeds 96 --rules awale:seeds_per_pit=8 --out t", "seeds would fit");
    sandbox.refuses("solve --seeds 13 --rules awale:seeds_per_pit=1 --out t", "has 12");
    sandbox.refuses("solve --seeds 2 --out absent/t", "cannot write the table absent/t");
    sandbox.refuses("solve --seeds 2 --out ./", "cannot write the table");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 0);

    sandbox.run("solve --seeds 0 --out t");
    sandbox.write("cut", &sandbox.read("t")[..260]);
    sandbox
        .refuses("accuracy random --table cut", "it has 260 bytes, and a table of 0 seeds has 264");
    sandbox.refuses("eval minimax:table=cut", "cut short");
    sandbox.refuses("eval minimax:table=absent", "there is no such file");
    sandbox.refuses("eval minimax:tabel=t", "did you mean `table`?");
    sandbox.refuses("accuracy random --table t --positions 0", "`positions` must be");
    sandbox.refuses("accuracy random --table t", "solve a table with more seeds");
}
