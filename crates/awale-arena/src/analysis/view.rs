//! An analysis, under the names that every front end reports.

use awale_env::{Game, Outcome};
use awale_search::Forecast;
use serde::Serialize;

use super::{Analysis, MoveAnalysis};

/// An [`Analysis`] in letters and plain numbers.
#[derive(Clone, Debug, Serialize)]
pub struct AnalysisView {
    /// The position.
    pub fen: String,
    /// The move that the player would play.
    pub best: char,
    /// What it expects of that.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// Plies searched.
    pub depth: u32,
    /// Positions visited, or simulations made.
    pub nodes: u64,
    /// The moves that it has a view of.
    pub moves: Vec<MoveView>,
}

/// A [`MoveAnalysis`] in the same terms.
#[derive(Clone, Debug, Serialize)]
pub struct MoveView {
    pub r#move: char,
    pub prior: f32,
    pub visits: u32,
    #[serde(flatten)]
    pub outlook: Outlook,
    pub few_visits: bool,
}

/// What is expected of a position or a move. Only a model of format 2 has chances.
#[derive(Clone, Debug, Serialize)]
pub struct Outlook {
    pub value: Option<f32>,
    pub verdict: Option<&'static str>,
    pub win: Option<f32>,
    pub draw: Option<f32>,
    pub loss: Option<f32>,
    pub lead: Option<f32>,
    pub pv: String,
}

impl Outlook {
    fn new(
        value: Option<f32>,
        proof: Option<Outcome>,
        forecast: Option<Forecast>,
        lead: Option<f32>,
        pv: String,
    ) -> Self {
        let [win, draw, loss] = [0, 1, 2].map(|index| Some(forecast?.wdl(value?)[index]));
        // Adding zero takes the sign off a negative zero.
        let [value, lead] =
            [value, forecast.map(|forecast| forecast.lead).or(lead)].map(|n| Some(n? + 0.0));
        Self { value, verdict: proof.map(Outcome::name), win, draw, loss, lead, pv }
    }

    /// Of a win, a draw and a loss.
    pub fn chances(&self) -> Option<[f32; 3]> {
        Some([self.win?, self.draw?, self.loss?])
    }
}

impl Analysis {
    /// With its best so many `lines`, best first, or else with all its moves in sowing order.
    pub fn view(&self, game: &Game, lines: Option<usize>) -> AnalysisView {
        let mover = game.mover();
        let of_move = |view: &MoveAnalysis| MoveView {
            r#move: view.pit.letter(mover),
            prior: view.prior,
            visits: view.visits,
            outlook: Outlook::new(
                Some(view.value),
                view.proof,
                view.forecast,
                None,
                mover.letters(&view.line),
            ),
            few_visits: view.few_visits,
        };
        let moves =
            lines.map_or_else(|| self.moves.iter().collect(), |count| self.best_moves(count));
        AnalysisView {
            fen: game.position().to_string(),
            best: self.best.letter(mover),
            outlook: Outlook::new(
                self.value,
                self.proof,
                self.forecast(),
                self.lead,
                mover.letters(&self.line),
            ),
            depth: self.depth,
            nodes: self.nodes,
            moves: moves.into_iter().map(of_move).collect(),
        }
    }
}
