//! The guesses of detection that the user should hear of.

use crate::app::read::error::ColumnLabel;
use crate::syntax::text::Excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayoutNote {
    /// The line that the guess is about, counted from 1, unless it is about the whole input.
    pub line: Option<u64>,
    pub guess: Guess,
}

impl From<Guess> for LayoutNote {
    fn from(guess: Guess) -> LayoutNote {
        LayoutNote { line: None, guess }
    }
}

/// Something that detection decided, and that the user may have meant otherwise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guess {
    /// The lines above the boards, from `first` on, are titles.
    TitlesSkipped { first: Excerpt },
    /// A first row that runs `0,1,2,…` is a board and not a header.
    CountingRowIsBoard,
    /// `#` starts a comment, although some lines would be boards if it were the blank.
    HashStartsComment,
    /// This letter is the blank.
    LetterIsBlank(char),
    /// The highest number on each board is the blank.
    HighestNumberIsBlank,
    /// The boards are in `columns`. `possible_goals` holds boards too, which are not used.
    BoardColumns { columns: ColumnLabel, possible_goals: Option<ColumnLabel> },
    /// Each row's goal is in these columns.
    GoalColumns(ColumnLabel),
    /// These columns are named as goals but are mostly empty.
    OccasionalGoals(Vec<ColumnLabel>),
    /// These columns give shapes that are not square.
    ShapeColumns(Vec<ColumnLabel>),
    /// Four cells with a slash between each two are one column.
    SlashesMakeAColumn,
    /// A backslash escapes the quotes inside a cell.
    BackslashEscapes,
    /// A line is labelled as the goal, but no start is paired with it.
    GoalLabelUnused,
    /// Labels pair each start with a goal.
    LabelledPairs,
    /// These columns hold goals, but the goal that the user gave is used.
    GoalColumnsOverridden(Vec<ColumnLabel>),
    /// These columns are read in the order of the numbers in their names.
    ColumnsReordered(ColumnLabel),
}
