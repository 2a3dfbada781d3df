//! `tilebatch generate`: seeded boards with their answers.

mod cases;
mod rows;
mod settings;
mod style;

pub use settings::{CaseLayout, Cases, Settings};
pub use style::BoardStyle;

use crate::app::diagnostic::Diagnostic;
use crate::app::pipeline::Context;

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<(), Diagnostic> {
    context.start_threads()?;
    match &settings.cases {
        Some(cases) => cases::write(settings, cases, context),
        None => rows::write(settings, context),
    }
}
