//! The `uci:` player.

use std::path::Path;
use std::sync::{Arc, Mutex};

use awale_env::random::Stream;
use awale_env::{Game, Rules, Side, spec};

use super::RULES_OPTION;
use super::engine::{Engine, Launch};
use crate::players::think_time;
use crate::{Analysis, Budget, Error, Player, PlayerFactory, Request};

const DEFAULT_MS: &str = "100";
const OPTION_PREFIX: &str = "option.";
const KEYS: &[&str] = &["cmd", "ms", "depth", "nodes", "timeout", "option.NAME"];

pub(crate) struct UciFactory {
    launch: Arc<Launch>,
    budget: Budget,
    /// The engine that showed that the command works, until a player takes it.
    first: Mutex<Option<Engine>>,
    takes_rules: bool,
    unknown_options: Vec<String>,
}

impl UciFactory {
    /// Starts the engine once, so that a wrong command is an error and not a string of forfeits.
    pub fn new(options: &[(&str, &str)]) -> Result<Self, Error> {
        let (mut launch, mut budget, mut command) = (Launch::default(), Budget::default(), "");
        for &(key, value) in options {
            match key.to_ascii_lowercase().as_str() {
                "cmd" => command = value,
                "ms" => budget.time = Some(think_time(key, value)?),
                "depth" => budget.depth = Some(spec::number(key, value, 1..=1000)?),
                "nodes" => budget.nodes = Some(spec::number(key, value, 1..=u64::MAX)?),
                "timeout" => launch.timeout = Some(think_time(key, value)?),
                lower if lower.starts_with(OPTION_PREFIX) && lower != OPTION_PREFIX => {
                    let name = &key[OPTION_PREFIX.len()..];
                    launch.options.push((name.to_owned(), unquote(value).to_owned()));
                }
                _ => return Err(spec::unknown("option of uci", key, KEYS).into()),
            }
        }
        if budget == Budget::default() {
            budget.time = Some(think_time("ms", DEFAULT_MS)?);
        }
        (launch.program, launch.arguments) = split_command(command)?;

        let engine = Engine::start(&launch).map_err(|fault| {
            let command = spec::excerpt(unquote(command));
            Error::Setup(format!("the engine `{command}` {fault}; `cmd` must run a UCI engine"))
        })?;
        let names = launch.options.iter().map(|(name, _)| name);
        Ok(Self {
            unknown_options: names
                .filter(|name| engine.spelling(name).is_none())
                .cloned()
                .collect(),
            takes_rules: engine.spelling(RULES_OPTION).is_some(),
            first: Mutex::new(Some(engine)),
            launch: Arc::new(launch),
            budget,
        })
    }
}

/// Takes off the double quotes that let a value hold commas.
fn unquote(value: &str) -> &str {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(value)
}

/// Splits a command into words as a shell would, but runs no shell. A file's path is one word.
fn split_command(command: &str) -> Result<(String, Vec<String>), Error> {
    let command = unquote(command);
    if Path::new(command).is_file() {
        return Ok((command.to_owned(), Vec::new()));
    }
    // A backslash parts folders on Windows, and escapes nothing.
    let escaped = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
    let expected = "a command with its quotes closed";
    let words = shlex::split(&escaped).ok_or_else(|| spec::bad_value("cmd", command, expected))?;
    let missing = "an outside engine needs its command, as in uci:cmd=./engine,ms=50";
    let (program, arguments) = words.split_first().ok_or(Error::Setup(missing.to_owned()))?;
    Ok((program.clone(), arguments.to_vec()))
}

impl PlayerFactory for UciFactory {
    fn player(&self, _: &Rules) -> Result<Box<dyn Player>, Error> {
        let engine = self.first.lock().expect("no panic").take();
        Ok(Box::new(UciPlayer { launch: Arc::clone(&self.launch), budget: self.budget, engine }))
    }

    fn warning(&self, rules: &Rules) -> Option<String> {
        let unknown = self.unknown_options.iter();
        let mut doubts: Vec<_> = unknown.map(|name| format!("offers no option `{name}`")).collect();
        if !self.takes_rules && *rules != Rules::ABAPA {
            doubts.push(format!(
                "cannot be told the rules, which are `{rules}`; Aalina needs --rules abapa"
            ));
        }
        (!doubts.is_empty()).then(|| doubts.join(", and "))
    }
}

struct UciPlayer {
    launch: Arc<Launch>,
    budget: Budget,
    /// None until it is needed, and again after a fault.
    engine: Option<Engine>,
}

impl Player for UciPlayer {
    fn start_game(&mut self, _: Side, _: Stream) {
        if let Some(engine) = &mut self.engine {
            engine.end_game();
        }
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        if game.end().is_some() {
            return Err(Error::GameOver);
        }
        let forfeit = |fault| Error::Forfeit(format!("the engine {fault}"));
        let running = self.engine.take().map_or_else(|| Engine::start(&self.launch), Ok);
        let mut engine = running.map_err(forfeit)?;
        let budget = request.budget.unwrap_or(self.budget);
        let analysis = engine.search(game, budget, request).map_err(forfeit)?;
        self.engine = Some(engine);
        Ok(analysis)
    }
}
