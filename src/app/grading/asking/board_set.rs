//! All the boards of a file or a folder, solved as far as can be done without their answers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::columns::BoardsFile;
use super::error::AskingError;
use super::options::CompareOptions;
use super::questions::{AnswersAt, stream};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::BoardsSummary;
use crate::app::grading::judging::QuestionList;
use crate::app::io::input_files;
use crate::app::pipeline::Context;

/// A submission may hold a copy of a file of boards. Those up to this size are recognised.
const LARGEST_COPY: u64 = 1 << 20;

/// The files of boards, of which the first is open.
pub struct BoardFiles {
    pub paths: Vec<PathBuf>,
    /// The columns of the first are taken for those of all.
    pub first: BoardsFile,
    folder: Option<PathBuf>,
}

pub struct BoardSet {
    pub files: BoardFiles,
    pub questions: QuestionList,
    /// The boards that have a file of their own, each with its index and that file's stem.
    pub stems: Vec<(usize, String)>,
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

    pub fn expected(&self, options: &CompareOptions) -> BoardsSummary {
        let of_first = self.first.expected(options);
        BoardsSummary { boards: of_first.boards.filter(|_| self.paths.len() == 1), ..of_first }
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

    /// The files' texts, without the space around them.
    pub fn contents(&self) -> HashSet<Vec<u8>> {
        let read = |path: &PathBuf| {
            path.metadata().ok().filter(|found| found.is_file() && found.len() <= LARGEST_COPY)?;
            let bytes = std::fs::read(path).ok()?;
            Some(bytes.trim_ascii().to_vec()).filter(|bytes| !bytes.is_empty())
        };
        self.paths.iter().filter_map(read).collect()
    }
}

impl BoardSet {
    pub fn solve(
        mut files: BoardFiles,
        context: &Context<'_>,
        options: &CompareOptions,
        shows_every_optimum: bool,
    ) -> Result<BoardSet, Diagnostic> {
        let mut questions = QuestionList::default();
        let mut stems = Vec::new();
        let is_folder = files.folder.is_some();
        files.for_each(options, |path, file| {
            let before = questions.len();
            let answers_at = AnswersAt::FileWithKeys;
            stream(context, file, options, answers_at, shows_every_optimum, &mut questions)?;
            if is_folder && questions.len() == before + 1 {
                stems.push((
                    before,
                    path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                ));
            }
            Ok(())
        })?;
        Ok(BoardSet { files, questions, stems })
    }
}
