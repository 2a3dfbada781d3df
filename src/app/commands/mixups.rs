//! Notices that `check` was given its files in the wrong places, and names the command that was meant.

use std::path::Path;

use super::error::CommandError;
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::grading::answers::{AnswerFile, BoardsKnown, BoardsSummary, SubmittedAnswer};
use crate::app::grading::asking::CompareOptions;
use crate::app::io::Source;
use crate::app::read::{Input, RowReader};
use crate::syntax::answer::Claim;

/// A file is judged by this many of its first rows.
const JUDGED_ROWS: usize = 32;
/// A higher number is more likely a damaged board than a count.
const HIGHEST_COUNT: u64 = 999;

/// Returns an error if the file of `boards` holds answers instead. `input` is that file, if it opens.
pub fn answers_for_boards(
    boards: &Path,
    input: Option<&Input>,
    answers: Option<&Path>,
    options: &CompareOptions,
) -> Option<Diagnostic> {
    let has_boards = |input: &Input| input.is_empty() || holds_boards(input, options);
    if options.keep_going || input.is_some_and(has_boards) {
        return None;
    }
    // A pipe cannot be read again, but detection has kept its first rows.
    let kept = input.map(|input| Source::from_text("", input.first_rows().bytes.to_vec()));
    let file = open_again(boards, options).or(kept)?;
    if !holds_answers(file, false, options) {
        return None;
    }
    let first = display_name(boards);
    let cause = match answers {
        Some(path) if holds_only_boards(path, options) => {
            CommandError::FilesSwapped { first, second: display_name(path) }
        }
        second => CommandError::AnswersForBoards { first, second: second.map(display_name) },
    };
    Some(Diagnostic::at_path(boards, cause))
}

/// Returns a remark if the first file has answers beside its boards, and the second has only boards.
pub fn swapped(
    boards: &Path,
    answers: Option<&Path>,
    options: &CompareOptions,
) -> Option<Diagnostic> {
    let (first, second) = (display_name(boards), display_name(answers?));
    (holds_only_boards(answers?, options)
        && holds_answers(open_again(boards, options)?, true, options))
    .then(|| Diagnostic::at_path(boards, CommandError::FilesSwapped { first, second }))
}

fn open_again(path: &Path, options: &CompareOptions) -> Option<Source> {
    path.is_file().then(|| Source::open(path, options.for_answers()).ok())?
}

fn holds_only_boards(path: &Path, options: &CompareOptions) -> bool {
    open_again(path, options).is_some_and(|source| !holds_answers(source, true, options))
        && Input::open(path, &options.read).is_ok_and(|input| holds_boards(&input, options))
}

/// True if most of the first rows are boards. A count such as `10` is a board of two cells by chance.
fn holds_boards(input: &Input, options: &CompareOptions) -> bool {
    let mut reader = RowReader::new(&input.layout, &options.read);
    let mut cursor = input.first_rows();
    let rows: Vec<_> = std::iter::from_fn(|| reader.next(&mut cursor)).take(JUDGED_ROWS).collect();
    2 * rows.iter().filter(|row| row.is_ok()).count() >= rows.len()
}

/// True if most of the first rows are answers, which have boards beside them only if `with_boards`.
fn holds_answers(source: Source, with_boards: bool, options: &CompareOptions) -> bool {
    let summary = BoardsSummary {
        known: BoardsKnown::NotAtAll,
        has_several: true,
        most_entries: Some(JUDGED_ROWS * JUDGED_ROWS),
        ..BoardsSummary::default()
    };
    let Ok(mut file) = AnswerFile::open(source, &options.answers, &summary) else { return false };
    let mut next = SubmittedAnswer::default();
    let (mut rows, mut answers) = (0, 0);
    while rows < JUDGED_ROWS && matches!(file.next_alone(&mut next), Ok(true)) {
        let answer = &next.answer;
        let is_like_board = answer.paths().iter().any(|path| !path.tiles.is_empty())
            || matches!(answer.claim(), Some(Claim::Moves(moves)) if moves > HIGHEST_COUNT);
        rows += 1;
        answers += usize::from(answer.flaw.is_none() && answer.claim().is_some() && !is_like_board);
    }
    2 * answers > rows && (with_boards || !file.names_boards())
}
