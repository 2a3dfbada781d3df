//! Learns how the writer writes a template's rows: which bytes it copies, and which it adds.

use super::free::FreeField;
use super::template::{RowPlace, Span, Template};
use crate::app::read::Row;
use crate::app::read::records::FieldKind;
use crate::app::write::RowWriter;
use crate::puzzle::kernels::{Bytes, LANES};

/// Something from the input row, then fixed text, in which cells may stand.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub lead: Lead,
    pub from: RowPlace,
    pub to: RowPlace,
    /// It has zeros where cells stand.
    pub fixed: Bytes,
    pub fixed_len: usize,
    /// They shuffle the board's and the goal's cells into the fixed text.
    pub cells: [Bytes; 2],
}

/// What a part starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lead {
    /// A stretch of the input as it stands.
    Copy,
    /// A free text, whose quotes may have to change.
    Text,
    /// The mark before a formula, if this cell holds the blank.
    Mark(Cell),
}

/// One of the cells that a scan gathers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    pub is_of_goal: bool,
    pub slot: u8,
    pub blank: u8,
}

/// A written row is a sequence of these.
#[derive(Clone, Copy)]
enum Item<'a> {
    Byte(u8),
    Cell(Cell),
    Mark(Cell),
    Field(&'a Span),
}

/// How all of a template's rows are written.
pub(super) struct WrittenRow<'a> {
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

    /// Whether it is only a copy and fixed bytes.
    pub fn is_simple(&self) -> bool {
        self.lead == Lead::Copy && self.cells == Part::EMPTY.cells
    }
}

impl<'a> WrittenRow<'a> {
    /// Learns from how `writer` writes the template's probes and its example, `row`.
    pub fn learn(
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

    /// What stands at this place in the probes' written texts: always one byte, or one cell.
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

    /// Unless `rewrites_texts`, the parts are only for rows whose texts are written as they stand.
    pub fn parts(&self, rewrites_texts: bool) -> Vec<Part> {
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

    /// What the example has between two fields, unless another varying field stands there.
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
