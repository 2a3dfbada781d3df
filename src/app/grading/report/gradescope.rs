//! One submission's `results.json` for Gradescope.

use serde::Serialize;
use serde_json::Number;

use super::graded::{Graded, describe, describe_to_student};
use super::scale::decimal;
use crate::app::grading::judging::QuestionList;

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
    /// Students always see this.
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

/// The first `samples` boards are visible, and the others as `secret` says.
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
    let results = Results {
        score: number(graded.scale.credit(&graded.score)),
        output: &graded.note_for_student,
        output_format: "text",
        stdout_visibility: Visibility::Hidden,
        tests,
    };
    let mut json = serde_json::to_vec_pretty(&results).expect("the results have only text keys");
    json.push(b'\n');
    json
}
