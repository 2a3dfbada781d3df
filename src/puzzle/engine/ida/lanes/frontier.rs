//! The nodes that a search has yet to expand, in bounded memory.

use crate::puzzle::cpu::prefetch;
use crate::puzzle::engine::nodes::pushed;

/// Ranks run from 0, which is the most promising, to one less than this.
pub const RANKS: usize = u64::BITS as usize;
/// A longer queue saves few nodes, and falls out of the cache.
const MAX_SLOTS: usize = 4096;
/// Added one by one, slots would cost a branch that cannot be predicted.
const SLOTS_ADDED_TOGETHER: usize = 32;
/// The end of a list of slots. No slot has this number.
const NO_SLOT: u16 = u16::MAX;

/// A queue that gives the best rank first, and a stack that is emptied before it.
///
/// Nodes go on the stack once the queue is full. The search below them is then depth first, so the
/// stack never has more than a few batches for each depth.
pub struct Frontier<N> {
    stack: Vec<N>,
    /// The queue's nodes. Each is in the list of its rank, or in that of the free slots.
    slots: Vec<Slot<N>>,
    most_slots: usize,
    first_of_rank: [u16; RANKS],
    first_free: u16,
    /// A bit for each rank whose list has a node.
    waiting_ranks: u64,
}

struct Slot<N> {
    node: N,
    next: u16,
}

impl<N: Copy> Frontier<N> {
    /// Makes a frontier that ignores ranks, and gives the latest node first.
    pub fn depth_first() -> Frontier<N> {
        Frontier::with_slots(0)
    }

    pub fn best_first() -> Frontier<N> {
        Frontier::with_slots(MAX_SLOTS)
    }

    fn with_slots(most_slots: usize) -> Frontier<N> {
        Frontier {
            stack: Vec::new(),
            slots: Vec::new(),
            most_slots,
            first_of_rank: [NO_SLOT; RANKS],
            first_free: NO_SLOT,
            waiting_ranks: 0,
        }
    }

    /// Adds a copy of a node, and returns it so that the caller can change it in its place.
    #[inline(always)]
    pub fn push(&mut self, node: &N, rank: usize) -> &mut N {
        if self.first_free == NO_SLOT {
            if self.slots.len() == self.most_slots {
                return pushed(&mut self.stack, *node);
            }
            self.add_free_slots(node);
        }
        let (number, rank) = (self.first_free, rank % RANKS);
        let slot = &mut self.slots[usize::from(number)];
        self.first_free = slot.next;
        *slot = Slot { node: *node, next: self.first_of_rank[rank] };
        self.first_of_rank[rank] = number;
        self.waiting_ranks |= 1 << rank;
        &mut slot.node
    }

    #[cold]
    fn add_free_slots(&mut self, filler: &N) {
        let first = self.slots.len();
        let end = self.most_slots.min(first + SLOTS_ADDED_TOGETHER);
        let successors = (first as u16 + 1..end as u16).chain([NO_SLOT]);
        self.slots.extend(successors.map(|next| Slot { node: *filler, next }));
        self.first_free = first as u16;
    }

    /// Moves the next node to `into`, and returns false if there is none.
    #[inline(always)]
    pub fn pop(&mut self, into: &mut N) -> bool {
        if let Some(node) = self.stack.last() {
            *into = *node;
            self.stack.pop();
            return true;
        }
        if self.waiting_ranks == 0 {
            return false;
        }
        let rank = self.waiting_ranks.trailing_zeros() as usize % RANKS;
        let number = self.first_of_rank[rank];
        let slot = &mut self.slots[usize::from(number)];
        *into = slot.node;
        self.first_of_rank[rank] = slot.next;
        self.waiting_ranks ^= u64::from(slot.next == NO_SLOT) << rank;
        slot.next = self.first_free;
        self.first_free = number;
        prefetch(self.slots.as_ptr().wrapping_add(self.first_of_rank[rank].into()));
        true
    }

    pub fn is_empty(&self) -> bool {
        self.waiting_ranks == 0 && self.stack.is_empty()
    }

    pub fn clear(&mut self) {
        self.stack.clear();
        self.slots.clear();
        self.first_of_rank = [NO_SLOT; RANKS];
        self.first_free = NO_SLOT;
        self.waiting_ranks = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drained(frontier: &mut Frontier<char>) -> String {
        let mut node = ' ';
        std::iter::from_fn(|| frontier.pop(&mut node).then_some(node)).collect()
    }

    #[test]
    fn the_best_rank_comes_first_and_a_full_queue_loses_nothing() {
        let mut frontier = Frontier::with_slots(3);
        for _ in 0..2 {
            for (node, rank) in [('a', RANKS - 1), ('b', 0), ('c', RANKS - 1), ('d', 9), ('e', 9)] {
                frontier.push(&node, rank);
            }
            assert_eq!(drained(&mut frontier), "edbca");
            assert_eq!(frontier.slots.len(), 3);
        }
    }

    #[test]
    fn depth_first_takes_no_heed_of_ranks() {
        let mut frontier = Frontier::depth_first();
        for (node, rank) in [('a', 0), ('b', 5), ('c', 1)] {
            frontier.push(&node, rank);
        }
        assert_eq!(drained(&mut frontier), "cba");
    }
}
