//! Cuts an input into pieces of whole rows, and selects those of a shard or a resumed run.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::ordered::Part;
use crate::app::diagnostic::Cause;
use crate::app::io::{Block, ReadBuffer};
use crate::app::lookup::RowSkipper;
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::app::read::{Layout, MAX_UNFINISHED, RowCause};

/// The usual bytes in a chunk: so few that it, its output and the 3x3 table share a core's cache.
pub const CHUNK_SIZE: usize = 128 << 10;

/// The buffers of chunks that are done with, for the next chunks to use.
type SpareBuffers = Arc<Mutex<Vec<Vec<u8>>>>;

struct Chunk {
    buffer: Vec<u8>,
    spares: SpareBuffers,
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if let Ok(mut spares) = self.spares.lock() {
            spares.push(std::mem::take(&mut self.buffer));
        }
    }
}

/// Whole rows from one chunk.
#[derive(Clone)]
pub struct Piece {
    chunk: Arc<Chunk>,
    range: Range<usize>,
    /// Where `range` starts in the input.
    offset: u64,
    ending: Ending,
}

impl Piece {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.chunk.buffer[self.range.clone()], self.ending)
    }

    /// Keeps the first `len` bytes, which end with a row, and returns the rest.
    pub fn split_off(&mut self, len: usize) -> Piece {
        let middle = self.range.start + len;
        let rest = Piece {
            range: middle..self.range.end,
            offset: self.offset + len as u64,
            ..self.clone()
        };
        self.range.end = middle;
        self.ending = Ending::Boundary;
        rest
    }
}

impl Part for Piece {
    fn span(&self) -> Range<u64> {
        self.offset..self.offset + self.range.len() as u64
    }
}

/// An iterator over an input's chunks, each as one piece.
pub struct Chunks<'a> {
    input: &'a mut ReadBuffer,
    skipper: RowSkipper<'a>,
    size: usize,
    /// Where the next chunk starts in the input.
    offset: u64,
    spares: SpareBuffers,
    /// Why the chunks stopped before the input's end. It belongs to the line after the last one.
    pub failure: Option<Cause>,
}

impl<'a> Chunks<'a> {
    /// Cuts up an input whose unread bytes start with the layout's first row.
    pub fn new(input: &'a mut ReadBuffer, skipper: RowSkipper<'a>, size: usize) -> Chunks<'a> {
        let offset = skipper.layout.body.offset;
        Chunks { input, skipper, size, offset, spares: SpareBuffers::default(), failure: None }
    }

    /// Reads until whole rows are at hand, and returns their length. At the input's end that is 0.
    fn read_whole_rows(&mut self) -> Result<usize, Cause> {
        loop {
            let unread = self.input.unread();
            if self.input.has_ended() {
                return Ok(unread.len());
            }
            match self.skipper.last_row_end(unread) {
                0 if unread.len() > MAX_UNFINISHED => {
                    return Err(RowCause::from(self.skipper.layout.splitter.too_long()).into());
                }
                0 => self.input.refill(self.size)?,
                len => return Ok(len),
            }
        }
    }
}

impl Iterator for Chunks<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.failure.is_some() {
            return None;
        }
        let len = match self.read_whole_rows() {
            Ok(0) => return None,
            Ok(len) => len,
            Err(failure) => {
                self.failure = Some(failure);
                return None;
            }
        };
        let spare = self.spares.lock().expect("no worker has panicked").pop();
        let Block { storage, range } = self.input.take_block(len, spare.unwrap_or_default());
        let piece = Piece {
            chunk: Arc::new(Chunk { buffer: storage, spares: self.spares.clone() }),
            range,
            offset: self.offset,
            ending: if self.input.has_ended() { Ending::Input } else { Ending::Boundary },
        };
        self.offset += len as u64;
        Some(piece)
    }
}

/// An iterator over the pieces whose rows end within a range of the input.
pub struct Selection<'a> {
    pub chunks: Chunks<'a>,
    row_ends: Range<u64>,
    /// The line ends before the first piece.
    pub skipped_lines: u64,
    /// The rows before it, counted only if the layout has a count line to check.
    pub skipped_rows: u64,
    /// True if rows follow that are not selected.
    pub stopped_early: bool,
    /// The selected part of the chunk in which the range starts.
    first: Option<Piece>,
}

impl<'a> Selection<'a> {
    /// Reads up to the first selected row.
    pub fn new(chunks: Chunks<'a>, row_ends: Range<u64>) -> Selection<'a> {
        let mut selection = Selection {
            chunks,
            row_ends,
            skipped_lines: 0,
            skipped_rows: 0,
            stopped_early: false,
            first: None,
        };
        if selection.row_ends.start > 0 {
            selection.skip_to_the_start();
        }
        selection
    }

    fn skip_to_the_start(&mut self) {
        let layout = self.chunks.skipper.layout;
        let start = self.row_ends.start;
        while self.first.is_none()
            && let Some(mut piece) = self.chunks.next()
        {
            if piece.span().end >= start {
                self.first = Some(piece.split_off(len_of_rows_before(&piece, layout, start)));
            }
            let skipper = &mut self.chunks.skipper;
            if layout.count.is_some() {
                let (rows, lines) = skipper.count_rows_and_line_ends(piece.cursor());
                self.skipped_rows += rows;
                self.skipped_lines += lines;
            } else {
                self.skipped_lines += skipper.count_line_ends(piece.cursor().bytes);
            }
        }
    }
}

impl Iterator for Selection<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        if self.stopped_early {
            return None;
        }
        let mut piece = self.first.take().or_else(|| self.chunks.next())?;
        if piece.span().end >= self.row_ends.end {
            let layout = self.chunks.skipper.layout;
            piece.split_off(len_of_rows_before(&piece, layout, self.row_ends.end));
            self.stopped_early = true;
        }
        if piece.span().is_empty() { None } else { Some(piece) }
    }
}

/// The length of the piece's rows that end before this offset in the input.
fn len_of_rows_before(piece: &Piece, layout: &Layout, offset: u64) -> usize {
    let mut cursor = piece.cursor();
    let mut fields = Fields::default();
    let mut len = 0;
    while matches!(layout.skip_row(&mut cursor, &mut fields), Ok(true))
        && piece.span().start + (cursor.at as u64) < offset
    {
        len = cursor.at;
    }
    len
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::io::Source;
    use crate::app::read::{Input, ReadOptions};
    use crate::puzzle::kernels::Cpu;

    const FAST_PATHS: [Option<fn() -> Cpu>; 3] = [None, Some(|| Cpu::Portable), Some(Cpu::detect)];

    /// A file whose rows are known to end at `row_ends`.
    struct Sample {
        text: Vec<u8>,
        row_ends: Vec<u64>,
        options: ReadOptions,
        layout: Layout,
    }

    impl Sample {
        fn new(header: &str, pairs: bool, row: impl Fn(usize) -> String) -> Sample {
            let mut text = header.as_bytes().to_vec();
            let mut row_ends = Vec::new();
            for index in 0..40 {
                text.extend(row(index).bytes());
                row_ends.push(text.len() as u64);
            }
            let options = ReadOptions { pairs, ..ReadOptions::default() };
            let source = Source::from_bytes("input", text.clone()).unwrap();
            let layout = Input::detect(source, &options).unwrap().layout;
            assert_eq!(layout.body.offset, header.len() as u64);
            Sample { text, row_ends, options, layout }
        }

        fn all() -> [Sample; 4] {
            let note = |index: usize| "a \"\"b\"\",\nc".repeat(index % 4);
            [
                Sample::new("", false, |_| "1 2 3 4 5 6 7 0 8\n".into()),
                Sample::new("id,board\r\n", false, |index| format!("{index},123456708\r\n")),
                Sample::new("note,board\n", false, |it| format!("\"{}\",123456708\n", note(it))),
                Sample::new("", true, |_| "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 7 8 0\n".into()),
            ]
        }

        fn body(&self) -> ReadBuffer {
            let body = self.text[self.layout.body.offset as usize..].to_vec();
            ReadBuffer::new(Source::from_bytes("input", body).unwrap())
        }

        /// Checks that the pieces hold whole rows from `start` on, and returns where they end.
        fn end_of(&self, pieces: impl Iterator<Item = Piece>, mut start: u64) -> u64 {
            for piece in pieces {
                let span = piece.span();
                assert_eq!(span.start, start);
                assert!(span.end > start && self.row_ends.contains(&span.end), "{span:?}");
                assert_eq!(piece.cursor().bytes, &self.text[start as usize..span.end as usize]);
                start = span.end;
            }
            start
        }
    }

    #[test]
    fn chunks_of_any_size_hold_whole_rows_and_cover_the_input() {
        for sample in Sample::all() {
            for fast_path in FAST_PATHS {
                for size in [1, 2, 17, 18, 19, 64, 100, 500, 1 << 20] {
                    let mut body = sample.body();
                    let skipper = RowSkipper::new(&sample.layout, &sample.options, fast_path);
                    let mut chunks = Chunks::new(&mut body, skipper, size);
                    // No row has 60 bytes, and only an unfinished one makes a chunk grow.
                    let pieces = chunks.by_ref().inspect(|it| assert!(it.range.len() < size + 120));
                    let end = sample.end_of(pieces, sample.layout.body.offset);
                    assert_eq!(end, sample.text.len() as u64);
                    assert!(chunks.failure.is_none());
                }
            }
        }
    }

    #[test]
    fn a_selection_has_just_the_rows_that_end_in_its_range() {
        for sample in Sample::all() {
            let ends = &sample.row_ends;
            let body_start = sample.layout.body.offset;
            let near = |row: usize| [ends[row] - 1, ends[row], ends[row] + 1];
            let borders = [[0, 1, u64::MAX], near(0), near(17), near(39)].concat();
            let end_before = |border| ends.iter().copied().rfind(|&end| end < border);
            for &from in &borders {
                for &to in borders.iter().filter(|&&to| to > from) {
                    let mut body = sample.body();
                    let skipper = RowSkipper::new(&sample.layout, &sample.options, FAST_PATHS[2]);
                    let mut selection =
                        Selection::new(Chunks::new(&mut body, skipper, 100), from..to);
                    let [start, end] = [from, to].map(|it| end_before(it).unwrap_or(body_start));
                    assert_eq!(sample.end_of(&mut selection, start), end, "{from}..{to}");
                    let skipped = &sample.text[body_start as usize..start as usize];
                    let lines = skipped.iter().filter(|&&byte| byte == b'\n').count();
                    assert_eq!(selection.skipped_lines, lines as u64);
                    assert_eq!(selection.stopped_early, to <= ends[39]);
                }
            }
        }
    }
}
