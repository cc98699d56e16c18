//! The shipped models.

mod common;

use awale_net::Model;
use common::Sandbox;

#[test]
fn each_preset_has_its_own_small_model_that_beats_minimax() {
    let sandbox = Sandbox::new();
    for preset in ["awale", "abapa", "awari"] {
        sandbox.run(&format!("export builtin --rules {preset} --format safetensors --out m"));
        let bytes = sandbox.read("m");
        let model = Model::from_bytes(&bytes).unwrap();
        assert!(model.rules().to_string() == preset && model.shape().has_forecast());
        assert!(bytes.len() <= 1_500_000);
        let result = sandbox.json(&format!("eval builtin:sims=0 minimax:depth=4 --rules {preset}"));
        assert!(result[0]["score"].as_f64().unwrap() > 0.75, "{result}");
    }
}

#[test]
fn it_tells_a_dead_draw_from_a_sharp_fight_and_knows_the_score() {
    let sandbox = Sandbox::new();
    let ending = |fen: &str| {
        let found = sandbox.json(&format!("analyze builtin:sims=0 --rules abapa --fen {fen}"));
        for view in found["moves"].as_array().unwrap().iter().chain([&found]) {
            let [win, draw, loss, value] =
                ["win", "draw", "loss", "value"].map(|key| view[key].as_f64().unwrap());
            assert!((win + draw + loss - 1.0).abs() < 1e-5 && (win - loss - value).abs() < 1e-5);
        }
        ["draw", "lead"].map(|key| found[key].as_f64().unwrap())
    };
    let [dead, open, ahead] = [
        "1-0-0-0-0-0-1-0-0-0-0-0-23-23-S",
        "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S",
        "3-3-3-3-3-3-3-3-3-3-3-3-12-0-S",
    ]
    .map(ending);
    assert!(dead[0] > 0.8 && dead[1].abs() < 0.5, "{dead:?}");
    assert!(open[0] < 0.5 && open[1].abs() < 3.0, "{open:?}");
    assert!(ahead[0] < 0.1 && ahead[1] > 6.0, "{ahead:?}");
}

#[test]
fn a_majority_is_a_proven_win_where_play_goes_on() {
    let position = "--rules abapa:stop_at_majority=false --fen 0-0-0-0-1-6-1-1-2-1-4-4-26-2-S";
    for player in ["builtin", "builtin:ms=5", "builtin:sims=0", "builtin --every-move"] {
        let found = Sandbox::new().json(&format!("analyze {player} {position}"));
        assert!(
            found["verdict"] == "win" && found["value"] == 1.0 && found["win"] == 1.0,
            "{found}"
        );
        assert!((15.0..30.0).contains(&found["lead"].as_f64().unwrap()), "{found}");
    }
}

#[test]
fn a_move_that_ends_the_game_with_the_largest_lead_is_the_best() {
    let position = "--rules awale:stop_at_majority=false --fen 0-0-0-1-3-1-1-0-0-0-0-0-27-15-S";
    for more in ["", "--every-move"] {
        let found = Sandbox::new().json(&format!("analyze builtin {position} {more}"));
        assert!(found["best"] == "F" && found["lead"] == 18.0, "{found}");
    }
}

/// `experiments/levels.py` also plays the top levels, which take too long for a test.
#[test]
fn the_first_level_is_hardly_better_than_chance_and_the_next_each_beat_the_one_below() {
    let sandbox = Sandbox::new();
    for preset in ["awale", "abapa", "awari"] {
        let score = |level: u8, opponent: &str| {
            let line =
                format!("eval builtin:level={level} {opponent} --rules {preset} --games 150");
            sandbox.json(&line)[0]["score"].as_f64().unwrap()
        };
        assert!(score(1, "random") < 0.68, "{preset}");
        for level in 2..=7 {
            let score = score(level, &format!("builtin:level={}", level - 1));
            assert!((0.6..=0.95).contains(&score), "{preset}, level {level}: {score}");
        }
    }
}

#[test]
fn it_follows_the_rules_in_force_and_warns_of_a_variant() {
    let sandbox = Sandbox::new();
    sandbox.write_model("m.safetensors", "awari");
    let notes = |line: &str| {
        let output = sandbox.command(&format!("eval builtin:sims=0 {line} --games 2")).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert_eq!(notes("m.safetensors:sims=0"), "");
    let warning = notes("random --rules abapa:cycle=split");
    assert!(
        warning.contains("trained under the rules `abapa`, not `abapa:cycle=split`"),
        "{warning}"
    );
}
