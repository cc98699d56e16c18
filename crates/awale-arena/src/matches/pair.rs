use awale_env::record::{OPENING_TAG, Record};
use awale_env::{Game, Outcome, Side, Winner};

use crate::Pentanomial;

/// The first contender's side in each game of a pair.
pub(super) const SIDES: [Side; 2] = [Side::South, Side::North];

/// Two games from one opening. The first contender is South in the first and North in the second.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Its number in the match, from 0.
    pub index: usize,
    /// The games, with the opening's moves.
    pub games: [Game; 2],
    /// The number of those moves.
    pub opening_plies: usize,
    /// The first contender's results.
    pub outcomes: [Outcome; 2],
    /// For a game that was left unfinished, why its mover forfeited.
    pub forfeits: [Option<String>; 2],
    /// The match's pairs up to and with this one.
    pub so_far: Pentanomial,
}

impl Pair {
    /// Who won each game.
    pub fn winners(&self) -> [Winner; 2] {
        [0, 1].map(|leg| Winner::new(SIDES[leg], self.outcomes[leg]))
    }

    /// The games as records of today, between the contenders of these names.
    pub fn records(&self, event: &str, names: [&str; 2]) -> [Record; 2] {
        [0, 1].map(|leg| {
            let mut record = record_of(self.games[leg].clone(), [names[leg], names[1 - leg]]);
            record.set_tag("Event", event);
            record.set_tag("Round", &format!("{}.{}", self.index + 1, leg + 1));
            record.set_tag(OPENING_TAG, &self.opening_plies.to_string());
            if let Some(reason) = &self.forfeits[leg] {
                let loser = record.game().mover().name();
                record.set_tag("Termination", &format!("{loser} forfeits: {reason}"));
            }
            record
        })
    }
}

/// The record of a game played today, between South and North of these names.
pub fn record_of(game: Game, [south, north]: [&str; 2]) -> Record {
    let mut record = Record::new(game);
    let today = jiff::Zoned::now().strftime("%Y.%m.%d").to_string();
    for (name, value) in [("Date", &*today), ("South", south), ("North", north)] {
        record.set_tag(name, value);
    }
    record
}
