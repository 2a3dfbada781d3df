//! Whose file it is, by the name that the course site gave it.

/// The text that Moodle puts between the student and the kind of submission.
const MOODLE_MARKER: &str = "_assignsubmission_";

/// The first upload of one name to which Canvas gives a UUID in place of a number.
const FIRST_UNNUMBERED_UPLOAD: u32 = 8;
const UUID_SUFFIX: &str = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/// A student, as the site names them. The id is empty where the site gives none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    pub name: String,
    pub id: String,
}

impl Owner {
    pub(super) fn new(name: &str, id: &str) -> Owner {
        Owner { name: name.to_owned(), id: id.to_owned() }
    }
}

/// Reads Moodle's `Full Name_ID_assignsubmission_KIND[_original]`.
///
/// The second value is the file's original name in a download without folders, and is empty for
/// a folder. In a group assignment the name and id are the group's; the default group has no id.
pub fn moodle_owner(entry_name: &str) -> Option<(Owner, &str)> {
    // A Canvas student chooses the end of the name, and must not become someone else by it.
    if canvas_owner(entry_name).is_some() {
        return None;
    }
    let (prefix, rest) = entry_name.split_once(MOODLE_MARKER)?;
    let (kind, original) = rest.split_once('_').unwrap_or((rest, ""));
    if prefix.is_empty() || !is_alphanumeric(kind) {
        return None;
    }
    match prefix.rsplit_once('_') {
        Some((name, id)) if is_digits(id) => Some((Owner::new(name, id), original)),
        Some(_) => None,
        None => Some((Owner::new(prefix, ""), original)),
    }
}

/// Returns the name of Moodle's folder for a student, given as `Name_ID`.
pub fn moodle_folder(student: &str) -> String {
    format!("{student}{MOODLE_MARKER}file")
}

/// Reads Canvas's `name_[LATE_]ID_FILEID_original`, or `name_[LATE_]ID_text.html` and
/// `name_[LATE_]ID_link.html` for a typed answer and a link.
///
/// The second value is what follows the prefix. Under anonymous grading the prefix is
/// `[LATE_]anon_CODE`, and `anon_CODE` serves as both name and id. An upload to a quiz is
/// `last_firstID_question_QUESTIONID_FILEID_original`.
pub fn canvas_owner(file_name: &str) -> Option<(Owner, &str)> {
    anonymous_canvas_owner(file_name).or_else(|| named_canvas_owner(file_name))
}

fn named_canvas_owner(file_name: &str) -> Option<(Owner, &str)> {
    // The first pair of numbers counts, because the original may start with one: `8_puzzle.py`.
    for (end_of_name, _) in file_name.match_indices('_') {
        let name = &file_name[..end_of_name];
        if !is_canvas_name(name) {
            return None;
        }
        let (id, rest) = without_late(&file_name[end_of_name + 1..]).split_once('_')?;
        if is_digits(id)
            && let Some(original) = canvas_original(rest)
        {
            return Some((quiz_owner(name).unwrap_or_else(|| Owner::new(name, id)), original));
        }
    }
    None
}

/// Reads `last_firstID_question`, which is what stands before a quiz upload's pair of numbers.
fn quiz_owner(prefix: &str) -> Option<Owner> {
    let student = prefix.strip_suffix("_question")?;
    let name = student.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Some(Owner::new(name, &student[name.len()..])).filter(|owner| !owner.id.is_empty())
}

fn anonymous_canvas_owner(file_name: &str) -> Option<(Owner, &str)> {
    let (code, rest) = without_late(file_name).strip_prefix("anon_")?.split_once('_')?;
    // An id or a late mark in place of the code means that "anon" is the student's name.
    if !is_alphanumeric(code) || is_digits(code) || code == "LATE" {
        return None;
    }
    let id = format!("anon_{code}");
    Some((Owner::new(&id, &id), canvas_original(rest)?))
}

fn without_late(text: &str) -> &str {
    text.strip_prefix("LATE_").unwrap_or(text)
}

/// True if a name has no spaces or punctuation, which Canvas drops. A hyphen does no harm.
fn is_canvas_name(name: &str) -> bool {
    let is_kept = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_' || c == '-';
    name.chars().all(is_kept) && !name.contains(MOODLE_MARKER)
}

/// Returns the file's own name, given what follows the student's id.
fn canvas_original(rest: &str) -> Option<&str> {
    if rest == "text.html" || rest == "link.html" {
        return Some(rest);
    }
    let (file_id, original) = rest.split_once('_')?;
    (is_digits(file_id) && !original.is_empty()).then_some(original)
}

/// Undoes Canvas's renaming of a file that is uploaded again: `solver-1.py` is `solver.py` and 1.
///
/// The number is 0 for a name without one, and 8 for any upload that has a UUID in its place.
/// A name that the student chose, such as `output-3.txt`, looks no different.
pub fn without_upload_number(original: &str) -> (String, u32) {
    let (stem, extension) = original.split_at(extension_start(original));
    match split_uuid(stem).or_else(|| split_number(stem)) {
        Some((base, number)) if !base.is_empty() => (format!("{base}{extension}"), number),
        _ => (original.to_owned(), 0),
    }
}

/// Finds the extension. Canvas takes `.tar.gz` as one, but not the `.2.py` of `v1.2.py`.
fn extension_start(name: &str) -> usize {
    let mut start = name.len();
    while let Some((before, part)) = name[..start].rsplit_once('.') {
        let is_last = start == name.len();
        let starts_with_letter = part.starts_with(|c: char| c.is_ascii_alphabetic());
        if !is_alphanumeric(part) || !(is_last || starts_with_letter) {
            break;
        }
        start = before.len();
    }
    start
}

fn split_number(stem: &str) -> Option<(&str, u32)> {
    let (base, number) = stem.rsplit_once('-')?;
    if !is_digits(number) || number.starts_with('0') {
        return None;
    }
    Some((base, number.parse().ok()?))
}

fn split_uuid(stem: &str) -> Option<(&str, u32)> {
    let (base, suffix) = stem.split_at_checked(stem.len().checked_sub(UUID_SUFFIX.len())?)?;
    let fits = |(byte, shape): (u8, u8)| match shape {
        b'x' => byte.is_ascii_hexdigit(),
        _ => byte == shape,
    };
    suffix.bytes().zip(UUID_SUFFIX.bytes()).all(fits).then_some((base, FIRST_UNNUMBERED_UPLOAD))
}

fn is_alphanumeric(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodle_names_give_their_owner() {
        for (entry, name, id, original) in [
            ("Student Á_12_assignsubmission_file", "Student Á", "12", ""),
            ("Student Á_12_assignsubmission_file_", "Student Á", "12", ""),
            ("Student 2_12_assignsubmission_onlinetext", "Student 2", "12", ""),
            ("Student_B_12_assignsubmission_onlinetext_", "Student_B", "12", ""),
            ("Participant_7_assignsubmission_file_1_2_a.txt", "Participant", "7", "1_2_a.txt"),
            ("学生_7_assignsubmission_file__init_.py", "学生", "7", "_init_.py"),
            (
                "A_7_assignsubmission_file_B_8_assignsubmission_x",
                "A",
                "7",
                "B_8_assignsubmission_x",
            ),
            ("Default group_assignsubmission_file", "Default group", "", ""),
        ] {
            assert_eq!(moodle_owner(entry), Some((Owner::new(name, id), original)), "{entry}");
            assert_eq!(canvas_owner(entry), None, "{entry}");
        }
    }

    #[test]
    fn canvas_names_give_their_owner() {
        for (file, name, id, original) in [
            ("studentá_12_345_my solver.py", "studentá", "12", "my solver.py"),
            ("studenta\u{301}_LATE_12_345_a.txt", "studenta\u{301}", "12", "a.txt"),
            ("student_b2_12_345_8_15_puzzle.py", "student_b2", "12", "8_15_puzzle.py"),
            ("group_2_LATE_12_345_a.txt", "group_2", "12", "a.txt"),
            ("2026_12_345_a.txt", "2026", "12", "a.txt"),
            ("studenta_12_text.html", "studenta", "12", "text.html"),
            ("studenta_LATE_12_link.html", "studenta", "12", "link.html"),
            ("studenta_12_345_text.html", "studenta", "12", "text.html"),
            ("anon_aB3dE_345_8_puzzle.py", "anon_aB3dE", "anon_aB3dE", "8_puzzle.py"),
            ("anon_LATE_12_345_a.txt", "anon", "12", "a.txt"),
            ("LATE_anon_aB3dE_text.html", "anon_aB3dE", "anon_aB3dE", "text.html"),
            ("a_1_2_B_9_assignsubmission_file_x", "a", "1", "B_9_assignsubmission_file_x"),
        ] {
            assert_eq!(canvas_owner(file), Some((Owner::new(name, id), original)), "{file}");
            assert_eq!(moodle_owner(file), None, "{file}");
        }
    }

    #[test]
    fn other_names_have_no_owner() {
        for name in [
            "",
            "___",
            "output_3.txt",
            "a_12_solver.py",
            "a_12_345_",
            "my notes_12_345_a.txt",
            "_assignsubmission_file",
            "A_x_assignsubmission_file",
            "A_12_assignsubmission_",
        ] {
            assert_eq!((moodle_owner(name), canvas_owner(name)), (None, None), "{name}");
        }
    }

    #[test]
    fn an_upload_number_is_taken_off() {
        for (renamed, original, number) in [
            ("solver-1.py", "solver.py", 1),
            ("solver-1-12.py", "solver-1.py", 12),
            ("Makefile-2", "Makefile", 2),
            ("é-3.tar.gz", "é.tar.gz", 3),
            ("work.tar-3.gz", "work.tar.gz", 3),
            ("v1.2-1.7z", "v1.2.7z", 1),
            ("solver-0a1b2c3d-0000-4000-8000-123456789012.py", "solver.py", 8),
        ] {
            assert_eq!(without_upload_number(renamed), (original.to_owned(), number));
        }
    }

    #[test]
    fn other_names_keep_their_hyphens() {
        let accents = "é".repeat(30);
        for name in
            ["", ".", "-1.py", "8-puzzle.py", "p-03.txt", "a-1.2.py", "a-9999999999", &accents]
        {
            assert_eq!(without_upload_number(name), (name.to_owned(), 0));
        }
    }
}
