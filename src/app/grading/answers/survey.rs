//! The rest of a file, read to its end, with a plan of which entries answer which board.

use std::ops::Range;

use super::boards::Boards;
use super::entries::{Entries, Form};
use super::grouping::GroupingContext;
use super::links::SeenSoFar;
use super::messages::{AnswerNote, note_skipped};
use super::names::{BoardIndex, Labels, NO_BOARD, NameTally, Naming, board_labels, name_of, stem};
use super::placing::{Plan, place};
use super::table::{AnswerTable, Identity, ROW};
use super::texts::{AnswerTexts, SubmittedAnswer};
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, Spool};
use crate::syntax::grammar::{
    AnswerBuilder, ClaimKind, Content, Entry, Label, LabelStyle, Line, Roles, Span, TextKind,
    Transcript,
};
use crate::syntax::text;

#[derive(Default)]
pub struct Survey {
    transcript: Transcript,
    texts: Spool,
    plan: Plan,
    /// The next board, and the first of the plan's answers that has not been used.
    next_board: u32,
    next_answer: usize,
    text: Vec<u8>,
    row: SubmittedAnswer,
}

impl Survey {
    /// Reads up to `most_entries` entries. An error ends the reading, and leaves what came before it.
    pub fn new(
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        boards: Boards<'_>,
        seen: SeenSoFar,
        most_entries: usize,
        notes: &mut Vec<AnswerNote>,
    ) -> (Survey, Result<(), Diagnostic>) {
        let mut survey = Survey::default();
        let mut keyed = match &mut entries.form {
            Form::Table(table) => {
                KeyedRows::new(table, boards, seen.answers == 0, texts.options.attempts)
            }
            _ => None,
        };
        let read = survey.read_to_end(entries, texts, keyed.as_mut(), most_entries);
        let is_one_board = seen.answers == 0 && boards.len() == 1;
        let mut asked = None;
        survey.transcript.finish(&texts.reader.lines, &mut |board| {
            let asked = asked.get_or_insert_with(|| BoardIndex::new(boards, Naming::Cells));
            !is_one_board && asked.find(board, usize::MAX).is_some()
        });
        if let Form::Table(table) = &entries.form
            && let Some(rows) = &keyed
            && matches!(table.identity, Identity::Id(_))
        {
            let is_by_id = rows.are_ids(boards.len());
            notes.extend(table.note_on_ids(is_by_id));
            keyed.take_if(|_| !is_by_id);
        }
        let is_table = matches!(entries.form, Form::Table(_));
        let is_strict = texts.options.syntax.strict;
        survey.plan = match keyed {
            Some(rows) => rows.plan,
            None if is_one_board && !is_table && !is_strict && survey.is_one_answer() => {
                let answers = vec![(0, 0..survey.transcript.entries.len() as u32)];
                Plan { answers, has_empty_paths: boards.is_solved(0), ..Plan::default() }
            }
            None => {
                survey.plan(boards, seen, is_strict || !matches!(entries.form, Form::Lines), notes)
            }
        };
        survey.plan.answers.sort_unstable_by_key(|(board, entries)| (*board, entries.start));
        survey.plan.stand_ins.sort_unstable();
        survey.add_notes(texts, notes);
        (survey, read)
    }

    /// True unless labels give some claims of a file for one board to other boards.
    fn is_one_answer(&self) -> bool {
        let labels = board_labels(&self.transcript);
        let name = |label: Label| name_of(label, &self.transcript);
        self.transcript.has_boards()
            || labels.iter().all(|&(_, label)| name(label) == name(labels[0].1))
    }

    fn plan(
        &self,
        boards: Boards<'_>,
        seen: SeenSoFar,
        is_strict: bool,
        notes: &mut Vec<AnswerNote>,
    ) -> Plan {
        let context = GroupingContext::new(&self.transcript, boards, seen, is_strict);
        let labels = Labels::find(&self.transcript, boards, seen);
        // A few labels among many answers are headings, such as the number of an assignment.
        let are_few =
            |answers: usize| 2 * labels.places.len() < answers && seen.next_number.is_none();
        let unlabelled = are_few(boards.len()).then(|| context.group(&[]));
        let (parts, counts_have_paths) = match unlabelled {
            Some(grouped) if labels.places.is_empty() || are_few(grouped.0.len()) => grouped,
            _ => {
                notes.extend(labels.are_renumbered.then_some(AnswerNote::OtherNumbering));
                context.group(&labels.places)
            }
        };
        let is_empty = seen.answers == 0 && self.transcript.entries.iter().all(Entry::is_blank);
        if is_empty && boards.solved() == boards.len() {
            let answers = (0..boards.len() as u32).map(|board| (board, 0..0)).collect();
            return Plan { answers, has_empty_paths: true, ..Plan::default() };
        }
        let plan = place(&context, parts, counts_have_paths);
        notes.extend((plan.is_unsure && !boards.are_unknown()).then_some(AnswerNote::Unplaced));
        plan
    }

    fn read_to_end(
        &mut self,
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        mut keyed: Option<&mut KeyedRows<'_>>,
        most_entries: usize,
    ) -> Result<(), Diagnostic> {
        let mut blanks = 0;
        while self.transcript.entries.len() - blanks < most_entries
            && let Some(found) = entries.peek()?
        {
            let (form, written) = entries.form_and_text(&found);
            let index = self.transcript.entries.len();
            let span =
                Span { offset: self.texts.len(), len: written.len() as u32, line: found.line };
            let kept = self.texts.append(written);
            match form {
                Form::Lines => {
                    _ = self.transcript.push_line(span, written, &mut texts.reader.lines)
                }
                Form::Table(table) => {
                    self.transcript
                        .push(span, table.read(written, found.line, texts, &mut self.row));
                    if let Some(rows) = &mut keyed {
                        rows.add(index as u32, &self.transcript.entries[index], &table.key);
                    }
                }
                Form::Matches(_) => {
                    let label = entries.id_of_match(&found).map(|id| Label {
                        style: LabelStyle::Name,
                        number: self.transcript.add_name(id),
                    });
                    self.transcript
                        .push(Span { offset: found.index as u64, ..span }, Line { label, ..ROW });
                }
            }
            // Empty lines and comments beyond the limit can be no board's answer.
            let entry = &self.transcript.entries[index];
            if entry.is_blank() || entry.line.content == Content::Text(TextKind::Comment) {
                if blanks == most_entries {
                    self.transcript.entries.pop();
                } else {
                    blanks += 1;
                }
            }
            kept.map_err(|error| entries.error(FileCause::from(error)))?;
            entries.pass(&found);
        }
        Ok(())
    }

    fn add_notes(&self, texts: &mut AnswerTexts<'_>, notes: &mut Vec<AnswerNote>) {
        let entries = &self.transcript.entries;
        let stands_in = |index: usize| self.plan.stand_ins.binary_search(&(index as u32)).is_ok();
        let is_skipped = |&(index, entry): &(usize, &Entry)| {
            matches!(entry.line.content, Content::Text(kind) if kind != TextKind::Comment)
                && !entry.is_meaningful()
                && !entry.is_in_grid
                && !stands_in(index)
        };
        let mut skipped = entries.iter().enumerate().filter(is_skipped);
        if let Some((_, first)) = skipped.next() {
            note_skipped(1 + skipped.count() as u64, first.span.line, notes);
        }
        for mut wording in self.transcript.wordings() {
            let index = entries.partition_point(|entry| entry.span.line < wording.line);
            if stands_in(index) && entries[index].line.content != Content::Text(TextKind::Caption) {
                wording.roles = Roles::FAILURE;
            }
            texts.reader.wordings.push(wording);
        }
        texts.count_wordings();
        // Whatever is read again has been counted.
        texts.file = None;
    }

    /// Reads the next board's answer, which stays empty if it has none.
    pub fn next_answer(
        &mut self,
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<(), Diagnostic> {
        self.next_board += 1;
        while self.read_answer_to(self.next_board - 1, entries, texts, submitted)? {}
        Ok(())
    }

    /// Reads the next of the next board's answers. If there is none, it moves on to the board after.
    pub fn next_attempt(
        &mut self,
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let has_answer = self.read_answer_to(self.next_board, entries, texts, submitted)?;
        self.next_board += u32::from(!has_answer);
        Ok(has_answer)
    }

    /// Reads the answer to the next board that has one, with its label, and tells whether there is one.
    pub fn next_with_label(
        &mut self,
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let Some((board, range)) = self.plan.answers.get(self.next_answer).cloned() else {
            return Ok(false);
        };
        while self.read_answer_to(board, entries, texts, submitted)? && board != NO_BOARD {}
        let first = &self.transcript.entries[range.start as usize];
        let is_step = first.line.claim_kind() == Some(ClaimKind::Step);
        let label = first.line.label.filter(|label| !is_step || label.style != LabelStyle::Number);
        submitted.label =
            label.map_or(Vec::new(), |label| stem(&name_of(label, &self.transcript)).to_vec());
        Ok(true)
    }

    /// Adds the plan's next answer to `submitted`, if that is for `board`, and tells whether it was.
    pub fn read_answer_to(
        &mut self,
        board: u32,
        entries: &mut Entries,
        texts: &mut AnswerTexts<'_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let Some((_, range)) =
            self.plan.answers.get(self.next_answer).filter(|(own, _)| *own == board)
        else {
            return Ok(false);
        };
        self.next_answer += 1;
        let range: Range<usize> = range.start as usize..range.end as usize;
        let is_stand_in = self.plan.stand_ins.binary_search(&(range.start as u32)).is_ok();
        let lines = &self.transcript.entries[range.clone()];
        let has_claims =
            lines.iter().any(|entry| entry.line.claim_kind().is_some() || !entry.boards.is_empty());
        let mut builder = AnswerBuilder::default();
        for entry in lines {
            if let Form::Matches(_) = entries.form {
                entries.read_match(entry.span.offset as usize, texts, submitted);
                continue;
            }
            let is_shown = entry.is_meaningful() || !has_claims;
            self.text.resize(if is_shown { entry.span.len as usize } else { 0 }, 0);
            let read = self.texts.read_at(entry.span.offset, &mut self.text);
            read.map_err(|error| entries.error(FileCause::from(error)))?;
            if let Form::Table(table) = &mut entries.form {
                table.read(&self.text, entry.span.line, texts, &mut self.row);
                submitted.answer.merge(&self.row.answer);
                submitted.add_written(&self.row.written);
                std::mem::swap(&mut submitted.label, &mut self.row.label);
                std::mem::swap(&mut submitted.kept, &mut self.row.kept);
                submitted.board = self.row.board.take();
                submitted.later_attempts.append(&mut self.row.later_attempts);
                submitted.names_damaged_board = self.row.names_damaged_board;
            } else if is_stand_in && entry.line.content == Content::Text(TextKind::Comment) {
                submitted.mark_unreadable(&self.text);
            } else {
                builder.add(entry, &self.text, &self.transcript, &mut texts.reader.lines);
                add_shown(entry, &self.text, &self.transcript, submitted);
            }
        }
        if matches!(entries.form, Form::Lines) || lines.is_empty() {
            let mut answer = builder.finish(self.plan.has_empty_paths);
            let is_lone_count =
                matches!(lines, [only] if only.line.claim_kind() == Some(ClaimKind::Count));
            if self.plan.counts_have_paths
                && is_lone_count
                && self.transcript.entries.get(range.end).is_some_and(Entry::is_blank)
            {
                answer.add_path();
            }
            submitted.answer.merge(&answer);
        }
        Ok(true)
    }
}

/// Adds a line to the answer as the report shows it. A grid is shown as its cells.
fn add_shown(
    entry: &Entry,
    written: &[u8],
    transcript: &Transcript,
    submitted: &mut SubmittedAnswer,
) {
    let is_bare = entry.line.claim_kind().is_none() && entry.line.label.is_none();
    match transcript.boards_of(entry).next() {
        Some(cells @ [_, ..])
            if is_bare
                && entry.boards.len() == 1
                && (entry.is_in_grid || entry.line.content == Content::Empty) =>
        {
            let cells: Vec<String> = cells.iter().map(u8::to_string).collect();
            submitted.add_written(format!("[{}]", cells.join(" ")).as_bytes());
        }
        _ => submitted.add_written(text::trim(written)),
    }
}

/// Gives a table's rows to the boards that they name, as the rows come.
struct KeyedRows<'a> {
    index: BoardIndex<'a>,
    tally: NameTally,
    /// True if a board may have many answers.
    may_repeat: bool,
    has_repeated_key: bool,
    /// The board after the one that was answered last.
    due: usize,
    plan: Plan,
}

impl<'a> KeyedRows<'a> {
    /// There are none if the rows pair by position. Before the first row, `may_choose` among ids.
    fn new(
        table: &mut AnswerTable,
        boards: Boards<'a>,
        may_choose: bool,
        may_repeat: bool,
    ) -> Option<KeyedRows<'a>> {
        if may_choose {
            table.choose_id(boards);
        }
        let index = BoardIndex::new(boards, table.naming()?);
        Some(KeyedRows {
            index,
            tally: NameTally::default(),
            may_repeat,
            has_repeated_key: false,
            due: 0,
            plan: Plan::default(),
        })
    }

    fn add(&mut self, at: u32, entry: &Entry, key: &[u8]) {
        let is_row = entry.line.claim_kind().is_some();
        let board = if entry.line.content == Content::Empty {
            None
        } else {
            self.index.find(key, self.due)
        };
        if is_row || board.is_some() {
            self.tally.add(key, board.is_some());
        }
        // A second answer to a board is one too many, and has to be right as well.
        let is_repeated = board
            .is_some_and(|board| std::mem::replace(&mut self.index.is_answered[board], true))
            && !self.may_repeat;
        self.has_repeated_key |= is_repeated;
        if is_repeated || (is_row && board.is_none()) {
            self.plan.answers.push((NO_BOARD, at..at + 1));
        }
        if let Some(board) = board {
            self.due = board + 1;
            self.plan.answers.push((board as u32, at..at + 1));
            self.plan.stand_ins.extend((!is_row).then_some(at));
        }
    }

    /// True if the rows' ids are those of the boards, but for a few strays.
    fn are_ids(&self, boards: usize) -> bool {
        let are_known = self.tally.known == self.tally.names
            || (2 * self.tally.known >= self.tally.names && !self.tally.is_other_numbering(boards));
        are_known && self.index.are_names_unique() && !self.has_repeated_key
    }
}
