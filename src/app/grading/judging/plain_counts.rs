//! Recognises counts that are right, and written as `solve` writes them, without parsing them.

use crate::app::grading::answers::{AnswerFile, SkippedLines};
use crate::app::lookup::TextByDistance;
use crate::puzzle::engine::Status;
use crate::puzzle::kernels::Distance;
use crate::syntax::text;

pub struct CountTexts {
    bare: TextByDistance,
    with_lf: TextByDistance,
    with_crlf: TextByDistance,
}

impl CountTexts {
    pub fn new() -> CountTexts {
        let ending_in = |line_end: &[u8]| {
            let texts = TextByDistance::new(|status, out| {
                text::push_number(
                    out,
                    if let Status::Solved(moves) = status { moves as i32 } else { -1 },
                );
                out.extend_from_slice(line_end);
            });
            texts.expect("a count is short")
        };
        CountTexts {
            bare: ending_in(b""),
            with_lf: ending_in(b"\n"),
            with_crlf: ending_in(b"\r\n"),
        }
    }

    /// Whether `field` is exactly the count for this distance.
    #[inline]
    pub fn is_right(&self, field: &[u8], distance: Distance) -> bool {
        let expected = self.bare.get(distance);
        let (text, len) = (expected.padded(), expected.len());
        // A count has at most three characters, and these places cover them without a loop.
        let is_same_at = |at: usize| field[at] == text[at];
        distance != Distance::OTHER
            && field.len() == len
            && is_same_at(0) & is_same_at(len / 2) & is_same_at(len - 1)
    }

    /// Moves `file` past the lines that are the counts for these distances, and returns how many.
    #[inline]
    pub fn skip_right_lines(&self, file: &mut AnswerFile<'_>, distances: &[Distance]) -> usize {
        let Some(bytes @ [b'0'..=b'9' | b'-', ..]) = file.upcoming_lines() else { return 0 };
        let has_cr = bytes.iter().take(4).any(|&byte| byte == b'\r');
        let lines = if has_cr { &self.with_crlf } else { &self.with_lf };
        let mut rest = bytes;
        let mut last_len = 0;
        let mut matched = 0;
        for &distance in distances {
            let line = lines.get(distance);
            let Some(found) = rest.first_chunk() else { break };
            let expected = line.padded().first_chunk().expect("the padding is longer than a word");
            let differing_bits = u64::from_le_bytes(*found) ^ u64::from_le_bytes(*expected);
            if distance == Distance::OTHER || differing_bits << (64 - 8 * line.len()) != 0 {
                break;
            }
            last_len = line.len();
            rest = &rest[last_len..];
            matched += 1;
        }
        let (mut len, mut lines) = (bytes.len() - rest.len(), matched);
        // Any other line could still belong to the last count's answer, so the reader gets both.
        if matched > 0 && !starts_with_bare_count(rest) {
            len -= last_len;
            lines -= 1;
        }
        if lines == 0 {
            return 0;
        }
        file.skip_lines(SkippedLines { len, lines, has_counts: true, ..SkippedLines::default() });
        lines
    }
}

fn starts_with_bare_count(lines: &[u8]) -> bool {
    matches!(
        lines,
        [b'0'..=b'9', b'\n' | b'\r', ..]
            | [b'0'..=b'9', b'0'..=b'9', b'\n' | b'\r', ..]
            | [b'-', b'1', b'\n' | b'\r', ..]
    )
}
