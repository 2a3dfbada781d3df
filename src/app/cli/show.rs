//! `tilebatch show`: its flags, and the caption and the files of its drawing.

use std::path::PathBuf;

use clap::Args;

use super::exit::Finish;
use super::flags::{ApproximateFlags, BoardFlags, NotationFlag, RunFlags, SearchFlags};
use super::terminal;
use crate::app::commands::show;
use crate::app::commands::show::{PathKind, ShownPath};
use crate::app::diagnostic::Message;
use crate::app::io::Output;
use crate::app::write::Filmstrip;
use crate::puzzle::board::Notation;
use crate::puzzle::engine::Status;
use crate::syntax::text::counted;
use crate::verdict::{Reason, Verdict};

const EXAMPLES: &str = "\
Examples:
  tilebatch show '2 3 4 1 5 x 7 6 8'
  tilebatch show 123456078 --path rr --svg path.svg";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// The board, in any spelling; put -- before one that starts with a dash
    #[arg(required = true, allow_negative_numbers = true)]
    board: Vec<String>,
    /// Draw these moves in place of the solution
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["approximate", "effort"])]
    path: Option<String>,
    /// Write the drawing to this file as SVG
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the text here
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardFlags,
    #[command(flatten)]
    paths: NotationFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    approximate: ApproximateFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> anyhow::Result<Finish> {
    let settings = show::Settings {
        board: flags.board.join(" "),
        path: flags.path,
        approximate: flags.approximate.level(),
        notation: flags.paths.notation,
        read: flags.boards.options()?,
    };
    let search = flags.approximate.applied_to(flags.search);
    let shown = run.with_context(&search, |context| show::run(&settings, context))?;
    let finish = Finish::well_if(match &shown.kind {
        PathKind::Optimal(status) => !matches!(status, Status::Limit { .. }),
        PathKind::Approximate { .. } => true,
        PathKind::Given(ruling) => {
            matches!(ruling.verdict, Verdict::Ok | Verdict::Longer | Verdict::Unknown)
        }
    });
    let notation = settings.notation;
    let caption = caption(&shown, notation);
    let strip = Filmstrip { start: shown.board, moves: shown.moves, notation, caption };
    if let Some(path) = &flags.svg {
        Output::write_file(Some(path), strip.svg().as_bytes())?;
    }
    if flags.svg.is_none() || flags.output.is_some() {
        let text = match terminal::width_of_stdout() {
            Some(width) if flags.output.is_none() => strip.text(width, terminal::wants_colour()),
            _ => strip.text(terminal::USUAL_WIDTH, false),
        };
        Output::write_file(flags.output.as_deref(), text.as_bytes())?;
    }
    Ok(finish)
}

fn caption(shown: &ShownPath, notation: Notation) -> String {
    let count = counted(shown.moves.len() as u64, "move");
    let path = || {
        let mut path = Vec::new();
        notation.write_path(&shown.board, &shown.moves, &mut path);
        path.escape_ascii().to_string()
    };
    match &shown.kind {
        PathKind::Optimal(Status::Solved(0)) => "0 moves: this is the goal".to_owned(),
        PathKind::Optimal(Status::Solved(_)) => format!("{count}: {}", path()),
        PathKind::Approximate { bound } => {
            format!("{count} (approximate; it takes at least {bound}): {}", path())
        }
        PathKind::Optimal(Status::Unsolvable) => "unsolvable: no moves lead to the goal".to_owned(),
        &PathKind::Optimal(Status::Limit { bound }) => Reason::Unproven { bound }.message(),
        PathKind::Given(ruling) => match ruling.verdict {
            Verdict::Ok => format!("{count} to the goal, which is optimal"),
            Verdict::Longer => format!("{count} to the goal, {}", ruling.message()),
            Verdict::Unknown => format!("{count} to the goal"),
            verdict => format!("{verdict}: {}", ruling.message()),
        },
    }
}
