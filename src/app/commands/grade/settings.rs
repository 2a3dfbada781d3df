//! What a run of `grade` is to read and write, and the check that keeps the two apart.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use globset::GlobMatcher;

use crate::app::commands::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::asking::CompareOptions;
use crate::app::grading::report::{Scale, Visibility};
use crate::app::io::{Source, SourceOptions, TreeFile};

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
    /// True if the reports for students show no other boards than those.
    pub hides_boards: bool,
    /// The assignment's name on the pages.
    pub title: Option<String>,
    /// True if a program runs from the folder that has all of its files.
    pub unwraps: bool,
    /// The folder that keeps the programs' outputs.
    pub saved_output: Option<PathBuf>,
    /// When students see the other boards.
    pub secret: Visibility,
    /// True if each of `submissions` is a class's download.
    pub by_student: bool,
    /// The pattern that picks the files that hold answers.
    pub answer_files: Option<GlobMatcher>,
    pub scale: Scale,
    /// The roster, a filled copy of which takes the gradebook's place.
    pub roster: Option<RosterFile>,
    pub compare: CompareOptions,
}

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
    /// True if the format has a test case for each board, in place of a row for each submission.
    pub fn is_for_one_submission(self) -> bool {
        matches!(self, Format::Gradescope | Format::Junit)
    }
}

pub struct RosterFile {
    pub path: PathBuf,
    pub grade_column: String,
}

impl Settings {
    /// True if a report lists the boards, each with its optimum.
    pub(super) fn lists_boards(&self) -> bool {
        self.html.is_some() || self.format.is_for_one_submission()
    }

    /// Returns how many of the first boards the reports in `details` may show.
    pub(super) fn boards_shown_to_students(&self) -> u64 {
        if self.hides_boards { self.samples as u64 } else { u64::MAX }
    }

    pub(super) fn details_file(&self, report_stem: &str) -> Option<PathBuf> {
        Some(self.details.as_ref()?.join(format!("{report_stem}.csv")))
    }

    pub(super) fn student_page(&self, report_stem: &str) -> Option<PathBuf> {
        self.html.as_ref()?;
        Some(self.details.as_ref()?.join(format!("{report_stem}.html")))
    }
}

/// How each of our reports starts.
const REPORT_STARTS: [&str; 8] = [
    "submission,score,",
    "submission\tscore\t",
    "{\"submission\":",
    "[\n{\"submission\":",
    "row,board,moves,answer,",
    "<!doctype html>",
    "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<testsuites",
    "{\n  \"score\":",
];

/// The files that a run writes or is given. Each path is canonical, and is listed only if it exists
/// already.
pub struct Outputs<'a> {
    settings: &'a Settings,
    files: Vec<PathBuf>,
    details: Option<PathBuf>,
    saved_output: Option<PathBuf>,
    /// The boards and the roster, which are no submissions even if they lie among them.
    given: HashSet<PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn new(settings: &'a Settings, board_files: &[PathBuf]) -> Outputs<'a> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let roster = settings.roster.as_ref().map(|roster| &roster.path);
        Outputs {
            settings,
            files: settings.output.iter().chain(&settings.html).filter_map(real).collect(),
            details: settings.details.as_ref().and_then(real),
            saved_output: settings.saved_output.as_ref().and_then(real),
            given: board_files.iter().chain(roster).filter_map(real).collect(),
        }
    }

    /// True if a file among the submissions is none: the boards, or an earlier run's report.
    pub fn is_ours(&self, file: &TreeFile) -> bool {
        if file.is_empty_folder() {
            return self.details.is_some()
                && Path::new(&file.name).canonicalize().ok() == self.details;
        }
        let Some(path) = file.on_disk() else { return false };
        let is_where_we_write = self.files.iter().any(|ours| ours == path)
            || (self.details.is_some() && path.parent() == self.details.as_deref());
        let is_saved = self.saved_output.as_ref().is_some_and(|folder| path.starts_with(folder));
        self.given.contains(path) || is_saved || (is_where_we_write && is_report(path))
    }

    /// Fails if any file that the run would write is one that it reads, or writes twice.
    pub fn check_apart_from<'s>(
        &self,
        report_stems: impl Iterator<Item = &'s str>,
        submitted: impl Iterator<Item = &'s TreeFile>,
    ) -> Result<(), Diagnostic> {
        let settings = self.settings;
        let mut planned: Vec<PathBuf> =
            settings.output.iter().chain(&settings.html).cloned().collect();
        for stem in report_stems {
            planned.extend(settings.details_file(stem));
            planned.extend(settings.student_page(stem));
        }
        let mut places = HashSet::new();
        if let Some(path) = planned.iter().find(|path| !places.insert(place_of(path))) {
            return Err(Diagnostic::at_path(path, CommandError::WrittenTwice));
        }
        let existing =
            |path: PathBuf| Some((path.canonicalize().ok().filter(|real| real.is_file())?, path));
        let existing: Vec<_> = planned.into_iter().filter_map(existing).collect();
        if existing.is_empty() {
            return Ok(());
        }
        let files = submitted.filter_map(TreeFile::on_disk);
        let arguments = settings.submissions.iter().map(PathBuf::as_path);
        let mut inputs: HashSet<PathBuf> = files.flat_map(Path::canonicalize).collect();
        inputs.extend(arguments.flat_map(Path::canonicalize));
        match existing.iter().find(|(real, _)| inputs.contains(real) || self.given.contains(real)) {
            Some((_, path)) => Err(Diagnostic::at_path(path, CommandError::WouldReplaceInput)),
            None => Ok(()),
        }
    }
}

/// Returns where a file will be, whether or not it and its folder exist yet.
fn place_of(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or(path.clone())
}

/// Returns the pages in the folder of details that an earlier run has written, and this one has not.
pub fn stale_pages<'s>(
    settings: &Settings,
    report_stems: impl Iterator<Item = &'s str>,
) -> Vec<PathBuf> {
    let written = report_stems.filter_map(|stem| settings.student_page(stem));
    let written: HashSet<_> =
        written.chain(settings.html.clone()).map(|it| place_of(&it)).collect();
    let entries = settings.details.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let mut pages = Vec::from_iter(entries.map(|entry| entry.path()).filter(|path| {
        path.extension().is_some_and(|extension| extension == "html")
            && path.is_file()
            && !written.contains(&place_of(path))
            && is_report(path)
    }));
    pages.sort();
    pages
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = Source::open(path, SourceOptions::default())
        .is_ok_and(|source| source.take(64).read_to_end(&mut start).is_ok());
    start.make_ascii_lowercase();
    is_read && REPORT_STARTS.iter().any(|known| start.starts_with(known.as_bytes()))
}
