//! The protocols of online judges: which of a checker's arguments is which file, and which exit
//! code, message and report the judge expects back.

use std::ffi::{OsStr, OsString};
use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::builder::{NonEmptyStringValueParser, OsStringValueParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::app::commands::judge::Decision;
use crate::syntax::text;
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

/// What a judge is told.
pub struct Reply {
    protocol: Protocol,
    outcome: Outcome,
    /// The reason, which never holds text from the submission.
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

    /// True if the message is to be printed. Kattis treats anything on a validator's standard error
    /// as a sign of trouble.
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

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct CallFlags {
    /// The judge that calls this
    #[arg(long, value_enum)]
    pub protocol: Protocol,
    /// The protocol's arguments
    #[arg(value_name = "ARGS", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    arguments: Vec<PathBuf>,
    /// For testlib: the test's set, which changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "testset", value_parser = NonEmptyStringValueParser::new())]
    testset: Option<String>,
    /// For testlib: the test's group, which changes nothing
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, overrides_with = "group")]
    group: Option<String>,
    /// For testlib, which spells it -appes or -APPES: write REPORT as XML
    #[arg(long)]
    appes: bool,
}

/// The files of one call.
pub struct Call<'a> {
    pub input: &'a Path,
    pub submission: &'a Path,
    pub key: Option<&'a Path>,
    pub report: Option<PathBuf>,
    pub report_is_xml: bool,
}

/// The process's arguments, with testlib's `-appes` respelled, since clap takes it for five flags.
pub fn respelled(mut words: Vec<OsString>) -> Vec<OsString> {
    if Protocol::named_in(&words) == Some(Protocol::Testlib) {
        for word in words.iter_mut().take_while(|word| *word != "--") {
            if is_appes(word) {
                *word = "--appes".into();
            }
        }
    }
    words
}

impl CallFlags {
    pub fn call(&self) -> anyhow::Result<Call<'_>> {
        let has_testlib_flags = self.testset.is_some() || self.group.is_some() || self.appes;
        ensure!(
            self.protocol == Protocol::Testlib || !has_testlib_flags,
            "--testset, --group and -appes are only for --protocol testlib"
        );
        let call = |input, submission, key| Call {
            input,
            submission,
            key,
            report: None,
            report_is_xml: false,
        };
        let arguments: Vec<&Path> = self.arguments.iter().map(PathBuf::as_path).collect();
        Ok(match (self.protocol, &arguments[..]) {
            (Protocol::Kattis, &[input, key, feedback, ref flags @ ..]) => {
                check_validator_flags(flags)?;
                let report = Some(feedback.join("judgemessage.txt"));
                Call { report, ..call(input, Path::new("-"), unless_empty(key)) }
            }
            (Protocol::Testlib, &[input, output, key]) if !self.appes => {
                call(input, output, Some(key))
            }
            (Protocol::Testlib, &[input, output, key, report]) => {
                let report = Some(report.to_owned());
                Call { report, report_is_xml: self.appes, ..call(input, output, Some(key)) }
            }
            // After `--`, the word keeps testlib's spelling.
            (Protocol::Testlib, &[input, output, key, report, last])
                if is_appes(last.as_os_str()) =>
            {
                let report = Some(report.to_owned());
                Call { report, report_is_xml: true, ..call(input, output, Some(key)) }
            }
            (Protocol::Oj, &[input, actual]) => call(input, actual, None),
            // For a case with no expected output, oj passes an empty name or an empty file.
            (Protocol::Oj, &[input, actual, key]) if key.as_os_str().is_empty() => {
                call(input, actual, None)
            }
            (Protocol::Oj, &[input, actual, key]) => call(input, actual, unless_empty(key)),
            _ => bail!("wrong number of arguments for this protocol; see tilebatch judge --help"),
        })
    }
}

fn is_appes(word: &OsStr) -> bool {
    word == "-appes" || word == "-APPES"
}

/// Returns the key unless its file is empty, as it may be: the judge solves the boards itself.
fn unless_empty(key: &Path) -> Option<&Path> {
    if key.metadata().is_ok_and(|file| file.len() == 0) { None } else { Some(key) }
}

/// Accepts the flags of Kattis's default validator. They say how to compare two texts, and this
/// judge compares none, so they change nothing.
fn check_validator_flags(flags: &[&Path]) -> anyhow::Result<()> {
    let mut words = flags.iter().map(|word| word.to_string_lossy());
    while let Some(flag) = words.next() {
        match &*flag {
            "case_sensitive" | "space_change_sensitive" => {}
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let tolerance = words.next().and_then(|word| word.parse::<f64>().ok());
                ensure!(tolerance.is_some_and(f64::is_finite), "{flag} needs a number after it");
            }
            _ => bail!(
                "{} is not a flag of Kattis's default validator; see tilebatch judge --help",
                text::excerpt(flag.as_bytes())
            ),
        }
    }
    Ok(())
}
