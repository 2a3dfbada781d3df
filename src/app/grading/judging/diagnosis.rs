//! Explains a run of failures, by looking for one change of convention or of order that would make
//! the answers right.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::goals::{AnsweredBoard, FittingGoal, HintSearches, goal_that_fits, nearly_all};
use crate::app::advice::{flag_for, in_words};
use crate::app::diagnostic::Message;
use crate::puzzle::board::Notation;
use crate::puzzle::engine::Status;
use crate::syntax::answer::{Answer, Claim, Steps};
use crate::verdict::{Case, Replay, Rules, Ruling, Verdict};

/// The most rows that are examined for a pattern.
const EXAMINED: usize = 48;
/// An answer with more steps than this is not kept for examining.
const MOST_STEPS_KEPT: usize = 10_000;
/// Fewer failures than this fit a shift or an offset by chance.
const ENOUGH_FOR_A_PATTERN: usize = 3;

/// What would make the failing answers right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explanation {
    OtherNotation(Notation),
    /// The goal with this name fits, perhaps only together with another notation.
    OtherGoal {
        goal: FittingGoal,
        notation: Option<Notation>,
    },
    /// The paths fit if their moves are taken from the last to the first.
    WrittenBackwards,
    /// The paths lead from the goal to the start.
    FromTheGoal,
    CountsIncludeStart,
    PathsAreLonger,
    OneTooMany {
        row: u64,
    },
    OneLeftOut {
        row: u64,
    },
    Shuffled {
        failures: u64,
    },
}

struct ExaminedRow {
    case: Case,
    answer: Answer,
}

/// What is kept of a comparison's rows, to explain its failures.
#[derive(Default)]
pub struct Diagnosis {
    /// The rows from the first failure on, since a line lost in mid-file shifts only what follows.
    rows: Vec<ExaminedRow>,
    first_row: u64,
    shuffle: ShuffleTest,
}

impl Diagnosis {
    /// True if the next row is wanted even if its answer is right.
    pub fn wants_every_row(&self) -> bool {
        (1..EXAMINED).contains(&self.rows.len())
    }

    #[inline]
    pub fn observe(
        &mut self,
        row: u64,
        case: &Case,
        answer: &Answer,
        ruling: &Ruling,
        rules: &Rules,
    ) {
        let failed = !matches!(ruling.verdict, Verdict::Ok | Verdict::Unknown);
        self.shuffle.has_paths |= !answer.paths().is_empty();
        let is_first_failure = failed && self.rows.is_empty();
        if is_first_failure {
            self.first_row = row;
        }
        if is_first_failure || self.wants_every_row() {
            let mut kept = Answer::default();
            if answer.paths().iter().all(|path| path.len() <= MOST_STEPS_KEPT) {
                kept.merge(answer);
            }
            self.rows.push(ExaminedRow { case: case.clone(), answer: kept });
        }
        if failed {
            self.shuffle.add_failure(case, answer, rules.notation);
        }
    }

    /// Returns the first change that makes nearly all the answers right. Other goals are tried only
    /// if the boards bring no goals of their own.
    pub fn explain(
        &self,
        rules: &Rules,
        searches: &HintSearches<'_>,
        boards_have_goals: bool,
    ) -> Option<Explanation> {
        let answered = self.answered().count();
        let failing = self.answered().filter(|row| !rules.may_pass(&row.case, &row.answer)).count();
        if failing == 0 || 4 * failing < answered {
            return None;
        }
        // A change that is allowed a mistake must still fix more than that one.
        let fixes = |rules: &Rules, change: &dyn Fn(&Answer) -> Answer| {
            let passes =
                || self.answered().map(|row| rules.may_pass(&row.case, &change(&row.answer)));
            let still_failing = passes().filter(|passed| !passed).count();
            nearly_all(passes(), answered) && 2 * still_failing < failing
        };
        let other_notations = self.other_notations(rules.notation);
        for &notation in &other_notations {
            if fixes(&Rules { notation, ..*rules }, &Answer::clone) {
                return Some(Explanation::OtherNotation(notation));
            }
        }
        if fixes(rules, &written_backwards) {
            return Some(Explanation::WrittenBackwards);
        }
        if fixes(rules, &from_the_goal) {
            return Some(Explanation::FromTheGoal);
        }
        if !boards_have_goals
            && (failing > 1 || answered == 1)
            && let Some(explanation) = self.other_goal(rules, &other_notations, searches)
        {
            return Some(explanation);
        }
        if failing < ENOUGH_FOR_A_PATTERN {
            return None;
        }
        if fixes(rules, &one_lower) {
            return Some(Explanation::CountsIncludeStart);
        }
        if fixes(&Rules { accept_longer: true, ..*rules }, &Answer::clone) {
            return Some(Explanation::PathsAreLonger);
        }
        self.other_order(rules)
    }

    fn answered(&self) -> impl Iterator<Item = &ExaminedRow> {
        self.rows.iter().filter(|row| !row.answer.is_absent() && row.answer.flaw.is_none())
    }

    fn other_notations(&self, current: Notation) -> Vec<Notation> {
        let has_steps =
            self.answered().any(|row| row.answer.paths().iter().any(|path| path.len() > 0));
        let mut notations = vec![Notation::Blank, Notation::Tile, Notation::Number];
        notations.retain(|&notation| has_steps && notation != current);
        notations
    }

    fn other_goal(
        &self,
        rules: &Rules,
        other_notations: &[Notation],
        searches: &HintSearches<'_>,
    ) -> Option<Explanation> {
        let current = &self.answered().next()?.case.goal;
        let rows: Vec<_> = self
            .answered()
            .map(|row| AnsweredBoard { board: &row.case.board, answer: &row.answer })
            .collect();
        if let Some(goal) = goal_that_fits(&rows, current, rules, searches) {
            return Some(Explanation::OtherGoal { goal, notation: None });
        }
        for &notation in other_notations {
            let rules = Rules { notation, ..*rules };
            if let Some(goal) = goal_that_fits(&rows, current, &rules, searches) {
                return Some(Explanation::OtherGoal { goal, notation: Some(notation) });
            }
        }
        None
    }

    fn other_order(&self, rules: &Rules) -> Option<Explanation> {
        let fit = |cases: &[ExaminedRow], answers: &[ExaminedRow]| {
            let pairs = cases.iter().zip(answers).filter(|(_, other)| !other.answer.is_absent());
            let passes = pairs.clone().map(|(row, other)| rules.may_pass(&row.case, &other.answer));
            nearly_all(passes, pairs.count())
        };
        if fit(&self.rows, &self.rows[1..]) {
            Some(Explanation::OneTooMany { row: self.first_row })
        } else if fit(&self.rows[1..], &self.rows) {
            Some(Explanation::OneLeftOut { row: self.first_row })
        } else {
            Some(Explanation::Shuffled { failures: self.shuffle.shuffled()? })
        }
    }
}

/// Returns the answer as it would be if its counts did not include the start.
fn one_lower(answer: &Answer) -> Answer {
    let mut lower = answer.clone();
    for claim in &mut lower.claims {
        if let Claim::Moves(moves) = claim {
            *moves = moves.wrapping_sub(1);
        }
    }
    lower
}

fn written_backwards(answer: &Answer) -> Answer {
    let mut reversed = answer.clone();
    for path in reversed.paths_mut() {
        path.directions.reverse();
        path.tiles.reverse();
    }
    reversed
}

fn from_the_goal(answer: &Answer) -> Answer {
    let mut reversed = answer.clone();
    for path in reversed.paths_mut() {
        *path = inverse(path);
    }
    reversed
}

impl Explanation {
    /// Returns it with advice for the answers' author, who cannot pass a flag.
    pub fn for_student(&self) -> String {
        match *self {
            Explanation::OtherNotation(notation) => format!(
                "the paths seem to give {}; check what the assignment asks for",
                in_words(notation)
            ),
            Explanation::OtherGoal { .. } => {
                "the answers fit another goal; check where the assignment puts the blank".into()
            }
            // The other messages have their flag after the semicolon.
            _ => self.message().split(';').next().unwrap_or_default().to_owned(),
        }
    }
}

impl Message for Explanation {
    fn message(&self) -> String {
        const PAIR_BY_KEY: &str = "--key pairs rows by a column";
        match *self {
            Explanation::OtherNotation(notation) => {
                format!("the answers fit another notation; pass {}", flag_for(notation))
            }
            Explanation::OtherGoal { goal, notation: None } => {
                format!("the answers fit another goal{}; pass --goal {}", goal.caveat(), goal.name)
            }
            Explanation::OtherGoal { goal, notation: Some(notation) } => {
                let flag = flag_for(notation);
                format!(
                    "the answers fit another goal{}; pass --goal {} {flag}",
                    goal.caveat(),
                    goal.name
                )
            }
            Explanation::WrittenBackwards => {
                "the paths are written backwards: they fit with the last move first".into()
            }
            Explanation::FromTheGoal => {
                "the paths are written backwards: they lead from the goal to the start".into()
            }
            Explanation::CountsIncludeStart => {
                "the counts are one too high: they seem to include the start".into()
            }
            Explanation::PathsAreLonger => {
                "the paths reach the goal but are not the shortest; --accept-longer allows that"
                    .into()
            }
            Explanation::OneTooMany { row } => format!(
                "the answers are shifted by one row from row {row} on: there is one too many there; {PAIR_BY_KEY}"
            ),
            Explanation::OneLeftOut { row } => format!(
                "the answers are shifted by one row from row {row} on: one is left out there; {PAIR_BY_KEY}"
            ),
            Explanation::Shuffled { failures } => format!(
                "the {failures} failing answers fit these boards in another order: they seem shuffled; {PAIR_BY_KEY}"
            ),
        }
    }
}

/// Fewer failures than this could be shuffled by chance, if one of them is allowed to be no fit.
const ENOUGH_TO_ALLOW_AN_ERROR: u64 = 8;
const BUCKETS: usize = 4096;

/// A test of whether failing answers are the right ones in another order.
///
/// Each failure adds the board or the count that its answer is right for, and takes away its own.
/// If the answers are only shuffled, everything cancels. Hashing keeps the memory flat.
#[derive(Default)]
struct ShuffleTest {
    balances: Vec<i32>,
    failures: u64,
    /// True once the file has been seen to hold paths.
    has_paths: bool,
    /// What the first failing count is off by, and whether every other one is off by as much.
    first_offset: Option<i128>,
    has_other_offset: bool,
}

#[derive(Hash, PartialEq)]
enum Fit<'a> {
    Board(&'a [u8]),
    Count(u64),
    Unsolvable,
}

impl ShuffleTest {
    fn add_failure(&mut self, case: &Case, answer: &Answer, notation: Notation) {
        self.failures += 1;
        let own_count = match case.truth {
            Status::Solved(moves) | Status::Limit { bound: moves } => Fit::Count(moves.into()),
            Status::Unsolvable => Fit::Unsolvable,
        };
        let mut start = case.goal.clone();
        let (fits, own) = match (answer.paths().first(), answer.claim()) {
            // A path is right for the one board that undoing it leads to from the goal.
            (Some(path), _) if !answer.says_unsolvable() => {
                let is_legal =
                    Replay::on(&mut start, &inverse(path), notation, |_| {}).illegal.is_none();
                let own = if own_count == Fit::Unsolvable {
                    own_count
                } else {
                    Fit::Board(case.board.cells())
                };
                (if is_legal { Some(Fit::Board(start.cells())) } else { None }, own)
            }
            (_, Some(Claim::Moves(moves))) => {
                if let Fit::Count(least) = own_count {
                    let offset = i128::from(moves) - i128::from(least);
                    self.has_other_offset |= *self.first_offset.get_or_insert(offset) != offset;
                }
                (Some(Fit::Count(moves)), own_count)
            }
            // Among paths, the board that lacks its answer is known by itself and not by its count.
            (_, Some(_)) if self.has_paths => {
                (Some(Fit::Unsolvable), Fit::Board(case.board.cells()))
            }
            (_, Some(_)) => (Some(Fit::Unsolvable), own_count),
            (_, None) => (None, own_count),
        };
        // An answer that fits its own board has failed for some other reason than its place.
        if let Some(fits) = fits.filter(|fits| *fits != own) {
            self.count(&fits, 1);
        }
        self.count(&own, -1);
    }

    fn count(&mut self, fit: &Fit<'_>, change: i32) {
        self.balances.resize(BUCKETS, 0);
        let bucket = match fit {
            Fit::Count(moves) => *moves as usize,
            _ => {
                let mut hasher = DefaultHasher::new();
                fit.hash(&mut hasher);
                hasher.finish() as usize
            }
        };
        let balance = &mut self.balances[bucket % BUCKETS];
        *balance = balance.saturating_add(change);
    }

    /// Returns the number of shuffled answers, if all the failures are, or all but one of many.
    fn shuffled(&self) -> Option<u64> {
        let unanswered: u64 =
            self.balances.iter().map(|&balance| u64::from(balance.min(0).unsigned_abs())).sum();
        let is_one_offset = self.first_offset.is_some() && !self.has_other_offset;
        let allowed = u64::from(self.failures >= ENOUGH_TO_ALLOW_AN_ERROR && !is_one_offset);
        if unanswered <= allowed { Some(self.failures - unanswered) } else { None }
    }
}

/// Returns the path that takes back this one's moves, the last first.
fn inverse(path: &Steps) -> Steps {
    Steps {
        directions: path.directions.iter().rev().map(|step| step.opposite()).collect(),
        tiles: path.tiles.iter().rev().copied().collect(),
        line: path.line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Move::{self, Down, Left, Right};

    fn case(board: &str, optimum: u32) -> Case {
        Case::new(board.parse().unwrap(), "1 2 3/4 5 0".parse().unwrap(), Status::Solved(optimum))
    }

    /// Returns the test's result for boards with the optima 1, 2 and so on, and these counts.
    fn shuffled_counts(counts: &[u64]) -> Option<u64> {
        let mut test = ShuffleTest::default();
        for (optimum, &count) in (1..).zip(counts) {
            let mut answer = Answer::default();
            answer.claims.push(Claim::Moves(count));
            test.add_failure(&case("1 2 3/0 4 5", optimum), &answer, Notation::Blank);
        }
        test.shuffled()
    }

    #[test]
    fn counts_are_shuffled_if_all_or_all_but_one_of_many_fit_other_boards() {
        assert_eq!(shuffled_counts(&[2, 3, 1]), Some(3));
        assert_eq!(shuffled_counts(&[2, 3, 4, 5, 6, 99, 1]), None);
        assert_eq!(shuffled_counts(&[2, 3, 4, 5, 6, 7, 99, 1]), Some(7));
        assert_eq!(shuffled_counts(&[2, 3, 4, 5, 6, 98, 99, 1]), None);
    }

    #[test]
    fn counts_that_are_all_off_by_one_or_fit_their_own_boards_are_not_shuffled() {
        assert_eq!(shuffled_counts(&[2, 3, 4, 5, 6, 7, 8, 9]), None);
        assert_eq!(shuffled_counts(&[1, 2, 3]), None);
    }

    #[test]
    fn paths_are_shuffled_only_if_they_solve_the_other_boards() {
        let cases = [case("1 2 3/0 4 5", 2), case("1 0 2/4 5 3", 2), case("1 0 3/4 2 5", 2)];
        let shuffled = |paths: [[Move; 2]; 3]| {
            let mut test = ShuffleTest::default();
            for (case, path) in cases.iter().zip(paths) {
                let mut answer = Answer::default();
                answer.add_path().directions.extend(path);
                test.add_failure(case, &answer, Notation::Blank);
            }
            test.shuffled()
        };
        assert_eq!(shuffled([[Right, Down], [Down, Right], [Right, Right]]), Some(3));
        assert_eq!(shuffled([[Right, Down], [Down, Right], [Right, Down]]), None);
        assert_eq!(shuffled([[Right, Down], [Down, Right], [Left, Left]]), None);
    }
}
