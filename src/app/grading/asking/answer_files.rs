//! Finds the answers among one person's files: one file for all the boards, or a file for each.

use std::collections::HashSet;
use std::io::Read;

use globset::GlobMatcher;
use memchr::memmem;

use super::file_names::{BoardNames, NameMatch, is_aside, is_typed, may_hold_answers};
use super::options::CompareOptions;
use super::solving::BoardSet;
use super::submission_note::SubmissionNote;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerFile, AnswerOptions, BoardsSummary, Next, SubmittedAnswer, flawed_answer, read_whole_text,
};
use crate::app::grading::judging::QuestionList;
use crate::app::grading::program::MOST_OUTPUT;
use crate::app::io::{FileCause, Source, TreeFile, looks_binary};
use crate::syntax::answer::Flaw;

/// No more than this is read of all one person's files.
const MOST_BYTES: u64 = 256 << 20;
/// One byte beyond `MOST_OUTPUT` shows that there is more.
const MOST_OF_ONE_FILE: u64 = MOST_OUTPUT as u64 + 1;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// The answers that were found among one person's files.
pub enum FoundAnswers {
    AllBoards(Result<Source, Diagnostic>),
    /// An answer for each board, and then those for boards that there are not.
    OneEach(Vec<SubmittedAnswer>),
}

/// Picks out the files of answers, and pairs them with boards.
pub struct AnswerFinder<'a> {
    options: &'a CompareOptions,
    answer_options: &'a AnswerOptions,
    questions: &'a QuestionList,
    summary: BoardsSummary,
    names: BoardNames,
    /// The pattern that picks the files of answers. Without one, their names and contents decide.
    pattern: Option<&'a GlobMatcher>,
    /// The texts of the files of boards, since a copy of one is no answer.
    board_texts: HashSet<Vec<u8>>,
}

/// A file of answers, and its text or the reason why it has none.
struct Loaded<'a> {
    file: &'a TreeFile,
    text: Result<Vec<u8>, FileCause>,
    /// True if the file is a zip, and so a workbook if anything.
    is_zip: bool,
}

/// True if `pattern` matches the file's path or its name.
pub fn is_picked(pattern: &GlobMatcher, file: &TreeFile) -> bool {
    pattern.is_match(&file.path) || pattern.is_match(file.file_name())
}

/// Returns what a student has typed into a course site's editor.
fn typed_text(page: &[u8]) -> Result<Vec<u8>, FileCause> {
    const UNWRAPPED: usize = 1 << 20;
    // Canvas heads its page with the assignment's title, which could pass for a label.
    let heading = memmem::find(page, b"</title>").and_then(|_| memmem::find(page, b"</h1>"));
    let typed = &page[heading.unwrap_or(0)..];
    let text =
        html2text::config::plain_no_decorate().raw_mode(true).string_from_read(typed, UNWRAPPED);
    Ok(text.map_err(std::io::Error::other)?.into_bytes())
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
        let names = BoardNames::new(&boards.stems, boards.questions.len());
        let board_texts = boards.files.contents();
        AnswerFinder {
            options,
            answer_options: &boards.files.first.answer_options,
            questions: &boards.questions,
            summary: boards.files.summary(options),
            names,
            pattern,
            board_texts,
        }
    }

    /// Returns the answers among `files`. Of a file for all the boards, `most_bytes` may be read.
    pub fn find(
        &self,
        files: &[TreeFile],
        most_bytes: u64,
        notes: &mut Vec<SubmissionNote>,
    ) -> FoundAnswers {
        let is_candidate = |file: &&TreeFile| match self.pattern {
            _ if file.is_empty_folder() => false,
            Some(pattern) => is_picked(pattern, file),
            None => may_hold_answers(file.file_name()),
        };
        let mut allowance = MOST_BYTES;
        let (mut loaded, mut echoes) = (Vec::new(), Vec::new());
        for file in files.iter().filter(is_candidate) {
            let bytes = read_within(file, &mut allowance);
            let is_zip = bytes.as_ref().is_ok_and(|bytes| bytes.starts_with(ZIP_SIGNATURE));
            let mut text = bytes.and_then(|bytes| self.text_of(bytes, &mut allowance));
            if is_typed(file.file_name()) {
                text = text.and_then(|page| typed_text(&page));
            }
            if self.pattern.is_some() || self.may_be_answers(&text) {
                loaded.push(Loaded { file, text, is_zip });
            } else if self.is_copy_of_solved_board(file, &text) {
                echoes.push(Loaded { file, text, is_zip });
            }
        }
        // Beside answers in text, a workbook is most likely a part of the write-up.
        if self.pattern.is_none()
            && loaded.iter().any(|it| it.is_zip)
            && loaded.iter().any(|it| !it.is_zip && self.has_claims(it))
        {
            loaded.retain(|it| !it.is_zip);
        }
        // Beside a file for all the boards, an echo is only a copy of the question.
        if loaded.iter().all(|it| self.names.by_stem(it.file.file_name()).is_some()) {
            loaded.append(&mut echoes);
        }
        if let Err(rivals) = self.keep_the_fullest(&mut loaded) {
            notes.push(SubmissionNote::SeveralFiles(rivals));
            return FoundAnswers::OneEach(Vec::new());
        }
        self.drop_asides(&mut loaded);
        if !self.named(&loaded).iter().any(|named| matches!(named, NameMatch::Board(_))) {
            self.keep_the_only_one_with_claims(&mut loaded);
        }
        match &loaded[..] {
            [] => {
                notes.push(if files.iter().all(TreeFile::is_empty_folder) {
                    SubmissionNote::NothingHandedIn
                } else {
                    SubmissionNote::NoAnswerFile
                });
                FoundAnswers::OneEach(Vec::new())
            }
            [Loaded { file, text: Ok(text), .. }] if is_typed(file.file_name()) => {
                FoundAnswers::AllBoards(Ok(Source::from_text(&file.name, text.clone())))
            }
            [only] if self.names.by_stem(only.file.file_name()).is_none() => {
                FoundAnswers::AllBoards(only.file.open(self.options.for_answers(), most_bytes))
            }
            _ => FoundAnswers::OneEach(self.pair(&loaded, notes)),
        }
    }

    fn named(&self, loaded: &[Loaded<'_>]) -> Vec<NameMatch> {
        self.names.of_files(&Vec::from_iter(loaded.iter().map(|it| it.file.file_name())))
    }

    /// If some file answers most of the boards, keeps only the one that answers the most. Whether its
    /// answers are right plays no part. It fails with the names of files that are as good, and differ.
    fn keep_the_fullest(&self, loaded: &mut Vec<Loaded<'_>>) -> Result<(), Vec<String>> {
        let boards = self.questions.len();
        if loaded.len() < 2 || boards < 2 {
            return Ok(());
        }
        let named = self.named(loaded);
        let named_boards = named.iter().filter(|named| matches!(named, NameMatch::Board(_)));
        // One board's answer of several lines may look like a file for a few boards.
        let is_set_whole = HashSet::<&NameMatch>::from_iter(named_boards).len() == boards;
        let merit = |(it, named): (&Loaded<'_>, &NameMatch)| {
            let is_for_one_board = self.names.by_stem(it.file.file_name()).is_some()
                || (is_set_whole && matches!(named, NameMatch::Board(_)));
            let answered = if is_for_one_board { 0 } else { self.boards_answered(it) };
            let is_aside = is_aside(it.file.file_name());
            let is_enough =
                if is_set_whole { answered == boards && !is_aside } else { 2 * answered > boards };
            is_enough.then_some((!is_aside, answered))
        };
        let merits = Vec::from_iter(loaded.iter().zip(&named).map(merit));
        let Some(best @ Some(_)) = merits.iter().max() else { return Ok(()) };
        let mut merits = merits.iter();
        loaded.retain(|_| merits.next() == Some(best));
        if loaded.iter().any(|it| it.text.as_ref().ok() != loaded[0].text.as_ref().ok()) {
            return Err(loaded.iter().map(|it| it.file.path.clone()).collect());
        }
        loaded.truncate(1);
        Ok(())
    }

    /// Counts the boards that get an answer that can be read, if the file is taken for all of them.
    fn boards_answered(&self, Loaded { text, .. }: &Loaded<'_>) -> usize {
        let options = AnswerOptions { wordings: None, ..self.answer_options.clone() };
        let source = Source::from_text("", text.clone().unwrap_or_default());
        let Ok(mut file) = AnswerFile::open(source, &options, &self.summary) else { return 0 };
        let (boards, mut submitted) = (&self.questions.boards, SubmittedAnswer::default());
        let is_answered = |&board: &usize| {
            let puzzle = boards.get(board).expect("it is among the boards");
            while file.next(puzzle, &mut submitted) == Next::NeedsAllBoards {
                file.survey(boards, board);
            }
            !submitted.answer.is_absent() && submitted.answer.flaw.is_none()
        };
        (0..boards.len()).filter(is_answered).count()
    }

    /// Drops each backup or write-up that names no board, or one that another file answers.
    fn drop_asides(&self, loaded: &mut Vec<Loaded<'_>>) {
        let are_asides = Vec::from_iter(loaded.iter().map(|it| is_aside(it.file.file_name())));
        let others = || (0..loaded.len()).filter(|&at| !are_asides[at]);
        if !are_asides.contains(&true) || !others().any(|at| self.has_claims(&loaded[at])) {
            return;
        }
        let named = self.named(loaded);
        let taken = HashSet::<&NameMatch>::from_iter(others().map(|at| &named[at]));
        let mut are_kept = named.iter().zip(&are_asides).map(|(named, is_aside)| {
            !is_aside || (matches!(named, NameMatch::Board(_)) && !taken.contains(named))
        });
        loaded.retain(|_| are_kept.next() == Some(true));
    }

    /// Returns the text as UTF-8.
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

    /// True if the file is named for a solved board and shows just that, which is a run of no moves.
    fn is_copy_of_solved_board(&self, file: &TreeFile, text: &Result<Vec<u8>, FileCause>) -> bool {
        let board = self.names.by_stem(file.file_name());
        board.and_then(|board| self.questions.boards.get(board)).is_some_and(|it| it.is_solved())
            && text.as_ref().is_ok_and(|text| self.board_texts.contains(text.trim_ascii()))
    }

    /// Drops the files that claim nothing, if exactly one file claims something.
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
        let (Some(puzzle), Ok(text)) = (self.questions.boards.get(0), &loaded.text) else {
            return false;
        };
        let answer = read_whole_text(text, puzzle, self.answer_options, None).answer;
        !text.trim_ascii().is_empty() && (answer.claim().is_some() || !answer.shown.is_empty())
    }

    fn pair(&self, loaded: &[Loaded<'_>], notes: &mut Vec<SubmissionNote>) -> Vec<SubmittedAnswer> {
        let mut answers = vec![SubmittedAnswer::default(); self.questions.len()];
        let mut unnamed = Vec::new();
        for (Loaded { file, text, .. }, named) in loaded.iter().zip(self.named(loaded)) {
            match named {
                NameMatch::Board(board) => {
                    let puzzle = self.questions.boards.get(board).expect("it is among the boards");
                    let found = match text {
                        Ok(text) if text.len() <= MOST_OUTPUT => {
                            read_whole_text(text, puzzle, self.answer_options, Some(&file.name))
                        }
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
                NameMatch::NoSuchBoard => {
                    let mut surplus =
                        flawed_answer(text.as_deref().unwrap_or_default(), Flaw::NotAnAnswer);
                    surplus.label = file.path.clone().into_bytes();
                    answers.push(surplus);
                }
                NameMatch::Nothing => unnamed.push(file.path.clone()),
            }
        }
        if !unnamed.is_empty() {
            notes.push(SubmissionNote::FilesNameNoBoard(unnamed));
        }
        answers
    }
}
