//! The columns of the best parse, with the names that the input gives them.

use super::parse::CandidateParse;
use crate::app::read::error::ColumnLabel;
use crate::syntax::cells::Token;
use crate::syntax::text;
use crate::syntax::text::Excerpt;

#[derive(Clone, Copy)]
pub struct NamedColumns<'a> {
    pub parse: &'a CandidateParse,
    pub names: Option<&'a [Vec<u8>]>,
    pub width: usize,
}

impl NamedColumns<'_> {
    /// Tells whether the names of these columns differ only in their digits, as `c0` and `c1` do.
    pub fn share_a_stem(&self, columns: &[usize]) -> bool {
        let stem = |column: usize| self.name(column).iter().filter(|byte| !byte.is_ascii_digit());
        columns.iter().all(|&column| stem(column).eq(stem(columns[0])))
    }

    /// Returns a column's name, which is empty if the input gives it none.
    pub fn name(&self, column: usize) -> &[u8] {
        self.names.unwrap_or_default().get(column).map_or(&[], Vec::as_slice)
    }

    pub fn is_named(&self, column: usize, words: &[&str]) -> bool {
        text::has_word(self.name(column), words)
    }

    pub fn label(&self, columns: &[usize]) -> ColumnLabel {
        match *columns {
            [first, .., last] => ColumnLabel::Range { first: first + 1, last: last + 1 },
            _ => match self.name(columns[0]) {
                [] => ColumnLabel::Number(columns[0] + 1),
                name => ColumnLabel::Name(Excerpt::new(name)),
            },
        }
    }

    /// Tells whether most rows have nothing in these columns, or only a word such as `NA` or `null`.
    pub fn is_mostly_empty(&self, columns: &[usize]) -> bool {
        let is_missing = |field: &[u8]| {
            !field.iter().any(u8::is_ascii_digit) && Token::of(field, None) == Token::ZERO
        };
        let body = self.parse.body();
        let empty_rows = body.iter().filter(|row| {
            columns.iter().all(|&column| is_missing(text::trim(row.fields.get(column))))
        });
        2 * empty_rows.count() > body.len()
    }
}
