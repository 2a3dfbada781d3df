//! What can be wrong with a row, or with the layout of a whole input.

mod column;
mod layout;
mod row;

pub use column::{ColumnError, ColumnLabel};
pub use layout::{CountMismatch, LayoutError};
pub use row::{RowCause, RowError};
