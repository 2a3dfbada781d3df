//! What can stop the answers from being asked for.

use crate::app::diagnostic::Message;
use crate::app::io::FileCause;

/// Why the answers cannot be asked for. Each `String` is a file's name or an excerpt of the user's
/// text.
#[derive(Debug, thiserror::Error)]
pub enum AskingError {
    #[error("duplicate key {0}")]
    DuplicateKey(String),
    #[error("the columns to keep are not those of {first_file}")]
    KeptColumnsDiffer { first_file: String },
    #[error("the program could not be started: {0}")]
    CannotRun(FileCause),
}

impl Message for AskingError {
    fn message(&self) -> String {
        match self {
            AskingError::DuplicateKey(_) => {
                format!("{self}: --key needs a column that tells the boards apart")
            }
            _ => self.to_string(),
        }
    }
}
