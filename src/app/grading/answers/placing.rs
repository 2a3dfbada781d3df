//! Gives each answer its board.
//!
//! An answer that names its board goes there, and those after it follow in order. Where they are too
//! few to reach the next board that is named, other lines stand in for those that are lacking, but
//! only if there is no doubt which.

use std::ops::Range;

use super::grouping::{GroupingContext, Part};
use super::names::NO_BOARD;
use crate::syntax::grammar::{ClaimKind, Content, Entry, Line, TextKind};

/// Which entries of a transcript answer which board.
#[derive(Default)]
pub struct Plan {
    /// Each answer's board and entries, in the order of the boards once they are sorted. The answers
    /// that belong to no board come last, with `NO_BOARD`.
    pub answers: Vec<(u32, Range<u32>)>,
    /// The entries that have no claim and are answers all the same, in the order of the file.
    pub stand_ins: Vec<u32>,
    /// True if an empty line that stands in for an answer is a path of no moves.
    pub has_empty_paths: bool,
    /// True if an empty line below a count is that count's path.
    pub counts_have_paths: bool,
    /// True if some answers were paired in order though others are lacking.
    pub is_unsure: bool,
}

/// The kinds of line that may stand in for an answer, as bits, from the surest to the least sure.
const FIRST_FAILURE: u8 = 1;
const FAILURE: u8 = 2;
const TEXT_BETWEEN: u8 = 4;
const EMPTY_BETWEEN: u8 = 8;
const TEXT_AT_AN_END: u8 = 16;
/// The line is the path of no moves if a solved board is due.
const EMPTY: u8 = 32;

/// A line outside the answers.
struct Candidate {
    entry: u32,
    kinds: u8,
    /// How many of its stretch's answers come before it.
    answers_before: usize,
}

/// An answer that names its board, with the answers and the boards up to the next such.
struct Stretch<'a> {
    parts: &'a [Part],
    entries: Range<u32>,
    boards: Range<usize>,
}

struct Placer<'a> {
    context: &'a GroupingContext<'a>,
    /// The entries from the first answer's end to the last answer's start.
    between: Range<u32>,
    /// The number of empty lines that every two answers have between them.
    spacing: usize,
    has_one_line_each: bool,
    /// False where labels say which answers there are, so that none can be lacking.
    may_lack_answers: bool,
    plan: Plan,
}

pub fn place(context: &GroupingContext<'_>, mut parts: Vec<Part>, counts_have_paths: bool) -> Plan {
    let (entries, boards, seen) = (&context.transcript.entries, context.boards.len(), context.seen);
    let empty_lines = |pair: &[Part]| {
        let gap = &entries[pair[0].entries.end as usize..pair[1].entries.start as usize];
        gap.iter().filter(|entry| entry.is_blank()).count()
    };
    let is_spaced = parts.len() > 2
        && parts.windows(2).map(empty_lines).sum::<usize>() > context.boards.solved();
    let spacing = parts.windows(2).map(empty_lines).min().filter(|_| is_spaced).unwrap_or(0);
    let first_end =
        if seen.answers > 0 { 0 } else { parts.first().map_or(u32::MAX, |part| part.entries.end) };
    let mut placer = Placer {
        context,
        between: first_end..parts.last().map_or(0, |part| part.entries.start),
        spacing,
        may_lack_answers: !context.boards.are_unknown()
            || parts.iter().all(|part| part.board.is_none()),
        has_one_line_each: parts.iter().all(|part| part.entries.len() == 1),
        plan: Plan {
            has_empty_paths: (seen.has_paths || !seen.has_counts)
                && !context.transcript.has_boards(),
            counts_have_paths: counts_have_paths && seen.has_paths && spacing == 0,
            ..Plan::default()
        },
    };
    if has_a_line_for_each_board(context) && !counts_have_paths {
        let lines = 0..boards as u32;
        let stand_ins = lines.clone().filter(|&line| !entries[line as usize].is_meaningful());
        let answers = lines.clone().map(|line| (line, line..line + 1)).collect();
        return Plan { answers, stand_ins: stand_ins.collect(), ..placer.plan };
    }
    // A stray name moves nothing.
    let strays = parts.extract_if(.., |part| part.board == Some(NO_BOARD));
    placer.plan.answers.extend(strays.map(|part| (NO_BOARD, part.entries)));

    let mut named: Vec<usize> =
        parts.iter().filter_map(|part| Some(part.board? as usize)).collect();
    named.sort_unstable();
    let next_named = |from: usize| {
        named.get(named.partition_point(|&board| board < from)).map_or(boards, |&next| next)
    };
    let start_of =
        |part: usize| parts.get(part).map_or(entries.len() as u32, |part| part.entries.start);
    let mut from = parts.iter().take_while(|part| part.board.is_none()).count();
    placer.add(&Stretch {
        parts: &parts[..from],
        entries: 0..start_of(from),
        boards: 0..next_named(0),
    });
    for own in parts[from..].chunk_by(|_, next| next.board.is_none()) {
        let first = own[0].board.expect("each chunk starts with a named answer") as usize;
        let entries = start_of(from)..start_of(from + own.len());
        placer.add(&Stretch { parts: own, entries, boards: first..next_named(first + 1) });
        from += own.len();
    }
    placer.plan
}

/// True if there are just as many lines as boards, and none has a label, a board or any prose.
fn has_a_line_for_each_board(context: &GroupingContext<'_>) -> bool {
    let is_bare = |entry: &Entry| match entry.line.content {
        _ if entry.line.label.is_some() || entry.is_in_grid || !entry.boards.is_empty() => false,
        Content::Empty | Content::Text(TextKind::Failure) => true,
        Content::Text(_) => false,
        Content::Claims { kind, .. } => {
            kind == ClaimKind::Unsolvable || entry.line.wording <= Line::BARE_COUNT_AND_PATH
        }
    };
    let entries = &context.transcript.entries;
    entries.len() == context.boards.len() && entries.iter().all(is_bare)
}

impl Placer<'_> {
    fn add(&mut self, stretch: &Stretch<'_>) {
        let lacking = stretch.boards.len().saturating_sub(stretch.parts.len());
        let stand_ins = if lacking > 0 && self.may_lack_answers {
            self.stand_ins(stretch, lacking)
        } else {
            Vec::new()
        };
        let follows_unnamed = stretch.entries.start == 0
            && self.context.seen.answers > 0
            && self.context.seen.next_number.is_none();
        let has_unnamed = follows_unnamed || stretch.parts.iter().any(|part| part.board.is_none());
        self.plan.is_unsure |= stand_ins.len() < lacking && has_unnamed;

        let parts = stretch.parts.iter().map(|part| part.entries.clone());
        let mut answers: Vec<_> =
            parts.chain(stand_ins.iter().map(|&entry| entry..entry + 1)).collect();
        answers.sort_by_key(|entries| entries.start);
        self.plan.stand_ins.extend(stand_ins);
        // What follows a label, or comes before another named board, is still about the last board.
        let named = stretch.parts.first().filter(|first| first.board.is_some());
        let is_enclosed = named.is_some_and(|first| {
            first.is_heading || stretch.boards.end < self.context.boards.len()
        });
        // A label with no claim owns the text below it, which may report a failure.
        if named.is_some_and(|first| first.is_heading) && answers[0].len() == 1 {
            let entries = &self.context.transcript.entries;
            let end = answers.get(1).map_or(stretch.entries.end, |next| next.start);
            let own = entries[answers[0].end as usize..end as usize]
                .iter()
                .take_while(|entry| !entry.is_meaningful());
            if entries[answers[0].start as usize].line.content == Content::Empty {
                answers[0].end += own.count() as u32;
            }
        }
        for (board, entries) in (stretch.boards.start..).zip(answers) {
            let is_placed =
                board < stretch.boards.end || (is_enclosed && stretch.boards.len() == 1);
            self.plan.answers.push((
                if is_placed { board.min(stretch.boards.end - 1) as u32 } else { NO_BOARD },
                entries,
            ));
        }
    }

    /// Returns the lines that stand for the `lacking` answers. If there are not just so many, it
    /// returns fewer: only the reports of failure and the empty paths, which are answers in any case.
    fn stand_ins(&self, stretch: &Stretch<'_>, lacking: usize) -> Vec<u32> {
        let candidates = self.candidates(stretch);
        let pick = |kinds: u8| {
            let mut picked = Vec::new();
            for candidate in &candidates {
                let due = stretch.boards.start + candidate.answers_before + picked.len();
                let is_empty_path = candidate.kinds & EMPTY != 0
                    && due < stretch.boards.end
                    && self.context.boards.is_solved(due);
                picked.extend(
                    (is_empty_path || candidate.kinds & kinds != 0).then_some(candidate.entry),
                );
            }
            picked
        };
        let mut taken = 0;
        for kind in [0, FIRST_FAILURE, FAILURE, TEXT_BETWEEN, EMPTY_BETWEEN, TEXT_AT_AN_END] {
            let picked = pick(taken | kind);
            if picked.len() == lacking {
                return picked;
            } else if picked.len() < lacking {
                taken |= kind;
            } else if kind == TEXT_BETWEEN {
                break;
            }
        }
        // In a file with no answers, no line can be in the wrong place.
        let has_answers = self.between.start < u32::MAX;
        let mut picked = pick(if has_answers { taken & FIRST_FAILURE } else { FAILURE });
        picked.truncate(lacking);
        picked
    }

    fn candidates(&self, stretch: &Stretch<'_>) -> Vec<Candidate> {
        let entries = &self.context.transcript.entries;
        let mut found = Vec::new();
        let mut from = stretch.entries.start;
        for answers_before in 0..=stretch.parts.len() {
            let next = stretch.parts.get(answers_before).map(|part| &part.entries);
            let is_zero = |content| {
                matches!(
                    content,
                    Content::Claims { kind: ClaimKind::Count | ClaimKind::Path, moves: 0 }
                )
            };
            let is_zero_next =
                next.is_some_and(|next| is_zero(entries[next.start as usize].line.content));
            let (mut has_failure, mut empty_lines) = (false, 0);
            for at in from..next.map_or(stretch.entries.end, |next| next.start) {
                let entry = &entries[at as usize];
                let is_between = self.between.contains(&at);
                let is_path_of_count =
                    match entries[..at as usize].last().map(|above| above.line.content) {
                        Some(Content::Claims { kind: ClaimKind::Count, moves }) => {
                            self.plan.counts_have_paths
                                || (moves == 0
                                    && self.context.seen.has_paths
                                    && !self.context.seen.has_close_paths)
                        }
                        _ => false,
                    };
                empty_lines = if entry.is_blank() { empty_lines + 1 } else { 0 };
                let empty = if self.plan.has_empty_paths && !is_zero_next { EMPTY } else { 0 };
                let text = match (self.context.recurs(entry), is_between) {
                    (true, _) => 0,
                    (false, true) => TEXT_BETWEEN,
                    (false, false) => TEXT_AT_AN_END,
                };
                let kinds = match entry.line.content {
                    _ if entry.is_in_grid || entry.is_meaningful() || entry.has_counter => 0,
                    Content::Text(TextKind::Failure)
                        if std::mem::replace(&mut has_failure, true) =>
                    {
                        text | FAILURE
                    }
                    Content::Text(TextKind::Failure) => text | FAILURE | FIRST_FAILURE,
                    Content::Text(TextKind::Caption) => text | empty,
                    Content::Text(_) => text,
                    _ if is_path_of_count => 0,
                    _ if is_between && empty_lines <= self.spacing => 0,
                    _ if is_between && self.spacing == 0 && self.has_one_line_each => {
                        empty | EMPTY_BETWEEN
                    }
                    _ if !is_between && self.spacing == 0 && self.plan.has_empty_paths => {
                        empty | TEXT_AT_AN_END
                    }
                    _ => empty,
                };
                found.extend((kinds != 0).then_some(Candidate {
                    entry: at,
                    kinds,
                    answers_before,
                }));
            }
            from = next.map_or(from, |next| next.end);
        }
        found
    }
}
