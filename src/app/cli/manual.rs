//! Completions and the manual page, made from the flags themselves.

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::Finish;
use crate::app::io::Output;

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

/// One page, with a section for each command.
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
