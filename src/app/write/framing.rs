//! What is done to whole rows on their way out, whoever has made them.

use std::io::Write;

use super::format::OutputKind;

/// Turns JSON Lines into the items of an array, and keeps text from driving a terminal.
#[derive(Clone, Debug)]
pub struct Framing {
    kind: OutputKind,
    is_for_terminal: bool,
    /// Rows stand before the next ones, although another shard or run may have written them.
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

    /// Each of the rows must end in a line feed.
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

    /// What follows the last row.
    pub fn footer(&self) -> &'static [u8] {
        if self.kind == OutputKind::Json { b"\n]\n" } else { b"" }
    }
}

/// Tabs and line feeds stay, since they only lay the text out. JSON stays JSON.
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
