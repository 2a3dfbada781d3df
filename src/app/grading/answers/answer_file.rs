//! An open file of answers, which hands them out in the order of the boards.
//!
//! An answer is handed out at once only if nothing later in the file can change it, so that neither
//! the file's size nor a pipe's pace changes a verdict.

use super::boards::{BoardList, Boards, BoardsKnown, BoardsSummary, PuzzleRef};
use super::columns::id_columns;
use super::entries::{Entries, Form, Found};
use super::form::{FirstLines, note_on_titles, shows_boards};
use super::links::{Link, OpenClaims, SeenSoFar};
use super::messages::{AnswerFileError, AnswerNote, note_skipped};
use super::names::NO_BOARD;
use super::options::AnswerOptions;
use super::survey::Survey;
use super::table::{AnswerTable, Identity};
use super::texts::{AnswerTexts, SubmittedAnswer};
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{BinaryKind, FileCause, ReadBuffer, Source};
use crate::app::read::detect::select_columns;
use crate::app::read::records::MAX_RECORD;
use crate::puzzle::board::Shape;
use crate::syntax::answer::Answer;
use crate::syntax::grammar::{
    CellKind, ClaimKind, Content, Label, LabelStyle, Line, Roles, TextKind, split_label,
};
use crate::syntax::text;

/// The form is decided from this many bytes, which hold a line of the greatest length.
const SAMPLE_SIZE: usize = MAX_RECORD + (64 << 10);

/// What asking for the next board's answer has given.
#[derive(PartialEq, Eq)]
pub enum Next {
    /// The answer has been read, and is empty if there is none.
    Read,
    /// Nothing more can be told until `survey` is given all the boards that remain.
    NeedsAllBoards,
}

/// Lines that the caller has seen to be one right answer each, and so need not be read.
#[derive(Clone, Copy, Default)]
pub struct SkippedLines {
    /// Their length in bytes.
    pub len: usize,
    pub lines: usize,
    pub has_counts: bool,
    pub has_paths: bool,
    /// True if one of them is a path of several moves, and so is the line after it.
    pub has_close_paths: bool,
}

enum Stage {
    /// The first answer waits until it is known whether there is more than one board.
    Unopened,
    Streaming,
    Holding,
    Surveyed(Box<Survey>),
    Ended,
}

/// A line that has been read ahead, to see that it starts a new answer.
struct Ahead {
    position: u64,
    line: Line,
    shows_boards: bool,
}

pub struct AnswerFile<'a> {
    entries: Entries,
    texts: AnswerTexts<'a>,
    known: BoardsKnown,
    stage: Stage,
    seen: SeenSoFar,
    ahead: Option<Ahead>,
    claims_ahead: Answer,
    most_entries: usize,
    /// What a lone number is in a file for one board.
    lone_numbers: CellKind,
    key_of_board: Vec<u8>,
    pub notes: Vec<AnswerNote>,
    /// Why the file could not be read to its end.
    pub failure: Option<Diagnostic>,
}

impl<'a> AnswerFile<'a> {
    pub fn open(
        source: Source,
        options: &'a AnswerOptions,
        boards: &BoardsSummary,
    ) -> Result<AnswerFile<'a>, Diagnostic> {
        let mut texts = AnswerTexts::new(options, boards.shapes.clone(), Some(&source.name));
        let mut entries =
            Entries::new(ReadBuffer::with_allowance(source, boards.most_bytes.unwrap_or(u64::MAX)));
        if !options.ignore.is_empty() {
            entries.copy_rest(|text, line| {
                let is_ignored = options.ignores(text);
                if is_ignored {
                    texts.note_unread(text, line, Roles::IGNORED);
                }
                !is_ignored
            })?;
        }
        entries.fill(SAMPLE_SIZE)?;
        let sample = entries.cursor();
        let is_short = sample.confirm_end().is_ok();
        let mut first_lines = FirstLines::new(sample, options, &boards.shapes);
        if first_lines.is_binary() {
            return Err(Diagnostic::in_file(
                entries.name(),
                FileCause::Binary(BinaryKind::Unknown),
            ));
        }
        let mut notes = Vec::new();
        let table = first_lines.table(boards, &mut notes);
        let is_declared = |table: &AnswerTable| {
            table.names_boards || table.layout.has_header || table.layout.splitter.syntax.is_json()
        };
        let is_free_text =
            options.extract.is_none() && !matches!(&table, Ok(Some(table)) if is_declared(table));
        if boards.known != BoardsKnown::Whole && is_free_text && shows_boards(sample, options) {
            return Err(Diagnostic::in_file(entries.name(), AnswerFileError::NeedsBoards));
        }
        let table = table.map_err(|cause| entries.error(cause))?;
        texts.reader.lines.expect = first_lines.transcript.lone_numbers(false);
        let lone_numbers = first_lines.transcript.lone_numbers(true);
        let mut stage = if boards.has_several { Stage::Streaming } else { Stage::Unopened };
        match (table, &options.extract) {
            (Some(table), _) => {
                // A table that is at hand is surveyed whole, so that a repeated key is not missed.
                stage = if is_short && table.identity != Identity::Position {
                    Stage::Holding
                } else {
                    Stage::Streaming
                };
                let start = table.layout.body.offset as usize;
                notes.extend(
                    note_on_titles(&sample.bytes[..start]).filter(|_| table.layout.has_header),
                );
                entries.start(Form::Table(Box::new(table)), start);
            }
            (None, Some(pattern)) => {
                entries.start_matches(pattern, &mut texts)?;
                if pattern.capture_names().any(|name| name == Some("id")) {
                    stage = Stage::Holding;
                }
            }
            (None, None) => {
                // A count above a run may be a size line, which only the lines below it can tell.
                if first_lines.transcript.has_boards() {
                    stage = Stage::Holding;
                }
                let start = first_lines.header_len();
                entries.start(Form::Lines, start);
            }
        }
        if options.wordings.is_some() || options.attempts {
            stage = Stage::Holding;
        }
        Ok(AnswerFile {
            entries,
            texts,
            known: boards.known,
            stage,
            seen: SeenSoFar::default(),
            ahead: None,
            claims_ahead: Answer::default(),
            most_entries: boards.most_entries.unwrap_or(u32::MAX as usize / 2),
            lone_numbers,
            key_of_board: Vec::new(),
            notes,
            failure: None,
        })
    }

    pub fn name(&self) -> &str {
        self.entries.name()
    }

    pub fn is_table(&self) -> bool {
        matches!(self.entries.form, Form::Table(_))
    }

    /// True if its rows have boards beside their answers.
    pub fn names_boards(&self) -> bool {
        matches!(&self.entries.form, Form::Table(table) if table.names_boards)
    }

    /// Returns the names of its columns of ids.
    pub fn id_names(&self) -> Vec<Vec<u8>> {
        let Form::Table(table) = &self.entries.form else { return Vec::new() };
        let names = &table.layout.names;
        id_columns(names).into_iter().map(|column| names[column].clone()).collect()
    }

    /// True if its rows may pair with the boards by ids.
    pub fn has_ids(&self) -> bool {
        matches!(&self.entries.form, Form::Table(table) if matches!(table.identity, Identity::Id(_)))
    }

    /// Returns which of the boards' columns of ids this file has too, under the same name.
    pub fn shared_id(&self) -> Option<usize> {
        if let Form::Table(table) = &self.entries.form { table.shared_id } else { None }
    }

    /// Fails unless the file has every column that is to be kept.
    pub fn check_kept_columns(&self) -> Result<(), AnswerFileError> {
        let (unknown, names) = match &self.entries.form {
            Form::Table(table) => (table.first_unknown_kept(), &table.layout.names[..]),
            _ => (Some(0), &[][..]),
        };
        match unknown.and_then(|index| self.texts.options.kept.get(index)) {
            Some(name) => {
                select_columns(name, Some(names), 0).map(drop).map_err(AnswerFileError::KeptColumn)
            }
            None => Ok(()),
        }
    }

    /// Returns the bytes that come next, if they are lines and a new answer starts there.
    #[inline]
    pub fn upcoming_lines(&self) -> Option<&[u8]> {
        let is_plain = matches!((&self.stage, &self.entries.form), (Stage::Streaming, Form::Lines));
        (is_plain && self.seen.next_number.is_none()).then(|| self.entries.upcoming())
    }

    /// True if the user has a word for "unsolvable", which could be spelled like a path.
    pub fn has_users_word(&self) -> bool {
        self.texts.options.syntax.unsolvable.is_some()
    }

    /// Reads on, if `upcoming_lines` would otherwise end soon.
    #[inline]
    pub fn read_ahead(&mut self) {
        if self.upcoming_lines().is_some() {
            self.entries.read_ahead();
        }
    }

    /// Moves past some of the upcoming lines.
    pub fn skip_lines(&mut self, skipped: SkippedLines) {
        self.entries.skip(skipped.len, skipped.lines as u64);
        self.seen.answers += skipped.lines as u64;
        self.seen.has_counts |= skipped.has_counts;
        self.seen.has_paths |= skipped.has_paths;
        self.seen.has_close_paths |= skipped.has_close_paths;
    }

    /// Reads the answer for the next board.
    #[inline]
    pub fn next(&mut self, puzzle: PuzzleRef<'_>, submitted: &mut SubmittedAnswer) -> Next {
        submitted.clear();
        self.add_shape(puzzle.shape);
        let read = match &mut self.stage {
            Stage::Streaming => self.stream(Some(puzzle), submitted).map(drop),
            Stage::Surveyed(survey) => {
                survey.next_answer(&mut self.entries, &mut self.texts, submitted)
            }
            Stage::Unopened | Stage::Holding | Stage::Ended => Ok(()),
        };
        if let Err(error) = read {
            self.fail(error);
            submitted.clear();
        }
        if matches!(self.stage, Stage::Unopened | Stage::Holding) {
            Next::NeedsAllBoards
        } else {
            Next::Read
        }
    }

    /// Returns one more answer of the next board, or `None` once for each board that has no more. The
    /// file must have been surveyed.
    pub fn next_attempt(&mut self) -> Result<Option<SubmittedAnswer>, Diagnostic> {
        let (Stage::Surveyed(survey), None) = (&mut self.stage, &self.failure) else {
            return self.failure.clone().map_or(Ok(None), Err);
        };
        let mut submitted = SubmittedAnswer::default();
        let has_answer = survey.next_attempt(&mut self.entries, &mut self.texts, &mut submitted)?;
        Ok(has_answer.then_some(submitted))
    }

    #[inline]
    fn add_shape(&mut self, shape: Shape) {
        if !self.texts.reader.lines.shapes.contains(&shape) && self.known == BoardsKnown::Whole {
            self.texts.reader.lines.shapes.push(shape);
        }
    }

    /// Gives the file all the boards. The next one is at `first` in the list, and none follows it.
    pub fn survey(&mut self, boards: &BoardList, first: usize) {
        if matches!(self.stage, Stage::Unopened) && boards.len() > 1 {
            self.stage = Stage::Streaming;
            return;
        }
        boards.shapes().into_iter().for_each(|shape| self.add_shape(shape));
        let lines = &mut self.texts.reader.lines;
        lines.shapes.sort_by_key(|&shape| (std::cmp::Reverse(shape.cells()), shape));
        if self.seen.answers == 0 && boards.len() == 1 {
            lines.expect = self.lone_numbers;
        }
        self.survey_for(boards.rest_from(first));
    }

    fn survey_for(&mut self, boards: Boards<'_>) {
        let AnswerFile { entries, texts, notes, .. } = self;
        self.seen.are_labels_keys = self.known == BoardsKnown::ByTheirAnswers;
        let (survey, read) =
            Survey::new(entries, texts, boards, self.seen, self.most_entries, notes);
        self.stage = Stage::Surveyed(Box::new(survey));
        self.failure = read.err();
    }

    /// Reads the next answer of a file that has no boards to go by, and tells whether there is one.
    /// Its `label` is then the keys of its board.
    pub fn next_alone(&mut self, submitted: &mut SubmittedAnswer) -> Result<bool, Diagnostic> {
        submitted.clear();
        if self.is_table() {
            return self.next_row(submitted);
        }
        if matches!(self.stage, Stage::Streaming) && self.stream(None, submitted)? {
            return Ok(true);
        }
        if matches!(self.stage, Stage::Unopened | Stage::Holding) {
            self.survey_for(Boards::UNKNOWN);
        }
        match (&mut self.stage, self.failure.take()) {
            (_, Some(error)) => Err(error),
            (Stage::Surveyed(survey), None) => {
                survey.next_with_label(&mut self.entries, &mut self.texts, submitted)
            }
            _ => Ok(false),
        }
    }

    fn next_row(&mut self, submitted: &mut SubmittedAnswer) -> Result<bool, Diagnostic> {
        while let Some(found) = self.entries.peek()? {
            let (Form::Table(table), written) = self.entries.form_and_text(&found) else { break };
            let line = table.read(written, found.line, &mut self.texts, submitted);
            submitted.label = table.keys_of_row();
            self.entries.pass(&found);
            match line.content {
                Content::Claims { .. } | Content::Text(TextKind::Failure) => return Ok(true),
                Content::Text(TextKind::Other) => note_skipped(1, found.line, &mut self.notes),
                _ => {}
            }
        }
        Ok(false)
    }

    /// Reads the next answer that no board has taken, if there is one. No board may follow.
    pub fn next_surplus(&mut self, submitted: &mut SubmittedAnswer) -> bool {
        submitted.clear();
        let read = match &mut self.stage {
            Stage::Streaming => self.stream(None, submitted),
            Stage::Surveyed(survey) => {
                survey.read_answer_to(NO_BOARD, &mut self.entries, &mut self.texts, submitted)
            }
            Stage::Unopened | Stage::Holding | Stage::Ended => Ok(false),
        };
        if matches!(self.stage, Stage::Unopened | Stage::Holding) {
            self.survey(&BoardList::default(), 0);
            return self.next_surplus(submitted);
        }
        read.unwrap_or_else(|error| {
            self.fail(error);
            false
        })
    }

    fn fail(&mut self, error: Diagnostic) {
        self.failure.get_or_insert(error);
        self.stage = Stage::Ended;
    }

    /// Reads the next entry if it is plainly one answer, and tells whether it was. `puzzle` is its
    /// board, if any is left.
    #[inline]
    fn stream(
        &mut self,
        puzzle: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let Some(found) = self.entries.peek()? else {
            self.end(puzzle.is_some());
            return Ok(false);
        };
        let is_answer = match self.entries.form {
            Form::Lines => self.stream_line(found, puzzle, submitted)?,
            Form::Table(_) => self.stream_row(&found, puzzle, submitted),
            Form::Matches(_) => {
                self.entries.read_match(found.index, &mut self.texts, submitted);
                self.entries.pass(&found);
                true
            }
        };
        if is_answer {
            self.seen.answers += 1;
        } else {
            submitted.clear();
            self.stage = Stage::Holding;
        }
        Ok(is_answer)
    }

    fn end(&mut self, has_boards_left: bool) {
        self.stage = Stage::Ended;
        let mut is_named = self.seen.next_number.is_some();
        if let Form::Table(table) = &self.entries.form {
            self.notes.extend(table.note_on_ids(true));
            is_named = table.identity != Identity::Position;
        }
        if has_boards_left && self.seen.answers > 0 && !is_named {
            self.notes.push(AnswerNote::Unplaced);
        } else if has_boards_left && self.seen.answers == 0 {
            // An empty file is right if every board is solved.
            self.stage = Stage::Holding;
        }
    }

    fn stream_row(
        &mut self,
        found: &Found,
        puzzle: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> bool {
        let (Form::Table(table), written) = self.entries.form_and_text(found) else { return false };
        let line = table.read(written, found.line, &mut self.texts, submitted);
        let has_claim = line.claim_kind().is_some();
        let is_answer = match (table.naming(), puzzle) {
            (None, _) => has_claim,
            // An unreadable row with the right key is that board's failed answer.
            (Some(naming), Some(puzzle)) => {
                naming.write(puzzle, &mut self.key_of_board);
                self.key_of_board == table.key
            }
            (Some(_), None) => has_claim && !matches!(table.identity, Identity::Id(_)),
        };
        if is_answer {
            self.entries.pass(found);
        }
        is_answer
    }

    #[inline]
    fn stream_line(
        &mut self,
        mut found: Found,
        puzzle: Option<PuzzleRef<'_>>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let current = match self.ahead.take() {
            Some(ahead) if ahead.position == self.entries.position() => ahead,
            _ => self.read_line(&found),
        };
        std::mem::swap(&mut submitted.answer, &mut self.claims_ahead);
        if self.seen.answers == 0
            && let Some(label) = current.line.label
        {
            let has_keys = puzzle.is_some_and(|puzzle| !puzzle.keys.is_empty());
            let are_keys = self.known == BoardsKnown::ByTheirAnswers && has_keys;
            if are_keys || !self.are_labels_in_order(label)? {
                return Ok(false);
            }
            self.notes.extend((label.number == 0).then_some(AnswerNote::OtherNumbering));
            self.seen.next_number = Some(label.number);
            found = self.entries.peek()?.expect("the line has been copied");
        }
        // If the next line cannot be read, the error is met again when it is that line's turn.
        let next = self
            .entries
            .peek_line_after(&mut found)
            .ok()
            .flatten()
            .map(|next| self.read_line(&next));
        let may_be_solved =
            puzzle.map_or(self.known == BoardsKnown::NotAtAll, |puzzle| puzzle.is_solved());
        if !self.is_whole_answer(&current, next.as_ref(), may_be_solved) {
            return Ok(false);
        }
        if current.line.content == Content::Empty {
            submitted.answer.imply_empty_path();
        }
        submitted.answer.set_line(found.line);
        submitted.add_written(text::trim(self.entries.text(&found)));
        self.entries.pass(&found);
        self.seen.learn(&current.line, next.as_ref().map(|next| &next.line));
        self.seen.next_number = current.line.label.map(|label| label.number.saturating_add(1));
        self.ahead = next.map(|next| Ahead { position: self.entries.position(), ..next });
        Ok(true)
    }

    /// Reads a line, and leaves its claims in `self.claims_ahead`.
    #[inline]
    fn read_line(&mut self, found: &Found) -> Ahead {
        let reader = &mut self.texts.reader.lines;
        let line = reader.read(self.entries.text(found));
        std::mem::swap(&mut self.claims_ahead, &mut reader.claims);
        let shows_boards = !reader.shown.boards.is_empty() || !reader.shown.row.is_empty();
        Ahead { position: 0, line, shows_boards }
    }

    /// Looks through the whole file, and tells whether its lines have the labels 1, 2, 3 or 0, 1, 2.
    /// Then no late label can name a board whose answer has been handed out.
    fn are_labels_in_order(&mut self, first: Label) -> Result<bool, Diagnostic> {
        if first.number > 1 || first.style == LabelStyle::Name {
            return Ok(false);
        }
        let mut due = Some(first);
        self.entries.copy_rest(|text, _| {
            let is_due = split_label(text::trim(text)).map(|found| found.label) == due;
            due = due
                .filter(|_| is_due)
                .map(|label| Label { number: label.number.saturating_add(1), ..label });
            true
        })?;
        Ok(due.is_some())
    }

    #[inline]
    fn is_whole_answer(&self, current: &Ahead, next: Option<&Ahead>, is_solved: bool) -> bool {
        if current.shows_boards || next.is_some_and(|next| next.shows_boards) {
            return false;
        }
        let (line, next) = (&current.line, next.map(|next| &next.line));
        if let Some(label) = line.label {
            let is_step =
                label.style == LabelStyle::Number && line.claim_kind() == Some(ClaimKind::Step);
            return self.seen.next_number == Some(label.number)
                && line.claim_kind().is_some()
                && !is_step;
        }
        // Where paths follow each other closely, an empty line is the path of a solved board.
        let has_one_path_a_line = self.seen.has_close_paths && !self.seen.has_counts;
        if line.claim_kind().is_none() {
            let is_own_path_next = next.is_some_and(|next| {
                matches!(
                    next.content,
                    Content::Claims { kind: ClaimKind::Path | ClaimKind::Count, moves: 0 }
                )
            });
            return line.content == Content::Empty
                && has_one_path_a_line
                && is_solved
                && !is_own_path_next;
        }
        let Some(next) = next else { return true };
        if next.label.is_some() || next.claim_kind().is_none() {
            return next.label.is_none() && next.content == Content::Empty && has_one_path_a_line;
        }
        let mut open = OpenClaims::default();
        open.add(line);
        open.link(next, &self.seen, self.texts.options.syntax.strict, [is_solved, false])
            == Link::Starts
    }
}
