//! The loss of one sample, and its gradient.

use awale_env::ROW;
use awale_net::{Activation, Head};

use crate::learner::objective::{Losses, Objective};
use crate::sample::Sample;

/// Gives the losses of `outputs`, and puts the gradient of their weighted sum in their place.
#[inline(always)]
pub(super) fn differentiate(outputs: &mut [f32], sample: &Sample, objective: &Objective) -> Losses {
    let (mut losses, targets) = (Losses::default(), sample.targets());
    for (&(head, weight), loss) in objective.iter().zip(&mut losses.heads) {
        let (output, target) = (outputs[head.start], targets[head.start]);
        let (own, slope) = match head.activation {
            Activation::Softmax => {
                (*loss, losses.entropy) = cross_entropy(head, weight, outputs, sample);
                continue;
            }
            Activation::Tanh => {
                let answer = output.tanh();
                ((answer - target).powi(2), 2.0 * (answer - target) * (1.0 - answer * answer))
            }
            Activation::Sigmoid => {
                let small = (-output.abs()).exp();
                let chance = if output < 0.0 { small } else { 1.0 } / (1.0 + small);
                (output.max(0.0) + (1.0 + small).ln() - target * output, chance - target)
            }
            Activation::Seeds => ((output - target).powi(2), 2.0 * (output - target)),
        };
        (*loss, outputs[head.start]) = (own.into(), weight * slope);
    }
    losses
}

/// The same for a softmax over the legal pits. It also gives that one's entropy.
#[inline(always)]
fn cross_entropy(head: Head, weight: f32, outputs: &mut [f32], sample: &Sample) -> (f64, f64) {
    let (logits, targets) = (&mut outputs[head.outputs()], &sample.targets()[head.outputs()]);
    let legal = sample.legal().iter().map(|pit| pit.index());
    let highest = legal.clone().map(|pit| logits[pit]).fold(f32::MIN, f32::max);
    let mut shares = [0.0; ROW];
    legal.clone().for_each(|pit| shares[pit] = (logits[pit] - highest).exp());
    let (total, total_target) = (shares.iter().sum::<f32>(), targets.iter().sum::<f32>());
    let log_total = total.ln();

    let (mut gradient, mut loss, mut entropy) = ([0.0; ROW], 0.0, 0.0);
    for pit in legal {
        let (prior, log_prior) = (shares[pit] / total, logits[pit] - highest - log_total);
        loss -= targets[pit] * log_prior;
        entropy -= prior * log_prior;
        gradient[pit] = weight * (prior * total_target - targets[pit]);
    }
    logits.copy_from_slice(&gradient);
    (loss.into(), entropy.into())
}
