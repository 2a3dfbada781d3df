//! Paths, bare or in a sentence.
//!
//! ```text
//! bare = count [unit] [path] | path
//! path = ((direction [run length]) | gap)*  |  (tile | gap)*
//! list = [opener] piece (separator piece)* [closer]
//! ```
//!
//! In a sentence a path is a list, which is owned whole before any piece of it is read. So one piece
//! that is no move spoils it, and no readable part can pass for all of it.

use std::ops::Range;

use super::counts::{count_of, names_choices};
use super::sentence::{Kind, Owner, Sentence, Token, digits_at};
use super::statements::truth_of;
use super::words::{
    ALTERNATIVES, CLOSERS, COUNTS, FILLERS, MOVED_THINGS, MOVING, NO_VALUES, NOT_PATHS, OPENERS,
    PATH_CAPTIONS, PATHS, STEP_CAPTIONS, SUCCESSES, UNITS, WHOLE_PATHS,
};
use crate::puzzle::board::{MAX_CELLS, MAX_SIDE, Move, Notation};
use crate::syntax::answer::{Answer, Claim, Flaw, Steps};
use crate::syntax::text;

/// The words for the moves, in the order of `Move::ALL`.
const DIRECTIONS: [&[u8]; 4] = [b"down", b"left", b"right", b"up"];
const GAPS: &[u8] = b" \t,;[](){}'\"|>=";

/// Adds the claims of a bare text to `answer`, and returns the length of the count at its start. If
/// the text is not bare, it changes nothing.
pub fn read_bare(text: &[u8], answer: &mut Answer) -> Option<usize> {
    let len = text.iter().position(|byte| b" \t,;:".contains(byte)).unwrap_or(text.len());
    let Some(count) = count_of(&text[..len]) else { return read_path(text, answer).then_some(0) };
    let mut rest = text[len..].trim_ascii_start();
    let word = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let has_unit = UNITS.contains(&rest[..word]);
    rest = &rest[if has_unit { word } else { 0 }..];
    rest = &rest[rest.iter().take_while(|byte| b" \t,;:.".contains(byte)).count()..];
    // A row of numbers with no unit is a path of tiles, and its first number is no count.
    let is_row_of_tiles = !rest.is_empty()
        && !has_unit
        && !rest.iter().any(u8::is_ascii_alphabetic)
        && (!is_empty_list(rest) || matches!(count, Claim::Moves(1..)));
    if is_row_of_tiles {
        return read_path(text, answer).then_some(0);
    }
    (rest.is_empty() || read_path(rest, answer)).then(|| {
        answer.claims.push(count);
        text.len() - rest.len()
    })
}

/// Adds a path of letters alone, which is the usual case, without a branch for each letter.
#[inline]
pub fn read_letters(text: &[u8], answer: &mut Answer) -> bool {
    const NO_MOVE: u8 = 4;
    static CODES: [u8; 256] = {
        let mut codes = [NO_MOVE; 256];
        let mut at = 0;
        while at < 8 {
            codes[b"dlruDLRU"[at] as usize] = at as u8 % 4;
            at += 1;
        }
        codes
    };
    if text.first().is_none_or(|&first| CODES[usize::from(first)] == NO_MOVE) {
        return false;
    }
    let mut seen = 0;
    answer.add_path().directions.extend(text.iter().map(|&byte| {
        seen |= CODES[usize::from(byte)];
        Move::ALL[usize::from(CODES[usize::from(byte)]) % 4]
    }));
    if seen & NO_MOVE != 0 {
        answer.remove_last_path();
    }
    seen & NO_MOVE == 0
}

/// Adds the path that the text spells to `answer`. If it spells none, it changes nothing.
fn read_path(text: &[u8], answer: &mut Answer) -> bool {
    if read_letters(text, answer) {
        return true;
    }
    let is_path = spell(text, answer.add_path());
    if !is_path {
        answer.remove_last_path();
    }
    is_path
}

fn is_move_letter(byte: &u8) -> bool {
    matches!(byte.to_ascii_lowercase(), b'd' | b'l' | b'r' | b'u')
}

pub fn is_path(text: &[u8]) -> bool {
    match text.first() {
        // Most words are settled by these two arms, which allocate nothing.
        Some(first) if first.is_ascii_alphabetic() && !is_move_letter(first) => false,
        Some(_) if text.iter().all(is_move_letter) => true,
        _ => spell(text, &mut Steps::default()),
    }
}

/// True if the text is one move, or a word that may stand at either end of a list of moves.
pub fn is_piece_of_path(text: &[u8], notation: Notation) -> bool {
    let mut steps = Steps::default();
    let is_move = spell(text, &mut steps)
        && steps.len() == 1
        && steps.tiles.is_empty() == (notation != Notation::Number)
        && text.iter().all(u8::is_ascii_alphanumeric);
    is_move || OPENERS.contains(text) || CLOSERS.contains(text)
}

/// True for a word of moves' letters with a few other characters among them, such as `uurxdl`.
pub fn is_damaged_path(word: &[u8]) -> bool {
    let others = word.iter().filter(|byte| !is_move_letter(byte)).count();
    word.len() > 1
        && (1..=(word.len() / 5).max(1)).contains(&others)
        && word.iter().all(|byte| byte.is_ascii_graphic() && *byte != b':')
        && !NOT_PATHS.contains(word)
}

fn direction_named(word: &[u8]) -> Option<Move> {
    let found = DIRECTIONS.iter().position(|name| word.eq_ignore_ascii_case(name))?;
    Some(Move::ALL[found])
}

fn is_empty_list(text: &[u8]) -> bool {
    matches!(text, b"[]" | b"()" | b"\"\"" | b"''")
}

/// Appends the moves of a bare path, and tells whether the text is one.
fn spell(text: &[u8], steps: &mut Steps) -> bool {
    let mut rest = text;
    let mut after_direction = false;
    while let Some(&byte) = rest.first() {
        let direction =
            Move::ALL.into_iter().find(|step| step.letter() == byte.to_ascii_lowercase());
        let len = if let Some(step) = direction {
            steps.directions.push(step);
            let word = DIRECTIONS[step as usize];
            let is_spelled_out =
                rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
            if is_spelled_out { word.len() } else { 1 }
        } else if byte.is_ascii_digit() {
            let digits = digits_at(rest, 0);
            match (text::unsigned(&rest[..digits]), steps.directions.last()) {
                // A longer run leaves any board at the same step.
                (Some(run @ 1..), Some(&step)) if after_direction => {
                    let more = run.min(MAX_SIDE as u64) as usize - 1;
                    steps.directions.extend(std::iter::repeat_n(step, more));
                }
                (Some(tile @ 1..), _) if tile < MAX_CELLS as u64 => steps.tiles.push(tile as u16),
                _ => return false,
            }
            digits
        } else if GAPS.contains(&byte) || (byte == b'-' && steps.len() > 0) {
            1
        } else {
            return false;
        };
        rest = &rest[len..];
        after_direction = direction.is_some();
    }
    steps.directions.is_empty() != steps.tiles.is_empty() || is_empty_list(text)
}

/// What the paths in a sentence have shown.
#[derive(Default)]
pub struct Paths {
    /// Where each stands in the line.
    pub spans: Vec<Range<usize>>,
    /// True if a caption such as `Path:` has one, which is then whole even if it is one move.
    pub is_whole: bool,
    /// True if the sentence ends in such a caption, with nothing after it.
    pub is_announced: bool,
    /// True if it has a word that is no move where a step should be, as before a path's first.
    pub is_opener: bool,
}

/// Some tokens that begin as a path.
struct List {
    tokens: Range<usize>,
    /// The pieces that are moves.
    moves: Vec<usize>,
    /// True if some piece is no move.
    is_spoiled: bool,
    /// True if it has brackets, arrows, an opener or a closer, and so is no chance word.
    is_marked: bool,
}

impl Paths {
    /// Reads a line such as `Step 2: move tile 5 left`, or with tiles, `Move tile 5`.
    pub fn read_described_move(&mut self, sentence: &Sentence<'_>, answer: &mut Answer) -> bool {
        let places = || 0..sentence.tokens.len();
        let words = || sentence.tokens.iter().filter(|token| token.is_word());
        let is_known = |word: &Token<'_>| {
            word.is_in(&MOVING) || word.is_in(&MOVED_THINGS) || direction_named(word.text).is_some()
        };
        let is_count = |at: usize| {
            let is_named = sentence.get(at + 1).is_in(&UNITS) || sentence.lead(at).has(&COUNTS);
            sentence.get(at).is_number() && is_named
        };
        if !words().all(is_known)
            || !words().any(|word| word.is_in(&MOVING))
            || places().any(is_count)
        {
            return false;
        }
        let is_tile = |&at: &usize| {
            sentence.get(at).is_number()
                && sentence.before(at).is_in(&FILLERS)
                && !sentence.get(at + 1).ends_caption()
        };
        let tiles: Vec<usize> = places().filter(is_tile).collect();
        let directions: Vec<usize> =
            places().filter(|&at| direction_named(sentence.get(at).text).is_some()).collect();
        let at = match (sentence.notation, &directions[..], &tiles[..]) {
            (Notation::Number, [] | [_], &[at]) | (_, &[at], _) => at,
            _ => return false,
        };
        self.spans.push(sentence.span(&(at..at + 1)));
        read_path(sentence.get(at).text, answer)
    }

    /// Reads the lists whose moves are tokens of this kind: numbers for tiles, words for directions.
    pub fn read_lists(&mut self, sentence: &mut Sentence<'_>, kind: Kind, answer: &mut Answer) {
        let mut at = 0;
        while at < sentence.tokens.len() {
            let list = if sentence.get(at).is_mark(b"[") {
                bracketed_list(sentence, at, kind)
            } else {
                is_move(sentence, at, kind).then(|| chain(sentence, at, kind))
            };
            let Some(list) = list else {
                at += 1;
                continue;
            };
            at = list.tokens.end;
            if is_claimed(sentence, &list, kind, answer) {
                self.add(sentence, &list, answer);
            }
        }
    }

    fn add(&mut self, sentence: &mut Sentence<'_>, list: &List, answer: &mut Answer) {
        let goes_on = sentence.get(list.tokens.end).is_mark(b",")
            && list.tokens.end + 1 == sentence.tokens.len()
            || sentence.before(list.tokens.end).is_mark(b",");
        self.is_whole |= sentence.lead(list.tokens.start).has(&WHOLE_PATHS) && !goes_on;
        self.spans.push(sentence.span(&list.tokens));
        sentence.give(list.tokens.clone(), Owner::Path);
        let path = answer.add_path();
        let is_read = list.moves.iter().all(|&at| spell(sentence.get(at).text, path));
        if list.is_spoiled || !is_read {
            answer.flaw = Some(Flaw::BrokenPath);
        }
    }

    /// Reads the values that a caption calls a path, and that nothing has claimed.
    pub fn read_other_values(&mut self, sentence: &mut Sentence<'_>, answer: &mut Answer) {
        for mark in 0..sentence.tokens.len() {
            // `Move: None` stands beside the first board of a run, and is a step of no moves.
            let word = sentence.get(mark + 1);
            self.is_opener |= sentence.get(mark).ends_caption()
                && sentence.before(mark).is_in(&STEP_CAPTIONS)
                && word.is_word()
                && word.is_free()
                && !word.is_in(&CLOSERS)
                && !is_damaged_path(word.text)
                && (!sentence.get(mark + 2).is_word() || sentence.begins_caption(mark + 2));
            if !sentence.get(mark).ends_caption() || !sentence.is_stated(mark) || self.is_opener {
                continue;
            }
            let lead = sentence.lead(mark + 1);
            let follows_unit =
                sentence.before(mark).owner == Owner::Count && sentence.before(mark).is_word();
            let is_path_caption = follows_unit || names_a_path(sentence, mark + 1);
            let is_answer_caption =
                is_path_caption || lead.ends_in(&PATHS) || lead.ends_in(&COUNTS);
            if !is_answer_caption
                || lead.words.iter().any(Token::qualifies)
                || names_choices(lead.words)
            {
                continue;
            }
            let start = sentence.skip(mark + 1, |token| token.is_mark(b"'\"(["));
            let mut end = start;
            while !sentence.get(end).ends_clause()
                && !sentence.get(end).is_mark(b"'\"()]}")
                && (end == start || !sentence.begins_caption(end))
            {
                end += 1;
            }
            if start == end && sentence.get(start).is("?") {
                end += 1;
            }
            let value =
                if start < end { &sentence.line[sentence.span(&(start..end))] } else { b"" };
            if start == sentence.tokens.len() && start < mark + 3 {
                self.is_announced = is_path_caption;
            } else if !sentence.get(start).is_free() || sentence.begins_caption(start) {
                // The value is a claim already, or the caption is a heading.
            } else if value.is_empty() {
                let is_closed =
                    start > mark + 1 && (sentence.get(start).is_mark(b")]") || start > mark + 2);
                if is_closed {
                    answer.add_path();
                }
            } else if NO_VALUES.contains(value) {
                answer.flaw.get_or_insert(Flaw::NoValue);
            } else if is_damaged_path(value)
                || (is_path_caption && !is_remark(&sentence.tokens[start..end]))
            {
                self.spans.push(sentence.span(&(start..end)));
                answer.flaw = Some(Flaw::BrokenPath);
            }
        }
    }
}

/// True if the value at `at` has a caption such as `Path:` or `path_to_goal:`.
fn names_a_path(sentence: &Sentence<'_>, at: usize) -> bool {
    let lead = sentence.lead(at);
    let ends_in_goal = lead.words.last().is_some_and(|word| word.is("goal"));
    lead.is_caption && (lead.ends_in(&PATH_CAPTIONS) || (ends_in_goal && lead.has(&PATH_CAPTIONS)))
}

/// True if a caption's value is a flag, a file's name or a few words of prose, and so no path.
fn is_remark(value: &[Token<'_>]) -> bool {
    let words = || value.iter().filter(|token| token.is_word());
    let is_file =
        value.iter().any(|token| token.is_mark(b"/\\.")) && words().any(|word| !is_path(word.text));
    match value {
        [word] => word.is_in(&SUCCESSES) || truth_of(word.text) == Some(true),
        [first, second, ..] => {
            let is_prose = first.is_word()
                && words().any(|word| word.text.len() > 2)
                && words().filter(|word| is_path(word.text)).count() < 2
                && value.iter().all(|token| token.kind != Kind::Arrow)
                && first.text != second.text;
            is_file
                || is_prose
                || value.iter().all(|token| {
                    token.kind == Kind::Mark && token.text == first.text && !token.is("?")
                })
        }
        [] => true,
    }
}

fn is_move(sentence: &Sentence<'_>, at: usize, kind: Kind) -> bool {
    let (token, next) = (sentence.get(at), sentence.get(at + 1));
    // A number before a word or a colon is a value or a label of its own.
    let is_own_value = token.is_number()
        && ((next.is_word() && !next.is_in(&FILLERS) && !sentence.begins_caption(at + 1))
            || next.ends_caption());
    token.kind == kind && token.is_free() && !is_own_value && is_path(token.text)
}

fn is_separator(token: &Token<'_>) -> bool {
    token.kind == Kind::Arrow || token.is_mark(b",-")
}

fn is_gap(token: &Token<'_>) -> bool {
    is_separator(token) || token.is_mark(b"'\"") || token.is_in(&FILLERS)
}

/// Returns the list that the bracket at `open` begins, if it could be a path.
fn bracketed_list(sentence: &Sentence<'_>, open: usize, kind: Kind) -> Option<List> {
    let mut pieces = Vec::new();
    let mut end = open + 1;
    while end < sentence.tokens.len() && !sentence.before(end).is_mark(b"]") {
        let token = sentence.get(end);
        if token.is_mark(b"[") || !token.is_free() {
            return None;
        }
        if !is_gap(token) && !token.is_mark(b"];()") {
            pieces.push(end);
        }
        end += 1;
    }
    let has_opener = sentence.get(*pieces.first()?).is_in(&OPENERS);
    let has_closer = sentence.get(*pieces.last()?).is_in(&CLOSERS);
    let pieces = &pieces[usize::from(has_opener)..pieces.len() - usize::from(has_closer)];
    let moves: Vec<usize> =
        pieces.iter().copied().filter(|&at| is_move(sentence, at, kind)).collect();
    let is_list = match kind {
        Kind::Number => pieces.first().is_some_and(|first| moves.first() == Some(first)),
        _ if names_a_path(sentence, open) => true,
        _ => {
            (has_opener || !moves.is_empty())
                && !pieces.iter().any(|&at| sentence.get(at).ends_caption())
        }
    };
    is_list.then_some(List {
        tokens: open..end,
        is_spoiled: moves.len() < pieces.len(),
        moves,
        is_marked: true,
    })
}

/// Returns the list without brackets whose first move is at `first`.
fn chain(sentence: &Sentence<'_>, first: usize, kind: Kind) -> List {
    let mut list =
        List { tokens: first..first + 1, moves: vec![first], is_spoiled: false, is_marked: false };
    loop {
        let next = sentence.skip(list.tokens.end, is_gap);
        let gap = &sentence.tokens[list.tokens.end..next];
        if is_move(sentence, next, kind) && !sentence.get(next + 1).ends_caption() {
            list.moves.push(next);
        } else if is_piece(sentence, &list, next, kind) {
            let is_last = !is_move(sentence, sentence.skip(next + 1, is_gap), kind);
            let is_closer = is_last && sentence.get(next).is_in(&CLOSERS);
            list.is_spoiled |= !is_closer;
            list.is_marked |= is_closer;
        } else {
            break;
        }
        list.is_marked |= gap.iter().any(|token| token.kind == Kind::Arrow);
        list.tokens.end = next + 1;
    }

    // The list may have begun with pieces that are no moves.
    let separator = sentence.get(sentence.skip(first + 1, |token| token.is_mark(b"'\"")));
    loop {
        let gap = sentence.tokens[..list.tokens.start]
            .iter()
            .rev()
            .take_while(|token| is_separator(token) || token.is_mark(b"'\""));
        let Some(at) = list.tokens.start.checked_sub(gap.clone().count() + 1) else { return list };
        let (piece, before) = (sentence.get(at), sentence.before(at));
        let stands_alone = !before.is_word() && !before.is_number();
        let is_same_separator =
            gap.into_iter().any(|token| is_separator(token) && token.text == separator.text);
        if !piece.is_word() || !piece.is_free() || !stands_alone || piece.is_in(&PATHS) {
            return list;
        } else if piece.is_in(&OPENERS) && list.tokens.start == first {
            list.is_marked |= at + 1 < first;
        } else if is_same_separator {
            list.is_spoiled = true;
        } else {
            return list;
        }
        list.tokens.start = at;
    }
}

/// True if the token at `at`, which is no move, is still a piece of the list before it.
fn is_piece(sentence: &Sentence<'_>, list: &List, at: usize, kind: Kind) -> bool {
    let token = sentence.get(at);
    let is_separated = sentence.tokens[list.tokens.end..at].iter().any(is_separator);
    let ends_list = |at: usize| {
        let token = sentence.get(at);
        matches!(token.kind, Kind::Stop | Kind::End)
            || token.is_mark(b";|()[]{}:=")
            || token.is("or")
            || !token.is_free()
    };
    if token.kind == Kind::Stop {
        // A question mark or an ellipsis stands where a move should.
        return is_separated && list.moves.len() > 1;
    }
    let is_fraction = token.is_number() && token.text.contains(&b'.');
    if ends_list(at)
        || is_fraction
        || (sentence.begins_caption(at)
            && token.is_word()
            && (is_separated || token.text.len() > 1))
    {
        return false;
    }
    // It is a piece if the moves go on soon after it, or if it stands alone as each of them does.
    let mut later = (at + 1..at + 6).take_while(|&later| !ends_list(later));
    let resumes = later.any(|later| {
        is_move(sentence, later, kind)
            && (is_separator(sentence.before(later))
                || later == at + 1
                || !sentence.before(later).is_word())
    });
    let stands_alone = ends_list(at + 1)
        || is_separator(sentence.get(at + 1))
        || sentence.get(at + 1).is_mark(b"'\"")
        || (!is_separated && sentence.begins_caption(at + 1));
    let is_verdict = list.moves.len() == 1 && token.is_in(&SUCCESSES) && !token.is_in(&CLOSERS);
    let is_after_count = kind == Kind::Number && list.moves.len() == 1;
    !is_after_count && (resumes || (stands_alone && !is_verdict))
}

/// True if the sentence offers the list as its path.
fn is_claimed(sentence: &Sentence<'_>, list: &List, kind: Kind, answer: &Answer) -> bool {
    let (start, end) = (list.tokens.start, list.tokens.end);
    let lead = sentence.lead(start);
    let offered = sentence.tokens[..start]
        .iter()
        .rev()
        .take_while(|token| token.is_in(&ALTERNATIVES) || token.is_mark(b",(/"));
    let is_offered = offered.into_iter().any(|token| {
        token.is_mark(b"/") || (token.is_word() && !token.is("to") && !token.is("and"))
    });
    if is_offered && kind == Kind::Word && !answer.is_absent() {
        return true;
    }
    let first = sentence.get(start);
    // A path that breaks off with a word such as `stuck` is a report of failure, but a spoiled one.
    let is_stated =
        !first.is_denied && !first.is_off_topic && (list.is_spoiled || !sentence.reports_failure);
    if !is_stated || names_choices(lead.words) || sentence.denies_from(end) {
        return false;
    }
    let has_path_word = lead.has(&PATHS);
    let is_introduced = has_path_word
        && (lead.is_caption
            || lead.ends_in(&PATHS)
            || lead.words.last().is_some_and(|word| word.is("is") || word.is("are")));
    let is_several = list.moves.len() > 1;
    if kind == Kind::Number {
        let has_tiles = sentence.notation == Notation::Number;
        let is_one_tile = list.is_marked
            || lead.words.last().is_some_and(|word| word.is("path") || word.is("move"));
        let is_spelled_out =
            is_several && lead.ends_in(&FILLERS) && sentence.before(list.moves[1]).is_in(&FILLERS);
        return is_spelled_out
            || (is_introduced && lead.is_caption && (is_several || (has_tiles && is_one_tile)))
            || (has_tiles
                && lead.words.is_empty()
                && (list.moves.len() > 2 || (is_several && lead.is_caption) || list.is_marked));
    }

    let is_unmistakable =
        is_several || list.is_marked || is_unmistakable_word(sentence.get(list.moves[0]).text);
    let after = sentence.get(end);
    let runs_into_prose = after.is_word() && !after.is("or") && !sentence.begins_caption(end);
    if is_introduced {
        return is_unmistakable || !runs_into_prose;
    }
    let has_count = sentence.tokens.iter().take(256).any(|token| token.owner == Owner::Count);
    let stands_alone = lead.words.is_empty() && !runs_into_prose;
    let is_captioned = lead.is_caption && !runs_into_prose && !is_menu(sentence, list);
    (is_unmistakable && (stands_alone || has_count || is_captioned))
        || (has_count && stands_alone && !list.is_spoiled)
}

/// True if the list names each of some directions once, as `Keys: up, down, left, right` does.
fn is_menu(sentence: &Sentence<'_>, list: &List) -> bool {
    let mut steps = Steps::default();
    list.moves.iter().take(5).for_each(|&at| _ = spell(sentence.get(at).text, &mut steps));
    let is_repeated =
        |step: &Move| steps.directions.iter().filter(|&other| other == step).count() > 1;
    (list.moves.len() != 1 || list.is_marked) && !steps.directions.iter().any(is_repeated)
}

/// True if a word of moves' letters is too long to be chance, and is neither a name nor English.
fn is_unmistakable_word(word: &[u8]) -> bool {
    let is_one_case =
        !word.iter().any(u8::is_ascii_lowercase) || !word.iter().any(u8::is_ascii_uppercase);
    word.len() > 2 && is_one_case && direction_named(word).is_none() && !NOT_PATHS.contains(word)
}
