//! Finds the columns that hold each row's goal.

use super::columns::ColumnCandidate;
use super::named_columns::NamedColumns;
use super::notes::{Guess, LayoutNote};
use crate::app::read::error::LayoutError;
use crate::app::read::layout::GOAL_WORDS;
use crate::app::read::options::ReadOptions;
use crate::puzzle::board::Goal;
use crate::syntax::text;

/// Returns the mostly empty columns that are named as goals. Neighbours such as `goal_0` and
/// `goal_1` are the cells of one.
pub fn empty_goal_columns(table: &NamedColumns<'_>, board: &[usize]) -> Vec<Vec<usize>> {
    let is_goal = |column: &usize| table.is_named(*column, GOAL_WORDS) && !board.contains(column);
    let named: Vec<usize> = (0..table.width).filter(is_goal).collect();
    let groups = named.chunk_by(|&left, &right| {
        table.parse.nested_column(right).is_none() && table.share_a_stem(&[left, right])
    });
    groups.filter(|group| table.is_mostly_empty(group)).map(<[usize]>::to_vec).collect()
}

pub fn find_goal(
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

/// Tells whether a column is meant to hold goals, even if they are damaged or given by name.
/// Such a column must never be ignored.
fn is_plainly_goal(table: &NamedColumns<'_>, column: usize) -> bool {
    let mut fields = table.parse.body().iter().map(|row| text::trim(row.fields.get(column)));
    if table.name(column).eq_ignore_ascii_case(b"goal") {
        return true;
    }
    table.is_named(column, GOAL_WORDS) && fields.any(|field| Goal::named(field).is_some())
}
