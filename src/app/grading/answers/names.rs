//! Finds the board that a label, an id, a file's name or the board itself names.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use super::boards::{Boards, KEY_SEPARATOR, PuzzleRef};
use super::links::SeenSoFar;
use crate::syntax::grammar::{ClaimKind, Entry, Label, LabelStyle, Transcript};
use crate::syntax::text;

/// The place of an answer whose name no board has.
pub const NO_BOARD: u32 = u32::MAX;

/// What a board is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The one of its keys at this index.
    Key(usize),
    /// Its cells, as a text shows them.
    Cells,
    /// Its shape and its cells, as a table gives them, and perhaps its goal.
    Board { with_goal: bool },
}

impl Naming {
    pub fn write(self, puzzle: PuzzleRef<'_>, name: &mut Vec<u8>) {
        name.clear();
        match self {
            Naming::Key(index) => name.extend_from_slice(puzzle.key(index)),
            Naming::Cells => name.extend_from_slice(puzzle.start),
            Naming::Board { with_goal } => {
                name.extend([puzzle.shape.cols() as u8, puzzle.shape.rows() as u8]);
                name.extend_from_slice(puzzle.start);
                name.extend_from_slice(if with_goal { puzzle.goal } else { &[] });
            }
        }
    }
}

/// The boards by their names, and which of them have an answer.
pub struct BoardIndex<'a> {
    boards: Boards<'a>,
    naming: Naming,
    /// For each name, a board that has it, and before which all that have it are answered. The names
    /// themselves stay with the boards.
    open_boards: HashTable<u32>,
    hasher: RandomState,
    /// For each board, the next one with the same name.
    next_with_name: Vec<u32>,
    pub is_answered: Vec<bool>,
    name: Vec<u8>,
}

impl<'a> BoardIndex<'a> {
    pub fn new(boards: Boards<'a>, naming: Naming) -> BoardIndex<'a> {
        let mut index = BoardIndex {
            boards,
            naming,
            open_boards: HashTable::with_capacity(boards.len()),
            hasher: RandomState::new(),
            next_with_name: vec![NO_BOARD; boards.len()],
            is_answered: vec![false; boards.len()],
            name: Vec::new(),
        };
        let mut name = Vec::new();
        // Going backwards leaves each name with its first board.
        for board in (0..boards.len()).rev() {
            naming.write(boards.get(board).expect("it is in range"), &mut name);
            let hash = index.hasher.hash_one(&name[..]);
            let is_it = |&other: &u32| has_name(boards, naming, other, &name, &mut index.name);
            match index.open_boards.find_mut(hash, is_it) {
                Some(first) => index.next_with_name[board] = std::mem::replace(first, board as u32),
                None => {
                    let rehash = |_: &u32| unreachable!("the table has room for every board");
                    index.open_boards.insert_unique(hash, board as u32, rehash);
                }
            }
        }
        index
    }

    pub fn are_names_unique(&self) -> bool {
        self.open_boards.len() == self.boards.len()
    }

    /// Returns the first board with this name that has no answer yet, or else the last with it. Of a
    /// board that is asked several times, the one at `due` or just after it comes first, so that a
    /// lost answer costs its own board and not a later copy.
    pub fn find(&mut self, name: &[u8], due: usize) -> Option<usize> {
        let mut is_it =
            |&board: &u32| has_name(self.boards, self.naming, board, name, &mut self.name);
        let mut near = due.min(self.boards.len()) as u32
            ..(due.saturating_add(2)).min(self.boards.len()) as u32;
        if let Some(board) = near.find(|board| !self.is_answered[*board as usize] && is_it(board)) {
            return Some(board as usize);
        }
        let board = self.open_boards.find_mut(self.hasher.hash_one(name), is_it)?;
        while self.is_answered[*board as usize] && self.next_with_name[*board as usize] != NO_BOARD
        {
            *board = self.next_with_name[*board as usize];
        }
        Some(*board as usize)
    }
}

fn has_name(
    boards: Boards<'_>,
    naming: Naming,
    board: u32,
    name: &[u8],
    buffer: &mut Vec<u8>,
) -> bool {
    naming.write(boards.get(board as usize).expect("it is in range"), buffer);
    buffer == name
}

/// What the names of a file's answers are like, taken together.
#[derive(Default)]
pub struct NameTally {
    pub names: usize,
    /// How many of them some board has.
    pub known: usize,
    last: Vec<u8>,
    /// How many differ from the name before them, have a higher number, and have the next number.
    changes: usize,
    rises: usize,
    steps: usize,
}

impl NameTally {
    pub fn add(&mut self, name: &[u8], is_known: bool) {
        if self.names > 0 {
            let numbers = last_number(&self.last).zip(last_number(name));
            self.changes += usize::from(name != self.last);
            self.rises += usize::from(numbers.is_some_and(|(last, next)| last < next));
            self.steps +=
                usize::from(numbers.is_some_and(|(last, next)| next.checked_sub(1) == Some(last)));
        }
        self.names += 1;
        self.known += usize::from(is_known);
        name.clone_into(&mut self.last);
    }

    /// True if the names are all equal or rise on another numbering, so that they place nothing.
    pub fn is_other_numbering(&self, boards: usize) -> bool {
        let pairs = self.names.saturating_sub(1);
        let is_shifted = self.names == boards && self.known < boards && self.steps == pairs;
        let is_foreign = 2 * self.known <= self.names && self.rises == pairs;
        is_shifted || (2 * self.names > boards && (is_foreign || (pairs > 0 && self.changes == 0)))
    }
}

fn last_number(name: &[u8]) -> Option<u64> {
    text::unsigned(name.rsplit(|byte| !byte.is_ascii_digit()).find(|digits| !digits.is_empty())?)
}

/// The labels in a transcript that begin a board's answer.
#[derive(Default)]
pub struct Labels {
    /// Each one's entry, and the board that it names, unless the labels place nothing.
    pub places: Vec<(u32, Option<u32>)>,
    /// True if they number the answers in another way than the boards are numbered.
    pub are_renumbered: bool,
}

impl Labels {
    pub fn find(transcript: &Transcript, boards: Boards<'_>, seen: SeenSoFar) -> Labels {
        let SeenSoFar { answers: answers_before, next_number, .. } = seen;
        let labels = board_labels(transcript);
        let names: Vec<Vec<u8>> =
            labels.iter().map(|&(_, label)| name_of(label, transcript)).collect();
        let numbers = || names.iter().map(|name| last_number(name));
        let is_from_zero = numbers().next() == Some(Some(0))
            || (numbers().any(|number| number == Some(0))
                && numbers().all(|number| number != Some(boards.len() as u64)));
        let first = next_number.map_or(answers_before + u64::from(!is_from_zero), u64::from);
        let in_range = |number: Option<u64>| {
            number?.checked_sub(first).filter(|&place| place < boards.len() as u64)
        };
        let mut found: Vec<Option<usize>> =
            numbers().map(|number| Some(in_range(number)? as usize)).collect();
        let known = |found: &[Option<usize>]| found.iter().flatten().count();

        // A name is sought among the boards' keys first, and a number among their places.
        let are_names = labels.first().is_some_and(|(_, label)| label.style == LabelStyle::Name);
        let prefers_keys = are_names || seen.are_labels_keys;
        let keys = boards.get(0).filter(|first| {
            !first.keys.is_empty() && (prefers_keys || known(&found) < names.len())
        });
        let mut is_by_key = false;
        for key in
            0..keys.map_or(0, |first| first.keys.split(|&byte| byte == KEY_SEPARATOR).count())
        {
            let mut index = BoardIndex::new(boards, Naming::Key(key));
            let by_key: Vec<_> = names
                .iter()
                .map(|name| {
                    index.find(name, usize::MAX).or_else(|| index.find(stem(name), usize::MAX))
                })
                .collect();
            let is_better = known(&by_key) > known(&found)
                || (prefers_keys && !is_by_key && 2 * known(&by_key) > names.len());
            if is_better && index.are_names_unique() {
                (found, is_by_key) = (by_key, true);
            }
        }

        let mut tally = NameTally::default();
        names.iter().zip(&found).for_each(|(name, board)| tally.add(name, board.is_some()));
        // The number in a file's name may be anything, such as the board's depth.
        let are_other_files = are_names
            && !is_by_key
            && tally.known < names.len()
            && (tally.rises + 1 == names.len() || 2 * tally.known <= names.len())
            && names.iter().all(|name| stem(name) != &name[..]);
        let asked = if boards.are_unknown() { names.len() } else { boards.len() };
        let place_nothing =
            next_number.is_none() && (tally.is_other_numbering(asked) || are_other_files);
        let place = |board: &Option<usize>| {
            (!place_nothing).then(|| board.map_or(NO_BOARD, |board| board as u32))
        };
        Labels {
            places: labels
                .iter()
                .zip(&found)
                .map(|(&(entry, _), board)| (entry, place(board)))
                .collect(),
            are_renumbered: !labels.is_empty() && (place_nothing || (is_from_zero && !is_by_key)),
        }
    }
}

/// Returns a label's name or its number, as text.
pub fn name_of(label: Label, transcript: &Transcript) -> Vec<u8> {
    match label.style {
        LabelStyle::Name => transcript.names.get(label.number as usize).to_vec(),
        _ => label.number.to_string().into_bytes(),
    }
}

/// Returns a file's name without its folders and its extension.
pub fn stem(name: &[u8]) -> &[u8] {
    let name = name.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or_default();
    &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())]
}

/// Returns the labels that number boards, with their entries. Others number steps, or are headings.
pub fn board_labels(transcript: &Transcript) -> Vec<(u32, Label)> {
    let entries = &transcript.entries;
    let mut labels: Vec<(u32, Label)> =
        (0..).zip(entries).filter_map(|(at, entry)| Some((at, entry.line.label?))).collect();
    let is_step = |entry: &Entry| match entry.line.claim_kind() {
        None => entry.boards.len() == 1 || entry.is_in_grid,
        Some(kind) => kind == ClaimKind::Step,
    };
    let numbers_step = |&(at, label): &(u32, Label)| {
        label.style == LabelStyle::Number && is_step(&entries[at as usize])
    };
    let numbered = labels.iter().filter(|(_, label)| label.style == LabelStyle::Number).count();
    if 2 * labels.iter().filter(|label| numbers_step(label)).count() > numbered {
        labels.retain(|label| !numbers_step(label));
    }
    let mut styles: Vec<LabelStyle> = labels.iter().map(|(_, label)| label.style).collect();
    styles.sort_unstable();
    let usual = styles.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0]);
    labels.retain(|&(at, label)| {
        Some(label.style) == usual || entries[at as usize].line.claim_kind().is_some()
    });
    labels
}
