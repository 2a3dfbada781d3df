//! The files of boards, and which of their columns pair answers or go into the report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::error::AskingError;
use super::options::CompareOptions;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerFile, AnswerFileError, AnswerOptions, BoardsSummary, id_columns,
};
use crate::app::grading::report::{AddedColumn, ColumnSource};
use crate::app::io::input_files;
use crate::app::read::detect::{FieldPath, select_columns};
use crate::app::read::{Input, RowReader};
use crate::syntax::cells::BlankKind;

/// A submission may hold a copy of a file of boards. Those up to this size are recognised.
const LARGEST_COPY: u64 = 1 << 20;

/// The files of boards, of which the first is open.
pub struct BoardFiles {
    pub paths: Vec<PathBuf>,
    /// The first file, whose columns are taken for those of all.
    pub first: BoardsFile,
    /// The folder that holds them, if one was given.
    pub(super) folder: Option<PathBuf>,
}

impl BoardFiles {
    pub fn open(
        path: &Path,
        output: Option<&Path>,
        options: &CompareOptions,
    ) -> Result<BoardFiles, Diagnostic> {
        let paths = input_files(path, output)?;
        let folder = if paths[0] == path { None } else { Some(path.to_owned()) };
        let first = BoardsFile::open_in(folder.as_deref(), &paths[0], options)?;
        Ok(BoardFiles { paths, first, folder })
    }

    pub fn summary(&self, options: &CompareOptions) -> BoardsSummary {
        let of_first = self.first.summary(options);
        BoardsSummary {
            boards: of_first.boards.filter(|_| self.paths.len() == 1),
            has_several: of_first.has_several || self.paths.len() > 1,
            ..of_first
        }
    }

    /// Hands `take` each file in turn.
    pub fn for_each(
        &mut self,
        options: &CompareOptions,
        mut take: impl FnMut(&Path, &mut BoardsFile) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        take(&self.paths[0], &mut self.first)?;
        for path in &self.paths[1..] {
            let mut file = BoardsFile::open_in(self.folder.as_deref(), path, options)?;
            if !file.has_columns_of(&self.first) {
                let first_file = self.first.input.name().to_owned();
                return Err(Diagnostic::in_file(
                    file.input.name(),
                    AskingError::KeptColumnsDiffer { first_file },
                ));
            }
            take(path, &mut file)?;
        }
        Ok(())
    }

    /// Returns the files' texts, without the space around them.
    pub fn contents(&self) -> HashSet<Vec<u8>> {
        let read = |path: &PathBuf| {
            path.metadata().ok().filter(|found| found.is_file() && found.len() <= LARGEST_COPY)?;
            let bytes = std::fs::read(path).ok()?;
            Some(bytes.trim_ascii().to_vec()).filter(|bytes| !bytes.is_empty())
        };
        self.paths.iter().filter_map(read).collect()
    }
}

/// The shapes of this many boards are known when the answers are opened.
const BOARDS_LOOKED_AT: usize = 64;

/// An open file of boards.
pub struct BoardsFile {
    pub input: Input,
    /// The options for the answers, with the columns that are to be kept from their file.
    pub answer_options: AnswerOptions,
    /// The key, which may have several columns, or else each column of ids.
    pub(super) keys: Vec<Vec<usize>>,
    pub(super) kept: Vec<FieldPath>,
    /// The file's path within the folder of boards, if it is in one. In a report it follows the
    /// kept columns.
    pub(super) name_in_folder: Option<Vec<u8>>,
    names: Vec<Vec<u8>>,
    /// The report's columns after the key.
    added: Vec<AddedColumn>,
}

impl BoardsFile {
    pub fn open(path: &Path, options: &CompareOptions) -> Result<BoardsFile, Diagnostic> {
        BoardsFile::open_in(None, path, options)
    }

    fn open_in(
        folder: Option<&Path>,
        path: &Path,
        options: &CompareOptions,
    ) -> Result<BoardsFile, Diagnostic> {
        let input = Input::open(path, &options.read)?;
        let names = input.layout.output_names();
        let select = |spec: &str| select_columns(spec, Some(&names), names.len());
        let keys = match &options.answers.key {
            Some(key) => vec![select(&key.of_boards).map_err(|cause| {
                Diagnostic::in_file(input.name(), AnswerFileError::KeyColumn(cause))
            })?],
            None => id_columns(&names).into_iter().map(|column| vec![column]).collect(),
        };

        let mut answer_options = options.answers.clone();
        let mut kept = Vec::new();
        let mut added = Vec::new();
        let parts: Vec<&str> = match &options.keep {
            Some(spec) if select(spec).is_ok() && !options.is_grouped => vec![spec],
            Some(spec) => spec.split(',').collect(),
            None => Vec::new(),
        };
        for part in parts {
            if options.is_grouped && part.trim() == "moves" {
                added.push(AddedColumn { name: "moves".to_owned(), source: ColumnSource::Moves });
                continue;
            }
            // What the boards' file does not have is looked for among the answers.
            let Ok(fields) = FieldPath::select(part, &names) else {
                let name = part.trim().trim_matches('"').to_owned();
                added.push(AddedColumn {
                    name: name.clone(),
                    source: ColumnSource::Answers(answer_options.kept.len()),
                });
                answer_options.kept.push(name);
                continue;
            };
            for field in fields {
                added.push(AddedColumn {
                    name: String::from_utf8_lossy(&field.name(&names)).into_owned(),
                    source: ColumnSource::Boards(kept.len()),
                });
                kept.push(field);
            }
        }
        let named = |&source: &ColumnSource| AddedColumn { name: source.name().to_owned(), source };
        let (gap, later): (Vec<_>, Vec<_>) =
            options.with.iter().partition(|&&source| source == ColumnSource::Gap);
        added.extend(gap.iter().take(1).map(named));
        let within = folder.and_then(|folder| path.strip_prefix(folder).ok());
        let name_in_folder = within.map(|name| name.as_os_str().as_encoded_bytes().to_vec());
        if name_in_folder.is_some() && !options.is_grouped {
            added.push(AddedColumn {
                name: "file".to_owned(),
                source: ColumnSource::Boards(kept.len()),
            });
        }
        added.extend(later.iter().map(named));
        if let BlankKind::Letter(letter) = input.layout.board.spelling.blank {
            answer_options.syntax.blank.get_or_insert(vec![letter]);
        }
        Ok(BoardsFile { input, answer_options, keys, kept, name_in_folder, names, added })
    }

    /// True if its rows bring the same columns to a report as the other's do.
    fn has_columns_of(&self, other: &BoardsFile) -> bool {
        self.kept.len() == other.kept.len() && self.answer_options.kept == other.answer_options.kept
    }

    pub fn has_goals(&self) -> bool {
        self.input.layout.has_goals()
    }

    /// Returns what a file of answers may know about the boards before any is solved.
    pub fn summary(&self, options: &CompareOptions) -> BoardsSummary {
        let mut shapes = Vec::new();
        let mut reader = RowReader::new(&self.input.layout, &options.read);
        let mut cursor = self.input.first_rows();
        let mut rows = 0;
        while rows < BOARDS_LOOKED_AT
            && let Some(read) = reader.next(&mut cursor)
        {
            rows += 1;
            if read.is_ok() && !shapes.contains(&reader.row.board.shape()) {
                shapes.push(reader.row.board.shape());
            }
        }
        let mut id_names = Vec::new();
        if options.answers.key.is_none() {
            id_names.extend(self.keys.iter().map(|columns| self.names[columns[0]].clone()));
        }
        BoardsSummary {
            shapes,
            boards: self.input.known_rows(),
            has_several: rows > 1,
            id_names,
            ..BoardsSummary::default()
        }
    }

    /// Returns which of the questions' keys pairs them with these answers, if one does.
    pub fn key_for(&self, answers: Option<&AnswerFile<'_>>) -> Option<usize> {
        if self.answer_options.key.is_some() { Some(0) } else { answers?.shared_id() }
    }

    /// Returns the columns that the user has asked for, without the key.
    pub fn asked_columns(&self) -> &[AddedColumn] {
        &self.added
    }

    /// Returns the columns that a report on these answers has after the usual ones.
    pub fn added_columns(&self, answers: Option<&AnswerFile<'_>>) -> Vec<AddedColumn> {
        let mut columns = self.added.clone();
        if let Some(key) = self.key_for(answers) {
            let name = name_of(&self.names, &self.keys[key]);
            columns.retain(|column| column.name != name);
            columns.insert(0, AddedColumn { name, source: ColumnSource::Key(key) });
        }
        columns
    }
}

fn name_of(names: &[Vec<u8>], columns: &[usize]) -> String {
    let names: Vec<_> =
        columns.iter().map(|&column| String::from_utf8_lossy(&names[column])).collect();
    names.join(" ")
}
