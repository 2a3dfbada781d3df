//! Other people's programs: running one by the shell, and leaving nothing of it behind.
//!
//! It is no sandbox. A program has all the rights of whoever runs it.

#[cfg(unix)]
mod child;

use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

/// The most bytes that a program may print before it is stopped.
pub const MOST_OUTPUT: usize = 4 << 20;

/// A command to run on each input, and its limit on time.
#[derive(Clone, Debug)]
pub struct Program {
    /// The command for the shell. `{}` in it stands for a file that holds the input.
    pub command: String,
    #[cfg_attr(not(unix), expect(dead_code, reason = "programs are run only on Unix"))]
    pub limit: Option<Duration>,
}

/// What one run gave.
pub struct Ran {
    pub output: Vec<u8>,
    pub failure: Option<RunFailure>,
    pub time: Duration,
}

/// Why a program's output does not count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(not(unix), expect(dead_code, reason = "programs are run only on Unix"))]
pub enum RunFailure {
    #[error("the program was stopped after {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("the program was stopped after {mebibytes} MiB of output")]
    Flooded { mebibytes: usize },
    /// An exit with a failure. `last_line` is an excerpt from standard error.
    #[error("the program exited with {code}{}", .last_line.as_ref().map_or(String::new(), |line| format!(": {line}")))]
    Exited { code: i32, last_line: Option<String> },
    #[error("the program was killed by signal {signal}")]
    Killed { signal: i32 },
}

#[cfg(unix)]
impl Program {
    /// Runs the program in `folder`, or else here. The input never becomes part of the command.
    pub fn run(&self, input: &[u8], folder: Option<&Path>) -> io::Result<Ran> {
        if !self.command.contains("{}") {
            return child::run(&self.command, input, folder, self.limit);
        }
        let scratch = Scratch::new()?;
        let file = std::path::absolute(scratch.path().join("board.txt"))?;
        std::fs::write(&file, input)?;
        let command = self.command.replace("{}", &shell_quoted(&file.to_string_lossy()));
        child::run(&command, input, folder, self.limit)
    }
}

/// Quotes a path for the shell. A plain one stays unquoted, so that it works inside the user's own
/// quotes too.
#[cfg(unix)]
fn shell_quoted(path: &str) -> String {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
    if is_plain { path.to_owned() } else { format!("'{}'", path.replace('\'', "'\\''")) }
}

#[cfg(not(unix))]
impl Program {
    pub fn run(&self, _input: &[u8], _folder: Option<&Path>) -> io::Result<Ran> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "running programs needs a Unix system"))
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
