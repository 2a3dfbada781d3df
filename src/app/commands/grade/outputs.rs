//! Keeps a run's outputs apart from its inputs.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{Source, SourceOptions, TreeFile};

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

/// Each path in it is without links, and is there only if it exists already.
pub struct Outputs<'a> {
    settings: &'a Settings,
    files: Vec<PathBuf>,
    details: Option<PathBuf>,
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
            given: board_files.iter().chain(roster).filter_map(real).collect(),
        }
    }

    /// Whether a file among the submissions is none: the boards, or an earlier run's report.
    pub fn is_ours(&self, file: &TreeFile) -> bool {
        if file.is_empty_folder() {
            return self.details.is_some()
                && Path::new(&file.name).canonicalize().ok() == self.details;
        }
        let Some(path) = file.on_disk() else { return false };
        let is_where_we_write = self.files.iter().any(|ours| ours == path)
            || (self.details.is_some() && path.parent() == self.details.as_deref());
        self.given.contains(path) || (is_where_we_write && is_report(path))
    }

    /// Fails if any file that the run would write is one that it reads.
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
            Some((_, path)) => Err(Diagnostic::at_path(path, RunError::WouldReplaceInput)),
            None => Ok(()),
        }
    }
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = Source::open(path, SourceOptions::default())
        .is_ok_and(|source| source.take(64).read_to_end(&mut start).is_ok());
    start.make_ascii_lowercase();
    is_read && REPORT_STARTS.iter().any(|known| start.starts_with(known.as_bytes()))
}
