use std::path::PathBuf;

use crate::app::diagnostic::Diagnostic;
use crate::app::grading::asking::CompareOptions;
use crate::app::grading::asking::SubmissionNote;
use crate::app::grading::judging::{Explanation, Statistics};
use crate::app::write::TableStyle;
use crate::puzzle::board::Notation;
use crate::verdict::Score;

pub struct Settings {
    pub boards: PathBuf,
    /// Without this file, the answers stand in the boards' own rows.
    pub answers: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub style: TableStyle,
    pub compare: CompareOptions,
    /// Report the right answers too.
    pub all: bool,
    /// Stop at the first board that is not answered rightly.
    pub fail_fast: bool,
}

pub struct Summary {
    pub score: Score,
    pub statistics: Statistics,
    pub notes: Vec<Diagnostic>,
    /// What there is to say about a folder of answers.
    pub file_notes: Vec<SubmissionNote>,
    pub notation: Notation,
    pub explanation: Option<Explanation>,
    /// Whoever read the report has gone. The verdicts are complete all the same.
    pub was_cut_off: bool,
}
