//! `awale uci`, driven as a GUI drives it.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use common::Sandbox;

const WIN_IN_ONE: &str = "position fen 1-0-0-0-0-5-1-2-1-2-1-4-15-16-S";

struct Gui {
    engine: Child,
    lines: Receiver<String>,
    _sandbox: Sandbox,
}

impl Gui {
    fn start(arguments: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write_model("m.safetensors", "abapa");
        let mut command = sandbox.command(&format!("uci {arguments}"));
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(engine.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { engine, lines, _sandbox: sandbox }
    }

    /// Sends `commands`, and gives the lines up to the first that starts with `last`.
    fn ask(&mut self, commands: impl AsRef<[u8]>, last: &str) -> Vec<String> {
        self.engine
            .stdin
            .as_ref()
            .unwrap()
            .write_all(&[commands.as_ref(), b"\n"].concat())
            .unwrap();
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines.push(self.lines.recv_timeout(Duration::from_secs(60)).expect(last));
            assert!(!lines[lines.len() - 1].trim().is_empty(), "a blank line ends Auale's reader");
        }
        lines
    }

    /// The last `info` line of a search and its move, with which the `pv` must begin.
    fn search(&mut self, commands: &str) -> (String, String) {
        let lines = self.ask(commands, "bestmove");
        let [.., info, answer] = &lines[..] else { panic!("no info line: {lines:?}") };
        let best = word_after(answer, "bestmove");
        assert!(word_after(info, "pv").starts_with(best), "{lines:?}");
        (info.clone(), best.to_owned())
    }

    fn assert_still_thinking(&mut self) {
        std::thread::sleep(Duration::from_millis(150));
        let lines = self.ask("isready", "readyok");
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{lines:?}");
    }

    /// Closes the input, and gives what the engine says before it ends.
    fn hang_up(mut self) -> Vec<String> {
        assert!(self.engine.wait().unwrap().success());
        self.lines.iter().filter(|line| line != "info string still searching").collect()
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}

fn word_after<'a>(line: &'a str, key: &str) -> &'a str {
    line.split(' ').skip_while(|&word| word != key).nth(1).expect(key)
}

#[test]
fn a_session_of_auale() {
    let mut gui = Gui::start("m.safetensors");
    assert!(gui.ask("uci", "uciok")[0].starts_with("id name Awale"));
    let setup =
        "setoption name OwnBook value false\r\nsetoption name EngineTurn value north\nucinewgame";
    assert_eq!(gui.ask(format!("{setup}\n\nisready"), "readyok"), ["readyok"]);

    let (info, best) = gui.search("position startpos moves FfB\ngo depth 4 movetime 60000");
    assert!("abcde".contains(&best) && word_after(&info, "nodes") == "64", "{info}");
    gui.ask("position startpos moves F f B e\ngo ponder", "info depth");
    gui.assert_still_thinking();
    assert!("ABCDEF".contains(&gui.search("stop").1));
    assert_eq!(gui.search(&format!("{WIN_IN_ONE}\ngo movetime 10")).1, "F");
    assert_eq!(gui.ask(format!("{WIN_IN_ONE} moves F\ngo depth 1"), "bestmove"), ["bestmove 0000"]);
    gui.search("position startpos\ngo infinite\nquit");
    assert!(gui.engine.wait().unwrap().success());
}

#[test]
fn the_limits_of_go_replace_the_players() {
    let mut gui = Gui::start("minimax:depth=3");
    assert_eq!(word_after(&gui.search("go").0, "depth"), "3");
    assert_eq!(word_after(&gui.search("go depth 5").0, "depth"), "5");
    // South takes 6 seeds from a level position.
    let (info, best) = gui.search("position fen 1-0-0-0-0-14-2-1-1-0-3-0-13-13-S\ngo depth 1");
    assert_eq!((word_after(&info, "cp"), best.as_str()), ("600", "F"));
    gui.search("position startpos moves F\ngo wtime 999999999 btime 90 winc 0 binc 0 movestogo 2");
    gui.search("go wtime 999999999 btime -5");
    gui.search("go depth 99999999999 movetime 0");

    let mut gui = Gui::start("m.safetensors:sims=0");
    assert_eq!(word_after(&gui.search("go nodes 77").0, "nodes"), "77");
}

#[test]
fn an_endless_search_waits_even_when_it_has_its_answer() {
    for player in ["greedy", "minimax", "m.safetensors"] {
        let mut gui = Gui::start(player);
        gui.ask(format!("{WIN_IN_ONE}\ngo infinite"), "info");
        gui.assert_still_thinking();
        assert_eq!(gui.search("stop").1, "F");

        gui.ask("position startpos\ngo ponder depth 2", "info");
        gui.assert_still_thinking();
        gui.search("ponderhit");
        assert_eq!(gui.ask("stop\nisready", "readyok"), ["readyok"]);
    }
}

#[test]
fn a_bad_line_is_explained_and_changes_nothing() {
    let mut gui = Gui::start("minimax");
    gui.ask(format!("{WIN_IN_ONE} moves A\nisready"), "readyok");
    let endless = "x".repeat(3 << 20);
    for line in [
        "ponderhit".as_bytes(),
        b"setoption",
        b"setoption name Rules value kalah",
        b"setoption name OwnBook value perhaps",
        b"\xFF\xFE\x00\x1C",
        endless.as_bytes(),
    ] {
        let lines = gui.ask([line, b"\nisready"].concat(), "readyok");
        assert!(lines.len() == 2 && lines[0].starts_with("info string "), "{lines:?}");
    }
    assert!("abcdef".contains(&gui.search("go depth 1").1));
}

#[test]
fn a_refused_position_gets_no_move() {
    let mut gui = Gui::start("minimax");
    for line in ["position startpos moves FfF", "position fen 1-2-3", "position"] {
        gui.search("position startpos\ngo depth 1");
        let lines = gui.ask(format!("{line}\ngo depth 1"), "bestmove");
        assert!(
            lines[0].starts_with("info string ") && lines[lines.len() - 1] == "bestmove 0000",
            "{lines:?}"
        );
    }
}

#[test]
fn the_rules_can_be_set_and_are_abapa_for_the_shipped_model() {
    assert!(Gui::start("").ask("uci", "uciok").iter().any(|line| line.ends_with("default abapa")));
    let mut gui = Gui::start("greedy --rules awale");
    let search = "position fen 1-0-0-0-0-5-1-2-1-2-1-12-11-12-S\ngo";
    assert_eq!(word_after(&gui.search(search).0, "cp"), "900");
    let (info, _) = gui.search(&format!("setoption name rules value abapa\n{search}"));
    assert_eq!(word_after(&info, "cp"), "1100");
}

#[test]
fn a_proven_end_is_a_mate() {
    for player in ["minimax", "builtin", "builtin:threads=2"] {
        let mut gui = Gui::start(player);
        assert_eq!(word_after(&gui.search(&format!("{WIN_IN_ONE}\ngo depth 9")).0, "mate"), "1");
        let lost = "position fen 0-0-0-0-0-1-0-0-0-0-0-1-22-24-S\ngo depth 14";
        assert_eq!(word_after(&gui.search(lost).0, "mate"), "-6", "{player}");
    }
}

#[test]
fn several_lines_on_several_threads_are_told_as_the_search_goes() {
    let mut gui = Gui::start("builtin");
    let options = [("Threads", "3"), ("Hash", "1"), ("MultiPV", "2"), ("UCI_ShowWDL", "true")];
    let options = options.map(|(name, value)| format!("setoption name {name} value {value}\n"));
    let first = gui.ask(options.concat() + "go movetime 600000", "info depth").remove(0);
    let lines = gui.ask("stop", "bestmove");
    let [.., best, second, answer] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!([&first, best, second].map(|line| word_after(line, "multipv")), ["1", "1", "2"]);
    let [best_move, second_move] = [best, second].map(|line| &word_after(line, "pv")[..1]);
    assert!(best_move == word_after(answer, "bestmove") && best_move != second_move);
    for line in [best, second] {
        let chances = line.split(' ').skip_while(|&word| word != "wdl").skip(1).take(3);
        assert_eq!(chances.map(|word| word.parse::<u32>().unwrap()).sum::<u32>(), 1000);
    }
}

#[test]
fn the_score_is_the_model_s_own_lead() {
    let view = Sandbox::new().json("analyze builtin:sims=200 --rules abapa --moves Aa");
    let (info, _) = Gui::start("").search("position startpos moves Aa\ngo nodes 200");
    let lead = word_after(&info, "cp").parse::<f64>().unwrap() / 100.0;
    assert!((lead - view["lead"].as_f64().unwrap()).abs() < 0.2, "{info} {view}");
}

#[test]
fn a_piped_script_gets_an_answer_to_every_search() {
    let mut gui = Gui::start("minimax");
    gui.ask("isready\ngo depth 7\nposition startpos moves F\ngo depth 6\ngo infinite", "readyok");
    let lines = gui.hang_up();
    let answers = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
    let depths = Vec::from_iter(answers.map(|pair| word_after(&pair[0], "depth")));
    assert!(matches!(depths[..], ["7", "6", _]), "{lines:?}");
}

#[test]
fn a_search_does_not_outlive_its_gui() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("uci minimax");
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(engine.stdout.take());
    engine.stdin.take().unwrap().write_all(b"go depth 60\ngo movetime 9999999\n").unwrap();
    let (mut gui, start) = (Gui { engine, lines: channel().1, _sandbox: sandbox }, Instant::now());
    while gui.engine.try_wait().unwrap().is_none() {
        assert!(start.elapsed() < Duration::from_secs(30), "the engine is still searching");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn each_line_keeps_its_own_lead_in_a_full_tree() {
    let options = "setoption name MultiPV value 6\nsetoption name Hash value 1";
    let lines = Gui::start("").ask(format!("{options}\ngo nodes 50000"), "bestmove");
    let leads = lines.iter().rev().skip(1).take(6).map(|line| word_after(line, "cp"));
    assert_eq!(std::collections::HashSet::<_>::from_iter(leads).len(), 6, "{lines:?}");
}
