//! `awale play`, with its input from a file.

mod common;

use std::fs::File;

use common::{Sandbox, succeeded};

fn play(sandbox: &Sandbox, flags: &str, input: impl AsRef<[u8]>) -> String {
    sandbox.write("input", input);
    let mut command = sandbox.command(&format!("play {flags}"));
    succeeded(command.stdin(File::open(sandbox.path("input")).unwrap()).output().unwrap())
}

fn moves(transcript: &str) -> &str {
    transcript.rsplit_once("Moves: ").map_or("", |(_, moves)| moves.trim())
}

#[test]
fn a_whole_game_is_played_and_recorded() {
    let sandbox = Sandbox::new();
    let flags = "minimax:depth=2 --rules awari --side north --seed 1 --ogn log.ogn";
    let transcript = play(&sandbox, flags, "a\nb\nc\nd\ne\nf\n".repeat(200));
    assert!(transcript.contains("South wins"), "{transcript}");

    let replayed = &sandbox.json("replay log.ogn")[0];
    assert_eq!([&replayed["moves"], &replayed["winner"]], [moves(&transcript), "south"]);
    assert_eq!([&replayed["rules"], &replayed["tags"]["North"]], ["awari", "Human"]);
}

#[test]
fn the_board_is_seen_from_the_players_seat() {
    let transcript = play(&Sandbox::new(), "--side north --moves F", "");
    let board = "
     F     E     D     C     B     A
  ╭─────┬─────┬─────┬─────┬─────┬─────╮
  │  ·  │  4  │  4  │  4  │  4  │  4  │  South  0
  ├─────┼─────┼─────┼─────┼─────┼─────┤
  │  5  │  5  │  5  │  5  │  4  │  4  │  North  0  (you)
  ╰─────┴─────┴─────┴─────┴─────┴─────╯
    [a]   [b]   [c]   [d]   [e]   [f]
";
    assert!(transcript.contains(board), "{transcript}");
}

#[test]
fn mistakes_are_forgiven() {
    let long_line = "F".repeat(20_000);
    let input =
        [&b"z\n7\n0\nAB\nudno\n\xFF\n"[..], long_line.as_bytes(), b"\n a \r\n2\nB\n"].concat();
    let transcript = play(
        &Sandbox::new(),
        "minimax:depth=1 --seed 1 --fen 1-1-0-0-0-4-1-1-0-0-0-0-20-20-S",
        input,
    );
    for advice in ["`z` is not a move", "Did you mean `undo`?", "bytes long", "B: the pit is empty"]
    {
        assert!(transcript.contains(advice), "{advice}: {transcript}");
    }
    assert_eq!(moves(&transcript).replace(char::is_lowercase, ""), "AB");
}

#[test]
fn undo_goes_back_to_the_players_turn() {
    let sandbox = Sandbox::new();
    assert_eq!(moves(&play(&sandbox, "random --moves FfBe", "C\nundo\nundo\n")), "Ff");
    let transcript = play(&sandbox, "random --side north --moves F", "undo\n");
    assert!(transcript.contains("no move to take back") && moves(&transcript) == "F");
}

#[test]
fn a_hint_finds_the_winning_move() {
    let sandbox = Sandbox::new();
    sandbox.write_model("model.safetensors", "awale");
    for opponent in ["random", "model.safetensors:sims=0"] {
        let flags = format!("{opponent} --fen 1-0-0-0-0-5-1-2-1-2-1-4-15-16-S");
        let transcript = play(&sandbox, &flags, "hint\n");
        let hints: Vec<&str> = transcript.lines().filter(|line| line.contains('%')).collect();
        assert!(hints.len() == 2 && hints[1].starts_with("  F  100%"), "{transcript}");
        assert!(hints[1].ends_with("wins  <- suggested"));
    }
}

#[test]
fn saving_overwrites_no_other_game() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "kept");
    let input = "A\nsave\nsave absent/game\nB\nsave\nsave notes\nnew\nC\nsave\nquit\nD\n";
    let transcript = play(&sandbox, "random --ogn log.ogn", input);
    assert!(transcript.contains("cannot write"));
    assert_eq!(sandbox.read_text("notes.1"), "kept");

    let [first, mut second] =
        [1, 2].map(|n| sandbox.json(&format!("replay game-{n}.ogn"))[0].take());
    assert_eq!(first["moves"].as_str().unwrap().replace(char::is_lowercase, ""), "AB");
    assert_eq!(second["moves"], moves(&transcript));
    second["game"] = 2.into();
    assert_eq!(sandbox.json("replay log.ogn"), serde_json::json!([first, second]));

    let log = sandbox.read("log.ogn");
    assert!(sandbox.warnings("play --ogn log.ogn").contains("kept as log.1.ogn"));
    assert!(sandbox.read("log.1.ogn") == log);
}

#[test]
fn a_path_is_read_as_a_shell_would() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("home")).unwrap();
    sandbox.write("input", "save \"my game\"\nsave 'a copy'\nsave ~/kept\n");
    let mut command = sandbox.command("play random --moves Ff");
    let home = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
    command.env(home, sandbox.path("home")).stdin(File::open(sandbox.path("input")).unwrap());
    succeeded(command.output().unwrap());
    for file in ["my game", "a copy", "home/kept"] {
        assert!(sandbox.read_text(file).contains("1. F f"), "{file}");
    }
}

#[test]
fn a_new_game_prints_the_moves_of_the_last() {
    let transcript = play(&Sandbox::new(), "random --moves FfBe", "new\n");
    assert!(moves(&transcript).starts_with("FfBe\n"), "{transcript}");
}

#[test]
fn bad_arguments_are_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses("play --side west", "the choices are south, north");
    sandbox.refuses("play minmax", "did you mean `minimax`?");
    sandbox.refuses("play --ogn absent/game", "cannot write absent/game");
}
