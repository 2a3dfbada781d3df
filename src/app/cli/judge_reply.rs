//! What each judge is told: an exit code, a message and a report.

use std::ffi::OsString;

use std::fmt::{Display, Write};

use clap::ValueEnum;

use crate::app::commands::judge::Decision;
use crate::syntax::text::counted;
use crate::verdict::Verdict;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Protocol {
    /// INPUT ANSWER FEEDBACK_DIR [FLAGS], the submission on standard input; 42 accepts, 43 rejects
    Kattis,
    /// INPUT OUTPUT ANSWER [REPORT [-appes]]; 0 ok, 1 wrong answer, 2 wrong format, 3 judge failure
    Testlib,
    /// INPUT ACTUAL [EXPECTED]; 0 accepts, 1 rejects
    Oj,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Accepted,
    WrongAnswer,
    WrongFormat,
    JudgeFailure,
}

pub struct Reply {
    protocol: Protocol,
    outcome: Outcome,
    /// It never holds text from the submission.
    cause: String,
}

impl Protocol {
    /// Finds the protocol in a command line that has not been parsed, or does not parse.
    pub fn named_in(arguments: &[OsString]) -> Option<Protocol> {
        let named = |word: &OsString| {
            let word = word.to_str()?;
            Protocol::from_str(word.strip_prefix("--protocol=").unwrap_or(word), false).ok()
        };
        arguments.iter().skip_while(|word| *word != "judge").find_map(named)
    }

    /// The reply when the judge itself has failed.
    pub fn failure(self, cause: impl Display) -> Reply {
        Reply { protocol: self, outcome: Outcome::JudgeFailure, cause: cause.to_string() }
    }

    pub fn reply(self, decision: Decision) -> Reply {
        let (outcome, cause) = match decision {
            Decision::Accepted { answers } => (Outcome::Accepted, counted(answers, "answer")),
            Decision::NoOutput => (Outcome::WrongFormat, "the output file is missing".to_owned()),
            Decision::Unreadable => {
                (Outcome::WrongFormat, "the output cannot be read as answers".to_owned())
            }
            Decision::Rejected { row, verdict } => {
                let cause = format!("board {row}: {}", verdict.meaning());
                match verdict {
                    Verdict::Extra => (Outcome::WrongFormat, verdict.meaning().to_owned()),
                    Verdict::Missing | Verdict::Malformed => (Outcome::WrongFormat, cause),
                    _ => (Outcome::WrongAnswer, cause),
                }
            }
        };
        Reply { protocol: self, outcome, cause }
    }
}

impl Reply {
    pub fn exit_code(&self) -> u8 {
        match (self.protocol, self.outcome) {
            (Protocol::Kattis, Outcome::Accepted) => 42,
            (Protocol::Kattis, Outcome::WrongAnswer | Outcome::WrongFormat) => 43,
            (Protocol::Testlib | Protocol::Oj, Outcome::Accepted) => 0,
            (Protocol::Testlib, Outcome::WrongAnswer) => 1,
            (Protocol::Testlib, Outcome::WrongFormat) => 2,
            (Protocol::Testlib, Outcome::JudgeFailure) => 3,
            (Protocol::Oj, Outcome::WrongAnswer | Outcome::WrongFormat) => 1,
            (Protocol::Kattis | Protocol::Oj, Outcome::JudgeFailure) => 2,
        }
    }

    /// Kattis treats anything on a validator's standard error as a sign of trouble.
    pub fn is_for_standard_error(&self) -> bool {
        self.protocol != Protocol::Kattis || self.outcome == Outcome::JudgeFailure
    }

    pub fn message(&self) -> String {
        let start = match self.outcome {
            Outcome::Accepted => "ok",
            Outcome::WrongAnswer => "wrong answer",
            Outcome::WrongFormat => "wrong output format",
            Outcome::JudgeFailure if self.protocol == Protocol::Testlib => "FAIL",
            Outcome::JudgeFailure => "judge failure, not the submission's:",
        };
        format!("{start} {}", self.cause)
    }

    /// The report in testlib's form. It is all ASCII, and so fits the encoding that testlib declares.
    pub fn xml(&self) -> String {
        let outcome = match self.outcome {
            Outcome::Accepted => "accepted",
            Outcome::WrongAnswer => "wrong-answer",
            Outcome::WrongFormat => "presentation-error",
            Outcome::JudgeFailure => "fail",
        };
        let mut xml = format!(
            r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#
        );
        for character in self.cause.chars() {
            match character {
                // XML has no way at all to write most of these.
                '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => xml.push('.'),
                '&' | '<' | '>' | '"' | '\u{7F}'.. => {
                    write!(xml, "&#{};", u32::from(character)).expect("a string takes any text");
                }
                _ => xml.push(character),
            }
        }
        xml + "</result>"
    }
}
