//! The boards of a comparison, solved on the pipeline and handed on as questions.

use super::columns::BoardsFile;
use super::error::AskingError;
use super::options::CompareOptions;
use super::truths::{OtherTruth, SolvedBatch, TruthKeeper};
use crate::app::diagnostic::Diagnostic;
use crate::app::grading::answers::{
    AnswerColumns, AnswerFile, AnswerOptions, KEY_SEPARATOR, PuzzleRef, SubmittedAnswer,
    read_matches,
};
use crate::app::grading::judging::{CountTexts, Question, QuestionList, Questions};
use crate::app::pipeline::{ALL_ROWS, BatchOrigin, BatchSink, Context, Needs, solve_rows};
use crate::app::read::records::Cursor;
use crate::app::read::{ReadOptions, RowReader};
use crate::app::write::OutputKind;
use crate::puzzle::board::Board;
use crate::puzzle::engine::{Detail, Status};
use crate::puzzle::kernels::Distance;
use crate::syntax::grammar::TextReader;
use crate::syntax::text;
use crate::syntax::text::TextIndex;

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

pub enum OwnAnswers {
    Columns(AnswerColumns),
    /// They are what the user's expression matches in each board's line.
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

/// Solves an input's boards in the same way, and hands them to `sink`.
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
    let count_column = match &answers_at {
        AnswersAt::OwnRows(OwnAnswers::Columns(columns)) if counts_are_plain => {
            columns.only_count_column()
        }
        _ => None,
    };
    let keeps_boards = matches!(answers_at, AnswersAt::OtherFile) && !has_key;
    let handler = TruthKeeper { needs, count_column, keeps_boards, counts: &counts };

    let layout = boards.input.layout.clone();
    let reader = QuestionReader {
        rows: RowReader::new(&layout, &options.read),
        question: Question::placeholder(),
        file: boards.input.name().to_owned(),
        keys: &boards.keys,
        kept: &boards.kept,
        name_in_folder: boards.name_in_folder.as_deref(),
        typed_under: options.program.as_ref().map(|_| &options.read),
        seen_keys: if has_key { Some(TextIndex::default()) } else { None },
        answers_at,
        options: &options.answers,
        texts: TextReader::new(&options.answers.syntax, Vec::new()),
        counts: if counts_are_plain { Some(&counts) } else { None },
        most_cells_searched: needs.most_cells_searched,
    };
    solve_rows(
        context,
        &mut boards.input,
        ALL_ROWS,
        &options.read,
        &handler,
        &mut Asker { reader, sink },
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
    kept: &'a [usize],
    name_in_folder: Option<&'a [u8]>,
    /// The options with which the boards are read, if a program needs them as they were typed.
    typed_under: Option<&'a ReadOptions>,
    /// It is there if the user has named a key, which no two boards may share.
    seen_keys: Option<TextIndex>,
    answers_at: AnswersAt,
    options: &'a AnswerOptions,
    texts: TextReader<'a>,
    /// It is there if right counts may be recognised by their text.
    counts: Option<&'a CountTexts>,
    most_cells_searched: usize,
}

struct Asker<'a, S> {
    reader: QuestionReader<'a>,
    sink: &'a mut S,
}

impl<S: QuestionSink> BatchSink<SolvedBatch> for Asker<'_, S> {
    type Error = Diagnostic;

    fn accept(
        &mut self,
        truths: &mut SolvedBatch,
        origin: BatchOrigin<'_>,
    ) -> Result<(), Diagnostic> {
        let reader = &mut self.reader;
        self.sink.accept(&mut QuestionBatch {
            reader,
            truths,
            rows: origin.rows,
            first_line: origin.line,
            next: 0,
            rows_read: 0,
        })?;
        truths.clear();
        Ok(())
    }
}

/// The questions in one piece of the input.
pub struct QuestionBatch<'a, 'r> {
    reader: &'a mut QuestionReader<'r>,
    truths: &'a mut SolvedBatch,
    rows: Cursor<'a>,
    first_line: u64,
    /// The index of the next question.
    next: usize,
    /// How many rows the cursor has moved past. It lags behind while no text is needed.
    rows_read: usize,
}

impl Questions<Diagnostic> for QuestionBatch<'_, '_> {
    #[inline]
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        let Some(&distance) = self.truths.distances.get(self.next) else { return Ok(false) };
        let question = &mut self.reader.question;
        question.problem = None;
        question.case.truth = distance.status();
        if distance == Distance::OTHER {
            match self.truths.others.pop_front().expect("each has what stands behind it") {
                OtherTruth::Status(status) => question.case.truth = status,
                OtherTruth::Invalid(problem) => question.problem = Some(problem),
            }
        }
        self.next += 1;
        match self.truths.boards.get(self.next - 1) {
            Some(subject) => question.set_boards(subject),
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
        for &column in *kept {
            question.kept.push(row.fields.get(column));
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
        let QuestionReader { rows, question, answers_at, options, texts, .. } = self.reader;
        texts.lines.shapes.clear();
        texts.lines.shapes.push(question.case.board.shape());
        match (answers_at, &options.extract) {
            (AnswersAt::OwnRows(OwnAnswers::Columns(columns)), _) => {
                columns.read(&rows.row.fields, options, texts, submitted);
            }
            (AnswersAt::OwnRows(OwnAnswers::Matches), Some(pattern)) => {
                let line = self.rows.bytes[rows.row.start..self.rows.at].trim_ascii_end();
                read_matches(pattern, line, texts, submitted);
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn upcoming(&self) -> impl Iterator<Item = (PuzzleRef<'_>, Status)> {
        let SolvedBatch { distances, boards, .. } = &*self.truths;
        (self.next..distances.len())
            .take_while(|&index| distances[index] != Distance::OTHER)
            .map_while(|index| Some((boards.get(index)?, distances[index].status())))
    }

    fn skip(&mut self, count: usize) {
        self.next += count;
    }

    #[inline]
    fn skip_right_counts(&mut self, file: Option<&mut AnswerFile<'_>>) -> u64 {
        let right = match (file, self.reader.counts) {
            (Some(file), Some(counts)) => {
                counts.skip_right_lines(file, &self.truths.distances[self.next..])
            }
            (Some(_), None) => 0,
            (None, _) => {
                let upcoming = self.truths.has_right_count.iter().skip(self.next);
                upcoming.take_while(|&&is_right| is_right).count()
            }
        };
        self.next += right;
        right as u64
    }
}
