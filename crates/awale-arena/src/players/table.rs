//! The `table=FILE` option: a player whose choices an endgame table overrules where it knows better.

use std::sync::Arc;

use awale_env::random::Stream;
use awale_env::{Game, Move, Moves, Outcome, Position, Side};
use awale_search::Forecast;
use awale_table::{Bounds, Table, Verdict};

use crate::{Analysis, Error, Player, Request};

/// The most plies of a line that is read from the table, and of one that shows a win or a loss.
const LINE_PLIES: usize = 12;
const DECISIVE_LINE_PLIES: usize = 1000;

pub struct Advised {
    pub player: Box<dyn Player>,
    pub table: Arc<Table>,
}

impl Advised {
    /// The verdicts on `moves`, best ranked first. They end at one that is sure of `enough`.
    fn verdicts(&self, game: &Game, moves: Moves, enough: Option<Outcome>) -> Vec<(Move, Verdict)> {
        let mut verdicts = Vec::new();
        for pit in self.table.ranked_moves(game).into_iter().filter(|&pit| moves.contains(pit)) {
            let Some(verdict) = self.table.verdict(game, pit) else { continue };
            verdicts.push((pit, verdict));
            if enough.is_some_and(|enough| verdict.at_least >= enough) {
                break;
            }
        }
        verdicts
    }

    /// The mover's, if the table has it exactly and it gives the result of `proof`.
    fn final_lead(&self, position: Position, proof: Outcome) -> Option<i32> {
        let gain = self.table.bounds(position).and_then(Bounds::exact);
        gain.map(|gain| position.lead() + gain).filter(|&lead| Outcome::of_lead(lead) == proof)
    }

    fn line(&self, game: &Game, first: Move, proof: Option<Outcome>) -> Vec<Move> {
        let (mut ahead, mut next) = (game.clone(), Some(first));
        let is_decisive = proof.is_some_and(|proof| proof != Outcome::Draw);
        let end = game.moves().len() + if is_decisive { DECISIVE_LINE_PLIES } else { LINE_PLIES };
        while ahead.moves().len() < end && next.is_some_and(|pit| ahead.play(pit).is_ok()) {
            next = self.table.ranked_moves(&ahead).first().copied();
        }
        ahead.moves()[game.moves().len()..].to_vec()
    }
}

impl Player for Advised {
    fn start_game(&mut self, side: Side, rng: Stream) {
        self.player.start_game(side, rng);
    }

    fn analyze(&mut self, game: &Game, request: &Request) -> Result<Analysis, Error> {
        self.table.check_rules(game.rules())?;
        let mut analysis = self.player.analyze(game, request)?;
        let moves = request.moves_in(game);
        // What the table says of the position may rest on a move that was left out.
        let is_whole = moves == game.legal_moves();
        let proven = self.table.proven(game).filter(|_| is_whole);
        let enough = (!request.wants_every_move()).then(|| proven.unwrap_or(Outcome::Win));
        let verdicts = self.verdicts(game, moves, enough);
        let best_of = |limit: fn(&Verdict) -> Outcome| verdicts.iter().map(|(_, v)| limit(v)).max();
        let Some((floor, ceiling)) = best_of(|v| v.at_least).zip(best_of(|v| v.at_most)) else {
            return Ok(analysis);
        };
        let proof = proven.or((floor == ceiling).then_some(floor));

        // In a decided game the table's order makes the progress. Elsewhere the player's own choice
        // stands, unless it gives up a result that is in hand, or all hope of a better one.
        let merit = |verdict: &Verdict| (verdict.at_least, verdict.at_most > verdict.at_least);
        let most = verdicts.iter().map(|(_, verdict)| merit(verdict)).max();
        let mut sound =
            verdicts.iter().filter(|(_, v)| Some(merit(v)) == most).map(|&(pit, _)| pit);
        let stands = analysis.proof.is_some() || sound.clone().any(|pit| pit == analysis.best);
        if let Some(pit) = sound.next().filter(|_| proof.is_some() || !stands) {
            analysis.best = pit;
            analysis.line = self.line(game, pit, proof);
            analysis.plies_to_end = None;
        }

        analysis.proof = proof.or(analysis.proof);
        let value = analysis.value.map(|value| value.clamp(floor.value(), ceiling.value()));
        analysis.value = analysis.proof.map(Outcome::value).or(value);
        for view in &mut analysis.moves {
            if let Some((_, verdict)) = verdicts.iter().find(|(pit, _)| *pit == view.pit) {
                view.proof = verdict.outcome().or(view.proof);
                if view.pit == analysis.best {
                    view.line.clone_from(&analysis.line);
                } else if request.lines && verdict.outcome().is_some() {
                    view.line = self.line(game, view.pit, view.proof);
                }
                view.few_visits &= view.proof.is_none();
                view.value = view.value.clamp(verdict.at_least.value(), verdict.at_most.value());
            }
            if let (Some(forecast), Some(proof)) = (&mut view.forecast, view.proof) {
                let next = game.rules().apply(game.position(), view.pit);
                let exact = self.final_lead(next, -proof).map(|lead| Forecast::of_end(-lead));
                *forecast = exact.unwrap_or(forecast.given(proof));
            }
        }
        analysis = analysis.with_best_forecast();
        if let Some(proof) = proof {
            let exact = self.final_lead(game.position(), proof).filter(|_| is_whole);
            let guess = analysis.forecast().map(|forecast| forecast.lead);
            analysis.lead = exact.map(|lead| lead as f32).or(guess);
        }
        Ok(analysis)
    }
}
