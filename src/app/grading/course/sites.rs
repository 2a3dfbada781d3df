//! Where each site's roster keeps its students, and which of its columns take grades.

use super::error::{RosterCause, RosterError};
use super::names::{Owner, is_digits};
use super::table::{Row, Table};

/// Canvas does not translate its titles.
const CANVAS_IDENTITY_TITLES: [&str; 5] =
    ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"];

/// Canvas takes no column for an assignment if its title contains one of these.
const CANVAS_TOTAL_TITLES: [&str; 8] = [
    "Current Points",
    "Current Score",
    "Current Grade",
    "Final Points",
    "Final Score",
    "Final Grade",
    "Override Score",
    "Override Grade",
];

/// Moodle needs the identifier, the grade and the time of its last change.
const MOODLE_FEWEST_COLUMNS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Site {
    /// The name fills the one or two columns before the id.
    Canvas {
        id_column: usize,
    },
    Moodle,
}

impl Site {
    pub fn of(table: &Table) -> Result<Site, RosterError> {
        let titles: Vec<&str> = table.header.texts().collect();
        let starts_with_participant =
            table.rows.first().is_some_and(|row| split_participant(row.text(0)).is_some());
        match titles[..] {
            ["Student", "ID", ..] => Ok(Site::Canvas { id_column: 1 }),
            ["LastName", "FirstName", "ID", ..] => Ok(Site::Canvas { id_column: 2 }),
            ["Identifier", _, ..] => Ok(Site::Moodle),
            _ if starts_with_participant && titles.len() >= MOODLE_FEWEST_COLUMNS => {
                Ok(Site::Moodle)
            }
            _ => Err(RosterCause::UnknownSite.at(table.header.line)),
        }
    }

    /// Returns the student of a row, or `None` for a row about the assignments.
    pub fn student(self, table: &Table, row: &Row) -> Result<Option<Owner>, RosterCause> {
        if let Site::Canvas { id_column } = self {
            let is_nameless = row.texts().take(id_column + 1).all(str::is_empty);
            if is_nameless || is_points_possible(row, id_column) {
                return Ok(None);
            }
        }
        let (expected, found) = (table.header.cells.len(), row.cells.len());
        if found != expected {
            return Err(RosterCause::CellCount { expected, found });
        }
        match self {
            Site::Canvas { id_column } => canvas_student(row, id_column).map(Some),
            Site::Moodle => moodle_student(table, row).map(Some),
        }
    }

    /// Finds the column that `wanted` names, if the site would import points from it.
    pub fn grade_column(self, table: &Table, wanted: &str) -> Result<usize, RosterCause> {
        let column = self.find_column(&table.header, wanted.trim())?;
        let title = table.header.text(column);
        let (is_identity, is_read_only) = match self {
            Site::Canvas { id_column } => (
                column <= id_column || CANVAS_IDENTITY_TITLES.contains(&title),
                is_read_only_in_canvas(table, id_column, column),
            ),
            Site::Moodle if table.header.text(column + 1) == "Scale" => {
                return Err(RosterCause::GradedOnScale);
            }
            Site::Moodle => {
                (column <= moodle_name_column(table), is_read_only_in_moodle(table, column))
            }
        };
        if is_identity {
            return Err(RosterCause::IdentityColumn(title.to_owned()));
        }
        if is_read_only {
            return Err(RosterCause::ReadOnlyColumn(title.to_owned()));
        }
        Ok(column)
    }

    fn find_column(self, header: &Row, wanted: &str) -> Result<usize, RosterCause> {
        let matching = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..header.cells.len()).filter(|&column| matches(header.text(column))).collect()
        };
        let lowercase = wanted.to_lowercase();
        let mut found = matching(&|title| title == wanted);
        if found.is_empty() {
            found = matching(&|title| title.to_lowercase() == lowercase);
        }
        if found.is_empty() && matches!(self, Site::Canvas { .. }) {
            found = matching(&|title| without_assignment_id(title).to_lowercase() == lowercase);
        }
        let wanted = wanted.to_owned();
        match found[..] {
            [column] => Ok(column),
            [] => {
                let columns = header.texts().map(str::to_owned).collect();
                Err(RosterCause::NoSuchColumn { wanted, columns })
            }
            _ => {
                let columns = found.iter().map(|&column| header.text(column).to_owned()).collect();
                Err(RosterCause::SeveralColumns { wanted, columns })
            }
        }
    }
}

fn is_points_possible(row: &Row, id_column: usize) -> bool {
    row.text(0).contains("Points Possible") && row.text(id_column).is_empty()
}

fn canvas_student(row: &Row, id_column: usize) -> Result<Owner, RosterCause> {
    // Canvas accepts a row without an id, which it matches by other columns.
    let id = row.text(id_column);
    if !id.is_empty() && !is_digits(id) {
        return Err(RosterCause::BadId(id.to_owned()));
    }
    let names: Vec<&str> = row.texts().take(id_column).filter(|name| !name.is_empty()).collect();
    Ok(Owner::new(&names.join(", "), id))
}

fn without_assignment_id(title: &str) -> &str {
    match title.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((name, id)) if is_digits(id) => name.trim_end(),
        _ => title,
    }
}

fn is_read_only_in_canvas(table: &Table, id_column: usize, column: usize) -> bool {
    let title = table.header.text(column);
    // The note "(read only)" is translated, so any words in place of the points stand for it.
    let has_note = |row: &Row| is_points_possible(row, id_column) && is_words(row.text(column));
    CANVAS_TOTAL_TITLES.iter().any(|total| title.contains(total)) || table.rows.iter().any(has_note)
}

/// Splits `Participant 123`. The word is translated, and most languages put no space after it.
fn split_participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = &cell[word.len()..];
    (is_words(word) && !id.is_empty()).then_some((word, id))
}

fn moodle_student(table: &Table, row: &Row) -> Result<Owner, RosterCause> {
    let first = table.rows.first().and_then(|first| split_participant(first.text(0)));
    match (split_participant(row.text(0)), first) {
        (Some((word, id)), Some((first_word, _))) if word == first_word => {
            Ok(Owner::new(row.text(moodle_name_column(table)), id))
        }
        _ => Err(RosterCause::BadId(row.text(0).to_owned())),
    }
}

/// Anonymous marking leaves the names out, and then the identifier has to serve as one.
fn moodle_name_column(table: &Table) -> usize {
    match table.header.text(1) {
        "Status" | "Grade" => 0,
        _ => 1,
    }
}

fn is_read_only_in_moodle(table: &Table, column: usize) -> bool {
    if table.header.texts().any(|title| title == "Grade") {
        return table.header.text(column) != "Grade";
    }
    // In other languages only the content tells. A grade is a number or missing, and the maximum
    // is the same number in every row of the column after it.
    let cells = |column: usize| table.rows.iter().map(move |row| row.text(column));
    let could_be_grades = |column| cells(column).all(|cell| cell.is_empty() || is_number(cell));
    let could_be_maximum = |column| {
        let first = cells(column).next().unwrap_or("");
        is_number(first) && cells(column).all(|cell| cell == first)
    };
    let precedes_maximum = |column| could_be_grades(column) && could_be_maximum(column + 1);
    if (1..table.header.cells.len()).any(precedes_maximum) {
        return !precedes_maximum(column);
    }
    !could_be_grades(column)
}

fn is_words(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !text.contains(char::is_numeric)
}

/// The decimal separator depends on the language, so any single one passes.
fn is_number(text: &str) -> bool {
    match text.split_once(|c: char| !c.is_alphanumeric()) {
        Some((whole, fraction)) => is_digits(whole) && is_digits(fraction),
        None => is_digits(text),
    }
}
