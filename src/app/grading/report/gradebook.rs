//! The gradebook: a row for each submission.

use super::graded::Graded;
use crate::app::write::Cell;
use crate::app::write::{ReportTable, TableStyle};
use crate::verdict::Verdict;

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

/// `late_verdicts` are those that only some runs can give. Their columns come after the note.
pub fn gradebook(class: &[Graded], style: TableStyle, late_verdicts: &[Verdict]) -> Vec<u8> {
    let mut columns = vec![Column::Submission, Column::Score, Column::Total, Column::Percent];
    let usual = Verdict::ALL.into_iter().take_while(|&verdict| verdict != Verdict::Invalid);
    columns.extend(usual.map(Column::Count));
    columns.push(Column::Note);
    columns.extend(late_verdicts.iter().copied().map(Column::Count));
    let has_students = class.iter().any(|graded| graded.student.is_some());
    if has_students {
        columns.extend([Column::Student, Column::StudentId]);
    }
    if class.iter().any(|graded| graded.points.is_some()) {
        columns.push(Column::Points);
    }
    if let TableStyle::Aligned { .. } = style {
        columns.sort_by_key(|column| column.place_in_window());
        columns.retain(|column| column.says_something(class));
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

    /// In a file a new column comes last, but a reader looks for the name first.
    fn place_in_window(self) -> u8 {
        match self {
            Column::Submission | Column::Student | Column::StudentId => 0,
            Column::Score | Column::Total | Column::Percent | Column::Points => 1,
            Column::Count(_) => 2,
            Column::Note => 3,
        }
    }

    /// A window has no room for a column that is empty, or that only repeats the score.
    fn says_something(self, class: &[Graded]) -> bool {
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
