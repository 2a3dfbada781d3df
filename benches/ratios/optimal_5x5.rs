//! Optimal paths for random 24-puzzles. Each row takes minutes, so it runs only when asked for.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Bench, Times, run_in_process};
use crate::public_boards::{Row, kept_cache, load, number, replay, rows, with_cache, write_input};
use crate::report::{Target, report_figure};

/// The first ten boards after the hundredth that take from 82 to 90 moves.
const TEN_IDS: [usize; 10] = [103, 111, 112, 113, 115, 116, 117, 122, 124, 136];
const SOLVE: &str = "solve in --time-limit 0";
const SOLVE_WITH_PATHS: &str = "solve in --time-limit 0 --with path";
const BUILD_LARGE: &str = "tables build --size 5x5 --tier large";

pub fn run(bench: &Bench) {
    if bench.wants_slow("large-build") {
        build_the_large_tier(bench);
    }
    if bench.wants_slow("ten-cached") {
        ten_boards_cached(bench, SOLVE, "5x5, ten boards, large tier cached, CPU");
    }
    if bench.wants_slow("ten-empty") {
        ten_boards_from_nothing(bench);
    }
    // No beam can find the path that comes first in dictionary order, so this is slower than counting.
    if bench.wants_slow("ten-paths") {
        let work = "5x5, ten boards `--with path`, large tier cached, CPU";
        ten_boards_cached(bench, SOLVE_WITH_PATHS, work);
    }
    if bench.wants_slow("korf-felner") {
        korf_and_felner(bench);
    }
}

/// What building the tables costs, in seconds and gigabytes.
struct BuildCost {
    seconds: f64,
    peak_memory: f64,
    on_disk: f64,
}

/// Each run has an empty cache, so the lower tiers are built too.
fn build_the_large_tier(bench: &Bench) {
    let costs = bench.sampler.repeat(1, || {
        let cache = tempfile::tempdir().unwrap();
        let build = with_cache(bench, cache.path(), BUILD_LARGE);
        let (megabytes, times) = run_in_process(|| bench.peak_memory(&build));
        let on_disk = gigabytes_in(cache.path());
        BuildCost { seconds: times.wall, peak_memory: megabytes / 1e3, on_disk }
    });
    let seconds = costs.median_of(|cost| cost.seconds);
    report_figure("5x5, building the large tier", seconds, "s", Target::AtMost(300.0));
    let peak_memory = costs.median_of(|cost| cost.peak_memory);
    report_figure("5x5, building: peak memory", peak_memory, "GB", Target::AtMost(8.0));
    let on_disk = costs.median_of(|cost| cost.on_disk);
    report_figure("5x5, building: on disk", on_disk, "GB", Target::AtMost(4.0));
}

fn gigabytes_in(folder: &Path) -> f64 {
    let files = fs::read_dir(folder).into_iter().flatten();
    files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>() as f64 / 1e9
}

fn ten_boards_cached(bench: &Bench, words: &str, work: &str) {
    let Some(boards) = load("deepcubea24.csv", |id| TEN_IDS.contains(&id)) else { return };
    write_input(bench, &boards);
    let cache = kept_cache(bench);
    let runs = bench.sampler.repeat(1, || {
        bench.run([with_cache(bench, &cache, BUILD_LARGE)], "out");
        solve(bench, with_cache(bench, &cache, words), &boards).cpu
    });
    report_figure(work, runs.median(), "s", Target::None);
}

fn ten_boards_from_nothing(bench: &Bench) {
    let Some(boards) = load("deepcubea24.csv", |id| TEN_IDS.contains(&id)) else { return };
    write_input(bench, &boards);
    let runs = bench.sampler.repeat(1, || {
        let cache = tempfile::tempdir().unwrap();
        solve(bench, with_cache(bench, cache.path(), SOLVE), &boards).cpu
    });
    report_figure("5x5, ten boards, empty cache, CPU", runs.median(), "s", Target::None);
}

fn solve(bench: &Bench, command: Command, boards: &[Row]) -> Times {
    let times = bench.run([command], "out");
    let found = rows(&bench.read("out"));
    assert_eq!(found.len(), boards.len());
    for (ours, theirs) in found.iter().zip(boards) {
        assert_eq!(ours["moves"], theirs["moves"]);
        if ours.contains_key("path") {
            replay(ours);
        }
    }
    times
}

fn korf_and_felner(bench: &Bench) {
    let Some(boards) = load("korf_felner50.csv", |_| true) else { return };
    let cache = kept_cache(bench);
    bench.run([with_cache(bench, &cache, BUILD_LARGE)], "out");
    write_input(bench, &boards);
    let proven = bench.sampler.repeat(1, || count_proven(bench, &cache, &boards) as f64);
    let work = "5x5, Korf and Felner's 50, `--time-limit 30`";
    report_figure(work, proven.median(), "proven", Target::None);
}

fn count_proven(bench: &Bench, cache: &Path, boards: &[Row]) -> usize {
    let words = "solve in --goal first --time-limit 30 --with bound";
    let output = with_cache(bench, cache, words).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)));
    let found = rows(std::str::from_utf8(&output.stdout).unwrap());
    assert_eq!(found.len(), boards.len());
    let mut proven = 0;
    for (ours, theirs) in found.iter().zip(boards) {
        let (bound, optimum) = (number(ours, "bound"), number(theirs, "moves"));
        assert!(bound <= optimum && bound % 2 == optimum % 2, "{theirs:?}");
        if !ours["moves"].is_empty() {
            assert_eq!(ours["moves"], theirs["moves"]);
            proven += 1;
        }
    }
    proven
}
