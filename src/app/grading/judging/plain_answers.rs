//! Recognises right answers without parsing them: counts that are written as `solve` writes them,
//! and paths of bare letters. Anything else is left to the general reader.

use crate::app::grading::answers::{AnswerFile, PuzzleRef, SkippedLines};
use crate::app::lookup::TextByDistance;
use crate::puzzle::board::{Move, Notation, Shape};
use crate::puzzle::engine::Status;
use crate::puzzle::kernels::Distance;
use crate::syntax::text;

/// The text of the right count for each distance, with each kind of line end.
pub struct CountTexts {
    bare: TextByDistance,
    with_lf: TextByDistance,
    with_crlf: TextByDistance,
}

impl CountTexts {
    pub fn new() -> CountTexts {
        let ending_in = |line_end: &[u8]| {
            let texts = TextByDistance::new(|status, out| {
                text::push_number(
                    out,
                    if let Status::Solved(moves) = status { moves as i32 } else { -1 },
                );
                out.extend_from_slice(line_end);
            });
            texts.expect("a count is short")
        };
        CountTexts {
            bare: ending_in(b""),
            with_lf: ending_in(b"\n"),
            with_crlf: ending_in(b"\r\n"),
        }
    }

    /// True if `field` is exactly the count for this distance.
    #[inline]
    pub fn is_right(&self, field: &[u8], distance: Distance) -> bool {
        let expected = self.bare.get(distance);
        let (text, len) = (expected.padded(), expected.len());
        // A count has at most three characters, and these places cover them without a loop.
        let is_same_at = |at: usize| field[at] == text[at];
        distance != Distance::OTHER
            && field.len() == len
            && is_same_at(0) & is_same_at(len / 2) & is_same_at(len - 1)
    }

    /// Moves `file` past the lines that are the counts for these distances, and returns how many.
    #[inline]
    pub fn skip_right_lines(&self, file: &mut AnswerFile<'_>, distances: &[Distance]) -> usize {
        let Some(bytes @ [b'0'..=b'9' | b'-', ..]) = file.upcoming_lines() else { return 0 };
        let has_cr = bytes.iter().take(4).any(|&byte| byte == b'\r');
        let lines = if has_cr { &self.with_crlf } else { &self.with_lf };
        let mut rest = bytes;
        let mut last_len = 0;
        let mut matched = 0;
        for &distance in distances {
            let line = lines.get(distance);
            let Some(found) = rest.first_chunk() else { break };
            let expected = line.padded().first_chunk().expect("the padding is longer than a word");
            let differing_bits = u64::from_le_bytes(*found) ^ u64::from_le_bytes(*expected);
            if distance == Distance::OTHER || differing_bits << (64 - 8 * line.len()) != 0 {
                break;
            }
            last_len = line.len();
            rest = &rest[last_len..];
            matched += 1;
        }
        let (mut len, mut lines) = (bytes.len() - rest.len(), matched);
        // Any other line could still belong to the last count's answer, so the reader gets both.
        if matched > 0 && split_bare_count(rest).is_none() {
            len -= last_len;
            lines -= 1;
        }
        if lines == 0 {
            return 0;
        }
        file.skip_lines(SkippedLines { len, lines, has_counts: true, ..SkippedLines::default() });
        lines
    }
}

/// Returns the first line if that is `-1` or a number of one or two digits, and the lines after it.
#[inline]
fn split_bare_count(lines: &[u8]) -> Option<([u8; 2], &[u8])> {
    match *lines {
        [digit @ b'0'..=b'9', b'\n', ref rest @ ..]
        | [digit @ b'0'..=b'9', b'\r', b'\n', ref rest @ ..] => Some(([b'0', digit], rest)),
        [first, second, b'\n', ref rest @ ..] | [first, second, b'\r', b'\n', ref rest @ ..] => {
            // Half of all random boards are unsolvable, so a branch on that would be mispredicted.
            let is_number = first.is_ascii_digit() & second.is_ascii_digit();
            (is_number | ([first, second] == *b"-1")).then_some(([first, second], rest))
        }
        _ => None,
    }
}

/// Boards with more cells than a `u32` has bits are left to the general reader.
const CELLS: usize = u32::BITS as usize;

/// A table for playing paths of bare letters.
pub struct PlainPaths {
    notation: Notation,
    shape: Option<Shape>,
    /// For each character, what it does on a board of `shape`.
    steps: [Step; 256],
}

#[derive(Clone, Copy)]
struct Step {
    /// What is added to the blank's cell, modulo `CELLS`.
    stride: u32,
    /// A bit for each cell from which the blank cannot take this step.
    barred_cells: u32,
}

const NO_MOVE: Step = Step { stride: 0, barred_cells: u32::MAX };

impl PlainPaths {
    /// Returns `None` if paths are tile numbers.
    pub fn new(notation: Notation) -> Option<PlainPaths> {
        if notation == Notation::Number {
            return None;
        }
        Some(PlainPaths { notation, shape: None, steps: [NO_MOVE; 256] })
    }

    /// Moves `file` past the lines that are right for these boards, and returns how many.
    #[inline]
    pub fn skip_right_lines<'a>(
        &mut self,
        file: &mut AnswerFile<'_>,
        cases: impl Iterator<Item = (PuzzleRef<'a>, Status)>,
    ) -> usize {
        let Some(bytes @ [b'A'..=b'z', ..]) = file.upcoming_lines() else { return 0 };
        if file.has_users_word() {
            return 0;
        }
        let mut skipped = SkippedLines::default();
        // The line after a right one could still belong to its answer, so each waits for the next.
        let mut waiting: Option<(usize, bool)> = None;
        let mut rest = bytes;
        for (puzzle, truth) in cases {
            let Some(after) = self.after_right_line(rest, puzzle, truth) else { break };
            let is_path = truth != Status::Unsolvable;
            if let Some((len, was_path)) = waiting.replace((rest.len() - after.len(), is_path)) {
                skipped.len += len;
                skipped.lines += 1;
                skipped.has_paths |= was_path;
                skipped.has_close_paths |= was_path && is_path;
            }
            rest = after;
        }
        if skipped.lines > 0 {
            file.skip_lines(skipped);
        }
        skipped.lines
    }

    /// True if a cell is plainly the right path. An empty one is right only beside a count.
    #[inline]
    pub fn is_right(
        &mut self,
        cell: &[u8],
        has_count: bool,
        puzzle: PuzzleRef<'_>,
        truth: Status,
    ) -> bool {
        match truth {
            Status::Unsolvable | Status::Solved(0) if cell.is_empty() => has_count,
            Status::Unsolvable => cell == b"unsolvable",
            Status::Solved(moves) => cell.len() == moves as usize && self.solves(cell, puzzle),
            Status::Limit { .. } => false,
        }
    }

    /// Returns what follows the first line, if that is plainly the right answer.
    #[inline]
    fn after_right_line<'b>(
        &mut self,
        bytes: &'b [u8],
        puzzle: PuzzleRef<'_>,
        truth: Status,
    ) -> Option<&'b [u8]> {
        let after = match truth {
            Status::Unsolvable => bytes.strip_prefix(b"unsolvable")?,
            // A shorter line may be one step of a path, or mere spacing.
            Status::Solved(moves @ 2..) => {
                let (letters, after) = bytes.split_at_checked(moves as usize)?;
                if !self.solves(letters, puzzle) {
                    return None;
                }
                after
            }
            Status::Solved(_) | Status::Limit { .. } => return None,
        };
        after.strip_prefix(b"\n").or_else(|| after.strip_prefix(b"\r\n"))
    }

    #[inline]
    fn solves(
        &mut self,
        letters: &[u8],
        PuzzleRef { shape, start, goal, .. }: PuzzleRef<'_>,
    ) -> bool {
        if start.len() > CELLS {
            return false;
        }
        if self.shape != Some(shape) {
            self.set_shape(shape);
        }
        let mut cells = [0; CELLS];
        cells[..start.len()].copy_from_slice(start);
        // A sum finds the blank without a branch, which would be mispredicted on most boards.
        let blanks = (0..).zip(start).map(|(cell, &tile)| cell * usize::from(tile == 0));
        let mut blank = blanks.sum::<usize>() % CELLS;
        // The next cell is a sum and no lookup, so that a step need not wait for the one before.
        let mut barred = 0;
        for &letter in letters {
            let step = self.steps[usize::from(letter)];
            let next = (blank + step.stride as usize) % CELLS;
            barred |= step.barred_cells >> blank;
            cells[blank] = cells[next];
            blank = next;
        }
        cells[blank] = 0;
        barred & 1 == 0 && cells[..start.len()] == *goal
    }

    fn set_shape(&mut self, shape: Shape) {
        self.shape = Some(shape);
        for written in Move::ALL {
            let direction =
                if self.notation == Notation::Tile { written.opposite() } else { written };
            let mut step = NO_MOVE;
            for cell in 0..shape.cells() {
                if let Some(next) = shape.step(cell, direction) {
                    step.stride = ((CELLS + next - cell) % CELLS) as u32;
                    step.barred_cells &= !(1 << cell);
                }
            }
            for letter in [written.letter(), written.letter().to_ascii_uppercase()] {
                self.steps[usize::from(letter)] = step;
            }
        }
    }
}

/// Moves both files past the lines on which they have the same bare count, and returns how many.
pub fn skip_equal_counts<'a>(one: &mut AnswerFile<'a>, other: &mut AnswerFile<'a>) -> usize {
    let (Some(first), Some(second)) = (one.upcoming_lines(), other.upcoming_lines()) else {
        return 0;
    };
    let (mut rests, mut passed) = ([first, second], [first, second]);
    let (mut lines, mut is_equal) = (0, false);
    while let (Some((count, rest)), Some((other_count, other_rest))) =
        (split_bare_count(rests[0]), split_bare_count(rests[1]))
    {
        // A count is known to be a whole answer only once another has followed it.
        lines += usize::from(is_equal);
        passed = rests;
        is_equal = count == other_count;
        if !is_equal {
            break;
        }
        rests = [rest, other_rest];
    }
    let lens = [first.len() - passed[0].len(), second.len() - passed[1].len()];
    for (file, len) in [one, other].into_iter().zip(lens).filter(|_| lines > 0) {
        file.skip_lines(SkippedLines { len, lines, has_counts: true, ..SkippedLines::default() });
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a step leaves the board, the goal is what sliding past the edge would give.
    #[test]
    fn only_paths_that_stay_on_the_board_solve_it() {
        let mut paths = PlainPaths::new(Notation::Blank).unwrap();
        for (rows, cols) in [(3, 3), (2, 5), (4, 8), (16, 2), (1, 4), (4, 1)] {
            let shape = Shape::new(rows, cols).unwrap();
            let len = rows * cols;
            for (blank, word) in (0..len).flat_map(|cell| (0..125).map(move |word| (cell, word))) {
                let letters = [word / 25, word / 5 % 5, word % 5].map(|digit| b"dLrUx"[digit]);
                let start: Vec<u8> =
                    (0..len).map(|cell| ((len + cell - blank) % len) as u8).collect();
                let (mut goal, mut cell, mut is_legal) = (start.clone(), blank, true);
                for letter in letters {
                    let (has_room, stride) = match letter {
                        b'd' => (cell / cols + 1 < rows, cols),
                        b'L' => (cell % cols > 0, len - 1),
                        b'r' => (cell % cols + 1 < cols, 1),
                        b'U' => (cell >= cols, len - cols),
                        _ => (false, 0),
                    };
                    is_legal &= has_room;
                    goal.swap(cell, (cell + stride) % len);
                    cell = (cell + stride) % len;
                }
                let puzzle = PuzzleRef { shape, start: &start, goal: &goal, keys: b"" };
                assert_eq!(paths.solves(&letters, puzzle), is_legal, "{shape} {blank} {word}");
            }
        }
    }
}
