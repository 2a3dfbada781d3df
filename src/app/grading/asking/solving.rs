//! Solves the boards on the pipeline, and hands them on as questions.
//!
//! The workers keep little more of a board than its result. A row is read again when its text is
//! needed, so rows whose answers are right cost next to nothing.

use std::collections::VecDeque;

use super::boards::{BoardFiles, BoardsFile};
use super::error::AskingError;
use super::options::CompareOptions;
use crate::app::diagnostic::{Cause, Diagnostic};
use crate::app::grading::answers::{
    AnswerColumns, AnswerFile, AnswerTexts, BoardList, KEY_SEPARATOR, PlainColumns, PuzzleRef,
    SubmittedAnswer, stem,
};
use crate::app::grading::judging::{CountTexts, PlainPaths, Question, QuestionList, Questions};
use crate::app::lookup::{Block, Template};
use crate::app::pipeline::{
    ALL_ROWS, BatchOrigin, BatchSink, Context, Needs, RowHandler, solve_rows,
};
use crate::app::read::detect::FieldPath;
use crate::app::read::records::Cursor;
use crate::app::read::{ReadOptions, Row, RowReader};
use crate::app::write::{OutputKind, WriteError};
use crate::puzzle::board::{Board, Notation};
use crate::puzzle::engine::{Detail, Outcome, Status};
use crate::puzzle::kernels::Distance;
use crate::syntax::text;
use crate::syntax::text::TextIndex;

/// All the boards of a file or a folder, solved as far as can be done without their answers.
pub struct BoardSet {
    pub files: BoardFiles,
    pub questions: QuestionList,
    /// The boards that have a file of their own, each with its index and that file's stem.
    pub stems: Vec<(usize, String)>,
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

    /// Returns what people know each board by: its id, the name of a file of its own, or its number.
    pub fn labels(&self) -> Vec<String> {
        let has_ids = !self.files.first.keys.is_empty();
        let label = |(index, question): (usize, Question)| {
            let has_own_file = self.stems.binary_search_by_key(&index, |&(it, _)| it).is_ok();
            let text = match question.puzzle().key(0) {
                id @ [_, ..] if has_ids => id,
                _ if has_own_file => question.kept.get(question.kept.len() - 1),
                _ => return (index + 1).to_string(),
            };
            text::escaped(&String::from_utf8_lossy(text))
        };
        self.questions.iter().enumerate().map(label).collect()
    }
}

/// Takes an input's questions in order, some thousands at a time.
pub trait QuestionSink: Send {
    fn accept(&mut self, questions: &mut QuestionBatch<'_, '_>) -> Result<(), Diagnostic>;
}

impl QuestionSink for QuestionList {
    fn accept(&mut self, questions: &mut QuestionBatch<'_, '_>) -> Result<(), Diagnostic> {
        while questions.advance()? {
            questions.describe()?;
            self.push(questions.current());
        }
        Ok(())
    }
}

/// Where the answers to an input's boards stand.
pub enum AnswersAt {
    /// In another file, which starts with bare counts, so that few boards will be needed.
    FileOfCounts,
    /// In another file, which pairs with the boards by their keys.
    FileWithKeys,
    OtherFile,
    OwnRows(OwnAnswers),
}

/// Where an answer stands within its board's row.
pub enum OwnAnswers {
    Columns(AnswerColumns),
    /// Whatever the user's expression matches in each board's line.
    Matches,
}

/// Solves all of an input's boards, as far as can be done without their answers.
pub fn collect(
    context: &Context<'_>,
    boards: &mut BoardsFile,
    options: &CompareOptions,
    shows_every_optimum: bool,
) -> Result<QuestionList, Diagnostic> {
    let mut questions = QuestionList::default();
    stream(context, boards, options, AnswersAt::FileWithKeys, shows_every_optimum, &mut questions)?;
    Ok(questions)
}

/// Solves an input's boards as `collect` does, and hands them to `sink` a batch at a time.
pub fn stream(
    context: &Context<'_>,
    boards: &mut BoardsFile,
    options: &CompareOptions,
    answers_at: AnswersAt,
    shows_every_optimum: bool,
    sink: &mut impl QuestionSink,
) -> Result<(), Diagnostic> {
    let has_key = options.answers.key.is_some();
    let counts_are_plain = options.counts_are_plain() && !has_key;
    let counts = CountTexts::new();
    let needs = Needs {
        detail: Detail::Count,
        output: OutputKind::Plain,
        counts_depths: false,
        most_cells_searched: options.most_cells_searched(shows_every_optimum),
        approximate: None,
        notes_time_limit: false,
        keeps_invalid_rows: options.keep_going,
    };
    let keys_may_repeat = options.answers.attempts && matches!(answers_at, AnswersAt::OwnRows(_));
    let own_columns = match &answers_at {
        AnswersAt::OwnRows(OwnAnswers::Columns(columns)) if counts_are_plain => columns.plain(),
        _ => None,
    };
    let own_columns = own_columns.filter(|columns| match columns.path {
        Some(_) => options.answers.syntax.unsolvable.is_none(),
        None => !options.rules.require_path,
    });
    let keeps_boards = matches!(answers_at, AnswersAt::OtherFile) && !has_key;
    let handler = ResultRecorder {
        needs,
        own_columns,
        notation: options.rules.notation,
        keeps_boards,
        counts: &counts,
    };

    let layout = boards.input.layout.clone();
    let reader = QuestionReader {
        rows: RowReader::new(&layout, &options.read),
        question: Question::placeholder(),
        file: boards.input.name().to_owned(),
        keys: &boards.keys,
        kept: &boards.kept,
        name_in_folder: boards.name_in_folder.as_deref(),
        typed_under: options.program.as_ref().map(|_| &options.read),
        seen_keys: (has_key && !keys_may_repeat).then(TextIndex::default),
        has_key,
        answers_at,
        texts: AnswerTexts::new(&boards.answer_options, Vec::new(), Some(boards.input.name())),
        counts: if counts_are_plain { Some(&counts) } else { None },
        most_cells_searched: needs.most_cells_searched,
    };
    solve_rows(
        context,
        &mut boards.input,
        ALL_ROWS,
        &options.read,
        &handler,
        &mut QuestionBatcher { reader, sink },
    )?;
    Ok(())
}

/// Reads rows again, to make questions of them.
struct QuestionReader<'a> {
    rows: RowReader<'a>,
    /// The latest question, whose buffers serve the next one.
    question: Question,
    file: String,
    keys: &'a [Vec<usize>],
    kept: &'a [FieldPath],
    name_in_folder: Option<&'a [u8]>,
    /// The options with which the boards are read, if a program needs them as they were typed.
    typed_under: Option<&'a ReadOptions>,
    /// The keys so far, if the user has named a key, which no two boards may share.
    seen_keys: Option<TextIndex>,
    has_key: bool,
    answers_at: AnswersAt,
    texts: AnswerTexts<'a>,
    /// The texts of right counts, if those may be recognised without parsing.
    counts: Option<&'a CountTexts>,
    most_cells_searched: usize,
}

/// Turns the pipeline's batches into questions for `sink`.
struct QuestionBatcher<'a, S> {
    reader: QuestionReader<'a>,
    sink: &'a mut S,
}

impl<S: QuestionSink> BatchSink<SolvedBatch> for QuestionBatcher<'_, S> {
    type Error = Diagnostic;

    fn accept(
        &mut self,
        results: &mut SolvedBatch,
        origin: BatchOrigin<'_>,
    ) -> Result<(), Diagnostic> {
        let reader = &mut self.reader;
        self.sink.accept(&mut QuestionBatch {
            reader,
            results,
            rows: origin.rows,
            first_line: origin.line,
            next: 0,
            rows_read: 0,
        })?;
        results.clear();
        Ok(())
    }
}

/// The questions in one piece of the input.
pub struct QuestionBatch<'a, 'r> {
    reader: &'a mut QuestionReader<'r>,
    results: &'a mut SolvedBatch,
    rows: Cursor<'a>,
    first_line: u64,
    /// The index of the next question.
    next: usize,
    /// How many rows the cursor has moved past. It lags behind while no text is needed.
    rows_read: usize,
}

impl Questions for QuestionBatch<'_, '_> {
    #[inline]
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        let Some(&distance) = self.results.distances.get(self.next) else { return Ok(false) };
        let question = &mut self.reader.question;
        question.problem = None;
        question.case.truth = distance.status();
        if distance == Distance::OTHER {
            match self.results.others.pop_front().expect("each has its result") {
                OtherResult::Status(status) => question.case.truth = status,
                OtherResult::Invalid(problem) => question.problem = Some(problem),
            }
        }
        self.next += 1;
        match self.results.boards.get(self.next - 1) {
            Some(puzzle) => question.set_boards(puzzle),
            None => self.describe()?,
        }
        let question = &mut self.reader.question;
        question.is_pending = matches!(question.case.truth, Status::Limit { .. })
            && question.case.board.cells().len() > self.reader.most_cells_searched;
        Ok(true)
    }

    fn describe(&mut self) -> Result<(), Diagnostic> {
        if self.rows_read == self.next {
            return Ok(());
        }
        let QuestionReader { rows, question, keys, kept, name_in_folder, typed_under, .. } =
            self.reader;
        for _ in self.rows_read..self.next - 1 {
            _ = rows.layout.skip_row(&mut self.rows, &mut rows.row.fields);
        }
        self.rows_read = self.next;
        let read = rows.next(&mut self.rows).expect("the row has been read before");
        let row = &rows.row;
        match read {
            Ok(()) => question.set_boards(PuzzleRef::new(&row.board, &row.goal, b"")),
            Err(_) => question.set_boards(PuzzleRef::new(
                &Board::placeholder(),
                &Board::placeholder(),
                b"",
            )),
        }
        question.written = row.board_text(rows.layout);
        question.kept.clear();
        for field in *kept {
            question.kept.push(&field.kept(&row.fields));
        }
        if let Some(name) = name_in_folder {
            question.kept.push(name);
        }
        if let Some(options) = typed_under {
            question.typed =
                row.typed_text(rows.layout, &self.rows.bytes[row.start..self.rows.at], options);
        }
        question.keys.clear();
        for (index, columns) in keys.iter().enumerate() {
            if index > 0 {
                question.keys.push(KEY_SEPARATOR);
            }
            question
                .keys
                .extend(row.key(columns).into_iter().filter(|&byte| byte != KEY_SEPARATOR));
        }
        // The name of a board's own file is its last key, unless the user has named one.
        if let Some(name) = name_in_folder.filter(|_| !self.reader.has_key) {
            question.keys.extend((!keys.is_empty()).then_some(KEY_SEPARATOR));
            question.keys.extend_from_slice(stem(name));
        }
        if let Some(seen) = &mut self.reader.seen_keys {
            if seen.find(&question.keys).is_some() {
                let cause = AskingError::DuplicateKey(text::excerpt(&question.keys));
                return Err(Diagnostic::at_line(
                    &self.reader.file,
                    self.first_line + row.line,
                    cause,
                ));
            }
            seen.push(&question.keys);
        }
        Ok(())
    }

    #[inline]
    fn current(&self) -> &Question {
        &self.reader.question
    }

    fn read_own_answer(&mut self, submitted: &mut SubmittedAnswer) -> Result<(), Diagnostic> {
        let QuestionReader { rows, question, answers_at, texts, .. } = self.reader;
        texts.reader.lines.shapes.clear();
        texts.reader.lines.shapes.push(question.case.board.shape());
        let line = (self.first_line + rows.row.line) as u32;
        match (answers_at, &texts.options.extract) {
            (AnswersAt::OwnRows(OwnAnswers::Columns(columns)), _) => {
                columns.read(&rows.row.fields, line, texts, submitted);
            }
            (AnswersAt::OwnRows(OwnAnswers::Matches), Some(pattern)) => {
                let text = self.rows.bytes[rows.row.start..self.rows.at].trim_ascii_end();
                texts.add_matches(pattern, text, |_| line, submitted);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = (PuzzleRef<'_>, Status)> {
        let SolvedBatch { distances, boards, .. } = &*self.results;
        (self.next..distances.len())
            .take_while(|&index| distances[index] != Distance::OTHER)
            .map_while(|index| Some((boards.get(index)?, distances[index].status())))
    }

    fn skip(&mut self, count: usize) {
        self.next += count;
    }

    #[inline]
    fn skip_right_rows(&mut self, file: Option<&mut AnswerFile<'_>>) -> u64 {
        let right = match (file, self.reader.counts) {
            (Some(file), Some(counts)) => {
                counts.skip_right_lines(file, &self.results.distances[self.next..])
            }
            (Some(_), None) => 0,
            (None, _) => {
                let upcoming = self.results.is_plainly_right.iter().skip(self.next);
                upcoming.take_while(|&&is_right| is_right).count()
            }
        };
        self.next += right;
        right as u64
    }
}

/// The results of one piece of the input.
#[derive(Default)]
struct SolvedBatch {
    distances: Vec<Distance>,
    /// The result for each distance that is `Distance::OTHER`.
    others: VecDeque<OtherResult>,
    /// For each row, whether its own answer is right and written as `solve` writes it.
    is_plainly_right: Vec<bool>,
    /// What replays the rows' own paths, once one has been met.
    paths: Option<PlainPaths>,
    /// The boards, if they are kept.
    boards: BoardList,
}

/// A result that no `Distance` can hold.
enum OtherResult {
    Status(Status),
    /// The row is no board, for this reason.
    Invalid(String),
}

impl SolvedBatch {
    fn clear(&mut self) {
        self.distances.clear();
        self.others.clear();
        self.is_plainly_right.clear();
        self.boards.clear();
    }
}

/// Records each row's result in a `SolvedBatch`, on the pipeline's workers.
struct ResultRecorder<'a> {
    needs: Needs,
    /// The input's own columns of answers, if those may be checked without parsing them.
    own_columns: Option<PlainColumns>,
    notation: Notation,
    /// True if every board will be needed, as it is to replay a path.
    keeps_boards: bool,
    counts: &'a CountTexts,
}

impl ResultRecorder<'_> {
    #[inline]
    fn is_right_path(
        &self,
        cell: &[u8],
        puzzle: PuzzleRef<'_>,
        truth: Status,
        results: &mut SolvedBatch,
    ) -> bool {
        if results.paths.is_none() {
            results.paths = PlainPaths::new(self.notation);
        }
        let has_count = self.own_columns.is_some_and(|columns| columns.count.is_some());
        results.paths.as_mut().is_some_and(|paths| paths.is_right(cell, has_count, puzzle, truth))
    }
}

impl RowHandler for ResultRecorder<'_> {
    type Batch = SolvedBatch;
    /// The goal of the template's rows, unless each has its own.
    type BlockHandler = Board;

    fn needs(&self) -> Needs {
        self.needs
    }

    fn add_solved(
        &self,
        row: &Row,
        outcome: &Outcome,
        results: &mut SolvedBatch,
    ) -> Result<(), WriteError> {
        let distance = Distance::of(outcome.status);
        results.distances.push(distance);
        if distance == Distance::OTHER {
            results.others.push_back(OtherResult::Status(outcome.status));
        }
        if let Some(PlainColumns { count, path }) = self.own_columns {
            // A JSON object with a field that the first rows lack may have another answer in it.
            let is_right = row.fields.extra_keys.is_empty()
                && count
                    .is_none_or(|column| self.counts.is_right(row.fields.get(column), distance))
                && path.is_none_or(|column| {
                    let puzzle = PuzzleRef::new(&row.board, &row.goal, b"");
                    self.is_right_path(row.fields.get(column), puzzle, outcome.status, results)
                });
            results.is_plainly_right.push(is_right);
        }
        if self.keeps_boards {
            results.boards.push(PuzzleRef::new(&row.board, &row.goal, b""));
        }
        Ok(())
    }

    fn add_invalid(
        &self,
        _: &Row,
        problem: &Cause,
        results: &mut SolvedBatch,
    ) -> Result<(), WriteError> {
        results.distances.push(Distance::OTHER);
        results.others.push_back(OtherResult::Invalid(problem.message()));
        if self.own_columns.is_some() {
            results.is_plainly_right.push(false);
        }
        if self.keeps_boards {
            results.boards.push(PuzzleRef::new(&Board::placeholder(), &Board::placeholder(), b""));
        }
        Ok(())
    }

    fn learn(&self, _: &Template, row: &Row, _: &[u8]) -> Option<Board> {
        Some(row.goal.clone())
    }

    fn add_block(&self, goal: &Board, block: &Block<'_>, results: &mut SolvedBatch) -> usize {
        results.distances.extend_from_slice(block.distances);
        let first = results.is_plainly_right.len();
        let PlainColumns { count, path } = self.own_columns.unwrap_or_default();
        if let Some(column) = count {
            let is_right = |(row, &distance): (usize, &Distance)| {
                block.field(row, column).is_some_and(|field| self.counts.is_right(field, distance))
            };
            results.is_plainly_right.extend(block.distances.iter().enumerate().map(is_right));
        } else if path.is_some() {
            results.is_plainly_right.resize(first + block.distances.len(), true);
        }
        if self.keeps_boards || path.is_some() {
            let (mut board, mut goal) = (Board::placeholder(), goal.clone());
            for (row, distance) in block.distances.iter().enumerate() {
                block.reader.fill_board(row, &mut board);
                block.reader.fill_own_goal(row, &mut goal);
                let puzzle = PuzzleRef::new(&board, &goal, b"");
                let Some(column) = path else {
                    results.boards.push(puzzle);
                    continue;
                };
                let is_right = |cell| self.is_right_path(cell, puzzle, distance.status(), results);
                let is_right =
                    *distance != Distance::OTHER && block.field(row, column).is_some_and(is_right);
                results.is_plainly_right[first + row] &= is_right;
            }
        }
        block.distances.len()
    }
}
