//! A long search, as rounds of bursts with room made in the tree between them.

use awale_env::Game;
use rand::Rng;

use super::arena::Arena;
use super::bursts::{Course, MOST_INHERITED_VISITS};
use super::choice::Decision;
use super::node::ROOT;
use super::threads;
use super::tree::Mcts;
use crate::{Algorithm, Evaluator, Puct};

/// A full tree is pruned between rounds, by so many branches for each thread.
const PRUNED_BRANCHES: usize = 1024;

impl Mcts {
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
        let Some(rule) = self.rule_for_bursts(game, evaluator, rng) else {
            return self.search_until(game, evaluator, simulations, rng, should_stop);
        };
        let simulations = self.in_rounds(game, rule, simulations, 1, rng, |course, nodes, left| {
            let mut is_stopped = false;
            let poll = || {
                is_stopped = should_stop();
                is_stopped
            };
            (course.run(nodes, evaluator, left, poll), is_stopped)
        });
        Some(Decision { simulations, ..self.search(game, evaluator, 0, rng)? })
    }

    /// The same in one tree on several threads, one for each evaluator. Proofs stay exact, but it
    /// does not repeat. Without an evaluator it finds nothing.
    pub fn search_on_threads(
        &mut self,
        game: &Game,
        evaluators: &mut [impl Evaluator + Send],
        simulations: u32,
        rng: &mut impl Rng,
        should_stop: impl Fn() -> bool + Sync,
    ) -> Option<Decision> {
        let (threads, first) = (evaluators.len(), evaluators.first_mut()?);
        let Some(rule) = (threads > 1).then(|| self.rule_for_bursts(game, first, rng)).flatten()
        else {
            return self.search_in_bursts(game, first, simulations, rng, should_stop);
        };
        let round = |course: Course, nodes: &mut Arena, left| {
            (threads::run(course, nodes, evaluators, left, &should_stop), should_stop())
        };
        let simulations = self.in_rounds(game, rule, simulations, threads, rng, round);
        Some(Decision { simulations, ..self.search(game, &mut evaluators[0], 0, rng)? })
    }

    /// None if there is nothing for bursts to do. With no simulations, a search only brings the root
    /// to the game, and reads the decision.
    fn rule_for_bursts(
        &mut self,
        game: &Game,
        evaluator: &mut impl Evaluator,
        rng: &mut impl Rng,
    ) -> Option<Puct> {
        let Algorithm::Puct(rule) = self.algorithm else { return None };
        self.search(game, evaluator, 0, rng)?.proof.is_none().then_some(rule)
    }

    /// Each `round` gives its simulations, and whether to stop.
    fn in_rounds(
        &mut self,
        game: &Game,
        rule: Puct,
        simulations: u32,
        threads: usize,
        rng: &mut impl Rng,
        mut round: impl FnMut(Course, &mut Arena, u32) -> (u32, bool),
    ) -> u32 {
        let Self { ref mut nodes, ref referee, logit_scale, .. } = *self;
        let root_priors = rule.noisy_priors(&nodes[ROOT], rng);
        let countable = i32::MAX - 2 * MOST_INHERITED_VISITS - nodes[ROOT].total_visits();
        let wanted = simulations.min(countable.max(0) as u32);
        let (mut made, mut is_stopped) = (0, false);
        nodes.twins.open(nodes.max_nodes);
        while made < wanted && !is_stopped && nodes[ROOT].proof().is_none() {
            // Threads hand back the few nodes that they had left when one ran out.
            if nodes.is_full() || threads > 1 && made > 0 && nodes.slots.len() >= nodes.max_nodes {
                nodes.prune(PRUNED_BRANCHES * threads * threads.min(4));
            }
            let course = Course { game, referee, rule, root_priors, logit_scale, earlier: made };
            let (more, stop) = round(course, nodes, wanted - made);
            (made, is_stopped) = (made + more, stop);
        }
        made
    }
}
