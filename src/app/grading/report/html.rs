//! Grades as pages that make no requests: one for the class, and one to hand back to a student.
//!
//! The sections follow in the order of the class's page. The style sheet and scripts are in `html/`.

use std::cmp::Reverse;

use super::graded::{FailedAnswer, Graded, Replay, decimal, optimum};
use super::histogram::histogram;
use crate::app::grading::course::Owner;
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::write::Escaped;
use crate::puzzle::board::{Board, Notation};
use crate::syntax::text::counted;
use crate::verdict::Verdict;

const STYLE: &str = include_str!("html/page.css");
const PLAYER: &str = include_str!("html/player.html");
const PLAYER_SCRIPT: &str = include_str!("html/player.js");
const SCORES_SCRIPT: &str = include_str!("html/scores.js");

/// What the pages of one run have in common.
pub struct Pages<'a> {
    /// The assignment's name.
    pub title: Option<&'a str>,
    pub questions: &'a QuestionList,
    /// What people know each board by.
    pub labels: Vec<String>,
    /// Of the boards after so many, a student sees only the verdicts.
    pub shown_to_students: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Instructor,
    Student,
}

impl Pages<'_> {
    /// Returns the page of the whole class, for its instructor. The `absent` have handed nothing in.
    pub fn of_class(&self, class: &[Graded], absent: &[Owner]) -> String {
        let (title, noun) = (self.title.unwrap_or("Grades"), member_noun(class));
        let members = counted(class.len() as u64, &noun.to_lowercase());
        let boards = counted(self.questions.len() as u64, "board");
        let mut body = format!(
            "<header><h1>{}</h1><p class=\"quiet\">{members}, {boards}</p></header>\n\
             <div class=\"overview\">\n{}{}</div>\n{}",
            Escaped(title),
            section("distribution", "Distribution of scores", &histogram(class, noun)),
            section("hardest", "Boards failed most", &hardest_boards(class, self)),
            section("scores", "Scores", &scores_table(class)),
        );
        if !absent.is_empty() {
            let item = |Owner { name, id }: &Owner| format!("<li>{}</li>\n", name_markup(name, id));
            let list = format!("<ul>\n{}</ul>\n", String::from_iter(absent.iter().map(item)));
            body += &section("absent", "Handed nothing in", &list);
        }
        body += &section("failures", "Failed answers", &class_failures(class, self));
        document(title, &body, &[PLAYER_SCRIPT, SCORES_SCRIPT])
    }

    /// Returns one student's page, which is given nothing about the others and so cannot show them.
    pub fn of_student(&self, graded: &Graded) -> String {
        let title = self.title.unwrap_or("Results");
        let (heading, summary) = (name_of(graded, Reader::Student), student_summary(graded));
        let mut body = format!(
            "<header><h1>{heading}</h1><p class=\"quiet\">{}</p></header>\n{summary}",
            Escaped(title)
        );
        if !graded.failures.is_empty() {
            let table = failures_table(graded, self, Reader::Student);
            body += &section("failures", "Failed answers", &table);
        }
        let name = plain_name(graded, Reader::Student);
        document(&format!("{title}: {name}"), &body, &[PLAYER_SCRIPT])
    }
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

/// Returns what each member of the class is, as a heading would say it.
fn member_noun(class: &[Graded]) -> &'static str {
    if class.iter().any(|graded| graded.student.is_some()) { "Student" } else { "Submission" }
}

/// Returns the name of a submission's student if it has one, or else of its file. The folders on the
/// way to that are the instructor's affair.
fn plain_name(graded: &Graded, reader: Reader) -> &str {
    match (&graded.student, reader) {
        (Some(student), _) => student.shown_name(),
        (None, Reader::Instructor) => &graded.name,
        (None, Reader::Student) => {
            let mut parts = graded.name.rsplit(std::path::is_separator);
            parts.find(|part| !part.is_empty()).unwrap_or_default()
        }
    }
}

fn name_of(graded: &Graded, reader: Reader) -> String {
    name_markup(plain_name(graded, reader), graded.student.as_ref().map_or("", |it| &it.id))
}

/// Returns a name and any id. `bdi` keeps a right-to-left name from reordering its neighbours.
fn name_markup(name: &str, id: &str) -> String {
    let name = format!("<bdi>{}</bdi>", Escaped(name));
    if id.is_empty() { name } else { format!("{name} <span class=\"id\">{}</span>", Escaped(id)) }
}

/// Returns the points as `5.83 of 10`, if any are given.
fn points_of(graded: &Graded) -> Option<String> {
    Some(format!("{} of {}", graded.points.as_ref()?, decimal(graded.scale.points?, 2)))
}

/// Returns how the credit comes about, if some of it is for longer paths.
fn part_credit(graded: &Graded) -> Option<String> {
    let (longer, worth) = (graded.score.count(Verdict::Longer), graded.scale.longer_credit);
    let right = graded.score.right();
    (longer > 0 && worth > 0.0)
        .then(|| format!("{right} right + {longer} longer × {}", decimal(worth, 4)))
}

const HARDEST_SHOWN: usize = 8;

/// Returns pictures of the boards that most of a class failed.
fn hardest_boards(class: &[Graded], Pages { questions, labels, .. }: &Pages<'_>) -> String {
    let failures_on =
        |index: usize| class.iter().filter(|graded| graded.failure_at(index).is_some()).count();
    let mut failed: Vec<(usize, usize)> = (0..questions.len())
        .map(|index| (index, failures_on(index)))
        .filter(|&(_, failures)| failures > 0)
        .collect();
    if failed.is_empty() {
        return "<p>Nobody failed any board.</p>\n".to_owned();
    }
    failed.sort_by_key(|&(_, failures)| Reverse(failures));
    let mut cards = String::new();
    for &(index, failures) in failed.iter().take(HARDEST_SHOWN) {
        let Some(Question { case, .. }) = questions.get(index) else { continue };
        cards += &format!(
            "<figure>{}<figcaption><b>{failures} of {} failed</b><br>board {}<br>optimum {}</figcaption></figure>\n",
            tiles(&case.board),
            class.len(),
            Escaped(&labels[index]),
            optimum(case.truth)
        );
    }
    format!("<div class=\"cards\">\n{cards}</div>\n")
}

fn tiles(board: &Board) -> String {
    let mut tiles = format!("<div class=\"board\" style=\"--cols:{}\">", board.cols());
    for &tile in board.cells() {
        tiles += &if tile == 0 { "<i></i>".to_owned() } else { format!("<b>{tile}</b>") };
    }
    tiles + "</div>"
}

/// The search box, which stays hidden until the script that serves it runs.
const SEARCH: &str = "<p class=\"search\" hidden><input id=\"search\" type=\"search\" \
    aria-label=\"Filter the scores\" placeholder=\"Filter by name, id, verdict or note\"> \
    <output id=\"shown\" class=\"quiet\" for=\"search\"></output></p>\n";

/// The columns that a table has only if some row fills them.
#[derive(Clone, Copy)]
struct OptionalColumns {
    points: bool,
    note: bool,
}

/// Returns the class's scores. A cell with `data-value` sorts by that, and any other by its text.
fn scores_table(class: &[Graded]) -> String {
    let columns = OptionalColumns {
        points: class.iter().any(|graded| graded.points.is_some()),
        note: class.iter().any(|graded| !graded.note.is_empty()),
    };
    let noun = member_noun(class);
    let points = if columns.points { "<th class=\"number\">Points</th>" } else { "" };
    let note = if columns.note { "<th>Note</th>" } else { "" };
    let rows: String =
        class.iter().enumerate().map(|(index, graded)| score_row(index, graded, columns)).collect();
    format!(
        "{SEARCH}<table>\n<thead><tr><th>{noun}</th><th class=\"number\">Score</th>\
         <th class=\"number\">Percent</th>{points}<th>Not ok</th>{note}</tr></thead>\n\
         <tbody>\n{rows}</tbody>\n</table>\n"
    )
}

fn score_row(index: usize, graded: &Graded, columns: OptionalColumns) -> String {
    let mut name = name_of(graded, Reader::Instructor);
    if !graded.failures.is_empty() {
        name = format!("<a href=\"#{}\">{name}</a>", failures_anchor(index));
    }
    let (right, boards, percent) = (graded.score.right(), graded.score.boards, graded.percent());
    let credit = graded.credit();
    let parts =
        part_credit(graded).map_or(String::new(), |parts| format!("<small>{parts}</small>"));
    let mut cells = format!(
        "<td class=\"name\">{name}</td>\
         <td class=\"number\" data-value=\"{credit}\">{credit} / {boards}{parts}</td>\
         <td class=\"number\" data-value=\"{percent}\">{percent}%\
         <i class=\"share\" style=\"--share:{percent}%\"></i></td>"
    );
    if columns.points {
        let points = Escaped(graded.points.as_deref().unwrap_or_default());
        let shown = points_of(graded).unwrap_or_default();
        cells += &format!("<td class=\"number points\" data-value=\"{points}\">{shown}</td>");
    }
    let chip = |(verdict, count)| format!("<span class=\"chip\">{count} <b>{verdict}</b></span> ");
    let chips: String = graded.faults().map(chip).collect();
    let not_ok = graded.score.total() - right;
    cells += &format!("<td class=\"faults\" data-value=\"{not_ok}\">{chips}</td>");
    if columns.note {
        cells += &format!("<td class=\"note\">{}</td>", Escaped(&graded.note));
    }
    format!("<tr>{cells}</tr>\n")
}

/// Returns one student's score and verdicts.
fn student_summary(graded: &Graded) -> String {
    let figure = |term: &str, value: &str| format!("<div><dt>{term}</dt><dd>{value}</dd></div>");
    let mut figures = figure("Score", &format!("{} / {}", graded.credit(), graded.score.boards));
    figures += &figure("Percent", &format!("{}%", graded.percent()));
    if let Some(points) = points_of(graded) {
        figures += &figure("Points", &points);
    }
    let mut summary = format!("<dl class=\"figures\">{figures}</dl>\n");
    if let Some(parts) = part_credit(graded) {
        summary += &format!("<p>A longer path to the goal earns part credit: {parts}.</p>\n");
    }
    if !graded.note_for_student.is_empty() {
        summary += &format!("<p class=\"notice\">{}</p>\n", Escaped(&graded.note_for_student));
    }
    summary += &build_log(graded);
    if graded.score.is_perfect() {
        return summary + "<p>Every answer is right.</p>\n";
    }
    let item = |(verdict, count): (Verdict, u64)| {
        let meaning = Escaped(verdict.meaning());
        format!("<li><span class=\"chip\">{count} <b>{verdict}</b></span> {meaning}</li>\n")
    };
    let items: String = graded.faults().map(item).collect();
    format!("{summary}<ul class=\"verdicts\">\n{items}</ul>\n")
}

fn build_log(graded: &Graded) -> String {
    let lines = graded.build_log.lines().map(|line| format!("{}\n", Escaped(line)));
    let log = String::from_iter(lines);
    if log.is_empty() { log } else { format!("<pre>{log}</pre>\n") }
}

/// Returns the id of the failures of the submission with this index.
fn failures_anchor(index: usize) -> String {
    format!("s{index}")
}

/// Lists each submission's answers that were not right.
fn class_failures(class: &[Graded], pages: &Pages<'_>) -> String {
    let mut lists = String::new();
    for (index, graded) in class.iter().enumerate() {
        if !graded.failures.is_empty() {
            lists += &format!(
                "<details id=\"{}\"><summary>{} <span class=\"chip\">{} not ok</span></summary>\n{}</details>\n",
                failures_anchor(index),
                name_of(graded, Reader::Instructor),
                graded.score.total() - graded.score.right(),
                build_log(graded) + &failures_table(graded, pages, Reader::Instructor)
            );
        }
    }
    if lists.is_empty() { "<p>There are none.</p>\n".to_owned() } else { lists }
}

/// Lists the answers that were not right, each with a button to replay it if it is a path.
fn failures_table(graded: &Graded, pages: &Pages<'_>, reader: Reader) -> String {
    let rows = graded.failures.iter().map(|failure| failure_row(failure, pages, reader));
    format!(
        "<table data-name=\"{}\">\n<thead><tr><th>Board</th><th>Tiles</th><th>Optimum</th>\
         <th>Answer</th><th>Verdict</th><td></td></tr></thead>\n<tbody>\n{}</tbody>\n</table>\n",
        Escaped(plain_name(graded, reader)),
        String::from_iter(rows)
    )
}

/// Returns the row of one failure. An answer beyond the boards has no board to show.
fn failure_row(failure: &FailedAnswer, pages: &Pages<'_>, reader: Reader) -> String {
    let FailedAnswer { row, verdict, .. } = *failure;
    let index = row as usize - 1;
    let is_hidden = reader == Reader::Student && row > pages.shown_to_students;
    // A board's id or the name of its file may give away its tiles or its depth.
    let number = row.to_string();
    let label = pages.labels.get(index).filter(|_| !is_hidden).unwrap_or(&number);
    let (mut board, mut least, mut button) = (String::new(), String::new(), String::new());
    if let Some(question) = pages.questions.get(index).filter(|_| !is_hidden) {
        board = Escaped(&String::from_utf8_lossy(&question.written)).to_string();
        least = optimum(question.case.truth);
        button.extend(failure.replay.as_ref().map(|replay| replay_button(&question, replay)));
    }
    let (answer, detail) = match reader {
        _ if is_hidden => ("", ""),
        Reader::Instructor => (&failure.answer[..], &failure.detail[..]),
        Reader::Student => (&failure.answer[..], &failure.detail_for_student[..]),
    };
    let reason = if detail.is_empty() { verdict.meaning() } else { detail };
    let (label, answer, reason) = (Escaped(label), Escaped(answer), Escaped(reason));
    format!(
        "<tr><td class=\"row\">{label}</td><td class=\"code start\">{board}</td>\
         <td class=\"optimum\">{least}</td><td class=\"code answer\">{answer}</td>\
         <td class=\"why\"><b>{verdict}</b>: {reason}</td><td class=\"replay\">{button}</td></tr>\n"
    )
}

fn replay_button(Question { case, .. }: &Question, replay: &Replay) -> String {
    let Replay { steps, moves, bad_step, notation } = replay;
    let moves = String::from_iter(moves.iter().map(|step| char::from(step.letter())));
    let mover = if *notation == Notation::Tile { "tile" } else { "blank" };
    format!(
        "<button data-board=\"{}\" data-goal=\"{}\" data-moves=\"{moves}\" data-steps=\"{steps}\" \
         data-bad=\"{}\" data-mover=\"{mover}\">Replay</button>",
        case.board,
        case.goal,
        bad_step.unwrap_or(0)
    )
}
