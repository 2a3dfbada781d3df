//! Why a file could not be read or written, and what the user can do about it.

use std::fmt;
use std::io;
use std::sync::Arc;

use crate::app::diagnostic::{Cause, Diagnostic, Message};
use crate::syntax::text::{self, Excerpt};

/// Why a file could not be read or written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FileCause {
    #[error("{0}")]
    System(Arc<io::Error>),
    #[error("this is a folder")]
    IsFolder,
    #[error("this is not a regular file")]
    NotRegular,
    #[error("there are no files in this folder")]
    EmptyFolder,
    #[error("this is a link that may lead to other people's files, and was not followed")]
    LinkLeadsOut,
    #[error("this path leads out of its zip, and was not read")]
    PathLeadsOut,
    #[error("it has more than {0} entries")]
    TooManyEntries(usize),
    #[error("it unpacks to more than {0} bytes")]
    UnpacksTooLarge(u64),
    #[error("this is {0}")]
    Binary(BinaryKind),
    #[error("the {compression} data is truncated or damaged ({cause})")]
    DamagedCompression { compression: &'static str, cause: Arc<io::Error> },
    #[error("this is not valid {0}")]
    InvalidEncoding(&'static str),
    #[error("the output is redirected to this input")]
    RedirectedToInput,
    #[error("the file is far longer than any answers to these boards; the rest was not read")]
    OverAllowance,
    #[error("the file became shorter while it was being read")]
    Shrank,
    #[error(transparent)]
    Workbook(#[from] WorkbookError),
}

/// A kind of binary file that people pass by mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BinaryKind {
    #[error("a zip archive, and no .xlsx or .ods workbook")]
    Zip,
    #[error("an Excel workbook of the old kind, or one with a password")]
    OldExcel,
    #[error("a Parquet file")]
    Parquet,
    #[error("an Arrow or Feather file")]
    Arrow,
    #[error("an HDF5 file")]
    Hdf5,
    #[error("a NumPy array")]
    NumPy,
    #[error("a Python pickle")]
    Pickle,
    #[error("an SQLite database")]
    Sqlite,
    #[error("a PDF document")]
    Pdf,
    #[error("compressed with xz")]
    Xz,
    #[error("compressed with bzip2")]
    Bzip2,
    #[error("UTF-32 text")]
    Utf32,
    #[error("a binary file")]
    Unknown,
}

/// Why no sheet of a workbook could be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WorkbookError {
    #[error("this workbook or zip is truncated or damaged ({0})")]
    Damaged(Box<str>),
    #[error("this workbook or zip unpacks to more than the limit, {} MiB", most_bytes >> 20)]
    TooLarge { most_bytes: u64 },
    #[error("there is no sheet {name} among {sheets}")]
    NoSuchSheet { name: Excerpt, sheets: SheetNames },
    #[error("more than one sheet holds boards: {0}")]
    BoardsInSeveralSheets(SheetNames),
    #[error("it is not clear which sheet to read, of {0}")]
    SheetUnclear(SheetNames),
}

impl WorkbookError {
    /// Wraps a parser's error, cut short and escaped, since it may quote the file at any length.
    pub(super) fn damaged(cause: impl fmt::Display) -> WorkbookError {
        const MOST_BYTES: usize = 200;
        let cause = cause.to_string();
        WorkbookError::Damaged(text::escaped(text::truncated(&cause, MOST_BYTES)).into())
    }
}

/// The names of sheets, each as an excerpt.
#[derive(Clone, Debug)]
pub struct SheetNames(pub Box<[String]>);

impl fmt::Display for SheetNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: usize = 20;
        let (shown, others) = self.0.split_at(self.0.len().min(MOST_SHOWN));
        f.write_str(&shown.join(", "))?;
        if others.is_empty() { Ok(()) } else { write!(f, " and {} more", others.len()) }
    }
}

impl Diagnostic {
    /// True if whoever read our output has gone, which is no error.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self.what.get(), Some(FileCause::System(error)) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}

/// The `Read` trait can only return an `io::Error`, so our own readers wrap their cause in one.
impl From<FileCause> for io::Error {
    fn from(cause: FileCause) -> io::Error {
        io::Error::other(cause)
    }
}

impl From<io::Error> for FileCause {
    fn from(error: io::Error) -> FileCause {
        error.downcast().unwrap_or_else(|error| FileCause::System(Arc::new(error)))
    }
}

impl Message for FileCause {
    fn message(&self) -> String {
        let advice = match self {
            FileCause::IsFolder => "name the files in it",
            FileCause::Binary(kind) => how_to_get_text(*kind),
            FileCause::InvalidEncoding(_) => "check --encoding",
            FileCause::RedirectedToInput => "use -o, which can replace it",
            FileCause::Workbook(WorkbookError::TooLarge { .. }) => "save the sheet as CSV",
            FileCause::Workbook(WorkbookError::Damaged(_)) => return self.to_string(),
            FileCause::Workbook(_) => "name one with --sheet",
            _ => return self.to_string(),
        };
        format!("{self}; {advice}")
    }
}

fn how_to_get_text(kind: BinaryKind) -> &'static str {
    match kind {
        BinaryKind::Zip => "unzip it, or save it as .xlsx or CSV",
        BinaryKind::OldExcel => "save it as .xlsx without a password, or as CSV",
        BinaryKind::Parquet | BinaryKind::Arrow | BinaryKind::Hdf5 | BinaryKind::Pickle => {
            "export it with pandas' to_csv first"
        }
        BinaryKind::NumPy => "export it as CSV with numpy.savetxt first",
        BinaryKind::Sqlite => "export the table with sqlite3 -csv first",
        BinaryKind::Pdf => "copy the boards into a text or CSV file",
        BinaryKind::Xz | BinaryKind::Bzip2 => {
            "decompress it first (gzip and zstd are read directly)"
        }
        BinaryKind::Utf32 => "save it as UTF-8 first",
        BinaryKind::Unknown => "export the boards as text or CSV, or pass --encoding",
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        FileCause::from(error).into()
    }
}
