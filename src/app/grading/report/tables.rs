//! The reports that are tables: a row for each finding of `check`, and the gradebook, with a row
//! for each submission.

use std::borrow::Cow;

use super::graded::Graded;
use crate::app::grading::judging::Finding;
use crate::app::write::{Cell, ReportTable, TableStyle};
use crate::puzzle::engine::Status;
use crate::syntax::answer::Claim;
use crate::syntax::text::{self, PackedTexts};
use crate::verdict::Verdict;

const FINDING_COLUMNS: [&str; 6] = ["row", "board", "moves", "answer", "verdict", "detail"];
/// The length at which a text is cut, since a spreadsheet's cell holds no more.
const MAX_SHOWN: usize = 32_000;

/// A column that follows the usual ones.
#[derive(Clone, Debug)]
pub struct AddedColumn {
    pub name: String,
    pub source: ColumnSource,
}

/// Where an added column comes from. Each index is among the keys or the kept texts of a question
/// or an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnSource {
    Key(usize),
    Boards(usize),
    Answers(usize),
    Gap,
    /// The answer as it was understood.
    Read,
    /// The line on which the answer starts.
    Line,
    /// How many steps of the path are legal, and the board that they reach.
    LegalSteps,
    End,
    /// The answer's place among its board's.
    Attempt,
    /// The board's optimum.
    Moves,
}

impl ColumnSource {
    /// Returns the name of a column that comes from no file.
    pub fn name(self) -> &'static str {
        match self {
            ColumnSource::Gap => "gap",
            ColumnSource::Read => "read",
            ColumnSource::Line => "line",
            ColumnSource::LegalSteps => "legal_steps",
            ColumnSource::End => "end",
            ColumnSource::Attempt => "attempt",
            ColumnSource::Moves => "moves",
            ColumnSource::Key(_) | ColumnSource::Boards(_) | ColumnSource::Answers(_) => "",
        }
    }
}

/// The report of `check`.
pub struct FindingsTable {
    pub table: ReportTable,
    added: Vec<ColumnSource>,
}

impl FindingsTable {
    pub fn new(style: TableStyle, added: &[AddedColumn]) -> FindingsTable {
        let mut names = FINDING_COLUMNS.to_vec();
        names.extend(added.iter().map(|column| column.name.as_str()));
        let added = added.iter().map(|column| column.source).collect();
        FindingsTable { table: ReportTable::new(style, &names), added }
    }

    pub fn add(&mut self, finding: &Finding<'_>) {
        let detail = finding.detail();
        let Finding { question, submitted, ruling, .. } = finding;
        let truth = finding.case().map(|case| case.truth);
        let board = question.map(|question| shortened(&question.written)).unwrap_or_default();
        let answer = shown_text(&submitted.written);
        let mut cells = vec![
            Cell::Number(finding.row.into()),
            Cell::Text(board.as_bytes()),
            moves_cell(truth),
            Cell::Text(answer.as_bytes()),
            Cell::Text(ruling.verdict.name().as_bytes()),
            Cell::Text(detail.as_bytes()),
        ];
        let added = Vec::from_iter(self.added.iter().map(|source| source.value_for(finding)));
        cells.extend(added.iter().map(Value::cell));
        self.table.add(cells);
    }

    /// Adds a row that gives nothing away about its board. A build's log is from before any board.
    pub fn add_verdict_only(&mut self, Finding { row, ruling, submitted, .. }: &Finding<'_>) {
        let is_log = ruling.verdict == Verdict::Unbuilt;
        let log = if is_log { shown_text(&submitted.written) } else { String::new() };
        let (row, verdict) = (Cell::Number((*row).into()), ruling.verdict.name().as_bytes());
        let cells =
            [row, Cell::Missing, Cell::Missing, Cell::Text(log.as_bytes()), Cell::Text(verdict)];
        let columns = FINDING_COLUMNS.len() + self.added.len();
        self.table.add(cells.into_iter().chain(std::iter::repeat(Cell::Missing)).take(columns));
    }
}

/// Returns the cell for a board's optimum, which is empty unless that is known.
pub fn moves_cell(truth: Option<Status>) -> Cell<'static> {
    match truth {
        Some(Status::Solved(moves)) => Cell::Number(moves.into()),
        Some(Status::Unsolvable) => Cell::Number(-1),
        Some(Status::Limit { .. }) | None => Cell::Missing,
    }
}

/// Returns an answer as a report shows it. It must not drive the terminal on which that is read.
pub fn shown_text(written: &[u8]) -> String {
    text::escaped(&shortened(written))
}

/// What an added column has in one row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Missing,
    Number(i128),
    Text(String),
}

impl Value {
    pub fn cell(&self) -> Cell<'_> {
        match self {
            Value::Missing => Cell::Missing,
            &Value::Number(number) => Cell::Number(number),
            Value::Text(text) => Cell::Text(text.as_bytes()),
        }
    }
}

impl ColumnSource {
    pub fn value_for(self, finding: &Finding<'_>) -> Value {
        self.known_value(finding).unwrap_or(Value::Missing)
    }

    fn known_value(self, finding: &Finding<'_>) -> Option<Value> {
        let Finding { question, submitted, ruling, rules, .. } = finding;
        let answer = &submitted.answer;
        let kept = |texts: &PackedTexts, index: usize| {
            (index < texts.len()).then(|| shortened(texts.get(index)).into_owned())
        };
        let from_one = |number: u32| (number > 0).then_some(Value::Number(number.into()));
        let progress = || rules.progress(finding.case()?, answer);
        Some(match self {
            ColumnSource::Key(index) => Value::Text(match question {
                Some(question) => shortened(question.puzzle().key(index)).into_owned(),
                None => shown_text(&submitted.label),
            }),
            ColumnSource::Boards(index) => Value::Text(kept(&(*question)?.kept, index)?),
            ColumnSource::Answers(index) => {
                Value::Text(text::escaped(&kept(&submitted.kept, index)?))
            }
            ColumnSource::Gap => Value::Number(ruling.gap(finding.case()?.truth)?),
            ColumnSource::Read => match as_understood(finding)? {
                text if text == "-1" => Value::Number(-1),
                text => Value::Text(text),
            },
            ColumnSource::Line => from_one(answer.line).filter(|_| !answer.is_absent())?,
            ColumnSource::LegalSteps => Value::Number(progress()?.legal_steps as i128),
            ColumnSource::End => {
                let (end, mut text) = (progress()?.end, Vec::new());
                end.write(b"0", end.row_mark(), &mut text);
                Value::Text(shortened(&text).into_owned())
            }
            ColumnSource::Attempt => from_one(submitted.attempt?.number)?,
            ColumnSource::Moves => match moves_cell(Some(finding.case()?.truth)) {
                Cell::Number(moves) => Value::Number(moves),
                _ => Value::Missing,
            },
        })
    }
}

/// Returns an answer's path in the notation in force, or else its count or -1.
fn as_understood(Finding { question, submitted, rules, .. }: &Finding<'_>) -> Option<String> {
    let answer = Some(&submitted.answer).filter(|answer| answer.flaw.is_none())?;
    let mut text = Vec::new();
    let run = question.and_then(|question| {
        Some((&question.case.board, rules.legal_moves(&question.case, answer)?))
    });
    match (
        answer.paths().first().filter(|path| path.len() > 0 || !answer.says_unsolvable()),
        run,
        answer.claim(),
    ) {
        (Some(path), ..) => path.write(&mut text),
        (_, Some((board, moves)), _)
            if !answer.says_unsolvable() && (!moves.is_empty() || answer.claims.is_empty()) =>
        {
            rules.notation.write_path(board, &moves, &mut text);
        }
        (.., Some(Claim::Moves(moves))) => text::push_number(&mut text, moves),
        (.., Some(Claim::ZeroOrUnsolvable)) => text.push(b'0'),
        (.., Some(Claim::Unsolvable)) => text.extend(b"-1"),
        (.., None) => return None,
    }
    Some(shortened(&text).into_owned())
}

fn shortened(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&text[..text.len().min(MAX_SHOWN)])
}

/// A column of the gradebook.
#[derive(Clone, Copy)]
enum Column {
    Submission,
    Score,
    Total,
    Percent,
    Count(Verdict),
    Note,
    Student,
    StudentId,
    Points,
}

/// Returns the gradebook. `late_verdicts` are those that only some runs can give, and their columns
/// come after the note, but for the last of all, `unbuilt`.
pub fn gradebook(class: &[Graded], style: TableStyle, late_verdicts: &[Verdict]) -> Vec<u8> {
    let mut columns = vec![Column::Submission, Column::Score, Column::Total, Column::Percent];
    let usual = Verdict::ALL.into_iter().take_while(|&verdict| verdict != Verdict::Invalid);
    columns.extend(usual.map(Column::Count));
    columns.push(Column::Note);
    let (last, late): (Vec<_>, Vec<_>) =
        late_verdicts.iter().partition(|&&it| it == Verdict::Unbuilt);
    columns.extend(late.into_iter().map(Column::Count));
    let has_students = class.iter().any(|graded| graded.student.is_some());
    if has_students {
        columns.extend([Column::Student, Column::StudentId]);
    }
    if class.iter().any(|graded| graded.points.is_some()) {
        columns.push(Column::Points);
    }
    columns.extend(last.into_iter().map(Column::Count));
    if let TableStyle::Aligned { .. } = style {
        columns.sort_by_key(|column| column.place_in_window());
        columns.retain(|column| column.is_informative(class));
    }

    let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
    let mut table = ReportTable::new(style, &names);
    for graded in class {
        let (credit, percent) = (graded.credit(), graded.percent());
        let (student, id) = graded.student.as_ref().map_or(("", ""), |it| (&it.name, &it.id));
        table.add(columns.iter().map(|column| match column {
            Column::Submission => Cell::Text(graded.name.as_bytes()),
            Column::Score => Cell::Decimal(&credit),
            Column::Total => Cell::Number(graded.score.boards.into()),
            Column::Percent => Cell::Decimal(&percent),
            &Column::Count(verdict) => Cell::Number(graded.score.count(verdict).into()),
            Column::Note => Cell::Text(graded.note.as_bytes()),
            Column::Student => Cell::Text(student.as_bytes()),
            Column::StudentId => Cell::Text(id.as_bytes()),
            Column::Points => Cell::Decimal(graded.points.as_deref().unwrap_or("0")),
        }));
    }
    table.finish()
}

impl Column {
    fn name(self) -> &'static str {
        match self {
            Column::Submission => "submission",
            Column::Score => "score",
            Column::Total => "total",
            Column::Percent => "percent",
            Column::Count(verdict) => verdict.name(),
            Column::Note => "note",
            Column::Student => "student",
            Column::StudentId => "student_id",
            Column::Points => "points",
        }
    }

    /// Returns the rank in a window, where the name comes first. In a file a new column comes last.
    fn place_in_window(self) -> u8 {
        match self {
            Column::Submission | Column::Student | Column::StudentId => 0,
            Column::Score | Column::Total | Column::Percent | Column::Points => 1,
            Column::Count(_) => 2,
            Column::Note => 3,
        }
    }

    /// True unless the column is empty or only repeats the score. A window has no room for those.
    fn is_informative(self, class: &[Graded]) -> bool {
        match self {
            Column::Count(Verdict::Ok) => false,
            Column::Submission => class.iter().any(|graded| graded.student.is_none()),
            Column::StudentId => class
                .iter()
                .filter_map(|graded| graded.student.as_ref())
                .any(|student| !student.id.is_empty()),
            Column::Count(verdict) => class.iter().any(|graded| graded.score.count(verdict) > 0),
            Column::Note => class.iter().any(|graded| !graded.note.is_empty()),
            _ => true,
        }
    }
}
