//! How far one search has come, so that it can be left after any simulation and taken up again.

use awale_env::{Move, Outcome};
use rand::Rng;

use super::choice::Decision;
use super::gumbel::Halving;
use super::node::Node;
use crate::lanes::{Lanes, Vectors};
use crate::{Algorithm, Puct};

/// What chooses each simulation's first move.
enum AtRoot {
    Halving(Halving),
    /// The root's priors, with their noise.
    Puct(Lanes),
}

pub(super) struct Plan {
    at_root: AtRoot,
    /// What chooses the moves below the root.
    pub rule: Puct,
    pub simulations: u32,
    left: u32,
}

impl Plan {
    #[inline(always)]
    pub fn new(algorithm: Algorithm, root: &Node, simulations: u32, rng: &mut dyn Rng) -> Self {
        let (at_root, rule) = match algorithm {
            Algorithm::Gumbel(gumbel) => {
                let rule = Puct { exploration: gumbel.exploration, ..Puct::default() };
                (AtRoot::Halving(Halving::new(gumbel, root, simulations, rng)), rule)
            }
            Algorithm::Puct(puct) => (AtRoot::Puct(puct.noisy_priors(root, rng)), puct),
        };
        Self { at_root, rule, simulations, left: simulations }
    }

    /// Whether it is after the best move, and not a varied one.
    pub fn is_greedy(&self) -> bool {
        match &self.at_root {
            AtRoot::Halving(halving) => halving.settings.noise == 0.0,
            AtRoot::Puct(_) => self.rule.temperature == 0.0,
        }
    }

    /// The first move of the next simulation, if one is left that can change anything and be counted.
    #[inline(always)]
    pub fn next(&mut self, v: impl Vectors, root: &Node) -> Option<Move> {
        if self.left == 0 || root.proof().is_some() || root.total_visits() == i32::MAX - 1 {
            return None;
        }
        let first = match &mut self.at_root {
            AtRoot::Halving(halving) => halving.next(root, self.left),
            AtRoot::Puct(priors) => self.rule.select(v, root, *priors),
        };
        self.left -= 1;
        Some(first)
    }

    #[inline(always)]
    pub fn decide(&self, root: &Node, rng: &mut dyn Rng) -> Decision {
        let choice = match &self.at_root {
            AtRoot::Halving(halving) => halving.choose(root),
            AtRoot::Puct(_) => self.rule.choose(root, rng),
        };
        let proof = root.proof();
        Decision {
            best: choice.best,
            value: proof.map_or(choice.value.clamp(-1.0, 1.0), Outcome::value),
            forecast: None,
            policy: choice.policy.row(),
            proof,
            simulations: self.simulations - self.left,
        }
    }
}
