//! The boards that are asked about, one at a time or in a list.

use std::collections::BTreeMap;

use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{AnswerFile, BoardList, PuzzleRef, SubmittedAnswer};
use crate::puzzle::board::Board;
use crate::puzzle::engine::Status;
use crate::syntax::text::PackedTexts;
use crate::verdict::Case;

/// A board that is asked about, with the texts that pair it and report it.
#[derive(Clone, Debug)]
pub struct Question {
    pub case: Case,
    /// True if only a bound is known so far, and no search has been tried.
    pub is_pending: bool,
    /// Why the row is no board, if it is none. Its case then means nothing.
    pub problem: Option<String>,
    /// The board as the input has it.
    pub written: Vec<u8>,
    /// The board with its lines and any size line, for a program to read, or empty if none will.
    pub typed: Vec<u8>,
    /// The text in the key column, or in each column of ids.
    pub keys: Vec<u8>,
    /// The texts of its row's columns that go into the report.
    pub kept: PackedTexts,
}

impl Question {
    pub fn placeholder() -> Question {
        let (board, goal) = (Board::placeholder(), Board::placeholder());
        Question {
            case: Case::new(board, goal, Status::Unsolvable),
            is_pending: false,
            problem: None,
            written: Vec::new(),
            typed: Vec::new(),
            keys: Vec::new(),
            kept: PackedTexts::default(),
        }
    }

    #[inline]
    pub fn puzzle(&self) -> PuzzleRef<'_> {
        PuzzleRef::new(&self.case.board, &self.case.goal, &self.keys)
    }

    #[inline]
    pub fn set_boards(&mut self, PuzzleRef { shape, start, goal, .. }: PuzzleRef<'_>) {
        self.case.board.set_cells(shape, start);
        self.case.goal.set_cells(shape, goal);
    }
}

/// Questions in order. Most are never reported, so a question's texts are read only on request.
pub trait Questions {
    /// Moves to the next question, and returns whether there is one.
    fn advance(&mut self) -> Result<bool, Diagnostic>;

    /// Fills in the current question's texts.
    fn describe(&mut self) -> Result<(), Diagnostic>;

    fn current(&self) -> &Question;

    /// Reads the answer that stands beside the current question.
    fn read_own_answer(&mut self, _submitted: &mut SubmittedAnswer) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Passes over the next questions for as long as their answers can be seen to be right without
    /// being parsed, and returns how many. With no `file`, the answers are their own.
    fn skip_right_rows(&mut self, _file: Option<&mut AnswerFile<'_>>) -> u64 {
        0
    }

    /// Returns the next questions' boards and optima, for as far as they can be had at no cost.
    fn upcoming(&self) -> impl Iterator<Item = (PuzzleRef<'_>, Status)>;

    /// Passes over some of the upcoming questions.
    fn skip(&mut self, count: usize);

    /// Returns all the boards, and the current one's place among them, if they are known.
    fn all_boards(&self) -> Option<(&BoardList, usize)> {
        None
    }
}

/// Many questions in little memory.
#[derive(Default)]
pub struct QuestionList {
    pub boards: BoardList,
    statuses: Vec<Status>,
    is_pending: Vec<bool>,
    problems: BTreeMap<usize, String>,
    /// For each question, its board's text and then its kept texts.
    texts: PackedTexts,
    /// The boards as a program reads them, or empty if none will.
    typed: PackedTexts,
}

impl QuestionList {
    pub fn len(&self) -> usize {
        self.statuses.len()
    }

    pub fn is_empty(&self) -> bool {
        self.statuses.is_empty()
    }

    pub fn push(&mut self, question: &Question) {
        if let Some(problem) = &question.problem {
            self.problems.insert(self.len(), problem.clone());
        }
        self.boards.push(question.puzzle());
        self.statuses.push(question.case.truth);
        self.is_pending.push(question.is_pending);
        if !question.typed.is_empty() {
            self.typed.push(&question.typed);
        }
        self.texts.push(&question.written);
        for kept in 0..question.kept.len() {
            self.texts.push(question.kept.get(kept));
        }
    }

    pub fn set_status(&mut self, index: usize, truth: Status, is_pending: bool) {
        self.statuses[index] = truth;
        self.is_pending[index] = is_pending;
    }

    pub fn get(&self, index: usize) -> Option<Question> {
        let mut question = Question::placeholder();
        if !self.load_case(index, &mut question) {
            return None;
        }
        self.load_texts(index, &mut question);
        Some(question)
    }

    pub fn iter(&self) -> impl Iterator<Item = Question> {
        (0..).map_while(|index| self.get(index))
    }

    pub fn questions(&self) -> ListedQuestions<'_> {
        ListedQuestions { list: self, next: 0, question: Question::placeholder() }
    }

    #[inline]
    fn load_case(&self, index: usize, question: &mut Question) -> bool {
        let Some(puzzle) = self.boards.get(index) else { return false };
        question.set_boards(puzzle);
        question.case.truth = self.statuses[index];
        question.is_pending = self.is_pending[index];
        question.problem = self.problems.get(&index).cloned();
        question.keys.clear();
        question.keys.extend_from_slice(puzzle.keys);
        true
    }

    fn load_texts(&self, index: usize, question: &mut Question) {
        let texts_of_each = self.texts.len() / self.len();
        let first = index * texts_of_each;
        question.written.clear();
        question.written.extend_from_slice(self.texts.get(first));
        if index < self.typed.len() {
            question.typed = self.typed.get(index).to_vec();
        }
        question.kept.clear();
        for kept in first + 1..first + texts_of_each {
            question.kept.push(self.texts.get(kept));
        }
    }
}

/// A cursor over a `QuestionList`.
pub struct ListedQuestions<'a> {
    list: &'a QuestionList,
    next: usize,
    question: Question,
}

impl Questions for ListedQuestions<'_> {
    #[inline]
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        self.next += 1;
        Ok(self.list.load_case(self.next - 1, &mut self.question))
    }

    fn describe(&mut self) -> Result<(), Diagnostic> {
        self.list.load_texts(self.next - 1, &mut self.question);
        Ok(())
    }

    fn current(&self) -> &Question {
        &self.question
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = (PuzzleRef<'_>, Status)> {
        let QuestionList { boards, statuses, problems, .. } = self.list;
        let end = problems.range(self.next..).next().map_or(statuses.len(), |(&index, _)| index);
        (self.next..end).map_while(|index| Some((boards.get(index)?, statuses[index])))
    }

    fn skip(&mut self, count: usize) {
        self.next += count;
    }

    fn all_boards(&self) -> Option<(&BoardList, usize)> {
        Some((&self.list.boards, self.next - 1))
    }
}
