//! Columns as the user selects them (`3`, `board`, `2-10`, `c0-c8`, `1,4-6`, `"0"`), and as
//! messages refer to them.

use std::borrow::Cow;
use std::fmt;

use super::records::{FieldKind, Fields, nested_value};
use crate::app::diagnostic::Message;
use crate::syntax::text::{self, Excerpt};

/// Returns the columns that `spec` names, counted from 0, in a table of `width` columns.
///
/// Bare digits are a position, an exact name wins over a list or a range, and a name in double
/// quotes is always a name.
pub fn select_columns(
    spec: &str,
    names: Option<&[Vec<u8>]>,
    width: usize,
) -> Result<Vec<usize>, ColumnError> {
    let finder = ColumnFinder { names: names.unwrap_or_default(), width };
    if let Ok(column) = finder.column(spec) {
        return Ok(vec![column]);
    }
    let mut in_quotes = false;
    let ends_part = |c: char| {
        in_quotes ^= c == '"';
        c == ',' && !in_quotes
    };
    let mut columns = Vec::new();
    for part in spec.split(ends_part) {
        match finder.column(part) {
            Ok(column) => columns.push(column),
            Err(not_a_column) => match finder.range(part)? {
                Some(range) => columns.extend(range),
                None => return Err(not_a_column),
            },
        }
    }
    Ok(columns)
}

/// A column, or a value inside the JSON in one, such as `choices.0.text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldPath {
    pub column: usize,
    /// The keys and array indices that lead into the column's value.
    pub keys: Vec<String>,
}

impl FieldPath {
    pub fn whole(column: usize) -> FieldPath {
        FieldPath { column, keys: Vec::new() }
    }

    /// Returns the columns that `spec` names, or else the nested values.
    pub fn select(spec: &str, names: &[Vec<u8>]) -> Result<Vec<FieldPath>, ColumnError> {
        let columns = |spec| select_columns(spec, Some(names), names.len());
        let error = match columns(spec) {
            Ok(columns) => return Ok(columns.into_iter().map(FieldPath::whole).collect()),
            Err(error) => error,
        };
        if spec.contains(',') {
            let parts = spec.split(',').map(|part| FieldPath::select(part, names));
            return Ok(parts.collect::<Result<Vec<_>, _>>()?.concat());
        }
        // A column's own name may have dots in it.
        let nested = spec.rmatch_indices('.').find_map(|(dot, _)| {
            let &[column] = &columns(&spec[..dot]).ok()?[..] else { return None };
            Some(FieldPath {
                column,
                keys: spec[dot + 1..].split('.').map(str::to_owned).collect(),
            })
        });
        nested.map(|nested| vec![nested]).ok_or(error)
    }

    pub fn name(&self, names: &[Vec<u8>]) -> Vec<u8> {
        let keys = self.keys.iter().map(String::as_bytes);
        Vec::from_iter([&names[self.column][..]].into_iter().chain(keys)).join(&b'.')
    }

    /// Returns its text in a row, in which `null` is empty. There is none if the way to it ends early.
    #[inline]
    pub fn get<'a>(&self, fields: &'a Fields) -> Option<Cow<'a, [u8]>> {
        let text = match (fields.kind(self.column), fields.get(self.column)) {
            (FieldKind::Absent, _) | (FieldKind::Json, b"null") => b"",
            (_, text) => text,
        };
        if self.keys.is_empty() {
            return Some(Cow::Borrowed(text));
        }
        nested_value(text.trim_ascii(), &self.keys).filter(|value| **value != *b"null")
    }

    /// Returns its text for a report, which copies a whole column as it stands.
    pub fn kept<'a>(&self, fields: &'a Fields) -> Cow<'a, [u8]> {
        match self.keys[..] {
            [] => Cow::Borrowed(fields.get(self.column)),
            _ => self.get(fields).unwrap_or_default(),
        }
    }
}

struct ColumnFinder<'a> {
    names: &'a [Vec<u8>],
    width: usize,
}

impl ColumnFinder<'_> {
    fn column(&self, spec: &str) -> Result<usize, ColumnError> {
        let spec = spec.trim().as_bytes();
        if let Some(number) = text::unsigned(spec) {
            if !(1..=self.width as u64).contains(&number) {
                return Err(ColumnError::OutOfRange { number, width: self.width });
            }
            return Ok(number as usize - 1);
        }
        let name = if let [b'"', quoted @ .., b'"'] = spec { quoted } else { spec };
        let mut found = self.columns_where(|known| known == name);
        if found.is_empty() {
            found = self.columns_where(|known| known.eq_ignore_ascii_case(name));
        }
        let name = Excerpt::new(name);
        match found[..] {
            [column] => Ok(column),
            [] if self.names.is_empty() => Err(ColumnError::NoHeader { name }),
            [] => {
                let header = Excerpt::new(&self.names.join(&b','));
                Err(ColumnError::UnknownName { name, header })
            }
            _ => Err(ColumnError::AmbiguousName { name }),
        }
    }

    fn columns_where(&self, name_matches: impl Fn(&[u8]) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|&column| name_matches(&self.names[column])).collect()
    }

    /// Returns the columns of a range, or `None` if no dash splits `spec` into two ends. An end
    /// that is left out is the table's edge.
    fn range(&self, spec: &str) -> Result<Option<Vec<usize>>, ColumnError> {
        for (dash, _) in spec.match_indices('-') {
            let from = &spec[..dash];
            let to = &spec[dash + 1..];
            if !self.is_range_end(from) || !self.is_range_end(to) {
                continue;
            }
            let first = if from.is_empty() { 0 } else { self.column(from)? };
            let last = if to.is_empty() { self.width - 1 } else { self.column(to)? };
            if first <= last {
                return Ok(Some((first..=last).collect()));
            }
            return Ok(Some((last..=first).rev().collect()));
        }
        Ok(None)
    }

    /// True if `spec` can end a range. Any number can, so that one out of range gets its own error.
    fn is_range_end(&self, spec: &str) -> bool {
        spec.is_empty() || text::unsigned(spec.as_bytes()).is_some() || self.column(spec).is_ok()
    }
}

/// Why a list of column names or numbers does not fit a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ColumnError {
    #[error("there is no column {number}; they run from 1 to {width}")]
    OutOfRange { number: u64, width: usize },
    #[error("there is no header to find {name} in; give a number")]
    NoHeader { name: Excerpt },
    #[error("there is no column {name} among {header}")]
    UnknownName { name: Excerpt, header: Excerpt },
    #[error("none of the first rows has a value at {name}; the first has {value}")]
    NoNestedValue { name: Excerpt, value: Excerpt },
    #[error("several columns are named {name}; give a number")]
    AmbiguousName { name: Excerpt },
}

impl Message for ColumnError {
    fn message(&self) -> String {
        match self {
            ColumnError::NoHeader { .. } => format!("{self}, or pass --headers"),
            _ => self.to_string(),
        }
    }
}

/// The column or columns of one board, as a message refers to them. Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnLabel {
    Name(Excerpt),
    Number(usize),
    Range { first: usize, last: usize },
}

impl ColumnLabel {
    /// Lists several labels, with `separator` between them.
    pub fn join(labels: &[ColumnLabel], separator: &str) -> String {
        labels.iter().map(ColumnLabel::to_string).collect::<Vec<_>>().join(separator)
    }
}

impl fmt::Display for ColumnLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ColumnLabel::Name(name) => write!(f, "column {name}"),
            ColumnLabel::Number(number) => write!(f, "column {number}"),
            ColumnLabel::Range { first, last } => write!(f, "columns {first}-{last}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_positions_and_names_win_over_ranges() {
        let names = ["2", "a", "b", "a-b", "x,y"].map(|name| name.as_bytes().to_vec());
        for (spec, expected) in [
            ("2", &[1][..]),
            ("\"2\"", &[0]),
            ("a-b", &[3]),
            ("\"a\"-\"b\"", &[1, 2]),
            ("x,y", &[4]),
            ("1,3-4", &[0, 2, 3]),
            ("4-", &[3, 4]),
            ("3-1", &[2, 1, 0]),
            ("B", &[2]),
        ] {
            assert_eq!(select_columns(spec, Some(&names), 5).as_deref(), Ok(expected), "{spec}");
        }
        for spec in ["0", "6", "2-6", "nothing", ""] {
            assert!(select_columns(spec, Some(&names), 5).is_err(), "{spec}");
        }
    }
}
