//! Learns the form of a row from one that the general reader has accepted, and decides when to.
//!
//! A template must match only rows that the general reader would read, and the writer write, in
//! the same way. So all but the cells and some free fields must repeat byte for byte.

use std::ops::Range;

use super::example::{CellPlaces, Example, Probe, Variables, VaryingField, probe, symbols_in};
use super::free::{FreeField, MAX_FREE, TextRules};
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
    /// The shuffle that takes the board's cells here to their slots.
    pub gather: Bytes,
    pub gather_goal: Bytes,
    /// A mask with a bit for each fixed byte.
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

/// The form that rows share with an example: fixed bytes, cells and free fields.
pub struct Template {
    pub(super) steps: Vec<Step>,
    /// Each column's span, or `None` where the text is fixed or written anew.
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
    /// Learns a template for rows that are to be written as `output`. Unless `goals_may_vary`, a
    /// goal in the row is fixed text.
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

/// True if every row with the same bytes as this one would be read in the same way.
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
    /// Places a field. `anchors` has the position of each anchor in the example.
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

/// What the bytes after a row must be like, for the row to end where the template does.
#[derive(Clone, Copy)]
pub(super) enum RowEnd {
    Certain,
    /// A CR may turn out to be the start of another line end.
    Cr,
    /// A JSON value takes all the white space after its comma.
    AfterComma,
    /// Without a comma, only the bracket that opens the next value shows that none follows.
    Before(u8),
}

impl RowEnd {
    fn of(example: &Example<'_>) -> Option<RowEnd> {
        let text = &example.bytes[example.range.clone()];
        match (&example.layout.splitter.syntax, text) {
            (Syntax::Json { framing, .. }, [first, ..]) if framing.spans_lines() => {
                let ends_in_comma = text.trim_ascii_end().ends_with(b",");
                match first {
                    _ if ends_in_comma => Some(RowEnd::AfterComma),
                    b'[' | b'{' | b'(' => Some(RowEnd::Before(*first)),
                    _ => None,
                }
            }
            (_, [.., b'\r']) => Some(RowEnd::Cr),
            _ => Some(RowEnd::Certain),
        }
    }

    pub fn allows(self, following: &[u8]) -> bool {
        match self {
            RowEnd::Certain => true,
            RowEnd::Cr => !matches!(following, [b'\n', ..] | [b'\r', b'\n', ..]),
            RowEnd::AfterComma => following.first().is_some_and(|byte| !byte.is_ascii_whitespace()),
            RowEnd::Before(opening) => following.first() == Some(&opening),
        }
    }
}

/// A template is replaced once it has missed this many more rows than it has matched. That is more
/// than the rows at a chunk's end, which no block can take.
const FEWEST_MISSES: usize = 8;
const MOST_MISSES: usize = 8192;
/// A template that has matched this many rows has paid for its learning several times over.
const ROWS_WORTH_LEARNING: usize = 512;
/// After this many more misses than matches, only one row in so many is tried as a block's start.
const MISSES_BEFORE_BACKING_OFF: usize = 32;

/// Decides when to learn a new template. Learning costs dozens of rows' time, so each fruitless
/// attempt doubles the wait for the next.
pub struct LearningPace {
    misses: usize,
    misses_before_learning: usize,
    matched_since_learning: usize,
}

impl LearningPace {
    pub fn new() -> LearningPace {
        LearningPace { misses: 0, misses_before_learning: 1, matched_since_learning: 0 }
    }

    pub fn add_matches(&mut self, rows: usize) {
        self.misses = self.misses.saturating_sub(rows);
        self.matched_since_learning = self.matched_since_learning.saturating_add(rows);
        if self.matched_since_learning >= ROWS_WORTH_LEARNING {
            self.misses_before_learning = FEWEST_MISSES;
        }
    }

    /// Counts a row that no block took. Returns true if it is time to learn.
    pub fn add_miss(&mut self) -> bool {
        self.misses += 1;
        self.misses >= self.misses_before_learning
    }

    /// True if the next row is worth trying as the start of a block.
    pub fn expects_block(&self) -> bool {
        self.misses < MISSES_BEFORE_BACKING_OFF
            || self.misses.is_multiple_of(MISSES_BEFORE_BACKING_OFF)
    }

    pub fn add_attempt(&mut self) {
        self.misses = 0;
        self.matched_since_learning = 0;
        self.misses_before_learning = (2 * self.misses_before_learning).min(MOST_MISSES);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::seq::SliceRandom;
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::app::io::Source;
    use crate::app::lookup::{Block, BlockReader};
    use crate::app::read::records::{Cursor, Ending};
    use crate::app::read::{Input, ReadOptions, RowReader};
    use crate::puzzle::kernels::Cpu;

    /// Learns from the first row of `text`, and returns the template with that row's offset.
    fn learn(text: &str) -> Option<(Template, usize)> {
        let options = &ReadOptions::default();
        let source = Source::from_bytes("input", text.into()).unwrap();
        let layout = &Input::detect(source, options).unwrap().layout;
        let (bytes, start) = (text.as_bytes(), layout.body.offset as usize);
        let mut cursor = cursor_at(text, start);
        let mut reader = RowReader::new(layout, options);
        reader.next(&mut cursor).unwrap().unwrap();
        let example = Example { layout, options, row: &reader.row, bytes, range: start..cursor.at };
        Some((Template::learn(&example, OutputKind::Csv, true)?, start))
    }

    fn cursor_at(text: &str, at: usize) -> Cursor<'_> {
        let mut cursor = Cursor::new(text.as_bytes(), Ending::Input);
        cursor.at = at;
        cursor
    }

    #[test]
    fn rows_like_the_example_give_their_boards_and_ids() {
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut boards = vec![[1, 2, 3, 4, 5, 6, 7, 8, 0]; 60];
        boards.iter_mut().for_each(|cells| cells.shuffle(&mut random));
        // Each letter from A to I stands for a cell, and @ for an id in the first column.
        for (header, form, blank) in [
            ("", "A B C D E F G H I\n", 'x'),
            ("", "A B C\nD E F\nG H I\n\n", '0'),
            ("id,board\r\n", "@,A B C D E F G H I\r\n", '0'),
            ("id,board\n", "\"@\",\"A,B,C,D,E,F,G,H,I\"\n", '_'),
            ("", "{\"id\": @, \"board\": [[A, B, C], [D, E, F], [G, H, I]]}\n", '0'),
        ] {
            let id = |row: usize| (row.pow(3) + 10).to_string();
            let mut text = header.to_owned();
            for (row, cells) in boards.iter().enumerate() {
                let fill = |letter| match letter {
                    'A'..='I' => symbol(cells[letter as usize - 'A' as usize], blank),
                    _ => letter,
                };
                text.extend(form.replace('@', &id(row)).chars().map(fill));
            }
            for cpu in Cpu::all() {
                let (template, start) = learn(&text).expect(form);
                let mut reader = BlockReader::new(template, None, cpu);
                assert_eq!(reader.read(&cursor_at(&text, start)), LANES, "{form}");
                let block = Block { reader: &reader, bytes: text.as_bytes(), distances: &[] };
                for (row, cells) in boards[..LANES].iter().enumerate() {
                    assert_eq!(reader.board(row).cells(), cells, "{form}");
                    if form.contains('@') {
                        assert_eq!(block.field(row, 0), Some(id(row).as_bytes()), "{form}");
                    }
                }
            }
        }
    }

    fn symbol(tile: u8, blank: char) -> char {
        if tile == 0 { blank } else { char::from(b'0' + tile) }
    }

    #[test]
    fn a_block_stops_before_a_row_that_needs_the_general_reader() {
        let usual = "a,1 2 3 4 5 6 7 0 8\n";
        let text_with =
            |row: &str| format!("id,board\n{}{row}{}", usual.repeat(5), usual.repeat(40));
        for (row, matches) in [
            ("a longer id,8 7 6 5 4 3 2 1 0\n", LANES),
            ("a,1 2 3 4 5 6 7 0 7\n", 5),
            ("a,1 2 3 4 5 6 7 0 9\n", 5),
            ("a,1 2 3 4 5 6 7 x 8\n", 5),
            ("a,1 2 3 4 5 6 7 0  8\n", 5),
            ("a,1 2 3 4 5 6 7 0 8\r\n", 5),
            ("a,1 2 3 4 5 6 7 0 8,b\n", 5),
            ("=a(),1 2 3 4 5 6 7 0 8\n", 5),
            ("a\\b,1 2 3 4 5 6 7 0 8\n", 5),
            ("\n", 5),
        ] {
            let (template, start) = learn(&text_with(usual)).unwrap();
            let mut reader = BlockReader::new(template, None, Cpu::detect());
            assert_eq!(reader.read(&cursor_at(&text_with(row), start)), matches, "{row}");
        }
    }

    #[test]
    fn nothing_is_learnt_from_a_large_board_or_near_the_end() {
        let row = "1 2 3 4 5 6 7 0 8\n";
        assert!(learn(&row.repeat(3)).is_some());
        assert!(learn(&row.repeat(2)).is_none());
        assert!(learn(&"1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n".repeat(9)).is_none());
    }

    #[test]
    fn fruitless_learning_doubles_the_wait_until_a_template_pays() {
        let wait = |pace: &mut LearningPace| {
            let misses = (1..=2 * MOST_MISSES).find(|_| pace.add_miss()).unwrap();
            pace.add_attempt();
            misses
        };
        let mut pace = LearningPace::new();
        for attempt in 0..16 {
            assert_eq!(wait(&mut pace), MOST_MISSES.min(1 << attempt));
        }
        pace.add_matches(ROWS_WORTH_LEARNING - 1);
        assert_eq!(wait(&mut pace), MOST_MISSES);
        pace.add_matches(ROWS_WORTH_LEARNING);
        assert_eq!(wait(&mut pace), FEWEST_MISSES);
    }
}
