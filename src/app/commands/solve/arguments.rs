//! Boards that are given in place of a file's name.

use std::path::Path;

use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, Source, is_standard_stream};
use crate::app::read::{HeaderChoice, Input, InputKind, ReadOptions};
use crate::syntax::cells::{CellsError, parse_board};
use crate::syntax::text;

/// The name that messages and the column of files give such a board.
const NAME: &str = "<argument>";

/// Whether an argument names no file and reads as a board. One that comes close is an error.
pub fn is_board(argument: &Path, options: &ReadOptions) -> Result<bool, Diagnostic> {
    if is_standard_stream(argument) {
        return Ok(false);
    }
    let (Err(missing), Some(text)) = (argument.symlink_metadata(), argument.to_str()) else {
        return Ok(false);
    };
    match read(text, options) {
        Ok(()) => Ok(true),
        Err(cause) if resembles_board(text) => {
            let file = Box::new(FileCause::from(missing));
            Err(Diagnostic::at_path(argument, RunError::NeitherFileNorBoard { file, cause }))
        }
        Err(_) => Ok(false),
    }
}

/// The board that the arguments make together, if its quotes were left off.
pub fn unquoted_board(arguments: &[impl AsRef<Path>], options: &ReadOptions) -> Option<String> {
    let mut cells = Vec::new();
    for argument in arguments {
        let argument = argument.as_ref();
        if argument.symlink_metadata().is_ok() {
            return None;
        }
        cells.push(argument.to_str()?);
    }
    let board = cells.join(" ");
    if cells.len() > 1 && read(&board, options).is_ok() { Some(board) } else { None }
}

fn read(text: &str, options: &ReadOptions) -> Result<(), CellsError> {
    let size = options.size.or(options.goal_shape());
    parse_board(text.as_bytes(), size, options.blank.as_deref()).map(drop)
}

fn resembles_board(text: &str) -> bool {
    let letters = text.chars().filter(|character| character.is_alphabetic()).count();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, end)| {
        end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric)
    });
    text::distinct_digits(text.as_bytes()) >= 3 && digits > 2 * letters && !has_extension
}

/// The boards as a table of one column, in which each stays one record whatever its spelling.
pub fn table(boards: &[&Path]) -> Vec<u8> {
    let mut table = String::new();
    for board in boards {
        table += &format!("\"{}\"\n", board.to_string_lossy().replace('"', "\"\""));
    }
    table.into_bytes()
}

/// Opens what `table` has made. What the user has said about the layout of files does not apply.
pub fn open(table: &[u8], options: &ReadOptions) -> Result<Input, Diagnostic> {
    let options = ReadOptions {
        kind: InputKind::Csv,
        delimiter: Some(b','),
        headers: HeaderChoice::Absent,
        select: None,
        goal_column: None,
        ..options.clone()
    };
    Ok(Input::detect(Source::from_bytes(NAME, table.to_vec())?, &options)?)
}
