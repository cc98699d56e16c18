//! Axes with round ticks, and numbers as people write them.

/// A range of values that starts and ends on a tick.
pub struct Axis {
    first: f64,
    step: f64,
    steps: usize,
}

impl Axis {
    /// The axis of about five steps that holds all `values`, of which there is at least one.
    pub fn around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let mut low = values.clone().fold(f64::MAX, f64::min);
        let mut high = values.fold(f64::MIN, f64::max);
        if high - low <= 1e-9 * high.abs().max(1e-9) {
            let room = if high.abs() < 1e-9 { 1.0 } else { high.abs() / 10.0 };
            (low, high) = (if low == 0.0 { 0.0 } else { low - room }, high + room);
        }
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough);
        let step = factor.unwrap_or(10.0) * power;
        // The slack keeps a rounding error from adding an empty step.
        let first = (low / step + 1e-9).floor() * step;
        Self { first, step, steps: (((high - first) / step - 1e-9).ceil() as usize).max(1) }
    }

    /// Where `value` lies, from 0 at the first tick to 1 at the last.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.first) / (self.step * self.steps as f64)
    }

    /// The ticks, with their labels.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let value = |tick: usize| self.first + self.step * tick as f64;
        let (unit, suffix) = unit_for(self.first.abs().max(value(self.steps).abs()));
        let decimals = (-(self.step / unit).log10() - 1e-9).ceil().max(0.0) as usize;
        (0..=self.steps).map(value).map(move |value| {
            if value.abs() < self.step / 2.0 {
                (value, "0".to_owned())
            } else if decimals > 5 || value.abs() > 1e13 {
                (value, format!("{value:.1e}"))
            } else {
                (value, format!("{:.decimals$}{suffix}", value / unit))
            }
        })
    }
}

fn unit_for(size: f64) -> (f64, &'static str) {
    match size {
        1e9.. => (1e9, "G"),
        1e6.. => (1e6, "M"),
        1e4.. => (1e3, "k"),
        _ => (1.0, ""),
    }
}

/// A number to about three digits, as in `0.125`, `48` or `1.25M`.
pub fn brief(value: f64) -> String {
    let (unit, suffix) = unit_for(value.abs());
    let decimals = (2.0 - (value / unit).abs().log10().floor()).clamp(0.0, 8.0) as usize;
    let digits = format!("{:.decimals$}", value / unit);
    let digits =
        if decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
    format!("{digits}{suffix}")
}

/// The unit in which to tell a time of up to `seconds`: its length in seconds, and its name.
pub fn time_unit(seconds: f64) -> (f64, &'static str) {
    match seconds {
        10_800.0.. => (3600.0, "hours"),
        180.0.. => (60.0, "minutes"),
        _ => (1.0, "seconds"),
    }
}
