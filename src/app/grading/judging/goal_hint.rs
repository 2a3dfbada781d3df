//! Notices boards that were made for another goal, and names the one that fits.

use super::goal_fit::{AnsweredBoard, FittingGoal, HintSearches, goal_that_fits};
use crate::app::diagnostic::Message;
use crate::app::read::detect::ANSWER_WORDS;
use crate::app::read::records::Fields;
use crate::app::read::{Input, Layout, ReadOptions, RowReader};
use crate::puzzle::board::{Goal, is_solvable};
use crate::puzzle::engine::{Solver, Status};
use crate::syntax::answer::Answer;
use crate::syntax::grammar::{AnswerSyntax, CellKind, TextReader};
use crate::syntax::text;
use crate::verdict::{Case, Rules};

const MOST_COLUMNS_TRIED: usize = 8;

#[derive(Clone, Debug)]
pub enum GoalHint {
    /// The input's own answers, in the column of which this is an excerpt, fit the named goal.
    AnswersFit { column: String, goal: FittingGoal },
    /// No board reaches the goal. The first few would all reach these named ones.
    AllUnsolvable { fitting: Vec<&'static str> },
    /// The input is two boards, of which the second may be the goal of the first.
    MayBeAPair,
}

struct SolvedRow {
    case: Case,
    fields: Fields,
}

/// `first_results` are those of the input's first rows, with `None` for an invalid row.
pub fn goal_hint(
    solver: &Solver,
    input: &Input,
    options: &ReadOptions,
    first_results: &[Option<Status>],
    all_unsolvable: bool,
) -> Option<GoalHint> {
    if may_be_a_pair(input, options, first_results) {
        return Some(GoalHint::MayBeAPair);
    }
    let columns = answer_columns(&input.layout);
    if input.layout.has_goals() || (columns.is_empty() && !all_unsolvable) {
        return None;
    }
    let rows = first_rows(input, options, first_results);
    if let Some(hint) = goal_of_the_answers(&rows, &columns, &input.layout, solver) {
        return Some(hint);
    }
    if !all_unsolvable {
        return None;
    }
    let mut fitting = Vec::new();
    for (name, goal) in Goal::NAMED {
        let reaches_it = |SolvedRow { case, .. }: &SolvedRow| {
            goal.board(case.board.shape()).is_ok_and(|goal| is_solvable(&case.board, &goal))
        };
        if rows.iter().all(reaches_it) {
            fitting.push(name);
        }
    }
    Some(GoalHint::AllUnsolvable { fitting })
}

/// Tells whether the input is two boards that reach each other, where neither reaches the goal or
/// the second is another usual goal.
fn may_be_a_pair(input: &Input, options: &ReadOptions, results: &[Option<Status>]) -> bool {
    if results.len() != 2 || input.layout.has_goals() || options.goal.is_some() {
        return false;
    }
    let [SolvedRow { case: first, .. }, SolvedRow { case: second, .. }] =
        &first_rows(input, options, results)[..]
    else {
        return false;
    };
    let shape = first.board.shape();
    if shape != second.board.shape() || first.board == second.board {
        return false;
    }
    let is_usual_goal =
        Goal::NAMED.iter().any(|(_, goal)| goal.board(shape).as_ref() == Ok(&second.board));
    let is_other_goal = is_usual_goal && second.board != second.goal;
    is_solvable(&first.board, &second.board) && (first.truth == Status::Unsolvable || is_other_goal)
}

/// A hint, if no column agrees with our results and one fits another goal.
fn goal_of_the_answers(
    rows: &[SolvedRow],
    columns: &[usize],
    layout: &Layout,
    solver: &Solver,
) -> Option<GoalHint> {
    if rows.len() < 2 {
        return None;
    }
    let rules = Rules::default();
    let syntax = AnswerSyntax::default();
    let mut reader = TextReader::new(&syntax, Vec::new());
    let searches = HintSearches::new(solver);
    let mut disagreeing = Vec::new();
    for &column in columns {
        let parse = |row: &SolvedRow| reader.answer(row.fields.get(column), CellKind::Counts);
        let answers: Vec<Answer> = rows.iter().map(parse).collect();
        let right = rows
            .iter()
            .zip(&answers)
            .filter(|(row, answer)| rules.judge(&row.case, answer).is_ok());
        if 2 * right.count() > rows.len() {
            return None;
        }
        disagreeing.push(answers);
    }
    for (answers, &column) in disagreeing.iter().zip(columns) {
        let answered: Vec<_> = (rows.iter().zip(answers))
            .map(|(row, answer)| AnsweredBoard { board: &row.case.board, answer })
            .collect();
        if let Some(goal) = goal_that_fits(&answered, &rows[0].case.goal, &rules, &searches) {
            return Some(GoalHint::AnswersFit {
                column: text::excerpt(&layout.names[column]),
                goal,
            });
        }
    }
    None
}

/// The columns that are named as answers, or in a table with no names, those after the board.
fn answer_columns(layout: &Layout) -> Vec<usize> {
    let after_board = layout.board.columns.iter().max().map_or(0, |last| last + 1);
    let is_answer = |&column: &usize| {
        let name = &layout.names[column];
        let unnamed = !layout.has_header && name.starts_with(b"column_") && column >= after_board;
        (unnamed || text::has_word(name, ANSWER_WORDS)) && !layout.board.columns.contains(&column)
    };
    (0..layout.names.len()).filter(is_answer).take(MOST_COLUMNS_TRIED).collect()
}

fn first_rows(input: &Input, options: &ReadOptions, results: &[Option<Status>]) -> Vec<SolvedRow> {
    let mut reader = RowReader::new(&input.layout, options);
    let mut cursor = input.first_rows();
    let mut rows = Vec::new();
    for &result in results {
        if let (Some(Ok(())), Some(truth)) = (reader.next(&mut cursor), result) {
            let row = &reader.row;
            let case = Case::new(row.board.clone(), row.goal.clone(), truth);
            rows.push(SolvedRow { case, fields: row.fields.clone() });
        }
    }
    rows
}

impl Message for GoalHint {
    fn message(&self) -> String {
        match self {
            GoalHint::AnswersFit { column, goal } => {
                format!(
                    "the answers in column {column} differ from these; they fit --goal {}{}",
                    goal.name,
                    goal.caveat()
                )
            }
            GoalHint::AllUnsolvable { fitting } if fitting.is_empty() => {
                "every board is unsolvable; if they have another goal, pass it with --goal".into()
            }
            GoalHint::AllUnsolvable { fitting } => {
                format!(
                    "every board is unsolvable; --goal {} would fit, by parity alone (as half of all goals would)",
                    fitting.join(" or --goal ")
                )
            }
            GoalHint::MayBeAPair => {
                "these two boards reach each other; if they are a start and its goal, pass --pairs"
                    .into()
            }
        }
    }
}
