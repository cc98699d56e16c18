/// How long a run is meant to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// The most iterations.
    pub iterations: u64,
    /// The time in which the learning rate falls to zero, if it follows the clock.
    pub seconds: Option<f64>,
}

impl Plan {
    /// Whether a run that has come this far is finished: its schedule has ended, so its model is
    /// done, and only a longer plan would train it further.
    pub fn is_finished(&self, iterations: u64, seconds: f64) -> bool {
        iterations >= self.iterations || self.seconds.is_some_and(|planned| seconds >= planned)
    }
}
