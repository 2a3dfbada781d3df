//! Chooses among the ways in which a transcript's lines can be answers.
//!
//! The reading that gives each board one answer wins. Between two that do, or two that do not, it
//! is the one whose joined lines agree with each other, then the nearest, then the plainest.

use std::collections::HashMap;

use super::board_list::Boards;
use super::grouping::{Group, Grouped, GroupingContext, Reading, StepLines, group};
use super::placing::{Placed, place};
use super::plan::{Assignment, Plan};
use super::stream::SeenSoFar;
use crate::syntax::grammar::{ClaimKind, Content, Label, LabelStyle, Line, Transcript};

/// What came before the transcript.
#[derive(Clone, Copy)]
pub struct Before {
    pub answers: u64,
    pub habits: SeenSoFar,
}

/// The fields are in the order of their weight, and the least wins.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    is_inexact: bool,
    lacks_agreement: bool,
    distance: usize,
    disagreeing: usize,
}

pub fn plan(transcript: &Transcript, boards: Boards<'_>, before: Before, is_strict: bool) -> Plan {
    let mut setting = GroupingContext {
        transcript,
        boards,
        is_strict,
        label_style: usual_label_style(transcript),
        first_number: None,
        pairs_bare_lines: pairs_bare_lines(transcript),
        only_echoes: only_echoes(transcript),
        wordings: wordings_of_other_text(transcript),
    };
    let has = |wanted: &[ClaimKind]| {
        transcript
            .entries
            .iter()
            .any(|entry| entry.line.claim_kind().is_some_and(|kind| wanted.contains(&kind)))
    };
    let has_counts = before.habits.has_counts || has(&[ClaimKind::Count]);
    let has_paths = before.habits.has_paths || has(&[ClaimKind::Path, ClaimKind::Step]);
    if before.answers == 0
        && boards.len() == 1
        && !is_strict
        && let Some(plan) = all_for_one_board(&setting)
    {
        return plan;
    }

    let mut best: Option<(Misfit, Plan)> = None;
    for reading in readings(transcript, is_strict) {
        setting.first_number = None;
        let mut grouped = group(&setting, reading);
        setting.first_number = first_number(&setting, &grouped.groups, reading, before);
        if setting.first_number.is_some() {
            grouped = group(&setting, reading);
        }
        // Where answers are counts, runs or labelled, an empty line is none of them.
        let has_empty_paths = (has_paths || !(has_counts || transcript.has_boards()))
            && setting.first_number.is_none();
        let Placed { mut plan, distance, is_exact } =
            place(&setting, &grouped.groups, has_empty_paths, before.answers > 0);
        let Grouped { groups, agreeing, disagreeing } = grouped;
        plan.counts_have_paths =
            has_counts && has_paths && 2 * (agreeing + disagreeing) >= groups.len();
        let misfit = Misfit {
            is_inexact: !is_exact,
            lacks_agreement: agreeing <= disagreeing,
            distance,
            disagreeing,
        };
        match &mut best {
            Some((least, _)) if *least < misfit => {}
            Some((least, chosen)) if *least == misfit => {
                chosen.tie_at =
                    chosen.tie_at.or(first_difference(&chosen.assignments, &plan.assignments));
            }
            _ => best = Some((misfit, plan)),
        }
    }
    best.expect("there is always a reading").1
}

/// The readings that could differ on this transcript, the plainest first.
fn readings(transcript: &Transcript, is_strict: bool) -> Vec<Reading> {
    let claims = || {
        transcript
            .entries
            .iter()
            .filter_map(|entry| Some((entry.line.claim_kind()?, entry.line.wording)))
    };
    let has_several_wordings = |of_kind: fn(ClaimKind) -> bool| {
        let mut wordings = claims().filter(|&(kind, _)| of_kind(kind)).map(|(_, wording)| wording);
        wordings.next().is_some_and(|first| wordings.any(|wording| wording != first))
    };
    let may_join_lines = transcript.has_boards()
        || has_several_wordings(|kind| !matches!(kind, ClaimKind::Unsolvable | ClaimKind::Failure));
    let may_join_steps = !is_strict && claims().any(|(kind, _)| kind == ClaimKind::Step);
    let may_join_statements = !is_strict
        && claims().any(|(kind, _)| kind == ClaimKind::Unsolvable)
        && has_several_wordings(|kind| !matches!(kind, ClaimKind::Count | ClaimKind::Step));
    let all_steps = [StepLines::Paths, StepLines::OnePath, StepLines::OnePathUpToGap];

    let mut readings = Vec::new();
    for &joins_statements in &[false, true][..=usize::from(may_join_statements)] {
        for &steps in if may_join_steps { &all_steps[..] } else { &all_steps[..1] } {
            for &joins_lines in &[false, true][..=usize::from(may_join_lines)] {
                readings.push(Reading { joins_lines, steps, joins_statements });
            }
        }
    }
    readings
}

/// In a file for one board, all claims are one answer, unless labels give some to other boards.
fn all_for_one_board(setting: &GroupingContext<'_>) -> Option<Plan> {
    let entries = &setting.transcript.entries;
    let labels =
        entries.iter().filter(|entry| setting.label_of(entry, StepLines::OnePath).is_some());
    let has_claims = entries.iter().any(|entry| entry.line.claim_kind().is_some());
    let has_several_labels = labels.count() > 1 && has_claims && !setting.transcript.has_boards();
    if has_several_labels || !(has_claims || setting.transcript.has_boards()) {
        return None;
    }
    let assignments = vec![Assignment { board: 0, entries: 0..entries.len() as u32 }];
    Some(Plan { assignments, ..Plan::default() })
}

/// The number that the first board's label would have, if the labels' numbers are places.
fn first_number(
    setting: &GroupingContext<'_>,
    groups: &[Group],
    reading: Reading,
    before: Before,
) -> Option<u32> {
    if before.habits.next_number.is_some() {
        return before.habits.next_number;
    }
    let label_of = |group: &Group| {
        setting.label_of(&setting.transcript.entries[group.entries.start as usize], reading.steps)
    };
    let labels: Vec<Label> = groups.iter().filter_map(label_of).collect();
    let boards = setting.boards.len();
    let before = u32::try_from(before.answers).ok()?;
    let first = if labels.iter().any(|label| label.number == before) && before == 0 {
        0
    } else {
        before + 1
    };
    let in_range = labels
        .iter()
        .filter(|label| {
            label.number.checked_sub(first).is_some_and(|place| (place as usize) < boards)
        })
        .count();

    let are_few = 2 * labels.len() < groups.len().min(boards);
    // A program that is run once for each board numbers every answer 1.
    let are_all_alike =
        labels.len() > 1 && labels.iter().all(|label| label.number == labels[0].number);
    // The number in a file's name may be anything, such as the board's depth.
    let are_names_in_order = labels.len() == boards
        && labels.iter().all(|label| label.style == LabelStyle::File)
        && (in_range < boards || labels.is_sorted_by_key(|label| label.number));
    let are_places =
        2 * in_range > labels.len() && !are_few && !are_all_alike && !are_names_in_order;
    if are_places { Some(first) } else { None }
}

fn usual_label_style(transcript: &Transcript) -> Option<LabelStyle> {
    let mut counts: Vec<(LabelStyle, usize)> = Vec::new();
    for entry in &transcript.entries {
        let Some(Label { style, .. }) = entry.line.label else { continue };
        // Numbers before steps and boards must not outvote the boards' own labels.
        if style == LabelStyle::Number
            && (entry.line.claim_kind() == Some(ClaimKind::Step) || !entry.boards.is_empty())
        {
            continue;
        }
        match counts.iter_mut().find(|(known, _)| *known == style) {
            Some((_, count)) => *count += 1,
            None => counts.push((style, 1)),
        }
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(style, _)| style)
}

/// Whether some bare count stands above a path of its length, or most stand beside a path.
fn pairs_bare_lines(transcript: &Transcript) -> bool {
    let (mut bare_lines, mut paired_lines) = (0, 0);
    let mut unpaired = None;
    for entry in &transcript.entries {
        let Content::Claims { kind, moves } = entry.line.content else { continue };
        if kind == ClaimKind::Unsolvable
            || !matches!(entry.line.wording, Line::BARE_COUNT | Line::BARE_PATH)
        {
            unpaired = None;
            continue;
        }
        bare_lines += 1;
        let is_count = kind == ClaimKind::Count;
        match unpaired.take() {
            Some((true, count)) if !is_count && count == moves => return true,
            Some((was_count, _)) if was_count != is_count => paired_lines += 2,
            _ => unpaired = Some((is_count, moves)),
        }
    }
    2 * paired_lines > bare_lines
}

/// It takes a few boards to tell.
fn only_echoes(transcript: &Transcript) -> bool {
    let (mut boards, mut since_claim) = (0, 0);
    for entry in &transcript.entries {
        boards += entry.boards.len();
        since_claim += entry.boards.len();
        if since_claim > 1 {
            return false;
        }
        if entry.line.claim_kind().is_some() {
            since_claim = 0;
        }
    }
    boards > 2 && since_claim == 0
}

fn wordings_of_other_text(transcript: &Transcript) -> HashMap<u32, u32> {
    let mut wordings = HashMap::new();
    for entry in &transcript.entries {
        if matches!(entry.line.content, Content::Text(_)) && entry.line.wording != 0 {
            *wordings.entry(entry.line.wording).or_default() += 1;
        }
    }
    wordings
}

/// The first entry that the two plans give to different boards.
fn first_difference(one: &[Assignment], other: &[Assignment]) -> Option<u32> {
    let joined = |assignments: &[Assignment]| -> Vec<(u32, u32)> {
        let by_board = assignments.chunk_by(|a, b| a.board == b.board);
        by_board.map(|same| (same[0].board, same[0].entries.start)).collect()
    };
    let differing = joined(one).into_iter().zip(joined(other)).find(|(one, other)| one != other)?;
    Some(differing.0.1.min(differing.1.1))
}
