use std::hint::select_unpredictable as select;

use awale_env::{Move, Moves, Outcome, Position, ROW};
use wide::i32x8;

use crate::lanes::{Baseline, Lanes, OWN, Vectors, mask, mask_with_own, softmax, tamed};
use crate::{Evaluation, Forecast};

/// The place of a node. The root's can also mean "none", since it is nobody's child.
pub(super) type NodeId = u32;
pub(super) const ROOT: NodeId = 0;

/// Means forget beyond this many visits: a smaller step would be lost to rounding.
const LONGEST_MEAN: f32 = (1 << 20) as f32;

/// A forecast in the four bytes that a node has to spare.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packed([i16; 2]);

impl Packed {
    const STEPS: [f32; 2] = [i16::MAX as f32, 256.0];

    #[inline(always)]
    pub fn new(Forecast { draw, lead }: Forecast) -> Self {
        Self([(draw * Self::STEPS[0]) as i16, (lead * Self::STEPS[1]) as i16])
    }

    pub fn get(self) -> Forecast {
        let [draw, lead] = [0, 1].map(|part| f32::from(self.0[part]) / Self::STEPS[part]);
        Forecast { draw, lead }
    }
}

/// A position in the tree, with what is known of each move from it. What a descent reads comes
/// first, so that it is in one cache line.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Node {
    pub children: [NodeId; ROW],
    /// The move that the next simulation takes from here, unless this is the root.
    pub next: Move,
    pub legal: Moves,
    /// The moves that have a value: those visited or proven.
    valued: u8,
    /// The moves with a known result. Those that are neither won nor drawn are lost.
    proven: u8,
    won: u8,
    drawn: u8,
    /// The moves that could be best: proven wins if there are any, else all but the proven losses,
    /// else all.
    pub candidates: Moves,
    pub position: Position,
    /// The evaluator's own value.
    pub estimate: f32,
    pub forecast: Packed,
    /// The lead after each move that was proven without a node.
    pub final_leads: [i8; ROW],
    pub priors: Lanes,
    /// The mean value of each visited move for this node's mover; exact once it is proven. The
    /// others have 0. The node's own lane has the mean of its estimate and every value found below.
    pub values: Lanes,
    /// How many values each of those means is of.
    pub counts: i32x8,
}

impl Node {
    #[inline(always)]
    pub fn new(
        v: impl Vectors,
        position: Position,
        legal: Moves,
        evaluation: &Evaluation,
        logit_scale: f32,
    ) -> Self {
        let estimate = select(evaluation.value.is_nan(), 0.0, evaluation.value.clamp(-1.0, 1.0));
        let logits = tamed(v, v.load_row(&evaluation.logits) * v.splat(logit_scale));
        Self {
            position,
            priors: v.store(softmax(v, logits, legal)),
            next: v.best_of(logits, legal),
            values: Lanes::own(estimate),
            counts: i32x8::from_array(std::array::from_fn(|lane| (lane == OWN).into())),
            candidates: legal,
            children: [ROOT; ROW],
            estimate,
            forecast: Packed::new(evaluation.forecast.unwrap_or_default()),
            final_leads: [0; ROW],
            legal,
            valued: 0,
            proven: 0,
            won: 0,
            drawn: 0,
        }
    }

    /// A node for the same position on another line. It takes the visits and values, which are
    /// guesses, and no proof, which may rest on a repetition that only this line has.
    #[inline(always)]
    pub fn twin(&self) -> Self {
        let mut counts = self.counts.to_array();
        // Without its proof, a lost move could be played for its many visits.
        for pit in Moves::from_bits(self.proven & !self.won & !self.drawn).iter() {
            let forgotten = (counts[pit.index()] - 1).max(0);
            counts[pit.index()] -= forgotten;
            counts[OWN] -= forgotten;
        }
        let (children, candidates, counts) = ([ROOT; ROW], self.legal, counts.into());
        Self { children, proven: 0, won: 0, drawn: 0, candidates, counts, ..*self }
    }

    /// The best guess at its value.
    #[inline(always)]
    pub fn value(&self) -> f32 {
        self.proof().map_or(self.values.of_own(), Outcome::value)
    }

    #[inline(always)]
    pub fn visits(&self) -> Lanes {
        Baseline.floats_of(self.counts & mask(Moves::ALL))
    }

    #[inline(always)]
    pub fn total_visits(&self) -> i32 {
        self.counts.as_array()[OWN] - 1
    }

    pub fn visits_of(&self, pit: Move) -> u32 {
        self.counts.as_array()[pit.index()] as u32
    }

    #[inline(always)]
    pub fn valued(&self) -> Moves {
        Moves::from_bits(self.valued)
    }

    #[inline(always)]
    pub fn is_proven(&self, pit: Move) -> bool {
        u32::from(self.proven) >> pit.index() & 1 == 1
    }

    /// The node that a simulation goes on to by `pit`: none if the move is new or proven.
    #[inline(always)]
    pub fn open_child(&self, pit: Move) -> NodeId {
        select(self.is_proven(pit), ROOT, self.children[pit.index()])
    }

    /// The result of `pit` with best play, if it is known.
    pub fn proof_of(&self, pit: Move) -> Option<Outcome> {
        self.is_proven(pit).then(|| Outcome::of_lead(self.values[pit] as i32))
    }

    /// The result of this position with best play, if it is known.
    #[inline(always)]
    pub fn proof(&self) -> Option<Outcome> {
        if self.won != 0 {
            Some(Outcome::Win)
        } else if self.proven != self.legal.bits() {
            None
        } else {
            Some(if self.drawn != 0 { Outcome::Draw } else { Outcome::Loss })
        }
    }

    #[inline(always)]
    pub fn prove(&mut self, pit: Move, outcome: Outcome) {
        let bit = 1 << pit.index();
        self.valued |= bit;
        self.proven |= bit;
        self.won |= select(outcome == Outcome::Win, bit, 0);
        self.drawn |= select(outcome == Outcome::Draw, bit, 0);
        self.values[pit] = outcome.value();
        let not_lost = self.legal.bits() & !self.proven | self.drawn;
        let open = select(not_lost == 0, self.legal.bits(), not_lost);
        self.candidates = Moves::from_bits(select(self.won == 0, open, self.won));
    }

    /// Proves a move that leads to no node, by its player's final `lead`.
    #[inline(always)]
    pub fn end_with(&mut self, pit: Move, lead: i32) {
        self.final_leads[pit.index()] = lead as i8;
        self.prove(pit, Outcome::of_lead(lead));
    }

    /// Counts `visits` to `pit`, which found its proof if it has one, and else values that come to
    /// `total`. It gives what they are worth to the other player.
    #[inline(always)]
    pub fn record<V: Vectors>(&mut self, v: V, pit: Move, visits: u32, total: f32) -> f32 {
        let (count, lanes) = (visits as f32, mask_with_own(pit));
        // As bits, since a choice between floats would be compiled to a branch.
        let proven = self.values[pit] * count;
        let total = f32::from_bits(select(self.is_proven(pit), proven.to_bits(), total.to_bits()));
        self.valued |= 1 << pit.index();
        self.counts = v.subtract(self.counts, lanes & i32x8::splat(-(visits as i32)));
        let shares = v.splat(1.0) / v.min(v.floats_of(self.counts), v.splat(LONGEST_MEAN));
        let means = v.load(self.values);
        let steps = (v.splat(total) - means * v.splat(count)) * shares;
        self.values = v.store(means + v.keep(lanes, steps));
        -total
    }

    /// A guess at the value of an unvisited move: the estimate, mixed with the values found so
    /// far, weighted by their priors.
    #[inline(always)]
    pub fn mixed_value(&self) -> f32 {
        let (visits, priors) = (self.total_visits() as f32, self.priors.only(self.valued(), 0.0));
        let weight = priors.sum() + 1e-30;
        (self.estimate * weight + visits * (priors * self.values).sum()) / ((1.0 + visits) * weight)
    }

    /// The candidate with the most visits. Values, and then priors, break ties.
    pub fn most_visited(&self) -> Move {
        let rank = |pit: Move| (self.visits_of(pit), self.values[pit], self.priors[pit]);
        let better = |best: Move, pit: Move| if rank(pit) > rank(best) { pit } else { best };
        self.candidates.iter().reduce(better).expect("a node has a legal move")
    }
}

#[cfg(test)]
mod tests {
    use awale_env::Rules;

    use super::*;

    #[test]
    fn a_twin_does_not_favour_a_move_that_was_proven_lost() {
        let [lost, open] = [0, 1].map(|pit| Move::new(pit).unwrap());
        let (start, evaluation) = (Rules::AWALE.start(), Evaluation::default());
        let mut node = Node::new(Baseline, start, Moves::ALL, &evaluation, 1.0);
        node.record(Baseline, lost, 900, 0.0);
        node.record(Baseline, open, 30, 0.0);
        node.prove(lost, Outcome::Loss);
        let twin = node.twin();
        assert_eq!(
            (twin.most_visited(), twin.total_visits(), twin.proof_of(lost)),
            (open, 31, None)
        );
    }
}
