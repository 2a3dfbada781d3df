//! Parsers for the flags' values.

use std::time::Duration;

use encoding_rs::Encoding;

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(duration)) => Ok(duration),
        _ => Err("give a number of seconds, such as 0.5 or 60"),
    }
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let sized = upper.trim_end_matches('B').trim_end_matches('I');
    let number = sized.trim_end_matches(['K', 'M', 'G', 'T']);
    let power = ["", "K", "M", "G", "T"].iter().position(|unit| *unit == &sized[number.len()..]);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number @ 0.0..), Some(power)) => Ok((number * 1024f64.powi(power as i32)) as u64),
        _ => Err("give a size such as 512M or 4G"),
    }
}

pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"\\t" | b"tab" => Ok(b'\t'),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("a delimiter is one ASCII character, and no letter, digit or quote"),
    }
}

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
