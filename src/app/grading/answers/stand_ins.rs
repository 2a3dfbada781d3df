//! Picks the lines that stand in for answers where a file has too few: a line of other text for a
//! failed answer, and an empty line for a path of no moves.

use std::ops::Range;

use super::grouping::{Group, GroupingContext};
use crate::syntax::grammar::{ClaimKind, Content, Entry, TextKind};

/// Why a line may be an answer, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    /// It is one of the empty lines that part all answers.
    Spacing,
    /// Its words recur through the file.
    Recurring,
    Comment,
    EmptyAtAnEnd,
    AsideAtAnEnd,
    ProseAtAnEnd,
    EmptyBetweenCounts,
    AsideBetween,
    EmptyBetweenPaths,
    ProseBetween,
    Garbage,
    /// It is empty, and a solved board is due.
    EmptyForSolved,
}

/// From this on, a line is taken for an answer even if that leaves other boards without one.
const CONVINCING: Suspicion = Suspicion::EmptyBetweenPaths;

#[derive(Clone, Copy)]
struct Suspect {
    entry: u32,
    suspicion: Suspicion,
    /// No other line stands between it and an answer.
    touches_answer: bool,
    /// All answers come before it, so taking it moves none of them.
    is_after_all: bool,
}

/// The groups between two that name their boards, and the boards that lie between those.
pub struct Stretch<'a> {
    pub groups: &'a [Group],
    pub entries: Range<u32>,
    pub boards: Range<usize>,
}

/// What the whole file is like.
#[derive(Clone, Copy)]
pub struct BlankLineStyle {
    /// An empty line can be a path, since the file is not one of counts alone.
    pub has_empty_paths: bool,
    /// The empty lines that stand between every two answers.
    pub spacing: usize,
    /// Where the first answer ends, if there is one. That is 0 if answers came before the transcript.
    pub first_answer: Option<u32>,
    pub after_last_answer: u32,
}

#[derive(Default)]
pub struct StandIns {
    /// They are in the order of the file.
    pub entries: Vec<u32>,
    /// Each is a convincing one.
    pub are_convincing: bool,
    /// Another line was as likely as one that was taken, and would have moved an answer.
    pub tie_at: Option<u32>,
}

pub fn pick(
    setting: &GroupingContext<'_>,
    manner: BlankLineStyle,
    stretch: &Stretch<'_>,
) -> StandIns {
    let wanted = stretch.boards.len().saturating_sub(stretch.groups.len());
    if wanted == 0 {
        return StandIns { are_convincing: true, ..StandIns::default() };
    }
    let mut suspects = suspects(setting, manner, stretch, wanted);
    suspects.sort_by_key(|suspect| std::cmp::Reverse((suspect.suspicion, suspect.touches_answer)));
    let count =
        |suspicion| suspects.iter().filter(|suspect| suspect.suspicion == suspicion).count();
    let (spacing, recurring) = (count(Suspicion::Spacing), count(Suspicion::Recurring));
    let ordinary = suspects.len() - spacing - recurring;

    let mut tie_at = None;
    if wanted <= ordinary {
        if let Some(&[last, next]) = suspects.get(wanted - 1..=wanted)
            && (last.suspicion, last.touches_answer) == (next.suspicion, next.touches_answer)
            && stretch
                .groups
                .iter()
                .any(|group| (last.entry..next.entry).contains(&group.entries.start))
        {
            tie_at = Some(last.entry);
        }
        suspects.truncate(wanted);
    } else if wanted == ordinary + recurring {
        // What is all over the file is taken for answers only if all of it is needed.
        suspects.retain(|suspect| suspect.suspicion != Suspicion::Spacing);
    } else if wanted == ordinary + spacing {
        suspects.retain(|suspect| suspect.suspicion != Suspicion::Recurring);
    } else if wanted != suspects.len() {
        let is_harmless = |suspect: &Suspect| {
            let is_text = matches!(
                suspect.suspicion,
                Suspicion::Recurring | Suspicion::AsideAtAnEnd | Suspicion::ProseAtAnEnd
            );
            suspect.is_after_all && is_text && stretch.groups.is_empty()
        };
        suspects.retain(|suspect| suspect.suspicion >= CONVINCING || is_harmless(suspect));
        suspects.truncate(wanted);
    }
    let are_convincing =
        suspects.iter().all(|suspect| suspect.suspicion >= Suspicion::AsideBetween);
    let mut entries: Vec<u32> = suspects.iter().map(|suspect| suspect.entry).collect();
    entries.sort_unstable();
    StandIns { entries, are_convincing, tie_at }
}

/// The lines outside the groups that could be answers.
fn suspects(
    setting: &GroupingContext<'_>,
    manner: BlankLineStyle,
    stretch: &Stretch<'_>,
    wanted: usize,
) -> Vec<Suspect> {
    let mut finder = SuspectFinder {
        setting,
        manner,
        wanted,
        due: stretch.boards.start,
        failures: 0,
        found: Vec::new(),
    };
    let mut from = stretch.entries.start;
    for group in stretch.groups {
        finder.search_gap(from..group.entries.start);
        finder.due += 1;
        from = group.entries.end;
    }
    finder.search_gap(from..stretch.entries.end);
    finder.found
}

struct SuspectFinder<'a> {
    setting: &'a GroupingContext<'a>,
    manner: BlankLineStyle,
    wanted: usize,
    /// The board that is due, if no line of text so far is a failed answer.
    due: usize,
    /// The lines of text so far that may be failed answers.
    failures: usize,
    found: Vec<Suspect>,
}

impl SuspectFinder<'_> {
    fn search_gap(&mut self, gap: Range<u32>) {
        let follows_answer = self.manner.first_answer.is_some_and(|first| gap.start >= first);
        let is_after_all = gap.start >= self.manner.after_last_answer;
        let is_between = follows_answer && !is_after_all;
        // Each answer, an empty one too, is followed by the file's spacing.
        let mut spacing_due = if follows_answer { self.manner.spacing } else { 0 };
        for index in gap.clone() {
            let entry = &self.setting.transcript.entries[index as usize];
            let suspicion = match entry.line.content {
                _ if entry.is_part_of_grid => continue,
                Content::Text(kind) => {
                    let Some(suspicion) = self.suspect_text(entry, kind, is_between) else {
                        continue;
                    };
                    if suspicion >= Suspicion::ProseBetween {
                        spacing_due = self.manner.spacing;
                    }
                    suspicion
                }
                Content::Empty if spacing_due > 0 && is_after_all => {
                    spacing_due -= 1;
                    if self.is_solved_board_due() { Suspicion::EmptyAtAnEnd } else { continue }
                }
                Content::Empty if spacing_due > 0 => {
                    spacing_due -= 1;
                    Suspicion::Spacing
                }
                Content::Empty if entry.is_blank() => {
                    spacing_due = self.manner.spacing;
                    if self.manner.has_empty_paths && self.follows_count_of_zero(index) {
                        Suspicion::EmptyAtAnEnd
                    } else {
                        self.suspect_empty(is_between)
                    }
                }
                _ => continue,
            };
            let touches_answer =
                (index == gap.start && follows_answer) || (index + 1 == gap.end && !is_after_all);
            self.found.push(Suspect { entry: index, suspicion, touches_answer, is_after_all });
        }
    }

    fn suspect_text(
        &mut self,
        entry: &Entry,
        kind: TextKind,
        is_between: bool,
    ) -> Option<Suspicion> {
        if kind != TextKind::Comment && entry.line.wording != 0 && self.setting.recurs(entry) {
            // Statistics and headings are never failed answers, but the same complaint may recur.
            return if kind == TextKind::Aside { None } else { Some(Suspicion::Recurring) };
        }
        self.failures += usize::from(kind != TextKind::Comment);
        Some(match (kind, is_between) {
            (TextKind::Garbage, _) => Suspicion::Garbage,
            (TextKind::Prose, true) => Suspicion::ProseBetween,
            (TextKind::Prose, false) => Suspicion::ProseAtAnEnd,
            (TextKind::Aside, true) => Suspicion::AsideBetween,
            (TextKind::Aside, false) => Suspicion::AsideAtAnEnd,
            (TextKind::Comment, _) => Suspicion::Comment,
        })
    }

    fn suspect_empty(&mut self, is_between: bool) -> Suspicion {
        match (self.manner.has_empty_paths, is_between) {
            (true, _) if self.is_solved_board_due() => {
                self.due += 1;
                Suspicion::EmptyForSolved
            }
            (true, true) => Suspicion::EmptyBetweenPaths,
            (false, true) => Suspicion::EmptyBetweenCounts,
            (_, false) => Suspicion::EmptyAtAnEnd,
        }
    }

    /// The empty line after `0` is more likely that count's path than another board's.
    fn follows_count_of_zero(&self, index: u32) -> bool {
        let before = self.setting.transcript.entries[..index as usize].last();
        let zero = Content::Claims { kind: ClaimKind::Count, moves: 0 };
        before.is_some_and(|entry| entry.line.content == zero)
    }

    fn is_solved_board_due(&self) -> bool {
        const MOST_SHIFTS_TRIED: usize = 8;
        let most_shift = self.failures.min(self.wanted - 1).min(MOST_SHIFTS_TRIED);
        (0..=most_shift).any(|shift| self.setting.boards.is_solved(self.due + shift))
    }
}
