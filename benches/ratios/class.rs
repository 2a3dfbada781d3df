//! Grading a class's download, and running a program, against the plain tools for each.

use std::fs::File;
use std::io::{BufWriter, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::dataset::Dataset;
use crate::harness::Bench;
use crate::report::{Target, report};
use crate::streams::{ROUNDS, spaced};

const STUDENTS: usize = 300;
const FILES: usize = 50;
const RUNS: usize = 1000;

pub fn run(bench: &Bench, dataset: &Dataset) {
    if bench.wants("`grade --students`") {
        download(bench, dataset);
    }
    if bench.wants("`check --run`") {
        program(bench, dataset);
    }
}

fn download(bench: &Bench, dataset: &Dataset) {
    let boards: Vec<&String> = dataset.solvable().take(FILES).collect();
    let paths: Vec<String> = boards.iter().map(|board| dataset.oracle.path(board)).collect();
    for (number, board) in boards.iter().enumerate() {
        bench.write(&format!("cases/p{number:02}.txt"), spaced(board) + "\n");
    }
    let mut zip = ZipWriter::new(BufWriter::new(File::create(bench.path("class.zip")).unwrap()));
    for student in 0..STUDENTS {
        for (number, path) in paths.iter().enumerate() {
            let name =
                format!("Student {student}_{student}_assignsubmission_file/p{number:02}.out");
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            // Each student has one path in ten too long.
            let detour = if (number + student) % 10 == 0 { "ud" } else { "" };
            let moves = path.len() + detour.len();
            write!(
                zip,
                "Solved in {moves} moves\nPath: {path}{detour}\nNodes expanded: {}\n",
                37 * student
            )
            .unwrap();
        }
    }
    zip.finish().unwrap().flush().unwrap();
    let grade = || bench.time([bench.tilebatch(2, "grade cases class.zip --students")], "out");
    let times =
        bench.sampler.race(21, grade, || bench.time([bench.program("unzip -p class.zip")], "out"));
    assert_eq!(bench.read("out").matches(",45,50,90.0,45,0,5,").count(), STUDENTS);
    report(
        "`grade --students`, a zip of 300 students with 50 files each",
        "`unzip -p`",
        times,
        Target::AtMost(2.0),
    );
}

/// The program does next to nothing, so that what is timed is running it.
fn program(bench: &Bench, dataset: &Dataset) {
    let unsolvable = dataset
        .picks()
        .map(|pick| &dataset.boards[pick])
        .filter(|board| dataset.oracle.moves(board) < 0);
    bench.write(
        "boards",
        unsolvable.take(RUNS).map(|board| format!("{board}\n")).collect::<String>(),
    );
    bench.write("program", "#!/bin/sh\nread board\necho unsolvable\n");
    bench.time([bench.program("chmod +x program")], "out");
    let check = || bench.time([bench.tilebatch(2, "check boards --run ./program")], "out");
    let xargs = || {
        bench.time([bench.program("cat boards"), bench.program("xargs -P 2 -n 1 ./program")], "out")
    };
    report(
        "`check --run`, 1,000 boards",
        "`xargs -P`",
        bench.sampler.race(ROUNDS, check, xargs),
        Target::AtMost(1.5),
    );
}
