//! The vector path, its portable twin and the general reader give the same bytes.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use tilebatch::internal::{check_paths_agree, rows_read_in_blocks};

use crate::forms::{Form, cases};
use crate::patterns::{EASY_TEXTS, ODD_TEXTS, PATTERNS, Pattern};
use crate::support::{Folder, assert_same_lines, random_board, seeded};

/// The flags below this pick the output, its columns and a named goal.
const LOW_FLAGS: u32 = 160;
/// The flags below this pick only the output's format.
const FORMAT_FLAGS: u32 = 5;
const PATHS_FLAG: u32 = 4;
const KEEP_GOING_FLAG: u32 = 5;
/// Without this, a named goal overrides a column of goals.
const OWN_GOALS_FLAG: u32 = 120;

/// Multiples of these choose how quotes are read, and the order of the cells.
const QUOTES_FLAG: u32 = 62_400;
const ORDER_FLAG: u32 = 8 * QUOTES_FLAG;
const ALL_FLAGS: u32 = 4 * ORDER_FLAG;

fn flags_for(pattern: &Pattern, low_flags: u32) -> u32 {
    low_flags + if pattern.pairs { 5 * LOW_FLAGS } else { 0 }
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Pcg64Mcg, most: usize) {
    for _ in 0..random.random_range(0..most) {
        let at = random.random_range(0..bytes.len());
        let byte = *b"0123456789x,;\t \"'\r\n#-=.[]{}\\\xe9".choose(random).unwrap();
        match random.random_range(0..3) {
            0 => bytes[at] = byte,
            1 => bytes.insert(at, byte),
            _ => drop(bytes.remove(at)),
        }
    }
}

#[test]
fn all_paths_agree_on_mutated_files() {
    for seed in 0..cases() {
        let mut random = seeded(seed);
        let form = Form::random(&mut random).plain();
        let rows: Vec<_> = (0..random.random_range(5..400))
            .map(|_| form.cells(&random_board(&mut random, 9)))
            .collect();
        let mut bytes = form.write(&rows).bytes;
        mutate(&mut bytes, &mut random, 8);
        // The low flags choose the output and the goal; the high ones would rule out most files.
        let flags = random.random_range(0..if seed % 8 == 0 { ALL_FLAGS } else { LOW_FLAGS });
        let agreed = std::panic::catch_unwind(|| check_paths_agree(&bytes, flags));
        assert!(agreed.is_ok(), "seed {seed}, {form:?}");
    }
}

#[test]
fn also_after_an_array_element_without_its_comma() {
    let board = "[2, 3, 4, 1, 5, 0, 7, 6, 8]";
    let (bare, with_comma) = (format!("{board} "), format!("{board}, "));
    for (first, gap) in [(1, ""), (20, ", "), (20, " ,"), (20, "]\n[")] {
        let input = format!("[{}{gap}{}{board}]", bare.repeat(first), with_comma.repeat(5));
        (0..40).for_each(|flags| check_paths_agree(input.as_bytes(), flags));
    }
}

#[test]
fn all_paths_agree_on_other_quotes_and_on_columns() {
    for (seed, pattern) in (0..).zip(PATTERNS) {
        let file = pattern.file(&pattern.random_rows(&mut seeded(seed), 100, ODD_TEXTS));
        for unusual in [5 * QUOTES_FLAG, 6 * QUOTES_FLAG, 7 * QUOTES_FLAG, 3 * ORDER_FLAG] {
            let flags = flags_for(pattern, OWN_GOALS_FLAG + KEEP_GOING_FLAG) + unusual;
            let agreed = std::panic::catch_unwind(|| check_paths_agree(file.as_bytes(), flags));
            assert!(agreed.is_ok(), "{unusual}, {pattern:?}");
        }
    }
    let lines = "1 4 7 2 5 0 3 6 8\n".repeat(300);
    assert!(rows_read_in_blocks(lines.as_bytes(), OWN_GOALS_FLAG + 3 * ORDER_FLAG) > 270);
}

#[test]
fn every_pattern_is_read_in_blocks() {
    for pattern in PATTERNS {
        let file = pattern.file(&pattern.random_rows(&mut seeded(1), 300, EASY_TEXTS));
        for format in 0..FORMAT_FLAGS {
            let file = if format % 2 == 1 { file.replace('\n', "\r\n") } else { file.clone() };
            let flags = flags_for(pattern, OWN_GOALS_FLAG + format);
            let agreed = std::panic::catch_unwind(|| check_paths_agree(file.as_bytes(), flags));
            assert!(agreed.is_ok(), "format {format}, {pattern:?}");
            // Paths are kept for one goal only, so this also shows that the goals are read.
            let expected =
                if format == PATHS_FLAG && pattern.row.contains('!') { 0..100 } else { 270..300 };
            let in_blocks = rows_read_in_blocks(file.as_bytes(), flags);
            assert!(
                expected.contains(&in_blocks),
                "{in_blocks} rows, format {format}, {pattern:?}"
            );
        }
    }
}

#[test]
fn all_paths_agree_on_patterns_with_odd_rows() {
    for seed in 0..cases() {
        let mut random = seeded(seed);
        let pattern = &PATTERNS[seed as usize % PATTERNS.len()];
        let texts = [EASY_TEXTS, ODD_TEXTS].concat();
        let count = random.random_range(40..200);
        let mut rows = pattern.random_rows(&mut random, count, &texts);
        for _ in 0..random.random_range(0..5) {
            let row = &mut rows[random.random_range(20..count)];
            *row = match random.random_range(0..6) {
                0 => format!("# 1 2 3, a comment\n{row}"),
                1 => format!("{}{row}", pattern.header),
                2 => format!("\n{row}"),
                3 => row.split_once('\n').map_or("", |(_, rest)| rest).to_owned(),
                4 => row.replacen('1', "2", 1),
                _ => row.chars().filter(|&c| c != '"').collect(),
            };
        }
        let line_end = ["\n", "\n", "\r\n", "\r", "\r\r\n"].choose(&mut random).unwrap();
        let mut bytes = pattern.file(&rows).replace('\n', line_end).into_bytes();
        mutate(&mut bytes, &mut random, 5);
        // Most runs go on after a damaged row, so that the rows behind it count too.
        let mut flags =
            random.random_range(if seed % 4 == 0 { 0 } else { OWN_GOALS_FLAG }..LOW_FLAGS);
        if flags % 10 < KEEP_GOING_FLAG && random.random_bool(0.6) {
            flags += KEEP_GOING_FLAG;
        }
        let flags = flags_for(pattern, flags);
        let agreed = std::panic::catch_unwind(|| check_paths_agree(&bytes, flags));
        assert!(agreed.is_ok(), "seed {seed}, {pattern:?}");
    }
}

#[test]
fn paths_are_not_carried_over_to_another_goal() {
    let mut random = seeded(2);
    let mut file = "board,goal\n".to_owned();
    for goal in ["1 2/3 0", "2 1/3 0", "0 3/2 1", "first"] {
        for _ in 0..100 {
            file += &format!("{},{goal}\n", random_board(&mut random, 4));
        }
    }
    assert!(rows_read_in_blocks(file.as_bytes(), OWN_GOALS_FLAG + PATHS_FLAG) > 50);
    check_paths_agree(file.as_bytes(), OWN_GOALS_FLAG + PATHS_FLAG);
}

#[test]
fn a_repeated_header_that_reads_as_a_board_is_no_row() {
    let pattern = Pattern { row: "N,?,?,?,?,?,?,?,?,?\n", blanks: ['0'; 2], ..PATTERNS[0] };
    let part = ",0,1,2,3,4,5,6,7,8\n".to_owned()
        + &pattern.file(&pattern.random_rows(&mut seeded(3), 100, &[]));
    let file = part.repeat(3);
    assert!(rows_read_in_blocks(file.as_bytes(), 0) > 270);
    check_paths_agree(file.as_bytes(), 0);
}

#[test]
fn rows_with_their_own_goals_get_the_counts_and_verdicts_of_a_search() {
    let folder = Folder::new();
    let pattern =
        Pattern { header: "board,goal\n", row: "? ? ?/? ? ?,! ! !/! ! !\n", ..PATTERNS[0] };
    folder.write("in", pattern.file(&pattern.random_rows(&mut seeded(4), 5000, &[])));
    let searched = folder.run("solve in --to plain --engine bfs").ok();
    // Here the tables appear one after another, while blocks are already being read.
    assert_same_lines(&folder.run("solve in --to plain").ok(), &searched, "counts");
    folder.write("paths", folder.run("solve in --to paths --engine bfs").ok());
    folder.run("check in paths --engine table").exits(0);
}

#[test]
fn quotes_may_be_rare() {
    for pattern in PATTERNS.iter().filter(|pattern| pattern.row.contains('T')) {
        let mut random = seeded(5);
        let mut rows = Vec::new();
        for text in EASY_TEXTS {
            let plain = pattern.random_rows(&mut random, 100, &["easy"]);
            rows.extend(plain.iter().map(|row| row.replace("\"easy\"", "easy")));
            rows.extend(pattern.random_rows(&mut random, 2, &[text]));
        }
        for format in 0..3 {
            check_paths_agree(pattern.file(&rows).as_bytes(), OWN_GOALS_FLAG + format);
        }
    }
}

#[test]
fn estimates_in_blocks_are_those_of_each_board() {
    let mut random = seeded(8);
    let boards = Vec::from_iter((0..20_000).map(|_| random_board(&mut random, 9)));
    for (blank, goal, columns) in [("x", "123456780", ""), ("0", "123804765", ",path")] {
        let input = boards.join("\n").replace('0', blank);
        let words =
            format!("solve --goal {goal} --engine table --with manhattan,misplaced{columns}");
        let rows = crate::support::table(&crate::support::pipe(&words, input).ok());
        let oracle = crate::oracle::Oracle::new(goal, 3);
        assert_eq!(rows.len(), boards.len() + 1);
        for (row, board) in rows[1..].iter().zip(&boards) {
            let tiles = board.char_indices().filter(|&(_, tile)| tile != '0');
            let gaps = Vec::from_iter(tiles.map(|(cell, tile)| {
                let home = goal.find(tile).unwrap();
                (cell / 3).abs_diff(home / 3) + (cell % 3).abs_diff(home % 3)
            }));
            let misplaced = gaps.iter().filter(|&&gap| gap > 0).count();
            let expected =
                format!("{} {} {misplaced}", oracle.moves(board), gaps.iter().sum::<usize>());
            assert_eq!(row[1..4].join(" "), expected, "{board}");
        }
    }
}
