//! One submission's results with a test case for each board, for Gradescope or as JUnit XML.

use std::time::Duration;

use serde::Serialize;
use serde_json::Number;

use super::graded::{FailedAnswer, Graded, decimal, optimum};
use crate::app::grading::judging::{Question, QuestionList};
use crate::app::write::Escaped;
use crate::verdict::Verdict;

/// When Gradescope shows a test to the student.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Hidden,
    AfterDueDate,
    AfterPublished,
    Visible,
}

#[derive(Serialize)]
struct Results<'a> {
    score: Number,
    /// The text that students always see.
    output: &'a str,
    output_format: &'static str,
    stdout_visibility: Visibility,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    score: Number,
    max_score: Number,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: Visibility,
}

/// Returns `results.json`. The first `samples` boards are visible, and the others as `secret` says.
pub fn gradescope(
    graded: &Graded,
    questions: &QuestionList,
    samples: usize,
    secret: Visibility,
) -> Vec<u8> {
    let worth = graded.scale.worth_of_board(&graded.score);
    let number = |credit: f64| decimal(credit * worth, 4).parse().unwrap_or(Number::from(0));
    let mut tests = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        let failure = graded.failure_at(index);
        let visibility = if index < samples { Visibility::Visible } else { secret };
        tests.push(Test {
            name: format!("Board {}", index + 1),
            score: number(failure.map_or(1.0, |failure| graded.scale.credit_for(failure.verdict))),
            max_score: number(1.0),
            status: if failure.is_none() { "passed" } else { "failed" },
            output: match visibility {
                Visibility::Hidden => describe(&question, failure),
                _ => describe_to_student(&question, failure),
            },
            output_format: "text",
            visibility,
        });
    }
    let output = [&graded.note_for_student[..], &graded.build_log].join("\n");
    let results = Results {
        score: number(graded.scale.credit(&graded.score)),
        output: output.trim_end(),
        output_format: "text",
        stdout_visibility: Visibility::Hidden,
        tests,
    };
    let mut json = serde_json::to_vec_pretty(&results).expect("the results have only text keys");
    json.push(b'\n');
    json
}

/// Returns a JUnit report with one test suite.
pub fn junit(graded: &Graded, questions: &QuestionList) -> Vec<u8> {
    let name = Escaped(&graded.name);
    let score = &graded.score;
    let mut cases = String::new();
    for (index, question) in questions.iter().enumerate() {
        let time = graded.times.get(index).map_or(0.0, Duration::as_secs_f64);
        cases += &format!(
            "    <testcase classname=\"{name}\" name=\"board {}\" time=\"{time:.3}\"",
            index + 1
        );
        cases += &match graded.failure_at(index) {
            Some(failure) => failed_case_end(
                failure.verdict,
                &failure.detail,
                &describe(&question, Some(failure)),
            ),
            None => "/>\n".to_owned(),
        };
    }
    if score.surplus > 0 {
        let text = format!("{} extra", score.surplus);
        cases +=
            &format!("    <testcase classname=\"{name}\" name=\"no extra answers\" time=\"0.000\"");
        cases += &failed_case_end(Verdict::Extra, "there are answers with no board", &text);
    }
    let tests = score.boards + score.surplus.min(1);
    let errors = score.count(Verdict::Unknown);
    let failures = tests - score.right() - errors;
    let totals = format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\"");
    let note = Escaped(&graded.note);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite name=\"{name}\" {totals}>\n\
         {cases}    <system-out>{note}</system-out>\n  </testsuite>\n</testsuites>\n"
    )
    .into_bytes()
}

/// Returns what follows the attributes of a test case that did not pass.
fn failed_case_end(verdict: Verdict, message: &str, text: &str) -> String {
    // An answer that we could not judge is our error, not the student's failure.
    let element = if verdict == Verdict::Unknown { "error" } else { "failure" };
    let lines: Vec<String> = text.lines().map(|line| Escaped(line).to_string()).collect();
    let text = lines.join("\n");
    let message = Escaped(message);
    format!(
        ">\n      <{element} type=\"{verdict}\" message=\"{message}\">{text}</{element}>\n    </testcase>\n"
    )
}

/// Returns a few lines about one board and how it was answered, for a test case's output.
fn describe(question: &Question, failure: Option<&FailedAnswer>) -> String {
    let board = String::from_utf8_lossy(&question.written);
    let mut text = format!("board: {board}\noptimum: {}", optimum(question.case.truth));
    if let Some(FailedAnswer { answer, verdict, detail, .. }) = failure {
        text += &format!("\nanswer: {answer}\n{verdict}: {detail}");
    }
    text
}

/// Describes a board for a student. A program can print secret boards in its answer to a sample, or
/// spell them in a count or a path, so nothing of the answer shows but its verdict.
fn describe_to_student(question: &Question, failure: Option<&FailedAnswer>) -> String {
    let text = describe(question, None);
    match failure {
        Some(failure) => format!("{text}\n{}: {}", failure.verdict, failure.verdict.meaning()),
        None => text,
    }
}
