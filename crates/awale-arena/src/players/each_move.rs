//! Judging a position by one search after each of its moves.

use std::cmp::Reverse;

use awale_env::{Game, Moves, Outcome};

use crate::{Analysis, Budget, Error, MoveAnalysis, Player, Request};

/// Has `player` search the position after each move that `request` allows, with an equal share of
/// `budget`.
pub(crate) fn search_each_move(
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

    let (mut views, mut lines) = (Vec::new(), Vec::new());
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
        let (value, proof) = (-reply.value.ok_or(Error::NoScore)?, reply.proof.map(|proof| -proof));
        let visits = reply.moves.iter().map(|view| view.visits).sum();
        let forecast = reply.forecast().map(|forecast| -forecast);
        let line = [&[pit], &reply.line[..]].concat();
        // Of equal values, a proven win comes first: the largest where play goes on, and then the shortest.
        let is_won = proof == Some(Outcome::Win);
        let seeds = after
            .end()
            .map(|_| -after.position().lead())
            .or(forecast.map(|forecast| forecast.lead.round() as i32));
        let rank = (
            value,
            is_won,
            seeds.filter(|_| !game.rules().stop_at_majority()),
            is_won.then_some(Reverse(line.len())),
        );
        views.push(MoveAnalysis {
            line: line.clone(),
            visits,
            forecast,
            ..MoveAnalysis::new(game, pit, value, proof)
        });
        lines.push((
            rank,
            Analysis {
                best: pit,
                value: Some(value),
                plies_to_end: reply.plies_to_end.map(|plies| plies + 1),
                lead: reply.lead.map(|lead| -lead),
                proof,
                line,
                depth: reply.depth + 1,
                ..reply
            },
        ));
    }

    let nodes = lines.iter().map(|(_, line)| line.nodes).fold(0, u64::saturating_add);
    let is_settled = lines.iter().all(|(_, line)| line.proof.is_some());
    let best = lines.into_iter().max_by(|a, b| a.0.partial_cmp(&b.0).expect("no value is NaN"));
    let (_, best) = best.ok_or(Error::GameOver)?;
    let proof = best.proof.filter(|&proof| is_settled || proof == Outcome::Win);
    Ok(Analysis { proof, moves: views, nodes, ..best })
}
