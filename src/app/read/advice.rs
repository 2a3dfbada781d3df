//! The errors and notes of reading boards, with the flags that can put them right.

use super::detect::Guess;
use super::error::{ColumnError, ColumnLabel, CountMismatch, LayoutError, RowCause};
use super::options::GoalError;
use super::records::SyntaxError;
use crate::app::diagnostic::Message;
use crate::puzzle::board::MAX_SIDE;

impl Message for RowCause {
    fn message(&self) -> String {
        match self {
            RowCause::WithExcerpt { cause, excerpt } => format!("{}: {excerpt}", cause.message()),
            RowCause::InGoal(cause) => format!("in the goal, {}", cause.message()),
            RowCause::InProse(cause) => cause.message(),
            RowCause::Syntax(error) => error.message(),
            RowCause::Cells(error) => error.message(),
            RowCause::Layout(error) => error.message(),
            RowCause::Count(mismatch) => mismatch.message(),
            RowCause::UnexpectedGoalKey(_) => format!("{self}; pass --goal to ignore it"),
            RowCause::UnpairedBoard => "with --pairs, the last board has no goal".to_owned(),
            RowCause::SpreadsheetError
            | RowCause::LabelWithoutPartner(_)
            | RowCause::Goal(_)
            | RowCause::MissingField(_)
            | RowCause::WrongSizeLine { .. }
            | RowCause::GoalOfOtherShape { .. } => self.to_string(),
        }
    }
}

impl Message for SyntaxError {
    fn message(&self) -> String {
        match self {
            SyntaxError::QuoteJoinsRows(_) => format!(
                "{self}; pass --no-quoting if they are rows, or --escape '\"' if they are one cell"
            ),
            SyntaxError::UnclosedQuote | SyntaxError::QuoteRunsIntoLaterRow => {
                format!("{self} (if quotes are ordinary characters here, pass --no-quoting)")
            }
            SyntaxError::FieldCount { has_escaped_quote: true, .. } => {
                format!("{self} (if a backslash escapes quotes, pass --escape '\\')")
            }
            _ => self.to_string(),
        }
    }
}

impl Message for LayoutError {
    fn message(&self) -> String {
        match self {
            LayoutError::AmbiguousSyntax => format!("{self}; pass --select, --delimiter or --size"),
            LayoutError::AmbiguousHeader => format!("{self}; pass --headers or --no-headers"),
            LayoutError::SeveralBoardColumns(_) => format!(
                "{self}; pass --select for the one to solve, and --goal-column if another is its \
                 goal"
            ),
            LayoutError::SeveralGoalColumns(_) => format!("{self}; pass --goal-column"),
            LayoutError::NoBoardColumn | LayoutError::NoBoardField => {
                format!("{self}; name it with --select")
            }
            LayoutError::SeveralNestedValues => self.to_string(),
            LayoutError::BoardSelection(error) => format!("--select: {}", error.message()),
            LayoutError::GoalSelection(error) => format!("--goal-column: {}", error.message()),
        }
    }
}

impl Message for CountMismatch {
    fn message(&self) -> String {
        let &CountMismatch { stated, rows, pairs } = self;
        if !pairs && Some(rows) == stated.checked_mul(2) {
            format!("{self}; if each is followed by its goal, pass --pairs")
        } else if (2..=MAX_SIDE as u64).contains(&stated) {
            format!("{self}; if it is their size, pass --size {stated}x{stated}")
        } else if stated == 0 {
            format!("{self}; if it is a column's name, pass --headers")
        } else {
            self.to_string()
        }
    }
}

impl Message for ColumnError {
    fn message(&self) -> String {
        match self {
            ColumnError::NoHeader { .. } => format!("{self}, or pass --headers"),
            _ => self.to_string(),
        }
    }
}

impl Message for Guess {
    fn message(&self) -> String {
        match self {
            Guess::TitlesSkipped { first } => {
                format!("skipping what stands above the boards, from {first}")
            }
            Guess::CountingRowIsBoard => {
                "reading this row as a board; if it names the columns, pass --headers".to_owned()
            }
            Guess::HashStartsComment => {
                "reading \"#\" as the start of a comment; if it is the blank, pass --blank '#'"
                    .to_owned()
            }
            Guess::LetterIsBlank(letter) => format!("reading \"{letter}\" as the blank"),
            Guess::HighestNumberIsBlank => "reading the highest number as the blank".to_owned(),
            Guess::BoardColumns { columns, possible_goals } => {
                let mut note = format!("reading boards from {columns} (--select changes that)");
                if let Some(other) = possible_goals {
                    note += &format!("; if {other} has their goals, pass --goal-column");
                }
                note
            }
            Guess::GoalColumns(columns) => {
                format!("reading each row's goal from {columns} (--goal overrides it)")
            }
            Guess::OccasionalGoals(columns) => format!(
                "reading a row's goal from {} where it has one; empty cells take the default goal",
                ColumnLabel::join(columns, " or ")
            ),
            Guess::ShapeColumns(columns) => format!(
                "reading each board's shape from {} (--size overrides it)",
                ColumnLabel::join(columns, " and ")
            ),
            Guess::SlashesMakeAColumn => {
                "reading a/b/c/d as one column; if it is a square, pass --size 2x2".to_owned()
            }
            Guess::BackslashEscapes => {
                "reading \\\" as a quote inside a cell (--escape changes that)".to_owned()
            }
            Guess::GoalLabelUnused => {
                "this is labelled as a goal, but is not used as one; pass it with --goal".to_owned()
            }
            Guess::LabelledPairs => {
                "solving each start for the goal that is labelled beside it".to_owned()
            }
            Guess::GoalColumnsOverridden(columns) => {
                format!("--goal overrides the goals in {}", ColumnLabel::join(columns, " and "))
            }
            Guess::ColumnsReordered(columns) => format!(
                "taking {columns} in the order of the numbers in their names (--select changes \
                 that)"
            ),
        }
    }
}

impl Message for GoalError {
    fn message(&self) -> String {
        self.to_string()
    }
}
