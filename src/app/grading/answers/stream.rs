//! Hands out a file's lines one by one, for as long as each is plainly one answer.
//!
//! A line is plainly one answer if it has a claim, and the next line cannot belong to it. Anything
//! else is a doubt, which only the rest of the file and the number of boards can settle.

use super::board_list::PuzzleRef;
use super::entries::{Entries, Found};
use super::submitted::SubmittedAnswer;
use crate::app::diagnostic::Diagnostic;
use crate::syntax::answer::Answer;
use crate::syntax::grammar::{ClaimKind, Content, Label, LabelStyle, Line, LineReader};
use crate::syntax::text;

pub enum Streamed {
    Answer,
    End,
    UnprovenLength,
}

/// What the answers before a doubt have shown about the file.
#[derive(Clone, Copy, Default)]
pub struct SeenSoFar {
    pub has_counts: bool,
    pub has_paths: bool,
    /// The number that the next label should have, if the answers so far were numbered in order.
    pub next_number: Option<u32>,
}

/// Lines that the caller has seen to be one right answer each, and so need not be read.
#[derive(Clone, Copy, Default)]
pub struct SkippedLines {
    /// Their length in bytes.
    pub len: usize,
    pub lines: usize,
    pub has_counts: bool,
    pub has_paths: bool,
    /// One of them is a path of several moves, and so is the line after it.
    pub has_close_paths: bool,
}

/// A line that has been read ahead, to see that it starts a new answer.
struct Ahead {
    position: u64,
    line: Line,
    shows_boards: bool,
}

#[derive(Default)]
pub struct LineStream {
    pub habits: SeenSoFar,
    ahead: Option<Ahead>,
    /// The claims of the line that has been read ahead.
    claims_ahead: Answer,
    /// Two paths of several moves have stood on lines next to each other.
    has_close_paths: bool,
    has_begun: bool,
    /// Labels are followed only in a file that is too long to survey for a repeated one.
    pub follows_labels: bool,
}

impl LineStream {
    /// Reads the next answer, which is for `subject` if there are boards left.
    #[inline]
    pub fn next(
        &mut self,
        entries: &mut Entries,
        reader: &mut LineReader<'_>,
        subject: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<Streamed, Diagnostic> {
        let Some(mut found) = entries.peek()? else { return Ok(Streamed::End) };
        let current = match self.ahead.take() {
            Some(ahead) if ahead.position == entries.position() => {
                std::mem::swap(&mut submitted.answer, &mut self.claims_ahead);
                ahead
            }
            _ => read_line(entries, &found, reader, &mut submitted.answer),
        };
        // If the next line cannot be read, the error is met again when it is that line's turn.
        let next = match entries.peek_line_after(&mut found) {
            Ok(Some(next)) => Some(read_line(entries, &next, reader, &mut self.claims_ahead)),
            Ok(None) | Err(_) => None,
        };
        if !self.is_whole_answer(&current, next.as_ref(), subject) {
            submitted.answer.clear();
            return Ok(Streamed::UnprovenLength);
        }
        if current.line.content == Content::Empty {
            submitted.answer.add_path();
        }
        submitted.add_written(text::trim(entries.text(&found)));
        entries.pass(&found);
        self.learn_from(&current.line, next.as_ref().map(|next| &next.line));
        self.ahead = next.map(|next| Ahead { position: entries.position(), ..next });
        Ok(Streamed::Answer)
    }

    /// Learns from lines that were passed over what it would have learnt from reading them.
    pub fn note_skipped(&mut self, skipped: SkippedLines) {
        self.habits.has_counts |= skipped.has_counts;
        self.habits.has_paths |= skipped.has_paths;
        self.has_close_paths |= skipped.has_close_paths;
        self.has_begun = true;
    }

    #[inline]
    fn is_whole_answer(
        &self,
        current: &Ahead,
        next: Option<&Ahead>,
        subject: Option<PuzzleRef<'_>>,
    ) -> bool {
        if current.shows_boards || next.is_some_and(|next| next.shows_boards) {
            return false;
        }
        let (line, next) = (&current.line, next.map(|next| &next.line));
        if let Some(label) = line.label {
            let is_followed = next.is_none_or(|next| {
                next.label == Some(Label { number: label.number.wrapping_add(1), ..label })
            });
            return self.is_due(label)
                && is_followed
                && matches!(line.claim_kind(), Some(kind) if kind != ClaimKind::Step || label.style != LabelStyle::Number);
        }
        // Where paths follow each other closely, an empty line is the path of a solved board.
        let has_one_path_a_line = self.has_close_paths && !self.habits.has_counts;
        let Some(kind) = line.claim_kind() else {
            let is_own_path_next = next.is_some_and(|next| matches!(next.content, Content::Claims { kind, moves: 0 } if kind != ClaimKind::Unsolvable));
            return line.content == Content::Empty
                && has_one_path_a_line
                && subject.is_some_and(|subject| subject.is_solved())
                && !is_own_path_next;
        };
        let Some(next) = next else { return true };
        if next.label.is_some() {
            return false;
        }
        match (kind, next.claim_kind()) {
            (_, None) => next.content == Content::Empty && has_one_path_a_line,
            (ClaimKind::Step, Some(ClaimKind::Step)) => has_one_path_a_line,
            _ if line.wording == next.wording => true,
            (ClaimKind::Unsolvable | ClaimKind::Failure, Some(next_kind)) => {
                let may_restate = matches!(next_kind, ClaimKind::Unsolvable | ClaimKind::Failure)
                    || matches!(next.content, Content::Claims { kind: ClaimKind::Path, moves: 0 });
                !may_restate || (line.wording == 0 || next.wording == 0)
            }
            (_, Some(ClaimKind::Unsolvable)) => {
                !matches!(line.content, Content::Claims { kind: ClaimKind::Path, moves: 0 })
            }
            (_, Some(ClaimKind::Failure)) => next.wording == 0,
            _ => false,
        }
    }

    fn is_due(&self, label: Label) -> bool {
        let is_in_order = match self.habits.next_number {
            Some(number) => label.number == number,
            None => !self.has_begun && label.number <= 1,
        };
        self.follows_labels && is_in_order
    }

    #[inline]
    fn learn_from(&mut self, line: &Line, next: Option<&Line>) {
        let kind = line.claim_kind();
        self.has_begun = true;
        self.habits.next_number = line.label.map(|label| label.number + 1);
        self.habits.has_counts |= kind == Some(ClaimKind::Count);
        self.habits.has_paths |= matches!(kind, Some(ClaimKind::Path | ClaimKind::Step));
        self.has_close_paths |= kind == Some(ClaimKind::Path)
            && next.is_some_and(|next| next.claim_kind() == Some(ClaimKind::Path));
    }
}

#[inline]
fn read_line(
    entries: &Entries,
    found: &Found,
    reader: &mut LineReader<'_>,
    claims: &mut Answer,
) -> Ahead {
    let line = reader.read(entries.text(found));
    std::mem::swap(claims, &mut reader.claims);
    let shows_boards = !reader.shown.boards.is_empty() || !reader.shown.row.is_empty();
    Ahead { position: 0, line, shows_boards }
}
