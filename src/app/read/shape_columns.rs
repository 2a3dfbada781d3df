//! Columns that give each row's shape.

use super::records::Fields;
use crate::puzzle::board::Shape;
use crate::syntax::text;

/// The usual names for the two sides, the rows first.
const SIDE_NAMES: [[&[&str]; 2]; 2] = [
    [&["rows", "nrows", "nrow"], &["cols", "columns", "ncols", "ncol"]],
    [&["height"], &["width"]],
];
const SIZE_WORDS: &[&str] = &["size", "shape"];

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
        rows: impl Iterator<Item = &'a Fields> + Clone,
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
        rows.clone().any(|fields| size.shape(fields).is_some()).then_some(size)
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
