use std::convert::Infallible;
use std::sync::Mutex;

use awale_env::random::stream;
use awale_env::{Game, Outcome, Position};
use awale_search::{BatchEvaluator, Evaluation, Forecast};

use super::episode::conclude;
use super::*;
use crate::Config;

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn round(play: &SelfPlay, numbers: Range<u64>, at_once: usize) -> Round<'_, Vec<Row>> {
    Round::new(play, numbers, at_once, &go_on, |played| played.rows)
}

fn self_play(config: &str) -> (SelfPlay, Network) {
    let config = Config::parse(config).unwrap();
    let model = Model::random(*config.rules(), &[40, 20], &mut stream(0, &[])).unwrap();
    (SelfPlay::new(&config).unwrap(), Network::rounded(&model))
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn games_are_the_same_in_batches_of_any_size_on_any_threads() {
    for algorithm in ["gumbel", "puct"] {
        let (play, network) =
            self_play(&format!("search.algorithm = '{algorithm}'\nself_play.endgame_starts = 0.3"));
        let [alone, others @ ..] =
            [(1, 1), (7, 1), (64, 1), (7, 3), (64, 16)].map(|(at_once, threads)| {
                on_threads(threads, || round(&play, 5..85, at_once).play(&network).unwrap())
            });
        assert_eq!(alone.len(), 80);
        assert!(others.iter().all(|games| *games == alone), "{algorithm}");
        let here = play.rows_with(&mut network.clone(), 5..85, 50, go_on).unwrap();
        assert!(here == alone.concat(), "{algorithm}");
    }
}

#[derive(Clone)]
struct Counting<'a>(Network, &'a Mutex<Vec<usize>>);

impl BatchEvaluator for Counting<'_> {
    type Error = Infallible;

    fn evaluate_batch(
        &mut self,
        at: &[Position],
        out: &mut [Evaluation],
    ) -> Result<(), Infallible> {
        self.1.lock().unwrap().push(at.len());
        self.0.evaluate_batch(at, out)
    }
}

#[test]
fn few_positions_are_evaluated_in_nearly_empty_batches() {
    let ((play, network), sizes) = (self_play(""), Mutex::default());
    on_threads(1, || round(&play, 0..130, 32).play(&Counting(network, &sizes))).unwrap();
    let sizes = sizes.into_inner().unwrap();
    let (all, few): (usize, usize) = (sizes.iter().sum(), sizes.iter().filter(|&&n| n < 4).sum());
    assert!(few * 25 < all, "{few} of {all}");
    assert_eq!(sizes.iter().max(), Some(&32));
}

#[test]
fn a_break_interrupts_even_one_long_search() {
    let ((play, mut network), calls) = (self_play("search.simulations = 1000000"), Mutex::new(0));
    let stopped = play.rows_with(&mut network, 0..3, 1, |progress| {
        assert_eq!(progress, Progress::default());
        let mut calls = calls.lock().unwrap();
        *calls += 1;
        if *calls == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(stopped, Err(Error::Interrupted)));
}

#[test]
fn value_targets_are_lambda_returns() {
    let (play, mut network) = self_play("");
    let any = play.rows_with(&mut network, 0..1, 1, go_on).unwrap()[0];
    let targets = |lambda| {
        let mut rows = [any; 3];
        [rows[0].search_value, rows[1].search_value, rows[2].search_value] = [0.2, -0.4, 0.8];
        // The player who moved first and last has won.
        conclude(&mut rows, -4, lambda);
        rows.map(|row| (row.value * 1e4).round() / 1e4)
    };
    assert_eq!(targets(0.0), [0.2, -0.4, 0.8]);
    assert_eq!(targets(1.0), [1.0, -1.0, 1.0]);
    // The first is 1/4 of 0.2, 3/16 of 0.4, 9/64 of 0.8 and 27/64 of 1.
    assert_eq!(targets(0.75), [0.6594, -0.8125, 0.95]);
}

#[test]
fn the_targets_of_the_draw_and_the_lead_are_blended_as_the_values_is() {
    let (play, mut network) = self_play("");
    let mut rows = [play.rows_with(&mut network, 0..1, 1, go_on).unwrap()[0]; 2];
    rows[0].forecast = Forecast { draw: 0.25, lead: 3.0 };
    rows[1].forecast = Forecast { draw: 0.5, lead: -8.0 };
    conclude(&mut rows, 4, 0.5);
    assert_eq!(rows.map(|row| (row.forecast.draw, row.forecast.lead)), [(0.25, 4.5), (0.25, -6.0)]);
}

#[test]
fn rows_replay_to_their_results_which_are_the_targets_at_lambda_1() {
    let (play, network) = self_play("self_play.td_lambda = 1.0\nself_play.endgame_starts = 0.3");
    let mut results = Vec::new();
    for rows in round(&play, 0..30, 8).play(&network).unwrap() {
        let mut game = Game::from_position(play.settings.rules, rows[0].position).unwrap();
        for row in &rows {
            assert_eq!((row.position, row.legal), (game.position(), game.legal_moves()));
            game.play(row.action).unwrap();
        }
        for row in &rows {
            let (mover, end) = (row.position.mover(), game.position());
            assert_eq!(row.result, game.winner().unwrap().outcome_for(mover));
            assert_eq!(row.lead, end.store(mover) as i8 - end.store(mover.opponent()) as i8);
            assert_eq!(
                (row.value, row.forecast),
                (row.result.value(), Forecast::of_end(row.lead.into()))
            );
        }
        results.push(rows[0].result);
    }
    assert!(results.contains(&Outcome::Win) && results.contains(&Outcome::Loss));
}

#[test]
fn rows_are_the_trainers_samples() {
    let config = Config::parse("seed = 3\nsearch.simulations = 5").unwrap();
    let model = Model::random(*config.rules(), &[16], &mut stream(0, &[])).unwrap();
    let games = SelfPlay::new(&config).unwrap().play(&model, 0..6, &AtomicBool::new(false));
    let play = SelfPlay::with_options(*config.rules(), 3, Some(&"sims=5".parse().unwrap()), &[]);
    let player = Contender::of_model("", model, &Default::default()).unwrap();
    let rows = play.unwrap().rows_of(&player, 0..6, go_on).unwrap();
    let samples = games.unwrap().samples;
    assert_eq!(rows.len(), samples.len());
    for (row, sample) in rows.iter().zip(samples) {
        assert_eq!(row.position.board(), sample.position().board());
        let gain = (row.forecast.lead - row.position.lead() as f32) / awale_net::Activation::SEEDS;
        let targets = row.policy.into_iter().chain([row.value, row.forecast.draw, gain]);
        let most_errors = [1e-4; 8].into_iter().chain([1e-3]);
        assert!(
            targets
                .zip(sample.targets())
                .zip(most_errors)
                .all(|((a, b), most)| (a - b).abs() < most)
        );
    }
}
