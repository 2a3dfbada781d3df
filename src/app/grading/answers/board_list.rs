//! The boards that answers are for. It is all that reading may know about them.

use crate::puzzle::board::{Board, Shape};
use crate::syntax::text::PackedTexts;

/// It stands between the keys of a board whose file has several columns of ids.
pub const KEY_SEPARATOR: u8 = 0x1F;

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
    /// It stays empty for as long as no board has a key.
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
    pub fn push(&mut self, subject: PuzzleRef<'_>) {
        let has_same_goal = self.goal_shapes.last() == Some(&subject.shape)
            && self.goals.get(self.goals.len() - 1) == subject.goal;
        if !has_same_goal {
            self.goals.push(subject.goal);
            self.goal_shapes.push(subject.shape);
        }
        if !subject.keys.is_empty() {
            while self.keys.len() < self.len() {
                self.keys.push(b"");
            }
            self.keys.push(subject.keys);
        }
        self.goal_of_board.push(self.goals.len() as u32 - 1);
        self.starts.push(subject.start);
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

    /// The different shapes, the largest first.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = self.goal_shapes.clone();
        shapes.sort_by_key(|&shape| (std::cmp::Reverse(shape.cells()), shape));
        shapes.dedup();
        shapes
    }

    /// The boards from `first` on.
    pub fn rest_from(&self, first: usize) -> Boards<'_> {
        Boards { list: self, first }
    }
}

/// The boards that are still to be answered, counted from 0.
#[derive(Clone, Copy)]
pub struct Boards<'a> {
    pub list: &'a BoardList,
    first: usize,
}

impl<'a> Boards<'a> {
    pub fn len(&self) -> usize {
        self.list.len() - self.first
    }

    pub fn get(&self, index: usize) -> Option<PuzzleRef<'a>> {
        self.list.get(self.first.checked_add(index)?)
    }

    pub fn is_solved(&self, index: usize) -> bool {
        self.get(index).is_some_and(|subject| subject.is_solved())
    }
}
