//! `awale play`: a dialogue between a person and a player.

mod input;
mod saving;
mod screen;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use awale_arena::{Contender, Player, PlayerSpec, Request, SearchOptions};
use awale_env::random::stream;
use awale_env::{Error, Game, Move, Side, spec};

use self::input::{HELP, Input};
use self::saving::Saver;
use crate::args::{GameArgs, PLAYERS_HELP};
use crate::commands::show::summary;

const HINT_SIMULATIONS: u64 = 20_000;

#[derive(clap::Args)]
#[command(after_help = format!("At the prompt:\n{HELP}\n\n{PLAYERS_HELP}"))]
pub struct Args {
    /// Your opponent. For an easier game give it a level, as in builtin:level=3
    #[arg(default_value = "builtin")]
    player: String,
    /// Your side: south, who moves first, or north
    #[arg(long, default_value = "south", value_parser = parse_side)]
    side: Side,
    #[command(flatten)]
    game: GameArgs,
    /// Keep a record of the game in this file, after every move
    #[arg(long, value_name = "FILE")]
    ogn: Option<PathBuf>,
    /// Decides the opponent's chance [default: another each time]
    #[arg(long)]
    seed: Option<u64>,
}

fn parse_side(text: &str) -> Result<Side, Error> {
    spec::choice("side", text, &[Side::South, Side::North].map(|side| (side.name(), side)))
}

struct Table {
    game: Game,
    you: Side,
    opponent: Box<dyn Player>,
    adviser: Box<dyn Player>,
    saver: Saver,
    seed: u64,
    /// Those that were left for a new one.
    games: u64,
}

pub fn run(args: Args) -> Result<()> {
    let named: PlayerSpec = args.player.parse()?;
    let opponent = named.load()?;
    let game = args.game.game(std::slice::from_ref(&opponent))?;
    let model = match opponent.model_for(game.rules()) {
        Some(model) => model,
        None => Contender::load("builtin")?.model_for(game.rules()).expect("a shipped model"),
    };
    let adviser =
        Contender::of_model("hints", model, &SearchOptions::simulations(HINT_SIMULATIONS))?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let mut table = Table {
        seed,
        games: 0,
        you: args.side,
        opponent: opponent.player(game.rules())?,
        adviser: adviser.player(game.rules())?,
        saver: Saver::new(args.side, opponent.name(), named.files(), args.ogn)?,
        game,
    };
    table.opponent.start_game(args.side.opponent(), stream(seed, &[0]));
    table.adviser.start_game(args.side, stream(seed, &[1]));

    let (side, rules) = (args.side.title(), table.game.rules());
    out!("You are {side} against {}, under the rules {rules}.\n\n{HELP}\n", opponent.name())?;
    let ended = table.converse();
    // Even if the opponent failed.
    table.print_moves()?;
    ended
}

impl Table {
    fn converse(&mut self) -> Result<()> {
        self.answer_and_show()?;
        loop {
            match self.ask()? {
                Input::Sow(pit) => self.sow(pit)?,
                Input::Hint => self.hint()?,
                Input::Undo => self.undo()?,
                Input::Save(file) => match self.saver.save(&self.game, file) {
                    Ok(path) => out!("Saved to {}.", path.display())?,
                    Err(problem) => out!("Not saved: {problem}.")?,
                },
                Input::New => {
                    self.print_moves()?;
                    self.saver.close(&self.game);
                    while self.game.undo().is_some() {}
                    self.games += 1;
                    self.opponent
                        .start_game(self.you.opponent(), stream(self.seed, &[0, self.games]));
                    self.answer_and_show()?;
                }
                Input::Help => out!("{HELP}")?,
                Input::Mistake(advice) => out!("{advice}")?,
                Input::Quit => return Ok(()),
            }
        }
    }

    fn ask(&self) -> io::Result<Input> {
        let legal = self.game.legal_moves().letters(self.you);
        match self.game.end() {
            Some(_) => write!(io::stdout(), "Game over (undo, save, new, quit)> ")?,
            None => write!(io::stdout(), "Your move ({legal})> ")?,
        }
        io::stdout().flush()?;
        Input::read()
    }

    fn sow(&mut self, pit: Move) -> Result<()> {
        match self.game.play(pit) {
            Ok(()) => {
                self.announce()?;
                self.answer_and_show()
            }
            Err(Error::IllegalMove { letter, reason, .. }) => {
                Ok(out!("You cannot play {letter}: {reason}.")?)
            }
            Err(_) => Ok(out!("The game is over.")?),
        }
    }

    /// Lets the opponent move if it is their turn, and draws the board.
    fn answer_and_show(&mut self) -> Result<()> {
        if self.game.end().is_none() && self.game.mover() != self.you {
            self.game.play(self.opponent.choose(&self.game)?)?;
            self.announce()?;
        }
        if let Err(problem) = self.saver.keep_up(&self.game) {
            note!("warning: {problem}");
        }
        // This stream drops the styles where they cannot or should not show.
        writeln!(anstream::stdout(), "\n{}\n", screen::board(&self.game, self.you))?;
        if self.game.end().is_some() {
            out!("{}.", summary(&self.game))?;
        }
        Ok(())
    }

    /// Lets a game that is being left be taken up again with `--moves`.
    fn print_moves(&self) -> io::Result<()> {
        if self.game.moves().is_empty() {
            return Ok(());
        }
        out!("\nMoves: {}", self.game.move_list())
    }

    fn announce(&self) -> io::Result<()> {
        screen::last_move(&self.game).map_or(Ok(()), |sentence| out!("{sentence}"))
    }

    fn hint(&mut self) -> Result<()> {
        if self.game.end().is_some() {
            return Ok(out!("The game is over.")?);
        }
        let request = Request { equal_shares: true, ..Request::default() };
        let analysis = self.adviser.analyze(&self.game, &request)?;
        Ok(out!("Your chances after each move:\n{}", screen::chances(&analysis, self.you))?)
    }

    fn undo(&mut self) -> Result<()> {
        let mut earlier = self.game.positions()[..self.game.moves().len()].iter();
        let Some(ply) = earlier.rposition(|position| position.mover() == self.you) else {
            return Ok(out!("You have no move to take back.")?);
        };
        while self.game.moves().len() > ply {
            self.game.undo();
        }
        out!("Took back your last move.")?;
        self.answer_and_show()
    }
}
