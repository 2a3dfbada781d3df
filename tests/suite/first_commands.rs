//! What a newcomer types first, and how the command says what it has understood.

use crate::check::BOARDS;
use crate::support::{BOARD, Folder, pipe};

#[test]
fn an_input_needs_no_command() {
    let folder = Folder::new();
    folder.write("set/in", BOARD);
    let unquoted = format!("{BOARD} --to plain");
    for words in [
        "set/in --to plain",
        "set --to plain",
        "-q --to plain set/in",
        "234150768 --to plain",
        &unquoted,
    ] {
        assert_eq!(folder.run(words).words(), "19", "{words}");
    }
    assert_eq!(pipe("", BOARD).ok(), pipe("solve", BOARD).ok());
    assert_eq!(pipe("- --to plain", BOARD).words(), "19");
    assert_eq!(pipe("--to plain", BOARD).words(), "19");
    folder.run("set/in --no-such-flag").fails("--no-such-flag");
    folder.run("234150788").fails("tile 8 is repeated");
}

#[test]
fn any_other_word_or_no_input_gets_the_usage() {
    let folder = Folder::new();
    folder.write("check", BOARD);
    folder.pipe("solv", BOARD).fails("similar subcommand");
    folder.run("check --to plain").fails("invalid value");
    assert_eq!(folder.run("").fails("Usage: tilebatch").stdout, "");
}

#[test]
fn check_names_the_command_that_was_meant() {
    let folder = Folder::new();
    folder
        .write("boards", BOARDS)
        .write("mine", "2\n-1\n0\n1\n")
        .write("paths", "rr\nunsolvable\n\nd\n");
    folder.write("table", "id,moves\na,2\nb,-1\n").write("solved", folder.run("solve boards").ok());
    for answers in ["mine", "paths", "table"] {
        folder
            .run(&format!("check {answers} mine"))
            .fails(&format!("tilebatch compare {answers} mine"));
        folder
            .run(&format!("check {answers} boards"))
            .fails(&format!("tilebatch check boards {answers}"));
        folder.run(&format!("check {answers}")).fails(&format!("tilebatch check BOARDS {answers}"));
    }
    folder.pipe("check - mine", "19\n31\n26\n").fails("tilebatch compare");
    folder.run("check solved boards").says("tilebatch check boards solved");
    folder
        .write("damaged", "123456788\n123456778\n")
        .run("check damaged mine")
        .fails("damaged:1: tile 8");
}

#[test]
fn extract_takes_boards_from_any_text_and_keeps_their_lines() {
    let log = "run 7 started\nINFO 123456078 and 123450786 queued\n\nINFO 234150768 at 12:00\n";
    assert_eq!(
        pipe(r"solve --extract \d{9}", log).ok(),
        "board,moves\n123456078,2\n123450786,1\n234150768,19\n"
    );
    pipe(r"solve --extract \d{9}", format!("{log}\n123456788")).fails("<stdin>:6: tile 8");
    pipe(r"solve --extract \d+", log).fails("<stdin>:1: ");
    pipe("solve --extract zzz", log).exits(0).says("--extract matches nothing");
    let grids = "start:\n1 2 3\n4 0 5\ncost 9\nstart:\n1 2 0\n4 5 3\n";
    assert_eq!(
        pipe(r"solve --to plain --extract 'start:\n((?:[\d ]+\n){2})'", grids).words(),
        "1 1"
    );
    let shards: String = (1..=2)
        .map(|shard| {
            pipe(&format!(r"solve --to plain --extract \d{{9}} --shard {shard}/2"), log).ok()
        })
        .collect();
    assert_eq!(shards, "2\n1\n19\n");
}

#[test]
fn explain_shows_the_reading_and_solves_nothing() {
    let folder = Folder::new();
    folder
        .write("in", "Week 3\nid;puzzle\na;1 2 3 4 5 6 e 7 8\nb;1 2 3 4 5 e 7 8 6\n")
        .write("out", "kept");
    let shown = folder.run("solve in --explain --goal first -o out").ok();
    for part in [
        "layout   a table, split at \";\"\n",
        "columns  boards in column \"puzzle\"\nblank    e\nshape    3x3\n",
        "goal     0 1 2/3 4 5/6 7 8 (--goal first)\nskipped  1 line above",
        "line 3    line 4\n1 2 3     1 2 3\n4 5 6     4 5 .\n. 7 8     7 8 6\n",
        "flags    --delimiter ';' --headers --select 2 --blank e --size 3x3 --goal first\n",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
    assert_eq!(folder.read("out"), "kept");
    assert_eq!(folder.run("stats in --explain --goal first").ok(), shown);
}

#[test]
fn odd_layouts_are_read_or_get_their_note() {
    let pair = "1 2 3\n4 5 6\n0 7 8\n\n1 2 3\n4 5 0\n7 8 6\n";
    pipe("solve", pair).exits(0).says("--pairs");
    assert_eq!(pipe("solve --to plain --pairs", format!("3\n{pair}")).words(), "3");
    assert_eq!(pipe("solve --to plain", "3 2\n1 2 3\n4 0 5\n").words(), "1");
    let printed =
        " 0  1  2  3  4  5  6  7  8\n 1  2  3  4  5  6  0  7  8\n 1  2  3  4  5  0  7  8  6\n";
    pipe("solve", printed).exits(0).says("--headers");
    assert_eq!(pipe("solve --to plain --headers", printed).words(), "2 1");
    let folder = Folder::new();
    folder.write("set/a.txt", BOARD).write("set/Thumbs.db", "\0\0").write("set/~$a.xlsx", "lock");
    assert_eq!(folder.run("set --to plain").words(), "19");
}

#[test]
fn a_note_on_the_goal_or_the_order_comes_before_the_search() {
    let hard: Vec<String> = (0..25).map(|cell| ((cell * 7 + 3) % 25).to_string()).collect();
    let swapped = [&hard[1..2], &hard[..1], &hard[2..]].concat();
    let by_columns: Vec<String> =
        (0..25).map(|cell| ((cell % 5 * 5 + cell / 5 + 1) % 25).to_string()).collect();
    let (hard, swapped) = (hard.join(" "), swapped.join(" "));
    for (boards, flag) in [
        (format!("{hard}\n{swapped}\n"), "--pairs"),
        (format!("{hard}\n{swapped}\n{}\n", by_columns.join(" ")), "--order"),
    ] {
        let said = pipe("solve --time-limit 0.05 --memory 0", boards).exits(1).stderr;
        assert!(said.find(flag).unwrap() < said.find("too hard").unwrap(), "{said}");
    }
}
