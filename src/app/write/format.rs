//! The output formats: which one a file's name asks for, what goes round its rows, and how text is
//! escaped for a terminal or for markup.

use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::path::Path;

/// The extensions that programs take for something other than text.
const BINARY_EXTENSIONS: [&str; 9] =
    ["xlsx", "xls", "ods", "parquet", "feather", "npy", "npz", "pkl", "pickle"];

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("tilebatch does not write .{0} files")]
pub struct UnwritableFormat(&'static str);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    #[default]
    Csv,
    Tsv,
    Jsonl,
    /// The rows of JSON Lines, which `Framing` makes into one array.
    Json,
    /// Only the move counts are written.
    Plain,
    /// Only the paths are written.
    Paths,
}

impl OutputKind {
    /// Returns the format that a file's extension names, beneath any that names a compression.
    pub fn for_path(path: &Path) -> Result<OutputKind, UnwritableFormat> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz").trim_end_matches(".zst");
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        if let Some(binary) = BINARY_EXTENSIONS.into_iter().find(|&known| known == extension) {
            return Err(UnwritableFormat(binary));
        }
        Ok(match extension {
            "tsv" | "tab" => OutputKind::Tsv,
            "jsonl" | "ndjson" => OutputKind::Jsonl,
            "json" => OutputKind::Json,
            _ => OutputKind::Csv,
        })
    }

    /// Returns the format in which each row is made.
    pub fn of_rows(self) -> OutputKind {
        if self == OutputKind::Json { OutputKind::Jsonl } else { self }
    }

    pub fn has_columns(self) -> bool {
        !matches!(self, OutputKind::Plain | OutputKind::Paths)
    }

    pub fn is_delimited(self) -> bool {
        matches!(self, OutputKind::Csv | OutputKind::Tsv)
    }

    pub fn delimiter(self) -> u8 {
        if self == OutputKind::Tsv { b'\t' } else { b',' }
    }
}

/// The last step for whole rows, whoever has made them. It turns JSON Lines into the items of an
/// array, and keeps text from driving a terminal.
#[derive(Clone, Debug)]
pub struct Framing {
    kind: OutputKind,
    is_for_terminal: bool,
    /// True if rows stand before the next ones, even if another shard or run has written them.
    pub follows_rows: bool,
    framed: Vec<u8>,
}

impl Framing {
    pub fn new(kind: OutputKind, is_for_terminal: bool) -> Framing {
        Framing { kind, is_for_terminal, follows_rows: false, framed: Vec::new() }
    }

    pub fn header<'a>(&'a mut self, header: &'a [u8]) -> &'a [u8] {
        if !self.is_for_terminal {
            return header;
        }
        self.framed.clear();
        escape_controls(header, self.kind, &mut self.framed);
        &self.framed
    }

    /// Returns the rows as they are to be written. Each must end in a line feed.
    pub fn rows<'a>(&'a mut self, rows: &'a [u8]) -> &'a [u8] {
        if self.kind != OutputKind::Json {
            return self.header(rows);
        }
        self.framed.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', rows) {
            // The comma goes before a row, since nothing knows which row will be the last.
            self.framed.extend_from_slice(if self.follows_rows { b",\n" } else { b"\n" });
            self.follows_rows = true;
            if self.is_for_terminal {
                escape_controls(&rows[start..end], self.kind, &mut self.framed);
            } else {
                self.framed.extend_from_slice(&rows[start..end]);
            }
            start = end + 1;
        }
        &self.framed
    }

    /// Returns what follows the last row.
    pub fn footer(&self) -> &'static [u8] {
        if self.kind == OutputKind::Json { b"\n]\n" } else { b"" }
    }
}

/// Appends text with its control characters escaped, except tabs and line feeds. JSON stays JSON.
fn escape_controls(text: &[u8], kind: OutputKind, out: &mut Vec<u8>) {
    const INFALLIBLE: &str = "memory takes any write";
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            let reorders_text =
                matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
            if matches!(character, '\t' | '\n') || !(character.is_control() || reorders_text) {
                out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            } else if kind.of_rows() == OutputKind::Jsonl {
                write!(out, "\\u{:04x}", u32::from(character)).expect(INFALLIBLE);
            } else {
                write!(out, "{}", character.escape_default()).expect(INFALLIBLE);
            }
        }
        // These bytes are controls at a terminal that is not set to UTF-8.
        for &byte in chunk.invalid() {
            match byte {
                0x80..0xA0 => write!(out, "\\x{byte:02x}").expect(INFALLIBLE),
                _ => out.push(byte),
            }
        }
    }
}

/// Text for HTML, XML or SVG, in an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            // XML has no way at all to write most of these.
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => write!(f, "{}", c.escape_default()),
            _ => f.write_char(c),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_beneath_a_compression_names_the_format() {
        let kind = |name| OutputKind::for_path(Path::new(name)).ok();
        assert_eq!(kind("a.TSV.gz"), Some(OutputKind::Tsv));
        assert_eq!(kind("a.json/json"), Some(OutputKind::Csv));
        assert_eq!(kind("a.xlsx.zst"), None);
    }

    #[test]
    fn rows_in_any_batches_make_one_array() {
        let mut framing = Framing::new(OutputKind::Json, false);
        let batches = ["", "1\n2\n", "", "3\n"].map(|rows| framing.rows(rows.as_bytes()).to_vec());
        assert_eq!([&batches.concat(), framing.footer()].concat(), b"\n1,\n2,\n3\n]\n");
    }

    #[test]
    fn text_cannot_drive_a_terminal() {
        let shown = |kind, rows: &[u8]| Framing::new(kind, true).rows(rows).to_vec();
        assert_eq!(shown(OutputKind::Csv, b"\x1b\t\x9b\xe9\n"), b"\\u{1b}\t\\x9b\xe9\n");
        assert_eq!(shown(OutputKind::Jsonl, "\"\u{202E}\"\n".as_bytes()), b"\"\\u202e\"\n");
    }

    #[test]
    fn text_cannot_become_markup() {
        assert_eq!(Escaped("<é a=\"'&\0>").to_string(), "&lt;é a=&quot;&#39;&amp;\\u{0}&gt;");
    }
}
