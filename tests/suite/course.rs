//! A term's work as course sites hand it over: typed answers, stray files, programs and rosters.

use std::io::{Cursor, Write};
use std::os::unix::ffi::OsStrExt;

use crate::support::{Folder, table};

const BOARDS: &str = "id,board\nnear,123456708\ntwo,123456078\nnever,213456780\n";
const RIGHT: &str = "r\nrr\nunsolvable\n";
const CANVAS: &str = "Student,ID,Puzzle\nPoints Possible,,10\n";
const TO_ROSTER: &str = "--roster roster.csv --grade-column Puzzle --points 10";
/// A program that answers `BOARDS` rightly.
const SOLVER: &str =
    "read board\ncase $board in *708) echo r;; *078) echo rr;; *) echo -1;; esac\n";

fn with_boards() -> Folder {
    let folder = Folder::new();
    folder.write("boards.csv", BOARDS);
    folder
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Returns one column of the gradebook.
fn column(gradebook: &str, name: &str) -> Vec<String> {
    let rows = table(gradebook);
    let at = rows[0].iter().position(|title| title == name).unwrap();
    rows[1..].iter().map(|row| row[at].clone()).collect()
}

fn score_of(files: &[(&str, &str)]) -> String {
    let folder = with_boards();
    for (name, content) in files {
        folder.write(&format!("class/{name}"), content);
    }
    column(&folder.run("grade boards.csv class --students").ok(), "score").join(" ")
}

#[test]
fn the_file_for_all_boards_wins_whatever_its_answers_are_worth() {
    let wrong = "3\n4\n5\n";
    for (files, score) in [
        (&[("a/hw2.txt", RIGHT), ("a/notes.txt", "It was fun.")][..], "3"),
        (&[("a/out.txt", RIGHT), ("a/part1.txt", "The hardest took 31 moves.")], "3"),
        (&[("a/out.txt", RIGHT), ("a/out_old.txt", wrong), ("a/out.txt~", wrong)], "3"),
        (&[("a/out.txt", wrong), ("a/out (copy).txt", RIGHT)], "0"),
        (&[("a/out.txt", "1\n2\n"), ("a/report.txt", "1\n2\n-1\n")], "2"),
        (&[("a/one.txt", RIGHT), ("a/same.txt", RIGHT)], "3"),
        (&[("a/1.txt", "r"), ("a/2.txt", "2\nrr"), ("a/3.txt", "-1"), ("a/2.txt.bak", "9")], "3"),
        (&[("a/v1.txt", wrong), ("a/v2.txt", RIGHT)], "0"),
        (&[("s_1_7_o-1-2.txt", "r"), ("s_1_8_o-2.txt", "rr"), ("s_1_9_o-3-1.txt", "-1")], "3"),
    ] {
        assert_eq!(score_of(files), score, "{files:?}");
    }
}

#[test]
fn typed_answers_are_read_as_text() {
    let canvas = |typed: &str| {
        format!(
            "<html><head><title>Puzzle 2: A</title></head><body><h1>Puzzle 2: A</h1><div>{typed}</div>"
        )
    };
    for typed in [
        "<p>r</p>\n<p>rr</p>\n<p>unsolvable</p>",
        "<p>Case&nbsp;1: <b>R</b><br>Case 2: right -&gt; right<br />Case 3: No solution</p>",
        "<ol><li>1</li><li>2</li><li>-1</li></ol>",
        "<pre>r\nrr\nunsolvable</pre>",
    ] {
        assert_eq!(score_of(&[("ann_7_text.html", &canvas(typed))]), "3", "{typed}");
        let moodle = "Ann A_7_assignsubmission_onlinetext/onlinetext.html";
        assert_eq!(score_of(&[(moodle, typed)]), "3", "{typed}");
    }
}

#[test]
fn nobody_gets_a_zero_or_keeps_a_grade_in_silence() {
    let folder = with_boards();
    let old = ["7", "7", "7", "7", "7", "EX", "7", "", "10.00"];
    let rows = (1..).zip(old).map(|(id, grade)| format!("S{id},{id},{grade}\n"));
    folder
        .write("roster.csv", CANVAS.to_owned() + &String::from_iter(rows))
        .write("class/s_1_1_out.pdf", "%PDF")
        .write("class/s_2_1_out.zip", "PK\x03\x04 cut")
        .write("class/s_3_1_a.txt", RIGHT)
        .write("class/s_3_2_b.txt", "1\n2\n3\n")
        .write("class/s_4_1_out.txt", "See my report.\n")
        .write("class/s_5_1_out.txt", "7\n7\n7\n")
        .write("class/s_6_1_out.txt", RIGHT)
        .write("class/s_7_1_code.zip", "PK\x03\x04 cut")
        .write("class/s_7_2_out.txt", "1\n2\n3\n")
        .write("class/s_t8_question_55_1_out.txt", RIGHT)
        .write("class/s_u9_question_55_2_out.txt", RIGHT);
    let run = folder.run(&format!("grade boards.csv class {TO_ROSTER}")).exits(0);
    assert_eq!(
        column(&run.stdout, "Puzzle")[1..],
        ["7", "7", "7", "7", "0", "EX", "6.67", "10", "10"]
    );
    let run = run.says("4 students, and so replaced 2 grades").says("S6 (6) is excused");
    let run = run
        .says("S5 (5) scores 0 of 3: 3 wrong")
        .says("S7 (7) scores 2 of 3: skipped \"code.zip\"");
    for id in 1..=4 {
        assert!(
            run.stderr.contains(&format!("S{id} ({id}) could not be read, and keeps")),
            "{}",
            run.stderr
        );
    }
    assert!(!run.stderr.contains("--points"));
    folder
        .run("grade boards.csv class --students -q")
        .says("s (3) could not be read: \"a.txt\" and");

    folder.write(
        "moodle.csv",
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 5,S,,\"2,50\"\n",
    );
    folder
        .run("grade boards.csv class --roster moodle.csv --grade-column Grade -q")
        .says("--points 2.5 fits");
}

#[test]
fn names_in_a_local_code_page_stay_apart() {
    // In Shift_JIS the first letter of both names ends in the byte of a backslash.
    let names: [&[u8]; 2] = [b"\x95\x5C\x88\xEA", b"\x95\x5C\x93\xF1"];
    let mut zip = zipped(&[("AAAA/out.txt", RIGHT.as_bytes()), ("BBBB/out.txt", b"7\n7\n7\n")]);
    let folder = with_boards();
    for (stand_in, name) in [b"AAAA", b"BBBB"].into_iter().zip(names) {
        while let Some(at) = memchr::memmem::find(&zip, stand_in) {
            zip[at..at + 4].copy_from_slice(name);
        }
        let own = folder.path("class").join(std::ffi::OsStr::from_bytes(name));
        // Some file systems take only UTF-8.
        if std::fs::create_dir_all(&own).is_ok() {
            std::fs::write(own.join("out.txt"), RIGHT).unwrap();
        }
    }
    folder.write("class.zip", zip);
    let has_folders = folder.path("class").read_dir().is_ok_and(|found| found.count() == 2);
    for class in ["class.zip", "class"].into_iter().take(1 + usize::from(has_folders)) {
        let students = |flag: &str| {
            column(
                &folder.run(&format!("grade boards.csv {class} --students{flag}")).ok(),
                "student",
            )
        };
        assert_eq!(students("").len(), 2);
        assert_eq!(students(" --encoding shift_jis"), ["表一", "表二"]);
    }
}

#[test]
fn programs_are_built_once_and_their_saved_output_gets_the_same_verdicts() {
    let folder = with_boards();
    let build = "test ! -e s.sh && cp s.src s.sh\n";
    folder
        .write("roster.csv", format!("{CANVAS}A,1,\nB,2,\nC,3,\nD,4,\n"))
        .write("class/a_1_1_s.src", format!("{SOLVER}exit 3"))
        .write("class/a_1_2_make.sh", build)
        .write(
            "class/b_2_1_hw.zip",
            zipped(&[("x/y/s.src", SOLVER.as_bytes()), ("x/y/make.sh", build.as_bytes())]),
        )
        .write("class/c_3_1_make.sh", "echo 'line 1: <oops>' >&2; echo more; exit 2")
        .write("class/d_4_1_s.src", format!("{SOLVER}test $board != 123456078"))
        .write("class/d_4_2_make.sh", build);
    let grade = |more: &str| {
        folder.shell(&format!(
            "$T grade boards.csv class --students --build 'sh make.sh' --run 'sh s.sh' {more}"
        ))
    };
    let plain = grade("").ok();
    assert_eq!(column(&plain, "crashed"), ["3", "0", "0", "1"]);
    assert_eq!(column(&plain, "unbuilt"), ["0", "3", "3", "0"]);
    assert!(
        column(&plain, "note")[1].contains("--unwrap")
            && plain.lines().next().unwrap().ends_with("unbuilt")
    );

    let flags = "--unwrap --ok-exit 2,3 --save-output saved --details details --html class.html";
    let roster = grade(&format!("{flags} {TO_ROSTER}"))
        .says("C (3) scores 0 of 3: the build exited with 2")
        .ok();
    assert_eq!(column(&roster, "Puzzle")[1..], ["10", "10", "0", "6.67"]);
    assert!(folder.read("details/c_3.csv").contains("line 1: <oops> more,unbuilt"));
    assert!(folder.read("details/c_3.html").contains("<pre>line 1: &lt;oops&gt;\nmore"));
    let again = folder.run("grade boards.csv saved --students").ok();
    assert_eq!(column(&again, "ok"), ["3", "3", "0", "2"]);
    assert_eq!(column(&again, "student_id"), ["1", "2", "3", "4"]);

    let slow = folder.shell("$T check boards.csv --build 'sleep 60' --build-limit 0.05 --run true");
    assert_eq!(column(&slow.exits(1).stdout, "verdict"), ["unbuilt"; 3]);
}

#[test]
fn an_answer_in_a_file_is_never_an_earlier_runs() {
    let folder = Folder::new();
    folder
        .write("boards", "123456708\n123456780\n123456708\n123456078\n".repeat(5))
        .write("answer", "r");
    folder.write(
        "s.sh",
        "read board; echo 9; case $board in *708) sleep 0.01; echo r >answer;; esac",
    );
    let run = folder.shell("$T check boards --all -j 4 --run 'sh s.sh' --run-output answer");
    assert_eq!(column(&run.stdout, "verdict"), ["ok", "missing"].repeat(10));
}

#[test]
fn hidden_boards_show_in_no_students_report() {
    let folder = with_boards();
    folder.write("ann.txt", "d\nuldr\nlur\n123456078 is next\n");
    let flags =
        "--details out --html class.html --hide-boards --samples 1 --with gap,end --keep board";
    folder.run(&format!("grade boards.csv ann.txt {flags}")).ok();
    for report in ["out/ann.txt.csv", "out/ann.txt.html"].map(|name| folder.read(name)) {
        assert!(report.contains("123456708") && report.contains("illegal"));
        for secret in ["123456078", "213456780", "1 2 3/4 5 6/0 7 8", "uldr", ">two<", "unsolvable"]
        {
            assert!(!report.contains(secret), "{secret}");
        }
    }
    assert!(folder.read("class.html").contains("123456078"));
}

#[test]
fn pages_speak_to_their_readers_and_no_old_one_stays_in_silence() {
    let folder = with_boards();
    folder
        .write("roster.csv", format!("{CANVAS}\"Ash, Ann\",1,\n\"Bay, Bo\",2,\n\"Coe, Cy\",3,\n"))
        .write("class/ashann_1_1_out.txt", "r\nudrr\n3\n")
        .write("class/baybo_2_1_out.txt", "l\nll\nunsolvable\n");
    let grade = |more: &str| {
        folder.run(&format!(
            "grade boards.csv class {TO_ROSTER} --longer-credit 0.5 --details out{more}"
        ))
    };
    assert!(!grade(" --html class.html --title <HW2>").exits(0).stderr.contains("earlier"));
    let page = folder.read("class.html");
    for text in [
        "<h1>&lt;HW2&gt;",
        "Ash, Ann",
        "Handed nothing in",
        "Coe, Cy",
        "1.5 / 3",
        "1 right + 1 longer × 0.5",
        ">5 of 10<",
        "Mean <b>41.7%",
    ] {
        assert!(page.contains(text), "{text}");
    }
    let own = folder.read("out/baybo_2.html");
    let body = &own[own.find("<main>").unwrap()..own.find("</main>").unwrap()];
    assert!(body.contains("Bay, Bo") && body.contains(">two<") && !body.contains("--"), "{body}");

    grade("").says("out/ashann_1.html has an earlier").says("out/baybo_2.html has an earlier");
    grade(" --html ./out/baybo_2.html").fails("two of the reports");
    assert_eq!(folder.read("out/baybo_2.html"), own);

    folder.run("grade boards.csv class/baybo_2_1_out.txt --details files --html files.html").ok();
    assert!(!folder.read("files/baybo_2_1_out.txt.html").contains("class/"));
}

/// A solver in C that tries every path, the shortest first.
const IN_C: &str = r#"#include <stdio.h>
#include <string.h>
static char board[10], path[16];
static int find(int blank, int made, int left) {
    if (!left) return path[made] = 0, !strcmp(board, "123456780");
    int next[] = {blank + 3, blank % 3 ? blank - 1 : -1, blank % 3 < 2 ? blank + 1 : -1, blank - 3};
    for (int move = 0; move < 4; move++) {
        int cell = next[move];
        if (cell < 0 || cell > 8) continue;
        board[blank] = board[cell], board[cell] = '0', path[made] = "dlru"[move];
        if (find(cell, made + 1, left - 1)) return 1;
        board[cell] = board[blank], board[blank] = '0';
    }
    return 0;
}
int main(void) {
    if (scanf("%9s", board) != 1) return 1;
    for (int moves = 0; moves < 8; moves++)
        if (find(strchr(board, '0') - board, 0, moves)) return puts(path), 0;
    return puts("unsolvable"), 0;
}
"#;
const IN_PYTHON: &str = "print({'123456708': 'r', '123456078': 'udrr'}.get(input(), -1))\n";

/// Returns the block of the instructors' guide that has this text.
fn from_the_guide(text: &str) -> &'static str {
    let guide = include_str!("../../docs/guide/instructors.md");
    let mut blocks = guide.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    blocks.find(|block| block.contains(text)).unwrap()
}

#[test]
#[ignore = "needs cc and python3"]
fn a_class_of_c_and_python_goes_from_its_zip_to_its_roster() {
    let folder = Folder::new();
    let project = zipped(&[("hw2/src/solver.c", IN_C.as_bytes()), ("__MACOSX/hw2/._x", b"")]);
    let download = zipped(&[
        ("ashann_1_11_solver-2.c", IN_C.as_bytes()),
        ("baybo_LATE_2_12_solver.py", IN_PYTHON.as_bytes()),
        ("coecy_3_13_hw2.zip", &project),
        ("dowdi_4_14_solver.c", b"int main( {"),
    ]);
    let roster = format!("{CANVAS}Ash,1,\nBay,2,\nCoe,3,\nDow,4,\nEng,5,\n");
    folder
        .write("cases/all.csv", BOARDS)
        .write("submissions.zip", download)
        .write("gradebook.csv", roster);
    let script = from_the_guide("--unwrap").replacen("tilebatch", "$T", 1);
    folder.shell(&script).exits(0).says("Dow (4) scores 0 of 3: the build exited with 1");
    assert_eq!(column(&folder.read("filled.csv"), "Puzzle")[1..], ["10", "6.67", "10", "0", ""]);
}

#[test]
#[ignore = "needs cc and python3"]
fn the_guides_autograder_writes_its_results() {
    for (source, score, output) in
        [(IN_C, 10, ""), ("int main( {", 0, "solver.c"), ("", 0, "nothing")]
    {
        let folder = Folder::new();
        folder
            .write("source/cases/all.csv", BOARDS)
            .write("results/other", "")
            .write("submission/.keep", "");
        if !source.is_empty() {
            folder.write("submission/solver.c", source);
        }
        for name in ["setup.sh", "run_autograder"] {
            let root = folder.path("").to_string_lossy().into_owned();
            folder.write(
                &format!("source/{name}"),
                from_the_guide(&format!("# {name}")).replace("/autograder/", &root),
            );
        }
        // A zip does not keep the program's mode.
        folder
            .shell("cat $T >source/tilebatch && bash source/setup.sh && bash source/run_autograder")
            .ok();
        let results: serde_json::Value =
            serde_json::from_str(&folder.read("results/results.json")).unwrap();
        assert_eq!(results["score"], score);
        assert!(results["output"].as_str().unwrap().contains(output), "{results}");
        assert_eq!(results["tests"].as_array().unwrap().len(), 3);
    }
}
