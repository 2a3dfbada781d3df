//! `compare` and `stats`, against `solve` on as many boards.

use crate::dataset::{Dataset, Text};
use crate::harness::Bench;
use crate::report::{Target, report, report_figure};
use crate::streams::{LINES, ROUNDS, ROWS};

pub fn run(bench: &Bench, dataset: &Dataset) {
    if bench.wants("`compare`") {
        let count = |board: &str| dataset.oracle.moves(board).to_string();
        for name in ["expected", "actual"] {
            dataset.write(&bench.path(name), &Text { spell: &count, ..LINES }, ROWS);
        }
        // It exits with 0 only if every row agrees.
        against_solve(
            bench,
            dataset,
            "`compare`, two files of counts",
            "compare expected actual",
            1.5,
        );
    }
    if bench.wants("`stats`") {
        against_solve(bench, dataset, "`stats`", "stats in", 3.0);
        let unsolvable = dataset
            .picks()
            .take(ROWS)
            .filter(|&pick| dataset.oracle.moves(&dataset.boards[pick]) < 0);
        let duplicates = ROWS - dataset.boards.len();
        assert!(
            bench
                .read("out")
                .contains(&format!("in,{ROWS},{},{duplicates},0,0,", unsolvable.count()))
        );

        bench.run([bench.tilebatch(2, "generate --size 5x5 -c 200 --seed 1 --to lines")], "large");
        let stats = || bench.time([bench.tilebatch(2, "stats large --no-search")], "out");
        let time = bench.sampler.repeat(ROUNDS, stats).median().scaled(1e3);
        assert!(bench.read("out").contains("large,200,"));
        report_figure(
            "`stats --no-search`, 200 random 5x5 boards",
            time,
            "ms",
            Target::AtMost(50.0),
        );
    }
}

/// Reports a command's CPU time and its peak memory, and leaves its output in `out`.
fn against_solve(bench: &Bench, dataset: &Dataset, name: &str, words: &str, most: f64) {
    dataset.write(&bench.path("in"), &LINES, ROWS);
    let cpu = |words| bench.run([bench.tilebatch(2, words)], "out").cpu;
    let times = bench.sampler.race(ROUNDS, || cpu(words), || cpu("solve in"));
    report(&format!("{name}, CPU time"), "`solve`", times, Target::AtMost(most));
    let peak = bench.peak_memory(&bench.tilebatch(2, words));
    report_figure(&format!("{name}, peak memory"), peak.into(), "MB", Target::AtMost(64.0));
}
