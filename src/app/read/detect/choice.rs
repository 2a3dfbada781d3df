//! Picks the board's and the goal's columns in the best parse, or says why the user must.

use std::collections::BTreeSet;

use super::columns::ColumnCandidate;
use super::notes::{Guess, LayoutNote};
use super::parse::CandidateParse;
use crate::app::read::error::{LayoutError, RowCause, RowError};
use crate::app::read::names::{ANSWER_WORDS, BOARD_WORDS, GOAL_WORDS, ID_WORDS, ShapeColumns};
use crate::app::read::options::ReadOptions;
use crate::app::read::select::{ColumnError, ColumnLabel, select_columns};
use crate::puzzle::board::Goal;
use crate::syntax::cells::Token;
use crate::syntax::text::{self, Excerpt};

/// The columns of the board, the goal and the shape.
#[derive(Default)]
pub struct ChosenColumns {
    pub board: Vec<usize>,
    pub goal: Option<Vec<usize>>,
    /// The mostly empty columns that may give a row its goal.
    pub occasional_goals: Vec<Vec<usize>>,
    pub shape: Option<ShapeColumns>,
}

/// Picks the columns of a parse. `names` are those that the input gives its columns, if any.
pub fn choose_columns(
    parse: &CandidateParse,
    names: Option<&[Vec<u8>]>,
    options: &ReadOptions,
    notes: &mut Vec<LayoutNote>,
) -> Result<ChosenColumns, RowError> {
    let rows = parse.body().iter().map(|row| &row.fields);
    let shape = names.and_then(|names| ShapeColumns::find(names, rows));
    let chooser = ColumnChooser {
        table: NamedColumns { parse, names, width: parse.width() },
        shape,
        options,
    };
    chooser.choose(notes).map_err(|cause| RowError::fatal(parse.first_line(), cause))
}

struct ColumnChooser<'a> {
    table: NamedColumns<'a>,
    shape: Option<ShapeColumns>,
    options: &'a ReadOptions,
}

impl<'a> ColumnChooser<'a> {
    fn choose(&self, notes: &mut Vec<LayoutNote>) -> Result<ChosenColumns, RowCause> {
        let options = self.options;
        let selected_board =
            self.selected(options.select.as_deref()).map_err(LayoutError::BoardSelection)?;
        let mut goal =
            self.selected(options.goal_column.as_deref()).map_err(LayoutError::GoalSelection)?;
        let taken: Vec<usize> = selected_board.iter().chain(&goal).flatten().copied().collect();
        let (named_goals, mut others): (Vec<_>, Vec<_>) = self
            .distinct_candidates(&taken)?
            .into_iter()
            .partition(|candidate| self.table.is_named(candidate.columns[0], GOAL_WORDS));
        let is_outermost = |candidate: &&ColumnCandidate| {
            self.table.parse.nested_column(candidate.columns[0]).is_none()
        };
        if others.iter().any(|other| is_outermost(other) && other.boards > 0) {
            others.retain(is_outermost);
        }

        let mut board = match selected_board {
            Some(board) => board,
            None => {
                let board = self.find_board(&others, &named_goals)?;
                self.note_board(&board, &others, notes);
                board
            }
        };
        let mut occasional_goals = Vec::new();
        if let Some(selected) = goal.take_if(|goal| self.table.is_mostly_empty(goal)) {
            occasional_goals.push(selected);
        } else if goal.is_none() && !options.pairs {
            goal = find_goal(&self.table, &named_goals, &board, options, notes)?;
            if goal.is_none() && options.goal.is_none() {
                occasional_goals = empty_goal_columns(&self.table, &board);
            }
        }
        if !occasional_goals.is_empty() {
            let labels = occasional_goals.iter().map(|goal| self.table.label(goal)).collect();
            notes.push(Guess::OccasionalGoals(labels).into());
        }
        if options.select.is_none() {
            self.sort_by_numbers_in_names(&mut board, notes);
        }
        if options.goal_column.is_none()
            && let Some(goal) = &mut goal
        {
            self.sort_by_numbers_in_names(goal, notes);
        }
        let shape = self.shape_columns(&board, notes);
        Ok(ChosenColumns { board, goal, occasional_goals, shape })
    }

    fn shape_columns(&self, board: &[usize], notes: &mut Vec<LayoutNote>) -> Option<ShapeColumns> {
        let shape = self.shape?;
        let mut columns = shape.columns().to_vec();
        columns.dedup();
        let is_unusable = |column: &usize| {
            board.contains(column) || self.table.parse.nested_column(*column).is_some()
        };
        if self.options.size.is_some() || columns.iter().any(is_unusable) {
            return None;
        }
        let mut stated = self.table.parse.body().iter().filter_map(|row| shape.shape(&row.fields));
        if stated.any(|stated| stated.rows() != stated.cols()) {
            let labels = columns.iter().map(|&column| self.table.label(&[column])).collect();
            notes.push(Guess::ShapeColumns(labels).into());
        }
        Some(shape)
    }

    /// Finds the columns that the user has selected. In an empty input there are none to find.
    fn selected(&self, selection: Option<&str>) -> Result<Option<Vec<usize>>, ColumnError> {
        match selection {
            Some(selection) if !self.table.parse.split.rows.is_empty() => {
                select_columns(selection, self.table.names, self.table.width).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Returns, from left to right, the best candidates that share no column with each other or
    /// with `taken`. Those that only now and then look like a board are left out.
    fn distinct_candidates(
        &self,
        taken: &[usize],
    ) -> Result<Vec<&'a ColumnCandidate>, LayoutError> {
        let mut kept: Vec<&ColumnCandidate> = Vec::new();
        for candidate in &self.table.parse.columns {
            if candidate.overlaps(taken) || self.takes_in_other_data(candidate) {
                continue;
            }
            if let Some(rival) = kept.iter_mut().find(|kept| kept.overlaps(&candidate.columns)) {
                *rival = self.better_of_overlapping(rival, candidate)?;
            } else if kept.first().is_none_or(|best| self.is_second_board(candidate, best)) {
                kept.push(candidate);
            }
        }
        kept.sort_by_key(|candidate| candidate.columns[0]);
        Ok(kept)
    }

    /// Decides between two candidates that share a column, of which `first` scores no less.
    fn better_of_overlapping(
        &self,
        first: &'a ColumnCandidate,
        second: &'a ColumnCandidate,
    ) -> Result<&'a ColumnCandidate, LayoutError> {
        let is_tie = first.score == second.score && first.digest != second.digest;
        if !is_tie {
            return Ok(first);
        }
        match (self.table.share_a_stem(&first.columns), self.table.share_a_stem(&second.columns)) {
            (true, false) => Ok(first),
            (false, true) => Ok(second),
            _ if self.options.select.is_none() && second.boards > 0 => {
                Err(self.why_tied(first, second))
            }
            _ => Ok(first),
        }
    }

    /// Returns the error for two equally good candidates that share a column. Where the row has room
    /// for several such boards side by side, it names those instead.
    fn why_tied(&self, first: &ColumnCandidate, second: &ColumnCandidate) -> LayoutError {
        let mut apart: Vec<&ColumnCandidate> = Vec::new();
        for tied in self.table.parse.columns.iter().filter(|tied| tied.score == first.score) {
            if !apart.iter().any(|taken| taken.overlaps(&tied.columns)) {
                apart.push(tied);
            }
        }
        if apart.len() > 1 {
            return self.several_board_columns(&apart);
        }
        LayoutError::OverlappingBoardColumns(
            [first, second].map(|it| self.table.label(&it.columns)),
        )
    }

    /// True if `candidate` holds boards of its own, beside those of the best candidate.
    fn is_second_board(&self, candidate: &ColumnCandidate, best: &ColumnCandidate) -> bool {
        let column = candidate.columns[0];
        let has_name =
            self.table.is_named(column, BOARD_WORDS) || self.table.is_named(column, GOAL_WORDS);
        let is_mostly_boards = 2 * candidate.boards >= self.table.parse.body().len();
        let is_full_size = candidate.cells >= best.cells;
        if has_name {
            is_full_size || candidate.columns.len() == 1
        } else {
            is_full_size && is_mostly_boards
        }
    }

    /// True if a run of columns reads as a board only with the id or the answer beside it.
    fn takes_in_other_data(&self, candidate: &ColumnCandidate) -> bool {
        let is_other_data = |&&column: &&usize| {
            let is_index =
                self.table.names.is_some() && column == 0 && self.table.name(0).is_empty();
            let is_side = self.shape.is_some_and(|shape| shape.columns().contains(&column));
            is_index
                || is_side
                || self.table.is_named(column, ANSWER_WORDS)
                || self.table.is_named(column, ID_WORDS)
        };
        let other_columns = candidate.columns.iter().filter(is_other_data).count();
        other_columns > 0 && other_columns < candidate.columns.len()
    }

    /// Returns the board's columns. `named_goals` are the candidates that are named as goals.
    fn find_board(
        &self,
        others: &[&ColumnCandidate],
        named_goals: &[&ColumnCandidate],
    ) -> Result<Vec<usize>, RowCause> {
        let is_named_board = |column: usize| {
            self.table.is_named(column, BOARD_WORDS) && !self.table.is_named(column, GOAL_WORDS)
        };
        if let [only] = others {
            return Ok(only.columns.clone());
        }
        if !others.is_empty() {
            let mut named = others.iter().filter(|other| is_named_board(other.columns[0]));
            return match (named.next(), named.next()) {
                (Some(only), None) => Ok(only.columns.clone()),
                _ => Err(self.several_board_columns(others).into()),
            };
        }
        if let Some(column) = (0..self.table.width).find(|&column| is_named_board(column)) {
            return Ok(vec![column]);
        }
        match named_goals {
            [] if self.table.width == 1 || self.table.parse.body().is_empty() => Ok(vec![0]),
            [] => Err(self.why_no_boards()),
            [only] => Ok(only.columns.clone()),
            _ => Err(self.several_board_columns(named_goals).into()),
        }
    }

    /// Notes where the boards were found, unless that is obvious.
    fn note_board(
        &self,
        board: &[usize],
        others: &[&ColumnCandidate],
        notes: &mut Vec<LayoutNote>,
    ) {
        let is_whole_row = board.len() == self.table.width;
        let is_plainly_named = self.table.name(board[0]) == b"board" && others.len() < 2;
        if is_whole_row || is_plainly_named || self.table.parse.body().is_empty() {
            return;
        }
        let goal_is_given = self.options.goal.is_some() || self.options.goal_column.is_some();
        let possible_goals = match others.iter().find(|other| other.columns != board) {
            Some(other) if !goal_is_given => Some(self.table.label(&other.columns)),
            _ => None,
        };
        notes.push(Guess::BoardColumns { columns: self.table.label(board), possible_goals }.into());
    }

    /// Restores the order of cell columns that were shuffled, or sorted as text (`c1,c10,c11,…`).
    fn sort_by_numbers_in_names(&self, columns: &mut [usize], notes: &mut Vec<LayoutNote>) {
        let numbers = |&column: &usize| -> Vec<u64> {
            let parts = self.table.name(column).split(|byte| !byte.is_ascii_digit());
            parts.filter_map(text::unsigned).collect()
        };
        let distinct: BTreeSet<_> = columns.iter().map(numbers).collect();
        let are_numbered = distinct.len() == columns.len() && self.table.share_a_stem(columns);
        if are_numbered && !columns.is_sorted_by_key(numbers) {
            notes.push(Guess::ColumnsReordered(self.table.label(columns)).into());
            columns.sort_by_key(numbers);
        }
    }

    fn several_board_columns(&self, candidates: &[&ColumnCandidate]) -> LayoutError {
        let labels = candidates.iter().map(|candidate| self.table.label(&candidate.columns));
        LayoutError::SeveralBoardColumns(labels.collect())
    }

    fn why_no_boards(&self) -> RowCause {
        if let Some(row) = self.table.parse.body().first()
            && let Some(error) = &row.record.error
        {
            RowError::from(error.clone()).cause
        } else if self.table.parse.syntax().is_json() {
            LayoutError::NoBoardField.into()
        } else {
            LayoutError::NoBoardColumn.into()
        }
    }
}

/// Returns the mostly empty columns that are named as goals. Neighbours such as `goal_0` and
/// `goal_1` are the cells of one.
fn empty_goal_columns(table: &NamedColumns<'_>, board: &[usize]) -> Vec<Vec<usize>> {
    let is_goal = |column: &usize| table.is_named(*column, GOAL_WORDS) && !board.contains(column);
    let named: Vec<usize> = (0..table.width).filter(is_goal).collect();
    let groups = named.chunk_by(|&left, &right| {
        table.parse.nested_column(right).is_none() && table.share_a_stem(&[left, right])
    });
    groups.filter(|group| table.is_mostly_empty(group)).map(<[usize]>::to_vec).collect()
}

/// Returns the columns that hold each row's goal, unless the user's goal overrides them.
fn find_goal(
    table: &NamedColumns<'_>,
    named_goals: &[&ColumnCandidate],
    board: &[usize],
    options: &ReadOptions,
    notes: &mut Vec<LayoutNote>,
) -> Result<Option<Vec<usize>>, LayoutError> {
    let mut goals: Vec<Vec<usize>> = named_goals.iter().map(|goal| goal.columns.clone()).collect();
    for column in 0..table.width {
        let is_listed = named_goals.iter().any(|goal| goal.columns.contains(&column));
        if !is_listed && is_plainly_goal(table, column) {
            goals.push(vec![column]);
        }
    }
    goals.retain(|goal| !goal.iter().any(|column| board.contains(column)));
    goals.retain(|goal| options.goal.is_some() || !table.is_mostly_empty(goal));
    if goals.is_empty() || table.parse.body().is_empty() {
        return Ok(None);
    }
    let labels = goals.iter().map(|goal| table.label(goal)).collect();
    if options.goal.is_some() {
        notes.push(Guess::GoalColumnsOverridden(labels).into());
        return Ok(None);
    }
    if goals.len() > 1 {
        return Err(LayoutError::SeveralGoalColumns(labels));
    }
    notes.push(Guess::GoalColumns(table.label(&goals[0])).into());
    Ok(goals.pop())
}

/// True if a column is meant to hold goals, even if they are damaged or given by name.
/// Such a column must never be ignored.
fn is_plainly_goal(table: &NamedColumns<'_>, column: usize) -> bool {
    let mut fields = table.parse.body().iter().map(|row| text::trim(row.fields.get(column)));
    if table.name(column).eq_ignore_ascii_case(b"goal") {
        return true;
    }
    table.is_named(column, GOAL_WORDS) && fields.any(|field| Goal::named(field).is_some())
}

/// The columns of the best parse, with the names that the input gives them.
struct NamedColumns<'a> {
    parse: &'a CandidateParse,
    names: Option<&'a [Vec<u8>]>,
    width: usize,
}

impl NamedColumns<'_> {
    /// True if the names of these columns differ only in their digits, as `c0` and `c1` do.
    fn share_a_stem(&self, columns: &[usize]) -> bool {
        let stem = |column: usize| self.name(column).iter().filter(|byte| !byte.is_ascii_digit());
        columns.iter().all(|&column| stem(column).eq(stem(columns[0])))
    }

    /// Returns a column's name, which is empty if the input gives it none.
    fn name(&self, column: usize) -> &[u8] {
        self.names.unwrap_or_default().get(column).map_or(&[], Vec::as_slice)
    }

    fn is_named(&self, column: usize, words: &[&str]) -> bool {
        text::has_word(self.name(column), words)
    }

    /// Returns the label by which a message refers to these columns.
    fn label(&self, columns: &[usize]) -> ColumnLabel {
        match *columns {
            [first, .., last] => ColumnLabel::Range { first: first + 1, last: last + 1 },
            _ => match self.name(columns[0]) {
                [] => ColumnLabel::Number(columns[0] + 1),
                name => ColumnLabel::Name(Excerpt::new(name)),
            },
        }
    }

    /// True if most rows have nothing in these columns, or only a word such as `NA` or `null`.
    fn is_mostly_empty(&self, columns: &[usize]) -> bool {
        let is_missing = |field: &[u8]| {
            !field.iter().any(u8::is_ascii_digit) && Token::of(field, None) == Token::ZERO
        };
        let body = self.parse.body();
        let empty_rows = body.iter().filter(|row| {
            columns.iter().all(|&column| is_missing(text::trim(row.fields.get(column))))
        });
        2 * empty_rows.count() > body.len()
    }
}
