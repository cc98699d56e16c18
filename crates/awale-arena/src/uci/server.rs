//! Any player as a UCI engine.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use awale_env::{Game, Rules, spec};

use super::go::Go;
use super::options::Options;
use super::search::{Job, Output, Search, work};
use super::{MAX_LINE_BYTES, read_line};
use crate::{Budget, Contender, Error, Request};

const COMMANDS: &[&str] = &[
    "uci",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "debug",
    "register",
];
/// Searches that a script can ask for ahead of their answers, before it has to wait.
const QUEUED_JOBS: usize = 1024;
/// How often we check for a reader, once the input has ended.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Answers the UCI commands of `input` with the moves of `contender`, until `quit` or the end of
/// the input. `seed` decides the player's chance.
///
/// ```
/// use awale_arena::{Contender, serve_uci};
/// use awale_env::Rules;
///
/// let input = "position fen 1-0-0-0-0-5-1-2-1-2-1-4-15-16-S\ngo depth 4\n";
/// let mut output = Vec::new();
/// serve_uci(&Contender::load("minimax")?, Rules::ABAPA, 0, input.as_bytes(), &mut output)?;
/// assert!(output.ends_with(b"pv F\nbestmove F\n"));
/// # Ok::<(), awale_arena::Error>(())
/// ```
pub fn serve_uci(
    contender: &Contender,
    rules: Rules,
    seed: u64,
    mut input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    let (player, output) = (contender.player(&rules)?, &Output(Mutex::new(output)));
    let (jobs, queue) = mpsc::sync_channel(QUEUED_JOBS);
    thread::scope(|scope| {
        let (working, done) = mpsc::channel();
        scope.spawn(move || {
            work(player, seed, queue, output);
            drop(working);
        });
        let (game, stop) = (Some(Game::new(rules)), Arc::default());
        let options = Options::new(contender, rules);
        let mut server = Server { contender, output, jobs, game, options, stop, endless: None };
        while let Ok(Some(line)) = read_line(&mut input) {
            if line.len() > MAX_LINE_BYTES {
                output.remark(format!("a line can have {MAX_LINE_BYTES} bytes at most"));
                server.game.take_if(|_| line.starts_with(b"position"));
                if !line.ends_with(b"\n") && input.skip_until(b'\n').is_err() {
                    break;
                }
                continue;
            }
            match server.obey(&String::from_utf8_lossy(&line)) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(error) => output.remark(error),
            }
        }
        server.finish(&done);
    });
    Ok(())
}

struct Server<'a, W> {
    contender: &'a Contender,
    output: &'a Output<W>,
    jobs: SyncSender<Job>,
    /// None after a position that was refused.
    game: Option<Game>,
    options: Options,
    /// Stops every search with limits that has been asked for so far.
    stop: Arc<AtomicBool>,
    endless: Option<Endless>,
}

/// The controls of a `go infinite` or a `go ponder`.
struct Endless {
    stop: Arc<AtomicBool>,
    answer: Sender<bool>,
    /// The search that `ponderhit` turns it into.
    on_hit: Option<Box<Search>>,
}

impl<W: Write> Server<'_, W> {
    /// As UCI asks, unknown words before a command are skipped.
    fn obey(&mut self, line: &str) -> Result<ControlFlow<()>, Error> {
        let words: Vec<&str> = line.trim_start_matches('\u{FEFF}').split_whitespace().collect();
        let is_command = |word: &&str| COMMANDS.iter().any(|name| name.eq_ignore_ascii_case(word));
        let start = words.iter().position(is_command).unwrap_or(words.len());
        if start > 0 {
            self.output.remark(spec::unknown("command", words[0], COMMANDS));
        }
        let [command, rest @ ..] = &words[start..] else { return Ok(ControlFlow::Continue(())) };
        match command.to_ascii_lowercase().as_str() {
            "uci" => self.identify(),
            "isready" => self.output.say("readyok"),
            "setoption" => self.set_option(rest)?,
            "ucinewgame" => {
                self.game = Some(Game::new(self.options.rules));
                self.submit(Job::NewGame(None));
            }
            "position" => {
                self.game = None;
                self.game = Some(position(rest, self.options.rules)?);
            }
            "go" => self.go(rest),
            "stop" => self.stop(),
            "ponderhit" => match self.endless.as_mut().and_then(|endless| endless.on_hit.take()) {
                Some(search) => {
                    self.end_endless(false);
                    self.submit(Job::Search(search, None));
                }
                None => self.output.remark("`ponderhit` must follow `go ponder`"),
            },
            "quit" => {
                self.stop();
                return Ok(ControlFlow::Break(()));
            }
            _ => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Lets the searches with limits end by themselves, so that a piped script gets its answers.
    /// A GUI that died leaves the same closed input, and only a failed write tells the two apart.
    fn finish(mut self, done: &Receiver<()>) {
        self.end_endless(true);
        drop(self.jobs);
        while done.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
            if self.output.try_say("info string still searching").is_err() {
                self.stop.store(true, Ordering::Relaxed);
            }
        }
    }

    fn identify(&self) {
        let (version, name) = (env!("CARGO_PKG_VERSION"), spec::printable(self.contender.name()));
        self.output
            .say(&format!("id name Awale {version} ({name})\nid author the Awale developers"));
        self.options.offers().for_each(|offer| self.output.say(&offer));
        self.output.say("uciok");
    }

    fn set_option(&mut self, words: &[&str]) -> Result<(), Error> {
        let (name, value) = split_at_keyword(words, "value");
        let ([], name @ [_, ..]) = split_at_keyword(name, "name") else {
            let expected = "`name NAME value VALUE`";
            return Err(spec::bad_value("setoption", &words.join(" "), expected).into());
        };
        let options = self.options.with(&name.join(" "), &value.join(" "))?;
        let rules = options.rules;
        // The preset chooses the shipped model.
        if (rules, rules.preset()) != (self.options.rules, self.options.rules.preset()) {
            let player = self.contender.player(&rules)?;
            if let Some(warning) = self.contender.warning(&rules) {
                self.output.remark(warning);
            }
            self.game = Some(Game::new(rules));
            self.submit(Job::NewGame(Some(player)));
        }
        self.options = options;
        Ok(())
    }

    fn go(&mut self, words: &[&str]) {
        let options = self.options;
        let (go, problem) =
            Go::parse(words, self.game.as_ref().unwrap_or(&Game::new(options.rules)));
        problem.into_iter().for_each(|problem| self.output.remark(problem));
        let request = Request {
            budget: go.budget,
            among: go.among,
            level: options.level,
            threads: Some(options.threads),
            memory: Some(options.hash_mb.saturating_mul(1 << 20)),
            lines: options.lines > 1,
            ..Request::until(&self.stop)
        };
        let mut search = Box::new(Search { game: self.game.clone(), request, options });
        if self.game.is_none() {
            self.output.remark("the last position was refused, so there is no move to give");
        }
        if !go.infinite && !go.ponder {
            return self.submit(Job::Search(search, None));
        }
        let (stop, (answer, is_wanted)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let on_hit = (!go.infinite).then(|| search.clone());
        search.request.budget = Some(Budget::default());
        search.request.stop = Some(Arc::clone(&stop));
        self.submit(Job::Search(search, Some(is_wanted)));
        self.endless = Some(Endless { stop, answer, on_hit });
    }

    fn stop(&mut self) {
        std::mem::take(&mut self.stop).store(true, Ordering::Relaxed);
        self.end_endless(true);
    }

    /// Queues a job. It would wait for ever behind an endless search, so that is ended first.
    fn submit(&mut self, job: Job) {
        self.end_endless(true);
        let _ = self.jobs.send(job);
    }

    fn end_endless(&mut self, answer: bool) {
        if let Some(endless) = self.endless.take() {
            endless.stop.store(true, Ordering::Relaxed);
            let _ = endless.answer.send(answer);
        }
    }
}

/// The words before `keyword`, and those after it.
fn split_at_keyword<'a>(words: &'a [&'a str], keyword: &str) -> (&'a [&'a str], &'a [&'a str]) {
    match words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) {
        Some(at) => (&words[..at], &words[at + 1..]),
        None => (words, &[]),
    }
}

fn position(words: &[&str], rules: Rules) -> Result<Game, awale_env::Error> {
    let (start, moves) = split_at_keyword(words, "moves");
    let mut game = match start {
        [word] if word.eq_ignore_ascii_case("startpos") => Game::new(rules),
        [word, fen @ ..] if word.eq_ignore_ascii_case("fen") => {
            Game::from_fen(rules, &fen.join(" "))?
        }
        _ => {
            let expected = "`startpos` or `fen FEN`, and then any `moves`";
            return Err(spec::bad_value("position", &start.join(" "), expected));
        }
    };
    game.play_moves(&moves.concat())?;
    Ok(game)
}
