//! Boards that are searched together, remembered, or served by another goal's tables.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use crate::oracle;
use crate::support::{Folder, Run, assert_same_lines, oracle_3x3, random_board, seeded, table};

/// Spells a board of one character for each cell as numbers.
fn spelled(board: &str) -> String {
    let tiles = board.chars().map(|tile| tile.to_digit(36).unwrap().to_string());
    Vec::from_iter(tiles).join(" ")
}

fn walk(start: &str, cols: usize, moves: usize, random: &mut Pcg64Mcg) -> String {
    let (mut before, mut board) = (String::new(), start.to_owned());
    for _ in 0..moves {
        let steps = "dlru".chars().filter_map(|letter| oracle::step(&board, cols, letter));
        let next = Vec::from_iter(steps.filter(|next| *next != before));
        before = std::mem::replace(&mut board, next.choose(random).unwrap().clone());
    }
    board
}

#[test]
fn groups_give_the_oracles_counts_and_paths_around_repeated_and_damaged_rows() {
    let mut random = seeded(1);
    let mut boards = Vec::from_iter((0..1500).map(|_| random_board(&mut random, 9)));
    boards.extend_from_within(..500);
    boards.extend(["oops"; 20].map(str::to_owned));
    boards[100..].shuffle(&mut random);
    let folder = Folder::new();
    folder.write("in", boards.join("\n"));
    for flags in ["-j 1", "-j 3", "-j 1 --with path", "-j 3 --with path"] {
        let run = folder.run(&format!("solve in --engine ida --tier small --keep-going {flags}"));
        let rows = table(&run.stdout);
        assert_eq!(rows.len(), boards.len() + 1);
        for (row, board) in rows[1..].iter().zip(&boards).filter(|(_, board)| *board != "oops") {
            let moves = oracle_3x3().moves(board);
            assert_eq!(row[..2], [board.clone(), moves.to_string()], "{flags}");
            if flags.ends_with("path") && moves >= 0 {
                assert_eq!(row[2], oracle_3x3().path(board), "{flags}");
            }
        }
    }
}

/// Without memory there are no tables, so that search shares no code with the lanes.
#[test]
fn groups_with_a_goal_on_each_row_agree_with_the_search_without_tables() {
    let mut random = seeded(2);
    for (rows, cols) in [(4, 4), (3, 5), (7, 2), (3, 4)] {
        let mut file = String::from("board,goal\n");
        for _ in 0..400 {
            let mut tiles = Vec::from_iter("0123456789abcdef"[..rows * cols].chars());
            tiles.shuffle(&mut random);
            let goal = String::from_iter(tiles);
            let board = walk(&goal, cols, random.random_range(0..36), &mut random);
            file += &format!("{},{}\n", spelled(&board), spelled(&goal));
        }
        let folder = Folder::new();
        folder.write("in", file);
        for columns in ["status", "path", "first,solutions"] {
            let solve = format!("solve in --size {rows}x{cols} --engine ida --with {columns}");
            let expected = folder.run(&format!("{solve} --memory 0")).ok();
            let mut with_tables = folder.command(&format!("{solve} --tier small"));
            assert_same_lines(&Run::of(&mut with_tables, b"").ok(), &expected, &solve);
            with_tables.env("TILEBATCH_PORTABLE", "1");
            assert_same_lines(&Run::of(&mut with_tables, b"").ok(), &expected, &solve);
        }
    }
}

#[test]
fn a_repeated_hard_board_is_searched_once() {
    let mut random = seeded(3);
    let boards = [(); 2].map(|()| spelled(&walk("123456789abcdef0", 4, 60, &mut random)) + "\n");
    let folder = Folder::new();
    // The first row is solved alone, as there are no tables yet, and the others as a group.
    folder.write("in", [0, 1, 1, 0].map(|board| boards[board].as_str()).concat());
    let rows = table(&folder.run("solve in --tier small --with path,nodes -j 1").ok());
    for (first, repeated) in [(&rows[1], &rows[4]), (&rows[2], &rows[3])] {
        assert_eq!(repeated[..3], first[..3]);
        let nodes = [first, repeated].map(|row| row[3].parse::<u64>().unwrap());
        assert!(nodes[0] > 1000 && nodes[1] < 500, "{rows:?}");
    }
}

#[test]
fn a_goal_takes_the_tables_that_another_has_built_where_they_are_the_same() {
    let goal = String::from("1023456789abcdef");
    let folder = Folder::new();
    folder.write(
        "in",
        format!(
            "board,goal\n{},{}\n",
            spelled(&walk(&goal, 4, 34, &mut seeded(4))),
            spelled(&goal)
        ),
    );
    folder.run("tables build --size 4x4 --tier small --cache-dir tables").ok();
    let before = folder.list("tables");

    let found = folder.run("solve in --with path --tier small --cache-dir tables").ok();
    assert_eq!(found, folder.run("solve in --with path --memory 0").ok());
    let mut added = folder.list("tables");
    added.retain(|name| !before.contains(name));
    assert_eq!(added, ["4x4-blank1-tiles000000d.v1.table"]);
}
