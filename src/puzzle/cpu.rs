//! What depends on the CPU: the instructions that it has, and hints to its cache.

/// Returns true if the CPU has AVX2, BMI1, BMI2 and POPCNT. It is always false if the
/// environment variable `TILEBATCH_PORTABLE` is set.
#[cfg(target_arch = "x86_64")]
pub fn has_avx2() -> bool {
    static HAS_AVX2: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        std::env::var_os("TILEBATCH_PORTABLE").is_none()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    });
    *HAS_AVX2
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
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
