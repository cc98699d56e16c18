use awale_env::{Game, Moves};
use rand::{Rng, RngExt};

use super::node::Node;
use super::tree::Tree;
use super::{Choice, Puct, is_open};
use crate::Evaluator;
use crate::lanes::Lanes;

/// Gumbel AlphaZero with sequential halving (Danihelka et al., 2022), which improves on its priors
/// with very few simulations. The defaults are for self-play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gumbel {
    /// The scale of the root's Gumbel noise: 1 samples the priors, and 0 plays the best move.
    pub noise: f32,
    /// The paper's `c_visit`: values count as if the most visited move had this many more visits.
    pub visit_offset: f32,
    /// The paper's `c_scale`: the logits that a unit of value is worth, for each visit.
    pub value_scale: f32,
    /// Values are stretched so that the moves of a node span 0 to 1, but as if they spanned at
    /// least this much. Stretching smaller differences would mostly magnify noise.
    pub least_value_span: f32,
    /// Below the root, moves are chosen as by [`Puct`] with this exploration. The paper's own rule
    /// costs several times as much, and learns less in the same time.
    pub exploration: f32,
}

impl Default for Gumbel {
    fn default() -> Self {
        Self {
            noise: 1.0,
            visit_offset: 50.0,
            value_scale: 0.15,
            least_value_span: 0.5,
            exploration: 1.5,
        }
    }
}

impl Gumbel {
    pub(super) fn run(
        &self,
        tree: &mut Tree,
        game: &Game,
        evaluator: &mut impl Evaluator,
        simulations: u32,
        rng: &mut impl Rng,
    ) -> Choice {
        let mut contenders = tree.root().candidates();
        let mut logits = noise(contenders, rng) * self.noise;
        contenders.iter().for_each(|pit| logits[pit] += tree.root().priors[pit].ln());
        let leaders = |root: &Node, among: Moves, count: usize| {
            let scores = logits + self.bonuses(root, completed_values(root));
            top(scores, among, root.candidates(), count)
        };

        let below = Puct { exploration: self.exploration, ..Puct::default() };
        let mut left = simulations;
        for (count, visits) in halving(contenders.len(), simulations) {
            if left == 0 || !is_open(tree.root()) {
                break;
            }
            contenders = leaders(tree.root(), contenders, count.min(left as usize));
            for pit in (0..visits).flat_map(|_| contenders.iter()) {
                let root = tree.root();
                if left == 0 || !is_open(root) {
                    break;
                }
                if root.candidates().contains(pit) {
                    tree.simulate(game, evaluator, pit, &below);
                    left -= 1;
                }
            }
        }

        let root = tree.root();
        let best = leaders(root, contenders, 1).iter().next().expect("a candidate");
        let policy = self.improved_weights(root).normalized(root.candidates());
        Choice { best, policy, value: (policy * completed_values(root)).sum() }
    }

    /// What each move's value adds to its logit, less the most that any adds.
    #[inline(always)]
    fn bonuses(&self, node: &Node, values: Lanes) -> Lanes {
        let candidates = node.candidates();
        let (worst, best) = (values.min_of(candidates), values.max_of(candidates));
        let weight = (self.visit_offset + node.visits().max_of(Moves::ALL)) * self.value_scale;
        (values - best) * (weight / (best - worst).max(self.least_value_span))
    }

    /// The improved policy, before it is scaled to sum to 1.
    #[inline(always)]
    fn improved_weights(&self, node: &Node) -> Lanes {
        node.priors * self.bonuses(node, completed_values(node)).exp()
    }
}

#[inline(always)]
fn completed_values(node: &Node) -> Lanes {
    node.values.only(node.valued(), node.mixed_value())
}

/// A standard Gumbel draw for each of `moves`, always finite.
pub(super) fn noise(moves: Moves, rng: &mut impl Rng) -> Lanes {
    let mut noise = Lanes::default();
    for pit in moves.iter() {
        let uniform: f32 = rng.sample(rand::distr::Open01);
        noise[pit] = -(-uniform.ln()).ln();
    }
    noise
}

/// The `count` best of `candidates`, taking those in `preferred` first. The others come back when
/// a preferred move has been proven to lose.
fn top(scores: Lanes, preferred: Moves, candidates: Moves, count: usize) -> Moves {
    let mut chosen = 0;
    for _ in 0..count.min(candidates.len()) {
        let free = candidates.bits() & !chosen;
        let pool = if free & preferred.bits() != 0 { free & preferred.bits() } else { free };
        chosen |= 1 << scores.best_of(Moves::from_bits(pool)).index();
    }
    Moves::from_bits(chosen)
}

/// The rounds of sequential halving: how many moves stay in, and how often each is visited. The
/// last round repeats, to spend what rounding left over.
fn halving(moves: usize, simulations: u32) -> impl Iterator<Item = (usize, u32)> {
    let rounds = moves.next_power_of_two().ilog2().max(1);
    std::iter::successors(Some(moves), move |count| Some(count.div_ceil(2).max(2).min(moves)))
        .map(move |count| (count, (simulations / (rounds * count as u32)).max(1)))
}

#[cfg(test)]
mod tests {
    use super::halving;

    #[test]
    fn halving_schedules() {
        let rounds = |moves, simulations| halving(moves, simulations).take(4).collect::<Vec<_>>();
        assert_eq!(rounds(6, 36), [(6, 2), (3, 4), (2, 6), (2, 6)]);
        assert_eq!(rounds(4, 32), [(4, 4), (2, 8), (2, 8), (2, 8)]);
        assert_eq!(rounds(5, 2), [(5, 1), (3, 1), (2, 1), (2, 1)]);
        assert_eq!(rounds(1, 8), [(1, 8); 4]);
    }
}
