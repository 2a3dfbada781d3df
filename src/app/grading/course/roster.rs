//! Fills points into Canvas's gradebook export or Moodle's grading worksheet.

use std::collections::HashMap;
use std::ops::Range;

use super::error::{RosterCause, RosterError};
use super::names::Owner;
use super::sites::Site;
use super::table::Table;

/// What one student earned.
#[derive(Clone, Copy, Debug)]
pub struct Mark<'a> {
    pub name: &'a str,
    pub id: &'a str,
    /// A number with a decimal point, such as `7.5`. Both sites read that in every language.
    pub points: &'a str,
}

/// A roster with the points in it, and the students who are on one side only.
#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub only_in_roster: Vec<Owner>,
    /// The owners of all marks that were not written.
    pub only_in_download: Vec<Owner>,
    /// How many marks were written, to one row or more.
    pub matched: usize,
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
}

#[derive(Debug)]
struct Student {
    owner: Owner,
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
            .map(|(owner, row)| Student { owner, grade: row.cells[column].span.clone() })
            .collect();
        Ok(Roster { bytes, utf16, students, site })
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
        let mut written = vec![false; marks.len()];
        let mut only_in_roster = Vec::new();
        let mut named_otherwise = Vec::new();
        for student in &self.students {
            let Some(&index) = index_by_id.get(student.owner.id.as_str()) else {
                only_in_roster.push(student.owner.clone());
                continue;
            };
            bytes.extend_from_slice(&self.bytes[copied..student.grade.start]);
            bytes.extend_from_slice(marks[index].points.as_bytes());
            copied = student.grade.end;
            written[index] = true;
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
            .zip(written)
            .filter(|(_, written)| !written)
            .map(|(mark, _)| Owner::new(mark.name, mark.id))
            .collect();
        let matched = marks.len() - only_in_download.len();
        Filled { bytes, only_in_roster, only_in_download, matched, named_otherwise }
    }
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

/// Spreadsheets save tab-separated text as UTF-16. Valid text survives the round trip exactly.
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
    const MARK: Mark<'_> = Mark { name: "studentá", id: "11", points: "7.5" };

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
        let stranger = Mark { name: "Student C", id: "1", points: "1" };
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
        let filled = roster.fill(&[MARK, Mark { points: "0", ..MARK }, Mark { id: "", ..MARK }]);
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
}
