//! A text that is all one board's answer: what a program printed for it, or a file of its own.

use super::answer_file::{AnswerFile, Next};
use super::boards::{BoardList, BoardsSummary, PuzzleRef};
use super::columns::is_answer_name;
use super::options::AnswerOptions;
use super::texts::{AnswerTexts, SubmittedAnswer};
use crate::app::io::Source;
use crate::app::read::detect::DELIMITERS;
use crate::syntax::answer::Flaw;
use crate::syntax::text;

/// A report shows this many bytes of such a text.
const MOST_SHOWN: usize = 2000;

/// Returns the answer in `text`. Its wordings are counted under `name`, if it has one.
pub fn read_whole_text(
    text: &[u8],
    puzzle: PuzzleRef<'_>,
    options: &AnswerOptions,
    name: Option<&str>,
) -> SubmittedAnswer {
    let text = text.strip_prefix(text::BOM).unwrap_or(text);
    // A strict reader groups even one board's lines, and a record or a header makes a table.
    if (options.syntax.strict || options.column.is_some() || may_be_table(text))
        && options.extract.is_none()
        && let Some(submitted) = read_as_file(text, puzzle, options, name)
    {
        return submitted;
    }
    let mut submitted = SubmittedAnswer::default();
    let mut texts = AnswerTexts::new(options, vec![puzzle.shape], name);
    let lines = texts.kept_lines(text, None);
    if let Some(pattern) = &options.extract {
        let kept: Vec<u8> =
            lines.iter().flat_map(|(_, text)| [text, &b"\n"[..]].concat()).collect();
        let line_of = |line: usize| lines.get(line - 1).map_or(0, |&(number, _)| number);
        texts.add_matches(pattern, &kept, line_of, &mut submitted);
        if submitted.answer.is_absent() && !kept.trim_ascii().is_empty() {
            submitted.answer.flaw = Some(Flaw::NotAnAnswer);
        } else if submitted.answer.is_absent() && puzzle.is_solved() {
            submitted.answer.imply_empty_path();
        }
    } else {
        texts.reader.settle_lone_numbers(&lines);
        submitted.answer = texts.reader.read_lines(&lines, puzzle.is_solved());
        texts.count_wordings();
    }
    if submitted.written.is_empty() {
        show(text, &mut submitted);
    }
    submitted
}

/// True if the text starts with a JSON record, or has a line that could be a header. This only
/// spares most texts the search for a table, which is slow.
fn may_be_table(text: &[u8]) -> bool {
    let is_name = |field: &[u8]| {
        let mut words = field.split(|&byte| byte == b' ');
        words.all(|word| text::unsigned(word).is_none()) && is_answer_name(text::trim(field))
    };
    let could_be_header = |line: &[u8]| {
        !line.contains(&b':') && line.split(|byte| DELIMITERS.contains(byte)).any(is_name)
    };
    text.trim_ascii_start().starts_with(b"{") || text::lines(text).any(could_be_header)
}

/// Reads the text as a file of answers to this one board. Unless the reader is strict, that counts
/// only if it is a table of one row.
fn read_as_file(
    text: &[u8],
    puzzle: PuzzleRef<'_>,
    options: &AnswerOptions,
    name: Option<&str>,
) -> Option<SubmittedAnswer> {
    let source = Source::from_text(name.unwrap_or_default(), text.to_vec());
    let summary =
        BoardsSummary { shapes: vec![puzzle.shape], boards: Some(1), ..BoardsSummary::default() };
    let options = &AnswerOptions {
        wordings: options.wordings.clone().filter(|_| name.is_some()),
        ..options.clone()
    };
    let mut file = AnswerFile::open(source, options, &summary)
        .ok()
        .filter(|file| file.is_table() || options.syntax.strict)?;
    let mut boards = BoardList::default();
    boards.push(puzzle);
    let mut submitted = SubmittedAnswer::default();
    if file.next(puzzle, &mut submitted) == Next::NeedsAllBoards {
        file.survey(&boards, 0);
        file.next(puzzle, &mut submitted);
    }
    let has_more = file.next_surplus(&mut SubmittedAnswer::default()) || file.failure.is_some();
    if has_more && options.syntax.strict {
        return Some(flawed_answer(text, Flaw::NotAnAnswer));
    }
    (!has_more && (options.syntax.strict || !submitted.answer.is_absent())).then_some(submitted)
}

/// Returns an answer that fails whatever its text says.
pub fn flawed_answer(text: &[u8], flaw: Flaw) -> SubmittedAnswer {
    let mut submitted = SubmittedAnswer::default();
    show(text, &mut submitted);
    submitted.answer.flaw = Some(flaw);
    submitted
}

fn show(text: &[u8], submitted: &mut SubmittedAnswer) {
    for line in text::lines(&text[..text.len().min(MOST_SHOWN)]) {
        submitted.add_written(text::trim(line));
    }
}
