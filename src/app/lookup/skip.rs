//! Passes rows without solving them, to cut an input into chunks or to get to a shard.

use super::block::BlockReader;
use super::example::Example;
use super::pace::LearningPace;
use super::survey::{LineCount, QuotedRecordEnd};
use super::template::Template;
use crate::app::read::records::{Cursor, Ending, Fields, Quotes, Syntax};
use crate::app::read::{Layout, ReadOptions, RowReader};
use crate::app::write::OutputKind;
use crate::puzzle::kernels::Cpu;
use crate::syntax::text;

/// For fewer bytes than this, learning a template costs more than it saves.
const FEWEST_BYTES_FOR_LEARNING: usize = 256;

pub struct RowSkipper<'a> {
    pub layout: &'a Layout,
    options: &'a ReadOptions,
    /// Without it, every row goes through the general reader.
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
        // Line feeds alone are quicker to count than to survey.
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
