//! `--help`, the manual page and the completions, all made from the flags themselves.
//!
//! `--help` has one line for each flag that a command's users commonly need. The other flags work
//! all the same, and the manual page and the completions have them.

use clap::{Arg, Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::Finish;
use crate::app::io::Output;

const POINTER_TO_MANUAL: &str =
    "These are the common flags. `tilebatch man` lists every flag, and explains each value.";

/// The flags for the engine and its tables, which are chosen well without them.
const TUNING: &[&str] = &["engine", "tier", "memory", "cache-dir"];
/// The flags that overrule the detection of a file's layout. An error names the one that it needs.
const LAYOUT: &[&str] = &[
    "from",
    "delimiter",
    "escape",
    "no-quoting",
    "headers",
    "no-headers",
    "encoding",
    "sheet",
    "order",
    "verbatim",
    "blank",
];
/// The flags for boards in a table or with goals of their own, which a test set seldom has.
const BOARD_COLUMNS: &[&str] = &["select", "goal-column", "pairs"];
/// The flags for answers in a table.
const ANSWER_COLUMNS: &[&str] = &["answer-column", "key"];

/// The long names of the flags that a command's help leaves out. A new flag shows by default.
fn hidden_flags(command: &str) -> Vec<&'static str> {
    let groups: &[&[&str]] = match command {
        "solve" | "stats" => &[TUNING, LAYOUT, &["pairs"]],
        "check" => &[TUNING, LAYOUT, &["pairs", "allow-runs"]],
        "compare" => &[TUNING, LAYOUT, BOARD_COLUMNS, &["allow-runs"]],
        "grade" => &[
            TUNING,
            LAYOUT,
            BOARD_COLUMNS,
            ANSWER_COLUMNS,
            &["allow-runs", "keep", "with", "keep-going", "build-limit", "ok-exit"],
        ],
        "generate" => &[TUNING, &["verbatim"]],
        "judge" => &[
            TUNING,
            LAYOUT,
            BOARD_COLUMNS,
            ANSWER_COLUMNS,
            &["testset", "group", "appes", "quiet"],
        ],
        "show" => &[TUNING, &["blank"]],
        _ => &[],
    };
    groups.concat()
}

/// Shortens the help of a command whose flags have all been added.
pub fn shortened(command: Command) -> Command {
    let hidden = hidden_flags(command.get_name());
    if hidden.is_empty() {
        return command;
    }
    let after_help = match command.get_after_help() {
        Some(examples) => format!("{examples}\n\n{POINTER_TO_MANUAL}"),
        None => POINTER_TO_MANUAL.to_owned(),
    };
    command.after_help(after_help).mut_args(|flag| {
        if flag.get_long().is_some_and(|name| hidden.contains(&name)) {
            flag.hide(true)
        } else {
            on_one_line(flag)
        }
    })
}

/// Lists a flag's values without their explanations. If a single flag has those, or a second
/// paragraph, clap gives every flag three lines or more.
fn on_one_line(flag: Arg) -> Arg {
    let flag = flag.long_help(None);
    let values = flag.get_possible_values();
    if values.iter().all(|value| value.get_help().is_none()) {
        return flag;
    }
    let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
    let purpose = flag.get_help().cloned().unwrap_or_default();
    let help = format!("{purpose} [possible values: {}]", names.join(", "));
    flag.help(help).hide_possible_values(true)
}

const COMPLETIONS_EXAMPLE: &str = "\
Example:
  tilebatch completions bash > ~/.local/share/bash-completion/completions/tilebatch";

#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLE)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Example:\n  tilebatch man | man -l -")]
pub struct Page {}

pub fn completions(
    Completions { shell }: Completions,
    mut command: Command,
) -> anyhow::Result<Finish> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tilebatch", &mut script);
    Output::write_file(None, &script)?;
    Ok(Finish::AllWell)
}

/// Prints one manual page, with a section for each command.
pub fn page(command: Command) -> anyhow::Result<Finish> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    add_sections(&command, &mut page)?;
    Output::write_file(None, &page)?;
    Ok(Finish::AllWell)
}

fn add_sections(command: &Command, page: &mut Vec<u8>) -> anyhow::Result<()> {
    let (man, mut own) = (Man::new(command.clone()), Vec::new());
    man.render_synopsis_section(&mut own)?;
    man.render_description_section(&mut own)?;
    man.render_options_section(&mut own)?;
    if command.get_after_help().is_some() {
        man.render_extra_section(&mut own)?;
    }
    let own = String::from_utf8(own)?.replace(".SH EXTRA\n", ".PP\n.nf\n").replace(".SH ", ".SS ");
    page.extend(
        format!(
            ".SH \"{}\"\n{own}.fi\n",
            command.get_bin_name().unwrap_or("tilebatch").to_uppercase()
        )
        .bytes(),
    );
    for subcommand in command.get_subcommands() {
        add_sections(subcommand, page)?;
    }
    Ok(())
}
