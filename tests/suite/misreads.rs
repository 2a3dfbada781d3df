//! Files that could be read as other boards than they hold, and must not be without a word.

use crate::support::{Folder, oracle_3x3, pipe, random_board, seeded, table};

/// These take 1, 2 and 19 moves.
const ONE: &str = "1 2 3 4 5 6 7 0 8";
const TWO: &str = "1 2 3 4 5 6 0 7 8";
const HARD: &str = "2 3 4 1 5 0 7 6 8";
/// More rows than detection looks at.
const MANY: usize = 700;

fn plain(flags: &str, input: impl AsRef<[u8]>) -> crate::support::Run {
    pipe(&format!("solve --to plain {flags}"), input)
}

fn grid(board: &str) -> String {
    format!("{}\n{}\n{}\n", &board[..5], &board[6..11], &board[12..])
}

#[test]
fn a_spreadsheets_error_value_is_damage_wherever_it_stands() {
    for value in ["#REF!", "#N/A", "#DIV/0!", "#NAME?", "#BEZUG!", "#NV", "#Н/Д", "Err:502"] {
        let layouts = [
            ("", format!("{ONE}\n"), format!("{value}\n")),
            ("", format!("{ONE}\n"), format!("1 2 3 0 {value}\n")),
            ("board,note\n", format!("{ONE},a\n"), format!("{value},b\n")),
            ("id,board\n", format!("7,{ONE}\n"), format!("{value}\n")),
            ("id;board\n", format!("7;{ONE}\n"), format!("{value};{value}\n")),
            ("", grid(ONE) + "\n", format!("{value}\n\n")),
            ("", format!("{{\"board\":\"{ONE}\"}}\n"), format!("{value}\n")),
        ];
        for (header, good, bad) in layouts {
            for above in [0, 2, MANY] {
                let input = [header, &good.repeat(above), &bad, &good.repeat(4)].concat();
                let line = header.lines().count() + above * good.lines().count() + 1;
                let run = plain("", &input);
                assert_eq!(run.code, Some(2), "{header}{bad}, below {above}");
                run.says(&format!(":{line}:"));
            }
        }
    }
    let comments = format!("#TODO! add more\n# N/A below\n#Reference boards\n{ONE} #EASY one\n");
    assert_eq!(plain("", comments).words(), "1");
}

#[test]
fn a_short_last_grid_is_damage_but_other_shapes_are_not() {
    let full = grid(ONE) + "\n";
    for above in [1, 3, MANY, 20_000] {
        for cut in ["1 2 3\n4 0 5", "1 2 3\n4 0 5\n\n\n# end\n", "1 2 3\n0"] {
            plain("", full.repeat(above) + cut).fails(&format!(":{}:", 4 * above + 1));
        }
    }
    let short = "1 2 3\n4 0 5\n\n";
    assert_eq!(plain("", [&full, short, &full, short].concat()).words(), "1 1 1 1");
    assert_eq!(plain("", [&full, "1 2\n0 3\n"].concat()).words(), "1 1");
    assert_eq!(plain("", full.repeat(MANY) + short + &full).ok(), "1\n".repeat(MANY + 2));
}

#[test]
fn a_goal_column_that_starts_empty_counts_where_it_has_a_goal() {
    for (name, empty) in [("goal", ""), ("target", "NA"), ("end_state", "")] {
        let start = format!("board,{name}\n") + &format!("{TWO},{empty}\n").repeat(20 * MANY);
        let run = plain("", format!("{start}{TWO},{ONE}\n{TWO},\n{TWO},{TWO}\n{ONE},\n"));
        assert!(run.says("default goal").ok().ends_with("2\n1\n2\n0\n1\n"), "{name}");
        plain("", format!("{start}{TWO},1 2 3 4 5 6 7 7 0\n")).fails("in the goal");
        assert!(plain("--goal last", format!("{start}{TWO},{ONE}\n")).ok().ends_with("2\n2\n"));
    }
    let times = "board,end\n".to_owned() + &format!("{TWO},\n").repeat(MANY) + TWO + ",12:30\n";
    assert_eq!(plain("", times).ok(), "2\n".repeat(MANY + 1));

    let object = |goal: &str| format!("{{\"board\":\"{TWO}\",\"goal\":{goal}}}\n");
    let objects = object("null").repeat(MANY) + &object("[1,2,3,4,5,6,7,0,8]");
    assert!(plain("", objects).ok().ends_with("2\n1\n"));
    // Where most rows have a goal, one without is damaged.
    plain("", format!("board,goal\n{TWO},{ONE}\n{TWO},\n{TWO},{ONE}\n")).fails(":3: in the goal");
}

#[test]
fn columns_give_the_shape_where_their_product_is_the_cell_count() {
    // The blank is one row above its place on two rows of eight, and two on four rows of four.
    let wide = "1 2 3 4 5 6 7 0 9 10 11 12 13 14 15 8";
    for input in [
        format!("rows,cols,board\n2,8,{wide}\n3,2,1 2 3 0 5 4\n640,480,{ONE}\n"),
        format!("Width;Height;state\n8.0;2.0;{wide}\n2;3;1 2 3 0 5 4\n;;{ONE}\n"),
        format!("size,board\n2x8,{wide}\n3x2,1 2 3 0 5 4\n3,{ONE}\n"),
        format!(
            "{{\"n_rows\":2,\"n_cols\":8,\"board\":\"{wide}\"}}\n\
             {{\"n_rows\":3,\"n_cols\":2,\"board\":\"123054\"}}\n{{\"board\":\"{ONE}\"}}\n"
        ),
    ] {
        assert_eq!(plain("", &input).says("shape").words(), "1 1 1", "{input}");
    }
    // Rows that differ only in their shape must not be taken for more of the same.
    let rows = "2,3,1 2 3 4 0 5\n".repeat(20 * MANY) + &"3,2,1 2 3 0 5 4\n".repeat(MANY);
    assert_eq!(plain("", "rows,cols,board\n".to_owned() + &rows).ok(), "1\n".repeat(21 * MANY));
}

#[test]
fn two_lone_boards_that_may_be_a_pair_get_a_note() {
    let names_pairs = |input: String| plain("", input).exits(0).stderr.contains("--pairs");
    assert!(names_pairs("2 1 3 4 5 6 7 0 8\n2 1 3 4 5 6 7 8 0\n".into()));
    assert!(names_pairs(format!("{HARD}\n0 1 2 3 4 5 6 7 8\n")));
    assert!(names_pairs(format!("{HARD}\n{ONE}\n")));
    assert!(!names_pairs(format!("2\n{HARD}\n{ONE}\n")));
    assert!(!names_pairs(format!("id,board\na,{HARD}\nb,{ONE}\n")));
    assert!(!names_pairs(format!("{HARD}\n{ONE}\n{ONE}\n")));
}

#[test]
fn boards_labelled_as_start_and_goal_are_a_pair() {
    let (start, goal) = (grid(TWO), grid(ONE));
    for pair in [
        format!("Start: {TWO}\nGoal: {ONE}\n"),
        format!(
            "goal = [{}]\ninitial_state = [{}]\n",
            ONE.replace(' ', ","),
            TWO.replace(' ', ",")
        ),
        format!("Initial state:\n{start}\nFinal state:\n{goal}\n"),
        format!("# Target board\n{goal}# Source board\n{start}"),
        format!("--- START ---\n\n{start}\n--- END ---\n\n{goal}\n"),
        format!("3 3\nEnter the initial state:\n{start}Enter the goal state:\n{goal}"),
        format!("Start\n3\n{start}Goal\n3\n{goal}"),
        format!("start,{TWO}\ngoal,{ONE}\n"),
    ] {
        let rows = table(&pipe("solve", &pair).ok());
        assert_eq!(rows[0], ["board", "goal", "moves"], "{pair}");
        assert_eq!(rows[1..], [["1 2 3/4 5 6/0 7 8", "1 2 3/4 5 6/7 0 8", "1"]], "{pair}");
        let pair = pair.trim_start_matches("3 3\n");
        assert_eq!(plain("", pair.repeat(20 * MANY)).ok(), "1\n".repeat(20 * MANY), "{pair}");
    }
    let pair = format!("Start: {TWO}\nGoal: {ONE}\n");
    plain("", format!("{pair}Start: {TWO}\n{pair}")).fails(":3: this start has no goal");
    plain("", format!("{pair}\n{TWO}\n\n{ONE}\n")).fails(":4: the boards above are labelled");
    plain("", format!("Goal: {ONE}\nEasy: {TWO}\nHard: {HARD}\n"))
        .exits(0)
        .says(":1: this is labelled as a goal");
    let sections = format!("# start of the easy ones\n{ONE}\n# end of the easy ones\n{HARD}\n");
    assert_eq!(plain("", sections).words(), "1 19");
}

#[test]
fn boards_by_columns_are_noticed_and_read() {
    let mut random = seeded(12);
    let boards: Vec<String> = (0..20 * MANY).map(|_| random_board(&mut random, 9)).collect();
    let mut listed = String::new();
    let mut expected = String::new();
    for board in boards.iter().map(String::as_str).chain(["123456780"]) {
        listed.extend([0, 3, 6, 1, 4, 7, 2, 5, 8].map(|cell| board.as_bytes()[cell] as char));
        listed.push('\n');
        expected += &format!("{}\n", oracle_3x3().moves(board));
    }
    assert_eq!(plain("--order columns", &listed).ok(), expected);
    plain("", &listed).exits(0).says("--order columns");
    assert!(!plain("--order rows", &listed).exits(0).stderr.contains("--order"));

    for (flags, input) in [
        ("--size 2x3", "1 4 2 0 3 5"),
        ("", "1 4/2 0/3 5"),
        ("", "rows,cols,board\n2,3,1 4 2 0 3 5"),
        ("--size 2x3 --goal '1 0 2 4 3 5'", "1 4 2 0 3 5"),
        ("", "board,goal\n1 4/2 0/3 5,1 0 2 4 3 5"),
    ] {
        assert_eq!(plain(&format!("--order columns {flags}"), input).words(), "1", "{input}");
    }
    let folder = Folder::new();
    folder.write("boards", "1 4 2 0 3 5\n").write("run", "1 4 2 0 3 5\n1 4 2 5 3 0\n");
    folder.run("check boards run --order columns --size 2x3").exits(0).says("1 of 1 ok");
}

#[test]
fn a_hint_that_rests_on_parity_says_so() {
    let folder = Folder::new();
    let generate = "generate --size 4x4 --goal first --depth 12 --count 10 --seed 1 -o in.csv";
    folder.run(generate).exits(0);
    folder.run("solve in.csv").exits(0).says("--goal first, by parity alone");
    folder.run("check in.csv").exits(1).says("by parity alone; pass --goal first");
    folder.run(&generate.replace("4x4", "3x3")).exits(0);
    assert!(!folder.run("solve in.csv").says("--goal first").stderr.contains("parity"));
}

#[test]
fn a_table_is_read_as_one_whatever_its_cells_hold() {
    for lines in [3, 60] {
        let note = format!("\"tried:\n{}\"", format!("{HARD}\n").repeat(lines));
        let rows = format!("{note},{ONE}\n{note},{TWO}\n").repeat(20);
        let run = plain("", format!("log,puzzle\n{rows}"));
        assert_eq!(run.ok(), "1\n2\n".repeat(20), "{lines}");
    }
}

#[test]
fn quotes_that_would_hide_rows_need_a_flag() {
    for above in [0, MANY, 20 * MANY] {
        let input = "name,board\n".to_owned()
            + &format!("a,{ONE}\n").repeat(above)
            + &format!("\"b,{TWO}\nc,{HARD}\n9\",{ONE}\nd,{TWO}\n");
        plain("--keep-going", &input).fails(&format!(":{}:", above + 2)).says("--no-quoting");
        assert!(plain("--no-quoting", &input).ok().ends_with("2\n19\n1\n2\n"));
        assert_eq!(plain("--escape '\"'", &input).ok(), "1\n".repeat(above + 1) + "2\n");
    }
    plain("", format!("\"a\t{ONE}\nb\t{TWO}\nc\"\t{ONE}\n")).fails("--no-quoting");
    let quoted = format!("name,board\n\"a,b\",{ONE}\n\"c\nd\",{TWO}\n");
    assert_eq!(plain("", quoted).words(), "1 2");
    let rows = table(&pipe("solve --no-quoting", format!("name,board\n\"a\",{ONE}\n")).ok());
    assert_eq!(rows[1], ["\"a\"", ONE, "1"]);
}

#[test]
fn escaped_quotes_are_found_or_asked_for() {
    let row = format!(r#""say \"a, b\" in C:\data\\",{ONE}"#) + "\n";
    let rows = table(&pipe("solve", "note,board\n".to_owned() + &row.repeat(20 * MANY)).ok());
    assert_eq!(rows.len(), 20 * MANY + 1);
    assert!(rows[1..].iter().all(|row| *row == [r#"say "a, b" in C:\data\"#, ONE, "1"]));

    let late = "note,board\n".to_owned() + &format!("a,{ONE}\n").repeat(MANY) + &row;
    plain("", &late).fails("--escape");
    assert_eq!(plain("--escape \\", &late).ok(), "1\n".repeat(MANY + 1));
    // A backslash may end a cell of a file in which quotes are doubled.
    let path = format!("folder,board\n\"C:\\a,b\\\",{ONE}\n");
    assert_eq!(table(&pipe("solve", path).ok())[1], ["C:\\a,b\\", ONE, "1"]);
}

#[test]
fn nested_boards_are_found_by_content_or_by_path() {
    let nested =
        format!("{{\"id\":1,\"task\":{{\"level\":2,\"data\":{{\"tiles\":\"{TWO}\"}}}}}}\n");
    let output = nested.replace("}}}\n", "}},\"moves\":2}\n").repeat(20 * MANY);
    assert_eq!(pipe("solve --to jsonl", nested.repeat(20 * MANY)).ok(), output);
    plain("", format!("{nested}{{\"id\":2,\"task\":{{}}}}\n"))
        .fails(":2: the field \"task.data.tiles\"");

    let several =
        format!("{{\"a\":{{\"b\":\"{ONE}\",\"c\":\"{TWO}\"}},\"d\":{{\"e\":\"{HARD}\"}}}}");
    plain("", &several).fails("--select");
    assert_eq!(plain("--select a.c", &several).words(), "2");
    assert_eq!(plain("--select a.c --goal-column a.b", &several).words(), "1");
    let dotted = format!("{{\"a\":{{\"b\":\"{ONE}\"}},\"a.b\":\"{HARD}\"}}");
    assert_eq!(plain("--select a.b", dotted).words(), "19");
    let with_goal = format!("{{\"task\":{{\"start\":\"{TWO}\",\"goal\":\"{ONE}\"}}}}");
    assert_eq!(plain("", with_goal).words(), "1");
    let outermost = format!("{{\"x\":\"{TWO}\",\"seen\":{{\"board\":\"{HARD}\"}}}}");
    assert_eq!(plain("", outermost).words(), "2");
}

#[test]
fn other_ordinary_files() {
    let [one, two] = [ONE, TWO].map(|board| board.replace(' ', ","));
    let cell_names = (1..=9).map(|cell| format!("V{cell}")).collect::<Vec<_>>().join(" ");
    let quoted_names = format!("\"{}\"", cell_names.replace(' ', "\" \""));
    let columns: Vec<String> = (ONE.split(' ').zip(TWO.split(' ')).enumerate())
        .map(|(cell, (one, two))| format!("\"{cell}\":{{\"0\":{one},\"1\":{two}}}"))
        .collect();
    let bodies = [
        format!("3 3 2\n{ONE}\n{TWO}\n"),
        format!("3 3 2\n{}{}", grid(ONE), grid(TWO)),
        "2 3 2\n1 2 3 4 0 5\n1 2 3 0 4 5\n".to_owned(),
        "3 2 2\n\n1 2\n3 4\n0 5\n\n1 2\n0 4\n3 5\n".to_owned(),
        "3 2\n1 2\n3 4\n0 5\n\n3 2\n1 2\n0 4\n3 5\n".to_owned(),
        "1_2_3_4_5_6_7_0_8\n123_456_078\n".to_owned(),
        "1_2_3_4_5_6_7___8\n123456_78\n".to_owned(),
        format!("id,board\n1,{ONE}\n2,{TWO}\n"),
        format!("[[{one}],\n [{two}]]\n"),
        format!("{{\"board\":[{one}]}}\n{{\"board\":[{two}]}}\n"),
        format!("[\n {{\"board\":[{one}]}},\n {{\"board\":[{two}]}}\n]\n"),
        format!("\"board\" \"note\"\n\"1\" \"{ONE}\" \"a \\\"b\\\" c\"\n\"2\" \"{TWO}\" NA\n"),
        format!("\"x\"\n\"1\" \"{ONE}\"\n\"2\" \"{TWO}\"\n"),
        format!("\"level\"\t\"tiles\"\n\"7\"\t4\t\"{ONE}\"\n\"9\"\t5\t\"{TWO}\"\n"),
        format!("{quoted_names}\n\"1\" {ONE}\n\"2\" {TWO}\n"),
        format!("{cell_names}\n1 {ONE}\n2 {TWO}\n"),
        format!("{quoted_names}\n{ONE}\n{TWO}\n"),
        "1 2 0 3/\n1 0 2 3/\n".to_owned(),
        "1/2/0/3\n1/0/2/3\n".to_owned(),
    ];
    for body in &bodies {
        assert_eq!(plain("", body).words(), "1 2", "{body}");
        assert_eq!(plain("", format!("```text\n{body}```\n")).words(), "1 2", "fenced {body}");
    }
    for frame in [
        format!("{{\"id\":{{\"0\":7,\"1\":8}},\"board\":{{\"0\":\"{ONE}\",\"1\":\"{TWO}\"}}}}"),
        format!("{{\n \"tiles\":{{\n  \"5\":[\n{one}\n],\n  \"2\":[{two}]\n }}\n}}\n"),
        format!("{{\"0\":\"{ONE}\",\"1\":\"{TWO}\"}}"),
        format!("{{\"0\":{{\"board\":\"{ONE}\"}},\"1\":{{\"board\":\"{TWO}\"}}}}"),
        format!("{{{}}}", columns.join(",")),
    ] {
        assert_eq!(plain("", &frame).words(), "1 2", "{frame}");
    }
    let cells: Vec<String> = (0..60_000).map(|row| format!("\"{row}\":\"{TWO}\"")).collect();
    let long_frame = format!("{{\"board\":{{{}}}}}", cells.join(","));
    assert_eq!(plain("", long_frame).ok(), "2\n".repeat(cells.len()));
    plain("", format!("3 3 5\n{ONE}\n{TWO}\n")).fails("the count line says 5");
    plain("", "2/3/4/1/5/0/7/6/8").fails("--size 3x3");
}

#[test]
fn a_json_object_around_a_list_of_boards_gives_a_row_for_each() {
    let [one, two] = [ONE, TWO].map(|board| format!("[{}]", board.replace(' ', ",")));
    for object in [
        format!(r#"{{"puzzles":[{one},{two}]}}"#),
        format!(r#"{{"puzzle":"8-puzzle","count":2,"data":["{ONE}","{TWO}"]}}"#),
        format!(r#"{{"cases":[{{"id":1,"board":{one}}},{{"board":{two}}}],"id":"set"}}"#),
        format!(r#"{{"id":[7,8],"board":["{ONE}","{TWO}"],"tags":[]}}"#),
        format!(r#"{{"goal":[1,2,3,4,5,6,7,8,0],"puzzles":[{one},{two}]}}"#),
        r#"{"grids":[[[1,2,3],[4,5,6],[7,0,8]],[[1,2,3],[4,5,6],[0,7,8]]]}"#.to_owned(),
    ] {
        let pretty = format!("{:#}\n", object.parse::<serde_json::Value>().unwrap());
        let fenced = format!("# Made by a script\n```json\n{pretty}```\n");
        for text in [&object, &pretty, &fenced, &object.replace('"', "'")] {
            assert_eq!(plain("", text).words(), "1 2", "{text}");
        }
    }
    let columns = format!(r#"{{"set":"a","id":[7,8],"board":["{ONE}","{TWO}"]}}"#);
    assert_eq!(
        pipe("solve", columns).ok(),
        format!("set,id,board,moves\na,7,{ONE},1\na,8,{TWO},2\n")
    );

    // The goal and the ids have as many cells as there are boards.
    let nine = [&two[..]; 9].join(",");
    let with_goal = format!(r#"{{"id":[0,1,2,3,4,5,6,7,8],"goal":{one},"boards":[{nine}]}}"#);
    assert_eq!(plain("", with_goal).ok(), "1\n".repeat(9));
    let ids: Vec<String> = (0..60_000).map(|id| id.to_string()).collect();
    let long =
        format!(r#"{{"id":[{}],"board":[{}]}}"#, ids.join(","), vec![&two[..]; 60_000].join(","));
    assert_eq!(plain("", &long).ok(), "2\n".repeat(ids.len()));
    assert_eq!(plain("", &long[..long.len() - 30]).code, Some(2));
    plain("", format!(r#"{{"puzzles":[{one},[1,1,3,4,5,6,7,0,8]]}}"#)).fails("tile 1 is repeated");
}

#[test]
fn a_json_object_with_several_places_for_boards_is_not_guessed_at() {
    let sets = format!(r#"{{"easy":["{ONE}","{TWO}"],"hard":[{{"board":"{HARD}"}}]}}"#);
    plain("", &sets).fails("column \"easy\" and in column \"hard\"; pass --select");
    assert_eq!(plain("--select easy", &sets).words(), "1 2");
    assert_eq!(plain("--select hard", &sets).words(), "19");
    let pairs = format!(r#"{{"a":["{ONE}","{TWO}"],"b":["{ONE}","{ONE}"]}}"#);
    assert_eq!(plain("--select a --goal-column b", pairs).words(), "0 1");

    let with_path = |board| format!(r#"{{"board":"{board}","path":["{TWO}","{ONE}"]}}"#);
    assert_eq!(plain("", with_path(TWO)).words(), "2");
    assert_eq!(plain("--select path", with_path(TWO)).words(), "2 1");
    plain("", with_path("1 1 3 4 5 6 0 7 8")).fails("tile 1 is repeated");
    plain("", format!("{{\n \"a\": \"{ONE}\",\n \"b\": \"{TWO}\"\n}}")).fails("pass --select");
    plain("", "{\n \"a\": \"none\",\n \"b\": 3\n}").fails("no field holds a board");
}

#[test]
fn text_after_the_boards_names_the_flag_that_passes_it() {
    for boards in [
        format!("{ONE}\n{TWO}\n"),
        format!("{}\n{}\n", grid(ONE), grid(TWO)),
        format!("{}{}", grid(ONE), grid(TWO)),
        format!("id,board\n1,{ONE}\n2,{TWO}\n"),
        format!("{{\"board\":\"{ONE}\"}}\n{{\"board\":\"{TWO}\"}}\n"),
    ] {
        let input = boards + "Made on 3 May, with seed 4\n";
        plain("", &input).fails("--keep-going");
        assert_eq!(plain("--keep-going", &input).exits(1).stdout, "1\n2\n?\n", "{input}");
    }
    assert!(!plain("", format!("{ONE}\n1 2 3 4 5 6 7 7 0\n")).exits(2).stderr.contains("--keep"));
}
