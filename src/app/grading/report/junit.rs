//! One submission's results as JUnit XML.

use std::time::Duration;

use super::graded::{Graded, describe};
use crate::app::grading::judging::QuestionList;
use crate::app::write::markup::Escaped;
use crate::verdict::Verdict;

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

/// What follows the attributes of a test case that did not pass.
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
