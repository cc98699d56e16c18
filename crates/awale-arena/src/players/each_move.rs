//! Judging a position by one search after each of its moves.

use std::cmp::Reverse;

use awale_env::{Game, Moves, Outcome};

use crate::{Analysis, Budget, Error, MoveAnalysis, Player, Request};

/// Has `player` search the position after each move that `request` allows, with an equal share of
/// `budget`.
pub fn search_each_move(
    player: &mut dyn Player,
    game: &Game,
    request: &Request,
    budget: Budget,
) -> Result<Analysis, Error> {
    let moves = request.moves_in(game);
    let shares = moves.len().max(1) as u32;
    let budget = Some(Budget {
        depth: budget.depth.map(|depth| depth.saturating_sub(1).max(1)),
        nodes: budget.nodes.map(|nodes| (nodes / u64::from(shares)).max(1)),
        time: budget.time_for_move().map(|time| time / shares),
        clock: None,
    });
    let share = Request {
        budget,
        equal_shares: false,
        among: Moves::ALL,
        lines: false,
        reports: None,
        ..request.clone()
    };

    let (mut views, mut nodes) = (Vec::new(), 0u64);
    let (mut best, mut reporter) = (None, request.reporter());
    for pit in moves.iter() {
        let mut after = game.clone();
        after.play(pit)?;
        let reply = match after.outcome() {
            None => player.analyze(&after, &share)?,
            Some(outcome) => Analysis {
                value: Some(outcome.value()),
                proof: Some(outcome),
                line: Vec::new(),
                depth: 0,
                ..Analysis::of_move(pit)
            },
        };
        let value = -reply.value.ok_or(Error::NoScore)?;
        let visits = reply.moves.iter().map(|view| view.visits).sum();
        let found = Analysis {
            best: pit,
            value: Some(value),
            plies_to_end: reply.plies_to_end.map(|plies| plies + 1),
            lead: reply.lead.map(|lead| -lead),
            proof: reply.proof.map(|proof| -proof),
            line: [&[pit], &reply.line[..]].concat(),
            depth: reply.depth + 1,
            ..reply
        };
        let view = MoveAnalysis::new(game, pit, value, found.proof);
        views.push(MoveAnalysis {
            line: found.line.clone(),
            visits,
            forecast: found.forecast(),
            ..view
        });
        nodes = nodes.saturating_add(found.nodes);
        let merit = merit(&found, &after);
        best = best.filter(|(most, _)| *most > merit).or(Some((merit, found)));
        reporter.offer(|| best.clone().map(|(_, best)| Analysis { proof: None, nodes, ..best }));
    }

    let (_, best) = best.ok_or(Error::GameOver)?;
    let is_settled = views.iter().all(|view| view.proof.is_some());
    let proof = best.proof.filter(|&proof| is_settled || proof == Outcome::Win);
    Ok(Analysis { proof, moves: views, nodes, ..best })
}

/// Of equal values, a proven win comes first: the largest where play goes on, and then the shortest.
fn merit(found: &Analysis, after: &Game) -> impl PartialOrd + Copy + use<> {
    let is_won = found.proof == Some(Outcome::Win);
    let expected = found.forecast().map(|forecast| forecast.lead.round() as i32);
    let lead = after.end().map(|_| -after.position().lead()).or(expected);
    let lead = lead.filter(|_| !after.rules().stop_at_majority());
    (found.value, is_won, lead, is_won.then_some(Reverse(found.line.len())))
}
