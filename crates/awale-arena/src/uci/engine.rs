//! One running outside engine, and the exchanges with it. An error says what the engine did.

use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use awale_env::{Game, Side, spec};

use super::info::Info;
use super::launch::Launch;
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

pub struct Engine {
    process: Process,
    launch: Launch,
    offered: Vec<Offer>,
    /// The side that it was told it plays in this game. Without one, its next search begins a game.
    pub side: Option<Side>,
}

impl Engine {
    pub fn start(launch: &Launch) -> Result<Self, String> {
        let process = Process::spawn(&launch.command[0], &launch.command[1..])
            .map_err(|error| format!("could not be started: {error}"))?;
        let mut engine = Self { process, launch: launch.clone(), offered: Vec::new(), side: None };

        let (mut offered, timeout) = (Vec::new(), engine.timeout_or(SETUP_TIMEOUT));
        engine.process.send("uci");
        engine.wait_for("uciok", timeout, &Request::default(), |words| {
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
            (_, Some(time)) => time.saturating_add(self.timeout_or(LATE_TIMEOUT)),
            _ if budget == Budget::default() => Duration::MAX,
            _ => self.timeout_or(UNTIMED_TIMEOUT),
        };
        let (mut info, mut reporter) = (Info::default(), request.reporter());
        let answer = self.wait_for("bestmove", timeout, request, |words| {
            info.read(words);
            reporter.offer(|| info.analysis(game, None));
        })?;
        answer.parse().ok().and_then(|letter| info.analysis(game, Some(letter))).ok_or_else(|| {
            let (answer, legal) =
                (spec::excerpt(&answer), game.legal_moves().letters(game.mover()));
            let at = game.position();
            format!("played the illegal move `{answer}` in {at}, where the legal moves are {legal}")
        })
    }

    /// Does nothing if it has begun already.
    pub fn begin_game(&mut self, game: &Game, request: &Request) -> Result<(), String> {
        if self.side == Some(game.mover()) {
            return Ok(());
        }
        // An option that the user set is left alone.
        let fixed = &self.launch.options;
        let is_free = |option| !fixed.iter().any(|(name, _)| name.eq_ignore_ascii_case(option));
        if is_free(RULES_OPTION) && self.offer(RULES_OPTION).is_some() {
            self.set(RULES_OPTION, &game.rules().to_string())?;
        }
        if is_free(TURN_OPTION) {
            self.set(TURN_OPTION, game.mover().name())?;
        }
        self.process.send("ucinewgame");
        self.process.send("isready");
        self.wait_for("readyok", self.timeout_or(SETUP_TIMEOUT), request, |_| ())?;
        self.side = Some(game.mover());
        Ok(())
    }

    fn set(&self, name: &str, value: &str) -> Result<(), String> {
        let refused = |error| format!("does not offer that value: {error}");
        let (name, value) = match self.offer(name) {
            Some(offer) => (offer.name(), offer.spell(value).map_err(refused)?),
            None => (name, Some(value.to_owned()).filter(|value| !value.is_empty())),
        };
        let value = value.map(|value| format!(" value {value}")).unwrap_or_default();
        self.process.send(&spec::printable(&format!("setoption name {name}{value}")));
        Ok(())
    }

    fn timeout_or(&self, default: Duration) -> Duration {
        self.launch.timeout.unwrap_or(default)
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
    let is_usual = game.start() == game.rules().start();
    let start = if is_usual { "startpos".to_owned() } else { format!("fen {}", game.start()) };
    match game.moves() {
        [] => format!("position {start}"),
        _ => format!("position {start} moves {}", game.move_list()),
    }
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
