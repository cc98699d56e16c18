//! What a tree expects besides the result: a draw's chance, and the final lead.
//!
//! A simulation backs up only its value. These are averaged when they are asked for, from what the
//! evaluator said of each node.

use awale_env::{Move, Outcome};

use super::arena::ROOT;
use super::node::Node;
use super::tree::Tree;
use crate::{Forecast, Mcts};

// The C export averages in the same way.
#[doc(hidden)]
impl Mcts {
    /// A node speaks for all that is below it if it has fewer visits than this, or than one in
    /// `FORECAST_SHARE` of the root's.
    pub const FORECAST_VISITS: i32 = 8;
    pub const FORECAST_SHARE: i32 = 128;
}

/// A forecast in the four bytes that a node has to spare.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packed([i16; 2]);

impl Packed {
    const STEPS: [f32; 2] = [i16::MAX as f32, 256.0];

    #[inline(always)]
    pub fn new(Forecast { draw, lead }: Forecast) -> Self {
        Self([(draw * Self::STEPS[0]) as i16, (lead * Self::STEPS[1]) as i16])
    }

    fn get(self) -> Forecast {
        let [draw, lead] = [0, 1].map(|part| f32::from(self.0[part]) / Self::STEPS[part]);
        Forecast { draw, lead }
    }
}

impl Tree {
    /// For the player who plays `pit` at the root, unless the evaluator makes no forecasts or the
    /// move was never tried.
    pub fn forecast_of(&self, pit: Move) -> Option<Forecast> {
        let root = self.root();
        (self.has_forecasts && root.valued().contains(pit)).then(|| self.after(root, pit))
    }

    /// The evaluator's own, at the root.
    pub fn own_forecast(&self) -> Option<Forecast> {
        self.has_forecasts.then(|| self.root().forecast.get())
    }

    fn after(&self, node: &Node, pit: Move) -> Forecast {
        match (node.children[pit.index()], node.proof_of(pit)) {
            (ROOT, Some(outcome)) => {
                Forecast::of_end(node.final_leads[pit.index()].into()).given(outcome)
            }
            // Its branch was cut, or belongs to a twin.
            (ROOT, None) => node.forecast.get(),
            (child, None) => -self.below(&self.nodes[child]),
            (child, Some(outcome)) => (-self.below(&self.nodes[child])).given(outcome),
        }
    }

    fn below(&self, node: &Node) -> Forecast {
        let least = Mcts::FORECAST_VISITS.max(self.root().total_visits() / Mcts::FORECAST_SHARE);
        if node.proof().is_some_and(|proof| proof != Outcome::Loss) {
            return self.after(node, node.most_visited());
        }
        let (mut total, mut count) = (node.forecast.get(), 1.0);
        if node.total_visits() >= least {
            for pit in node.candidates().iter().filter(|&pit| node.visits_of(pit) > 0) {
                let (Forecast { draw, lead }, visits) =
                    (self.after(node, pit), node.visits_of(pit) as f32);
                total.draw += visits * draw;
                total.lead += visits * lead;
                count += visits;
            }
        }
        Forecast { draw: total.draw / count, lead: total.lead / count }
    }
}
