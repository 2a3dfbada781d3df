//! The output's format, where no flag gives it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::bail;

use crate::app::diagnostic::display_name;
use crate::app::io::is_standard_stream;
use crate::app::write::OutputKind;

/// The format that the output's extension names.
pub fn by_extension(output: Option<&Path>) -> anyhow::Result<OutputKind> {
    let Some(path) = output else { return Ok(OutputKind::default()) };
    match OutputKind::for_path(path) {
        Ok(kind) => Ok(kind),
        Err(error) => bail!(
            "-o {}: {error}; name it .csv, .tsv, .json or .jsonl, or pass --to csv to write CSV \
             under this name",
            display_name(path)
        ),
    }
}

/// True if the output goes to a terminal.
pub fn is_terminal(output: Option<&Path>) -> bool {
    output.is_none_or(is_standard_stream) && io::stdout().is_terminal()
}
