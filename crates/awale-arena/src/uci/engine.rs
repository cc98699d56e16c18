//! One running outside engine, and the exchanges with it. An error says what the engine did.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use awale_env::{Game, Side, spec};

use super::info::Info;
use super::offer::Offer;
use super::process::Process;
use super::{MAX_LINE_BYTES, RULES_OPTION, TURN_OPTION};
use crate::{Analysis, Budget, Request};

/// The time allowed to start, and to get ready for a game.
const SETUP_TIMEOUT: Duration = Duration::from_secs(15);
/// The time allowed beyond `movetime`.
const LATE_TIMEOUT: Duration = Duration::from_secs(5);
/// The time allowed for a search that has no `movetime`.
const UNTIMED_TIMEOUT: Duration = Duration::from_secs(60);
/// The time allowed after `stop`, and after its flag has fallen.
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
/// How often a wait looks for a request to stop.
const POLL: Duration = Duration::from_millis(10);
/// More output than this before an answer is a flood.
const MAX_ANSWER_BYTES: usize = 16 << 20;
/// What a line counts for at least, so that a flood of short ones is soon caught too.
const LEAST_LINE_BYTES: usize = 32;

/// How to run an engine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// The program, and then its arguments.
    pub command: Vec<String>,
    pub options: Vec<(String, String)>,
    /// Replaces all of the default timeouts.
    pub timeout: Option<Duration>,
}

pub struct Engine {
    process: Process,
    offered: Vec<Offer>,
    /// The names of those that the user set, which are then left alone.
    fixed: Vec<String>,
    timeout: Option<Duration>,
    /// The side that it was told it plays in this game, once the game has begun.
    side: Option<Side>,
}

impl Engine {
    pub fn start(launch: &Launch) -> Result<Self, String> {
        let process = Process::spawn(&launch.command[0], &launch.command[1..])
            .map_err(|error| format!("could not be started: {error}"))?;
        let fixed = launch.options.iter().map(|(name, _)| name.clone()).collect();
        let mut engine =
            Self { process, offered: Vec::new(), fixed, timeout: launch.timeout, side: None };

        let mut offered = Vec::new();
        engine.process.send("uci");
        engine.wait_for("uciok", engine.setup_timeout(), &Request::default(), |words| {
            if let ["option", "name", ..] = words {
                offered.push(Offer::parse(&words[1..]));
            }
        })?;
        engine.offered = offered;
        for (name, value) in &launch.options {
            engine.set(name, value)?;
        }
        Ok(engine)
    }

    pub fn offer(&self, option: &str) -> Option<&Offer> {
        self.offered.iter().find(|offer| offer.name().eq_ignore_ascii_case(option))
    }

    /// Makes the next search the first of a new game.
    pub fn end_game(&mut self) {
        self.side = None;
    }

    pub fn search(
        &mut self,
        game: &Game,
        budget: Budget,
        request: &Request,
    ) -> Result<Analysis, String> {
        self.begin_game(game, request)?;
        self.process.discard_pending();
        self.process.send(&position_command(game));
        self.process.send(&go_command(budget, game.mover(), request));

        let timeout = match (budget.clock, budget.time) {
            (Some(clock), _) => clock.left.saturating_add(STOP_TIMEOUT),
            (_, Some(time)) => time.saturating_add(self.timeout.unwrap_or(LATE_TIMEOUT)),
            _ if budget == Budget::default() => Duration::MAX,
            _ => self.timeout.unwrap_or(UNTIMED_TIMEOUT),
        };
        let (mut info, mut reporter) = (Info::default(), request.reporter());
        let answer = self.wait_for("bestmove", timeout, request, |words| {
            info.read(words);
            reporter.offer(|| info.analysis(game, None));
        })?;
        answer.parse().ok().and_then(|letter| info.analysis(game, Some(letter))).ok_or_else(|| {
            format!(
                "played the illegal move `{}` in {}, where the legal moves are {}",
                spec::excerpt(&answer),
                game.position(),
                game.legal_moves().letters(game.mover()),
            )
        })
    }

    /// Does nothing if it has begun already.
    pub fn begin_game(&mut self, game: &Game, request: &Request) -> Result<(), String> {
        if self.side == Some(game.mover()) {
            return Ok(());
        }
        let is_free = |option| !self.fixed.iter().any(|name| name.eq_ignore_ascii_case(option));
        if is_free(RULES_OPTION) && self.offer(RULES_OPTION).is_some() {
            self.set(RULES_OPTION, &game.rules().to_string())?;
        }
        if is_free(TURN_OPTION) {
            self.set(TURN_OPTION, game.mover().name())?;
        }
        self.process.send("ucinewgame");
        self.process.send("isready");
        self.wait_for("readyok", self.setup_timeout(), request, |_| ())?;
        self.side = Some(game.mover());
        Ok(())
    }

    fn set(&self, name: &str, value: &str) -> Result<(), String> {
        let (name, value) = match self.offer(name) {
            Some(offer) => (
                offer.name(),
                offer
                    .spell(value)
                    .map_err(|error| format!("does not offer that value: {error}"))?,
            ),
            None => (name, Some(value.to_owned()).filter(|value| !value.is_empty())),
        };
        let value = value.map(|value| format!(" value {value}")).unwrap_or_default();
        self.process.send(&spec::printable(&format!("setoption name {name}{value}")));
        Ok(())
    }

    fn setup_timeout(&self) -> Duration {
        self.timeout.unwrap_or(SETUP_TIMEOUT)
    }

    /// Shows `other` every line up to the one that starts with `answer`, and gives that one's
    /// second word.
    fn wait_for(
        &mut self,
        answer: &str,
        mut timeout: Duration,
        request: &Request,
        mut other: impl FnMut(&[&str]),
    ) -> Result<String, String> {
        let start = Instant::now();
        let (mut told_to_stop, mut bytes) = (false, 0);
        while start.elapsed() < timeout {
            if !told_to_stop && request.is_stopped() {
                self.process.send("stop");
                (told_to_stop, timeout) = (true, timeout.min(start.elapsed() + STOP_TIMEOUT));
            }
            let line = match self.process.receive(POLL) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.process.obituary()),
            };
            bytes += line.len().max(LEAST_LINE_BYTES);
            if bytes > MAX_ANSWER_BYTES || line.len() > MAX_LINE_BYTES {
                return Err(format!("flooded its output and gave no `{answer}`"));
            }
            let line = String::from_utf8_lossy(&line);
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                [first, rest @ ..] if *first == answer => {
                    return Ok(rest.first().copied().unwrap_or_default().to_owned());
                }
                words => other(words),
            }
        }
        Err(format!("gave no `{answer}` within {} ms (see `timeout`)", timeout.as_millis()))
    }
}

/// The whole game, so that the engine knows which positions would be repetitions.
fn position_command(game: &Game) -> String {
    let mut command = if game.start() == game.rules().start() {
        "position startpos".to_owned()
    } else {
        format!("position fen {}", game.start())
    };
    if !game.moves().is_empty() {
        command += &format!(" moves {}", game.move_list());
    }
    command
}

/// Aalina takes a word that it does not know for part of the value before it. So those are first.
fn go_command(budget: Budget, mover: Side, request: &Request) -> String {
    let clocks = budget.clock.map(|own| {
        let other = request.opponent_clock.unwrap_or(own);
        let [south, north] = if mover == Side::South { [own, other] } else { [other, own] };
        let [wtime, btime, winc, binc] =
            [south.left, north.left, south.increment, north.increment].map(|time| time.as_millis());
        let moves = (own.moves_to_go > 0).then(|| format!(" movestogo {}", own.moves_to_go));
        format!(" wtime {wtime} btime {btime} winc {winc} binc {binc}{}", moves.unwrap_or_default())
    });
    let limits = [
        clocks,
        budget.nodes.map(|nodes| format!(" nodes {nodes}")),
        budget.time.map(|time| format!(" movetime {}", time.as_millis().max(1))),
        budget.depth.map(|depth| format!(" depth {depth}")),
    ];
    let limits: String = limits.into_iter().flatten().collect();
    format!("go{}", if limits.is_empty() { " infinite" } else { &limits })
}
