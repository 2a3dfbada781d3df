//! Brings a board's text down to the ASCII that the grammar reads.

use std::borrow::Cow;

use super::scan::{GAP, OPEN, is_in};

/// The distance from a printable ASCII character to its full-width form.
const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
/// The no-break space of Windows-1252.
const NO_BREAK_SPACE: u8 = 0xA0;
/// The longest name of a function, which bounds the work of finding one.
const MAX_NAME_LEN: usize = 32;

/// Turns full-width and box-drawing characters into their ASCII look-alikes, and calls such as
/// `array([...], dtype=int8)` or `np.int64(3)` into their first argument.
pub fn normalised<'a>(text: &'a [u8], blank: Option<&[u8]>) -> Cow<'a, [u8]> {
    let text = if text.is_ascii() {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(with_look_alikes(text, blank))
    };
    let has_call = text.windows(2).any(|pair| pair[1] == b'(' && pair[0].is_ascii_alphanumeric());
    if has_call { Cow::Owned(without_calls(&text)) } else { text }
}

fn with_look_alikes(text: &[u8], blank: Option<&[u8]>) -> Vec<u8> {
    let mut decoded = decode(text);
    if let Some(blank) = blank
        && let Ok(blank) = std::str::from_utf8(blank)
        && !blank.is_ascii()
    {
        decoded = Cow::Owned(decoded.replace(blank, "_"));
    }
    decoded.chars().filter_map(look_alike).collect::<String>().into_bytes()
}

/// Tries UTF-8, GBK and Windows-1252 in turn. A board has so small an alphabet that trying a legacy
/// encoding cannot misread it.
fn decode(text: &[u8]) -> Cow<'_, str> {
    if let Ok(utf8) = std::str::from_utf8(text) {
        return Cow::Borrowed(utf8);
    }
    if !text.contains(&NO_BREAK_SPACE)
        && let Some(gbk) =
            encoding_rs::GBK.decode_without_bom_handling_and_without_replacement(text)
    {
        return gbk;
    }
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0
}

/// Returns the ASCII character that `c` stands for, `c` itself if there is none, or `None` if `c`
/// is invisible.
fn look_alike(c: char) -> Option<char> {
    match c {
        '\u{FEFF}' | '\u{200B}'..='\u{200F}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET),
        '、' => Some(','),
        '×' => Some('x'),
        '【' => Some('['),
        '】' => Some(']'),
        '‘' | '’' | '“' | '”' => Some('\''),
        '│' | '┃' | '║' => Some('|'),
        '\u{2010}'..='\u{2015}' | '−' | '\u{2500}'..='\u{257F}' => Some('-'),
        _ if !c.is_ascii() && c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

/// What an opening parenthesis belongs to.
#[derive(PartialEq)]
enum Parenthesis {
    Call,
    Tuple,
}

fn without_calls(text: &[u8]) -> Vec<u8> {
    let mut out: Vec<u8> = Vec::with_capacity(text.len());
    let mut open = Vec::new();
    for &byte in text {
        match byte {
            b'(' => {
                let name = name_start(&out);
                if out.len() - name > 1 && out[name].is_ascii_alphabetic() {
                    out.truncate(name);
                    open.push(Parenthesis::Call);
                } else {
                    out.push(byte);
                    open.push(Parenthesis::Tuple);
                }
            }
            b')' => match open.pop() {
                Some(Parenthesis::Call) => drop_dtype_argument(&mut out),
                _ => out.push(byte),
            },
            _ => out.push(byte),
        }
    }
    // An unclosed call must stay an error.
    if open.contains(&Parenthesis::Call) { text.to_vec() } else { out }
}

/// Removes NumPy's `, dtype=int8` from the end of a call's arguments.
fn drop_dtype_argument(arguments: &mut Vec<u8>) {
    if let Some(before) = arguments[..name_start(arguments)].strip_suffix(b"dtype=") {
        let before = before.trim_ascii_end();
        arguments.truncate(before.strip_suffix(b",").unwrap_or(before).len());
    }
}

/// Returns where the dotted name at the end of `text` starts.
fn name_start(text: &[u8]) -> usize {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    text.len() - text.iter().rev().take(MAX_NAME_LEN).take_while(in_name).count()
}

/// Returns the dash or the underscore, if one of them separates the cells. A blank is at most one
/// of either, so it does if two of them each follow a cell.
pub fn separating_joiner(text: &[u8]) -> Option<u8> {
    [b'-', b'_'].into_iter().find(|&joiner| {
        let follows_cell = |pair: &&[u8]| pair[1] == joiner && pair[0].is_ascii_alphanumeric();
        text.windows(2).filter(follows_cell).count() > 1
    })
}

/// Replaces each `joiner` that separates two cells by a comma.
pub fn joiners_as_commas(text: &[u8], joiner: u8) -> Vec<u8> {
    let mut out = text.to_vec();
    let mut in_cell = false;
    for (at, byte) in out.iter_mut().enumerate() {
        // Where a cell is due, a joiner before another or before the row's end is the blank.
        let ends_cell = |&next: &u8| next == joiner || is_in(next, GAP);
        let is_blank = !in_cell && text.get(at + 1).is_none_or(ends_cell);
        if *byte == joiner && !is_blank {
            *byte = b',';
        }
        in_cell = !is_in(*byte, GAP | OPEN);
    }
    out
}
