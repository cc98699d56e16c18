//! The `uci:` player.

use std::sync::Mutex;
use std::time::Duration;

use awale_env::random::Stream;
use awale_env::{Game, Rules, Side, spec};

use super::RULES_OPTION;
use super::engine::Engine;
use super::launch::Launch;
use crate::players::search_each_move;
use crate::{Analysis, Budget, Error, Player, Request};

const DEFAULT_TIME: Duration = Duration::from_millis(100);

/// Starts a copy of an engine for each player.
pub struct Launcher {
    launch: Launch,
    budget: Budget,
    /// The engine that showed that the command works, until a player takes it.
    first: Mutex<Option<Engine>>,
    /// Those that it is taken to play, if it cannot be told any.
    pub only_rules: Option<Rules>,
    unknown_options: Vec<String>,
}

impl Launcher {
    /// Starts the engine once, so that a wrong command is an error and not a string of forfeits.
    pub fn start(launch: &Launch, budget: Budget) -> Result<Self, Error> {
        if launch.command.is_empty() {
            return Err(Error::NoCommand);
        }
        let command = spec::excerpt(&launch.command.join(" "));
        let engine =
            Engine::start(launch).map_err(|fault| Error::NotAnEngine { command, fault })?;
        let names = launch.options.iter().map(|(name, _)| name);
        Ok(Self {
            unknown_options: names.filter(|name| engine.offer(name).is_none()).cloned().collect(),
            only_rules: engine.offer(RULES_OPTION).is_none().then_some(Rules::ABAPA),
            first: Mutex::new(Some(engine)),
            launch: launch.clone(),
            budget: budget.or(Budget { time: Some(DEFAULT_TIME), ..Budget::default() }),
        })
    }

    pub fn player(&self) -> impl Player + use<> {
        let engine = self.first.lock().expect("no panic").take();
        UciPlayer { launch: self.launch.clone(), budget: self.budget, engine }
    }

    /// What a user should know before it plays under `rules`, in words that follow its name.
    pub fn warning(&self, rules: &Rules) -> Option<String> {
        let unknown = self.unknown_options.iter();
        let mut doubts: Vec<_> = unknown.map(|name| format!("offers no option `{name}`")).collect();
        doubts.extend(self.only_rules.filter(|only| only != rules).map(|only| {
            format!("cannot be told the rules, which are `{rules}`; Aalina plays only `{only}`")
        }));
        (!doubts.is_empty()).then(|| doubts.join(", and "))
    }
}

struct UciPlayer {
    launch: Launch,
    budget: Budget,
    /// None until it is needed, and again after a fault.
    engine: Option<Engine>,
}

impl Player for UciPlayer {
    fn start_game(&mut self, _: Side, _: Stream) {
        if let Some(engine) = &mut self.engine {
            engine.side = None;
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
