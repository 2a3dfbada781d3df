//! What `--help` shows: one line for each flag that a command's users commonly need.
//!
//! The other flags work all the same, and the manual page and the completions have them.

use clap::{Arg, Command};

const POINTER_TO_MANUAL: &str =
    "These are the common flags. `tilebatch man` lists every flag, and explains each value.";

/// The engine and its tables are chosen well without these.
const TUNING: &[&str] = &["engine", "tier", "memory", "cache-dir"];
/// These overrule the detection of a file's layout, and an error names the one that it needs.
const LAYOUT: &[&str] =
    &["from", "delimiter", "headers", "no-headers", "encoding", "verbatim", "blank"];
/// These are for boards in a table or with goals of their own, which a test set seldom has.
const BOARD_COLUMNS: &[&str] = &["select", "goal-column", "pairs"];
/// These are for answers in a table.
const ANSWER_COLUMNS: &[&str] = &["answer-column", "key"];

/// The long names of the flags that a command's help leaves out. A new flag shows by default.
fn hidden_flags(command: &str) -> Vec<&'static str> {
    let groups: &[&[&str]] = match command {
        "solve" => &[TUNING, LAYOUT, &["pairs", "unsolvable"]],
        "check" => &[TUNING, LAYOUT, &["pairs", "unsolvable", "strict"]],
        "grade" => &[
            TUNING,
            LAYOUT,
            BOARD_COLUMNS,
            ANSWER_COLUMNS,
            &["unsolvable", "strict", "keep", "with", "keep-going"],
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
