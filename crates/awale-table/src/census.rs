//! Counts of what a table knows.

use crate::{Bounds, Table};

/// What a table knows of the boards with one number of seeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// The seeds on each board.
    pub seeds: u8,
    /// The boards, reachable or not.
    pub boards: u64,
    /// Each value in rising order, with the boards known to have exactly that value.
    pub histogram: Vec<(i32, u64)>,
    /// Each board with each pair of stores of which neither holds a majority.
    pub positions: u64,
    /// The positions whose result the bounds decide.
    pub decided: u64,
}

impl Census {
    /// The boards whose value is known exactly.
    pub fn exact(&self) -> u64 {
        self.histogram.iter().map(|&(_, boards)| boards).sum()
    }
}

impl Table {
    /// A census for each number of seeds from 0. It reads the whole table.
    pub fn census(&self) -> Vec<Census> {
        (0..=self.seeds()).map(|seeds| self.census_of(seeds)).collect()
    }

    fn census_of(&self, seeds: u8) -> Census {
        let (most, values) = (i32::from(seeds), 2 * usize::from(seeds) + 1);
        let slot = |b: Bounds| (b.lower + most) as usize * values + (b.upper + most) as usize;
        let mut counts = vec![0; values * values];
        self.layer(seeds).for_each(|bounds| counts[slot(bounds)] += 1);

        let widest = most.min(i32::from(self.rules().total_seeds()) - most);
        let leads = (-widest..=widest).step_by(2);
        let mut census = Census { seeds, boards: 0, histogram: vec![], positions: 0, decided: 0 };
        let from = |lower| (lower..=most).map(move |upper| Bounds { lower, upper });
        for bounds in (-most..=most).flat_map(from) {
            let count = counts[slot(bounds)];
            census.boards += count;
            census.histogram.extend(bounds.exact().filter(|_| count > 0).map(|v| (v, count)));
            for lead in leads.clone() {
                census.positions += count;
                census.decided += count * u64::from(bounds.outcome(lead).is_some());
            }
        }
        census
    }
}
