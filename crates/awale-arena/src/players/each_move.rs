//! Judging a position by one search after each of its moves.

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
        time: budget.time.map(|time| time / shares),
    });
    let share = Request { budget, equal_shares: false, among: Moves::ALL, ..request.clone() };

    let (mut views, mut lines) = (Vec::new(), Vec::new());
    for pit in moves.iter() {
        let mut after = game.clone();
        after.play(pit)?;
        let reply = match after.outcome() {
            None => player.analyze(&after, &share)?,
            Some(outcome) => Analysis {
                value: outcome.value(),
                proof: Some(outcome),
                line: Vec::new(),
                depth: 0,
                ..Analysis::of_move(pit)
            },
        };
        let (value, proof) = (-reply.value, reply.proof.map(|proof| -proof));
        let visits = reply.moves.iter().map(|view| view.visits).sum();
        let forecast = reply.forecast().map(|forecast| -forecast);
        views.push(MoveAnalysis { visits, forecast, ..MoveAnalysis::new(game, pit, value, proof) });
        lines.push(Analysis {
            best: pit,
            value,
            lead: reply.lead.map(|lead| -lead),
            proof,
            line: [vec![pit], reply.line].concat(),
            depth: reply.depth + 1,
            ..reply
        });
    }

    let nodes = lines.iter().map(|line| line.nodes).fold(0, u64::saturating_add);
    let is_settled = lines.iter().all(|line| line.proof.is_some());
    // Of equal values, a proven win comes first: the largest where play goes on, and then the shortest.
    let rank = |line: &Analysis| {
        let is_won = line.proof == Some(Outcome::Win);
        let mut after = game.clone();
        let swept = after.play(line.best).ok().and(after.end()).map(|_| -after.position().lead());
        let seeds = swept.or(line.forecast().map(|forecast| forecast.lead.round() as i32));
        (
            is_won,
            seeds.filter(|_| !game.rules().stop_at_majority()),
            is_won.then_some(std::cmp::Reverse(line.line.len())),
        )
    };
    let best =
        lines.into_iter().max_by(|a, b| a.value.total_cmp(&b.value).then(rank(a).cmp(&rank(b))));
    let best = best.ok_or(Error::GameOver)?;
    let proof = best.proof.filter(|&proof| is_settled || proof == Outcome::Win);
    Ok(Analysis { proof, moves: views, nodes, ..best })
}
