//! `stats`: a dataset's figures.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

use crate::support::{Folder, oracle_3x3, pipe, random_board, seeded, table};

#[test]
fn the_figures_are_those_of_a_naive_count() {
    let mut random = seeded(11);
    let pool: Vec<String> = (0..20_000).map(|_| random_board(&mut random, 9)).collect();
    let folder = Folder::new();
    let mut expected = "file,boards,unsolvable,duplicates,seen_before,min,mean,max\n".to_owned();
    let mut earlier: HashSet<&String> = HashSet::new();
    for (name, len) in [("train", 60_000), ("few", 30), ("test", 9000)] {
        let boards: Vec<&String> = (0..len).map(|_| pool.choose(&mut random).unwrap()).collect();
        folder.write(name, boards.iter().map(|board| format!("{board}\n")).collect::<String>());
        let moves: Vec<i32> =
            boards.iter().map(|it| oracle_3x3().moves(it)).filter(|&it| it >= 0).collect();
        let duplicates = len - boards.iter().collect::<HashSet<_>>().len();
        let seen = boards.iter().filter(|board| earlier.contains(*board)).count();
        let (min, max) = (moves.iter().min().unwrap(), moves.iter().max().unwrap());
        let mean = f64::from(moves.iter().sum::<i32>()) / moves.len() as f64;
        expected += &format!(
            "{name},{len},{},{duplicates},{seen},{min},{mean:.2},{max}\n",
            len - moves.len()
        );
        earlier.extend(boards);
    }
    assert_eq!(folder.run("stats train few test").ok(), expected);
}

#[test]
fn a_repeat_has_the_same_shape_and_goal() {
    let rows = "board,goal\n123456078,last\n123456078,first\n1 2 3 4 5 6 x 7 8,last\n1 2 3/4 5 0,last\n1 2/3 4/5 0,last\n";
    assert_eq!(
        table(&pipe("stats --no-search", rows).ok())[1],
        ["<stdin>", "5", "0", "1", "0", "", "", ""]
    );
}

#[test]
fn large_boards_need_no_search_and_a_limit_leaves_the_depths_open() {
    let folder = Folder::new();
    let boards =
        folder.run("generate --size 5x5 -c 40 --seed 1 --to lines --unsolvable-share 0.5").ok();
    folder.write("set/a", &boards).write("set/b", &boards);
    let row = table(&folder.run("stats set --no-search --time-limit 0").ok()).remove(1);
    assert_eq!(row, ["set", "80", "40", "40", "0", "", "", ""]);
    let run = folder
        .run("stats set/a --time-limit 0.01 --memory 0")
        .exits(1)
        .says("20 of 40 boards reached");
    assert!(run.stdout.ends_with("set/a,40,20,0,0,,,\n"));
}

#[test]
fn by_depth_counts_each_number_of_moves() {
    assert_eq!(
        pipe("stats --by-depth", "123456078\n213456780\n123450786\n123456708\n").ok(),
        "file,moves,boards\n<stdin>,-1,1\n<stdin>,1,2\n<stdin>,2,1\n"
    );
}

#[test]
fn a_damaged_row_is_an_error_unless_it_is_left_out() {
    pipe("stats", "123456078\n123456788\n").fails("<stdin>:2: ");
    let run = pipe("stats --keep-going", "123456078\n123456788\n").exits(1);
    assert!(run.stdout.ends_with("<stdin>,1,0,0,0,2,2.00,2\n"));
}
