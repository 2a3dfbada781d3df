//! Passes rows without solving them, to cut an input into chunks or to get to a shard.
//!
//! One pass over the bytes can often count the lines or find a record's end. At any doubt such a
//! pass gives up, and a template or the general reader goes through the rows.

use super::block::BlockReader;
use super::example::Example;
use super::template::{LearningPace, Template};
use crate::app::read::records::{Cursor, Ending, Fields, Quotes, Syntax};
use crate::app::read::{Layout, ReadOptions, RowReader};
use crate::app::write::OutputKind;
use crate::puzzle::kernels::{Bytes, Cpu, Kernel, LANES, Lanes, within_quotes};
use crate::syntax::text;

/// The fewest bytes for which learning a template saves more than it costs.
const FEWEST_BYTES_FOR_LEARNING: usize = 256;

/// Finds and counts the rows of one layout.
pub struct RowSkipper<'a> {
    pub layout: &'a Layout,
    options: &'a ReadOptions,
    /// The choice of instructions for blocks. With `None`, the general reader passes every row.
    detect_cpu: Option<fn() -> Cpu>,
    blocks: Option<BlockReader>,
    pace: LearningPace,
}

/// The whole rows at a cursor.
#[derive(Default)]
struct Skipped {
    rows: u64,
    end: usize,
}

impl<'a> RowSkipper<'a> {
    pub fn new(
        layout: &'a Layout,
        options: &'a ReadOptions,
        detect_cpu: Option<fn() -> Cpu>,
    ) -> RowSkipper<'a> {
        RowSkipper { layout, options, detect_cpu, blocks: None, pace: LearningPace::new() }
    }

    /// Returns the end of the last whole row of `bytes`, which start at one, or 0 if there is none.
    pub fn last_row_end(&mut self, bytes: &[u8]) -> usize {
        let layout = self.layout;
        let Some(detect_cpu) = self.detect_cpu else { return layout.last_row_end(bytes) };
        if layout.pairs || layout.splitter.quick_cut(&[]).is_none() {
            return self.skip_rows(Cursor::new(bytes, Ending::Open)).end;
        }
        let mut known = 0;
        if let Syntax::Delimited { delimiter, .. } = layout.splitter.syntax
            && layout.splitter.quotes == Quotes::Doubled
            && memchr::memchr(b'"', bytes).is_some()
        {
            known = detect_cpu().run(QuotedRecordEnd { bytes, delimiter });
        }
        known + layout.last_row_end(&bytes[known..])
    }

    pub fn count_line_ends(&self, bytes: &[u8]) -> u64 {
        // Line feeds alone are quicker to count than all kinds of line end.
        if memchr::memchr(b'\r', bytes).is_none() {
            return memchr::memchr_iter(b'\n', bytes).count() as u64;
        }
        match self.detect_cpu.and_then(|detect_cpu| detect_cpu().run(LineCount(bytes))) {
            Some(lines) => lines.ends,
            None => text::count_line_ends(bytes),
        }
    }

    /// Counts the rows, and then the line ends, of a cursor that stands at the start of its bytes.
    pub fn count_rows_and_line_ends(&mut self, cursor: Cursor<'_>) -> (u64, u64) {
        let layout = self.layout;
        let has_a_row_on_each_line =
            layout.splitter.syntax.is_plain_lines() && !layout.has_header && !layout.pairs;
        if has_a_row_on_each_line
            && cursor.bytes.ends_with(b"\n")
            && let Some(detect_cpu) = self.detect_cpu
            && let Some(lines) = detect_cpu().run(LineCount(cursor.bytes))
            && lines.are_all_filled
        {
            return (lines.ends, lines.ends);
        }
        (self.skip_rows(cursor).rows, self.count_line_ends(cursor.bytes))
    }

    fn skip_rows(&mut self, mut cursor: Cursor<'_>) -> Skipped {
        let mut skipped = Skipped::default();
        let mut fields = Fields::default();
        loop {
            skipped.rows += self.skip_blocks(&mut cursor);
            skipped.end = cursor.at;
            let start = cursor;
            if !matches!(self.layout.skip_row(&mut cursor, &mut fields), Ok(true)) {
                return skipped;
            }
            skipped.rows += 1;
            if self.pace.add_miss() && start.rest().len() >= FEWEST_BYTES_FOR_LEARNING {
                self.learn(start);
            }
        }
    }

    /// Passes the rows that match the template, and returns how many do.
    fn skip_blocks(&mut self, cursor: &mut Cursor<'_>) -> u64 {
        let Some(blocks) = &mut self.blocks else { return 0 };
        let mut skipped = 0;
        loop {
            let rows = blocks.read(cursor);
            self.pace.add_matches(rows);
            skipped += rows as u64;
            if rows == 0 || !blocks.consume(rows, cursor) {
                return skipped;
            }
        }
    }

    /// Learns from the row at the cursor.
    fn learn(&mut self, mut cursor: Cursor<'_>) {
        let RowSkipper { layout, options, detect_cpu: Some(detect_cpu), .. } = *self else {
            return;
        };
        self.pace.add_attempt();
        let start = cursor.at;
        let mut reader = RowReader::new(layout, options);
        let Some(Ok(())) = reader.next(&mut cursor) else { return };
        let (row, bytes) = (&reader.row, cursor.bytes);
        let example = Example { layout, options, row, bytes, range: start..cursor.at };
        if let Some(template) = Template::learn(&example, OutputKind::Plain, true) {
            self.blocks = Some(BlockReader::new(template, None, detect_cpu()));
        }
    }
}

/// Finds the end of a late record of a delimited text, or gives 0.
///
/// Counting quotes tells which line ends are inside a cell, for as long as each quote that opens
/// by that count starts a cell or is the second of a doubled one.
struct QuotedRecordEnd<'a> {
    bytes: &'a [u8],
    delimiter: u8,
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
struct LineCount<'a>(pub &'a [u8]);

struct CountedLines {
    ends: u64,
    /// True if each line that has an end has a digit and no `#`, and so is no comment or gap.
    are_all_filled: bool,
}

impl Kernel for LineCount<'_> {
    type Output = Option<CountedLines>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<CountedLines> {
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
        if lone_crs == 0 { Some(CountedLines { ends, are_all_filled }) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// Returns seeded texts of several vectors' length, each joined from some of the `words`.
    fn texts(words: &[&str]) -> Vec<String> {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut text = || {
            let len = random.random_range(0..40);
            (0..len).map(|_| *words.choose(&mut random).unwrap()).collect()
        };
        (0..500).map(|_| text()).collect()
    }

    #[test]
    fn lines_are_counted_as_a_split_counts_them() {
        let mut words = ["0\n", "9\r\n", "/: ab 5", "1 x\n", "  "].repeat(12);
        words.extend(["\r", "#", "\n", "/:\n"]);
        for text in texts(&words) {
            let lines: Vec<&str> = text.split('\n').collect();
            let ended = &lines[..lines.len() - 1];
            let is_filled = |line: &&str| line.bytes().any(|byte| byte.is_ascii_digit());
            let are_filled = ended.iter().all(is_filled) && !text.contains('#');
            let has_lone_cr = text.replace("\r\n", "").contains('\r');
            let expected = (!has_lone_cr).then_some((ended.len() as u64, are_filled));
            for cpu in Cpu::all() {
                let counted = cpu.run(LineCount(text.as_bytes()));
                assert_eq!(counted.map(|it| (it.ends, it.are_all_filled)), expected, "{text:?}");
            }
        }
    }

    #[test]
    fn the_last_record_end_in_whole_vectors_is_found_outside_quotes() {
        // The bar marks a line end within quotes.
        for marked in texts(&["ab,", "c\n", "\"d|e\",", "\"\"\"|,\"\"|\"\n", "\"\","]) {
            let expected =
                marked[..marked.len() / LANES * LANES].rfind('\n').map_or(0, |at| at + 1);
            let text = marked.replace('|', "\n");
            for cpu in Cpu::all() {
                let end = cpu.run(QuotedRecordEnd { bytes: text.as_bytes(), delimiter: b',' });
                assert_eq!(end, expected, "{text:?}");
            }
        }
    }

    #[test]
    fn no_record_end_is_trusted_after_a_stray_or_escaped_quote() {
        for doubtful in ["5\" wide,3\" high\n", "\"a\\\",b\n"] {
            let text = "a,b\n".repeat(LANES / 4) + doubtful + &"a,b\n".repeat(LANES);
            let kernel = QuotedRecordEnd { bytes: text.as_bytes(), delimiter: b',' };
            assert_eq!(Cpu::detect().run(kernel), LANES, "{doubtful}");
        }
    }
}
