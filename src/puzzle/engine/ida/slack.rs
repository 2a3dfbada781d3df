//! How far each of a catalogue's partitions is from cutting a node off.

use crate::puzzle::engine::move_bits::MAX_DEPTH;

const BITS: usize = (MAX_DEPTH / 2).ilog2() as usize + 1;

/// For each partition, how many more times its sum may rise before it exceeds the bound. A move
/// that lowers the sum leaves depth plus sum as it is, and one that raises it adds two.
///
/// Word `i` has bit `i` of all the counts, so a few operations on words change them all.
#[derive(Clone, Copy, Default)]
pub struct Slack([u64; BITS]);

impl Slack {
    /// Gives the slack at the root, unless one of the sums is over the bound already. The places
    /// beyond the partitions are given some slack, so that they never count as tight.
    pub fn new(sums: &[usize], bound: usize) -> Option<Slack> {
        let mut words = [u64::MAX; BITS];
        for (partition, &sum) in sums.iter().enumerate() {
            let rises = bound.checked_sub(sum)? / 2;
            for (bit, word) in words.iter_mut().enumerate() {
                *word ^= u64::from(rises >> bit & 1 == 0) << partition;
            }
        }
        Some(Slack(words))
    }

    /// Gives the set of the partitions that may not rise again.
    #[inline(always)]
    pub fn tight(&self) -> u64 {
        !self.0.iter().fold(0, |any, word| any | word)
    }

    /// Becomes `parent`, less one for each partition in `rising`.
    #[inline(always)]
    pub fn follow(&mut self, parent: &Slack, rising: u64) {
        let mut borrow = rising;
        for (word, before) in self.0.iter_mut().zip(&parent.0) {
            *word = before ^ borrow;
            borrow &= !before;
        }
    }
}
