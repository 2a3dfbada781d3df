//! Detection for an input whose writer waits for each answer: a person, or a program over a pipe.

use super::detect::{Detection, Sample, detect};
use super::error::RowError;
use super::options::ReadOptions;
use super::records::{Ending, MAX_RECORD};
use crate::app::io::{FileCause, ReadBuffer};
use crate::syntax::cells::parse_board;
use crate::syntax::text;

const READ_SIZE: usize = 4096;
/// The layout is settled after this many lines, even if they show no board.
const MOST_LINES: usize = 400;

pub type Detected = Result<Detection, RowError>;

/// Takes one line after another, until they hold a whole board. Lines that have arrived beyond it
/// are left out, so that the result does not depend on how the input was cut up.
pub fn detect_line_by_line(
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

/// With a cell on each line, the first four of a larger board may well read as a 2x2.
fn is_four_lone_cells(detection: &Detection, sample: &Sample<'_>) -> bool {
    let lines: Vec<&[u8]> = sample.bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let Some(last_four) = lines.last_chunk::<4>() else { return false };
    let body = &sample.bytes[detection.layout.body.offset as usize..];
    detection.layout.size.is_none()
        && text::count_line_ends(body) <= 4
        && last_four.iter().all(|line| line.trim_ascii().len() == 1)
}

/// Whether the last line has a board too short to rule out a grid, in a form that no grid's row has.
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
