//! Finds the answers among one person's files: one file for all the boards, or a file for each.
//!
//! A file's name says whether it may hold answers, and for which board.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::sync::LazyLock;

use globset::GlobMatcher;

use super::options::CompareOptions;
use super::solving::BoardSet;
use super::submission_note::SubmissionNote;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerOptions, SubmittedAnswer, flawed_answer, read_whole_text,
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
            let text = bytes.and_then(|bytes| self.text_of(bytes, &mut allowance));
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
        let file_names: Vec<&str> = loaded.iter().map(|loaded| loaded.file.file_name()).collect();
        let named = self.names.of_files(&file_names);
        if !named.iter().any(|named| matches!(named, NameMatch::Board(_))) {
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
                FoundAnswers::OneEach(Vec::new())
            }
            [only] if self.names.by_stem(only.file.file_name()).is_none() => {
                FoundAnswers::AllBoards(only.file.open(self.options.for_answers(), most_bytes))
            }
            _ => FoundAnswers::OneEach(self.pair(&loaded, named, notes)),
        }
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

    fn pair(
        &self,
        loaded: &[Loaded<'_>],
        named: Vec<NameMatch>,
        notes: &mut Vec<SubmissionNote>,
    ) -> Vec<SubmittedAnswer> {
        let mut answers = vec![SubmittedAnswer::default(); self.questions.len()];
        let mut unnamed = Vec::new();
        for (Loaded { file, text, .. }, named) in loaded.iter().zip(named) {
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

/// Source code, what is built from it, inputs, and documents.
const NOT_ANSWERS: &str = "c h cc cpp cxx hpp hh cs fs vb java kt kts scala groovy gradle clj py pyi pyc pyw ipynb \
    rs go js mjs cjs jsx ts tsx rb php pl pm lua r jl m mm swift dart d nim zig hs lhs ml mli erl ex exs lisp lsp \
    cl scm rkt el pro pas f f90 adb asm s sql sh bash zsh bat cmd ps1 mk cmake toml yaml yml xml ini cfg lock \
    properties iml sln csproj vcxproj mod sum html htm css md rst tex rtf pdf doc docx odt svg o a so dll exe class \
    jar in";
const NOT_ANSWER_STEMS: [&str; 8] = [
    "readme",
    "makefile",
    "license",
    "licence",
    "dockerfile",
    "requirements",
    "cmakelists",
    "package",
];

/// True unless the name is that of source code, an input or a document.
fn may_hold_answers(file_name: &str) -> bool {
    static EXTENSIONS: LazyLock<HashSet<&str>> = LazyLock::new(|| NOT_ANSWERS.split(' ').collect());
    let name = file_name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let first_word = stem.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    !EXTENSIONS.contains(extension) && !NOT_ANSWER_STEMS.contains(&first_word)
}

/// Finds the board that a file of one answer is for.
struct BoardNames {
    by_stem: HashMap<String, usize>,
    /// The boards by the numbers of their files, or empty unless each has a number of its own.
    by_number: HashMap<u64, usize>,
    boards: usize,
}

/// What a file's name says about its board.
#[derive(Debug, PartialEq)]
enum NameMatch {
    Board(usize),
    /// The name has a number that no board has.
    NoSuchBoard,
    Nothing,
}

impl BoardNames {
    fn new(stems: &[(usize, String)], boards: usize) -> BoardNames {
        let mut by_stem = HashMap::new();
        let mut by_number = HashMap::new();
        let mut shared_stems = Vec::new();
        for (index, stem) in stems {
            shared_stems
                .extend(by_stem.insert(stem.to_lowercase(), *index).map(|_| stem.to_lowercase()));
            by_number.extend(last_number(stem).map(|number| (number, *index)));
        }
        by_stem.retain(|stem, _| !shared_stems.contains(stem));
        if by_number.len() != boards {
            by_number.clear();
        }
        BoardNames { by_stem, by_number, boards }
    }

    /// Returns the board whose file has this file's stem. `p03.txt.out` counts as `p03` too.
    fn by_stem(&self, file_name: &str) -> Option<usize> {
        let name = file_name.to_lowercase();
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|(end, _)| end));
        ends.find_map(|end| self.by_stem.get(&name[..end]).copied())
    }

    /// Returns what each of one person's files is for. Numbers count from 0 only if one of them is
    /// 0.
    fn of_files(&self, file_names: &[&str]) -> Vec<NameMatch> {
        let first = u64::from(!file_names.iter().any(|name| last_number(name) == Some(0)));
        let of_file = |name: &&str| {
            let board = match (self.by_stem(name), last_number(name)) {
                (Some(board), _) => Some(board),
                (None, None) => return NameMatch::Nothing,
                (None, Some(number)) if self.by_number.is_empty() => {
                    usize::try_from(number - first).ok()
                }
                (None, Some(number)) => self.by_number.get(&number).copied(),
            };
            board
                .filter(|&board| board < self.boards)
                .map_or(NameMatch::NoSuchBoard, NameMatch::Board)
        };
        file_names.iter().map(of_file).collect()
    }
}

fn last_number(name: &str) -> Option<u64> {
    name.rsplit(|letter: char| !letter.is_ascii_digit())
        .find(|digits| !digits.is_empty())?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use NameMatch::{Board, NoSuchBoard, Nothing};

    fn names(stems: &[&str]) -> BoardNames {
        let stems: Vec<_> = stems.iter().map(|&stem| stem.to_owned()).enumerate().collect();
        BoardNames::new(&stems, stems.len())
    }

    #[test]
    fn numbers_count_from_one_unless_a_file_has_zero() {
        let names = BoardNames::new(&[], 3);
        assert_eq!(
            names.of_files(&["out1.txt", "hw2_003.txt", "out4.txt", "notes.txt"]),
            [Board(0), Board(2), NoSuchBoard, Nothing]
        );
        assert_eq!(names.of_files(&["1", "0", "3"]), [Board(1), Board(0), NoSuchBoard]);
        assert_eq!(names.of_files(&["99999999999999999999999.txt"]), [Nothing]);
    }

    #[test]
    fn a_file_is_matched_by_its_stem_and_then_by_its_number() {
        assert_eq!(
            names(&["P10", "p20"]).of_files(&["p10.txt.2.out", "P20", "answer20.txt", "1.txt"]),
            [Board(0), Board(1), Board(1), NoSuchBoard]
        );
    }

    #[test]
    fn a_stem_or_a_number_that_boards_share_names_none_of_them() {
        assert_eq!(
            names(&["easy", "Easy", "hard"]).of_files(&["easy.out", "hard.out"]),
            [Nothing, Board(2)]
        );
        assert_eq!(names(&["a7", "b7"]).of_files(&["7.out", "2.out"]), [NoSuchBoard, Board(1)]);
    }

    #[test]
    fn source_code_and_documents_hold_no_answers() {
        for name in
            ["Solver.JAVA", "README", "readme-first.txt", "CMakeLists.txt", "p1.in", "a.jar"]
        {
            assert!(!may_hold_answers(name), "{name}");
        }
        for name in ["answers", "out.txt", "solver.py.out", "packages.csv", "c"] {
            assert!(may_hold_answers(name), "{name}");
        }
    }
}
