//! Grades as pages that make no requests: one for the class, and one to hand back to a student.

mod distribution;
mod failures;
mod hardest;
mod identity;
mod scores;

use super::graded::Graded;
use crate::app::grading::judging::QuestionList;
use crate::app::write::markup::Escaped;
use crate::syntax::text::counted;

const STYLE: &str = include_str!("html/page.css");
const PLAYER: &str = include_str!("html/player.html");
const PLAYER_SCRIPT: &str = include_str!("html/player.js");
const SCORES_SCRIPT: &str = include_str!("html/scores.js");

/// The whole class, for its instructor.
pub fn html(class: &[Graded], questions: &QuestionList) -> String {
    let noun = identity::noun(class).to_lowercase();
    let members = counted(class.len() as u64, &noun);
    let boards = counted(questions.len() as u64, "board");
    let body = format!(
        "<header><h1>Grades</h1><p class=\"quiet\">{members}, {boards}</p></header>\n\
         <div class=\"overview\">\n{}{}</div>\n{}{}",
        section("distribution", "Distribution of scores", &distribution::histogram(class)),
        section("hardest", "Boards failed most", &hardest::cards(class, questions)),
        section("scores", "Scores", &scores::table(class)),
        section("failures", "Failed answers", &failures::of_class(class, questions)),
    );
    document("Grades", &body, &[PLAYER_SCRIPT, SCORES_SCRIPT])
}

/// One student's results. It is given nothing about the others, so it can show nothing of them.
pub fn student_page(graded: &Graded, questions: &QuestionList) -> String {
    let mut body = format!(
        "<header><h1>{}</h1></header>\n{}",
        identity::label(graded),
        scores::of_student(graded)
    );
    if !graded.failures.is_empty() {
        body += &section("failures", "Failed answers", &failures::table(graded, questions));
    }
    document(&format!("Results: {}", identity::name(graded)), &body, &[PLAYER_SCRIPT])
}

fn section(id: &str, heading: &str, content: &str) -> String {
    format!("<section id=\"{id}\">\n<h2>{heading}</h2>\n{content}</section>\n")
}

fn document(title: &str, body: &str, scripts: &[&str]) -> String {
    let (title, script) = (Escaped(title), scripts.concat());
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n{body}</main>\n\
         {PLAYER}<script>\n{script}</script>\n</body>\n</html>\n"
    )
}
