//! Scores with their verdicts: a table for the class, and a summary for one student.

use super::{failures, identity};
use crate::app::grading::report::graded::Graded;
use crate::app::write::markup::Escaped;
use crate::verdict::Verdict;

/// The search box stays hidden until the script that serves it runs.
const SEARCH: &str = "<p class=\"search\" hidden><input id=\"search\" type=\"search\" \
    aria-label=\"Filter the scores\" placeholder=\"Filter by name, id, verdict or note\"> \
    <output id=\"shown\" class=\"quiet\" for=\"search\"></output></p>\n";

/// The columns that a table has only if some row fills them.
#[derive(Clone, Copy)]
struct OptionalColumns {
    points: bool,
    note: bool,
}

/// A cell with `data-value` is sorted by that number, and any other by its text.
pub fn table(class: &[Graded]) -> String {
    let columns = OptionalColumns {
        points: class.iter().any(|graded| graded.points.is_some()),
        note: class.iter().any(|graded| !graded.note.is_empty()),
    };
    let noun = identity::noun(class);
    let points = if columns.points { "<th class=\"number\">Points</th>" } else { "" };
    let note = if columns.note { "<th>Note</th>" } else { "" };
    let rows: String =
        class.iter().enumerate().map(|(index, graded)| row(index, graded, columns)).collect();
    format!(
        "{SEARCH}<table>\n<thead><tr><th>{noun}</th><th class=\"number\">Right</th>\
         <th class=\"number\">Percent</th>{points}<th>Not ok</th>{note}</tr></thead>\n\
         <tbody>\n{rows}</tbody>\n</table>\n"
    )
}

fn row(index: usize, graded: &Graded, columns: OptionalColumns) -> String {
    let mut name = identity::label(graded);
    if !graded.failures.is_empty() {
        name = format!("<a href=\"#{}\">{name}</a>", failures::anchor(index));
    }
    let (right, boards, percent) = (graded.score.right(), graded.score.boards, graded.percent());
    let mut cells = format!(
        "<td class=\"name\">{name}</td>\
         <td class=\"number\" data-value=\"{right}\">{right} / {boards}</td>\
         <td class=\"number\" data-value=\"{percent}\">{percent}%\
         <i class=\"share\" style=\"--share:{percent}%\"></i></td>"
    );
    if columns.points {
        let points = Escaped(graded.points.as_deref().unwrap_or_default());
        cells += &format!("<td class=\"number points\" data-value=\"{points}\">{points}</td>");
    }
    let chip = |(verdict, count)| format!("<span class=\"chip\">{count} <b>{verdict}</b></span> ");
    let chips: String = faults(graded).map(chip).collect();
    let not_ok = graded.score.total() - right;
    cells += &format!("<td class=\"faults\" data-value=\"{not_ok}\">{chips}</td>");
    if columns.note {
        cells += &format!("<td class=\"note\">{}</td>", Escaped(&graded.note));
    }
    format!("<tr>{cells}</tr>\n")
}

pub fn of_student(graded: &Graded) -> String {
    let figure = |term: &str, value: &str| format!("<div><dt>{term}</dt><dd>{value}</dd></div>");
    let mut figures = figure("Score", &format!("{}%", graded.percent()));
    figures += &figure("Right", &format!("{} / {}", graded.score.right(), graded.score.boards));
    if let Some(points) = &graded.points {
        figures += &figure("Points", &Escaped(points).to_string());
    }
    let mut summary = format!("<dl class=\"figures\">{figures}</dl>\n");
    if !graded.note_for_student.is_empty() {
        summary += &format!("<p class=\"notice\">{}</p>\n", Escaped(&graded.note_for_student));
    }
    if graded.score.is_perfect() {
        return summary + "<p>Every answer is right.</p>\n";
    }
    let item = |(verdict, count): (Verdict, u64)| {
        let meaning = Escaped(verdict.meaning());
        format!("<li><span class=\"chip\">{count} <b>{verdict}</b></span> {meaning}</li>\n")
    };
    let items: String = faults(graded).map(item).collect();
    format!("{summary}<ul class=\"verdicts\">\n{items}</ul>\n")
}

/// The verdicts other than `ok` that a submission got, and how often.
fn faults(graded: &Graded) -> impl Iterator<Item = (Verdict, u64)> {
    let counts = Verdict::ALL.into_iter().map(|verdict| (verdict, graded.score.count(verdict)));
    counts.filter(|&(verdict, count)| verdict != Verdict::Ok && count > 0)
}
