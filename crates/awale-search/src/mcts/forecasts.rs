//! What a tree expects besides the result: a draw's chance, and the final lead.
//!
//! A simulation backs up only its value. These are averaged when they are asked for, from what the
//! evaluator said of each node.

use awale_env::{Move, Outcome};

use super::node::{Node, ROOT};
use super::tree::Mcts;
use crate::Forecast;
use crate::tuning::{FORECAST_SHARE, FORECAST_VISITS};

impl Mcts {
    /// For the player who plays `pit` at the root, unless the evaluator makes no forecasts or the
    /// move was never tried.
    pub(super) fn forecast_of(&self, pit: Move) -> Option<Forecast> {
        let root = self.root();
        (self.has_forecasts && root.valued().contains(pit)).then(|| self.after(root, pit))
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
        let least = FORECAST_VISITS.max(self.root().total_visits() / FORECAST_SHARE);
        if node.proof().is_some_and(|proof| proof != Outcome::Loss) {
            return self.after(node, node.most_visited());
        }
        let (mut total, mut count) = (node.forecast.get(), 1.0);
        if node.total_visits() >= least {
            for pit in node.candidates.iter().filter(|&pit| node.visits_of(pit) > 0) {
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
