//! Which rows of the inputs a run takes.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::arguments;
use super::settings::Settings;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, Source, is_standard_stream, open_raw};
use crate::app::pipeline::ALL_ROWS;
use crate::app::read::{Input, ReadOptions};

/// An input, and the rows to take from it.
pub struct InputRange {
    origin: Origin,
    /// A row is taken if it ends within this range of the decoded text.
    pub row_ends: Range<u64>,
}

enum Origin {
    File(InputFile),
    /// It holds boards that were given as arguments, as a table.
    Arguments(Vec<u8>),
}

struct InputFile {
    path: PathBuf,
    /// A pipe's content, if it must be read twice.
    copy: Option<File>,
    /// The length by which the shards were cut, or 0.
    measured_len: u64,
}

/// A range for each input: all its rows, or those that belong to the shard.
pub fn input_ranges(settings: &Settings) -> Result<Vec<InputRange>, Diagnostic> {
    let whole = |origin| InputRange { origin, row_ends: ALL_ROWS };
    let mut ranges: Vec<InputRange> = origins(settings).into_iter().map(whole).collect();
    let Some(shard) = settings.shard else { return Ok(ranges) };

    let mut lens = Vec::new();
    for range in &mut ranges {
        lens.push(match &mut range.origin {
            Origin::File(file) => file.measure(&settings.read)?,
            Origin::Arguments(table) => table.len() as u64,
        });
    }
    let total = u128::from(lens.iter().sum::<u64>());
    // A row that ends on a border belongs to the shard before it.
    let border_after = |shards: u64| (total * u128::from(shards) / u128::from(shard.of)) as u64 + 1;
    let mut before = 0;
    for (range, len) in ranges.iter_mut().zip(lens) {
        // Some files, such as those under /proc, are longer than they say.
        let within_input = |border: u64| {
            if border > before + len { u64::MAX } else { border.saturating_sub(before) }
        };
        let start =
            if shard.number == 1 { 0 } else { within_input(border_after(shard.number - 1)) };
        range.row_ends = start..within_input(border_after(shard.number));
        before += len;
    }
    Ok(ranges)
}

/// Each argument is an input of its own, except that a board stays with its goal.
fn origins(settings: &Settings) -> Vec<Origin> {
    let mut origins = Vec::new();
    let is_board = |index: usize| settings.board_arguments.contains(&index);
    let mut inputs = settings.inputs.iter().enumerate().peekable();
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
        if let Some((_, goal)) = inputs.next_if(|&(next, _)| settings.read.pairs && is_board(next))
        {
            boards.push(goal);
        }
        origins.push(Origin::Arguments(arguments::table(&boards)));
    }
    origins
}

impl InputRange {
    pub fn open(&self, options: &ReadOptions) -> Result<Input, Diagnostic> {
        match &self.origin {
            Origin::File(file) => Ok(Input::detect(file.open(options)?, options)?),
            Origin::Arguments(table) => arguments::open(table, options),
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
