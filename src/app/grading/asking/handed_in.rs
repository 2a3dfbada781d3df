//! The answers in one person's files: one file for all the boards, or a file for each.

use std::collections::HashSet;
use std::io::Read;

use globset::GlobMatcher;

use super::board_set::BoardSet;
use super::file_names::{BoardNames, Named, may_hold_answers};
use super::options::CompareOptions;
use super::submission_note::SubmissionNote;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{SubmittedAnswer, WholeTextReader, flawed_answer};
use crate::app::grading::judging::QuestionList;
use crate::app::grading::program::MOST_OUTPUT;
use crate::app::io::{FileCause, Source, TreeFile, looks_binary};
use crate::syntax::answer::Flaw;

/// No more than this is read of all one person's files.
const MOST_BYTES: u64 = 256 << 20;
/// One byte beyond `MOST_OUTPUT` shows that there is more.
const MOST_OF_ONE_FILE: u64 = MOST_OUTPUT as u64 + 1;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

pub enum HandedIn {
    AllBoards(Result<Source, Diagnostic>),
    /// An answer for each board, and then those for boards that there are not.
    OneEach(Vec<SubmittedAnswer>),
}

pub struct AnswerFinder<'a> {
    options: &'a CompareOptions,
    questions: &'a QuestionList,
    names: BoardNames,
    /// It picks the files of answers. Without it, their names and contents do.
    pattern: Option<&'a GlobMatcher>,
    /// A copy of a file of boards is no answer.
    board_texts: HashSet<Vec<u8>>,
}

/// A file of answers, and its text or the reason why it has none.
struct Loaded<'a> {
    file: &'a TreeFile,
    text: Result<Vec<u8>, FileCause>,
    /// It is a zip, and so a workbook if anything.
    is_zip: bool,
}

pub fn is_picked(pattern: &GlobMatcher, file: &TreeFile) -> bool {
    pattern.is_match(&file.path) || pattern.is_match(file.file_name())
}

fn read_within(file: &TreeFile, allowance: &mut u64) -> Result<Vec<u8>, FileCause> {
    let len = file.len.min(MOST_OF_ONE_FILE);
    *allowance = allowance.checked_sub(len).ok_or(FileCause::OverAllowance)?;
    file.read(MOST_OF_ONE_FILE)
}

impl<'a> AnswerFinder<'a> {
    pub fn new(
        boards: &'a BoardSet,
        options: &'a CompareOptions,
        pattern: Option<&'a GlobMatcher>,
    ) -> AnswerFinder<'a> {
        let (names, board_texts) = (BoardNames::new(boards), boards.files.contents());
        AnswerFinder { options, questions: &boards.questions, names, pattern, board_texts }
    }

    /// Of a file for all the boards, `most_bytes` may be read.
    pub fn find(
        &self,
        files: &[TreeFile],
        most_bytes: u64,
        notes: &mut Vec<SubmissionNote>,
    ) -> HandedIn {
        let is_candidate = |file: &&TreeFile| match self.pattern {
            _ if file.is_empty_folder() => false,
            Some(pattern) => is_picked(pattern, file),
            None => may_hold_answers(file.file_name()),
        };
        let mut allowance = MOST_BYTES;
        let mut loaded: Vec<Loaded<'_>> = Vec::new();
        for file in files.iter().filter(is_candidate) {
            let bytes = read_within(file, &mut allowance);
            let is_zip = bytes.as_ref().is_ok_and(|bytes| bytes.starts_with(ZIP_SIGNATURE));
            let text = bytes.and_then(|bytes| self.text_of(bytes, &mut allowance));
            if self.pattern.is_some() || self.may_be_answers(&text) {
                loaded.push(Loaded { file, text, is_zip });
            }
        }
        // Beside answers in text, a workbook is most likely a part of the write-up.
        if self.pattern.is_none()
            && loaded.iter().any(|it| it.is_zip)
            && loaded.iter().any(|it| !it.is_zip && self.has_claims(it))
        {
            loaded.retain(|it| !it.is_zip);
        }
        let file_names: Vec<&str> = loaded.iter().map(|loaded| loaded.file.file_name()).collect();
        let named = self.names.of_files(&file_names);
        if !named.iter().any(|named| matches!(named, Named::Board(_))) {
            self.keep_the_only_one_with_claims(&mut loaded);
        }
        match &loaded[..] {
            [] => {
                let has_files = files.iter().any(|file| !file.is_empty_folder());
                notes.push(if has_files {
                    SubmissionNote::NoAnswerFile
                } else {
                    SubmissionNote::NothingHandedIn
                });
                HandedIn::OneEach(Vec::new())
            }
            [only] if self.names.by_stem(only.file.file_name()).is_none() => {
                HandedIn::AllBoards(only.file.open(self.options.for_answers(), most_bytes))
            }
            _ => HandedIn::OneEach(self.pair(&loaded, named, notes)),
        }
    }

    /// The text as UTF-8.
    fn text_of(&self, bytes: Vec<u8>, allowance: &mut u64) -> Result<Vec<u8>, FileCause> {
        let options = self.options.for_answers();
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r');
        if options.encoding.is_none()
            && bytes.iter().take(16).all(is_plain)
            && !bytes.starts_with(b"%PDF")
        {
            return Ok(bytes);
        }
        let source = Source::from_text("", bytes).unwrapped(options)?;
        let mut text = Vec::new();
        source.take(MOST_OF_ONE_FILE).read_to_end(&mut text)?;
        *allowance = allowance.saturating_sub(text.len() as u64);
        Ok(text)
    }

    fn may_be_answers(&self, text: &Result<Vec<u8>, FileCause>) -> bool {
        match text {
            Ok(text) => {
                !looks_binary(text)
                    && !text.starts_with(b"#!")
                    && !self.board_texts.contains(text.trim_ascii())
            }
            Err(cause) => !matches!(cause, FileCause::Binary(_) | FileCause::InvalidEncoding(_)),
        }
    }

    /// Where no file names a board, those that claim nothing do not stand in the way of the one that does.
    fn keep_the_only_one_with_claims(&self, loaded: &mut Vec<Loaded<'_>>) {
        if loaded.len() < 2 {
            return;
        }
        let claiming: Vec<usize> =
            (0..loaded.len()).filter(|&at| self.has_claims(&loaded[at])).collect();
        if let [only] = claiming[..] {
            *loaded = vec![loaded.swap_remove(only)];
        }
    }

    fn has_claims(&self, loaded: &Loaded<'_>) -> bool {
        let (Some(subject), Ok(text)) = (self.questions.boards.get(0), &loaded.text) else {
            return false;
        };
        let answer = WholeTextReader::new(&self.options.answers).read(text, subject).answer;
        !text.trim_ascii().is_empty() && (answer.claim().is_some() || !answer.boards.is_empty())
    }

    fn pair(
        &self,
        loaded: &[Loaded<'_>],
        named: Vec<Named>,
        notes: &mut Vec<SubmissionNote>,
    ) -> Vec<SubmittedAnswer> {
        let mut reader = WholeTextReader::new(&self.options.answers);
        let mut answers = vec![SubmittedAnswer::default(); self.questions.len()];
        let mut unnamed = Vec::new();
        for (Loaded { file, text, .. }, named) in loaded.iter().zip(named) {
            match named {
                Named::Board(board) => {
                    let subject = self.questions.boards.get(board).expect("it is among the boards");
                    let found = match text {
                        Ok(text) if text.len() <= MOST_OUTPUT => reader.read(text, subject),
                        Ok(text) => {
                            flawed_answer(text, Flaw::Damaged(FileCause::OverAllowance.to_string()))
                        }
                        Err(cause) => flawed_answer(b"", Flaw::Damaged(cause.to_string())),
                    };
                    // Two files for one board are one answer, so a second guess does not help.
                    let earlier = std::mem::replace(&mut answers[board], found);
                    answers[board].answer.merge(&earlier.answer);
                    answers[board].add_written(&earlier.written);
                }
                Named::NoSuchBoard => {
                    let mut surplus =
                        flawed_answer(text.as_deref().unwrap_or_default(), Flaw::NotAnAnswer);
                    surplus.label = file.path.clone().into_bytes();
                    answers.push(surplus);
                }
                Named::Nothing => unnamed.push(file.path.clone()),
            }
        }
        if !unnamed.is_empty() {
            notes.push(SubmissionNote::FilesNameNoBoard(unnamed));
        }
        answers
    }
}
