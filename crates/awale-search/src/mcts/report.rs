//! What a tree can tell of its last search.

use awale_env::{Move, Outcome};

use super::node::{Node, ROOT};
use super::tree::Mcts;
use crate::Forecast;
use crate::lanes::Lanes;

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

impl Mcts {
    /// The legal moves at the root of the last search.
    pub fn root_moves(&self) -> Vec<MoveStats> {
        let Some(root) = self.nodes.root() else { return Vec::new() };
        let untempered = root.priors.row().map(|prior| prior.powf(self.logit_scale.recip()));
        let priors = Lanes::from_row(untempered).normalized(root.legal);
        let stats = |pit| MoveStats {
            pit,
            prior: priors[pit],
            visits: root.visits_of(pit),
            value: root.valued().contains(pit).then(|| root.values[pit]),
            // A twin's moves have values before they have nodes.
            forecast: self
                .forecast_of(pit)
                .filter(|_| root.children[pit.index()] != ROOT || root.is_proven(pit)),
            proof: root.proof_of(pit),
        };
        root.legal.iter().map(stats).collect()
    }

    /// The line that the last search expects after `first`, beginning with `first`.
    pub fn principal_variation(&self, first: Move) -> Vec<Move> {
        self.nodes.root().map_or(vec![first], |root| self.line_from(root, first))
    }

    /// Where it is proven, the winner hurries and the loser holds out, so that the line is as long
    /// as the proof.
    fn line_from<'a>(&'a self, mut node: &'a Node, mut pit: Move) -> Vec<Move> {
        let mut line = vec![pit];
        while node.children[pit.index()] != ROOT {
            node = &self.nodes[node.children[pit.index()]];
            let lines = node.candidates.iter().map(|pit| self.line_from(node, pit));
            let rest = match node.proof() {
                None | Some(Outcome::Draw) if node.total_visits() > 0 => {
                    pit = *line.push_mut(node.most_visited());
                    continue;
                }
                None => None,
                Some(Outcome::Win) => lines.min_by_key(Vec::len),
                Some(_) => lines.max_by_key(Vec::len),
            };
            return [line, rest.unwrap_or_default()].concat();
        }
        line
    }

    /// The positions that the tree holds.
    pub fn node_count(&self) -> usize {
        let (mut count, mut pending) = (0, Vec::from_iter(self.nodes.root()));
        while let Some(node) = pending.pop() {
            count += 1;
            let children = node.children.iter().filter(|&&child| child != ROOT);
            pending.extend(children.map(|&child| &self.nodes[child]));
        }
        count
    }
}
