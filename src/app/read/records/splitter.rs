//! The syntaxes that an input can have, behind one way of reading them.

use super::cursor::{Cursor, last_line_end};
use super::delimited::{Dialect, Quotes};
use super::error::SyntaxError;
use super::fields::Fields;
use super::grid::GridRule;
use super::json::JsonFraming;
use super::record::{MAX_RECORD, Next, Record};
use super::{delimited, grid, json, labelled, lines, words};
use crate::puzzle::board::Shape;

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

    /// Tells whether each record is one line of plain text, whole or split at white space.
    pub fn is_plain_lines(&self) -> bool {
        matches!(self, Syntax::Lines | Syntax::Words | Syntax::Numbered { .. })
    }
}

/// Reads the records of one syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splitter {
    pub syntax: Syntax,
    /// Whether `#` is the blank, and so starts a comment only before prose.
    pub hash_is_blank: bool,
    /// Whether to take the `'` off cells that were marked as text for a spreadsheet.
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
            Syntax::Words => words::next(cursor, hash_is_blank, fields),
            Syntax::Numbered { lead, trail } => {
                words::next_numbered(cursor, hash_is_blank, lead, trail, fields)
            }
            Syntax::Delimited { delimiter, lists } => {
                let dialect =
                    Dialect { delimiter, lists, unmark: self.unmark, quotes: self.quotes };
                delimited::next(cursor, dialect, fields)
            }
            Syntax::Grid(GridRule::Labelled) => labelled::next(cursor, hash_is_blank, fields),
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

    /// Tells whether what follows a record can change how it is read, if its text has this shape.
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
