//! Which columns of a table hold the answers, and how a row's cells make one answer.

use std::borrow::Cow;

use super::messages::{AnswerFileError, AnswerNote};
use super::options::AnswerOptions;
use super::texts::{AnswerTexts, SubmittedAnswer};
use crate::app::read::Layout;
use crate::app::read::detect::{ColumnError, FieldPath};
use crate::app::read::names::{ANSWER_WORDS, KEY_NAMES};
use crate::app::read::records::{FieldKind, Fields, elements_of, nested_value};
use crate::puzzle::board::Notation;
use crate::syntax::answer::{Answer, Claim, Flaw};
use crate::syntax::grammar::{CellKind, add_flag, is_piece_of_path, names_the_answer, truth_of};
use crate::syntax::text::{self, Excerpt};

/// A column whose name ends in one of these is checked on every row, whatever it holds.
const PATH_NAMES: &[&str] = &["path", "solution", "actions"];
/// So is one of these, which hold a model's reply.
const REPLY_NAMES: &[&str] = &["response", "prediction", "completion"];
/// So is one of these, or `model_output`, if its cells are text.
const TEXT_REPLY_NAMES: &[&str] = &["reply", "generation"];
/// A column with one of these names is checked if its cells read as answers.
const OUTPUT_NAMES: &[&str] = &["output", "actual"];
/// A message names at most this many columns.
const MOST_NAMED: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
struct CheckedColumn {
    field: FieldPath,
    expect: CellKind,
    is_reply: bool,
}

#[derive(Clone, Debug)]
pub struct AnswerColumns {
    columns: Vec<CheckedColumn>,
    /// The columns that say whether a board is solvable, each with whether it says the opposite.
    flags: Vec<(usize, bool)>,
    width: usize,
    /// A note that names the checked columns, if the table has others.
    pub note: Option<AnswerNote>,
    /// True if the user chose the columns, so that no other is checked.
    are_chosen: bool,
}

/// The columns of a table that has nothing to check but a count, a path or both.
#[derive(Clone, Copy, Default)]
pub struct PlainColumns {
    pub count: Option<usize>,
    pub path: Option<usize>,
}

/// Returns the columns with the names of ids.
pub fn id_columns(names: &[Vec<u8>]) -> Vec<usize> {
    let is_id =
        |name: &[u8]| is_one_of(name, KEY_NAMES) || name.to_ascii_lowercase().ends_with(b"_id");
    (0..names.len()).filter(|&column| is_id(&names[column])).collect()
}

/// True if a header's field could name a column of answers.
pub fn is_answer_name(name: &[u8]) -> bool {
    text::has_word(name, ANSWER_WORDS) || is_always_checked(name) || is_one_of(name, OUTPUT_NAMES)
}

pub fn is_reply_name(name: &[u8]) -> bool {
    text::has_word(last_word(name), REPLY_NAMES) || is_text_reply_name(name)
}

fn is_text_reply_name(name: &[u8]) -> bool {
    text::has_word(last_word(name), TEXT_REPLY_NAMES) || is_one_of(name, &["model_output"])
}

/// Returns whether a column's flags are true for an unsolvable board, if it has the name of such flags.
fn flag_named(name: &[u8]) -> Option<bool> {
    let word = last_word(name);
    let is_opposite = word.eq_ignore_ascii_case(b"unsolvable") != text::has_word(name, &["not"]);
    is_one_of(word, &["solvable", "unsolvable"]).then_some(is_opposite)
}

fn flag_in(cell: &[u8]) -> Option<bool> {
    if let [digit @ (b'0' | b'1')] = cell { Some(*digit == b'1') } else { truth_of(cell) }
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
        let mut columns: Vec<CheckedColumn> = match &options.column {
            Some(spec) => table.chosen_columns(spec).map_err(AnswerFileError::AnswerColumn)?,
            None => table.columns_by_name(taken)?,
        };
        if columns.is_empty() && !first_rows.is_empty() {
            return Err(AnswerFileError::NoColumn);
        }
        let are_chosen = options.column.is_some();
        let is_checked =
            |column: &usize| columns.iter().any(|checked| checked.field.column == *column);
        let holds_flags = |column: &usize| table.cells(*column).all(|cell| flag_in(cell).is_some());
        let flags: Vec<(usize, bool)> = (0..names.len())
            .filter(|column| (!are_chosen || is_checked(column)) && holds_flags(column))
            .filter_map(|column| Some((column, flag_named(&names[column])?)))
            .collect();
        columns.retain(|checked| flags.iter().all(|&(flag, _)| flag != checked.field.column));
        let note = if are_chosen || columns.is_empty() {
            None
        } else {
            table.note(&columns, &flags, taken)
        };
        Ok(AnswerColumns { columns, flags, width: names.len(), note, are_chosen })
    }

    /// Returns the columns, if there is at most one of each kind and none is a reply or a flag.
    pub fn plain(&self) -> Option<PlainColumns> {
        let of_kind = |kind| {
            self.columns
                .iter()
                .find(|it| it.expect == kind && !it.is_reply && it.field.keys.is_empty())
                .map(|column| column.field.column)
        };
        let (count, path) = (of_kind(CellKind::Counts), of_kind(CellKind::Paths));
        let is_all =
            count.iter().chain(&path).count() == self.columns.len() && self.flags.is_empty();
        (is_all && !self.columns.is_empty()).then_some(PlainColumns { count, path })
    }

    /// Adds the answer in the row on `line` to `submitted`, and tells whether any cell could be read.
    pub fn read(
        &self,
        fields: &Fields,
        line: u32,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> bool {
        let late = self.late_columns(fields);
        let columns = self.columns.iter().chain(&late);
        if !texts.options.attempts {
            let cells = columns.map(|column| (column, column.field.get(fields)));
            return self.read_cells(cells, fields, line, texts, submitted);
        }
        let cells = Vec::from_iter(columns.map(|column| (column, column.field.get(fields))));
        let lists = cells.iter().map(|(_, cell)| attempts_in(cell.as_deref()?, texts));
        let lists = Vec::from_iter(lists);
        // A cell that is no list, such as the dataset's own count, goes with each attempt.
        let cells_of = |attempt: usize| {
            cells.iter().zip(&lists).map(move |((column, cell), list)| match list {
                Some(list) => (*column, list.get(attempt).and_then(|it| text_of_element(it))),
                None => (*column, cell.as_deref().map(Cow::Borrowed)),
            })
        };
        let mut is_readable = self.read_cells(cells_of(0), fields, line, texts, submitted);
        for attempt in 1..lists.iter().flatten().map(Vec::len).max().unwrap_or(0) {
            let mut later = SubmittedAnswer::default();
            is_readable |= self.read_cells(cells_of(attempt), fields, line, texts, &mut later);
            submitted.later_attempts.push(later);
        }
        is_readable
    }

    /// Adds the one answer in these cells of a row. A nested value that is not there has no cell.
    #[inline]
    fn read_cells<'c>(
        &self,
        cells: impl Iterator<Item = (&'c CheckedColumn, Option<Cow<'c, [u8]>>)> + Clone,
        fields: &Fields,
        line: u32,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> bool {
        let has_paths = self.columns.iter().any(|column| column.expect == CellKind::Paths)
            || cells.clone().skip(self.columns.len()).any(|(it, _)| it.expect == CellKind::Paths);
        let (mut has_empty_count, mut has_empty_path, mut has_empty_reply) = (false, false, false);
        for (column, cell) in cells {
            let Some(cell) = cell.as_deref().map(text::trim) else {
                has_empty_count = true;
                continue;
            };
            let holds_paths = column.expect == CellKind::Paths;
            let paths_before = submitted.answer.paths().len();
            // Beside a column of text, a column of counts is the dataset's own and needs no extracting.
            if texts.add_cell(cell, column.expect, holds_paths || !has_paths, line, submitted) {
                has_empty_path |= holds_paths;
                has_empty_count |= !holds_paths;
                has_empty_reply |= column.is_reply;
            }
            let answer = &mut submitted.answer;
            answer.counts_stand_apart |= column.is_reply && !cell.is_empty();
            // `[]` in a column of counts, beside a column of paths, is no count.
            if !holds_paths
                && has_paths
                && answer.paths()[paths_before..].iter().any(|path| path.len() == 0)
            {
                answer.flaw = Some(Flaw::NotAnAnswer);
            }
        }
        for &(column, is_opposite) in &self.flags {
            if let Some(flag) = flag_in(text::trim(fields.get(column))) {
                add_flag(flag != is_opposite, &mut submitted.answer);
            }
        }

        let answer = &mut submitted.answer;
        let is_readable = answer.flaw.is_none() || answer.claim().is_some();
        answer.line = line;
        // An empty cell is right only for a solved board, or beside "unsolvable". But the dataset's
        // own word does not excuse an empty reply.
        let is_unanswered = answer.is_absent() && has_empty_count;
        let is_only_reply = || self.columns.iter().filter(|column| column.is_reply).count() == 1;
        if answer.says_unsolvable() {
            if has_empty_reply && is_only_reply() {
                answer.flaw = Some(Flaw::EmptyCell);
            }
        } else if !is_unanswered && answer.flaw.is_none() {
            if has_empty_count && answer.claim() != Some(Claim::Moves(0)) {
                answer.flaw = Some(Flaw::EmptyCell);
            } else if has_empty_path {
                answer.imply_empty_path();
            }
        }
        is_readable
    }

    /// Returns the fields of answers in a JSON object that the first rows did not have.
    fn late_columns(&self, fields: &Fields) -> Vec<CheckedColumn> {
        let mut late = Vec::new();
        for (index, key) in (self.width..).zip(&fields.extra_keys) {
            let name = key.as_bytes();
            let is_count = is_one_of(name, ANSWER_WORDS) || is_one_of(name, OUTPUT_NAMES);
            let is_number = is_text_reply_name(name) && text::number(fields.get(index)).is_some();
            let is_path = is_always_checked(name) && !is_file_name(fields.get(index)) && !is_number;
            if !self.are_chosen && (is_path || is_count) {
                let expect = if is_path { CellKind::Paths } else { CellKind::Counts };
                late.push(CheckedColumn {
                    field: FieldPath::whole(index),
                    expect,
                    is_reply: is_reply_name(name),
                });
            }
        }
        late
    }
}

/// Returns the items of a cell that is a list of answers, and not of one path's moves or boards.
fn attempts_in<'c>(cell: &'c [u8], texts: &mut AnswerTexts<'_>) -> Option<Vec<&'c [u8]>> {
    let items = elements_of(Some(text::trim(cell)).filter(|cell| cell.starts_with(b"["))?)?;
    let mut is_step = |item: &&[u8]| {
        let Some(item) = text_of_element(item) else { return true };
        is_piece_of_path(text::trim(&item), texts.options.syntax.notation)
            || texts.reader.is_picture(&item)
    };
    let has_value = items.iter().any(|item| text_of_element(item).is_some());
    (!has_value || !items.iter().all(&mut is_step)).then_some(items)
}

/// Returns a list's item with its string decoded, unless it stands for no value.
fn text_of_element(item: &[u8]) -> Option<Cow<'_, [u8]>> {
    if matches!(item, b"null" | b"None") {
        return None;
    }
    Some(nested_value(item, &[]).unwrap_or(Cow::Borrowed(item)))
}

impl SampledTable<'_> {
    fn chosen_columns(&self, spec: &str) -> Result<Vec<CheckedColumn>, ColumnError> {
        let fields = FieldPath::select(spec, self.names)?;
        // One row may lack its reply, but a path that leads nowhere in any is mistyped.
        let is_lacking = |it: &&FieldPath| self.rows.iter().all(|row| it.get(row).is_none());
        if let Some(field) = fields.iter().find(is_lacking).filter(|_| !self.rows.is_empty()) {
            let value = Excerpt::new(self.rows[0].get(field.column));
            return Err(ColumnError::NoNestedValue {
                name: Excerpt::new(&field.name(self.names)),
                value,
            });
        }
        Ok(fields.into_iter().map(|field| self.checked(field)).collect())
    }

    fn columns_by_name(&self, taken: &[usize]) -> Result<Vec<CheckedColumn>, AnswerFileError> {
        let mut always = Vec::new();
        let mut named = Vec::new();
        let mut unnamed = Vec::new();
        for column in (0..self.names.len()).filter(|column| !taken.contains(column)) {
            let name = &self.names[column][..];
            if is_always_checked(name) {
                let is_text = self.cells(column).any(|cell| text::number(cell).is_none());
                if !self.holds_file_names(column) && (is_text || !is_text_reply_name(name)) {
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
            named.into_iter().map(|column| self.checked(FieldPath::whole(column))).collect();
        self.refuse_rivals(&columns, CellKind::Counts)?;
        self.refuse_rivals(&columns, CellKind::Paths)?;
        columns.extend(always.into_iter().map(|column| self.checked(FieldPath::whole(column))));
        columns.sort_by_key(|column| column.field.column);
        Ok(columns)
    }

    /// Returns a note that names the checked columns, if there are others than those and `taken`.
    fn note(
        &self,
        checked: &[CheckedColumn],
        flags: &[(usize, bool)],
        taken: &[usize],
    ) -> Option<AnswerNote> {
        let mut checked: Vec<usize> = checked.iter().map(|column| column.field.column).collect();
        checked.extend(flags.iter().map(|&(column, _)| column));
        let is_row_number = self.names[0].is_empty() || self.names[0] == Layout::default_name(0);
        let known =
            [&checked, taken, &id_columns(self.names), &[0][..usize::from(is_row_number)]].concat();
        let others: Vec<usize> =
            (0..self.names.len()).filter(|column| !known.contains(column)).collect();
        // Any number reads as a count, so a statistic's name rules its column out.
        let may_hold_answers = |&column: &usize| {
            let answers = self.answers(column);
            let readable =
                answers.iter().filter(|answer| answer.flaw.is_none() && answer.has_claim());
            names_the_answer(&self.names[column]) && 2 * readable.count() > answers.len()
        };
        let name = |column: usize| text::excerpt(&self.names[column]);
        let unchecked =
            others.iter().copied().filter(may_hold_answers).take(MOST_NAMED).map(name).collect();
        let checked = checked.into_iter().map(name).collect();
        (!others.is_empty()).then_some(AnswerNote::CheckedColumns { checked, unchecked })
    }

    fn refuse_rivals(
        &self,
        columns: &[CheckedColumn],
        expect: CellKind,
    ) -> Result<(), AnswerFileError> {
        let of_kind = columns.iter().filter(|column| column.expect == expect);
        let names: Vec<&[u8]> =
            of_kind.map(|column| &self.names[column.field.column][..]).collect();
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
        self.answers_at(&FieldPath::whole(column))
    }

    fn answers_at(&self, field: &FieldPath) -> Vec<Answer> {
        let mut texts = AnswerTexts::new(self.options, Vec::new(), None);
        let mut answers = Vec::new();
        for cell in self.rows.iter().filter_map(|row| field.get(row)) {
            let list = self.options.attempts.then(|| attempts_in(&cell, &mut texts)).flatten();
            let first = list.and_then(|list| list.into_iter().find_map(text_of_element));
            let cell @ [_, ..] = text::trim(first.as_deref().unwrap_or(&cell)) else { continue };
            let mut submitted = SubmittedAnswer::default();
            let extracts =
                self.options.extract.as_ref().is_some_and(|pattern| pattern.is_match(cell));
            texts.add_cell(cell, CellKind::Counts, extracts, 0, &mut submitted);
            answers.push(submitted.answer);
        }
        answers
    }

    fn holds_answers(&self, column: usize) -> bool {
        let answers = self.answers(column);
        2 * answers.iter().filter(|answer| answer.flaw.is_some()).count() <= answers.len()
    }

    fn holds_file_names(&self, column: usize) -> bool {
        2 * self.cells(column).filter(|cell| is_file_name(cell)).count()
            > self.cells(column).count()
    }

    fn checked(&self, field: FieldPath) -> CheckedColumn {
        let name = &field.name(self.names);
        let answers = self.answers_at(&field);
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
        CheckedColumn { field, expect, is_reply: is_reply_name(name) }
    }

    /// True if the first column runs 0, 1, 2 or 1, 2, 3, in all but one row of four.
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

/// True if a cell is like `boards/p03.txt` or `/data/p03`.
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
