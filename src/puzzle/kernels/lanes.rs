//! Thirty-two bytes at a time, with AVX2 or in portable code. Each kernel is written once
//! against `Lanes`, so the two give the same bytes.

pub const LANES: usize = 32;
pub type Bytes = [u8; LANES];

/// Comparisons give all ones or zero in each lane.
pub trait Lanes: Copy {
    type V: Copy;

    fn load(self, bytes: &Bytes) -> Self::V;
    fn store(self, v: Self::V) -> Bytes;
    fn splat(self, byte: u8) -> Self::V;
    fn eq(self, a: Self::V, b: Self::V) -> Self::V;
    /// Compares the bytes as signed numbers.
    fn gt(self, a: Self::V, b: Self::V) -> Self::V;
    fn and(self, a: Self::V, b: Self::V) -> Self::V;
    fn or(self, a: Self::V, b: Self::V) -> Self::V;
    fn xor(self, a: Self::V, b: Self::V) -> Self::V;
    fn sub(self, a: Self::V, b: Self::V) -> Self::V;
    fn min(self, a: Self::V, b: Self::V) -> Self::V;
    /// The top bit of each lane.
    fn bits(self, v: Self::V) -> u32;
    /// Indexes each half of `table` by that half of `index`; an index of 128 or more gives 0.
    fn shuffle(self, table: Self::V, index: Self::V) -> Self::V;
    /// The bitwise or of the two halves.
    fn fold(self, v: Self::V) -> [u8; 16];
    /// The vector with these two halves.
    fn join(self, low: [u8; 16], high: [u8; 16]) -> Self::V;
    /// Vector `i` has byte `i` of every row.
    fn transpose(self, rows: &[[u8; 16]; LANES]) -> [Self::V; 16];

    #[inline(always)]
    fn select(self, mask: Self::V, yes: Self::V, no: Self::V) -> Self::V {
        self.xor(no, self.and(mask, self.xor(yes, no)))
    }

    /// A bit for each lane that holds `byte`.
    #[inline(always)]
    fn equal_bits(self, v: Self::V, byte: u8) -> u32 {
        self.bits(self.eq(v, self.splat(byte)))
    }
}

/// The vector's worth of bytes at `at`, if there are that many.
#[inline(always)]
pub fn window(bytes: &[u8], at: usize) -> Option<&Bytes> {
    bytes.get(at..)?.first_chunk()
}

/// A bit for each lane from an opening quote up to, but without, the closing one. `previous` is
/// what this gave for the vector before.
#[inline(always)]
pub fn within_quotes(quotes: u32, previous: u32) -> u32 {
    let mut odd = quotes;
    for shift in [1, 2, 4, 8, 16] {
        odd ^= odd << shift;
    }
    odd ^ (previous >> 31).wrapping_neg()
}

/// Work that is generic over the instruction set. `run` must be `#[inline(always)]`.
pub trait Kernel {
    type Output;
    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

/// The instruction set that kernels run with.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Cpu {
    /// The best that this machine has.
    pub fn detect() -> Cpu {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Cpu::Avx2(avx2);
        }
        Cpu::Portable
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Cpu::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(avx2) => avx2.run(kernel),
        }
    }
}

/// The lanes as plain arrays, which work on any CPU.
#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! lanewise {
    ($($name:ident($a:ident, $b:ident) = $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, mut left: Bytes, right: Bytes) -> Bytes {
            for (slot, $b) in left.iter_mut().zip(right) {
                let $a = *slot;
                *slot = $lane;
            }
            left
        }
    )*};
}

impl Lanes for Portable {
    type V = Bytes;

    lanewise! {
        eq(a, b) = u8::from(a == b).wrapping_neg();
        gt(a, b) = u8::from(a as i8 > b as i8).wrapping_neg();
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        sub(a, b) = a.wrapping_sub(b);
        min(a, b) = a.min(b);
    }

    #[inline(always)]
    fn load(self, bytes: &Bytes) -> Bytes {
        *bytes
    }

    #[inline(always)]
    fn store(self, v: Bytes) -> Bytes {
        v
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Bytes {
        [byte; LANES]
    }

    #[inline(always)]
    fn bits(self, v: Bytes) -> u32 {
        // The multiplication gathers the eight top bits of a word into its top byte.
        v.as_chunks().0.iter().rev().fold(0, |bits, word| {
            let tops = u64::from_le_bytes(*word) & 0x8080_8080_8080_8080;
            bits << 8 | (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
        })
    }

    #[inline(always)]
    fn shuffle(self, table: Bytes, mut index: Bytes) -> Bytes {
        for (lane, slot) in index.iter_mut().enumerate() {
            *slot = if *slot < 128 { table[lane & 16 | usize::from(*slot & 15)] } else { 0 };
        }
        index
    }

    #[inline(always)]
    fn fold(self, v: Bytes) -> [u8; 16] {
        std::array::from_fn(|lane| v[lane] | v[lane + 16])
    }

    #[inline(always)]
    fn join(self, low: [u8; 16], high: [u8; 16]) -> Bytes {
        std::array::from_fn(|lane| if lane < 16 { low[lane] } else { high[lane - 16] })
    }

    #[inline(always)]
    fn transpose(self, rows: &[[u8; 16]; LANES]) -> [Bytes; 16] {
        std::array::from_fn(|byte| std::array::from_fn(|row| rows[row][byte]))
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Bytes, Kernel, LANES, Lanes};

    /// Proof that the CPU has AVX2, BMI and POPCNT: only `detect` makes one.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Avx2> {
            crate::puzzle::cpu::has_avx2().then_some(Avx2(()))
        }

        pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn with_features<K: Kernel>(kernel: K, avx2: Avx2) -> K::Output {
                kernel.run(avx2)
            }
            // SAFETY: `self` proves that the CPU has these features.
            unsafe { with_features(kernel, self) }
        }
    }

    macro_rules! intrinsics {
        ($($name:ident($($arg:ident: $kind:ty),*) -> $result:ty = $body:expr;)*) => {$(
            #[inline(always)]
            fn $name(self, $($arg: $kind),*) -> $result {
                // SAFETY: `self` proves that the CPU has AVX2. The bodies touch no memory, and
                // transmute only between plain bytes of one size.
                unsafe { $body }
            }
        )*};
    }

    type V = __m256i;

    impl Avx2 {
        intrinsics! {
            zip_low(a: V, b: V) -> V = _mm256_unpacklo_epi8(a, b);
            zip_high(a: V, b: V) -> V = _mm256_unpackhi_epi8(a, b);
        }
    }

    impl Lanes for Avx2 {
        type V = V;

        intrinsics! {
            load(bytes: &Bytes) -> V = std::mem::transmute::<Bytes, V>(*bytes);
            store(v: V) -> Bytes = std::mem::transmute::<V, Bytes>(v);
            splat(byte: u8) -> V = _mm256_set1_epi8(byte as i8);
            eq(a: V, b: V) -> V = _mm256_cmpeq_epi8(a, b);
            gt(a: V, b: V) -> V = _mm256_cmpgt_epi8(a, b);
            and(a: V, b: V) -> V = _mm256_and_si256(a, b);
            or(a: V, b: V) -> V = _mm256_or_si256(a, b);
            xor(a: V, b: V) -> V = _mm256_xor_si256(a, b);
            sub(a: V, b: V) -> V = _mm256_sub_epi8(a, b);
            min(a: V, b: V) -> V = _mm256_min_epu8(a, b);
            bits(v: V) -> u32 = _mm256_movemask_epi8(v) as u32;
            shuffle(table: V, index: V) -> V = _mm256_shuffle_epi8(table, index);
            select(mask: V, yes: V, no: V) -> V = _mm256_blendv_epi8(no, yes, mask);
            join(low: [u8; 16], high: [u8; 16]) -> V = _mm256_set_m128i(
                std::mem::transmute::<[u8; 16], __m128i>(high),
                std::mem::transmute::<[u8; 16], __m128i>(low),
            );
            fold(v: V) -> [u8; 16] = std::mem::transmute::<__m128i, [u8; 16]>(_mm_or_si128(
                _mm256_castsi256_si128(v),
                _mm256_extracti128_si256::<1>(v),
            ));
        }

        /// Four perfect shuffles transpose 16 by 16 bytes, here in both halves at once.
        #[inline(always)]
        fn transpose(self, rows: &[[u8; 16]; LANES]) -> [V; 16] {
            let mut vectors = [self.splat(0); 16];
            for (row, vector) in vectors.iter_mut().enumerate() {
                *vector = self.join(rows[row], rows[row + 16]);
            }
            for _ in 0..4 {
                let old = vectors;
                for pair in 0..8 {
                    vectors[2 * pair] = self.zip_low(old[pair], old[pair + 8]);
                    vectors[2 * pair + 1] = self.zip_high(old[pair], old[pair + 8]);
                }
            }
            vectors
        }
    }
}
