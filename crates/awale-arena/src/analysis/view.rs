//! An analysis, under the names that every front end reports.

use awale_env::{Game, Outcome, Side};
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
    /// The mover's moves to a proven win, or less than 0 those to a proven loss.
    #[serde(skip)]
    pub moves_to_end: Option<i64>,
}

impl Outlook {
    /// Of a win, a draw and a loss.
    pub fn chances(&self) -> Option<[f32; 3]> {
        Some([self.win?, self.draw?, self.loss?])
    }
}

impl Analysis {
    /// With its best so many `lines`, or else with all its moves in sowing order. The best are its
    /// own choice, and then the others by their values.
    pub fn view(&self, game: &Game, lines: Option<usize>) -> AnalysisView {
        let mut moves = Vec::from_iter(&self.moves);
        if let Some(count) = lines {
            let rank = |view: &MoveAnalysis| (view.pit == self.best, view.value, view.visits);
            moves.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).expect("no value is NaN"));
            moves.truncate(count);
        }
        AnalysisView {
            fen: game.position().to_string(),
            best: self.best.letter(game.mover()),
            outlook: self.outlook(game.mover()),
            depth: self.depth,
            nodes: self.nodes,
            moves: moves.into_iter().map(|each| each.view(game.mover())).collect(),
        }
    }

    fn outlook(&self, mover: Side) -> Outlook {
        let forecast = self.forecast();
        let [win, draw, loss] = [0, 1, 2].map(|index| Some(forecast?.wdl(self.value?)[index]));
        let lead = forecast.map(|forecast| forecast.lead).or(self.lead);
        // Adding zero takes the sign off a negative zero.
        let [value, lead] = [self.value, lead].map(|number| Some(number? + 0.0));
        let (verdict, pv) = (self.proof.map(Outcome::name), mover.letters(&self.line));
        let moves = self.plies_to_end.unwrap_or(self.line.len() as u32).div_ceil(2);
        let decisive = self.proof.filter(|&proof| proof != Outcome::Draw);
        let moves_to_end = decisive.map(|proof| proof as i64 * i64::from(moves));
        Outlook { value, verdict, win, draw, loss, lead, pv, moves_to_end }
    }
}

impl MoveAnalysis {
    fn view(&self, mover: Side) -> MoveView {
        let Self { pit, prior, visits, value, proof, few_visits, .. } = *self;
        let line = self.line.clone();
        let alone = Analysis { value: Some(value), proof, line, ..Analysis::of_move(pit) };
        let outlook = alone.with_forecast(self.forecast).outlook(mover);
        MoveView { r#move: pit.letter(mover), prior, visits, outlook, few_visits }
    }
}
