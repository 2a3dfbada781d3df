//! Which parts of a sentence are plain statements, and what they say of a board's solvability.

use super::sentence::{Kind, Owner, Sentence, Token};
use super::words::{
    BREAKDOWNS, CONDITIONS, FAILURES, HEDGES, NO_VALUES, NOTES, OTHER_TOPICS, PATHS, STOPS, UNITS,
    Words,
};
use crate::puzzle::board::Notation;
use crate::syntax::answer::{Answer, Claim};

/// A wording for an unsolvable board.
struct Phrase {
    /// `not` stands for any negation, `*` for up to three words, and `|` parts alternatives.
    words: &'static str,
    /// True if it is said of many things, so that its clause must be about nothing but the board.
    is_loose: bool,
    /// True if a strict reader takes it.
    is_strict: bool,
}

const PHRASES: [Phrase; 15] = {
    const fn phrase(words: &'static str, is_loose: bool, is_strict: bool) -> Phrase {
        Phrase { words, is_loose, is_strict }
    }
    [
        phrase("unsolvable|unsolveable|insolvable", false, true),
        phrase("not solvable", false, true),
        phrase("no solution", false, true),
        phrase("impossible", true, true),
        phrase("not possible", true, true),
        phrase("no path", true, true),
        phrase("no * solution|solutions|path|sequence * exists|exist", false, false),
        phrase("cannot|can't be solved", false, false),
        phrase("can not be solved", false, false),
        phrase("solution|path does|doesn't * exist", false, false),
        phrase("cannot|can't be reached", true, false),
        phrase("cannot|can't reach", true, false),
        phrase("not reachable", true, false),
        phrase("unreachable", true, false),
        phrase("no possible|valid solution|path", true, false),
    ]
};
const FIRST_WORDS: Words = Words::new(
    "unsolvable unsolveable insolvable no impossible can solution path unreachable solvable",
);
const ABOUT_THE_BOARD: Words = Words::new(
    "this that that's the a it it's s there is was be can could to for from of sorry given puzzle \
     board input problem instance case configuration position arrangement initial start goal \
     target state solve solving solution reach found exists possible one answer result",
);
/// The words with which a line is no statement about the board, though it may have a count.
const RESERVATIONS: Words = Words::new("within limit yet warning bug");
const TALLIED: Words = Words::new("boards puzzles cases count");
const RESULTS: Words = Words::new("solved solve found find success reach");

/// What a sentence has said.
#[derive(Default)]
pub struct Statements {
    /// True if it says "unsolvable" in words that a strict reader takes.
    pub is_strict: bool,
    /// True if it offers "unsolvable" as an alternative, which is a claim only beside another.
    pub offers_unsolvable: bool,
}

/// Returns the value of a flag, such as `True` or `no`.
pub fn truth_of(word: &[u8]) -> Option<bool> {
    const FLAGS: Words = Words::new("false no true yes");
    FLAGS.position(word).map(|place| place >= 2)
}

/// True if nothing at the end of `text` takes back what comes next.
pub fn leads_to_plain_statement(text: &[u8]) -> bool {
    let line = [text, b" answer"].concat();
    let mut sentence = Sentence::new(&line, Notation::Blank);
    mark_denials(&mut sentence);
    !sentence.before(sentence.tokens.len()).is_denied
}

/// Marks what the sentence does not plainly state, and adds what it says of solvability to `answer`.
pub fn read_statements(sentence: &mut Sentence<'_>, answer: &mut Answer) -> Statements {
    mark_denials(sentence);
    let places = 0..sentence.tokens.len();
    let has_broken_down = places.clone().any(|at| reports_breakdown(sentence, at));
    sentence.reports_failure =
        has_broken_down || places.clone().any(|at| reports_no_result(sentence, at));

    let mut found = Statements::default();
    if has_broken_down {
        return found;
    }
    for at in places {
        let token = *sentence.get(at);
        if token.is_denied || !token.is_free() {
            continue;
        }
        if token.is("already") && says_solved(sentence, at) {
            answer.claims.push(Claim::Moves(0));
        } else if token.is_not() || token.is_in(&FIRST_WORDS) {
            read_statement(sentence, at, answer, &mut found);
        }
    }
    found
}

/// A condition lasts to the end of its sentence. A negation or another topic lasts to the end of its
/// clause, or to its first number.
fn mark_denials(sentence: &mut Sentence<'_>) {
    let is_note = sentence.tokens.iter().any(|token| token.is_in(&NOTES))
        || sentence.tokens.windows(2).any(|pair| pair[0].is("to") && pair[1].is("self"));
    let (mut is_conditional, mut is_negated, mut is_off_topic) = (false, false, false);
    let (mut sentence_start, mut clause_start) = (0, 0);
    for at in 0..sentence.tokens.len() {
        let (token, next) = (sentence.tokens[at], *sentence.get(at + 1));
        sentence.tokens[at].is_denied = is_note || is_conditional || is_negated;
        sentence.tokens[at].is_off_topic = is_off_topic;

        let is_condition = token.is_in(&CONDITIONS) || (at == sentence_start && token.is("when"));
        let is_question = token.is("?") && at > 0 && truth_of(next.text).is_none();
        if is_condition || is_question {
            sentence.tokens[clause_start..at].iter_mut().for_each(|token| token.is_denied = true);
            clause_start = at;
        }
        is_conditional |= is_condition;
        // Neither `No of moves` nor a flag's value negates anything.
        let is_other_no = token.is("no")
            && (next.is("of")
                || (sentence.before(at).ends_caption() && sentence.begins_caption(at + 1)));
        is_negated |= token.is_not() || (token.is_in(&HEDGES) && !is_other_no);
        is_off_topic |= token.is_in(&OTHER_TOPICS);

        let ends_value =
            token.ends_caption() && sentence.before(at.saturating_sub(1)).ends_caption();
        if token.ends_clause() || token.is_mark(b"()") || token.is_number() {
            (is_negated, is_off_topic) = (false, false);
        } else if ends_value {
            is_off_topic = false;
        }
        if token.ends_clause() || token.is_mark(b"(") {
            clause_start = at + 1;
        }
        if token.kind == Kind::Stop || token.is_mark(b";") {
            (is_conditional, sentence_start) = (false, at + 1);
        }
    }
}

/// Returns the place of the value that the caption before `at` introduces, if it is a caption.
fn value_after(sentence: &Sentence<'_>, at: usize) -> Option<usize> {
    let mark = sentence.skip(at, |token| token.is_mark(b"'\"()"));
    let token = sentence.get(mark);
    let is_mark =
        token.ends_caption() || token.is("?") || token.is("is") || token.kind == Kind::Arrow;
    is_mark.then(|| sentence.skip(mark + 1, |token| token.is_mark(b"'\"")))
}

/// Returns the value of the flag whose name ends before `at`.
fn flag_after(sentence: &Sentence<'_>, at: usize) -> Option<bool> {
    let value = value_after(sentence, at)?;
    let is_start_of_phrase = sentence.get(value).is("no")
        && sentence.get(value + 1).is_word()
        && !sentence.begins_caption(value + 1);
    if is_start_of_phrase { None } else { truth_of(sentence.get(value).text) }
}

/// True if the word at `at` is denied, or only names a setting or a tally, as in `timeout=60`.
fn is_mere_name(sentence: &Sentence<'_>, at: usize) -> bool {
    let value = value_after(sentence, at + 1);
    let has_plain_value = value.is_some_and(|value| {
        let is_count = sentence.get(value + 1).is_in(&UNITS);
        (sentence.get(value).is_number() && !is_count) || sentence.get(value).is_in(&NO_VALUES)
    });
    let before = sentence.before(at);
    has_plain_value
        || flag_after(sentence, at + 1) == Some(false)
        || before.is_not()
        || ["no", "without", "0"].iter().any(|word| before.is(word))
}

fn reports_breakdown(sentence: &Sentence<'_>, at: usize) -> bool {
    const PAIRS: [(Words, Words); 4] = [
        (Words::new("gave give gives giving"), Words::new("up")),
        (Words::new("time ran"), Words::new("out")),
        (Words::new("of"), Words::new("memory")),
        (Words::new("limit cutoff bound"), Words::new("reached hit")),
    ];
    let (token, next) = (sentence.get(at), sentence.get(at + 1));
    let is_report = token.is_in(&BREAKDOWNS)
        || PAIRS.iter().any(|(first, second)| token.is_in(first) && next.is_in(second));
    is_report && !is_mere_name(sentence, at)
}

fn reports_no_result(sentence: &Sentence<'_>, at: usize) -> bool {
    let token = sentence.get(at);
    let is_success = |token: &Token<'_>| token.is_in(&RESULTS) && !token.is_denied;
    if token.is_in(&RESULTS) {
        let is_negated = sentence.tokens[at.saturating_sub(2)..at].iter().any(Token::is_not);
        return is_negated || flag_after(sentence, at + 1) == Some(false);
    }
    let is_report = token.is_in(&FAILURES)
        || (token.is_in(&STOPS) && !sentence.tokens.iter().take(64).any(is_success));
    is_report && !is_mere_name(sentence, at)
}

fn says_solved(sentence: &Sentence<'_>, at: usize) -> bool {
    let end = phrase_end(sentence, at, "already * solved|goal");
    end.is_some_and(|end| !sentence.get(end).is_word() || sentence.get(end).is_in(&ABOUT_THE_BOARD))
        && end.is_some_and(|end| value_after(sentence, end).is_none())
}

/// Reads the phrase or the flag that starts at `at`, if there is one.
fn read_statement(
    sentence: &mut Sentence<'_>,
    at: usize,
    answer: &mut Answer,
    found: &mut Statements,
) {
    // No phrase goes on past a caption's mark, and `Path:` starts many lines.
    if sentence.get(at).is_in(&PATHS) && sentence.get(at + 1).ends_caption() {
        return;
    }
    let fits = |phrase: &'static Phrase| {
        let end = phrase_end(sentence, at, phrase.words)?;
        (!phrase.is_loose || is_about_the_board(sentence, at, end)).then_some((phrase, end))
    };
    let (is_unsolvable, is_strict, end) = match PHRASES.iter().find_map(fits) {
        Some((phrase, end)) => match flag_after(sentence, end) {
            Some(value) => (value, phrase.is_strict, end),
            None if is_taken_back(sentence, end) => return,
            None => (true, phrase.is_strict, end),
        },
        None if sentence.get(at).is("solvable") => match flag_after(sentence, at + 1) {
            Some(value) => (!value, false, at + 1),
            None => return,
        },
        None => return,
    };
    sentence.give(at..end, Owner::Statement);
    if !is_unsolvable {
        answer.says_solvable = true;
    } else if sentence.before(at).is("or") || sentence.get(end).is("or") {
        found.offers_unsolvable = true;
    } else {
        answer.claims.push(Claim::Unsolvable);
        found.is_strict |= is_strict;
    }
}

/// Returns where `phrase` ends, if it starts at `at`.
fn phrase_end(sentence: &Sentence<'_>, at: usize, phrase: &str) -> Option<usize> {
    if phrase.is_empty() {
        return Some(at);
    }
    let (first, rest) = phrase.split_once(' ').unwrap_or((phrase, ""));
    let token = sentence.get(at);
    if first == "*" {
        let mut ends = (at..=at + 3).take_while(|&end| end == at || sentence.before(end).is_word());
        return ends.find_map(|end| phrase_end(sentence, end, rest));
    }
    let fits = (first == "not" && token.is_not()) || first.split('|').any(|word| token.is(word));
    if fits { phrase_end(sentence, at + 1, rest) } else { None }
}

/// Returns the tokens from `at` to the end of the clause, as far as they can matter.
fn rest_of_clause<'s, 'a>(sentence: &'s Sentence<'a>, at: usize) -> &'s [Token<'a>] {
    let rest = &sentence.tokens[at..];
    &rest[..rest.iter().take(24).take_while(|token| !token.ends_clause()).count()]
}

/// True if what follows a phrase makes it a tally, or a report on a part of the search.
fn is_taken_back(sentence: &Sentence<'_>, end: usize) -> bool {
    let value = value_after(sentence, end).map(|value| sentence.get(value));
    let is_other_value = |value: &Token<'_>| {
        (value.is_number() && !value.is("-1")) || value.is_in(&NO_VALUES) || value.is("unknown")
    };
    let limits_depth = |pair: &[Token<'_>]| {
        let is_depth = pair[0].is("depth") || pair[0].is("length");
        (is_depth && pair[1].is_number()) || (pair[0].is_number() && pair[1].is_in(&UNITS))
    };
    value.is_some_and(is_other_value)
        || sentence.get(end).is_in(&TALLIED)
        || sentence.denies_from(end)
        || (sentence.get(end).is_word()
            && rest_of_clause(sentence, end).windows(2).any(limits_depth))
        || sentence.tokens.iter().take(64).any(|token| token.is_in(&RESERVATIONS))
}

fn is_about_the_board(sentence: &Sentence<'_>, start: usize, end: usize) -> bool {
    let before = sentence.tokens[..start].iter().rev().take(24);
    let before = before.take_while(|token| !token.ends_clause());
    let mut words = before.chain(rest_of_clause(sentence, end)).filter(|token| token.is_word());
    !sentence.get(end).is("state")
        && words.all(|word| word.is_in(&ABOUT_THE_BOARD) || truth_of(word.text).is_some())
}
