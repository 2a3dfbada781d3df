//! A text that is all one board's answer: what a program printed for it, or a file of its own.

use super::board_list::PuzzleRef;
use super::extract::read_matches;
use super::options::AnswerOptions;
use super::submitted::SubmittedAnswer;
use crate::syntax::answer::Flaw;
use crate::syntax::grammar::{CellKind, TextReader};
use crate::syntax::text;

/// A report shows this many bytes of such a text.
const MOST_SHOWN: usize = 2000;

pub struct WholeTextReader<'a> {
    options: &'a AnswerOptions,
    reader: TextReader<'a>,
}

impl<'a> WholeTextReader<'a> {
    pub fn new(options: &'a AnswerOptions) -> WholeTextReader<'a> {
        WholeTextReader { options, reader: TextReader::new(&options.syntax, Vec::new()) }
    }

    pub fn read(&mut self, text: &[u8], subject: PuzzleRef<'_>) -> SubmittedAnswer {
        let mut submitted = SubmittedAnswer::default();
        let text = text.strip_prefix(text::BOM).unwrap_or(text);
        self.reader.lines.shapes.clear();
        self.reader.lines.shapes.push(subject.shape);
        if let Some(pattern) = &self.options.extract {
            read_matches(pattern, text, &mut self.reader, &mut submitted);
        } else {
            // With tile numbers, a number by itself is a tile, and one above others is their count.
            let is_lone = !text.trim_ascii().contains(&b'\n');
            let expect = if is_lone { CellKind::Paths } else { CellKind::Counts };
            self.reader.add_all(text, expect, &mut submitted.answer);
        }
        if submitted.written.is_empty() {
            show(text, &mut submitted);
        }
        if submitted.answer.is_absent() && !text.trim_ascii().is_empty() {
            submitted.answer.flaw = Some(Flaw::NotAnAnswer);
        } else if submitted.answer.is_absent() && subject.is_solved() {
            submitted.answer.add_path();
        }
        submitted
    }
}

/// An answer that fails whatever its text says.
pub fn flawed_answer(text: &[u8], flaw: Flaw) -> SubmittedAnswer {
    let mut submitted = SubmittedAnswer::default();
    show(text, &mut submitted);
    submitted.answer.flaw = Some(flaw);
    submitted
}

fn show(text: &[u8], submitted: &mut SubmittedAnswer) {
    for line in text[..text.len().min(MOST_SHOWN)].split(|&byte| byte == b'\n') {
        submitted.add_written(text::trim(line));
    }
}
