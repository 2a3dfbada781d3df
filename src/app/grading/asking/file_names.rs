//! What a file's name says: whether it may hold answers, and for which board.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::syntax::text;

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
pub fn may_hold_answers(file_name: &str) -> bool {
    static EXTENSIONS: LazyLock<HashSet<&str>> = LazyLock::new(|| NOT_ANSWERS.split(' ').collect());
    let name = file_name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let first_word = stem.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    is_typed(file_name)
        || !(EXTENSIONS.contains(extension) || NOT_ANSWER_STEMS.contains(&first_word))
}

/// True for the page in which Canvas or Moodle keeps what a student has typed.
pub fn is_typed(file_name: &str) -> bool {
    matches!(file_name, "text.html" | "onlinetext.html")
}

/// True if the name is that of a backup or of a write-up, which gives way to any other file.
pub fn is_aside(file_name: &str) -> bool {
    const WORDS: &[&str] = &[
        "bak", "backup", "copy", "old", "orig", "tmp", "draft", "report", "note", "notes",
        "writeup",
    ];
    file_name.ends_with('~') || text::has_word(file_name.as_bytes(), WORDS)
}

/// Finds the board that a file of one answer is for.
pub struct BoardNames {
    by_stem: HashMap<String, usize>,
    /// The boards by the numbers of their files, or empty unless each has a number of its own.
    by_number: HashMap<u64, usize>,
    boards: usize,
}

/// What a file's name says about its board.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum NameMatch {
    Board(usize),
    /// The name has a number that no board has.
    NoSuchBoard,
    Nothing,
}

impl BoardNames {
    pub fn new(stems: &[(usize, String)], boards: usize) -> BoardNames {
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
    pub fn by_stem(&self, file_name: &str) -> Option<usize> {
        let name = file_name.to_lowercase();
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|(end, _)| end));
        ends.find_map(|end| self.by_stem.get(&name[..end]).copied())
    }

    /// Returns what each of one person's files is for. Numbers count from 0 only if one of them is
    /// 0.
    pub fn of_files(&self, file_names: &[&str]) -> Vec<NameMatch> {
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
