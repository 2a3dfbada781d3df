//! Decides what the quotes of a table mean.

use super::parse::CandidateParse;
use super::sample::{Sample, SampleRow};
use crate::app::read::error::RowError;
use crate::app::read::layout::Layout;
use crate::app::read::records::{Cursor, Quotes, Splitter, SyntaxError};
use crate::syntax::cells::Cells;

/// Parses a table, with `\` as the escape if only that gives every row its fields.
pub fn parse_table(sample: &Sample<'_>, splitter: Splitter, start: Cursor<'_>) -> CandidateParse {
    let is_even = |parse: &CandidateParse| {
        parse.split.is_even_from(parse.preamble.header.unwrap_or(parse.preamble.body))
    };
    let usual = CandidateParse::of(splitter, start, sample.options);
    if let Some(unquoted) = parse_without_stray_quotes(sample, &usual, start) {
        return unquoted;
    }
    let may_be_escaped =
        sample.options.quotes.is_none() && memchr::memmem::find(start.rest(), b"\\\"").is_some();
    if !may_be_escaped || (usual.has_header() && is_even(&usual)) {
        return usual;
    }
    let splitter = Splitter { quotes: Quotes::Escaped(b'\\'), ..usual.split.splitter.clone() };
    let escaped = CandidateParse::of(splitter, start, sample.options);
    // A header that the usual reading is too wide for passes for a title.
    let explains_more = !is_even(&usual) || escaped.has_header();
    if is_even(&escaped) && explains_more { escaped } else { usual }
}

/// If quotes join lines that are each a sound row, returns those rows with a question for the
/// user. The joined rows would score too little for the question ever to be asked.
fn parse_without_stray_quotes(
    sample: &Sample<'_>,
    usual: &CandidateParse,
    start: Cursor<'_>,
) -> Option<CandidateParse> {
    let lines_in = |row: &SampleRow| row.end.lines_before - row.start.lines_before;
    let joined = usual.body().iter().find(|row| lines_in(row) > 1)?;
    if sample.options.quotes.is_some() {
        return None;
    }
    let splitter = Splitter { quotes: Quotes::Ordinary, ..usual.split.splitter.clone() };
    let mut unquoted = CandidateParse::of(splitter, start, sample.options);
    let is_sound = unquoted.bad_rows() == 0 && unquoted.split.is_even_from(unquoted.preamble.body);
    if !is_sound || unquoted.width() < 2 || unquoted.boards() <= usual.body().len() {
        return None;
    }
    let cause = SyntaxError::QuoteJoinsRows(lines_in(joined));
    unquoted.preamble.ambiguity = Some(RowError::fatal(joined.record.line, cause));
    Some(unquoted)
}

/// Tells whether a table's sample has as many boards, and no more faults, if quotes are ignored.
pub fn reads_without_quotes(layout: &Layout, parse: &CandidateParse, sample: &Sample<'_>) -> bool {
    if !parse.syntax().is_delimited() || sample.options.quotes.is_some() {
        return false;
    }
    let body = &sample.bytes[layout.body.offset as usize..parse.split.end.offset];
    if !body.contains(&b'"') {
        return true;
    }
    let mut cells = Cells::new(sample.options.blank.as_deref());
    layout.rows_without_quotes(body, &mut cells).bad <= parse.bad_rows()
}
