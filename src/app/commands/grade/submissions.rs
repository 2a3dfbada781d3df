//! Lists the submissions that the arguments stand for, and divides a class's download by student.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::settings::{Format, Outputs, Settings};
use crate::app::commands::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::asking::{SubmissionNote, is_picked};
use crate::app::grading::course;
use crate::app::grading::course::Owner;
use crate::app::grading::report::Student;
use crate::app::io::{FileCause, LinkScope, Tree, TreeFile, natural_order};
use crate::syntax::text::truncated;

const MAX_REPORT_NAME: usize = 200;

pub struct Submission {
    pub name: String,
    pub student: Option<Student>,
    /// The stem of its reports' file names, which no other submission has.
    pub report_stem: String,
    pub work: Work,
}

/// What a submission consists of.
pub enum Work {
    /// One file that answers all the boards.
    File(TreeFile),
    /// Files of which some hold the answers, or which are the program.
    Files(Vec<TreeFile>),
    /// No files: the program is run in the current folder.
    Here,
}

impl Submission {
    /// Returns the name of a folder for it, by which `--students` would know its student again.
    pub fn folder_name(&self) -> String {
        match &self.student {
            Some(student) if !student.id.is_empty() => course::moodle_folder(&self.report_stem),
            _ => self.report_stem.clone(),
        }
    }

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
        let (name, report_stem) = (program.run.text.clone(), "program".to_owned());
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
        files = tree.list(scope, settings.compare.read.encoding)?;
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
                Student { name, id, .. } if id.is_empty() => name.clone(),
                Student { name, id, .. } => format!("{name}_{id}"),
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
        return Err(Diagnostic::at_path(argument, CommandError::NoSubmissions));
    }
    Ok(())
}

/// Replaces each zip among one person's files by what it holds. One that cannot be opened gets a
/// note, and is an error only if there is no other file.
pub fn with_zips_opened<'a>(
    files: &'a [TreeFile],
    encoding: Option<&'static Encoding>,
    notes: &mut Vec<SubmissionNote>,
) -> Result<Cow<'a, [TreeFile]>, FileCause> {
    const MOST_ZIPS: usize = 8;
    if !files.iter().any(TreeFile::is_named_as_zip) {
        return Ok(Cow::Borrowed(files));
    }
    let mut opened = Vec::new();
    let mut zips = 0;
    for file in files {
        let within = if zips < MOST_ZIPS { file.unzipped(encoding) } else { None };
        zips += usize::from(within.is_some());
        match within {
            Some(Ok(within)) => opened.extend(within),
            Some(Err(cause)) if files.len() == 1 => return Err(cause),
            Some(Err(cause)) => notes.push(SubmissionNote::SkippedZip(file.path.clone(), cause)),
            None => opened.push(file.clone()),
        }
    }
    // People zip their project's folder as often as its contents.
    if only_top_folder(&opened).is_some() {
        drop_top_folder(&mut opened);
    }
    Ok(Cow::Owned(opened))
}

/// Makes each report's stem a safe file name that no other has.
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
        let stem = truncated(&stem, MAX_REPORT_NAME);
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

/// One student's files, whose paths are as the student handed them in.
struct StudentFiles {
    student: Student,
    /// The folder or the first file in the download, as messages name it.
    name: String,
    files: Vec<TreeFile>,
}

/// Returns each student's files, in the order of the students' names.
fn by_student(download: &Path, mut files: Vec<TreeFile>) -> Vec<StudentFiles> {
    if !download.is_dir() && is_wrapped(download, &files) {
        drop_top_folder(&mut files);
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let mut class: BTreeMap<(String, String), StudentFiles> = BTreeMap::new();
    let mut from_canvas = HashSet::new();
    let mut files = files.into_iter().peekable();
    while let Some(mut file) = files.next() {
        let (top, below) = file.path.split_once('/').unwrap_or((&file.path, ""));
        let is_loose = below.is_empty() && !file.is_empty_folder();
        let canvas = course::canvas_owner(top).filter(|_| is_loose);
        let (Owner { name, id }, own_path) = match (course::moodle_owner(top), canvas) {
            (Some((owner, original)), _) => {
                (owner, if is_loose && !original.is_empty() { original } else { below })
            }
            (None, Some((owner, original))) => {
                from_canvas.insert(owner.id.clone());
                (owner, original)
            }
            (None, None) if is_loose => {
                let stem = top.rsplit_once('.').map_or(top, |(stem, _)| stem);
                (Owner { name: stem.to_owned(), id: String::new() }, top)
            }
            (None, None) => (Owner { name: top.to_owned(), id: String::new() }, below),
        };
        let key = if id.is_empty() {
            (String::new(), top.to_owned())
        } else {
            (id.clone(), String::new())
        };
        let top_name = &file.name[..file.name.len() - (file.path.len() - top.len())];
        let entry = class.entry(key).or_insert_with(|| StudentFiles {
            student: Student { name, id, name_in_roster: None },
            name: top_name.to_owned(),
            files: Vec::new(),
        });
        let folder = format!("{top}/");
        // What follows a site's prefix is the student's own text, and could be `..`.
        file.path = match own_path {
            "" | "." | ".." => top.to_owned(),
            path => path.to_owned(),
        };
        entry.files.push(file);
        while let Some(mut next) = files.next_if(|next| next.path.starts_with(&folder)) {
            next.path.drain(..folder.len());
            entry.files.push(next);
        }
    }
    let mut class: Vec<StudentFiles> = class.into_values().collect();
    for handed_in in &mut class {
        if from_canvas.contains(&handed_in.student.id) {
            restore_names(&mut handed_in.files);
        }
    }
    class.sort_by(|a, b| natural_order(a.student.name.as_bytes(), b.student.name.as_bytes()));
    class
}

/// True if a zip was made of the class's folder, and not of what is in it.
fn is_wrapped(zip: &Path, files: &[TreeFile]) -> bool {
    let Some(top) = only_top_folder(files) else { return false };
    let is_from_a_site = |file: &TreeFile| {
        let second = file.path.split('/').nth(1).unwrap_or_default();
        course::moodle_owner(second).is_some() || course::canvas_owner(second).is_some()
    };
    let has_only_folders =
        files.iter().all(|file| file.path.matches('/').count() > 1 || file.is_empty_folder());
    course::moodle_owner(top).is_none()
        && (zip.file_stem().is_some_and(|stem| stem == top)
            || has_only_folders
            || files.iter().any(is_from_a_site))
}

/// Returns the folder that all the files are in, if there is one.
pub fn only_top_folder(files: &[TreeFile]) -> Option<&str> {
    let (top, _) = files.first()?.path.split_once('/')?;
    let is_in_it =
        |file: &TreeFile| file.path.split_once('/').is_some_and(|(other, _)| other == top);
    if files.iter().all(is_in_it) { Some(top) } else { None }
}

pub fn drop_top_folder(files: &mut [TreeFile]) {
    for file in files {
        file.path.drain(..file.path.find('/').map_or(0, |end| end + 1));
    }
}

/// Removes the numbers that Canvas adds: it calls a second upload of `solver.py` `solver-1.py`.
/// Where several files differ only in numbers, as `output-1-1.txt` and `output-2.txt` do, each keeps
/// at least one, which is the student's own.
fn restore_names(files: &mut [TreeFile]) {
    let once = |path: &str| course::without_upload_number(path).0;
    let originals = Vec::from_iter(files.iter().map(|file| once(&file.path)));
    let bases = Vec::from_iter(originals.iter().map(|original| once(original)));
    let is_alone = |names: &[String], name| names.iter().filter(|&it| it == name).count() == 1;
    for ((file, original), base) in files.iter_mut().zip(&originals).zip(&bases) {
        let keeps_a_number = original.contains(|letter: char| letter.is_ascii_digit());
        if is_alone(&originals, original) && (keeps_a_number || is_alone(&bases, base)) {
            file.path.clone_from(original);
        }
    }
}
