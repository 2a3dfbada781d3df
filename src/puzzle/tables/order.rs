//! The order of up to 12 tiles as one number: its rank among all their permutations.
//!
//! Digit `i` of the rank counts the later tiles that are smaller than tile `i`, and weighs
//! `(len - 1 - i)!`. The digits sum to the inversions. A move carries one tile past a few
//! neighbours in the sequence, which changes only those tiles' digits, and the new digits depend
//! only on the old ones. So a move is one lookup in a small table, with no board in sight.

pub const MAX_TILES: usize = 12;

pub const fn factorial(n: usize) -> usize {
    if n < 2 { 1 } else { n * factorial(n - 1) }
}

/// Ranks a sequence of distinct values.
pub fn rank(tiles: &[u8]) -> u32 {
    let mut rank = 0;
    for (at, tile) in tiles.iter().enumerate() {
        let smaller = tiles[at + 1..].iter().filter(|later| *later < tile).count();
        rank = rank * (tiles.len() - at) as u32 + smaller as u32;
    }
    rank
}

/// Of the two permutations of `0..len` with ranks `2 * half` and `2 * half + 1`, one is odd and
/// the other even. This gives the one that `odd` asks for.
#[inline]
pub fn unrank_half(mut half: u32, odd: bool, len: usize) -> [u8; MAX_TILES] {
    /// The values from 0 to 11 in four bits each, with the lowest value in the lowest bits.
    const ALL_VALUES: u64 = 0xBA98_7654_3210;

    // The digits are stored last first. The fixed bounds let the divisions become multiplications.
    let mut digits = [0; MAX_TILES];
    for (radix, digit) in (3..).zip(&mut digits[2..]) {
        *digit = half % radix;
        half /= radix;
    }
    digits[1] = (digits.iter().sum::<u32>() + u32::from(odd)) % 2;
    // Each digit picks one of the unused values, and those above it move down to close the gap.
    let mut unused = ALL_VALUES;
    let mut tiles = [0; MAX_TILES];
    for (tile, digit) in tiles.iter_mut().zip(digits[..len].iter().rev()) {
        let below = (1 << (4 * digit)) - 1;
        *tile = (unused >> (4 * digit)) as u8 & 0xF;
        unused = unused & below | unused >> 4 & !below;
    }
    tiles
}

/// Returns true if the permutation of `len` tiles with this rank has an odd number of inversions.
pub fn is_odd(mut rank: u32, len: usize) -> bool {
    let mut inversions = 0;
    for radix in 2..=len as u32 {
        inversions += rank % radix;
        rank /= radix;
    }
    inversions % 2 == 1
}

/// The change of rank when one tile moves to another place in the sequence.
pub struct Shift {
    /// The value of 2^64 divided by the period with which the affected digits repeat, rounded up.
    /// It lets `apply` find those digits by multiplying instead of dividing.
    reciprocal: u64,
    /// The change of rank for each value of the affected digits.
    deltas: Box<[i32]>,
}

impl Shift {
    /// Makes the shift that carries a tile between two places in a sequence of `len` tiles.
    pub fn new(len: usize, from: usize, to: usize) -> Shift {
        let start = from.min(to);
        let width = from.abs_diff(to) + 1;
        // The affected digits rank the first `width` tiles of the last `tail_len`.
        let tail_len = len - start;
        let period = factorial(tail_len);
        let weight = factorial(tail_len - width);

        let mut digits = [0u8; MAX_TILES];
        let mut deltas = Vec::with_capacity(period / weight);
        for old_rank in 0..period / weight {
            let mut values = digits;
            let values = &mut values[..width];
            digits_to_values(values);
            if from < to {
                values.rotate_left(1);
            } else {
                values.rotate_right(1);
            }
            let new_rank = rank_of_start(values, tail_len);
            deltas.push((new_rank as i32 - old_rank as i32) * weight as i32);
            increment(&mut digits[..width], tail_len);
        }
        Shift { reciprocal: (u64::MAX / period as u64).wrapping_add(1), deltas: deltas.into() }
    }

    /// Makes the shift that leaves every order as it is.
    pub fn identity() -> Shift {
        Shift { reciprocal: 0, deltas: Box::new([0]) }
    }

    pub fn is_identity(&self) -> bool {
        self.deltas.len() == 1
    }

    /// Returns the rank after the tile has moved.
    #[inline(always)]
    pub fn apply(&self, rank: u32) -> u32 {
        // This is the fractional part of `rank / period`, in fixed point.
        let fraction = self.reciprocal.wrapping_mul(rank.into());
        let digits = (u128::from(fraction) * self.deltas.len() as u128) >> 64;
        rank.wrapping_add_signed(self.deltas[digits as usize])
    }
}

/// Turns the first digits of a rank into the first values of its permutation.
fn digits_to_values(digits: &mut [u8]) {
    for at in (0..digits.len()).rev() {
        let value = digits[at];
        for later in &mut digits[at + 1..] {
            *later += u8::from(*later >= value);
        }
    }
}

/// Ranks the first values of a permutation of `0..len` among all starts of the same length.
fn rank_of_start(values: &[u8], len: usize) -> usize {
    let mut rank = 0;
    for (at, &value) in values.iter().enumerate() {
        let smaller_before = values[..at].iter().filter(|&&earlier| earlier < value).count();
        rank = rank * (len - at) + usize::from(value) - smaller_before;
    }
    rank
}

/// Adds one to the number that the first digits of a rank of `len` tiles spell.
fn increment(digits: &mut [u8], len: usize) {
    for (at, digit) in digits.iter_mut().enumerate().rev() {
        *digit += 1;
        if usize::from(*digit) < len - at {
            return;
        }
        *digit = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unrank(rank: u32, tiles: &mut [u8]) {
        let len = tiles.len();
        tiles.copy_from_slice(&unrank_half(rank / 2, is_odd(rank, len), len)[..len]);
    }

    #[test]
    fn ranks_count_permutations_in_dictionary_order() {
        let mut previous = [0; 7];
        for expected in 0..factorial(7) as u32 {
            let mut tiles = [0; 7];
            unrank(expected, &mut tiles);
            assert_eq!(rank(&tiles), expected);
            assert!(tiles > previous);
            let inversions = (0..7).flat_map(|b| (0..b).filter(move |&a| tiles[a] > tiles[b]));
            assert_eq!(is_odd(expected, 7), inversions.count() % 2 == 1);
            previous = tiles;
        }
    }

    #[test]
    fn a_shift_equals_moving_the_tile() {
        for (len, stride) in [(3, 1), (6, 1), (11, 9973)] {
            for (from, to) in (0..len).flat_map(|from| (0..len).map(move |to| (from, to))) {
                if usize::abs_diff(from, to) > 3 {
                    continue;
                }
                let shift = Shift::new(len, from, to);
                for old in (0..factorial(len) as u32).rev().step_by(stride) {
                    let mut tiles = vec![0; len];
                    unrank(old, &mut tiles);
                    let tile = tiles.remove(from);
                    tiles.insert(to, tile);
                    assert_eq!(shift.apply(old), rank(&tiles), "{len} tiles, {from} to {to}");
                }
            }
        }
    }
}
