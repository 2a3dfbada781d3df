//! How messages refer to columns, and why the user's choice of columns can fail.

use std::fmt;

use crate::syntax::text::Excerpt;

/// Why a list of column names or numbers does not fit a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ColumnError {
    #[error("there is no column {number}; they run from 1 to {width}")]
    OutOfRange { number: u64, width: usize },
    #[error("there is no header to find {name} in; give a number")]
    NoHeader { name: Excerpt },
    #[error("there is no column {name} among {header}")]
    UnknownName { name: Excerpt, header: Excerpt },
    #[error("several columns are named {name}; give a number")]
    AmbiguousName { name: Excerpt },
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
