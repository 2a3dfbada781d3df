//! A sequence of lines as the grammar has read them.
//!
//! What only a line's neighbours can show is settled here: which rows make a grid, and which numbers
//! are a grid's size or a step's counter, and so no counts.

use std::collections::BTreeMap;
use std::ops::Range;

use super::boards::{BROKEN_BOARD, are_one_move_apart};
use super::label::LabelStyle;
use super::line::{CellKind, ClaimKind, Content, Line, LineReader, TextKind};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::answer::{Answer, Claim};
use crate::syntax::text::PackedTexts;

/// Where an entry's text is kept.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub offset: u64,
    pub len: u32,
    /// The line of the file on which it starts, from 1.
    pub line: u32,
}

/// One line, or one row of a table.
#[derive(Clone, Debug)]
pub struct Entry {
    pub span: Span,
    pub line: Line,
    /// Which of the transcript's boards it shows. A grid belongs to its first row.
    pub boards: Range<u32>,
    /// True if it is a grid's row or size line, or lies between those.
    pub is_in_grid: bool,
    /// True if its count only numbers a step of a run.
    pub has_counter: bool,
}

impl Entry {
    /// True for a line with nothing at all on it.
    pub fn is_blank(&self) -> bool {
        self.line.content == Content::Empty && !self.is_meaningful() && !self.is_in_grid
    }

    /// True if it has a label, a claim or a board.
    pub fn is_meaningful(&self) -> bool {
        self.line.label.is_some() || self.line.claim_kind().is_some() || !self.boards.is_empty()
    }
}

/// What a line was read as: a bit for each of `Roles::NAMES`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roles(pub u8);

impl Roles {
    pub const NAMES: [&str; 8] =
        ["label", "count", "path", "board", "unsolvable", "failure", "skipped", "ignored"];
    pub const FAILURE: Roles = Roles(1 << 5);
    pub const SKIPPED: Roles = Roles(1 << 6);
    pub const IGNORED: Roles = Roles(1 << 7);

    pub fn of(line: &Line, shows_board: bool) -> Roles {
        let is = |kinds: &[ClaimKind]| line.claim_kind().is_some_and(|kind| kinds.contains(&kind));
        let roles = [
            line.label.is_some(),
            line.has_count,
            is(&[ClaimKind::Path, ClaimKind::Step]),
            shows_board,
            is(&[ClaimKind::Unsolvable, ClaimKind::Solvable]),
            is(&[ClaimKind::Failure, ClaimKind::Unreadable])
                || line.content == Content::Text(TextKind::Failure),
        ];
        Roles::from_flags(roles)
    }

    pub fn of_answer(answer: &Answer) -> Roles {
        let has_count = answer.claims.iter().any(|claim| matches!(claim, Claim::Moves(_)));
        let (has_path, shows_board) = (!answer.paths().is_empty(), !answer.shown.is_empty());
        let has_word = answer.says_unsolvable() || answer.says_solvable;
        Roles::from_flags([
            false,
            has_count,
            has_path,
            shows_board,
            has_word,
            answer.flaw.is_some(),
        ])
    }

    fn from_flags(roles: [bool; 6]) -> Roles {
        let bits = (0..).zip(roles).map(|(bit, has_role)| u8::from(has_role) << bit).sum();
        if bits == 0 { Roles::SKIPPED } else { Roles(bits) }
    }
}

/// One line without its values, and what it was read as.
pub struct Wording {
    pub text: Vec<u8>,
    pub line: u32,
    pub roles: Roles,
}

/// A line that may be a row of a grid.
struct Row {
    entry: usize,
    cells: Vec<u8>,
    /// What the line is if it is a row, and its wording then.
    beside: Line,
    wording: Vec<u8>,
}

#[derive(Default)]
pub struct Transcript {
    pub entries: Vec<Entry>,
    boards: PackedTexts,
    /// The names in the labels of `LabelStyle::Name`, whose numbers are places in here.
    pub names: PackedTexts,
    rows: Vec<Row>,
    /// The entries that would be a board, if their cells were each tile once.
    near_boards: Vec<usize>,
    /// The entries that have one number before their board.
    numbered: Vec<usize>,
    /// Each entry's wording, if those are kept.
    wordings: Vec<Vec<u8>>,
}

impl Transcript {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.boards.clear();
        self.names.clear();
        self.wordings.clear();
    }

    /// Adds a line, and tells whether it may be a row of a grid, which would change its claims.
    pub fn push_line(&mut self, span: Span, text: &[u8], reader: &mut LineReader<'_>) -> bool {
        let (entry, keeps_wordings) = (self.entries.len(), reader.syntax.keeps_wordings);
        let mut line = reader.read(text);
        if let Some(label) = line.label.as_mut().filter(|label| label.style == LabelStyle::Name) {
            label.number = self.add_name(&reader.name);
        }
        self.push(span, line);
        self.show(entry, reader.shown.boards.iter().map(|board| &**board));
        self.near_boards.extend(reader.shown.is_near_board.then_some(entry));
        self.numbered.extend(reader.shown.is_numbered.then_some(entry));
        self.wordings.extend(keeps_wordings.then(|| reader.wording()));
        let may_be_row = !reader.shown.row.is_empty();
        if may_be_row {
            let cells = std::mem::take(&mut reader.shown.row);
            let has_words = reader.shown.row_has_words || keeps_wordings;
            let beside =
                if has_words { reader.read_beside_row(text) } else { Line::new(Content::Empty, 0) };
            let wording = if keeps_wordings { reader.wording() } else { Vec::new() };
            self.rows.push(Row {
                entry,
                cells,
                beside: Line { label: line.label, ..beside },
                wording,
            });
        }
        may_be_row
    }

    /// Adds an entry that has been read in some other way, and shows no boards.
    pub fn push(&mut self, span: Span, line: Line) {
        self.entries.push(Entry {
            span,
            line,
            boards: 0..0,
            is_in_grid: false,
            has_counter: false,
        });
    }

    /// Keeps a label's name, and returns the number that stands for it.
    pub fn add_name(&mut self, name: &[u8]) -> u32 {
        self.names.push(name);
        self.names.len() as u32 - 1
    }

    fn show<'b>(&mut self, entry: usize, boards: impl IntoIterator<Item = &'b [u8]>) {
        let first = self.boards.len() as u32;
        boards.into_iter().for_each(|board| self.boards.push(board));
        self.entries[entry].boards = first..self.boards.len() as u32;
    }

    pub fn boards_of(&self, entry: &Entry) -> impl DoubleEndedIterator<Item = &[u8]> {
        entry.boards.clone().map(|board| self.boards.get(board as usize))
    }

    pub fn has_boards(&self) -> bool {
        self.boards.len() > 0
    }

    /// Returns the wording of each line that has one. A grid has one for all its plain rows.
    pub fn wordings(&self) -> impl Iterator<Item = Wording> {
        let has_wording = |(entry, text): &(&Entry, &Vec<u8>)| {
            let is_later_row =
                entry.is_in_grid && entry.boards.is_empty() && entry.line.content == Content::Empty;
            !text.is_empty() && (!is_later_row || text.starts_with(b"N"))
        };
        self.entries.iter().zip(&self.wordings).filter(has_wording).map(|(entry, text)| Wording {
            text: text.clone(),
            line: entry.span.line,
            roles: Roles::of(&entry.line, entry.is_in_grid || !entry.boards.is_empty()),
        })
    }

    /// Settles what is left after the last line. `is_asked` tells whether a board wants an answer.
    pub fn finish(&mut self, reader: &LineReader<'_>, is_asked: &mut dyn FnMut(&[u8]) -> bool) {
        let (grids, loose_rows) = self.join_grids(reader);
        let mut near_boards = std::mem::take(&mut self.near_boards);
        let is_numbering = 2 * self.numbered.len() >= self.boards.len();
        near_boards.extend(
            self.numbered.drain(..).filter(|&entry| {
                !is_numbering && self.entries[entry].line.content == Content::Empty
            }),
        );
        // With tile numbers, any row of numbers may be a path, and is judged as one.
        if self.has_boards() && reader.syntax.notation != Notation::Number {
            let are_close = |&above: &usize, &below: &usize| below - above <= 2;
            let grids = loose_rows.chunk_by(are_close).filter(|rows| rows.len() > 1);
            for rows in grids.chain(near_boards.chunks(1)) {
                for &row in rows {
                    self.entries[row].line = Line::new(Content::Empty, 0);
                    self.entries[row].is_in_grid = true;
                }
                self.show(rows[0], [BROKEN_BOARD]);
            }
        }
        self.take_size_lines(&grids);
        if self.has_boards() {
            self.take_counters(&reader.shapes, is_asked);
        }
        let is_other_step = |entry: &Entry| {
            entry.line.claim_kind() == Some(ClaimKind::Step) && entry.line.wording != Line::ARROW
        };
        if self.has_boards() || self.entries.iter().any(is_other_step) {
            for entry in self.entries.iter_mut().filter(|entry| entry.line.wording == Line::ARROW) {
                entry.line.content = Content::Text(TextKind::Other);
            }
        }
    }

    /// Makes boards of the rows that form grids. It returns each grid's first entry and shape, and the
    /// entries of the bare rows that are left.
    fn join_grids(&mut self, reader: &LineReader<'_>) -> (Vec<(usize, Shape)>, Vec<usize>) {
        let mut all_rows = std::mem::take(&mut self.rows);
        let mut rows = &mut all_rows[..];
        let (mut grids, mut loose_rows) = (Vec::new(), Vec::new());
        while !rows.is_empty() {
            let Some((shape, board)) = self.grid_at(rows, reader) else {
                let first = rows.split_off_first_mut().expect("there is a row");
                loose_rows.extend((first.beside.content == Content::Empty).then_some(first.entry));
                continue;
            };
            let own = rows.split_off_mut(..shape.rows()).expect("a grid has its rows");
            let (first, last) = (own[0].entry, own[own.len() - 1].entry);
            for entry in self.entries[first..last].iter_mut().filter(|entry| entry.is_blank()) {
                entry.is_in_grid = true;
            }
            for row in own {
                self.entries[row.entry].line = row.beside;
                self.entries[row.entry].is_in_grid = true;
                if let Some(wording) = self.wordings.get_mut(row.entry) {
                    *wording = std::mem::take(&mut row.wording);
                }
            }
            self.show(first, [&*board]);
            grids.push((first, shape));
        }
        (grids, loose_rows)
    }

    /// Returns the board that the first rows make. They must be evenly spaced, with no claim among them.
    fn grid_at(&self, rows: &[Row], reader: &LineReader<'_>) -> Option<(Shape, Box<[u8]>)> {
        let spacing = |pair: &[Row]| {
            let between = &self.entries[pair[0].entry + 1..pair[1].entry];
            let is_clear = !between.iter().any(Entry::is_meaningful);
            is_clear.then(|| between.iter().filter(|entry| entry.is_blank()).count())
        };
        reader.shapes.iter().find_map(|&shape| {
            let rows = rows.get(..shape.rows()).filter(|rows| rows.len() > 1)?;
            let first = spacing(rows)?;
            let is_even = rows.iter().all(|row| row.cells.len() == shape.cols())
                && rows.windows(2).all(|pair| spacing(pair) == Some(first));
            let cells: Vec<u16> =
                rows.iter().flat_map(|row| &row.cells).map(|&cell| u16::from(cell)).collect();
            Some((shape, reader.finder().board(&cells).filter(|_| is_even)?))
        })
    }

    /// Takes the numbers above grids for their sizes, if the first grid and most others have one.
    fn take_size_lines(&mut self, grids: &[(usize, Shape)]) {
        let size_line = |grid: usize| {
            let is_filled = |entry: &Entry| entry.is_meaningful() || entry.is_in_grid;
            let above = self.entries[..grid].iter().rposition(is_filled)?;
            let Entry { line, span, .. } = self.entries[above];
            let is_size = match (line.content, line.wording, line.label) {
                (Content::Claims { kind: ClaimKind::Count, moves }, Line::BARE_COUNT, None) => {
                    grids.iter().take(64).any(|(_, shape)| shape.rows() == usize::from(moves))
                }
                // `3 4` reads as a path of two tiles.
                (Content::Claims { kind: ClaimKind::Path, moves: 2 }, Line::BARE_PATH, None) => {
                    span.len >= 3
                }
                _ => false,
            };
            is_size.then_some(above)
        };
        let is_grid =
            |&at: &usize| self.entries[at].is_in_grid && !self.entries[at].boards.is_empty();
        let above: Vec<Option<usize>> =
            (0..self.entries.len()).filter(is_grid).map(size_line).collect();
        let sizes: Vec<usize> = above.iter().flatten().copied().collect();
        let are_usual = 2 * sizes.len() > above.len();
        // The first run may have its count where the others have their size.
        let start_early = match above[..] {
            [Some(_), ..] => true,
            [None, Some(_), ..] => sizes.len() > 2,
            _ => false,
        };
        // Above the only grid, the number is the answer unless there is another.
        let leave_a_claim = sizes.len() > 1
            || self.entries.iter().filter(|entry| entry.line.has_claim()).count() > 1;
        if are_usual && start_early && leave_a_claim {
            for entry in sizes {
                self.entries[entry].line = Line::new(Content::Empty, 0);
                self.entries[entry].is_in_grid = true;
            }
        }
    }

    /// Takes the counts that stand beside each board of a run for counters of its steps.
    fn take_counters(&mut self, shapes: &[Shape], is_asked: &mut dyn FnMut(&[u8]) -> bool) {
        let showing: Vec<usize> =
            (0..self.entries.len()).filter(|&at| !self.entries[at].boards.is_empty()).collect();
        let mut by_wording: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (at, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.line.has_count)
        {
            by_wording.entry(entry.line.wording).or_default().push(at);
        }
        for counts in
            by_wording.into_values().filter(|counts| 3 * counts.len() >= 2 * showing.len())
        {
            // Each count takes the board on or before its line if that has none yet, or else the next.
            let mut pairs: Vec<(usize, usize)> = Vec::new();
            for &count in &counts {
                let next = showing.partition_point(|&entry| entry <= count);
                let free =
                    pairs.last().map_or(0, |&(_, board)| board + 1).max(next.saturating_sub(1));
                pairs.extend((free <= next && free < showing.len()).then_some((count, free)));
            }
            let board =
                |place: usize| self.boards.get(self.entries[showing[place]].boards.start as usize);
            let is_step_of_run = |pair: &[(usize, usize)]| {
                let (from, to) = (board(pair[0].1), board(pair[1].1));
                shapes.iter().any(|&shape| are_one_move_apart(shape, from, to)) && !is_asked(to)
            };
            let shows_one_each = showing.iter().all(|&at| self.entries[at].boards.len() == 1);
            if !shows_one_each || !pairs.windows(2).any(is_step_of_run) {
                continue;
            }
            for (count, _) in pairs {
                let entry = &mut self.entries[count];
                (entry.has_counter, entry.line.has_count) = (true, false);
                entry.line.content = match entry.line.content {
                    Content::Claims { kind: ClaimKind::Count, .. } => {
                        Content::Text(TextKind::Comment)
                    }
                    Content::Claims { kind: ClaimKind::Path, moves: 1 } => {
                        Content::Claims { kind: ClaimKind::Step, moves: 1 }
                    }
                    other => other,
                };
            }
        }
    }

    /// Tells whether a lone number is a count or a tile, in lines that were read as counts. No tile
    /// is 0, few tiles are beside the goal's blank, and a file of counts has no paths among them.
    pub fn lone_numbers(&self, is_for_one_board: bool) -> CellKind {
        /// At most this many tiles are beside the goal's blank.
        const MOST_LAST_MOVES: usize = 4;
        let mut counts = Vec::new();
        let (mut numbers, mut others) = (0, 0);
        let mut has_path_after_its_count = false;
        let mut previous = None;
        for entry in &self.entries {
            let count = previous.take();
            numbers += usize::from(entry.line.wording == Line::BARE_COUNT);
            match (entry.line.content, entry.line.wording) {
                (Content::Claims { kind: ClaimKind::Count, moves }, Line::BARE_COUNT) => {
                    has_path_after_its_count |=
                        is_for_one_board && count == Some(1) && self.entries.len() == 2;
                    counts.push(moves);
                    previous = Some(moves);
                }
                (Content::Claims { kind: ClaimKind::Path, moves }, Line::BARE_PATH) => {
                    has_path_after_its_count |= count == Some(moves);
                    others += 1;
                }
                (Content::Claims { kind: ClaimKind::Failure, .. } | Content::Text(_), _) => {
                    previous = count
                }
                (_, Line::BARE_COUNT) => {}
                _ => others += 1,
            }
        }
        let are_announced = has_path_after_its_count && counts.len() >= others;
        let are_many = others == 0 && numbers >= MOST_LAST_MOVES && !is_for_one_board;
        counts.sort_unstable();
        counts.dedup();
        let are_no_tiles =
            counts.first() == Some(&0) || (counts.len() > MOST_LAST_MOVES && !is_for_one_board);
        if are_announced || are_many || are_no_tiles { CellKind::Counts } else { CellKind::Paths }
    }
}
