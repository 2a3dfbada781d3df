//! An open input of boards whose layout has been detected.

use std::path::Path;

use super::detect::{Detection, LayoutNote, Sample, detect};
use super::error::RowError;
use super::file_error::placed;
use super::interactive::{Detected, detect_line_by_line};
use super::layout::Layout;
use super::options::{InputKind, ReadOptions};
use super::records::{Cursor, Ending, Fields, MAX_RECORD};
use super::whole_json::{JsonLines, MAX_WHOLE_JSON, as_json_lines, may_be_whole_json};
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{
    BinaryKind, FileCause, ReadBuffer, SheetChoice, SheetRows, Source, SourceOptions, looks_binary,
};
use crate::syntax::text;

/// Detection looks at this many bytes first.
const SMALL_SAMPLE: usize = 64 << 10;
/// This many bytes hold two records of the greatest length and the gaps around them. Detection
/// reads them if the small sample shows no board, and no reader waits longer for a row to end.
pub const MAX_UNFINISHED: usize = 2 * MAX_RECORD + 4096;

pub struct Input {
    /// Its unread bytes start with the first row.
    pub buffer: ReadBuffer,
    pub layout: Layout,
    /// What detection had to guess.
    pub notes: Vec<LayoutNote>,
    /// It turns the numbers of lines into those that the user sees.
    pub sheet_rows: SheetRows,
    /// A copy of the rows that detection read, which stays when the buffer moves on.
    first_rows: Vec<u8>,
    first_rows_ending: Ending,
}

impl ReadOptions {
    /// How to open an input of boards.
    pub fn for_boards(&self) -> SourceOptions<'_> {
        SourceOptions {
            encoding: self.encoding,
            sheet: SheetChoice { name: self.sheet.as_deref(), judge: Some(self) },
            line_buffered: self.line_buffered,
        }
    }
}

impl Input {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Input, Diagnostic> {
        Input::detect(Source::open(path, options.for_boards())?, options)
    }

    pub fn detect(mut source: Source, options: &ReadOptions) -> Result<Input, Diagnostic> {
        // A delimiter is meant for text files, and a sheet has its own.
        let for_sheet;
        let mut options = options;
        if source.sheet_rows.is_some() {
            for_sheet = ReadOptions { delimiter: None, ..options.clone() };
            options = &for_sheet;
        }
        let sheet_rows = source.sheet_rows.take().unwrap_or_default();
        let mut buffer = ReadBuffer::new(source);
        let sampled = if buffer.source.is_interactive {
            detect_line_by_line(&mut buffer, options)
        } else {
            detect_in_samples(&mut buffer, options)
        };
        let name = &buffer.source.name;
        let detection = sampled.map_err(|cause| {
            Diagnostic::at_line(name, text::count_line_ends(buffer.unread()) + 1, cause)
        })?;
        if !has_found_boards(&detection) && looks_binary(buffer.unread()) {
            return Err(Diagnostic::in_file(name, FileCause::Binary(BinaryKind::Unknown)));
        }
        let Detection { layout, notes, .. } =
            detection.map_err(|error| placed(error, name, &sheet_rows))?;
        buffer.consume(layout.body.offset as usize);
        let first_rows = buffer.unread().to_vec();
        let first_rows_ending = ending_of(&buffer, Ending::Open);
        Ok(Input { buffer, layout, notes, sheet_rows, first_rows, first_rows_ending })
    }

    /// Opens a short input's rows once more, without detecting their layout again.
    pub fn reopen(&self) -> Option<Input> {
        if !self.is_short() {
            return None;
        }
        let mut buffer = ReadBuffer::new(Source::from_text(self.name(), self.first_rows.clone()));
        buffer.fill(self.first_rows.len() + 1).ok()?;
        Some(Input {
            buffer,
            layout: self.layout.clone(),
            notes: self.notes.clone(),
            sheet_rows: self.sheet_rows.clone(),
            first_rows: self.first_rows.clone(),
            first_rows_ending: self.first_rows_ending,
        })
    }

    pub fn name(&self) -> &str {
        &self.buffer.source.name
    }

    /// A cursor over the rows that detection read.
    pub fn first_rows(&self) -> Cursor<'_> {
        Cursor::new(&self.first_rows, self.first_rows_ending)
    }

    /// Whether detection read the input to its end.
    pub fn is_short(&self) -> bool {
        self.first_rows_ending == Ending::Input
    }

    /// Whether the input has neither rows nor a header.
    pub fn is_empty(&self) -> bool {
        self.is_short() && self.first_rows.trim_ascii().is_empty() && !self.layout.has_header
    }

    /// Whether a row ends before this offset. It must be asked before any row is taken.
    pub fn has_row_before(&mut self, offset: u64) -> Result<bool, Diagnostic> {
        let mut fields = Fields::default();
        loop {
            let mut cursor =
                Cursor::new(self.buffer.unread(), ending_of(&self.buffer, Ending::Open));
            let start = self.layout.body.offset;
            match self.layout.skip_row(&mut cursor, &mut fields) {
                Ok(found) => return Ok(found && start + (cursor.at as u64) < offset),
                Err(_) if start + cursor.bytes.len() as u64 >= offset => return Ok(false),
                Err(_) => {}
            }
            let refilled = self.buffer.refill(SMALL_SAMPLE);
            refilled.map_err(|cause| Diagnostic::in_file(self.name(), cause))?;
        }
    }

    /// The number of rows, if detection read them all.
    pub fn known_rows(&self) -> Option<u64> {
        if !self.is_short() {
            return None;
        }
        let mut cursor = self.first_rows();
        let mut fields = Fields::default();
        let mut rows = 0;
        while let Ok(true) = self.layout.skip_row(&mut cursor, &mut fields) {
            rows += 1;
        }
        Some(rows)
    }
}

fn has_found_boards(detected: &Detected) -> bool {
    detected.as_ref().is_ok_and(|detection| detection.found_boards)
}

/// What follows the unread bytes: nothing if the source has ended, and else `otherwise`.
fn ending_of(buffer: &ReadBuffer, otherwise: Ending) -> Ending {
    if buffer.has_ended() { Ending::Input } else { otherwise }
}

fn detect_in_unread(buffer: &ReadBuffer, if_cut_short: Ending, options: &ReadOptions) -> Detected {
    detect(&Sample { bytes: buffer.unread(), ending: ending_of(buffer, if_cut_short), options })
}

fn detect_in_samples(
    buffer: &mut ReadBuffer,
    options: &ReadOptions,
) -> Result<Detected, FileCause> {
    buffer.fill(SMALL_SAMPLE)?;
    let mut options = options.clone();
    if matches!(options.kind, InputKind::Auto | InputKind::Json)
        && read_whole_json(buffer, &options)?
    {
        match as_json_lines(buffer.unread(), &options) {
            Ok(Some(JsonLines { text, options: for_lines })) => {
                *buffer = ReadBuffer::new(Source::from_text(&buffer.source.name, text));
                buffer.fill(SMALL_SAMPLE)?;
                options = for_lines;
            }
            Ok(None) => {}
            Err(cause) => return Ok(Err(RowError::fatal(1, cause))),
        }
    }
    let detected = detect_in_unread(buffer, Ending::Open, &options);
    if detected.is_err() || has_found_boards(&detected) || buffer.has_ended() {
        return Ok(detected);
    }
    buffer.fill(MAX_UNFINISHED)?;
    Ok(detect_in_unread(buffer, Ending::Boundary, &options))
}

/// Reads on while the input may be one JSON object with rows inside, and tells whether it has ended so.
fn read_whole_json(buffer: &mut ReadBuffer, options: &ReadOptions) -> Result<bool, FileCause> {
    while may_be_whole_json(buffer.unread(), options) {
        let len = buffer.unread().len();
        if buffer.has_ended() || len >= MAX_WHOLE_JSON {
            return Ok(buffer.has_ended());
        }
        buffer.fill((4 * len).min(MAX_WHOLE_JSON))?;
    }
    Ok(false)
}
