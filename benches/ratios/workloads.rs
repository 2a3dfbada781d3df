//! Files of large boards as people make them, in CPU time on one thread with the tables cached.

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::harness::Bench;
use crate::public_boards::{kept_cache, with_cache};
use crate::report::{Target, report, report_figure};
use crate::sampling::Figure;

const ROUNDS: usize = 9;
/// So many of a file's first answers are held against those of the medium tier.
const CHECKED_ROWS: usize = 200;
/// A walk this long, or one move longer, leads to a random solvable board.
const RANDOM_WALK: usize = 1000;

pub fn run(bench: &Bench) {
    if bench.wants("4x4 workloads") {
        on_4x4(bench);
    }
    if bench.wants_slow("easy-5x5") {
        let cache = kept_cache(bench);
        bench.run([with_cache(bench, &cache, "tables build --size 5x5 --tier large")], "out");
        let cost = cost_of_a_row(bench, &cache, &walks(5, 30, 20_000), "--tier large");
        report_figure("5x5, a walk of 30 moves, `--tier large`", cost, "µs", Target::None);
    }
}

fn on_4x4(bench: &Bench) {
    let cache = bench.path("cache");
    bench.run([bench.tilebatch(2, "tables build --size 4x4 --tier large")], "out");
    let row = |work: &str, rows: &[String], flags: &str| {
        let cost = cost_of_a_row(bench, &cache, rows, flags);
        report_figure(&format!("4x4, {work}"), cost, "µs", Target::None);
    };
    let random = walks(4, RANDOM_WALK, 3000);
    row("a random board", &random, "");
    row("a random board `--with path`", &random[..2000], "--with path");
    for (moves, boards) in [(20, 400_000), (30, 60_000), (40, 40_000), (60, 20_000)] {
        row(&format!("a walk of {moves} moves"), &walks(4, moves, boards), "");
    }
    let repeated: Vec<String> =
        random[..500].iter().flat_map(|row| vec![row.clone(); 16]).collect();
    row("a random board that comes 16 times", &repeated, "");

    const GENERATED: usize = 4000;
    let words = format!("generate --size 4x4 --depth 40 --seed 1 -c {GENERATED}");
    let generate = || {
        let cpu = bench.run([bench.tilebatch(1, &words)], "out").cpu;
        assert_eq!(bench.read("out").matches(",40\n").count(), GENERATED);
        cpu * 1e6 / GENERATED as f64
    };
    let cost = bench.sampler.repeat(ROUNDS, generate).median();
    report_figure("4x4, a board of `generate --depth 40`", cost, "µs", Target::None);

    bench.sampler.without_older(|| {
        bench.write("in", random[..1000].concat());
        let cpu = |words: &str| bench.run([bench.tilebatch(1, words)], "out").cpu;
        let (steps, paths) = (|| cpu("solve in --steps"), || cpu("solve in --with path"));
        let times = bench.sampler.race(ROUNDS, steps, paths);
        report("4x4, random boards with `--steps`", "`--with path`", times, Target::AtMost(1.2));
    });

    // The older binary would first build tables of its own for the other goals.
    bench.sampler.without_older(|| {
        let mut random_source = Pcg64Mcg::seed_from_u64(4);
        let pairs = (0..random.len()).flat_map(|_| {
            let goal = walk(solved(4), 4, RANDOM_WALK, &mut random_source);
            [spelled(&walk(goal.clone(), 4, RANDOM_WALK, &mut random_source)), spelled(&goal)]
        });
        bench.write("pairs", pairs.collect::<String>());
        bench.write("in", random.concat());
        let cpu = |words: &str| bench.run([bench.tilebatch(1, words)], "out").cpu;
        let times = bench.sampler.race(ROUNDS, || cpu("solve pairs --pairs"), || cpu("solve in"));
        report("4x4, a random goal on each row", "the usual goal", times, Target::AtMost(1.5));
    });
}

/// Returns the microseconds for each row.
fn cost_of_a_row(bench: &Bench, cache: &Path, rows: &[String], flags: &str) -> Figure {
    let solve = |words: &str| {
        let mut command = bench.tilebatch(1, words);
        command.env("TILEBATCH_CACHE_DIR", cache);
        bench.run([command], "out").cpu
    };
    bench.write("in", rows[..CHECKED_ROWS].concat());
    solve(&format!("solve in {} --tier medium", flags.trim_start_matches("--tier large")));
    let expected = bench.read("out");
    bench.write("in", rows.concat());
    let costs = bench.sampler.repeat(ROUNDS, || {
        let cpu = solve(&format!("solve in {flags}"));
        assert!(bench.read("out").starts_with(&expected));
        cpu * 1e6 / rows.len() as f64
    });
    costs.median()
}

fn walks(side: usize, moves: usize, boards: usize) -> Vec<String> {
    let mut random = Pcg64Mcg::seed_from_u64(moves as u64);
    (0..boards).map(|_| spelled(&walk(solved(side), side, moves, &mut random))).collect()
}

fn solved(side: usize) -> Vec<usize> {
    (1..side * side).chain([0]).collect()
}

/// Makes random moves, none of which undoes the one before it.
fn walk(mut cells: Vec<usize>, side: usize, moves: usize, random: &mut Pcg64Mcg) -> Vec<usize> {
    let mut blank = cells.iter().position(|&tile| tile == 0).unwrap();
    let mut before = blank;
    for _ in 0..moves + usize::from(moves == RANDOM_WALK && random.random()) {
        let is_beside = |cell: &usize| {
            (cell / side).abs_diff(blank / side) + (cell % side).abs_diff(blank % side) == 1
        };
        let choices =
            Vec::from_iter((0..cells.len()).filter(|&cell| cell != before).filter(is_beside));
        (before, blank) = (blank, *choices.choose(random).unwrap());
        cells.swap(before, blank);
    }
    cells
}

fn spelled(cells: &[usize]) -> String {
    Vec::from_iter(cells.iter().map(usize::to_string)).join(" ") + "\n"
}
