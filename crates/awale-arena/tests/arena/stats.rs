use awale_arena::{EloModel, Hypothesis, MatchResult, Pentanomial, Sprt, Standings};
use awale_env::random::{Stream, stream};
use rand::RngExt;

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} +- {tolerance}");
}

fn margin([low, high]: [f64; 2]) -> f64 {
    (high - low) / 2.0
}

/// The chances of the five bins for a player `elo` ahead. Half of the openings favour one side by
/// a fixed amount, which ties the two games of a pair together, and many games are drawn.
fn chances(elo: f64) -> [f64; 5] {
    let score = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
    let room = score.min(1.0 - score);
    let game = |score: f64| [1.0 - score - room / 4.0, room / 2.0, score - room / 4.0];
    let mut bins = [0.0; 5];
    for bias in [0.0, 0.7 * room] {
        for (first, p) in game(score + bias).into_iter().enumerate() {
            for (second, q) in game(score - bias).into_iter().enumerate() {
                bins[first + second] += p * q / 2.0;
            }
        }
    }
    bins
}

fn add_pair(pairs: &mut Pentanomial, chances: &[f64; 5], rng: &mut Stream) {
    let mut left: f64 = rng.random();
    let bin = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    pairs.counts[bin.unwrap_or(4)] += 1;
}

fn sample(elo: f64, count: usize, rng: &mut Stream) -> Pentanomial {
    let (mut pairs, chances) = (Pentanomial::default(), chances(elo));
    (0..count).for_each(|_| add_pair(&mut pairs, &chances, rng));
    pairs
}

fn true_normalized_elo(elo: f64) -> f64 {
    Pentanomial::new(chances(elo).map(|chance| (chance * 1e12) as u64)).normalized_elo()
}

fn standings(players: usize, results: &[(usize, usize, Pentanomial)]) -> Standings {
    let mut standings = Standings::new((0..players).map(|player| player.to_string()));
    for &(player, opponent, pairs) in results {
        let result = MatchResult { pentanomial: pairs, ..MatchResult::default() };
        standings.insert(player, opponent, result);
    }
    standings
}

#[test]
fn the_figures_are_those_of_fastchess() {
    for (counts, expected) in [
        ([34, 54, 63, 64, 75], [55.58, 27.65, 57.94, 28.28]),
        ([332, 433, 498, 333, 334], [-8.64, 10.33, -9.17, 10.96]),
    ] {
        let pairs = Pentanomial::new(counts);
        assert_near(pairs.elo(), expected[0], 0.005);
        assert_near(margin(pairs.elo_interval()), expected[1], 0.5);
        assert_near(pairs.normalized_elo(), expected[2], 0.005);
        // fastchess takes the variance as known, which makes this a little too narrow.
        assert_near(
            margin(pairs.normalized_elo_interval()),
            1.025 * expected[3],
            0.025 * expected[3],
        );
    }
    assert_near(Pentanomial::new([332, 433, 498, 333, 334]).los(), 0.0505, 0.0005);

    for (counts, model, [elo0, elo1], llr) in [
        ([365, 16618, 36229, 16974, 390], EloModel::Normalized, [0.0, 2.0], 2.25),
        ([127, 4883, 10712, 5150, 104], EloModel::Normalized, [-1.75, 0.25], 3.01),
        ([223, 9863, 21279, 10037, 246], EloModel::Logistic, [0.5, 2.5], -3.07),
    ] {
        assert_near(
            Sprt::new(elo0, elo1, model).unwrap().llr(&Pentanomial::new(counts)),
            llr,
            0.005,
        );
    }
}

#[test]
fn a_clean_sweep_gives_a_one_sided_bound() {
    let sweep = Pentanomial::new([0, 0, 0, 0, 50]);
    let [low, high] = sweep.elo_interval();
    assert_near(low, 483.7, 0.1);
    assert_eq!([sweep.elo(), high, sweep.normalized_elo_interval()[1]], [f64::INFINITY; 3]);
    assert_near(sweep.reversed().elo_interval()[1], -low, 1e-9);
}

#[test]
fn no_small_match_gives_nan_or_an_estimate_outside_its_interval() {
    let tests = [[0.0, 5.0], [-2000.0, 2000.0], [300.0, 400.0], [-900.0, -800.0]];
    for code in 0..3usize.pow(5) {
        let pairs = Pentanomial::new(std::array::from_fn(|bin| {
            [0, 1, 900][code / 3usize.pow(bin as u32) % 3]
        }));
        for (estimate, [low, high]) in [
            (pairs.elo(), pairs.elo_interval()),
            (pairs.normalized_elo(), pairs.normalized_elo_interval()),
            (pairs.los(), [0.0, 1.0]),
        ] {
            assert!(low <= estimate && estimate <= high, "{pairs:?}: {low} {estimate} {high}");
        }
        for model in [EloModel::Logistic, EloModel::Normalized] {
            for [elo0, elo1] in tests {
                let llr = Sprt::new(elo0, elo1, model).unwrap().llr(&pairs);
                assert!(llr.is_finite(), "{pairs:?} {model:?} {elo0}");
            }
        }
    }
}

/// Every way in which so many pairs can end.
fn every_result(pairs: u64) -> Vec<[u64; 5]> {
    let digits = |code: u64| [0, 1, 2, 3].map(|bin| code / (pairs + 1).pow(bin) % (pairs + 1));
    let filled = |[a, b, c, d]: [u64; 4]| Some([a, b, c, d, pairs.checked_sub(a + b + c + d)?]);
    (0..(pairs + 1).pow(4)).map(digits).filter_map(filled).collect()
}

fn intervals(pairs: Pentanomial) -> [[f64; 2]; 2] {
    [pairs.elo_interval(), pairs.normalized_elo_interval()]
}

#[test]
fn short_matches_cover_the_truth_summed_over_every_result() {
    let factorial = |count: u64| (1..=count).product::<u64>() as f64;
    for pairs in [10, 15] {
        let results = every_result(pairs).into_iter();
        let results = Vec::from_iter(results.map(|each| (each, intervals(Pentanomial::new(each)))));
        for elo in (0..=400).step_by(10).map(f64::from) {
            let (chances, truth, mut covered) =
                (chances(elo), [elo, true_normalized_elo(elo)], [0.0; 2]);
            for (counts, intervals) in &results {
                let terms = (0..5)
                    .map(|bin| chances[bin].powi(counts[bin] as i32) / factorial(counts[bin]));
                let chance = factorial(pairs) * terms.product::<f64>();
                for (kind, [low, high]) in intervals.iter().enumerate() {
                    covered[kind] += chance * f64::from((low..=high).contains(&&truth[kind]));
                }
            }
            assert!(
                covered.iter().all(|&share| share >= 0.93),
                "{pairs} pairs, {elo} Elo: {covered:?}"
            );
        }
    }
}

#[test]
fn longer_matches_cover_the_truth_and_no_more() {
    let rng = &mut stream(1, &[]);
    for (elo, count) in [(0.0, 50), (100.0, 50), (300.0, 50), (400.0, 100), (30.0, 500)] {
        let found: Vec<_> = (0..3000).map(|_| intervals(sample(elo, count, rng))).collect();
        for (kind, truth) in [elo, true_normalized_elo(elo)].into_iter().enumerate() {
            let covers = |each: &&[[f64; 2]; 2]| (each[kind][0]..=each[kind][1]).contains(&truth);
            assert_near(found.iter().filter(covers).count() as f64 / 3000.0, 0.955, 0.025);
        }
    }
}

#[test]
fn a_better_result_never_has_a_worse_bound() {
    for counts in every_result(10) {
        let before = Pentanomial::new(counts).elo_interval();
        assert_eq!(before[0] > 0.0, Pentanomial::new(counts).los() > 0.975, "{counts:?}");
        for bin in (0..4).filter(|&bin| counts[bin] > 0) {
            let mut better = counts;
            (better[bin], better[bin + 1]) = (better[bin] - 1, better[bin + 1] + 1);
            let after = Pentanomial::new(better).elo_interval();
            assert!(Pentanomial::new(better).los() >= Pentanomial::new(counts).los() - 1e-6);
            assert!((0..2).all(|end| after[end] >= before[end] - 1e-6), "{counts:?} to {better:?}");
        }
    }
}

#[test]
fn a_long_match_has_the_usual_standard_errors() {
    let rng = &mut stream(5, &[]);
    for (elo, count) in [(0.0, 200), (60.0, 500), (200.0, 1000), (400.0, 5000)] {
        let pairs = sample(elo, count, rng);
        let squares =
            (0..5).map(|bin| pairs.counts[bin] as f64 * (bin as f64 / 4.0 - pairs.score()).powi(2));
        let error = 1.96 * squares.sum::<f64>().sqrt() / count as f64;
        for (found, score) in
            pairs.elo_interval().into_iter().zip([-error, error].map(|by| pairs.score() + by))
        {
            assert_near(found, 400.0 * (score / (1.0 - score)).log10(), 2.0);
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    let rng = &mut stream(2, &[]);
    for (model, elo1, runs) in
        [(EloModel::Logistic, 50.0, 1000), (EloModel::Normalized, true_normalized_elo(50.0), 300)]
    {
        let test = Sprt::new(0.0, elo1, model).unwrap();
        for (truth, wrong) in [(0.0, Hypothesis::H1), (50.0, Hypothesis::H0)] {
            let mut decide = || {
                let mut pairs = Pentanomial::default();
                loop {
                    add_pair(&mut pairs, &chances(truth), rng);
                    if let Some(accepted) = test.verdict(&pairs).accepted {
                        return accepted;
                    }
                }
            };
            let rate = (0..runs).filter(|_| decide() == wrong).count() as f64 / f64::from(runs);
            println!("{model:?}, {truth} Elo: wrong in {rate:.3} of {runs} tests");
            assert_near(rate, 0.05, 3.0 * (0.05 * 0.95 / f64::from(runs)).sqrt());
        }
    }
}

#[test]
fn two_players_are_rated_as_their_match_is() {
    let pairs = Pentanomial::new([34, 54, 63, 64, 75]);
    let ratings = standings(2, &[(0, 1, pairs)]).ratings(1);
    assert_near(ratings[0].elo, pairs.elo(), 1e-6);
    assert_near(margin(ratings[0].interval), margin(pairs.elo_interval()), 0.1);
    assert_eq!((ratings[1].elo, ratings[1].interval), (0.0, [0.0; 2]));
}

#[test]
fn rating_intervals_cover_the_truth() {
    let (truth, rng) = ([0.0, 60.0, 150.0, 170.0, 400.0], &mut stream(3, &[]));
    let mut covered = 0;
    for _ in 0..1000 {
        let pairings = (0..5).flat_map(|a| (0..a).map(move |b| (a, b)));
        let results: Vec<_> =
            pairings.map(|(a, b)| (a, b, sample(truth[a] - truth[b], 25, rng))).collect();
        let ratings = standings(5, &results).ratings(0);
        let covers = |&p: &usize| (ratings[p].elo - truth[p]).abs() <= margin(ratings[p].interval);
        covered += (1..5).filter(covers).count();
    }
    println!("ratings: {:.3} covered", covered as f64 / 4000.0);
    assert_near(covered as f64 / 4000.0, 0.95, 0.02);
}

#[test]
fn sweeps_and_missing_games_are_flagged_and_never_nan() {
    let (sweep, even) = (Pentanomial::new([0, 0, 0, 0, 50]), Pentanomial::new([0, 0, 50, 0, 0]));
    let ratings = standings(5, &[(1, 0, even), (2, 1, sweep), (3, 4, sweep)]).ratings(0);
    assert!(!ratings[1].swept && ratings[1].interval[0] < 0.0 && ratings[1].interval[1] > 0.0);
    assert!(ratings[2].swept && ratings[2].elo.is_finite() && ratings[2].interval[0] > 0.0);
    assert_eq!(ratings[3].interval, [f64::NEG_INFINITY, f64::INFINITY]);

    let ladder: Vec<_> = (0..40).flat_map(|a| (0..a).map(move |b| (a, b, sweep))).collect();
    let ratings = standings(40, &ladder).ratings(7);
    assert!(ratings.is_sorted_by(|a, b| a.elo < b.elo && b.interval[1].is_finite()));
}

#[test]
fn names_in_the_csv_stay_text() {
    let csv = String::from_utf8(Standings::new(["=1+1", "a,\"b\""]).to_csv(0)).unwrap();
    assert_eq!(csv.lines().next().unwrap(), "player,elo,elo_low,elo_high,'=1+1,\"a,\"\"b\"\"\"");
    assert!(csv.contains("\n'=1+1,0.00,"));
}

#[test]
fn no_two_columns_of_the_csv_share_a_name() {
    let csv = String::from_utf8(Standings::new(["a", "a", "elo"]).to_csv(0)).unwrap();
    assert!(csv.starts_with("player,elo,elo_low,elo_high,a,a (2),elo (2)\n"), "{csv}");
    assert!(csv.contains("\na (2),"));
}

#[test]
fn a_clean_sweep_never_counts_against_its_winner() {
    let test = Sprt::new(400.0, 800.0, EloModel::Normalized).unwrap();
    let verdicts =
        [4, 400].map(|pairs| test.verdict(&Pentanomial::new([0, 0, 0, 0, pairs])).accepted);
    assert_eq!(verdicts, [None, Some(Hypothesis::H1)]);
}

#[test]
fn a_won_pair_never_lowers_the_llr_and_swapping_the_players_mirrors_it() {
    let rng = &mut stream(4, &[]);
    for round in 0..6000 {
        let model = [EloModel::Logistic, EloModel::Normalized][round % 2];
        let reach = [5.0, 150.0, 600.0, Sprt::MAX_ELO][rng.random_range(0..4)];
        let elo0 = rng.random_range(-reach..reach);
        let elo1 = Sprt::MAX_ELO.min(elo0 + reach * rng.random_range(0.03f64..1.4).powi(2));
        let most = [2, 10, 1000, 200_000][rng.random_range(0..4)];
        let pairs = Pentanomial::new(
            [(); 5].map(|()| if rng.random_bool(0.4) { 0 } else { rng.random_range(0..most) }),
        );
        let llr = |pairs| Sprt::new(elo0, elo1, model).unwrap().llr(&pairs);

        let mut more = pairs;
        more.counts[4] += 1;
        let case = format!("{model:?} from {elo0} to {elo1}, {pairs:?}");
        assert!(llr(more) >= llr(pairs) - 1e-6, "{case}: {} after {}", llr(more), llr(pairs));
        let mirrored = Sprt::new(-elo1, -elo0, model).unwrap().llr(&pairs.reversed());
        assert!((mirrored + llr(pairs)).abs() < 1e-6, "{case}");
    }
}
