//! Which columns of a table hold the answers, and how a row's cells make one answer.

use super::error::AnswerFileError;
use super::extract::matches;
use super::notes::AnswerNote;
use super::options::AnswerOptions;
use super::submitted::SubmittedAnswer;
use crate::app::read::Layout;
use crate::app::read::detect::{ANSWER_WORDS, select_columns};
use crate::app::read::names::KEY_NAMES;
use crate::app::read::records::{FieldKind, Fields};
use crate::puzzle::board::Notation;
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::grammar::{CellKind, TextReader, names_the_answer};
use crate::syntax::text;

/// A column whose name ends in one of these is checked on every row, whatever it holds.
const PATH_NAMES: &[&str] = &["path", "solution", "actions"];
/// So is one of these, which hold a model's reply.
const REPLY_NAMES: &[&str] = &["response", "prediction", "completion"];
/// A column with one of these names is checked if its cells read as answers.
const OUTPUT_NAMES: &[&str] = &["output", "actual"];
/// A message names at most this many columns.
const MOST_NAMED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CheckedColumn {
    index: usize,
    expect: CellKind,
    is_reply: bool,
}

#[derive(Clone, Debug)]
pub struct AnswerColumns {
    columns: Vec<CheckedColumn>,
    width: usize,
    /// The user chose the columns, so no other is checked.
    are_chosen: bool,
}

/// The columns with the names of ids.
pub fn id_columns(names: &[Vec<u8>]) -> Vec<usize> {
    (0..names.len()).filter(|&column| is_one_of(&names[column], KEY_NAMES)).collect()
}

/// Whether a header's field could name a column of answers.
pub fn is_answer_name(name: &[u8]) -> bool {
    text::has_word(name, ANSWER_WORDS) || is_always_checked(name) || is_one_of(name, OUTPUT_NAMES)
}

pub fn is_reply_name(name: &[u8]) -> bool {
    text::has_word(last_word(name), REPLY_NAMES)
}

fn is_always_checked(name: &[u8]) -> bool {
    let is_count = text::has_word(name, &["length", "len", "cost", "depth"]);
    is_reply_name(name) || (text::has_word(last_word(name), PATH_NAMES) && !is_count)
}

fn is_one_of(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

fn last_word(name: &[u8]) -> &[u8] {
    let end = name.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1);
    let is_in_word = |pair: &[u8]| {
        pair[0].is_ascii_alphabetic()
            && !(pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
    };
    let earlier = name[..end].windows(2).rev().take_while(|pair| is_in_word(pair)).count();
    &name[end.saturating_sub(earlier + 1)..end]
}

/// A table's names and first rows.
struct SampledTable<'a> {
    names: &'a [Vec<u8>],
    rows: &'a [Fields],
    options: &'a AnswerOptions,
}

impl AnswerColumns {
    /// `taken` are the columns of boards, goals and keys.
    pub fn find(
        names: &[Vec<u8>],
        first_rows: &[Fields],
        taken: &[usize],
        options: &AnswerOptions,
    ) -> Result<AnswerColumns, AnswerFileError> {
        let table = SampledTable { names, rows: first_rows, options };
        let columns = match &options.column {
            Some(spec) => select_columns(spec, Some(names), names.len())
                .map_err(AnswerFileError::AnswerColumn)?
                .into_iter()
                .map(|column| table.checked(column))
                .collect(),
            None => table.columns_by_name(taken)?,
        };
        if columns.is_empty() && !first_rows.is_empty() {
            return Err(AnswerFileError::NoColumn);
        }
        Ok(AnswerColumns { columns, width: names.len(), are_chosen: options.column.is_some() })
    }

    /// The one column that is checked, if it holds counts and no other can appear beside it.
    pub fn only_count_column(&self) -> Option<usize> {
        match self.columns[..] {
            [CheckedColumn { index, expect: CellKind::Counts, .. }] => Some(index),
            _ => None,
        }
    }

    /// A note that names the checked columns, if the table has others than those and `taken`.
    pub fn note(&self, names: &[Vec<u8>], taken: &[usize]) -> Option<AnswerNote> {
        let ids = id_columns(names);
        let is_known = |column: usize| {
            let is_row_number =
                column == 0 && (names[0].is_empty() || names[0] == Layout::default_name(0));
            is_row_number
                || taken.contains(&column)
                || ids.contains(&column)
                || self.columns.iter().any(|checked| checked.index == column)
        };
        if self.are_chosen || self.columns.is_empty() || (0..names.len()).all(is_known) {
            return None;
        }
        let checked = self.columns.iter().map(|checked| text::excerpt(&names[checked.index]));
        Some(AnswerNote::CheckedColumns(checked.collect()))
    }

    /// Adds a row's answer to `submitted`, and tells whether any of its cells could be read.
    pub fn read(
        &self,
        fields: &Fields,
        options: &AnswerOptions,
        reader: &mut TextReader<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> bool {
        let late = self.late_columns(fields);
        let columns = || self.columns.iter().chain(&late);
        let has_paths = columns().any(|column| column.expect == CellKind::Paths);
        let (mut empty_counts, mut empty_paths) = (0, 0);
        for column in columns() {
            let mut cell = text::trim(cell_text(fields, column.index));
            if cell.is_empty() {
                *if column.expect == CellKind::Paths {
                    &mut empty_paths
                } else {
                    &mut empty_counts
                } += 1;
                continue;
            }
            // Beside a column of text, a column of counts is the dataset's own and needs no extracting.
            if let Some(pattern) = &options.extract
                && (column.expect == CellKind::Paths || !has_paths)
            {
                let Some(last) = matches(pattern, cell).last() else {
                    submitted.add_written(cell);
                    submitted.answer.flaw = Some(Flaw::NotAnAnswer);
                    continue;
                };
                cell = &cell[last];
                empty_paths += usize::from(text::trim(cell).is_empty());
            }
            let answer = &mut submitted.answer;
            let paths_before = answer.paths().len();
            reader.add_cell(cell, column.expect, answer);
            answer.counts_stand_apart |= column.is_reply;
            // `[]` in a column of counts, beside a column of paths, is no count.
            let has_new_empty_path =
                answer.paths()[paths_before..].iter().any(|path| path.len() == 0);
            if column.expect == CellKind::Counts && has_paths && has_new_empty_path {
                answer.flaw = Some(Flaw::NotAnAnswer);
            }
            submitted.add_written(cell);
        }
        let answer = &mut submitted.answer;
        let is_readable = answer.flaw.is_none() || answer.claim().is_some();
        settle_empty_cells(answer, empty_counts, empty_paths);
        is_readable
    }

    /// The fields of answers in a JSON object that the first rows did not have.
    fn late_columns(&self, fields: &Fields) -> Vec<CheckedColumn> {
        let mut late = Vec::new();
        for (index, key) in (self.width..).zip(&fields.extra_keys) {
            let name = key.as_bytes();
            let is_count = is_one_of(name, ANSWER_WORDS) || is_one_of(name, OUTPUT_NAMES);
            let is_path = is_always_checked(name) && !is_file_name(fields.get(index));
            if !self.are_chosen && (is_path || is_count) {
                let expect = if is_path { CellKind::Paths } else { CellKind::Counts };
                late.push(CheckedColumn { index, expect, is_reply: is_reply_name(name) });
            }
        }
        late
    }
}

/// An empty cell is right only for a solved board, or beside "unsolvable".
fn settle_empty_cells(answer: &mut Answer, empty_counts: usize, empty_paths: usize) {
    let is_unanswered = answer.is_absent() && empty_counts > 0;
    if answer.says_unsolvable() || is_unanswered || answer.flaw.is_some() {
        return;
    }
    if empty_counts > 0 && answer.claim() != Some(Claim::Moves(0)) {
        answer.flaw = Some(Flaw::EmptyCell);
    } else if empty_paths > 0 {
        answer.add_path();
    }
}

impl SampledTable<'_> {
    fn columns_by_name(&self, taken: &[usize]) -> Result<Vec<CheckedColumn>, AnswerFileError> {
        let mut always = Vec::new();
        let mut named = Vec::new();
        let mut unnamed = Vec::new();
        for column in (0..self.names.len()).filter(|column| !taken.contains(column)) {
            let name = &self.names[column][..];
            if is_always_checked(name) {
                if !self.holds_file_names(column) {
                    always.push(column);
                }
            } else if is_one_of(name, OUTPUT_NAMES) {
                if self.holds_answers(column) {
                    always.push(column);
                }
            } else if text::has_word(name, ANSWER_WORDS) {
                if self.holds_answers(column) || is_one_of(name, &["moves", "answer"]) {
                    named.push(column);
                }
            } else if name == Layout::default_name(column) && self.holds_answers(column) {
                let is_row_number = column == 0
                    && self.names.len() > 1
                    && (!taken.is_empty() || self.counts_its_rows());
                if !is_row_number {
                    unnamed.push(column);
                }
            }
        }
        // `max_depth` is a statistic, and is taken for the answer only if nothing else could be.
        let is_plain = |&column: &usize| names_the_answer(&self.names[column]);
        if !always.is_empty() || named.iter().any(is_plain) {
            named.retain(is_plain);
        } else if named.is_empty() {
            named = unnamed;
        }
        let mut columns: Vec<CheckedColumn> =
            named.into_iter().map(|column| self.checked(column)).collect();
        self.refuse_rivals(&columns, CellKind::Counts)?;
        self.refuse_rivals(&columns, CellKind::Paths)?;
        columns.extend(always.into_iter().map(|column| self.checked(column)));
        columns.sort_by_key(|column| column.index);
        Ok(columns)
    }

    fn refuse_rivals(
        &self,
        columns: &[CheckedColumn],
        expect: CellKind,
    ) -> Result<(), AnswerFileError> {
        let of_kind = columns.iter().filter(|column| column.expect == expect);
        let names: Vec<&[u8]> = of_kind.map(|column| &self.names[column.index][..]).collect();
        // `moves_2` is what `solve` adds beside `moves`. It is the same thing, so both are checked.
        let repeats_first =
            |name: &&[u8]| matches!(name.strip_prefix(names[0]), Some([b'_', b'2'..=b'9']));
        if names.iter().skip(1).all(repeats_first) {
            return Ok(());
        }
        Err(AnswerFileError::SeveralColumns(
            names.into_iter().take(MOST_NAMED).map(text::excerpt).collect(),
        ))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        let cells = self.rows.iter().map(move |row| text::trim(cell_text(row, column)));
        cells.filter(|cell| !cell.is_empty())
    }

    fn answers(&self, column: usize) -> Vec<Answer> {
        let mut reader = TextReader::new(&self.options.syntax, Vec::new());
        let read = |cell: &[u8]| {
            let found =
                self.options.extract.as_ref().and_then(|pattern| matches(pattern, cell).last());
            reader.answer(found.map_or(cell, |found| &cell[found]), CellKind::Counts)
        };
        self.cells(column).map(read).collect()
    }

    fn holds_answers(&self, column: usize) -> bool {
        let answers = self.answers(column);
        2 * answers.iter().filter(|answer| answer.flaw.is_some()).count() <= answers.len()
    }

    fn holds_file_names(&self, column: usize) -> bool {
        2 * self.cells(column).filter(|cell| is_file_name(cell)).count()
            > self.cells(column).count()
    }

    fn checked(&self, index: usize) -> CheckedColumn {
        let name = &self.names[index];
        let answers = self.answers(index);
        let paths = answers.iter().filter(|answer| !answer.paths().is_empty()).count();
        let is_count = |answer: &&Answer| {
            matches!((&answer.claims[..], answer.paths()), ([Claim::Moves(_)], []))
        };
        let counts = answers.iter().filter(is_count).count();
        let has_tiles = self.options.syntax.notation == Notation::Number;
        // With tiles, a lone number may be a path of one move. One odd cell must not tip a column.
        let holds_paths = (paths > 0 && (paths >= counts || (has_tiles && paths > 1)))
            || (is_always_checked(name) && (counts == 0 || has_tiles))
            || is_reply_name(name);
        let expect = if holds_paths { CellKind::Paths } else { CellKind::Counts };
        CheckedColumn { index, expect, is_reply: is_reply_name(name) }
    }

    /// Whether the first column runs 0, 1, 2 or 1, 2, 3, in all but one row of four.
    fn counts_its_rows(&self) -> bool {
        (0..2).any(|from| {
            let is_off = |(row, number): &(&Fields, u64)| {
                text::unsigned(text::trim(row.get(0))) != Some(*number)
            };
            4 * self.rows.iter().zip(from..).filter(is_off).count() <= self.rows.len()
        })
    }
}

fn cell_text(fields: &Fields, column: usize) -> &[u8] {
    match (fields.kind(column), fields.get(column)) {
        (FieldKind::Absent, _) | (FieldKind::Json, b"null") => b"",
        (_, text) => text,
    }
}

/// Whether a cell is like `boards/p03.txt` or `/data/p03`.
fn is_file_name(cell: &[u8]) -> bool {
    let has_extension = memchr::memrchr(b'.', cell).is_some_and(|dot| {
        let extension = &cell[dot + 1..];
        dot > 0
            && (2..=5).contains(&extension.len())
            && extension[0].is_ascii_alphabetic()
            && extension.iter().all(u8::is_ascii_alphanumeric)
    });
    let has_folder = cell.contains(&b'/')
        && !cell.starts_with(b"#")
        && !cell.iter().any(|byte| b" <".contains(byte))
        && cell
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic() && !b"udlrUDLR".contains(byte))
            .count()
            > 2;
    (has_extension && !cell.contains(&b'\n') && cell.len() < 256) || has_folder
}
