//! The start of an input: what its first lines declare, and its records as one syntax splits them.

use crate::app::read::options::ReadOptions;
use crate::app::read::records::{
    Cursor, Ending, Fields, JsonFraming, Next, Record, Splitter, Syntax,
};
use crate::syntax::cells::{is_fence, starts_with_error_value};
use crate::syntax::text;

/// The most records to take. Only a sample with many records on a line, or one that was not cut at
/// a line, has so many.
pub const MAX_RECORDS: usize = 2000;
/// An unfinished row of a table with more bytes than this may have an unclosed quote.
const MAX_USUAL_ROW_LEN: usize = 256;

/// The start of an input, with what the user has said about it.
pub struct Sample<'a> {
    pub bytes: &'a [u8],
    /// What follows the bytes: [`Ending::Input`] if they are the whole input.
    pub ending: Ending,
    pub options: &'a ReadOptions,
}

impl Sample<'_> {
    /// Returns a splitter for this syntax, with what the user has said about quotes and marks.
    pub fn splitter(&self, syntax: Syntax, hash_is_blank: bool) -> Splitter {
        Splitter {
            syntax,
            hash_is_blank,
            unmark: !self.options.verbatim,
            quotes: self.options.quotes.unwrap_or_default(),
            usual_shapes: Vec::new(),
        }
    }
}

/// A place in a sample.
#[derive(Clone, Copy)]
pub struct SamplePosition {
    pub offset: usize,
    pub lines_before: u64,
}

/// One record of a sample, with its fields.
pub struct SampleRow {
    pub record: Record,
    pub fields: Fields,
    /// Where the record starts. For a grid with a size line, that is above `record.line`.
    pub start: SamplePosition,
    pub end: SamplePosition,
}

/// A sample as one syntax splits it.
pub struct SplitSample {
    pub splitter: Splitter,
    pub rows: Vec<SampleRow>,
    /// Where the last record ends.
    pub end: SamplePosition,
    /// True if the rows are all that the input has.
    pub is_whole: bool,
}

impl SplitSample {
    /// Splits at most `max_rows` rows from `cursor` on. The empty rows of a table are left out.
    pub fn new(splitter: Splitter, mut cursor: Cursor<'_>, max_rows: usize) -> SplitSample {
        let is_table = splitter.syntax.is_delimited();
        let mut rows = Vec::new();
        let mut end = SamplePosition { offset: cursor.at, lines_before: cursor.line };
        let mut is_whole = false;
        // Once a cell has had several lines, one that the sample's end cuts off is no surprise.
        let mut has_long_cells = false;
        while rows.len() < max_rows {
            let mut fields = Fields::default();
            let is_cut_off = has_long_cells && splitter.next(&mut { cursor }, &mut fields).is_err();
            if is_cut_off {
                break;
            }
            let next = if is_table {
                next_table_record(&splitter, &mut cursor, &mut fields)
            } else {
                splitter.next(&mut cursor, &mut fields)
            };
            let Ok(next) = next else { break };
            let Some(record) = next else {
                is_whole = cursor.ending == Ending::Input;
                break;
            };
            let skipped_lines = text::count_line_ends(&cursor.bytes[end.offset..record.start]);
            let lines_before = end.lines_before + skipped_lines;
            let start = SamplePosition { offset: record.start, lines_before };
            end = SamplePosition { offset: cursor.at, lines_before: cursor.line };
            let is_sound_table_row = is_table && record.error.is_none();
            has_long_cells |= is_sound_table_row && cursor.line > record.line + 1;
            let is_empty =
                fields.filled_len() == 0 || (fields.len() == 1 && is_fence(fields.get(0)));
            if !(is_sound_table_row && is_empty) {
                rows.push(SampleRow { record, fields, start, end });
            }
        }
        SplitSample { splitter, rows, end, is_whole }
    }

    pub fn syntax(&self) -> &Syntax {
        &self.splitter.syntax
    }

    /// True if the rows from `first` on are free of errors and have one number of fields.
    /// Comments do not count.
    pub fn is_even_from(&self, first: usize) -> bool {
        let rows = self.rows.get(first..).unwrap_or_default();
        let width = usual_len(rows, Fields::len);
        rows.iter().all(|row| {
            let is_comment = row.fields.len() < width && row.fields.get(0).starts_with(b"#");
            row.record.error.is_none() && (row.fields.len() == width || is_comment)
        })
    }
}

/// Reads a table's next record, but lets one with an error take only its first line. An unclosed
/// quote must not hide the rows below it, or another syntax would win.
fn next_table_record(splitter: &Splitter, cursor: &mut Cursor<'_>, fields: &mut Fields) -> Next {
    let has_error = |next: &Next| matches!(next, Ok(Some(record)) if record.error.is_some());
    let start = *cursor;
    let mut next = splitter.next(cursor, fields);
    if next.is_err() && start.rest().len() > MAX_USUAL_ROW_LEN {
        let if_ended = splitter.next(&mut Cursor { ending: Ending::Boundary, ..start }, fields);
        if has_error(&if_ended) {
            next = if_ended;
        }
    }
    if has_error(&next) {
        *cursor = start;
        if cursor.line().is_err() {
            cursor.at = cursor.bytes.len();
        }
    }
    next
}

/// Returns the length that most of these rows have, as `len` measures it. The longest wins a tie.
pub fn usual_len(rows: &[SampleRow], len: impl Fn(&Fields) -> usize) -> usize {
    let mut lens: Vec<usize> = rows.iter().map(|row| len(&row.fields)).collect();
    lens.sort_unstable();
    lens.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

/// If the first line is Excel's `sep=;`, moves past it and returns the delimiter that it declares.
pub fn take_sep_line(cursor: &mut Cursor<'_>) -> Option<u8> {
    const PREFIX: &[u8] = b"sep=";
    let mut below = *cursor;
    let Ok(Some(line)) = below.line() else { return None };
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    match line.split_at_checked(PREFIX.len()) {
        Some((prefix, &[delimiter, ..])) if prefix.eq_ignore_ascii_case(PREFIX) => {
            *cursor = below;
            Some(delimiter)
        }
        _ => None,
    }
}

/// True if `text` starts with a brace and a quoted key.
pub fn opens_object(text: &[u8]) -> bool {
    let [b'{', rest @ ..] = text else { return false };
    matches!(rest.trim_ascii_start(), [b'"' | b'\'', ..])
}

pub fn opens_array_of_objects(text: &[u8]) -> bool {
    let [b'[', rest @ ..] = text else { return false };
    opens_object(rest.trim_ascii_start())
}

/// Returns the place below any opening comments and empty lines, where JSON would start.
pub fn below_comments(mut start: Cursor<'_>) -> Cursor<'_> {
    let mut cursor = start;
    while let Ok(Some(line)) = cursor.line() {
        let line = text::trim(line);
        let is_comment = matches!(line, [] | [b'#', ..] | [b'/', b'/', ..]) || is_fence(line);
        if !is_comment || starts_with_error_value(line) {
            break;
        }
        start = cursor;
    }
    start
}

/// Returns the place of the first JSON record, unless the text cannot have this framing.
pub fn json_start(sample: Cursor<'_>, framing: JsonFraming) -> Option<Cursor<'_>> {
    let mut start = below_comments(sample);
    if framing == JsonFraming::Array {
        let content = start.rest().trim_ascii_start();
        if !matches!(content, [b'[' | b'(', ..]) {
            return None;
        }
        start.advance_to(text::offset_in(start.bytes, content) + 1);
    }
    Some(start)
}
