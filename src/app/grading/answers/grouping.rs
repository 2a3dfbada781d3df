//! The one pass that says where each answer ends.
//!
//! Most lines plainly start an answer or go on with one. A few may do either, as a count and then a
//! path may be one answer or two. The number of boards settles all of those at once.

use std::collections::HashMap;
use std::ops::Range;

use super::boards::Boards;
use super::links::{Link, OpenClaims, SeenSoFar};
use super::names::NO_BOARD;
use super::runs::{Position, Run, RunFinder};
use crate::syntax::grammar::{ClaimKind, Content, Entry, LabelStyle, Line, TextKind, Transcript};

/// Some lines that are one answer, or the rest of the one before.
#[derive(Clone, Debug)]
pub struct Part {
    pub entries: Range<u32>,
    /// The board that its label or its first board names.
    pub board: Option<u32>,
    /// True if it has a label or only echoes its board, so that what follows may be about that board.
    pub is_heading: bool,
    may_continue: bool,
}

impl Part {
    pub fn at(entry: u32) -> Part {
        Part { entries: entry..entry + 1, board: None, is_heading: false, may_continue: false }
    }
}

/// A transcript, and what holds for all of it.
pub struct GroupingContext<'a> {
    pub transcript: &'a Transcript,
    pub boards: Boards<'a>,
    pub seen: SeenSoFar,
    pub is_strict: bool,
    /// True if there are about as many bare counts as bare paths, so that they may go in pairs.
    has_bare_pairs: bool,
    /// How often other text has each wording.
    wordings: HashMap<u32, u32>,
}

impl<'a> GroupingContext<'a> {
    pub fn new(
        transcript: &'a Transcript,
        boards: Boards<'a>,
        mut seen: SeenSoFar,
        is_strict: bool,
    ) -> Self {
        let mut wordings = HashMap::new();
        let mut lines = transcript.entries.iter().map(|entry| &entry.line).peekable();
        while let Some(line) = lines.next() {
            seen.learn(line, lines.peek().copied());
            if matches!(line.content, Content::Text(_)) {
                *wordings.entry(line.wording).or_default() += 1;
            }
        }
        let [counts, paths] = [Line::BARE_COUNT, Line::BARE_PATH].map(|wording| {
            let is_it = |line: &Line| {
                line.wording == wording && !matches!(line.content, Content::Claims { moves: 0, .. })
            };
            transcript.entries.iter().filter(|entry| is_it(&entry.line)).count()
        });
        let has_bare_pairs = 2 * counts.min(paths) >= counts.max(paths);
        GroupingContext { transcript, boards, seen, is_strict, has_bare_pairs, wordings }
    }

    pub fn recurs(&self, entry: &Entry) -> bool {
        self.wordings.get(&entry.line.wording).is_some_and(|&times| times > 1)
    }

    /// Returns the answers in the order of the file, and whether most counts have a path below them.
    pub fn group(&self, labels: &[(u32, Option<u32>)]) -> (Vec<Part>, bool) {
        let runs = RunFinder::new(self.transcript, self.boards);
        let mut pass = Pass {
            context: self,
            seen: self.seen,
            runs,
            parts: Vec::new(),
            open: None,
            due: 0,
            texts: 0,
            is_goal_named: false,
            agreeing: 0,
            disagreeing: 0,
        };
        let mut labels = labels.iter().peekable();
        for (index, entry) in (0..).zip(&self.transcript.entries) {
            pass.take(
                index,
                entry,
                labels.next_if(|(at, _)| *at == index).map(|&(_, board)| board),
            );
        }
        pass.close();
        let Pass { mut parts, agreeing, disagreeing, .. } = pass;

        if agreeing > disagreeing || self.fits_better_joined(&parts, disagreeing) {
            parts.dedup_by(|part, before| {
                before.entries.end =
                    if part.may_continue { part.entries.end } else { before.entries.end };
                part.may_continue
            });
        }
        // A board that nobody has asked about is a stray name, where most answers have a name.
        let named = parts.iter().filter(|part| part.board.is_some_and(|board| board != NO_BOARD));
        if 2 * named.count() < parts.len() {
            let is_stray_board =
                |part: &&mut Part| part.board == Some(NO_BOARD) && !part.is_heading;
            parts.iter_mut().filter(is_stray_board).for_each(|part| part.board = None);
        }
        let counts_have_paths = agreeing > disagreeing && self.has_bare_pairs;
        (parts, counts_have_paths)
    }

    /// True if the parts that may go on with an answer should, going by the number of boards.
    /// `disagreeing` of them state another length than that answer.
    fn fits_better_joined(&self, parts: &[Part], disagreeing: usize) -> bool {
        let (apart, boards, entries) = (parts.len(), self.boards.len(), &self.transcript.entries);
        let joined = parts.iter().filter(|part| !part.may_continue).count();
        let could_stand_in = |entry: &&Entry| match entry.line.content {
            Content::Text(kind) => kind == TextKind::Failure || !self.recurs(entry),
            _ => false,
        };
        let empty_lines = entries.iter().filter(|entry| entry.is_blank()).count();
        let stand_ins =
            entries.iter().filter(could_stand_in).count() + empty_lines.min(self.boards.solved());
        let fits_apart = (apart..=apart + stand_ins).contains(&boards);
        let mostly_agree = 2 * disagreeing <= apart - joined;
        !fits_apart && (mostly_agree || joined.abs_diff(boards) <= apart.abs_diff(boards))
    }
}

struct OpenAnswer<'a> {
    claims: OpenClaims,
    run: Option<Run<'a>>,
    has_label: bool,
    /// Its first part.
    part: usize,
}

struct Pass<'a> {
    context: &'a GroupingContext<'a>,
    seen: SeenSoFar,
    runs: Option<RunFinder<'a>>,
    parts: Vec<Part>,
    open: Option<OpenAnswer<'a>>,
    /// The board that the open answer, or else the next one, seems to be for.
    due: usize,
    /// The lines that may be failed answers since an answer last named its board.
    texts: usize,
    is_goal_named: bool,
    /// How many lines that may go on with an answer state its length, and how many another.
    agreeing: usize,
    disagreeing: usize,
}

impl<'a> Pass<'a> {
    /// Takes the next entry. `label` is there if it begins a board's answer.
    fn take(&mut self, index: u32, entry: &'a Entry, label: Option<Option<u32>>) {
        let line = &entry.line;
        self.is_goal_named |= line.names_goal;
        let first_board = self.context.transcript.boards_of(entry).next();
        let is_first_step =
            line.label.is_some_and(|label| label.style == LabelStyle::Number && label.number <= 1);
        let follows_steps =
            (self.open.as_ref()).is_some_and(|open| open.claims.steps > 0 && open.run.is_none());
        let link = match (first_board, line.claim_kind()) {
            _ if label.is_some() => Link::Starts,
            (None, None) => return self.pass_over(entry),
            (None, Some(_)) if is_first_step && follows_steps => Link::Starts,
            (None, Some(_)) => self.link_of_claim(line),
            (Some(board), _) if self.board_starts_answer(board, index, entry) => Link::Starts,
            (Some(_), None | Some(ClaimKind::Step)) => Link::Continues,
            (Some(_), Some(_)) => self.link_of_claim(line),
        };
        if link == Link::Starts || self.open.is_none() {
            self.close();
            self.open = Some(OpenAnswer {
                claims: OpenClaims::default(),
                run: None,
                has_label: label.is_some(),
                part: self.parts.len(),
            });
            self.parts.push(Part { is_heading: label.is_some(), ..Part::at(index) });
        } else if link == Link::MayContinue {
            self.parts.push(Part { may_continue: true, ..Part::at(index) });
        }
        self.parts.last_mut().expect("an answer is open").entries.end = index + 1;
        if let Some(Some(board)) = label {
            self.name(board);
        }
        for board in self.context.transcript.boards_of(entry) {
            self.add_board(board, index);
        }
        let open = self.open.as_mut().expect("an answer is open");
        open.claims.add(line);
        if let Some(run) = &mut open.run {
            run.is_closed |= entry.boards.len() > 1
                || line.claim_kind().is_some_and(|kind| kind != ClaimKind::Step);
        }
    }

    fn position(&self, index: u32) -> Position {
        Position { entry: index as usize, due: self.due, texts: self.texts }
    }

    fn name(&mut self, board: u32) {
        self.parts[self.open.as_ref().expect("an answer is open").part].board = Some(board);
        if board != NO_BOARD {
            self.runs.iter_mut().for_each(|runs| runs.take(board as usize, self.due));
            (self.due, self.texts) = (board as usize, 0);
        }
    }

    fn add_board(&mut self, board: &'a [u8], index: u32) {
        let at = self.position(index);
        let (Some(open), Some(runs)) = (&self.open, &mut self.runs) else { return };
        let (part, run) = (open.part, open.run);
        // An answer that shows boards is one, however many lines its claims take.
        let end = self.parts[self.parts.len() - 1].entries.end;
        self.parts.truncate(part + 1);
        self.parts[part].entries.end = end;
        if self.parts[part].board.is_none() && run.is_none_or(|run| !run.is_answer()) {
            let is_echo = runs.only_echoes && runs.boards_lead && !board.is_empty();
            match runs.owner(board, at) {
                Some(owner) => self.name(owner as u32),
                None if is_echo && !open.has_label => self.parts[part].board = Some(NO_BOARD),
                None => {}
            }
        }
        let is_named_goal = std::mem::take(&mut self.is_goal_named);
        let puzzle = self.context.boards.get(self.due).or(self.context.boards.get(0));
        self.open.as_mut().expect("an answer is open").run =
            puzzle.map(|puzzle| Run::with(run, board, puzzle, is_named_goal));
    }

    fn pass_over(&mut self, entry: &Entry) {
        let is_text = matches!(entry.line.content, Content::Text(_)) && !entry.is_in_grid;
        let recurs = is_text && self.context.recurs(entry);
        self.texts += usize::from(
            is_text && (!recurs || entry.line.content == Content::Text(TextKind::Failure)),
        );
        // Counts, labels and runs say where a path of steps ends. Only without those does a gap.
        if let Some(open) = self.open.as_mut().filter(|open| open.run.is_none() && !open.has_label)
        {
            let is_after_none = open.claims.last == Some(ClaimKind::Failure);
            open.claims.has_gap |=
                (entry.is_blank() || recurs) && (!self.seen.has_counts || is_after_none);
        }
    }

    fn close(&mut self) {
        let Some(OpenAnswer { claims, run, part, .. }) = self.open.take() else { return };
        let leads = run.is_some_and(|run| run.is_answer())
            && self.runs.as_ref().is_some_and(|runs| !runs.boards_lead);
        if claims.lines > usize::from(!leads) && claims.length.is_some() {
            self.seen.first_wording.get_or_insert(claims.wordings[0]);
        }
        let part = &mut self.parts[part];
        part.is_heading |= claims.last.is_none()
            && run.is_some_and(|run| run.moves == 0)
            && part.board != Some(NO_BOARD);
        self.due += usize::from(part.board != Some(NO_BOARD));
    }

    fn board_starts_answer(&mut self, board: &[u8], index: u32, entry: &Entry) -> bool {
        let (at, boards) = (self.position(index), self.context.boards);
        let (Some(open), Some(runs)) = (&self.open, &mut self.runs) else { return false };
        let starts = |place: usize| boards.get(place).is_some_and(|puzzle| puzzle.start == board);
        let is_goal = boards.get(at.due).is_some_and(|puzzle| puzzle.goal == board);
        match (open.run, open.claims.last) {
            _ if open.has_label && self.parts[open.part].board.is_some() => false,
            (Some(run), _) if run.is_closed && entry.boards.len() > 2 && run.is_answer() => true,
            (Some(run), last) => runs.ends_before(&run, last.is_some(), board, at),
            (None, None) => false,
            // An answer that says there is no run can only be followed by its own echo.
            (None, Some(ClaimKind::Unsolvable | ClaimKind::Failure)) => {
                let is_own = (starts(at.due) && !starts(at.due + 1)) || !runs.boards_lead;
                !is_own || is_goal || !runs.is_lone(board, at)
            }
            (None, Some(_)) => runs.boards_lead,
        }
    }

    fn link_of_claim(&mut self, line: &Line) -> Link {
        let (Some(open), Content::Claims { kind, moves }) = (&self.open, line.content) else {
            return Link::Starts;
        };
        let is_solved = [0, 1].map(|later| {
            let first = self.due + later;
            (first..=first + self.texts.min(1)).any(|board| self.context.boards.is_solved(board))
        });
        let OpenClaims { last, length, steps, .. } = open.claims;
        let only_echoes = self.runs.as_ref().is_some_and(|runs| runs.only_echoes);
        let run = open.run.filter(|run| run.is_answer() && !only_echoes);
        let starts = match kind {
            ClaimKind::Step if moves == 0 => run.is_some() || steps > 0,
            // With boards between the moves, the move after the last belongs to the next run.
            ClaimKind::Step => {
                !self.seen.has_openers
                    && run.is_some_and(|run| run.has_arrived && steps >= run.moves)
            }
            ClaimKind::Unsolvable => run.is_some(),
            // A solved board's label needs no claim, so the failure may be the next board's.
            ClaimKind::Failure => {
                run.is_some()
                    || (last.is_none()
                        && open.has_label
                        && is_solved[0]
                        && self.parts[open.part].entries.len() == 1
                        && line.label.is_none())
            }
            _ => {
                run.is_some()
                    && self.seen.first_wording == Some(line.wording)
                    && self.runs.as_ref().is_some_and(|runs| !runs.boards_lead)
            }
        };
        let is_held_together = open.has_label || open.run.is_some();
        let seen = SeenSoFar {
            has_close_paths: self.seen.has_close_paths && !is_held_together,
            ..self.seen
        };
        let link = if starts {
            Link::Starts
        } else {
            open.claims.link(line, &seen, self.context.is_strict, is_solved)
        };
        if link != Link::MayContinue {
            return link;
        }
        if length.is_some()
            && matches!(kind, ClaimKind::Count | ClaimKind::Path | ClaimKind::Step)
            && steps == 0
        {
            let agrees = length == Some(moves.into())
                || (kind == ClaimKind::Step && !self.seen.has_close_paths && length > Some(1));
            let is_bare = |wording: u32| matches!(wording, Line::BARE_COUNT | Line::BARE_PATH);
            let are_bare = kind != ClaimKind::Step
                && is_bare(line.wording)
                && is_bare(open.claims.wordings[0]);
            // In a file of mixed bare counts and paths, only a path of the count's length is its own.
            let is_mixed = are_bare && !is_held_together && !self.context.has_bare_pairs;
            if is_mixed && (!agrees || kind == ClaimKind::Count) {
                return Link::Starts;
            }
            self.agreeing += usize::from(agrees);
            self.disagreeing += usize::from(!agrees);
        }
        // A flag that there is a solution is no answer without the claim after it.
        let is_announced = last == Some(ClaimKind::Solvable) && length.is_none() && steps == 0;
        let is_held_together = is_held_together || is_announced;
        if is_held_together { Link::Continues } else { Link::MayContinue }
    }
}
