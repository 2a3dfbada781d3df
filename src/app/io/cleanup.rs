//! What must go when the command is interrupted: process groups, scratch folders and hidden files.
//!
//! This is the only code that handles signals, and it starts to only once there is something to
//! remove. A signal that is ignored, as under `nohup`, stays ignored.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::{fs, io, thread};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::puzzle::atomic_file::ON_HIDDEN_FILE;

const INTERRUPTS: [libc::c_int; 4] = [SIGINT, SIGTERM, SIGQUIT, SIGHUP];

/// True from the moment of a signal, which is before the thread that cleans up has woken.
static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The lock that the cleanup takes for good. Whoever makes a process or a folder holds it for
/// reading, until that has been listed.
static CLEANUP: RwLock<()> = RwLock::new(());
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A running program, whose whole group is killed when this is dropped. The group is its own, so
/// the terminal's Ctrl-C does not reach it.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        let _making = delay_cleanup()?;
        let leader = command.process_group(0).spawn()?;
        locked(&GROUPS).push(leader.id());
        Ok(ProcessGroup(leader))
    }

    /// True if the leader has ended. It is not reaped, so the group's number is not given away.
    pub fn has_ended(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` writes only to it.
        unsafe {
            let mut found: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.0.id(), &mut found, flags) != 0 || found.si_pid() != 0
        }
    }

    /// Kills whatever is left of the group, and returns how its leader ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        {
            // After an interruption this waits for good, so a killed program gets no verdict.
            let _ending = CLEANUP.read();
            let mut groups = locked(&GROUPS);
            if let Some(at) = groups.iter().position(|&group| group == self.0.id()) {
                kill_group(groups.swap_remove(at));
                // The leader may have moved to another group.
                _ = self.0.kill();
            }
        }
        self.0.wait()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = self.end();
    }
}

/// Makes a temporary folder that an interrupt removes.
pub fn scratch_folder() -> io::Result<TempDir> {
    let _making = delay_cleanup()?;
    let folder = TempDir::with_prefix("tilebatch-")?;
    list_path(folder.path());
    Ok(folder)
}

/// Has an interrupt remove the hidden file of any output or table that is started from now on.
pub fn include_hidden_files() {
    _ = ON_HIDDEN_FILE.set(|path| {
        list_path(path);
        // The file is worth writing even if no signal can be watched.
        _ = watch_signals();
    });
}

/// Never returns after an interrupt. Ctrl-C also ends whatever feeds a pipe, and the output for
/// that shortened input must not replace a file while the cleanup is still waking.
pub fn stop_if_interrupted() {
    while IS_INTERRUPTED.load(Ordering::SeqCst) {
        thread::park();
    }
}

fn list_path(path: &Path) {
    let mut paths = locked(&PATHS);
    paths.retain(|path| path.exists());
    paths.push(path.to_owned());
}

/// Returns a guard that keeps the cleanup from starting.
fn delay_cleanup() -> io::Result<RwLockReadGuard<'static, ()>> {
    watch_signals()?;
    Ok(CLEANUP.read().unwrap_or_else(PoisonError::into_inner))
}

/// Starts the thread that waits for an interrupt, unless it has been started.
fn watch_signals() -> io::Result<()> {
    fn start() -> io::Result<()> {
        let watched: Vec<_> = INTERRUPTS.into_iter().filter(|&it| !is_ignored(it)).collect();
        let mut signals = Signals::new(&watched)?;
        thread::Builder::new().spawn(move || signals.forever().next().map(clean_up_and_die))?;
        for signal in watched {
            signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
        }
        Ok(())
    }
    static STARTED: OnceLock<Result<(), io::ErrorKind>> = OnceLock::new();
    Ok((*STARTED.get_or_init(|| start().map_err(|error| error.kind())))?)
}

fn clean_up_and_die(signal: libc::c_int) {
    let _for_good = CLEANUP.write();
    for &group in locked(&GROUPS).iter() {
        kill_group(group);
    }
    for path in locked(&PATHS).iter() {
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}

fn is_ignored(signal: libc::c_int) -> bool {
    disposition(signal) == libc::SIG_IGN
}

fn disposition(signal: libc::c_int) -> libc::sighandler_t {
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    }
}

fn kill_group(group: u32) {
    // SAFETY: `killpg` takes no pointers. A listed group's leader is unreaped, so the group is ours.
    unsafe { libc::killpg(group as libc::pid_t, libc::SIGKILL) };
}

fn locked<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;

    use super::*;
    use crate::puzzle::atomic_file::AtomicFile;

    /// Runs the calling test again in a process of its own, since a process shares its handlers.
    /// Returns how that process ended, and what it left in the empty folder that `test` is given.
    fn in_own_process(test: fn(&Path)) -> (ExitStatus, Vec<std::ffi::OsString>) {
        const MARK: &str = "TILEBATCH_TEST_IN_OWN_PROCESS";
        if std::env::var_os(MARK).is_some() {
            test(&std::env::temp_dir());
            std::process::exit(0);
        }
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", thread::current().name().unwrap()]);
        let status = command.env(MARK, "").env("TMPDIR", folder.path()).output().unwrap().status;
        (status, fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect())
    }

    fn save_by_hidden_name(folder: &Path) {
        let mut atomic = AtomicFile::create_named(&folder.join("table")).unwrap();
        atomic.file.write_all(b"bytes").unwrap();
        atomic.commit().unwrap();
    }

    #[test]
    fn the_library_saves_a_file_without_touching_any_signal() {
        let (status, left) = in_own_process(|folder| {
            let before = INTERRUPTS.map(disposition);
            save_by_hidden_name(folder);
            assert_eq!(INTERRUPTS.map(disposition), before);
        });
        assert_eq!((status.code(), left), (Some(0), vec!["table".into()]));
    }

    #[test]
    fn an_interrupt_removes_only_what_is_unfinished() {
        let (status, left) = in_own_process(|folder| {
            include_hidden_files();
            save_by_hidden_name(folder);
            let unfinished = AtomicFile::create_named(&folder.join("out")).unwrap();
            let scratch = scratch_folder().unwrap();
            fs::write(scratch.path().join("board.txt"), "").unwrap();
            signal_hook::low_level::raise(SIGTERM).unwrap();
            stop_if_interrupted();
            unfinished.commit().unwrap();
        });
        assert_eq!((status.signal(), left), (Some(SIGTERM), vec!["table".into()]));
    }

    #[test]
    fn an_ignored_signal_stays_ignored() {
        let (status, left) = in_own_process(|folder| {
            // SAFETY: ignoring a signal installs no handler.
            unsafe { libc::signal(SIGINT, libc::SIG_IGN) };
            include_hidden_files();
            save_by_hidden_name(folder);
            assert!(is_ignored(SIGINT));
            assert_ne!(disposition(SIGTERM), libc::SIG_DFL);
        });
        assert_eq!((status.code(), left), (Some(0), vec!["table".into()]));
    }
}
