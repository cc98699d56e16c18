//! How the learning rate falls, and when time is up.

use crate::config::{Schedule, Settings};

/// `max_seconds` in milliseconds, the unit of the run's clock, where sums are exact.
fn time_limit(settings: &Settings) -> Option<u64> {
    (settings.max_seconds > 0.0).then(|| (settings.max_seconds * 1000.0).ceil() as u64)
}

/// The learning rate of an iteration, counted from 1, that starts `milliseconds` into the run.
pub(crate) fn learning_rate(settings: &Settings, iteration: u64, milliseconds: u64) -> f64 {
    let progress = (iteration - 1) as f64 / settings.iterations as f64;
    let share = match (settings.schedule, time_limit(settings)) {
        (Schedule::Timed, Some(limit)) => {
            1.0 - progress.max(milliseconds as f64 / limit as f64).min(1.0)
        }
        (Schedule::Linear | Schedule::Timed, _) => 1.0 - progress,
        (Schedule::Cosine, _) => (1.0 + (progress * std::f64::consts::PI).cos()) / 2.0,
        (Schedule::Constant, _) => 1.0,
    };
    settings.learning_rate * share
}

/// The time on the run's clock at which it pauses, if it starts or resumes at `milliseconds`.
pub(crate) fn deadline(settings: &Settings, milliseconds: u64) -> u64 {
    // A timed run's plan ends it, where the rate reaches zero.
    let limit = time_limit(settings).filter(|_| settings.schedule != Schedule::Timed);
    limit.map_or(u64::MAX, |limit| milliseconds + limit)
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
            let rate = |iteration| learning_rate(&settings(schedule, 4, 0.0), iteration, 9000);
            assert_eq!([1, 2, 3, 4].map(|iteration| rate(iteration).round()), expected);
        }
    }

    #[test]
    fn the_timed_schedule_follows_the_clock_or_the_iterations_whichever_is_ahead() {
        let timed = settings(Schedule::Timed, 10, 20.0);
        let rate = |(iteration, clock)| learning_rate(&timed, iteration, clock).round();
        assert_eq!([(1, 0), (2, 5000), (9, 5000)].map(rate), [1000.0, 750.0, 200.0]);
    }

    #[test]
    fn only_a_run_that_is_not_timed_gets_its_time_again_on_resuming() {
        let (timed, linear) =
            (settings(Schedule::Timed, 1000, 20.0), settings(Schedule::Linear, 9, 20.0));
        for resumed in [0, 7000, 20_500] {
            assert_eq!(
                (deadline(&timed, resumed), deadline(&linear, resumed)),
                (u64::MAX, resumed + 20_000)
            );
        }
        assert_eq!(
            [19_800, 20_500].map(|clock| learning_rate(&timed, 2, clock).round()),
            [10.0, 0.0]
        );
    }

    #[test]
    fn a_resumed_run_always_has_time_for_an_iteration() {
        for schedule in [Schedule::Timed, Schedule::Linear] {
            for limited in [1e-9, 0.1, 1.1].map(|seconds| settings(schedule, 9, seconds)) {
                assert!((0..10_000).all(|clock| deadline(&limited, clock) > clock));
            }
        }
    }
}
