//! One contender's players on the boards of one thread.

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Rules, Side};
use awale_search::{Cached, Mcts, Seat, search_many};
use rayon::prelude::*;

use super::Company;
use crate::players::{AnyNetwork, CACHED_POSITIONS};
use crate::{Clock, Contender, Error, Player, Request};

const MOST_CACHED_POSITIONS: usize = 1 << 16;

pub(crate) enum Team {
    Apart { players: Vec<Box<dyn Player>>, in_parallel: bool },
    Bare(AnyNetwork),
    Together(Searches),
}

pub(crate) struct Searches {
    network: Cached<AnyNetwork>,
    simulations: u32,
    keeps_trees: bool,
    boards: Vec<(Mcts, Stream)>,
}

impl Team {
    /// With `in_parallel`, players that cannot think together use all of rayon's threads.
    pub fn new(
        contender: &Contender,
        rules: &Rules,
        boards: usize,
        in_parallel: bool,
    ) -> Result<Self, Error> {
        if let Company::Lockstep(lockstep) = contender.company(rules)
            && boards > 1
            && let Some(network) = contender.network(rules)
        {
            let Some(algorithm) = lockstep.algorithm else { return Ok(Self::Bare(network)) };
            let cached = (boards * CACHED_POSITIONS).min(MOST_CACHED_POSITIONS);
            return Ok(Self::Together(Searches {
                network: Cached::new(network, cached),
                simulations: lockstep.simulations as u32,
                keeps_trees: lockstep.keeps_tree,
                boards: vec![(Mcts::new(algorithm), stream(0, &[])); boards],
            }));
        }
        let players = (0..boards).map(|_| contender.player(rules)).collect::<Result<_, _>>()?;
        Ok(Self::Apart { players, in_parallel })
    }

    /// A contender with a clock has only one board.
    pub fn clock(&self) -> Option<Clock> {
        let Self::Apart { players, .. } = self else { return None };
        players.first()?.clock()
    }

    pub fn start_game(&mut self, board: usize, side: Side, rng: Stream) {
        match self {
            Self::Apart { players, .. } => players[board].start_game(side, rng),
            Self::Bare(_) => {}
            Self::Together(Searches { boards, .. }) => {
                boards[board].0.clear();
                boards[board].1 = rng;
            }
        }
    }

    /// The move on each board that has a game in `turns`: the one that a player alone would choose.
    pub fn choose(
        &mut self,
        turns: &[Option<&Game>],
        request: &Request,
    ) -> Result<Vec<Option<Result<Move, Error>>>, Error> {
        let is_open = |game: &&Game| game.end().is_none() && request.forced_move(game).is_none();
        let open = turns.iter().map(|game| game.filter(is_open));
        let chosen = match self {
            Self::Apart { players, in_parallel } => {
                let choose = |(player, &game): (&mut Box<dyn Player>, &Option<&Game>)| {
                    Some(player.choose_with(game?, request))
                };
                return Ok(if *in_parallel {
                    players.par_iter_mut().zip(turns).map(choose).collect()
                } else {
                    players.iter_mut().zip(turns).map(choose).collect()
                });
            }
            Self::Bare(network) => {
                let positions = Vec::from_iter(open.clone().flatten().map(Game::position));
                let judged = open.flatten().zip(network.evaluate_all(&positions)?);
                judged.filter_map(|(game, judged)| judged.best(game.legal_moves())).collect()
            }
            Self::Together(searches) => searches.search(open, request)?,
        };
        let mut chosen = chosen.into_iter();
        let mut choose =
            |game| if is_open(&game) { chosen.next() } else { request.forced_move(game) };
        Ok(turns.iter().map(|&game| Some(choose(game?).ok_or(Error::GameOver))).collect())
    }
}

impl Searches {
    fn search<'a>(
        &mut self,
        games: impl Iterator<Item = Option<&'a Game>>,
        request: &Request,
    ) -> Result<Vec<Move>, Error> {
        let seats = self.boards.iter_mut().zip(games).filter_map(|((search, rng), game)| {
            let game = game?;
            if !self.keeps_trees {
                search.clear();
            }
            Some(Seat::new(search, game, self.simulations, rng))
        });
        let decisions = search_many(seats, &mut self.network, || request.is_stopped())?;
        Ok(decisions.into_iter().flatten().map(|decision| decision.best).collect())
    }
}
