//! From cells as written to a board in its file's spelling, or to the reason why they are none.

use super::error::CellsError;
use super::grammar::{Cells, Flaw};
use super::token::{BlankKind, Token};
use crate::puzzle::board::{Board, MAX_CELLS, Shape, check_tiles};
use crate::syntax::text::{self, Excerpt};

/// What it took to make a board of some cells.
#[derive(Clone, Copy, Debug)]
pub struct Resolved {
    /// True if a leading zero that a spreadsheet had dropped was put back.
    pub restored_zero: bool,
}

/// Reads one board on its own, such as an argument. It must have `size`, if that is given, and
/// `blank` is the user's symbol for the blank.
pub fn parse_board(
    text: &[u8],
    size: Option<Shape>,
    blank: Option<&[u8]>,
) -> Result<Board, CellsError> {
    let mut cells = Cells::new(blank);
    cells.read(text);
    let mut board = Board::placeholder();
    cells.resolve(&Spelling::of_one(&cells, size), size, None, &mut board)?;
    Ok(board)
}

impl Cells {
    /// Fills `board` with these cells.
    ///
    /// The board must have `size`, if that is given. `hint` is the shape to take if the cells show
    /// no rows and are as many as it has.
    pub fn resolve(
        &mut self,
        spelling: &Spelling,
        size: Option<Shape>,
        hint: Option<Shape>,
        board: &mut Board,
    ) -> Result<Resolved, CellsError> {
        if let Some(flaw) = &self.flaw {
            return Err(self.explain_flaw(flaw));
        }
        if self.is_empty() {
            return Err(CellsError::Empty);
        }
        let lacks_zero = self.lacks_leading_zero(size.or(hint));
        if lacks_zero {
            let file_has_zeros = spelling.restore_zero == Some(self.len() + 1);
            if !file_has_zeros && self.user_blank() != Some(b"0") {
                return Err(CellsError::LostLeadingZero);
            }
            self.tokens.insert(0, Token::ZERO);
        }
        if self.blank_is_spare && spelling.spare_separators {
            return Err(CellsError::MissingBlank);
        }
        let shape = self.shape(size, hint, spelling)?;
        if !(spelling.blank == BlankKind::Usual && self.fill_if_usual(shape, board)) {
            self.check_tokens(spelling.blank)?;
            let len = self.len();
            // What is not a tile is the blank, however it is written.
            board.fill(shape, |cell| match self.tokens[cell].number() {
                tile if usize::from(tile) < len => tile as u8,
                _ => 0,
            });
        }
        Ok(Resolved { restored_zero: lacks_zero })
    }

    /// Fills `board` with no branch on a cell, if these are a usual blank and each tile once, and
    /// returns whether they are. It takes no board with more cells than a word has bits.
    #[inline]
    fn fill_if_usual(&self, shape: Shape, board: &mut Board) -> bool {
        const NOT_A_TILE: usize = u64::BITS as usize - 1;
        let mut tiles = [0; NOT_A_TILE];
        let mut seen: u64 = 0;
        for (tile, &token) in tiles.iter_mut().zip(&self.tokens) {
            let is_cell = token.is_number_or_blank();
            let number = usize::from(token.number()).min(NOT_A_TILE);
            seen |= u64::from(is_cell) << number;
            *tile = number as u8;
        }
        let is_board = self.len() < NOT_A_TILE && seen == (1 << self.len()) - 1;
        if is_board {
            board.set_cells(shape, &tiles[..self.len()]);
        }
        is_board
    }

    /// Checks that the cells are this blank and each tile once.
    fn check_tokens(&self, blank: BlankKind) -> Result<(), CellsError> {
        let mut tiles = [0; MAX_CELLS];
        let tiles = &mut tiles[..self.len()];
        let mut other_blank = None;
        for (tile, &token) in tiles.iter_mut().zip(&self.tokens) {
            match self.tile(token, blank) {
                Some(number) => *tile = number,
                // Another blank than the file's is to blame only if nothing else is wrong.
                None if matches!(token, Token::Blank(_)) => other_blank = Some(token),
                None => return Err(self.explain_token(token, blank)),
            }
        }
        let Err(cause) = check_tiles(tiles.iter().map(|&tile| tile.into())) else {
            return other_blank.map_or(Ok(()), |token| Err(self.explain_token(token, blank)));
        };
        if self.blank_if_valid() == Some(BlankKind::HighestNumber) {
            return Err(CellsError::HighestNumberForBlank { cause, number: self.len() });
        }
        Err(CellsError::Tiles(cause))
    }

    /// Returns the character that is the blank in a board that has been resolved.
    pub fn blank_symbol(&self) -> Option<u8> {
        // The blank may be anywhere, so a loop that does not stop at it is the faster one.
        let mut blank = Token::Other;
        for &token in &self.tokens {
            blank = std::hint::select_unpredictable(token.is_number(), blank, token);
        }
        match blank {
            Token::Blank(symbol) | Token::Letter(symbol) => Some(symbol),
            _ if self.len() <= 9 => Some(b'0' + self.len() as u8),
            _ => None,
        }
    }

    /// Returns the tile that `token` stands for in a file with this blank, where 0 is the blank.
    #[inline]
    fn tile(&self, token: Token, blank: BlankKind) -> Option<u16> {
        let is_blank = match (token, blank) {
            (Token::Number(tile), BlankKind::HighestNumber) if usize::from(tile) == self.len() => {
                true
            }
            (Token::Number(tile), _) => return Some(tile),
            (Token::Blank(_), BlankKind::Usual) => true,
            (Token::Letter(letter), BlankKind::Letter(blank)) => {
                letter.eq_ignore_ascii_case(&blank)
            }
            _ => false,
        };
        if is_blank { Some(0) } else { None }
    }

    fn shape(
        &self,
        size: Option<Shape>,
        hint: Option<Shape>,
        spelling: &Spelling,
    ) -> Result<Shape, CellsError> {
        let len = self.len();
        let square = Shape::square(len);
        let shown = self.shown_shape();
        let wanted = size.or(hint).filter(|wanted| wanted.cells() == len);

        // Lines that only wrap a square board, and a list of one board, say nothing of its shape.
        let rows_are_doubtful = shown.is_none_or(Shape::is_line);
        let has_likelier_shape = rows_are_doubtful && (square.is_some() || wanted.is_some());
        let must_be_square = square.is_some() && size == square;
        let lines_only_wrap =
            self.rows_are_lines && (self.rows.len() == 1 || has_likelier_shape || must_be_square);
        if self.rows.is_empty() || lines_only_wrap {
            return match (wanted, size, square) {
                (Some(wanted), ..) => Ok(wanted),
                (None, Some(size), _) => Err(CellsError::WrongCellCount { cells: len, size }),
                (None, None, Some(square)) => Ok(square),
                (None, None, None) => Err(self.explain_missing_shape(spelling)),
            };
        }

        let Some(shown) = shown else { return Err(self.explain_rows()) };
        if let Some(wanted) = wanted
            && (wanted == shown || (rows_are_doubtful && Some(wanted) == square))
        {
            return Ok(wanted);
        }
        // We write a single row as `1 2 3 0/` and a column as `1/2/3/0`. From nine cells on, slashes
        // between all cells are as likely to be mere separators.
        let is_our_line = self.rows_are_slashed && (shown.rows() == 1 || len == 4);
        match (size, square) {
            (Some(size), _) => Err(CellsError::WrongShape { shown, size }),
            (None, Some(square)) if rows_are_doubtful && !is_our_line => {
                Err(CellsError::AmbiguousShape { square, shown })
            }
            _ => Ok(shown),
        }
    }

    #[cold]
    fn explain_flaw(&self, flaw: &Flaw) -> CellsError {
        match flaw {
            Flaw::Brackets => CellsError::Brackets,
            Flaw::TooDeep => CellsError::TooDeep,
            Flaw::TooManyCells => CellsError::TooManyCells,
            // A decimal comma splits such a number in two, and the word is then its second part.
            Flaw::NotACell(word) if self.len() <= 2 && is_scientific(word) => {
                CellsError::ScientificNotation
            }
            Flaw::NotACell(_) if self.len() == 1 => CellsError::NotABoard,
            Flaw::NotACell(word) => CellsError::NotATile(Excerpt::new(word)),
        }
    }

    /// Says why `token` is not a cell in a file with this blank.
    #[cold]
    fn explain_token(&self, token: Token, blank: BlankKind) -> CellsError {
        if let Token::Letter(letter) = token {
            return CellsError::NotATile(Excerpt::new(&[letter]));
        }
        let blank = match blank {
            BlankKind::Letter(letter) => char::from(letter).to_string(),
            _ => self.len().to_string(),
        };
        CellsError::MixedBlanks { blank: blank.into() }
    }

    /// Says why the rows that the text shows make no shape.
    #[cold]
    fn explain_rows(&self) -> CellsError {
        let first_len = self.rows[0];
        match self.rows.iter().position(|&len| len != first_len) {
            Some(odd) => CellsError::RaggedRows { row: odd + 1, len: self.rows[odd], first_len },
            None => CellsError::ShapeOutOfRange { rows: self.rows.len(), cols: first_len },
        }
    }

    /// Says what is most likely wrong with cells that show no rows and make no square.
    #[cold]
    fn explain_missing_shape(&self, spelling: &Spelling) -> CellsError {
        let cells = self.len();
        if self.blank_if_valid() == Some(spelling.blank) && !Shape::all_with(cells).is_empty() {
            return CellsError::ShapeUnknown { cells };
        }
        if self.tokens.iter().all(|token| token.is_number()) {
            return CellsError::NotSquareWithoutBlank { cells };
        }
        match (1..cells).find(|&tile| !self.tokens.contains(&Token::Number(tile as u16))) {
            Some(tile) => CellsError::NotSquareWithoutTile { cells, tile },
            None => CellsError::NotSquare { cells },
        }
    }
}

fn is_scientific(word: &[u8]) -> bool {
    word.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e')) && text::number(word).is_some()
}

/// How a file writes its boards, which one board's text cannot show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    pub blank: BlankKind,
    /// Run-together boards of this many cells may have lost a leading zero.
    pub restore_zero: Option<usize>,
    /// True if rows end in a separator, so that an empty last cell is not a blank.
    pub spare_separators: bool,
}

impl Spelling {
    /// Returns the spelling of a file that has only this board.
    pub fn of_one(cells: &Cells, size: Option<Shape>) -> Spelling {
        let mut vote = SpellingVote::default();
        vote.add(cells, size);
        vote.result()
    }
}

/// A vote on a sample's spelling among its well-formed boards, so that a damaged one cannot decide.
#[derive(Default)]
pub struct SpellingVote {
    blanks: Vec<BlankVotes>,
    boards: usize,
    boards_with_spare_separators: usize,
    /// The number of cells in the last board that was one run-together word with a `0`.
    run_with_zero: Option<usize>,
    /// True if any board was written in another way than that.
    has_other_spellings: bool,
}

struct BlankVotes {
    blank: BlankKind,
    votes: usize,
}

impl SpellingVote {
    /// Counts one board's vote, unless it is damaged.
    pub fn add(&mut self, cells: &Cells, size: Option<Shape>) {
        let Some(blank) = cells.blank_if_valid() else { return };
        if cells.lacks_leading_zero(size) {
            return;
        }
        match self.blanks.iter_mut().find(|known| known.blank == blank) {
            Some(known) => known.votes += 1,
            None => self.blanks.push(BlankVotes { blank, votes: 1 }),
        }
        self.boards += 1;
        self.boards_with_spare_separators += usize::from(cells.spare_separator);
        if cells.is_one_run() && cells.tokens.contains(&Token::ZERO) {
            self.run_with_zero = Some(cells.len());
        } else {
            self.has_other_spellings = true;
        }
    }

    /// Returns the spelling that the votes so far decide.
    pub fn result(&self) -> Spelling {
        let majority = self.blanks.iter().find(|known| 2 * known.votes > self.boards);
        let spare = self.boards_with_spare_separators;
        Spelling {
            blank: majority.map_or(BlankKind::Usual, |known| known.blank),
            restore_zero: if self.has_other_spellings { None } else { self.run_with_zero },
            spare_separators: spare > 0 && 2 * spare >= self.boards,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<String, CellsError> {
        parse_board(text.as_bytes(), None, None).map(|board| {
            let mut written = Vec::new();
            board.write(b"0", b'/', &mut written);
            String::from_utf8(written).unwrap()
        })
    }

    #[test]
    fn every_notation_gives_the_same_board() {
        for text in [
            "1 2 3 4 0 5 6 7 8",
            "1,2,3,4,,5,6,7,8",
            "1,2,3;4,_,5;6,7,8",
            "1 2 3, 4 x 5, 6 7 8",
            "1,2,3 4,0,5 6,7,8",
            "123405678",
            "123405678.0",
            "123/4b5/678",
            "1-2-3-4-0-5-6-7-8",
            "1 2 3 4 9 5 6 7 8",
            "1.0 2.0 3.0 4.0 NaN 5.0 6.0 7.0 8.0",
            "[[1, 2, 3], [4, None, 5], [6, 7, 8]]",
            "array([1, 2, 3, 4, 0, 5, 6, 7, 8], dtype=int8)",
            "|1|2|3|\n+-+-+-+\n|4| |5|\r\n|6|7|8|",
            "１，２，３，４，０，５，６，７，８",
        ] {
            assert_eq!(parse(text).as_deref(), Ok("1 2 3/4 0 5/6 7 8"), "{text}");
        }
    }

    #[test]
    fn rows_give_the_shape() {
        for (text, board) in [
            ("1 2 3/4 5 0", "1 2 3/4 5 0"),
            ("[[1,2],[3,4],[5,0]]", "1 2/3 4/5 0"),
            ("1/2/3/0", "1/2/3/0"),
            ("1,2,3;4,5,", "1 2 3/4 5 0"),
            ("123456789abcdef0", "1 2 3 4/5 6 7 8/9 10 11 12/13 14 15 0"),
        ] {
            assert_eq!(parse(text).as_deref(), Ok(board), "{text}");
        }
    }

    #[test]
    fn each_fault_has_its_own_error() {
        for (text, error) in [
            ("", CellsError::Empty),
            ("[1, 2, 3, 0", CellsError::Brackets),
            ("hello", CellsError::NotABoard),
            ("1 2 three 0", CellsError::NotATile(Excerpt::new(b"three"))),
            ("1.23E+08", CellsError::ScientificNotation),
            ("12345678", CellsError::LostLeadingZero),
            ("1 2 3/4 0", CellsError::RaggedRows { row: 2, len: 2, first_len: 3 }),
            ("1 2 3 4 5 0", CellsError::ShapeUnknown { cells: 6 }),
            ("1 2 3 5 6 7 8 0", CellsError::NotSquareWithoutTile { cells: 8, tile: 4 }),
            (&"1 ".repeat(MAX_CELLS + 1), CellsError::TooManyCells),
        ] {
            assert_eq!(parse(text), Err(error), "{text}");
        }
    }

    #[test]
    fn only_sound_boards_vote_on_the_spelling() {
        let spelling_of = |boards: &[&str]| {
            let (mut vote, mut cells) = (SpellingVote::default(), Cells::default());
            for board in boards {
                cells.read(board.as_bytes());
                vote.add(&cells, None);
            }
            vote.result()
        };
        assert_eq!(spelling_of(&["1 2 3 B", "1 1 3 0", "2 2 3 0"]).blank, BlankKind::Letter(b'b'));
        assert_eq!(spelling_of(&["1 2 3 b", "1 2 3 0"]).blank, BlankKind::Usual);
        assert_eq!(spelling_of(&["12345678", "123456780"]).restore_zero, Some(9));
        assert_eq!(spelling_of(&["12345678", "12345678x"]).restore_zero, None);
    }
}
