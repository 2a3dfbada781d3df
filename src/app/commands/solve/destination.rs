//! Where the rows of all inputs go, under one header.

use super::header::Header;
use super::resume::{Reached, Resumable};
use super::settings::Settings;
use super::shard::InputRange;
use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::Output;
use crate::app::pipeline::{BatchOrigin, BatchSink, Context, Remark, Tally};
use crate::app::read::Input;
use crate::app::write::{Framing, OutputKind, ResultWriter};

pub struct Destination {
    target: Target,
    header: Header,
    framing: Framing,
    /// An array's commas depend on whether another shard or run has written rows before ours.
    is_array: bool,
    /// Only the last shard ends the output.
    writes_footer: bool,
    /// A later shard or a resumed run checks the header, but does not write it.
    writes_header: bool,
    /// The index of the input whose rows are coming.
    input: usize,
    /// It covers the rows before that input's, and any that an interrupted run wrote.
    total: Tally,
}

enum Target {
    Plain(Output),
    Resumable(Box<Resumable>),
}

impl Destination {
    pub fn open(settings: &Settings, context: &Context<'_>) -> Result<Destination, Diagnostic> {
        let mut writes_header = settings.shard.is_none_or(|shard| shard.number == 1);
        let mut total = Tally::default();
        let target = if let Some(binding_settings) = &settings.resume {
            if !settings.board_arguments.is_empty() {
                return Err(Diagnostic::general(RunError::ResumeOfArgument));
            }
            let resumable = Resumable::open(settings, binding_settings)?;
            writes_header &= resumable.reached().is_none();
            total = resumable.tally().clone();
            Target::Resumable(Box::new(resumable))
        } else {
            let output = Output::create(settings.output.as_deref())?;
            for input in &settings.inputs {
                output.check_apart_from(input)?;
            }
            Target::Plain(output)
        };
        if total.rows() > 0 {
            context.console.note(&Diagnostic::general(Remark::Resuming { boards: total.rows() }));
        }
        let results = &settings.results;
        Ok(Destination {
            target,
            header: Header::default(),
            framing: Framing::new(results.kind, results.is_for_terminal),
            is_array: results.kind == OutputKind::Json,
            writes_footer: settings.shard.is_none_or(|shard| shard.number == shard.of),
            writes_header,
            input: 0,
            total,
        })
    }

    /// Narrows the ranges to the rows that an interrupted run has not written.
    pub fn leave_out_finished_rows(&self, ranges: &mut [InputRange]) {
        let Target::Resumable(resumable) = &self.target else { return };
        let Some(reached) = resumable.reached() else { return };
        for (index, InputRange { row_ends, .. }) in ranges.iter_mut().enumerate() {
            if index < reached.input {
                row_ends.start = u64::MAX;
            } else if index == reached.input {
                row_ends.start = row_ends.start.max(reached.offset + 1);
            }
        }
    }

    /// The rows of this input that end before `first_row_end` will not come.
    pub fn begin_input(
        &mut self,
        index: usize,
        input: &mut Input,
        first_row_end: u64,
        results: &ResultWriter<'_>,
    ) -> Result<(), Diagnostic> {
        self.input = index;
        if self.is_array && !self.framing.follows_rows {
            self.framing.follows_rows = input.has_row_before(first_row_end)?;
        }
        if !results.rows.kind.has_columns() {
            return Ok(());
        }
        let header = self.header.admit(input, results.rows.header())?;
        self.write_header(&header)
    }

    pub fn end_input(&mut self, mut tally: Tally) {
        self.total.absorb(&mut tally);
    }

    /// Completes the output, and returns the tally of all its rows.
    pub fn finish(mut self) -> Result<Tally, Diagnostic> {
        let header = std::mem::take(&mut self.header.unwritten);
        self.write_header(&header)?;
        if self.writes_footer {
            self.target.write(self.framing.footer())?;
        }
        match self.target {
            Target::Plain(output) => output.finish()?,
            Target::Resumable(resumable) => resumable.finish()?,
        }
        Ok(self.total)
    }

    fn write_header(&mut self, header: &[u8]) -> Result<(), Diagnostic> {
        if self.writes_header { self.target.write(self.framing.header(header)) } else { Ok(()) }
    }
}

impl Target {
    fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        match self {
            Target::Plain(output) => Ok(output.write(bytes)?),
            Target::Resumable(resumable) => resumable.write(bytes),
        }
    }
}

impl BatchSink<Vec<u8>> for Destination {
    type Error = Diagnostic;

    fn accept(&mut self, rows: &mut Vec<u8>, origin: BatchOrigin<'_>) -> Result<(), Diagnostic> {
        self.target.write(self.framing.rows(rows))?;
        rows.clear();
        if let Target::Resumable(resumable) = &mut self.target
            && let Some(offset) = origin.end
        {
            let reached = Reached { input: self.input, offset };
            resumable.record_progress(reached, self.total.followed_by(origin.tally))?;
        }
        Ok(())
    }
}
