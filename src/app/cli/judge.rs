//! `tilebatch judge`: a judge's call in, and the reply that it expects out.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use super::compare_flags::CompareFlags;
use super::exit::error_message;
use super::flags::RunFlags;
use super::protocol::{Call, CallFlags, Protocol, Reply};
use super::terminal;
use crate::app::commands::judge;
use crate::app::commands::judge::Decision;
use crate::app::io::Output;

const EXAMPLES: &str = "\
Protocols:
  kattis   INPUT ANSWER FEEDBACK_DIR [FLAGS] < OUTPUT; 42 accepts, 43 rejects
           FLAGS are the default validator's, such as case_sensitive, and change nothing
  testlib  [--testset NAME] [--group NAME] INPUT OUTPUT ANSWER [REPORT [-appes]]
           0 ok, 1 wrong answer, 2 wrong format, 3 judge failure
  oj       INPUT ACTUAL [EXPECTED]; 0 accepts, 1 rejects

Examples:
  tilebatch judge --protocol kattis 1.in 1.ans feedback/ < output
  tilebatch judge --protocol testlib 1.in output 1.out
  oj test --judge-command 'tilebatch judge --protocol oj'";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    call: CallFlags,
    #[command(flatten)]
    compare: CompareFlags,
}

pub fn run(flags: Flags, run: &RunFlags) -> ExitCode {
    let protocol = flags.call.protocol;
    let call = match flags.call.call() {
        Ok(call) => call,
        Err(error) => return finish(&protocol.failure(error)),
    };
    let reply = match decide(&call, &flags, run) {
        Ok(decision) => protocol.reply(decision),
        Err(error) => match error.downcast_ref() {
            Some(error) => protocol.failure(error_message(error)),
            None => protocol.failure(format_args!("{error:#}")),
        },
    };
    if let Some(path) = &call.report {
        let report = if call.report_is_xml { reply.xml() } else { reply.message() };
        if let Err(error) = Output::write_file(Some(path), format!("{report}\n").as_bytes()) {
            return finish(&protocol.failure(error));
        }
    }
    finish(&reply)
}

pub fn finish(reply: &Reply) -> ExitCode {
    if reply.is_for_standard_error() {
        terminal::say(reply.message());
    }
    ExitCode::from(reply.exit_code())
}

fn decide(call: &Call<'_>, flags: &Flags, run: &RunFlags) -> anyhow::Result<Decision> {
    let mut compare = flags.compare.options()?;
    compare.answers.syntax.strict = true;
    let settings = judge::Settings {
        input: call.input.to_owned(),
        submission: call.submission.to_owned(),
        submission_may_be_missing: flags.call.protocol == Protocol::Testlib,
        key: call.key.map(Path::to_owned),
        compare,
    };
    // The verdict must be the first thing on standard error.
    Ok(run
        .silenced()
        .with_context(&flags.compare.search, |context| judge::run(&settings, context))?)
}
