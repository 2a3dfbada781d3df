//! What is a claim and what is not, one wording at a time.

use crate::check::{BOARDS, check, verdicts};
use crate::support::pipe;

/// It takes 2 moves: `rr`.
const EASY: &str = "123456078\n";

#[track_caller]
fn assert_verdict(board: &str, answers: &[&str], verdict: &str) {
    for answer in answers {
        assert_eq!(verdicts(&check(board, answer, "--all")), [verdict], "{answer:?}");
    }
}

#[test]
fn claims_in_words() {
    let right = [
        "Found a solution of length 2 after 481 expansions",
        "depth=2 nodes=7 time=0.01",
        "pathCost: 2\nmax_search_depth: 14",
        "The answer is **2**.",
        "Move: right\nMove: right",
        "Path: R R.",
        "Moves (2): r r",
        "```\nright, right\n```",
        "$\\boxed{\\text{RR}}$",
        "123456780 -> 123456708 -> 123456078",
        "1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0\n",
        "Start: 123456078\nGoal: 123456780\n2 moves",
    ];
    assert_verdict(EASY, &right, "ok");
}

#[test]
fn statistics_and_errors_are_no_claims() {
    assert_verdict(
        EASY,
        &["nodes_expanded: 2", "max_search_depth: 2", "time 2", "Step 2:"],
        "malformed",
    );
    let denials = [
        "RuntimeError: impossible state",
        "This board is not unsolvable",
        "No solution within the limit",
    ];
    assert_verdict("213456780\n", &denials, "malformed");
}

#[test]
fn every_claim_about_a_board_must_be_right() {
    assert_verdict(
        EASY,
        &["2 or 4 moves", "4 moves\n2 moves", "rr\ncost: 3", "rr\nunsolvable"],
        "wrong",
    );
    assert_verdict(EASY, &["123456078 -> 123456708 -> 123406758 -> 123456780"], "illegal");
    assert_verdict(EASY, &["123456078 -> 123456708 -> 123456780 -> 123450786"], "unfinished");
    assert_verdict(EASY, &["Moves (2): ll\n2"], "illegal");
    assert_verdict(EASY, &["Moves (3): rr"], "wrong");
    let beside_depth = r#"{"board": "123456078", "depth": 2, "response": "\\boxed{uu}"}"#;
    pipe("check", beside_depth).exits(1).says("0 of 1 ok");
}

#[test]
fn labels_place_their_answers() {
    let run = check(BOARDS, "Test 4: d\nTest 1: rr\nTest 3:\n", "--all");
    assert_eq!(verdicts(&run), ["ok", "missing", "ok", "ok"]);
}

#[test]
fn skipped_text_is_counted_in_one_note() {
    check(BOARDS, "2\nhello\n-1\n0\n1\nbye\n", "")
        .exits(0)
        .says("skipped 2 lines of other text; the first is line 2");
    check(BOARDS, "Results\nmoves,nodes\n2,9\n-1,0\nhello\n0,1\n1,4\n", "")
        .exits(0)
        .says("skipped 2 lines of other text; the first is line 1");
}

#[test]
fn a_sentence_above_grids_is_no_header() {
    let printed = "Uniform Cost Search\n1 2 3\n4 5 6\n0 7 8\n\nExpanding this node now\nand then one more\nSolved in 2 moves\n";
    check(EASY, printed, "").exits(0);
}

#[test]
fn where_the_grammar_cannot_tell_it_names_the_flags() {
    check(BOARDS, "2 17\n-1 5\n0 1\n1 4\n", "").fails("--answer-column or --extract");
    check(BOARDS, "x=2\nx=-1\nx=0\nx=1\n", "").exits(1).says("--answer-column or --extract");
}

#[test]
fn one_bad_cell_costs_one_point() {
    let long = "z".repeat(70_000);
    for bad in ["#N/A", "\"", "\0\0", &long] {
        for place in 0..4 {
            let mut cells = ["2", "-1", "0", "1"];
            cells[place] = bad;
            let rows: String = cells.iter().map(|cell| format!("me,{cell}\n")).collect();
            let mut expected = ["ok"; 4];
            expected[place] = "malformed";
            let run = check(BOARDS, &format!("author,moves\n{rows}"), "--all");
            assert_eq!(verdicts(&run), expected, "{bad:.9} in row {place}");
        }
    }
}

#[test]
fn a_lost_row_costs_its_own_copy_of_a_board() {
    let boards = "123456078\n123450786\n213456780\n123456078\n";
    let run = check(boards, "board,moves\n123450786,1\n213456780,-1\n123456078,2\n", "--all");
    assert_eq!(verdicts(&run), ["missing", "ok", "ok", "ok"]);
}

#[test]
fn a_path_is_read_to_its_end() {
    let spoiled = [
        "['Right', None, 'Right']",
        "Path: right, right, oops",
        "right -> ? -> right",
        "Path: R R X",
        "Moves: 2\nPath: [R, 7, R]",
    ];
    assert_verdict(EASY, &spoiled, "malformed");
    let framed = ["[None, 'Right', 'Right']", "start -> right -> right -> goal", "→ →"];
    assert_verdict(EASY, &framed, "ok");
}

#[test]
fn more_boards_than_an_echo_are_a_run() {
    let goals = "1 2 3\n4 5 6\n7 8 0\n\n".repeat(3);
    assert_verdict(EASY, &[&format!("Moves: 2\n{goals}")], "illegal");
    let broken = "123\n456\n078\n\n123\n456\n778\n\n123\n456\n780\n\nMoves: 2";
    assert_verdict(EASY, &[broken], "illegal");
}

#[test]
fn only_a_plain_statement_is_a_claim() {
    let unplain = [
        "Gave up at depth 2",
        "Search aborted after 2 steps",
        "If I am right it takes 2 moves",
        "It does not take 2 moves",
        "TODO: 2 moves",
        "At least 2 moves",
    ];
    assert_verdict(EASY, &unplain, "malformed");
    assert_verdict(EASY, &["Solved in 1,002 moves", "expected 2, got 4"], "wrong");
    let unsolvable = ["It cannot be solved.", "Goal not reachable", "solvable = no"];
    assert_verdict("213456780\n", &unsolvable, "ok");
    assert_verdict("213456780\n", &["unsolvable: false", "Solvable: True"], "wrong");
    assert_verdict("123456780\n", &["The puzzle is already solved!"], "ok");
}

#[test]
fn a_submission_with_no_claim_earns_nothing() {
    assert_eq!(
        verdicts(&check(BOARDS, "\n\n\n\n", "--all")).iter().position(|it| it == "ok"),
        None
    );
    check("123456780\n123456780\n", "\n\n", "").exits(0);
}

#[test]
fn a_reply_is_its_last_marked_answer() {
    let verdict = |reply: &str| {
        let row = serde_json::json!({"board": "123456078", "model_reply": reply});
        verdicts(&pipe("check --all", row.to_string())).remove(0)
    };
    for right in [
        "<think>Maybe <answer>uu</answer>, 5 moves.</think>\nrr",
        "Answer: uu\nWait.\n**Final answer:** right, right",
        "That would take 4 moves.\n#### 2",
        "I tried 5 moves.\n```\n- right\n- right\n```\nThe end:\n```\n1 2 3\n4 5 6\n7 8 0\n```",
        "\\boxed{4} or rather \\boxed{2}",
    ] {
        assert_eq!(verdict(right), "ok", "{right}");
    }
    assert_eq!(verdict("<think>So <answer>rr</answer> and"), "malformed");
    assert_eq!(verdict("<answer>rr</answer>\nAnswer: 4"), "wrong");
}
