use awale_env::{Move, Moves};
use rand::{Rng, RngExt};
use rand_distr::Gamma;

use super::choice::{Choice, noise};
use super::node::Node;
use crate::Puct;
use crate::lanes::{Lanes, Vectors, mask};

impl Puct {
    pub(super) fn choose(&self, root: &Node, rng: &mut dyn Rng) -> Choice {
        let (candidates, favourite) = (root.candidates, root.most_visited());
        let weights = if root.visits_of(favourite) == 0 { root.priors } else { root.visits() };
        let policy = weights.normalized(candidates);
        let best =
            if self.temperature > 0.0 { self.sample(policy, candidates, rng) } else { favourite };
        let value = root.values.only(root.valued(), root.estimate)[favourite];
        Choice { best, policy, value }
    }

    #[inline(always)]
    pub(super) fn select<V: Vectors>(&self, v: V, node: &Node, priors: Lanes) -> Move {
        let (values, counts) = (v.load(node.values), v.floats_of(node.counts));
        let untried = v.spread_own(values) - v.splat(self.first_play_reduction);
        let values = v.select(mask(node.valued()), values, untried);
        let reach = v.splat(self.exploration) * v.sqrt(v.spread_own(counts));
        v.best_of(values + v.load(priors) * reach / (counts + v.splat(1.0)), node.candidates)
    }

    pub(super) fn noisy_priors(&self, root: &Node, rng: &mut dyn Rng) -> Lanes {
        let (priors, legal) = (root.priors, root.legal);
        match Gamma::new(self.noise_alpha, 1.0) {
            Ok(gamma) if self.noise_fraction > 0.0 => {
                let mut noise = Lanes::default();
                legal.iter().for_each(|pit| noise[pit] = rng.sample(gamma));
                priors * (1.0 - self.noise_fraction) + noise.normalized(legal) * self.noise_fraction
            }
            _ => priors,
        }
    }

    /// The best of logits plus Gumbel noise is a draw from their softmax, and cannot overflow.
    fn sample(&self, policy: Lanes, candidates: Moves, rng: &mut dyn Rng) -> Move {
        let noise = noise(candidates, rng);
        let tried = candidates.iter().filter(|&pit| policy[pit] > 0.0).collect();
        (policy.ln() + noise * self.temperature).best_of(tried)
    }
}
