//! What a page calls a submission: its student if it has one, or else its file.

use crate::app::grading::report::graded::Graded;
use crate::app::write::markup::Escaped;

/// What each member of the class is, as a heading would say it.
pub fn noun(class: &[Graded]) -> &'static str {
    if class.iter().any(|graded| graded.student.is_some()) { "Student" } else { "Submission" }
}

/// The name as plain text.
pub fn name(graded: &Graded) -> &str {
    graded.student.as_ref().map_or(&graded.name, |student| &student.name)
}

/// The name and any id as markup. `bdi` keeps a right-to-left name from reordering its neighbours.
pub fn label(graded: &Graded) -> String {
    let name = format!("<bdi>{}</bdi>", Escaped(name(graded)));
    match graded.student.as_ref().filter(|student| !student.id.is_empty()) {
        Some(student) => format!("{name} <span class=\"id\">{}</span>", Escaped(&student.id)),
        None => name,
    }
}
