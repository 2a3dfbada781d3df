//! Whether two answers to one board agree, which takes no search.

use super::rules::{Case, Rules, stated_lengths};
use super::score::Verdict;
use crate::puzzle::board::Notation;
use crate::puzzle::engine::Status;
use crate::syntax::answer::{Answer, Claim, Steps};

/// How an actual answer stands to the expected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    Ok,
    Differs,
    Illegal,
    Unfinished,
    Missing,
    Extra,
    Malformed,
    /// The path has the right length, and there is no board to replay it on.
    Unknown,
}

impl Agreement {
    /// Compares two answers. With the `case`, the paths of both are replayed first.
    pub fn of(
        expected: &Answer,
        actual: &Answer,
        case: Option<&Case>,
        notation: Notation,
    ) -> Agreement {
        if expected.is_absent() {
            return Agreement::Extra;
        } else if actual.is_absent() {
            return Agreement::Missing;
        }
        if let Some(fault) = [actual, expected].iter().find_map(|it| own_fault(it, case, notation))
        {
            return fault;
        }
        let [of_expected, of_actual] = [expected, actual].map(|answer| claims(answer, case));
        let all = || of_expected.iter().chain(&of_actual);
        let says_solvable = expected.says_solvable || actual.says_solvable;
        let is_same_path = |path: &Steps| {
            let is_it = |own: &Steps| own.directions == path.directions && own.tiles == path.tiles;
            path.len() == 0 || expected.paths().iter().any(is_it)
        };
        if of_expected.is_empty() || of_actual.is_empty() {
            Agreement::Malformed
        } else if !all().all(|&one| all().all(|&other| agree(one, other)))
            || (says_solvable && all().any(|&claim| claim == Claim::Unsolvable))
        {
            Agreement::Differs
        } else if case.is_some() || actual.paths().iter().all(is_same_path) {
            Agreement::Ok
        } else {
            Agreement::Unknown
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Agreement::Ok => "ok",
            Agreement::Differs => "differs",
            Agreement::Illegal => "illegal",
            Agreement::Unfinished => "unfinished",
            Agreement::Missing => "missing",
            Agreement::Extra => "extra",
            Agreement::Malformed => "malformed",
            Agreement::Unknown => "unknown",
        }
    }
}

/// Returns what is wrong with an answer whatever the optimum is.
fn own_fault(answer: &Answer, case: Option<&Case>, notation: Notation) -> Option<Agreement> {
    let is_other_notation = |path: &Steps| {
        if notation == Notation::Number {
            !path.directions.is_empty()
        } else {
            !path.tiles.is_empty()
        }
    };
    if answer.flaw.is_some() || answer.paths().iter().any(is_other_notation) {
        return Some(Agreement::Malformed);
    }
    if answer.paths().is_empty() && answer.shown.is_empty() {
        return None;
    }
    let unsearched = Case { truth: Status::Limit { bound: 0 }, ..case?.clone() };
    let rules = Rules { notation, accept_longer: true, require_path: false };
    match rules.judge(&unsearched, answer).verdict {
        Verdict::Illegal => Some(Agreement::Illegal),
        Verdict::Unfinished => Some(Agreement::Unfinished),
        _ => None,
    }
}

/// Returns all that an answer claims, with each path and run as its length.
fn claims(answer: &Answer, case: Option<&Case>) -> Vec<Claim> {
    stated_lengths(answer, case).map(|stated| stated.claim).collect()
}

fn agree(one: Claim, other: Claim) -> bool {
    match (one, other) {
        (Claim::ZeroOrUnsolvable, Claim::Moves(moves))
        | (Claim::Moves(moves), Claim::ZeroOrUnsolvable) => moves == 0,
        (Claim::ZeroOrUnsolvable, _) | (_, Claim::ZeroOrUnsolvable) => true,
        _ => one == other,
    }
}
