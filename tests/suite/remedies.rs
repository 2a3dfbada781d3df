//! The flags that messages offer, and those that `--explain` prints, do what they promise.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use crate::damage::damage;
use crate::forms::{Form, cases};
use crate::support::{Folder, fixtures, random_board, seeded};

/// A small file in a random form, with one thing wrong or odd about it.
fn odd_file(random: &mut Pcg64Mcg) -> Vec<u8> {
    let form = Form::random(random).plain();
    let boards: Vec<String> =
        (0..random.random_range(1..5)).map(|_| random_board(random, 9)).collect();
    let mut rows: Vec<Vec<String>> = boards.iter().map(|board| form.cells(board)).collect();
    let (kind, victim) = (random.random_range(0..12), random.random_range(0..rows.len()));
    if kind < 6 {
        damage(&mut rows[victim], &boards[victim], kind);
    }
    let text = String::from_utf8(form.write(&rows).bytes).unwrap();
    let mut pick = |texts: &[&'static str]| *texts.choose(random).unwrap();
    let each_line = |end: &str| text.lines().map(|line| format!("{line}{end}\n")).collect();
    match kind {
        6 => pick(&["3\n", "2\n", "0\n", "3 3\n", "4 4 2\n", "\"\n", "0,1,2\n"]).to_owned() + &text,
        7 => text + pick(&["\n2\n", "\nbye\n", "\n1 100\n", "\n\"\n", "\n1 2 3 4 5 0\n"]),
        8 => each_line(pick(&[
            "!943!0.25",
            ":12",
            "@7@a",
            " 1 2 3 4 5 6 7 8 0",
            ",123456780",
            " 9",
            " \"a",
        ])),
        9 => text.replace(pick(&[",", " ", "\n", "8"]), pick(&["!", "", "\"", "~", "  "])),
        10 => text.chars().take(text.chars().count() * 2 / 3).collect(),
        _ => text,
    }
    .into_bytes()
}

/// Returns each flag that a message offers, with the value that it gives or implies.
fn offered_flags(message: &str) -> Vec<String> {
    let found = |pattern: &str| -> Vec<String> {
        let pattern = regex::Regex::new(pattern).unwrap();
        pattern.captures_iter(message).map(|found| found[1].to_owned()).collect()
    };
    let mut flags = found(
        r"(--(?:size|blank|delimiter|escape|goal|order) (?:\d\S*\d|\d|'.'|first|spiral|columns|\w\b))",
    );
    flags.extend(found(r"(--(?:pairs|headers|no-headers|no-quoting|keep-going))"));
    let mut imply = |is_offered: bool, flag: &str, values: Vec<String>| {
        flags.extend(values.iter().filter(|_| is_offered).map(|value| format!("{flag} '{value}'")));
    };
    imply(message.contains("pass --blank)"), "--blank", found(r#""([^"'\\]+)" is not a tile"#));
    imply(message.contains("pass --size ("), "--size", found(r"[( ](\d+x\d+)"));
    let is_choice = message.contains("pass --select") || message.contains("with --select");
    imply(
        is_choice,
        "--select",
        found(r#"columns? "?([\w-]+)"#).into_iter().filter(|it| it != "holds").collect(),
    );
    flags
}

#[test]
fn following_a_message_never_gives_it_again() {
    let repeated = |seed| {
        let file = odd_file(&mut seeded(seed));
        let folder = Folder::new();
        let said = |flags: &str| folder.pipe(&format!("solve --to plain {flags}"), &file).stderr;
        let (mut followed, mut repeats) = (0, Vec::new());
        for message in said("").lines() {
            for flag in offered_flags(message) {
                followed += 1;
                if said(&flag).lines().any(|again| again == message) {
                    repeats
                        .push(format!("{flag} on {:?}: {message}", String::from_utf8_lossy(&file)));
                }
            }
        }
        (followed, repeats)
    };
    let (followed, repeats): (Vec<u64>, Vec<_>) =
        (0..cases()).into_par_iter().map(repeated).unzip();
    assert!(repeats.concat().is_empty(), "{}", repeats.concat().join("\n"));
    assert!(followed.iter().sum::<u64>() > cases() / 5);
}

#[test]
fn the_remedies_for_odd_rows_cure_them() {
    for (text, flags) in [
        ("3 1 2 3 4 5 6 7 0 8 1 2 3 4 5 6 7 8 0\n", "--select 2-10 --goal-column 11-19"),
        ("1_2_3_4_5_6_7_0_8!943!0.25\n", "--delimiter '!'"),
        ("3\n1 2 3\n4 5 6\n7 0 8\n1 2 3\n4 5 6\n7 8 0\n", "--size 3x3 --pairs"),
    ] {
        let folder = Folder::new();
        let first_value = flags.split(' ').nth(1).unwrap();
        folder.pipe("solve", text).fails(first_value);
        assert_eq!(folder.pipe(&format!("solve --to plain {flags}"), text).words(), "1");
    }
}

#[test]
fn the_flags_from_explain_give_the_same_rows() {
    let forms = std::fs::read_dir(fixtures().join("forms")).unwrap();
    let mut files: Vec<Vec<u8>> =
        forms.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    files.extend((0..cases() / 2).map(|seed| {
        let mut random = seeded(seed);
        let form = Form::random(&mut random);
        let rows: Vec<_> = (0..random.random_range(1..6))
            .map(|_| form.cells(&random_board(&mut random, 9)))
            .collect();
        form.write(&rows).bytes
    }));
    let differing = |file: &Vec<u8>| {
        let folder = Folder::new();
        let shown = folder.write("in", file).run("solve in --explain").ok();
        let flags = shown.lines().last().unwrap().strip_prefix("flags").unwrap();
        let pinned = folder.shell(&format!("$T solve in {flags}"));
        (pinned.bytes != folder.run("solve in").exits(0).bytes)
            .then(|| format!("{shown}{}", pinned.stderr))
    };
    let failures: Vec<String> = files.par_iter().filter_map(differing).collect();
    assert!(
        failures.is_empty(),
        "{} files, such as\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n")
    );
}
