//! Where results go: standard output, a device, or a file that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::compress::Compressor;
use super::error::FileCause;
use super::screen;
use super::source::is_standard_stream;
use super::streams::{unbuffered, widen_pipe};
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::puzzle::atomic_file::{AtomicFile, close};

pub struct Output {
    name: String,
    target: Target,
    compressor: Option<Compressor>,
    written: u64,
    is_terminal: bool,
}

enum Target {
    Stream(File),
    Atomic(AtomicFile),
}

/// Past this much output, a larger pipe is worth a system call.
const LARGE: u64 = 64 << 10;

impl Output {
    /// Opens the file at `path`, or with no path, standard output.
    pub fn create(path: Option<&Path>) -> Result<Output, Diagnostic> {
        let (name, target, compressor) = match path {
            Some(path) if !is_standard_stream(path) => {
                (display_name(path), Target::open(path), Compressor::for_path(path))
            }
            _ => ("<stdout>".to_owned(), unbuffered(io::stdout()).map(Target::Stream), None),
        };
        let target = target.map_err(|error| Diagnostic::in_file(&name, error))?;
        let is_terminal = matches!(&target, Target::Stream(stream) if stream.is_terminal());
        Ok(Output { name, target, compressor, written: 0, is_terminal })
    }

    /// Writes a whole file, or all of standard output, at once.
    pub fn write_file(path: Option<&Path>, bytes: &[u8]) -> Result<(), Diagnostic> {
        let mut output = Output::create(path)?;
        output.write(bytes)?;
        output.finish()
    }

    /// Refuses an input that this output would grow for ever, or that the shell has just emptied.
    pub fn check_apart_from(&self, input: &Path) -> Result<(), Diagnostic> {
        match &self.target {
            Target::Stream(stream) if is_same_regular_file(stream, input) => {
                Err(Diagnostic::at_path(input, FileCause::RedirectedToInput))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let file = self.target.file();
        let before = self.written;
        self.written += bytes.len() as u64;
        if before < LARGE && self.written >= LARGE {
            widen_pipe(file);
        }
        let written = match &mut self.compressor {
            Some(compressor) => compressor.write(bytes, file),
            None if self.is_terminal => screen::write(file, bytes),
            None => file.write_all(bytes),
        };
        written.map_err(|error| Diagnostic::in_file(&self.name, error))
    }

    /// Without this call, a file is not written and the old one stays.
    pub fn finish(self) -> Result<(), Diagnostic> {
        self.finish_by(AtomicFile::commit)
    }

    /// Finishes, and waits until a file would survive a power cut.
    pub fn finish_durably(self) -> Result<(), Diagnostic> {
        self.finish_by(AtomicFile::commit_durably)
    }

    fn finish_by(self, commit: fn(AtomicFile) -> io::Result<()>) -> Result<(), Diagnostic> {
        let Output { name, mut target, compressor, .. } = self;
        let failed = |error: io::Error| Diagnostic::in_file(&name, error);
        if let Some(compressor) = compressor {
            compressor.finish(target.file()).map_err(failed)?;
        }
        match target {
            Target::Stream(stream) => close(stream).map_err(failed),
            Target::Atomic(file) => commit(file).map_err(failed),
        }
    }
}

#[cfg(unix)]
fn is_same_regular_file(stream: &File, input: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let input = if is_standard_stream(input) { Path::new("/dev/stdin") } else { input };
    let Ok(ours) = stream.metadata() else { return false };
    ours.is_file()
        && input
            .metadata()
            .is_ok_and(|theirs| ours.dev() == theirs.dev() && ours.ino() == theirs.ino())
}

#[cfg(not(unix))]
fn is_same_regular_file(_stream: &File, _input: &Path) -> bool {
    false
}

impl Target {
    fn open(path: &Path) -> io::Result<Target> {
        match replaceable_file(path)? {
            Some(file) => AtomicFile::create(&file).map(Target::Atomic),
            None if path == "/dev/stdout" => unbuffered(io::stdout()).map(Target::Stream),
            None => File::options().append(true).open(path).map(Target::Stream),
        }
    }

    fn file(&mut self) -> &mut File {
        match self {
            Target::Stream(file) | Target::Atomic(AtomicFile { file, .. }) => file,
        }
    }
}

/// The regular file that `path` leads to, which need not exist yet; `None` for a device, a FIFO
/// or a descriptor that is open already.
pub fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/proc") || path.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => {
                path = path.with_file_name("").join(fs::read_link(&path)?)
            }
            // Renaming would get round the file's own protection.
            Ok(found) if found.is_file() => {
                return File::options().write(true).open(&path).map(|_| Some(path));
            }
            Ok(_) => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

pub fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(path).map_err(|error| Diagnostic::at_path(path, error))
}

pub fn is_compressed(path: &Path) -> bool {
    Compressor::for_path(path).is_some()
}
