//! Paths as text.

use super::error::Error;
use crate::puzzle::board::{Board, Move, Notation};
use crate::syntax::grammar::{AnswerSyntax, CellKind, TextReader};
use crate::syntax::text::excerpt;
use crate::verdict::Replay;

impl Board {
    /// Returns the board after a path, which is written in any way that `tilebatch check` reads.
    ///
    /// ```
    /// use tilebatch::{Board, Notation};
    ///
    /// let board: Board = "1 2 3/4 5 6/0 7 8".parse()?;
    /// assert_eq!(board.after("right, up", Notation::Blank)?.to_string(), "1 2 3/4 0 6/7 5 8");
    /// assert_eq!(board.after("7 5", Notation::Number)?.to_string(), "1 2 3/4 0 6/7 5 8");
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is not one path in this notation, or a step is illegal.
    pub fn after(&self, path: &str, notation: Notation) -> Result<Board, Error> {
        let syntax = AnswerSyntax { notation, ..AnswerSyntax::default() };
        let answer = TextReader::new(&syntax, Vec::new()).answer(path.as_bytes(), CellKind::Paths);
        let ([steps], None) = (answer.paths(), &answer.flaw) else { return Err(no_path(path)) };
        if !steps.fit(notation) || answer.says_unsolvable() {
            return Err(no_path(path));
        }
        let mut end = self.clone();
        match Replay::on(&mut end, steps, notation, |_| {}) {
            Replay { len, illegal: Some(cause) } => {
                Err(Error::InvalidPath(format!("step {} {cause}", len + 1)))
            }
            Replay { illegal: None, .. } => Ok(end),
        }
    }

    /// Writes the blank's moves from this board in a notation. Returns `None` if one is illegal.
    ///
    /// ```
    /// use tilebatch::{Board, Move, Notation};
    ///
    /// let board: Board = "1 2 3/4 5 6/0 7 8".parse()?;
    /// assert_eq!(board.spell(&[Move::Right, Move::Up], Notation::Tile).unwrap(), "ld");
    /// # Ok::<(), tilebatch::Error>(())
    /// ```
    pub fn spell(&self, path: &[Move], notation: Notation) -> Option<String> {
        path.iter().try_fold(self.blank(), |blank, &step| self.shape().step(blank, step))?;
        let mut text = Vec::with_capacity(path.len());
        notation.write_path(self, path, &mut text);
        String::from_utf8(text).ok()
    }
}

fn no_path(text: &str) -> Error {
    Error::InvalidPath(format!("{} is not a path in this notation", excerpt(text.as_bytes())))
}
