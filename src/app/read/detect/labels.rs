//! Finds boards that are labelled as start and goal.

use super::notes::{Guess, LayoutNote};
use super::parse::CandidateParse;
use super::preamble::Preamble;
use super::sample::{MAX_RECORDS, Sample, SplitSample};
use crate::app::read::options::InputKind;
use crate::app::read::records::{Cursor, GridRule, Label, Role, Syntax, next_line};
use crate::syntax::cells::{Cells, WordCount, is_rule};
use crate::syntax::text;

/// Returns the parse of a sample whose first two boards are a labelled pair.
pub fn labelled_pairs(sample: &Sample<'_>, hash_is_blank: bool) -> Option<CandidateParse> {
    let options = sample.options;
    let names_columns = options.select.is_some() || options.goal_column.is_some();
    let may_be_text = matches!(options.kind, InputKind::Auto | InputKind::Lines | InputKind::Grid);
    if options.goal.is_some() || names_columns || !may_be_text || options.delimiter.is_some() {
        return None;
    }
    let mut preamble = Preamble::default();
    let mut start = Cursor::new(sample.bytes, sample.ending);
    while Label::of({ start }.line().ok()??).is_none() {
        let line = next_line(&mut start, hash_is_blank).ok()??;
        let words = WordCount::of(line.text);
        if let Some(count) = text::unsigned(line.text).filter(|_| preamble.count.is_none()) {
            preamble.set_count(line.number, count, options);
        } else if let Some(size) =
            GridRule::size_line(line.text).filter(|_| preamble.size.is_none())
        {
            preamble.size = Some(size);
        } else if words.cells > words.prose || line.text.starts_with(b"{") {
            return None;
        } else if !line.text.is_empty() && !is_rule(line.text) {
            preamble.note_title(line.number, line.text);
        }
    }

    let splitter = sample.splitter(Syntax::Grid(GridRule::Labelled), hash_is_blank);
    let split = SplitSample::new(splitter, start, MAX_RECORDS);
    let [first, second, ..] = &split.rows[..] else { return None };
    let is_pair = second.record.role.is_some() && first.record.role != second.record.role;
    let mut cells = Cells::new(options.blank.as_deref());
    let mut resembles_board = |text: &[u8]| {
        cells.read(text);
        cells.score(options.size).points > 0
    };
    if !is_pair || !resembles_board(first.fields.get(0)) || !resembles_board(second.fields.get(0)) {
        return None;
    }
    // A lone number above one pair is more often its size than a count, and either way says nothing new.
    if split.is_whole && split.rows.len() == 2 {
        preamble.count = None;
    }
    Some(CandidateParse { preamble, ..CandidateParse::new(split, options) })
}

/// Returns a note on the first line that is labelled as the goal, in a file that has no pairs.
pub fn unused_goal_label(sample: &Sample<'_>) -> Option<LayoutNote> {
    let mut cursor = Cursor::new(sample.bytes, sample.ending);
    loop {
        let number = cursor.line + 1;
        let line = cursor.line().ok()??;
        let is_goal = Label::of(line).is_some_and(|label| label.role == Role::Goal);
        if is_goal && text::has_word(line, &["goal"]) {
            return Some(LayoutNote { line: Some(number), guess: Guess::GoalLabelUnused });
        }
    }
}
