//! `awale tournament`.

mod common;

use common::Sandbox;
use serde_json::Value;

fn players(rows: &Value) -> Vec<String> {
    let name = |row: &Value| row["player"].as_str().unwrap().replace('\\', "/");
    rows.as_array().unwrap().iter().map(name).collect()
}

#[test]
fn players_are_ranked_on_the_scale_of_the_anchor() {
    let (sandbox, line) = (Sandbox::new(), "tournament random minimax:depth=3 greedy --games 60");
    let rows = sandbox.json(&format!("{line} --threads 1"));
    assert_eq!(rows, sandbox.json(&format!("{line} --threads 3")));
    assert_eq!(players(&rows), ["minimax:depth=3", "greedy", "random"]);
    let elo = |rows: &Value, rank: usize, key: &str| rows[rank][key].as_f64().unwrap();
    assert!(elo(&rows, 2, "elo") == 0.0 && elo(&rows, 1, "elo_low") > 0.0);
    assert_eq!([&rows[0]["games"], &rows[0]["results"][1]["games"]], [120, 60]);

    let shifted = sandbox.json(&format!("{line} --anchor Greedy --csv table.csv"));
    assert!((elo(&shifted, 2, "elo_high") + elo(&rows, 1, "elo_low")).abs() < 1e-6);
    let csv = sandbox.read_text("table.csv");
    assert!(csv.starts_with("player,elo,elo_low,elo_high,random,minimax:depth=3,greedy\n"));
    let score = rows[1]["results"][0]["score"].as_f64().unwrap();
    assert!(csv.contains(&format!("\ngreedy,0.00,0.00,0.00,{score:.4},")), "{csv}");
    assert!(sandbox.run(line).contains("2. greedy"));
}

#[test]
fn a_run_stands_for_its_checkpoints() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("run/checkpoints/state")).unwrap();
    let checkpoint = |number: u32| format!("run/checkpoints/iteration-{number:06}.safetensors");
    [1, 2, 3].into_iter().for_each(|number| sandbox.write_model(&checkpoint(number), "abapa"));
    sandbox.write("run/checkpoints/notes.txt", "");
    sandbox.write_model("run/model.safetensors", "abapa");
    let field = |words: &str| {
        let mut players = players(&sandbox.json(&format!("tournament {words} --games 2")));
        players.sort();
        players
    };

    assert_eq!(field("run:sims=0"), [1, 2, 3].map(|number| checkpoint(number) + ":sims=0"));
    assert_eq!(field("run:sims=0 random"), ["random", "run:sims=0"]);
    assert_eq!(field("run/checkpoints:sims=0 random --anchor iteration-000002").len(), 4);
    assert_eq!(
        field("run:sims=0 random --checkpoints --every 3")[1..],
        [checkpoint(3) + ":sims=0"]
    );
    sandbox.write_model("run/model.safetensors", "awari");
    assert_eq!(field("run:sims=0")[3], "run/model.safetensors:sims=0");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses("tournament random", "two players or more");
    sandbox.refuses("tournament .", "holds no checkpoints");
    sandbox.refuses("tournament random greedy --anchor gredy", "did you mean `greedy`?");
    sandbox.refuses("tournament random greedy --games 0", "`games` must be");
    sandbox.refuses("tournament random minimax:depth=30 --csv .", "cannot write .");
    sandbox.refuses("tournament random greedy --csv out --ogn ./out", "would replace ./out");
    sandbox.refuses(&format!("tournament {}", "random ".repeat(501)), "500 players");
}

#[test]
fn thinning_without_checkpoints_is_refused() {
    Sandbox::new().refuses("tournament random greedy --every 2", "--every does nothing");
}
