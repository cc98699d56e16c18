//! One arena, lent to several threads. Each node has a lock, and no thread holds two.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use awale_env::Move;

use super::arena::{Arena, Crowds, Slot};
use super::bursts::{Course, Nodes};
use super::node::{Node, NodeId, ROOT};
use super::twins::Twins;
use crate::Evaluator;

/// The free nodes that a thread takes at a time.
const HANDFUL: usize = 64;
/// A lock is held for nanoseconds, so after so many tries its holder must have lost its core.
const SPINS: u32 = 100;

/// The same as [`Course::run`], on a thread for each evaluator.
pub(super) fn run(
    course: Course,
    lender: &mut Arena,
    evaluators: &mut [impl Evaluator + Send],
    simulations: u32,
    should_stop: &(impl Fn() -> bool + Sync),
) -> u32 {
    // After a panic, nodes would point beyond the arena's length, so an empty one is left instead.
    let mut arena = std::mem::replace(lender, Arena::new());
    arena.reserve();
    let shared = &Shared {
        blank: arena[ROOT].twin(),
        room: arena.slots.capacity().min(arena.max_nodes),
        fresh: arena.slots.len().into(),
        slots: arena.slots.as_mut_ptr(),
        discarded: Mutex::new(&mut arena.discarded),
        twins: &arena.twins,
    };
    let threads = evaluators.len() as u32;
    let work = |(number, evaluator): (u32, &mut _)| {
        let mut hand = Hand { shared, free: Vec::new() };
        let share = (simulations + number) / threads;
        let made = course.run(&mut hand, evaluator, share, should_stop);
        shared.discard(hand.free);
        made
    };
    let made = thread::scope(|scope| {
        let mut jobs = (0..threads).rev().zip(evaluators);
        let own = jobs.next();
        let spawn = |job| thread::Builder::new().spawn_scoped(scope, move || work(job)).ok();
        let others: Vec<_> = jobs.filter_map(spawn).collect();
        let made = own.map_or(0, work);
        made + others.into_iter().map(|other| other.join().expect("no panic")).sum::<u32>()
    });
    let length = shared.fresh.load(Ordering::Relaxed).min(shared.room);
    // SAFETY: each slot below `fresh` and within the capacity was filled by the thread that took it.
    unsafe { arena.slots.set_len(length) };
    *lender = arena;
    made
}

struct Shared<'a> {
    slots: *mut Slot,
    /// The slots that may be used, which the arena has memory for.
    room: usize,
    /// The first slot that has never been filled.
    fresh: AtomicUsize,
    /// What fills one: any node without children.
    blank: Node,
    discarded: Mutex<&'a mut Vec<NodeId>>,
    twins: &'a Twins,
}

// SAFETY: a slot is reached only under its lock, or by the one thread that fills it.
unsafe impl Sync for Shared<'_> {}

impl Shared<'_> {
    fn discard(&self, tops: Vec<NodeId>) {
        self.discarded.lock().expect("no holder panics").extend(tops);
    }
}

/// One thread's access.
struct Hand<'a, 'b> {
    shared: &'a Shared<'b>,
    /// Nodes without a parent or children, which no other thread will take.
    free: Vec<NodeId>,
}

impl Hand<'_, '_> {
    #[cold]
    fn refill(&mut self) {
        let mut discarded = self.shared.discarded.lock().expect("no holder panics");
        let kept = discarded.len().saturating_sub(HANDFUL);
        let tops = discarded.split_off(kept);
        drop(discarded);
        if tops.is_empty() {
            let first = self.shared.fresh.fetch_add(HANDFUL, Ordering::Relaxed);
            for id in (first..self.shared.room.min(first + HANDFUL)).rev() {
                // SAFETY: it is within the arena's memory, and no other thread knows its number yet.
                unsafe { self.shared.slots.add(id).write(self.shared.blank.clone().into()) };
                self.free.push(id as NodeId);
            }
            return;
        }
        let mut children =
            |&top: &NodeId| self.with(top, |node, _| std::mem::take(&mut node.children));
        let below = tops.iter().flat_map(&mut children).filter(|&child| child != ROOT).collect();
        self.shared.discard(below);
        self.free = tops;
    }
}

impl Nodes for Hand<'_, '_> {
    #[inline(always)]
    fn with<R>(&mut self, id: NodeId, work: impl FnOnce(&mut Node, &mut Crowds) -> R) -> R {
        assert!((id as usize) < self.shared.room);
        let slot = self.shared.slots.wrapping_add(id as usize);
        // SAFETY: a node's number is made known only once its slot is filled, and while the arena is
        // lent, this field is used only as an atomic.
        let lock = unsafe { AtomicBool::from_ptr(&raw mut (*slot).is_locked) };
        let mut tries = 0;
        while lock.swap(true, Ordering::Acquire) {
            tries += 1;
            if tries < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
        }
        // SAFETY: the lock is held until `work` has given these back.
        let result = unsafe { work(&mut (*slot).node, &mut (*slot).crowds) };
        lock.store(false, Ordering::Release);
        result
    }

    #[inline(always)]
    fn has_room(&mut self) -> bool {
        if self.free.is_empty() {
            self.refill();
        }
        !self.free.is_empty()
    }

    #[inline(always)]
    fn attach(&mut self, parent: NodeId, pit: Move, node: Node) -> Option<NodeId> {
        let id = *self.free.last()?;
        self.with(id, |free, _| *free = node);
        let link = |parent: &mut Node, _: &mut Crowds| {
            let child = &mut parent.children[pit.index()];
            (*child == ROOT).then(|| *child = id)
        };
        self.with(parent, link).and_then(|()| self.free.pop())
    }

    #[inline(always)]
    fn twins(&self) -> &Twins {
        self.shared.twins
    }
}
