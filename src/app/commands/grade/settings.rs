use std::path::PathBuf;

use globset::GlobMatcher;

use crate::app::grading::asking::CompareOptions;
use crate::app::grading::report::{Scale, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Jsonl,
    Json,
    Gradescope,
    Junit,
}

impl Format {
    /// Such a format has a test case for each board, in place of a row for each submission.
    pub fn is_for_one_submission(self) -> bool {
        matches!(self, Format::Gradescope | Format::Junit)
    }
}

pub struct Settings {
    pub boards: PathBuf,
    pub submissions: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub format: Format,
    /// The width of the window, if the gradebook is for a person to read there.
    pub window: Option<usize>,
    /// The folder for a report on each submission.
    pub details: Option<PathBuf>,
    pub html: Option<PathBuf>,
    /// This many boards at the start are samples, which students may see.
    pub samples: usize,
    /// When students see the other boards.
    pub secret: Visibility,
    /// Each of `submissions` is a class's download.
    pub by_student: bool,
    /// It picks the files that hold answers.
    pub answer_files: Option<GlobMatcher>,
    pub scale: Scale,
    /// A copy of it takes the gradebook's place.
    pub roster: Option<RosterFile>,
    pub compare: CompareOptions,
}

pub struct RosterFile {
    pub path: PathBuf,
    pub grade_column: String,
}

impl Settings {
    /// Whether a report lists the boards, each with its optimum.
    pub(super) fn lists_boards(&self) -> bool {
        self.html.is_some() || self.format.is_for_one_submission()
    }

    pub(super) fn details_file(&self, report_stem: &str) -> Option<PathBuf> {
        Some(self.details.as_ref()?.join(format!("{report_stem}.csv")))
    }

    pub(super) fn student_page(&self, report_stem: &str) -> Option<PathBuf> {
        self.html.as_ref()?;
        Some(self.details.as_ref()?.join(format!("{report_stem}.html")))
    }
}
