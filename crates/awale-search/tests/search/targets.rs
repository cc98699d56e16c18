//! What a search teaches, against the papers' formulas written plainly.

use awale_env::random::stream;
use awale_env::{Game, Move, ROW, Rules};
use awale_search::{Gumbel, Mcts, MoveStats, Puct};

use crate::{arbitrary, late_game};

/// Equations 8, 10, 11 and 33 of Danihelka et al. (2022), with our floor under the values' span
/// and our weight on the priors.
fn improved_policy(moves: &[MoveStats], estimate: f64, settings: Gumbel) -> Vec<f64> {
    let visited = || moves.iter().filter_map(|m| Some((f64::from(m.prior), f64::from(m.value?))));
    let visits: f64 = moves.iter().map(|m| f64::from(m.visits)).sum();
    let mean = visited().map(|(p, q)| p * q).sum::<f64>() / visited().map(|(p, _)| p).sum::<f64>();
    let mixed = (estimate + visits * mean) / (1.0 + visits);
    let completed: Vec<f64> = moves.iter().map(|m| m.value.map_or(mixed, f64::from)).collect();

    let [low, high] =
        [f64::min, f64::max].map(|pick| completed.iter().copied().reduce(pick).unwrap());
    let span = (high - low).max(settings.least_value_span.into());
    let most = f64::from(moves.iter().map(|m| m.visits).max().unwrap());
    let sigma = |q: f64| {
        (f64::from(settings.visit_offset) + most) * f64::from(settings.value_scale) * (q - low)
            / span
    };
    let logit = |m: &MoveStats| f64::from(m.prior.ln() * settings.prior_weight);
    let weights = moves.iter().zip(completed).map(|(m, q)| (logit(m) + sigma(q)).exp());
    let total: f64 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

#[test]
fn gumbels_policy_is_the_papers() {
    let (mut compared, mut with_unvisited) = (0, 0);
    for case in 0..400 {
        let settings = Gumbel {
            value_scale: [0.15, 0.02, 0.4][case as usize % 3],
            least_value_span: [0.5, 0.001][case as usize % 2],
            prior_weight: [1.0, 1.0, 1.0, 0.7, 0.0][case as usize % 5],
            ..Gumbel::default()
        };
        let (game, mut search) = (late_game(case, 200), Mcts::new(settings));
        let simulations = [1, 2, 3, 8, 16, 33, 60][case as usize % 7];
        let found =
            search.search(&game, &mut arbitrary, simulations, &mut stream(case, &[])).unwrap();
        let moves = search.root_moves();
        if moves.iter().any(|m| m.proof.is_some()) {
            continue;
        }
        let expected = improved_policy(
            &moves,
            arbitrary(game.position()).value.clamp(-1.0, 1.0).into(),
            settings,
        );
        for (m, expected) in moves.iter().zip(expected) {
            let ours = f64::from(found.policy[m.pit.index()]);
            assert!((ours - expected).abs() < 1e-4, "case {case}: {ours} and {expected}");
        }
        compared += 1;
        with_unvisited += usize::from(moves.iter().any(|m| m.visits == 0));
    }
    assert!(compared > 200 && with_unvisited > 50, "{compared}, {with_unvisited}");
}

/// Every node below the position of `game`: its line, visits, value and any proof.
fn list_tree(search: &Mcts, game: &Game, lines: &mut Vec<String>) {
    for stats in search.root_moves().iter().filter(|stats| stats.visits > 0) {
        let (mut search, mut game) = (search.clone(), game.clone());
        game.play(stats.pit).unwrap();
        let proof = stats.proof.map_or(String::new(), |proof| format!(" {proof:?}"));
        let line = game.move_list();
        lines.push(format!("{line} {} {:.4}{proof}", stats.visits, stats.value.unwrap()));
        if search.search(&game, &mut arbitrary, 0, &mut stream(0, &[])).is_some() {
            list_tree(&search, &game, lines);
        }
    }
}

#[test]
fn a_whole_tree_is_as_recorded() {
    let game = Game::from_fen(Rules::ABAPA, "1-0-2-0-1-3-1-2-0-1-0-0-19-18-S").unwrap();
    let (mut search, mut lines) = (Mcts::new(Gumbel::default()), Vec::new());
    search.search(&game, &mut arbitrary, 64, &mut stream(1, &[])).unwrap();
    list_tree(&search, &game, &mut lines);
    assert_eq!(lines, Vec::from_iter(include_str!("../data/golden-tree.txt").lines()));
}

#[test]
fn pucts_policy_is_its_share_of_the_visits() {
    let mut search = Mcts::new(Puct::default());
    let found = search.search(&Game::new(Rules::AWALE), &mut arbitrary, 200, &mut stream(0, &[]));
    let visits =
        |pit| search.root_moves().iter().find(|m| Some(m.pit) == Move::new(pit)).unwrap().visits;
    assert_eq!(
        found.unwrap().policy,
        std::array::from_fn::<_, ROW, _>(|pit| visits(pit) as f32 / 200.0)
    );
}
