//! The label with which a line says which board it is about.

use super::sentence::digits_at;
use super::words::{BOARD_FILES, LABELS};
use crate::syntax::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelStyle {
    /// A number alone, as in `3.`, `3)` or `3:`. It may just as well number a step.
    Number,
    /// `#3`.
    Hash,
    /// A word and a number, as in `Case #3:`. It holds the word's place in `LABELS`.
    Word(u8),
    /// A file's name, as in `p03.txt:`, or an id. Its number is its place among a transcript's names.
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub style: LabelStyle,
    pub number: u32,
}

/// A line that starts with a label.
pub struct Labelled<'a> {
    pub label: Label,
    /// The name, if its style is `LabelStyle::Name`.
    pub name: &'a [u8],
    pub rest: &'a [u8],
    /// True if a mark or the line's end follows it. Otherwise it may be the start of a sentence.
    pub is_marked_off: bool,
}

/// What programs draw around a heading.
const DECORATION: &[u8] = b" \t=-*[]<>";

pub fn split_label(line: &[u8]) -> Option<Labelled<'_>> {
    if line.first()?.is_ascii_digit()
        && let Some(numbered) = split_number_label(line)
    {
        return Some(numbered);
    }
    let line = skip(line, DECORATION);
    if let Some(named) = split_file_label(line) {
        return Some(named);
    }
    let (style, rest) = match line.strip_prefix(b"#") {
        Some(rest) => (LabelStyle::Hash, rest),
        None => split_label_word(line)?,
    };
    let digits = digits_at(rest, 0);
    let number = number_in(&rest[..digits])?;
    let mut rest = &rest[digits..];
    if rest.first().is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    for of in [&b"/"[..], b" of "] {
        if let Some(total) = rest.strip_prefix(of) {
            rest = &total[digits_at(total, 0)..];
        }
    }
    Some(labelled(Label { style, number }, rest))
}

fn split_number_label(line: &[u8]) -> Option<Labelled<'_>> {
    let digits = digits_at(line, 0);
    let rest = match &line[digits..] {
        [b'.' | b')', b' ' | b'\t', rest @ ..] => rest,
        // A second colon makes it the time of day.
        [b':', b'0'..=b'9', b'0'..=b'9', b':', ..] => return None,
        [b':', rest @ ..] => rest,
        [b'=', rest @ ..] if !rest.starts_with(b">") => rest,
        _ => return None,
    };
    let label = Label { style: LabelStyle::Number, number: number_in(&line[..digits])? };
    Some(Labelled { label, name: b"", rest: rest.trim_ascii_start(), is_marked_off: false })
}

fn split_label_word(line: &[u8]) -> Option<(LabelStyle, &[u8])> {
    let len = line.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let word = LABELS.position(&line[..len])?;
    let rest = skip(&line[len..], b" \t#_");
    // `Test case 3` has two of the words.
    let has_second_word = rest.get(..4).is_some_and(|second| second.eq_ignore_ascii_case(b"case"));
    let rest = if has_second_word { skip(&rest[4..], b" \t#_") } else { rest };
    Some((LabelStyle::Word(word as u8), rest))
}

fn split_file_label(line: &[u8]) -> Option<Labelled<'_>> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-/\\".contains(byte);
    let (name, rest) = line.split_at(line.iter().take_while(is_in_name).count());
    let dot = memchr::memrchr(b'.', name)?;
    if dot == 0 || !BOARD_FILES.contains(&name[dot + 1..]) {
        return None;
    }
    Some(Labelled { name, ..labelled(Label { style: LabelStyle::Name, number: 0 }, rest) })
}

fn labelled(label: Label, rest: &[u8]) -> Labelled<'_> {
    if skip(rest, b" \t=-*]>:.)").is_empty() {
        return Labelled { label, name: b"", rest: b"", is_marked_off: true };
    }
    match rest.trim_ascii_start() {
        [b'-' | b'=', b'>', rest @ ..]
        | [b':' | b'=' | b')' | b']', rest @ ..]
        | [b'.' | b'-' | b',', b' ', rest @ ..] => {
            Labelled { label, name: b"", rest: skip(rest, b" \t*"), is_marked_off: true }
        }
        rest => Labelled { label, name: b"", rest, is_marked_off: false },
    }
}

fn number_in(digits: &[u8]) -> Option<u32> {
    text::unsigned(digits)?.try_into().ok()
}

fn skip<'a>(text: &'a [u8], bytes: &[u8]) -> &'a [u8] {
    &text[text.iter().take_while(|byte| bytes.contains(byte)).count()..]
}
