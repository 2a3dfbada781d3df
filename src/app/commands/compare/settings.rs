//! What `compare` is asked to do.

use std::path::PathBuf;

use crate::app::grading::asking::CompareOptions;
use crate::app::write::TableStyle;

pub struct Settings {
    pub expected: PathBuf,
    pub actual: PathBuf,
    pub boards: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub style: TableStyle,
    /// How the boards and the actual answers are read.
    pub compare: CompareOptions,
    /// Report the rows that agree too.
    pub all: bool,
}
