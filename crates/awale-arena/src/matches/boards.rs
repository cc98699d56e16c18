//! The pairs of games that one thread has under way, each on a board of its own.

use awale_env::random::stream;
use awale_env::{Game, Move, Outcome, Rules};

use super::pair::{Pair, SIDES};
use crate::team::Team;
use crate::{Contender, Error, Pentanomial, Request};

/// The first step of the path of a player's random stream. That of the openings is 0.
const PLAYERS: u64 = 1;

struct Board {
    pair: Pair,
    /// The game of the pair that is being played.
    leg: usize,
}

impl Board {
    /// Its game, if that waits for a move of the contender in `seat`.
    fn turn_of(&self, seat: usize) -> Option<&Game> {
        let game = &self.pair.games[self.leg];
        (usize::from(game.mover() != SIDES[self.leg]) == seat).then_some(game)
    }

    /// Plays the choice of the contender in `seat`, and gives the game's outcome if it has ended.
    fn play(&mut self, seat: usize, choice: Result<Move, Error>) -> Result<Option<Outcome>, Error> {
        let game = &mut self.pair.games[self.leg];
        match choice {
            Err(Error::Forfeit(reason)) => {
                self.pair.forfeits[self.leg] = Some(reason);
                Ok(Some([Outcome::Loss, Outcome::Win][seat]))
            }
            choice => {
                game.play(choice?)?;
                Ok(game.winner().map(|winner| winner.outcome_for(SIDES[self.leg])))
            }
        }
    }
}

pub(super) struct Boards {
    seed: u64,
    teams: [Team; 2],
    boards: Vec<Option<Board>>,
}

impl Boards {
    /// `count` empty boards. If they `are_all` that the match has, they can use every thread.
    pub fn new(
        [first, second]: [&Contender; 2],
        rules: &Rules,
        seed: u64,
        count: usize,
        are_all: bool,
    ) -> Result<Self, Error> {
        let team = |contender| Team::new(contender, rules, count, are_all);
        let teams = [team(first)?, team(second)?];
        Ok(Self { seed, teams, boards: (0..count).map(|_| None).collect() })
    }

    pub fn has_room(&self) -> bool {
        self.boards.iter().any(Option::is_none)
    }

    pub fn is_empty(&self) -> bool {
        self.boards.iter().all(Option::is_none)
    }

    /// Sets up the pair with this number on a free board. Its opening must not end the game.
    pub fn start(&mut self, index: usize, opening: Game) {
        let pair = Pair {
            index,
            opening_plies: opening.moves().len(),
            games: [opening.clone(), opening],
            outcomes: [Outcome::Draw; 2],
            forfeits: [None, None],
            so_far: Pentanomial::default(),
        };
        let free = self.boards.iter().position(Option::is_none).expect("a free board");
        self.start_leg(free, pair, 0);
    }

    fn start_leg(&mut self, board: usize, pair: Pair, leg: usize) {
        for (seat, side) in [SIDES[leg], SIDES[leg].opponent()].into_iter().enumerate() {
            let path = [PLAYERS, pair.index as u64, leg as u64, seat as u64];
            self.teams[seat].start_game(board, side, stream(self.seed, &path));
        }
        self.boards[board] = Some(Board { pair, leg });
    }

    /// Has each contender move wherever it is its turn, and gives the pairs that this finishes.
    pub fn advance(
        &mut self,
        request: &Request,
        is_over: impl Fn() -> bool,
    ) -> Result<Vec<Pair>, Error> {
        let mut finished = Vec::new();
        for seat in 0..2 {
            let request =
                Request { opponent_clock: self.teams[1 - seat].clock(), ..request.clone() };
            let turns =
                Vec::from_iter(self.boards.iter().map(|board| board.as_ref()?.turn_of(seat)));
            let choices = self.teams[seat].choose(&turns, &request)?;
            // A move whose search was cut short is not the player's own.
            if is_over() {
                break;
            }
            for (number, choice) in choices.into_iter().enumerate() {
                let (Some(board), Some(choice)) = (&mut self.boards[number], choice) else {
                    continue;
                };
                let Some(outcome) = board.play(seat, choice)? else { continue };
                let Board { mut pair, leg } = self.boards[number].take().expect("a board in use");
                pair.outcomes[leg] = outcome;
                if leg == 0 { self.start_leg(number, pair, 1) } else { finished.push(pair) }
            }
        }
        Ok(finished)
    }
}
