//! Large files of 3x3 boards, against copying them.

use crate::dataset::{Dataset, Text, spelled};
use crate::harness::Bench;
use crate::report::{Target, report, report_figure};

pub const ROWS: usize = 20_000_000;
pub const ROUNDS: usize = 7;

pub fn spaced(board: &str) -> String {
    spelled(board, "x", " ")
}

pub const LINES: Text<'_> = Text { header: "", row: "{}\n", spell: &spaced };

struct Case<'a> {
    name: &'a str,
    input: Text<'a>,
    /// The input's part of the output's header and rows.
    output: (&'a str, &'a str),
    limit: Target,
}

pub fn run(bench: &Bench, dataset: &Dataset) {
    layouts(bench, dataset);
    line_file_in_other_ways(bench, dataset);
}

fn layouts(bench: &Bench, dataset: &Dataset) {
    let list = |board: &str| format!("[{}]", spelled(board, "0", ", "));
    let cells = |board: &str| spelled(board, "0", ",");
    let one_odd =
        |board: &str| spaced(board).replace("x 1 2 3", "x  1 2 3").replace("4 3 2 x", "4 3 2 _");
    let names = "c1,c2,c3,c4,c5,c6,c7,c8,c9";
    let cell_header = format!("{names}\n");
    let case = |name, (header, row), spell, output, limit| Case {
        name,
        input: Text { header, row, spell },
        output,
        limit,
    };
    let cases = [
        case("line file", ("", "{}\n"), &spaced, ("board", "{}"), Target::AtMost(1.5)),
        case(
            "`id,board` CSV",
            ("id,board\n", "{id},{}\n"),
            &spaced,
            ("id,board", "{id},{}"),
            Target::AtMost(2.0),
        ),
        case(
            "nine cell columns",
            (&cell_header, "{}\n"),
            &cells,
            (names, "{}"),
            Target::AtMost(2.0),
        ),
        case("CRLF", ("", "{}\r\n"), &spaced, ("board", "{}"), Target::AtMost(2.5)),
        case(
            "run-together digits",
            ("", "{}\n"),
            &str::to_owned,
            ("board", "{}"),
            Target::AtMost(2.5),
        ),
        case(
            "quoted Python lists",
            ("id,board\n", "{id},\"{}\"\n"),
            &list,
            ("id,board", "{id},\"{}\""),
            Target::AtMost(2.5),
        ),
        case(
            "JSON Lines",
            ("", "{\"id\": {id}, \"board\": {}}\n"),
            &list,
            ("id,board", "{id},\"{}\""),
            Target::AtMost(5.0),
        ),
        case("one odd row in 250", ("", "{}\n"), &one_odd, ("board", "{}"), Target::None),
    ];
    for Case { name, input, output, limit } in
        cases.into_iter().filter(|case| bench.wants(case.name))
    {
        dataset.write(&bench.path("in"), &input, ROWS);
        let ours = || bench.time([bench.tilebatch(2, "solve in")], "out");
        let times =
            bench.sampler.race(ROUNDS, ours, || bench.time([bench.program("cat in")], "out"));
        let (start, end) = output.1.split_once("{}").unwrap();
        let spell =
            |board: &str| format!("{}{end},{}", (input.spell)(board), dataset.oracle.moves(board));
        let expected = Text {
            header: &format!("{},moves\n", output.0),
            row: &format!("{start}{{}}\n"),
            spell: &spell,
        };
        dataset.assert_holds(&bench.path("out"), &expected, ROWS);
        report(name, "`cat`", times, limit);
    }
}

fn line_file_in_other_ways(bench: &Bench, dataset: &Dataset) {
    let names = [
        "through a pipe",
        "gzip",
        "`--with path`",
        "128-bit vectors",
        "portable code",
        "peak memory",
    ];
    if !names.iter().any(|name| bench.wants(name)) {
        return;
    }
    let [pipe, gzip, with_path, narrow, portable, memory] = names;
    dataset.write(&bench.path("in"), &LINES, ROWS);
    let answered = |board: &str| format!("{},{}", spaced(board), dataset.oracle.moves(board));
    let check = || {
        dataset.assert_holds(
            &bench.path("out"),
            &Text { header: "board,moves\n", spell: &answered, ..LINES },
            ROWS,
        )
    };
    let cat = || bench.program("cat in");

    if bench.wants(pipe) {
        let ours = || bench.time([cat(), bench.tilebatch(2, "solve")], "out");
        let times =
            bench.sampler.race(ROUNDS, ours, || bench.time([cat(), bench.program("cat")], "out"));
        check();
        report(pipe, "`cat` into `cat`", times, Target::AtMost(2.0));
    }
    if bench.wants(gzip) {
        bench.time([bench.program("gzip -1 -c in")], "in.gz");
        let ours = || bench.time([bench.tilebatch(2, "solve in.gz")], "out");
        let times =
            bench.sampler.race(3, ours, || bench.time([bench.program("gzip -dc in.gz")], "out"));
        check();
        report(gzip, "`gzip -dc`", times, Target::AtMost(1.2));
    }
    if bench.wants(with_path) {
        let ours = || bench.time([bench.tilebatch(2, "solve in --with path")], "out");
        ours();
        let times =
            bench.sampler.race(ROUNDS, ours, || bench.time([bench.program("cat out")], "copy"));
        std::fs::remove_file(bench.path("copy")).unwrap();
        let spell = |board: &str| format!("{},{}", answered(board), dataset.oracle.path(board));
        dataset.assert_holds(
            &bench.path("out"),
            &Text { header: "board,moves,path\n", spell: &spell, ..LINES },
            ROWS,
        );
        report(with_path, "`cat` of the output", times, Target::AtMost(3.0));
    }
    for (row, [variable, value], target) in [
        (narrow, ["TILEBATCH_VECTOR_BITS", "128"], Target::AtMost(2.5)),
        (portable, ["TILEBATCH_PORTABLE", "1"], Target::None),
    ] {
        if bench.wants(row) {
            let ours = || {
                let mut command = bench.tilebatch(2, "solve in");
                command.env(variable, value);
                bench.time([command], "out")
            };
            let times = bench.sampler.race(ROUNDS, ours, || bench.time([cat()], "out"));
            check();
            report(row, "`cat`", times, target);
        }
    }
    if bench.wants(memory) {
        dataset.write(&bench.path("tenth"), &LINES, ROWS / 10);
        for (count, file) in [("2", "tenth"), ("20", "in")] {
            let peak = || bench.peak_memory(&bench.tilebatch(2, &format!("solve {file} -o out")));
            report_figure(
                &format!("{memory}, {count} million boards"),
                bench.sampler.repeat(1, peak).median(),
                "MB",
                Target::AtMost(64.0),
            );
        }
        check();
    }
}
