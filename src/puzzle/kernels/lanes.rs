//! Thirty-two bytes at a time: with AVX2, in two halves of 128 bits, or in portable code. Each
//! kernel is written once against `Lanes`, so all three give the same bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Bytes as _, i8x16, u8x16};

use crate::puzzle::cpu::{vector_level, wants_portable};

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
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "x86_64")]
    Sse(fearless_simd::Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Cpu {
    /// Every instruction set that this machine has, from the slowest to the fastest.
    pub fn all() -> impl Iterator<Item = Cpu> {
        let vectors = [
            #[cfg(target_arch = "aarch64")]
            vector_level().as_neon().map(Cpu::Neon),
            #[cfg(target_arch = "x86_64")]
            vector_level().as_sse4_2().map(Cpu::Sse),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Cpu::Avx2),
        ];
        let vectors =
            vectors.into_iter().filter_map(|cpu: Option<Cpu>| cpu.filter(|_| !wants_portable()));
        std::iter::once(Cpu::Portable).chain(vectors)
    }

    /// The best that this machine has.
    pub fn detect() -> Cpu {
        Cpu::all().last().unwrap_or(Cpu::Portable)
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Cpu::Portable => kernel.run(Portable),
            #[cfg(target_arch = "aarch64")]
            Cpu::Neon(neon) => Halves(neon).run(kernel),
            #[cfg(target_arch = "x86_64")]
            Cpu::Sse(sse) => Halves(sse).run(kernel),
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

/// The lanes as two vectors of 128 bits, which is the same code for NEON and for SSE.
#[derive(Clone, Copy)]
struct Halves<S>(S);

impl<S: Simd> Halves<S> {
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        self.0.vectorize(
            #[inline(always)]
            || kernel.run(self),
        )
    }

    #[inline(always)]
    fn signed(self, half: u8x16<S>) -> i8x16<S> {
        half.bitcast()
    }

    /// Four perfect shuffles transpose 16 by 16 bytes.
    #[inline(always)]
    fn transpose_square(self, rows: &[[u8; 16]]) -> [u8x16<S>; 16] {
        let mut vectors = [self.0.splat_u8x16(0); 16];
        for (vector, &row) in vectors.iter_mut().zip(rows) {
            *vector = row.simd_into(self.0);
        }
        for _ in 0..4 {
            let old = vectors;
            for pair in 0..8 {
                vectors[2 * pair] = old[pair].zip_low(old[pair + 8]);
                vectors[2 * pair + 1] = old[pair].zip_high(old[pair + 8]);
            }
        }
        vectors
    }
}

macro_rules! halfwise {
    ($($name:ident($lanes:pat, $a:ident, $b:ident) = $half:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, left: Self::V, right: Self::V) -> Self::V {
            let $lanes = self;
            let ($a, $b) = (left[0], right[0]);
            let low = $half;
            let ($a, $b) = (left[1], right[1]);
            [low, $half]
        }
    )*};
}

impl<S: Simd> Lanes for Halves<S> {
    type V = [u8x16<S>; 2];

    halfwise! {
        eq(lanes, a, b) = lanes.0.to_vector_mask8x16(a.simd_eq(b)).bitcast();
        gt(lanes, a, b) =
            lanes.0.to_vector_mask8x16(lanes.signed(a).simd_gt(lanes.signed(b))).bitcast();
        and(_, a, b) = a & b;
        or(_, a, b) = a | b;
        xor(_, a, b) = a ^ b;
        sub(_, a, b) = a - b;
        min(lanes, a, b) = lanes.0.min_u8x16(a, b);
        // NEON gives zero for an index from 16 to 127, where SSE looks only at its low bits.
        shuffle(lanes, table, index) = lanes.0.swizzle_dyn_within_blocks_u8x16(table, index & 0x8F);
    }

    #[inline(always)]
    fn load(self, bytes: &Bytes) -> Self::V {
        let [low, high] = bytemuck::cast(*bytes);
        self.join(low, high)
    }

    #[inline(always)]
    fn store(self, [low, high]: Self::V) -> Bytes {
        bytemuck::cast::<[[u8; 16]; 2], _>([low.into(), high.into()])
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::V {
        [self.0.splat_u8x16(byte); 2]
    }

    #[inline(always)]
    fn bits(self, [low, high]: Self::V) -> u32 {
        let low = self.signed(low).simd_lt(0).to_bitmask();
        let high = self.signed(high).simd_lt(0).to_bitmask();
        (low | high << 16) as u32
    }

    #[inline(always)]
    fn fold(self, [low, high]: Self::V) -> [u8; 16] {
        (low | high).into()
    }

    #[inline(always)]
    fn join(self, low: [u8; 16], high: [u8; 16]) -> Self::V {
        [low.simd_into(self.0), high.simd_into(self.0)]
    }

    #[inline(always)]
    fn transpose(self, rows: &[[u8; 16]; LANES]) -> [Self::V; 16] {
        let (low, high) = (self.transpose_square(&rows[..16]), self.transpose_square(&rows[16..]));
        let mut vectors = [self.splat(0); 16];
        for (byte, vector) in vectors.iter_mut().enumerate() {
            *vector = [low[byte], high[byte]];
        }
        vectors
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

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Every operation, on the same bytes.
    struct Everything([[u8; 16]; LANES]);

    impl Kernel for &Everything {
        type Output = (Vec<Bytes>, u32, [u8; 16]);

        #[inline(always)]
        fn run<L: Lanes>(self, lanes: L) -> Self::Output {
            let rows = &self.0;
            let (a, b) = (lanes.join(rows[0], rows[1]), lanes.join(rows[2], rows[3]));
            let mut vectors = lanes.transpose(rows).to_vec();
            vectors.extend([lanes.and(a, b), lanes.or(a, b), lanes.xor(a, b), lanes.sub(a, b)]);
            vectors.extend([lanes.eq(a, lanes.min(a, b)), lanes.gt(a, b), lanes.shuffle(a, b)]);
            vectors.push(lanes.select(lanes.gt(a, b), lanes.load(&lanes.store(a)), lanes.splat(7)));
            (vectors.into_iter().map(|v| lanes.store(v)).collect(), lanes.bits(a), lanes.fold(a))
        }
    }

    #[test]
    fn every_instruction_set_gives_the_portable_bytes() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for _ in 0..200 {
            let kernel = Everything(random.random());
            for cpu in Cpu::all() {
                assert_eq!(cpu.run(&kernel), Cpu::Portable.run(&kernel), "{cpu:?}");
            }
        }
        #[cfg(target_arch = "aarch64")]
        assert!(matches!(Cpu::detect(), Cpu::Neon(_)));
    }
}
