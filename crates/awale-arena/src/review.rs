//! Going over a game to find where it was lost.

use awale_env::record::Record;
use awale_env::{Game, Move, Outcome};
use serde::Serialize;

use crate::{Analysis, Error, Player, Request};

/// A player's judgement of one move of a game. Values are the mover's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewedMove {
    /// Counted from 1.
    pub ply: usize,
    /// As a record writes it: `5.`, or `5...` for the reply.
    pub number: String,
    /// The move that was played.
    pub r#move: char,
    /// The player's own choice.
    pub best: char,
    /// The value of the position before it.
    pub value: Option<f32>,
    /// The result from there, if it is proven.
    pub verdict: Option<&'static str>,
    /// The line of `best`.
    pub pv: String,
    /// The value that it gave away, from 0 to 2. The player's own choice gives away nothing.
    pub loss: f32,
    /// Whether it is of a match's opening, which nobody chose.
    pub opening: bool,
}

/// Judges every move of `record` under `request`, and calls `progress` after each.
pub fn review(
    player: &mut dyn Player,
    record: &Record,
    request: &Request,
    mut progress: impl FnMut(),
) -> Result<Vec<ReviewedMove>, Error> {
    let request = Request { every_move: true, ..request.clone() };
    let mut replay = Game::from_position(*record.game().rules(), record.game().start())?;
    let mut reviewed = Vec::new();
    let mut view = player.analyze(&replay, &request);
    for (earlier, &played) in record.game().moves().iter().enumerate() {
        let (before, mover) = (view?, replay.mover());
        replay.play(played)?;
        view = player.analyze(&replay, &request);
        let after = match (&view, replay.outcome()) {
            (_, Some(outcome)) => -outcome.value(),
            (Ok(next), None) => -next.value.ok_or(Error::NoScore)?,
            (Err(_), None) => return view.map(|_| reviewed),
        };
        let is_even_handed =
            request.equal_shares || before.moves.iter().all(|analysis| analysis.visits == 0);
        reviewed.push(ReviewedMove {
            ply: earlier + 1,
            number: record.move_number(earlier),
            r#move: played.letter(mover),
            best: before.best.letter(mover),
            value: before.value.map(|value| value + 0.0),
            verdict: before.proof.map(Outcome::name),
            pv: mover.letters(&before.line),
            loss: loss(&before, played, after, is_even_handed).ok_or(Error::NoScore)?.max(0.0),
            opening: earlier < record.opening_plies(),
        });
        progress();
    }
    Ok(reviewed)
}

/// A tree hardly visits a poor move, so the search that follows it is the better judge. A player
/// that values all moves alike is taken at its word, as one ply more would shift its horizon.
fn loss(before: &Analysis, played: Move, after: f32, is_even_handed: bool) -> Option<f32> {
    let value_of = |pit| before.moves.iter().find(|analysis| analysis.pit == pit);
    Some(match (value_of(before.best), value_of(played)) {
        _ if played == before.best => 0.0,
        (Some(best), Some(played)) if is_even_handed => best.value - played.value,
        (Some(best), _) => best.value - after,
        (None, _) => before.value? - after,
    })
}
