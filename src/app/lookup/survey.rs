//! What one pass over a chunk's bytes can tell of its rows. At any doubt, it tells nothing.

use crate::puzzle::kernels::{Bytes, Kernel, LANES, Lanes, within_quotes};

/// Finds the end of a late record of a delimited text, or gives 0.
///
/// Counting quotes tells which line ends are inside a cell, for as long as each quote that opens
/// by that count starts a cell or is the second of a doubled one.
pub(super) struct QuotedRecordEnd<'a> {
    pub bytes: &'a [u8],
    pub delimiter: u8,
}

impl Kernel for QuotedRecordEnd<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> usize {
        let mut end = 0;
        let mut inside = 0;
        let (mut after_edge, mut after_backslash) = (1, 0);
        for (index, window) in self.bytes.as_chunks().0.iter().enumerate() {
            let v = lanes.load(window);
            let quotes = lanes.equal_bits(v, b'"');
            let line_feeds = lanes.equal_bits(v, b'\n');
            let backslashes = lanes.equal_bits(v, b'\\');
            let edges = quotes | line_feeds | lanes.equal_bits(v, self.delimiter);
            inside = within_quotes(quotes, inside);
            let stray = quotes & inside & !(edges << 1 | after_edge);
            let maybe_escaped = quotes & (backslashes << 1 | after_backslash);
            if stray | maybe_escaped != 0 {
                break;
            }
            (after_edge, after_backslash) = (edges >> 31, backslashes >> 31);
            let ends = line_feeds & !inside;
            let last = (index + 1) * LANES - ends.leading_zeros() as usize;
            end = std::hint::select_unpredictable(ends != 0, last, end);
        }
        end
    }
}

/// Counts the lines of a text. It gives `None` if one of them ends in a CR that no LF follows.
pub(super) struct LineCount<'a>(pub &'a [u8]);

pub(super) struct Lines {
    pub ends: u64,
    /// Each line that has an end has a digit and no `#`, so it is neither empty nor a comment.
    pub are_all_filled: bool,
}

impl Kernel for LineCount<'_> {
    type Output = Option<Lines>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Lines> {
        let (whole, rest) = self.0.as_chunks::<LANES>();
        let mut last: Bytes = [b' '; LANES];
        last[..rest.len()].copy_from_slice(rest);
        let mut ends = 0;
        let (mut lone_crs, mut after_cr) = (0, 0);
        let (mut without_digit, mut seeks_digit) = (0, 1);
        let mut hashes = lanes.splat(0);
        for windows in [whole, &[last]] {
            for window in windows {
                let v = lanes.load(window);
                let line_feeds = lanes.equal_bits(v, b'\n');
                ends += u64::from(line_feeds.count_ones());
                let crs = lanes.equal_bits(v, b'\r');
                lone_crs |= (crs << 1 | after_cr) & !line_feeds;
                after_cr = crs >> 31;
                hashes = lanes.or(hashes, lanes.eq(v, lanes.splat(b'#')));

                // A bit that is added at a line's start carries on to its first digit or its end.
                let value = lanes.sub(v, lanes.splat(b'0'));
                let digits = lanes.bits(lanes.eq(lanes.min(value, lanes.splat(9)), value));
                let starts = u64::from(line_feeds) << 1 | seeks_digit;
                let carried = starts + u64::from(!(digits | line_feeds));
                without_digit |= carried as u32 & line_feeds;
                seeks_digit = carried >> 32;
            }
        }
        let are_all_filled = without_digit | lanes.bits(hashes) == 0;
        if lone_crs == 0 { Some(Lines { ends, are_all_filled }) } else { None }
    }
}
