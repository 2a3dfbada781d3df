use std::fmt::{self, Write};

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
