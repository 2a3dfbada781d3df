//! Looks for one change of convention that would make failing answers right.

use super::goal_fit::{
    AnsweredBoard, EXAMINED, FittingGoal, HintSearches, goal_that_fits, nearly_all,
};
use super::shuffle::{ShuffleTest, undone};
use crate::app::advice::flag_for;
use crate::app::diagnostic::Message;
use crate::puzzle::board::Notation;
use crate::syntax::answer::{Answer, Claim};
use crate::verdict::{Case, Rules, Ruling, Verdict};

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

#[derive(Default)]
pub struct Diagnosis {
    /// The rows from the first failure on, since a line lost in mid-file shifts only what follows.
    rows: Vec<ExaminedRow>,
    first_row: u64,
    shuffle: ShuffleTest,
}

impl Diagnosis {
    /// Whether the next row is wanted even if its answer is right.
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

    /// Other goals are tried only if the boards bring no goals of their own.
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
        // A change that is allowed a mistake must still mend more than that one.
        let mends = |rules: &Rules, change: &dyn Fn(&Answer) -> Answer| {
            let passes =
                || self.answered().map(|row| rules.may_pass(&row.case, &change(&row.answer)));
            let still_failing = passes().filter(|passed| !passed).count();
            nearly_all(passes(), answered) && 2 * still_failing < failing
        };
        let other_notations = self.other_notations(rules.notation);
        for &notation in &other_notations {
            if mends(&Rules { notation, ..*rules }, &Answer::clone) {
                return Some(Explanation::OtherNotation(notation));
            }
        }
        if mends(rules, &written_backwards) {
            return Some(Explanation::WrittenBackwards);
        }
        if mends(rules, &from_the_goal) {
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
        if mends(rules, &one_lower) {
            return Some(Explanation::CountsIncludeStart);
        }
        if mends(&Rules { accept_longer: true, ..*rules }, &Answer::clone) {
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

/// The answer as it would be if its counts did not include the start.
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
        *path = undone(path);
    }
    reversed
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
