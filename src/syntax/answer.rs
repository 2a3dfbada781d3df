//! What one answer states.

use crate::puzzle::board::Move;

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
    /// At most one of the two has anything in it.
    pub directions: Vec<Move>,
    pub tiles: Vec<u16>,
}

impl Steps {
    pub fn len(&self) -> usize {
        self.directions.len() + self.tiles.len()
    }
}

/// Why an answer cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("this is neither a count, a path nor \"unsolvable\"")]
    NotAnAnswer,
    #[error("a column of answers is empty here")]
    EmptyCell,
    /// The program that should have given it ran out of time, as these words say.
    #[error("{0}")]
    TimedOut(String),
    /// The program that should have given it failed, as these words say.
    #[error("{0}")]
    Crashed(String),
    /// The file or the row that holds it is damaged, as these words say.
    #[error("{0}")]
    Damaged(String),
}

/// All that one answer states. Every part must hold.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub claims: Vec<Claim>,
    /// The first `path_count` are the answer's. The others keep their buffers for the next answer.
    paths: Vec<Steps>,
    path_count: usize,
    /// The cells of each board that it shows, which may be a run or a mere echo of the question.
    pub boards: Vec<Box<[u8]>>,
    /// One of its first two boards is introduced as the goal.
    pub introduces_goal: bool,
    /// Its counts come from a dataset and its paths from a model, so they need not agree in length.
    pub counts_stand_apart: bool,
    pub flaw: Option<Flaw>,
}

impl Answer {
    #[inline]
    pub fn clear(&mut self) {
        self.claims.clear();
        self.path_count = 0;
        self.boards.clear();
        self.introduces_goal = false;
        self.counts_stand_apart = false;
        self.flaw = None;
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
        self.path_count += 1;
        path
    }

    #[inline]
    pub fn remove_last_path(&mut self) {
        self.path_count -= 1;
    }

    /// Adds all that another answer states.
    pub fn merge(&mut self, other: &Answer) {
        self.claims.extend(&other.claims);
        for path in other.paths() {
            self.add_path().clone_from(path);
        }
        self.boards.extend_from_slice(&other.boards);
        self.introduces_goal |= other.introduces_goal;
        self.counts_stand_apart |= other.counts_stand_apart;
        if self.flaw.is_none() {
            self.flaw.clone_from(&other.flaw);
        }
    }

    /// Whether it states nothing, not even something unreadable.
    #[inline]
    pub fn is_absent(&self) -> bool {
        self.claims.is_empty()
            && self.path_count == 0
            && self.boards.is_empty()
            && self.flaw.is_none()
    }

    pub fn says_unsolvable(&self) -> bool {
        self.claims.iter().any(|claim| !matches!(claim, Claim::Moves(_)))
    }

    /// The first count that it states, or else the length of its first path.
    pub fn claim(&self) -> Option<Claim> {
        match (self.claims.first(), self.paths().first()) {
            (Some(&claim), _) => Some(claim),
            (None, Some(path)) => Some(Claim::Moves(path.len() as u64)),
            (None, None) => None,
        }
    }
}
