//! What depends on the CPU: the instructions that it has, and hints to its cache.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Returns true if the environment variable `TILEBATCH_PORTABLE` asks for the portable code.
pub fn wants_portable() -> bool {
    static IS_SET: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("TILEBATCH_PORTABLE").is_some());
    *IS_SET
}

/// Returns the widest vectors that the CPU has. The portable code gets only those that every CPU of
/// its kind has, and the environment variable `TILEBATCH_VECTOR_BITS` narrows them to 256 or 128.
pub fn vector_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let level = if wants_portable() { Level::baseline() } else { Level::new() };
        match std::env::var("TILEBATCH_VECTOR_BITS").as_deref() {
            #[cfg(target_arch = "x86_64")]
            Ok("256") => level.as_avx2().map_or(level, Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Ok("128") => level.as_sse4_2().map_or(level, Level::Sse4_2),
            _ => level,
        }
    });
    *LEVEL
}

/// Returns true if `vector_level` has AVX2, and with it BMI1, BMI2 and POPCNT.
#[cfg(target_arch = "x86_64")]
pub fn has_avx2() -> bool {
    vector_level().as_avx2().is_some()
}

/// Runs `work` in a copy that is compiled for AVX2 and the bit instructions, if the CPU has them.
/// That holds only for what is inlined, so `work` and its inner loops must be `#[inline(always)]`.
#[inline(always)]
pub fn with_fastest_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `has_avx2` has checked for all of these features.
        return unsafe { with_avx2(work) };
    }
    #[inline(never)]
    fn portably<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    portably(work)
}

/// Starts to fetch the memory at this address into the cache.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every AArch64 CPU has the instruction, and it never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
