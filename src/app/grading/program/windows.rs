//! A running program on Windows: `cmd`, a job object, and a thread for each pipe.
//!
//! No process can leave the job, and the system ends them all if this process goes first.

use std::io::{self, PipeReader, Read};
use std::os::windows::process::CommandExt;
use std::panic::resume_unwind;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

use super::streams::{Ended, Launch, MOST_OUTPUT, keep_the_end};

/// The time between looks for the program's end.
const LOOK_EVERY: Duration = Duration::from_millis(1);

type Reader = JoinHandle<io::Result<Vec<u8>>>;

pub struct Running {
    job: Box<dyn ChildWrapper>,
    output: Reader,
    errors: Reader,
    has_flooded: Arc<AtomicBool>,
}

impl Running {
    pub fn start(launch: Launch<'_>) -> io::Result<Running> {
        // A `cmd.exe` among the submissions must not be found in place of the system's.
        let mut shell = Command::new(std::env::var_os("ComSpec").unwrap_or("cmd.exe".into()));
        // With `/s`, the shell takes off the outer quotes and leaves the user's own.
        shell.args(["/d", "/s", "/c"]).raw_arg(format!("\"{}\"", launch.command));
        let [output, errors] = launch.connect(&mut shell)?;
        let job = CommandWrap::from(shell).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        let has_flooded = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_flooded);
        let output = thread::Builder::new().spawn(move || read_output(output, &flag))?;
        let errors = thread::Builder::new().spawn(move || read_errors(errors))?;
        Ok(Running { job, output, errors, has_flooded })
    }

    /// Waits for a moment, and returns true if the program has ended.
    pub fn ends_soon(&mut self) -> io::Result<bool> {
        thread::sleep(LOOK_EVERY);
        // The job itself lasts as long as anything that the shell has left behind.
        Ok(self.job.inner_mut().try_wait()?.is_some())
    }

    pub fn has_flooded(&self) -> bool {
        self.has_flooded.load(Ordering::Relaxed)
    }

    /// Kills whatever is left of the program.
    pub fn end(mut self) -> io::Result<Ended> {
        self.job.start_kill()?;
        let status = self.job.inner_mut().wait()?;
        let bytes = |reader: Reader| reader.join().unwrap_or_else(|panic| resume_unwind(panic));
        Ok(Ended { status, output: bytes(self.output)?, errors: bytes(self.errors)? })
    }
}

fn read_output(pipe: PipeReader, has_flooded: &AtomicBool) -> io::Result<Vec<u8>> {
    let mut output = Vec::new();
    pipe.take(MOST_OUTPUT as u64 + 1).read_to_end(&mut output)?;
    has_flooded.store(output.len() > MOST_OUTPUT, Ordering::Relaxed);
    Ok(output)
}

fn read_errors(pipe: PipeReader) -> io::Result<Vec<u8>> {
    const PIECE: u64 = 32 << 10;
    let mut errors = Vec::new();
    while (&pipe).take(PIECE).read_to_end(&mut errors)? > 0 {
        keep_the_end(&mut errors);
    }
    Ok(errors)
}

/// Quotes a path for the shell. A plain one stays unquoted, so that it works inside the user's own
/// quotes too.
pub fn shell_quoted(path: &str) -> String {
    let is_plain =
        path.bytes().all(|byte| byte.is_ascii_alphanumeric() || br"\:._-~".contains(&byte));
    if is_plain { path.to_owned() } else { format!("\"{path}\"") }
}
