//! What must go when the run is interrupted: process groups and temporary folders.
//!
//! Each program has a process group of its own, so the terminal's Ctrl-C does not reach it.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

/// Whoever makes a process or a folder holds this for reading, until it has been listed.
static NOT_INTERRUPTED: RwLock<()> = RwLock::new(());
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A running program, whose whole group is killed when this is dropped.
pub struct Group(Child);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Group> {
        use std::os::unix::process::CommandExt;
        let _making = before_any_interruption()?;
        let leader = command.process_group(0).spawn()?;
        locked(&GROUPS).push(leader.id());
        Ok(Group(leader))
    }

    /// Whether its leader has ended. It is not reaped, so the group's number is not given away.
    pub fn has_ended(&self) -> bool {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
        // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` writes only to it.
        unsafe {
            let mut found: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.0.id(), &mut found, flags) != 0 || found.si_pid() != 0
        }
    }

    /// Kills whatever is left of the group, and returns how its leader ended.
    pub fn end(&mut self) -> io::Result<std::process::ExitStatus> {
        {
            // After an interruption this waits for good, so a killed program gets no verdict.
            let _ending = NOT_INTERRUPTED.read();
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

impl Drop for Group {
    fn drop(&mut self) {
        _ = self.end();
    }
}

pub fn scratch_folder() -> io::Result<TempDir> {
    let _making = before_any_interruption()?;
    let folder = TempDir::with_prefix("tilebatch-")?;
    let mut folders = locked(&FOLDERS);
    folders.retain(|folder| folder.exists());
    folders.push(folder.path().to_owned());
    Ok(folder)
}

fn before_any_interruption() -> io::Result<RwLockReadGuard<'static, ()>> {
    static WATCHING: OnceLock<Result<(), io::ErrorKind>> = OnceLock::new();
    (*WATCHING.get_or_init(|| watch_signals().map_err(|error| error.kind())))?;
    Ok(NOT_INTERRUPTED.read().unwrap_or_else(PoisonError::into_inner))
}

fn watch_signals() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGQUIT])?;
    // `nohup` has asked for a hang-up to be ignored.
    if !is_ignored(SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let _for_good = NOT_INTERRUPTED.write();
        for &group in locked(&GROUPS).iter() {
            kill_group(group);
        }
        for folder in locked(&FOLDERS).iter() {
            _ = std::fs::remove_dir_all(folder);
        }
        _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    })?;
    Ok(())
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With no new action, the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn kill_group(group: u32) {
    // SAFETY: `killpg` takes no pointers. A listed group's leader is unreaped, so the group is ours.
    unsafe { libc::killpg(group as libc::pid_t, libc::SIGKILL) };
}

fn locked<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}
