//! An input as a stream of plain text, whatever it is stored as.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

use super::decode::{Compression, Decoded, Stream, detect_utf16};
use super::error::{BinaryKind, FileCause};
use super::extract::extract;
use super::spool::Spool;
use super::workbook::{self, SheetChoice, SheetRows, Table};
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::syntax::text;

/// The length of the longest signature.
const SIGNATURE_LEN: usize = 16;

/// What it takes to get the text out of an input.
#[derive(Clone, Copy, Default)]
pub struct SourceOptions<'a> {
    pub encoding: Option<&'static Encoding>,
    pub sheet: SheetChoice<'a>,
    /// True if the writer may wait for an answer after any line.
    pub line_buffered: bool,
    /// An expression whose matches are all that is read of the text.
    pub extract: Option<&'a Regex>,
}

/// The text of a file, a pipe or a sheet, as UTF-8 unless its encoding is unknown.
pub struct Source {
    /// The name that messages give the source.
    pub name: String,
    /// The length of the text, if it is a plain file.
    pub len: Option<u64>,
    /// True for a pipe or a terminal, whose next bytes may be a long time coming.
    pub is_live: bool,
    /// True if the writer may be waiting for an answer, so nothing may wait for more than a row.
    pub is_interactive: bool,
    /// The rows that the lines stand for, if the text is a workbook's sheet.
    pub sheet_rows: Option<SheetRows>,
    stream: Stream,
    compression: Option<Compression>,
}

impl Source {
    pub fn open(path: &Path, options: SourceOptions<'_>) -> Result<Source, Diagnostic> {
        let file = open_raw(path).map_err(|error| Diagnostic::at_path(path, error))?;
        Source::from_file(path, file, options)
    }

    /// Reads a file that is open already, under the name `path`.
    pub fn from_file(
        path: &Path,
        file: File,
        options: SourceOptions<'_>,
    ) -> Result<Source, Diagnostic> {
        let failed = |cause: io::Error| Diagnostic::at_path(path, cause);
        let len = regular_len(&file).map_err(failed)?;
        let is_live = len.is_none();
        let is_terminal = is_live && file.is_terminal();
        if is_live && !is_terminal {
            widen_pipe(&file);
        }
        let stream: Stream = match len {
            Some(first_len) => Box::new(WholeFile { file, first_len }),
            None => Box::new(file),
        };
        let source = Source {
            name: display_name(path),
            len,
            is_live,
            is_interactive: is_terminal || options.line_buffered,
            sheet_rows: None,
            stream,
            compression: None,
        };
        // Looking at a terminal's first bytes would wait for more than a short first line.
        let mut source =
            if is_terminal { source } else { source.unwrapped(options).map_err(failed)? };
        let Some(pattern) = options.extract else { return Ok(source) };
        let table = extract(&mut source, pattern).map_err(failed)?;
        Ok(Source::from_table(&source.name, table))
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Source, Diagnostic> {
        Source::from_stored_bytes(name, bytes, SourceOptions::default())
    }

    /// Reads the bytes as it would a file that holds them.
    pub fn from_stored_bytes(
        name: &str,
        bytes: Vec<u8>,
        options: SourceOptions<'_>,
    ) -> Result<Source, Diagnostic> {
        Source::from_text(name, bytes)
            .unwrapped(options)
            .map_err(|error| Diagnostic::in_file(name, error))
    }

    /// Reads the bytes as they are, with no look at how they start.
    pub fn from_text(name: &str, bytes: Vec<u8>) -> Source {
        Source {
            name: name.to_owned(),
            len: Some(bytes.len() as u64),
            is_live: false,
            is_interactive: false,
            sheet_rows: None,
            stream: Box::new(io::Cursor::new(bytes)),
            compression: None,
        }
    }

    /// Reads the bytes that were set aside in a spool.
    pub fn from_spool(name: &str, spool: Spool) -> io::Result<Source> {
        let len = Some(spool.len());
        Ok(Source {
            len,
            stream: Box::new(spool.into_reader()?),
            ..Source::from_text(name, Vec::new())
        })
    }

    /// Reads a stream as it would a pipe.
    #[cfg(test)]
    pub fn from_pipe(stream: impl Read + Send + Sync + 'static) -> Source {
        let empty = Source::from_text("pipe", Vec::new());
        Source { len: None, is_live: true, stream: Box::new(stream), ..empty }
    }

    /// Takes off compression, then the encoding and a byte-order mark, or the rest of a workbook.
    pub fn unwrapped(mut self, options: SourceOptions<'_>) -> io::Result<Source> {
        let mut start = self.read_start()?;
        self.compression = Compression::by_signature(&start);
        if let Some(compression) = self.compression {
            self.stream = compression.unpack(io::Cursor::new(start).chain(self.stream))?;
            self.len = None;
            self.is_live &= self.is_interactive;
            start = self.read_start()?;
        }
        match BinaryKind::by_signature(&start) {
            Some(BinaryKind::Zip) => {
                let table = workbook::read_table((&start[..]).chain(&mut self), options.sheet)?;
                return Ok(Source::from_table(&self.name, table));
            }
            Some(kind) => return Err(FileCause::Binary(kind).into()),
            None => {}
        }
        let encoding = options.encoding.or_else(|| detect_utf16(&start)).unwrap_or(UTF_8);
        if encoding != UTF_8 {
            let whole = io::Cursor::new(start).chain(self.stream);
            self.stream = Box::new(Decoded::new(whole, encoding));
            self.len = None;
            return Ok(self);
        }
        if start.starts_with(text::BOM) {
            start.drain(..text::BOM.len());
            self.len = self.len.map(|len| len.saturating_sub(text::BOM.len() as u64));
        }
        self.stream = Box::new(io::Cursor::new(start).chain(self.stream));
        Ok(self)
    }

    fn from_table(name: &str, table: Table) -> Source {
        Source { sheet_rows: Some(table.rows), ..Source::from_text(name, table.bytes) }
    }

    /// Reads enough to recognise any signature. None has a line feed in it.
    fn read_start(&mut self) -> io::Result<Vec<u8>> {
        let mut start = [0; SIGNATURE_LEN];
        let mut len = 0;
        while len < SIGNATURE_LEN && !(self.is_interactive && start.contains(&b'\n')) {
            match self.read(&mut start[len..])? {
                0 => break,
                more => len += more,
            }
        }
        Ok(start[..len].to_vec())
    }

    /// Blames the decompressor for an error that is neither the system's nor our decoder's.
    fn explained(&self, error: io::Error) -> io::Error {
        let is_ours = error.get_ref().is_some_and(|inner| inner.is::<FileCause>());
        match self.compression {
            Some(compression) if !is_ours && error.raw_os_error().is_none() => {
                FileCause::DamagedCompression {
                    compression: compression.name(),
                    cause: Arc::new(error),
                }
                .into()
            }
            _ => error,
        }
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(|error| self.explained(error)),
            }
        }
    }
}

/// A regular file, whose end is an error if it has come nearer since the file was opened.
struct WholeFile {
    file: File,
    first_len: u64,
}

impl Read for WholeFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.file.read(buffer)?;
        // Counting the bytes would not do, since files under /sys are shorter than they say.
        if len == 0 && self.file.metadata()?.len() < self.first_len {
            return Err(FileCause::Shrank.into());
        }
        Ok(len)
    }
}

/// Returns the length of a regular file, or `None` for a pipe, a terminal or another device.
pub fn regular_len(file: &File) -> io::Result<Option<u64>> {
    // Windows has no metadata for a console, and that of a pipe says that it is a file.
    #[cfg(windows)]
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(FileCause::IsFolder.into());
    }
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// True for `-`, which stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opens a file or standard input, with any compression still on it.
pub fn open_raw(path: &Path) -> io::Result<File> {
    if is_standard_stream(path) {
        return unbuffered(io::stdin());
    }
    // Windows denies access to a folder, where others open it.
    File::open(path).map_err(|error| if path.is_dir() { FileCause::IsFolder.into() } else { error })
}

/// Returns the same stream without the standard library's buffer.
#[cfg(unix)]
pub fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

#[cfg(windows)]
pub fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

/// Asks for a larger pipe, for fewer switches to the other process. A refusal is harmless.
pub fn widen_pipe(file: &File) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and this request takes only an integer.
    unsafe {
        libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(file), libc::F_SETPIPE_SZ, 1 << 20);
    }
    let _ = file;
}
