use crate::app::diagnostic::Message;
use crate::app::read::detect::ColumnError;

/// Why the answers in a file could not be found.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AnswerFileError {
    #[error("the column of answers: {0}")]
    AnswerColumn(ColumnError),
    #[error("the column of keys: {0}")]
    KeyColumn(ColumnError),
    #[error("a column to keep: {0}")]
    KeptColumn(ColumnError),
    /// It holds an excerpt of each column's name.
    #[error("the answers could be in {}", .0.join(" or "))]
    SeveralColumns(Vec<String>),
    #[error("no column holds answers")]
    NoColumn,
    #[error("pairs of boards leave no column for answers")]
    NoColumnBesidePairs,
    #[error("a key needs a table, and this has one column")]
    KeyWithoutTable,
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
            AnswerFileError::TooLong => self.to_string(),
        }
    }
}
