//! What a network sees: the one list of its slots, and what each holds.

use std::cell::RefCell;
use std::hint::select_unpredictable as select;

use awale_env::{BOARD_LEN, Dispatch, Lookahead, Position, ROW, Rules, Worths};

/// A kind of small number that is computed from a position. Each slot has one, as a one-hot input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// For each place of the board, its seeds. The last of the `buckets` also stands for all more.
    Seeds {
        /// The counts that are told apart.
        buckets: usize,
    },
    /// For each of the mover's pits, the class of what it captures and that of the best reply's gain.
    Exchange,
    /// For each of them, its [worth](Lookahead) after so many `plies`, up to
    /// [`Feature::LARGEST_WORTH`] either way.
    Worth {
        /// Three or more.
        plies: usize,
    },
}

impl Feature {
    /// The class of each number of seeds. Fewer have the first, and more the last.
    pub const CLASSES: [u8; 7] = [0, 0, 1, 2, 3, 3, 4];
    /// The number of those classes.
    pub const CLASS_COUNT: usize = Self::CLASSES[Self::CLASSES.len() - 1] as usize + 1;
    /// Worths beyond this look alike.
    pub const LARGEST_WORTH: i8 = 6;

    /// Its slots.
    pub const fn slots(self) -> usize {
        match self {
            Self::Seeds { .. } => BOARD_LEN,
            Self::Exchange | Self::Worth { .. } => ROW,
        }
    }

    /// The inputs of each. A pit that cannot be played has the last.
    pub const fn size(self) -> usize {
        match self {
            Self::Seeds { buckets } => buckets,
            Self::Exchange => Self::CLASS_COUNT * Self::CLASS_COUNT + 1,
            Self::Worth { .. } => 2 * Self::LARGEST_WORTH as usize + 2,
        }
    }
}

/// How a position becomes the network's input.
///
/// One input of each slot is 1, so the first layer is a sum of a few rows of its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub(crate) rules: Rules,
    pub(crate) buckets: usize,
    pub(crate) lookahead: usize,
}

impl Encoding {
    /// The most slots.
    pub const MAX_SLOTS: usize = BOARD_LEN + ROW * (Lookahead::MAX_PLIES - 1);

    /// The counts alone, told apart up to a majority of the seeds under `rules`.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: *rules, buckets: usize::from(rules.total_seeds()) / 2 + 2, lookahead: 0 }
    }

    /// The same, and what each move wins over so many `plies`: at most [`Lookahead::MAX_PLIES`].
    pub fn with_lookahead(self, plies: usize) -> Self {
        Self { lookahead: plies, ..self }
    }

    /// The counts of a pit or a store that are told apart.
    pub fn buckets(&self) -> usize {
        self.buckets
    }

    /// In the order of the inputs.
    #[inline(always)]
    pub fn features(&self) -> impl Iterator<Item = Feature> + use<> {
        let exchange = (self.lookahead > 0).then_some(Feature::Exchange);
        let worths = (3..self.lookahead + 1).map(|plies| Feature::Worth { plies });
        [Feature::Seeds { buckets: self.buckets }].into_iter().chain(exchange).chain(worths)
    }

    /// The number of inputs of each slot.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + use<> {
        self.features().flat_map(|feature| std::iter::repeat_n(feature.size(), feature.slots()))
    }

    /// The inputs that are 1 in any position.
    pub fn slots(&self) -> usize {
        self.features().map(Feature::slots).sum()
    }

    /// All inputs.
    pub fn inputs(&self) -> usize {
        self.sizes().sum()
    }

    /// The inputs that are 1 in `position`. An [`Encoder`] is faster for many.
    pub fn active_inputs(&self, position: Position) -> Vec<usize> {
        // Making an encoder takes longer than using it.
        thread_local!(static LAST: RefCell<Option<Encoder>> = const { RefCell::new(None) });
        let mut active = [[0; Self::MAX_SLOTS]];
        LAST.with_borrow_mut(|last| {
            last.take_if(|encoder| encoder.encoding != *self);
            let encoder = last.get_or_insert_with(|| Encoder::new(*self));
            encoder.encode(Dispatch::in_use(), &[position], &mut active);
        });
        active[0][..self.slots()].iter().map(|&input| input.into()).collect()
    }
}

/// The input that is 1 in each slot of a position, and then padding.
pub type Active = [u16; Encoding::MAX_SLOTS];

/// An encoding, with the memory that its lookahead works in.
#[derive(Clone, Debug)]
pub struct Encoder {
    pub(crate) encoding: Encoding,
    features: Vec<Feature>,
    lookahead: Lookahead,
}

impl Encoder {
    /// Makes that memory.
    pub fn new(encoding: Encoding) -> Self {
        let lookahead = Lookahead::new(&encoding.rules, encoding.lookahead);
        Self { encoding, features: encoding.features().collect(), lookahead }
    }

    /// Writes the inputs of each of `positions` to the same place of `active`.
    #[inline(always)]
    pub fn encode(&mut self, dispatch: Dispatch, positions: &[Position], active: &mut [Active]) {
        let batches = positions.chunks(Lookahead::BATCH).zip(active.chunks_mut(Lookahead::BATCH));
        for (positions, active) in batches {
            let worths = self.lookahead.run(dispatch, positions);
            let (active, mut slot, mut start) = (&mut active[..positions.len()], 0, 0);
            for &feature in &self.features {
                let mut slots = Slots { active, slot, start, size: feature.size() as u16 };
                match feature {
                    Feature::Seeds { .. } => slots.of_counts(positions),
                    Feature::Exchange => {
                        slots.of_moves(&worths[0], &worths[worths.len().min(2) - 1], exchange);
                    }
                    Feature::Worth { plies } => {
                        slots.of_moves(&worths[0], &worths[plies - 1], bounded_worth);
                    }
                }
                slot += feature.slots();
                start += (feature.slots() * feature.size()) as u16;
            }
        }
    }
}

/// Those of one feature, in a batch.
struct Slots<'a> {
    active: &'a mut [Active],
    slot: usize,
    start: u16,
    size: u16,
}

impl Slots<'_> {
    #[inline(always)]
    fn of_counts(&mut self, positions: &[Position]) {
        for (active, position) in self.active.iter_mut().zip(positions) {
            let (inputs, board) = (&mut active[self.slot..][..BOARD_LEN], position.board());
            for slot in 0..BOARD_LEN {
                let count = u16::from(board[slot]).min(self.size - 1);
                inputs[slot] = self.start + slot as u16 * self.size + count;
            }
        }
    }

    /// `number` gets what a legal move takes, and its worth.
    #[inline(always)]
    fn of_moves(&mut self, taken: &Worths, worths: &Worths, number: impl Fn(i8, i8) -> u8) {
        for pit in 0..ROW {
            // A loop of its own over all the lanes becomes a few vector instructions.
            let mut numbers = [0; Lookahead::BATCH];
            for (lane, found) in numbers.iter_mut().enumerate() {
                let (taken, worth) = (taken[pit][lane], worths[pit][lane]);
                *found =
                    select(taken == Lookahead::NO_MOVE, self.size as u8 - 1, number(taken, worth));
            }
            let start = self.start + pit as u16 * self.size;
            for (active, number) in self.active.iter_mut().zip(numbers) {
                active[self.slot + pit] = start + u16::from(number);
            }
        }
    }
}

#[inline(always)]
fn exchange(taken: i8, worth: i8) -> u8 {
    Feature::CLASS_COUNT as u8 * class(taken) + class(taken.wrapping_sub(worth))
}

/// [`Feature::CLASSES`] as comparisons, which vectors can make.
#[inline(always)]
fn class(seeds: i8) -> u8 {
    let mut class = 0;
    for count in 1..Feature::CLASSES.len() {
        let step = Feature::CLASSES[count] - Feature::CLASSES[count - 1];
        class += select(seeds >= count as i8, step, 0);
    }
    class
}

#[inline(always)]
fn bounded_worth(_: i8, worth: i8) -> u8 {
    (worth.clamp(-Feature::LARGEST_WORTH, Feature::LARGEST_WORTH) + Feature::LARGEST_WORTH) as u8
}
