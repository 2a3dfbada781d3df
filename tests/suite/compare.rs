//! `compare`: two files of answers.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::check::BOARDS;
use crate::styles::{Found, STYLES};
use crate::support::{Folder, Run, oracle_3x3, random_board, seeded, table};

fn compare(expected: &str, actual: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("expected", expected).write("actual", actual).write("boards", BOARDS);
    folder.run(&format!("compare expected actual {flags}"))
}

/// Each reported row's number and verdict, and its fault if there are boards.
fn rows(run: &Run) -> Vec<String> {
    let row = |row: &Vec<String>| {
        [&row[0], &row[3]].into_iter().chain(row.get(6)).cloned().collect::<Vec<_>>()
    };
    table(&run.stdout)[1..].iter().map(|it| row(it).join(" ")).collect()
}

#[test]
fn counts_get_every_verdict() {
    let run = compare("2\n-1\n0\n1\n", "2\nunsolvable\n4\nNone\n7\n", "").exits(1);
    assert_eq!(
        run.stdout,
        "row,expected,actual,verdict\n3,0,4,differs\n4,1,None,malformed\n5,,7,extra\n"
    );
    assert!(run.stderr.ends_with("2 of 5 ok\n"));
    assert_eq!(rows(&compare("2\n-1\n", "2\n", "--all")), ["1 ok", "2 missing"]);
    compare("2\n-1\n", "2\r\n-1", "").exits(0).says("2 of 2 ok");
    compare("", "", "").exits(0).says("0 of 0 ok");
}

#[test]
fn seeded_files_of_counts_differ_where_their_lines_do() {
    for seed in 0..12 {
        let mut random = seeded(seed);
        let len = [3, 40, 400_000][seed as usize % 3];
        let expected: Vec<i32> = (0..len).map(|_| random.random_range(-1..104)).collect();
        let (mut actual, mut differing) = (expected.clone(), Vec::new());
        for place in (0..len).filter(|_| random.random_bool(2.0 / len as f64)) {
            actual[place] += 1;
            differing.push(format!("{} differs", place + 1));
        }
        let end = if seed % 2 == 0 { "\n" } else { "\r\n" };
        let text = |counts: &[i32], end| {
            counts.iter().map(|count| format!("{count}{end}")).collect::<String>()
        };
        let title = if seed % 4 == 3 && len < 100 { "My solver\n" } else { "" };
        let run = compare(&text(&expected, "\n"), &(title.to_owned() + &text(&actual, end)), "");
        assert_eq!(rows(&run), differing, "{seed}");
        run.says(&format!("{} of {len} ok", len - differing.len()));
    }
}

#[test]
fn any_style_is_read_on_either_side() {
    let boards = ["123456078", "213456780", "023156478", "123456780", "123450786", "413726580"];
    let found: Vec<Found> =
        (1..).zip(boards).map(|(number, board)| Found::right(number, board)).collect();
    let folder = Folder::new();
    let counts: String =
        boards.iter().map(|board| format!("{}\n", oracle_3x3().moves(board))).collect();
    folder.write("boards", boards.join("\n")).write("counts", counts);
    for style in STYLES {
        let text = |found: &[Found]| {
            found.iter().fold(style.header.to_owned(), |text, it| text + &style.print(it))
        };
        let mut spoiled = found.clone();
        spoiled[2] = found[2].with_detour();
        folder.write("right", text(&found)).write("spoiled", text(&spoiled));
        let run = folder.run("compare right spoiled --boards boards");
        assert_eq!(rows(&run), ["3 differs actual"], "{}", style.name);
        let run = folder.run("compare spoiled counts");
        if run.code == Some(2) {
            let shows_boards =
                ["arrows", "board on each", "their counts", "grids", "numbered steps", "echoes"];
            assert!(
                shows_boards.iter().any(|name| style.name.contains(name)),
                "{}: {run:?}",
                style.name
            );
            run.says("--boards");
            continue;
        }
        assert!(
            matches!(&rows(&run)[..], [only] if only.starts_with("3 differs")),
            "{}: {run:?}",
            style.name
        );
        folder.run("compare right right").exits(0).says("6 of 6 ok");
    }
}

#[test]
fn another_path_is_unknown_without_its_board() {
    let run = compare("rr\nunsolvable\n\nd\n", "R, R\n-1\n0\nu\n", "").exits(1).says("--boards");
    assert_eq!(rows(&run), ["4 unknown"]);
    assert_eq!(rows(&compare("2\n1\n", "rr\nddd\n", "")), ["1 unknown", "2 differs"]);
    compare("rr\nd\n", "2\n1\n", "").exits(0);
}

#[test]
fn boards_replay_paths_and_tell_who_is_wrong() {
    let run = compare("4\n-1\n2\n1\n", "rr\n5\n4\nu\n", "--boards boards").exits(1);
    assert_eq!(table(&run.stdout)[0][4..], ["board", "moves", "fault"]);
    assert_eq!(table(&run.stdout)[1], ["1", "4", "rr", "differs", "123456078", "2", "expected"]);
    assert_eq!(rows(&run)[1..], ["2 differs actual", "3 differs both", "4 unfinished actual"]);
    let with_boards = "board,moves\n123456078,2\n123450786,3\n";
    assert_eq!(
        rows(&compare(with_boards, "ll\nd\n", "")),
        ["1 illegal actual", "2 differs expected"]
    );
    assert_eq!(rows(&compare("2\n1\n", with_boards, "")), ["2 differs actual"]);
    compare("2\n-1\n0\n1\n5\n", "2\n", "--boards boards").fails("expected:5: there is no board");
}

#[test]
fn names_pair_the_rows_in_any_order() {
    let mut random = seeded(5);
    let boards: Vec<String> = (0..30).map(|_| random_board(&mut random, 9)).collect();
    type Row = fn(usize, &str, usize) -> String;
    let forms: [(&str, Row); 6] = [
        ("id,moves\n", |at, _, moves| format!("q{at},{moves}\n")),
        ("board,moves\n", |_, board, moves| format!("{board},{moves}\n")),
        ("", |at, _, moves| format!("Case #{}: {moves}\n", at + 1)),
        ("", |at, _, moves| format!("Case #{}: {moves}\n", at + 101)),
        ("", |at, _, moves| format!("Test {}: {moves}\n", 2 * at + 1)),
        ("", |at, _, moves| format!("p{at:02}.txt: {moves}\n")),
    ];
    for (header, row) in forms {
        let mut lines: Vec<String> = (0..30).map(|at| row(at, &boards[at], at)).collect();
        let expected = header.to_owned() + &lines.concat();
        lines[7] = row(7, &boards[7], 99);
        lines.remove(20);
        lines.shuffle(&mut random);
        let run = compare(&expected, &(header.to_owned() + &lines.concat()), "");
        let found: Vec<String> =
            table(&run.stdout)[1..].iter().map(|row| format!("{} {}", row[0], row[3])).collect();
        assert_eq!(found, ["8 differs", "21 missing"], "{}: {}", lines[0], run.stderr);
    }
    compare("a,moves\nx,1\ny,2\n", "b,moves\ny,2\nx,1\n", "--key a=b").exits(0);
}

#[test]
fn declared_formats_are_for_the_actual_answers() {
    let expected = "Solutions\nIt takes 2 moves\nNo solution\n";
    compare(expected, "log 7\n2\n-1\n", "--strict --ignore ^log").exits(0);
    compare(expected, "t=9 n=2\nt=1 n=-1\n", r"--extract 'n=(\S+)'").exits(0);
    compare(expected, "a,b\n7,2\n7,-1\n", "--answer-column b").exits(0);
}

#[test]
fn a_last_empty_line_is_a_path_only_if_it_is_answered() {
    compare("rr\ndd\n\n", "2\n2\n", "").exits(0).says("2 of 2 ok");
    compare("rr\ndd\n\n", "2\n2\n0\n", "").exits(0).says("3 of 3 ok");
    assert_eq!(rows(&compare("rr\ndd\n\nuu\n", "2\n2\n2\n2\n", "")), ["3 differs"]);
}

#[test]
fn the_report_never_replaces_an_input() {
    compare("2\n", "2\n", "-o actual").fails("would replace");
    Folder::new().run("compare - -").fails("standard input");
}
