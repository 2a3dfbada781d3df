//! From the fields of one record to a board.

use super::error::{RowCause, RowError};
use super::layout::{BoardColumns, Layout};
use super::records::{FieldKind, Fields, Record, nested_value};
use crate::puzzle::board::{Board, CellOrder, Shape};
use crate::syntax::cells::{Cells, CellsError, Resolved, has_error_value};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// The fields of one record that hold a board or a goal.
pub struct BoardSource<'a> {
    pub layout: &'a Layout,
    pub columns: &'a BoardColumns,
    pub fields: &'a Fields,
}

impl BoardSource<'_> {
    /// Fills `board`, unless the record that the fields come from has an error.
    #[inline]
    pub fn read_record(
        &self,
        record: Record,
        hint: Option<Shape>,
        cells: &mut Cells,
        board: &mut Board,
    ) -> Result<Resolved, RowError> {
        if let Some(error) = record.error {
            return Err(error.into());
        }
        // A size line describes the grid as it is drawn.
        let stated_size = record.size.map(|size| self.layout.order.shape(size));
        self.read(stated_size, hint, cells, board)
            .map_err(|cause| RowError::new(record.line, cause))
    }

    /// Fills `board`. `stated_size` is what a size line says, and `hint` is the shape to take if
    /// the cells show no rows.
    pub fn read(
        &self,
        stated_size: Option<Shape>,
        hint: Option<Shape>,
        cells: &mut Cells,
        board: &mut Board,
    ) -> Result<Resolved, RowCause> {
        let BoardColumns { columns, path, spelling } = self.columns;
        for &column in columns {
            if self.fields.kind(column) == FieldKind::Absent {
                return Err(RowCause::MissingField(Excerpt::new(&self.layout.names[column])));
            }
        }
        if let (Some(stated), Some(size)) = (stated_size, self.layout.size)
            && stated != size
        {
            return Err(RowCause::WrongSizeLine { stated, size });
        }
        if path.is_empty() {
            BoardColumns::read(columns, self.fields, cells);
        } else {
            cells.read(
                &nested_value(self.fields.get(columns[0]), path)
                    .ok_or_else(|| self.missing_path())?,
            );
        }
        let order = self.layout.order;
        let size = stated_size.or(self.layout.size).map(|size| order.shape(size));
        let hint = hint.map(|hint| order.shape(hint));
        let resolved =
            cells.resolve(spelling, size, hint, board).map_err(|error| self.add_excerpt(error))?;
        if order == CellOrder::Columns {
            *board = order.board(board);
        }
        Ok(resolved)
    }

    #[cold]
    fn missing_path(&self) -> RowCause {
        let mut name = self.layout.names[self.columns.columns[0]].clone();
        for key in &self.columns.path {
            name.push(b'.');
            name.extend(key.bytes());
        }
        RowCause::MissingField(Excerpt::new(&name))
    }

    /// Quotes the board's text after the error, or the whole row if that text is empty.
    #[cold]
    fn add_excerpt(&self, error: CellsError) -> RowCause {
        let mut shown = if self.columns.path.is_empty() {
            BoardColumns::text(&self.columns.columns, self.fields)
        } else {
            self.columns.trimmed_text(self.fields, b',')
        };
        if text::trim(&shown).is_empty() {
            shown = self.layout.join(self.fields.iter());
        }
        let cause = if has_error_value(&shown) { RowCause::SpreadsheetError } else { error.into() };
        cause.with_excerpt(Excerpt::new(&shown))
    }
}
