//! Counts and paths with no other words around them.
//!
//! ```text
//! bare = count [unit] [path] | path
//! path = ((direction [run length]) | gap)*  |  (tile | gap)*
//! ```

use super::tokens::{count_of, digits_at};
use super::words::UNITS;
use crate::puzzle::board::{MAX_CELLS, MAX_SIDE, Move};
use crate::syntax::answer::{Answer, Claim, Steps};
use crate::syntax::text;

/// In the order of `Move::ALL`.
const DIRECTIONS: [&[u8]; 4] = [b"down", b"left", b"right", b"up"];
const GAPS: &[u8] = b" \t,;[](){}'\"|>=";

/// Adds the claims of a bare text to `answer`. If the text is not bare, it changes nothing.
pub fn read_bare(text: &[u8], answer: &mut Answer) -> bool {
    let Some(LeadingCount { count, has_unit, rest }) = leading_count(text) else {
        return read_path(text, answer);
    };
    // A row of numbers with no unit is a path of tiles, and its first number is no count.
    if !rest.is_empty() && !has_unit && !rest.iter().any(u8::is_ascii_alphabetic) {
        let is_count_and_empty_list = is_empty_list(rest) && !matches!(count, Claim::Moves(1..));
        if !is_count_and_empty_list {
            return read_path(text, answer);
        }
    }
    let is_read = rest.is_empty() || read_path(rest, answer);
    if is_read {
        answer.claims.push(count);
    }
    is_read
}

struct LeadingCount<'a> {
    count: Claim,
    has_unit: bool,
    rest: &'a [u8],
}

fn leading_count(text: &[u8]) -> Option<LeadingCount<'_>> {
    let len = text.iter().position(|byte| b" \t,;:".contains(byte)).unwrap_or(text.len());
    let count = count_of(&text[..len])?;
    let mut rest = text[len..].trim_ascii_start();
    let word = rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let has_unit = UNITS.contains(&rest[..word]);
    if has_unit {
        rest = &rest[word..];
    }
    let gap = rest.iter().take_while(|byte| b" \t,;:.".contains(byte)).count();
    Some(LeadingCount { count, has_unit, rest: &rest[gap..] })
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
pub fn read_path(text: &[u8], answer: &mut Answer) -> bool {
    if read_letters(text, answer) {
        return true;
    }
    let is_path = spell_path(text, answer.add_path());
    if !is_path {
        answer.remove_last_path();
    }
    is_path
}

pub fn is_path(text: &[u8]) -> bool {
    let is_letter = |byte: &u8| matches!(byte.to_ascii_lowercase(), b'd' | b'l' | b'r' | b'u');
    match text.first() {
        // Most words are settled by these two arms, which allocate nothing.
        Some(first) if first.is_ascii_alphabetic() && !is_letter(first) => false,
        Some(_) if text.iter().all(is_letter) => true,
        _ => spell_path(text, &mut Steps::default()),
    }
}

/// The direction for which this is the whole word.
pub fn direction_named(word: &[u8]) -> Option<Move> {
    let found = DIRECTIONS.iter().position(|name| word.eq_ignore_ascii_case(name))?;
    Some(Move::ALL[found])
}

fn is_empty_list(text: &[u8]) -> bool {
    matches!(text, b"[]" | b"()" | b"\"\"" | b"''")
}

fn spell_path(text: &[u8], steps: &mut Steps) -> bool {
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
