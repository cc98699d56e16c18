//! `learner.data`, on files of self-play and on game records.

mod common;

use common::Sandbox;

/// The small batch gives even a small file more steps than the warm-up takes.
const ALONE: &str = "iterations = 4\nnetwork.hidden = [32]\nself_play.games = 0\n\
                     learner.batch_size = 256\n\
                     learner.data = ['games']\nevaluation = { every = 0, final_games = 0 }\n";

fn with_games(command: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("alone.toml", ALONE);
    sandbox.run(&format!("{command} games"));
    sandbox
}

#[test]
fn any_player_teaches_by_its_self_play_or_by_its_records() {
    for command in [
        "self-play minimax:depth=3 --games 200 --out",
        "self-play builtin --games 100 --out",
        "eval minimax:depth=3 minimax:depth=2 --games 300 --ogn",
    ] {
        let sandbox = with_games(command);
        sandbox.run("train alone.toml --out R");
        let result = &sandbox.json("eval R:sims=0 random --games 200")[0];
        assert!(result["score"].as_f64().unwrap() > 0.85, "{command}: {result}");
    }
}

#[test]
fn a_teacher_s_file_does_not_depend_on_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        with_games(&format!("self-play rollout:sims=5 --games 7 --threads {threads} --out"))
    });
    assert!(one.read("games") == three.read("games"));
}

#[test]
fn a_run_repeats_and_resumes_and_notices_a_changed_file() {
    for more in ["", "--set self_play.games=4", "--set replay.max_samples=500"] {
        let sandbox = with_games("self-play greedy --games 30 --out");
        sandbox.run(&format!("train alone.toml --out whole --threads 1 {more}"));
        sandbox.run(&format!("train alone.toml --out R --set max_seconds=1e-9 {more}"));
        let resume = "train --out R --resume --set max_seconds=0";

        let games = sandbox.read("games");
        sandbox.run("self-play greedy --games 30 --seed 1 --out games");
        sandbox.refuses(resume, "games: it has changed");
        sandbox.write("games", games);
        sandbox.run(resume);
        assert!(sandbox.read("R/model.safetensors") == sandbox.read("whole/model.safetensors"));
    }
}

#[test]
fn no_more_positions_are_held_than_the_window_allows() {
    let sandbox = with_games("self-play random --games 50 --out");
    let warnings = sandbox.warnings("train alone.toml --out R --set replay.max_samples=300");
    assert!(warnings.contains("room for 300 of"), "{warnings}");
}

#[test]
fn a_foreign_or_damaged_file_is_refused_by_name() {
    for command in ["self-play greedy --games 4 --out", "eval greedy random --games 4 --ogn"] {
        let sandbox = with_games(command);
        sandbox.refuses("train alone.toml --out R --set rules=awari", "games: ");
        sandbox.refuses("train alone.toml --out R --set rules=awari", "`awari`");
        let mut bytes = sandbox.read("games");
        let place = bytes.len() - 40;
        bytes[place] ^= 0x40;
        for damaged in [&bytes[..], &bytes[..bytes.len() / 3], b"FfBe", b""] {
            sandbox.write("games", damaged);
            sandbox.refuses("train alone.toml --out R", "games");
        }
        sandbox.write_model("games", "awale");
        sandbox.refuses("train alone.toml --out R", "games");
        sandbox.refuses("train alone.toml --out R --set learner.data=absent", "absent");
        sandbox.refuses("train alone.toml --out R --set learner.data=[]", "only with files");
        assert!(!sandbox.path("R/model.safetensors").exists());
    }
}
