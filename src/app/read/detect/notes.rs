//! The guesses of detection that the user should hear of.

use crate::app::diagnostic::Message;
use crate::app::read::select::ColumnLabel;
use crate::syntax::text::Excerpt;

/// A guess, with its place in the input.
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
    /// One member of a JSON object is read, and this other one holds boards too.
    OtherMemberUnused(Excerpt),
    /// The user's expression matches nothing.
    NothingExtracted,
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
            Guess::OtherMemberUnused(name) => {
                format!(
                    "not reading {name}, which holds boards too; --select {name} reads it instead"
                )
            }
            Guess::NothingExtracted => "--extract matches nothing here".to_owned(),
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
