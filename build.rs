//! Builds the automaton with which IDA* skips move sequences that others make redundant
//! (Taylor and Korf, 1993).
//!
//! A sequence is redundant if one that is shorter, or as long and earlier in dictionary order, has
//! the same effect and keeps the blank within the same rectangle. The optimal path that comes first
//! in dictionary order cannot contain one, so it always survives.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

/// The automaton knows the redundant sequences of up to this many moves.
const MAX_SEQUENCE_LEN: u32 = 14;
/// The automaton knows only the sequences that fit in a square of this side. The others are many,
/// and seldom redundant.
const MAX_SIDE: usize = 5;
/// Sequences are played from the middle of a board on which all of those have room.
const SIDE: usize = 2 * MAX_SIDE - 1;
/// The moves down, left, right and up, numbered as `Move` numbers them.
const MOVES: [u32; 4] = [0, 1, 2, 3];
const MOVE_BITS: u32 = 2;
/// The value that stands in for the next state when a move completes a redundant sequence.
const PRUNED: u16 = u16::MAX;

/// Some moves, with the first in the highest bits, so that numbers are in dictionary order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Sequence {
    len: u32,
    bits: u32,
}

impl Sequence {
    fn then(self, step: u32) -> Sequence {
        Sequence { len: self.len + 1, bits: self.bits << MOVE_BITS | step }
    }

    fn without_first(self) -> Sequence {
        let len = self.len - 1;
        Sequence { len, bits: self.bits % (1 << (MOVE_BITS * len)) }
    }

    fn start(self, len: u32) -> Sequence {
        Sequence { len, bits: self.bits >> (MOVE_BITS * (self.len - len)) }
    }
}

/// The effect of a sequence, and the room that it needs.
struct Played {
    /// Each cell has the number of the cell that its tile came from.
    board: [u8; SIDE * SIDE],
    /// Boards that are equal have the same hash.
    hash: u64,
    /// Two masks, with a bit for each row and each column that the blank has been in.
    rows: u32,
    cols: u32,
}

impl Played {
    fn stands_in_for(&self, other: &Played) -> bool {
        self.board == other.board && self.rows & !other.rows == 0 && self.cols & !other.cols == 0
    }
}

/// Plays a sequence, unless it needs too much room.
fn play(moves: Sequence) -> Option<Played> {
    const START: [u8; SIDE * SIDE] = {
        let mut board = [0; _];
        let mut cell = 0;
        while cell < board.len() {
            board[cell] = cell as u8;
            cell += 1;
        }
        board
    };
    let (mut row, mut col) = (SIDE / 2, SIDE / 2);
    let mut played = Played { board: START, hash: 0, rows: 1 << row, cols: 1 << col };
    for len in 1..moves.len + 1 {
        let to = row * SIDE + col;
        match moves.start(len).bits % (1 << MOVE_BITS) {
            0 => row += 1,
            1 => col = col.checked_sub(1)?,
            2 => col += 1,
            _ => row = row.checked_sub(1)?,
        }
        played.rows |= 1 << row;
        played.cols |= 1 << col;
        if played.rows.count_ones().max(played.cols.count_ones()) as usize > MAX_SIDE {
            return None;
        }
        let from = row * SIDE + col;
        played.hash ^= mixed(played.board[from], from) ^ mixed(played.board[from], to);
        played.board.swap(from, to);
    }
    Some(played)
}

/// Returns the part of a board's hash for a tile in a cell.
fn mixed(tile: u8, cell: usize) -> u64 {
    /// The value of 2^64 divided by the golden ratio, which spreads nearby numbers far apart.
    const FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;
    let once = (u64::from(tile) << 8 | cell as u64).wrapping_mul(FACTOR);
    (once ^ once >> 32).wrapping_mul(FACTOR)
}

/// Finds the redundant sequences that contain no shorter one.
fn redundant_sequences() -> HashSet<Sequence> {
    let mut kept_by_hash = HashMap::from([(0, vec![Sequence::default()])]);
    let mut redundant = HashSet::new();
    // A level is sorted, and has every sequence of its length that fits and has no redundant part.
    let mut level = vec![Sequence::default()];
    for _ in 0..MAX_SEQUENCE_LEN {
        let mut next_level = Vec::new();
        for start in &level {
            for moves in MOVES.map(|step| start.then(step)) {
                if level.binary_search(&moves.without_first()).is_err() {
                    continue;
                }
                let Some(played) = play(moves) else { continue };
                let earlier = kept_by_hash.entry(played.hash).or_default();
                if earlier
                    .iter()
                    .filter_map(|&other| play(other))
                    .any(|other| other.stands_in_for(&played))
                {
                    redundant.insert(moves);
                } else {
                    earlier.push(moves);
                    next_level.push(moves);
                }
            }
        }
        level = next_level;
    }
    redundant
}

/// For each move, the next state, unless the move completes a redundant sequence.
type Transitions = [Option<usize>; 4];

/// Makes a state for each start of a redundant sequence, which stands for the longest such end of
/// the moves so far (Aho and Corasick, 1975).
fn automaton(redundant: &HashSet<Sequence>) -> Vec<Transitions> {
    let mut starts = HashSet::new();
    for moves in redundant {
        starts.extend((0..moves.len).map(|len| moves.start(len)));
    }
    let mut states: Vec<Transitions> = Vec::new();
    // Each start waits with the state that it would be in without its first move.
    let mut waiting = VecDeque::from([(Sequence::default(), None)]);
    while let Some((start, fallback)) = waiting.pop_front() {
        let mut transitions = fallback.map_or([Some(0); 4], |state: usize| states[state]);
        for (next, step) in transitions.iter_mut().zip(MOVES) {
            let moves = start.then(step);
            if redundant.contains(&moves) {
                *next = None;
            } else if starts.contains(&moves) {
                waiting.push_back((moves, *next));
                *next = Some(states.len() + waiting.len());
            }
        }
        states.push(transitions);
    }
    states
}

/// Merges the states that skip the same moves ever after, so that more of the automaton stays in
/// the processor's cache. The first state stays the first.
fn minimised(states: &[Transitions]) -> Vec<Transitions> {
    let mut groups = vec![0; states.len()];
    loop {
        let mut merged = Vec::new();
        let mut numbers = HashMap::new();
        let mut finer_groups = Vec::new();
        for transitions in states {
            let between_groups = transitions.map(|next| next.map(|state| groups[state]));
            let number = *numbers.entry(between_groups).or_insert(merged.len());
            if number == merged.len() {
                merged.push(between_groups);
            }
            finer_groups.push(number);
        }
        if finer_groups == groups {
            return merged;
        }
        groups = finer_groups;
    }
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let states = minimised(&automaton(&redundant_sequences()));
    assert!(states.len() < usize::from(PRUNED));
    let narrowed = |next: Option<usize>| next.map_or(PRUNED, |state| state as u16);
    let table: Vec<[u16; 4]> = states.iter().map(|state| state.map(narrowed)).collect();
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let path = Path::new(&folder).join("automaton.rs");
    std::fs::write(path, format!("{table:?}")).expect("OUT_DIR is writable");
}
