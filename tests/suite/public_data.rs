//! Checks against public files, which are not part of the repository. `.ci/run` runs them with
//! `TILEBATCH_DATA` set to their folder.

use std::path::PathBuf;

use crate::support::{Folder, table};

fn data(name: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("TILEBATCH_DATA").expect("TILEBATCH_DATA names the data's folder"),
    )
    .join(name)
}

fn rows(name: &str) -> Vec<Vec<String>> {
    table(&std::fs::read_to_string(data(name)).unwrap()).split_off(1)
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn files_give_their_expected_results() {
    assert_expected_results(false, "");
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn so_do_the_hardest_15_puzzles() {
    assert_expected_results(true, "--tier large --time-limit 0");
}

fn assert_expected_results(hardest: bool, more_flags: &str) {
    let folder = Folder::new();
    for set in ["forms", "wild", "algs4", "n-puzzle", "judges"] {
        for row in rows(&format!("{set}/expected.csv")) {
            let [file, flags, moves, error] = &row[..] else { panic!("{row:?}") };
            if matches!(moves.as_str(), "78" | "80") != hardest {
                continue;
            }
            let flags = format!("{flags} {more_flags}");
            let run = folder
                .run(&format!("solve --to plain {flags} '{}'", data(set).join(file).display()));
            if !error.is_empty() {
                run.fails(error);
            } else {
                assert_eq!(run.words(), *moves, "{set}/{file}");
            }
        }
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn the_failing_cases_give_their_expected_results() {
    let folder = Folder::new();
    for set in ["styles", "verdicts", "reading", "claims", "layouts", "classes"] {
        let set = &format!("cases/{set}");
        for row in rows(&format!("{set}/expected.csv")) {
            let [case, args, exit, stdout, stderr_has, stdout_has @ ..] = &row[..] else {
                panic!("{row:?}")
            };
            let run =
                folder.shell(&format!("cd '{}' && $T {args}", data(set).join(case).display()));
            let run = run.exits(exit.parse().unwrap()).says(stderr_has);
            assert!(
                stdout_has.iter().all(|text| run.stdout.contains(text)),
                "{case}: {}",
                run.stdout
            );
            assert!(
                stdout.is_empty() || run.stdout.split_whitespace().eq(stdout.split(' ')),
                "{case}"
            );
        }
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn the_deepest_boards_have_their_published_depths() {
    for row in rows("hardest_small.csv") {
        let run = Folder::new()
            .pipe(&format!("solve --to plain --engine bfs --size {}x{}", row[0], row[1]), &row[2]);
        assert_eq!(run.words(), row[3]);
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn the_judges_samples_pass_check() {
    for row in rows("judges/expected.csv") {
        let input = data("judges").join(&row[0]);
        let run = Folder::new().run(&format!(
            "check {} '{}' '{}'",
            row[1],
            input.display(),
            input.with_extension("out").display()
        ));
        let boards = row[2].split(' ').count();
        run.exits(0).says(&format!("{boards} of {boards} ok"));
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn real_answer_files_pass_check_and_name_their_goal() {
    for (files, flags, goal_is_first) in [
        (&["pandas-index-move-words.csv"][..], "", true),
        (&["lists-cr-cr-lf.csv"], "--answer-column h1-tree_depth", true),
        (&["init-and-goal.json"], "", false),
        (&["numeric-header.csv"], "", false),
        (&["korf-detail.tsv"], "", true),
        (&["lines.txt", "lines-answers.csv"], "--answer-column 2", true),
    ] {
        let paths: String =
            files.iter().map(|file| format!(" '{}'", data("wild").join(file).display())).collect();
        let check = |goal: &str| Folder::new().run(&format!("check {flags} {goal} {paths}"));
        if goal_is_first {
            check("").exits(1).says("pass --goal first");
        }
        check(if goal_is_first { "--goal first" } else { "" }).exits(0);
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn generate_all_gives_the_published_counts() {
    let published = rows("distance_counts.csv");
    for size in ["2x3", "2x4", "2x5", "3x3"] {
        let mut counts = Vec::new();
        for depth in
            Folder::new().run(&format!("generate --all --size {size} --to plain")).ok().lines()
        {
            let depth: usize = depth.parse().unwrap();
            counts.resize(counts.len().max(depth + 1), 0);
            counts[depth] += 1;
        }
        let of_size = published.iter().filter(|row| format!("{}x{}", row[0], row[1]) == size);
        assert_eq!(
            counts,
            of_size.map(|row| row[3].parse().unwrap()).collect::<Vec<u64>>(),
            "{size}"
        );
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn published_15_puzzles_pass_on_every_tier() {
    let folder = Folder::new();
    for tier in ["--tier small", "--tier medium", "--tier large", ""] {
        let korf = format!("check '{}' --goal first {tier}", data("korf100.csv").display());
        folder.run(&korf).exits(0).says("100 of 100 ok");
    }
    folder
        .run(&format!("check '{}'", data("deepcubea500.csv").display()))
        .exits(0)
        .says("500 of 500 ok");
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn bounds_on_24_puzzles_are_honest() {
    for tables in ["--memory 0", "--tier medium"] {
        let solve = format!(
            "solve '{}' --goal first --time-limit 0.1 --with bound {tables}",
            data("korf_felner50.csv").display()
        );
        let rows = table(&Folder::new().run(&solve).exits(1).stdout).split_off(1);
        assert_eq!(rows.len(), 50);
        for row in rows {
            let [published, bound] = [2, 4].map(|column| row[column].parse::<u32>().unwrap());
            assert!(
                bound <= published && bound % 2 == published % 2 && bound > published / 2,
                "{row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs TILEBATCH_DATA"]
fn the_3x4_table_has_the_published_counts() {
    let folder = Folder::new();
    for row in
        rows("distance_counts.csv").iter().filter(|row| row[..2] == ["3", "4"]).rev().step_by(9)
    {
        let too_many =
            format!("generate --size 3x4 --seed 1 --unique -c 999999999 --depth {}", row[2]);
        assert!(
            folder.run(&too_many).exits(2).stderr.ends_with(&format!(" {}\n", row[3])),
            "{row:?}"
        );
    }
}
