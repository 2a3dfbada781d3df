//! Other people's programs: running one by the shell, and leaving nothing of it behind.
//!
//! It is no sandbox. A program has all the rights of whoever runs it.

#[cfg(unix)]
mod child;
#[cfg(unix)]
mod cleanup;
mod failure;

pub use failure::RunFailure;

use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

/// A program is stopped when it has printed more than this.
pub const MOST_OUTPUT: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Program {
    /// For the shell. `{}` in it stands for a file that holds the input.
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

/// A temporary folder that goes away even if the run is interrupted.
pub struct Scratch(TempDir);

#[cfg(unix)]
impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        cleanup::scratch_folder().map(Scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

#[cfg(unix)]
impl Program {
    /// Runs it in `folder`, or else here. The input never becomes part of the command.
    pub fn run(&self, input: &[u8], folder: Option<&Path>) -> io::Result<Ran> {
        if !self.command.contains("{}") {
            return child::run(&self.command, input, folder, self.limit);
        }
        let scratch = Scratch::new()?;
        let file = std::path::absolute(scratch.path().join("board.txt"))?;
        std::fs::write(&file, input)?;
        let command = self.command.replace("{}", &for_the_shell(&file.to_string_lossy()));
        child::run(&command, input, folder, self.limit)
    }
}

/// A plain path stays unquoted, so that it works inside the user's own quotes too.
#[cfg(unix)]
fn for_the_shell(path: &str) -> String {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte));
    if is_plain { path.to_owned() } else { format!("'{}'", path.replace('\'', "'\\''")) }
}

#[cfg(not(unix))]
impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        TempDir::new().map(Scratch)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

#[cfg(not(unix))]
impl Program {
    pub fn run(&self, _input: &[u8], _folder: Option<&Path>) -> io::Result<Ran> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "running programs needs a Unix system"))
    }
}
