//! What a thread does with one piece of the input: it solves each row for a command's `RowHandler`.
//!
//! A row goes through the general reader and the solver, until a table exists for its goal and a
//! template can be learnt from it. From then on, rows like it are read in blocks.

use super::chunks::Piece;
use super::context::{Context, Remark};
use super::ordered::Job;
use super::tally::Tally;
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::lookup::{
    BLOCK_ROWS, Block, BlockReader, Example, GoalTables, LearningPace, Template,
};
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::app::read::{Layout, ReadOptions, Row, RowError, RowReader};
use crate::app::write::{OutputKind, WriteError};
use crate::puzzle::board::{Board, GoalTransform, is_solvable};
use crate::puzzle::engine::{
    CostEstimate, Detail, EffortLevel, MAX_ALWAYS_OPTIMAL_CELLS, Outcome, Puzzle, SolveError,
    Solver,
};
use crate::puzzle::kernels::Distance;

/// Of boards that take microseconds each, a thread keeps this many and shares the rest.
const QUICK_BOARDS_KEPT: usize = 64;

/// Turns solved rows into batches, on any thread and in any order.
pub trait RowHandler: Sync {
    /// The results for the rows of one piece. Once emptied, a batch is used again.
    type Batch: Default + Send;
    /// What the handler has learnt in order to take the blocks of one template.
    type BlockHandler;

    fn needs(&self) -> Needs;

    fn add_solved(
        &self,
        row: &Row,
        outcome: &Outcome,
        batch: &mut Self::Batch,
    ) -> Result<(), WriteError>;

    /// Adds a row that has no result. It is called only if `Needs::keeps_invalid_rows`.
    fn add_invalid(
        &self,
        row: &Row,
        problem: &Cause,
        batch: &mut Self::Batch,
    ) -> Result<(), WriteError>;

    /// Prepares for rows like the template's example, `row`, which lies in `bytes`.
    fn learn(&self, template: &Template, row: &Row, bytes: &[u8]) -> Option<Self::BlockHandler>;

    /// Adds the block's first rows, and returns how many.
    fn add_block(
        &self,
        learnt: &Self::BlockHandler,
        block: &Block<'_>,
        batch: &mut Self::Batch,
    ) -> usize;
}

/// What a handler asks of the run.
#[derive(Clone, Copy)]
pub struct Needs {
    pub detail: Detail,
    /// How the rows' own fields will be written.
    pub output: OutputKind,
    /// True if the tally is to count the boards at each depth.
    pub counts_depths: bool,
    /// The most cells in a board that is searched. A larger board's outcome is only a bound.
    pub most_cells_searched: usize,
    /// The effort with which large boards get short paths, in place of optimal ones.
    pub approximate: Option<EffortLevel>,
    /// True if the user is to hear at once of a board that the time limit leaves without a path.
    pub notes_time_limit: bool,
    /// True if a malformed row does not end the run.
    pub keeps_invalid_rows: bool,
}

/// The reading and solving of an input's pieces.
pub struct SolvingJob<'a, H> {
    pub context: &'a Context<'a>,
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
    pub handler: &'a H,
    pub needs: Needs,
}

/// The results for one piece. Its lines count from the piece's start.
#[derive(Default)]
pub struct SolvedPiece<Batch> {
    pub batch: Batch,
    pub piece: Option<Piece>,
    pub lines: u64,
    pub tally: Tally,
    /// The first line on which a dropped leading zero was put back.
    pub first_restored_zero: Option<u64>,
    pub first_invalid: Option<FailedRow>,
    /// The row that ends the run. The batch holds the rows before it.
    pub failure: Option<FailedRow>,
}

/// A row's problem, found in a piece whose place in the file is not known yet.
#[derive(Clone, Debug)]
pub struct FailedRow {
    /// The lines before the row, within its piece.
    pub line: u64,
    pub problem: Cause,
    /// True if the problem ends the run even where malformed rows are kept.
    pub fatal: bool,
}

impl From<RowError> for FailedRow {
    fn from(RowError { line, cause, fatal }: RowError) -> FailedRow {
        FailedRow { line, problem: cause.into(), fatal }
    }
}

/// What a thread keeps from piece to piece.
pub struct Worker<'a, BlockHandler> {
    reader: RowReader<'a>,
    /// The latest row's goal, and the transform for it.
    goal: Board,
    transform: GoalTransform,
    fast_path: Option<FastPath<BlockHandler>>,
    pace: LearningPace,
}

/// All that a worker needs to take the blocks of one template.
struct FastPath<BlockHandler> {
    reader: BlockReader,
    tables: GoalTables,
    handler: BlockHandler,
}

impl<'a, H: RowHandler> Job for SolvingJob<'a, H> {
    type Part = Piece;
    type Worker = Worker<'a, H::BlockHandler>;
    type Product = SolvedPiece<H::Batch>;

    fn worker(&self) -> Self::Worker {
        Worker {
            reader: RowReader::new(self.layout, self.options),
            goal: Board::placeholder(),
            transform: GoalTransform::new(&Board::placeholder()),
            fast_path: None,
            pace: LearningPace::new(),
        }
    }

    fn work(
        &self,
        worker: &mut Self::Worker,
        piece: &mut Piece,
        hand_back: &dyn Fn(Piece),
        solved: &mut Self::Product,
    ) {
        let whole = piece.clone();
        let mut cursor = whole.cursor();
        let mut has_shared = false;
        // The outcomes of the next rows, from a group. A row that took too long there has none.
        let mut solved_ahead = Vec::new().into_iter();
        loop {
            if worker.pace.expects_block() && solved_ahead.len() == 0 {
                self.take_blocks(worker, &mut cursor, solved);
            }
            let start = cursor;
            let Some(read) = worker.reader.next(&mut cursor) else { break };
            let is_valid = read.is_ok();
            let ahead = solved_ahead.next();
            let cost = match ahead {
                Some(Some(_)) => CostEstimate::Nanoseconds,
                _ if is_valid => self.cost_of_row(worker),
                _ => CostEstimate::Lookup,
            };
            let group = if ahead.is_none() { self.read_group(worker, cost, cursor) } else { None };
            let kept = match &group {
                Some((_, end)) => (!end.rest().is_empty()).then_some(end.at),
                None => self.share_to_keep(cost, cursor, has_shared),
            };
            if let Some(len) = kept {
                hand_back(piece.split_off(len));
                cursor.bytes = &cursor.bytes[..len];
                cursor.ending = Ending::Boundary;
                has_shared = true;
            }
            if let Some((puzzles, _)) = group {
                let puzzles = puzzles.iter().map(|(board, goal)| Puzzle::new(board, goal));
                solved_ahead =
                    self.context.solver.solve_quick_ones(puzzles, self.needs.detail).into_iter();
                cursor = Cursor { bytes: cursor.bytes, ending: cursor.ending, ..start };
                continue;
            }
            let row = &worker.reader.row;
            let taken = match read {
                Ok(()) => {
                    let outcome =
                        ahead.flatten().map_or_else(|| self.solve(row, &worker.transform), Ok);
                    self.take_row(row, outcome, solved)
                }
                Err(error) => self.take_invalid_row(row, error.into(), solved),
            };
            if let Err(failure) = taken {
                solved.failure = Some(failure);
                break;
            }
            if is_valid && cost == CostEstimate::Lookup {
                self.consider_learning(worker, start.at, &cursor);
            }
        }
        solved.lines = cursor.line;
        solved.piece = Some(piece.clone());
    }

    fn abandon(&self) {
        self.context.solver.cancel();
    }
}

impl<'a, H: RowHandler> SolvingJob<'a, H> {
    /// Returns what solving the row that the worker has just read is likely to cost.
    fn cost_of_row(&self, worker: &mut Worker<'a, H::BlockHandler>) -> CostEstimate {
        let row = &worker.reader.row;
        if worker.goal != row.goal {
            worker.goal = row.goal.clone();
            worker.transform = GoalTransform::new(&row.goal);
        }
        match self.context.solver.cost_estimate_for(&row.board, &row.goal, &worker.transform) {
            CostEstimate::Unbounded if row.board.cells().len() > self.needs.most_cells_searched => {
                CostEstimate::Lookup
            }
            CostEstimate::Unbounded if !is_solvable(&row.board, &row.goal) => CostEstimate::Lookup,
            cost => cost,
        }
    }

    /// Reads on from the worker's row, if that is best searched in a group. Returns the group's
    /// boards with their goals, and the cursor after them. The reader is left at some later row.
    fn read_group<'c>(
        &self,
        worker: &mut Worker<'a, H::BlockHandler>,
        cost: CostEstimate,
        mut cursor: Cursor<'c>,
    ) -> Option<(Vec<(Board, Board)>, Cursor<'c>)> {
        let Row { board, goal, .. } = &worker.reader.row;
        let shape = board.shape();
        let is_worth_it = matches!(cost, CostEstimate::Microseconds | CostEstimate::Unbounded)
            && shape.cells() <= self.needs.most_cells_searched
            && self.context.solver.gains_from_groups(&worker.transform, self.needs.detail);
        if !is_worth_it {
            return None;
        }
        let mut puzzles = Vec::with_capacity(Solver::GROUP_LEN);
        puzzles.push((board.clone(), goal.clone()));
        let mut places = Solver::places_in_a_group(board, goal);
        let mut next = cursor;
        while places < Solver::GROUP_LEN
            && let Some(Ok(())) = worker.reader.next(&mut next)
            && let Row { board, goal, .. } = &worker.reader.row
            && board.shape() == shape
        {
            puzzles.push((board.clone(), goal.clone()));
            places += Solver::places_in_a_group(board, goal);
            cursor = next;
        }
        Some((puzzles, cursor))
    }

    /// Returns how much of the piece to keep, if the boards ahead are slow enough to share.
    fn share_to_keep(
        &self,
        cost: CostEstimate,
        mut cursor: Cursor<'_>,
        has_shared: bool,
    ) -> Option<usize> {
        let rows_to_keep = match cost {
            CostEstimate::Microseconds if !has_shared => QUICK_BOARDS_KEPT,
            CostEstimate::Unbounded => 1,
            _ => return None,
        };
        let mut fields = Fields::default();
        for _ in 1..rows_to_keep {
            self.layout.skip_row(&mut cursor, &mut fields).ok()?;
        }
        if cursor.rest().is_empty() { None } else { Some(cursor.at) }
    }

    /// Adds a valid row, with what solving it has given.
    fn take_row(
        &self,
        row: &Row,
        outcome: Result<Outcome, SolveError>,
        solved: &mut SolvedPiece<H::Batch>,
    ) -> Result<(), FailedRow> {
        match outcome {
            Ok(outcome) => {
                let added = self.handler.add_solved(row, &outcome, &mut solved.batch);
                added.map_err(|error| unwritable(row, error))?;
                solved.tally.add_outcome(&outcome);
                // The note does not wait for its row's turn, since earlier rows may take long.
                if self.needs.notes_time_limit
                    && outcome.has_reached_limit()
                    && outcome.moves().is_none()
                {
                    self.context.console.note(&Diagnostic::general(Remark::TimeLimitReached));
                }
                if row.restored_zero {
                    solved.first_restored_zero.get_or_insert(row.line);
                }
                Ok(())
            }
            Err(error) => {
                let failed = FailedRow { line: row.line, problem: error.into(), fatal: false };
                self.take_invalid_row(row, failed, solved)
            }
        }
    }

    fn solve(&self, row: &Row, transform: &GoalTransform) -> Result<Outcome, SolveError> {
        let solver = self.context.solver;
        if row.board.cells().len() > self.needs.most_cells_searched
            && let Some(status) = solver.without_search(&row.board, &row.goal)
        {
            return Ok(Outcome::new(status));
        }
        if let Some(level) = self.needs.approximate
            && row.board.cells().len() > MAX_ALWAYS_OPTIMAL_CELLS
        {
            return solver.approximate_to(&row.board, &row.goal, level);
        }
        solver.solve_with_transform(&row.board, &row.goal, transform, self.needs.detail)
    }

    fn take_invalid_row(
        &self,
        row: &Row,
        failed: FailedRow,
        solved: &mut SolvedPiece<H::Batch>,
    ) -> Result<(), FailedRow> {
        if failed.fatal || !self.needs.keeps_invalid_rows {
            return Err(failed);
        }
        let added = self.handler.add_invalid(row, &failed.problem, &mut solved.batch);
        added.map_err(|error| unwritable(row, error))?;
        solved.tally.add(None);
        solved.first_invalid.get_or_insert(failed);
        Ok(())
    }

    /// Takes rows in blocks for as long as they match the worker's template.
    fn take_blocks(
        &self,
        worker: &mut Worker<'a, H::BlockHandler>,
        cursor: &mut Cursor<'_>,
        solved: &mut SolvedPiece<H::Batch>,
    ) {
        let Some(FastPath { reader, tables, handler }) = &mut worker.fast_path else { return };
        let mut distances = [Distance(0); BLOCK_ROWS];
        loop {
            let read = reader.read(cursor);
            if read == 0 {
                return;
            }
            let known = reader.look_up(tables, self.context.solver, &mut distances[..read]);
            let block = Block { reader, bytes: cursor.bytes, distances: &distances[..known] };
            let taken = self.handler.add_block(handler, &block, &mut solved.batch);
            solved.tally.add_block(&distances[..taken], self.needs.counts_depths);
            worker.pace.add_matches(taken);
            if !reader.consume(taken, cursor) {
                return;
            }
        }
    }

    /// Learns a template from the row just read, from `start` up to the cursor, if it is time to.
    fn consider_learning(
        &self,
        worker: &mut Worker<'a, H::BlockHandler>,
        start: usize,
        cursor: &Cursor<'_>,
    ) {
        if !worker.pace.add_miss() {
            return;
        }
        let Some(detect_cpu) = self.context.tuning.fast_path else { return };
        let Some(table) = self.context.solver.built_table(&worker.transform) else { return };
        worker.pace.add_attempt();
        let SolvingJob { layout, options, needs, .. } = *self;
        let (row, bytes) = (&worker.reader.row, cursor.bytes);
        let example = Example { layout, options, row, bytes, range: start..cursor.at };
        // Only a count follows from the distance, whatever the goal is.
        let goals_may_vary = needs.detail == Detail::Count;
        if let Some(template) = Template::learn(&example, needs.output, goals_may_vary)
            && let Some(handler) = self.handler.learn(&template, row, bytes)
        {
            let reader = BlockReader::new(template, Some(&table.graph), detect_cpu());
            let tables = GoalTables::new(&row.goal, table.clone());
            worker.fast_path = Some(FastPath { reader, tables, handler });
        }
    }
}

fn unwritable(row: &Row, error: WriteError) -> FailedRow {
    FailedRow { line: row.line, problem: error.into(), fatal: true }
}
