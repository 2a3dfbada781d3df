//! The files in a folder.

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};

use super::error::FileCause;
use crate::app::diagnostic::Diagnostic;

/// Beside `1.in`, a file with one of these extensions is that case's answer.
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "a"];

/// macOS adds `__MACOSX` to the zips that it makes.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name == b"__MACOSX"
}

/// Compares runs of digits by their value, so that `p2` comes before `p10`.
pub fn natural_order(one: &[u8], other: &[u8]) -> Ordering {
    fn parts(name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|part| match part[0] {
            b'0'..=b'9' => {
                let value = &part[part.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', value.len(), value)
            }
            // A folder's files stay together.
            b'/' => (0, 0, part),
            byte => (byte, 0, part),
        })
    }
    parts(one).cmp(parts(other)).then_with(|| one.cmp(other))
}

/// The files of boards that `path` stands for: itself, or those in and below it if it is a folder.
/// `output` is left out, since an earlier run may have written it there.
pub fn input_files(path: &Path, output: Option<&Path>) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() || path == "-" {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    add_files(path, &mut files)?;
    if let Some(output) = output.and_then(|output| output.canonicalize().ok()) {
        files.retain(|file| file.canonicalize().map_or(true, |file| file != output));
    }
    files.retain(|file| !is_answer_of_case(file));
    if files.is_empty() {
        return Err(Diagnostic::at_path(path, FileCause::EmptyFolder));
    }
    files.sort_by(|a, b| {
        natural_order(a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes())
    });
    Ok(files)
}

fn is_answer_of_case(file: &Path) -> bool {
    file.extension().is_some_and(|found| ANSWER_EXTENSIONS.iter().any(|known| found == *known))
        && file.with_extension("in").is_file()
}

fn add_files(folder: &Path, files: &mut Vec<PathBuf>) -> Result<(), Diagnostic> {
    let failed = |error: std::io::Error| Diagnostic::at_path(folder, error);
    for entry in fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        if is_hidden(entry.file_name().as_encoded_bytes()) {
            continue;
        }
        if entry.file_type().map_err(failed)?.is_dir() {
            add_files(&entry.path(), files)?;
        } else if entry.path().is_file() {
            files.push(entry.path());
        } else {
            // Opening a FIFO could wait for ever, and passing over it could lose boards.
            return Err(Diagnostic::at_path(&entry.path(), FileCause::NotRegular));
        }
    }
    Ok(())
}
