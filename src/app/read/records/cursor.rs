//! A position in a piece of input, which counts lines as it moves.

use std::ops::Range;

use crate::syntax::text;

/// What follows a cursor's bytes in the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// What follows is not known, so the last record may go on.
    Open,
    /// Another record starts there.
    Boundary,
    /// The input ends there.
    Input,
}

/// The error for a record that may go on past the bytes at hand. Only [`Ending::Open`] gives it.
#[derive(Debug)]
pub struct Incomplete;

/// A piece of input, and how far it has been read.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    /// The offset of the next byte to read.
    pub at: usize,
    /// The number of line ends passed so far.
    pub line: u64,
    pub ending: Ending,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], ending: Ending) -> Cursor<'a> {
        Cursor { bytes, at: 0, line: 0, ending }
    }

    /// Returns the bytes that have not been read.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Fails if a record that reaches the end of the bytes may go on after them.
    pub fn confirm_end(&self) -> Result<(), Incomplete> {
        if self.ending == Ending::Open { Err(Incomplete) } else { Ok(()) }
    }

    /// Moves to `at`, counting the lines on the way.
    pub fn advance_to(&mut self, at: usize) {
        self.line += text::count_line_ends(&self.bytes[self.at..at]);
        self.at = at;
    }

    /// Moves past the line end at `at`, which may also be the end of the bytes.
    #[inline]
    pub fn pass_line_end(&mut self, at: usize) -> Result<(), Incomplete> {
        let rest = &self.bytes[at..];
        // The line end itself may be cut in two.
        if matches!(rest, [] | [b'\r'] | [b'\r', b'\r']) {
            self.confirm_end()?;
        }
        self.at = at + text::line_end(rest);
        self.line += u64::from(!rest.is_empty());
        Ok(())
    }

    /// Reads the next line, and returns it without its line end.
    #[inline]
    pub fn line(&mut self) -> Result<Option<&'a [u8]>, Incomplete> {
        let rest = self.rest();
        let len = text::line_len(rest);
        self.pass_line_end(self.at + len)?;
        Ok(if rest.is_empty() { None } else { Some(&rest[..len]) })
    }
}

/// Returns the offset after the last line end in `range` that is sure to be whole.
pub fn last_line_end(bytes: &[u8], range: Range<usize>) -> Option<usize> {
    let is_whole = |&at: &usize| {
        !matches!(
            bytes[at..],
            [b'\r'] | [b'\r', b'\r'] | [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..]
        )
    };
    let ends = memchr::memrchr2_iter(b'\n', b'\r', &bytes[range.clone()]);
    ends.map(|at| range.start + at).find(is_whole).map(|at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_those_of_the_text_module() {
        // These are all the texts of up to six letters, CRs and LFs.
        for len in 0..=6 {
            for number in 0..3usize.pow(len) {
                let bytes: Vec<u8> =
                    (0..len).map(|at| b"a\r\n"[number / 3usize.pow(at) % 3]).collect();
                let mut cursor = Cursor::new(&bytes, Ending::Input);
                let lines: Vec<_> = std::iter::from_fn(|| cursor.line().unwrap()).collect();
                assert_eq!(lines, text::lines(&bytes).collect::<Vec<_>>(), "{bytes:?}");
                assert_eq!(cursor.line, text::count_line_ends(&bytes), "{bytes:?}");
            }
        }
    }

    #[test]
    fn a_line_end_that_may_go_on_is_not_passed() {
        for (bytes, end) in [
            ("a", None),
            ("a\r", None),
            ("a\r\r", None),
            ("a\n", Some(2)),
            ("a\rb", Some(2)),
            ("a\r\n", Some(3)),
            ("a\r\r\n", Some(4)),
        ] {
            let mut cursor = Cursor::new(bytes.as_bytes(), Ending::Open);
            assert_eq!(cursor.line().ok().map(|_| cursor.at), end, "{bytes:?}");
            assert_eq!(last_line_end(bytes.as_bytes(), 0..bytes.len()), end, "{bytes:?}");
        }
    }
}
