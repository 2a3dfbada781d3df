use super::shape::Shape;
use super::tiles::Board;

/// The order in which a board's text lists its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CellOrder {
    #[default]
    Rows,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Columns,
}

impl CellOrder {
    /// Turns the shape of a board into that of its text, or the other way round.
    pub fn shape(self, shape: Shape) -> Shape {
        if self == CellOrder::Rows { shape } else { shape.transposed() }
    }

    /// Turns a board into what its text shows, or the other way round.
    pub fn board(self, board: &Board) -> Board {
        if self == CellOrder::Rows {
            return board.clone();
        }
        let (rows, cols) = (board.rows(), board.cols());
        Board::from_fn(self.shape(board.shape()), |cell| {
            board.cells()[cell % rows * cols + cell / rows]
        })
    }
}
