//! Random ranges and shuffles on top of PCG. PCG's stream is fixed, but a library's ranges and
//! shuffles may change between its versions, so these are our own.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

/// A stream of random numbers that its seed fixes.
pub struct Random(Pcg64Mcg);

/// Returns the output at `index` of the SplitMix64 generator, counting from 1.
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

    /// Returns 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Returns a number that is exactly uniform over `0..bound`, by Lemire's multiply-and-reject.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_mix_gives_the_reference_stream() {
        let expected = [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F];
        assert_eq!([1, 2, 3].map(|index| split_mix(0, index)), expected);
    }

    /// Without the rejection, half of these numbers would be multiples of three.
    #[test]
    fn a_large_bound_has_no_bias() {
        let mut random = Random::new(1);
        let multiples = (0..3000).filter(|_| random.below(3 << 62).is_multiple_of(3)).count();
        assert!((900..1100).contains(&multiples), "{multiples}");
    }
}
