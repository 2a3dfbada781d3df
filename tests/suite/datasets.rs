//! Splits, steps and a model's many attempts, held to the oracle.

use std::collections::{BTreeMap, HashSet};

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::oracle::step;
use crate::support::{Folder, oracle_3x3, pipe, random_board, seeded, table};

const GOAL: &str = "123456780";

fn boards_of(words: &str) -> Vec<String> {
    Vec::from_iter(pipe(words, "").ok().lines().map(|line| line.replace(' ', "")))
}

#[test]
fn each_depth_of_a_list_gets_its_number_of_boards() {
    let boards =
        boards_of("generate --seed 1 --depth 20..21,5,10,5 --per-depth 12 --unique --to lines");
    let depths = Vec::from_iter(boards.iter().map(|board| oracle_3x3().moves(board)));
    assert_eq!(depths, [[5; 12], [10; 12], [20; 12], [21; 12]].concat());
    assert_eq!(HashSet::<&String>::from_iter(&boards).len(), 48);

    let boards =
        boards_of("generate --seed 1 --depth 3,9 --per-depth 6 --unsolvable-share 0.25 --to lines");
    assert_eq!(boards.iter().filter(|board| oracle_3x3().moves(board) < 0).count(), 4);
    assert_eq!(boards.len(), 16);
    pipe("generate --seed 1 --depth 5,20 --per-depth 21 --unique", "")
        .fails("depth 5: there are 20");
    pipe("generate --seed 1 --depth 5,40 --per-depth 1", "").fails("none takes more than 31");
}

#[test]
fn no_excluded_board_comes_up_and_all_the_others_can() {
    let folder = Folder::new();
    for (flags, boards) in
        [("--depth 8", 116), ("--size 4x4 --depth 5", 54), ("--size 2x2", 12), ("--size 1x5", 5)]
    {
        let generate = |more: &str| folder.run(&format!("generate {flags} {more}"));
        generate("-c 2 --seed 1 --unique -o a.csv").ok();
        generate("-c 2 --seed 1 --unique --exclude a.csv -o b.jsonl.gz").ok();
        let rest = "--seed 2 --unique --exclude a.csv --exclude b.jsonl.gz -c";
        generate(&format!("{rest} {} -o c.csv", boards - 4)).ok();
        let stats = table(&folder.run("stats a.csv b.jsonl.gz c.csv").ok());
        assert!(stats[1..].iter().all(|row| row[3..5] == ["0", "0"]), "{flags}: {stats:?}");
        generate(&format!("{rest} {}", boards - 3)).fails(&format!("{} besides", boards - 4));
    }
    let all = folder.run("generate --all --size 1x5 --exclude c.csv --to lines").ok();
    assert_eq!(all.lines().count(), 4);
    folder.write("goal", "12345678x\n");
    folder.run("generate --seed 1 --walk 0 --exclude goal").fails("not excluded");
    folder.write("bad", "123456780\n123456788\n");
    folder.run("generate --seed 1 --exclude bad").fails("bad:2").says("takes no flags");
    folder.write("empty", "");
    for (flags, file) in [("--size 4x4 --walk 2", "goal"), ("--exclude goal", "empty")] {
        let run = folder.run(&format!("generate --seed 1 {flags} --exclude {file}")).exits(0);
        assert_eq!(run.says(&format!("{file}: there are no")).stderr.lines().count(), 1);
    }
}

#[test]
fn walks_end_at_just_the_boards_that_never_turning_back_reaches() {
    let mut ends = HashSet::from([(GOAL.to_owned(), String::new())]);
    for moves in 0..9 {
        let csv =
            pipe(&format!("generate --seed 1 -c 4000 --walk {moves} --style digits"), "").ok();
        let rows = &table(&csv)[1..];
        assert!(rows.iter().all(|row| row[2] == oracle_3x3().moves(&row[1]).to_string()));
        let found: HashSet<&String> = rows.iter().map(|row| &row[1]).collect();
        assert_eq!(found, ends.iter().map(|(board, _)| board).collect(), "{moves}");
        let onwards = |(board, before): &(String, String)| {
            let next = "dlru".chars().filter_map(|letter| step(board, 3, letter));
            Vec::from_iter(next.filter(|next| next != before).map(|next| (next, board.clone())))
        };
        ends = ends.iter().flat_map(onwards).collect();
    }
    assert_eq!(boards_of("generate --seed 1 --size 16x16 --walk 900..999 --to lines").len(), 10);
    assert_eq!(boards_of("generate --seed 1 -c 1 --size 1x4 --walk 9 --to lines"), ["0123/"]);
}

#[test]
fn a_column_of_boards_in_any_style_is_read_back() {
    let expected = pipe("generate --seed 1 --to plain", "").ok();
    for style in ["spaced", "digits", "commas", "list", "grid"] {
        for format in ["csv", "jsonl"] {
            let rows = pipe(&format!("generate --seed 1 --style {style} --to {format}"), "").ok();
            assert_eq!(pipe("solve --to plain", rows).ok(), expected, "{style} {format}");
        }
    }
    let row = pipe("generate --seed 1 -c 1 --depth 0 --style list --to jsonl", "").ok();
    assert!(row.contains(r#""board":[1, 2, 3, 4, 5, 6, 7, 8, 0]"#), "{row}");
}

#[test]
fn steps_are_the_oracles_path_board_by_board() {
    let mut random = seeded(1);
    let mut boards = Vec::from_iter((0..3000).map(|_| random_board(&mut random, 9)));
    boards.push(GOAL.to_owned());
    let mut expected = String::from("board,moves,step,state,remaining,move\n");
    for board in &boards {
        let Ok(moves) = usize::try_from(oracle_3x3().moves(board)) else {
            expected += &format!("{board},-1,,,,\n");
            continue;
        };
        let (path, mut state) = (oracle_3x3().path(board), board.clone());
        for made in 0..=moves {
            let spaced = Vec::from_iter(state.chars().map(String::from)).join(" ");
            let next = path.get(made..=made).unwrap_or("");
            expected += &format!("{board},{moves},{made},{spaced},{},{next}\n", moves - made);
            state = next.chars().fold(state, |state, letter| step(&state, 3, letter).unwrap());
        }
    }
    crate::support::assert_same_lines(
        &pipe("solve --steps", boards.join("\n")).ok(),
        &expected,
        "",
    );

    let run = pipe("solve --steps --keep-going --notation number --to jsonl", "123/405\noops\n");
    let rows = Vec::from_iter(run.stdout.lines());
    assert!(rows[0].ends_with(r#""step":0,"state":"1 2 3/4 0 5","remaining":1,"move":"5"}"#));
    assert!(rows[2].ends_with(r#""step":null,"state":null,"remaining":null,"move":null}"#));
    pipe("solve --steps --to plain", GOAL).fails("--to csv");
}

/// One reply of one model to one task, with what the oracle makes of it.
struct Sample {
    task: usize,
    model: &'static str,
    reply: String,
    gap: Option<i32>,
}

fn tasks_and_samples() -> (Vec<String>, Vec<Sample>) {
    let mut random = seeded(2);
    let mut boards = boards_of("generate --seed 2 -c 90 --depth 2..12 --to lines");
    // Two tasks with one board are still two.
    boards[1] = boards[0].clone();
    let mut samples = Vec::new();
    for (task, board) in boards.iter().enumerate() {
        for model in ["m10", "m9"] {
            for _ in 0..random.random_range(1..5) {
                let path = oracle_3x3().path(board);
                let kinds =
                    [(path.clone(), Some(0)), (path.clone() + "ud", Some(2)), (path + "d", None)];
                let (path, gap) = kinds.choose(&mut random).unwrap().clone();
                samples.push(Sample {
                    task,
                    model,
                    reply: format!("So: <answer>{path}</answer>"),
                    gap,
                });
            }
        }
    }
    (boards, samples)
}

fn groups_by_oracle(boards: &[String], samples: &[Sample]) -> String {
    let mut groups: BTreeMap<_, Vec<&Sample>> = BTreeMap::new();
    for sample in samples {
        let moves = oracle_3x3().moves(&boards[sample.task]);
        groups.entry((sample.model.len(), sample.model, moves)).or_default().push(sample);
    }
    let mut report = String::from("model,moves,answers,ok,solved,mean_gap,boards,any_ok\n");
    for ((_, model, moves), group) in groups {
        let gaps = Vec::from_iter(group.iter().filter_map(|sample| sample.gap));
        let mean = f64::from(gaps.iter().sum::<i32>()) / gaps.len() as f64;
        let mean = if gaps.is_empty() { String::new() } else { format!("{mean:.2}") };
        let right = Vec::from_iter(group.iter().filter(|it| it.gap == Some(0)).map(|it| it.task));
        let tasks = HashSet::<usize>::from_iter(group.iter().map(|it| it.task)).len();
        let (ok, any_ok) = (right.len(), HashSet::<usize>::from_iter(right).len());
        report += &format!(
            "{model},{moves},{},{ok},{},{mean},{tasks},{any_ok}\n",
            group.len(),
            gaps.len()
        );
    }
    report
}

#[test]
fn groups_of_attempts_have_the_oracles_figures_in_every_layout() {
    let (boards, mut samples) = tasks_and_samples();
    let expected = groups_by_oracle(&boards, &samples);
    let folder = Folder::new();
    let tasks = boards.iter().enumerate().map(|(task, board)| format!("t{task},{board}\n"));
    folder.write("tasks.csv", format!("id,board\n{}", String::from_iter(tasks)));
    let lists = samples.chunk_by(|a, b| (a.task, a.model) == (b.task, b.model)).map(|list| {
        let (Sample { task, model, .. }, replies) = (&list[0], list.iter().map(|it| &it.reply));
        let (board, replies) = (&boards[*task], Vec::from_iter(replies));
        format!(r#"{{"id":"t{task}","board":"{board}","model":"{model}","response":{replies:?}}}"#)
            + "\n"
    });
    folder.write("lists.jsonl", String::from_iter(lists));
    samples.shuffle(&mut seeded(3));
    let write = |name: &str, header: &str, row: &dyn Fn(&Sample) -> String| {
        folder.write(
            name,
            header.to_owned() + &String::from_iter(samples.iter().map(|it| row(it) + "\n")),
        );
    };
    write("rows.csv", "id,model,response\n", &|it| {
        format!("t{},{},{}", it.task, it.model, it.reply)
    });
    write("own.csv", "id,board,model,response\n", &|it| {
        format!("t{},{},{},{}", it.task, boards[it.task], it.model, it.reply)
    });
    write("batch.jsonl", "", &|Sample { task, model, reply, .. }| {
        format!(
            r#"{{"custom_id":"t{task}","model":"{model}","body":{{"choices":[{{"text":"{reply}"}}]}}}}"#
        )
    });
    for files in [
        "tasks.csv rows.csv",
        "tasks.csv rows.csv --key id",
        "own.csv",
        "own.csv --key id",
        "lists.jsonl",
        "tasks.csv batch.jsonl --answer-column body.choices.0.text",
    ] {
        let run = folder.run(&format!("check {files} --attempts --by model,moves")).exits(1);
        assert_eq!(run.stdout, expected, "{files}");
    }
    folder
        .run("check tasks.csv batch.jsonl --answer-column body.choices.1.text")
        .fails("a value at");
}

#[test]
fn each_attempt_has_its_row_and_a_list_of_moves_is_one() {
    let folder = Folder::new();
    folder.write("tasks.csv", "id,board\na,123456078\nb,123456708\nc,123456780\n").write(
        "replies.jsonl",
        r#"{"id": "b", "response": ["right"]}
           {"id": "a", "response": ["right", "right"]}
           {"id": "z", "response": "rr"}
           {"id": "a", "response": ["rrd", null, ["r", "r"], "2 moves"]}"#,
    );
    let run = folder.run("check tasks.csv replies.jsonl --attempts --all --with legal_steps,end");
    let rows = table(&run.stdout);
    let rows = Vec::from_iter(
        rows.iter().map(|row| [&row[..1], &row[4..5], &row[6..]].concat().join(",")),
    );
    let goal = "1 2 3 4 5 6 7 8 0";
    let expected = format!(
        "row,verdict,id,legal_steps,end,attempt 1,ok,a,2,{goal},1 1,illegal,a,2,{goal},2 1,missing,a,,,3 \
         1,ok,a,2,{goal},4 1,ok,a,,,5 2,ok,b,1,{goal},1 3,missing,c,,, 8,extra,z,,,"
    );
    assert_eq!(rows.join(" "), expected);
    run.says("4 of 8 ok");
}

#[test]
fn without_attempts_each_row_of_a_group_is_a_board() {
    let rows =
        "board,t,answer\n123456078,0.7,2\n123456078,0.25,4\n123456078,0.7,2\n213456780,1,-1\n";
    assert_eq!(
        pipe("check --by t", rows).exits(1).stdout,
        "t,answers,ok,solved,mean_gap,boards,any_ok\n0.25,1,0,0,2.00,1,0\n0.7,2,2,2,0.00,2,2\n1,1,1,1,,1,1\n"
    );
    pipe("check --by model", rows).fails("no column");
}

#[test]
fn attempts_are_grouped_alike_with_any_delimiter() {
    let folder = Folder::new();
    folder.write("tasks", "id,board\n1,123456078\n2,123456708\n");
    for name in ["reply", "response"] {
        let rows = format!("id,model,{name}\n1,a,rr\n1,b,ur\n2, a ,r\n2,b,r\n");
        for delimiter in [",", ", ", ";", "\t", "|"] {
            folder.write("replies", rows.replace(',', delimiter));
            assert_eq!(
                folder.run("check tasks replies --key id --attempts --by model").exits(1).stdout,
                "model,answers,ok,solved,mean_gap,boards,any_ok\na,2,2,2,0.00,2,2\nb,2,1,1,0.00,2,1\n",
                "{name}, {delimiter:?}"
            );
        }
    }
}
