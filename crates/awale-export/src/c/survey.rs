//! How large each unit of a network gets, and how much it matters, on positions that it will meet.

use awale_env::random::{Stream, stream};
use awale_env::{BOARD_LEN, Game, Moves, Position, Rules, Side};
use awale_net::{Head, Layer, Model, Pass};
use awale_search::Evaluation;
use rand::RngExt;

/// The positions of the model's own games, and fewer for a model whose later layers have more than
/// `FULL_SURVEY_WEIGHTS`.
const POSITIONS: usize = 4096;
const FEWEST_POSITIONS: usize = 256;
const FULL_SURVEY_WEIGHTS: usize = 1 << 16;
/// A search also looks at moves that its policy would not play.
const RANDOM_MOVES: f64 = 0.15;
/// An error in a logit against the same error in the value.
const POLICY_WEIGHT: f32 = 0.15;
/// The same for the forecast, which only chooses among moves with one result.
const FORECAST_WEIGHT: f32 = 0.02;

/// What was measured of one layer.
pub struct Usage {
    /// For each input, its mean and its mean square.
    pub input_means: Vec<f32>,
    pub input_powers: Vec<f32>,
    /// For each unit, its largest size before the ReLU.
    pub peaks: Vec<f32>,
    /// For each unit, the mean square of its effect on the value and the policy.
    pub influences: Vec<f32>,
}

/// The [`Usage`] of each layer. It uses no instruction that depends on the processor, so that equal
/// models give equal exports.
pub struct Survey(pub Vec<Usage>);

impl Survey {
    pub fn of(model: &Model) -> Self {
        let unused = |layer: &Layer| Usage {
            input_means: vec![0.0; layer.inputs()],
            input_powers: vec![0.0; layer.inputs()],
            peaks: vec![0.0; layer.outputs()],
            influences: vec![0.0; layer.outputs()],
        };
        let mut survey = Self(model.layers().iter().map(unused).collect());
        let (rules, rng) = (*model.rules(), &mut stream(0, &[]));
        let weights: usize = model.layers()[1..].iter().map(|layer| layer.weights().len()).sum();
        let positions =
            (POSITIONS * FULL_SURVEY_WEIGHTS / weights).clamp(FEWEST_POSITIONS, POSITIONS);

        let share = (positions as f32).recip();
        let mut game = Game::new(rules);
        for _ in 0..positions {
            let passes = Vec::from_iter(model.passes(game.position()));
            let legal = game.legal_moves();
            let heads = &passes[passes.len() - 1].sums;
            let evaluation =
                Evaluation::new(std::array::from_fn(|pit| heads[pit]), heads[Head::VALUE.start]);
            survey.record_peaks(&passes);
            let slopes = slopes(&evaluation, heads.len(), legal, rng);
            survey.record_use(model, &passes, slopes, share);

            let (priors, mut left) = (evaluation.priors(legal), rng.random::<f32>());
            let drawn = legal.iter().find(|pit| {
                left -= priors[pit.index()];
                left < 0.0
            });
            let pit = drawn.filter(|_| !rng.random_bool(RANDOM_MOVES)).or(legal.choose(rng));
            if pit.is_none_or(|pit| game.play(pit).is_err()) || game.end().is_some() {
                game = Game::new(rules);
            }
        }
        // A game can be set up in any position.
        for _ in 0..positions / 8 {
            survey.record_peaks(&Vec::from_iter(model.passes(heaped_position(&rules, rng))));
        }
        survey
    }

    fn record_peaks(&mut self, passes: &[Pass]) {
        for (usage, pass) in self.0.iter_mut().zip(passes) {
            for (peak, sum) in usage.peaks.iter_mut().zip(&pass.sums) {
                *peak = peak.max(sum.abs());
            }
        }
    }

    /// Carries the heads' `slopes` back through the layers, for a position with this `share` of all.
    fn record_use(&mut self, model: &Model, passes: &[Pass], mut slopes: Vec<f32>, share: f32) {
        for (depth, (layer, pass)) in model.layers().iter().zip(passes).enumerate().rev() {
            let usage = &mut self.0[depth];
            let sloped =
                Vec::from_iter(slopes.into_iter().enumerate().filter(|&(_, slope)| slope != 0.0));
            for &(unit, slope) in &sloped {
                usage.influences[unit] += slope * slope * share;
            }
            slopes = vec![0.0; layer.inputs()];
            for &(input, size) in &pass.inputs {
                usage.input_means[input] += size * share;
                usage.input_powers[input] += size * size * share;
                if depth > 0 {
                    let row = &layer.weights()[input * layer.outputs()..];
                    slopes[input] = sloped.iter().map(|&(unit, slope)| row[unit] * slope).sum();
                }
            }
        }
    }
}

/// How much an error in each head matters. With random signs, one pass back measures the sum of
/// the squares of their effects.
fn slopes(evaluation: &Evaluation, outputs: usize, legal: Moves, rng: &mut Stream) -> Vec<f32> {
    let value = libm::tanhf(evaluation.value);
    let of_logits = evaluation.priors(legal).map(|prior| POLICY_WEIGHT * prior.sqrt());
    let slopes = of_logits.into_iter().chain([1.0 - value * value]);
    let slopes = slopes.chain(std::iter::repeat(FORECAST_WEIGHT)).take(outputs);
    slopes.map(|slope| if rng.random() { slope } else { -slope }).collect()
}

fn heaped_position(rules: &Rules, rng: &mut Stream) -> Position {
    let (mut board, mut left) = ([0; BOARD_LEN], rules.total_seeds());
    let largest_heap = rng.random_range(1..=left / 2);
    while left > 0 {
        let heap = rng.random_range(1..=largest_heap.min(left));
        board[rng.random_range(0..BOARD_LEN as u8) as usize] += heap;
        left -= heap;
    }
    Position::from_board(board, Side::South).expect("the rules' own number of seeds")
}
