//! What our engine makes of a GUI's lines.

use awale_arena::{Contender, serve_uci};
use awale_env::Rules;
use awale_env::random::stream;
use rand::RngExt;

fn serve(contender: &Contender, script: &str) -> String {
    let mut output = Vec::new();
    serve_uci(contender, Rules::ABAPA, 0, script.as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

/// The lines without the reports that a slow machine makes on the way.
fn without_progress(output: &str) -> Vec<&str> {
    let is_report = |line: &str| line.starts_with("info depth");
    let mut lines = Vec::from_iter(output.lines().rev());
    lines.dedup_by(|earlier, later| is_report(earlier) && is_report(later));
    lines.into_iter().rev().collect()
}

/// The word after each `key` in the answers to `script`.
fn answers(player: &str, script: &str, key: &str) -> Vec<String> {
    let output = serve(&Contender::load(player).unwrap(), script);
    let lines = without_progress(&output).into_iter();
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    words.windows(2).filter(|pair| pair[0] == key).map(|pair| pair[1].to_owned()).collect()
}

#[test]
fn go_skips_what_it_does_not_know_and_reads_on() {
    for (line, depth) in [
        ("go sideways 7 depth 3", "3"),
        ("hello go depth 3", "3"),
        ("go nodes depth 3", "3"),
        ("go depth 3 movestogo -1 wtime 9999999.5", "3"),
        ("go searchmoves A B depth 3", "3"),
        ("go mate 2", "4"),
        ("go depth", "2"),
    ] {
        let output = serve(&Contender::load("minimax:depth=2").unwrap(), line);
        let answers =
            output.contains(&format!("info depth {depth} ")) && output.contains("bestmove");
        assert!(answers, "{line}: {output}");
    }
}

#[test]
fn every_kind_of_player_keeps_to_searchmoves() {
    let mut script = "position fen 1-0-0-2-0-5-1-2-1-2-1-4-14-15-S\n".to_owned();
    for moves in ["A", "D", "A D", "DA a", "F A D"] {
        script += &format!("go searchmoves {moves}\n");
    }
    script += "go\ngo infinite searchmoves D\n";
    let searchers = ["builtin", "builtin:sims=0", "builtin:search=gumbel", "builtin:level=1"];
    for player in ["random", "greedy", "minimax", "rollout"].iter().chain(&searchers) {
        let best = answers(player, &script, "bestmove").concat();
        assert!(best.starts_with("AD") && !best[2..4].contains('F'), "{player}: {best}");
        // F wins at once.
        assert!(best.ends_with("FFD") || *player == "random", "{player}: {best}");
    }
}

#[test]
fn a_gumbel_player_stays_one_and_obeys_stop() {
    let line = |player, go| answers(player, &format!("position startpos moves FfB\n{go}"), "pv");
    let own = line("builtin:search=gumbel,sims=300", "go");
    assert_eq!(line("builtin:search=gumbel,sims=5", "go nodes 300"), own);
    assert_ne!(line("builtin:sims=300", "go"), own);

    for go in ["go\nstop", "go movetime 5"] {
        let nodes = answers("builtin:search=gumbel,sims=1000000000", go, "nodes");
        assert!(nodes[0].parse::<u64>().unwrap() < 100_000_000);
    }
}

#[test]
fn a_level_is_an_option_that_no_limit_makes_stronger() {
    let top = awale_search::Level::all().last().unwrap().simulations().to_string();
    let script = "setoption name Level value Full\ngo movetime 600000\ngo nodes 9\n\
                  setoption name Level value 0\ngo\n";
    assert_eq!(answers("builtin:sims=33", script, "nodes"), [&top, "9", "33"]);
    assert_eq!(answers("builtin:level=10", "go depth 30", "nodes"), [top]);
    assert_eq!(answers("builtin", "uci", "Level"), ["type"]);
    assert!(answers("greedy", "uci", "Level").is_empty());
}

#[test]
fn any_script_gets_one_answer_to_each_go() {
    let commands = ["go", "go", "position", "setoption name", "stop", "ponderhit", "uci", "x"];
    let words: Vec<&str> = "depth nodes mate movetime wtime binc movestogo searchmoves infinite \
        ponder 0 -1 3 1e999 18446744073709551616 startpos fen moves F Ff é Rules Level value awari \
        0-0-0-0-0-0-0-0-0-0-0-0-24-24-S"
        .split(' ')
        .collect();
    let (rng, greedy) = (&mut stream(0, &[]), Contender::load("greedy").unwrap());
    for _ in 0..300 {
        let mut script = String::new();
        for _ in 0..12 {
            script += commands[rng.random_range(0..commands.len())];
            for _ in 0..rng.random_range(0..5) {
                script.extend([" ", words[rng.random_range(0..words.len())]]);
            }
            script += "\n";
        }
        let count = |text: &str, word| text.lines().filter(|line| line.starts_with(word)).count();
        assert_eq!(count(&serve(&greedy, &script), "bestmove"), count(&script, "go"), "{script}");
    }
}
