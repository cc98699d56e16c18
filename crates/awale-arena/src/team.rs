//! One contender's players on the boards of one thread.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use awale_env::random::{Stream, stream};
use awale_env::{Game, Move, Rules, Side};
use awale_search::{Cached, Mcts, Seat, search_many};
use rayon::prelude::*;

use crate::players::{AnyNetwork, CACHED_POSITIONS, Company, Lockstep};
use crate::{Clock, Contender, Error, Player, Request};

const MOST_CACHED_POSITIONS: usize = 1 << 16;

pub(crate) enum Team {
    Apart { players: Vec<Box<dyn Player>>, in_parallel: bool },
    Bare(AnyNetwork),
    Together { network: Cached<AnyNetwork>, lockstep: Lockstep, boards: Vec<(Mcts, Stream)> },
}

impl Contender {
    /// A move in each game, as a new player with that chance would choose it. A caller's network
    /// gets them in batches. The games must have the same rules, and `stop` cuts the searches short.
    pub fn choose_each(
        &self,
        turns: &[(&Game, Stream)],
        stop: &Arc<AtomicBool>,
    ) -> Result<Vec<Move>, Error> {
        let Some((game, _)) = turns.first() else { return Ok(Vec::new()) };
        let boards = Company::batch(&[self.company()]).unwrap_or(1).min(turns.len());
        let mut team = Team::new(self, game.rules(), boards, false)?;
        let request = Request::until(stop);
        let batches = turns.chunks(boards).map(|batch| team.start_and_choose(batch, &request));
        Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl Team {
    /// With `in_parallel`, players that cannot think together use all of rayon's threads.
    pub fn new(
        contender: &Contender,
        rules: &Rules,
        boards: usize,
        in_parallel: bool,
    ) -> Result<Self, Error> {
        if let Company::Lockstep(lockstep) = contender.company()
            && boards > 1
            && let Some(network) = contender.network(rules)
        {
            let Some(algorithm) = lockstep.algorithm else { return Ok(Self::Bare(network)) };
            let cached = (boards * CACHED_POSITIONS).min(MOST_CACHED_POSITIONS);
            let boards = vec![(Mcts::new(algorithm), stream(0, &[])); boards];
            return Ok(Self::Together { network: Cached::new(network, cached), lockstep, boards });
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
            Self::Together { boards, .. } => {
                boards[board].0.clear();
                boards[board].1 = rng;
            }
        }
    }

    /// Starts each game on a board of its own, and gives the move there.
    pub fn start_and_choose(
        &mut self,
        turns: &[(&Game, Stream)],
        request: &Request,
    ) -> Result<Vec<Move>, Error> {
        for (board, (game, rng)) in turns.iter().enumerate() {
            self.start_game(board, game.mover(), rng.clone());
        }
        let games = Vec::from_iter(turns.iter().map(|&(game, _)| Some(game)));
        self.choose(&games, request)?.into_iter().flatten().collect()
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
            Self::Together { network, lockstep, boards } => {
                let seats = boards.iter_mut().zip(open).filter_map(|((search, rng), game)| {
                    let game = game?;
                    if !lockstep.keeps_tree {
                        search.clear();
                    }
                    Some(Seat::new(search, game, lockstep.simulations as u32, rng))
                });
                let decisions = search_many(seats, network, || request.is_stopped())?;
                Vec::from_iter(decisions.into_iter().flatten().map(|decision| decision.best))
            }
        };
        let mut chosen = chosen.into_iter();
        let mut choose =
            |game| if is_open(&game) { chosen.next() } else { request.forced_move(game) };
        Ok(turns.iter().map(|&game| Some(choose(game?).ok_or(Error::GameOver))).collect())
    }
}
