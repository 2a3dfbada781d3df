//! Random ranges and shuffles on top of PCG. PCG's stream is fixed, but a library's ranges and
//! shuffles may change between its versions, so these are our own.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

pub struct Random(Pcg64Mcg);

/// Gives the output at `index` of the SplitMix64 generator, counting from 1.
fn split_mix(seed: u64, index: u64) -> u64 {
    const INCREMENT: u64 = 0x9E37_79B9_7F4A_7C15;
    const FIRST_MULTIPLIER: u64 = 0xBF58_476D_1CE4_E5B9;
    const SECOND_MULTIPLIER: u64 = 0x94D0_49BB_1331_11EB;

    let value = seed.wrapping_add(index.wrapping_mul(INCREMENT));
    let value = (value ^ value >> 30).wrapping_mul(FIRST_MULTIPLIER);
    let value = (value ^ value >> 27).wrapping_mul(SECOND_MULTIPLIER);
    value ^ value >> 31
}

impl Random {
    pub fn new(seed: u64) -> Random {
        // The seed is mixed, so that neighbouring seeds do not start from neighbouring states.
        let high = u128::from(split_mix(seed, 1));
        let low = u128::from(split_mix(seed, 2));
        Random(Pcg64Mcg::new(high << 64 | low))
    }

    /// Gives 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Gives a number that is exactly uniform over `0..bound`, by Lemire's multiply-and-reject.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let low = product as u64;
            // The first test nearly always passes, which saves the division in the second.
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Puts the items in a uniformly random order, by the Fisher-Yates method.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}
