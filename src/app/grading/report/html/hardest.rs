//! Pictures of the boards that most of a class failed.

use std::cmp::Reverse;

use crate::app::grading::judging::{Question, QuestionList};
use crate::app::grading::report::graded::{Graded, optimum};
use crate::puzzle::board::Board;

const SHOWN: usize = 8;

pub fn cards(class: &[Graded], questions: &QuestionList) -> String {
    let failures_on =
        |index: usize| class.iter().filter(|graded| graded.failure_at(index).is_some()).count();
    let mut failed: Vec<(usize, usize)> = (0..questions.len())
        .map(|index| (index, failures_on(index)))
        .filter(|&(_, failures)| failures > 0)
        .collect();
    if failed.is_empty() {
        return "<p>Nobody failed any board.</p>\n".to_owned();
    }
    failed.sort_by_key(|&(_, failures)| Reverse(failures));
    let mut cards = String::new();
    for &(index, failures) in failed.iter().take(SHOWN) {
        let Some(Question { case, .. }) = questions.get(index) else { continue };
        cards += &format!(
            "<figure>{}<figcaption><b>{failures} of {} failed</b><br>board {}<br>optimum {}</figcaption></figure>\n",
            tiles(&case.board),
            class.len(),
            index + 1,
            optimum(case.truth)
        );
    }
    format!("<div class=\"cards\">\n{cards}</div>\n")
}

fn tiles(board: &Board) -> String {
    let mut tiles = format!("<div class=\"board\" style=\"--cols:{}\">", board.cols());
    for &tile in board.cells() {
        tiles += &if tile == 0 { "<i></i>".to_owned() } else { format!("<b>{tile}</b>") };
    }
    tiles + "</div>"
}
