//! Other layouts, in CPU time for each row as a multiple of the plain line file's.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{BufWriter, Read, Write};

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::dataset::{Dataset, GOAL, spelled};
use crate::harness::Bench;
use crate::report::{Target, report};
use crate::streams::spaced;

/// A file is this many different rows, over and over. That is more than a CPU can predict.
const DIFFERENT_ROWS: usize = 100_000;
const PLAIN_ROWS: usize = 10_000_000;
const ROUNDS: usize = 3;
const SHARD: &str = "the last of 100 shards, under a count line";

const NOTES: [&str; 5] = [
    "easy",
    "from the book, page 12",
    "the so-called \"hard\" one",
    "shuffled by hand, then \"checked\" twice, and still not solved by anyone in the class",
    "week 3",
];

/// A row of the input, and the row of CSV that it must give.
struct Row {
    input: String,
    output: String,
}

struct Case<'a> {
    name: &'a str,
    limit: f64,
    rows: usize,
    flags: &'a str,
    /// The input's header, and the input's part of the output's.
    headers: [&'a str; 2],
    /// The rest of the output's header.
    results: &'a str,
    /// It makes a row from a random 3x3 board and its moves.
    row: &'a dyn Fn(&str, i32, &mut Pcg64Mcg) -> Row,
}

impl Row {
    /// A line that is written as it stands.
    fn line(text: &str, moves: i32) -> Row {
        Row { input: format!("{text}\n"), output: format!("{text},{moves}\n") }
    }
}

pub fn run(bench: &Bench, dataset: &Dataset) {
    let case = |name, limit, rows, row| Case {
        name,
        limit,
        rows,
        flags: "",
        headers: ["", "board"],
        results: "moves",
        row,
    };
    let plain = case("", 1.0, PLAIN_ROWS, &|board, moves, _| Row::line(&spaced(board), moves));
    let goals = ["board,goal\n", "board,goal"];
    let shallow = shallow_4x4_boards();
    let shallow_row = |_: &str, _, random: &mut Pcg64Mcg| {
        let (board, moves) = shallow.choose(random).unwrap();
        Row::line(&spelled(board, "0", " "), *moves)
    };
    let cases = [
        case("`.` as the blank", 3.0, 10_000_000, &dotted),
        case("grids", 5.0, 10_000_000, &grid),
        Case {
            headers: ["note,board\n", "note,board"],
            ..case("a quoted text column", 6.0, 5_000_000, &with_note)
        },
        Case { headers: goals, ..case("a goal on each row", 8.0, 5_000_000, &with_goal) },
        Case {
            flags: "--pairs",
            headers: ["", "board,goal"],
            ..case("a goal on each row, with `--pairs`", 8.0, 5_000_000, &pair)
        },
        case("ragged spacing, on the general reader", 15.0, 2_000_000, &ragged),
        case("a doubled space at a varying place", 15.0, 2_000_000, &with_doubled_space),
        Case {
            flags: "--with manhattan,misplaced",
            results: "moves,manhattan,misplaced",
            ..case("`--with manhattan,misplaced`", 3.0, 5_000_000, &with_estimates)
        },
        case("4x4 boards of up to 10 moves", 100.0, 300_000, &shallow_row),
    ];
    if !bench.wants(SHARD) && !cases.iter().any(|case| bench.wants(case.name)) {
        return;
    }

    let plain_rows = plain.write(bench, dataset, "plain");
    let cpu = |words: &str, output| bench.run([bench.tilebatch(2, words)], output).cpu;
    for case in cases.iter().filter(|case| bench.wants(case.name)) {
        let rows = case.write(bench, dataset, "in");
        // Both times are given for as many rows as the plain file has.
        let scale = PLAIN_ROWS as f64 / case.rows as f64;
        let ours = || scale * cpu(&format!("solve in {}", case.flags), "out");
        let times = bench.sampler.race(ROUNDS, ours, || cpu("solve plain", "plain out"));
        case.check(bench, "out", &rows);
        plain.check(bench, "plain out", &plain_rows);
        report(case.name, "plain lines, CPU for 10 million", times, Target::AtMost(case.limit));
    }
    if bench.wants(SHARD) {
        let counted = Case { headers: [&format!("{PLAIN_ROWS}\n"), "board"], ..plain };
        counted.write(bench, dataset, "in");
        let ours = || cpu("solve in --shard 100/100", "out");
        let times = bench.sampler.race(ROUNDS, ours, || cpu("solve in", "plain out"));
        counted.check(bench, "plain out", &plain_rows);
        let shard = bench.read("out");
        assert!(shard.lines().count().abs_diff(PLAIN_ROWS / 100) <= 1);
        assert!(plain_rows.repeat(2).ends_with(&shard));
        report(SHARD, "the whole run, CPU", times, Target::AtMost(0.5));
    }
    for name in ["plain", "plain out"] {
        std::fs::remove_file(bench.path(name)).unwrap();
    }
}

impl Case<'_> {
    /// Writes the input, and returns the output for one round of its different rows.
    fn write(&self, bench: &Bench, dataset: &Dataset, name: &str) -> String {
        let mut random = Pcg64Mcg::seed_from_u64(12);
        let (mut input, mut output) = (String::new(), String::new());
        for pick in dataset.picks().take(DIFFERENT_ROWS) {
            let board = &dataset.boards[pick];
            let row = (self.row)(board, dataset.oracle.moves(board), &mut random);
            input += &row.input;
            output += &row.output;
        }
        let mut file = BufWriter::new(File::create(bench.path(name)).unwrap());
        file.write_all(self.headers[0].as_bytes()).unwrap();
        for _ in 0..self.rows / DIFFERENT_ROWS {
            file.write_all(input.as_bytes()).unwrap();
        }
        file.flush().unwrap();
        output
    }

    fn check(&self, bench: &Bench, name: &str, rows: &str) {
        let mut file = File::open(bench.path(name)).unwrap();
        let header = format!("{},{}\n", self.headers[1], self.results);
        let rounds = std::iter::repeat_n(rows, self.rows / DIFFERENT_ROWS);
        let mut found = Vec::new();
        for expected in [header.as_str()].into_iter().chain(rounds) {
            found.resize(expected.len(), 0);
            file.read_exact(&mut found).unwrap();
            assert!(found == expected.as_bytes(), "wrong output for {:?}", self.name);
        }
        assert_eq!(file.read(&mut [0]).unwrap(), 0, "too many rows for {:?}", self.name);
    }
}

fn dotted(board: &str, moves: i32, _: &mut Pcg64Mcg) -> Row {
    Row::line(&spelled(board, ".", " "), moves)
}

fn grid(board: &str, moves: i32, _: &mut Pcg64Mcg) -> Row {
    let lines = [0, 3, 6].map(|start| spaced(&board[start..start + 3]));
    Row { input: lines.join("\n") + "\n\n", output: format!("{},{moves}\n", lines.join("/")) }
}

fn with_note(board: &str, moves: i32, random: &mut Pcg64Mcg) -> Row {
    let mut note = NOTES.choose(random).unwrap().replace('"', "\"\"");
    if note.contains([',', '"']) {
        note = format!("\"{note}\"");
    }
    Row::line(&format!("{note},{}", spaced(board)), moves)
}

fn with_goal(board: &str, moves: i32, random: &mut Pcg64Mcg) -> Row {
    let (board, goal) = disguised(board, random);
    Row::line(&format!("{},{}", spaced(&board), spaced(&goal)), moves)
}

fn pair(board: &str, moves: i32, random: &mut Pcg64Mcg) -> Row {
    let row = with_goal(board, moves, random);
    Row { input: row.input.replace(',', "\n"), ..row }
}

/// A start and a goal that are as far apart as `board` and the usual goal. The tiles get new names
/// and the two change places, so the goal is any board, with its blank in any cell.
fn disguised(board: &str, random: &mut Pcg64Mcg) -> (String, String) {
    let mut names = *b"012345678";
    names[1..].shuffle(random);
    let renamed = |board: &str| -> String {
        board.bytes().map(|tile| char::from(names[usize::from(tile - b'0')])).collect()
    };
    (renamed(GOAL), renamed(board))
}

fn ragged(board: &str, moves: i32, random: &mut Pcg64Mcg) -> Row {
    let mut text = String::new();
    for cell in spaced(board).split(' ') {
        text += cell;
        text += &" ".repeat(random.random_range(1..=3));
    }
    Row::line(text.trim_end(), moves)
}

fn with_doubled_space(board: &str, moves: i32, random: &mut Pcg64Mcg) -> Row {
    let mut text = spaced(board);
    text.insert(2 * random.random_range(0..8) + 1, ' ');
    Row::line(&text, moves)
}

fn with_estimates(board: &str, moves: i32, _: &mut Pcg64Mcg) -> Row {
    let (mut manhattan, mut misplaced) = (0, 0);
    for (cell, tile) in board.char_indices().filter(|&(_, tile)| tile != '0') {
        let home = GOAL.find(tile).unwrap();
        manhattan += (cell / 3).abs_diff(home / 3) + (cell % 3).abs_diff(home % 3);
        misplaced += usize::from(cell != home);
    }
    let text = spaced(board);
    Row { output: format!("{text},{moves},{manhattan},{misplaced}\n"), input: text + "\n" }
}

/// Every 4x4 board of up to 10 moves, with its moves, from a BFS.
fn shallow_4x4_boards() -> Vec<(String, i32)> {
    let goal = *b"123456789abcdef0";
    let mut depths = HashMap::from([(goal, 0)]);
    let mut queue = VecDeque::from([goal]);
    let mut boards = Vec::new();
    while let Some(board) = queue.pop_front() {
        let depth = depths[&board];
        boards.push((String::from_utf8(board.to_vec()).unwrap(), depth));
        let blank = board.iter().position(|&tile| tile == b'0').unwrap();
        for cell in 0..16usize {
            let mut next = board;
            next.swap(blank, cell);
            let is_beside = (cell / 4).abs_diff(blank / 4) + (cell % 4).abs_diff(blank % 4) == 1;
            if is_beside && depth < 10 && !depths.contains_key(&next) {
                depths.insert(next, depth + 1);
                queue.push_back(next);
            }
        }
    }
    boards
}
