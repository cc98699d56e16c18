//! What `awale.Network` stands on: a Python function as the evaluator of a search.

use std::sync::Arc;

use awale_env::{Moves, Position, ROW, Rules};
use awale_search::{BatchEvaluator, Evaluation};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::matrix;
use crate::error::{Raised, Result};
use crate::pool::Caller;

/// What rounding in half precision can add to a value of 1.
const VALUE_SLACK: f32 = 0.01;
/// A call into JAX or PyTorch costs about as much as this many rows of a small network.
const ROWS_WORTH_A_CALL: usize = 64;

pub struct Network {
    /// Its answers are arrays of float32 in the right shapes.
    pub predict: Py<PyAny>,
    /// The sizes that its batches may have, smallest first. `awale.Network` has checked them.
    pub sizes: Vec<usize>,
}

impl Network {
    pub fn largest_batch(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// The size of the next call, with so many positions left: the smallest that holds them, unless
    /// two calls of another would be padded much less.
    fn size_for(&self, positions: usize) -> usize {
        let [in_one, in_two] = [1, 2].map(|calls| {
            let mut enough = self.sizes.iter().filter(|&size| calls * size >= positions);
            enough.next().map_or(self.largest_batch(), |&size| size)
        });
        if 2 * in_two + ROWS_WORTH_A_CALL <= in_one { in_two } else { in_one }
    }

    fn evaluate(&self, py: Python<'_>, rules: &Rules, all: &[Position]) -> Result<Vec<Evaluation>> {
        let mut evaluations = Vec::with_capacity(all.len());
        while let left @ [_, ..] = &all[evaluations.len()..] {
            // A function written in C would never notice Ctrl-C.
            py.check_signals()?;
            let size = self.size_for(left.len());
            self.call(py, rules, size, &left[..size.min(left.len())], &mut evaluations)?;
        }
        Ok(evaluations)
    }

    /// One call, padded to `size` with the positions over again.
    fn call(
        &self,
        py: Python<'_>,
        rules: &Rules,
        size: usize,
        positions: &[Position],
        evaluations: &mut Vec<Evaluation>,
    ) -> Result<()> {
        let legal = Vec::from_iter(positions.iter().map(|&position| rules.legal_moves(position)));
        let boards = padded(positions, size, |position| position.board().map(f32::from));
        let inputs = (matrix(py, boards), matrix(py, padded(&legal, size, Moves::mask)));
        let (policies, values): (PyReadonlyArray2<f32>, PyReadonlyArray1<f32>) =
            self.predict.bind(py).call1(inputs)?.extract()?;
        let policies = policies.as_slice().map_err(Raised::value)?.as_chunks().0;
        let answers = policies.iter().zip(values.as_slice().map_err(Raised::value)?);
        for (row, ((policy, &value), &legal)) in answers.zip(&legal).enumerate() {
            let evaluation = read(policy, value, legal);
            evaluations.push(evaluation.ok_or_else(|| refusal(positions[row], policy, value))?);
        }
        Ok(())
    }
}

fn padded<T: Copy, R: Copy>(items: &[T], size: usize, row: impl Fn(T) -> R) -> Vec<R> {
    let mut rows = Vec::with_capacity(size);
    rows.extend(items.iter().copied().map(row));
    while rows.len() < size {
        rows.extend_from_within(..rows.len().min(size - rows.len()));
    }
    rows
}

fn is_policy(policy: &[f32; ROW]) -> bool {
    policy.iter().fold(true, |all, share| all & (0.0..f32::INFINITY).contains(share))
}

#[inline]
fn read(policy: &[f32; ROW], value: f32, legal: Moves) -> Option<Evaluation> {
    let mut logits = [0.0; ROW];
    for pit in legal.iter() {
        logits[pit.index()] = policy[pit.index()].max(f32::MIN_POSITIVE).ln();
    }
    let is_sound = is_policy(policy) && value.abs() <= 1.0 + VALUE_SLACK;
    is_sound.then(|| Evaluation::new(logits, value.clamp(-1.0, 1.0)))
}

#[cold]
fn refusal(position: Position, policy: &[f32; ROW], value: f32) -> Raised {
    let (answer, has_nan, mend) = if is_policy(policy) {
        (format!("value {value}"), value.is_nan(), "a value runs from -1 to 1, as tanh's does")
    } else {
        let has_nan = policy.iter().any(|share| share.is_nan());
        (format!("policy {policy:?}"), has_nan, "a policy holds probabilities, not logits")
    };
    let mend = if has_nan { "no answer may hold a NaN" } else { mend };
    let board = position.board();
    Raised::value(format!("the network gave the {answer} for the board {board:?}: {mend}"))
}

/// A network under some rules, which is called on Python's thread wherever the search runs.
pub struct Evaluator(pub Arc<Network>, pub Rules);

impl BatchEvaluator for Evaluator {
    type Error = Raised;

    fn evaluate_batch(&mut self, at: &[Position], out: &mut [Evaluation]) -> Result<()> {
        let (network, rules, at) = (Arc::clone(&self.0), self.1, at.to_vec());
        out.copy_from_slice(&Caller::current().call(move |py| network.evaluate(py, &rules, &at))?);
        Ok(())
    }
}
