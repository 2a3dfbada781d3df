//! The `'` that stops a spreadsheet from running a text cell as a formula.

use crate::syntax::text;

/// True if a spreadsheet would take this cell for a formula. The first characters are those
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

/// True if this cell is a formula with a `'` before it.
pub fn has_mark(cell: &[u8]) -> bool {
    matches!(cell, [b'\'', rest @ ..] if needs_mark(rest))
}

/// True if this is a number as programs and spreadsheets write one in any language.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_needs_the_mark() {
        for cell in ["=A1", "@a", "\ta", "＝1", "-1+2", "--1", "+a", "-1,23,4", "-1,5.2.1"] {
            assert!(needs_mark(cell.as_bytes()), "{cell}");
            assert!(has_mark(format!("'{cell}").as_bytes()), "{cell}");
        }
    }

    #[test]
    fn a_signed_number_or_plain_text_needs_none() {
        for cell in ["", "-", "a=1", "-1", "+1.5e3", "-Inf", "-1,234.5", "-1.234,5", "-2,5%"] {
            assert!(!needs_mark(cell.as_bytes()), "{cell}");
            assert!(!has_mark(format!("'{cell}").as_bytes()), "{cell}");
        }
    }
}
