//! Makes a shape from a size that a user gave, as numbers or as text, or says what is wrong.

use std::str::FromStr;

use super::error::BoardError;
use super::shape::Shape;

impl Shape {
    pub fn new(rows: usize, cols: usize) -> Result<Shape, BoardError> {
        Shape::within_limits(rows, cols).ok_or(BoardError::SizeOutOfRange { rows, cols })
    }
}

impl FromStr for Shape {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Shape, BoardError> {
        // One number is the side of a square.
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (rows.trim().parse(), cols.trim().parse()) {
            (Ok(rows), Ok(cols)) => Shape::new(rows, cols),
            _ => Err(BoardError::NotASize),
        }
    }
}
