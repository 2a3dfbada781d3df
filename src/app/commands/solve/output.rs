//! Turns solved rows into output bytes.

use super::settings::Settings;
use crate::app::diagnostic::Cause;
use crate::app::lookup::{Block, BlockWriter, ResultTexts, Template};
use crate::app::pipeline::{Needs, RowHandler};
use crate::app::read::Row;
use crate::app::read::records::Fields;
use crate::app::write::{ResultWriter, WriteError};
use crate::puzzle::engine::{Outcome, Solver};

pub struct SolveOutput<'a> {
    results: &'a ResultWriter<'a>,
    texts: ResultTexts<'a>,
    needs: Needs,
}

impl<'a> SolveOutput<'a> {
    pub fn new(
        solver: &'a Solver,
        results: &'a ResultWriter<'a>,
        settings: &Settings,
    ) -> SolveOutput<'a> {
        let needs = Needs {
            detail: results.detail(),
            output: settings.results.kind.of_rows(),
            counts_depths: settings.counts_depths,
            most_cells_searched: usize::MAX,
            approximate: settings.results.approximate,
            notes_time_limit: true,
            keeps_invalid_rows: settings.results.keep_going,
        };
        SolveOutput { results, texts: ResultTexts::new(solver, results), needs }
    }
}

impl RowHandler for SolveOutput<'_> {
    type Batch = Vec<u8>;
    type BlockHandler = BlockWriter;

    fn needs(&self) -> Needs {
        self.needs
    }

    fn add_solved(
        &self,
        row: &Row,
        outcome: &Outcome,
        out: &mut Vec<u8>,
    ) -> Result<(), WriteError> {
        self.results.rows.write_fields(&row.fields, out)?;
        self.results.write_towards(&row.board, &row.goal, outcome, out);
        Ok(())
    }

    fn add_invalid(&self, row: &Row, problem: &Cause, out: &mut Vec<u8>) -> Result<(), WriteError> {
        if self.results.rows.write_fields(&row.fields, out).is_err() {
            self.results.rows.write_fields(&salvaged(&row.fields), out)?;
        }
        self.results.write_invalid(&problem.message(), out);
        Ok(())
    }

    fn learn(&self, template: &Template, row: &Row, bytes: &[u8]) -> Option<BlockWriter> {
        // Blocks take one text for all boards at the same distance.
        if self.results.has_estimates() {
            return None;
        }
        self.texts.block_writer(template, row, bytes)
    }

    fn add_block(&self, writer: &BlockWriter, block: &Block<'_>, out: &mut Vec<u8>) -> usize {
        self.texts.write_block(writer, block, out)
    }
}

/// As much of a malformed row as any output can hold: its known columns, as valid UTF-8.
fn salvaged(fields: &Fields) -> Fields {
    let mut salvaged = Fields::default();
    for field in fields.iter().take(fields.len() - fields.extra_keys.len()) {
        salvaged.push(String::from_utf8_lossy(field).as_bytes(), None);
    }
    salvaged
}
