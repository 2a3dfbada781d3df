//! Grades as pages that make no requests: one for the class, and one to hand back to a student.
//!
//! The sections follow in the order of the class's page. The style sheet and scripts are in `html/`.

use std::cmp::Reverse;

use super::graded::{FailedAnswer, Graded, optimum};
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::write::Escaped;
use crate::puzzle::board::Board;
use crate::syntax::text::counted;
use crate::verdict::Verdict;

const STYLE: &str = include_str!("html/page.css");
const PLAYER: &str = include_str!("html/player.html");
const PLAYER_SCRIPT: &str = include_str!("html/player.js");
const SCORES_SCRIPT: &str = include_str!("html/scores.js");

/// Returns the page of the whole class, for its instructor.
pub fn html(class: &[Graded], questions: &QuestionList) -> String {
    let noun = member_noun(class).to_lowercase();
    let members = counted(class.len() as u64, &noun);
    let boards = counted(questions.len() as u64, "board");
    let body = format!(
        "<header><h1>Grades</h1><p class=\"quiet\">{members}, {boards}</p></header>\n\
         <div class=\"overview\">\n{}{}</div>\n{}{}",
        section("distribution", "Distribution of scores", &histogram(class)),
        section("hardest", "Boards failed most", &hardest_boards(class, questions)),
        section("scores", "Scores", &scores_table(class)),
        section("failures", "Failed answers", &class_failures(class, questions)),
    );
    document("Grades", &body, &[PLAYER_SCRIPT, SCORES_SCRIPT])
}

/// Returns one student's page, which is given nothing about the others and so cannot show them.
pub fn student_page(graded: &Graded, questions: &QuestionList) -> String {
    let mut body =
        format!("<header><h1>{}</h1></header>\n{}", name_markup(graded), student_summary(graded));
    if !graded.failures.is_empty() {
        body += &section("failures", "Failed answers", &failures_table(graded, questions));
    }
    document(&format!("Results: {}", plain_name(graded)), &body, &[PLAYER_SCRIPT])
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

/// Returns the name of a submission's student if it has one, or else of its file.
fn plain_name(graded: &Graded) -> &str {
    graded.student.as_ref().map_or(&graded.name, |student| &student.name)
}

/// Returns the name and any id. `bdi` keeps a right-to-left name from reordering its neighbours.
fn name_markup(graded: &Graded) -> String {
    let name = format!("<bdi>{}</bdi>", Escaped(plain_name(graded)));
    match graded.student.as_ref().filter(|student| !student.id.is_empty()) {
        Some(student) => format!("{name} <span class=\"id\">{}</span>", Escaped(&student.id)),
        None => name,
    }
}

const BINS: usize = 10;
const BIN_WIDTH: usize = 100 / BINS;
const MOST_GRID_STEPS: usize = 5;

/// Returns the histogram of a class's scores. It is laid out by the style sheet, and is no scaled
/// picture, so that its labels keep their size on a narrow screen.
fn histogram(class: &[Graded]) -> String {
    if class.is_empty() {
        return "<p>There are no submissions.</p>\n".to_owned();
    }
    // The percentages are taken as they are shown, so that the chart agrees with the table.
    let scores = Scores::new(class.iter().filter_map(|graded| graded.percent().parse().ok()));
    let (mean, median, counts) = (scores.mean(), scores.median(), scores.counts());
    let tallest = counts.into_iter().max().unwrap_or(0);
    let step = grid_step(tallest);
    let top = tallest.next_multiple_of(step).max(step);
    let (grid, bars, ticks) = (grid(top, step), bars(&counts, top), ticks());
    let noun = member_noun(class);
    format!(
        "<p class=\"legend\"><span class=\"mean\">Mean <b>{mean:.1}%</b></span> \
         <span class=\"median\">Median <b>{median:.1}%</b></span></p>\n\
         <figure class=\"histogram\">\n<span class=\"y-title\">{noun}s</span>\n<div class=\"plot\">\n\
         <div aria-hidden=\"true\">{grid}{ticks}\
         <i class=\"marker mean\" style=\"left:{mean:.1}%\"></i>\
         <i class=\"marker median\" style=\"left:{median:.1}%\"></i></div>\n\
         {bars}</div>\n<span class=\"x-title\">Score (%)</span>\n</figure>\n"
    )
}

/// Percentages in rising order. There is at least one.
struct Scores(Vec<f64>);

impl Scores {
    fn new(percentages: impl IntoIterator<Item = f64>) -> Scores {
        let mut sorted: Vec<f64> = percentages.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        Scores(sorted)
    }

    fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    /// Counts the scores in each bin. A bin holds its lower end, and the last one also holds 100.
    fn counts(&self) -> [usize; BINS] {
        let mut counts = [0; BINS];
        for &score in &self.0 {
            counts[(score as usize / BIN_WIDTH).min(BINS - 1)] += 1;
        }
        counts
    }
}

/// Returns the least of 1, 2, 5, 10, 20 and so on that reaches the tallest bar in a few steps.
fn grid_step(tallest: usize) -> usize {
    (0..)
        .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)))
        .find(|step| step * MOST_GRID_STEPS >= tallest)
        .expect("the steps grow without end")
}

fn height(count: usize, top: usize) -> String {
    format!("{:.1}%", 100.0 * count as f64 / top as f64)
}

fn grid(top: usize, step: usize) -> String {
    let line = |count| {
        let height = height(count, top);
        format!("<div class=\"grid-line\" style=\"bottom:{height}\"><span>{count}</span></div>")
    };
    (0..=top).step_by(step).map(line).collect()
}

fn ticks() -> String {
    let tick = |score| format!("<span class=\"tick\" style=\"left:{score}%\">{score}</span>");
    (0..=100).step_by(BIN_WIDTH).map(tick).collect()
}

fn bars(counts: &[usize; BINS], top: usize) -> String {
    let mut bars = String::new();
    for (bin, &count) in counts.iter().enumerate() {
        let (from, to) = (bin * BIN_WIDTH, (bin + 1) * BIN_WIDTH);
        let under = if bin + 1 < BINS { "under " } else { "" };
        let label = if count > 0 { format!("<span>{count}</span>") } else { String::new() };
        bars += &format!(
            "<div class=\"bar\" role=\"img\" title=\"{from}% to {under}{to}%: {count}\" \
             style=\"height:{}\">{label}</div>\n",
            height(count, top)
        );
    }
    bars
}

const HARDEST_SHOWN: usize = 8;

/// Returns pictures of the boards that most of a class failed.
fn hardest_boards(class: &[Graded], questions: &QuestionList) -> String {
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
            index + 1,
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
        "{SEARCH}<table>\n<thead><tr><th>{noun}</th><th class=\"number\">Right</th>\
         <th class=\"number\">Percent</th>{points}<th>Not ok</th>{note}</tr></thead>\n\
         <tbody>\n{rows}</tbody>\n</table>\n"
    )
}

fn score_row(index: usize, graded: &Graded, columns: OptionalColumns) -> String {
    let mut name = name_markup(graded);
    if !graded.failures.is_empty() {
        name = format!("<a href=\"#{}\">{name}</a>", failures_anchor(index));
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

/// Returns one student's score and verdicts.
fn student_summary(graded: &Graded) -> String {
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

/// Returns the verdicts other than `ok` that a submission got, and how often.
fn faults(graded: &Graded) -> impl Iterator<Item = (Verdict, u64)> {
    let counts = Verdict::ALL.into_iter().map(|verdict| (verdict, graded.score.count(verdict)));
    counts.filter(|&(verdict, count)| verdict != Verdict::Ok && count > 0)
}

/// Returns the id of the failures of the submission with this index.
fn failures_anchor(index: usize) -> String {
    format!("s{index}")
}

/// Lists each submission's answers that were not right.
fn class_failures(class: &[Graded], questions: &QuestionList) -> String {
    let mut lists = String::new();
    for (index, graded) in class.iter().enumerate() {
        if !graded.failures.is_empty() {
            lists += &format!(
                "<details id=\"{}\"><summary>{} <span class=\"chip\">{} not ok</span></summary>\n{}</details>\n",
                failures_anchor(index),
                name_markup(graded),
                graded.score.total() - graded.score.right(),
                failures_table(graded, questions)
            );
        }
    }
    if lists.is_empty() { "<p>There are none.</p>\n".to_owned() } else { lists }
}

/// Lists the answers that were not right, each with a button to replay it if it is a path.
fn failures_table(graded: &Graded, questions: &QuestionList) -> String {
    let mut rows = String::new();
    for failure in &graded.failures {
        rows += &failure_row(failure, questions.get(failure.row as usize - 1).as_ref());
    }
    format!(
        "<table data-name=\"{}\">\n<thead><tr><th class=\"number\">Row</th><th>Board</th><th>Optimum</th>\
         <th>Answer</th><th>Verdict</th><td></td></tr></thead>\n<tbody>\n{rows}</tbody>\n</table>\n",
        Escaped(plain_name(graded))
    )
}

/// Returns the row of one failure. An answer beyond the boards has no `question`.
fn failure_row(failure: &FailedAnswer, question: Option<&Question>) -> String {
    let FailedAnswer { row, answer, verdict, detail, moves } = failure;
    let (mut board, mut least, mut button) = (String::new(), String::new(), String::new());
    if let Some(Question { case, written, .. }) = question {
        board = Escaped(&String::from_utf8_lossy(written)).to_string();
        least = optimum(case.truth);
        if let Some(moves) = moves {
            let moves: String = moves.iter().map(|step| char::from(step.letter())).collect();
            button = format!(
                "<button data-board=\"{}\" data-goal=\"{}\" data-moves=\"{moves}\">Replay</button>",
                case.board, case.goal
            );
        }
    }
    let reason = if detail.is_empty() { verdict.meaning() } else { detail };
    let (answer, reason) = (Escaped(answer), Escaped(reason));
    format!(
        "<tr><td class=\"number row\">{row}</td><td class=\"code start\">{board}</td>\
         <td class=\"optimum\">{least}</td><td class=\"code answer\">{answer}</td>\
         <td class=\"why\"><b>{verdict}</b>: {reason}</td><td class=\"replay\">{button}</td></tr>\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_an_edge_goes_up_unless_it_is_perfect() {
        let counts = Scores::new([0.0, 9.9, 10.0, 90.0, 100.0]).counts();
        assert_eq!(counts, [2, 1, 0, 0, 0, 0, 0, 0, 0, 2]);
    }

    #[test]
    fn the_median_of_an_even_class_lies_between_its_middle_scores() {
        assert_eq!(Scores::new([100.0, 0.0, 50.0, 60.0]).median(), 55.0);
        assert_eq!(Scores::new([100.0, 0.0, 60.0]).median(), 60.0);
    }

    #[test]
    fn grid_lines_fall_on_round_numbers() {
        assert_eq!([1, 5, 6, 11, 26, 200].map(grid_step), [1, 1, 2, 5, 10, 50]);
    }
}
