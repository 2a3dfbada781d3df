//! Whose each file in a class's download is.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::app::grading::course;
use crate::app::grading::course::Owner;
use crate::app::grading::report::Student;
use crate::app::io::{TreeFile, natural_order};

/// One student's files, whose paths are as the student handed them in.
pub struct StudentFiles {
    pub student: Student,
    /// The folder or the first file in the download, as messages name it.
    pub name: String,
    pub files: Vec<TreeFile>,
}

/// The students are in the order of their names.
pub fn by_student(download: &Path, mut files: Vec<TreeFile>) -> Vec<StudentFiles> {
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
            student: Student { name, id },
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

/// Whether a zip was made of the class's folder, and not of what is in it.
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

/// The folder that all the files are in, if there is one.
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

/// Canvas calls a second upload of `solver.py` `solver-1.py`. Where several files differ only in
/// such a number, as `output-1.txt` and `output-2.txt` do, it is the student's own.
fn restore_names(files: &mut [TreeFile]) {
    let originals: Vec<String> =
        files.iter().map(|file| course::without_upload_number(&file.path).0).collect();
    for (file, original) in files.iter_mut().zip(&originals) {
        if originals.iter().filter(|&other| other == original).count() == 1 {
            file.path.clone_from(original);
        }
    }
}
