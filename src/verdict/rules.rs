//! Judges one answer against what is known of its board's optimum.

use std::cmp::Ordering;
use std::fmt;

use super::replay::{IllegalStep, Replay, Run, run_of};
use super::ruling::{Reason, Ruling};
use super::score::Verdict;
use crate::puzzle::board::{Board, Move, Notation};
use crate::puzzle::engine::Status;
use crate::syntax::answer::{Answer, Claim, Flaw, Steps};
use crate::syntax::text::counted;

/// A board, its goal, and what is known of the optimum.
#[derive(Clone, Debug)]
pub struct Case {
    pub board: Board,
    pub goal: Board,
    /// The optimum, a lower bound on it, or that the board is unsolvable.
    pub truth: Status,
    /// The length of a path that is known, but not known to be optimal. No report may show it.
    pub upper_bound: Option<u32>,
}

impl Case {
    pub fn new(board: Board, goal: Board, truth: Status) -> Case {
        Case { board, goal, truth, upper_bound: None }
    }

    /// Returns by how much `moves` exceeds the upper bound, if it does.
    fn excess(&self, moves: u64) -> Option<u64> {
        moves.checked_sub(self.upper_bound?.into()).filter(|&excess| excess > 0)
    }
}

/// What counts as a right answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub notation: Notation,
    /// A legal path to the goal is right whatever its length.
    pub accept_longer: bool,
    /// A count alone does not answer a solvable board.
    pub require_path: bool,
}

impl Rules {
    /// Returns the ruling on an answer, which is right only if every claim in it is.
    #[inline]
    pub fn judge(&self, case: &Case, answer: &Answer) -> Ruling {
        if let Some(flaw) = &answer.flaw {
            return Reason::Unreadable(flaw.clone()).into();
        }
        let mut worst = Worst::default();
        let says_unsolvable = answer.says_unsolvable();
        // Programs print an empty path beside their word that there is none.
        for path in answer.paths().iter().filter(|path| !(says_unsolvable && path.len() == 0)) {
            worst.add(self.judge_path(case, answer, path, self.notation));
        }
        for (run, line) in runs(case, answer) {
            let step = run.moves.len() + 1;
            let path = Steps { directions: run.moves, tiles: Vec::new(), line };
            worst.add(match run.jumps {
                true => Reason::Illegal { step, cause: IllegalStep::Jumps }.into(),
                false => self.judge_path(case, answer, &path, Notation::Blank),
            });
        }
        let has_path = worst.ruling.is_some();
        if !has_path || answer.counts_stand_apart {
            for &claim in &answer.claims {
                worst.add(judge_claim(case, claim));
            }
        }
        if answer.says_solvable && case.truth == Status::Unsolvable {
            worst.add(Reason::IsUnsolvable.into());
        }
        let needs_moves = !matches!(case.truth, Status::Unsolvable | Status::Solved(0));
        match worst.ruling {
            None if answer.says_solvable => Reason::Unreadable(Flaw::NotAnAnswer).into(),
            None => Reason::NoAnswer.into(),
            Some(ruling) if ruling.is_ok() && self.require_path && needs_moves && !has_path => {
                Ruling { moves: ruling.moves, ..Reason::PathRequired.into() }
            }
            Some(ruling) => ruling,
        }
    }

    /// True if the answer is right, or could be as far as the optimum is known.
    pub fn may_pass(&self, case: &Case, answer: &Answer) -> bool {
        matches!(self.judge(case, answer).verdict, Verdict::Ok | Verdict::Unknown)
    }

    /// Returns the blank's moves in the answer's first path or its run, as far as they are legal.
    pub fn legal_moves(&self, case: &Case, answer: &Answer) -> Option<Vec<Move>> {
        match answer.paths().first() {
            Some(path) => Some(Replay::legal_moves(&case.board, path, self.notation)),
            None => Some(runs(case, answer).next()?.0.moves),
        }
    }

    /// Returns how far the answer's path or run gets, unless it has none that can be read.
    pub fn progress(&self, case: &Case, answer: &Answer) -> Option<Progress> {
        let first = answer.paths().first();
        let moves = self.legal_moves(case, answer)?;
        // Beside another claim, an empty path or a lone board is no path of its own.
        let is_beside_claim = !answer.claims.is_empty() && first.is_none_or(|it| it.len() == 0);
        let is_no_path = moves.is_empty() && is_beside_claim && answer.claims != [Claim::Moves(0)];
        if answer.flaw.is_some() || first.is_some_and(|it| !it.fit(self.notation)) || is_no_path {
            return None;
        }
        let mut path = Vec::new();
        match first {
            Some(steps) => steps.write(&mut path),
            None => self.notation.write_path(&case.board, &moves, &mut path),
        }
        let step = |board: Board, &step: &Move| board.moved(step).expect("the moves are legal");
        let end = moves.iter().fold(case.board.clone(), step);
        Some(Progress { path, legal_steps: moves.len(), end })
    }

    #[inline]
    fn judge_path(&self, case: &Case, answer: &Answer, path: &Steps, notation: Notation) -> Ruling {
        if !path.tiles.is_empty() && notation != Notation::Number {
            return Reason::TilesForDirections.into();
        }
        if !path.directions.is_empty() && notation == Notation::Number {
            return Reason::DirectionsForTiles.into();
        }
        let mut end = case.board.clone();
        let Replay { len, illegal } = Replay::on(&mut end, path, notation, |_| {});
        if let Some(cause) = illegal {
            return Reason::Illegal { step: len + 1, cause }.into();
        }
        if end != case.goal {
            return match case.truth {
                Status::Unsolvable => Reason::CannotReachGoal(Box::new(end)).into(),
                _ => Reason::EndsElsewhere(Box::new(end)).into(),
            };
        }
        let is_its_length = |claim: &Claim| match *claim {
            Claim::Moves(moves) => moves == len as u64,
            Claim::ZeroOrUnsolvable => len == 0,
            Claim::Unsolvable => false,
        };
        let ruling = match case.truth {
            _ if !answer.counts_stand_apart && !answer.claims.iter().all(is_its_length) => {
                Reason::CountDiffersFromPath(len).into()
            }
            Status::Solved(least) | Status::Limit { bound: least } if len == least as usize => {
                Ruling::OK
            }
            Status::Solved(least) => Ruling {
                verdict: if self.accept_longer { Verdict::Ok } else { Verdict::Longer },
                ..Reason::LongerBy(len - least as usize).into()
            },
            _ if self.accept_longer => Ruling::OK,
            _ => match case.excess(len as u64) {
                Some(excess) => Reason::LongerByAtLeast(excess).into(),
                None => judge_claim(case, Claim::Moves(len as u64)),
            },
        };
        Ruling { moves: Some(len as u64), ..ruling }
    }
}

/// How far a path gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The whole path in the notation in force, with any steps that are illegal.
    pub path: Vec<u8>,
    pub legal_steps: usize,
    /// The board after the legal steps.
    pub end: Board,
}

/// The first of an answer's rulings that fails, or else the first that is not known.
#[derive(Default)]
struct Worst {
    ruling: Option<Ruling>,
}

impl Worst {
    #[inline]
    fn add(&mut self, ruling: Ruling) {
        let severity = |ruling: &Ruling| match ruling.verdict {
            Verdict::Ok => 0,
            Verdict::Unknown => 1,
            _ => 2,
        };
        if self.ruling.as_ref().is_none_or(|worst| severity(&ruling) > severity(worst)) {
            self.ruling = Some(ruling);
        }
    }
}

#[inline]
fn judge_claim(case: &Case, claim: Claim) -> Ruling {
    let truth = case.truth;
    let moves = match (truth, claim) {
        (Status::Unsolvable, Claim::Moves(_)) => return Reason::IsUnsolvable.into(),
        (Status::Unsolvable, _) => return Ruling::OK,
        (Status::Solved(0), Claim::ZeroOrUnsolvable) => 0,
        (_, Claim::Unsolvable | Claim::ZeroOrUnsolvable) => return Reason::IsSolvable.into(),
        (_, Claim::Moves(moves)) => moves,
    };
    let (Status::Solved(least) | Status::Limit { bound: least }) = truth else {
        unreachable!("an unsolvable board has had its ruling")
    };
    let ruling = match (truth, moves.cmp(&least.into())) {
        (Status::Solved(_), Ordering::Equal) => Ruling::OK,
        (Status::Solved(_), Ordering::Less) => Reason::TooFew(u64::from(least) - moves).into(),
        (Status::Solved(_), Ordering::Greater) => Reason::TooMany(moves - u64::from(least)).into(),
        (_, Ordering::Less) => Reason::BelowBound(least).into(),
        // Every path to the goal has the bound's parity.
        _ if moves % 2 != u64::from(least) % 2 => Reason::WrongParity.into(),
        _ => match case.excess(moves) {
            Some(excess) => Reason::AtLeastTooMany(excess).into(),
            None => Reason::Unproven { bound: least }.into(),
        },
    };
    Ruling { moves: Some(moves), ..ruling }
}

/// Returns the runs that an answer shows, each with its first line.
#[inline]
fn runs<'a>(case: &'a Case, answer: &'a Answer) -> impl Iterator<Item = (Run, u32)> + 'a {
    let run = |shown| run_of(answer, shown, &case.board, &case.goal);
    answer.shown.iter().filter_map(move |shown| Some((run(shown)?, shown.line)))
}

/// One thing that an answer states, as a count.
#[derive(Clone, Copy)]
pub(super) struct StatedLength {
    pub claim: Claim,
    line: u32,
    /// The words with which a message introduces it.
    verb: &'static str,
}

impl fmt::Display for StatedLength {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.claim {
            Claim::Moves(moves) => write!(formatter, "{} {}", self.verb, counted(moves, "move")),
            _ => write!(formatter, "{} unsolvable", self.verb),
        }
    }
}

/// Returns an answer's counts, and the lengths of its paths and, given the board, of its runs.
pub(super) fn stated_lengths<'a>(
    answer: &'a Answer,
    case: Option<&'a Case>,
) -> impl Iterator<Item = StatedLength> + 'a {
    let length =
        |len: usize, line, verb| StatedLength { claim: Claim::Moves(len as u64), line, verb };
    let counts = answer.claims.iter().enumerate().map(|(index, &claim)| StatedLength {
        claim,
        line: answer.line_of_claim(index),
        verb: "says",
    });
    let paths = answer.paths().iter().filter(|path| path.len() > 0 || !answer.says_unsolvable());
    let runs = case.into_iter().flat_map(|case| runs(case, answer)).filter(|(run, _)| !run.jumps);
    counts
        .chain(paths.map(move |path| length(path.len(), path.line, "has a path of")))
        .chain(runs.map(move |(run, line)| length(run.moves.len(), line, "starts a run of")))
}

/// Returns words that give two claims of an answer with their lines, if it has two that disagree.
pub fn disagreement(case: &Case, answer: &Answer) -> Option<String> {
    if answer.counts_stand_apart || answer.flaw.is_some() {
        return None;
    }
    let mut stated: Vec<_> = stated_lengths(answer, Some(case)).collect();
    stated.sort_by_key(|stated| stated.line);
    let other = stated.iter().find(|other| other.claim != stated[0].claim)?;
    let first = stated[0];
    let subject =
        if other.line == first.line { "also".into() } else { format!("line {}", other.line) };
    Some(format!("line {} {first}, and {subject} {other}", first.line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Claim::{Moves, Unsolvable, ZeroOrUnsolvable};

    /// Returns a board that `rr` solves.
    fn case(truth: Status) -> Case {
        Case::new("1 2 3/0 4 5".parse().unwrap(), "1 2 3/4 5 0".parse().unwrap(), truth)
    }

    fn answer(claims: &[Claim], paths: &[&str]) -> Answer {
        let mut answer = Answer::default();
        answer.claims.extend(claims);
        for path in paths {
            let moves = path.chars().map(|letter| Move::ALL["dlru".find(letter).unwrap()]);
            answer.add_path().directions.extend(moves);
        }
        answer
    }

    #[test]
    fn a_claim_is_held_to_the_optimum_or_to_its_bounds() {
        let bound = Status::Limit { bound: 10 };
        for (truth, claim, reason) in [
            (Status::Solved(2), Moves(2), None),
            (Status::Solved(2), Moves(1), Some(Reason::TooFew(1))),
            (Status::Solved(2), Moves(u64::MAX), Some(Reason::TooMany(u64::MAX - 2))),
            (Status::Solved(2), ZeroOrUnsolvable, Some(Reason::IsSolvable)),
            (Status::Solved(0), ZeroOrUnsolvable, None),
            (Status::Solved(0), Unsolvable, Some(Reason::IsSolvable)),
            (Status::Unsolvable, ZeroOrUnsolvable, None),
            (Status::Unsolvable, Moves(0), Some(Reason::IsUnsolvable)),
            (bound, Moves(8), Some(Reason::BelowBound(10))),
            (bound, Moves(10), Some(Reason::Unproven { bound: 10 })),
            (bound, Moves(11), Some(Reason::WrongParity)),
            (bound, Moves(14), Some(Reason::Unproven { bound: 10 })),
            (bound, Moves(16), Some(Reason::AtLeastTooMany(2))),
        ] {
            let case = Case { upper_bound: Some(14), ..case(truth) };
            let ruling = Rules::default().judge(&case, &answer(&[claim], &[]));
            assert_eq!(ruling.reason, reason, "{truth:?} {claim:?}");
        }
    }

    #[test]
    fn every_part_of_an_answer_must_hold() {
        let usual = Rules::default();
        let lenient = Rules { accept_longer: true, ..usual };
        let needs_path = Rules { require_path: true, ..usual };
        for (rules, answer, verdict) in [
            (usual, answer(&[], &[]), Verdict::Missing),
            (usual, answer(&[Moves(2)], &["rr"]), Verdict::Ok),
            (usual, answer(&[Moves(2), Moves(4)], &[]), Verdict::Wrong),
            (usual, answer(&[Moves(4)], &["rr"]), Verdict::Wrong),
            (usual, answer(&[Unsolvable], &["rr"]), Verdict::Wrong),
            (usual, answer(&[], &["rr", "r"]), Verdict::Unfinished),
            (usual, answer(&[], &["rrr", "r"]), Verdict::Illegal),
            (usual, answer(&[], &["udrr"]), Verdict::Longer),
            (lenient, answer(&[], &["udrr"]), Verdict::Ok),
            (lenient, answer(&[Moves(4)], &[]), Verdict::Wrong),
            (needs_path, answer(&[Moves(2)], &[]), Verdict::Missing),
            (needs_path, answer(&[], &["rr"]), Verdict::Ok),
            (Rules { notation: Notation::Tile, ..usual }, answer(&[], &["ll"]), Verdict::Ok),
            (
                Rules { notation: Notation::Number, ..usual },
                answer(&[], &["rr"]),
                Verdict::Malformed,
            ),
        ] {
            let ruling = rules.judge(&case(Status::Solved(2)), &answer);
            assert_eq!(ruling.verdict, verdict, "{rules:?} {answer:?}");
        }
    }

    #[test]
    fn a_path_that_meets_the_lower_bound_needs_no_search() {
        let mut case = case(Status::Limit { bound: 2 });
        let judge = |case: &Case, path| Rules::default().judge(case, &answer(&[], &[path]));
        assert_eq!(judge(&case, "rr").verdict, Verdict::Ok);
        assert_eq!(judge(&case, "ududrr").verdict, Verdict::Unknown);
        case.upper_bound = Some(4);
        assert_eq!(judge(&case, "ududrr").reason, Some(Reason::LongerByAtLeast(2)));
    }
}
