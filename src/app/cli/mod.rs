//! Flags become settings, then one call. Only this module prints and picks exit codes.

mod check;
mod choices;
mod compare;
mod compare_flags;
mod exit;
mod flags;
mod generate;
mod grade;
mod help;
mod judge;
mod protocol;
mod show;
mod solve;
mod stats;
mod summary;
mod tables;
mod terminal;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, ColorChoice, Command, FromArgMatches};

use crate::app::commands::CommandError;
use crate::app::commands::inputs::begin_with_input;
use crate::app::diagnostic::Diagnostic;
use crate::app::read::ReadOptions;
pub use exit::ExitingAllocator;
use flags::RunFlags;
use protocol::{Protocol, respelled};
pub use values::parse_bytes;

const AFTER_HELP: &str = "\
Without a command, a file, a folder, a board or piped input is solved.

Examples:
  tilebatch '2 3 4 1 5 x 7 6 8'
  tilebatch boards.txt -o answers.csv
  tilebatch compare expected.txt answers.csv

Exit status: 0 all well; 1 an answer differs or a row has no answer; 2 usage, input or I/O error.";

/// Which flags a command's help has.
#[derive(Clone, Copy)]
enum Help {
    Short,
    Whole,
}

fn command(help: Help) -> Command {
    // Deferred, because defining every command's flags takes longer than solving a board.
    fn subcommand<F: Args>(help: Help, name: &'static str, about: &'static str) -> Command {
        Command::new(name).about(about).defer(match help {
            Help::Short => |command| help::shortened(with_flags::<F>(command)),
            Help::Whole => with_flags::<F>,
        })
    }
    // The comment on a group of flags would otherwise take the place of the command's description.
    fn with_flags<F: Args>(command: Command) -> Command {
        let about = command.get_about().cloned().unwrap_or_default();
        F::augment_args(command).about(about).long_about(None)
    }
    // Left to itself, clap colours a dumb terminal too where the variable `CI` is set.
    let colour = if terminal::wants_colour() { ColorChoice::Auto } else { ColorChoice::Never };
    let command = Command::new("tilebatch")
        .color(colour)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Solve sliding-tile puzzles optimally, in bulk")
        .after_help(AFTER_HELP)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            subcommand::<solve::Flags>(
                help,
                "solve",
                "Write the least number of moves for each board",
            ),
            subcommand::<check::Flags>(help, "check", "Judge counts or paths against their boards"),
            subcommand::<compare::Flags>(
                help,
                "compare",
                "Compare a file of answers with the expected ones",
            ),
            subcommand::<stats::Flags>(
                help,
                "stats",
                "Count a dataset's boards, repeats and moves",
            ),
            subcommand::<grade::Flags>(
                help,
                "grade",
                "Score many files of answers to the same boards",
            ),
            subcommand::<generate::Flags>(
                help,
                "generate",
                "Make seeded boards, or a judge's cases",
            ),
            subcommand::<judge::Flags>(help, "judge", "Act as an online judge's output checker"),
            subcommand::<show::Flags>(help, "show", "Draw a solution or a path, step by step"),
            subcommand::<tables::Flags>(help, "tables", "Manage the cache of large tables"),
            subcommand::<help::Completions>(
                help,
                "completions",
                "Print a shell's completion script",
            ),
            subcommand::<help::Page>(help, "man", "Print the manual page"),
        ]);
    RunFlags::augment_args(command)
}

/// Runs the command line. The first of the `arguments` is the program's name.
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    #[cfg(unix)]
    crate::app::io::cleanup::include_hidden_files();
    let protocol = Protocol::named_in(&arguments);
    exit::prepare_for_exhaustion(protocol);
    let arguments: Vec<OsString> = respelled(arguments).into_iter().collect();
    let error = match command(Help::Short).try_get_matches_from(&arguments) {
        Ok(matches) => return run(&matches, false).unwrap_or_else(exit::report),
        Err(error) => error,
    };
    if let Some(matches) = as_solve(&arguments, &error) {
        match run(&matches, true) {
            Err(cause) if is_lack_of_input(&cause) => {}
            ended => return ended.unwrap_or_else(exit::report),
        }
    }
    // A judge would take the usual exit code for a verdict on the submission.
    let protocol = match protocol {
        Some(protocol) if error.use_stderr() => protocol,
        _ => error.exit(),
    };
    judge::finish(&protocol.failure(error.to_string().trim_end()))
}

/// Returns the arguments as `solve` takes them, if `error` is that they have no command, and they
/// have an input in its place.
fn as_solve(arguments: &[OsString], error: &clap::Error) -> Option<ArgMatches> {
    use ErrorKind::*;
    let lacks_command = matches!(
        error.kind(),
        InvalidSubcommand
            | UnknownArgument
            | MissingSubcommand
            | DisplayHelpOnMissingArgumentOrSubcommand
    );
    let root = command(Help::Short);
    let is_command = |word: &OsString| word == "help" || root.find_subcommand(word).is_some();
    let (program, rest) = arguments.split_first()?;
    let first_word =
        rest.iter().find(|word| *word == "-" || !word.as_encoded_bytes().starts_with(b"-"));
    if !lacks_command || first_word.is_some_and(is_command) {
        return None;
    }
    match root.try_get_matches_from([&[program.clone(), "solve".into()], rest].concat()) {
        Ok(matches) => {
            let own = matches.subcommand_matches("solve")?;
            solve::has_input(&solve::Flags::from_arg_matches(own).ok()?, own).then_some(matches)
        }
        Err(error) if begin_with_input(&[rest.first()?.into()], &ReadOptions::default()) => {
            error.exit()
        }
        Err(_) => None,
    }
}

fn is_lack_of_input(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<Diagnostic>()
        .is_some_and(|error| matches!(error.what.get(), Some(CommandError::NoBoards)))
}

/// `is_implied` if the user has left out the command's name.
fn run(matches: &ArgMatches, is_implied: bool) -> anyhow::Result<ExitCode> {
    fn flags<F: FromArgMatches>(matches: &ArgMatches) -> anyhow::Result<F> {
        Ok(F::from_arg_matches(matches)?)
    }
    let run: RunFlags = flags(matches)?;
    let finish = match matches.subcommand().expect("a command is required") {
        ("solve", matches) => solve::run(flags(matches)?, matches, &run, is_implied),
        ("compare", matches) => compare::run(flags(matches)?, &run),
        ("stats", matches) => stats::run(flags(matches)?, &run),
        ("check", matches) => check::run(flags(matches)?, &run),
        ("grade", matches) => grade::run(flags(matches)?, &run),
        ("generate", matches) => generate::run(flags(matches)?, &run),
        ("judge", matches) => return Ok(judge::run(flags(matches)?, &run)),
        ("show", matches) => show::run(flags(matches)?, &run),
        ("tables", matches) => tables::run(flags(matches)?, &run),
        ("completions", matches) => help::completions(flags(matches)?, command(Help::Whole)),
        ("man", _) => help::page(command(Help::Whole)),
        (name, _) => unreachable!("{name} is not among the commands"),
    }?;
    Ok(finish.into())
}
