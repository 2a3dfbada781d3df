//! The errors and the notes of reading a file of answers.

use crate::app::diagnostic::Message;
use crate::app::read::detect::ColumnError;
use crate::syntax::text::counted;

/// Why the answers in a file could not be found.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AnswerFileError {
    #[error("the column of answers: {0}")]
    AnswerColumn(ColumnError),
    #[error("the column of keys: {0}")]
    KeyColumn(ColumnError),
    #[error("a column to keep: {0}")]
    KeptColumn(ColumnError),
    /// The columns that could hold them, each by an excerpt of its name.
    #[error("the answers could be in {}", .0.join(" or "))]
    SeveralColumns(Vec<String>),
    #[error("no column holds answers")]
    NoColumn,
    #[error("pairs of boards leave no column for answers")]
    NoColumnBesidePairs,
    #[error("a key needs a table, and this has one column")]
    KeyWithoutTable,
    #[error(
        "these answers show boards, which can be followed only from the boards that were asked"
    )]
    NeedsBoards,
    #[error("the record is longer than the limit, 1 MiB")]
    TooLong,
}

impl Message for AnswerFileError {
    fn message(&self) -> String {
        match self {
            AnswerFileError::AnswerColumn(cause) => format!("--answer-column: {}", cause.message()),
            AnswerFileError::KeyColumn(cause) => format!("--key: {}", cause.message()),
            AnswerFileError::KeptColumn(cause) => format!("--keep: {}", cause.message()),
            AnswerFileError::SeveralColumns(_) => {
                format!("{self}; pass --answer-column or --extract")
            }
            AnswerFileError::NoColumn => format!("{self}; name it with --answer-column"),
            AnswerFileError::NoColumnBesidePairs => "--pairs leaves no column for answers".into(),
            AnswerFileError::KeyWithoutTable => {
                "--key needs a table, and this has one column".into()
            }
            AnswerFileError::NeedsBoards => format!("{self}; pass their file with --boards"),
            AnswerFileError::TooLong => self.to_string(),
        }
    }
}

/// Something that the user should know about how answers were read. Each `String` is an excerpt of
/// a column's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnswerNote {
    /// Some lines state nothing, and were passed over.
    Skipped {
        lines: u64,
        first: u64,
    },
    /// Answers are lacking, and nothing says which.
    Unplaced,
    /// The labels are all equal, or number the boards from something else than 1.
    OtherNumbering,
    /// The columns that are checked, and the others whose cells read as answers.
    CheckedColumns {
        checked: Vec<String>,
        unchecked: Vec<String>,
    },
    PairedById(String),
    /// Both files have this column of ids, but its values do not match up.
    IdsDiffer(String),
}

impl Message for AnswerNote {
    fn message(&self) -> String {
        match self {
            AnswerNote::Skipped { lines, first } => {
                format!(
                    "skipped {} of other text; the first is line {first}",
                    counted(*lines, "line")
                )
            }
            AnswerNote::Unplaced => {
                "there are fewer answers than boards, so the answers could not be placed; \
                 they are paired in order, and need labels such as \"Case 3:\""
                    .into()
            }
            AnswerNote::OtherNumbering => {
                "the labels do not number the boards from 1; pairing the answers by position".into()
            }
            AnswerNote::CheckedColumns { checked, unchecked } => {
                let noun = if checked.len() == 1 { "column" } else { "columns" };
                let mut note = format!(
                    "checking {noun} {} (--answer-column changes that)",
                    checked.join(" and ")
                );
                if !unchecked.is_empty() {
                    note += &format!(
                        "; not checking {}, which could hold answers too",
                        unchecked.join(" or ")
                    );
                }
                note
            }
            AnswerNote::PairedById(name) => format!("pairing rows by column {name}"),
            AnswerNote::IdsDiffer(name) => format!(
                "the ids in column {name} do not match the boards' one to one; pairing rows by position (--key pairs by a column)"
            ),
        }
    }
}

/// Counts some more lines of other text, of which the first is `line`.
pub fn note_skipped(more: u64, line: u32, notes: &mut Vec<AnswerNote>) {
    match notes.iter_mut().find(|note| matches!(note, AnswerNote::Skipped { .. })) {
        Some(AnswerNote::Skipped { lines, .. }) => *lines += more,
        _ => notes.push(AnswerNote::Skipped { lines: more, first: line.into() }),
    }
}
