//! The `'` that stops a spreadsheet from running a text cell as a formula.

use crate::syntax::text;

/// Tells whether a spreadsheet would take this cell for a formula. The first characters are those
/// that OWASP lists for CSV injection.
#[inline]
pub fn needs_mark(cell: &[u8]) -> bool {
    match cell {
        [b'+' | b'-'] => false,
        [b'+' | b'-', rest @ ..] => !is_unsigned_number(rest),
        [b'=' | b'@' | b'\t' | b'\r' | b'\n' | 0, ..] => true,
        // These are the full-width forms of `=`, `+`, `-` and `@`.
        [0xEF, 0xBC, 0x9D | 0x8B | 0x8D | 0xA0, ..] => true,
        _ => false,
    }
}

/// Tells whether this cell is a formula with a `'` before it.
pub fn has_mark(cell: &[u8]) -> bool {
    matches!(cell, [b'\'', rest @ ..] if needs_mark(rest))
}

/// Tells whether this is a number as programs and spreadsheets write one in any language.
fn is_unsigned_number(text: &[u8]) -> bool {
    const NAMED: [&[u8]; 3] = [b"inf", b"infinity", b"nan"];
    if matches!(text, [b'+' | b'-', ..]) {
        return false;
    }
    if text::number(text).is_some() || NAMED.iter().any(|name| text.eq_ignore_ascii_case(name)) {
        return true;
    }
    let text = text.strip_suffix(b"%").unwrap_or(text);
    is_written_with(text, b'.', b',') || is_written_with(text, b',', b'.')
}

fn is_written_with(text: &[u8], decimal_mark: u8, group_mark: u8) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let whole_len = text.iter().position(|&byte| byte == decimal_mark).unwrap_or(text.len());
    let (whole, fraction) = text.split_at(whole_len);
    let mut groups = whole.split(|&byte| byte == group_mark);
    let is_whole = groups.next().is_some_and(is_digits)
        && groups.all(|group| group.len() == 3 && is_digits(group));
    match fraction {
        [] => is_whole,
        // The digits after the mark may have an exponent, as a whole number may.
        [_, rest @ ..] => {
            let starts_with_digit = rest.first().is_some_and(u8::is_ascii_digit);
            is_whole && starts_with_digit && !rest.contains(&b'.') && text::number(rest).is_some()
        }
    }
}
