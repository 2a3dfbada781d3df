//! Fills points into Canvas's gradebook export or Moodle's grading worksheet.
//!
//! The file is read as a `Table` that knows where each cell lies. Its `Site` finds the students and
//! the grade column, and the copy differs from the file in those cells alone.

use std::collections::HashMap;
use std::ops::Range;

use csv_core::ReadFieldResult;
use thiserror::Error;

use super::names::{Owner, is_digits};
use crate::syntax::text::BOM;

/// What one student earned.
#[derive(Clone, Copy, Debug)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub id: &'a str,
    /// A number with a decimal point, such as `7.5`. Both sites read that in every language.
    /// Without one, the student keeps the grade that they have.
    pub points: Option<&'a str>,
}

/// A roster with the points in it, and the students who are on one side only.
#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub only_in_roster: Vec<Owner>,
    /// The owners of the marks that match no row.
    pub only_in_download: Vec<Owner>,
    /// How many marks were written, to one row or more.
    pub matched: usize,
    /// How many of those took the place of another grade.
    pub replaced: usize,
    /// The students who handed something in, but are excused and stay so.
    pub excused: Vec<Owner>,
    /// The students whose points came under quite another name, each with that name. In Moodle, a
    /// group's folder has the group's id, which may be some student's too.
    pub named_otherwise: Vec<(Owner, String)>,
}

/// A site's list of students, with the place of each one's grade.
#[derive(Debug)]
pub struct Roster {
    /// The file as it came, except that UTF-16 is held as UTF-8.
    bytes: Vec<u8>,
    utf16: Option<Utf16>,
    students: Vec<Student>,
    site: Site,
    /// The most points that the site allows, if the roster says so.
    pub maximum: Option<f64>,
}

#[derive(Debug)]
struct Student {
    owner: Owner,
    old_grade: String,
    grade: Range<usize>,
}

impl Roster {
    /// Reads either site's roster, and finds the column that will take the points.
    pub fn parse(bytes: Vec<u8>, grade_column: &str) -> Result<Roster, RosterError> {
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(RosterCause::Archive.at(1));
        }
        let utf16 = Utf16::of(&bytes);
        let bytes = match utf16 {
            Some(utf16) => utf16.decode(&bytes)?.into_bytes(),
            None => bytes,
        };
        let table = Table::read(&bytes)?;
        let site = Site::of(&table)?;
        // The rows are checked first, because a damaged one can make a column look read-only.
        let mut rows = Vec::new();
        for row in &table.rows {
            if let Some(owner) = site.student(&table, row).map_err(|cause| cause.at(row.line))? {
                rows.push((owner, row));
            }
        }
        let column =
            site.grade_column(&table, grade_column).map_err(|cause| cause.at(table.header.line))?;
        let students = rows
            .into_iter()
            .map(|(owner, row)| Student {
                owner,
                old_grade: row.text(column).to_owned(),
                grade: row.cells[column].span.clone(),
            })
            .collect();
        Ok(Roster { maximum: site.maximum(&table, column), bytes, utf16, students, site })
    }

    /// Returns the name of the student with this id.
    pub fn name_of(&self, id: &str) -> Option<&str> {
        let student = self.students.iter().find(|student| student.owner.id == id);
        Some(&student.filter(|_| !id.is_empty())?.owner.name)
    }

    /// Returns a copy in which only the grades of the marked students differ.
    ///
    /// A mark without an id matches nobody. Of several marks with one id, the first counts.
    pub fn fill(&self, marks: &[Mark<'_>]) -> Filled {
        let mut index_by_id = HashMap::new();
        for (index, mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.id.is_empty()) {
            index_by_id.entry(mark.id).or_insert(index);
        }

        let mut bytes = Vec::with_capacity(self.bytes.len());
        let mut copied = 0;
        let mut has_row = vec![false; marks.len()];
        let mut is_written = vec![false; marks.len()];
        let (mut replaced, mut excused) = (0, Vec::new());
        let mut only_in_roster = Vec::new();
        let mut named_otherwise = Vec::new();
        for student in &self.students {
            let Some(&index) = index_by_id.get(student.owner.id.as_str()) else {
                only_in_roster.push(student.owner.clone());
                continue;
            };
            has_row[index] = true;
            if is_excused(&student.old_grade) {
                excused.push(student.owner.clone());
                continue;
            }
            let Some(points) = marks[index].points else { continue };
            let had_grade = student.old_grade.contains(char::is_alphanumeric);
            replaced += usize::from(had_grade && number(&student.old_grade) != number(points));
            bytes.extend_from_slice(&self.bytes[copied..student.grade.start]);
            bytes.extend_from_slice(points.as_bytes());
            copied = student.grade.end;
            is_written[index] = true;
            if matches!(self.site, Site::Moodle)
                && !share_a_word(&student.owner.name, marks[index].name)
            {
                named_otherwise.push((student.owner.clone(), marks[index].name.to_owned()));
            }
        }
        bytes.extend_from_slice(&self.bytes[copied..]);
        if let Some(utf16) = self.utf16 {
            bytes = utf16.encode(&String::from_utf8_lossy(&bytes));
        }

        let only_in_download: Vec<Owner> = marks
            .iter()
            .zip(has_row)
            .filter(|(_, has_row)| !has_row)
            .map(|(mark, _)| Owner::new(mark.name, mark.id))
            .collect();
        let matched = is_written.iter().filter(|&&is_written| is_written).count();
        Filled {
            bytes,
            only_in_roster,
            only_in_download,
            matched,
            replaced,
            excused,
            named_otherwise,
        }
    }
}

/// True for Canvas's mark of a student who need not do the assignment.
fn is_excused(grade: &str) -> bool {
    ["EX", "Excused"].iter().any(|mark| grade.eq_ignore_ascii_case(mark))
}

/// Reads a number with any one decimal separator.
fn number(text: &str) -> Option<f64> {
    is_number(text).then(|| text.replace(|c: char| !c.is_ascii_digit(), ".").parse().ok())?
}

fn share_a_word(one: &str, other: &str) -> bool {
    let other = other.to_lowercase();
    let mut words = one.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| {
        !word.is_empty()
            && other
                .split(|letter: char| !letter.is_alphabetic())
                .any(|own| own == word.to_lowercase())
    })
}

/// The encoding in which spreadsheets save tab-separated text. Valid text survives a round trip.
#[derive(Clone, Copy, Debug)]
enum Utf16 {
    LittleEndian,
    BigEndian,
}

impl Utf16 {
    fn of(bytes: &[u8]) -> Option<Utf16> {
        match bytes {
            [0xFF, 0xFE, ..] => Some(Utf16::LittleEndian),
            [0xFE, 0xFF, ..] => Some(Utf16::BigEndian),
            _ => None,
        }
    }

    fn decode(self, bytes: &[u8]) -> Result<String, RosterError> {
        let encoding = match self {
            Utf16::LittleEndian => encoding_rs::UTF_16LE,
            Utf16::BigEndian => encoding_rs::UTF_16BE,
        };
        let (text, is_broken) = encoding.decode_without_bom_handling(bytes);
        if is_broken {
            let intact = text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER);
            let line = 1 + intact.filter(|&c| c == '\n').count() as u64;
            return Err(RosterCause::BrokenUtf16.at(line));
        }
        Ok(text.into_owned())
    }

    fn encode(self, text: &str) -> Vec<u8> {
        let to_bytes = match self {
            Utf16::LittleEndian => u16::to_le_bytes,
            Utf16::BigEndian => u16::to_be_bytes,
        };
        text.encode_utf16().flat_map(to_bytes).collect()
    }
}

/// A fault in a roster, and the line it is on, counted from 1.
#[derive(Debug, Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
pub struct RosterError {
    pub line: u64,
    pub cause: RosterCause,
}

/// What is wrong with a roster, or with the choice of its grade column.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum RosterCause {
    #[error("the roster is empty")]
    Empty,
    #[error("this is a spreadsheet or an archive; the roster is the site's CSV file")]
    Archive,
    #[error("the text is not valid UTF-16")]
    BrokenUtf16,
    #[error("this is neither Canvas's gradebook export nor Moodle's grading worksheet")]
    UnknownSite,
    #[error("a quote opens here and never closes")]
    UnclosedQuote,
    #[error("text follows the closing quote of a cell")]
    TextAfterQuote,
    #[error("the header has {expected} cells, but this row has {found}")]
    CellCount { expected: usize, found: usize },
    #[error("{0:?} is not a student's id")]
    BadId(String),
    #[error("no column is named {wanted:?}; the columns are {}", list(.columns))]
    NoSuchColumn { wanted: String, columns: Vec<String> },
    #[error("several columns match {wanted:?}: {}", list(.columns))]
    SeveralColumns { wanted: String, columns: Vec<String> },
    #[error("column {0:?} identifies the students, so it cannot take grades")]
    IdentityColumn(String),
    #[error("the site does not import an assignment's grades from column {0:?}")]
    ReadOnlyColumn(String),
    #[error("the assignment is graded on a scale, so Moodle would ignore points")]
    GradedOnScale,
}

impl RosterCause {
    fn at(self, line: u64) -> RosterError {
        RosterError { line, cause: self }
    }
}

fn list(columns: &[String]) -> String {
    let quoted: Vec<String> = columns.iter().map(|column| format!("{column:?}")).collect();
    quoted.join(", ")
}

/// The titles of the other columns that identify a student. Canvas does not translate them.
const CANVAS_IDENTITY_TITLES: [&str; 5] =
    ["SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"];

/// The words in a title that keep Canvas from taking the column for an assignment.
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

/// The columns that Moodle needs: the identifier, the grade and the time of its last change.
const MOODLE_FEWEST_COLUMNS: usize = 3;

/// The site that a roster comes from, which decides where its students and grades are.
#[derive(Clone, Copy, Debug)]
enum Site {
    /// The name fills the one or two columns before the id.
    Canvas {
        id_column: usize,
    },
    Moodle,
}

impl Site {
    fn of(table: &Table) -> Result<Site, RosterError> {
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
    fn student(self, table: &Table, row: &Row) -> Result<Option<Owner>, RosterCause> {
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
    fn grade_column(self, table: &Table, wanted: &str) -> Result<usize, RosterCause> {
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

    fn maximum(self, table: &Table, grade_column: usize) -> Option<f64> {
        match self {
            Site::Canvas { id_column } => {
                let row = table.rows.iter().find(|row| is_points_possible(row, id_column))?;
                number(row.text(grade_column))
            }
            Site::Moodle => number(table.rows.first()?.text(grade_column + 1)),
        }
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

/// Returns the column of names. Anonymous marking has none, and then the identifier serves.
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

/// True for digits with any one decimal separator, since that depends on the language.
fn is_number(text: &str) -> bool {
    match text.split_once(|c: char| !c.is_alphanumeric()) {
        Some((whole, fraction)) => is_digits(whole) && is_digits(fraction),
        None => is_digits(text),
    }
}

/// The rows of a file that have any content.
struct Table {
    header: Row,
    rows: Vec<Row>,
}

impl Table {
    /// Reads the cells with their places, so that one can be replaced and all else left as it is.
    fn read(bytes: &[u8]) -> Result<Table, RosterError> {
        // Both sites start with a plain title, so the first candidate in the file is the one.
        let delimiter = bytes.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        // With this line end, one byte ends every cell, unless its quote never closes.
        let input = [bytes, b"\n"].concat();
        let mut content = vec![0; input.len()];
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        let (mut start, mut end) = (0, 0);
        let (mut line, mut row_line) = (1, 1);
        loop {
            // The reader passes over a byte-order mark and empty lines.
            let mut next = if end == 0 && input.starts_with(BOM) { BOM.len() } else { end };
            if cells.is_empty() {
                next += input[next..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            }
            if next == input.len() {
                break;
            }
            line += (start..next).filter(|&at| ends_line(&input[at..])).count() as u64;
            start = next;
            let (result, read, written) = reader.read_field(&input[end..], &mut content);
            end += read;
            let ReadFieldResult::Field { record_end } = result else {
                return Err(RosterCause::UnclosedQuote.at(line));
            };
            // The likely fault is a lost quote, and that is where the cell began.
            let cell = Cell::new(&input, start..end - 1, &content[..written])
                .ok_or(RosterCause::TextAfterQuote.at(line))?;
            if cells.is_empty() {
                row_line = line;
            }
            cells.push(cell);
            if record_end {
                rows.push(Row { line: row_line, cells: std::mem::take(&mut cells) });
            }
        }
        rows.retain(|row| row.texts().any(|text| !text.is_empty()));
        if rows.is_empty() {
            return Err(RosterCause::Empty.at(1));
        }
        Ok(Table { header: rows.remove(0), rows })
    }
}

struct Cell {
    /// The content, without quotes or surrounding spaces.
    text: String,
    /// The bytes of the content, inside any quotes.
    span: Range<usize>,
}

struct Row {
    line: u64,
    cells: Vec<Cell>,
}

impl Row {
    /// Returns a cell's text, which is empty beyond the end of the row.
    fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.text.as_str())
    }
}

impl Cell {
    /// Returns the cell at `span` that was read as `content`, or `None` if text follows its closing
    /// quote. The reader forgives that, which here could put a grade into the wrong row.
    fn new(input: &[u8], mut span: Range<usize>, content: &[u8]) -> Option<Cell> {
        if let Some(rest) = input[span.clone()].strip_prefix(b"\"") {
            let pieces: Vec<&[u8]> = content.split(|&byte| byte == b'"').collect();
            if rest.strip_suffix(b"\"")? != pieces.join(&b"\"\""[..]) {
                return None;
            }
            span = span.start + 1..span.end - 1;
        }
        Some(Cell { text: cell_text(content), span })
    }
}

/// True if the first byte is a line feed, or a carriage return without one.
fn ends_line(text: &[u8]) -> bool {
    matches!(text, [b'\n' | b'\r', ..]) && !text.starts_with(b"\r\n")
}

/// Decodes a cell. The text is only matched and shown, so a wrong guess never reaches the copy.
fn cell_text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.trim().to_owned(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // In these rosters, `@` stands for the grade of student 11.
    const CANVAS: &str = "\
Student,ID,SIS Login ID,Section,Notes,Puzzle (71),Quiz (72),Quiz (73),Current Score
,,,,,Manual Posting,,,
    Points Possible,,,,(nur Lesen),10.00,5.00,5.00,(nur Lesen)
\"Á, Student\",11,a,One,\"two
\"\"lines\"\"\",@,1.00,,20.00
\"B_2, Student\",12,b,One,,EX,,,
";
    const MOODLE: &str = "\
\u{FEFF}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"
\"Participant 11\",\"Student Á\",Submitted,@,10.00,-
\"Participant 12\",\"Student B_2\",\"No submission\",,10.00,-
";
    const GERMAN_MOODLE: &str = "\
ID;Name;Status;Bewertung;Bestwertung;Geändert;Kommentar
Teilnehmer/in11;Student Á;Abgegeben;\"@\";10,00;-;
Teilnehmer/in12;Student B;Abgegeben;10,00;10,00;-;
";
    const MARK: Mark<'_> = Mark { name: "studentá", id: "11", points: Some("7.5") };

    fn parse(roster: &str, column: &str) -> Result<Roster, RosterError> {
        Roster::parse(roster.replace('@', "").into_bytes(), column)
    }

    fn cause(roster: &str, column: &str) -> RosterCause {
        parse(roster, column).unwrap_err().cause
    }

    fn assert_fills(roster: &str, column: &str, encode: impl Fn(&str) -> Vec<u8>) {
        for old in ["", "3", "10.00"] {
            let parsed = Roster::parse(encode(&roster.replace('@', old)), column).unwrap();
            assert_eq!(parsed.fill(&[MARK]).bytes, encode(&roster.replace('@', "7.5")), "{roster}");
        }
    }

    #[test]
    fn only_the_grade_changes() {
        for (roster, column) in
            [(CANVAS, "Puzzle"), (MOODLE, "Grade"), (GERMAN_MOODLE, "Bewertung")]
        {
            let roster = roster.trim_start_matches('\u{FEFF}');
            for (delimiter, line_end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r")] {
                let roster = roster.replace("10,00", "10.00").replace([',', ';'], delimiter);
                let roster = roster.replace('\n', line_end);
                let with_bom = format!("\u{FEFF}{roster}{line_end}");
                assert_fills(roster.trim_end_matches(line_end), column, |text| text.into());
                assert_fills(&roster, column, |text| {
                    encoding_rs::WINDOWS_1252.encode(text).0.into()
                });
                assert_fills(&with_bom, column, |text| text.into());
                assert_fills(&with_bom, column, |text| Utf16::LittleEndian.encode(text));
                assert_fills(&with_bom, column, |text| Utf16::BigEndian.encode(text));
            }
        }
    }

    #[test]
    fn a_roster_with_decimal_commas_gets_a_point() {
        assert_fills(GERMAN_MOODLE, "bewertung", |text| text.into());
    }

    #[test]
    fn a_repeated_id_gets_the_mark_in_each_row() {
        let roster = "Student,ID,Section,P (1)\nA,11,One,@\nA,11,Two,@";
        assert_fills(roster, "P", |text| text.into());
        assert_eq!(parse(roster, "P").unwrap().fill(&[MARK]).matched, 1);
    }

    #[test]
    fn students_on_one_side_are_listed() {
        let stranger = Mark { name: "Student C", id: "1", points: Some("1") };
        for (roster, column, name) in
            [(CANVAS, "Puzzle", "B_2, Student"), (MOODLE, "Grade", "Student B_2")]
        {
            let filled = parse(roster, column).unwrap().fill(&[stranger, MARK]);
            assert_eq!(filled.only_in_roster, [Owner::new(name, "12")]);
            assert_eq!(filled.only_in_download, [Owner::new("Student C", "1")]);
            assert_eq!(filled.matched, 1);
        }
    }

    #[test]
    fn a_mark_that_is_not_written_is_listed() {
        let roster = parse("Student,ID,Section,P\nA,11,One,\nB,,One,\n", "P").unwrap();
        let filled =
            roster.fill(&[MARK, Mark { points: Some("0"), ..MARK }, Mark { id: "", ..MARK }]);
        assert_eq!(filled.bytes, b"Student,ID,Section,P\nA,11,One,7.5\nB,,One,\n");
        assert_eq!((filled.matched, filled.only_in_download.len()), (1, 2));
    }

    #[test]
    fn names_are_found_in_other_layouts() {
        for (roster, name) in [
            ("LastName,FirstName,ID,Section,Grade (1)\nÁ,Student,11,One,", "Á, Student"),
            ("Identifier,Status,Grade\nParticipant 11,Submitted,", "Participant 11"),
        ] {
            let filled = parse(roster, "Grade").unwrap().fill(&[]);
            assert_eq!(filled.only_in_roster, [Owner::new(name, "11")]);
        }
    }

    #[test]
    fn the_closest_title_wins() {
        assert_fills("Student,ID,é (1),É,é\nA,11,,,@", "é", |text| text.into());
        assert_fills("Student,ID,é (1),É\nA,11,,@", "é", |text| text.into());
        assert_fills("Student,ID,É (a) (1),É\nA,11,@,", "é (a)", |text| text.into());
    }

    #[test]
    fn an_unclear_title_lists_the_columns() {
        assert_eq!(
            cause(CANVAS, "Quiz").to_string(),
            r#"several columns match "Quiz": "Quiz (72)", "Quiz (73)""#
        );
        assert_eq!(
            cause("Student,ID,P (1)", "Q").to_string(),
            r#"no column is named "Q"; the columns are "Student", "ID", "P (1)""#
        );
    }

    #[test]
    fn columns_that_take_no_grades_are_refused() {
        for (roster, identity, read_only) in [
            (
                CANVAS,
                &["Student", "ID", "SIS Login ID", "Section"][..],
                &["Notes", "Current Score"][..],
            ),
            (MOODLE, &["Identifier", "Full name"], &["Status", "Maximum Grade"]),
            (GERMAN_MOODLE, &["ID", "Name"], &["Status", "Bestwertung", "Geändert", "Kommentar"]),
        ] {
            for &title in identity {
                assert_eq!(cause(roster, title), RosterCause::IdentityColumn(title.into()));
            }
            for &title in read_only {
                assert_eq!(cause(roster, title), RosterCause::ReadOnlyColumn(title.into()));
            }
        }
        let on_scale = MOODLE.replace("Maximum Grade", "Scale");
        assert_eq!(cause(&on_scale, "Grade"), RosterCause::GradedOnScale);
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let cell_count = |found| RosterCause::CellCount { expected: 9, found };
        for (roster, line, cause) in [
            (" \n\n".to_owned(), 1, RosterCause::Empty),
            ("PK\x03\x04".to_owned(), 1, RosterCause::Archive),
            ("\nname,id,Puzzle\nA,11,".to_owned(), 2, RosterCause::UnknownSite),
            (format!("{CANVAS}\"C,13\n\n"), 7, RosterCause::UnclosedQuote),
            (format!("{CANVAS}\"C\"x,13"), 7, RosterCause::TextAfterQuote),
            (format!("{CANVAS}C,13").replace('\n', "\r\n"), 7, cell_count(2)),
            (format!("{CANVAS}C, Student,13,,,,,,,"), 7, cell_count(10)),
            (format!("{CANVAS}C,1E+17,,,,,,,"), 7, RosterCause::BadId("1E+17".into())),
            (format!("{MOODLE}Row 3,,,,,"), 4, RosterCause::BadId("Row 3".into())),
        ] {
            assert_eq!(parse(&roster, "Puzzle").unwrap_err(), cause.at(line));
        }
        let odd_length = b"\xFF\xFEa\0\n\0b".to_vec();
        assert_eq!(Roster::parse(odd_length, "P").unwrap_err(), RosterCause::BrokenUtf16.at(2));
    }

    #[test]
    fn no_cut_or_changed_byte_panics() {
        for (roster, column) in
            [(CANVAS, "Puzzle"), (MOODLE, "Grade"), (GERMAN_MOODLE, "Bewertung")]
        {
            let intact = roster.replace('@', "").into_bytes();
            for position in 0..intact.len() {
                let mut variants = vec![intact[..position].to_vec()];
                for &byte in b"\",;\r\n\0\xFF" {
                    let mut changed = intact.clone();
                    changed[position] = byte;
                    variants.push(changed);
                }
                for bytes in variants {
                    if let Ok(parsed) = Roster::parse(bytes.clone(), column) {
                        assert_eq!(parsed.fill(&[]).bytes, bytes);
                        assert!(parsed.fill(&[MARK]).matched <= 1);
                    }
                }
            }
        }
    }

    #[test]
    fn a_cell_knows_its_text_and_its_bytes() {
        let file = "\u{FEFF}\"a\"; b ;\"c\"\";\r\nd\"\r\n\r\n;;\re\"f;\"\";";
        let table = Table::read(file.as_bytes()).unwrap();
        let [row] = &table.rows[..] else { panic!("only one row has content") };
        let written = |row: &Row| -> Vec<&str> {
            row.cells.iter().map(|cell| &file[cell.span.clone()]).collect()
        };
        assert_eq!(table.header.texts().collect::<Vec<_>>(), ["a", "b", "c\";\r\nd"]);
        assert_eq!(written(&table.header), ["a", " b ", "c\"\";\r\nd"]);
        assert_eq!((row.line, written(row)), (5, vec!["e\"f", "", ""]));
        assert_eq!(row.cells[1].span.start, file.len() - 2);
        assert_eq!(row.cells[2].span.start, file.len());
    }

    #[test]
    fn a_broken_quote_is_reported_on_the_line_where_its_cell_starts() {
        for (cell, cause) in [
            ("\"", RosterCause::UnclosedQuote),
            ("\"a\"\"\n", RosterCause::UnclosedQuote),
            ("\"a\" ", RosterCause::TextAfterQuote),
            ("\"a\n\"b\"", RosterCause::TextAfterQuote),
        ] {
            let file = format!("\"two\nlines\",{cell}");
            assert_eq!(Table::read(file.as_bytes()).err(), Some(cause.at(2)), "{cell}");
        }
    }
}
