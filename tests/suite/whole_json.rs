//! JSON files that are one value, with all the rows inside.

use serde_json::{Map, Value, json};

use crate::support::{oracle_3x3, pipe, random_board, seeded};

/// A data frame in each of the ways that pandas writes one.
fn orientations(
    columns: &[String],
    index: &[Value],
    data: &[Vec<Value>],
) -> Vec<(&'static str, String)> {
    let object = |members: Vec<(String, String)>| {
        let members: Vec<String> =
            members.iter().map(|(key, value)| format!("{}:{value}", json!(key))).collect();
        format!("{{{}}}", members.join(","))
    };
    let labels: Vec<String> =
        index.iter().map(|it| it.as_str().map_or(it.to_string(), str::to_owned)).collect();
    let record = |row: &Vec<Value>| {
        object(columns.iter().cloned().zip(row.iter().map(Value::to_string)).collect())
    };
    let column = |at: usize| {
        object(labels.iter().cloned().zip(data.iter().map(|row| row[at].to_string())).collect())
    };
    let records = format!("[{}]", data.iter().map(record).collect::<Vec<_>>().join(","));
    let fields: Vec<Value> =
        columns.iter().map(|name| json!({"name": name, "type": "string"})).collect();
    let schema = json!({"fields": fields, "pandas_version": "1.4.0"});
    vec![
        (
            "split",
            format!(
                r#"{{"columns":{},"index":{},"data":{}}}"#,
                json!(columns),
                json!(index),
                json!(data)
            ),
        ),
        ("index", object(labels.iter().cloned().zip(data.iter().map(record)).collect())),
        ("columns", object(columns.iter().cloned().zip((0..columns.len()).map(column)).collect())),
        ("values", json!(data).to_string()),
        ("table", format!(r#"{{"schema":{schema},"data":{records}}}"#)),
        ("records", records),
    ]
}

#[test]
fn every_orientation_of_a_data_frame_gives_its_rows() {
    let cells = |board: &str| board.bytes().map(|digit| json!(digit - b'0')).collect::<Vec<_>>();
    let spaced = |board: &str| {
        json!(cells(board).iter().map(Value::to_string).collect::<Vec<_>>().join(" "))
    };
    type Fields<'a> = &'a dyn Fn(usize, &str) -> Vec<Value>;
    let frames: [(&str, Fields<'_>); 5] = [
        ("id board", &|row, board| vec![json!(row), spaced(board)]),
        ("board", &|_, board| vec![spaced(board)]),
        ("state note", &|_, board| vec![json!(cells(board)), json!("easy")]),
        ("c0 c1 c2 c3 c4 c5 c6 c7 c8", &|_, board| cells(board)),
        ("0 1 2 3 4 5 6 7 8", &|_, board| cells(board)),
    ];
    let (mut random, mut failures) = (seeded(2), Vec::new());
    for len in [2, 9, 100, 4096] {
        let boards: Vec<String> = (0..len).map(|_| random_board(&mut random, 9)).collect();
        let expected: String =
            boards.iter().map(|board| format!("{}\n", oracle_3x3().moves(board))).collect();
        for ((names, fields), has_text_index) in
            frames.iter().flat_map(|frame| [(frame, false), (frame, true)])
        {
            let columns: Vec<String> = names.split(' ').map(str::to_owned).collect();
            let label =
                |row: usize| if has_text_index { json!(format!("r{row}")) } else { json!(row) };
            let index: Vec<Value> = (0..len).map(label).collect();
            let data: Vec<Vec<Value>> = (0..len).map(|row| fields(row, &boards[row])).collect();
            for (orient, text) in orientations(&columns, &index, &data) {
                let run = pipe("solve --to plain", text);
                if run.stdout != expected {
                    failures.push(format!(
                        "{orient}, {len} of {names}, {has_text_index}: {:.150}",
                        run.stderr
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_list_of_boards_wins_over_what_merely_looks_like_one() {
    let list = json!(["123456078", "123450786"]);
    for lone in [json!([0, 1, 2, 3, 4, 5, 6, 7, 8]), json!("234150768")] {
        for name in ["boards", "puzzles", "data"] {
            let text = json!({"alphabet": lone, name: list}).to_string();
            assert_eq!(pipe("solve --to plain", text).words(), "2 1");
        }
    }
    let text = json!({"board": "234150768", "neighbours": list}).to_string();
    assert_eq!(pipe("solve --to plain", &text).says("--select \"neighbours\"").words(), "19");
    assert_eq!(pipe("solve --to plain --select neighbours", &text).words(), "2 1");
    let levels = json!({"easy": [[1, 2, 3, 4, 5, 6, 0, 7, 8]], "hard": list});
    pipe("solve", levels.to_string()).fails("--select");
}

#[test]
fn three_named_boards_are_a_row_each() {
    let named = |names: [&str; 3], last: &str| {
        let boards = ["123456078", "123450786", last].map(Value::from);
        Value::Object(names.map(str::to_owned).into_iter().zip(boards).collect::<Map<_, _>>())
            .to_string()
    };
    assert_eq!(
        pipe("solve -q", named(["a", "b", "c"], "234150768")).ok(),
        "name,board,moves\na,123456078,2\nb,123450786,1\nc,234150768,19\n"
    );
    assert_eq!(
        pipe("solve --to plain", named(["board1", "board2", "board3"], "234150768")).words(),
        "2 1 19"
    );
    pipe("solve", named(["a", "b", "c"], "234150788")).fails("tile 8 is repeated");
    assert_eq!(pipe("solve --to plain", named(["start", "u", "v"], "234150768")).words(), "2");
}
