//! Any player as a UCI engine.

use std::io::{BufRead, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use awale_env::{Game, Rules, spec};

use super::command::Command;
use super::go::Go;
use super::options::Options;
use super::search::{Job, Output, Search, work};
use super::{MAX_LINE_BYTES, read_line};
use crate::{Budget, Contender, Error, Request};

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
        let options =
            Options::new(rules, contender.threads(), contender.model_for(&rules).is_some());
        let mut server = Server { contender, output, jobs, game, options, stop, endless: None };
        while let Ok(Some(line)) = read_line(&mut input) {
            if line.len() > MAX_LINE_BYTES {
                output.remark(&format!("a line can have {MAX_LINE_BYTES} bytes at most"));
                server.game.take_if(|_| line.starts_with(b"position"));
                if !line.ends_with(b"\n") && input.skip_until(b'\n').is_err() {
                    break;
                }
                continue;
            }
            match server.obey(&String::from_utf8_lossy(&line)) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(error) => output.remark(&error.to_string()),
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
    fn obey(&mut self, line: &str) -> Result<ControlFlow<()>, Error> {
        let start = Game::new(self.options.rules);
        match Command::parse(line, self.game.as_ref().unwrap_or(&start), |error| {
            self.output.remark(&error.to_string())
        })? {
            Command::Identify => self.identify(),
            Command::IsReady => self.output.say("readyok"),
            Command::SetOption(name, value) => self.set(self.options.with(&name, &value)?)?,
            Command::NewGame => {
                self.game = Some(start);
                self.submit(Job::NewGame(None));
            }
            Command::Position(game) => {
                self.game = None;
                self.game = Some(game?);
            }
            Command::Go(go) => self.go(go),
            Command::Stop => self.stop(),
            Command::PonderHit => {
                let on_hit = self.endless.as_mut().and_then(|endless| endless.on_hit.take());
                match on_hit {
                    Some(search) => {
                        self.end_endless(false);
                        self.submit(Job::Search(search, None));
                    }
                    None => self.output.remark("`ponderhit` must follow `go ponder`"),
                }
            }
            Command::Quit => {
                self.stop();
                return Ok(ControlFlow::Break(()));
            }
            Command::Nothing => {}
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

    fn set(&mut self, options: Options) -> Result<(), Error> {
        let rules = options.rules;
        // The preset chooses the shipped model.
        if (rules, rules.preset()) != (self.options.rules, self.options.rules.preset()) {
            let player = self.contender.player(&rules)?;
            if let Some(warning) = self.contender.warning(&rules) {
                self.output.remark(&warning);
            }
            self.game = Some(Game::new(rules));
            self.submit(Job::NewGame(Some(player)));
        }
        self.options = options;
        Ok(())
    }

    fn go(&mut self, go: Go) {
        let (Go { budget, among, .. }, options) = (go, self.options);
        let request = Request {
            budget,
            among,
            stop: Some(Arc::clone(&self.stop)),
            level: options.level,
            threads: Some(options.threads),
            memory: Some(options.hash_mb.saturating_mul(1 << 20)),
            lines: options.lines > 1,
            ..Request::default()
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
        (search.request.budget, search.request.stop) =
            (Some(Budget::default()), Some(Arc::clone(&stop)));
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
