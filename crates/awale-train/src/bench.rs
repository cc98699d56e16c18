//! Times the code that training runs, on rayon's threads, under the rules `abapa`.

use std::hint::black_box;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use awale_arena::Contender;
use awale_env::random::stream;
use awale_env::{Game, Simd, VecEnv};
use awale_net::Network;
use awale_search::{BatchEvaluator, Evaluation, Minimax};
use serde::Serialize;

use crate::games::Count;
use crate::learner::{Learner, Moments};
use crate::self_play::games_at_once;
use crate::{Config, Error, GameSource, SelfPlay};

const CONFIG: &str = "rules = 'abapa'\nnetwork.hidden = [128, 64]\nsearch.simulations = 32";
const ENV_BATCH: usize = 4096;
/// As the quick config's round, on two threads.
const GAMES_PER_THREAD: u64 = 65;
const MINIMAX_DEPTH: u32 = 8;
/// Each figure is the best of this many timings, which sheds other programs' bursts.
const TIMINGS: u32 = 3;

/// Rates a second of wall-clock time, for all the threads together.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Random legal moves through batches of 4096, with observations, cycles and resets.
    pub env_steps_per_s: f64,
    /// Simulations made in whole games, at 32 a move, with hidden layers of 128 and 64.
    pub selfplay_sims_per_s: f64,
    /// The same for self-play as the `abapa` config sets it, with the shipped `abapa` model.
    pub trained_selfplay_sims_per_s: f64,
    /// Positions through the network of 128 and 64, in self-play's batches.
    pub network_evals_per_s: f64,
    /// Samples through the learner, with that network and the default batch.
    pub train_samples_per_s: f64,
    /// Positions visited by alpha-beta searches of depth 8.
    pub minimax_nodes_per_s: f64,
    /// The instruction set of the network and the environment.
    pub simd: &'static str,
    /// The threads used.
    pub threads: usize,
}

/// Measures each figure for about `time`.
pub fn measure(time: Duration) -> Result<Figures, Error> {
    let config = Config::parse(CONFIG)?;
    let rules = *config.rules();
    let threads = rayon::current_num_threads();
    let model = config.settings.shape().random(&mut stream(0, &[])).expect("valid widths");
    let self_play = SelfPlay::new(&config)?;
    let never = AtomicBool::new(false);
    let samples = self_play.play(&model, 0..64, &never)?.samples;

    let env_steps_per_s = on_every_thread(|| {
        let (mut env, mut actions) = (VecEnv::new(rules, ENV_BATCH), vec![0; ENV_BATCH]);
        let rng = &mut stream(0, &[]);
        rate(time, || {
            env.random_actions(rng, &mut actions)?;
            env.step(&actions)?;
            Ok(black_box(&env).len() as u64)
        })
    })?;

    let simulations = |self_play: &SelfPlay, model| {
        // A very brief timing has no room for whole rounds.
        let games = (time.as_millis() as u64 / 4).clamp(1, GAMES_PER_THREAD);
        let mut played = 0;
        let round = games * threads as u64;
        rate(time, || {
            played += round;
            Ok(self_play.play(model, played..played + round, &never)?.count(Count::Simulations))
        })
    };
    let selfplay_sims_per_s = simulations(&self_play, &model)?;
    let shipped = Contender::load("builtin")?.model_for(&rules).expect("`builtin` has a model");
    let abapa = Config::named("abapa")?;
    let trained_selfplay_sims_per_s = simulations(&SelfPlay::new(&abapa)?, &shipped)?;

    let positions: Vec<_> = samples.iter().map(|sample| sample.position()).collect();
    let network_evals_per_s = on_every_thread(|| {
        let mut network = Network::rounded(&model);
        let mut evaluations =
            vec![Evaluation::default(); games_at_once(config.settings.simulations)];
        rate(time, || {
            for batch in positions.chunks(evaluations.len()) {
                let Ok(()) =
                    network.evaluate_batch(batch, black_box(&mut evaluations[..batch.len()]));
            }
            Ok(positions.len() as u64)
        })
    })?;

    let mut learner = Learner::new(&model, &Moments::default(), &config.settings)?;
    let mut batches = samples.chunks_exact(config.settings.batch_size as usize).cycle();
    let train_samples_per_s = rate(time, || {
        let batch = batches.next().expect("the games fill a batch");
        learner.step(batch, config.settings.learning_rate).map(|_| batch.len() as u64)
    })?;

    let minimax_nodes_per_s = on_every_thread(|| {
        let (mut minimax, rng) = (Minimax::new(), &mut stream(0, &[]));
        let mut starts = positions.iter().cycle().step_by(7);
        rate(time, || {
            let game = Game::from_position(rules, *starts.next().expect("an endless cycle"))?;
            Ok(minimax.search(&game, MINIMAX_DEPTH, rng, |_| false).map_or(0, |found| found.nodes))
        })
    })?;

    Ok(Figures {
        env_steps_per_s,
        selfplay_sims_per_s,
        trained_selfplay_sims_per_s,
        network_evals_per_s,
        train_samples_per_s,
        minimax_nodes_per_s,
        simd: Simd::in_use().name(),
        threads,
    })
}

fn on_every_thread(rate: impl Fn() -> Result<f64, Error> + Sync) -> Result<f64, Error> {
    rayon::broadcast(|_| rate()).into_iter().sum()
}

/// The units a second of `work`, which says how many it did. A first, shorter timing warms up.
fn rate(time: Duration, mut work: impl FnMut() -> Result<u64, Error>) -> Result<f64, Error> {
    let mut timing = |time: Duration| {
        let began = Instant::now();
        let mut units = work()?;
        while began.elapsed() < time {
            units += work()?;
        }
        Ok((units as f64 / began.elapsed().as_secs_f64()).round())
    };
    timing(time / 10)?;
    (0..TIMINGS).try_fold(0.0, |best: f64, _| timing(time / TIMINGS).map(|rate| best.max(rate)))
}
