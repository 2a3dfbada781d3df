//! One run of a program: its input, its output and its limits.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, PipeReader, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

pub use system::shell_quoted;

use super::{MOST_OUTPUT, Ran, RunFailure};
use crate::syntax::text;

/// The number of bytes that any pipe of Unix takes without a reader.
const FITS_IN_PIPE: usize = 4096;
/// The number of bytes kept from the end of standard error, to say why a program crashed.
const KEPT_ERRORS: usize = 4096;

/// A command for the shell, and what it starts with.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub command: &'a str,
    pub input: &'a [u8],
    pub folder: Option<&'a Path>,
    /// True if standard error goes into the output too.
    pub is_log: bool,
}

/// What a program leaves once all of its processes are gone.
struct Ended {
    status: ExitStatus,
    output: Vec<u8>,
    errors: Vec<u8>,
}

pub fn run(launch: Launch<'_>, limit: Option<Duration>) -> io::Result<Ran> {
    let started = Instant::now();
    let mut running = system::Running::start(launch)?;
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

impl Launch<'_> {
    /// Gives the process its folder and streams, and returns the pipes of its output and errors.
    /// They cannot end before `process` is dropped, which holds their other ends.
    fn connect(self, process: &mut Command) -> io::Result<[PipeReader; 2]> {
        let ((output, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?);
        let stderr = if self.is_log { stdout.try_clone()? } else { stderr };
        process.stdin(stdin_holding(self.input)?).stdout(stdout).stderr(stderr);
        if let Some(folder) = self.folder {
            process.current_dir(folder);
        }
        Ok([output, errors])
    }
}

fn stdin_holding(input: &[u8]) -> io::Result<Stdio> {
    if cfg!(unix) && input.len() <= FITS_IN_PIPE {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(input)?;
        return Ok(reader.into());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn keep_the_end(errors: &mut Vec<u8>) {
    errors.drain(..errors.len().saturating_sub(KEPT_ERRORS));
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
