//! The report, written out as its rows come.

use super::settings::Settings;
use crate::app::commands::error::RunError;
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::judging::{Finding, Findings, Statistics};
use crate::app::grading::report::{AddedColumn, FindingsTable};
use crate::app::io::Output;

/// The report is written out whenever this many bytes of it are waiting.
const FLUSH_AT: usize = 1 << 20;

pub struct Report<'a> {
    rows: FindingsTable,
    /// It is dropped if its reader goes.
    output: Option<Output>,
    pub settings: &'a Settings,
    pub statistics: Statistics,
}

impl<'a> Report<'a> {
    pub fn new(settings: &'a Settings, output: Output) -> Report<'a> {
        let rows = FindingsTable::new(settings.style, &[]);
        Report { rows, output: Some(output), settings, statistics: Statistics::default() }
    }

    /// Starts it over with these columns after the usual ones.
    pub fn begin(&mut self, added: &[AddedColumn]) {
        self.rows = FindingsTable::new(self.settings.style, added);
    }

    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        write_unless_closed(&mut self.output, &self.rows.table.bytes)?;
        self.rows.table.bytes.clear();
        Ok(())
    }

    /// Returns whether the report was cut off.
    pub fn finish(mut self) -> Result<bool, Diagnostic> {
        write_unless_closed(&mut self.output, &self.rows.table.finish())?;
        let Some(output) = self.output else { return Ok(true) };
        output.finish()?;
        Ok(false)
    }
}

fn write_unless_closed(output: &mut Option<Output>, bytes: &[u8]) -> Result<(), Diagnostic> {
    match output.as_mut().map(|output| output.write(bytes)) {
        Some(Err(error)) if error.is_closed_pipe() => *output = None,
        Some(Err(error)) => return Err(error),
        Some(Ok(())) | None => {}
    }
    Ok(())
}

impl Findings for Report<'_> {
    type Error = Diagnostic;

    fn add(&mut self, finding: Finding<'_>) -> Result<(), Diagnostic> {
        if self.settings.compare.wants_statistics {
            self.statistics.add(&finding);
        }
        if self.output.is_some() && (self.settings.all || !finding.ruling.is_ok()) {
            self.rows.add(&finding, &finding.ruling.message());
        }
        if self.settings.fail_fast && !finding.ruling.is_ok() {
            return Err(Diagnostic::general(RunError::FirstFailure));
        }
        if self.rows.table.bytes.len() > FLUSH_AT { self.flush() } else { Ok(()) }
    }

    fn wants_right_answers(&self) -> bool {
        self.settings.all || self.settings.compare.wants_statistics
    }

    fn shows_optimum(&self) -> bool {
        true
    }

    fn answers_unreadable(&mut self, error: &Diagnostic) -> Result<(), Diagnostic> {
        Err(error.clone().into())
    }
}
