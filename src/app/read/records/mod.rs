//! Splits bytes into records and records into fields, by the `Splitter` of one `Syntax`.
//!
//! No syntax keeps state from one record to the next, so input can be cut at any record's end and
//! the parts read independently.

mod csv_reader;
mod cursor;
mod delimited;
mod grid;
mod json;
mod lines;
mod record;

pub use cursor::{Cursor, Ending, Incomplete};
pub use delimited::Quotes;
pub use grid::{GridRule, Label};
pub use json::{
    JsonFraming, Member, Members, elements_of, is_object, leading_elements, nested_value, value_len,
};
pub use lines::next_line;
pub use record::{FieldKind, Fields, MAX_RECORD, Next, Record, RecordError, Role, SyntaxError};

use crate::puzzle::board::Shape;
use cursor::last_line_end;
use delimited::Dialect;

/// How an input is divided into records and fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Each line is one field.
    Lines,
    /// Each word of a line is a field.
    Words,
    /// The first `lead` and last `trail` words of a line are fields, and what lies between is one.
    Numbered { lead: usize, trail: usize },
    /// CSV and its relatives. With `lists`, a delimiter inside brackets does not split.
    Delimited { delimiter: u8, lists: bool },
    /// Several lines are one field.
    Grid(GridRule),
    /// Each of `keys` is a field. With no keys, the whole value is one.
    Json { framing: JsonFraming, keys: Vec<String> },
}

impl Syntax {
    pub fn is_delimited(&self) -> bool {
        matches!(self, Syntax::Delimited { .. })
    }

    pub fn is_grid(&self) -> bool {
        matches!(self, Syntax::Grid(_))
    }

    pub fn is_json(&self) -> bool {
        matches!(self, Syntax::Json { .. })
    }

    /// True if each record is one line of plain text, whole or split at white space.
    pub fn is_plain_lines(&self) -> bool {
        matches!(self, Syntax::Lines | Syntax::Words | Syntax::Numbered { .. })
    }
}

/// A reader of the records of one syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splitter {
    pub syntax: Syntax,
    /// True if `#` is the blank, and so starts a comment only before prose.
    pub hash_is_blank: bool,
    /// True if the `'` is taken off cells that were marked as text for a spreadsheet.
    pub unmark: bool,
    /// What quotes mean in a delimited file.
    pub quotes: Quotes,
    /// The shapes of the first grids, by which a last one that is cut short is known.
    pub usual_shapes: Vec<Shape>,
}

impl Splitter {
    /// Reads the next record into `fields`. Syntaxes of plain lines and grids pass over empty lines
    /// and comments, while in a delimited file those are records too.
    pub fn next(&self, cursor: &mut Cursor<'_>, fields: &mut Fields) -> Next {
        fields.clear();
        let hash_is_blank = self.hash_is_blank;
        let next = match self.syntax {
            Syntax::Lines => lines::next(cursor, hash_is_blank, fields),
            Syntax::Words => lines::next_words(cursor, hash_is_blank, fields),
            Syntax::Numbered { lead, trail } => {
                lines::next_numbered(cursor, hash_is_blank, lead, trail, fields)
            }
            Syntax::Delimited { delimiter, lists } => {
                let dialect =
                    Dialect { delimiter, lists, unmark: self.unmark, quotes: self.quotes };
                delimited::next(cursor, dialect, fields)
            }
            Syntax::Grid(GridRule::Labelled) => grid::next_labelled(cursor, hash_is_blank, fields),
            Syntax::Grid(rule) => {
                grid::next(cursor, rule, hash_is_blank, &self.usual_shapes, fields)
            }
            Syntax::Json { framing, ref keys } => json::next(cursor, framing, keys, fields),
        };
        let Some(mut record) = next? else { return Ok(None) };
        let text = &cursor.bytes[record.start..cursor.at];
        if text.len() > MAX_RECORD && text.trim_ascii_end().len() > MAX_RECORD {
            self.refuse_long_record(&mut record);
        }
        Ok(Some(record))
    }

    fn refuse_long_record(&self, record: &mut Record) {
        match &mut record.error {
            // Deep nesting is the better explanation, as it is what made the record long.
            Some(error) if error.cause == SyntaxError::JsonTooDeep => error.fatal = true,
            _ => record.set_fatal_error(self.too_long(), None),
        }
    }

    /// True if what follows a record can change how it is read, if its text has this shape.
    pub fn looks_past(&self, shape: Shape) -> bool {
        self.syntax == Syntax::Grid(GridRule::Labelled)
            || grid::shape_if_cut_short(shape.rows(), shape.cols(), &self.usual_shapes).is_some()
    }

    /// Returns the error for a record of more than [`MAX_RECORD`] bytes.
    pub fn too_long(&self) -> SyntaxError {
        if self.syntax.is_delimited() {
            SyntaxError::DelimitedTooLong
        } else {
            SyntaxError::TooLong
        }
    }

    /// Returns the end of the last whole record, or 0 if there is none. Returns `None` for the
    /// syntaxes in which only splitting every record can find it.
    pub fn quick_cut(&self, bytes: &[u8]) -> Option<usize> {
        match self.syntax {
            Syntax::Delimited { delimiter, lists: false } => {
                Some(delimited::last_record_end(bytes, delimiter, self.quotes))
            }
            Syntax::Lines
            | Syntax::Words
            | Syntax::Numbered { .. }
            | Syntax::Json { framing: JsonFraming::Lines, .. } => {
                Some(last_line_end(bytes, 0..bytes.len()).unwrap_or(0))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn splitter(syntax: Syntax) -> Splitter {
        Splitter {
            syntax,
            hash_is_blank: false,
            unmark: false,
            quotes: Quotes::Doubled,
            usual_shapes: Vec::new(),
        }
    }

    /// Shows a record as its line, its fields, and its label, size and error if it has them.
    fn shown(record: &Record, fields: &Fields) -> String {
        let fields: Vec<_> = fields.iter().map(String::from_utf8_lossy).collect();
        let role = record.role.map(|role| format!(" ({role:?})"));
        let size = record.size.map(|size| format!(" ({size})"));
        let error = record
            .error
            .as_ref()
            .map(|error| format!(" ({}{})", if error.fatal { "fatal: " } else { "" }, error.cause));
        let remarks: String = [role, size, error].into_iter().flatten().collect();
        format!("{}: {}{remarks}", record.line + 1, fields.join("|"))
    }

    /// Appends the whole records of `bytes`, which have `line` lines above them. Returns the cursor
    /// after the last, and whether the splitter then asked for more bytes.
    fn read<'a>(
        splitter: &Splitter,
        bytes: &'a [u8],
        line: u64,
        ending: Ending,
        records: &mut Vec<String>,
    ) -> (Cursor<'a>, bool) {
        let mut cursor = Cursor { line, ..Cursor::new(bytes, ending) };
        let mut fields = Fields::default();
        loop {
            let before = cursor;
            match splitter.next(&mut cursor, &mut fields) {
                Ok(Some(record)) => records.push(shown(&record, &fields)),
                end => return (before, end.is_err()),
            }
        }
    }

    /// Asserts that `input` has the `expected` records, whole and when it is cut at any byte.
    #[track_caller]
    pub fn assert_records(splitter: &Splitter, input: &str, expected: &[&str]) {
        let input = input.as_bytes();
        let mut whole = Vec::new();
        assert!(!read(splitter, input, 0, Ending::Input, &mut whole).1);
        assert_eq!(whole, expected);
        for cut in 0..=input.len() {
            let mut records = Vec::new();
            let (after, is_incomplete) =
                read(splitter, &input[..cut], 0, Ending::Open, &mut records);
            assert!(is_incomplete, "cut at {cut}");
            read(splitter, &input[after.at..], after.line, Ending::Input, &mut records);
            assert_eq!(records, expected, "cut at {cut}");

            if let Some(end) = splitter.quick_cut(&input[..cut]) {
                assert!(end >= after.at, "the quick cut before {cut} leaves out a whole record");
                let (first, rest) = input.split_at(end);
                let mut records = Vec::new();
                read(splitter, first, 0, Ending::Boundary, &mut records);
                read(
                    splitter,
                    rest,
                    crate::syntax::text::count_line_ends(first),
                    Ending::Input,
                    &mut records,
                );
                assert_eq!(records, expected, "quick cut before {cut}");
            }
        }
    }

    #[test]
    fn a_record_may_have_the_greatest_length_and_no_more() {
        for (len, expected) in [(MAX_RECORD, None), (MAX_RECORD + 1, Some(SyntaxError::TooLong))] {
            let input = "1".repeat(len) + "\r\n";
            let mut cursor = Cursor::new(input.as_bytes(), Ending::Input);
            let next = splitter(Syntax::Lines).next(&mut cursor, &mut Fields::default());
            let record = next.unwrap().unwrap();
            assert_eq!(record.fatal_error().map(|error| error.cause.clone()), expected);
        }
    }
}
