//! Makes one answer of several lines.

use super::line::{ClaimKind, Content, Line, LineReader};
use super::syntax::{AnswerSyntax, CellKind};
use super::transcript::{Entry, Span, Transcript};
use super::wrapper::{last_wrapped, without_latex};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::text;

/// Gathers the lines of one answer.
#[derive(Default)]
pub struct AnswerBuilder {
    /// Which of the answer's paths the lines of one move each are adding to.
    path_of_steps: Option<usize>,
    /// The text since the last board has introduced the goal.
    goal_is_named: bool,
    /// A line said that there is no path, in words such as `Path: None`.
    has_worded_failure: bool,
}

impl AnswerBuilder {
    pub fn add(
        &mut self,
        entry: &Entry,
        text: &[u8],
        transcript: &Transcript,
        reader: &mut LineReader<'_>,
        answer: &mut Answer,
    ) {
        if entry.line.claim_kind().is_some() {
            reader.read(text);
        }
        self.add_read(entry, &reader.claims, transcript, reader.syntax().notation, answer);
    }

    /// The same for a line whose `claims` are at hand.
    fn add_read(
        &mut self,
        entry: &Entry,
        claims: &Answer,
        transcript: &Transcript,
        notation: Notation,
        answer: &mut Answer,
    ) {
        self.goal_is_named |= entry.line.names_goal;
        for board in transcript.boards_of(entry) {
            answer.introduces_goal |=
                std::mem::take(&mut self.goal_is_named) && answer.boards.len() < 2;
            answer.boards.push(board.into());
        }
        let Some(kind) = entry.line.claim_kind() else { return };
        let follows_count_of_one = answer.claims == [Claim::Moves(1)] && answer.paths().is_empty();
        match (kind, self.path_of_steps, &claims.claims[..]) {
            (ClaimKind::Step, Some(index), _) => {
                let (path, step) = (&mut answer.paths_mut()[index], &claims.paths()[0]);
                path.directions.extend(&step.directions);
                path.tiles.extend(&step.tiles);
            }
            (ClaimKind::Step, None, _) => {
                self.path_of_steps = Some(answer.paths().len());
                answer.merge(claims);
            }
            // Under the count 1, a lone number is that one move.
            (ClaimKind::Count, _, &[Claim::Moves(tile @ 1..=255)])
                if follows_count_of_one
                    && entry.line.wording == Line::BARE_COUNT
                    && notation == Notation::Number =>
            {
                answer.add_path().tiles.push(tile as u16);
            }
            (ClaimKind::Failure, _, []) if entry.line.wording != 0 => {
                self.has_worded_failure = true
            }
            _ => answer.merge(claims),
        }
    }

    pub fn finish(self, answer: &mut Answer) {
        // `Path: None` only repeats a statement that the board is unsolvable.
        if self.has_worded_failure && !answer.says_unsolvable() {
            answer.flaw = Some(Flaw::NotAnAnswer);
        }
    }
}

/// Reads texts of which each is one answer: a table's cells, or what a program printed for one board.
pub struct TextReader<'a> {
    pub lines: LineReader<'a>,
    transcript: Transcript,
    /// The claims of a text's first lines, which saves reading those twice.
    first_claims: [Answer; 8],
}

impl<'a> TextReader<'a> {
    /// Boards in the texts are recognised if they have one of the `shapes`.
    pub fn new(syntax: &'a AnswerSyntax, shapes: Vec<Shape>) -> TextReader<'a> {
        TextReader {
            lines: LineReader::new(syntax, shapes, CellKind::Counts),
            transcript: Transcript::default(),
            first_claims: Default::default(),
        }
    }

    /// The answer in a text. If there is nothing in the text, a path of no moves is expected there.
    pub fn answer(&mut self, text: &[u8], expect: CellKind) -> Answer {
        let mut answer = Answer::default();
        self.add_cell(text, expect, &mut answer);
        if answer.is_absent() && expect == CellKind::Paths {
            answer.add_path();
        }
        answer
    }

    /// Adds a cell's claims. If it wraps an answer, only the last of those counts.
    pub fn add_cell(&mut self, cell: &[u8], expect: CellKind, answer: &mut Answer) {
        let mut content = None;
        while !self.lines.syntax().strict
            && let Some(wrapped) = last_wrapped(content.as_deref().unwrap_or(cell))
        {
            content = Some(content.as_deref().unwrap_or(cell)[wrapped.content].to_vec());
        }
        match content {
            Some(content) if text::trim(&content).is_empty() => _ = answer.add_path(),
            Some(content) => self.add_all(&without_latex(&content), expect, answer),
            None => self.add_all(cell, expect, answer),
        }
    }

    /// Adds every claim in a text. A text that has none, and is not empty, is a failure.
    pub fn add_all(&mut self, text: &[u8], expect: CellKind, answer: &mut Answer) {
        self.lines.expect = expect;
        self.transcript.clear();
        for (number, line) in (1..).zip(text.split(|&byte| byte == b'\n')) {
            let line = line.trim_ascii_end();
            let span = Span {
                offset: text::offset_in(text, line) as u64,
                len: line.len() as u32,
                line: number,
            };
            self.transcript.push_line(span, line, &mut self.lines);
            if let Some(kept) = self.first_claims.get_mut(number as usize - 1) {
                std::mem::swap(kept, &mut self.lines.claims);
            }
        }
        self.transcript.join_grids(&self.lines);
        let entries = &self.transcript.entries;
        if let [only] = &entries[..]
            && only.line.claim_kind().is_some()
            && only.boards.is_empty()
        {
            return answer.merge(&self.first_claims[0]);
        }
        let mut found = Answer::default();
        let mut builder = AnswerBuilder::default();
        let notation = self.lines.syntax().notation;
        for (entry, claims) in entries.iter().zip(&self.first_claims) {
            builder.add_read(entry, claims, &self.transcript, notation, &mut found);
        }
        for entry in entries.iter().skip(self.first_claims.len()) {
            let line = &text[entry.span.offset as usize..][..entry.span.len as usize];
            builder.add(entry, line, &self.transcript, &mut self.lines, &mut found);
        }
        builder.finish(&mut found);
        if found.is_absent()
            && entries.iter().any(|entry| {
                matches!(entry.line.content, Content::Text(_)) || entry.line.label.is_some()
            })
        {
            found.flaw = Some(Flaw::NotAnAnswer);
        }
        if answer.is_absent() && !answer.counts_stand_apart {
            *answer = found
        } else {
            answer.merge(&found)
        }
    }
}
