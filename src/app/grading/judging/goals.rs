//! Notices boards or answers that were made for another goal, and names the goal that fits.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use crate::app::diagnostic::Message;
use crate::app::pipeline::Tally;
use crate::app::read::detect::ANSWER_WORDS;
use crate::app::read::records::Fields;
use crate::app::read::{Input, Layout, ReadOptions, Row, RowReader};
use crate::puzzle::board::{Board, Goal, is_solvable, manhattan};
use crate::puzzle::engine::{Solver, Status};
use crate::syntax::answer::{Answer, Claim};
use crate::syntax::grammar::{AnswerSyntax, CellKind, TextReader};
use crate::syntax::text;
use crate::verdict::{Case, Rules, Verdict};

const MOST_COLUMNS_TRIED: usize = 8;
/// A longer input is not two boards, and its rows are not worth counting.
const MAX_PAIR_LEN: usize = 4096;

/// A sign that an input was made for another goal.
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

/// Returns a hint that takes no search of the input's boards, and so can come before any.
pub fn early_hint(solver: &Solver, input: &Input, options: &ReadOptions) -> Option<GoalHint> {
    if input.layout.has_goals() {
        return None;
    }
    let has_two_rows =
        input.first_rows().bytes.len() < MAX_PAIR_LEN && input.known_rows() == Some(2);
    let columns = answer_columns(&input.layout);
    if !has_two_rows && columns.is_empty() {
        return None;
    }
    let unsearched = |board: &Board, goal: &Board| match is_solvable(board, goal) {
        true => Status::Limit { bound: manhattan(board, goal) },
        false => Status::Unsolvable,
    };
    let rows = first_rows(input, options, |_, row| Some(unsearched(&row.board, &row.goal)));
    if has_two_rows && options.goal.is_none() && may_be_a_pair(&rows, &input.layout) {
        return Some(GoalHint::MayBeAPair);
    }
    goal_of_the_answers(&rows, &columns, &input.layout, solver, Rules::may_pass)
}

/// Returns a hint if the results show that the input was made for another goal. `first_results` are
/// those of its first rows, with `None` for an invalid row.
pub fn goal_hint(
    solver: &Solver,
    input: &Input,
    options: &ReadOptions,
    first_results: &[Option<Status>],
    all_unsolvable: bool,
) -> Option<GoalHint> {
    let columns = answer_columns(&input.layout);
    if input.layout.has_goals() || (columns.is_empty() && !all_unsolvable) {
        return None;
    }
    let rows = first_rows(input, options, |index, _| *first_results.get(index)?);
    let is_right = |rules: &Rules, case: &Case, answer: &Answer| rules.judge(case, answer).is_ok();
    if let Some(hint) = goal_of_the_answers(&rows, &columns, &input.layout, solver, is_right) {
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

/// True if the input's two rows are two boards of one shape. Where it has other columns or a count,
/// they must reach each other, and the first must be unsolvable or the second another usual goal.
fn may_be_a_pair(rows: &[SolvedRow], layout: &Layout) -> bool {
    let [SolvedRow { case: first, .. }, SolvedRow { case: second, .. }] = rows else {
        return false;
    };
    let shape = first.board.shape();
    if shape != second.board.shape() || first.board == second.board {
        return false;
    }
    let has_only_boards = layout.names.len() == layout.board.columns.len()
        && !layout.has_header
        && layout.count.is_none();
    let is_usual_goal =
        Goal::NAMED.iter().any(|(_, goal)| goal.board(shape).as_ref() == Ok(&second.board));
    let is_other_goal = is_usual_goal && second.board != second.goal;
    let is_telling = first.truth == Status::Unsolvable || is_other_goal;
    has_only_boards || (is_telling && is_solvable(&first.board, &second.board))
}

/// Returns a hint if no column agrees with our results and one fits another goal.
fn goal_of_the_answers(
    rows: &[SolvedRow],
    columns: &[usize],
    layout: &Layout,
    solver: &Solver,
    agrees: fn(&Rules, &Case, &Answer) -> bool,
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
        let right =
            rows.iter().zip(&answers).filter(|(row, answer)| agrees(&rules, &row.case, answer));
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

/// Returns the columns that are named as answers, or in a table with no names, those after the
/// board.
fn answer_columns(layout: &Layout) -> Vec<usize> {
    let after_board = layout.board.columns.iter().max().map_or(0, |last| last + 1);
    let is_answer = |&column: &usize| {
        let name = &layout.names[column];
        let unnamed = !layout.has_header && name.starts_with(b"column_") && column >= after_board;
        (unnamed || text::has_word(name, ANSWER_WORDS)) && !layout.board.columns.contains(&column)
    };
    (0..layout.names.len()).filter(is_answer).take(MOST_COLUMNS_TRIED).collect()
}

/// Returns those of the first rows that are boards, and for whose index `truth_of` knows a result.
fn first_rows(
    input: &Input,
    options: &ReadOptions,
    truth_of: impl Fn(usize, &Row) -> Option<Status>,
) -> Vec<SolvedRow> {
    let mut reader = RowReader::new(&input.layout, options);
    let mut cursor = input.first_rows();
    let mut rows = Vec::new();
    for index in 0..Tally::FIRST {
        if let Some(Ok(())) = reader.next(&mut cursor)
            && let Some(truth) = truth_of(index, &reader.row)
        {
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
                "there are just two boards; if they are a start and its goal, pass --pairs".into()
            }
        }
    }
}

/// The time limit of a search that only serves a hint.
const HINT_SEARCH: Duration = Duration::from_secs(1);
/// This many boards with the right parity and a possible length are enough to name a goal.
const ENOUGH_WITHOUT_SEARCH: usize = 8;
/// Boards of up to this many cells are solved at once.
const QUICK_CELLS: usize = 10;

/// The searches made for hints, which all sets of answers to the same boards share.
pub struct HintSearches<'a> {
    solver: &'a Solver,
    found: Mutex<HashMap<(Board, Board), Status>>,
}

impl<'a> HintSearches<'a> {
    pub fn new(solver: &'a Solver) -> HintSearches<'a> {
        HintSearches { solver, found: Mutex::default() }
    }

    fn truth(&self, board: &Board, goal: &Board) -> Option<Status> {
        let key = (board.clone(), goal.clone());
        // The lock is not held during a search, whose thread may take up another submission.
        let found = || self.found.lock().expect("no search has panicked");
        if let Some(&truth) = found().get(&key) {
            return Some(truth);
        }
        let truth = self.solver.count_briefly(board, goal, HINT_SEARCH).ok()?;
        found().insert(key, truth);
        Some(truth)
    }
}

#[derive(Clone, Copy)]
pub struct AnsweredBoard<'a> {
    pub board: &'a Board,
    pub answer: &'a Answer,
}

/// A named goal under which answers would be right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FittingGoal {
    pub name: &'static str,
    /// True if no answer was replayed or searched: each only has the right parity and a possible
    /// length.
    pub rests_on_parity: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Wrong,
    RightByParity,
    Right,
}

impl Fit {
    fn if_right(self, is_right: bool) -> Fit {
        if is_right { self } else { Fit::Wrong }
    }
}

/// Returns a goal other than `current` that makes nearly all the answers right.
pub fn goal_that_fits(
    rows: &[AnsweredBoard<'_>],
    current: &Board,
    rules: &Rules,
    searches: &HintSearches<'_>,
) -> Option<FittingGoal> {
    // Calling every board unsolvable would fit half of all goals.
    let has_moves =
        |answer: &Answer| matches!(answer.claim(), Some(Claim::Moves(_))) || answer.shows_run();
    if !rows.iter().any(|row| has_moves(row.answer)) {
        return None;
    }
    let has_many_rows = rows.len() >= ENOUGH_WITHOUT_SEARCH;
    for (name, goal) in Goal::NAMED {
        let is_current = goal.board(current.shape()).as_ref() == Ok(current);
        let mut rests_on_parity = true;
        let fits = rows.iter().map(|&row| {
            let fit = fit(row, &goal, rules, searches, has_many_rows);
            rests_on_parity &= fit != Fit::Right;
            fit != Fit::Wrong
        });
        if !is_current && nearly_all(fits, rows.len()) {
            return Some(FittingGoal { name, rests_on_parity });
        }
    }
    None
}

fn fit(
    AnsweredBoard { board, answer }: AnsweredBoard<'_>,
    goal: &Goal,
    rules: &Rules,
    searches: &HintSearches<'_>,
    has_many_rows: bool,
) -> Fit {
    let Ok(goal) = goal.board(board.shape()) else { return Fit::Wrong };
    let mut case = Case::new(board.clone(), goal, Status::Unsolvable);
    if !is_solvable(board, &case.goal) {
        return Fit::RightByParity.if_right(rules.may_pass(&case, answer));
    }
    // A search on a large board may take long, so first see whether the answer is possible at all.
    case.truth = Status::Limit { bound: manhattan(board, &case.goal) };
    match (Rules { accept_longer: true, ..*rules }).judge(&case, answer).verdict {
        Verdict::Unknown if board.cells().len() > QUICK_CELLS && has_many_rows => {
            return Fit::RightByParity;
        }
        Verdict::Unknown => {}
        verdict => return Fit::Right.if_right(verdict == Verdict::Ok),
    }
    let Some(truth) = searches.truth(board, &case.goal) else { return Fit::Wrong };
    case.truth = truth;
    Fit::Right.if_right(rules.judge(&case, answer).is_ok())
}

/// True if all of these `rows` results pass, but for the answers' own mistakes: one in ten, or one
/// of a few.
pub(super) fn nearly_all(results: impl Iterator<Item = bool>, rows: usize) -> bool {
    const FEWEST_WITH_A_MISTAKE: usize = 4;
    let allowed = if rows < FEWEST_WITH_A_MISTAKE { 0 } else { (rows / 10).max(1) };
    rows > 0 && results.filter(|passed| !passed).nth(allowed).is_none()
}

impl FittingGoal {
    /// Returns the words that say how little the fit rests on, if any are due.
    pub fn caveat(self) -> &'static str {
        if self.rests_on_parity { ", by parity alone" } else { "" }
    }
}
