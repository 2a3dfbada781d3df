//! The report of `check`: a row for each finding.

use std::borrow::Cow;

use crate::app::grading::judging::Finding;
use crate::app::write::Cell;
use crate::app::write::{ReportTable, TableStyle};
use crate::puzzle::engine::Status;
use crate::syntax::text;
use crate::syntax::text::PackedTexts;

const COLUMNS: [&str; 6] = ["row", "board", "moves", "answer", "verdict", "detail"];
/// Longer texts are cut, since a spreadsheet's cell holds no more.
const MAX_SHOWN: usize = 32_000;

/// A column that follows the usual ones.
#[derive(Clone, Debug)]
pub struct AddedColumn {
    pub name: String,
    pub source: ColumnSource,
}

/// Each index is among the keys or the kept texts of a question or an answer.
#[derive(Clone, Copy, Debug)]
pub enum ColumnSource {
    Key(usize),
    Boards(usize),
    Answers(usize),
    Gap,
}

pub struct FindingsTable {
    pub table: ReportTable,
    added: Vec<ColumnSource>,
}

impl FindingsTable {
    pub fn new(style: TableStyle, added: &[AddedColumn]) -> FindingsTable {
        let mut names = COLUMNS.to_vec();
        names.extend(added.iter().map(|column| column.name.as_str()));
        let added = added.iter().map(|column| column.source).collect();
        FindingsTable { table: ReportTable::new(style, &names), added }
    }

    /// `detail` is the ruling's reason in words.
    pub fn add(&mut self, finding: &Finding<'_>, detail: &str) {
        let Finding { question, submitted, ruling, .. } = finding;
        let truth = question
            .filter(|question| question.problem.is_none())
            .map(|question| question.case.truth);
        let moves = match truth {
            Some(Status::Solved(moves)) => Cell::Number(moves.into()),
            Some(Status::Unsolvable) => Cell::Number(-1),
            Some(Status::Limit { .. }) | None => Cell::Missing,
        };
        let board = question.map(|question| shortened(&question.written)).unwrap_or_default();
        // A submission must not drive the terminal on which its report is read.
        let answer = text::escaped(&shortened(&submitted.written));
        let mut cells = vec![
            Cell::Number(finding.row.into()),
            Cell::Text(board.as_bytes()),
            moves,
            Cell::Text(answer.as_bytes()),
            Cell::Text(ruling.verdict.name().as_bytes()),
            Cell::Text(detail.as_bytes()),
        ];
        let added: Vec<Option<String>> =
            self.added.iter().map(|&source| added_text(source, finding)).collect();
        for (source, text) in self.added.iter().zip(&added) {
            cells.push(match (source, text) {
                (ColumnSource::Gap, _) => {
                    truth.and_then(|truth| ruling.gap(truth)).map_or(Cell::Missing, Cell::Number)
                }
                (_, Some(text)) => Cell::Text(text.as_bytes()),
                (_, None) => Cell::Missing,
            });
        }
        self.table.add(cells);
    }
}

fn added_text(
    source: ColumnSource,
    Finding { question, submitted, .. }: &Finding<'_>,
) -> Option<String> {
    let kept = |texts: &PackedTexts, index: usize| {
        if index < texts.len() { Some(shortened(texts.get(index)).into_owned()) } else { None }
    };
    match (source, question) {
        (ColumnSource::Key(index), Some(question)) => {
            Some(shortened(question.subject().key(index)).into_owned())
        }
        (ColumnSource::Key(_), None) => Some(text::escaped(&shortened(&submitted.label))),
        (ColumnSource::Boards(index), _) => kept(&(*question)?.kept, index),
        (ColumnSource::Answers(index), _) => Some(text::escaped(&kept(&submitted.kept, index)?)),
        (ColumnSource::Gap, _) => None,
    }
}

fn shortened(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&text[..text.len().min(MAX_SHOWN)])
}
