//! Whether a row that matches a template also ends where the template does.

use super::example::Example;
use crate::app::read::records::Syntax;

/// What the bytes after a row must be like, for the row to end where the template does.
#[derive(Clone, Copy)]
pub(super) enum RowEnd {
    Certain,
    /// A CR may turn out to be the start of another line end.
    Cr,
    /// A JSON value takes all the white space after its comma.
    AfterComma,
    /// Without a comma, only the bracket that opens the next value shows that none follows.
    Before(u8),
}

impl RowEnd {
    pub fn of(example: &Example<'_>) -> Option<RowEnd> {
        let text = &example.bytes[example.range.clone()];
        match (&example.layout.splitter.syntax, text) {
            (Syntax::Json { framing, .. }, [first, ..]) if framing.spans_lines() => {
                let ends_in_comma = text.trim_ascii_end().ends_with(b",");
                match first {
                    _ if ends_in_comma => Some(RowEnd::AfterComma),
                    b'[' | b'{' | b'(' => Some(RowEnd::Before(*first)),
                    _ => None,
                }
            }
            (_, [.., b'\r']) => Some(RowEnd::Cr),
            _ => Some(RowEnd::Certain),
        }
    }

    pub fn allows(self, following: &[u8]) -> bool {
        match self {
            RowEnd::Certain => true,
            RowEnd::Cr => !matches!(following, [b'\n', ..] | [b'\r', b'\n', ..]),
            RowEnd::AfterComma => following.first().is_some_and(|byte| !byte.is_ascii_whitespace()),
            RowEnd::Before(opening) => following.first() == Some(&opening),
        }
    }
}
