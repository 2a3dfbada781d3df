//! The inputs of a run, which are files or boards given in place of a file's name, and the rows
//! that a shard takes from each.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, Source, input_files, is_standard_stream, open_raw};
use crate::app::pipeline::ALL_ROWS;
use crate::app::read::{Input, ReadOptions};
use crate::syntax::cells::{CellsError, parse_board};
use crate::syntax::text;

/// The name that messages and the column of files give a board that is an argument.
const ARGUMENT_NAME: &str = "<argument>";

/// An input, and the rows to take from it.
pub struct InputRange {
    origin: Origin,
    /// The range of the decoded text within which a row must end to be taken.
    pub row_ends: Range<u64>,
}

enum Origin {
    File(InputFile),
    /// A table of the boards that were given as arguments.
    Arguments(Vec<u8>),
}

struct InputFile {
    path: PathBuf,
    /// A pipe's content, if it must be read twice.
    copy: Option<File>,
    /// The length by which the shards were cut, or 0.
    measured_len: u64,
}

/// One of several contiguous parts of the inputs, which are equal in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// The shard's number, from 1.
    pub number: u64,
    pub of: u64,
}

/// The inputs of a run, with each folder's files in its place.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    /// The indices of those that name no file, and are boards themselves.
    pub boards: BTreeSet<usize>,
}

impl Inputs {
    /// `output` is left out of any folder, since an earlier run may have written it there.
    pub fn of(
        arguments: &[PathBuf],
        output: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Inputs, Diagnostic> {
        if let Some(board) = unquoted_board(arguments, options) {
            return Ok(Inputs { paths: vec![board.into()], boards: BTreeSet::from([0]) });
        }
        let mut inputs = Inputs::default();
        for argument in arguments {
            if is_board(argument, options)? {
                inputs.boards.insert(inputs.paths.len());
                inputs.paths.push(argument.clone());
            } else {
                inputs.paths.extend(input_files(argument, output)?);
            }
        }
        Ok(inputs)
    }
}

/// True if these arguments begin with a file, a folder, `-` or what is meant as a board.
pub fn begin_with_input(arguments: &[PathBuf], options: &ReadOptions) -> bool {
    arguments.first().is_some_and(|first| {
        is_standard_stream(first)
            || first.symlink_metadata().is_ok()
            || unquoted_board(arguments, options).is_some()
            || is_board(first, options).unwrap_or(true)
    })
}

/// Returns a range for each input: all its rows, or those that belong to the shard.
pub fn input_ranges(
    inputs: &Inputs,
    shard: Option<Shard>,
    options: &ReadOptions,
) -> Result<Vec<InputRange>, Diagnostic> {
    let mut origins = origins(&inputs.paths, &inputs.boards, options.pairs);
    let mut row_ends = vec![ALL_ROWS; origins.len()];
    if let Some(shard) = shard {
        let mut lens = Vec::new();
        for origin in &mut origins {
            lens.push(match origin {
                Origin::File(file) => file.measure(options)?,
                Origin::Arguments(table) => table.len() as u64,
            });
        }
        row_ends = shard.row_ends(&lens);
    }
    let ranges = origins.into_iter().zip(row_ends);
    Ok(ranges.map(|(origin, row_ends)| InputRange { origin, row_ends }).collect())
}

impl Shard {
    /// Returns, for inputs of these lengths, the range in which this shard's rows of each end.
    fn row_ends(self, lens: &[u64]) -> Vec<Range<u64>> {
        let total = u128::from(lens.iter().sum::<u64>());
        // A row that ends on a border belongs to the shard before it.
        let border_after =
            |shards: u64| (total * u128::from(shards) / u128::from(self.of)) as u64 + 1;
        let mut ranges = Vec::new();
        let mut before = 0;
        for len in lens {
            // Some files, such as those under /proc, are longer than they say.
            let within_input = |border: u64| {
                if border > before + len { u64::MAX } else { border.saturating_sub(before) }
            };
            let start =
                if self.number == 1 { 0 } else { within_input(border_after(self.number - 1)) };
            ranges.push(start..within_input(border_after(self.number)));
            before += len;
        }
        ranges
    }
}

/// Makes each argument an input of its own, except that in `pairs` a board stays with its goal.
fn origins(inputs: &[PathBuf], boards: &BTreeSet<usize>, pairs: bool) -> Vec<Origin> {
    let mut origins = Vec::new();
    let is_board = |index: usize| boards.contains(&index);
    let mut inputs = inputs.iter().enumerate().peekable();
    while let Some((index, path)) = inputs.next() {
        if !is_board(index) {
            origins.push(Origin::File(InputFile {
                path: path.clone(),
                copy: None,
                measured_len: 0,
            }));
            continue;
        }
        let mut boards: Vec<&Path> = vec![path];
        if let Some((_, goal)) = inputs.next_if(|&(next, _)| pairs && is_board(next)) {
            boards.push(goal);
        }
        origins.push(Origin::Arguments(arguments_as_table(&boards)));
    }
    origins
}

impl InputRange {
    pub fn open(&self, options: &ReadOptions) -> Result<Input, Diagnostic> {
        match &self.origin {
            Origin::File(file) => Input::detect(file.open(options)?, options),
            Origin::Arguments(table) => Input::detect(
                Source::from_bytes(ARGUMENT_NAME, table.clone())?,
                &options.for_own_table(),
            ),
        }
    }
}

impl InputFile {
    fn open(&self, options: &ReadOptions) -> Result<Source, Diagnostic> {
        let source = match &self.copy {
            None => Source::open(&self.path, options.for_boards())?,
            Some(copy) => {
                let mut copy = copy.try_clone().map_err(|error| self.error(error))?;
                copy.rewind().map_err(|error| self.error(error))?;
                Source::from_file(&self.path, copy, options.for_boards())?
            }
        };
        if source.len.is_some_and(|len| len < self.measured_len) {
            return Err(Diagnostic::at_path(&self.path, FileCause::Shrank));
        }
        Ok(source)
    }

    /// The length of the decoded text.
    fn measure(&mut self, options: &ReadOptions) -> Result<u64, Diagnostic> {
        let is_pipe = is_standard_stream(&self.path)
            || self.path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir());
        if is_pipe {
            self.copy = Some(self.copy_to_a_file().map_err(|error| self.error(error))?);
        }
        let mut source = self.open(options)?;
        self.measured_len = match source.len {
            Some(len) => len,
            None => io::copy(&mut source, &mut io::sink()).map_err(|error| self.error(error))?,
        };
        Ok(self.measured_len)
    }

    fn copy_to_a_file(&self) -> io::Result<File> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut open_raw(&self.path)?, &mut copy)?;
        Ok(copy)
    }

    fn error(&self, error: io::Error) -> Diagnostic {
        Diagnostic::at_path(&self.path, error)
    }
}

/// True if an argument names no file and reads as a board. One that comes close is an error.
fn is_board(argument: &Path, options: &ReadOptions) -> Result<bool, Diagnostic> {
    if is_standard_stream(argument) {
        return Ok(false);
    }
    let (Err(missing), Some(text)) = (argument.symlink_metadata(), argument.to_str()) else {
        return Ok(false);
    };
    match check_board(text, options) {
        Ok(()) => Ok(true),
        Err(cause) if resembles_board(text) => {
            let file = Box::new(FileCause::from(missing));
            Err(Diagnostic::at_path(argument, CommandError::NeitherFileNorBoard { file, cause }))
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
    if cells.len() > 1 && check_board(&board, options).is_ok() { Some(board) } else { None }
}

fn check_board(text: &str, options: &ReadOptions) -> Result<(), CellsError> {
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
fn arguments_as_table(boards: &[&Path]) -> Vec<u8> {
    let mut table = String::new();
    for board in boards {
        table += &format!("\"{}\"\n", board.to_string_lossy().replace('"', "\"\""));
    }
    table.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_that_ends_on_a_border_belongs_to_the_shard_before_it() {
        let row_ends = |number| Shard { number, of: 2 }.row_ends(&[30, 70]);
        assert_eq!(row_ends(1), [ALL_ROWS, 0..21]);
        assert_eq!(row_ends(2), [u64::MAX..u64::MAX, 21..u64::MAX]);
    }

    #[test]
    fn shards_take_every_row_once_in_order_and_in_equal_parts() {
        for lens in [&[1][..], &[10], &[0, 7, 0], &[5, 5, 5], &[1, 30, 2], &[0, 0]] {
            // A row ends at every byte.
            let rows: Vec<(usize, u64)> = (0..lens.len())
                .flat_map(|input| (1..=lens[input]).map(move |end| (input, end)))
                .collect();
            for of in 1..=40 {
                let mut taken = Vec::new();
                for number in 1..=of {
                    let ranges = Shard { number, of }.row_ends(lens);
                    let before = taken.len();
                    taken.extend(rows.iter().copied().filter(|row| ranges[row.0].contains(&row.1)));
                    let fair = rows.len() / of as usize;
                    assert!((fair..=fair + 1).contains(&(taken.len() - before)));
                }
                assert_eq!(taken, rows, "{lens:?} in {of}");
            }
        }
    }

    #[test]
    fn rows_beyond_the_stated_length_go_to_one_shard() {
        let takes_it = |&number: &u64| Shard { number, of: 5 }.row_ends(&[4, 6])[0].contains(&99);
        assert_eq!((1..=5).filter(takes_it).collect::<Vec<_>>(), [2]);
    }

    #[test]
    fn huge_inputs_and_counts_do_not_overflow() {
        let ranges = Shard { number: 1 << 39, of: 1 << 40 }.row_ends(&[1 << 60]);
        assert_eq!(ranges[0], (1 << 59) - (1 << 20) + 1..(1 << 59) + 1);
    }
}
