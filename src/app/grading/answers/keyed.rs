//! Pairs a table's rows with boards by a key, an id or the board itself.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

use super::board_list::{Boards, PuzzleRef};
use super::plan::{Assignment, Plan};
use super::table::{AnswerTable, Identity, write_board_key};
use crate::syntax::grammar::{Content, Entry};

const NONE: u32 = u32::MAX;

/// Writes the key that a row must have to be for this subject.
pub fn write_key_of(subject: PuzzleRef<'_>, table: &AnswerTable, key: &mut Vec<u8>) {
    key.clear();
    match table.identity {
        Identity::Position => {}
        Identity::Key(_) => key.extend_from_slice(subject.key(0)),
        Identity::Id { among_boards, .. } => key.extend_from_slice(subject.key(among_boards)),
        Identity::Board => {
            let goal = if table.layout.goal.is_some() { subject.goal } else { &[] };
            write_board_key(subject.shape, subject.start, goal, key);
        }
    }
}

fn has_key(
    boards: Boards<'_>,
    board: u32,
    key: &[u8],
    table: &AnswerTable,
    buffer: &mut Vec<u8>,
) -> bool {
    let Some(subject) = boards.get(board as usize) else { return false };
    write_key_of(subject, table, buffer);
    buffer == key
}

/// Assigns rows to boards as the rows come.
pub struct KeyedPlanner<'a> {
    boards: Boards<'a>,
    /// For each key, a board that has it, and before which all that have it are answered. The keys
    /// themselves stay with the boards.
    open_boards: HashTable<u32>,
    hasher: RandomState,
    /// For each board, the next one with the same key.
    next_with_key: Vec<u32>,
    is_answered: Vec<bool>,
    /// The board after the one that was answered last.
    due: usize,
    /// A buffer for the key of the board that is being compared.
    key_of_board: Vec<u8>,
    plan: Plan,
    /// A key is not unique, or a row has one that no board has.
    pub has_mismatch: bool,
}

impl<'a> KeyedPlanner<'a> {
    pub fn new(boards: Boards<'a>, table: &AnswerTable) -> KeyedPlanner<'a> {
        let mut planner = KeyedPlanner {
            boards,
            open_boards: HashTable::with_capacity(boards.len()),
            hasher: RandomState::new(),
            next_with_key: vec![NONE; boards.len()],
            is_answered: vec![false; boards.len()],
            due: 0,
            key_of_board: Vec::new(),
            plan: Plan::default(),
            has_mismatch: false,
        };
        let mut key = Vec::new();
        // Going backwards leaves each key with its first board.
        for board in (0..boards.len()).rev() {
            write_key_of(boards.get(board).expect("it is in range"), table, &mut key);
            let hash = planner.hasher.hash_one(&key);
            let is_it =
                |&other: &u32| has_key(boards, other, &key, table, &mut planner.key_of_board);
            match planner.open_boards.find_mut(hash, is_it) {
                Some(first) => {
                    planner.next_with_key[board] = std::mem::replace(first, board as u32)
                }
                None => {
                    let rehash = |_: &u32| unreachable!("the table has room for every board");
                    planner.open_boards.insert_unique(hash, board as u32, rehash);
                }
            }
        }
        planner.has_mismatch = planner.open_boards.len() < boards.len();
        planner
    }

    /// Adds the row that `table` has just read.
    pub fn add(&mut self, index: u32, entry: &Entry, table: &AnswerTable) {
        let entries = index..index + 1;
        let is_row = entry.line.claim_kind().is_some();
        let found = if entry.line.content == Content::Empty { None } else { self.board_for(table) };
        let Some(board) = found else {
            if is_row {
                self.has_mismatch = true;
                self.plan.surplus.push(entries);
            }
            return;
        };
        self.due = board as usize + 1;
        // A second answer to a board is one too many, and has to be right as well.
        if std::mem::replace(&mut self.is_answered[board as usize], true) {
            self.has_mismatch = true;
            self.plan.surplus.push(entries.clone());
        }
        if !is_row {
            self.plan.stand_ins.push(index);
        }
        self.plan.assignments.push(Assignment { board, entries });
    }

    fn board_for(&mut self, table: &AnswerTable) -> Option<u32> {
        let mut is_it =
            |&board: &u32| has_key(self.boards, board, &table.key, table, &mut self.key_of_board);
        // Of a board that is asked several times, a row in order answers the one that is due. So a
        // lost row costs its own board, and not a later copy.
        if table.identity == Identity::Board {
            let mut near = self.due as u32..=self.due as u32 + 1;
            if let Some(board) =
                near.find(|board| is_it(board) && !self.is_answered[*board as usize])
            {
                return Some(board);
            }
        }
        let board = self.open_boards.find_mut(self.hasher.hash_one(&table.key), is_it)?;
        while self.is_answered[*board as usize] && self.next_with_key[*board as usize] != NONE {
            *board = self.next_with_key[*board as usize];
        }
        Some(*board)
    }

    pub fn finish(mut self) -> Plan {
        self.plan.sort();
        self.plan
    }
}
