//! The answers that were not right, each with a button to replay it if it is a path.

use super::identity;
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::grading::report::graded::{FailedAnswer, Graded, optimum};
use crate::app::write::markup::Escaped;

/// The id of the failures of the submission with this index.
pub fn anchor(index: usize) -> String {
    format!("s{index}")
}

pub fn of_class(class: &[Graded], questions: &QuestionList) -> String {
    let mut lists = String::new();
    for (index, graded) in class.iter().enumerate() {
        if !graded.failures.is_empty() {
            lists += &format!(
                "<details id=\"{}\"><summary>{} <span class=\"chip\">{} not ok</span></summary>\n{}</details>\n",
                anchor(index),
                identity::label(graded),
                graded.score.total() - graded.score.right(),
                table(graded, questions)
            );
        }
    }
    if lists.is_empty() { "<p>There are none.</p>\n".to_owned() } else { lists }
}

pub fn table(graded: &Graded, questions: &QuestionList) -> String {
    let mut rows = String::new();
    for failure in &graded.failures {
        rows += &row(failure, questions.get(failure.row as usize - 1).as_ref());
    }
    format!(
        "<table data-name=\"{}\">\n<thead><tr><th class=\"number\">Row</th><th>Board</th><th>Optimum</th>\
         <th>Answer</th><th>Verdict</th><td></td></tr></thead>\n<tbody>\n{rows}</tbody>\n</table>\n",
        Escaped(identity::name(graded))
    )
}

/// An answer beyond the boards has no `question`.
fn row(failure: &FailedAnswer, question: Option<&Question>) -> String {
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
