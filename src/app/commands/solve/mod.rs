//! `tilebatch solve`: one output row for each board.

mod arguments;
mod destination;
mod header;
mod output;
mod resume;
mod settings;
mod shard;

pub use arguments::{is_board, unquoted_board};
pub use output::SolveOutput;
pub use settings::{Settings, Shard};

use crate::app::diagnostic::Diagnostic;
use crate::app::grading::judging::goal_hint;
use crate::app::pipeline::{Context, Tally, solve_rows};
use crate::app::read::Input;
use crate::app::write::ResultWriter;
use destination::Destination;

/// Random boards are all unsolvable by chance less than once in 250 files of this many.
const TOO_MANY_FOR_CHANCE: u64 = 8;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<Tally, Diagnostic> {
    let mut destination = Destination::open(settings, context)?;
    let mut ranges = shard::input_ranges(settings)?;
    destination.leave_out_finished_rows(&mut ranges);

    for (index, range) in ranges.into_iter().enumerate() {
        let mut input = range.open(&settings.read)?;
        let results = ResultWriter::new(&settings.results, &input.layout.output_names())
            .map_err(|cause| Diagnostic::in_file(input.name(), cause))?
            .for_file(input.name());
        destination.begin_input(index, &mut input, range.row_ends.start, &results)?;
        if range.row_ends.is_empty() {
            continue;
        }

        let is_from_the_start = range.row_ends.start == 0;
        let output = SolveOutput::new(context.solver, &results, settings);
        let tally = solve_rows(
            context,
            &mut input,
            range.row_ends,
            &settings.read,
            &output,
            &mut destination,
        )?;
        if is_from_the_start {
            hint_at_another_goal(&input, &tally, settings, context);
        }
        destination.end_input(tally);
    }
    destination.finish()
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
