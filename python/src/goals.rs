//! Boards together with their goals.

use std::borrow::Cow;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use tilebatch::{Board, Error, Goal};

use crate::boards::Boards;
use crate::input::{Input, read_each};
use crate::session::check_room;
use crate::value::{Size, Value, answer_text, as_list, text_of};

/// An empty list of boards gives an array as wide as a 3x3 board.
const USUAL_CELLS: usize = 9;

/// One goal for all the boards, or one for each.
pub enum Goals {
    Same(Goal),
    Each(Boards),
}

/// The boards of one call.
pub struct Puzzles {
    pub boards: Boards,
    pub goals: Goals,
    /// True if the caller gave one board, and so expects one result in place of a collection.
    pub is_one: bool,
}

impl Puzzles {
    pub fn read(
        boards: &Bound<'_, PyAny>,
        goal: Option<&Bound<'_, PyAny>>,
        size: Option<Size>,
    ) -> PyResult<Puzzles> {
        let goal = goal.map(|goal| Input::of(goal, "goal")).transpose()?;
        let size = size.or_else(|| oblong_size(goal.as_ref()?));
        let input = Input::of(boards, "board")?;
        let is_one = matches!(input, Input::One(_));
        let boards = match input {
            Input::One(value) => {
                let mut boards = Boards::default();
                boards.push(&value.board(size).map_err(PyValueError::new_err)?)?;
                boards
            }
            Input::List(list) => read_each(&list, "board", |_, value| value.board(size))?,
            Input::Block(array) => Boards::borrowing(array, size, "board")?,
        };
        let goals = match goal {
            None => Goals::Same(Goal::Last),
            Some(Input::One(value)) => Goals::Same(one_goal(&value, boards.common_size())?),
            Some(Input::List(list)) => {
                check_one_for_each(list.len()?, "goal", &boards)?;
                Goals::Each(read_each(&list, "goal", |index, value| {
                    own_goal(&value, boards.size_of(index))
                })?)
            }
            Some(Input::Block(array)) => {
                check_one_for_each(array.shape()[0], "goal", &boards)?;
                Goals::Each(Boards::borrowing(array, boards.common_size(), "goal")?)
            }
        };
        Ok(Puzzles { boards, goals, is_one })
    }

    /// Returns how many cells each board has, for a function whose result is one array.
    pub fn common_cells(&self, function: &str) -> PyResult<usize> {
        match self.boards.common_size() {
            Some(size) => Ok(size.cells()),
            None if self.boards.len() == 0 => Ok(USUAL_CELLS),
            None => Err(PyValueError::new_err(format!("{function}() takes boards of one size"))),
        }
    }

    /// Returns the text of each board's answer or path, which errors call `noun`.
    pub fn one_text_for_each(&self, given: &Bound<'_, PyAny>, noun: &str) -> PyResult<Vec<String>> {
        if self.is_one {
            return Ok(vec![answer_text(given)?]);
        }
        if text_of(given).is_some() {
            let message = format!("many boards take a sequence of {noun}s, not one text");
            return Err(PyTypeError::new_err(message));
        }
        let list = as_list(given)?;
        check_one_for_each(list.len()?, noun, &self.boards)?;
        check_room::<String>(self.boards.len())?;
        list.try_iter()?.map(|item| answer_text(&item?)).collect()
    }

    /// Finds the first board or goal that is none.
    pub fn check(&self) -> Result<(), Error> {
        self.boards.check()?;
        let Goals::Each(goals) = &self.goals else { return Ok(()) };
        goals.check().map_err(|error| match error {
            Error::InvalidBoardAt { index, cause } => {
                Error::InvalidBoard(format!("goal {index}: {cause}"))
            }
            other => other,
        })
    }

    /// Calls `work` with one board and its goal. An error about them names the board, if there are
    /// many.
    pub fn with<T>(
        &self,
        index: usize,
        work: impl FnOnce(&Board, &Goal) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let goal = match &self.goals {
            Goals::Same(goal) => Cow::Borrowed(goal),
            Goals::Each(goals) => Cow::Owned(goals.get(index)?.into()),
        };
        work(&self.boards.get(index)?, &goal).map_err(|error| match error {
            Error::GoalMismatch(cause) if !self.is_one => Error::InvalidBoardAt { index, cause },
            other => other,
        })
    }
}

pub fn check_one_for_each(given: usize, noun: &str, boards: &Boards) -> PyResult<()> {
    if given == boards.len() {
        return Ok(());
    }
    let boards = boards.len();
    Err(PyValueError::new_err(format!("expected one {noun} for each board: {boards}, not {given}")))
}

/// Reads the goal of all boards. If it shows no rows, it takes their `size`.
pub fn one_goal(value: &Value, size: Option<Size>) -> PyResult<Goal> {
    match named_goal(value) {
        Some(goal) => Ok(goal),
        None => value.board(size).map(Goal::from).map_err(|cause| {
            PyValueError::new_err(format!(
                "the goal is not last, first, spiral or a board like these: {cause}"
            ))
        }),
    }
}

/// A goal that shows its rows lends its shape to boards that show none.
pub fn oblong_size(goal: &Input<'_>) -> Option<Size> {
    let Input::One(value) = goal else { return None };
    let size = Size::of(&value.board(None).ok()?);
    if size.rows == size.cols { None } else { Some(size) }
}

fn own_goal(value: &Value, size: Size) -> Result<Board, String> {
    match named_goal(value) {
        Some(goal) => goal.to_board(size.rows, size.cols).map_err(|error| error.to_string()),
        None => value.board(Some(size)),
    }
}

fn named_goal(value: &Value) -> Option<Goal> {
    let Value::Text(text) = value else { return None };
    if !text.trim().chars().all(char::is_alphabetic) {
        return None;
    }
    text.parse().ok()
}
