use std::collections::{HashMap, HashSet};

use crate::support::{Folder, oracle_3x3, pipe, table};

/// Each 3x3 board in the oracle's spelling, with its moves, which must be the oracle's.
fn generate(flags: &str) -> Vec<(String, i32)> {
    let rows = table(&pipe(&format!("generate {flags}"), "").ok());
    assert_eq!(rows[0], ["id", "board", "moves"]);
    let checked = rows[1..].iter().zip(1..).map(|(row, id): (_, u32)| {
        let board = row[1].replace(' ', "");
        let moves = oracle_3x3().moves(&board);
        assert_eq!([&row[0], &row[2]], [&id.to_string(), &moves.to_string()]);
        (board, moves)
    });
    checked.collect()
}

/// Users keep seeds in place of files, so these must never change.
#[test]
fn seeds_keep_their_bytes() {
    let pinned = std::fs::read_to_string(crate::support::fixtures().join("seeds.txt")).unwrap();
    let cases: Vec<&str> = pinned.split("$ tilebatch ").skip(1).collect();
    assert!(cases.len() > 5);
    for (command, expected) in cases.iter().map(|case| case.split_once('\n').unwrap()) {
        for jobs in [1, 3] {
            assert_eq!(pipe(&format!("{command} -j {jobs}"), "").ok(), expected, "{command}");
        }
    }
}

#[test]
fn threads_and_engines_change_nothing() {
    let with = |flags: &str| {
        pipe(&format!("generate -c 20000 --seed 9 --unsolvable-share 0.5 {flags}"), "").ok()
    };
    assert!(with("-j 1 --engine bfs") == with("-j 3") && with("--engine table") == with("-j 3"));
}

#[test]
fn a_seed_is_picked_and_printed() {
    let run = pipe("generate", "").exits(0);
    let flag = run.stderr.strip_prefix("tilebatch: ").unwrap();
    assert_eq!(pipe(&format!("generate {flag}"), "").ok(), run.stdout);
}

#[test]
fn depths_are_exact_and_uniform() {
    let mut counts = HashMap::new();
    for (board, moves) in generate("-c 62000 --seed 1 --depth 7") {
        assert_eq!(moves, 7);
        *counts.entry(board).or_insert(0.0) += 1.0;
    }
    // 62 boards lie at this depth. With 61 degrees of freedom, chance exceeds 110 once in 8,000.
    let chi_squared: f64 =
        counts.values().map(|count: &f64| (count - 1000.0).powi(2) / 1000.0).sum();
    assert!(counts.len() == 62 && chi_squared < 110.0, "{chi_squared}");

    let depths: HashSet<i32> =
        generate("-c 200 --seed 1 --depth 28..40").into_iter().map(|(_, moves)| moves).collect();
    assert_eq!(depths, HashSet::from([28, 29, 30, 31]));
    let mean =
        generate("-c 50000 --seed 1").iter().map(|(_, moves)| f64::from(*moves)).sum::<f64>()
            / 50_000.0;
    assert!((mean - 21.97).abs() < 0.06, "{mean}");
}

#[test]
fn unique_boards_and_the_unsolvable_share() {
    let boards = generate("-c 1000 --seed 1 --unique --depth 0..10 --unsolvable-share 0.294");
    assert_eq!(boards.iter().filter(|(_, moves)| *moves == -1).count(), 294);
    assert_eq!(boards.into_iter().collect::<HashSet<_>>().len(), 1000);
    assert_eq!(generate("--all").into_iter().collect::<HashSet<_>>().len(), 181_440);
    assert_eq!(generate("--all --depth 31").len(), 2);
    assert_eq!(pipe("generate --all --size 1x3 --to plain", "").words(), "0 1 2");
}

#[test]
fn impossible_requests_say_how_many_exist() {
    pipe("generate -c 3 --depth 31 --unique", "").fails("there are 2");
    pipe("generate --depth 32", "").fails("there are 0");
    pipe("generate -c 13 --size 2x2 --unique", "").fails("there are 12");
    pipe("generate --size 1x2 --unsolvable-share 1", "").fails("there are 0");
    pipe("generate -c 5 --size 4x4 --depth 2 --unique", "").fails("there are 4");
    pipe("generate --all --size 4x4", "").fails("12 cells");
}

#[test]
fn judge_cases_have_the_edge_cases_on_top() {
    let folder = Folder::new();
    folder.run("generate -c 3 --seed 1 --depth 12 --cases flat").exits(0);
    let answers: String = (1..=7).map(|case| folder.read(&format!("flat/{case}.out"))).collect();
    assert_eq!((answers.as_str(), folder.list("flat").len()), ("12\n12\n12\n0\n1\n-1\n31\n", 14));
    for case in 1..=7 {
        folder.run(&format!("check flat/{case}.in flat/{case}.out")).exits(0);
    }
    folder.run("generate -c 1 --seed 1 --cases flat").fails("another run");

    folder.run("generate -c 6 --seed 1 --size 2x3 --with path --cases p --layout kattis").exits(0);
    assert_eq!(folder.list("p/data/sample"), ["1.ans", "1.in"]);
    assert_eq!(folder.list("p/data/secret").len(), 18);
    assert_eq!(folder.read("p/data/secret/10.ans").trim().len(), 21);
    folder.run("check p/data/secret/07.in p/data/secret/07.ans").exits(0);
}

const STYLES: [&str; 6] = ["spaced", "digits", "commas", "list", "grid", "sized-grid"];

#[test]
fn styles_have_their_bytes() {
    for (style, size, expected) in [
        ("spaced", "2x2", "1 2 3 0\n1 2 3 0\n"),
        ("digits", "2x2", "1230\n1230\n"),
        ("digits", "2x3", "123/450\n123/450\n"),
        ("commas", "2x2", "1,2,3,0\n1,2,3,0\n"),
        ("commas", "2x3", "1,2,3/4,5,0\n1,2,3/4,5,0\n"),
        ("list", "2x2", "[1, 2, 3, 0]\n[1, 2, 3, 0]\n"),
        ("list", "2x3", "[[1, 2, 3], [4, 5, 0]]\n[[1, 2, 3], [4, 5, 0]]\n"),
        ("grid", "2x2", "1 2\n3 0\n\n1 2\n3 0\n"),
        ("sized-grid", "2x2", "2\n1 2\n3 0\n\n2\n1 2\n3 0\n"),
        ("sized-grid", "2x3", "2 3\n1 2 3\n4 5 0\n\n2 3\n1 2 3\n4 5 0\n"),
        ("sized-grid", "3x2", "3x2\n1 2\n3 4\n5 0\n\n3x2\n1 2\n3 4\n5 0\n"),
    ] {
        let command = format!("generate -c 2 --depth 0 --to lines --size {size} --style {style}");
        assert_eq!(pipe(&command, "").ok(), expected);
    }
}

#[test]
fn every_style_is_read_back_as_lines_and_as_cases() {
    for (rows, cols) in [(2, 2), (3, 3), (4, 4), (2, 3), (3, 2), (2, 4), (5, 2), (4, 5), (1, 5)] {
        for (style, blank) in STYLES.into_iter().flat_map(|style| [(style, "0"), (style, "x")]) {
            if (style == "digits" && rows * cols > 10)
                || (rows == 1 && !["spaced", "commas"].contains(&style))
            {
                continue;
            }
            let folder = Folder::new();
            let boards = format!("generate --seed 3 --size {rows}x{cols} --depth 1..4");
            let styled = format!("{boards} --style {style} --blank {blank}");
            let lines = folder.run(&format!("{styled} -c 20 --to lines")).ok();
            let paths = folder.run(&format!("{boards} -c 20 --to paths")).ok();
            assert_eq!(folder.pipe("solve --to paths", lines).ok(), paths, "{styled}");
            // The deepest board of ten cells takes long to find.
            if rows * cols != 10 && blank == "0" {
                folder.run(&format!("{styled} -c 1 --with path --cases cases")).exits(0);
                for case in 1..=folder.list("cases").len() / 2 {
                    let path = folder.run(&format!("solve --to paths cases/{case}.in")).ok();
                    assert_eq!(path, folder.read(&format!("cases/{case}.out")), "{styled}");
                }
            }
        }
    }
}

#[test]
fn a_style_that_does_not_fit_is_refused() {
    pipe("generate --style sized-grid", "").fails("--to lines or --cases");
    pipe("generate --to lines --style digits --size 3x4", "").fails("up to 10 cells");
    pipe("generate --to lines --style grid --size 1x5", "").fails("that a board is 1x5");
    pipe("generate --to lines --style commas --size 9x1", "").fails("that a board is 9x1");
    pipe("generate --to lines --style digits --blank 99", "").fails("could not be read again");
}
