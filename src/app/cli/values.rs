//! Parsers for the flags' values.

use std::time::Duration;

use encoding_rs::Encoding;

pub use crate::syntax::grammar::pattern;

/// Reads a time in seconds, which may have a fraction.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) => Ok(duration),
        _ => Err("give a number of seconds, such as 0.5 or 60"),
    }
}

/// Reads the value of --memory.
pub fn bytes(text: &str) -> Result<u64, &'static str> {
    parse_bytes(text).ok_or("give a size such as 512M or 4G")
}

/// Reads an amount of memory, such as `512M` or `4GiB`, for the command and the Python package.
/// Units are powers of 1024, in either case.
pub fn parse_bytes(text: &str) -> Option<u64> {
    let upper = text.to_ascii_uppercase();
    let sized = upper.trim_end_matches('B').trim_end_matches('I');
    let number = sized.trim_end_matches(['K', 'M', 'G', 'T']);
    let power = ["", "K", "M", "G", "T"].iter().position(|unit| *unit == &sized[number.len()..]);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number @ 0.0..), Some(power)) => Some((number * 1024f64.powi(power as i32)) as u64),
        _ => None,
    }
}

/// Reads the byte between fields. A tab may be given as `\t` or `tab`.
pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"\\t" | b"tab" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("a delimiter is one ASCII character, and no letter, digit or quote"),
    }
}

/// Finds an encoding by its label in the Encoding Standard, or by its name in Python.
pub fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    // Python's names differ from the standard's labels, most of them only in their punctuation.
    let dashed = name.trim().to_ascii_lowercase().replace(['_', ' '], "-");
    let joined = dashed.replace('-', "");
    let labels = [name, &dashed, &joined, label_for_python(&joined)];
    match labels.iter().find_map(|label| Encoding::for_label(label.as_bytes())) {
        Some(encoding) if encoding == encoding_rs::REPLACEMENT => {
            Err("the Encoding Standard has no decoder for it; convert the file with iconv first")
        }
        Some(encoding) => Ok(encoding),
        None => Err("unknown encoding; try utf-8, windows-1252, gbk or utf-16le"),
    }
}

/// The standard's label for one of Python's names, given in lower case without punctuation.
fn label_for_python(name: &str) -> &str {
    match name {
        "u8" | "utf" | "utf8sig" | "cp65001" => "utf-8",
        "u16" | "utf16" | "utf16le" => "utf-16le",
        "utf16be" => "utf-16be",
        "latin" => "latin1",
        "latin7" => "iso-8859-13",
        "latin8" => "iso-8859-14",
        "latin9" => "iso-8859-15",
        "latin10" | "iso885916" => "iso-8859-16",
        "cp874" | "tis620" => "windows-874",
        "cp932" | "932" | "mskanji" | "shiftjis" => "shift_jis",
        "eucjp" | "ujis" => "euc-jp",
        "iso2022jp" => "iso-2022-jp",
        "cp936" | "936" | "ms936" | "euccn" => "gbk",
        "cp949" | "949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp950" | "950" | "ms950" | "big5hkscs" => "big5",
        "koi8r" => "koi8-r",
        "koi8u" => "koi8-u",
        "macroman" => "macintosh",
        "maccyrillic" => "x-mac-cyrillic",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_has_an_optional_unit_of_powers_of_1024() {
        for (text, bytes) in [
            ("0", 0),
            ("100b", 100),
            ("1.5k", 1536),
            ("512 M", 1 << 29),
            ("4GiB", 1 << 32),
            ("2TB", 1 << 41),
        ] {
            assert_eq!(parse_bytes(text), Some(bytes), "{text}");
        }
        for text in ["", "G", "-1M", "4KK", "4P", "nan"] {
            assert_eq!(parse_bytes(text), None, "{text}");
        }
    }

    #[test]
    fn an_encoding_may_have_its_name_in_python() {
        let names = [
            ("utf_8_sig", "UTF-8"),
            ("Latin-1", "windows-1252"),
            ("cp932", "Shift_JIS"),
            ("UTF 16 BE", "UTF-16BE"),
        ];
        for (name, standard) in names {
            assert_eq!(encoding(name).map(Encoding::name), Ok(standard));
        }
        assert!(encoding("iso-2022-kr").unwrap_err().contains("no decoder"));
        assert!(encoding("ebcdic").unwrap_err().contains("unknown"));
    }
}
