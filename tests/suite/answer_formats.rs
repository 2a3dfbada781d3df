//! Declaring a format of answers, and seeing how a file was read.

use crate::check::{BOARDS, check, verdicts};
use crate::support::{Folder, Run, table};

const RUN: &str = "3\n1 2 3\n4 5 0\n7 8 6\n\n3\n1 2 3\n4 5 6\n7 8 0\n";

fn column(run: &Run, name: &str) -> Vec<String> {
    let rows = table(&run.stdout);
    let column = rows[0].iter().position(|own| own == name).unwrap();
    rows[1..].iter().map(|row| row[column].clone()).collect()
}

#[test]
fn ignored_lines_are_dropped_and_keep_their_numbers() {
    let answers = "trace: 9 moves\n2\n-1\nDEBUG rr\n0\n3\n";
    check(BOARDS, answers, "").exits(1);
    let run = check(BOARDS, answers, "--strict --ignore ^trace --ignore ^DEBUG --all --with line");
    assert_eq!(verdicts(&run), ["ok", "ok", "ok", "wrong"]);
    assert_eq!(column(&run, "line"), ["2", "3", "5", "6"]);
}

#[test]
fn a_strict_reader_takes_runs_only_when_allowed() {
    for answer in [RUN.to_owned(), format!("Moves = 1\n{RUN}"), format!("{RUN}1\n")] {
        check("123450786\n", &answer, "--strict").exits(1);
        check("123450786\n", &answer, "--strict --allow-runs").exits(0);
        check("123450786\n", &format!("{answer}Bye\n"), "--strict --allow-runs").exits(1);
    }
    check("123450786\n", &format!("Moves = 2\n{RUN}"), "--strict --allow-runs").exits(1);
    check("123450786\n", RUN, "--allow-runs").fails("--strict");
}

#[test]
fn named_groups_place_an_answer_and_must_all_be_right() {
    let flags = r"--all --extract 'job (?P<id>\d+) (?:n(?P<count>\d+) p(?P<path>\w*)|(?P<unsolvable>never))'";
    let run = check(BOARDS, "job 4 n1 pd\njob 2 never\nnoise 7\njob 3 n0 p\njob 1 n2 prr\n", flags);
    assert_eq!(verdicts(&run), ["ok"; 4]);
    let run = check(BOARDS, "job 4 n3 pd\njob 3 never\njob 1 n2 pru\njob 9 never\n", flags);
    assert_eq!(verdicts(&run), ["unfinished", "missing", "wrong", "wrong", "extra"]);
}

#[test]
fn a_match_in_which_no_group_took_part_is_read_whole() {
    let flags = r"--extract 'n=(\d+)|unsolvable'";
    check(BOARDS, "n=2 t=5\nunsolvable t=1\nn=0 t=0\nn=1 t=1\n", flags).exits(0);
}

#[test]
fn explain_lists_each_wording_once_and_judges_nothing() {
    let answers = "v2\nCase 1: ll\nNodes: 1,200\nCase 2: no solution\nNodes: 7\nCase 3: 9 moves\nlog\nCase 4: uu\n";
    assert_eq!(
        check(BOARDS, answers, "--explain --ignore ^log").ok(),
        "wording,times,first,read_as\n\
         Case N: PATH,2,answers:2,label+path\n\
         Nodes: N,2,answers:3,skipped\n\
         vN,1,answers:1,skipped\n\
         Case N: no solution,1,answers:4,label+unsolvable\n\
         Case N: N moves,1,answers:6,label+count\n\
         log,1,answers:7,ignored\n"
    );
}

#[test]
fn explain_covers_a_class_and_needs_no_search() {
    let hard: Vec<String> = (0..25).map(|cell| (cell * 7 % 25).to_string()).collect();
    let swapped = [&hard[..1], &hard[2..3], &hard[1..2], &hard[3..]].concat();
    let folder = Folder::new();
    folder.write("boards", format!("{}\n{}\n", hard.join(" "), swapped.join(" ")));
    folder.write("class/a", "Moves: 100\nMoves: 101\n").write("class/b", "Gave up\nMoves: 99\n");
    assert_eq!(
        folder.run("grade boards class --explain --time-limit 0").ok(),
        "wording,times,first,read_as\nMoves: N,3,class/a:1,count\nGave up,1,class/b:1,failure\n"
    );
}

#[test]
fn read_and_line_give_the_answer_as_it_was_understood() {
    let answers = format!("Hello\nPath: right, right\nNo solution\nSolved in 0 moves\n{RUN}");
    let run = check(BOARDS, &answers, "--all --with read,line").exits(0);
    assert_eq!(column(&run, "read"), ["rr", "-1", "0", "d"]);
    assert_eq!(column(&run, "line")[..3], ["2", "3", "4"]);
    let run = check("123450786\n", RUN, "--all --with read --notation tile").exits(0);
    assert_eq!(column(&run, "read"), ["u"]);
}

#[test]
fn notes_lead_to_the_flags() {
    let plain = check(BOARDS, "2\n-1\n0\nMoves: 1\n", "").exits(0);
    assert_eq!(plain.stderr, "4 of 4 ok\n");
    check(BOARDS, "2\n-1\n0\nIt took 1 move, 3 nodes\n", "")
        .exits(0)
        .says("1 ok answer rests on text that --strict would refuse; --explain");
    for unclear in ["no idea\n", "Path: rr\nCost: 5\n"] {
        check("123456078\n", unclear, "").exits(1).says("--explain").says("--ignore or --extract");
    }
}

#[test]
fn a_detail_gives_both_claims_with_their_lines() {
    let run = check("123456078\n", "Path: rr\n\nCost: 5\n", "").exits(1);
    let detail = &column(&run, "detail")[0];
    assert!(detail.ends_with("line 1 has a path of 2 moves, and line 3 says 5 moves"), "{detail}");
}

#[test]
fn a_late_label_counts_in_a_file_of_any_size() {
    for boards in [10, 100_000] {
        let cases: String = (1..=boards).map(|case| format!("Case #{case}: 2\n")).collect();
        let run = check(&"123456078\n".repeat(boards), &(cases + "Case #1: 99\n"), "").exits(1);
        assert_eq!((column(&run, "row"), verdicts(&run)), (vec!["1".into()], vec!["wrong".into()]));
    }
}

#[test]
fn answers_that_cannot_be_placed_ask_for_labels() {
    check(BOARDS, "2\n0\n1\n", "").exits(1).says("could not be placed").says("labels");
    let folder = Folder::new();
    let graded = folder.write("boards", BOARDS).write("a", "2\n0\n1\n").run("grade boards a");
    assert!(column(&graded, "note")[0].contains("need labels"), "{}", graded.stdout);
}

#[test]
fn answers_share_the_boards_blank() {
    check("1 2 3 4 5 e 7 8 6\n", "1 2 3\n4 5 e\n7 8 6\n\n1 2 3\n4 5 6\n7 8 e\n", "").exits(0);
}

#[test]
fn a_column_of_ids_may_have_a_prefix() {
    let boards = "id,board\nq1,123456078\nq2,123450786\n";
    check(boards, "custom_id,model_output\nq2,d\nq1,rr\n", "").exits(0).says("custom_id");
}
