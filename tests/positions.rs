//! `awale show` and `awale perft`.

mod common;

use common::Sandbox;
use serde_json::json;

#[test]
fn show_gives_the_position_and_its_result() {
    let sandbox = Sandbox::new();
    let fen = "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S";
    let going = json!({"rules": "abapa", "fen": fen, "legal": "F", "end": null, "winner": null});
    assert_eq!(sandbox.json(&format!("show --rules ABAPA --fen {fen}")), going);

    let line = format!("show --fen {fen} --moves FfAaBbCcDdEe");
    let over = sandbox.json(&line);
    assert_eq!([&over["legal"], &over["end"], &over["winner"]], ["", "cycle", "south"]);
    assert!(sandbox.run(&line).ends_with("South wins 25-23: a position came back\n"));
}

#[test]
fn perft_counts_paths() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("perft 7 --rules abapa")["nodes"], 139157);
    assert_eq!(sandbox.run("perft 0"), "1\n");
    assert_eq!(sandbox.run("perft 13 --fen 0-0-0-0-0-1-0-0-0-0-0-1-24-22-S"), "0\n");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses("show --rules awary", "did you mean `awari`?");
    sandbox.refuses("show --moves AaA", "`A` at ply 3");
    sandbox.refuses("show --fen -1-4", "impossible position");
    sandbox.refuses("perft 1000", "0..=64");
}
