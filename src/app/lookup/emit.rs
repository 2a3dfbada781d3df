//! Writes a block of matched rows, as copies from the input with fixed text between.

use std::mem::MaybeUninit;

use super::block::Block;
use super::free::Rewrite;
use super::parts::{Lead, Part, WrittenRow};
use super::scan::ScannedRows;
use super::template::Template;
use super::texts::PaddedText;
use crate::app::read::Row;
use crate::app::write::RowWriter;
use crate::puzzle::kernels::{Kernel, LANES, Lanes, window};

type Output = [MaybeUninit<u8>];

/// Copying this many bytes of any shorter text costs less than a mispredicted loop over its length.
const USUAL_TEXT: usize = 4 * LANES;

pub struct Emitter {
    /// They serve a block whose free texts are all written as they stand.
    copying: Parts,
    rewriting: Parts,
}

struct Parts {
    list: Vec<Part>,
    are_simple: bool,
}

impl Emitter {
    /// Learns from how `writer` writes the template's example, `row`, which lies in `bytes`.
    pub fn learn(
        template: &Template,
        row: &Row,
        bytes: &[u8],
        writer: &RowWriter,
    ) -> Option<Emitter> {
        let written = WrittenRow::learn(template, row, bytes, writer)?;
        let parts = |rewrites_texts| {
            let list = written.parts(rewrites_texts);
            Parts { are_simple: list.iter().all(Part::is_simple), list }
        };
        Some(Emitter { copying: parts(false), rewriting: parts(true) })
    }

    /// Appends the block's first rows, one for each of the `results`, which end with the line's end.
    /// None of those is longer than `longest`.
    pub fn write<'a>(
        &self,
        block: &Block<'_>,
        results: impl ExactSizeIterator<Item = &'a PaddedText>,
        longest: usize,
        out: &mut Vec<u8>,
    ) {
        let Block { reader, bytes, .. } = block;
        let scanned = &*reader.scanned;
        let parts = if scanned.texts.has_rewrites { &self.rewriting } else { &self.copying };
        let copied = scanned.row_start(results.len()) - scanned.row_start(0);
        // Beyond its copy, a part adds at most a vector and two quotes.
        let added = parts.list.len() * (LANES + 2) + 2 * LANES;
        out.reserve(copied + (results.len() + 1) * added + USUAL_TEXT);
        let copy = BlockCopy { parts, scanned, bytes, results, longest };
        let written = reader.cpu.run((copy, out.spare_capacity_mut()));
        // SAFETY: the kernel has initialised the first `written` bytes of the spare capacity: it
        // advances only over bytes that it has just stored.
        unsafe { out.set_len(out.len() + written) };
    }
}

struct BlockCopy<'a, T> {
    parts: &'a Parts,
    scanned: &'a ScannedRows,
    bytes: &'a [u8],
    results: T,
    longest: usize,
}

impl<'t, T: Iterator<Item = &'t PaddedText>> Kernel for (BlockCopy<'_, T>, &mut Output) {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> usize {
        let (copy, out) = self;
        if !copy.parts.are_simple {
            return copy.rows_of_any_parts(lanes, out);
        }
        // Each arm lets the compiler specialise the loop for a common kind of row.
        match (&copy.parts.list[..], copy.longest <= 8) {
            ([], true) => copy.rows::<8>(&[], out),
            (&[only], true) if only.fixed_len == 0 => {
                copy.rows::<8>(&[Part { fixed_len: 0, ..only }], out)
            }
            (&[only], false) if only.fixed_len == 0 => {
                copy.rows::<64>(&[Part { fixed_len: 0, ..only }], out)
            }
            (parts, true) => copy.rows::<8>(parts, out),
            (parts, false) => copy.rows::<64>(parts, out),
        }
    }
}

impl<'t, T: Iterator<Item = &'t PaddedText>> BlockCopy<'_, T> {
    #[inline(always)]
    fn rows<const RESULT_LEN: usize>(self, parts: &[Part], out: &mut Output) -> usize {
        let mut at = 0;
        let rows = self.scanned.anchors.chunks_exact(self.scanned.stride);
        for (anchors, result) in rows.zip(self.results) {
            for part in parts {
                at += copy(self.bytes, part.from.place(anchors), part.to.place(anchors), out, at);
                if part.fixed_len > 0 {
                    out[at..][..LANES].write_copy_of_slice(&part.fixed);
                    at += part.fixed_len.min(LANES);
                }
            }
            out[at..][..RESULT_LEN].write_copy_of_slice(&result.padded()[..RESULT_LEN]);
            at += result.len().min(RESULT_LEN);
        }
        at
    }

    #[inline(always)]
    fn rows_of_any_parts<L: Lanes>(self, lanes: L, out: &mut Output) -> usize {
        let ScannedRows { cells, goals, anchors, rewrites, stride, .. } = self.scanned;
        let mut at = 0;
        for (row, (anchors, result)) in anchors.chunks_exact(*stride).zip(self.results).enumerate()
        {
            let board = lanes.join(cells[row], cells[row]);
            let goal = lanes.join(goals[row], goals[row]);
            for part in &self.parts.list {
                let (from, to) = (part.from.place(anchors), part.to.place(anchors));
                match part.lead {
                    Lead::Copy => at += copy(self.bytes, from, to, out, at),
                    Lead::Text => {
                        let rewrite = rewrites[row * stride + part.to.anchor];
                        at += copy_text(self.bytes, from, to, rewrite, &mut out[at..]);
                    }
                    Lead::Mark(cell) => {
                        let symbols = if cell.is_of_goal { &goals[row] } else { &cells[row] };
                        out[at].write(b'\'');
                        at += usize::from(symbols[usize::from(cell.slot % 16)] == cell.blank);
                    }
                }
                let filled = lanes.or(
                    lanes.shuffle(board, lanes.load(&part.cells[0])),
                    lanes.shuffle(goal, lanes.load(&part.cells[1])),
                );
                let text = lanes.store(lanes.or(lanes.load(&part.fixed), filled));
                out[at..][..LANES].write_copy_of_slice(&text);
                at += part.fixed_len.min(LANES);
            }
            out[at..][..2 * LANES].write_copy_of_slice(result.padded());
            at += result.len().min(2 * LANES);
        }
        at
    }
}

/// Copies a stretch of `bytes` to `at` in whole vectors, and returns its length.
#[inline(always)]
fn copy(bytes: &[u8], from: usize, to: usize, out: &mut Output, at: usize) -> usize {
    let mut done = 0;
    while from + done < to {
        let source = window(bytes, from + done).expect("the scan left a margin");
        out[at + done..][..LANES].write_copy_of_slice(source);
        done += LANES;
    }
    to.saturating_sub(from)
}

/// Writes a free text at the start of `out`, and returns the length that it has there.
#[inline(always)]
fn copy_text(bytes: &[u8], from: usize, to: usize, rewrite: Rewrite, out: &mut Output) -> usize {
    let dropped = usize::from(matches!(rewrite, Rewrite::DropQuotes | Rewrite::Escape));
    let added = usize::from(rewrite == Rewrite::AddQuotes);
    let (from, to) = (from + dropped, to - dropped);
    out[0].write(b'"');
    let end = added + to - from;
    match bytes[from..].first_chunk::<USUAL_TEXT>() {
        Some(source) if to - from <= USUAL_TEXT => {
            out[added..][..USUAL_TEXT].write_copy_of_slice(source);
        }
        _ => _ = copy(bytes, from, to, out, added),
    }
    out[end].write(b'"');
    if rewrite == Rewrite::Escape {
        for first_of_two in memchr::memchr_iter(b'"', &bytes[from..to]).step_by(2) {
            out[first_of_two].write(b'\\');
        }
    }
    end + added
}
