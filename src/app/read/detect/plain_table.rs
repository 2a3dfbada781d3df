//! Finds the layout of a table that holds no boards, such as one of answers.
//!
//! It splits the sample by the syntaxes that tables of boards have. With no boards to score a
//! split by, the caller judges which row is a header and whether rows without one are a table.

use super::sample::{
    MAX_RECORDS, Sample, SampleRow, SplitSample, below_comments, json_start, opens_object,
    take_sep_line, usual_len,
};
use super::syntaxes::DELIMITERS;
use crate::app::read::layout::{BoardColumns, Layout, Position};
use crate::app::read::records::{Cursor, Fields, JsonFraming, Splitter, Syntax};
use crate::puzzle::board::CellOrder;
use crate::syntax::cells::{Spelling, is_rule};
use crate::syntax::text;

/// A header is sought in this many rows, and the table's width in twice as many.
const MOST_TITLES: usize = 16;

/// The caller's judgement of what makes a table.
pub trait TableJudge {
    /// True if this row names the column that is sought.
    fn is_header(&mut self, row: &Fields, is_split_at_spaces: bool) -> bool;
    /// True if the first of a table's rows is one of names, though of none that is known.
    fn names_columns(&mut self, row: &Fields) -> bool;
    /// True if these rows of one width, with no header above them, are a table.
    fn accepts_rows(&mut self, rows: &[&Fields], is_split_at_spaces: bool) -> bool;
    /// True if a JSON array with this many elements, which are not objects, is a table.
    fn accepts_array(&mut self, elements: usize) -> bool;
}

/// Returns the layout of the sample, or `None` if it is no table.
pub fn detect_plain_table(sample: &Sample<'_>, judge: &mut dyn TableJudge) -> Option<Layout> {
    if let Some(layout) = json_table(sample, judge) {
        return Some(layout);
    }
    let mut start = Cursor::new(sample.bytes, sample.ending);
    let declared = take_sep_line(&mut start);
    let occurs = |delimiter: &u8| {
        *delimiter == DELIMITERS[0] || memchr::memchr(*delimiter, sample.bytes).is_some()
    };
    let mut syntaxes: Vec<Syntax> = (declared.into_iter().chain(DELIMITERS).filter(occurs))
        .map(|delimiter| Syntax::Delimited { delimiter, lists: true })
        .collect();
    syntaxes.push(Syntax::Words);
    let splits: Vec<SplitSample> =
        syntaxes.into_iter().map(|syntax| split(sample, syntax, start, 2 * MOST_TITLES)).collect();
    // A header in any syntax counts for more than even rows in an earlier one.
    let named = splits.iter().find_map(|split| table_with_header(split, judge));
    named.or_else(|| splits.iter().find_map(|split| table_of_even_rows(split, start, judge)))
}

fn split(sample: &Sample<'_>, syntax: Syntax, start: Cursor<'_>, most_rows: usize) -> SplitSample {
    SplitSample::new(sample.splitter(syntax, false), start, most_rows)
}

fn json_table(sample: &Sample<'_>, judge: &mut dyn TableJudge) -> Option<Layout> {
    let whole = Cursor::new(sample.bytes, sample.ending);
    let content = below_comments(whole).rest().trim_ascii_start();
    let lines = || {
        sample
            .bytes
            .split(|&byte| byte == b'\n')
            .take(2 * MOST_TITLES)
            .map(text::trim)
            .filter(|line| !line.is_empty())
    };
    let objects = lines()
        .filter(|line| {
            opens_object(line) && line.strip_suffix(b",").unwrap_or(line).ends_with(b"}")
        })
        .count();
    let (framing, start) = if content.starts_with(b"[") && !is_line_of_text(content) {
        (JsonFraming::Array, json_start(whole, JsonFraming::Array)?)
    } else if objects > 0 && 2 * objects >= lines().count() {
        (JsonFraming::Lines, whole)
    } else if opens_object(content) {
        (JsonFraming::Stream, below_comments(whole))
    } else {
        return None;
    };
    let values = split(sample, Syntax::Json { framing, keys: Vec::new() }, start, MAX_RECORDS);
    let (count, is_sound) =
        (values.rows.len(), values.rows.iter().all(|row| row.record.error.is_none()));
    let keys = Fields::keys_of(values.rows.into_iter().map(|row| row.fields));
    if keys.is_empty()
        && !(is_sound
            && !content.windows(2).any(|pair| pair == b"\n[")
            && judge.accepts_array(count))
    {
        return None;
    }
    let mut names: Vec<Vec<u8>> = keys.iter().map(|key| key.clone().into_bytes()).collect();
    if names.is_empty() {
        names.push(b"answer".to_vec());
    }
    let splitter = Splitter { syntax: Syntax::Json { framing, keys }, ..values.splitter };
    Some(layout(splitter, start.at, start.line, names, false))
}

/// True if an opening bracket starts a line such as `[INFO] started`, and no JSON array.
fn is_line_of_text(content: &[u8]) -> bool {
    let first_line =
        content.split(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_end();
    first_line.contains(&b']')
        && !first_line.ends_with(b"]")
        && !first_line.ends_with(b",")
        && first_line.len() < 1000
}

fn table_with_header(split: &SplitSample, judge: &mut dyn TableJudge) -> Option<Layout> {
    let is_split_at_spaces = *split.syntax() == Syntax::Words;
    for (index, header) in split.rows.iter().enumerate().take(MOST_TITLES) {
        let below = &split.rows[index + 1..];
        let width = header.fields.len();
        let fits = |row: &&SampleRow| {
            // Any sentence splits at spaces, so only rows of its very width make it a header.
            let least = if is_split_at_spaces { width } else { width.min(2) };
            row.fields.filled_len() <= width && row.fields.len() >= least
        };
        let odd = below.len() - below.iter().filter(fits).count();
        let has_rows = match is_split_at_spaces {
            true => odd < below.len() && (odd <= 1 || 4 * odd <= below.len()),
            false => 2 * odd <= below.len(),
        };
        if header.record.error.is_none()
            && has_rows
            && judge.is_header(&header.fields, is_split_at_spaces)
        {
            return Some(layout_below(split, index));
        }
    }
    None
}

fn table_of_even_rows(
    split: &SplitSample,
    start: Cursor<'_>,
    judge: &mut dyn TableJudge,
) -> Option<Layout> {
    let width = usual_len(&split.rows, Fields::len);
    let is_even = |row: &SampleRow| row.fields.len() == width && !is_rule(row.fields.get(0));
    let even: Vec<&Fields> =
        split.rows.iter().filter(|row| is_even(row)).map(|row| &row.fields).collect();
    let odd = split.rows.len() - even.len();
    let is_split_at_spaces = *split.syntax() == Syntax::Words;
    if width < 2 || (odd > 1 && 3 * odd > even.len()) {
        return None;
    }
    let first = split.rows.iter().position(is_even)?;
    let has_header = even.len() > 1 && judge.names_columns(even[0]);
    if !judge.accepts_rows(&even[usize::from(has_header)..], is_split_at_spaces) {
        return None;
    }
    if has_header {
        return Some(layout_below(split, first));
    }
    let names = (0..width).map(Layout::default_name).collect();
    Some(layout(split.splitter.clone(), start.at, start.line, names, false))
}

fn layout_below(split: &SplitSample, header: usize) -> Layout {
    let names = split.rows[header].fields.iter().map(|name| text::trim(name).to_vec()).collect();
    let body = split.rows[header].end;
    layout(split.splitter.clone(), body.offset, body.lines_before, names, true)
}

/// Builds a layout. The last column stands in for the board's, which only decides what passes for a
/// comment.
fn layout(
    splitter: Splitter,
    offset: usize,
    lines_before: u64,
    names: Vec<Vec<u8>>,
    has_header: bool,
) -> Layout {
    Layout {
        splitter,
        body: Position { offset: offset as u64, line: lines_before + 1 },
        board: BoardColumns {
            columns: vec![names.len() - 1],
            path: Vec::new(),
            spelling: Spelling::default(),
        },
        names,
        has_header,
        goal: None,
        occasional_goals: Vec::new(),
        shape_columns: None,
        order: CellOrder::Rows,
        quotes_may_be_stray: false,
        pairs: false,
        size: None,
        count: None,
        is_whole_json: false,
    }
}
