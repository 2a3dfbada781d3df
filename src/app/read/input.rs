//! Opens an input of boards, and decides which text detection sees: a sample of a file, the lines
//! typed so far, or a workbook's sheet.

use std::path::Path;

use super::detect::{Detection, Guess, LayoutNote, Sample, detect};
use super::error::{RowError, diagnostic_of};
use super::layout::Layout;
use super::options::{InputKind, ReadOptions};
use super::reader::{Row, RowReader};
use super::records::{Cursor, Ending, Fields, MAX_RECORD};
use super::whole_json::{JsonLines, MAX_WHOLE_JSON, as_json_lines, may_be_whole_json};
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{
    BinaryKind, FileCause, ReadBuffer, SheetChoice, SheetJudge, SheetRank, SheetRows, Source,
    SourceOptions, looks_binary,
};
use crate::syntax::cells::{CellsError, parse_board};
use crate::syntax::text;

/// Detection looks at this many bytes first.
const SMALL_SAMPLE: usize = 64 << 10;
/// The bytes that hold two records of the greatest length and the gaps around them. Detection
/// reads them if the small sample shows no board, and no reader waits longer for a row to end.
pub const MAX_UNFINISHED: usize = 2 * MAX_RECORD + 4096;

/// An open input of boards whose layout has been detected.
pub struct Input {
    /// The input, whose unread bytes start with the first row.
    pub buffer: ReadBuffer,
    pub layout: Layout,
    /// The guesses that detection had to make.
    pub notes: Vec<LayoutNote>,
    /// The map from the numbers of lines to those of a sheet's rows, which the user sees.
    pub sheet_rows: SheetRows,
    /// A copy of the rows that detection read, which stays when the buffer moves on.
    first_rows: Vec<u8>,
    first_rows_ending: Ending,
}

impl ReadOptions {
    /// Returns the options by which to open an input of boards.
    pub fn for_boards(&self) -> SourceOptions<'_> {
        SourceOptions {
            encoding: self.encoding,
            sheet: SheetChoice { name: self.sheet.as_deref(), judge: Some(self) },
            line_buffered: self.line_buffered,
            extract: self.extract.as_ref(),
        }
    }
}

impl Input {
    /// Opens a file and detects its layout.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Input, Diagnostic> {
        Input::detect(Source::open(path, options.for_boards())?, options)
    }

    /// Detects the layout of an open source, and moves to its first row.
    pub fn detect(mut source: Source, options: &ReadOptions) -> Result<Input, Diagnostic> {
        let options = &match (&options.extract, &source.sheet_rows) {
            (Some(_), _) => options.for_own_table(),
            // A delimiter is meant for text files, and a sheet has its own.
            (None, Some(_)) => ReadOptions { delimiter: None, ..options.clone() },
            (None, None) => options.clone(),
        };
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
        let Detection { layout, mut notes, .. } =
            detection.map_err(|error| diagnostic_of(error, name, &sheet_rows))?;
        if options.extract.is_some() && buffer.unread().is_empty() {
            notes.push(Guess::NothingExtracted.into());
        }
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

    /// Returns a cursor over the rows that detection read.
    pub fn first_rows(&self) -> Cursor<'_> {
        Cursor::new(&self.first_rows, self.first_rows_ending)
    }

    /// Returns the first row that is a board, with its goal.
    pub fn first_board(&self, options: &ReadOptions) -> Option<Row> {
        let mut reader = RowReader::new(&self.layout, options);
        let mut cursor = self.first_rows();
        while reader.next(&mut cursor)?.is_err() {}
        Some(reader.row)
    }

    /// True if detection read the input to its end.
    pub fn is_short(&self) -> bool {
        self.first_rows_ending == Ending::Input
    }

    /// True if the input has neither rows nor a header.
    pub fn is_empty(&self) -> bool {
        self.is_short() && self.first_rows.trim_ascii().is_empty() && !self.layout.has_header
    }

    /// True if a row ends before this offset. It must be asked before any row is taken.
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

    /// Returns the number of rows, if detection read them all.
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

/// Returns what follows the unread bytes: nothing if the source has ended, and else `otherwise`.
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
    if matches!(options.kind, InputKind::Auto | InputKind::Json)
        && read_whole_json(buffer, options)?
    {
        let mut notes = Vec::new();
        let lines = match as_json_lines(buffer.unread(), options, &mut notes) {
            Ok(lines) => lines,
            Err(cause) => return Ok(Err(RowError::fatal(1, cause))),
        };
        let is_rewritten = lines.is_some();
        let options = lines.map_or(options.clone(), |JsonLines { text, options }| {
            *buffer = ReadBuffer::new(Source::from_text(&buffer.source.name, text));
            options
        });
        return Ok(detect_in_text(buffer, &options)?.map(|mut detection| {
            detection.layout.is_whole_json = is_rewritten;
            detection.notes.extend(notes);
            detection
        }));
    }
    detect_in_text(buffer, options)
}

fn detect_in_text(buffer: &mut ReadBuffer, options: &ReadOptions) -> Result<Detected, FileCause> {
    buffer.fill(SMALL_SAMPLE)?;
    let detected = detect_in_unread(buffer, Ending::Open, options);
    if detected.is_err() || has_found_boards(&detected) || buffer.has_ended() {
        return Ok(detected);
    }
    buffer.fill(MAX_UNFINISHED)?;
    Ok(detect_in_unread(buffer, Ending::Boundary, options))
}

/// Reads on while the input may be one JSON object with rows inside, and returns whether it has
/// ended so.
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

const READ_SIZE: usize = 4096;
/// The layout is settled after this many lines, even if they show no board.
const MOST_LINES: usize = 400;

type Detected = Result<Detection, RowError>;

/// Detects the layout of an input whose writer waits for each answer: a person, or a program over a
/// pipe. Takes one line after another, until they hold a whole board. Lines that have arrived
/// beyond it are left out, so that the result does not depend on how the input was cut up.
fn detect_line_by_line(
    buffer: &mut ReadBuffer,
    options: &ReadOptions,
) -> Result<Detected, FileCause> {
    let mut len = 0;
    let mut lines = 0;
    loop {
        len = read_line_from(buffer, len)?;
        lines += 1;
        let is_all = buffer.has_ended() && len == buffer.unread().len();
        let ending = if is_all { Ending::Input } else { Ending::Boundary };
        let sample = Sample { bytes: &buffer.unread()[..len], ending, options };
        let detected = detect(&sample);
        if is_all || lines == MOST_LINES || len > MAX_RECORD || is_settled(&detected, &sample) {
            return Ok(detected);
        }
    }
}

/// Reads until the unread bytes hold a whole line from `start` on, and returns where it ends.
fn read_line_from(buffer: &mut ReadBuffer, start: usize) -> Result<usize, FileCause> {
    loop {
        let unread = buffer.unread();
        if let Some(len) = memchr::memchr(b'\n', &unread[start..]) {
            return Ok(start + len + 1);
        }
        if buffer.has_ended() || unread.len() > MAX_RECORD {
            return Ok(unread.len());
        }
        buffer.refill(READ_SIZE)?;
    }
}

/// True if more lines could not change what was detected.
fn is_settled(detected: &Detected, sample: &Sample<'_>) -> bool {
    let count = |byte: u8| memchr::memchr_iter(byte, sample.bytes).count();
    let mut lines = sample.bytes.split(|&byte| byte == b'\n');
    if count(b'{') > count(b'}') && lines.any(|line| line.trim_ascii() == b"{") {
        return false;
    }
    match detected {
        Ok(detection) if is_four_lone_cells(detection, sample) => false,
        Ok(detection) => detection.complete_as_typed || is_whole_small_board(detection, sample),
        // A title, or the start of a quoted cell, may make sense with the next line.
        Err(_) => count(b'"') % 2 == 0 && text::distinct_digits(sample.bytes) > 1,
    }
}

/// True if the board so far is four lines of one cell, which may be the start of a larger board.
fn is_four_lone_cells(detection: &Detection, sample: &Sample<'_>) -> bool {
    let lines: Vec<&[u8]> = sample.bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let Some(last_four) = lines.last_chunk::<4>() else { return false };
    let body = &sample.bytes[detection.layout.body.offset as usize..];
    detection.layout.size.is_none()
        && text::count_line_ends(body) <= 4
        && last_four.iter().all(|line| line.trim_ascii().len() == 1)
}

/// True if the last line has a board too short to rule out a grid, in a form that no grid's row
/// has.
fn is_whole_small_board(detection: &Detection, sample: &Sample<'_>) -> bool {
    let layout = &detection.layout;
    let body = text::trim(&sample.bytes[layout.body.offset as usize..]);
    if !detection.found_boards || layout.splitter.syntax.is_grid() || body.is_empty() {
        return false;
    }
    let is_record_of_table = layout.names.len() > 1 && layout.has_header;
    let is_json_object = layout.splitter.syntax.is_json() && body.ends_with(b"}");
    let is_one_word = body.iter().all(u8::is_ascii_alphanumeric);
    let shows_rows = body.contains(&b'/') || body.ends_with(b"]]");
    let is_board = || parse_board(body, None, sample.options.blank.as_deref()).is_ok();
    is_record_of_table || is_json_object || ((is_one_word || shows_rows) && is_board())
}

/// The rows by which a sheet is judged. So many outlast any damage at its top.
const JUDGED_ROWS: usize = 400;
/// The cells that a board needs to mark its sheet. A few numbers can make a smaller one by chance.
const FEWEST_CONVINCING_CELLS: usize = 4;

/// Tells a workbook's sheet of boards from its others.
impl SheetJudge for ReadOptions {
    fn rank(&self, table: &[u8]) -> SheetRank {
        let options = ReadOptions { delimiter: None, ..self.clone() };
        match detect(&Sample { bytes: table, ending: Ending::Boundary, options: &options }) {
            Ok(found) if reads_a_board(table, &found, self) => SheetRank::HoldsBoards,
            // A sheet that lacks the column which the user has named is not the one that is meant.
            Err(_) if self.select.is_some() => SheetRank::Filled,
            // Boards count even if it takes another flag to read them.
            _ if has_board_in_a_cell(table, self) => SheetRank::HoldsBoards,
            Ok(found) if found.found_boards => SheetRank::ResemblesBoards,
            _ => SheetRank::Filled,
        }
    }
}

fn reads_a_board(table: &[u8], found: &Detection, options: &ReadOptions) -> bool {
    let mut cursor = Cursor::new(&table[found.layout.body.offset as usize..], Ending::Boundary);
    let mut reader = RowReader::new(&found.layout, options);
    for _ in 0..JUDGED_ROWS {
        if let Some(Ok(())) = reader.next(&mut cursor)
            && reader.row.board.cells().len() >= FEWEST_CONVINCING_CELLS
        {
            return true;
        }
    }
    false
}

fn has_board_in_a_cell(table: &[u8], options: &ReadOptions) -> bool {
    let is_board = |cell: &[u8]| match parse_board(cell, None, options.blank.as_deref()) {
        Ok(board) => board.cells().len() > FEWEST_CONVINCING_CELLS,
        Err(CellsError::ShapeUnknown { cells }) => cells > FEWEST_CONVINCING_CELLS + 1,
        Err(_) => false,
    };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(table);
    reader.byte_records().take(JUDGED_ROWS).flatten().any(|row| row.iter().any(is_board))
}
