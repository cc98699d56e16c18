//! A whole AlphaZero loop around a network and a loss of one's own: a residual network, with a third
//! head that learns the final lead.
//!
//! ```sh
//! cargo run --release --example own_network
//! ```

use std::convert::Infallible;
use std::error::Error;
use std::ops::ControlFlow::Continue;

use awale_arena::{Contender, Match, Pentanomial, SearchOptions};
use awale_env::{Position, ROW, Rules, random::stream};
use awale_net::Encoding;
use awale_search::{BatchEvaluator, Evaluation};
use awale_train::{Config, Row, SelfPlay};
use burn::module::Module;
use burn::nn::{Linear, LinearConfig};
use burn::optim::{AdamWConfig, GradientsParams};
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Tensor, TensorData};
use rand::RngExt;

const RULES: Rules = Rules::ABAPA;
const WIDTH: usize = 96;
const BATCH: usize = 256;
const WINDOW: usize = 100_000;

#[derive(Module, Debug)]
struct Residual {
    stem: Linear,
    blocks: Vec<[Linear; 2]>,
    heads: Linear,
}

impl Residual {
    fn new(device: &Device) -> Self {
        let linear = |inputs, outputs| LinearConfig::new(inputs, outputs).init(device);
        Self {
            stem: linear(Encoding::new(&RULES).inputs(), WIDTH),
            blocks: (0..2).map(|_| [linear(WIDTH, WIDTH), linear(WIDTH, WIDTH)]).collect(),
            heads: linear(WIDTH, ROW + 2),
        }
    }

    fn matrix(&self, numbers: Vec<f32>, columns: usize) -> Tensor<2> {
        let shape = [numbers.len() / columns, columns];
        Tensor::from_data(TensorData::new(numbers, shape), &self.stem.weight.device())
    }

    /// The logits, the value and the lead.
    fn forward(&self, positions: &[Position]) -> [Tensor<2>; 3] {
        let encoding = Encoding::new(&RULES);
        let mut one_hot = vec![0.0; positions.len() * encoding.inputs()];
        for (row, &position) in one_hot.chunks_mut(encoding.inputs()).zip(positions) {
            encoding.active_inputs(position).into_iter().for_each(|input| row[input] = 1.0);
        }
        let mut x = self.stem.forward(self.matrix(one_hot, encoding.inputs()));
        for [inner, outer] in &self.blocks {
            x = x.clone() + outer.forward(relu(inner.forward(relu(x))));
        }
        let outputs = self.heads.forward(relu(x));
        let head = |start, width| outputs.clone().narrow(1, start, width);
        [head(0, ROW), head(ROW, 1).tanh(), head(ROW + 1, 1)]
    }

    fn loss(&self, rows: &[Row]) -> Tensor<1> {
        let [logits, value, lead] = self.forward(&Vec::from_iter(rows.iter().map(|r| r.position)));
        let by_pit =
            |of: fn(&Row) -> [f32; ROW]| self.matrix(rows.iter().flat_map(of).collect(), ROW);
        let by_row = |of: fn(&Row) -> f32| self.matrix(rows.iter().map(of).collect(), 1);
        let mask = by_pit(|row| {
            let mut mask = [-1e9; ROW];
            row.legal.iter().for_each(|pit| mask[pit.index()] = 0.0);
            mask
        });
        let policy_loss = -(log_softmax(logits + mask, 1) * by_pit(|row| row.policy)).sum_dim(1);
        let value_loss = (value - by_row(|row| row.value)).square();
        let lead_loss = (lead - by_row(|row| f32::from(row.lead) / 12.0)).square();
        (policy_loss + value_loss + lead_loss * 0.25).mean()
    }
}

impl BatchEvaluator for Residual {
    type Error = Infallible;

    fn evaluate_batch(
        &mut self,
        positions: &[Position],
        out: &mut [Evaluation],
    ) -> Result<(), Infallible> {
        let [logits, values, _] =
            self.forward(positions).map(|head| head.try_into_vec_as::<f32>().expect("floats"));
        for ((out, &logits), value) in out.iter_mut().zip(logits.as_chunks().0).zip(values) {
            *out = Evaluation::new(logits, value);
        }
        Ok(())
    }
}

fn train(iterations: u64, games: u64) -> Result<Residual, Box<dyn Error>> {
    let self_play = SelfPlay::new(&Config::parse(&format!("rules = '{RULES}'"))?)?;
    let (device, rng) = (Device::flex().autodiff(), &mut stream(0, &[]));
    device.seed(0);
    let (mut network, mut optimizer) = (Residual::new(&device), AdamWConfig::new().init());
    let mut window: Vec<Row> = Vec::new();
    for iteration in 0..iterations {
        let numbers = iteration * games..(iteration + 1) * games;
        let rows = self_play.rows_with(&mut network.valid(), numbers, BATCH, |_| Continue(()))?;
        let steps = 3 * rows.len() / BATCH;
        window.extend(rows);
        window.drain(..window.len().saturating_sub(WINDOW));

        let (rate, mut total) = (0.004 * (1.0 - iteration as f64 / iterations as f64), 0.0);
        for _ in 0..steps {
            let batch =
                Vec::from_iter((0..BATCH).map(|_| window[rng.random_range(0..window.len())]));
            let loss = network.loss(&batch);
            total += loss.clone().into_scalar::<f32>();
            let gradients = GradientsParams::from_grads(loss.backward(), &network);
            network = optimizer.step(rate, network, gradients);
        }
        println!("iteration {}: loss {:.3}", iteration + 1, total / steps as f32);
    }
    Ok(network.valid())
}

fn measure(network: Residual, sims: u64, opponent: &str) -> Result<Pentanomial, Box<dyn Error>> {
    let (make, options) = (move |_: &Rules| network.clone(), SearchOptions::simulations(sims));
    let agent = Contender::of_network("residual", Some(RULES), BATCH, make, &options)?;
    let opponent = Contender::load(opponent)?;
    Ok(Match::new(RULES, 200).play(&agent, &opponent, |_| Continue(()))?.pentanomial)
}

fn main() -> Result<(), Box<dyn Error>> {
    let pairs = measure(train(20, 256)?, 100, "minimax:depth=6")?;
    let [low, high] = pairs.score_interval();
    println!("against minimax:depth=6: {:.3}, from {low:.3} to {high:.3}", pairs.score());
    Ok(())
}

#[test]
fn a_short_run_beats_random_without_searching() {
    // Long enough for any seed, since another platform's `exp` and `tanh` make another run.
    let pairs = measure(train(12, 48).unwrap(), 0, "random").unwrap();
    assert!(pairs.score_interval()[0] > 0.75, "{pairs:?}");
}
