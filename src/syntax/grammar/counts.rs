//! Gives each number of a sentence its one owner, and so finds the counts.
//!
//! A caption owns the value after it, and otherwise a number belongs to the unit after it. With
//! neither, it is a count only if a word for a count leads up to it.

use super::sentence::{Kind, Lead, Owner, Sentence, Token};
use super::words::{
    ALTERNATIVES, CHOICES, COUNT_CAPTIONS, COUNTS, LINKS, MEASURES, PHRASE_STARTS, QUALIFIERS,
    ROUGHLY, SUCCESSES, UNITS, Words,
};
use crate::syntax::answer::{Answer, Claim};
use crate::syntax::text;

/// The words that set one value against another.
const COMPARED: Words = Words::new("expected got actual");

/// Returns a whole number of moves, or what -1 says.
pub fn count_of(number: &[u8]) -> Option<Claim> {
    match text::number(number)? {
        -1.0 => Some(Claim::Unsolvable),
        moves @ 0.0..1e15 if moves.fract() == 0.0 => Some(Claim::Moves(moves as u64)),
        _ => None,
    }
}

/// Adds the sentence's counts to `answer`.
pub fn read_counts(sentence: &mut Sentence<'_>, answer: &mut Answer) {
    let places = 0..sentence.tokens.len();
    for at in places.clone() {
        if sentence.get(at).is_number() && sentence.get(at).is_free() {
            let (owner, end) = owner_of(sentence, at);
            sentence.give(at..end, owner);
        }
    }
    add_alternatives(sentence);
    let counts = sentence.tokens.iter().filter(|token| token.owner == Owner::Count);
    answer.claims.extend(counts.filter_map(value_of));
}

fn value_of(token: &Token<'_>) -> Option<Claim> {
    if !token.is_number() {
        return None;
    }
    count_of(token.text).or_else(|| {
        let mut digits = token.text.to_vec();
        digits.retain(|byte| !b",_'".contains(byte));
        count_of(&digits)
    })
}

/// Returns the owner of the number at `at`, and the end of the words that go with it.
fn owner_of(sentence: &Sentence<'_>, at: usize) -> (Owner, usize) {
    let is_in_caption = sentence.is_bracketed_number(at) && sentence.get(at + 2).ends_caption();
    let lead = sentence.lead(if is_in_caption { at - 1 } else { at });
    let own = own_words(&lead);
    let is_hidden = own.iter().any(Token::qualifies) || names_choices(own);
    let is_named = if is_in_caption {
        lead.ends_in(&UNITS) && lead.ends_in(&COUNTS)
    } else if lead.is_caption {
        lead.has(&COUNTS) || lead.ends_in(&COUNT_CAPTIONS)
    } else {
        let tie = lead.words.iter().rfind(|word| word.is_in(&COUNTS) || !word.is_in(&LINKS));
        tie.is_some_and(|word| word.is_in(&COUNTS))
    };
    // A word after a number that has a name already may begin the next value's caption.
    let has_name = (is_named || is_hidden) && (lead.is_caption || !lead.ends_in(&LINKS));
    let next = sentence.get(at + 1);

    let (is_count, end) = if let Some(unit) = unit_after(sentence, at) {
        let value = sentence.get(unit + 2);
        let is_caption =
            sentence.get(unit + 1).ends_caption() && value.is_number() && value.is_free();
        let is_taken = (is_caption && (lead.is_caption || !lead.ends_in(&LINKS)))
            || (has_name && sentence.get(unit + 1).is_number())
            || (has_name && is_hidden && sentence.begins_caption(unit));
        if is_taken { (is_named, at + 1) } else { (true, unit + 1) }
    } else if next.is_in(&MEASURES) || next.is_mark(b"%") {
        if has_name && sentence.begins_caption(at + 1) && (!is_hidden || next.qualifies()) {
            (is_named, at + 1)
        } else {
            let end = sentence.skip(at + 2, |token| token.is_in(&MEASURES));
            return (Owner::Other, end - usize::from(sentence.get(end).ends_caption()));
        }
    } else if next.is_mark(b":") && !sentence.get(at + 2).is_word() {
        // `Depth 3:` is a step's label, unless its path follows.
        return (Owner::Other, at + 1);
    } else {
        (is_named || (at == 0 && next.is_mark(b"(#")), at + 1)
    };

    if !is_count {
        return (if is_hidden { Owner::Other } else { Owner::Nobody }, end);
    }
    // A search that has failed may well say -1.
    let is_stated = sentence.is_stated(at)
        || (sentence.get(at).is("-1")
            && sentence.tokens.iter().any(|token| token.owner == Owner::Statement));
    let is_plain = is_stated && !is_hidden && !is_rough(sentence, at, end);
    match value_of(sentence.get(at)) {
        Some(_) if is_plain => (Owner::Count, end),
        None if is_plain => (Owner::Nobody, at + 1),
        _ => (Owner::Other, end),
    }
}

/// Returns the words that say what a number is: all of a caption, or else the last phrase before it.
fn own_words<'s, 'a>(lead: &Lead<'s, 'a>) -> &'s [Token<'a>] {
    if lead.is_caption {
        return lead.words;
    }
    // `At depth 9` is a phrase of its own where something was found there.
    let is_success = lead.has(&SUCCESSES);
    let starts_phrase = |word: &Token<'_>| {
        word.is_in(&PHRASE_STARTS) || word.is_mark(b")") || (is_success && word.is("at"))
    };
    &lead.words[lead.words.iter().rposition(starts_phrase).map_or(0, |start| start + 1)..]
}

/// True for words such as `valid moves`, which are about a board's neighbours.
pub fn names_choices(words: &[Token<'_>]) -> bool {
    const CHOSEN: Words = Words::new("move moves steps actions directions");
    words.iter().any(|word| word.is("current") || word.is("remaining"))
        || words.windows(2).any(|pair| pair[0].is_in(&CHOICES) && pair[1].is_in(&CHOSEN))
}

/// Returns where the number's unit is, in `13 moves`, `13 optimal moves` or `a 13-move solution`.
fn unit_after(sentence: &Sentence<'_>, at: usize) -> Option<usize> {
    let between = sentence.get(at + 1);
    let is_joined = between.is_mark(b"-") || between.is("optimal") || between.is("total");
    let unit = at + 1 + usize::from(is_joined);
    sentence.get(unit).is_in(&UNITS).then_some(unit)
}

/// True if the words around the count at `at..end` make it a bound or a guess, or deny it.
fn is_rough(sentence: &Sentence<'_>, at: usize, end: usize) -> bool {
    const OPEN_ENDS: Words = Words::new("more less fewer so least most");
    let (before, after) = (sentence.before(at), sentence.get(end));
    let is_qualified = end > at + 1 && after.is_in(&QUALIFIERS) && !sentence.begins_caption(end);
    before.is_in(&ROUGHLY)
        || before.is_mark(b"~<>")
        || (before.is("to") && sentence.before(at - 1).is("up"))
        || ((after.is("or") || after.is("at")) && sentence.get(end + 1).is_in(&OPEN_ENDS))
        || after.is("per")
        || is_qualified
        || sentence.denies_from(end)
}

/// Makes counts of the numbers that are offered beside one, as in `5 or 7 moves` and
/// `expected 7, got 11`.
fn add_alternatives(sentence: &mut Sentence<'_>) {
    let places = 0..sentence.tokens.len();
    let is_open = |token: &Token<'_>| token.is_number() && token.is_free();
    let is_count = |token: &Token<'_>| token.owner == Owner::Count;
    let compared: Vec<usize> = (places.clone())
        .filter(|&at| is_open(sentence.get(at)) && sentence.lead(at).ends_in(&COMPARED))
        .collect();
    if compared.len() > 1 || sentence.tokens.iter().any(is_count) {
        compared.into_iter().for_each(|at| sentence.give(at..at + 1, Owner::Count));
    }

    let offers = |token: &Token<'_>| token.is_in(&ALTERNATIVES) || token.is_mark(b"-/");
    let is_between = |token: &Token<'_>| offers(token) || token.is_mark(b",(");
    let mut pairs = Vec::new();
    for at in places.filter(|&at| is_open(sentence.get(at)) || is_count(sentence.get(at))) {
        let other = sentence.skip(at + 1, is_between);
        // A number before a dash and a space is a label, and one after them may be anything.
        let is_dash = sentence.get(at + 1).is_mark(b"-")
            && sentence.line.get(sentence.get(at + 1).at + 1) == Some(&b' ');
        let is_offer = sentence.tokens[at + 1..other].iter().any(offers) && !is_dash;
        if is_offer && sentence.get(other).kind == Kind::Number {
            pairs.push((at, other));
        }
    }
    let forwards = pairs.iter().copied();
    for (known, other) in forwards.chain(pairs.iter().rev().map(|&(first, second)| (second, first)))
    {
        // A hedge such as `maybe` has taken the number from its unit, but it is still on offer.
        let is_hedged = sentence.get(other).is_denied && sentence.get(other + 1).is_in(&UNITS);
        if is_count(sentence.get(known)) && (is_open(sentence.get(other)) || is_hedged) {
            sentence.give(other..other + 1, Owner::Count);
        }
    }
}
