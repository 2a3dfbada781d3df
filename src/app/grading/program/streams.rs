//! What goes into a program and what comes out of it, on any system.

use std::io::{self, PipeReader, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

/// The most bytes that a program may print before it is stopped.
pub const MOST_OUTPUT: usize = 4 << 20;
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
pub struct Ended {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

impl Launch<'_> {
    /// Gives the process its folder and streams, and returns the pipes of its output and errors.
    /// They cannot end before `process` is dropped, which holds their other ends.
    pub fn connect(self, process: &mut Command) -> io::Result<[PipeReader; 2]> {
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

pub fn keep_the_end(errors: &mut Vec<u8>) {
    errors.drain(..errors.len().saturating_sub(KEPT_ERRORS));
}
