//! Quoted fields in which an escape character stands before a quote, as Spark and R write them.
//!
//! `csv-core` would drop that character wherever it stands, and so spoil `C:\data`. Here it is an
//! escape only before a quote or before itself.

use super::csv_reader::QuotedField;

/// Reads the field whose opening quote starts `input`, and unescapes it into `content`. Returns
/// `None` if it is never closed.
pub fn quoted<'a>(
    input: &[u8],
    escape: u8,
    delimiter: u8,
    content: &'a mut Vec<u8>,
) -> Option<QuotedField<'a>> {
    content.clear();
    let close = closing_quote(input, escape, |part| content.extend_from_slice(part))?;
    let after = memchr::memchr3(delimiter, b'\n', b'\r', &input[close..]);
    Some(QuotedField { content, close, end: after.map_or(input.len(), |len| close + len) })
}

/// Finds the quote that closes the one at the start of `input`. `keep` gets the text between them,
/// part by part.
pub fn closing_quote(input: &[u8], escape: u8, mut keep: impl FnMut(&[u8])) -> Option<usize> {
    let mut start = 1;
    loop {
        let at = start + memchr::memchr2(b'"', escape, &input[start..])?;
        keep(&input[start..at]);
        let next = input.get(at + 1).copied();
        if next == Some(b'"') || (input[at] == escape && next == Some(escape)) {
            keep(&input[at + 1..at + 2]);
            start = at + 2;
        } else if input[at] == b'"' {
            return Some(at);
        } else {
            keep(&[escape]);
            start = at + 1;
        }
    }
}
