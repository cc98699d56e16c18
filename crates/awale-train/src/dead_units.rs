//! Notices a network that training has ruined without making its loss absurd.

use crate::config::Settings;
use crate::iteration::Snapshot;

const POSITIONS: usize = 128;
/// The share of a layer's units that must be dead. Sound runs have a few in a hundred.
const DEAD_SHARE: f64 = 0.8;

/// What to tell the user if most units of some layer fire on none of the newest games' positions.
pub(crate) fn warning(snapshot: &Snapshot, settings: &Settings) -> Option<String> {
    let Snapshot { model, rounds, progress, .. } = snapshot;
    let samples = &rounds.last()?.samples;
    // Among a few positions, a sound unit can be silent by chance.
    let step = Some(samples.len() / POSITIONS).filter(|&step| step > 0)?;
    let mut layers: Vec<_> = model.hidden().into_iter().map(|width| vec![false; width]).collect();
    for sample in samples.iter().step_by(step) {
        for (fired, pass) in layers.iter_mut().zip(model.passes(sample.position())) {
            fired.iter_mut().zip(pass.sums).for_each(|(fired, sum)| *fired |= sum > 0.0);
        }
    }
    (1..).zip(layers).find_map(|(layer, fired)| {
        let (dead, units) = (fired.iter().filter(|&&fired| !fired).count(), fired.len());
        (dead as f64 >= DEAD_SHARE * units as f64).then(|| {
            format!(
                "after iteration {}, {dead} of the {units} units of hidden layer {layer} are dead, \
                 so the model can learn little. The likely cause is too high a \
                 `learner.learning_rate`, which is {}: start a new run with a lower one",
                progress.iteration, settings.learning_rate
            )
        })
    })
}
