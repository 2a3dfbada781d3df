//! What there is to grade.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::settings::{Format, Settings};
use super::students::{by_student, drop_top_folder, only_top_folder};
use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::asking::is_picked;
use crate::app::grading::report::Student;
use crate::app::io::{FileCause, LinkScope, Tree, TreeFile};

const MAX_REPORT_NAME: usize = 200;

pub struct Submission {
    pub name: String,
    pub student: Option<Student>,
    /// The stem of its reports' file names, which no other submission has.
    pub report_stem: String,
    pub work: Work,
}

pub enum Work {
    /// It answers all the boards.
    File(TreeFile),
    /// Some of them hold the answers, or they are the program.
    Files(Vec<TreeFile>),
    /// The program is run where we are.
    Here,
}

impl Submission {
    pub fn files(&self) -> &[TreeFile] {
        match &self.work {
            Work::File(file) => std::slice::from_ref(file),
            Work::Files(files) => files,
            Work::Here => &[],
        }
    }
}

pub fn list(settings: &Settings, outputs: &Outputs<'_>) -> Result<Vec<Submission>, Diagnostic> {
    let mut submissions = Vec::new();
    if let (Some(program), []) = (&settings.compare.program, &settings.submissions[..]) {
        let (name, report_stem) = (program.command.clone(), "program".to_owned());
        submissions.push(Submission { name, student: None, report_stem, work: Work::Here });
    }
    for argument in &settings.submissions {
        add_argument(argument, settings, outputs, &mut submissions)?;
    }
    name_reports(&mut submissions);
    Ok(submissions)
}

fn add_argument(
    argument: &Path,
    settings: &Settings,
    outputs: &Outputs<'_>,
    submissions: &mut Vec<Submission>,
) -> Result<(), Diagnostic> {
    let one_file = |file: TreeFile| Submission {
        name: file.name.clone(),
        student: None,
        report_stem: file.path.clone(),
        work: Work::File(file),
    };
    let is_for_gradescope = settings.format == Format::Gradescope;
    let mut files = vec![TreeFile::named(argument)];
    if let Some(tree) = Tree::at(argument) {
        let scope = if settings.by_student { LinkScope::OwnFolder } else { LinkScope::Tree };
        files = tree.list(scope)?;
        files.retain(|file| !outputs.is_ours(file));
    } else if !settings.by_student {
        submissions.extend(files.into_iter().map(one_file));
        return Ok(());
    } else if let Err(error) = argument.metadata() {
        return Err(Diagnostic::at_path(argument, error));
    }

    let before = submissions.len();
    if settings.by_student {
        submissions.extend(by_student(argument, files).into_iter().map(|handed_in| Submission {
            name: handed_in.name,
            report_stem: match &handed_in.student {
                Student { name, id } if id.is_empty() => name.clone(),
                Student { name, id } => format!("{name}_{id}"),
            },
            student: Some(handed_in.student),
            work: Work::Files(handed_in.files),
        }));
    } else if is_for_gradescope || settings.compare.program.is_some() {
        let TreeFile { name, path: report_stem, .. } = TreeFile::named(argument);
        submissions.push(Submission { name, student: None, report_stem, work: Work::Files(files) });
    } else {
        if let Some(pattern) = &settings.answer_files {
            files.retain(|file| is_picked(pattern, file));
        }
        files.sort_by(|a, b| Path::new(&a.path).cmp(Path::new(&b.path)));
        submissions.extend(files.into_iter().map(one_file));
    }
    if submissions.len() == before {
        return Err(Diagnostic::at_path(argument, RunError::NoSubmissions));
    }
    Ok(())
}

/// Replaces each zip among one person's files by what it holds.
pub fn with_zips_opened(files: &[TreeFile]) -> Result<Cow<'_, [TreeFile]>, FileCause> {
    const MOST_ZIPS: usize = 8;
    if !files.iter().any(TreeFile::is_named_as_zip) {
        return Ok(Cow::Borrowed(files));
    }
    let mut opened = Vec::new();
    let mut zips = 0;
    for file in files {
        match if zips < MOST_ZIPS { file.unzipped() } else { None } {
            Some(within) => {
                opened.extend(within?);
                zips += 1;
            }
            None => opened.push(file.clone()),
        }
    }
    // People zip their project's folder as often as its contents.
    if only_top_folder(&opened).is_some() {
        drop_top_folder(&mut opened);
    }
    Ok(Cow::Owned(opened))
}

fn name_reports(submissions: &mut [Submission]) {
    // Some file systems do not tell the letter cases apart.
    let mut stems = HashSet::new();
    let are_distinct = submissions.iter().all(|it| stems.insert(it.report_stem.to_lowercase()));
    // Files of one name are told apart by their folders, which are what names their owners.
    let shared = shared_folder(submissions);
    stems.clear();
    for submission in submissions {
        if !are_distinct && submission.student.is_none() {
            let path = Path::new(&submission.name);
            submission.report_stem =
                path.strip_prefix(&shared).unwrap_or(path).to_string_lossy().into_owned();
        }
        let is_unsafe = |letter: char| "/\\:".contains(letter) || letter.is_control();
        let stem = submission.report_stem.trim_start_matches(['.', '/']).replace(is_unsafe, "_");
        let stem = &stem[..stem.floor_char_boundary(MAX_REPORT_NAME)];
        let copies = (2..).map(|copy| format!("{stem}_{copy}"));
        let mut names = [stem.to_owned()].into_iter().chain(copies);
        submission.report_stem =
            names.find(|name| stems.insert(name.to_lowercase())).expect("they never end");
    }
}

fn shared_folder(submissions: &[Submission]) -> PathBuf {
    let first = submissions.first().map_or("", |first| &first.name);
    let holds_all =
        |folder: &&Path| submissions.iter().all(|it| Path::new(&it.name).starts_with(folder));
    Path::new(first).ancestors().skip(1).find(holds_all).map(Path::to_owned).unwrap_or_default()
}
