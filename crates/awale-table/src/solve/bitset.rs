use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

/// Smaller pieces of work cost more to hand to another thread than to do.
const WORDS_PER_TASK: usize = 256;

/// A set of a layer's boards, which many threads can change at once.
pub(super) struct Bitset {
    words: Vec<AtomicU64>,
    len: usize,
}

impl Bitset {
    pub fn with_capacity(len: usize) -> Self {
        Self { words: Vec::with_capacity(len.div_ceil(64)), len: 0 }
    }

    /// Makes it an empty set of a layer with `len` boards.
    pub fn reset(&mut self, len: usize) {
        self.words.clear();
        self.words.resize_with(len.div_ceil(64), Default::default);
        self.len = len;
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64].load(Relaxed) >> (index % 64) & 1 == 1
    }

    /// Of several threads that insert one board, exactly one gets true.
    #[inline]
    pub fn insert(&self, index: usize) -> bool {
        let bit = 1 << (index % 64);
        !self.contains(index) && self.words[index / 64].fetch_or(bit, Relaxed) & bit == 0
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|word| word.load(Relaxed) == 0)
    }

    /// Empties the set, and visits what it held.
    pub fn drain(&self, visit: impl Fn(usize) + Sync) {
        self.retain(|index| {
            visit(index);
            false
        });
    }

    /// Removes the boards that `keep` refuses, and says whether there were any.
    pub fn retain(&self, keep: impl Fn(usize) -> bool + Sync) -> bool {
        self.update(|at, word| select(at, word, &keep))
    }

    /// Adds the boards outside `excluded` that `wanted` accepts.
    pub fn add_outside(&self, excluded: &Self, wanted: impl Fn(usize) -> bool + Sync) {
        self.update(|at, word| {
            let within = u64::MAX >> (64 - (self.len - 64 * at).min(64));
            word | select(at, within & !excluded.words[at].load(Relaxed), &wanted)
        });
    }

    fn update(&self, change: impl Fn(usize, u64) -> u64 + Sync) -> bool {
        let task = |(task, words): (usize, &[AtomicU64])| {
            let mut changed = false;
            for (at, word) in (task * WORDS_PER_TASK..).zip(words) {
                let old = word.load(Relaxed);
                let new = change(at, old);
                if new != old {
                    word.store(new, Relaxed);
                    changed = true;
                }
            }
            changed
        };
        self.words.par_chunks(WORDS_PER_TASK).enumerate().map(task).reduce(|| false, |a, b| a | b)
    }
}

/// The bits of word number `at` whose boards `wanted` accepts.
#[inline]
fn select(at: usize, mut bits: u64, wanted: impl Fn(usize) -> bool) -> u64 {
    let mut selected = 0;
    while bits != 0 {
        let bit = bits.trailing_zeros();
        selected |= u64::from(wanted(64 * at + bit as usize)) << bit;
        bits &= bits - 1;
    }
    selected
}
