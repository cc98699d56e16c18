use std::hint::select_unpredictable as select;

use awale_env::{Move, Moves};
use rand::Rng;

use super::choice::{Choice, noise};
use super::node::Node;
use crate::Gumbel;
use crate::lanes::Lanes;

impl Gumbel {
    /// What each move's value adds to its logit, less the most that any adds.
    #[inline(always)]
    fn bonuses(&self, node: &Node, values: Lanes) -> Lanes {
        let candidates = node.candidates;
        let (worst, best) = (values.min_of(candidates), values.max_of(candidates));
        let weight = (self.visit_offset + node.visits().max_of(Moves::ALL)) * self.value_scale;
        (values - best) * (weight / (best - worst).max(self.least_value_span))
    }

    /// The improved policy, and the value of playing by it.
    #[inline(always)]
    fn improve(&self, node: &Node) -> (Lanes, f32) {
        let (values, candidates) = (completed_values(node), node.candidates);
        let bonuses = self.bonuses(node, values);
        let policy = (node.priors * bonuses.exp()).normalized(candidates);
        let value = (policy * values).sum();
        if self.prior_weight == 1.0 {
            return (policy, value);
        }
        ((node.priors.ln() * self.prior_weight + bonuses).softmax(candidates), value)
    }
}

/// A place in the rounds of sequential halving. A round visits each of its contenders in turn, a
/// number of times over.
pub(super) struct Halving {
    pub settings: Gumbel,
    rounds: Rounds,
    /// The root's logits, with their noise.
    logits: Lanes,
    contenders: Moves,
    /// The turns that this round has not begun.
    turns: u32,
    /// The contenders that this turn has not visited.
    waiting: u8,
}

impl Halving {
    #[inline(always)]
    pub fn new(settings: Gumbel, root: &Node, simulations: u32, rng: &mut dyn Rng) -> Self {
        let contenders = root.candidates;
        let logits = noise(contenders, rng) * settings.noise + root.priors.ln();
        let rounds = Rounds::new(contenders.len(), simulations);
        Self { settings, rounds, logits, contenders, turns: 0, waiting: 0 }
    }

    /// The move to visit, when `left` simulations remain.
    #[inline(always)]
    pub fn next(&mut self, root: &Node, left: u32) -> Move {
        loop {
            let open = root.candidates.bits();
            let turn_is_over = self.waiting & open == 0;
            // One test for both, since only the end of a round can be predicted.
            if (u32::from(self.waiting & open) | self.turns) == 0 {
                let (count, turns) = self.rounds.next();
                (self.contenders, self.turns) =
                    (self.leaders(root, count.min(left as usize)), turns);
            }
            self.turns -= u32::from(turn_is_over);
            let due = select(turn_is_over, self.contenders.bits(), self.waiting) & open;
            self.waiting = due & due.wrapping_sub(1);
            if let Some(pit) = Moves::from_bits(due).iter().next() {
                return pit;
            }
        }
    }

    #[inline(always)]
    pub fn choose(&self, root: &Node) -> Choice {
        let best = self.leaders(root, 1).iter().next().expect("a candidate");
        let (policy, value) = self.settings.improve(root);
        Choice { best, policy, value }
    }

    #[inline(always)]
    fn leaders(&self, root: &Node, count: usize) -> Moves {
        if count >= root.candidates.len() {
            return root.candidates;
        }
        let scores = self.logits + self.settings.bonuses(root, completed_values(root));
        top(scores, self.contenders, root.candidates, count)
    }
}

#[inline(always)]
fn completed_values(node: &Node) -> Lanes {
    node.values.only(node.valued(), node.mixed_value())
}

/// The `count` best of `candidates`, taking those in `preferred` first. The others come back when
/// a preferred move has been proven to lose.
#[inline(always)]
fn top(scores: Lanes, preferred: Moves, candidates: Moves, count: usize) -> Moves {
    let mut chosen = 0;
    for _ in 0..count {
        let free = candidates.bits() & !chosen;
        let pool = if free & preferred.bits() != 0 { free & preferred.bits() } else { free };
        chosen |= 1 << scores.best_of(Moves::from_bits(pool)).index();
    }
    Moves::from_bits(chosen)
}

/// The rounds of sequential halving. The last repeats, to spend what rounding left over.
struct Rounds {
    contenders: usize,
    simulations_each: u32,
}

impl Rounds {
    #[inline(always)]
    fn new(moves: usize, simulations: u32) -> Self {
        let rounds = moves.next_power_of_two().ilog2().max(1);
        Self { contenders: moves, simulations_each: simulations / rounds }
    }

    /// How many moves stay in, and how often each is visited.
    #[inline(always)]
    fn next(&mut self) -> (usize, u32) {
        let count = self.contenders;
        self.contenders = count.div_ceil(2).max(2).min(count);
        (count, (self.simulations_each / count as u32).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::Rounds;

    #[test]
    fn halving_schedules() {
        let rounds = |moves, simulations| {
            let mut rounds = Rounds::new(moves, simulations);
            [(); 4].map(|()| rounds.next())
        };
        assert_eq!(rounds(6, 36), [(6, 2), (3, 4), (2, 6), (2, 6)]);
        assert_eq!(rounds(4, 32), [(4, 4), (2, 8), (2, 8), (2, 8)]);
        assert_eq!(rounds(5, 2), [(5, 1), (3, 1), (2, 1), (2, 1)]);
        assert_eq!(rounds(1, 8), [(1, 8); 4]);
    }
}
