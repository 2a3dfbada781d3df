//! How a command ends: its exit code, and the message for an error.

use std::process::ExitCode;

use super::terminal;
use crate::app::diagnostic::Diagnostic;
use crate::app::read::RowCause;

/// The exit code for a usage, input or I/O error.
pub const FAILURE: u8 = 2;

/// How a run that finished came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    AllWell,
    /// An answer differs, a row has no answer, or a table is damaged.
    Flawed,
}

impl Finish {
    pub fn well_if(all_well: bool) -> Finish {
        if all_well { Finish::AllWell } else { Finish::Flawed }
    }
}

impl From<Finish> for ExitCode {
    fn from(finish: Finish) -> ExitCode {
        ExitCode::from(u8::from(finish == Finish::Flawed))
    }
}

/// Returns the words for an error that ends the run.
pub fn last_words(error: &Diagnostic) -> String {
    match error.what.get() {
        Some(RowCause::InProse(_)) => {
            format!("{error}; if it is only a remark, --keep-going marks it and goes on")
        }
        _ => error.to_string(),
    }
}

pub fn report(error: anyhow::Error) -> ExitCode {
    match error.downcast_ref::<Diagnostic>() {
        Some(error) if error.is_closed_pipe() => return ExitCode::SUCCESS,
        Some(error) => terminal::say(last_words(error)),
        // Any other error is about the command line itself.
        None => terminal::say(format_args!("tilebatch: {error:#}")),
    }
    ExitCode::from(FAILURE)
}
