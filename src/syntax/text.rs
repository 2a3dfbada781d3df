//! Byte strings: their lines, numbers and words, their excerpts in messages, and stores of many.
//!
//! Input stays bytes throughout, so that text in any encoding survives.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;

/// The byte-order mark of UTF-8.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Drops white space at both ends. That includes no-break and ideographic spaces, the byte-order
/// mark that joining files leaves at the start of a line, and the end-of-file mark of DOS.
pub fn trim(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text.trim_ascii() {
            [0xEF, 0xBB, 0xBF, rest @ ..]
            | [0xC2, 0xA0, rest @ ..]
            | [0xE3, 0x80, 0x80, rest @ ..]
            | [rest @ .., 0xC2, 0xA0]
            | [rest @ .., 0xE3, 0x80, 0x80]
            | [rest @ .., 0x1A] => rest,
            trimmed => return trimmed,
        };
    }
}

/// Returns the lines of `text` without their ends. A final line end starts no empty line.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(line_len(text));
        text = &rest[line_end(rest)..];
        Some(line)
    })
}

/// Returns the length of the line that `text` starts with, without its end.
#[inline]
pub fn line_len(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Returns the length of the line end that `text` starts with: LF, CRLF, CR CR LF or CR alone.
pub fn line_end(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// Counts the line ends in `text`, of all the kinds that [`line_end`] knows.
pub fn count_line_ends(mut text: &[u8]) -> u64 {
    let Some(first) = memchr::memchr2(b'\n', b'\r', text) else { return 0 };
    text = &text[first..];
    if memchr::memchr(b'\r', text).is_none() {
        return memchr::memchr_iter(b'\n', text).count() as u64;
    }
    let mut count = 0;
    while let Some(at) = memchr::memchr2(b'\n', b'\r', text) {
        text = &text[at + line_end(&text[at..])..];
        count += 1;
    }
    count
}

/// Returns where `part`, which must be a slice of `whole`, starts in it.
pub fn offset_in(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Parses a text that consists of decimal digits alone.
pub fn unsigned(text: &[u8]) -> Option<u64> {
    if text.is_empty() {
        return None;
    }
    let mut value: u64 = 0;
    for &byte in text {
        let digit = char::from(byte).to_digit(10)?;
        value = value.checked_mul(10)?.checked_add(digit.into())?;
    }
    Some(value)
}

/// Parses a decimal number, with any sign, fraction and exponent. `inf` and `nan` are not numbers.
pub fn number(text: &[u8]) -> Option<f64> {
    if !text.iter().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)) {
        return None;
    }
    std::str::from_utf8(text).ok()?.parse().ok()
}

/// Appends a number in decimal.
pub fn push_number(out: &mut Vec<u8>, number: impl itoa::Integer) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// Makes text safe to print, by escaping the characters that could drive a terminal.
pub fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A piece of the user's text for a message. It displays quoted, shortened and escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt(Box<str>);

impl Excerpt {
    const MAX_CHARS: usize = 60;

    /// Takes the start of `text`, which may be in any encoding.
    pub fn new(text: &[u8]) -> Excerpt {
        // One character more than is shown tells whether the text goes on.
        let max_bytes = (Excerpt::MAX_CHARS + 1) * char::MAX.len_utf8();
        let start = String::from_utf8_lossy(&text[..text.len().min(max_bytes)]);
        let shown: String = start.chars().take(Excerpt::MAX_CHARS).collect();
        let ellipsis = if shown.len() < start.len() { "..." } else { "" };
        Excerpt(format!("\"{}{ellipsis}\"", escaped(&shown)).into())
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Returns the user's text as an [`Excerpt`] displays it.
pub fn excerpt(text: &[u8]) -> String {
    Excerpt::new(text).0.into()
}

/// Returns the whole characters that fit into the first `most` bytes of the text.
#[cfg(feature = "cli")]
pub fn truncated(text: &str, most: usize) -> &str {
    &text[..(0..=most).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)]
}

/// True if a name has one of these words in it, in any case. Both `start_state` and
/// `initialState` have the word `state`.
pub fn has_word(name: &[u8], words: &[&str]) -> bool {
    let same_word = |a: &u8, b: &u8| {
        let starts_capitalised_word = a.is_ascii_lowercase() && b.is_ascii_uppercase();
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !starts_capitalised_word
    };
    name.chunk_by(same_word)
        .any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word.as_bytes())))
}

/// Counts how many of the ten digits occur in `text`.
pub fn distinct_digits(text: &[u8]) -> usize {
    (b'0'..=b'9').filter(|digit| text.contains(digit)).count()
}

/// Puts a count before a noun in the singular or plural: `1 board`, `2 boards`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Many short texts with no allocation for each.
#[derive(Clone, Debug, Default)]
pub struct PackedTexts {
    bytes: Vec<u8>,
    /// The low half of where each text ends.
    ends: Vec<u32>,
    /// The indices of the texts at which the high half goes up by one. Below 4 GiB it is empty.
    carries: Vec<usize>,
}

impl PackedTexts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.carries.clear();
    }

    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        while (self.carries.len() as u64) < self.bytes.len() as u64 >> u32::BITS {
            self.carries.push(self.ends.len());
        }
        self.ends.push(self.bytes.len() as u32);
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.end_of(index - 1) };
        &self.bytes[start..self.end_of(index)]
    }

    #[inline]
    fn end_of(&self, index: usize) -> usize {
        let high = self.carries.iter().take_while(|&&first| first <= index).count() as u64;
        (high << u32::BITS | u64::from(self.ends[index])) as usize
    }
}

/// Different texts, numbered in the order in which they were added.
#[derive(Default)]
pub struct TextIndex {
    texts: PackedTexts,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl TextIndex {
    /// Returns the number of `text`, if it has been added.
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        let is_it = |&number: &u32| self.texts.get(number as usize) == text;
        self.numbers.find(self.hasher.hash_one(text), is_it).map(|&number| number as usize)
    }

    /// Adds a text that is not there yet.
    pub fn push(&mut self, text: &[u8]) {
        let number = self.texts.len() as u32;
        self.texts.push(text);
        let hash_of = |&number: &u32| self.hasher.hash_one(self.texts.get(number as usize));
        self.numbers.insert_unique(hash_of(&number), number, hash_of);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_in_four_ways() {
        let found: Vec<_> = lines(b"a\nb\r\nc\r\r\nd\r\re\n\n").collect();
        assert_eq!(found, ["a", "b", "c", "d", "", "e", ""].map(str::as_bytes));
        assert_eq!(lines(b"").count(), 0);
    }

    #[test]
    fn numbers_are_plain_decimals() {
        assert_eq!(unsigned(b"18446744073709551615"), Some(u64::MAX));
        for text in ["18446744073709551616", "", "+1", "1 "] {
            assert_eq!(unsigned(text.as_bytes()), None, "{text}");
        }
        assert_eq!([&b"-1.5e1"[..], b"inf", b"nan"].map(number), [Some(-15.0), None, None]);
    }

    #[test]
    fn an_excerpt_is_escaped_and_cut_by_characters() {
        let longest = "𝄞".repeat(60);
        assert_eq!(excerpt(longest.as_bytes()), format!("\"{longest}\""));
        assert_eq!(excerpt(format!("{longest}a").as_bytes()), format!("\"{longest}...\""));
        assert_eq!(excerpt(b"\x1b[m\n"), r#""\u{1b}[m\n""#);
    }

    #[test]
    fn a_name_splits_at_symbols_and_capitals() {
        let has_state = |name: &str| has_word(name.as_bytes(), &["state"]);
        assert_eq!(
            ["start_state", "initialState", "STATE1", "statement"].map(has_state),
            [true, true, true, false]
        );
    }
}
