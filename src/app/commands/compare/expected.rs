//! The expected answers, which say what rows there are.

use std::collections::VecDeque;

use super::settings::Settings;
use crate::app::commands::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerFile, AnswerOptions, BoardsKnown, BoardsSummary, KeyColumns, Next, PuzzleRef,
    SubmittedAnswer,
};
use crate::app::grading::asking::{BoardFiles, BoardSet};
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::io::Source;
use crate::app::pipeline::Context;
use crate::puzzle::board::Shape;
use crate::syntax::answer::{Answer, Claim};
use crate::syntax::grammar::AnswerSyntax;
use crate::syntax::text::PackedTexts;

/// One expected answer.
pub struct ExpectedRow {
    /// Its board and its keys. Where no file gives the board, a stand-in has no text, and tells
    /// only whether it is solved already.
    pub question: Question,
    pub expected: SubmittedAnswer,
    /// True for an empty line at the end of a file of paths, which may be an answer or nothing.
    pub is_optional: bool,
}

impl ExpectedRow {
    pub fn absent() -> ExpectedRow {
        let (question, expected) = (Question::placeholder(), SubmittedAnswer::default());
        ExpectedRow { question, expected, is_optional: false }
    }

    /// Makes the question of what the answer itself says.
    fn derive_question(&mut self) {
        let ExpectedRow { question, expected, .. } = self;
        std::mem::swap(&mut question.keys, &mut expected.label);
        if let Some(board) = expected.board.take() {
            (question.case.board, question.case.goal) = (board.start, board.goal);
            question.written = board.written;
            return;
        }
        let is_solved = expected.answer.claim() == Some(Claim::Moves(0));
        let shape = Shape::new(1, 2).expect("it is the smallest shape");
        let start = if is_solved { &[1, 0] } else { &[0, 1] };
        question.set_boards(PuzzleRef { shape, start, goal: &[1, 0], keys: b"" });
        question.written.clear();
    }
}

/// Returns the options for the expected answers, to which no declared format applies.
pub fn options(settings: &Settings) -> AnswerOptions {
    let given = &settings.compare.answers;
    let own_key =
        |key: &KeyColumns| KeyColumns { of_answers: key.of_boards.clone(), ..key.clone() };
    AnswerOptions {
        syntax: AnswerSyntax { strict: false, allow_runs: false, ..given.syntax.clone() },
        key: given.key.as_ref().map(own_key),
        read: given.read.clone(),
        ..AnswerOptions::default()
    }
}

pub struct ExpectedFile<'a> {
    pub file: AnswerFile<'a>,
    /// What the actual answers may know of the rows.
    pub summary: BoardsSummary,
    /// The boards, if they have a file of their own, and the place of the next one.
    boards: Option<(QuestionList, usize)>,
    /// The answers that have been read ahead.
    ahead: VecDeque<SubmittedAnswer>,
}

impl<'a> ExpectedFile<'a> {
    pub fn open(
        settings: &Settings,
        options: &'a AnswerOptions,
        context: &Context<'_>,
    ) -> Result<ExpectedFile<'a>, Diagnostic> {
        let compare = &settings.compare;
        let source = Source::open(&settings.expected, compare.for_answers())?;
        let ahead = VecDeque::new();
        if let Some(path) = &settings.boards {
            let files = BoardFiles::open(path, settings.output.as_deref(), compare)?;
            let summary = files.summary(compare);
            let boards = Some((BoardSet::solve(files, context, compare, false)?.questions, 0));
            let file = AnswerFile::open(source, options, &summary)?;
            return Ok(ExpectedFile { file, summary, boards, ahead });
        }
        let known = BoardsKnown::NotAtAll;
        let summary = BoardsSummary { known, has_several: true, ..BoardsSummary::default() };
        let file = AnswerFile::open(source, options, &summary)?;
        let mut expected = ExpectedFile { file, summary, boards: None, ahead };
        let has_several = expected.read_ahead()? && expected.read_ahead()?;
        let ExpectedFile { file, ahead, .. } = &expected;
        expected.summary = BoardsSummary {
            known: if file.names_boards() {
                BoardsKnown::Whole
            } else {
                BoardsKnown::ByTheirAnswers
            },
            shapes: ahead
                .iter()
                .filter_map(|it| Some(it.board.as_ref()?.start.shape()))
                .take(1)
                .collect(),
            has_several,
            id_names: if options.key.is_some() { Vec::new() } else { file.id_names() },
            ..BoardsSummary::default()
        };
        Ok(expected)
    }

    pub fn has_boards(&self) -> bool {
        self.summary.known == BoardsKnown::Whole
    }

    /// True if the file's upcoming lines are the next rows, and nothing else belongs to those.
    pub fn is_at_next_row(&self) -> bool {
        self.boards.is_none() && self.ahead.is_empty()
    }

    /// Reads the next row, and tells whether there is one.
    pub fn next(&mut self, row: &mut ExpectedRow) -> Result<bool, Diagnostic> {
        if self.boards.is_some() {
            return self.next_with_board(row);
        }
        if let Some(next) = self.ahead.pop_front() {
            row.expected = next;
        } else if !self.file.next_alone(&mut row.expected)? {
            return Ok(false);
        }
        let is_empty_line = |it: &SubmittedAnswer| it.answer.is_implied && it.written.is_empty();
        row.is_optional = is_empty_line(&row.expected) && !self.file.is_table();
        while row.is_optional && self.ahead.back().is_none_or(is_empty_line) && self.read_ahead()? {
        }
        row.is_optional &= self.ahead.back().is_none_or(is_empty_line);
        row.derive_question();
        Ok(true)
    }

    fn read_ahead(&mut self) -> Result<bool, Diagnostic> {
        let mut next = SubmittedAnswer::default();
        let is_read = self.file.next_alone(&mut next)?;
        self.ahead.extend(is_read.then_some(next));
        Ok(is_read)
    }

    fn next_with_board(&mut self, row: &mut ExpectedRow) -> Result<bool, Diagnostic> {
        let Some((boards, next)) = &mut self.boards else { return Ok(false) };
        let question = boards.get(*next);
        match &question {
            Some(question) => {
                while self.file.next(question.puzzle(), &mut row.expected) == Next::NeedsAllBoards {
                    self.file.survey(&boards.boards, *next);
                }
                *next += 1;
            }
            None if self.file.next_surplus(&mut row.expected) => {
                let line = row.expected.answer.line.max(1).into();
                return Err(Diagnostic::at_line(
                    self.file.name(),
                    line,
                    CommandError::NoBoardForAnswer,
                ));
            }
            None => {}
        }
        self.file.failure.take().map_or(Ok(()), Err)?;
        Ok(question.map(|question| row.question = question).is_some())
    }
}

/// Many rows in little memory.
#[derive(Default)]
pub struct HeldRows {
    pub questions: QuestionList,
    answers: Vec<HeldAnswer>,
    written: PackedTexts,
}

enum HeldAnswer {
    Count(Claim),
    Other { answer: Box<Answer>, is_optional: bool },
}

impl HeldRows {
    pub fn push(&mut self, row: &mut ExpectedRow) {
        self.questions.push(&row.question);
        self.written.push(&row.expected.written);
        let answer = &mut row.expected.answer;
        let has_more = answer.flaw.is_some() || !answer.shown.is_empty() || answer.says_solvable;
        self.answers.push(match (&answer.claims[..], answer.paths()) {
            (&[claim], []) if !has_more => HeldAnswer::Count(claim),
            _ => HeldAnswer::Other {
                answer: Box::new(std::mem::take(answer)),
                is_optional: row.is_optional,
            },
        });
    }

    /// Moves the row at `index` into `row`.
    pub fn take(&mut self, index: usize, row: &mut ExpectedRow) {
        row.question = self.questions.get(index).expect("it is in range");
        row.expected.clear();
        row.expected.add_written(self.written.get(index));
        row.is_optional = false;
        match &mut self.answers[index] {
            HeldAnswer::Count(claim) => row.expected.answer.claims.push(*claim),
            HeldAnswer::Other { answer, is_optional } => {
                (row.expected.answer, row.is_optional) =
                    (std::mem::take(&mut **answer), *is_optional);
            }
        }
    }
}
