//! Flags become settings, then one call. Only this module prints and picks exit codes.

mod check;
mod choices;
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
mod summary;
mod tables;
mod terminal;
mod values;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, Args, ColorChoice, Command, FromArgMatches};

pub use exit::ExitingAllocator;
use flags::RunFlags;
use protocol::{Protocol, respelled};
pub use values::parse_bytes;

const AFTER_HELP: &str = "\
Example:
  echo '2 3 4 1 5 x 7 6 8' | tilebatch solve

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
            Help::Short => |command| help::shortened(F::augment_args(command)),
            Help::Whole => F::augment_args,
        })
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
            subcommand::<check::Flags>(
                help,
                "check",
                "Compare counts or paths with the optimal ones",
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
    let error = match command(Help::Short).try_get_matches_from(respelled(arguments)) {
        Ok(matches) => return run(&matches).unwrap_or_else(exit::report),
        Err(error) => error,
    };
    // A judge would take the usual exit code for a verdict on the submission.
    let protocol = match protocol {
        Some(protocol) if error.use_stderr() => protocol,
        _ => error.exit(),
    };
    judge::finish(&protocol.failure(error.to_string().trim_end()))
}

fn run(matches: &ArgMatches) -> anyhow::Result<ExitCode> {
    fn flags<F: FromArgMatches>(matches: &ArgMatches) -> anyhow::Result<F> {
        Ok(F::from_arg_matches(matches)?)
    }
    let run: RunFlags = flags(matches)?;
    let finish = match matches.subcommand().expect("a command is required") {
        ("solve", matches) => solve::run(flags(matches)?, matches, &run),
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
