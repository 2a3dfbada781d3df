//! What one answer states.

use crate::puzzle::board::{Move, Notation};

/// A result that an answer states in a number or in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Moves(u64),
    Unsolvable,
    /// A `0`, where that is also the user's word for an unsolvable board.
    ZeroOrUnsolvable,
}

/// A path as written. The notation gives it its meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Steps {
    /// The moves as directions. A path has either these or `tiles`.
    pub directions: Vec<Move>,
    pub tiles: Vec<u16>,
    /// The line on which it starts.
    pub line: u32,
}

impl Steps {
    pub fn len(&self) -> usize {
        self.directions.len() + self.tiles.len()
    }

    /// True if the steps are tiles where the notation has tiles, and directions elsewhere.
    pub fn fit(&self, notation: Notation) -> bool {
        if notation == Notation::Number {
            self.directions.is_empty()
        } else {
            self.tiles.is_empty()
        }
    }

    /// Appends the steps as letters, or as tiles with a space between each two.
    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.directions.iter().map(|step| step.letter()));
        out.extend(Vec::from_iter(self.tiles.iter().map(u16::to_string)).join(" ").bytes());
    }
}

/// Boards that an answer shows one after another, which may be a run or an echo of the question.
#[derive(Clone, Debug, Default)]
pub struct ShownBoards {
    /// The cells of each. What has a board's shape and is none has no cells.
    pub boards: Vec<Box<[u8]>>,
    /// True if one of the first two is introduced as the goal.
    pub introduces_goal: bool,
    /// The line of the first.
    pub line: u32,
}

/// Why an answer cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("this is neither a count, a path nor \"unsolvable\"")]
    NotAnAnswer,
    /// A caption has a value such as `None`, which is right only beside "unsolvable".
    #[error("this is neither a count, a path nor \"unsolvable\"")]
    NoValue,
    #[error("a piece of this path is no move")]
    BrokenPath,
    #[error("a column of answers is empty here")]
    EmptyCell,
    /// The program that should have given it ran out of time, as these words say.
    #[error("{0}")]
    TimedOut(String),
    /// The program that should have given it failed, as these words say.
    #[error("{0}")]
    Crashed(String),
    /// The program that should have given it could not be built, as these words say.
    #[error("{0}")]
    Unbuilt(String),
    /// The file or the row that holds it is damaged, as these words say.
    #[error("{0}")]
    Damaged(String),
}

/// All that one answer states. Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub claims: Vec<Claim>,
    /// The line of each claim.
    claim_lines: Vec<u32>,
    /// The paths, of which the first `path_count` are the answer's. The others keep their buffers for the next answer.
    paths: Vec<Steps>,
    path_count: usize,
    pub shown: Vec<ShownBoards>,
    pub flaw: Option<Flaw>,
    /// The line on which it starts, from 1, or 0 if it has none.
    pub line: u32,
    /// True if a flag says that the board has a solution.
    pub says_solvable: bool,
    /// True if its counts come from a dataset and its paths from a model, so that they need not
    /// agree in length.
    pub counts_stand_apart: bool,
    /// True if it rests on text that a strict reader would refuse.
    pub is_inferred: bool,
    /// True if it is the path of no moves only because it says nothing.
    pub is_implied: bool,
}

impl Answer {
    #[inline]
    pub fn clear(&mut self) {
        self.claims.clear();
        self.claim_lines.clear();
        self.path_count = 0;
        self.shown.clear();
        self.flaw = None;
        self.line = 0;
        self.says_solvable = false;
        self.counts_stand_apart = false;
        self.is_inferred = false;
        self.is_implied = false;
    }

    #[inline]
    pub fn paths(&self) -> &[Steps] {
        &self.paths[..self.path_count]
    }

    pub fn paths_mut(&mut self) -> &mut [Steps] {
        &mut self.paths[..self.path_count]
    }

    /// Adds a path of no moves, for the caller to fill.
    #[inline]
    pub fn add_path(&mut self) -> &mut Steps {
        if self.paths.len() == self.path_count {
            self.paths.push(Steps::default());
        }
        let path = &mut self.paths[self.path_count];
        path.directions.clear();
        path.tiles.clear();
        path.line = self.line;
        self.path_count += 1;
        path
    }

    #[inline]
    pub fn remove_last_path(&mut self) {
        self.path_count -= 1;
    }

    /// Adds the path of no moves that an empty text stands for.
    pub fn imply_empty_path(&mut self) {
        self.is_implied = self.is_absent();
        self.add_path();
    }

    /// Says that all of the answer stands on this line.
    #[inline]
    pub fn set_line(&mut self, line: u32) {
        self.line = line;
        self.claim_lines.clear();
        self.shown.iter_mut().for_each(|shown| shown.line = line);
        self.paths_mut().iter_mut().for_each(|path| path.line = line);
    }

    /// Returns the line of the claim at `index`.
    pub fn line_of_claim(&self, index: usize) -> u32 {
        self.claim_lines.get(index).copied().unwrap_or(self.line)
    }

    /// Adds all that another answer states.
    #[inline]
    pub fn merge(&mut self, other: &Answer) {
        self.is_implied = other.is_implied && (self.is_implied || self.is_absent());
        if self.line == 0 {
            self.line = other.line;
        }
        self.claim_lines.resize(self.claims.len(), self.line);
        self.claim_lines.extend((0..other.claims.len()).map(|index| other.line_of_claim(index)));
        self.claims.extend(&other.claims);
        for path in other.paths() {
            let own = self.add_path();
            own.directions.extend(&path.directions);
            own.tiles.extend(&path.tiles);
            own.line = path.line;
        }
        self.shown.extend_from_slice(&other.shown);
        if other.flaw.is_some() && matches!(self.flaw, None | Some(Flaw::NoValue)) {
            self.flaw.clone_from(&other.flaw);
        }
        self.says_solvable |= other.says_solvable;
        self.counts_stand_apart |= other.counts_stand_apart;
        self.is_inferred |= other.is_inferred;
    }

    /// Drops the flaw of a `Path: None` that only repeats the word that there is no solution.
    pub fn excuse_missing_value(&mut self) {
        if self.flaw == Some(Flaw::NoValue) && self.says_unsolvable() {
            self.flaw = None;
        }
    }

    /// True if it states nothing, not even something unreadable.
    #[inline]
    pub fn is_absent(&self) -> bool {
        self.claims.is_empty()
            && self.path_count == 0
            && self.shown.is_empty()
            && self.flaw.is_none()
            && !self.says_solvable
    }

    /// True if it states a count or a move, or says "unsolvable". A lone board may be a mere echo.
    pub fn has_claim(&self) -> bool {
        !self.claims.is_empty()
            || (self.path_count > 0 && !self.is_implied && self.flaw.is_none())
            || self.shown.iter().any(|shown| shown.boards.len() > 1)
    }

    /// True if it shows more boards than a start and a goal.
    pub fn shows_run(&self) -> bool {
        self.shown.iter().any(|shown| shown.boards.len() > 2)
    }

    pub fn says_unsolvable(&self) -> bool {
        self.claims.iter().any(|claim| !matches!(claim, Claim::Moves(_)))
    }

    /// Returns the first count that it states, or else the length of its first path.
    pub fn claim(&self) -> Option<Claim> {
        match (self.claims.first(), self.paths().first()) {
            (Some(&claim), _) => Some(claim),
            (None, Some(path)) => Some(Claim::Moves(path.len() as u64)),
            (None, None) => None,
        }
    }
}
