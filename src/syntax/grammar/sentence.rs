//! Finds the counts and paths among other words.
//!
//! A number or a row of moves is a claim if a word ties it to the answer, as in `13 moves`,
//! `a solution of length 13` or `Path: rr`, and no word in its clause makes it about something else.

use std::ops::Range;

use super::bare::{direction_named, is_path, read_path};
use super::tokens::{Token, count_of};
use super::words::{
    ASIDES, COUNT_CAPTIONS, COUNTS, FAILURES, HEDGES, LINKS, MEASURES, MOVED_THINGS, MOVING,
    NOT_PATHS, PATHS, UNITS,
};
use crate::puzzle::board::Notation;
use crate::syntax::answer::{Answer, Flaw};
use crate::syntax::text;

/// What may stand between the steps of a path.
const PATH_MARKS: &[u8] = b",[]{}'\">-";
/// Only this many tokens before a number or a path are looked at, which bounds the work.
const LONGEST_CLAUSE: usize = 24;
/// With no word to introduce it, a row of letters is a path only if it has this many.
const UNMISTAKABLE_LETTERS: usize = 3;

pub struct Sentence<'a> {
    pub line: &'a [u8],
    pub tokens: &'a [Token<'a>],
    pub notation: Notation,
}

impl<'a> Sentence<'a> {
    /// Adds the sentence's claims to `answer`.
    pub fn read(&self, answer: &mut Answer) {
        if self.read_described_move(answer) {
            return;
        }
        let counts: Vec<usize> = (0..self.tokens.len()).filter(|&at| self.is_count(at)).collect();
        let mut in_paths = vec![false; self.tokens.len()];
        let mut at = 0;
        while at < self.tokens.len() {
            let steps = self.steps_from(at);
            if !steps.is_empty() && self.is_claimed(&steps, !counts.is_empty()) {
                self.read_steps(&steps, answer);
                in_paths[steps.clone()].fill(true);
            }
            at = steps.end.max(at + 1);
        }
        for at in counts.into_iter().filter(|&at| !in_paths[at]) {
            for guess in self.guesses_around(at) {
                answer.claims.extend(count_of(self.tokens[guess].text));
            }
        }
        self.read_caption_of_nothing(answer);
    }

    /// Reads a line such as `Step 2: move tile 5 left`, or with tiles, `Move tile 5`.
    fn read_described_move(&self, answer: &mut Answer) -> bool {
        let words = || self.tokens.iter().filter(|token| token.is_word());
        let is_known = |word: &Token<'_>| {
            word.is_in(&MOVING) || word.is_in(&MOVED_THINGS) || direction_named(word.text).is_some()
        };
        if !words().all(is_known) || !words().any(|word| word.is_in(&MOVING)) {
            return false;
        }
        let has_count = (0..self.tokens.len()).any(|at| self.is_count(at));
        let directions: Vec<_> = words().filter_map(|word| direction_named(word.text)).collect();
        let tile = self.tokens.windows(2).rfind(|pair| {
            pair[1].is_number() && (pair[0].is("tile") || pair[0].is("move") || pair[0].is("slide"))
        });
        let ends_in_colon = self.tokens.last().is_some_and(Token::ends_caption);
        match (self.notation, &directions[..], tile) {
            _ if has_count => false,
            (Notation::Number, [] | [_], Some(tile)) if !ends_in_colon => {
                read_path(tile[1].text, answer)
            }
            (_, &[direction], _) => {
                answer.add_path().directions.push(direction);
                true
            }
            _ => false,
        }
    }

    /// The tokens before `at` that belong to its clause, without any `:` or `=` at their end.
    fn clause_before(&self, at: usize) -> &'a [Token<'a>] {
        let mut end = at;
        while end > 0 && self.tokens[end - 1].is_mark(b":=[{'\">") {
            end -= 1;
        }
        // In `Moves (2): rr`, the caption goes on past its bracketed number.
        if end >= 3 && self.is_bracketed_number(end - 2) {
            end -= 3;
        }
        let mut start = end;
        let mut open_brackets = 0;
        while start > end.saturating_sub(LONGEST_CLAUSE) {
            let token = &self.tokens[start - 1];
            open_brackets += i32::from(token.is_mark(b"(")) - i32::from(token.is_mark(b")"));
            if token.is_number() || token.ends_clause() || token.ends_caption() || open_brackets > 0
            {
                break;
            }
            start -= 1;
        }
        // In `481 nodes depth 5`, the first word belongs to the number before it.
        let follows_number = start > 0 && self.tokens[start - 1].is_number();
        let is_its_noun = |word: &Token<'_>| word.is_in(&MEASURES) || word.is_in(&UNITS);
        if follows_number && end - start > 1 && is_its_noun(&self.tokens[start]) {
            start += 1;
        }
        &self.tokens[start..end]
    }

    fn is_bracketed_number(&self, at: usize) -> bool {
        matches!(&self.tokens[at.saturating_sub(1)..], [open, number, close, ..]
            if at > 0 && open.is_mark(b"(") && number.is_number() && close.is_mark(b")"))
    }

    fn has_caption(&self, at: usize) -> bool {
        let marks = self.tokens[..at].iter().rev().take_while(|token| token.is_mark(b":=[{'\">"));
        marks.into_iter().any(Token::ends_caption)
    }

    /// Whether the word at `at` introduces a value of its own, as in `13 nodes=481`.
    fn introduces_value(&self, at: usize) -> bool {
        match &self.tokens[at + 1..] {
            [mark, next, ..] if mark.ends_caption() => next.is_number(),
            [next, ..] => next.is_number(),
            [] => false,
        }
    }

    fn is_count(&self, at: usize) -> bool {
        if !self.tokens[at].is_number() || count_of(self.tokens[at].text).is_none() {
            return false;
        }
        let is_in_caption = self.is_bracketed_number(at)
            && self.tokens.get(at + 2).is_some_and(Token::ends_caption);
        let clause = self.clause_before(if is_in_caption { at - 1 } else { at });
        if clause.iter().any(|word| is_aside(word) || word.is_in(&HEDGES)) || is_at_least(clause) {
            return false;
        }
        if is_in_caption {
            return clause.last().is_some_and(|word| word.is_in(&UNITS) && word.is_in(&COUNTS));
        }
        if let Some(unit) = self.unit_after(at) {
            let after = &self.tokens[unit + 1..];
            let is_hedged =
                after.first().is_some_and(is_aside) || is_at_least(&after[..after.len().min(2)]);
            // In `nodes 481 moves 13`, the word belongs to the next number.
            let has_own_caption = clause.last().is_some_and(|word| !word.is_in(&LINKS));
            if !(has_own_caption && self.introduces_value(unit)) {
                return !is_hedged;
            }
        }
        let after = &self.tokens[at + 1..];
        let is_measured = after.first().is_some_and(|next| {
            next.is_mark(b"%") || (next.is_in(&MEASURES) && !self.introduces_value(at + 1))
        });
        // `Depth 3:` is a step's label, unless its path follows.
        let is_step_label = after.first().is_some_and(|next| next.is_mark(b":"))
            && self.steps_from(at + 2).is_empty();
        if is_measured || is_step_label {
            return false;
        }
        if at == 0 {
            return after.first().is_some_and(|next| next.is_mark(b"(#"));
        }
        if self.has_caption(at) {
            return clause.iter().any(|word| word.is_in(&COUNTS))
                || clause.last().is_some_and(|word| word.is_in(&COUNT_CAPTIONS));
        }
        let tie = clause.iter().rfind(|word| word.is_in(&COUNTS) || !word.is_in(&LINKS));
        tie.is_some_and(|word| word.is_in(&COUNTS))
    }

    /// Where the number's unit is, in `13 moves`, `13 optimal moves` or `a 13-move solution`.
    fn unit_after(&self, at: usize) -> Option<usize> {
        match &self.tokens[at + 1..] {
            [unit, ..] if unit.is_in(&UNITS) => Some(at + 1),
            [between, unit, ..] if unit.is_in(&UNITS) => {
                let joins = between.is_mark(b"-") || between.is("optimal") || between.is("total");
                if joins { Some(at + 2) } else { None }
            }
            _ => None,
        }
    }

    /// The count at `at` and the other guesses that are offered with it, as in `5 or 7 moves`.
    fn guesses_around(&self, at: usize) -> Vec<usize> {
        let offers = |token: &Token<'_>| token.is("or") || token.is("to") || token.is_mark(b"-/");
        let is_guess = |at: usize| {
            let has_noun = self.tokens.get(at + 1).is_some_and(|next| next.is_in(&MEASURES));
            self.tokens.get(at).is_some_and(|token| token.is_number()) && !has_noun
        };
        let mut guesses = vec![at];
        let mut first = at;
        while first >= 2 && offers(&self.tokens[first - 1]) && is_guess(first - 2) {
            first -= 2;
            guesses.push(first);
        }
        let mut last = self.unit_after(at).unwrap_or(at);
        loop {
            let between = self.tokens[last + 1..].iter().take_while(|token| {
                offers(token) || token.is_mark(b",(") || token.is("else") || token.is("maybe")
            });
            let next = last + 1 + between.clone().count();
            if !between.into_iter().any(offers) || !is_guess(next) || self.is_count(next) {
                return guesses;
            }
            guesses.push(next);
            last = next;
        }
    }

    /// The longest row of directions, or of tiles, that starts at `start`.
    fn steps_from(&self, start: usize) -> Range<usize> {
        let Some(first) = self.tokens.get(start) else { return start..start };
        let is_step = |at: usize| {
            let token = &self.tokens[at];
            let is_own_claim =
                token.is_number() && self.tokens.get(at + 1).is_some_and(|next| next.is_word());
            token.kind == first.kind && !is_own_claim && is_path(token.text)
        };
        let mut end = start;
        for at in start..self.tokens.len() {
            if is_step(at) {
                end = at + 1;
            } else if at == start || !self.tokens[at].is_mark(PATH_MARKS) {
                break;
            }
        }
        start..end
    }

    fn is_claimed(&self, steps: &Range<usize>, has_count: bool) -> bool {
        let clause = self.clause_before(steps.start);
        let first = &self.tokens[steps.start];
        if clause.iter().any(|word| is_aside(word) || word.is("possible")) {
            return false;
        }
        // In `2 moves: rr`, the unit is all that there is of the clause.
        let has_path_word = clause.iter().any(|word| word.is_in(&PATHS));
        let is_introduced = has_path_word
            && (self.has_caption(steps.start)
                || clause.last().is_some_and(|word| word.is("is") || word.is_in(&PATHS)));
        if first.is_number() {
            let is_tile = self.notation == Notation::Number
                && (clause.last().is_some_and(|word| word.is("path") || word.is("move"))
                    || self.tokens[..steps.start].last().is_some_and(|mark| mark.is_mark(b"[")));
            return is_introduced && self.has_caption(steps.start) && (steps.len() > 1 || is_tile);
        }
        let after = self.tokens.get(steps.end);
        // `Path: left as an exercise` starts with a direction, and is none.
        let runs_into_prose = after.is_some_and(|next| {
            next.is_word() && !next.is("or") && !self.introduces_value(steps.end)
        });
        let is_unmistakable = steps.len() > 1 || is_unmistakable_word(first.text);
        if is_introduced {
            return is_unmistakable || !runs_into_prose;
        }
        let follows_guess = clause.last().is_some_and(|word| word.is("or"));
        let stands_alone = clause.is_empty() && !runs_into_prose;
        let is_word_after_caption =
            steps.len() == 1 && self.has_caption(steps.start) && after.is_none();
        (is_unmistakable && (stands_alone || is_word_after_caption || has_count || follows_guess))
            || (has_count && stands_alone)
            || (follows_guess
                && after.is_none()
                && steps.start >= 2
                && is_path(self.tokens[steps.start - 2].text))
    }

    fn read_steps(&self, steps: &Range<usize>, answer: &mut Answer) {
        let (first, last) = (self.tokens[steps.start].text, self.tokens[steps.end - 1].text);
        let end = text::offset_in(self.line, last) + last.len();
        let is_read = read_path(&self.line[text::offset_in(self.line, first)..end], answer);
        // A list that goes on with something unreadable must not pass for its readable start.
        let goes_on = match &self.tokens[steps.end..] {
            [comma, word] | [comma, word, _] if comma.is_mark(b",") && word.is_word() => {
                steps.len() > 1 && !self.introduces_value(steps.end + 1)
            }
            _ => false,
        };
        if !is_read || goes_on {
            answer.flaw = Some(Flaw::NotAnAnswer);
        }
    }

    /// Reads `Path: []` as a path of no moves, and `Path: None` and `2 moves: NNSE` as failures.
    fn read_caption_of_nothing(&self, answer: &mut Answer) {
        let Some(mark) = self.tokens.iter().rposition(Token::ends_caption) else { return };
        let clause = self.clause_before(mark);
        let names_answer = |word: &Token<'_>| word.is_in(&PATHS) || word.is_in(&COUNTS);
        if !clause.last().is_some_and(|word| names_answer(word) || word.is("goal"))
            || !clause.iter().any(names_answer)
            || clause.iter().any(is_aside)
        {
            return;
        }
        let value = &self.line[text::offset_in(self.line, self.tokens[mark].text) + 1..];
        let value = value.trim_ascii();
        let follows_count = mark >= 2 && self.is_count(mark - 2);
        let is_unreadable_path = follows_count && !value.is_empty() && answer.paths().is_empty();
        if value == b"[]" {
            answer.add_path();
        } else if FAILURES.contains(value) || is_unreadable_path {
            answer.flaw = Some(Flaw::NotAnAnswer);
        }
    }
}

fn is_aside(word: &Token<'_>) -> bool {
    word.is_in(&ASIDES) || (word.is_in(&MEASURES) && word.text.len() > 2 && !word.is("state"))
}

fn is_at_least(words: &[Token<'_>]) -> bool {
    matches!(words, [.., at, least] if at.is("at") && (least.is("least") || least.is("most")))
}

/// Whether a word of moves' letters is too long to be chance, and is neither a name nor English.
fn is_unmistakable_word(word: &[u8]) -> bool {
    let is_one_case =
        !word.iter().any(u8::is_ascii_lowercase) || !word.iter().any(u8::is_ascii_uppercase);
    word.len() >= UNMISTAKABLE_LETTERS
        && is_one_case
        && direction_named(word).is_none()
        && !NOT_PATHS.contains(word)
}
