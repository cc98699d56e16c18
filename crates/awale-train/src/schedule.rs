//! How the learning rate falls, and when time is up.

use crate::config::{Schedule, Settings};

/// The learning rate of an iteration, counted from 1, that starts `seconds` into the run.
pub(crate) fn learning_rate(settings: &Settings, iteration: u64, seconds: f64) -> f64 {
    let progress = (iteration - 1) as f64 / settings.iterations as f64;
    let share = match settings.schedule {
        Schedule::Timed if settings.max_seconds > 0.0 => {
            1.0 - progress.max((seconds / settings.max_seconds).fract())
        }
        Schedule::Linear | Schedule::Timed => 1.0 - progress,
        Schedule::Cosine => (1.0 + (progress * std::f64::consts::PI).cos()) / 2.0,
        Schedule::Constant => 1.0,
    };
    settings.learning_rate * share
}

/// The time on the run's clock at which it stops, if it starts or resumes at `seconds`.
pub(crate) fn deadline(settings: &Settings, seconds: f64) -> f64 {
    match settings.schedule {
        _ if settings.max_seconds == 0.0 => f64::INFINITY,
        // Where the rate next reaches zero: stopping anywhere else would leave a noisy model.
        Schedule::Timed => ((seconds / settings.max_seconds).floor() + 1.0) * settings.max_seconds,
        _ => seconds + settings.max_seconds,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(schedule: Schedule, iterations: u64, max_seconds: f64) -> Settings {
        Settings { schedule, iterations, max_seconds, learning_rate: 1000.0, ..Settings::default() }
    }

    #[test]
    fn schedules_start_at_the_rate_and_end_just_above_zero() {
        for (schedule, expected) in [
            (Schedule::Linear, [1000.0, 750.0, 500.0, 250.0]),
            (Schedule::Cosine, [1000.0, 854.0, 500.0, 146.0]),
            (Schedule::Constant, [1000.0; 4]),
            (Schedule::Timed, [1000.0, 750.0, 500.0, 250.0]),
        ] {
            let rate = |iteration| learning_rate(&settings(schedule, 4, 0.0), iteration, 9.0);
            assert_eq!([1, 2, 3, 4].map(|iteration| rate(iteration).round()), expected);
        }
    }

    #[test]
    fn the_timed_schedule_follows_the_clock_or_the_iterations_whichever_is_ahead() {
        let timed = settings(Schedule::Timed, 10, 20.0);
        let rate = |(iteration, seconds)| learning_rate(&timed, iteration, seconds).round();
        assert_eq!([(1, 0.0), (2, 5.0), (9, 5.0)].map(rate), [1000.0, 750.0, 200.0]);
    }

    #[test]
    fn a_timed_run_stops_where_its_rate_ends_wherever_it_resumed() {
        let (timed, linear) =
            (settings(Schedule::Timed, 1000, 20.0), settings(Schedule::Linear, 9, 20.0));
        for (resumed, end) in [(0.0, 20.0), (7.0, 20.0), (20.0, 40.0), (20.5, 40.0)] {
            assert_eq!(
                (deadline(&timed, resumed), deadline(&linear, resumed)),
                (end, resumed + 20.0)
            );
            assert_eq!(learning_rate(&timed, 2, end - 0.2).round(), 10.0);
        }
        assert_eq!(deadline(&settings(Schedule::Timed, 9, 0.0), 5.0), f64::INFINITY);
    }
}
