//! Groups a transcript's lines into answers, in one of the ways that they can be.

use std::collections::HashMap;
use std::ops::Range;

use super::board_list::Boards;
use super::runs::{MOST_PASSED_OVER, OpenRun, find_run};
use crate::syntax::grammar::{
    ClaimKind, Content, Entry, Label, LabelStyle, Line, Transcript, are_one_move_apart,
};

/// One way to group lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Claims of different wordings in a row are one answer, as a count and then its path are.
    pub joins_lines: bool,
    pub steps: StepLines,
    /// Statements in a row, such as `No solution` and `moves: -1`, are one answer.
    pub joins_statements: bool,
}

/// What lines of one move each are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepLines {
    Paths,
    OnePath,
    /// They are one path up to an empty line, or a heading that recurs.
    OnePathUpToGap,
}

/// The lines of one answer.
#[derive(Clone, Debug)]
pub struct Group {
    pub entries: Range<u32>,
    /// The board that its label or its run says it is for.
    pub board: Option<u32>,
    pub has_label: bool,
}

#[derive(Default)]
pub struct Grouped {
    pub groups: Vec<Group>,
    /// The answers whose lines state one length, and those whose lines state several.
    pub agreeing: usize,
    pub disagreeing: usize,
}

/// What holds for a transcript however its lines are grouped.
pub struct GroupingContext<'a> {
    pub transcript: &'a Transcript,
    pub boards: Boards<'a>,
    /// Only a count and then its path may be joined.
    pub is_strict: bool,
    /// The style that most labels have. A label in another one is a heading.
    pub label_style: Option<LabelStyle>,
    /// If the labels' numbers are the boards' places, the number of the first board.
    pub first_number: Option<u32>,
    /// Bare counts go with bare paths here. Otherwise each is an answer by itself.
    pub pairs_bare_lines: bool,
    /// Every board that the file shows has a claim after it, so each is an echo and none is a run.
    pub only_echoes: bool,
    /// How often other text has each wording.
    pub wordings: HashMap<u32, u32>,
}

impl GroupingContext<'_> {
    pub fn recurs(&self, entry: &Entry) -> bool {
        self.wordings.get(&entry.line.wording).is_some_and(|&times| times > 1)
    }

    /// The entry's label, unless that numbers a step or a heading and not a board.
    pub fn label_of(&self, entry: &Entry, steps: StepLines) -> Option<Label> {
        let label = entry.line.label?;
        let kind = entry.line.claim_kind();
        let numbers_step = label.style == LabelStyle::Number
            && ((kind == Some(ClaimKind::Step) && steps != StepLines::Paths)
                || (entry.boards.len() == 1 && matches!(kind, None | Some(ClaimKind::Step))));
        let is_heading = Some(label.style) != self.label_style && kind.is_none();
        if numbers_step || is_heading { None } else { Some(label) }
    }
}

pub fn group(setting: &GroupingContext<'_>, reading: Reading) -> Grouped {
    let mut grouper =
        Grouper { setting, reading, done: Grouped::default(), open: None, due: 0, texts: 0 };
    for (index, entry) in (0..).zip(&setting.transcript.entries) {
        grouper.take(index, entry);
    }
    grouper.close();
    grouper.done
}

struct Grouper<'a> {
    setting: &'a GroupingContext<'a>,
    reading: Reading,
    done: Grouped,
    open: Option<OpenAnswer<'a>>,
    /// The board that the open answer, or else the next one, seems to be for.
    due: usize,
    /// The lines that may be failed answers since an answer last named its board.
    texts: usize,
}

struct OpenAnswer<'a> {
    group: Group,
    wordings: Vec<u32>,
    last_kind: Option<ClaimKind>,
    /// The length that each of its counts and whole paths states.
    lengths: Vec<usize>,
    steps: usize,
    /// An empty line or a recurring heading has come since its last claim.
    has_gap: bool,
    run: OpenRun<'a>,
}

impl<'a> Grouper<'a> {
    fn take(&mut self, index: u32, entry: &'a Entry) {
        if let Some(label) = self.setting.label_of(entry, self.reading.steps) {
            self.open_labelled(index, label);
        }
        let is_first_of_answer =
            self.open.as_ref().is_some_and(|open| open.group.entries.start == index);
        let mut boards = self.setting.transcript.boards_of(entry).peekable();
        let first_board = boards.peek().copied();
        let kind = entry.line.claim_kind();
        if first_board.is_none() && kind.is_none() {
            return self.pass_over(entry);
        }
        let begins_answer = match first_board {
            Some(board) => {
                self.board_begins_answer(board)
                    || (kind.is_some_and(|kind| kind != ClaimKind::Step)
                        && self.claim_begins_answer(&entry.line))
            }
            None => self.claim_begins_answer(&entry.line),
        };
        if begins_answer && !is_first_of_answer {
            self.close();
        }
        let solved_board = first_board.and_then(|board| self.solved_board_for(index, board));
        let open = self.open.get_or_insert_with(|| OpenAnswer::at(index));
        if let Some(found) = solved_board {
            open.group.board = Some(found as u32);
            self.due = found;
            self.texts = 0;
        }
        open.group.entries.end = index + 1;
        for board in boards {
            if open.group.board.is_none()
                && let Some(found) = find_run(board, self.setting.boards, self.due, self.texts)
                && (open.run.is_empty() || open.run.is_echo(self.setting.boards.get(self.due)))
            {
                open.group.board = Some(found as u32);
                self.due = found;
                self.texts = 0;
            }
            open.run.push(board);
        }
        if let Content::Claims { kind, moves } = entry.line.content {
            open.add_claim(kind, moves.into(), entry.line.wording);
        }
    }

    /// After failed answers, a goal that stands by itself is the whole run of a solved board.
    fn solved_board_for(&self, index: u32, board: &[u8]) -> Option<usize> {
        let GroupingContext { transcript, boards, .. } = self.setting;
        let due = boards.get(self.due).filter(|due| board == due.goal && !due.is_solved())?;
        let entry = &transcript.entries[index as usize];
        let is_named = |open: &OpenAnswer<'_>| open.group.board.is_some() || !open.run.is_empty();
        if entry.boards.len() > 1 || self.open.as_ref().is_some_and(is_named) {
            return None;
        }
        let next =
            transcript.entries[index as usize + 1..].iter().find(|next| next.is_meaningful());
        let goes_on = |next: &[u8]| next == due.start || are_one_move_apart(due.shape, board, next);
        if next.and_then(|next| transcript.boards_of(next).next()).is_some_and(goes_on) {
            return None;
        }
        (self.due + 1..=self.due + self.texts.min(MOST_PASSED_OVER))
            .find(|&later| boards.is_solved(later))
    }

    fn open_labelled(&mut self, index: u32, label: Label) {
        self.close();
        let mut open = OpenAnswer::at(index);
        open.group.has_label = true;
        if let Some(first) = self.setting.first_number {
            // A number below the first belongs to no board, as one beyond the last does.
            let place = label.number.checked_sub(first).unwrap_or(u32::MAX);
            open.group.board = Some(place);
            self.due = place as usize;
            self.texts = 0;
        }
        self.open = Some(open);
    }

    fn pass_over(&mut self, entry: &Entry) {
        let is_text = matches!(entry.line.content, Content::Text(_)) && !entry.is_part_of_grid;
        let recurs = is_text && self.setting.recurs(entry);
        self.texts += usize::from(is_text && !recurs);
        if let Some(open) = &mut self.open {
            open.has_gap |= entry.is_blank() || recurs;
            open.run.texts_since += usize::from(is_text && !recurs);
        }
    }

    fn close(&mut self) {
        let Some(mut open) = self.open.take() else { return };
        if open.steps > 0 {
            open.lengths.push(open.steps);
        }
        if let Some(subject) = self.setting.boards.get(self.due) {
            open.lengths.extend(open.run.moves_to_goal(subject));
        }
        if let [first, others @ ..] = &open.lengths[..]
            && !others.is_empty()
        {
            let agrees = others.iter().all(|length| length == first);
            *if agrees { &mut self.done.agreeing } else { &mut self.done.disagreeing } += 1;
        }
        self.done.groups.push(open.group);
        self.due = self.due.saturating_add(1);
    }

    fn board_begins_answer(&self, board: &[u8]) -> bool {
        let Some(open) = &self.open else { return false };
        let boards = self.setting.boards;
        if !open.run.is_empty() {
            let is_under_placed_label = open.group.has_label && open.group.board.is_some();
            let is_announced = open.lengths.first().is_some_and(|&moves| {
                boards.get(self.due).is_some_and(|subject| open.run.owes(board, moves, subject))
            });
            return !is_under_placed_label
                && !is_announced
                && open.run.ends_before(board, boards, self.due);
        }
        let found = find_run(board, boards, self.due, self.texts);
        match open.last_kind {
            None => false,
            // An answer that says there is no run can only be followed by its own echo.
            Some(ClaimKind::Unsolvable | ClaimKind::Failure) => {
                let is_start =
                    |index| boards.get(index).is_some_and(|subject| subject.start == board);
                !is_start(self.due)
                    || boards.is_solved(self.due)
                    || is_start(self.due.saturating_add(1))
            }
            Some(_) if open.lengths == [0] => {
                found.is_some_and(|found| found > self.due && !boards.is_solved(found))
            }
            Some(kind) => !self.reading.joins_lines && kind != ClaimKind::Step,
        }
    }

    fn claim_begins_answer(&self, line: &Line) -> bool {
        let (Some(open), Content::Claims { kind, moves }) = (&self.open, line.content) else {
            return false;
        };
        let subject = self.setting.boards.get(self.due);
        let has_run =
            !self.setting.only_echoes && !open.run.is_empty() && !open.run.is_echo(subject);
        let is_solved = subject.is_some_and(|subject| subject.is_solved());
        let is_statement = |kind| matches!(kind, ClaimKind::Unsolvable | ClaimKind::Failure);
        if kind == ClaimKind::Step && self.reading.steps != StepLines::Paths {
            // With boards between the moves, the move after the last belongs to the next run.
            let moves_of_run = subject.and_then(|subject| open.run.moves_to_goal(subject));
            if moves_of_run.is_some_and(|moves| open.steps >= moves) {
                return true;
            }
            if open.last_kind == Some(ClaimKind::Step) {
                return open.has_gap
                    && open.run.is_empty()
                    && self.reading.steps == StepLines::OnePathUpToGap;
            }
            if open.last_kind.is_none() {
                return false;
            }
        }
        let Some(last_kind) = open.last_kind else {
            // A solved board's label needs no claim, so the failure may be the next board's.
            let is_spare_failure = is_solved && kind == ClaimKind::Failure && line.wording == 0;
            return (is_spare_failure && open.group.has_label && open.group.board.is_some())
                || (has_run && (is_statement(kind) || !self.reading.joins_lines));
        };
        if open.wordings.contains(&line.wording) {
            return true;
        }
        if is_statement(kind) || is_statement(last_kind) {
            let is_empty_path = kind == ClaimKind::Path && moves == 0;
            let only_restates = (is_statement(kind) || is_empty_path)
                && open.lengths.iter().all(|&length| length == 0)
                && open.steps == 0
                && line.wording != 0
                && !open.wordings.contains(&0)
                && (is_statement(last_kind) || last_kind == ClaimKind::Path);
            return !(self.reading.joins_statements && only_restates);
        }
        // A solved board's empty path cannot be seen, so the next path is the next board's.
        let follows_solved = open.lengths == [0] && moves > 0 && is_solved;
        let is_path_of_count =
            last_kind == ClaimKind::Count && kind != ClaimKind::Count && open.wordings.len() == 1;
        let is_bare = |wording: &u32| matches!(*wording, Line::BARE_COUNT | Line::BARE_PATH);
        let stands_alone = !self.setting.pairs_bare_lines
            && !open.group.has_label
            && (self.reading.steps == StepLines::Paths
                || (kind != ClaimKind::Step && open.steps < 2))
            && is_bare(&line.wording)
            && open.wordings.iter().all(is_bare);
        !self.reading.joins_lines
            || follows_solved
            || stands_alone
            || (self.setting.is_strict && !is_path_of_count)
    }
}

impl OpenAnswer<'_> {
    fn at(index: u32) -> Self {
        OpenAnswer {
            group: Group { entries: index..index + 1, board: None, has_label: false },
            wordings: Vec::new(),
            last_kind: None,
            lengths: Vec::new(),
            steps: 0,
            has_gap: false,
            run: OpenRun::default(),
        }
    }

    fn add_claim(&mut self, kind: ClaimKind, moves: usize, wording: u32) {
        match kind {
            ClaimKind::Count | ClaimKind::Path => self.lengths.push(moves),
            ClaimKind::Step => self.steps += 1,
            ClaimKind::Unsolvable | ClaimKind::Failure => {}
        }
        if self.wordings.last() != Some(&wording) {
            self.wordings.push(wording);
        }
        // An empty path after a statement leaves the answer a statement.
        let restates =
            kind == ClaimKind::Path && moves == 0 && self.last_kind == Some(ClaimKind::Unsolvable);
        if !restates {
            self.last_kind = Some(kind);
        }
        self.has_gap = false;
        self.run.has_claim_since = true;
    }
}
