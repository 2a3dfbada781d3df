//! The rest of a file, read to its end, with a plan of which entries answer which board.

use std::ops::Range;

use super::board_list::Boards;
use super::choosing;
use super::choosing::Before;
use super::entries::{Entries, Form};
use super::keyed::KeyedPlanner;
use super::notes::AnswerNote;
use super::options::AnswerOptions;
use super::plan::Plan;
use super::submitted::SubmittedAnswer;
use super::table::{Identity, mark_unreadable};
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{FileCause, Spool};
use crate::syntax::grammar::{
    AnswerBuilder, ClaimKind, Content, Entry, Span, TextKind, TextReader, Transcript,
};
use crate::syntax::text;

pub struct Survey {
    transcript: Transcript,
    texts: Spool,
    plan: Plan,
    /// The next board, and the first of the plan's assignments that has not been used.
    next_board: u32,
    next_assignment: usize,
    next_surplus: usize,
    text: Vec<u8>,
    row: SubmittedAnswer,
}

/// What a survey works with.
pub struct Surveyor<'a, 'r> {
    pub entries: &'a mut Entries,
    pub reader: &'a mut TextReader<'r>,
    pub options: &'a AnswerOptions,
}

impl Survey {
    /// Reads up to `most_entries` entries. An error ends the reading, and leaves what came before it.
    pub fn new(
        mut surveyor: Surveyor<'_, '_>,
        boards: Boards<'_>,
        before: Before,
        most_entries: usize,
        notes: &mut Vec<AnswerNote>,
    ) -> (Survey, Result<(), Diagnostic>) {
        let mut survey = Survey {
            transcript: Transcript::default(),
            texts: Spool::default(),
            plan: Plan::default(),
            next_board: 0,
            next_assignment: 0,
            next_surplus: 0,
            text: Vec::new(),
            row: SubmittedAnswer::default(),
        };
        let mut keyed = match &surveyor.entries.form {
            Form::Table(table) if table.identity != Identity::Position => {
                Some(KeyedPlanner::new(boards, table))
            }
            _ => None,
        };
        let read = survey.read_to_end(&mut surveyor, keyed.as_mut(), most_entries);
        survey.transcript.join_grids(&surveyor.reader.lines);

        let mut is_strict = surveyor.options.syntax.strict;
        if let Form::Table(table) = &surveyor.entries.form {
            is_strict = true;
            if let Identity::Id { column, .. } = table.identity {
                let name = text::excerpt(&table.layout.names[column]);
                keyed.take_if(|planner| planner.has_mismatch);
                notes.push(if keyed.is_some() {
                    AnswerNote::PairedById(name)
                } else {
                    AnswerNote::IdsDiffer(name)
                });
            }
        }
        survey.plan = match keyed {
            Some(planner) => planner.finish(),
            None => choosing::plan(&survey.transcript, boards, before, is_strict),
        };
        survey.add_notes(notes);
        (survey, read)
    }

    fn read_to_end(
        &mut self,
        Surveyor { entries, reader, options }: &mut Surveyor<'_, '_>,
        mut keyed: Option<&mut KeyedPlanner<'_>>,
        most_entries: usize,
    ) -> Result<(), Diagnostic> {
        let mut blanks = 0;
        while self.transcript.entries.len() - blanks < most_entries
            && let Some(found) = entries.peek()?
        {
            let (table, written) = entries.table_and_text(&found);
            let span = Span {
                offset: self.texts.len(),
                len: written.len() as u32,
                line: found.line as u32,
            };
            let index = self.transcript.entries.len();
            match table {
                Some(table) => {
                    self.transcript.push(span, table.read(written, options, reader, &mut self.row));
                    if let Some(planner) = &mut keyed {
                        planner.add(index as u32, &self.transcript.entries[index], table);
                    }
                }
                None => self.transcript.push_line(span, written, &mut reader.lines),
            }
            let kept = self.texts.append(written);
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

    fn add_notes(&self, notes: &mut Vec<AnswerNote>) {
        let entries = &self.transcript.entries;
        let is_skipped = |&(index, entry): &(u32, &Entry)| {
            matches!(entry.line.content, Content::Text(kind) if kind != TextKind::Comment)
                && entry.line.label.is_none()
                && entry.boards.is_empty()
                && self.plan.stand_ins.binary_search(&index).is_err()
        };
        let mut skipped = (0..).zip(entries).filter(is_skipped);
        if let Some((_, first)) = skipped.next() {
            let more = 1 + skipped.count() as u64;
            match notes.iter_mut().find(|note| matches!(note, AnswerNote::Skipped { .. })) {
                Some(AnswerNote::Skipped { lines, .. }) => *lines += more,
                _ => notes.push(AnswerNote::Skipped { lines: more, first: first.span.line.into() }),
            }
        }
        if let Some(entry) = self.plan.tie_at {
            notes.push(AnswerNote::TwoGroupings { line: entries[entry as usize].span.line.into() });
        }
    }

    /// Reads the next board's answer, which stays empty if it has none.
    pub fn next_answer(
        &mut self,
        surveyor: &mut Surveyor<'_, '_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<(), Diagnostic> {
        let board = self.next_board;
        self.next_board += 1;
        let mut builder = AnswerBuilder::default();
        while let Some(assignment) = self.plan.assignments.get(self.next_assignment)
            && assignment.board == board
        {
            self.next_assignment += 1;
            self.read(assignment.entries.clone(), surveyor, &mut builder, submitted)?;
        }
        builder.finish(&mut submitted.answer);
        Ok(())
    }

    /// Reads the next answer that belongs to no board, and tells whether there was one.
    pub fn next_surplus(
        &mut self,
        surveyor: &mut Surveyor<'_, '_>,
        submitted: &mut SubmittedAnswer,
    ) -> Result<bool, Diagnostic> {
        let Some(entries) = self.plan.surplus.get(self.next_surplus) else { return Ok(false) };
        self.next_surplus += 1;
        self.read(entries.clone(), surveyor, &mut AnswerBuilder::default(), submitted)?;
        Ok(true)
    }

    fn read(
        &mut self,
        range: Range<u32>,
        Surveyor { entries, reader, options }: &mut Surveyor<'_, '_>,
        builder: &mut AnswerBuilder,
        submitted: &mut SubmittedAnswer,
    ) -> Result<(), Diagnostic> {
        let is_stand_in = self.plan.stand_ins.binary_search(&range.start).is_ok();
        let lines = &self.transcript.entries[range.start as usize..range.end as usize];
        for entry in lines {
            let is_shown = entry.is_meaningful() || is_stand_in;
            self.text.resize(if is_shown { entry.span.len as usize } else { 0 }, 0);
            let read = self.texts.read_at(entry.span.offset, &mut self.text);
            read.map_err(|error| entries.error(FileCause::from(error)))?;
            if let Form::Table(table) = &mut entries.form {
                table.read(&self.text, options, reader, &mut self.row);
                submitted.answer.merge(&self.row.answer);
                submitted.add_written(&self.row.written);
                std::mem::swap(&mut submitted.label, &mut self.row.label);
                std::mem::swap(&mut submitted.kept, &mut self.row.kept);
                submitted.names_damaged_board = self.row.names_damaged_board;
            } else if is_stand_in && !entry.is_blank() {
                mark_unreadable(&self.text, submitted);
            } else {
                builder.add(
                    entry,
                    &self.text,
                    &self.transcript,
                    &mut reader.lines,
                    &mut submitted.answer,
                );
                add_shown(entry, &self.text, &self.transcript, submitted);
            }
        }
        if matches!(entries.form, Form::Lines)
            && self.has_empty_path(lines, range.end as usize, is_stand_in)
        {
            submitted.answer.add_path();
        }
        if let [label] = lines
            && label.line.label.is_some()
            && matches!(label.line.content, Content::Text(_))
            && label.boards.is_empty()
        {
            mark_unreadable(b"", submitted);
        }
        Ok(())
    }

    /// Whether these lines, which end before entry `end`, give a path of no moves by giving none.
    fn has_empty_path(&self, lines: &[Entry], end: usize, is_stand_in: bool) -> bool {
        let [only] = lines else { return false };
        let is_before_empty_line = self.transcript.entries.get(end).is_some_and(Entry::is_blank);
        match only.line.content {
            Content::Empty if is_stand_in => self.plan.has_empty_paths,
            Content::Empty => only.line.label.is_some() && only.boards.is_empty(),
            Content::Claims { kind: ClaimKind::Count, .. } => {
                self.plan.counts_have_paths && is_before_empty_line
            }
            _ => false,
        }
    }
}

/// Adds a line to the answer as the report shows it. A grid is shown as its cells.
fn add_shown(
    entry: &Entry,
    written: &[u8],
    transcript: &Transcript,
    submitted: &mut SubmittedAnswer,
) {
    let is_grid = entry.line.content == Content::Empty
        && entry.line.label.is_none()
        && entry.boards.len() == 1;
    if !is_grid {
        return submitted.add_written(text::trim(written));
    }
    let mut shown = b"[".to_vec();
    for &cell in transcript.boards_of(entry).flatten() {
        text::push_number(&mut shown, cell);
        shown.push(b' ');
    }
    shown.pop();
    shown.push(b']');
    submitted.add_written(&shown);
}
