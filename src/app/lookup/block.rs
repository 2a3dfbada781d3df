//! Reads a block of rows that match a template, and looks their distances up.
//!
//! A scan matches the rows and gathers their cells. Rows with goals of their own are then put in
//! standard form, and all are validated and ranked, 32 at a time.

use std::sync::Arc;

use super::free::{FreeField, FreeScanner, Rewrite};
use super::template::{Step, Template};
use crate::app::read::records::Cursor;
use crate::puzzle::board::{Board, GoalTransform, Shape};
use crate::puzzle::engine::Solver;
use crate::puzzle::kernels::{
    Alphabet, Cpu, Distance, Kernel, LANES, Lanes, OwnGoals, Ranker, window,
};
use crate::puzzle::tables::{Distances, Graph};

/// The most rows in a block.
pub const BLOCK_ROWS: usize = 256;

/// A reader of the rows that match one template, with what it found in the latest block.
pub struct BlockReader {
    pub(super) template: Template,
    pub(super) cpu: Cpu,
    ranker: Ranker,
    /// The standardiser, if each row has its own goal.
    standardiser: Option<Standardiser>,
    /// How many rows to try next. After an odd row they are few, so that it slows only itself.
    limit: usize,
    /// True if the next scan is to look for quotes. That takes time, so it stops after a full block
    /// that had no use for it.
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
    /// Makes a reader. Without the shape's `graph`, it validates rows but cannot look them up.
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

    /// Moves the cursor past the first `rows` of the block. Returns true if more may match.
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

    /// Returns each board's `Graph::index`, or 0 if it is unsolvable.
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

    /// Adds up a weight for each cell and its tile, for each of the first boards.
    pub fn sum_over_cells<const CELLS: usize>(
        &self,
        weights: &[[u16; CELLS]; CELLS],
        sums: &mut [u32],
    ) {
        let Template { goal, slots, .. } = &self.template;
        let mut by_symbol = [[0; 1 << u8::BITS]; CELLS];
        for (by_symbol, weights) in by_symbol.iter_mut().zip(weights).take(goal.cells().len()) {
            by_symbol[usize::from(b'0')..][..CELLS].copy_from_slice(weights);
            by_symbol[usize::from(self.template.blank)] = weights[0];
        }
        let slots: [usize; CELLS] = std::array::from_fn(|cell| usize::from(slots[cell] % 16));
        for (sum, symbols) in sums.iter_mut().zip(&self.scanned.cells) {
            let weight =
                |cell: usize| u32::from(by_symbol[cell][usize::from(symbols[slots[cell]])]);
            *sum = (0..CELLS).map(weight).sum();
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
    /// The distance of each row.
    pub distances: &'a [Distance],
}

impl<'a> Block<'a> {
    /// Returns a column's text in one of the rows, unless the template holds it fixed. Quotes
    /// inside a cell are still doubled.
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

/// The kernel that scans and ranks one block. `GOALS` is true if each row has its own goal.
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

/// What a scan has found in the rows that match.
pub(super) struct ScannedRows {
    pub cells: [[u8; 16]; BLOCK_ROWS],
    /// The cells of each row's own goal, if the rows have any.
    pub goals: [[u8; 16]; BLOCK_ROWS],
    /// Where each row and each of its steps' fixed parts start, and then where the next row does.
    pub anchors: Vec<u32>,
    /// For each anchor that a free field ends at, how that field is to be written. They are set
    /// only if one of them is a change.
    pub rewrites: Vec<Rewrite>,
    /// The number of anchors for each row.
    pub stride: usize,
    pub texts: TextsSeen,
}

/// What at least one free text in a block is like.
#[derive(Default)]
pub(super) struct TextsSeen {
    pub has_quotes: bool,
    /// True if one is not written as it stands.
    pub has_rewrites: bool,
    pub has_line_ends: bool,
}

impl ScannedRows {
    fn new(template: &Template) -> ScannedRows {
        let stride = template.steps.len() + 1;
        ScannedRows {
            cells: [[0; 16]; _],
            goals: [[0; 16]; _],
            anchors: vec![0; (BLOCK_ROWS + 1) * stride],
            rewrites: vec![Rewrite::None; BLOCK_ROWS * stride],
            stride,
            texts: TextsSeen::default(),
        }
    }

    pub fn row_start(&self, row: usize) -> usize {
        self.anchors[row * self.stride] as usize
    }
}

/// The matching of one block, which starts at `at`.
struct Scan<'a> {
    template: &'a Template,
    bytes: &'a [u8],
    at: usize,
    most_rows: usize,
    found: &'a mut ScannedRows,
}

impl Scan<'_> {
    /// Gathers the cells of the rows that match, and returns how many do. Unless `QUOTES`, a row
    /// does not match if a free text has quotes or needs them.
    #[inline(always)]
    fn run<L: Lanes, const GOALS: bool, const QUOTES: bool>(self, lanes: L) -> usize {
        let template = self.template;
        if GOALS {
            return self.rows::<L, GOALS, QUOTES>(lanes, &template.steps);
        }
        // With a known number of steps, they stay in registers.
        match template.steps[..] {
            [only] if only.free.is_none() => {
                self.rows::<L, false, false>(lanes, &[Step { free: None, ..only }])
            }
            [only] if only.free == Some(FreeField::Cell) => self
                .rows::<L, false, QUOTES>(lanes, &[Step { free: Some(FreeField::Cell), ..only }]),
            [first, second] => self.rows::<L, false, QUOTES>(lanes, &[first, second]),
            _ => self.rows::<L, false, QUOTES>(lanes, &template.steps),
        }
    }

    #[inline(always)]
    fn rows<L: Lanes, const GOALS: bool, const QUOTES: bool>(
        self,
        lanes: L,
        steps: &[Step],
    ) -> usize {
        let Scan { template, bytes, mut at, most_rows, found } = self;
        let ScannedRows { cells, goals, anchors, rewrites, texts, .. } = found;
        *texts = TextsSeen::default();
        let scanner = FreeScanner::new(lanes, template.rules);
        let stride = steps.len() + 1;
        for (row, (cells, anchors)) in
            cells[..most_rows].iter_mut().zip(anchors.chunks_exact_mut(stride)).enumerate()
        {
            anchors[0] = at as u32;
            let (mut board, mut goal) = (lanes.splat(0), lanes.splat(0));
            for (index, (step, anchor)) in steps.iter().zip(&mut anchors[1..]).enumerate() {
                if let Some(kind) = step.free {
                    let Some(field) = scanner.find::<QUOTES>(kind, bytes, at) else { return row };
                    at += field.len;
                    if QUOTES {
                        rewrites[row * stride + index + 1] = field.rewrite;
                        texts.has_quotes |= field.is_quoted;
                        texts.has_rewrites |= field.rewrite != Rewrite::None;
                        texts.has_line_ends |= field.spans_lines;
                    }
                }
                let Some(window) = window(bytes, at) else { return row };
                let window = lanes.load(window);
                if step.fixed & !lanes.bits(lanes.eq(window, lanes.load(&step.expected))) != 0 {
                    return row;
                }
                board = lanes.or(board, lanes.shuffle(window, lanes.load(&step.gather)));
                if GOALS {
                    goal = lanes.or(goal, lanes.shuffle(window, lanes.load(&step.gather_goal)));
                }
                *anchor = at as u32;
                at += step.len;
            }
            *cells = lanes.fold(board);
            if GOALS {
                goals[row] = lanes.fold(goal);
            }
        }
        anchors[most_rows * stride] = at as u32;
        most_rows
    }
}

/// The cells of 32 boards.
type Group = [[u8; 16]; LANES];

/// Returns a transform for the goals with their blank in this cell. Where the standard form puts
/// each cell depends on nothing else.
fn transform_for(shape: Shape, goal_blank: usize) -> GoalTransform {
    let cells = shape.cells();
    GoalTransform::new(&Board::from_fn(shape, |cell| ((cell + cells - goal_blank) % cells) as u8))
}

/// Mirrors and transposes each board with its goal, as that goal calls for.
struct Standardiser {
    blank: u8,
    /// The shuffle for each cell of the goal's blank.
    shuffles: [[u8; 16]; 16],
}

struct Standardised {
    boards: Group,
    goals: Group,
    /// The cell in which each goal had its blank. It means nothing if the goal has none.
    goal_blanks: [u8; LANES],
}

impl Standardiser {
    fn new(shape: Shape, blank: u8) -> Standardiser {
        let mut shuffles = [[0x80; 16]; 16];
        for (goal_blank, shuffle) in shuffles[..shape.cells()].iter_mut().enumerate() {
            let transform = transform_for(shape, goal_blank);
            for cell in 0..shape.cells() {
                shuffle[transform.cell(cell)] = cell as u8;
            }
        }
        Standardiser { blank, shuffles }
    }

    #[inline(always)]
    fn apply<L: Lanes>(&self, lanes: L, boards: &Group, goals: &Group) -> Standardised {
        let mut standard = Standardised { boards: *boards, goals: *goals, goal_blanks: [0; LANES] };
        let boards = standard.boards.as_flattened_mut().as_chunks_mut().0;
        let goals = standard.goals.as_flattened_mut().as_chunks_mut().0;
        // A vector holds two rows.
        for pair in 0..LANES / 2 {
            let goal = lanes.load(&goals[pair]);
            let blanks = lanes.equal_bits(goal, self.blank);
            let low = blanks.trailing_zeros() as usize % 16;
            let high = (blanks >> 16).trailing_zeros() as usize % 16;
            let shuffle = lanes.join(self.shuffles[low], self.shuffles[high]);
            boards[pair] = lanes.store(lanes.shuffle(lanes.load(&boards[pair]), shuffle));
            goals[pair] = lanes.store(lanes.shuffle(goal, shuffle));
            standard.goal_blanks[2 * pair] = low as u8;
            standard.goal_blanks[2 * pair + 1] = high as u8;
        }
        standard
    }
}

/// The tables that have been built for one shape, by the cell of the goal's blank.
pub struct GoalTables {
    shape: Shape,
    tables: [Option<Arc<Distances>>; 16],
}

impl GoalTables {
    /// Starts with the table for one goal.
    pub fn new(goal: &Board, table: Arc<Distances>) -> GoalTables {
        let mut tables = [const { None }; 16];
        tables[goal.blank()] = Some(table);
        GoalTables { shape: goal.shape(), tables }
    }

    /// Returns the table's bytes, of which there are none if it is missing.
    fn bytes(&self, goal_blank: usize) -> &[u8] {
        self.tables[goal_blank].as_ref().map_or(&[], |table| table.bytes())
    }

    /// Asks the solver for a missing table. Returns true if that has been built by now.
    fn fetch(&mut self, goal_blank: usize, solver: &Solver) -> bool {
        let table = &mut self.tables[goal_blank];
        if table.is_some() {
            return false;
        }
        *table = solver.built_table(&transform_for(self.shape, goal_blank)).cloned();
        table.is_some()
    }
}
