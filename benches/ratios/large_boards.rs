//! 15-puzzles and 24-puzzles. Korf's boards come from the folder that `TILEBATCH_DATA` names.

use std::fs;

use rayon::prelude::*;

use crate::harness::{Bench, run_in_process};
use crate::plain_ida;
use crate::report::{Target, report, report_figure};

/// The plain IDA* would need minutes for them all.
const PLAIN_BOARDS: usize = 10;

pub fn run(bench: &Bench) {
    if bench.wants("4x4") {
        on_many_threads(bench);
        with_an_empty_cache(bench);
        with_the_large_tier(bench);
    }
    if bench.wants("5x5") {
        empty_the_cache(bench);
        bench.time(
            [bench.tilebatch(2, "generate --size 5x5 -c 5 --seed 1 --depth 50 --to lines")],
            "in",
        );
        let solve = |board: &String| {
            empty_the_cache(bench);
            solve_one(bench, board, "50")
        };
        let slowest = bench.sampler.each(&input_lines(bench), solve).max();
        report_figure(
            "5x5 of 50 moves, empty cache, slowest of 5",
            slowest,
            "s",
            Target::AtMost(60.0),
        );
    }
}

fn empty_the_cache(bench: &Bench) {
    let _ = fs::remove_dir_all(bench.path("cache"));
}

fn input_lines(bench: &Bench) -> Vec<String> {
    bench.read("in").lines().map(str::to_owned).collect()
}

fn solve_one(bench: &Bench, board: &str, moves: &str) -> f64 {
    bench.write("one", board);
    let seconds = bench.time([bench.tilebatch(2, "solve one --to plain")], "out");
    assert_eq!(bench.read("out").trim(), moves);
    seconds
}

/// A numbered column of the CSV file `out`.
fn column(bench: &Bench, index: usize) -> Vec<String> {
    bench
        .read("out")
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(index).unwrap().to_owned())
        .collect()
}

fn mean(numbers: &[String]) -> f64 {
    numbers.iter().map(|number| number.parse::<f64>().unwrap()).sum::<f64>() / numbers.len() as f64
}

fn on_many_threads(bench: &Bench) {
    let generate = "generate --size 4x4 -c 2000000 --seed 1 --depth 1..10 --to lines";
    bench.time([bench.tilebatch(2, generate)], "in");
    empty_the_cache(bench);
    let solve = bench.tilebatch(64, "solve in");
    report_figure(
        "4x4, 2 million boards of up to 10 moves, 64 threads: peak memory",
        bench.sampler.repeat(3, || bench.peak_memory(&solve)).median(),
        "MB",
        Target::AtMost(200.0),
    );
}

fn with_an_empty_cache(bench: &Bench) {
    bench.time(
        [bench.tilebatch(2, "generate --size 4x4 -c 21 --seed 1 --depth 20 --to lines")],
        "in",
    );
    empty_the_cache(bench);
    let times = bench.sampler.each(&input_lines(bench), |board| solve_one(bench, board, "20"));
    assert!(!bench.path("cache").exists());
    report_figure(
        "4x4, one board of 20 moves, empty cache",
        times.median().scaled(1e3),
        "ms",
        Target::AtMost(20.0),
    );

    let korf = std::env::var_os("TILEBATCH_DATA").and_then(|folder| {
        fs::read_to_string(std::path::Path::new(&folder).join("korf100.csv")).ok()
    });
    let Some(korf) = korf else {
        return println!(
            "| 4x4, Korf's 100: skipped, as TILEBATCH_DATA has no korf100.csv | | | | | |"
        );
    };
    let from_nothing = |rows: usize| {
        bench.write(
            "in",
            korf.lines().take(rows + 1).map(|row| format!("{row}\n")).collect::<String>(),
        );
        let solve = || {
            empty_the_cache(bench);
            let seconds =
                bench.time([bench.tilebatch(2, "solve in --goal first --with nodes")], "out");
            assert_eq!(column(bench, 2), column(bench, 3));
            seconds
        };
        bench.sampler.repeat(3, solve).median()
    };
    report_figure("4x4, Korf's 100, empty cache", from_nothing(100), "s", Target::AtMost(4.0));
    let ours = from_nothing(PLAIN_BOARDS);

    let cells = |board: &String| {
        board
            .split(' ')
            .map(|tile| tile.parse::<u8>().unwrap())
            .collect::<Vec<_>>()
            .try_into()
            .unwrap()
    };
    let boards: Vec<[u8; 16]> = column(bench, 1).iter().map(cells).collect();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let solve_all = || -> (Vec<u8>, Vec<u64>) {
        boards.par_iter().with_max_len(1).map(|&board| plain_ida::solve(board)).unzip()
    };
    let ((moves, nodes), plain) = run_in_process(|| pool.install(solve_all));
    assert_eq!(moves.iter().map(u8::to_string).collect::<Vec<_>>(), column(bench, 2));
    let millions =
        [mean(&column(bench, 4)) * PLAIN_BOARDS as f64, nodes.iter().sum::<u64>() as f64]
            .map(|nodes| nodes / 1e6);
    let work =
        format!("4x4, Korf's first {PLAIN_BOARDS}, empty cache, {:.0} million nodes", millions[0]);
    report(
        &work,
        &format!("plain IDA*, {:.0} million nodes", millions[1]),
        (ours, plain.wall.into()),
        Target::AtLeast(1.0),
    );
}

/// What building the tables costs, in seconds and megabytes.
struct BuildCost {
    seconds: f64,
    peak_memory: f64,
    on_disk: f64,
}

fn build_all_tiers(bench: &Bench) -> BuildCost {
    empty_the_cache(bench);
    let build = bench.tilebatch(2, "tables build --size 4x4 --tier large");
    let (peak_memory, times) = run_in_process(|| bench.peak_memory(&build));
    let sizes = fs::read_dir(bench.path("cache"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len());
    BuildCost { seconds: times.wall, peak_memory, on_disk: sizes.sum::<u64>() as f64 / 1e6 }
}

fn with_the_large_tier(bench: &Bench) {
    let costs = bench.sampler.repeat(1, || build_all_tiers(bench));
    let seconds = costs.median_of(|cost| cost.seconds);
    report_figure("4x4, building all three tiers", seconds, "s", Target::AtMost(20.0));
    let peak_memory = costs.median_of(|cost| cost.peak_memory);
    report_figure("4x4, building: peak memory", peak_memory, "MB", Target::AtMost(2500.0));
    let on_disk = costs.median_of(|cost| cost.on_disk);
    report_figure("4x4, building: on disk", on_disk, "MB", Target::AtMost(320.0));

    // The lengths come from another tier, and `check` replays the paths.
    bench.time([bench.tilebatch(2, "generate --size 4x4 -c 1000 --seed 1 --tier medium")], "in");
    let on = |threads, columns: &str| {
        let seconds =
            bench.time([bench.tilebatch(threads, &format!("solve in --with {columns}"))], "out");
        assert_eq!(column(bench, 2), column(bench, 3));
        seconds
    };
    on(1, "path");
    bench.time([bench.tilebatch(2, "check out")], "report");
    let times = bench.sampler.race(7, || on(2, "nodes"), || on(1, "nodes"));
    let work =
        format!("4x4, 1,000 random boards of {:.0} nodes, 2 threads", mean(&column(bench, 4)));
    report(&work, "1 thread", times, Target::AtLeast(1.8));

    let rows: Vec<_> = column(bench, 1).into_iter().zip(column(bench, 2)).take(51).collect();
    let times = bench.sampler.each(&rows, |(board, moves)| solve_one(bench, board, moves));
    report_figure(
        "4x4, one random board, cached, whole process",
        times.median().scaled(1e3),
        "ms",
        Target::AtMost(50.0),
    );
}
