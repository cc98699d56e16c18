//! The `uci:` player, against our own engine and against faulty ones.
#![cfg(unix)]

mod common;

use std::process::{Command, Stdio};

use common::{Sandbox, eventually, refused, succeeded};
use serde_json::{Value, json};

const AWALE: &str = env!("CARGO_BIN_EXE_awale");

/// Writes an engine that logs what it hears and does `on_go`. It has a child, as launchers do.
fn write_engine(sandbox: &Sandbox, on_go: &str) {
    let script = format!(
        "sleep 300 >/dev/null 2>&1 &\necho $$ $! >>pids\n\
         while read -r line; do echo \"$line\" >>heard; case $line in\n\
         uci) echo 'option name OwnBook type check default true'\n\
         echo 'option name Hash type spin default 8 min 1 max 64'\n\
         echo 'option name Book File type string default a'; echo uciok;;\n\
         isready) echo readyok;;\ngo*) {on_go};;\nesac; done\n"
    );
    sandbox.write("engine.sh", script);
}

fn eval(sandbox: &Sandbox, players: [&str; 2], flags: &str) -> (Value, String) {
    let output = sandbox.command(&format!("eval --json {flags}")).args(players).output().unwrap();
    let warnings = String::from_utf8(output.stderr.clone()).unwrap();
    (serde_json::from_str::<Value>(&succeeded(output)).unwrap()[0].take(), warnings)
}

fn assert_all_gone(sandbox: &Sandbox) {
    for pid in sandbox.read_text("pids").split_whitespace() {
        // An orphan stays a zombie where nothing collects it, as in many containers.
        let stat = || std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let probe = || Command::new("sh").args(["-c", "kill -0 $0", pid]).output();
        let exists = || probe().unwrap().status.success();
        eventually("an engine was left running", || !exists() || stat().contains(") Z "));
    }
}

#[test]
fn our_own_engine_plays_whole_games_under_the_rules_of_the_match() {
    let engine = format!("uci:cmd='{AWALE}' uci minimax,depth=4");
    // Which engine gets which game varies, and its chance with it: so the games are many.
    let flags = "--games 60 --threads 2 --rules awari:seeds_per_pit=3";
    let (entry, warnings) = eval(&Sandbox::new(), [&engine, "random"], flags);
    assert_eq!((&entry["forfeits"], warnings.as_str()), (&json!(0), ""));
    assert!(entry["score"].as_f64().unwrap() > 0.7);

    let sandbox = Sandbox::new();
    let mut analyze = sandbox.command("analyze --json --fen 1-0-0-0-0-14-2-1-1-0-3-0-13-13-S");
    let output =
        analyze.arg(format!("uci:cmd=\"'{AWALE}' uci minimax:depth=9,ms=9\",depth=1")).output();
    let view: Value = serde_json::from_str(&succeeded(output.unwrap())).unwrap();
    assert_eq!([&view["pv"], &view["lead"]], [&json!("F"), &json!(6.0)]);
}

#[test]
fn a_faulty_engine_forfeits_is_restarted_and_is_never_left_running() {
    for (on_go, limit, reason) in [
        ("echo 'out of luck' >&2; exit 3", "", "after saying `out of luck`"),
        // This bounds the start too, which a busy machine can hold up.
        ("sleep 300", ",timeout=5000", "gave no `bestmove`"),
        ("yes info depth 1", ",timeout=60000", "flooded"),
        ("yes | tr -d '\\n'", ",timeout=60000", "flooded"),
        ("echo bestmove G", "", "illegal move `G`"),
        ("echo bestmove 0000", "", "illegal move `0000`"),
    ] {
        let sandbox = Sandbox::new();
        write_engine(&sandbox, on_go);
        let engine = format!("uci:cmd=sh engine.sh,ms=1{limit}");
        let (entry, warnings) = eval(&sandbox, ["random", &engine], "--games 2 --ogn g.ogn");
        let counts = [&entry["wins"], &entry["opponent_forfeits"], &entry["forfeits"]];
        assert_eq!(counts, [2, 2, 0], "{on_go}");
        assert!(warnings.contains(reason), "{on_go}: {warnings}");
        assert_eq!(sandbox.read_text("pids").lines().count(), 2);
        assert!(sandbox.run("replay g.ogn").contains("south forfeits"));
        assert_all_gone(&sandbox);
    }
}

#[test]
fn an_engine_hears_its_options_its_side_and_its_limits() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "echo bestmove none");
    let engine =
        "uci:cmd=sh engine.sh,depth=12,nodes=1000,ms=50,OPTION.ownbook=false,option.Hsah=8";
    let (_, warnings) = eval(&sandbox, [engine, "random"], "--games 2 --opening-plies 0");
    assert!(
        warnings.contains("no option `Hsah`") && warnings.contains("--rules abapa"),
        "{warnings}"
    );
    let heard = sandbox.read_text("heard");
    let first_game = "uci\nsetoption name OwnBook value false\nsetoption name Hsah value 8\n\
        setoption name EngineTurn value south\nucinewgame\nisready\n\
        position startpos\ngo nodes 1000 movetime 50 depth 12\n";
    assert!(heard.starts_with(first_game), "{heard}");
    assert!(
        heard.contains("EngineTurn value north\nucinewgame\nisready\nposition startpos moves ")
    );
}

#[test]
fn an_engine_goes_when_the_match_is_killed() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "touch thinking; sleep 300");
    let mut command = sandbox.command("eval random --games 2");
    command.arg("uci:cmd=sh engine.sh,depth=1").stderr(Stdio::null());
    let mut running = command.spawn().unwrap();
    eventually("the engine never began", || sandbox.path("thinking").exists());
    running.kill().unwrap();
    running.wait().unwrap();
    assert_all_gone(&sandbox);
}

#[test]
fn an_engine_that_is_stopped_with_its_children_times_out_and_goes() {
    let sandbox = Sandbox::new();
    // The system does the same to them all when one reads the terminal.
    write_engine(&sandbox, "kill -s STOP 0");
    let mut command = sandbox.command("analyze");
    command.arg("uci:cmd=sh engine.sh,ms=1,timeout=5000").stderr(Stdio::piped());
    let mut running = command.spawn().unwrap();
    eventually("it waited for the engine for ever", || running.try_wait().unwrap().is_some());
    assert!(refused(running.wait_with_output().unwrap()).contains("gave no `bestmove`"));
    assert_all_gone(&sandbox);
}

#[test]
fn a_command_that_is_no_engine_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.refuses("eval random uci:ms=5", "needs its command");
    sandbox.refuses("eval random uci:cmd=./absent", "`./absent` could not be started");
    sandbox.refuses("eval random uci:cmd=true", "must run a UCI engine");
    sandbox.refuses("eval random uci:cmd=cat,timeout=50", "gave no `uciok`");
    sandbox.refuses("eval random uci:cmd=cat,dept=3", "did you mean `depth`?");
}

#[test]
fn forfeits_show_in_the_tables() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "echo bestmove none");
    let table = |command: &str| {
        let mut command = sandbox.command(&format!("{command} random --games 2"));
        succeeded(command.arg("uci:cmd=sh engine.sh,ms=1").output().unwrap())
    };
    assert!(table("eval").contains("2 (2 by forfeit)"));
    assert!(
        table("tournament").lines().any(|l| l.starts_with("player") && l.contains("forfeited"))
    );
}

#[test]
fn an_outside_engine_keeps_to_searchmoves_without_hearing_of_it() {
    let engine = awale_arena::Contender::load(&format!("uci:cmd='{AWALE}' uci minimax,depth=2"));
    let script =
        "position fen 1-0-0-2-0-5-1-2-1-2-1-4-14-15-S\ngo searchmoves D\ngo searchmoves F A";
    let (rules, mut output) = (awale_env::Rules::ABAPA, Vec::new());
    awale_arena::serve_uci(&engine.unwrap(), rules, 0, script.as_bytes(), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    let best: Vec<_> = output.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect();
    assert!(best[0].starts_with("D ponder") && best[1] == "F", "{output}");
}

#[test]
fn an_option_gets_only_a_value_that_the_engine_offers() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "echo bestmove F");
    let analyze = |option: &str| {
        let engine = format!("uci:cmd=sh engine.sh,ms=1,option.{option}");
        sandbox.command("analyze --json").arg(engine).output().unwrap()
    };
    assert!(refused(analyze("hash=65")).contains("from 1 to 64"));
    assert!(refused(analyze("ownbook=maybe")).contains("true, false"));
    let view: Value = serde_json::from_str(&succeeded(analyze("book file="))).unwrap();
    assert!(view["value"].is_null() && view["best"] == "F");
    assert!(sandbox.read_text("heard").contains("setoption name Book File value <empty>\n"));
}

#[test]
fn an_engine_hears_the_clocks_and_forfeits_when_its_flag_falls() {
    let sandbox = Sandbox::new();
    write_engine(&sandbox, "sleep 1; echo bestmove F");
    let players = ["uci:cmd=sh engine.sh,tc=0.5+0.25", "minimax:tc=600+1,depth=1"];
    let (entry, warnings) = eval(&sandbox, players, "--games 2 --threads 1 --opening-plies 0");
    assert!(entry["forfeits"] == 2 && warnings.contains("flag fell"), "{warnings}");
    let heard = sandbox.read_text("heard");
    assert!(heard.contains("go wtime 500 btime 600000 winc 250 binc 1000"), "{heard}");
}
