//! Where results go: standard output, a device, or a file that is replaced atomically. A file is
//! compressed if its extension says so, and a terminal is shared with any display of progress.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, Weak};

use rayon::prelude::*;

use super::error::FileCause;
use super::source::{is_standard_stream, open_raw, regular_len, unbuffered, widen_pipe};
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::puzzle::atomic_file::{AtomicFile, close};

/// An open destination, whose errors carry its name.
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

/// The amount of output past which a larger pipe is worth a system call.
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
            // A console of Windows takes UTF-16, which only the library's own stream converts to.
            None if self.is_terminal && cfg!(windows) => {
                let text = String::from_utf8_lossy(bytes);
                write_to_terminal(&mut io::stdout(), text.as_bytes())
                    .and_then(|()| io::stdout().flush())
            }
            None if self.is_terminal => write_to_terminal(file, bytes),
            None => file.write_all(bytes),
        };
        written.map_err(|error| Diagnostic::in_file(&self.name, error))
    }

    /// Completes the output. Without this call, a file is not written and the old one stays.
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
        #[cfg(unix)]
        super::cleanup::stop_if_interrupted();
        match target {
            Target::Stream(stream) => close(stream).map_err(failed),
            Target::Atomic(file) => commit(file).map_err(failed),
        }
    }
}

fn is_same_regular_file(stream: &File, input: &Path) -> bool {
    let identity = |file: io::Result<File>| {
        let file = file.ok().filter(|file| matches!(regular_len(file), Ok(Some(_))))?;
        same_file::Handle::from_file(file).ok()
    };
    // Opening a FIFO could wait for ever.
    (is_standard_stream(input) || input.is_file())
        && identity(stream.try_clone()).is_some_and(|ours| identity(open_raw(input)) == Some(ours))
}

impl Target {
    fn open(path: &Path) -> io::Result<Target> {
        match replaceable_file(path)? {
            Some(file) => AtomicFile::create(&file).map(Target::Atomic),
            None if path == Path::new("/dev/stdout") => {
                unbuffered(io::stdout()).map(Target::Stream)
            }
            None => File::options().append(true).open(path).map(Target::Stream),
        }
    }

    fn file(&mut self) -> &mut File {
        match self {
            Target::Stream(file) | Target::Atomic(AtomicFile { file, .. }) => file,
        }
    }
}

/// Returns the regular file that `path` leads to, which need not exist yet, or `None` for a device,
/// a FIFO or a descriptor that is open already.
pub fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    const MAX_LINKS: usize = 40;
    // Windows has its devices, such as `NUL`, in every folder.
    if cfg!(windows) && std::path::absolute(path)?.to_string_lossy().starts_with(r"\\.\") {
        return Ok(None);
    }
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

const BLOCK: usize = 1 << 20;
/// The most blocks that wait to be compressed together.
const MAX_BLOCKS: usize = 16;

#[derive(Clone, Copy)]
enum Codec {
    Gzip,
    Zstd,
}

/// A compressor that works in independent blocks of a fixed size. That way the blocks compress in
/// parallel, and the bytes do not depend on how the text was cut up.
struct Compressor {
    codec: Codec,
    waiting: Vec<u8>,
    started: bool,
}

impl Compressor {
    /// Returns the compressor that a file's extension asks for, if it asks for one.
    fn for_path(path: &Path) -> Option<Compressor> {
        let codec = match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Codec::Gzip,
            "zst" => Codec::Zstd,
            _ => return None,
        };
        Some(Compressor { codec, waiting: Vec::new(), started: false })
    }

    fn write(&mut self, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
        self.waiting.extend_from_slice(bytes);
        let len = self.waiting.len();
        if len >= BLOCK && len >= BLOCK * (2 * rayon::current_num_threads()).min(MAX_BLOCKS) {
            let blocks = self.waiting.par_chunks_exact(BLOCK).map(|block| self.codec.pack(block));
            for packed in blocks.collect::<Vec<_>>() {
                out.write_all(&packed?)?;
            }
            self.waiting.drain(..len / BLOCK * BLOCK);
            self.started = true;
        }
        Ok(())
    }

    fn finish(self, out: &mut impl Write) -> io::Result<()> {
        if self.waiting.is_empty() && !self.started {
            return out.write_all(&self.codec.pack(&[])?);
        }
        for block in self.waiting.chunks(BLOCK) {
            out.write_all(&self.codec.pack(block)?)?;
        }
        Ok(())
    }
}

impl Codec {
    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Codec::Gzip => {
                let mut encoder =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(4));
                encoder.write_all(block)?;
                encoder.finish()
            }
            Codec::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                encoder.compress(block)
            }
        }
    }
}

/// Something that is drawn below the text on a terminal, such as a display of progress.
pub trait Overlay: Send + Sync {
    /// Gets off the screen while `write` runs. Unless the text `ends_line`, the overlay stays off.
    fn make_way(&self, ends_line: bool, write: &mut dyn FnMut());
}

/// The overlay of the one screen that a process has, whichever of its streams lead there.
static OVERLAY: Mutex<Option<Weak<dyn Overlay>>> = Mutex::new(None);

/// Has all later text for a terminal share the screen with `overlay`.
pub fn set_overlay(overlay: Weak<dyn Overlay>) {
    *OVERLAY.lock().unwrap_or_else(PoisonError::into_inner) = Some(overlay);
}

/// Writes text to a stream that is a terminal, with any overlay out of its way.
pub fn write_to_terminal(terminal: &mut impl Write, text: &[u8]) -> io::Result<()> {
    let overlay = OVERLAY.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let Some(overlay) = overlay.and_then(|overlay| overlay.upgrade()) else {
        return terminal.write_all(text);
    };
    let mut result = Ok(());
    if let Some(&last) = text.last() {
        overlay.make_way(last == b'\n', &mut || result = terminal.write_all(text));
    }
    result
}

/// The output of a command whose exit status must be known even if its reader stops early.
pub struct ReportOutput(Option<Output>);

impl ReportOutput {
    pub fn new(output: Output) -> ReportOutput {
        ReportOutput(Some(output))
    }

    /// True until the reader closes the pipe.
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        match self.0.as_mut().map(|output| output.write(bytes)) {
            Some(Err(error)) if error.is_closed_pipe() => self.0 = None,
            Some(Err(error)) => return Err(error),
            Some(Ok(())) | None => {}
        }
        Ok(())
    }

    /// Completes the output, and returns whether it was cut off.
    pub fn finish(&mut self) -> Result<bool, Diagnostic> {
        self.0.take().map_or(Ok(true), |output| output.finish().map(|()| false))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use tempfile::TempDir;

    use super::*;

    fn folder_with_old_file() -> (TempDir, PathBuf) {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    #[test]
    fn the_old_file_stays_until_the_output_is_finished() {
        for (is_finished, expected) in [(false, "old"), (true, "new")] {
            let (folder, path) = folder_with_old_file();
            let mut output = Output::create(Some(&path)).unwrap();
            output.write(b"new").unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), "old");
            if is_finished {
                output.finish().unwrap()
            } else {
                drop(output)
            }
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_replaced_file_keeps_its_mode_and_its_symlinks() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, path) = folder_with_old_file();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o604)).unwrap();
        let link = folder.path().join("link");
        symlink("out", &link).unwrap();
        Output::write_file(Some(&link), b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o604);
    }

    #[test]
    #[cfg(unix)]
    fn only_a_regular_or_missing_file_is_replaceable() {
        let folder = TempDir::new().unwrap();
        let [dangling, missing, circle] = ["a", "b", "c"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("b", &dangling).unwrap();
        std::os::unix::fs::symlink("c", &circle).unwrap();
        assert_eq!(replaceable_file(&dangling).unwrap(), Some(missing));
        assert_eq!(replaceable_file(folder.path()).unwrap(), None);
        assert_eq!(replaceable_file(Path::new("/dev/null")).unwrap(), None);
        assert!(replaceable_file(&circle).is_err());
    }

    #[test]
    fn compressed_bytes_do_not_depend_on_how_the_text_was_cut() {
        let packed = |name: &str, text: &[u8], piece_len| {
            let mut compressor = Compressor::for_path(Path::new(name)).unwrap();
            let mut out = Vec::new();
            text.chunks(piece_len).for_each(|piece| compressor.write(piece, &mut out).unwrap());
            compressor.finish(&mut out).unwrap();
            out
        };
        for text in [Vec::new(), b"1234567\n".repeat(MAX_BLOCKS * BLOCK / 8 + 1)] {
            let (gzip, zstd) = (packed("a.GZ", &text, 70_001), packed("a.zst", &text, 70_001));
            assert!(gzip == packed("a.gz", &text, usize::MAX));
            assert!(zstd == packed("a.zst", &text, usize::MAX));
            let mut unpacked = Vec::new();
            flate2::read::MultiGzDecoder::new(&gzip[..]).read_to_end(&mut unpacked).unwrap();
            assert!(unpacked == text && zstd::decode_all(&zstd[..]).unwrap() == text);
        }
    }
}
