//! What the CPU can do, found out at run time.

/// Tells whether the CPU has AVX2, BMI1, BMI2 and POPCNT. The answer is always no if the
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
