//! `tilebatch solve`: one output row for each board.
//!
//! `SolveOutput` turns solved rows into bytes on any thread, and `Destination` writes those of all
//! inputs in order, under one header.

mod resume;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::app::commands::error::CommandError;
use crate::app::commands::explain::describe_goal;
use crate::app::commands::inputs::{InputRange, Inputs, Shard, input_ranges};
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::grading::judging::{early_hint, goal_hint};
use crate::app::io::Output;
use crate::app::lookup::{Block, BlockWriter, ResultTexts, Template};
use crate::app::pipeline::{
    BatchOrigin, BatchSink, Context, Needs, Remark, RowHandler, Tally, solve_rows,
};
use crate::app::read::records::Fields;
use crate::app::read::{Input, ReadOptions, Row};
use crate::app::write::{Framing, OutputKind, ResultOptions, ResultWriter, WriteError};
use crate::puzzle::engine::{Outcome, Solver};
use crate::syntax::text;
use resume::{InputPosition, Resumable};

/// The fewest unsolvable boards that suggest another goal. So many random boards are all unsolvable
/// in fewer than one of 250 files.
const TOO_MANY_FOR_CHANCE: u64 = 8;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub inputs: Inputs,
    /// True if an empty input is an error, since the user may not have meant to give any.
    pub needs_boards: bool,
    pub output: Option<PathBuf>,
    pub read: ReadOptions,
    pub results: ResultOptions,
    /// True if the tally is to count the boards at each depth.
    pub counts_depths: bool,
    pub shard: Option<Shard>,
    /// The settings that must not change, by name, if progress is to be kept.
    pub resume: Option<BTreeMap<String, String>>,
}

pub struct Summary {
    pub tally: Tally,
    /// The goals that the inputs' first boards were solved for, in words, each once.
    pub goals: Vec<String>,
}

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Summary, Diagnostic> {
    let mut destination = Destination::open(settings, context)?;
    let Settings { inputs, shard, read, .. } = settings;
    let mut ranges = input_ranges(inputs, *shard, read)?;
    destination.leave_out_finished_rows(&mut ranges);

    let mut goals = Vec::new();
    for (index, range) in ranges.into_iter().enumerate() {
        let mut input = range.open(read)?;
        if settings.needs_boards && input.is_empty() {
            return Err(Diagnostic::in_file(input.name(), CommandError::NoBoards));
        }
        goals.extend(describe_goal(&input, read).filter(|goal| !goals.contains(goal)));
        let results = ResultWriter::new(&settings.results, &input.layout.output_names())
            .map_err(|cause| Diagnostic::in_file(input.name(), cause))?
            .for_file(input.name());
        destination.begin_input(index, &mut input, range.row_ends.start, &results)?;
        if range.row_ends.is_empty() {
            continue;
        }

        let is_from_the_start = range.row_ends.start == 0;
        let hint = early_hint(context.solver, &input, read).filter(|_| is_from_the_start);
        if let Some(hint) = &hint {
            context.console.note(&Diagnostic::in_file(input.name(), hint.clone()));
        }
        let output = SolveOutput::new(context.solver, &results, settings);
        let tally =
            solve_rows(context, &mut input, range.row_ends, read, &output, &mut destination)?;
        if is_from_the_start && hint.is_none() {
            hint_at_another_goal(&input, &tally, settings, context);
        }
        destination.end_input(tally);
    }
    Ok(Summary { tally: destination.finish()?, goals })
}

fn hint_at_another_goal(input: &Input, tally: &Tally, settings: &Settings, context: &Context<'_>) {
    let all_unsolvable =
        tally.unsolvable >= TOO_MANY_FOR_CHANCE && tally.unsolvable + tally.invalid == tally.rows();
    if let Some(hint) =
        goal_hint(context.solver, input, &settings.read, &tally.first, all_unsolvable)
    {
        context.console.note(&Diagnostic::in_file(input.name(), hint));
    }
}

/// Turns solved rows into output bytes.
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
        let row_start = out.len();
        self.results.rows.write_fields(&row.fields, out)?;
        if self.results.has_steps() {
            self.results.write_steps(&row.board, &row.goal, outcome, row_start, out);
        } else {
            self.results.write_towards(&row.board, &row.goal, outcome, out);
        }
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
        if self.results.has_steps() { None } else { self.texts.block_writer(template, row, bytes) }
    }

    fn add_block(&self, writer: &BlockWriter, block: &Block<'_>, out: &mut Vec<u8>) -> usize {
        self.texts.write_block(writer, block, out)
    }
}

/// Returns as much of a malformed row as any output can hold: its known columns, as valid UTF-8.
fn salvaged(fields: &Fields) -> Fields {
    let mut salvaged = Fields::default();
    for field in fields.iter().take(fields.len() - fields.extra_keys.len()) {
        salvaged.push(String::from_utf8_lossy(field).as_bytes(), None);
    }
    salvaged
}

/// Where the rows of all inputs go.
struct Destination {
    target: Target,
    header: Header,
    framing: Framing,
    /// True for a JSON array, whose commas depend on whether another shard or run has written rows
    /// before ours.
    is_array: bool,
    /// True if this run ends the output, as only the last shard does.
    writes_footer: bool,
    /// False for a later shard or a resumed run, which only checks the header.
    writes_header: bool,
    /// The index of the input whose rows are coming.
    input: usize,
    /// The tally of the rows before that input's, and of any that an interrupted run wrote.
    total: Tally,
}

enum Target {
    Plain(Output),
    Resumable(Box<Resumable>),
}

impl Destination {
    fn open(settings: &Settings, context: &Context<'_>) -> Result<Destination, Diagnostic> {
        let mut writes_header = settings.shard.is_none_or(|shard| shard.number == 1);
        let mut total = Tally::default();
        let target = if let Some(flags) = &settings.resume {
            if !settings.inputs.boards.is_empty() {
                return Err(Diagnostic::general(CommandError::ResumeOfArgument));
            }
            let resumable =
                Resumable::open(settings.output.as_deref(), &settings.inputs.paths, flags)?;
            writes_header &= resumable.reached().is_none();
            total = resumable.tally().clone();
            Target::Resumable(Box::new(resumable))
        } else {
            let output = Output::create(settings.output.as_deref())?;
            for input in &settings.inputs.paths {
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
    fn leave_out_finished_rows(&self, ranges: &mut [InputRange]) {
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

    /// Starts an input, whose rows that end before `first_row_end` will not come.
    fn begin_input(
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
        let header = self.header.add_input(input, results.rows.header())?;
        self.write_header(&header)
    }

    fn end_input(&mut self, mut tally: Tally) {
        self.total.absorb(&mut tally);
    }

    /// Completes the output, and returns the tally of all its rows.
    fn finish(mut self) -> Result<Tally, Diagnostic> {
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
            Target::Plain(output) => output.write(bytes),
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
            let reached = InputPosition { input: self.input, offset };
            resumable.record_progress(reached, self.total.followed_by(origin.tally))?;
        }
        Ok(())
    }
}

/// The one header that all inputs share.
#[derive(Default)]
struct Header {
    first: Option<FirstInput>,
    /// An empty input's header, which is written only if no other input follows.
    unwritten: Vec<u8>,
}

/// The first input that has columns of its own.
struct FirstInput {
    file: String,
    names: Vec<Vec<u8>>,
}

impl Header {
    /// Checks that this input's columns are those of the others, and returns what to write before
    /// its rows.
    fn add_input(&mut self, input: &Input, header: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        let names = input.layout.output_names();
        match &self.first {
            None if input.is_empty() => self.unwritten = header,
            None => {
                self.first = Some(FirstInput { file: input.name().to_owned(), names });
                self.unwritten.clear();
                return Ok(header);
            }
            Some(first) if first.names != names && !input.is_empty() => {
                let cause = CommandError::ColumnsDiffer {
                    found: text::excerpt(&names.join(&b',')),
                    expected: text::excerpt(&first.names.join(&b',')),
                    first_file: first.file.clone(),
                };
                return Err(Diagnostic::in_file(input.name(), cause));
            }
            Some(_) => {}
        }
        Ok(Vec::new())
    }
}
