//! `tilebatch generate`: seeded boards with their answers, as a judge's `cases` or as the rows of
//! one file. The rows are drawn in order, and then made and solved on the pipeline.

mod cases;
mod excluded;
mod settings;

pub use excluded::read_excluded;
pub use settings::{BoardStyle, CaseLayout, Cases, Settings};

use std::ops::Range;

use settings::within_limit;

use crate::app::diagnostic::Diagnostic;
use crate::app::io::Output;
use crate::app::lookup::GeneratedRows;
use crate::app::pipeline::{Commit, Context, Job, Part, run_ordered};
use crate::app::read::records::{FieldKind, Fields};
use crate::app::write::{Extra, Framing, ResultWriter};
use crate::puzzle::board::{Board, GoalTransform};
use crate::puzzle::engine::{CostEstimate, Detail, Outcome, Puzzle, Solver, Status};
use crate::puzzle::generate::{Draw, GenerateError, Plan, Population};
use crate::puzzle::kernels::Distance;
use crate::syntax::text;

/// The rows in one part, where each takes a lookup and where each takes a short search.
const LOOKUPS_IN_A_PART: u64 = 4096;
const SHORT_SEARCHES_IN_A_PART: u64 = 64;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<(), Diagnostic> {
    context.start_threads()?;
    match &settings.cases {
        Some(cases) => cases::write(settings, cases, context),
        None => write_rows(settings, context),
    }
}

/// Writes the boards as the rows of one file.
fn write_rows(settings: &Settings, context: &Context<'_>) -> Result<(), Diagnostic> {
    let Settings { goal, request, .. } = settings;
    let population = Population::new(goal.clone(), request.depths(), context.solver)?;
    let plan = Plan::new(&population, request, context.solver)?;
    let results = ResultWriter::new(&settings.results, &[b"id".to_vec(), b"board".to_vec()])
        .map_err(Diagnostic::general)?;
    let mut output = Output::create(settings.output.as_deref())?;
    let mut from_table = None;
    if !settings.only_boards {
        output.write(&results.rows.header())?;
        if !results.has_estimates() && settings.style == BoardStyle::Spaced {
            from_table = GeneratedRows::new(goal, &settings.blank, goal.row_mark(), &results);
        }
    }
    context.console.begin(Some(plan.rows_left));

    let transform = GoalTransform::new(goal);
    let job =
        RowMaker { settings, context, population: &population, results, transform, from_table };
    let mut parts = DrawnParts { job: &job, plan, drawn: 0, failure: None };
    let framing = Framing::new(settings.results.kind, settings.results.is_for_terminal);
    let mut writer = RowsOutput { output, framing, context };
    run_ordered(&mut parts, &job, &mut writer, true, 4 * LOOKUPS_IN_A_PART)?;
    if let Some(failure) = parts.failure {
        return Err(failure.into());
    }
    writer.output.write(writer.framing.footer())?;
    writer.output.finish()
}

/// Makes the plan's draws in order, and hands them out in parts.
struct DrawnParts<'a> {
    job: &'a RowMaker<'a>,
    plan: Plan<'a>,
    drawn: u64,
    failure: Option<GenerateError>,
}

struct Draws {
    rows_before: u64,
    draws: Vec<Draw>,
}

impl Part for Draws {
    fn span(&self) -> Range<u64> {
        self.rows_before..self.rows_before + self.draws.len() as u64
    }
}

impl Iterator for DrawnParts<'_> {
    type Item = Draws;

    fn next(&mut self) -> Option<Draws> {
        let rows = self.job.rows_in_a_part(self.plan.rows_left).min(self.plan.rows_left);
        if rows == 0 {
            return None;
        }
        let mut draws = Vec::with_capacity(rows as usize);
        for _ in 0..rows {
            match self.plan.draw() {
                Ok(draw) => draws.push(draw),
                Err(failure) => {
                    self.failure = Some(failure);
                    return None;
                }
            }
        }
        let rows_before = self.drawn;
        self.drawn += rows;
        Some(Draws { rows_before, draws })
    }
}

struct RowMaker<'a> {
    settings: &'a Settings,
    context: &'a Context<'a>,
    population: &'a Population,
    results: ResultWriter<'a>,
    transform: GoalTransform,
    from_table: Option<GeneratedRows>,
}

struct Scratch {
    board: Board,
    fields: Fields,
}

#[derive(Default)]
struct MadeRows {
    bytes: Vec<u8>,
    /// Why the row after these could not be made.
    failure: Option<GenerateError>,
}

impl Job for RowMaker<'_> {
    type Part = Draws;
    type Worker = Scratch;
    type Product = MadeRows;

    fn worker(&self) -> Scratch {
        Scratch { board: Board::placeholder(), fields: Fields::default() }
    }

    fn work(
        &self,
        scratch: &mut Scratch,
        part: &mut Draws,
        _: &dyn Fn(Draws),
        made: &mut MadeRows,
    ) {
        made.failure = self.write_part(part, scratch, &mut made.bytes).err();
    }

    fn abandon(&self) {
        self.context.solver.cancel();
    }
}

impl RowMaker<'_> {
    /// Returns the rows for the next part: fewer for slower boards, so that all threads get some.
    fn rows_in_a_part(&self, rows_left: u64) -> u64 {
        let solves = !self.settings.only_boards;
        match self.context.solver.cost_estimate(&self.transform) {
            CostEstimate::Microseconds if solves => SHORT_SEARCHES_IN_A_PART,
            CostEstimate::Unbounded if solves || self.settings.request.depths().is_some() => {
                if self.context.solver.gains_from_groups(&self.transform, Detail::Count) {
                    Solver::group_len(rows_left.try_into().unwrap_or(usize::MAX)) as u64
                } else {
                    1
                }
            }
            _ => LOOKUPS_IN_A_PART,
        }
    }

    fn write_part(
        &self,
        part: &Draws,
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) -> Result<(), GenerateError> {
        let solver = self.context.solver;
        if solver.cost_estimate(&self.transform) == CostEstimate::Unbounded {
            return self.write_group(part, &mut scratch.fields, out);
        }
        let from_table = self.from_table.as_ref().zip(solver.built_table(&self.transform));
        for (id, &draw) in (part.rows_before + 1..).zip(&part.draws) {
            self.population.board(draw, solver, &mut scratch.board)?;
            if let (Some((rows, table)), Draw::Numbered { number, solvable }) = (from_table, draw) {
                let distance = Distance(table.bytes()[number as usize]);
                let distance =
                    std::hint::select_unpredictable(solvable, distance, Distance::UNSOLVABLE);
                rows.write(id, &scratch.board, distance, out);
            } else if self.settings.only_boards {
                self.write_board(id, &scratch.board, out);
            } else {
                let outcome = self.settings.solve(solver, &scratch.board, self.results.detail())?;
                self.write_row(id, &scratch.board, &outcome, &mut scratch.fields, out);
            }
        }
        Ok(())
    }

    /// Writes rows whose boards take searches, which are quicker together.
    fn write_group(
        &self,
        part: &Draws,
        fields: &mut Fields,
        out: &mut Vec<u8>,
    ) -> Result<(), GenerateError> {
        let (settings, solver, detail) =
            (self.settings, self.context.solver, self.results.detail());
        let boards = self.population.boards(&part.draws, solver);
        let needs_only_moves =
            detail == Detail::Count && !settings.results.with.contains(&Extra::Nodes);
        let known_moves = |draw: &Draw| draw.depth().filter(|_| needs_only_moves);
        let to_solve = (boards.iter().zip(&part.draws))
            .filter(|(_, draw)| !settings.only_boards && known_moves(draw).is_none())
            .map_while(|(board, _)| Some(Puzzle::new(board.as_ref().ok()?, &settings.goal)));
        let mut outcomes = solver.solve_together(&Vec::from_iter(to_solve), detail).into_iter();
        for ((id, draw), board) in (part.rows_before + 1..).zip(&part.draws).zip(boards) {
            let board = board?;
            if settings.only_boards {
                self.write_board(id, &board, out);
                continue;
            }
            let outcome = match known_moves(draw) {
                Some(moves) => Outcome::new(Status::Solved(moves as u32)),
                None => within_limit(outcomes.next().expect("it has been solved")?, &board)?,
            };
            self.write_row(id, &board, &outcome, fields, out);
        }
        Ok(())
    }

    fn write_board(&self, id: u64, board: &Board, out: &mut Vec<u8>) {
        let Settings { style, blank, .. } = self.settings;
        if id > 1 {
            out.extend_from_slice(style.gap());
        }
        style.write(board, blank, out);
    }

    fn write_row(
        &self,
        id: u64,
        board: &Board,
        outcome: &Outcome,
        fields: &mut Fields,
        out: &mut Vec<u8>,
    ) {
        let settings = self.settings;
        fields.clear();
        fields.set(0, FieldKind::Json, None, |text| text::push_number(text, id));
        fields.set(1, settings.kind_of_board(), None, |text| settings.write_board(board, text));
        self.results.rows.write_fields(fields, out).expect("an id and a board are UTF-8");
        self.results.write_towards(board, &settings.goal, outcome, out);
    }
}

struct RowsOutput<'a> {
    output: Output,
    framing: Framing,
    context: &'a Context<'a>,
}

impl Commit<MadeRows> for RowsOutput<'_> {
    type Error = Diagnostic;

    fn commit(&mut self, made: &mut MadeRows, rows: u64) -> Result<(), Diagnostic> {
        self.output.write(self.framing.rows(&made.bytes))?;
        made.bytes.clear();
        self.context.console.advance(rows, rows);
        match made.failure.take() {
            Some(failure) => Err(failure.into()),
            None => Ok(()),
        }
    }
}
