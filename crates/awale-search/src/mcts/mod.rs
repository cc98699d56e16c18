//! Monte Carlo tree search with proven wins, draws and losses.

mod arena;
mod bursts;
mod forecasts;
mod gumbel;
mod line;
mod lockstep;
mod margin;
mod node;
mod paths;
mod plan;
mod puct;
mod tree;
mod twins;

use std::sync::Arc;

use awale_env::{Game, Move, Moves, Outcome, ROW};
use rand::Rng;

use self::arena::ROOT;
use self::bursts::Bursts;
pub use self::gumbel::Gumbel;
pub use self::lockstep::{Seat, search_many};
pub use self::puct::Puct;
use self::tree::Tree;
use crate::evaluator::OneAtATime;
use crate::{Endgames, Evaluator, Forecast};

/// Simulations between two questions of whether to stop.
const STEPS_PER_POLL: u64 = 16;

/// How a tree search spends its simulations.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Best with few simulations, when their number is known in advance.
    Gumbel(Gumbel),
    /// Can be stopped at any time, and carried on by searching again.
    Puct(Puct),
}

impl From<Gumbel> for Algorithm {
    fn from(settings: Gumbel) -> Self {
        Self::Gumbel(settings)
    }
}

impl From<Puct> for Algorithm {
    fn from(settings: Puct) -> Self {
        Self::Puct(settings)
    }
}

/// What a search concluded.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move to play.
    pub best: Move,
    /// The position's value.
    pub value: f32,
    /// How the game will end after `best`, if the evaluator makes forecasts.
    pub forecast: Option<Forecast>,
    /// The improved probabilities of the pits: the target for a policy head.
    pub policy: [f32; ROW],
    /// The result with best play, if the search proved it.
    pub proof: Option<Outcome>,
    /// The simulations that this call made. A proof ends the search early.
    pub simulations: u32,
}

/// What the tree knows of one move at its root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveStats {
    /// The move.
    pub pit: Move,
    /// The evaluator's probability for it.
    pub prior: f32,
    /// Its visits, inherited ones included.
    pub visits: u32,
    /// Its value for the mover at the root, unless it was never tried.
    pub value: Option<f32>,
    /// How the game will end after it, if it was tried and the evaluator makes forecasts.
    pub forecast: Option<Forecast>,
    /// Its result with best play, if that is proven.
    pub proof: Option<Outcome>,
}

/// A tree search that keeps its memory, and what it found, from one call to the next.
#[derive(Clone, Debug)]
pub struct Mcts {
    algorithm: Algorithm,
    tree: Tree,
}

impl Mcts {
    /// A search with an empty tree.
    pub fn new(algorithm: impl Into<Algorithm>) -> Self {
        Self { algorithm: algorithm.into(), tree: Tree::new() }
    }

    /// Changes the algorithm or its settings, and keeps the tree unless the priors' temperature
    /// changes.
    pub fn set_algorithm(&mut self, algorithm: impl Into<Algorithm>) {
        self.algorithm = algorithm.into();
    }

    /// Limits the tree to about `bytes`, in place of 200 MB. A full tree drops its least visited
    /// branches and goes on, and one that is larger already is forgotten.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.tree.nodes.set_memory_limit(bytes);
    }

    /// Takes the results that `endgames` proves as proven, and forgets the tree.
    pub fn set_endgames(&mut self, endgames: Option<Arc<dyn Endgames>>) {
        self.tree.endgames = endgames;
        self.tree.nodes.clear();
    }

    /// Forgets the tree. Call it when the evaluator changes, or to make a search independent of
    /// earlier ones.
    pub fn clear(&mut self) {
        self.tree.nodes.clear();
    }

    /// Lets later searches try only `allowed` at their root, or any move if none of those is legal.
    /// Decisions and proofs are then about those moves alone. A change forgets the tree, and
    /// [`Moves::ALL`] lifts the restriction.
    pub fn restrict_root(&mut self, allowed: Moves) {
        self.tree.restrict_root(allowed);
    }

    /// Makes up to `simulations` more simulations from the game's position, unless it is over.
    ///
    /// If `game` is the one searched last, or continues it, the subtree is reused. This is
    /// [`search_many`] with one game.
    pub fn search(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        rng: &mut impl Rng,
    ) -> Option<Decision> {
        self.search_until(game, evaluator, simulations, rng, || false)
    }

    /// The same, but it asks `should_stop` every few simulations, and then gives its best move so far.
    pub fn search_until(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        rng: &mut impl Rng,
        should_stop: impl FnMut() -> bool,
    ) -> Option<Decision> {
        let seat = Seat::new(self, game, simulations, rng);
        let Ok(decisions) = search_many([seat], &mut OneAtATime(evaluator), should_stop);
        decisions[0]
    }

    /// A stronger use of the same time than [`Mcts::search_until`], for thousands of simulations.
    ///
    /// It stays in a well-visited branch for several simulations at a time, and a position that
    /// another line has reached starts from the visits and values found there. Proofs stay exact, and
    /// it repeats. A Gumbel search, which plans every simulation, is made as usual.
    pub fn search_in_bursts(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        rng: &mut impl Rng,
        should_stop: impl FnMut() -> bool,
    ) -> Option<Decision> {
        let Algorithm::Puct(puct) = self.algorithm else {
            return self.search_until(game, evaluator, simulations, rng, should_stop);
        };
        // With no simulations, a search only brings the root to the game, and reads the decision.
        if self.search(game, evaluator, 0, rng)?.proof.is_some() {
            return self.search_until(game, evaluator, simulations, rng, should_stop);
        }
        let priors = puct.noisy_priors(self.tree.root(), rng);
        let bursts = Bursts::new(&mut self.tree, puct, priors);
        let simulations = bursts.run(game, evaluator, simulations, should_stop);
        Some(Decision { simulations, ..self.search(game, evaluator, 0, rng)? })
    }

    /// The legal moves at the root of the last search.
    pub fn root_moves(&self) -> Vec<MoveStats> {
        let Some(root) = self.tree.nodes.root() else { return Vec::new() };
        let priors = self.tree.own_priors(root);
        let stats = |pit| MoveStats {
            pit,
            prior: priors[pit],
            visits: root.visits_of(pit),
            value: root.valued().contains(pit).then(|| root.values[pit]),
            forecast: self.tree.forecast_of(pit),
            proof: root.proof_of(pit),
        };
        root.legal.iter().map(stats).collect()
    }

    /// The line that the last search expects after `first`, beginning with `first`.
    pub fn principal_variation(&self, first: Move) -> Vec<Move> {
        let nodes = &self.tree.nodes;
        let (mut line, mut parent) = (vec![first], nodes.root());
        while let Some(child) = parent.map(|node| node.children[line[line.len() - 1].index()])
            && child != ROOT
            && nodes[child].total_visits() > 0
        {
            line.push(nodes[child].most_visited());
            parent = Some(&nodes[child]);
        }
        line
    }

    /// The positions that the tree holds.
    pub fn node_count(&self) -> usize {
        let nodes = &self.tree.nodes;
        let (mut count, mut pending) = (0, Vec::from_iter(nodes.root()));
        while let Some(node) = pending.pop() {
            count += 1;
            let children = node.children.iter().filter(|&&child| child != ROOT);
            pending.extend(children.map(|&child| &nodes[child]));
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use awale_env::random::stream;
    use awale_env::{Position, Rules};

    use super::*;
    use crate::Evaluation;

    #[test]
    fn the_arena_sheds_the_branches_that_a_game_leaves_behind() {
        let (mut game, rng) = (Game::new(Rules::AWALE), &mut stream(0, &[]));
        let (mut mcts, mut made) = (Mcts::new(Gumbel::default()), 0);
        while let Some(decision) =
            mcts.search(&game, &mut |_: Position| Evaluation::default(), 100, rng)
        {
            made += decision.simulations;
            assert!(mcts.tree.nodes.len() < 1000, "after {made} simulations");
            game.play(decision.best).unwrap();
        }
        assert!(made > 3000, "the game is too short to tell: {made} simulations");
    }
}
