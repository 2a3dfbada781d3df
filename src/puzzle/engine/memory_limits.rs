//! How much memory this process may still take.
//!
//! The limits are those of the machine, of control groups, and of the address space, such as judges
//! and `ulimit -v` set. Under the last, space that is only reserved counts as if it were used. Each
//! thread reserves a stack, and glibc reserves a heap for it, so on a host with many cores the
//! threads alone would take it all. Both are therefore held to a small share, which leaves the rest
//! to the tables.

use std::fs;
use std::path::Path;

/// Where one version of control groups keeps its figures for memory.
struct CgroupFiles {
    folder: &'static str,
    /// Going over one of these ends the process, or slows it to a crawl.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The starts of the lines of `memory.stat` that count cached files. Shared memory, which
    /// cannot be dropped, is in neither.
    cache_fields: [&'static str; 2],
}

const CGROUP_V1: CgroupFiles = CgroupFiles {
    folder: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    cache_fields: ["total_inactive_file ", "total_active_file "],
};

const CGROUP_V2: CgroupFiles = CgroupFiles {
    folder: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    cache_fields: ["inactive_file ", "active_file "],
};

/// Returns the bytes that the machine has available, unless a sandbox hides them.
pub fn free_on_machine() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    (system.total_memory() > 0).then(|| system.available_memory())
}

/// Returns the least room in any control group that this process is in, if one has a limit.
pub fn free_in_cgroups() -> Option<u64> {
    free_in_cgroups_under(Path::new("/"))
}

fn free_in_cgroups_under(root: &Path) -> Option<u64> {
    let mut rooms = Vec::new();
    for membership in fs::read_to_string(root.join("proc/self/cgroup")).ok()?.lines() {
        let mut fields = membership.splitn(3, ':').skip(1);
        let (Some(controllers), Some(group)) = (fields.next(), fields.next()) else { continue };
        let files = if controllers.is_empty() {
            CGROUP_V2
        } else if controllers.split(',').any(|controller| controller == "memory") {
            CGROUP_V1
        } else {
            continue;
        };
        // The limits of the groups above hold too, and a container sees its own group at the top.
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            rooms.extend(files.free_in(&root.join(files.folder).join(group)));
        }
    }
    rooms.into_iter().min()
}

/// Returns the bytes that can still be mapped, if the address space has a limit.
pub fn free_address_space() -> Option<u64> {
    let limit = address_space_limit()?;
    // A judge's sandbox may have no `/proc`. The threads and heaps take less than this share.
    let mapped = read_number(Path::new("/proc/self/status"), "VmSize:")
        .map_or(limit / 4, |size| size * 1024);
    Some(limit.saturating_sub(mapped))
}

impl CgroupFiles {
    /// Returns the room in the group that has this folder, if the group has a limit.
    fn free_in(&self, group: &Path) -> Option<u64> {
        let limit =
            self.limits.iter().filter_map(|name| read_number(&group.join(name), "")).min()?;
        let mut usage = read_number(&group.join(self.usage), "").unwrap_or(0);
        // Cached files count as usage, but the system drops them when memory is needed.
        for field in self.cache_fields {
            usage =
                usage.saturating_sub(read_number(&group.join("memory.stat"), field).unwrap_or(0));
        }
        Some(limit.saturating_sub(usage))
    }
}

/// Reads the first number in a file that follows `prefix` at the start of a line.
fn read_number(path: &Path, prefix: &str) -> Option<u64> {
    for line in fs::read_to_string(path).ok()?.lines() {
        if let Some(rest) = line.strip_prefix(prefix)
            && let Some(word) = rest.split_whitespace().next()
            && let Ok(number) = word.parse()
        {
            return Some(number);
        }
    }
    None
}

/// The limit must have this many bytes for each thread. A thread's stack, that of its twin in a
/// table's build, and its buffers take about an eighth of them.
const BYTES_PER_THREAD: u64 = 64 << 20;

/// Returns the limit in bytes, if there is one. Only Linux is asked, since others do not enforce
/// it.
pub fn address_space_limit() -> Option<u64> {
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

/// Returns `wanted`, or fewer threads if the limit has no room for that many.
pub fn threads_in_address_space(wanted: usize) -> usize {
    match address_space_limit() {
        Some(limit) => (limit / BYTES_PER_THREAD).clamp(1, wanted as u64) as usize,
        None => wanted,
    }
}

/// Makes threads share the allocator's heaps, if there is a limit. It must come before they start.
pub fn ration_heaps() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(limit) = address_space_limit() {
        /// Each heap reserves an eighth of this.
        const BYTES_PER_HEAP: u64 = 512 << 20;
        let heaps = (limit / BYTES_PER_HEAP).clamp(1, libc::c_int::MAX as u64) as libc::c_int;
        // SAFETY: The call takes no pointers, and changes only how many heaps glibc may make.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The room that is found among these files, whose paths start in `/sys/fs/cgroup`.
    fn room(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, content: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, content).unwrap();
        };
        write("proc/self/cgroup", memberships);
        for (name, content) in files {
            write(&format!("sys/fs/cgroup/{name}"), content);
        }
        free_in_cgroups_under(root.path())
    }

    #[test]
    fn the_lowest_limit_of_any_group_above_counts() {
        let with = |max, high, parent_max| {
            let files = [
                ("jobs/a/memory.max", max),
                ("jobs/a/memory.high", high),
                ("jobs/a/memory.current", "100\n"),
                ("jobs/memory.max", parent_max),
                ("jobs/memory.current", "300\n"),
            ];
            room("0::/jobs/a\n", &files)
        };
        assert_eq!(with("max\n", "max\n", "max\n"), None);
        assert_eq!(with("1000\n", "max\n", "max\n"), Some(900));
        assert_eq!(with("max\n", "700\n", "max\n"), Some(600));
        assert_eq!(with("1000\n", "700\n", "800\n"), Some(500));
        assert_eq!(with("1000\n", "50\n", "max\n"), Some(0));
    }

    #[test]
    fn cached_files_are_free_but_shared_memory_is_not() {
        let stat = "anon 100\nfile 850\nshmem 50\ninactive_file 300\nactive_file 500\n";
        let files = [("memory.max", "1000"), ("memory.current", "950"), ("memory.stat", stat)];
        assert_eq!(room("0::/\n", &files), Some(850));
    }

    #[test]
    fn a_container_of_the_first_version_sees_its_group_at_the_top() {
        let files = [
            ("memory/memory.limit_in_bytes", "1000"),
            ("memory/memory.usage_in_bytes", "900"),
            ("memory/memory.stat", "active_file 1\ntotal_inactive_file 200\ntotal_active_file 400"),
        ];
        assert_eq!(room("5:cpu,memory:/docker/abc\n3:pids:/\n0::/\n", &files), Some(700));
        assert_eq!(room("3:pids:/\n", &files), None);
    }
}
