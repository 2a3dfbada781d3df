//! The report of `compare`, which solves the boards of the rows that do not agree.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::expected::ExpectedRow;
use super::settings::Settings;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::SubmittedAnswer;
use crate::app::grading::report::{moves_cell, shown_text};
use crate::app::io::{Output, ReportOutput};
use crate::app::pipeline::Context;
use crate::app::write::{Cell, ReportTable};
use crate::puzzle::engine::{Detail, SolveError, Status};
use crate::verdict::{Agreement, Case};

const COLUMNS: [&str; 7] = ["row", "expected", "actual", "verdict", "board", "moves", "fault"];
const COLUMNS_WITHOUT_BOARDS: usize = 4;
/// Rows are solved and written whenever this many wait, which bounds the memory.
const MOST_WAITING: usize = 1024;

pub struct Summary {
    /// How many rows got each verdict.
    pub verdicts: BTreeMap<Agreement, u64>,
    pub notes: Vec<Diagnostic>,
    /// True if the report's reader has closed its pipe. The verdicts are complete all the same.
    pub was_cut_off: bool,
}

struct ReportedRow {
    number: u64,
    expected: SubmittedAnswer,
    actual: SubmittedAnswer,
    verdict: Agreement,
    /// The board and its text, if any file gives them.
    board: Option<(Case, Vec<u8>)>,
}

pub struct Report<'a> {
    settings: &'a Settings,
    context: &'a Context<'a>,
    output: ReportOutput,
    table: ReportTable,
    width: usize,
    rows: u64,
    verdicts: BTreeMap<Agreement, u64>,
    waiting: Vec<ReportedRow>,
}

impl<'a> Report<'a> {
    pub fn new(
        settings: &'a Settings,
        output: Output,
        has_boards: bool,
        context: &'a Context<'a>,
    ) -> Report<'a> {
        let width = if has_boards { COLUMNS.len() } else { COLUMNS_WITHOUT_BOARDS };
        Report {
            settings,
            context,
            output: ReportOutput::new(output),
            table: ReportTable::new(settings.style, &COLUMNS[..width]),
            width,
            rows: 0,
            verdicts: BTreeMap::from([(Agreement::Ok, 0)]),
            waiting: Vec::new(),
        }
    }

    /// Counts rows that have been seen to agree, and are not reported.
    pub fn add_agreeing(&mut self, rows: u64) {
        self.rows += rows;
        *self.verdicts.entry(Agreement::Ok).or_default() += rows;
    }

    pub fn add(&mut self, row: &ExpectedRow, actual: &SubmittedAnswer) -> Result<(), Diagnostic> {
        let ExpectedRow { question, expected, is_optional } = row;
        self.rows += 1;
        if actual.answer.is_absent() && (expected.answer.is_absent() || *is_optional) {
            self.rows -= u64::from(*is_optional);
            return Ok(());
        }
        let own_case = actual.board.as_ref().map(|own| {
            (Case::new(own.start.clone(), own.goal.clone(), Status::Unsolvable), &own.written)
        });
        let board = match &own_case {
            _ if !question.written.is_empty() => Some((&question.case, &question.written)),
            own => own.as_ref().map(|(case, written)| (case, *written)),
        };
        let notation = self.settings.compare.rules.notation;
        let verdict =
            Agreement::of(&expected.answer, &actual.answer, board.map(|(case, _)| case), notation);
        *self.verdicts.entry(verdict).or_default() += 1;
        if self.output.is_open() && (self.settings.all || verdict != Agreement::Ok) {
            self.waiting.push(ReportedRow {
                number: self.rows,
                expected: expected.clone(),
                actual: actual.clone(),
                verdict,
                board: board.map(|(case, written)| (case.clone(), written.clone())),
            });
        }
        if self.waiting.len() >= MOST_WAITING { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let mut rows = std::mem::take(&mut self.waiting);
        self.solve(&mut rows)?;
        for row in &rows {
            self.write(row);
        }
        self.output.write(&std::mem::take(&mut self.table.bytes))
    }

    fn solve(&self, rows: &mut [ReportedRow]) -> Result<(), SolveError> {
        let differing = rows.iter_mut().filter(|row| row.verdict != Agreement::Ok);
        let cases: Vec<&mut Case> =
            differing.filter_map(|row| Some(&mut row.board.as_mut()?.0)).collect();
        if cases.is_empty() {
            return Ok(());
        }
        let solver = self.context.solver;
        self.context.start_threads()?;
        solver.expect_boards(cases.len() as u64 - 1);
        cases.into_par_iter().with_max_len(1).try_for_each(|case| {
            case.truth = solver.solve_to(&case.board, &case.goal, Detail::Count)?.status;
            Ok(())
        })
    }

    fn write(&mut self, row: &ReportedRow) {
        let ReportedRow { expected, actual, verdict, board, .. } = row;
        let solved = board.as_ref().map(|(case, _)| case).filter(|_| *verdict != Agreement::Ok);
        let fault = solved.and_then(|case| {
            let is_wrong =
                |it: &SubmittedAnswer| !self.settings.compare.rules.may_pass(case, &it.answer);
            match (is_wrong(expected), is_wrong(actual)) {
                (true, true) => Some("both"),
                (true, false) => Some("expected"),
                (false, true) => Some("actual"),
                (false, false) => None,
            }
        });
        let board = board.as_ref().map_or(&[][..], |(_, written)| written);
        let [expected, actual, board] = [&expected.written, &actual.written, board].map(shown_text);
        let cells = [
            Cell::Number(row.number.into()),
            Cell::Text(expected.as_bytes()),
            Cell::Text(actual.as_bytes()),
            Cell::Text(verdict.name().as_bytes()),
            Cell::Text(board.as_bytes()),
            moves_cell(solved.map(|case| case.truth)),
            fault.map_or(Cell::Missing, |fault| Cell::Text(fault.as_bytes())),
        ];
        self.table.add(cells.into_iter().take(self.width));
    }

    pub fn finish(mut self) -> Result<Summary, Diagnostic> {
        self.flush()?;
        self.output.write(&self.table.finish())?;
        Ok(Summary {
            verdicts: self.verdicts,
            notes: Vec::new(),
            was_cut_off: self.output.finish()?,
        })
    }
}
