//! Makes one answer of several lines.

use super::label::Label;
use super::line::{AnswerSyntax, CellKind, ClaimKind, Content, Line, LineReader, TextKind};
use super::reply::{answer_in, erase_latex};
use super::transcript::{Entry, Roles, Span, Transcript, Wording};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::answer::{Answer, Claim, Flaw, ShownBoards};
use crate::syntax::text;

/// Gathers the lines of one answer, whatever route they have come by.
#[derive(Default)]
pub struct AnswerBuilder {
    answer: Answer,
    label: Option<Label>,
    /// The kind of each line with a claim, up to the third.
    kinds: Vec<ClaimKind>,
    /// Which of the answer's paths the lines of one move each are adding to.
    path_of_steps: Option<usize>,
    /// True if boards are being added to the answer's last sequence of them.
    has_open_boards: bool,
    /// True if the text since the last board has introduced the goal.
    goal_is_named: bool,
    /// True if the only claim so far is a `None`, which may come before a path's first move.
    starts_with_none: bool,
    /// True if something that is no move has come since the last step.
    has_stray_piece: bool,
    /// True if there is text that could have been meant as the answer.
    has_text: bool,
    is_strict: bool,
}

impl AnswerBuilder {
    /// Adds one line, whose text is needed only if it has a claim.
    pub fn add(
        &mut self,
        entry: &Entry,
        text: &[u8],
        transcript: &Transcript,
        reader: &mut LineReader<'_>,
    ) {
        if entry.line.claim_kind().is_some() && entry.is_in_grid {
            reader.read_beside_row(text);
        } else if entry.line.claim_kind().is_some() {
            reader.read(text);
        }
        self.add_read(entry, text, transcript, reader);
    }

    /// Adds one line, whose claims the reader holds.
    fn add_read(
        &mut self,
        entry: &Entry,
        text: &[u8],
        transcript: &Transcript,
        reader: &mut LineReader<'_>,
    ) {
        let line = entry.span.line;
        self.is_strict = reader.syntax.strict;
        if self.answer.line == 0
            && (entry.is_meaningful()
                || self.label.is_none() && !self.has_text && !entry.is_blank())
        {
            self.answer.line = line;
        }
        if self.answer.is_absent() && self.label.is_none() && entry.is_meaningful() {
            self.answer.line = line;
        }
        // A label that is given twice makes two answers, each with its own steps and boards.
        if entry.line.label.is_some()
            && std::mem::replace(&mut self.label, entry.line.label) == self.label
        {
            (self.path_of_steps, self.has_open_boards) = (None, false);
        }
        self.goal_is_named |= entry.line.names_goal;
        for board in transcript.boards_of(entry) {
            if !std::mem::replace(&mut self.has_open_boards, true) {
                self.answer.shown.push(ShownBoards { line, ..ShownBoards::default() });
            }
            let shown = self.answer.shown.last_mut().expect("a sequence is open");
            shown.introduces_goal |=
                std::mem::take(&mut self.goal_is_named) && shown.boards.len() < 2;
            shown.boards.push(board.into());
        }
        match entry.line.content {
            Content::Claims { kind, .. } => {
                if entry.has_counter {
                    reader.claims.claims.clear();
                }
                reader.claims.set_line(line);
                self.add_claims(kind, entry, text, reader);
            }
            Content::Text(TextKind::Failure) => {
                self.has_text = true;
                self.has_stray_piece = self.answer.shown.is_empty() && !entry.is_in_grid;
            }
            Content::Text(TextKind::Other) => {
                self.has_text |= self.label.is_none() || entry.line.label.is_some()
            }
            Content::Text(TextKind::Comment | TextKind::Caption) | Content::Empty => {}
        }
    }

    fn add_claims(&mut self, kind: ClaimKind, entry: &Entry, text: &[u8], reader: &LineReader<'_>) {
        let (answer, claims) = (&mut self.answer, &reader.claims);
        let has_stray_piece = std::mem::take(&mut self.has_stray_piece);
        if std::mem::take(&mut self.starts_with_none) && kind == ClaimKind::Step {
            answer.flaw = None;
        }
        let follows_count_of_one = answer.claims == [Claim::Moves(1)] && answer.paths().is_empty();
        match (kind, self.path_of_steps, &claims.claims[..]) {
            (ClaimKind::Step, steps, _) if claims.paths().is_empty() => {
                self.has_text |= self.label.is_none();
                answer.merge(claims);
                answer.flaw = steps.map(|_| Flaw::BrokenPath).or(answer.flaw.take());
            }
            (ClaimKind::Step, Some(index), _) => {
                let (path, step) = (&mut answer.paths_mut()[index], &claims.paths()[0]);
                path.directions.extend(&step.directions);
                path.tiles.extend(&step.tiles);
                if has_stray_piece {
                    answer.flaw = Some(Flaw::BrokenPath);
                }
            }
            (ClaimKind::Step, None, _) => {
                self.path_of_steps = Some(answer.paths().len());
                answer.merge(claims);
            }
            // Under the count 1, a lone number is that one move.
            (ClaimKind::Count, _, &[Claim::Moves(tile @ 1..=255)])
                if follows_count_of_one
                    && entry.line.wording == Line::BARE_COUNT
                    && reader.syntax.notation == Notation::Number =>
            {
                answer.add_path().tiles.push(tile as u16);
            }
            (ClaimKind::Failure, None, _) if answer.flaw.is_none() && !reader.syntax.strict => {
                self.starts_with_none = text::has_word(text, &["none", "null"]);
                answer.merge(claims);
            }
            _ => answer.merge(claims),
        }
        if self.kinds.len() < 3 {
            self.kinds.push(kind);
        }
    }

    /// Returns the answer. If it has no claim and no text, `is_empty_a_path` makes it the path of
    /// no moves, and so does a label.
    pub fn finish(self, is_empty_a_path: bool) -> Answer {
        let mut answer = self.answer;
        answer.excuse_missing_value();
        let is_strict_form =
            matches!(self.kinds[..], [_] | [ClaimKind::Count, ClaimKind::Path | ClaimKind::Step]);
        let is_refused = !(is_strict_form || self.kinds.is_empty()) || !answer.shown.is_empty();
        answer.is_inferred |= is_refused && !self.is_strict;
        if answer.is_absent() && self.has_text {
            answer.flaw = Some(Flaw::NotAnAnswer);
        } else if answer.is_absent() && (is_empty_a_path || self.label.is_some()) {
            answer.imply_empty_path();
        }
        answer
    }
}

/// Reads texts of which each is one answer: a table's cells, or what a program printed for one board.
pub struct TextReader<'a> {
    pub lines: LineReader<'a>,
    /// The wordings of the lines that have been read, if those are kept.
    pub wordings: Vec<Wording>,
    transcript: Transcript,
    /// The claims of the transcript's first lines, so that those need not be read again.
    first_claims: [Option<Answer>; 4],
}

impl<'a> TextReader<'a> {
    /// Boards in the texts are recognised if they have one of the `shapes`.
    pub fn new(syntax: &'a AnswerSyntax, shapes: Vec<Shape>) -> TextReader<'a> {
        let lines = LineReader::new(syntax, shapes, CellKind::Counts);
        let (wordings, transcript, first_claims) = Default::default();
        TextReader { lines, wordings, transcript, first_claims }
    }

    /// Returns the answer in a text. An empty one is the path of no moves, where a path is expected.
    pub fn answer(&mut self, text: &[u8], expect: CellKind) -> Answer {
        let mut answer = Answer::default();
        self.add_reply(text, expect, None, &mut answer);
        if answer.is_absent() && expect == CellKind::Paths {
            answer.imply_empty_path();
        }
        answer
    }

    /// Adds the claims of a text that may be a model's reply. `line` is where all of it stands, if it
    /// is a cell of a file.
    #[inline]
    pub fn add_reply(
        &mut self,
        reply: &[u8],
        expect: CellKind,
        line: Option<u32>,
        answer: &mut Answer,
    ) {
        // Most cells are one bare claim.
        self.lines.expect = expect;
        if reply.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
            && !self.lines.syntax.keeps_wordings
            && self.lines.read(reply).has_claim()
            && self.lines.shown.boards.is_empty()
        {
            self.lines.claims.set_line(line.unwrap_or(1));
            return answer.merge(&self.lines.claims);
        }
        let marked = match self.lines.syntax.strict {
            true => Some(0..reply.len()),
            false => answer_in(reply, |fence| self.is_picture(fence)),
        };
        let kept = marked.clone().unwrap_or(reply.len()..reply.len());
        if self.lines.syntax.keeps_wordings {
            for text in text::lines(&reply[..kept.start]).chain(text::lines(&reply[kept.end..])) {
                self.note_wording(text, line.unwrap_or(1), Roles::SKIPPED);
            }
        }
        let mut content = reply[kept.clone()].to_vec();
        let is_marked = content.len() < reply.len();
        if is_marked {
            erase_latex(&mut content);
        }
        let first = 1 + text::count_line_ends(&reply[..kept.start]) as u32;
        let lines = (first..)
            .zip(text::lines(&content))
            .map(|(number, text)| (line.unwrap_or(number), text));
        let mut found = self.read_lines(&lines.collect::<Vec<_>>(), false);
        if marked.is_none() {
            found.flaw = Some(Flaw::NotAnAnswer);
        } else if found.is_absent() && is_marked {
            found.add_path();
        } else if found.is_absent() && !text::trim(reply).is_empty() {
            found.flaw = Some(Flaw::NotAnAnswer);
        }
        found.is_inferred |= is_marked;
        answer.merge(&found);
    }

    /// Returns the one answer in all these numbered lines.
    pub fn read_lines(&mut self, lines: &[(u32, &[u8])], is_empty_a_path: bool) -> Answer {
        self.transcribe(lines);
        self.wordings.extend(self.transcript.wordings());
        let mut builder = AnswerBuilder::default();
        for (place, (entry, (_, text))) in self.transcript.entries.iter().zip(lines).enumerate() {
            if let Some(claims) = self.first_claims.get_mut(place).and_then(Option::take) {
                self.lines.claims = claims;
                builder.add_read(entry, text, &self.transcript, &mut self.lines);
            } else {
                builder.add(entry, text, &self.transcript, &mut self.lines);
            }
        }
        builder.finish(is_empty_a_path)
    }

    /// Settles what a lone number is in the lines of one board's answer.
    pub fn settle_lone_numbers(&mut self, lines: &[(u32, &[u8])]) {
        self.lines.expect = CellKind::Counts;
        if self.lines.syntax.notation == Notation::Number {
            self.transcribe(lines);
            self.lines.expect = self.transcript.lone_numbers(true);
        }
    }

    /// Keeps the wording of a line that is not read.
    pub fn note_wording(&mut self, text: &[u8], line: u32, roles: Roles) {
        self.lines.read(text);
        let text = self.lines.wording();
        self.wordings.extend((!text.is_empty()).then_some(Wording { text, line, roles }));
    }

    fn transcribe(&mut self, lines: &[(u32, &[u8])]) {
        self.transcript.clear();
        for (place, &(line, text)) in lines.iter().enumerate() {
            let span = Span { offset: 0, len: text.len() as u32, line };
            let may_be_row = self.transcript.push_line(span, text, &mut self.lines);
            if let Some(claims) = self.first_claims.get_mut(place) {
                *claims = (!may_be_row).then(|| std::mem::take(&mut self.lines.claims));
            }
        }
        self.transcript.finish(&self.lines, &mut |_| false);
    }

    /// True if the text shows one board and nothing else.
    pub fn is_picture(&mut self, fence: &[u8]) -> bool {
        self.transcribe(&text::lines(fence).map(|line| (1, line)).collect::<Vec<_>>());
        let entries = &self.transcript.entries;
        entries.iter().map(|entry| entry.boards.len()).sum::<usize>() == 1
            && entries.iter().all(|entry| entry.line.claim_kind().is_none())
    }
}
