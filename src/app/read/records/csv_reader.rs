//! Finds the ends of delimited fields and unescapes them, with `csv-core`.
//!
//! That crate accepts any input, so this module also works out what it does not report: whether a
//! quote was closed, and where.

use std::cell::RefCell;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// The longest line that is split in one call, with its line end.
const MAX_PLAIN_LINE: usize = 1024;

thread_local! {
    /// One reader for each delimiter in use. Building one takes as long as reading 100 records.
    static READERS: RefCell<Vec<CsvReader>> = const { RefCell::new(Vec::new()) };
}

/// Reads one field, or one line without quotes. No call depends on an earlier one.
pub struct CsvReader {
    delimiter: u8,
    reader: Reader,
    /// The unescaped text of the last field is at the start of this buffer.
    buffer: Vec<u8>,
    /// Where each field of the last plain line ends in the buffer.
    ends: Vec<usize>,
}

/// A field that starts with a quote. Offsets count from that quote.
pub struct QuotedField<'a> {
    /// What stands between the quotes, with each doubled quote made single.
    pub content: &'a [u8],
    /// The offset of the closing quote.
    pub close: usize,
    /// The offset of the delimiter or line end after the field, or else the length of the input.
    pub end: usize,
}

/// The length of a field in the input, and once its quoting is taken off.
struct FieldLen {
    raw: usize,
    unescaped: usize,
}

impl CsvReader {
    /// Calls `read` with this thread's reader for `delimiter`.
    #[inline]
    pub fn with<T>(delimiter: u8, read: impl FnOnce(&mut CsvReader) -> T) -> T {
        READERS.with_borrow_mut(|readers| {
            let known = readers.iter().position(|reader| reader.delimiter == delimiter);
            let index = known.unwrap_or_else(|| {
                readers.push(CsvReader::new(delimiter));
                readers.len() - 1
            });
            read(&mut readers[index])
        })
    }

    #[cold]
    fn new(delimiter: u8) -> CsvReader {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        let buffer = vec![0; MAX_PLAIN_LINE];
        let mut new = CsvReader { delimiter, reader, buffer, ends: vec![0; MAX_PLAIN_LINE] };
        // `csv-core` drops a byte-order mark from its first input, but a field must keep it.
        new.end_input();
        new
    }

    /// Returns the length of the line that `input` starts with, if [`CsvReader::split_plain_line`]
    /// can take it: it is whole, short and not empty, and has no quote.
    #[inline]
    pub fn plain_line_len(&self, input: &[u8]) -> Option<usize> {
        let len = memchr::memchr3(b'\n', b'\r', b'"', input)?;
        let ends_record = input[len] != b'"' && input[len] != self.delimiter;
        if ends_record && (1..MAX_PLAIN_LINE).contains(&len) { Some(len) } else { None }
    }

    /// Returns the range of each field of the plain line that `input` starts with.
    #[inline]
    pub fn split_plain_line(&mut self, input: &[u8]) -> impl Iterator<Item = Range<usize>> {
        self.end_input();
        let (.., fields) = self.reader.read_record(input, &mut self.buffer, &mut self.ends);
        let mut start = 0;
        // The buffer lacks the delimiters, of which `index` stand before each field.
        self.ends[..fields].iter().enumerate().map(move |(index, &end)| {
            let range = start..end + index;
            start = range.end + 1;
            range
        })
    }

    /// Returns the length of the field that `input` starts with, which must not be quoted.
    #[inline]
    pub fn unquoted_len(&mut self, input: &[u8]) -> usize {
        // `csv-core` would pass over an empty line, which is a record here.
        if matches!(input, [] | [b'\n' | b'\r', ..]) {
            return 0;
        }
        self.read(input).map_or(input.len(), |len| len.raw)
    }

    /// Reads the field whose opening quote starts `input`. Returns `None` if it is never closed.
    #[inline]
    pub fn quoted(&mut self, input: &[u8]) -> Option<QuotedField<'_>> {
        let len = self.read(input)?;
        // Unescaping drops the opening quote, the closing quote and one of each doubled pair.
        let doubled = len.raw - len.unescaped - 2;
        // Text after the closing quote is kept, so a dropped last quote is the closing one.
        let ends_at_close =
            input[len.raw - 1] == b'"' && !self.buffer[..len.unescaped].ends_with(b"\"");
        let close = if ends_at_close {
            len.raw - 1
        } else {
            1 + memchr::memchr_iter(b'"', &input[1..len.raw]).nth(2 * doubled)?
        };
        let content = &self.buffer[..close - 1 - doubled];
        Some(QuotedField { content, close, end: len.raw })
    }

    /// Reads one field into the buffer. Returns `None` if the input ends inside quotes.
    #[inline]
    fn read(&mut self, input: &[u8]) -> Option<FieldLen> {
        let mut len = FieldLen { raw: 0, unescaped: 0 };
        while len.raw < input.len() {
            // With room for one end, `read_record` stops after one field, as `read_field` does.
            // It is the faster of the two, since it copies plain text without changing state.
            let output = &mut self.buffer[len.unescaped..];
            let (result, read, written, fields) =
                self.reader.read_record(&input[len.raw..], output, &mut [0]);
            len.raw += read;
            len.unescaped += written;
            if fields == 1 {
                // The last byte read is the delimiter or line end.
                len.raw -= 1;
                return Some(len);
            }
            if result == ReadRecordResult::OutputFull {
                self.buffer.resize(2 * self.buffer.len(), 0);
            }
        }
        // A line end would end the field here, unless a quote is still open.
        let (.., fields) = self.reader.read_record(b"\n", &mut [0], &mut [0]);
        self.end_input();
        if fields == 1 { Some(len) } else { None }
    }

    /// Makes the reader expect the start of a record.
    fn end_input(&mut self) {
        self.reader.read_record(&[], &mut [], &mut [0]);
    }
}
