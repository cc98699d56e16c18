//! The `uci:` player.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use awale_env::random::Stream;
use awale_env::{Game, Rules, Side, spec};

use super::RULES_OPTION;
use super::engine::{Engine, Launch};
use crate::player::milliseconds;
use crate::player_spec::unquote;
use crate::players::search_each_move;
use crate::{Analysis, Budget, Error, Player, PlayerFactory, Request};

pub(crate) const COMMAND_KEY: &str = "cmd";
const DEFAULT_TIME: Duration = Duration::from_millis(100);
const OPTION_PREFIX: &str = "option.";
const KEYS: &[&str] = &[COMMAND_KEY, "ms", "tc", "depth", "nodes", "timeout", "option.NAME"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct EngineOptions {
    launch: Launch,
    pub budget: Budget,
}

pub(crate) struct UciFactory {
    launch: Arc<Launch>,
    budget: Budget,
    /// The engine that showed that the command works, until a player takes it.
    first: Mutex<Option<Engine>>,
    takes_rules: bool,
    unknown_options: Vec<String>,
}

impl EngineOptions {
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), awale_env::Error> {
        let Self { launch, budget } = self;
        match key.to_ascii_lowercase().as_str() {
            COMMAND_KEY => launch.command = split_command(unquote(value))?,
            key if budget.set_time(key, value)? => {}
            "depth" => budget.depth = Some(spec::number(key, value, 1..=1000)?),
            "nodes" => budget.nodes = Some(spec::number(key, value, 1..=u64::MAX)?),
            "timeout" => launch.timeout = Some(milliseconds(key, value)?),
            lower if lower.starts_with(OPTION_PREFIX) && lower != OPTION_PREFIX => {
                let name = &key[OPTION_PREFIX.len()..];
                launch.options.push((name.to_owned(), unquote(value).to_owned()));
            }
            _ => return Err(spec::unknown("option of uci", key, KEYS)),
        }
        Ok(())
    }

    /// The words of the command, and the values of the engine's own options.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let values = self.launch.options.iter().map(|(_, value)| value);
        self.launch.command.iter().chain(values).map(String::as_str)
    }

    /// Starts the engine once, so that a wrong command is an error and not a string of forfeits.
    pub fn start(&self) -> Result<UciFactory, Error> {
        let Self { launch, mut budget } = self.clone();
        if launch.command.is_empty() {
            return Err(Error::NoCommand);
        }
        if budget == Budget::default() {
            budget.time = Some(DEFAULT_TIME);
        }
        let engine = Engine::start(&launch).map_err(|fault| Error::NotAnEngine {
            command: spec::excerpt(&launch.command.join(" ")),
            fault,
        })?;
        let names = launch.options.iter().map(|(name, _)| name);
        Ok(UciFactory {
            unknown_options: names.filter(|name| engine.offer(name).is_none()).cloned().collect(),
            takes_rules: engine.offer(RULES_OPTION).is_some(),
            first: Mutex::new(Some(engine)),
            launch: Arc::new(launch),
            budget,
        })
    }
}

/// Splits a command into words as a shell would, but runs no shell. The path of a file at its start
/// is one word, because a user's own shell removes the quotes that would say so.
fn split_command(command: &str) -> Result<Vec<String>, awale_env::Error> {
    let ends = command.match_indices(' ').map(|(space, _)| space).chain([command.len()]);
    let program = ends.rev().map(|end| &command[..end]).find(|path| Path::new(path).is_file());
    let rest = &command[program.map_or(0, str::len)..];
    // A backslash parts folders on Windows, and escapes nothing. No command can hold a NUL.
    let words = if cfg!(windows) {
        let words = shlex::split(&rest.replace('\\', "\0"));
        words.map(|words| words.iter().map(|word| word.replace('\0', "\\")).collect())
    } else {
        shlex::split(rest)
    };
    let expected = "a command with its quotes closed";
    let words = words.ok_or_else(|| spec::bad_value(COMMAND_KEY, command, expected))?;
    // Windows's shell looks for a program in the current folder, and `Command` does not.
    let is_here = |path: &str| cfg!(windows) && Path::new(path).file_name() == Some(path.as_ref());
    let program = program.map(|path| format!("{}{path}", if is_here(path) { r".\" } else { "" }));
    Ok(program.into_iter().chain(words).collect())
}

impl PlayerFactory for UciFactory {
    fn player(&self, _: &Rules) -> Result<Box<dyn Player>, Error> {
        let engine = self.first.lock().expect("no panic").take();
        Ok(Box::new(UciPlayer { launch: Arc::clone(&self.launch), budget: self.budget, engine }))
    }

    fn own_rules(&self, rules: &Rules) -> Option<Rules> {
        (!self.takes_rules && *rules != Rules::ABAPA).then_some(Rules::ABAPA)
    }

    fn warning(&self, rules: &Rules) -> Option<String> {
        let unknown = self.unknown_options.iter();
        let mut doubts: Vec<_> = unknown.map(|name| format!("offers no option `{name}`")).collect();
        doubts.extend(self.own_rules(rules).map(|own| {
            format!("cannot be told the rules, which are `{rules}`; Aalina plays only `{own}`")
        }));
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

    fn get_ready(&mut self, game: &Game) -> Result<(), Error> {
        self.with_engine(|engine| engine.begin_game(game, &Request::default()))
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        if game.end().is_some() {
            return Err(Error::GameOver);
        }
        let budget = request.budget_or(self.budget);
        // Aalina knows no `searchmoves`, so the moves are put to an engine one by one.
        if request.equal_shares || request.lines || request.moves_in(game) != game.legal_moves() {
            return search_each_move(self, game, request, budget);
        }
        self.with_engine(|engine| engine.search(game, budget, request))
    }
}

impl UciPlayer {
    fn with_engine<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, String>,
    ) -> Result<T, Error> {
        let forfeit = |fault| Error::Forfeit(format!("the engine {fault}"));
        let running = self.engine.take().map_or_else(|| Engine::start(&self.launch), Ok);
        let mut engine = running.map_err(forfeit)?;
        let result = work(&mut engine).map_err(forfeit)?;
        self.engine = Some(engine);
        Ok(result)
    }
}
