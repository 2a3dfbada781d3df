//! The rows of a table of answers.

use super::columns::AnswerColumns;
use super::options::AnswerOptions;
use super::submitted::SubmittedAnswer;
use crate::app::diagnostic::Message;
use crate::app::read::records::{Cursor, Ending, Fields, Incomplete, Record, Syntax};
use crate::app::read::{BoardColumns, Layout, Row, RowError};
use crate::puzzle::board::Shape;
use crate::syntax::answer::Flaw;
use crate::syntax::cells::{Cells, is_rule};
use crate::syntax::grammar::{ClaimKind, Content, Line, TextKind, TextReader};
use crate::syntax::text;

/// How a row says which board it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Identity {
    Position,
    /// The user has named these columns as the key.
    Key(Vec<usize>),
    /// This column has the name of one of the boards' columns of ids, which is that one among them.
    Id {
        column: usize,
        among_boards: usize,
    },
    Board,
}

pub struct AnswerTable {
    pub layout: Layout,
    pub columns: AnswerColumns,
    pub identity: Identity,
    /// The layout's board columns hold boards. Otherwise they only stand in for them.
    names_boards: bool,
    /// For each column that goes into the report, its place here if this table has it.
    kept: Vec<Option<usize>>,
    row: Row,
    cells: Cells,
    /// The latest row's identity, in the form that `PuzzleRef`s are compared with.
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
            layout.names.iter().position(|own| own.eq_ignore_ascii_case(name.as_bytes()))
        };
        let kept = options.kept.iter().map(place).collect();
        let cells = Cells::new(options.read.blank.as_deref());
        AnswerTable {
            layout,
            columns,
            identity,
            names_boards,
            kept,
            row: Row::new(),
            cells,
            key: Vec::new(),
        }
    }

    /// The first of the columns to keep that this table lacks.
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
        options: &AnswerOptions,
        reader: &mut TextReader<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Line {
        const ROW: Line =
            Line::new(Content::Claims { kind: ClaimKind::Count, moves: 0 }, Line::BARE_COUNT);
        let other_text = |kind| Line::new(Content::Text(kind), 0);
        submitted.clear();
        self.key.clear();
        let Some(record) = self.split(written) else {
            return match reader.lines.read(text::trim(written)).content {
                Content::Empty => Line::new(Content::Empty, 0),
                Content::Claims { kind: ClaimKind::Failure, .. } => {
                    mark_unreadable(written, submitted);
                    other_text(TextKind::Garbage)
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
        let mut is_readable = self.columns.read(fields, options, reader, submitted);
        for column in &self.kept {
            submitted.kept.push(column.map_or(b"", |column| fields.get(column)));
        }
        let mut damage = record.error.clone().map(RowError::from);
        if self.names_boards {
            let board = self.read_board(record, options, submitted);
            is_readable |= board.is_ok();
            if self.identity == Identity::Board {
                damage = board.err();
            }
        }
        match &self.identity {
            Identity::Key(columns) => self.key = self.row.key(columns),
            &Identity::Id { column, .. } => self.key = self.row.key(&[column]),
            Identity::Position | Identity::Board => {}
        }
        if self.identity != Identity::Board {
            submitted.label.clone_from(&self.key);
        }
        if let Some(damage) = damage {
            submitted.answer.flaw = Some(Flaw::Damaged(damage.cause.message()));
        }
        if is_lone_text {
            let kind = match reader.lines.read(text::trim(written)).content {
                Content::Text(kind) => kind,
                // Where rows name their boards, there is no place for a failure to hold.
                Content::Claims { kind: ClaimKind::Failure, .. }
                    if self.identity != Identity::Position =>
                {
                    TextKind::Garbage
                }
                _ => return ROW,
            };
            if submitted.written.is_empty() {
                mark_unreadable(written, submitted);
            }
            return other_text(kind);
        }
        if is_readable { ROW } else { other_text(TextKind::Garbage) }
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
            fields.resize(self.layout.names.len(), crate::app::read::records::FieldKind::Text);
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
            let goal = if self.layout.goal.is_some() { self.row.goal.cells() } else { &[] };
            write_board_key(self.row.board.shape(), self.row.board.cells(), goal, &mut self.key);
        }
        read
    }
}

/// The key by which a row and a board are paired. `goal` is empty if the rows name no goals.
pub fn write_board_key(shape: Shape, cells: &[u8], goal: &[u8], key: &mut Vec<u8>) {
    key.clear();
    key.push(shape.cols() as u8);
    key.push(shape.rows() as u8);
    key.extend_from_slice(cells);
    key.extend_from_slice(goal);
}

pub fn mark_unreadable(written: &[u8], submitted: &mut SubmittedAnswer) {
    submitted.add_written(text::trim(written));
    submitted.answer.flaw = Some(Flaw::NotAnAnswer);
}

fn split_without_quotes(line: &[u8], delimiter: u8, fields: &mut Fields) {
    fields.clear();
    for field in text::trim(line).split(|&byte| byte == delimiter) {
        fields.push(field, None);
    }
}
