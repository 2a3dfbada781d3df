//! What a file's name says: whether it may hold answers, and for which board.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::board_set::BoardSet;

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

pub fn may_hold_answers(file_name: &str) -> bool {
    static EXTENSIONS: LazyLock<HashSet<&str>> = LazyLock::new(|| NOT_ANSWERS.split(' ').collect());
    let name = file_name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let first_word = stem.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    !EXTENSIONS.contains(extension) && !NOT_ANSWER_STEMS.contains(&first_word)
}

/// Finds the board that a file of one answer is for.
pub struct BoardNames {
    by_stem: HashMap<String, usize>,
    /// It is empty unless the boards' files each have a number of their own.
    by_number: HashMap<u64, usize>,
    boards: usize,
}

pub enum Named {
    Board(usize),
    /// It has a number that no board has.
    NoSuchBoard,
    Nothing,
}

impl BoardNames {
    pub fn new(boards: &BoardSet) -> BoardNames {
        let mut by_stem = HashMap::new();
        let mut by_number = HashMap::new();
        let mut shared_stems = Vec::new();
        for (index, stem) in &boards.stems {
            shared_stems
                .extend(by_stem.insert(stem.to_lowercase(), *index).map(|_| stem.to_lowercase()));
            by_number.extend(last_number(stem).map(|number| (number, *index)));
        }
        by_stem.retain(|stem, _| !shared_stems.contains(stem));
        if by_number.len() != boards.questions.len() {
            by_number.clear();
        }
        BoardNames { by_stem, by_number, boards: boards.questions.len() }
    }

    /// The board whose file has this file's stem. `p03.txt.out` counts as `p03` too.
    pub fn by_stem(&self, file_name: &str) -> Option<usize> {
        let name = file_name.to_lowercase();
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|(end, _)| end));
        ends.find_map(|end| self.by_stem.get(&name[..end]).copied())
    }

    /// What each of one person's files is for. Numbers count from 0 only if one of them is 0.
    pub fn of_files(&self, file_names: &[&str]) -> Vec<Named> {
        let first = u64::from(!file_names.iter().any(|name| last_number(name) == Some(0)));
        let of_file = |name: &&str| {
            let board = match (self.by_stem(name), last_number(name)) {
                (Some(board), _) => Some(board),
                (None, None) => return Named::Nothing,
                (None, Some(number)) if self.by_number.is_empty() => {
                    usize::try_from(number - first).ok()
                }
                (None, Some(number)) => self.by_number.get(&number).copied(),
            };
            board.filter(|&board| board < self.boards).map_or(Named::NoSuchBoard, Named::Board)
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
