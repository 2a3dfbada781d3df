//! What reading answers costs, in time and in memory, where they are not plain counts in order.

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

use crate::dataset::{Dataset, Text, spelled};
use crate::harness::Bench;
use crate::oracle::step;
use crate::report::{Target, report, report_figure};
use crate::sampling::Figure;
use crate::streams::{LINES, ROUNDS, spaced};

const MILLION: usize = 1_000_000;
const PATH_ROWS: usize = 5 * MILLION;
const GOAL_5X5: &str = "123456789abcdefghijklmno0";

pub fn run(bench: &Bench, dataset: &Dataset) {
    if bench.wants("`check`, a file of paths") {
        paths(bench, dataset);
    }
    if bench.wants("`check`, a `board,path` table") {
        path_table(bench, dataset);
    }
    if bench.wants("`check --key`") {
        keys(bench, dataset);
    }
    if bench.wants("`check --attempts --by`") {
        attempts(bench, dataset);
    }
    if bench.wants("`judge`") {
        flood(bench, dataset);
    }
    if bench.wants("`grade`, a million boards") {
        many_boards(bench, dataset);
    }
    if bench.wants("`grade`, wrong files for 5x5 boards") {
        wrong_files(bench);
    }
    if bench.wants("`check --accept-longer`") {
        long_paths(bench);
    }
}

fn path_of(board: &str, dataset: &Dataset) -> String {
    match dataset.oracle.moves(board) {
        -1 => "unsolvable".to_owned(),
        _ => dataset.oracle.path(board),
    }
}

fn path_table(bench: &Bench, dataset: &Dataset) {
    let row = |board: &str| format!("{},{}", spaced(board), path_of(board, dataset));
    let table = Text { header: "board,path\n", spell: &row, ..LINES };
    dataset.write(&bench.path("in"), &LINES, PATH_ROWS);
    dataset.write(&bench.path("paths"), &table, PATH_ROWS);
    let cpu = |words| bench.run([bench.tilebatch(2, words)], "out").cpu;
    let times = bench.sampler.race(ROUNDS, || cpu("check paths"), || cpu("solve in"));
    report("`check`, a `board,path` table, CPU time", "`solve`", times, Target::AtMost(12.0));
}

fn paths(bench: &Bench, dataset: &Dataset) {
    let path = |board: &str| path_of(board, dataset);
    dataset.write(&bench.path("in"), &LINES, PATH_ROWS);
    dataset.write(&bench.path("paths"), &Text { spell: &path, ..LINES }, PATH_ROWS);
    let cpu = |words| bench.run([bench.tilebatch(2, words)], "out").cpu;
    let times = bench.sampler.race(ROUNDS, || cpu("check in paths"), || cpu("solve in"));
    report("`check`, a file of paths, CPU time", "`solve`", times, Target::AtMost(12.0));
}

/// If no reply is kept, their length makes no difference.
fn attempts(bench: &Bench, dataset: &Dataset) {
    const TASKS: usize = MILLION / 100;
    let boards = Text { header: "id,board\n", row: "t{id},{}\n", spell: &spaced };
    dataset.write(&bench.path("boards"), &boards, TASKS);
    let picks = dataset.picks().take(TASKS);
    let paths = Vec::from_iter(picks.map(|pick| path_of(&dataset.boards[pick], dataset)));
    for sentences in [1, 20] {
        let thought = "Let me think about it. ".repeat(sentences);
        let row = |row: usize| {
            let (task, model) = (row % TASKS, row / TASKS % 4);
            format!("t{},m{model},{thought}<answer>{}</answer>\n", task + 1, paths[task])
        };
        let rows = String::from_iter((0..MILLION).map(row));
        let megabytes = rows.len() / MILLION;
        bench.write("replies", format!("id,model,response\n{rows}"));
        let words = "check boards replies --attempts --by model,moves";
        let work =
            format!("`check --attempts --by`, a million replies of {megabytes} MB, peak memory");
        bench.sampler.without_older(|| {
            let peaks = bench.sampler.repeat(1, || bench.peak_memory(&bench.tilebatch(2, words)));
            report_figure(&work, peaks.median(), "MB", Target::None);
        });
    }
}

fn keys(bench: &Bench, dataset: &Dataset) {
    let boards = Text { header: "id,board\n", row: "case-{id},{}\n", spell: &spaced };
    dataset.write(&bench.path("boards"), &boards, MILLION);
    let row = |(id, pick): (usize, usize)| {
        format!("case-{id},{}\n", dataset.oracle.moves(&dataset.boards[pick]))
    };
    let mut rows: Vec<String> = (1..=MILLION).zip(dataset.picks()).map(row).collect();
    bench.write("all-but-one", format!("id,moves\n{}", rows[1..].concat()));
    rows.shuffle(&mut Pcg64Mcg::seed_from_u64(1));
    bench.write("shuffled", format!("id,moves\n{}", rows.concat()));
    for (name, file, failures) in [("shuffled", "shuffled", 0), ("one missing", "all-but-one", 1)] {
        let check = peak_memory(bench, failures, &format!("check boards {file} --key id"));
        assert_eq!(bench.read("out").lines().count(), 1 + failures as usize);
        let name = format!("`check --key`, a million answers, {name}, peak memory");
        report_figure(&name, check, "MB", Target::AtMost(200.0));
    }
}

fn flood(bench: &Bench, dataset: &Dataset) {
    dataset.write(&bench.path("boards"), &LINES, 100);
    for (name, line) in
        [("short lines", "1\n".to_owned()), ("long paths", "ud".repeat(299_999) + "\n")]
    {
        bench.write("flood", line.repeat(60 * MILLION / line.len()));
        let judge = peak_memory(bench, 1, "judge --protocol oj boards flood");
        let name = format!("`judge`, 100 boards, 60 MB of {name}, peak memory");
        report_figure(&name, judge, "MB", Target::AtMost(64.0));
    }
}

fn many_boards(bench: &Bench, dataset: &Dataset) {
    let count = |board: &str| dataset.oracle.moves(board).to_string();
    dataset.write(&bench.path("boards"), &LINES, MILLION);
    dataset.write(&bench.path("counts"), &Text { spell: &count, ..LINES }, MILLION);
    let grade = peak_memory(bench, 0, "grade boards counts");
    assert!(bench.read("out").contains("counts,1000000,1000000,100.0,"));
    report_figure("`grade`, a million boards, peak memory", grade, "MB", Target::AtMost(150.0));
}

fn wrong_files(bench: &Bench) {
    const FILES: usize = 10;
    write_5x5_boards(bench, 5, 20);
    for file in 0..FILES {
        bench.write(&format!("wrong/{file}"), format!("{}\n", 41 + 2 * file).repeat(5));
    }
    let grade = || bench.time([bench.tilebatch(2, "grade boards wrong --time-limit 0.1")], "out");
    let time = bench.sampler.repeat(3, grade).median();
    assert_eq!(bench.read("out").matches(",0,5,0.0,").count(), FILES);
    let name = "`grade`, ten wrong files for five easy 5x5 boards, `--time-limit 0.1`";
    report_figure(name, time.scaled(1e3), "ms", Target::AtMost(4000.0));
}

/// One search of such a board would take the whole time limit, so the target rules out any.
fn long_paths(bench: &Bench) {
    bench.write("paths", write_5x5_boards(bench, 100, 2000));
    let check = "check boards paths --accept-longer --time-limit 1";
    let time = bench.sampler.repeat(3, || bench.time([bench.tilebatch(2, check)], "out")).median();
    let name = "`check --accept-longer`, 100 hard 5x5 boards, `--time-limit 1`";
    report_figure(name, time.scaled(1e3), "ms", Target::AtMost(500.0));
}

fn peak_memory(bench: &Bench, exit: i32, words: &str) -> Figure {
    bench.sampler.repeat(1, || bench.peak_memory_exiting(exit, &bench.tilebatch(2, words))).median()
}

/// Writes `boards`, each a random walk from the goal, and returns the ways back, one on each line.
fn write_5x5_boards(bench: &Bench, count: usize, moves: usize) -> String {
    let mut random = Pcg64Mcg::seed_from_u64(5);
    let (mut boards, mut paths) = (String::new(), String::new());
    for _ in 0..count {
        let (mut board, mut way_back) = (GOAL_5X5.to_owned(), Vec::new());
        while way_back.len() < moves {
            let &(out, back) =
                [('d', 'u'), ('l', 'r'), ('r', 'l'), ('u', 'd')].choose(&mut random).unwrap();
            if let Some(next) = step(&board, 5, out).filter(|_| way_back.last() != Some(&out)) {
                board = next;
                way_back.push(back);
            }
        }
        boards += &(spelled(&board, "0", " ") + "\n");
        paths.extend(way_back.into_iter().rev().chain(['\n']));
    }
    bench.write("boards", boards);
    paths
}
