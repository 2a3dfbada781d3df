//! What a spreadsheet writes in a cell whose formula has failed, such as `#REF!`.
//!
//! Most of these start with `#`, but they stand for a lost board and must never pass for a comment.

/// The English values, and those of other languages that the pattern in [`is_translated`] misses.
pub const ERROR_VALUES: [&str; 21] = [
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#NAME?",
    "#DIV/0!",
    "#NULL!",
    "#NUM!",
    "#SPILL!",
    "#CALC!",
    "#ERROR!",
    "#FIELD!",
    "#BLOCKED!",
    "#CONNECT!",
    "#BUSY!",
    "#UNKNOWN!",
    "#PYTHON!",
    "#GETTING_DATA",
    "#NV",
    "#YOK",
    "#HIÁNYZIK",
    "#NENÍ_K_DISPOZICI",
];

const FIELD_ENDS: &[u8] = b",;|\t\"\r\n";

/// True if `text` starts with an error value.
pub fn starts_with_error_value(text: &[u8]) -> bool {
    if !matches!(text, [b'#' | b'E', ..]) {
        return false;
    }
    let field = text.split(|byte| FIELD_ENDS.contains(byte)).next().unwrap_or_default();
    let word = field.split(|&byte| byte == b' ').next().unwrap_or_default();
    let is_libre_office = matches!(word, [b'E', b'r', b'r', b':', b'5', _, _]);
    // A comment may start with `#NOTE!`, so an unknown word counts only if it stands alone.
    let stands_alone = word == field.trim_ascii_end();
    is_libre_office
        || ERROR_VALUES.iter().any(|name| name.as_bytes() == word)
        || (stands_alone && is_translated(word))
}

/// True if any word of `text` is an error value.
pub fn has_error_value(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'#', b'E', text).any(|at| starts_with_error_value(&text[at..]))
}

/// True if `word` has the look of the English values: `#BEZUG!`, `#¿NOMBRE?`, `#N/D`, `#Н/Д`.
fn is_translated(word: &[u8]) -> bool {
    let [b'#', name @ ..] = word else { return false };
    let name = String::from_utf8_lossy(name);
    let is_in_capitals =
        name.chars().any(char::is_uppercase) && !name.chars().any(char::is_lowercase);
    let is_abbreviation = name.chars().count() == 3 && name.chars().nth(1) == Some('/');
    is_in_capitals && (name.ends_with(['!', '?']) || is_abbreviation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn error_values_are_told_from_comments() {
        for text in ["#REF!", "#N/A,3", "#REF! and more", "Err:502", "#BEZUG!", "#Н/Д"] {
            assert!(starts_with_error_value(text.as_bytes()), "{text}");
        }
        for text in ["#NOTE! read this", "# REF!", "#1 2 3", "#Done!", "Error"] {
            assert!(!starts_with_error_value(text.as_bytes()), "{text}");
        }
    }
}
