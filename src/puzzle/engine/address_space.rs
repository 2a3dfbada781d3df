//! Keeps the process within a limit on its address space, such as judges and `ulimit -v` set.
//!
//! Under such a limit, space that is only reserved counts as if it were used. Each thread reserves
//! a stack, and glibc reserves a heap for it, so on a host with many cores the threads alone would
//! take it all. Both are therefore held to a small share, which leaves the rest to the tables.

/// The limit must have this many bytes for each thread. A thread's stack, that of its twin in a
/// table's build, and its buffers take about an eighth of them.
const BYTES_PER_THREAD: u64 = 64 << 20;

/// Gives the limit in bytes, if there is one. Only Linux is asked, since others do not enforce it.
pub fn limit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: The pointer is to a live `rlimit`, which is all that the call writes.
        let status = unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limits) };
        if status == 0 && limits.rlim_cur != libc::RLIM_INFINITY {
            #[allow(clippy::useless_conversion, reason = "it has 32 bits on some targets")]
            return Some(limits.rlim_cur.into());
        }
    }
    None
}

/// Gives `wanted`, or fewer threads if the limit has no room for that many.
pub fn threads_that_fit(wanted: usize) -> usize {
    match limit() {
        Some(limit) => (limit / BYTES_PER_THREAD).clamp(1, wanted as u64) as usize,
        None => wanted,
    }
}

/// Makes threads share the allocator's heaps, if there is a limit. It must come before they start.
pub fn ration_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = limit() {
        /// Each heap reserves an eighth of this.
        const BYTES_PER_HEAP: u64 = 512 << 20;
        let heaps = (limit / BYTES_PER_HEAP).clamp(1, libc::c_int::MAX as u64) as libc::c_int;
        // SAFETY: The call takes no pointers, and changes only how many heaps glibc may make.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps) };
    }
}
