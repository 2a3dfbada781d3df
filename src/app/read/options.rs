//! What the user has said about the input.

use encoding_rs::Encoding;
use regex::bytes::Regex;

use super::records::Quotes;
use crate::app::diagnostic::Message;
use crate::puzzle::board::{Board, BoardError, CellOrder, Goal, Shape};
use crate::syntax::cells::{Cells, CellsError, Spelling};

/// The family of syntaxes that detection may choose from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputKind {
    #[default]
    Auto,
    Lines,
    Csv,
    Jsonl,
    Json,
    Grid,
}

/// What the user has said about a row of column names above the boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HeaderChoice {
    #[default]
    Detect,
    Present,
    Absent,
}

/// What the user has said about the input. Detection fills in the rest.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The goal of every board. It overrides a column of goals that detection finds.
    pub goal: Option<GoalOption>,
    /// The size that every board must have.
    pub size: Option<Shape>,
    /// A symbol for the blank, besides the usual ones.
    pub blank: Option<Vec<u8>>,
    /// The names or numbers of the columns that hold the board.
    pub select: Option<String>,
    /// The names or numbers of the columns that hold the goal.
    pub goal_column: Option<String>,
    /// True if each board is followed by its goal, as a record of its own.
    pub pairs: bool,
    pub order: Option<CellOrder>,
    pub kind: InputKind,
    pub delimiter: Option<u8>,
    pub quotes: Option<Quotes>,
    pub headers: HeaderChoice,
    pub encoding: Option<&'static Encoding>,
    /// The name of the workbook's sheet that holds the boards.
    pub sheet: Option<String>,
    /// True if the first record settles the layout, and each row is taken as soon as it is whole.
    pub line_buffered: bool,
    /// True if the `'` that marks a formula as text is kept.
    pub verbatim: bool,
    /// An expression of which each match is a board. All else is skipped.
    pub extract: Option<Regex>,
}

impl ReadOptions {
    /// Returns the goal for a board whose row names none.
    pub fn goal_for(&self, shape: Shape) -> Result<Board, GoalError> {
        let order = self.order.unwrap_or_default();
        let goal = match &self.goal {
            None => Goal::Last.board(shape)?,
            Some(GoalOption::Shaped(Goal::Board(goal))) => {
                Goal::from(order.board(goal)).board(shape)?
            }
            Some(GoalOption::Shaped(goal)) => goal.board(shape)?,
            Some(GoalOption::Flat(cells)) if cells.len() != shape.cells() => {
                return Err(GoalError::WrongCellCount { board: shape, goal_cells: cells.len() });
            }
            Some(GoalOption::Flat(cells)) => {
                order.board(&Board::from_cells(order.shape(shape), cells)?)
            }
        };
        Ok(goal)
    }

    /// Returns the options for a table of one quoted board on each line, which the command has made
    /// itself. What the user has said about the layout of files does not apply to it.
    pub fn for_own_table(&self) -> ReadOptions {
        ReadOptions {
            kind: InputKind::Csv,
            delimiter: Some(b','),
            headers: HeaderChoice::Absent,
            select: None,
            goal_column: None,
            ..self.clone()
        }
    }

    /// Returns the shape that a goal with rows lends to boards that show none.
    pub fn goal_shape(&self) -> Option<Shape> {
        match &self.goal {
            Some(GoalOption::Shaped(Goal::Board(goal))) => {
                Some(self.order.unwrap_or_default().shape(goal.shape()))
            }
            _ => None,
        }
    }
}

/// The goal that the user has given for all boards.
#[derive(Clone, Debug)]
pub enum GoalOption {
    /// A named goal, or a board that shows its rows.
    Shaped(Goal),
    /// Cells with no rows shown, which take the shape of each board.
    Flat(Vec<u8>),
}

impl GoalOption {
    /// Reads a goal's name or cells. `blank` is the user's symbol for the blank.
    pub fn parse(text: &str, blank: Option<&[u8]>) -> Result<GoalOption, CellsError> {
        if let Some(goal) = Goal::named(text.as_bytes()) {
            return Ok(GoalOption::Shaped(goal));
        }
        let mut cells = Cells::new(blank);
        cells.read(text.as_bytes());
        let shown = cells.shown_shape();
        let any_shape = Shape::all_with(cells.len()).first().copied();
        let mut board = Board::placeholder();
        let spelling = Spelling::of_one(&cells, None);
        cells.resolve(&spelling, None, shown.or(any_shape), &mut board)?;
        Ok(match shown {
            Some(_) => GoalOption::Shaped(board.into()),
            None => GoalOption::Flat(board.cells().to_vec()),
        })
    }
}

/// Why a goal does not fit a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GoalError {
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("the board is {board} but the goal has {goal_cells} cells")]
    WrongCellCount { board: Shape, goal_cells: usize },
}

impl Message for GoalError {
    fn message(&self) -> String {
        self.to_string()
    }
}
