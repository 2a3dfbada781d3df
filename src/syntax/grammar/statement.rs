//! Statements that a board is unsolvable.

use super::tokens::Token;
use super::words::{ERRORS, Words};

/// These say so wherever they stand.
const PHRASES: [&[&str]; 5] =
    [&["unsolvable"], &["unsolveable"], &["insolvable"], &["not", "solvable"], &["no", "solution"]];
/// These are said of many things, so their clause must be about the board and nothing else.
const LOOSE_PHRASES: [&[&str]; 3] = [&["impossible"], &["not", "possible"], &["no", "path"]];
const ABOUT_THE_BOARD: Words = Words::new(&[
    "this",
    "that",
    "the",
    "a",
    "it",
    "s",
    "there",
    "is",
    "was",
    "be",
    "can",
    "could",
    "to",
    "for",
    "from",
    "of",
    "sorry",
    "given",
    "puzzle",
    "board",
    "input",
    "problem",
    "instance",
    "case",
    "configuration",
    "position",
    "arrangement",
    "initial",
    "start",
    "goal",
    "state",
    "solve",
    "solving",
    "solution",
    "reach",
    "found",
    "exists",
    "possible",
    "one",
    "answer",
    "result",
]);
/// Before the phrase, these deny it or make it a condition. The `t` is that of `isn't`.
const DENIALS: Words =
    Words::new(&["not", "t", "never", "no", "if", "whether", "unless", "or", "checking", "maybe"]);
/// With these, the search only gave up.
const GIVING_UP: Words = Words::new(&["within", "limit", "timeout", "yet"]);
/// After the phrase, these make it a tally or a question's answer.
const NOT_A_STATEMENT: Words = Words::new(&["false", "no", "boards", "puzzles", "cases", "count"]);

pub fn says_unsolvable(tokens: &[Token<'_>]) -> bool {
    let starts_a_phrase =
        |token: &Token<'_>| PHRASES.iter().chain(&LOOSE_PHRASES).any(|phrase| token.is(phrase[0]));
    if !tokens.iter().any(starts_a_phrase)
        || tokens.iter().any(|token| token.is_in(&ERRORS) || token.is_in(&GIVING_UP))
    {
        return false;
    }
    tokens.split_inclusive(|token| token.ends_clause()).any(|clause| {
        let states = |phrase: &[&str]| find_stated(clause, phrase);
        PHRASES.iter().any(|phrase| states(phrase).is_some())
            || LOOSE_PHRASES.iter().any(|phrase| {
                states(phrase).is_some_and(|at| is_about_the_board(clause, at, phrase.len()))
            })
    })
}

/// Where the clause has the phrase, unless it denies it, asks it or counts it.
fn find_stated(clause: &[Token<'_>], phrase: &[&str]) -> Option<usize> {
    let is_phrase =
        |words: &[Token<'_>]| words.iter().zip(phrase).all(|(word, known)| word.is(known));
    let at = clause.windows(phrase.len()).position(is_phrase)?;
    let (before, after) = (&clause[..at], &clause[at + phrase.len()..]);
    let is_captioned = after.first().is_some_and(Token::ends_caption);
    let next = after.get(usize::from(is_captioned));
    let is_tally = is_captioned && next.is_some_and(|next| next.is_number() && !next.is("-1"));
    let is_taken_back = is_tally
        || next.is_some_and(|next| next.is_in(&NOT_A_STATEMENT))
        || after.iter().any(|token| token.is_mark(b"?"))
        || before.iter().any(|token| token.is_in(&DENIALS));
    if is_taken_back { None } else { Some(at) }
}

fn is_about_the_board(clause: &[Token<'_>], at: usize, len: usize) -> bool {
    let (before, after) = (&clause[..at], &clause[at + len..]);
    let is_impossible_state = after.first().is_some_and(|next| next.is("state"));
    let mut words = before.iter().chain(after).filter(|token| token.is_word());
    !is_impossible_state && words.all(|word| word.is_in(&ABOUT_THE_BOARD))
}
