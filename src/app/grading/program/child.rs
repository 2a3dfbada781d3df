//! One run of a program: its limits, and how it came out.

use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::streams::{Ended, Launch, MOST_OUTPUT};
#[cfg(unix)]
use super::unix::Running;
#[cfg(windows)]
use super::windows::Running;
use crate::syntax::text;

/// What one run gave.
pub struct Ran {
    pub output: Vec<u8>,
    /// True if it has not written the file that should have its output.
    pub lacks_output: bool,
    pub failure: Option<RunFailure>,
    pub time: Duration,
}

/// Why a program's output does not count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RunFailure {
    #[error("the program was stopped after {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("the program was stopped after {mebibytes} MiB of output")]
    Flooded { mebibytes: usize },
    /// An exit with a failure. `last_line` is an excerpt from standard error.
    #[error("the program exited with {code}{}", .last_line.as_ref().map_or(String::new(), |line| format!(": {line}")))]
    Exited { code: i32, last_line: Option<String> },
    #[error("the program was killed by signal {signal}")]
    #[cfg(unix)]
    Killed { signal: i32 },
}

pub fn run(launch: Launch<'_>, limit: Option<Duration>) -> io::Result<Ran> {
    let started = Instant::now();
    let mut running = Running::start(launch)?;
    let is_late = || limit.is_some_and(|limit| started.elapsed() >= limit);
    let mut has_ended = false;
    while !has_ended && !is_late() && !running.has_flooded() {
        has_ended = running.ends_soon()?;
    }
    let time = started.elapsed();
    let Ended { status, output, errors } = running.end()?;
    let failure = match limit {
        _ if output.len() > MOST_OUTPUT => {
            Some(RunFailure::Flooded { mebibytes: MOST_OUTPUT >> 20 })
        }
        Some(limit) if !has_ended => Some(RunFailure::TimedOut(limit)),
        _ => failure_of(status, &errors),
    };
    Ok(Ran { output, lacks_output: false, failure, time })
}

fn failure_of(status: ExitStatus, errors: &[u8]) -> Option<RunFailure> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(RunFailure::Killed { signal });
    }
    let code = status.code().filter(|&code| code != 0)?;
    let line = errors.trim_ascii().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let last_line = if line.is_empty() { None } else { Some(text::excerpt(line)) };
    Some(RunFailure::Exited { code, last_line })
}
