//! Builds exports with `$CC`, under the sanitizers, and talks to them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

use awale_env::{Cycle, Game, GrandSlam, Move, OverLimit, Position, ROW, Rules, Side, Winner};
use awale_export::{Error, Format};
use awale_net::Model;
use tempfile::TempDir;

const FLAGS: [&str; 4] =
    ["-std=c99", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover"];

pub fn source(format: Format, model: &Model) -> Result<String, Error> {
    let export = format.export(model, "")?;
    Ok(export.files("".as_ref()).map(|(_, bytes)| str::from_utf8(bytes).unwrap()).collect())
}

/// A compiled program.
pub struct Program(TempDir);

impl Program {
    /// `main`, with `export` beside it as `awale.h` and as `bot.c`.
    pub fn build(main: &str, export: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, source) in [("main.c", main), ("awale.h", export), ("bot.c", export)] {
            fs::write(folder.path().join(name), source).unwrap();
        }
        let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
        compiler.args(FLAGS).args(flags).args(["main.c", "-o", "program", "-lm"]);
        assert!(compiler.current_dir(&folder).status().unwrap().success());
        Self(folder)
    }

    pub fn command(&self) -> Command {
        Command::new(self.0.path().join("program"))
    }
}

/// A running program that answers each line with a line.
pub struct Dialogue {
    pub child: Child,
    answers: BufReader<ChildStdout>,
}

impl Dialogue {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    pub fn ask(&mut self, line: &str) -> Vec<f64> {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        let mut answer = String::new();
        assert!(self.answers.read_line(&mut answer).unwrap() > 0, "it died at `{line}`");
        answer.split_whitespace().map(|number| number.parse().unwrap()).collect()
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking(), "{status}");
    }
}

/// An agent inside `driver.c`.
pub struct Driver {
    pub dialogue: Dialogue,
    /// Whether it searches by `awale_think`.
    pub in_bursts: bool,
    _program: Program,
}

#[derive(Debug, PartialEq)]
pub struct Analysis {
    pub best: Move,
    pub winner: Option<Winner>,
    pub simulations: u32,
    pub value: f32,
    pub visits: [u32; ROW],
    pub priors: [f32; ROW],
}

/// In the order of the header's constants.
pub const WINNERS: [Option<Winner>; 4] =
    [Some(Winner::South), Some(Winner::North), Some(Winner::Draw), None];

impl Driver {
    pub fn of_header(model: &Model, flags: &[&str]) -> Self {
        Self::new(&source(Format::C, model).unwrap(), flags)
    }

    pub fn of_bot(model: &Model) -> Self {
        Self::new(&source(Format::CodinGame, model).unwrap(), &["-DBOT"])
    }

    fn new(export: &str, flags: &[&str]) -> Self {
        let program = Program::build(include_str!("driver.c"), export, flags);
        let mut dialogue = Dialogue::start(&mut program.command());
        dialogue.ask("create 8000000");
        Self { dialogue, in_bursts: false, _program: program }
    }

    /// For a driver that was built with `ANY_RULES`.
    pub fn set_rules(&mut self, rules: &Rules) {
        let switches = [
            rules.over_limit() == OverLimit::Last,
            rules.grand_slam() == GrandSlam::Capture,
            rules.avoid_grand_slam(),
            rules.cycle() == Cycle::Split,
            rules.stop_at_majority(),
        ];
        let numbers = [rules.seeds_per_pit(), rules.max_capture_pits()];
        let options = spaced(numbers.into_iter().chain(switches.map(u8::from)));
        self.dialogue.ask(&format!("rules {options}"));
    }

    /// Plays a game from its start, and returns the digest of its states.
    pub fn play_through(&mut self, start: Position, moves: &[Move]) -> u32 {
        let counts = [u32::from(start.mover() == Side::North), moves.len() as u32];
        let moves = moves.iter().map(|pit| pit.index() as u32);
        let numbers = spaced(board(start).into_iter().chain(counts).chain(moves));
        self.dialogue.ask(&format!("game {numbers}"))[0] as u32
    }

    pub fn search(&mut self, simulations: u32) -> Analysis {
        let command = if self.in_bursts { "think" } else { "search" };
        let numbers = self.dialogue.ask(&format!("{command} {simulations}"));
        Analysis {
            best: pit(numbers[0]),
            winner: WINNERS[numbers[1] as usize],
            simulations: numbers[2] as u32,
            value: numbers[3] as f32,
            visits: std::array::from_fn(|pit| numbers[4 + pit] as u32),
            priors: std::array::from_fn(|pit| numbers[4 + ROW + pit] as f32),
        }
    }

    /// A search of `game` from an empty tree.
    pub fn analyze(&mut self, game: &Game, simulations: u32) -> Analysis {
        self.play_through(game.start(), game.moves());
        self.search(simulations)
    }
}

/// As the header lays it out.
pub fn board(position: Position) -> Vec<u32> {
    let sides = [Side::South, Side::North];
    let pits = sides.into_iter().flat_map(|side| position.row(side));
    pits.chain(sides.map(|side| position.store(side))).map(u32::from).collect()
}

pub fn pit(number: f64) -> Move {
    awale_env::Moves::ALL.iter().find(|pit| pit.index() as f64 == number).expect("a pit")
}

pub fn spaced(numbers: impl IntoIterator<Item: ToString>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
}
