//! What a column's name tells of its content: boards, goals, answers, ids or shapes.

use super::records::Fields;
use crate::puzzle::board::Shape;
use crate::syntax::text;

/// The words in the name of a column or key that holds boards.
pub const BOARD_WORDS: &[&str] =
    &["board", "puzzle", "state", "start", "init", "initial", "input", "scramble"];
/// The words in the name of a column or key that holds goals.
pub const GOAL_WORDS: &[&str] = &["goal", "target", "end", "final"];
/// The words in the name of a column or key that holds answers.
pub const ANSWER_WORDS: &[&str] = &[
    "moves", "expected", "answer", "depth", "optimal", "distance", "steps", "cost", "length",
    "path", "solution",
];

// The three lists for ids differ on purpose, since a match costs more in some places than in others.

/// The words in the name of a column or key that holds ids. A match is one sign among several.
pub const ID_WORDS: &[&str] = &["id", "index", "name", "label"];
/// The words of a JSON key whose numbers from 0 or 1 upwards are no board. A match rules the member
/// out, so `name` and `label`, which may hold a board, are not among them.
pub const COUNTER_WORDS: &[&str] = &["id", "ids", "index"];
/// The names of a column that tells which board an answer is for. Only a whole name matches, since
/// `no`, `case` and `key` are common as words.
pub const KEY_NAMES: &[&str] = &["id", "case", "name", "no", "index", "key"];

/// Text with more words than this is a sentence and not a name.
const MAX_NAME_WORDS: usize = 3;

/// True if `text` could be the name of a column of boards.
pub fn is_board_name(text: &[u8]) -> bool {
    text::has_word(text, BOARD_WORDS)
        && text.split(u8::is_ascii_whitespace).count() <= MAX_NAME_WORDS
}

/// True if `text` is a usual name for a column, and not a value such as `no solution`.
pub fn is_known_name(text: &[u8]) -> bool {
    let is_value = text.iter().any(u8::is_ascii_digit) || text::has_word(text, &["no", "not"]);
    !is_value
        && [BOARD_WORDS, ANSWER_WORDS, ID_WORDS].iter().any(|words| text::has_word(text, words))
}

/// The usual names for the two sides, the rows first.
const SIDE_NAMES: [[&[&str]; 2]; 2] = [
    [&["rows", "nrows", "nrow"], &["cols", "columns", "ncols", "ncol"]],
    [&["height"], &["width"]],
];
const SIZE_WORDS: &[&str] = &["size", "shape"];

/// The columns that give each row's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeColumns {
    /// One column has the number of rows, and another that of columns.
    Sides { rows: usize, cols: usize },
    /// One column has both, as in `2x3`.
    Size(usize),
}

impl ShapeColumns {
    /// Finds such columns by their names. `rows` are the first few, of which one must show that a
    /// single column holds shapes.
    pub fn find<'a>(
        names: &[Vec<u8>],
        mut rows: impl Iterator<Item = &'a Fields>,
    ) -> Option<ShapeColumns> {
        let named = |words: &[&str]| names.iter().position(|name| text::has_word(name, words));
        for [row_words, col_words] in SIDE_NAMES {
            if let (Some(rows), Some(cols)) = (named(row_words), named(col_words))
                && rows != cols
            {
                return Some(ShapeColumns::Sides { rows, cols });
            }
        }
        let size = ShapeColumns::Size(named(SIZE_WORDS)?);
        rows.any(|fields| size.shape(fields).is_some()).then_some(size)
    }

    pub fn columns(self) -> [usize; 2] {
        match self {
            ShapeColumns::Sides { rows, cols } => [rows, cols],
            ShapeColumns::Size(column) => [column, column],
        }
    }

    /// Returns the shape that a row states, if it states one.
    pub fn shape(self, fields: &Fields) -> Option<Shape> {
        let (rows, cols) = match self {
            ShapeColumns::Sides { rows, cols } => (fields.get(rows), fields.get(cols)),
            ShapeColumns::Size(column) => {
                let size = fields.get(column);
                let cross = size.iter().position(|byte| b"xX*".contains(byte))?;
                (&size[..cross], &size[cross + 1..])
            }
        };
        Shape::new(side(rows)?, side(cols)?).ok()
    }
}

fn side(field: &[u8]) -> Option<usize> {
    let field = text::trim(field);
    text::unsigned(field.strip_suffix(b".0").unwrap_or(field))?.try_into().ok()
}
