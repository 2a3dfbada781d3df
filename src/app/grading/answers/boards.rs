//! The boards that answers are for. They are all that reading may know: no optimum is here.

use crate::puzzle::board::{Board, Shape};
use crate::syntax::text::PackedTexts;

/// The byte between the keys of a board that has several.
pub const KEY_SEPARATOR: u8 = 0x1F;

/// How much the caller has of the boards.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BoardsKnown {
    #[default]
    Whole,
    /// Another file of answers gives their number, their keys and which are solved, but no cells.
    ByTheirAnswers,
    /// This file itself says how many there are.
    NotAtAll,
}

/// What is known of the boards when their answers are opened, and how much of those to read.
#[derive(Clone, Default)]
pub struct BoardsSummary {
    pub known: BoardsKnown,
    /// The shapes of the first boards.
    pub shapes: Vec<Shape>,
    /// The number of boards, if that is known yet.
    pub boards: Option<u64>,
    /// True if there are known to be at least two.
    pub has_several: bool,
    /// The names of the boards' columns of ids.
    pub id_names: Vec<Vec<u8>>,
    pub most_bytes: Option<u64>,
    /// Reading may stop after this many lines or rows, which are far more than can be right.
    pub most_entries: Option<usize>,
}

/// One board and its goal.
#[derive(Clone, Copy)]
pub struct PuzzleRef<'a> {
    pub shape: Shape,
    pub start: &'a [u8],
    pub goal: &'a [u8],
    pub keys: &'a [u8],
}

impl<'a> PuzzleRef<'a> {
    pub fn new(board: &'a Board, goal: &'a Board, keys: &'a [u8]) -> PuzzleRef<'a> {
        PuzzleRef { shape: board.shape(), start: board.cells(), goal: goal.cells(), keys }
    }

    pub fn is_solved(&self) -> bool {
        self.start == self.goal
    }

    pub fn key(&self, index: usize) -> &'a [u8] {
        self.keys.split(|&byte| byte == KEY_SEPARATOR).nth(index).unwrap_or_default()
    }
}

/// Many boards in little memory.
#[derive(Clone, Default)]
pub struct BoardList {
    starts: PackedTexts,
    /// A goal is kept again only when it differs from the one before.
    goals: PackedTexts,
    goal_shapes: Vec<Shape>,
    goal_of_board: Vec<u32>,
    /// The keys, of which there are none for as long as no board has one.
    keys: PackedTexts,
}

impl BoardList {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.goals.clear();
        self.goal_shapes.clear();
        self.goal_of_board.clear();
        self.keys.clear();
    }

    #[inline]
    pub fn push(&mut self, puzzle: PuzzleRef<'_>) {
        let has_same_goal = self.goal_shapes.last() == Some(&puzzle.shape)
            && self.goals.get(self.goals.len() - 1) == puzzle.goal;
        if !has_same_goal {
            self.goals.push(puzzle.goal);
            self.goal_shapes.push(puzzle.shape);
        }
        if !puzzle.keys.is_empty() {
            while self.keys.len() < self.len() {
                self.keys.push(b"");
            }
            self.keys.push(puzzle.keys);
        }
        self.goal_of_board.push(self.goals.len() as u32 - 1);
        self.starts.push(puzzle.start);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<PuzzleRef<'_>> {
        let goal = *self.goal_of_board.get(index)? as usize;
        Some(PuzzleRef {
            shape: self.goal_shapes[goal],
            start: self.starts.get(index),
            goal: self.goals.get(goal),
            keys: if index < self.keys.len() { self.keys.get(index) } else { b"" },
        })
    }

    /// Returns the different shapes, the largest first.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = self.goal_shapes.clone();
        shapes.sort_by_key(|&shape| (std::cmp::Reverse(shape.cells()), shape));
        shapes.dedup();
        shapes
    }

    /// Returns the boards from `first` on.
    pub fn rest_from(&self, first: usize) -> Boards<'_> {
        Boards { list: Some(self), first }
    }
}

/// The boards that are still to be answered, counted from 0.
#[derive(Clone, Copy)]
pub struct Boards<'a> {
    list: Option<&'a BoardList>,
    first: usize,
}

impl<'a> Boards<'a> {
    /// Boards without end, of which nothing is known, so that any may be solved.
    pub const UNKNOWN: Boards<'a> = Boards { list: None, first: 0 };

    pub fn are_unknown(&self) -> bool {
        self.list.is_none()
    }

    pub fn len(&self) -> usize {
        self.list.map_or(i32::MAX as usize, |list| list.len() - self.first)
    }

    pub fn get(&self, index: usize) -> Option<PuzzleRef<'a>> {
        self.list?.get(self.first.checked_add(index)?)
    }

    /// Returns how many are known to be solved already.
    pub fn solved(&self) -> usize {
        (0..).map_while(|index| self.get(index)).filter(PuzzleRef::is_solved).count()
    }

    /// True if the board is solved already, or may be.
    pub fn is_solved(&self, index: usize) -> bool {
        self.get(index).map_or(self.are_unknown(), |puzzle| puzzle.is_solved())
    }
}
