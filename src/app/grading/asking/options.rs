//! The options that `check`, `grade` and `judge` share.

use crate::app::grading::answers::AnswerOptions;
use crate::app::grading::program::Program;
use crate::app::grading::report::ColumnSource;
use crate::app::io::{SheetChoice, SourceOptions};
use crate::app::read::ReadOptions;
use crate::puzzle::board::Notation;
use crate::puzzle::engine::MAX_ALWAYS_OPTIMAL_CELLS;
use crate::puzzle::tables::MAX_GRAPH_CELLS;
use crate::syntax::text;
use crate::verdict::Rules;

/// How boards and answers are read, paired, judged and reported.
#[derive(Clone, Debug, Default)]
pub struct CompareOptions {
    pub read: ReadOptions,
    pub answers: AnswerOptions,
    pub rules: Rules,
    /// Each set of answers gets the notation under which more of its paths reach the goal.
    pub any_notation: bool,
    /// A malformed board is a row of the report, and does not end the run.
    pub keep_going: bool,
    /// The columns of either file that go into the report, separated by commas.
    pub keep: Option<String>,
    /// True if `keep` names the columns by which the answers are summed up in groups.
    pub is_grouped: bool,
    /// The columns that the user has asked for, which come last.
    pub with: Vec<ColumnSource>,
    pub wants_statistics: bool,
    /// True if no board is searched before its answer asks for that.
    pub defers_searches: bool,
    /// The program that gives the answers, if one does.
    pub program: Option<Program>,
}

impl CompareOptions {
    /// Returns the options for opening a file of answers.
    pub fn for_answers(&self) -> SourceOptions<'_> {
        SourceOptions {
            encoding: self.answers.read.encoding,
            sheet: SheetChoice { name: self.read.sheet.as_deref(), judge: None },
            ..SourceOptions::default()
        }
    }

    /// Returns the size up to which every board is solved. A larger board is searched only as far
    /// as its answer makes necessary.
    pub(super) fn most_cells_searched(&self, shows_every_optimum: bool) -> usize {
        if self.defers_searches {
            0
        } else if shows_every_optimum
            || self.with.contains(&ColumnSource::Gap)
            || self.wants_statistics
            || self.is_grouped
        {
            usize::MAX
        } else if self.rules.accept_longer {
            MAX_GRAPH_CELLS
        } else {
            MAX_ALWAYS_OPTIMAL_CELLS
        }
    }

    /// True if a count that is written as `solve` writes it means what it does there.
    pub fn counts_are_plain(&self) -> bool {
        let syntax = &self.answers.syntax;
        let is_a_count = |word: &String| text::unsigned(word.as_bytes()).is_some();
        syntax.notation != Notation::Number
            && !syntax.unsolvable.as_ref().is_some_and(is_a_count)
            && self.answers.extract.is_none()
            && self.answers.ignore.is_empty()
            && self.answers.wordings.is_none()
    }
}
