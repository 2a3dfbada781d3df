//! The manual: its examples, its links, and the help texts.

use std::path::{Path, PathBuf};

use crate::support::pipe;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The README and every Markdown file in or below `docs`.
fn pages() -> Vec<PathBuf> {
    let mut pages = vec![root().join("README.md")];
    let mut folders = vec![root().join("docs")];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "md") {
                pages.push(path);
            }
        }
    }
    pages.sort();
    pages
}

/// A page without its code blocks, in which `#` starts no heading and `](` no link.
fn prose(page: &Path) -> String {
    let text = std::fs::read_to_string(page).unwrap();
    text.split("\n```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    for line in prose(page).lines() {
        if line.starts_with('#') {
            let mut title = line.trim_start_matches('#').trim().to_lowercase();
            title.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
            anchors.push(title.replace(' ', "-"));
        }
    }
    anchors
}

/// A page's `console` blocks run in order in one folder, so each may use the files of those above.
#[cfg(unix)]
#[test]
fn console_examples_print_what_they_show() {
    use crate::support::{Folder, fixtures};

    let mut commands = 0;
    for page in pages() {
        let folder = Folder::new();
        std::os::unix::fs::symlink(fixtures(), folder.path("fixtures")).unwrap();
        std::os::unix::fs::symlink(root().join("docs"), folder.path("docs")).unwrap();
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let printed =
                folder.shell(&format!("tilebatch() {{ \"$T\" \"$@\"; }}; exec 2>&1; {command}"));
            assert_eq!(
                (printed.stdout.trim_end(), printed.code),
                (shown, Some(0)),
                "{page:?}: {command}"
            );
            commands += 1;
        }
    }
    assert!(commands > 50);
}

#[test]
fn relative_links_and_their_anchors_resolve() {
    let mut links = 0;
    let mut broken = Vec::new();
    for page in pages() {
        for after_label in prose(&page).split("](").skip(1) {
            let link = after_label.split(')').next().unwrap();
            if link.contains("://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let resolves = target.exists()
                && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor));
            if !resolves {
                broken.push(format!("{}: {link}", page.display()));
            }
            links += 1;
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(links > 50);
}

#[test]
fn every_command_has_an_example_a_completion_and_a_manual_section() {
    let (manual, completions) = (pipe("man", "").ok(), pipe("completions bash", "").ok());
    for command in [
        "solve",
        "check",
        "compare",
        "stats",
        "grade",
        "generate",
        "judge",
        "show",
        "tables",
        "completions",
        "man",
    ] {
        let help = pipe(&format!("{command} --help"), "").ok();
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains(&format!("tilebatch {command}")))
        );
        assert!(
            manual.contains(&format!(".SH \"TILEBATCH {}\"", command.to_uppercase()))
                && completions.contains(command)
        );
    }
}

#[test]
fn help_is_short_and_the_manual_has_the_rest() {
    let (manual, completions) = (pipe("man", "").ok(), pipe("completions bash", "").ok());
    for command in ["solve", "check", "compare", "stats", "grade", "generate", "judge", "show"] {
        let help = pipe(&format!("{command} --help"), "").ok();
        assert!(help.lines().count() <= 65, "{help}");
        assert!(
            pipe("--help", "").ok().contains(&format!("  {}\n", help.lines().next().unwrap())),
            "{help}"
        );
        assert!(
            ["--escape", "--no-quoting", "--sheet", "--order"]
                .iter()
                .all(|flag| !help.contains(flag))
        );
        assert!(help.contains("`tilebatch man` lists every flag") && !help.contains("--cache-dir"));
        assert_eq!(pipe(&format!("help {command}"), "").ok(), help);
        pipe(&format!("{command} --cache-dir tables --help"), "").exits(0);

        let heading = format!(".SH \"TILEBATCH {}\"", command.to_uppercase());
        let section = manual.split_once(&heading).unwrap().1.split(".SH ").next().unwrap();
        assert!(section.contains(r"\-\-cache\-dir"), "{command}");
    }
    assert!(completions.contains("--no-headers"));
    let help = pipe("check --help", "").ok();
    assert!(help.contains("--unsolvable") && help.contains("--strict"));
}
