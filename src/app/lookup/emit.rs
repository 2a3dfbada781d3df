//! Writes a block of matched rows, as copies from the input with fixed text between.
//!
//! `WrittenRow` learns from the general writer which bytes it copies and which it adds, and cuts a
//! row into `Part`s. `BlockWriter` then puts those together for each row.

use std::mem::MaybeUninit;

use super::block::{Block, ScannedRows};
use super::free::{FreeField, Rewrite};
use super::template::{RowPlace, Span, Template};
use super::texts::PaddedText;
use crate::app::read::Row;
use crate::app::read::records::FieldKind;
use crate::app::write::RowWriter;
use crate::puzzle::kernels::{Bytes, Kernel, LANES, Lanes, window};

type Output = [MaybeUninit<u8>];

/// Writes all of `out`, from as many `bytes`.
#[inline(always)]
fn fill(out: &mut Output, bytes: &[u8]) {
    // SAFETY: `MaybeUninit<u8>` has the layout of `u8`, and nothing is written through this slice.
    out.copy_from_slice(unsafe { &*(std::ptr::from_ref(bytes) as *const Output) });
}

/// Copying this many bytes of any shorter text costs less than a mispredicted loop over its length.
const USUAL_TEXT: usize = 4 * LANES;

/// A writer of the rows that match one template.
pub struct BlockWriter {
    /// The parts for a block whose free texts are all written as they stand.
    copying: Parts,
    rewriting: Parts,
}

struct Parts {
    list: Vec<Part>,
    are_simple: bool,
}

impl BlockWriter {
    /// Learns from how `writer` writes the template's example, `row`, which lies in `bytes`.
    pub(super) fn learn(
        template: &Template,
        row: &Row,
        bytes: &[u8],
        writer: &RowWriter,
    ) -> Option<BlockWriter> {
        let written = WrittenRow::learn(template, row, bytes, writer)?;
        let parts = |rewrites_texts| {
            let list = written.parts(rewrites_texts);
            Parts { are_simple: list.iter().all(Part::is_simple), list }
        };
        Some(BlockWriter { copying: parts(false), rewriting: parts(true) })
    }

    /// Appends the block's first rows, one for each of the `results`, which end with the line's end.
    /// None of those is longer than `longest`.
    pub(super) fn write<'a>(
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

/// The kernel that writes one block, when paired with the space for it.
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
                    fill(&mut out[at..][..LANES], &part.fixed);
                    at += part.fixed_len.min(LANES);
                }
            }
            fill(&mut out[at..][..RESULT_LEN], &result.padded()[..RESULT_LEN]);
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
                fill(&mut out[at..][..LANES], &text);
                at += part.fixed_len.min(LANES);
            }
            fill(&mut out[at..][..2 * LANES], result.padded());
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
        fill(&mut out[at + done..][..LANES], source);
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
            fill(&mut out[added..][..USUAL_TEXT], source);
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

/// Something from the input row, then fixed text, in which cells may stand.
#[derive(Clone, Copy)]
struct Part {
    lead: Lead,
    from: RowPlace,
    to: RowPlace,
    /// The fixed text, with zeros where cells stand.
    fixed: Bytes,
    fixed_len: usize,
    /// The shuffles that put the board's and the goal's cells into the fixed text.
    cells: [Bytes; 2],
}

/// What a part starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// A stretch of the input as it stands.
    Copy,
    /// A free text, whose quotes may have to change.
    Text,
    /// The mark before a formula, if this cell holds the blank.
    Mark(Cell),
}

/// One of the cells that a scan gathers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell {
    is_of_goal: bool,
    slot: u8,
    blank: u8,
}

/// One element of a written row.
#[derive(Clone, Copy)]
enum Item<'a> {
    Byte(u8),
    Cell(Cell),
    Mark(Cell),
    Field(&'a Span),
}

/// How all of a template's rows are written.
struct WrittenRow<'a> {
    template: &'a Template,
    /// The bytes in which the example lies.
    bytes: &'a [u8],
    items: Vec<Item<'a>>,
}

impl Part {
    const EMPTY: Part = Part {
        lead: Lead::Copy,
        from: RowPlace { anchor: 0, offset: 0 },
        to: RowPlace { anchor: 0, offset: 0 },
        fixed: [0; LANES],
        fixed_len: 0,
        cells: [[0x80; LANES]; 2],
    };

    /// True if the part is only a copy and fixed bytes.
    fn is_simple(&self) -> bool {
        self.lead == Lead::Copy && self.cells == Part::EMPTY.cells
    }
}

impl<'a> WrittenRow<'a> {
    /// Learns from how `writer` writes the template's probes and its example, `row`.
    fn learn(
        template: &'a Template,
        row: &Row,
        bytes: &'a [u8],
        writer: &RowWriter,
    ) -> Option<WrittenRow<'a>> {
        let mut learnt = WrittenRow { template, bytes, items: Vec::new() };
        if !writer.kind.has_columns() {
            return Some(learnt);
        }
        let mut fields = row.fields.clone();
        for (column, span) in template.spans.iter().enumerate() {
            match span {
                Some(span @ Span { free: Some(kind), .. }) => {
                    // A text that needs no quotes shows what the writer puts around any text.
                    if kind.is_text() {
                        fields.set(column, FieldKind::Text, None, |out| out.push(b'a'));
                    }
                    let mut written = Vec::new();
                    writer.write_field(&fields, column, &mut written).ok()?;
                    let items: Vec<Item<'_>> = written.iter().map(|&it| Item::Byte(it)).collect();
                    learnt.add_copy(span, &items, &written, fields.get(column))?;
                }
                _ => learnt.add_probed(column, writer)?,
            }
        }
        Some(learnt)
    }

    /// Adds a column whose text is fixed but for any cells in it.
    fn add_probed(&mut self, column: usize, writer: &RowWriter) -> Option<()> {
        let probes = &self.template.probes;
        let mut texts = vec![Vec::new(); probes.len()];
        for (probe, text) in probes.iter().zip(&mut texts) {
            writer.write_field(&probe.fields, column, text).ok()?;
        }
        // A board that starts with the blank `-` looks like a formula, and so gets a mark.
        let len = texts.iter().map(Vec::len).min()?;
        let mut mark = None;
        if let Some(marked) = texts.iter().position(|text| text.len() > len) {
            let at = memchr::memchr(b'\'', &texts[marked])?;
            texts[marked].remove(at);
            mark = Some((marked, at));
        }
        if texts.iter().any(|text| text.len() != len) {
            return None;
        }
        let mut items = Vec::new();
        for at in 0..len {
            items.push(self.item_at(&texts, at)?);
        }

        let first_item = self.items.len();
        let span = self.template.spans[column].as_ref();
        let text = probes[0].fields.get(column);
        if span.and_then(|span| self.add_copy(span, &items, &texts[0], text)).is_none() {
            self.items.extend(&items);
        }
        if let Some((marked, at)) = mark {
            let Item::Cell(cell) = *items.get(at)? else { return None };
            let starts_the_text = !matches!(self.items.get(first_item + at)?, Item::Byte(_))
                && self.items[first_item..][..at].iter().all(|item| matches!(item, Item::Byte(_)));
            if texts[marked][at] != cell.blank || !starts_the_text {
                return None;
            }
            self.items.insert(first_item + at, Item::Mark(cell));
        }
        Some(())
    }

    /// Returns what stands at this place in the probes' written texts: always one byte, or one cell.
    fn item_at(&self, texts: &[Vec<u8>], at: usize) -> Option<Item<'a>> {
        if texts.iter().all(|text| text[at] == texts[0][at]) {
            return Some(Item::Byte(texts[0][at]));
        }
        let Template { probes, slots, blank, goal_blank, goal, .. } = self.template;
        let is_written_here = |&index: &usize| {
            probes.iter().zip(texts).all(|(probe, text)| probe.symbols[index] == text[at])
        };
        let index = (0..probes[0].symbols.len()).find(is_written_here)?;
        let cells = goal.cells().len();
        let is_of_goal = index >= cells;
        let blank = if is_of_goal { (*goal_blank)? } else { *blank };
        Some(Item::Cell(Cell { is_of_goal, slot: slots[index % cells], blank }))
    }

    /// Adds a field as a copy, if `written` has its `text` unchanged. There is an item for each
    /// byte of `written`.
    fn add_copy(
        &mut self,
        span: &'a Span,
        items: &[Item<'a>],
        written: &[u8],
        text: &[u8],
    ) -> Option<()> {
        // A text with a quote or an escape in it is not written as it stands.
        if text.iter().any(|&byte| byte < b' ' || b"\"\\".contains(&byte)) {
            return None;
        }
        let end = written.len() - usize::from(written.ends_with(b"\""));
        let start = written[..end].strip_suffix(text)?.len();
        self.items.extend(&items[..start]);
        self.items.push(Item::Field(span));
        self.items.extend(&items[end..]);
        Some(())
    }

    /// Returns the parts of a row. Unless `rewrites_texts`, they are only for rows whose texts are
    /// written as they stand.
    fn parts(&self, rewrites_texts: bool) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        // The field that the last part copies, if only bytes of that part have followed it.
        let mut copied: Option<&Span> = None;
        for &item in &self.items {
            match item {
                Item::Mark(cell) => {
                    parts.push(Part { lead: Lead::Mark(cell), ..Part::EMPTY });
                    copied = None;
                }
                Item::Field(span)
                    if rewrites_texts && span.free.is_some_and(FreeField::is_text) =>
                {
                    parts.push(Part {
                        lead: Lead::Text,
                        from: span.from,
                        to: span.to,
                        ..Part::EMPTY
                    });
                    copied = None;
                }
                Item::Field(span) => {
                    // Where the input has the same text between two fields, one copy takes both.
                    if let (Some(previous), Some(last)) = (copied, parts.last_mut())
                        && self.fixed_text_between(previous, span)
                            == Some(&last.fixed[..last.fixed_len])
                    {
                        *last = Part { from: last.from, to: span.to, ..Part::EMPTY };
                    } else {
                        parts.push(Part { from: span.from, to: span.to, ..Part::EMPTY });
                    }
                    copied = Some(span);
                }
                Item::Byte(_) | Item::Cell(_) => {
                    if parts.last().is_none_or(|last| last.fixed_len == LANES) {
                        parts.push(Part::EMPTY);
                        copied = None;
                    }
                    let last = parts.last_mut().expect("there is a part");
                    if let Item::Cell(cell) = item {
                        last.cells[usize::from(cell.is_of_goal)][last.fixed_len] = cell.slot;
                        copied = None;
                    } else if let Item::Byte(byte) = item {
                        last.fixed[last.fixed_len] = byte;
                    }
                    last.fixed_len += 1;
                }
            }
        }
        parts
    }

    /// Returns what the example has between two fields, unless another varying field stands there.
    fn fixed_text_between(&self, first: &Span, second: &Span) -> Option<&'a [u8]> {
        let (start, end) = (first.example.end, second.example.start);
        let lies_between = |other: &Span| {
            other.from != second.from && other.example.start > start && other.example.start < end
        };
        if self.template.spans.iter().flatten().any(lies_between) {
            return None;
        }
        self.bytes.get(start..end)
    }
}
