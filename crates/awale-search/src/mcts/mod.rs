//! Monte Carlo tree search with proven wins, draws and losses.

mod arena;
mod bursts;
mod choice;
mod forecasts;
mod gumbel;
mod lockstep;
mod margin;
mod node;
mod paths;
mod plan;
mod puct;
mod referee;
mod threads;
mod tree;
mod twins;

use std::sync::Arc;

use awale_env::{Game, Move, Moves, Outcome};
use rand::Rng;

use self::arena::Arena;
use self::bursts::{Course, MOST_INHERITED_VISITS};
pub use self::choice::Decision;
pub use self::lockstep::{Seat, search_many};
use self::node::ROOT;
use self::tree::Tree;
use crate::evaluator::OneAtATime;
use crate::{Algorithm, Endgames, Evaluator, Forecast};

/// A full tree is pruned between bursts, by so many branches for each thread.
const PRUNED_BRANCHES: usize = 1024;

/// What the tree knows of one move at its root.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        self.tree.referee.endgames = endgames;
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
        mut should_stop: impl FnMut() -> bool,
    ) -> Option<Decision> {
        if !self.can_burst(game, evaluator, rng) {
            return self.search_until(game, evaluator, simulations, rng, should_stop);
        }
        let simulations = self.in_rounds(game, simulations, 1, rng, |course, nodes, left| {
            let mut is_stopped = false;
            let poll = || {
                is_stopped = should_stop();
                is_stopped
            };
            (course.run(nodes, evaluator, left, poll), is_stopped)
        });
        Some(Decision { simulations, ..self.search(game, evaluator, 0, rng)? })
    }

    /// The same in one tree on several threads: one for each evaluator, of which there must be one
    /// at least. Proofs stay exact, but it does not repeat.
    pub fn search_on_threads(
        &mut self,
        game: &Game,
        evaluators: &mut [impl Evaluator + Send],
        simulations: u32,
        rng: &mut impl Rng,
        should_stop: impl Fn() -> bool + Sync,
    ) -> Option<Decision> {
        if evaluators.len() == 1 || !self.can_burst(game, &mut evaluators[0], rng) {
            return self.search_in_bursts(game, &mut evaluators[0], simulations, rng, should_stop);
        }
        let simulations =
            self.in_rounds(game, simulations, evaluators.len(), rng, |course, nodes, left| {
                (threads::run(course, nodes, evaluators, left, &should_stop), should_stop())
            });
        Some(Decision { simulations, ..self.search(game, &mut evaluators[0], 0, rng)? })
    }

    /// With no simulations, a search only brings the root to the game, and reads the decision.
    fn can_burst(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        rng: &mut impl Rng,
    ) -> bool {
        matches!(self.algorithm, Algorithm::Puct(_))
            && self.search(game, evaluator, 0, rng).is_some_and(|found| found.proof.is_none())
    }

    /// Makes room in the tree before each `round`, which gives its simulations and whether to stop.
    fn in_rounds(
        &mut self,
        game: &Game,
        simulations: u32,
        threads: usize,
        rng: &mut impl Rng,
        mut round: impl FnMut(Course, &mut Arena, u32) -> (u32, bool),
    ) -> u32 {
        let (Algorithm::Puct(rule), Tree { nodes, referee, logit_scale, .. }) =
            (self.algorithm, &mut self.tree)
        else {
            return 0;
        };
        let root_priors = rule.noisy_priors(&nodes[ROOT], rng);
        let course =
            Course { game, referee, rule, root_priors, logit_scale: *logit_scale, earlier: 0 };
        let countable = i32::MAX - 2 * MOST_INHERITED_VISITS - nodes[ROOT].total_visits();
        let (wanted, mut made, mut is_stopped) =
            (simulations.min(countable.max(0) as u32), 0, false);
        nodes.twins.open(nodes.max_nodes);
        while made < wanted && !is_stopped && nodes[ROOT].proof().is_none() {
            // Threads hand back the few nodes that they had left when one ran out.
            if nodes.is_full() || threads > 1 && made > 0 && nodes.slots.len() >= nodes.max_nodes {
                nodes.prune(PRUNED_BRANCHES * threads * threads.min(4));
            }
            let (more, stop) = round(Course { earlier: made, ..course }, nodes, wanted - made);
            (made, is_stopped) = (made + more, stop);
        }
        made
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
        let child = self.tree.nodes.root().map(|root| root.children[first.index()]);
        let below = child.filter(|&child| child != ROOT).map(|child| &self.tree.nodes[child]);
        [vec![first], below.map(|node| self.tree.line_below(node)).unwrap_or_default()].concat()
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
    use crate::{Evaluation, Gumbel};

    #[test]
    fn the_arena_sheds_the_branches_that_a_game_leaves_behind() {
        let (mut game, rng) = (Game::new(Rules::AWALE), &mut stream(0, &[]));
        let (mut mcts, mut made) = (Mcts::new(Gumbel::default()), 0);
        while let Some(decision) =
            mcts.search(&game, &mut |_: Position| Evaluation::default(), 100, rng)
        {
            made += decision.simulations;
            assert!(mcts.tree.nodes.slots.len() < 1000, "after {made} simulations");
            game.play(decision.best).unwrap();
        }
        assert!(made > 3000, "the game is too short to tell: {made} simulations");
    }
}
