//! Reads a block of rows that match a template.

use super::free::FreeField;
use super::goals::{GoalTables, Standardiser};
use super::scan::{BLOCK_ROWS, Scan, ScannedRows};
use super::template::Template;
use crate::app::read::records::Cursor;
use crate::puzzle::board::{Board, GoalTransform};
use crate::puzzle::engine::Solver;
use crate::puzzle::kernels::{Alphabet, Cpu, Distance, Kernel, LANES, Lanes, OwnGoals, Ranker};
use crate::puzzle::tables::Graph;

pub struct BlockReader {
    pub(super) template: Template,
    pub(super) cpu: Cpu,
    ranker: Ranker,
    /// There is one if each row has its own goal.
    standardiser: Option<Standardiser>,
    /// How many rows to try next. After an odd row they are few, so that it slows only itself.
    limit: usize,
    /// Looking for quotes takes time, so it stops after a full block that had no use for it.
    expects_quotes: bool,
    pub(super) scanned: Box<ScannedRows>,
    ranked: Box<RankedRows>,
}

struct RankedRows {
    indices: [u32; BLOCK_ROWS],
    unsolvable: [u8; BLOCK_ROWS],
    /// The cell of the blank in each row's own goal.
    goal_blanks: [u8; BLOCK_ROWS],
}

impl BlockReader {
    /// Without the shape's `graph`, the rows are validated but cannot be looked up.
    pub fn new(template: Template, graph: Option<&Graph>, cpu: Cpu) -> BlockReader {
        let transform = GoalTransform::new(&template.goal);
        let alphabet = Alphabet { zero: b'0', blank: template.blank };
        let shape = template.goal.shape();
        BlockReader {
            ranker: match graph {
                Some(graph) => Ranker::new(&transform, graph, alphabet),
                None => Ranker::without_parity(&transform, alphabet),
            },
            standardiser: template.goal_blank.map(|blank| Standardiser::new(shape, blank)),
            scanned: Box::new(ScannedRows::new(&template)),
            ranked: Box::new(RankedRows {
                indices: [0; _],
                unsolvable: [0; _],
                goal_blanks: [0; _],
            }),
            limit: LANES,
            expects_quotes: true,
            template,
            cpu,
        }
    }

    /// Reads rows at the cursor, without moving it, and returns how many.
    pub fn read(&mut self, cursor: &Cursor<'_>) -> usize {
        let mut rows = match self.standardiser {
            Some(_) => self.cpu.run(BlockRead::<true, true> { reader: self, cursor }),
            None if self.expects_quotes => {
                self.cpu.run(BlockRead::<false, true> { reader: self, cursor })
            }
            None => self.cpu.run(BlockRead::<false, false> { reader: self, cursor }),
        };
        let texts = &self.scanned.texts;
        self.expects_quotes = rows < self.limit || texts.has_quotes || texts.has_rewrites;
        if let Some(header) = self.template.header_cells {
            let cells = &self.scanned.cells[..rows];
            rows = cells.iter().position(|cells| *cells == header).unwrap_or(rows);
        }
        // Each of the other rows is followed by one that matches, as the probes were.
        if rows > 0 && !self.template.end.allows(&cursor.bytes[self.scanned.row_start(rows)..]) {
            rows -= 1;
        }
        rows
    }

    /// Moves the cursor past the first `rows` of the block, and tells whether the next may match.
    pub fn consume(&mut self, rows: usize, cursor: &mut Cursor<'_>) -> bool {
        let end = self.scanned.row_start(rows);
        if self.scanned.texts.has_line_ends {
            cursor.advance_to(end);
        } else {
            cursor.at = end;
            cursor.line += rows as u64 * self.template.lines;
        }
        let was_full = rows == self.limit;
        self.limit = if was_full { (2 * rows).min(BLOCK_ROWS) } else { LANES };
        was_full
    }

    /// Each board's `Graph::index`, or 0 if it is unsolvable.
    pub fn indices(&self) -> &[u32; BLOCK_ROWS] {
        &self.ranked.indices
    }

    /// Fills `distances` with those of the first boards that were read, and returns how many. It
    /// stops at a goal whose table the solver has not built.
    pub fn look_up(
        &self,
        tables: &mut GoalTables,
        solver: &Solver,
        distances: &mut [Distance],
    ) -> usize {
        let RankedRows { indices, unsolvable, goal_blanks } = &*self.ranked;
        if self.standardiser.is_none() {
            let table = tables.bytes(self.template.goal.blank());
            let ranked = indices.iter().zip(unsolvable);
            for (distance, (&index, &unsolvable)) in distances.iter_mut().zip(ranked) {
                *distance = Distance(table[index as usize] | unsolvable);
            }
            return distances.len();
        }
        let mut row = 0;
        loop {
            let known: [&[u8]; 16] = std::array::from_fn(|goal_blank| tables.bytes(goal_blank));
            while row < distances.len()
                && let Some(moves) =
                    known[usize::from(goal_blanks[row] % 16)].get(indices[row] as usize)
            {
                distances[row] = Distance(moves | unsolvable[row]);
                row += 1;
            }
            if row == distances.len() || !tables.fetch(goal_blanks[row].into(), solver) {
                return row;
            }
        }
    }

    pub fn board(&self, row: usize) -> Board {
        let mut board = Board::placeholder();
        self.fill_board(row, &mut board);
        board
    }

    #[inline]
    pub fn fill_board(&self, row: usize, board: &mut Board) {
        self.fill(&self.scanned.cells[row], self.template.blank, board);
    }

    /// Overwrites `goal` with the row's own. Where all rows have the example's, it is left alone.
    #[inline]
    pub fn fill_own_goal(&self, row: usize, goal: &mut Board) {
        if let Some(blank) = self.template.goal_blank {
            self.fill(&self.scanned.goals[row], blank, goal);
        }
    }

    #[inline]
    fn fill(&self, cells: &[u8; 16], blank: u8, board: &mut Board) {
        let Template { goal, slots, .. } = &self.template;
        board.fill(goal.shape(), |cell| match cells[usize::from(slots[cell % 16] % 16)] {
            symbol if symbol == blank => 0,
            digit => digit - b'0',
        })
    }
}

/// Rows that have been read in one go, with their distances.
pub struct Block<'a> {
    pub reader: &'a BlockReader,
    /// The bytes in which the rows lie.
    pub bytes: &'a [u8],
    /// There is one for each row.
    pub distances: &'a [Distance],
}

impl<'a> Block<'a> {
    /// A column's text in one of the rows, unless the template holds it fixed. Quotes inside a
    /// cell are still doubled.
    #[inline]
    pub fn field(&self, row: usize, column: usize) -> Option<&'a [u8]> {
        let BlockReader { template, scanned, .. } = self.reader;
        let span = template.spans[column].as_ref()?;
        let anchors = &scanned.anchors[row * scanned.stride..];
        match self.bytes.get(span.from.place(anchors)..span.to.place(anchors))? {
            [b'"', text @ .., b'"'] if span.free.is_some_and(FreeField::is_text) => Some(text),
            text => Some(text),
        }
    }
}

struct BlockRead<'a, const GOALS: bool, const QUOTES: bool> {
    reader: &'a mut BlockReader,
    cursor: &'a Cursor<'a>,
}

impl<const GOALS: bool, const QUOTES: bool> Kernel for BlockRead<'_, GOALS, QUOTES> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> usize {
        let BlockReader { template, ranker, standardiser, scanned, ranked, limit, .. } =
            self.reader;
        // The margin lets every later copy move whole vectors.
        let bytes = &self.cursor.bytes[..self.cursor.bytes.len().saturating_sub(LANES)];
        let scan = Scan { template, bytes, at: self.cursor.at, most_rows: *limit, found: scanned };
        let rows = scan.run::<L, GOALS, QUOTES>(lanes);
        for group in 0..rows.div_ceil(LANES) {
            let cells = &scanned.cells.as_chunks().0[group];
            let found = if GOALS {
                let Some(standardiser) = standardiser else { return 0 };
                let standard =
                    standardiser.apply(lanes, cells, &scanned.goals.as_chunks().0[group]);
                ranked.goal_blanks.as_chunks_mut().0[group] = standard.goal_blanks;
                let goals = OwnGoals { rows: &standard.goals, blank: standardiser.blank };
                ranker.rank(lanes, &standard.boards, Some(goals))
            } else {
                ranker.rank(lanes, cells, None)
            };
            ranked.indices.as_chunks_mut().0[group] = found.indices;
            ranked.unsolvable.as_chunks_mut().0[group] = found.unsolvable;
            if found.invalid != 0 {
                return rows.min(group * LANES + found.invalid.trailing_zeros() as usize);
            }
        }
        rows
    }
}
