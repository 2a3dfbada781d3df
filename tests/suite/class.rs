//! Grading a class: folders, zips, students, points and rosters.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::check::{BOARDS, verdicts};
use crate::support::{Folder, Run, table};

const RIGHT: &str = "rr\n-1\n0\nd\n";

/// A name that ends in `/` is a folder's.
fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The boards as one file, and as a folder with a file for each.
fn with_boards() -> Folder {
    let folder = Folder::new();
    folder.write("boards", BOARDS);
    for (number, board) in [1, 2, 9, 10].iter().zip(BOARDS.lines()) {
        folder.write(&format!("cases/p{number}.txt"), board);
    }
    folder
}

/// These columns of each row, with a bar between them.
fn columns(run: Run, names: &[&str]) -> Vec<String> {
    let mut rows = table(&run.ok());
    let header = rows.remove(0);
    let place = |name: &&str| header.iter().position(|found| found == name).unwrap();
    let cells = |row: &Vec<String>| {
        names.iter().map(|name| row[place(name)].as_str()).collect::<Vec<_>>().join("|")
    };
    rows.iter().map(cells).collect()
}

#[test]
fn a_folder_is_its_files_in_natural_order() {
    let folder = with_boards();
    folder.write("cases/.hidden", "not a board").write("answers", RIGHT);
    assert_eq!(folder.run("solve cases --to plain").words(), "2 -1 0 1");
    folder.run("check cases answers").exits(0).says("4 of 4 ok");
    folder
        .write("out/p10.out", "u")
        .write("out/p1.out", "Solved in 2 moves\nrr")
        .write("out/p9.out", "");
    let run = folder.run("check cases out --all");
    assert_eq!(verdicts(&run), ["ok", "missing", "ok", "unfinished"]);
    assert!(run.stdout.ends_with(",p10.txt\n"));

    folder.run("generate -c 12 --seed 1 --cases made").exits(0);
    folder.run("check made made").exits(0);
    folder.write("empty/.keep", "").run("solve empty").fails("no files");
}

#[test]
fn a_moodle_download_has_one_row_for_each_student() {
    let inner =
        zip_of(&[("project/answers.txt", RIGHT.as_bytes()), ("project/main.c", b"return 0;")]);
    let download = zip_of(&[
        ("Student É Two_12_assignsubmission_file/p1.out", b"rr"),
        ("Student É Two_12_assignsubmission_file/p1.txt", b"123456078"),
        ("Student É Two_12_assignsubmission_file/output10.txt", b"ddd"),
        ("Student É Two_12_assignsubmission_file/solver.py", b"print(2)"),
        ("Student É Two_12_assignsubmission_file/README.txt", b"It takes 5 moves"),
        ("Student One_11_assignsubmission_file/work.zip", &inner),
        ("Student Three_13_assignsubmission_file/", b""),
        ("__MACOSX/._Student One", b"\0\0"),
    ]);
    let folder = with_boards();
    let run = folder
        .write("class.zip", download)
        .run("grade cases class.zip --students --details back --html page.html");
    assert_eq!(
        columns(run, &["student", "student_id", "score", "illegal", "note"]),
        [
            "Student One|11|4|0|",
            "Student Three|13|0|0|nothing was handed in",
            "Student É Two|12|1|1|"
        ]
    );
    assert_eq!(folder.list("back")[..2], ["Student One_11.csv", "Student One_11.html"]);
    let page = folder.read("back/Student É Two_12.html");
    assert!(page.contains("Student É Two") && !page.contains("Student One"));
}

#[test]
fn files_of_one_answer_pair_by_their_numbers() {
    let folder = with_boards();
    for (name, answer) in
        [("output1.txt", "2"), ("output4.txt", "d"), ("output7.txt", "1"), ("notes.txt", "hi")]
    {
        folder.write(&format!("class/a b/{name}"), answer);
    }
    folder
        .write("class/c/best.txt", RIGHT)
        .write("class/c/draft.txt", "9\n9\n9\n9\n")
        .write("class/d.txt", RIGHT);
    let scores = |flags: &str| {
        columns(
            folder.run(&format!("grade boards class --students {flags}")),
            &["student", "score", "extra"],
        )
    };
    assert_eq!(scores(""), ["a b|2|1", "c|4|0", "d|4|0"]);
    assert_eq!(scores("--answers best.*"), ["a b|0|0", "c|4|0", "d|0|0"]);
}

#[test]
fn points_and_part_credit() {
    let folder = with_boards();
    folder.write("answers", "rrud\n-1\n0\nu\n");
    let grade = |flags: &str| folder.run(&format!("grade boards answers {flags}"));
    assert_eq!(columns(grade("--points 10"), &["score", "percent", "points"]), ["2|50.0|5"]);
    assert_eq!(
        columns(grade("--points 10 --longer-credit 0.25"), &["score", "percent", "points"]),
        ["2.25|56.3|5.63"]
    );
    assert!(grade("--points 10 --to gradescope").ok().contains("\"max_score\": 2.5,"));
    grade("--longer-credit 2").fails("from 0 to 1");
}

#[test]
fn a_roster_gets_the_points_and_nothing_else() {
    let roster = "Student,ID,Section,Puzzle (77)\r\n    Points Possible,,,10.00\r\n\"Á, Student\",11,One,{}\r\n\"B, Student\",12,One,3\r\n";
    let folder = with_boards();
    folder.write("roster.csv", roster.replace("{}", ""));
    folder
        .write("class/astudent_11_901_out.txt", "rr\n-1\n0\nu\n")
        .write("class/cstudent_13_902_out.txt", RIGHT);
    let grade = |flags: &str| {
        folder
            .run(&format!("grade boards class --students --points 10 --roster roster.csv {flags}"))
    };
    let run = grade("--grade-column Puzzle")
        .says("B, Student (12) is in the roster")
        .says("cstudent (13) is not in");
    assert_eq!(run.ok(), roster.replace("{}", "7.5"));
    grade("--grade-column Essay").fails("Puzzle (77)");
    grade("--grade-column Puzzle -o roster.csv").fails("would replace it");
}

#[test]
fn a_moodle_id_under_another_name_is_pointed_out() {
    let folder = with_boards();
    folder.write(
        "roster.csv",
        "Identifier,Full name,Grade\nParticipant 1,Student A,\nParticipant 2,Student B,\n",
    );
    folder.write("class/Student A_1_assignsubmission_file/out.txt", RIGHT);
    folder.write("class/Team X_2_assignsubmission_file/out.txt", RIGHT);
    let run = folder.run("grade boards class --roster roster.csv --grade-column Grade");
    assert!(!run.says("Student B (2) gets the points of Team X").stderr.contains("Student A"));
}

#[cfg(unix)]
#[test]
fn links_and_paths_do_not_lead_out() {
    let folder = with_boards();
    folder
        .write("key", RIGHT)
        .write("class/a/answers.txt", RIGHT)
        .write("class/b/.keep", "")
        .write("class/c/.keep", "");
    std::os::unix::fs::symlink("../../key", folder.path("class/b/answers.txt")).unwrap();
    std::os::unix::fs::symlink("../a/answers.txt", folder.path("class/c/answers.txt")).unwrap();
    assert_eq!(columns(folder.run("grade boards class"), &["score"]), ["4", "0", "4"]);
    assert_eq!(columns(folder.run("grade boards class --students"), &["score"]), ["4", "0", "0"]);
    let run = folder.run("grade boards class --students --run 'grep -c . answers.txt'");
    assert_eq!(columns(run, &["crashed"]), ["0", "4", "4"]);

    folder
        .write("tmp/.keep", "")
        .write("class.zip", zip_of(&[("a/../../../escaped", b"2"), ("b/x", b"")]));
    let mut command = folder.command("grade boards class.zip --students --run true");
    Run::of(command.env("TMPDIR", folder.path("tmp")), b"").exits(0);
    assert!(!folder.path("escaped").exists());
    assert_eq!(folder.list("tmp"), [".keep"]);
}

#[test]
fn a_zip_is_not_believed() {
    let folder = with_boards();
    let mut zip = zip_of(&[("a.txt", RIGHT.as_bytes()), ("b.txt", RIGHT.as_bytes())]);
    folder
        .write("cut.zip", &zip[..zip.len() - 30])
        .run("grade boards cut.zip")
        .fails("truncated or damaged");
    // An entry's unpacked size stands 24 bytes into its record in the directory.
    let records: Vec<usize> =
        (0..zip.len()).filter(|&at| zip[at..].starts_with(b"PK\x01\x02")).collect();
    for &record in &records {
        zip[record + 24..record + 28].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    }
    folder.write("huge.zip", zip).run("grade boards huge.zip").fails("unpacks to more than");
}

#[test]
fn a_damaged_entry_costs_only_its_own_submission() {
    let folder = with_boards();
    let zip = zip_of(&[("a.txt", RIGHT.as_bytes()), ("b.txt", RIGHT.as_bytes())]);
    let record = (0..zip.len()).find(|&at| zip[at..].starts_with(b"PK\x01\x02")).unwrap();
    let data = 30 + "a.txt".len();
    // These are the first entry's header, its data, its checksum and its unpacked size.
    for (at, bits) in [(28, 0x40), (data + 2, 1), (record + 16, 1), (record + 24, 2)] {
        let mut damaged = zip.clone();
        damaged[at] ^= bits;
        let run = folder.write("class.zip", damaged).run("grade boards class.zip");
        let rows = columns(run, &["score", "note"]);
        assert!(rows[0].starts_with("0|") && rows[0].contains("damaged"), "{at}: {rows:?}");
        assert_eq!(rows[1], "4|");
    }
}

#[test]
fn no_output_replaces_an_input() {
    let folder = with_boards();
    folder.write("class/a", RIGHT).write("class/a.csv", RIGHT);
    for flags in ["--details class", "-o class/a", "--html class/a.csv", "-o boards"] {
        folder.run(&format!("grade boards class {flags}")).fails("would replace it");
    }
    folder.run("check boards class/a -o class/a").fails("would replace it");
    assert_eq!([folder.read("class/a"), folder.read("class/a.csv")], [RIGHT; 2]);
    for _ in 0..2 {
        folder.run("grade boards class -o class/grades.csv --details class/back --html class/page.html").exits(0);
        assert_eq!(folder.read("class/grades.csv").lines().count(), 3);
    }
}

#[test]
fn files_of_one_name_get_reports_named_for_their_folders() {
    let folder = with_boards();
    folder.write("class/a/output.txt", RIGHT).write("class/b/output.txt", RIGHT);
    folder.run("grade boards class/a/output.txt class/b/output.txt --details back").exits(0);
    assert_eq!(folder.list("back"), ["a_output.txt.csv", "b_output.txt.csv"]);
}

#[test]
fn gradescope_always_gets_its_results() {
    let folder = with_boards();
    folder.write("empty/.keep", "").write("source/solver.py", "print(2)");
    folder
        .write("both/solver.py", "print(2)")
        .write("both/answers.txt", RIGHT)
        .write("both/notes.txt", "It was fun.");
    for (submission, score) in [("empty", 0), ("source", 0), ("absent", 0), ("both", 4)] {
        let results = folder.run(&format!("grade boards {submission} --to gradescope")).ok();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&results).unwrap()["score"], score);
    }
    assert_eq!(
        folder.run("grade boards both/answers.txt --to junit").ok().matches(" time=\"").count(),
        4
    );
}

#[cfg(unix)]
#[test]
fn files_are_written_though_standard_output_is_closed() {
    let folder = with_boards();
    folder.write("answers", RIGHT);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command("grade boards answers --html page.html --details back");
    assert!(command.stdout(writer).status().unwrap().success());
    assert!(folder.path("page.html").exists() && folder.path("back/answers.csv").exists());
}
