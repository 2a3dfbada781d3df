//! The boards that an expression picks out of a text, as a table of one column.

use std::io::{self, Read};

use regex::bytes::Regex;

use super::workbook::{SheetRows, Table};
use crate::syntax::text;

/// The text is searched this many bytes at a time, so that only the matches stay in memory.
const READ_SIZE: u64 = 4 << 20;
/// The most bytes by which a match may reach into the text that has not been read yet.
const LONGEST_MATCH: usize = 64 << 10;
const LONGEST_CHAR: usize = 4;

/// Returns a line for each match that is not empty, with its first group if it has one.
pub fn extract(mut source: impl Read, pattern: &Regex) -> io::Result<Table> {
    let (mut bytes, mut lines_of_matches) = (Vec::new(), Vec::new());
    let mut window = Vec::new();
    // The search goes on at `at`, and the line ends before `counted` have been counted.
    let (mut at, mut counted, mut line) = (0, 0, 1);
    loop {
        let has_ended =
            (&mut source).take(READ_SIZE).read_to_end(&mut window)? < READ_SIZE as usize;
        let settled = if has_ended { window.len() } else { window.len() - LONGEST_MATCH };
        while at < settled
            && let Some(found) = pattern.captures_at(&window, at)
            && found.get_match().start() < settled
        {
            let whole = found.get_match();
            let board = found.iter().skip(1).flatten().next().unwrap_or(whole);
            at = whole.end().max(whole.start() + 1);
            if !board.as_bytes().trim_ascii().is_empty() {
                line += line_ends_between(&window, counted, board.start());
                counted = board.start();
                lines_of_matches.push(line);
                push_record(board.as_bytes(), &mut bytes);
            }
        }
        if has_ended {
            return Ok(Table { bytes, rows: SheetRows::standing_for(lines_of_matches) });
        }
        // The character before the next match stays, since `^` and `\b` look at it.
        let passed = at.max(settled) - LONGEST_CHAR;
        line += line_ends_between(&window, counted, passed + LONGEST_CHAR);
        window.drain(..passed);
        (at, counted) = (LONGEST_CHAR, LONGEST_CHAR);
    }
}

/// Counts a CR LF that is cut in two only once.
fn line_ends_between(window: &[u8], from: usize, to: usize) -> u64 {
    let is_cut = to > from && window[to - 1..].starts_with(b"\r\n");
    text::count_line_ends(&window[from..to]) - u64::from(is_cut)
}

/// Appends a quoted record on one line. The lines of a grid become marked rows.
fn push_record(board: &[u8], out: &mut Vec<u8>) {
    let rows = text::lines(board).map(<[u8]>::trim_ascii).filter(|row| !row.is_empty());
    out.push(b'"');
    for byte in rows.collect::<Vec<_>>().join(&b'/') {
        out.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == b'"')));
    }
    out.extend_from_slice(b"\"\n");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_at_any_place_in_the_window_is_found_once_and_on_its_line() {
        let pattern = Regex::new(r"\bb=(\d{9})\b").unwrap();
        let rows = READ_SIZE as usize / 20;
        for indent in [0, 1, 9, 23] {
            let text = " ".repeat(indent) + &"ab=111111111 b=123456780\r\n".repeat(rows);
            let table = extract(text.as_bytes(), &pattern).unwrap();
            assert!(table.bytes == b"\"123456780\"\n".repeat(rows));
            assert!((1..=rows as u64).all(|row| table.rows.row_of(row) == row));
        }
    }
}
