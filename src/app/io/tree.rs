//! The files in a folder or a zip.
//!
//! A `Tree` is not trusted, so nothing outside it is reached through its files. `input_files` lists
//! the user's own folder of boards, and follows links.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::archive::{Archive, MemberKind, decoded_name, open_if_zip};
use super::error::FileCause;
use super::source::{Source, SourceOptions};
use crate::app::diagnostic::Diagnostic;
use crate::syntax::text;

/// The size of the largest zip within a tree that is read. Such a zip is held in memory.
const LARGEST_INNER_ZIP: u64 = 64 << 20;

/// A folder or a zip.
pub struct Tree<'a> {
    root: &'a Path,
    /// The zip, or `None` for a folder.
    zip: Option<Result<Archive, FileCause>>,
}

impl Tree<'_> {
    /// Returns the tree at `root`, or `None` for any other kind of file.
    pub fn at(root: &Path) -> Option<Tree<'_>> {
        let zip = if root.is_dir() { None } else { Some(open_if_zip(root)?) };
        Some(Tree { root, zip })
    }

    /// Returns all the files, except hidden ones, in no particular order. `encoding` is that of any
    /// names that are not UTF-8.
    pub fn list(
        self,
        scope: LinkScope,
        encoding: Option<&'static Encoding>,
    ) -> Result<Vec<TreeFile>, Diagnostic> {
        let root = self.root;
        let failed = |cause: FileCause| Diagnostic::at_path(root, cause);
        if let Some(zip) = self.zip {
            return list_zip(&zip.map_err(failed)?, &root.to_string_lossy(), encoding)
                .map_err(failed);
        }
        let real_root = root.canonicalize().map_err(|error| failed(error.into()))?;
        let mut walk = Walk { root, real_root, scope, encoding, files: Vec::new() };
        walk.add_folder(Path::new("")).map_err(|error| failed(error.into()))?;
        Ok(walk.files)
    }
}

/// One file of a tree, which may be one that cannot be read.
#[derive(Clone)]
pub struct TreeFile {
    /// The file's place in the tree, with `/` between the parts. It never leads out.
    pub path: String,
    /// The name that messages give the file.
    pub name: String,
    pub len: u64,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// A path with no links in it, unless the user has named it.
    OnDisk(PathBuf),
    Zipped {
        archive: Archive,
        index: usize,
        is_executable: bool,
    },
    /// A stand-in for a folder that has no files.
    EmptyFolder,
    Refused(FileCause),
}

/// How far a link in a folder may lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LinkScope {
    Tree,
    /// No further than the top-level folder that it is in, since the others are other people's.
    OwnFolder,
}

impl TreeFile {
    /// Returns a file that the user has named, and so trusts.
    pub fn named(path: &Path) -> TreeFile {
        TreeFile {
            path: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            name: path.to_string_lossy().into_owned(),
            len: path.metadata().map_or(0, |found| found.len()),
            content: Content::OnDisk(path.to_owned()),
        }
    }

    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn on_disk(&self) -> Option<&Path> {
        if let Content::OnDisk(path) = &self.content { Some(path) } else { None }
    }

    pub fn is_empty_folder(&self) -> bool {
        matches!(self.content, Content::EmptyFolder)
    }

    /// Opens the file as text. Of a zip's entry, only `most` bytes are unpacked.
    pub fn open(&self, options: SourceOptions<'_>, most: u64) -> Result<Source, Diagnostic> {
        if let Content::OnDisk(path) = &self.content {
            let mut source = Source::open(path, options)?;
            source.name = text::escaped(&self.name);
            return Ok(source);
        }
        let bytes = self.read(most).map_err(|cause| Diagnostic::in_file(&self.name, cause))?;
        Source::from_stored_bytes(&self.name, bytes, options)
    }

    /// Reads up to `most` of the file's bytes, as they are.
    pub fn read(&self, most: u64) -> Result<Vec<u8>, FileCause> {
        match &self.content {
            Content::OnDisk(path) => {
                let mut bytes = Vec::with_capacity(self.len.min(most) as usize + 1);
                File::open(path)?.take(most).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            Content::Zipped { archive, index, .. } => archive.read(*index, most),
            Content::EmptyFolder => Err(FileCause::NotRegular),
            Content::Refused(cause) => Err(cause.clone()),
        }
    }

    pub fn is_named_as_zip(&self) -> bool {
        self.path.as_bytes().last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".zip"))
    }

    /// Returns the files that take this one's place, if it is named as a zip and is no workbook.
    pub fn unzipped(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> Option<Result<Vec<TreeFile>, FileCause>> {
        if !self.is_named_as_zip() {
            return None;
        }
        if self.len > LARGEST_INNER_ZIP {
            return Some(Err(FileCause::UnpacksTooLarge(LARGEST_INNER_ZIP)));
        }
        let archive = self.read(LARGEST_INNER_ZIP).and_then(Archive::of);
        if archive.as_ref().is_ok_and(|archive| archive.workbook_kind().is_some()) {
            return None;
        }
        Some(archive.and_then(|archive| list_zip(&archive, &self.name, encoding)))
    }

    /// Copies the file to its place below `folder`. What cannot be read is left out.
    pub fn copy_into(&self, folder: &Path) -> Result<(), FileCause> {
        let target = folder.join(&self.path);
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        match &self.content {
            Content::OnDisk(path) => _ = fs::copy(path, target)?,
            Content::Zipped { is_executable, .. } => {
                let bytes = self.read(u64::MAX)?;
                fs::write(&target, &bytes)?;
                // Course sites do not keep a file's mode.
                if *is_executable || bytes.starts_with(b"#!") || bytes.starts_with(b"\x7FELF") {
                    make_executable(&target)?;
                }
            }
            Content::EmptyFolder => fs::create_dir_all(target)?,
            Content::Refused(_) => {}
        }
        Ok(())
    }
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

#[cfg(not(unix))]
fn make_executable(_path: &Path) -> std::io::Result<()> {
    Ok(())
}

struct Walk<'a> {
    root: &'a Path,
    real_root: PathBuf,
    scope: LinkScope,
    encoding: Option<&'static Encoding>,
    files: Vec<TreeFile>,
}

impl Walk<'_> {
    fn add_folder(&mut self, folder: &Path) -> std::io::Result<()> {
        for entry in fs::read_dir(self.real_root.join(folder))? {
            let entry = entry?;
            if is_hidden(entry.file_name().as_encoded_bytes()) {
                continue;
            }
            let (path, found_before) = (folder.join(entry.file_name()), self.files.len());
            let kind = entry.file_type()?;
            let content = if kind.is_file() {
                Content::OnDisk(entry.path())
            } else if kind.is_symlink() {
                self.follow(&path)
            } else if !kind.is_dir() {
                // Opening a FIFO could block the whole run.
                Content::Refused(FileCause::NotRegular)
            } else if let Err(error) = self.add_folder(&path) {
                Content::Refused(error.into())
            } else if self.files.len() == found_before {
                Content::EmptyFolder
            } else {
                continue;
            };
            let len = match &content {
                Content::OnDisk(real) => real.metadata().map_or(0, |found| found.len()),
                _ => 0,
            };
            // Windows-1252 gives each byte a character, so different names stay different.
            let text_of = |part| {
                decoded_name(part, self.encoding)
                    .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(part).0)
            };
            let parts = Vec::from_iter(path.iter().map(|part| text_of(part.as_encoded_bytes())));
            let path = parts.join("/");
            let name = self.root.join(&path).to_string_lossy().into_owned();
            self.files.push(TreeFile { path, name, len, content });
        }
        Ok(())
    }

    fn follow(&self, link: &Path) -> Content {
        let bounds = match (self.scope, link.iter().next()) {
            (LinkScope::OwnFolder, Some(top)) => self.real_root.join(top),
            _ => self.real_root.clone(),
        };
        match self.real_root.join(link).canonicalize() {
            Ok(target) if !target.starts_with(bounds) => Content::Refused(FileCause::LinkLeadsOut),
            Ok(target) if target.is_file() => Content::OnDisk(target),
            _ => Content::Refused(FileCause::NotRegular),
        }
    }
}

fn list_zip(
    archive: &Archive,
    name: &str,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<TreeFile>, FileCause> {
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    for member in archive.members(encoding)? {
        let (path, leads_out) = within_tree(member.path);
        if path.is_empty() || path.split('/').any(|part| is_hidden(part.as_bytes())) {
            continue;
        }
        let content = match member.kind {
            _ if leads_out => Content::Refused(FileCause::PathLeadsOut),
            MemberKind::Link => Content::Refused(FileCause::LinkLeadsOut),
            MemberKind::Folder => Content::EmptyFolder,
            MemberKind::File { is_executable } => {
                Content::Zipped { archive: archive.clone(), index: member.index, is_executable }
            }
        };
        let file = TreeFile { name: [name, &path].join("/"), path, len: member.len, content };
        if file.is_empty_folder() { &mut folders } else { &mut files }.push(file);
    }
    if folders.is_empty() {
        return Ok(files);
    }
    let mut parents = HashSet::new();
    for file in files.iter().chain(&folders) {
        parents.extend(file.path.match_indices('/').map(|(end, _)| &file.path[..end]));
    }
    let is_empty = |folder: &&TreeFile| !parents.contains(folder.path.as_str());
    let empty_folders: Vec<TreeFile> = folders.iter().filter(is_empty).cloned().collect();
    files.extend(empty_folders);
    Ok(files)
}

/// Returns a zip's path without the parts that are no names, and whether any of those led out.
fn within_tree(path: String) -> (String, bool) {
    // On Windows, a colon makes a part a drive.
    let leads_out = |part: &str| part == ".." || (cfg!(windows) && part.contains(':'));
    let is_name = |part: &&str| !matches!(*part, "" | ".") && !leads_out(part);
    if path.split('/').all(|part| is_name(&part)) {
        return (path, false);
    }
    let names: Vec<&str> = path.split('/').filter(is_name).collect();
    (names.join("/"), path.starts_with('/') || path.split('/').any(leads_out))
}

/// The extensions that make a file beside `1.in` that case's answer.
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "a"];

/// True for a dot file, and for what macOS, Windows and Office put into a folder unasked.
fn is_hidden(name: &[u8]) -> bool {
    const CLUTTER: [&[u8]; 4] = [b"__MACOSX", b"desktop.ini", b"Thumbs.db", b"$RECYCLE.BIN"];
    matches!(name, [b'.', ..] | [b'~', b'$', ..])
        || CLUTTER.iter().any(|known| name.eq_ignore_ascii_case(known))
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

/// Returns the files of boards that `path` stands for: itself, or those in and below a folder.
/// `output` is left out, since an earlier run may have written it there.
pub fn input_files(path: &Path, output: Option<&Path>) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() || path == Path::new("-") {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_in_natural_order() {
        let huge = format!("p{}", "9".repeat(40));
        let names = [
            "", "2", "10", "p", "p/z", "p-1", "p0", "p02", "p2", "p2a", "p02b", "p10", &huge, "pa",
        ];
        for (i, one) in names.iter().enumerate() {
            for (j, other) in names.iter().enumerate() {
                assert_eq!(
                    natural_order(one.as_bytes(), other.as_bytes()),
                    i.cmp(&j),
                    "{one} {other}"
                );
            }
        }
    }

    #[test]
    fn a_path_in_a_zip_never_leads_out() {
        for (path, within, leads_out) in [
            ("a/..b", "a/..b", false),
            ("./a//b/", "a/b", false),
            ("/a", "a", true),
            ("a/../../b", "a/b", true),
        ] {
            assert_eq!(within_tree(path.to_owned()), (within.to_owned(), leads_out));
        }
    }

    #[test]
    fn a_folder_of_boards_is_listed_without_answers_hidden_files_and_the_output() {
        let folder = tempfile::TempDir::new().unwrap();
        let path = |name| folder.path().join(name);
        fs::create_dir(path("more")).unwrap();
        for name in ["10.in", "2.in", "2.ans", "3.out", ".hidden", "result", "more/1"] {
            fs::write(path(name), "").unwrap();
        }
        let files = input_files(folder.path(), Some(&path("result"))).unwrap();
        assert_eq!(files, ["2.in", "3.out", "10.in", "more/1"].map(path));
    }
}
