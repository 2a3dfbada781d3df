//! Other people's programs: running one by the shell, and leaving nothing of it behind.
//!
//! It is no sandbox. A program has all the rights of whoever runs it.

mod child;
mod streams;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

pub use child::{Ran, RunFailure};
use streams::Launch;
pub use streams::MOST_OUTPUT;
#[cfg(unix)]
use unix::shell_quoted;
#[cfg(windows)]
use windows::shell_quoted;

/// How a program is built, and run on each input.
#[derive(Clone, Debug)]
pub struct Program {
    /// `{}` in this command stands for a file that holds the input.
    pub run: Command,
    pub build: Option<Command>,
    /// The file that has the output, if that is not standard output.
    pub output_file: Option<PathBuf>,
    /// The exit codes besides 0 that are no failure.
    pub ok_exits: Vec<i32>,
}

/// A command for the shell, and its limit on time.
#[derive(Clone, Debug)]
pub struct Command {
    pub text: String,
    pub limit: Option<Duration>,
}

impl Program {
    /// Builds the program in `folder`, or else here. If that fails, it returns the run, whose output
    /// is the log.
    pub fn build(&self, folder: Option<&Path>) -> io::Result<Option<Ran>> {
        let Some(Command { text, limit }) = &self.build else { return Ok(None) };
        let ran = child::run(Launch { command: text, input: b"", folder, is_log: true }, *limit)?;
        Ok(Some(ran).filter(|ran| ran.failure.is_some()))
    }

    /// Runs the program in `folder`, or else here.
    pub fn run(&self, input: &[u8], folder: Option<&Path>) -> io::Result<Ran> {
        static SHARED_FILE: Mutex<()> = Mutex::new(());
        let Some(name) = &self.output_file else { return self.run_command(input, folder) };
        let is_within = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        let is_own = folder.is_some() && name.components().all(is_within);
        let _turn = (!is_own).then(|| SHARED_FILE.lock());
        let file = folder.unwrap_or(Path::new("")).join(name);
        // If an earlier run's file cannot be removed, it must not pass for this one's.
        let is_gone = fs::remove_file(&file).is_ok() || file.symlink_metadata().is_err();
        let mut ran = self.run_command(input, folder)?;
        ran.output.clear();
        // Opening a FIFO could wait for ever.
        let is_file = is_gone && file.symlink_metadata().is_ok_and(|found| found.is_file());
        let read = |file: File| file.take(MOST_OUTPUT as u64 + 1).read_to_end(&mut ran.output);
        ran.lacks_output = !is_file || File::open(&file).and_then(read).is_err();
        if ran.output.len() > MOST_OUTPUT {
            ran.failure.get_or_insert(RunFailure::Flooded { mebibytes: MOST_OUTPUT >> 20 });
        }
        Ok(ran)
    }

    /// The input never becomes part of the command.
    fn run_command(&self, input: &[u8], folder: Option<&Path>) -> io::Result<Ran> {
        let Command { text, limit } = &self.run;
        let run =
            |command: &str| child::run(Launch { command, input, folder, is_log: false }, *limit);
        let mut ran = if text.contains("{}") {
            let scratch = Scratch::new()?;
            let file = std::path::absolute(scratch.path().join("board.txt"))?;
            fs::write(&file, input)?;
            run(&text.replace("{}", &shell_quoted(&file.to_string_lossy())))?
        } else {
            run(text)?
        };
        ran.failure.take_if(|failure| {
            matches!(failure, RunFailure::Exited { code, .. } if self.ok_exits.contains(code))
        });
        Ok(ran)
    }
}

/// A temporary folder that goes away even if the run is interrupted.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        #[cfg(unix)]
        let folder = crate::app::io::cleanup::scratch_folder();
        #[cfg(not(unix))]
        let folder = TempDir::new();
        folder.map(Scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
