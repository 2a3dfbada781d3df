//! How each judge calls its checker: which argument is which file.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, OsStringValueParser, TypedValueParser};

use super::judge_reply::Protocol;
use crate::syntax::text;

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
            (Protocol::Oj, &[input, actual, key]) if key == "" => call(input, actual, None),
            (Protocol::Oj, &[input, actual, key]) => call(input, actual, unless_empty(key)),
            _ => bail!("wrong number of arguments for this protocol; see tilebatch judge --help"),
        })
    }
}

fn is_appes(word: &OsStr) -> bool {
    word == "-appes" || word == "-APPES"
}

/// The judge solves the boards itself, so a problem may leave its answer files empty.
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
