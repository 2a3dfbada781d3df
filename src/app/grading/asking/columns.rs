//! The file of boards, and which of its columns pair answers or go into the report.

use std::path::Path;

use super::options::CompareOptions;
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerFile, AnswerFileError, AnswerOptions, BoardsSummary, id_columns,
};
use crate::app::grading::report::{AddedColumn, ColumnSource};
use crate::app::read::detect::select_columns;
use crate::app::read::{Input, RowReader};

/// The shapes of this many boards are known when the answers are opened.
const BOARDS_LOOKED_AT: usize = 64;

pub struct BoardsFile {
    pub input: Input,
    /// The options for the answers, with the columns that are to be kept from their file.
    pub answer_options: AnswerOptions,
    /// The key, which may have several columns, or else each column of ids.
    pub(super) keys: Vec<Vec<usize>>,
    pub(super) kept: Vec<usize>,
    /// Its path within the folder of boards, if it is in one. It follows the kept columns.
    pub(super) name_in_folder: Option<Vec<u8>>,
    names: Vec<Vec<u8>>,
    /// The report's columns after the key.
    added: Vec<AddedColumn>,
}

impl BoardsFile {
    pub fn open(path: &Path, options: &CompareOptions) -> Result<BoardsFile, Diagnostic> {
        BoardsFile::open_in(None, path, options)
    }

    pub(super) fn open_in(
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
            Some(spec) if select(spec).is_ok() => vec![spec],
            Some(spec) => spec.split(',').collect(),
            None => Vec::new(),
        };
        for part in parts {
            // What the boards' file does not have is looked for among the answers.
            let Ok(columns) = select(part) else {
                let name = part.trim().trim_matches('"').to_owned();
                added.push(AddedColumn {
                    name: name.clone(),
                    source: ColumnSource::Answers(answer_options.kept.len()),
                });
                answer_options.kept.push(name);
                continue;
            };
            for column in columns {
                added.push(AddedColumn {
                    name: name_of(&names, &[column]),
                    source: ColumnSource::Boards(kept.len()),
                });
                kept.push(column);
            }
        }
        if options.with_gap {
            added.push(AddedColumn { name: "gap".to_owned(), source: ColumnSource::Gap });
        }
        let within = folder.and_then(|folder| path.strip_prefix(folder).ok());
        let name_in_folder = within.map(|name| name.as_os_str().as_encoded_bytes().to_vec());
        if name_in_folder.is_some() {
            added.push(AddedColumn {
                name: "file".to_owned(),
                source: ColumnSource::Boards(kept.len()),
            });
        }
        Ok(BoardsFile { input, answer_options, keys, kept, name_in_folder, names, added })
    }

    /// Whether its rows bring the same columns to a report as the other's do.
    pub(super) fn has_columns_of(&self, other: &BoardsFile) -> bool {
        self.kept.len() == other.kept.len() && self.answer_options.kept == other.answer_options.kept
    }

    pub fn has_goals(&self) -> bool {
        self.input.layout.has_goals()
    }

    /// What a file of answers may know about the boards before any is solved.
    pub fn expected(&self, options: &CompareOptions) -> BoardsSummary {
        let mut shapes = Vec::new();
        let mut reader = RowReader::new(&self.input.layout, &options.read);
        let mut cursor = self.input.first_rows();
        for _ in 0..BOARDS_LOOKED_AT {
            if let Some(Ok(())) = reader.next(&mut cursor)
                && !shapes.contains(&reader.row.board.shape())
            {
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
            id_names,
            ..BoardsSummary::default()
        }
    }

    /// Which of the questions' keys pairs them with these answers, if one does.
    pub fn key_for(&self, answers: Option<&AnswerFile<'_>>) -> Option<usize> {
        if self.answer_options.key.is_some() { Some(0) } else { answers?.shared_id() }
    }

    /// The columns that a report on these answers has after the usual ones.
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
