//! Gives each group its board.
//!
//! A group that names its board, by a label or by its run, goes there. The groups after it follow
//! in order, with stand-ins where there are too few to reach the next board that is named.

use super::grouping::{Group, GroupingContext};
use super::plan::{Assignment, Plan};
use super::stand_ins;
use super::stand_ins::{BlankLineStyle, Stretch};

pub struct Placed {
    pub plan: Plan,
    /// How many answers too many or too few the groups are, before any stand-ins.
    pub distance: usize,
    /// Each board has one answer, and every stand-in is a convincing one.
    pub is_exact: bool,
}

pub fn place(
    setting: &GroupingContext<'_>,
    groups: &[Group],
    has_empty_paths: bool,
    follows_answers: bool,
) -> Placed {
    let boards = setting.boards.len();
    let end = setting.transcript.entries.len() as u32;
    let manner = BlankLineStyle {
        has_empty_paths,
        spacing: spacing(setting, groups),
        first_answer: if follows_answers {
            Some(0)
        } else {
            groups.first().map(|group| group.entries.end)
        },
        after_last_answer: groups.last().map_or(0, |group| group.entries.end),
    };
    let mut named: Vec<usize> =
        groups.iter().filter_map(|group| Some(group.board? as usize)).collect();
    named.sort_unstable();
    // The boards from `first` up to the next one that some group names.
    let room_from = |first: usize, is_named: bool| {
        let next =
            named.partition_point(|&board| board < first.saturating_add(usize::from(is_named)));
        first.min(boards)..named.get(next).map_or(boards, |&next| next.min(boards))
    };

    let mut placed =
        Placed { plan: Plan { has_empty_paths, ..Plan::default() }, distance: 0, is_exact: true };
    let leading = groups.iter().take_while(|group| group.board.is_none()).count();
    let start_of = |group: usize| groups.get(group).map_or(end, |group| group.entries.start);
    let stretch = Stretch {
        groups: &groups[..leading],
        entries: 0..start_of(leading),
        boards: room_from(0, false),
    };
    placed.add(setting, manner, &stretch);
    let mut from = leading;
    for run in groups[leading..].chunk_by(|_, next| next.board.is_none()) {
        let first = run[0].board.expect("each chunk starts with a group that names its board");
        let entries = start_of(from)..start_of(from + run.len());
        placed.add(
            setting,
            manner,
            &Stretch { groups: run, entries, boards: room_from(first as usize, true) },
        );
        from += run.len();
    }
    placed.plan.sort();
    placed
}

impl Placed {
    fn add(
        &mut self,
        setting: &GroupingContext<'_>,
        manner: BlankLineStyle,
        stretch: &Stretch<'_>,
    ) {
        let stand_ins = stand_ins::pick(setting, manner, stretch);
        self.distance += stretch.boards.len().abs_diff(stretch.groups.len());
        self.is_exact &= stand_ins.are_convincing
            && stretch.groups.len() + stand_ins.entries.len() == stretch.boards.len();
        self.plan.tie_at = self.plan.tie_at.or(stand_ins.tie_at);

        let groups = stretch.groups.iter().map(|group| group.entries.clone());
        let mut answers: Vec<_> =
            groups.chain(stand_ins.entries.iter().map(|&entry| entry..entry + 1)).collect();
        answers.sort_by_key(|entries| entries.start);
        self.plan.stand_ins.extend(stand_ins.entries);
        // What follows a label or comes before another named board is still about the last board.
        let is_enclosed = !stretch.boards.is_empty()
            && stretch.groups.first().is_some_and(|first| {
                first.board.is_some()
                    && (first.has_label || stretch.boards.end < setting.boards.len())
            });
        for (board, entries) in (stretch.boards.start..).zip(answers) {
            if board < stretch.boards.end || is_enclosed {
                let board = board.min(stretch.boards.end - 1) as u32;
                self.plan.assignments.push(Assignment { board, entries });
            } else {
                self.plan.surplus.push(entries);
            }
        }
    }
}

/// The number of empty lines that every two answers have between them, if there are several such.
fn spacing(setting: &GroupingContext<'_>, groups: &[Group]) -> usize {
    let blanks_between = |pair: &[Group]| {
        let between = &setting.transcript.entries
            [pair[0].entries.end as usize..pair[1].entries.start as usize];
        between.iter().filter(|entry| entry.is_blank()).count()
    };
    if groups.len() < 3 { 0 } else { groups.windows(2).map(blanks_between).min().unwrap_or(0) }
}
