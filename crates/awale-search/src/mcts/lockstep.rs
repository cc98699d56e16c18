//! The loop that steps the searches of many games together, or of one.
//!
//! ```text
//! descend in every game -> evaluate the leaves as one batch -> back up in every game
//! ```

use awale_env::{Dispatch, Game, Moves, Position};
use rand::Rng;

use super::choice::Decision;
use super::paths::Paths;
use super::plan::Plan;
use super::tree::Mcts;
use crate::evaluator::OneAtATime;
use crate::lanes::with_vectors;
use crate::{BatchEvaluator, Evaluation, Evaluator};

/// Simulations between two questions of whether to stop.
const STEPS_PER_POLL: u64 = 16;

impl Mcts {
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
}

/// One game's part in [`search_many`].
pub struct Seat<'a> {
    tree: &'a mut Mcts,
    game: &'a Game,
    simulations: u32,
    rng: &'a mut dyn Rng,
}

impl<'a> Seat<'a> {
    /// Asks for what [`Mcts::search`] would do with the same arguments.
    pub fn new(
        tree: &'a mut Mcts,
        game: &'a Game,
        simulations: u32,
        rng: &'a mut impl Rng,
    ) -> Self {
        Self { tree, game, simulations, rng }
    }
}

/// Searches a move in many games at once, and gives each seat's decision: none for a finished game.
///
/// `evaluator` gets at most one position of each game at a time, and never an empty batch. A game's
/// result does not depend on its neighbours, provided that a position's evaluation does not.
/// `should_stop` is asked every few simulations, and ends every search with its best move so far.
///
/// ```
/// use std::convert::Infallible;
///
/// use awale_env::{Game, Position, Rules, random::stream};
/// use awale_search::{BatchEvaluator, Evaluation, Gumbel, Mcts, Seat, search_many};
///
/// struct Lead;
///
/// impl BatchEvaluator for Lead {
///     type Error = Infallible;
///
///     fn evaluate_batch(&mut self, at: &[Position], out: &mut [Evaluation]) -> Result<(), Infallible> {
///         for (position, evaluation) in at.iter().zip(out) {
///             *evaluation = Evaluation::new([0.0; 6], position.lead() as f32 / 25.0);
///         }
///         Ok(())
///     }
/// }
///
/// let game = Game::new(Rules::AWALE);
/// let mut searches = [1, 2, 3].map(|seed| (Mcts::new(Gumbel::default()), stream(seed, &[])));
/// let seats = searches.iter_mut().map(|(search, rng)| Seat::new(search, &game, 16, rng));
/// let Ok(decisions) = search_many(seats, &mut Lead, || false);
/// assert!(decisions.iter().all(|decision| decision.unwrap().simulations == 16));
/// ```
pub fn search_many<'a, E: BatchEvaluator + ?Sized>(
    seats: impl IntoIterator<Item = Seat<'a>>,
    evaluator: &mut E,
    mut should_stop: impl FnMut() -> bool,
) -> Result<Vec<Option<Decision>>, E::Error> {
    let mut seats: Vec<Seat> = seats.into_iter().collect();
    let mut lockstep = Lockstep::new(&mut seats, evaluator)?;
    let mut steps = 0;
    while lockstep.descend() {
        lockstep.leaves.evaluate(evaluator)?;
        lockstep.back_up();
        steps += 1;
        if steps % STEPS_PER_POLL == 0 && should_stop() {
            break;
        }
    }
    let mut decisions = vec![None; lockstep.seats];
    for Search { seat, tree, game, rng, plan, .. } in lockstep.searches {
        let decision = tree.with_margin(game, &plan, plan.decide(tree.root(), rng));
        let at_root = tree.has_forecasts.then(|| tree.root().forecast.get());
        let forecast = tree.forecast_of(decision.best).or(at_root);
        decisions[seat] = Some(Decision { forecast, ..decision });
    }
    Ok(decisions)
}

/// The positions that wait for the evaluator.
struct Leaves {
    /// The number of the search that each is for.
    owners: Vec<usize>,
    positions: Vec<Position>,
    evaluations: Vec<Evaluation>,
}

impl Leaves {
    fn with_capacity(games: usize) -> Self {
        Self {
            owners: Vec::with_capacity(games),
            positions: Vec::with_capacity(games),
            evaluations: vec![Evaluation::default(); games],
        }
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.owners.clear();
        self.positions.clear();
    }

    #[inline(always)]
    fn push(&mut self, owner: usize, position: Position) {
        self.owners.push(owner);
        self.positions.push(position);
    }

    fn evaluate<E: BatchEvaluator + ?Sized>(&mut self, evaluator: &mut E) -> Result<(), E::Error> {
        match self.positions.len() {
            0 => Ok(()),
            count => evaluator.evaluate_batch(&self.positions, &mut self.evaluations[..count]),
        }
    }
}

/// A search under way.
struct Search<'a> {
    seat: usize,
    tree: &'a mut Mcts,
    game: &'a Game,
    rng: &'a mut dyn Rng,
    plan: Plan,
    /// The legal moves of the leaf that waits for its evaluation.
    leaf_moves: Moves,
    /// What the simulation under way found, for the mover at the next node that it backs up to.
    value: f32,
}

struct Lockstep<'a> {
    seats: usize,
    searches: Vec<Search<'a>>,
    /// The searches that are not finished come first, and are this many.
    open: usize,
    paths: Paths,
    leaves: Leaves,
    dispatch: Dispatch,
}

impl<'a> Lockstep<'a> {
    /// Brings each tree to its game's position, and has the roots that are new evaluated.
    fn new<E: BatchEvaluator + ?Sized>(
        seats: &'a mut [Seat],
        evaluator: &mut E,
    ) -> Result<Self, E::Error> {
        let count = seats.len();
        let mut leaves = Leaves::with_capacity(count);
        for (owner, Seat { tree, game, .. }) in seats.iter_mut().enumerate() {
            if game.end().is_none() && !tree.advance_to(game) {
                leaves.push(owner, game.position());
            }
        }
        leaves.evaluate(evaluator)?;
        for (&owner, evaluation) in leaves.owners.iter().zip(&leaves.evaluations) {
            let Seat { tree, game, .. } = &mut seats[owner];
            tree.plant(game, evaluation);
        }

        let mut searches = Vec::with_capacity(count);
        for (seat, Seat { tree, game, simulations, rng }) in seats.iter_mut().enumerate() {
            if game.end().is_none() {
                let plan = Plan::new(tree.algorithm, tree.root(), *simulations, *rng);
                let leaf_moves = Moves::NONE;
                searches.push(Search { seat, tree, game, rng: *rng, plan, leaf_moves, value: 0.0 });
            }
        }
        let open = searches.len();
        let paths = Paths::with_capacity(open);
        Ok(Self { seats: count, searches, open, paths, leaves, dispatch: Dispatch::in_use() })
    }

    /// Starts a simulation in every search that has one left, and says whether any had.
    fn descend(&mut self) -> bool {
        let Self { searches, open, paths, leaves, .. } = self;
        with_vectors!(self.dispatch, |v| {
            paths.clear();
            let mut index = 0;
            while index < *open {
                let Search { tree, plan, .. } = &mut searches[index];
                if let Some(first) = plan.next(v, tree.root()) {
                    if tree.nodes.is_full() {
                        tree.nodes.prune(1);
                    }
                    paths.start(first);
                    index += 1;
                } else {
                    *open -= 1;
                    searches.swap(index, *open);
                }
            }
            let searches = &mut searches[..*open];
            paths.descend(|index| &searches[index].tree.nodes);

            leaves.clear();
            for (index, search) in searches.iter_mut().enumerate() {
                if let Some((leaf, moves)) = search.tree.explore(search.game, paths.of(index)) {
                    search.leaf_moves = moves;
                    leaves.push(index, leaf);
                }
            }
            *open > 0
        })
    }

    /// Ends those simulations, with the evaluations of their leaves. Each node chooses its next move
    /// here, and not on the way down, where every choice would wait for the one above.
    fn back_up(&mut self) {
        let (searches, paths) = (&mut self.searches[..], &self.paths);
        let Leaves { owners, positions, evaluations } = &self.leaves;
        with_vectors!(self.dispatch, |v| {
            for ((&owner, &leaf), evaluation) in owners.iter().zip(positions).zip(evaluations) {
                let Search { tree, leaf_moves, value, .. } = &mut searches[owner];
                *value = tree.expand(v, paths.of(owner).last(), (leaf, *leaf_moves), evaluation);
            }
            // Short loops, of which the processor can overlap more turns.
            for step in paths.steps.iter().rev() {
                let Search { tree, value, .. } = &mut searches[step.tree as usize];
                *value = tree.nodes[step.node].record(v, step.pit, 1, *value);
            }
            for step in paths.steps_below_roots() {
                let Search { tree, plan, .. } = &mut searches[step.tree as usize];
                let node = &mut tree.nodes[step.node];
                node.next = plan.rule.select(v, node, node.priors);
            }
        })
    }
}
