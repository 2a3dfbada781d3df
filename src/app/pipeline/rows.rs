//! Reads and solves an input's boards, for every command that has an input.

use std::ops::Range;

use super::chunks::{Chunks, Piece, Selection};
use super::context::{Context, Remark};
use super::ordered::{Commit, run_ordered};
use super::tally::Tally;
use super::worker::{RowHandler, SolvedPiece, SolvingJob};
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::io::SheetRows;
use crate::app::lookup::RowSkipper;
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::app::read::{Input, Layout, ReadOptions, RowCause, RowReader, cause_in_sheet};
use crate::puzzle::board::CellOrder;

/// The range of row ends that selects a whole input.
pub const ALL_ROWS: Range<u64> = 0..u64::MAX;
const CHUNKS_IN_FLIGHT_PER_THREAD: u64 = 4;

/// Solves the rows that end within `row_ends`. `handler` turns them into batches on all threads,
/// and `sink` gets those in order.
pub fn solve_rows<H: RowHandler, S: BatchSink<H::Batch>>(
    context: &Context<'_>,
    input: &mut Input,
    row_ends: Range<u64>,
    options: &ReadOptions,
    handler: &H,
    sink: &mut S,
) -> Result<Tally, S::Error> {
    let name = input.name().to_owned();
    let is_interactive = input.buffer.source.is_interactive;
    let sheet_rows = &input.sheet_rows;
    let needs_threads = context.tuning.parallel && !is_one_easy_board(input, options, context);
    if needs_threads {
        context.start_threads().map_err(Diagnostic::general)?;
    }
    for note in &input.notes {
        let remark = note.guess.clone();
        let line = note.line.map(|line| sheet_rows.row_of(line));
        context.console.note(&Diagnostic { line, ..Diagnostic::in_file(&name, remark) });
    }
    // The last row of a short input is at hand, so its note need not wait for any search.
    let note_order = |rows: Cursor<'_>, layout: &Layout| {
        if ends_by_columns(rows, layout, options) {
            context.console.note(&Diagnostic::in_file(&name, Remark::MayBeByColumns));
        }
    };
    let is_short = input.is_short();
    if is_short {
        note_order(input.first_rows(), &input.layout);
    }
    let start = row_ends.start;
    let len = input.buffer.source.len.map(|len| len.min(row_ends.end).saturating_sub(start));
    // A progress bar would be drawn over what is being typed.
    if !is_interactive {
        context.console.begin(len);
    }
    let expected_rows = expected_rows(input, len);
    context.solver.expect_boards(expected_rows.saturating_sub(1));

    let layout = &input.layout;
    let chunk_size = context.tuning.chunk_size;
    let skipper = RowSkipper::new(layout, options, context.tuning.fast_path);
    let mut pieces = Selection::new(Chunks::new(&mut input.buffer, skipper, chunk_size), row_ends);
    let job = SolvingJob { context, layout, options, handler, needs: handler.needs() };
    let line = layout.body.line + pieces.skipped_lines;
    let tally = Tally::default();
    let mut committer = PieceCommitter {
        context,
        sink,
        name: &name,
        sheet_rows,
        start,
        expected_rows,
        line,
        tally,
        last_rows: None,
    };
    let window = CHUNKS_IN_FLIGHT_PER_THREAD * chunk_size as u64;
    run_ordered(&mut pieces, &job, &mut committer, needs_threads && !is_interactive, window)?;

    if pieces.stopped_early {
        return Ok(committer.tally);
    }
    if let Some(cause) = pieces.chunks.failure {
        return Err(Diagnostic::at_line(&name, sheet_rows.row_of(committer.line), cause).into());
    }
    let rows = pieces.skipped_rows + committer.tally.rows();
    if let Some(count) = layout.count
        && let Some(mismatch) = count.mismatch(rows, layout.pairs)
    {
        let cause = RowCause::from(mismatch);
        return Err(Diagnostic::at_line(&name, count.line, cause).into());
    }
    if let Some(rows) = committer.last_rows.filter(|_| !is_short) {
        note_order(rows.cursor(), layout);
    }
    Ok(committer.tally)
}

/// Takes the batches one at a time, in the order of the input.
pub trait BatchSink<Batch>: Send {
    type Error: From<Diagnostic> + Send;

    /// Takes the batch's content, and must leave it empty.
    fn accept(&mut self, batch: &mut Batch, origin: BatchOrigin<'_>) -> Result<(), Self::Error>;
}

/// Where in the input a batch comes from.
pub struct BatchOrigin<'a> {
    pub rows: Cursor<'a>,
    /// The line on which the rows start.
    pub line: u64,
    /// The offset at which the rows end, or `None` if a row among them ends the run.
    pub end: Option<u64>,
    /// The tally of this input's rows up to the batch's last.
    pub tally: &'a Tally,
}

/// Follows the solved pieces in order, which is what gives their rows line numbers.
struct PieceCommitter<'a, S> {
    context: &'a Context<'a>,
    sink: &'a mut S,
    name: &'a str,
    sheet_rows: &'a SheetRows,
    /// The offset from which progress is measured.
    start: u64,
    expected_rows: u64,
    /// The line on which the next piece starts.
    line: u64,
    tally: Tally,
    /// The latest piece that has any rows.
    last_rows: Option<Piece>,
}

impl<S> PieceCommitter<'_, S> {
    /// The number that the user knows a line of the next piece by.
    fn shown_line(&self, line_in_piece: u64) -> u64 {
        self.sheet_rows.row_of(self.line + line_in_piece)
    }

    fn explained(&self, problem: Cause, line_in_piece: u64) -> Cause {
        cause_in_sheet(problem, self.sheet_rows, self.line + line_in_piece)
    }
}

impl<B, S: BatchSink<B>> Commit<SolvedPiece<B>> for PieceCommitter<'_, S> {
    type Error = S::Error;

    fn commit(&mut self, solved: &mut SolvedPiece<B>, end: u64) -> Result<(), S::Error> {
        let console = self.context.console;
        if let Some(line) = solved.first_restored_zero.take() {
            console.note(&Diagnostic::at_line(
                self.name,
                self.shown_line(line),
                Remark::RestoredZero,
            ));
        }
        if let Some(invalid) = solved.first_invalid.take()
            && self.tally.invalid == 0
        {
            let remark = self.explained(invalid.problem, invalid.line);
            console.note(&Diagnostic::at_line(self.name, self.shown_line(invalid.line), remark));
        }
        let has_rows = solved.tally.rows() > 0;
        self.tally.absorb(&mut solved.tally);

        let piece = solved.piece.take().expect("a worker leaves its piece with the results");
        let origin = BatchOrigin {
            rows: piece.cursor(),
            line: self.line,
            end: if solved.failure.is_none() { Some(end) } else { None },
            tally: &self.tally,
        };
        self.sink.accept(&mut solved.batch, origin)?;
        if let Some(failed) = solved.failure.take() {
            let problem = self.explained(failed.problem, failed.line);
            return Err(
                Diagnostic::at_line(self.name, self.shown_line(failed.line), problem).into()
            );
        }

        if has_rows {
            self.last_rows = Some(piece);
        }
        self.line += solved.lines;
        let rows = self.tally.rows();
        console.advance(end.saturating_sub(self.start), rows);
        self.context.solver.expect_boards(self.expected_rows.saturating_sub(rows + 1));
        Ok(())
    }
}

/// True if the last row at the cursor is its goal, listed by columns.
fn ends_by_columns(mut cursor: Cursor<'_>, layout: &Layout, options: &ReadOptions) -> bool {
    let mut fields = Fields::default();
    let (mut start, mut last_start) = (cursor, cursor);
    while let Ok(true) = layout.skip_row(&mut cursor, &mut fields) {
        last_start = std::mem::replace(&mut start, cursor);
    }
    let mut reader = RowReader::new(layout, options);
    if options.order.is_some() || !matches!(reader.next(&mut last_start), Some(Ok(()))) {
        return false;
    }
    let last = &reader.row;
    last.board != last.goal && last.board.cells() == CellOrder::Columns.board(&last.goal).cells()
}

/// Estimates the rows in `len` bytes from the length of the first few. Of a stream, only what has
/// been read is counted.
fn expected_rows(input: &Input, len: Option<u64>) -> u64 {
    const MEASURED_ROWS: u64 = 16;
    let mut cursor = Cursor::new(input.first_rows().bytes, Ending::Boundary);
    let mut fields = Fields::default();
    let mut rows = 0;
    while rows < MEASURED_ROWS
        && matches!(input.layout.skip_row(&mut cursor, &mut fields), Ok(true))
    {
        rows += 1;
    }
    len.unwrap_or(cursor.bytes.len() as u64).saturating_mul(rows) / cursor.at.max(1) as u64
}

/// True if starting threads would take longer than solving all that the input holds.
fn is_one_easy_board(input: &Input, options: &ReadOptions, context: &Context<'_>) -> bool {
    if !input.is_short() {
        return false;
    }
    let mut reader = RowReader::new(&input.layout, options);
    let mut cursor = input.first_rows();
    match reader.next(&mut cursor) {
        None => true,
        Some(Err(_)) => false,
        Some(Ok(())) => {
            !context.solver.needs_threads(reader.row.board.shape())
                && reader.next(&mut cursor).is_none()
        }
    }
}
