//! Reports for people and graders' tools. Whatever users wrote stays text in all of them.

mod findings;
mod gradebook;
mod graded;
mod gradescope;
mod html;
mod junit;
mod scale;

pub use findings::{AddedColumn, ColumnSource, FindingsTable};
pub use gradebook::gradebook;
pub use graded::{FailedAnswer, Graded, Student};
pub use gradescope::{Visibility, gradescope};
pub use html::{html, student_page};
pub use junit::junit;
pub use scale::Scale;
