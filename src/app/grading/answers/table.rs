//! The rows of a table of answers.

use super::boards::{Boards, KEY_SEPARATOR, PuzzleRef};
use super::columns::{AnswerColumns, id_columns};
use super::messages::AnswerNote;
use super::names::{BoardIndex, Naming};
use super::options::AnswerOptions;
use super::texts::{AnswerTexts, NamedBoard, SubmittedAnswer};
use crate::app::diagnostic::Message;
use crate::app::read::detect::FieldPath;
use crate::app::read::records::{Cursor, Ending, FieldKind, Fields, Incomplete, Record, Syntax};
use crate::app::read::{BoardColumns, Layout, Row, RowError};
use crate::syntax::answer::Flaw;
use crate::syntax::cells::{Cells, is_rule};
use crate::syntax::grammar::{ClaimKind, Content, Line, Roles, TextKind};
use crate::syntax::text;

/// What a row with an answer is to grouping, which starts a new answer with each.
pub const ROW: Line =
    Line::new(Content::Claims { kind: ClaimKind::Count, moves: 0 }, Line::BARE_COUNT);

/// A column of the answers that may hold the boards' ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdColumn {
    pub column: usize,
    /// Which of the boards' keys it would match.
    pub key: usize,
    /// Its values in the first rows.
    pub values: Vec<Vec<u8>>,
}

/// How a row says which board it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    Position,
    /// The user has named these columns as the key.
    Key(Vec<usize>),
    /// The first of these columns holds its id.
    Id(Vec<IdColumn>),
    Board,
}

pub struct AnswerTable {
    pub layout: Layout,
    pub columns: AnswerColumns,
    pub identity: Identity,
    /// Which of the boards' columns of ids the table has too, under the same name.
    pub shared_id: Option<usize>,
    /// True if the layout's board columns hold boards. Otherwise they only stand in for them.
    pub names_boards: bool,
    /// True if each answer takes its row's board along.
    pub hands_on_boards: bool,
    /// For each column that goes into the report, its place here if this table has it.
    kept: Vec<Option<FieldPath>>,
    row: Row,
    cells: Cells,
    /// The latest row's identity, as its `Naming` writes that of a board.
    pub key: Vec<u8>,
}

impl AnswerTable {
    pub fn new(
        layout: Layout,
        names_boards: bool,
        columns: AnswerColumns,
        identity: Identity,
        options: &AnswerOptions,
    ) -> AnswerTable {
        let place = |name: &String| {
            let own = layout.names.iter().position(|own| own.eq_ignore_ascii_case(name.as_bytes()));
            let nested = || FieldPath::select(name, &layout.names).ok()?.pop();
            own.map(FieldPath::whole).or_else(|| nested().filter(|it| !it.keys.is_empty()))
        };
        let kept = options.kept.iter().map(place).collect();
        let cells = Cells::new(options.read.blank.as_deref());
        AnswerTable {
            layout,
            columns,
            identity,
            shared_id: None,
            names_boards,
            hands_on_boards: false,
            kept,
            row: Row::new(),
            cells,
            key: Vec::new(),
        }
    }

    /// Returns what the rows call their boards by, unless they pair by position.
    pub fn naming(&self) -> Option<Naming> {
        match &self.identity {
            Identity::Position => None,
            Identity::Key(_) => Some(Naming::Key(0)),
            Identity::Id(ids) => Some(Naming::Key(ids[0].key)),
            Identity::Board => Some(Naming::Board { with_goal: self.layout.goal.is_some() }),
        }
    }

    /// Of several columns that may hold ids, takes the one with the most that the boards have.
    pub fn choose_id(&mut self, boards: Boards<'_>) {
        if let Identity::Id(ids) = &mut self.identity
            && ids.len() > 1
        {
            ids.sort_by_cached_key(|id| {
                let mut index = BoardIndex::new(boards, Naming::Key(id.key));
                id.values.iter().filter(|value| index.find(value, usize::MAX).is_none()).count()
            });
        }
    }

    /// Returns the note on whether the rows were paired by id, if they have ids.
    pub fn note_on_ids(&self, is_by_id: bool) -> Option<AnswerNote> {
        let Identity::Id(ids) = &self.identity else { return None };
        let name = text::excerpt(&self.layout.names[ids[0].column]);
        if is_by_id {
            Some(AnswerNote::PairedById(name))
        } else {
            self.shared_id.map(|_| AnswerNote::IdsDiffer(name))
        }
    }

    /// Returns the latest row's key, or else its ids, as a board's keys are written.
    pub fn keys_of_row(&self) -> Vec<u8> {
        if let Identity::Key(_) = self.identity {
            return self.key.clone();
        }
        let ids = id_columns(&self.layout.names).into_iter();
        ids.map(|column| self.row.key(&[column])).collect::<Vec<_>>().join(&KEY_SEPARATOR)
    }

    /// Returns the first of the columns to keep that this table lacks.
    pub fn first_unknown_kept(&self) -> Option<usize> {
        self.kept.iter().position(Option::is_none)
    }

    /// Moves the cursor past the next record. A damaged one takes only its first line, so that a
    /// stray quote costs one row. `gives_up` says that no more bytes will come to close one.
    pub fn next_record(
        &mut self,
        cursor: &mut Cursor<'_>,
        gives_up: bool,
    ) -> Result<Option<Record>, Incomplete> {
        let start = *cursor;
        let splitter = &self.layout.splitter;
        if matches!(splitter.syntax, Syntax::Json { framing, .. } if framing.spans_lines()) {
            return splitter.next(cursor, &mut self.row.fields);
        }
        if splitter.syntax.is_delimited() {
            match splitter.next(cursor, &mut self.row.fields) {
                Ok(Some(record)) if record.error.is_some() => *cursor = start,
                Err(Incomplete) if gives_up => *cursor = start,
                whole => return whole,
            }
        }
        Ok(cursor.line()?.map(|_| Record {
            line: start.line,
            start: start.at,
            ..Record::default()
        }))
    }

    /// Reads one record's text into `submitted`, and describes it for grouping.
    pub fn read(
        &mut self,
        written: &[u8],
        line: u32,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Line {
        let other_text = |kind| Line::new(Content::Text(kind), 0);
        submitted.clear();
        self.key.clear();
        let Some(record) = self.split(written) else {
            return match texts.reader.lines.read(text::trim(written)).content {
                Content::Empty => Line::new(Content::Empty, 0),
                Content::Claims { kind: ClaimKind::Failure, .. } => {
                    submitted.mark_unreadable(written);
                    other_text(TextKind::Failure)
                }
                // A row of dashes is an answer that is not there, unless it is a part of the drawing.
                _ if self.is_row_of_dashes(written) => {
                    submitted.mark_unreadable(written);
                    other_text(TextKind::Failure)
                }
                _ if self.row.fields.filled_len() == 0 && !written.starts_with(b"#") => {
                    Line::new(Content::Empty, 0)
                }
                _ => other_text(TextKind::Comment),
            };
        };
        let fields = &self.row.fields;
        let is_json = self.layout.splitter.syntax.is_json();
        let is_lone_text = if is_json {
            record.error.is_some() && !written.trim_ascii().starts_with(b"{")
        } else {
            fields.filled_len() == 1
                && !written.contains(&self.layout.delimiter())
                && self.layout.names.len() > 1
        };
        let mut damage = record.error.clone().map(RowError::from);
        let mut is_readable = false;
        if self.names_boards {
            let board = self.read_board(record, texts.options, submitted);
            is_readable = board.is_ok();
            if self.identity == Identity::Board {
                damage = board.err();
            }
        }
        if let Some(board) = &submitted.board {
            texts.reader.lines.shapes = vec![board.start.shape()];
        }
        let fields = &self.row.fields;
        is_readable |= self.columns.read(fields, line, texts, submitted);
        for column in &self.kept {
            submitted.kept.push(&column.as_ref().map(|it| it.kept(fields)).unwrap_or_default());
        }
        match &self.identity {
            Identity::Key(columns) => self.key = self.row.key(columns),
            Identity::Id(ids) => self.key = self.row.key(&[ids[0].column]),
            Identity::Position | Identity::Board => {}
        }
        if self.identity != Identity::Board {
            submitted.label.clone_from(&self.key);
        }
        if let Some(damage) = damage {
            submitted.answer.flaw = Some(Flaw::Damaged(damage.cause.message()));
        }
        if is_lone_text {
            let kind = match texts.reader.lines.read(text::trim(written)).content {
                Content::Text(kind) => kind,
                // Where rows name their boards, there is no place for a failure to hold.
                Content::Claims { kind: ClaimKind::Failure, .. }
                    if self.identity != Identity::Position =>
                {
                    TextKind::Failure
                }
                _ => return ROW,
            };
            if submitted.written.is_empty() {
                submitted.mark_unreadable(written);
            }
            if submitted.answer.line == 0 {
                texts.note_unread(text::trim(written), line, Roles::SKIPPED);
            }
            return other_text(kind);
        }
        if is_readable { ROW } else { other_text(TextKind::Failure) }
    }

    fn is_row_of_dashes(&self, written: &[u8]) -> bool {
        let mut cells = text::trim(written).split(|&byte| byte == self.layout.delimiter());
        cells.all(|cell| text::trim(cell) == b"-")
    }

    /// Splits a record into `self.row.fields`. There is none if it is an empty row, a comment, a
    /// rule or the header again.
    fn split(&mut self, written: &[u8]) -> Option<Record> {
        let mut cursor = Cursor::new(written, Ending::Boundary);
        let fields = &mut self.row.fields;
        let mut record = self.layout.next_record(&mut cursor, fields).ok()??;
        if self.layout.splitter.syntax.is_delimited() && record.fatal_error().is_some() {
            // The quote that is never closed is an ordinary character in one cell.
            split_without_quotes(written, self.layout.delimiter(), fields);
            fields.resize(self.layout.names.len(), FieldKind::Text);
            record.error = None;
        }
        if is_rule(written) { None } else { Some(record) }
    }

    fn read_board(
        &mut self,
        record: Record,
        options: &AnswerOptions,
        submitted: &mut SubmittedAnswer,
    ) -> Result<(), RowError> {
        submitted.label = BoardColumns::text(&self.layout.board.columns, &self.row.fields);
        let read = self.row.read(record, &self.layout, &options.read, &mut self.cells);
        submitted.names_damaged_board = read.is_err() && self.identity == Identity::Board;
        if read.is_ok() {
            let naming = Naming::Board { with_goal: self.layout.goal.is_some() };
            let Row { board, goal, .. } = &self.row;
            naming.write(PuzzleRef::new(board, goal, b""), &mut self.key);
            submitted.board = self.hands_on_boards.then(|| {
                let written = self.row.board_text(&self.layout);
                Box::new(NamedBoard { start: board.clone(), goal: goal.clone(), written })
            });
        }
        read
    }
}

fn split_without_quotes(line: &[u8], delimiter: u8, fields: &mut Fields) {
    fields.clear();
    for field in text::trim(line).split(|&byte| byte == delimiter) {
        fields.push(field, None);
    }
}
