//! What a thread does with one piece of the input.
//!
//! A row goes through the general reader and the solver, until a table exists for its goal and a
//! template can be learnt from it. From then on, rows like it are read in blocks.

use super::chunks::Piece;
use super::context::{Context, Remark};
use super::error::FailedRow;
use super::handler::{Needs, RowHandler};
use super::ordered::Job;
use super::tally::Tally;
use crate::app::diagnostic::Diagnostic;
use crate::app::lookup::{
    BLOCK_ROWS, Block, BlockReader, Example, GoalTables, LearningPace, Template,
};
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::app::read::{Layout, ReadOptions, Row, RowError, RowReader};
use crate::app::write::WriteError;
use crate::puzzle::board::{Board, GoalTransform, is_solvable};
use crate::puzzle::engine::{CostEstimate, Detail, MAX_ALWAYS_OPTIMAL_CELLS, Outcome, SolveError};
use crate::puzzle::kernels::Distance;

/// Of boards that take microseconds each, a thread keeps this many and shares the rest.
const QUICK_BOARDS_KEPT: usize = 64;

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

pub struct Worker<'a, BlockHandler> {
    reader: RowReader<'a>,
    /// The latest row's goal, and the transform for it.
    goal: Board,
    transform: GoalTransform,
    fast_path: Option<FastPath<BlockHandler>>,
    pace: LearningPace,
}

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
        loop {
            if worker.pace.expects_block() {
                self.take_blocks(worker, &mut cursor, solved);
            }
            let start = cursor.at;
            let Some(read) = worker.reader.next(&mut cursor) else { break };
            let is_valid = read.is_ok();
            let effort = if is_valid { self.effort_for_row(worker) } else { CostEstimate::Lookup };
            if let Some(len) = self.share_to_keep(effort, cursor, has_shared) {
                hand_back(piece.split_off(len));
                cursor.bytes = &cursor.bytes[..len];
                cursor.ending = Ending::Boundary;
                has_shared = true;
            }
            if let Err(failure) = self.take_row(&worker.reader.row, &worker.transform, read, solved)
            {
                solved.failure = Some(failure);
                break;
            }
            if is_valid && effort == CostEstimate::Lookup {
                self.consider_learning(worker, start, &cursor);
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
    /// What solving the row that the worker has just read is likely to cost.
    fn effort_for_row(&self, worker: &mut Worker<'a, H::BlockHandler>) -> CostEstimate {
        let row = &worker.reader.row;
        if worker.goal != row.goal {
            worker.goal = row.goal.clone();
            worker.transform = GoalTransform::new(&row.goal);
        }
        match self.context.solver.effort_for(&row.board, &row.goal, &worker.transform) {
            CostEstimate::Unbounded if row.board.cells().len() > self.needs.most_cells_searched => {
                CostEstimate::Lookup
            }
            CostEstimate::Unbounded if !is_solvable(&row.board, &row.goal) => CostEstimate::Lookup,
            effort => effort,
        }
    }

    /// How much of the piece to keep, if the boards ahead are slow enough to be worth sharing.
    fn share_to_keep(
        &self,
        effort: CostEstimate,
        mut cursor: Cursor<'_>,
        has_shared: bool,
    ) -> Option<usize> {
        let rows_to_keep = match effort {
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

    /// `transform` is that of the row's goal, if the row is valid.
    fn take_row(
        &self,
        row: &Row,
        transform: &GoalTransform,
        read: Result<(), RowError>,
        solved: &mut SolvedPiece<H::Batch>,
    ) -> Result<(), FailedRow> {
        if let Err(error) = read {
            return self.take_invalid_row(row, error.into(), solved);
        }
        match self.solve(row, transform) {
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

    /// The worker has just read a row, from `start` up to the cursor.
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
