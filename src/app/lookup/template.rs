//! Learns the form of a row from one that the general reader has accepted.
//!
//! A template must match only rows that the general reader would read, and the writer write, in
//! the same way. So all but the cells and some free fields must repeat byte for byte.

use std::ops::Range;

use super::example::{CellPlaces, Example, Variables, VaryingField, symbols_in};
use super::free::{FreeField, MAX_FREE, TextRules};
use super::probe::{Probe, probe};
use super::row_end::RowEnd;
use crate::app::read::Layout;
use crate::app::read::records::{Quotes, Syntax};
use crate::app::write::OutputKind;
use crate::puzzle::board::{Board, GoalTransform};
use crate::puzzle::kernels::{Bytes, LANES, MAX_RANKED_CELLS};
use crate::syntax::text;

const MAX_STEPS: usize = 24;

/// A part of a row: perhaps a free field, then up to 32 bytes that are fixed or cells.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub expected: Bytes,
    /// It shuffles the board's cells here to their slots.
    pub gather: Bytes,
    pub gather_goal: Bytes,
    /// It has a bit for each fixed byte.
    pub fixed: u32,
    pub len: usize,
    pub free: Option<FreeField>,
}

/// A place in a matched row: an offset from its start (anchor 0) or from a step's fixed part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RowPlace {
    pub anchor: usize,
    pub offset: usize,
}

/// A field whose text may differ from row to row, and stands in one piece in the input.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub from: RowPlace,
    pub to: RowPlace,
    pub free: Option<FreeField>,
    /// Where the example has it.
    pub example: Range<usize>,
}

pub struct Template {
    pub(super) steps: Vec<Step>,
    /// There is one for each column, which is `None` where the text is fixed or written anew.
    pub(super) spans: Vec<Option<Span>>,
    pub(super) rules: TextRules,
    pub(super) blank: u8,
    /// The example's goal, which is that of every row unless there is a `goal_blank`.
    pub(super) goal: Board,
    /// How the goals write their blank, if each row has its own.
    pub(super) goal_blank: Option<u8>,
    /// Where a scan puts each cell. With one goal for all rows, that is the standard form.
    pub(super) slots: [u8; 16],
    /// The cells of a header that reads as a board, which only the general reader can tell apart.
    pub(super) header_cells: Option<[u8; 16]>,
    pub(super) probes: Vec<Probe>,
    /// The line ends in one row, outside its free fields.
    pub(super) lines: u64,
    pub(super) end: RowEnd,
}

impl RowPlace {
    /// The position in the input, for the row that these are the anchors of.
    #[inline(always)]
    pub(super) fn place(self, anchors: &[u32]) -> usize {
        anchors[self.anchor] as usize + self.offset
    }
}

impl Template {
    /// The rows are to be written as `output`. Unless `goals_may_vary`, a goal in the row is fixed
    /// text.
    pub fn learn(
        example: &Example<'_>,
        output: OutputKind,
        goals_may_vary: bool,
    ) -> Option<Template> {
        if !can_be_learnt_from(example) {
            return None;
        }
        let Example { layout, row, .. } = *example;
        let end = if layout.splitter.syntax.is_json() { b'\'' } else { layout.delimiter() };
        let rules = TextRules {
            end,
            output_delimiter: if output.is_delimited() { output.delimiter() } else { end },
            writes_json: output == OutputKind::Jsonl,
            reads_quotes: matches!(
                layout.splitter.quotes,
                Quotes::Doubled | Quotes::Escaped(b'\\')
            ),
            takes_line_breaks: output != OutputKind::Jsonl && !layout.quotes_may_be_stray,
        };
        let variables = example.variables(rules, goals_may_vary)?;
        let mut slots = std::array::from_fn(|cell| cell as u8);
        if variables.goal.is_none() {
            let transform = GoalTransform::new(&row.goal);
            slots = std::array::from_fn(|cell| transform.cell(cell) as u8);
        }
        let mut template = Template {
            steps: Vec::new(),
            spans: vec![None; row.fields.len()],
            rules,
            blank: variables.board.blank,
            goal: row.goal.clone(),
            goal_blank: variables.goal.as_ref().map(|goal| goal.blank),
            slots,
            header_cells: header_cells(layout, &variables.board, &slots),
            probes: Vec::new(),
            lines: 0,
            end: RowEnd::of(example)?,
        };
        // A header could stand where a pair's goal is due, and only boards are compared with it.
        if layout.pairs && template.header_cells.is_some() {
            return None;
        }
        let anchors = template.add_steps(example, &variables)?;
        for field in &variables.fields {
            if let Some(column) = field.column {
                template.spans[column] = Some(Span::new(field, &anchors));
            }
        }
        template.probes = probe(example, &variables)?;
        Some(template)
    }

    /// Makes steps of each stretch between two free fields, and returns the example's anchors.
    fn add_steps(&mut self, example: &Example<'_>, variables: &Variables) -> Option<Vec<usize>> {
        let Range { start: mut from, end } = example.range;
        let mut anchors = vec![from];
        let row_end = VaryingField { range: end..end, column: None, free: None };
        let mut free_before = None;
        for next in variables.fields.iter().filter(|field| field.free.is_some()).chain([&row_end]) {
            self.lines += text::count_line_ends(example.bytes.get(from..next.range.start)?);
            for start in (from..next.range.start).step_by(LANES) {
                let range = start..next.range.start.min(start + LANES);
                let step = Step::new(example.bytes, range, variables, &self.slots);
                self.steps.push(Step { free: free_before.take(), ..step });
                anchors.push(start);
            }
            // A free field with no fixed byte after it has nothing to end it.
            if free_before.is_some() || self.steps.len() > MAX_STEPS {
                return None;
            }
            from = next.range.end;
            free_before = next.free;
        }
        Some(anchors)
    }
}

/// Whether every row with the same bytes as this one would be read in the same way.
fn can_be_learnt_from(example: &Example<'_>) -> bool {
    let Example { layout, row, bytes, range, .. } = example;
    let has_unusual_quotes =
        layout.splitter.quotes != Quotes::Doubled && bytes[range.clone()].contains(&b'"');
    // Near the end of the bytes, the row may have been cut short, and a scan cannot see all of it.
    bytes.len() - range.end >= LANES
        && range.len() <= 2 * MAX_FREE
        && row.board.cells().len() <= MAX_RANKED_CELLS
        && row.fields.extra_keys.is_empty()
        && !matches!(layout.splitter.syntax, Syntax::Delimited { lists: true, .. })
        && !has_unusual_quotes
        && !layout.splitter.looks_past(layout.order.shape(row.board.shape()))
}

/// The characters that a scan would gather from the header, if it has one for each cell.
fn header_cells(layout: &Layout, board: &CellPlaces, slots: &[u8; 16]) -> Option<[u8; 16]> {
    if !layout.has_header {
        return None;
    }
    let mut symbols = Vec::new();
    for &column in &layout.board.columns {
        let name = layout.names.get(column)?;
        symbols.extend(symbols_in(name, board.blank).map(|at| name[at]));
    }
    if symbols.len() != board.places.len() || !symbols.contains(&board.blank) {
        return None;
    }
    let mut cells = [0; 16];
    for (symbol, &slot) in symbols.into_iter().zip(slots) {
        cells[usize::from(slot)] = symbol;
    }
    Some(cells)
}

impl Span {
    /// `anchors` has the position of each anchor in the example.
    fn new(field: &VaryingField, anchors: &[usize]) -> Span {
        let last_anchor_to =
            |at: usize| anchors.iter().rposition(|&anchor| anchor <= at).unwrap_or(0);
        let range = field.range.clone();
        let (from, to) = if field.free.is_some() {
            // A free field ends exactly where a step's fixed part starts.
            let to = last_anchor_to(range.end);
            (to - 1, to)
        } else {
            let last_byte = range.end - usize::from(!range.is_empty());
            (last_anchor_to(range.start), last_anchor_to(last_byte))
        };
        Span {
            from: RowPlace { anchor: from, offset: range.start - anchors[from] },
            to: RowPlace { anchor: to, offset: range.end - anchors[to] },
            free: field.free,
            example: range,
        }
    }
}

impl Step {
    fn new(bytes: &[u8], range: Range<usize>, variables: &Variables, slots: &[u8; 16]) -> Step {
        let mut step = Step {
            expected: [0; LANES],
            gather: [0x80; LANES],
            gather_goal: [0x80; LANES],
            fixed: 0,
            len: range.len(),
            free: None,
        };
        for (lane, at) in range.enumerate() {
            let slot_in = |cells: &CellPlaces| {
                let cell = cells.places.iter().position(|&place| place == at)?;
                Some(lane & 16 | usize::from(slots[cell]))
            };
            if let Some(slot) = slot_in(&variables.board) {
                step.gather[slot] = lane as u8 & 15;
            } else if let Some(slot) = variables.goal.as_ref().and_then(slot_in) {
                step.gather_goal[slot] = lane as u8 & 15;
            } else {
                step.expected[lane] = bytes[at];
                step.fixed |= 1 << lane;
            }
        }
        step
    }
}
