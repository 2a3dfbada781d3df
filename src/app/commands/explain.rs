//! `--explain` for boards: how an input is read, and the flags that pin that reading.

use super::inputs::{Inputs, input_ranges};
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::io::Output;
use crate::app::read::records::{GridRule, JsonFraming, Quotes, Syntax};
use crate::app::read::{BoardColumns, GoalOption, Input, Layout, ReadOptions, RowReader};
use crate::app::write::{Picture, side_by_side};
use crate::puzzle::board::{Board, CellOrder, Goal, Shape};
use crate::syntax::cells::BlankKind;
use crate::syntax::text::{self, counted};

const BOARDS_DRAWN: usize = 3;
const WIDTH: usize = 80;

/// Prints the explanation of each input.
pub fn run(inputs: &Inputs, options: &ReadOptions) -> Result<(), Diagnostic> {
    let mut output = Output::create(None)?;
    for (index, range) in input_ranges(inputs, None, options)?.into_iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        let input = range.open(options)?;
        output.write((gap.to_owned() + &Reading::of(&input, options).text()).as_bytes())?;
    }
    output.finish()
}

/// Returns the goal of an input's first board in words, if it has a board.
pub fn describe_goal(input: &Input, options: &ReadOptions) -> Option<String> {
    if input.layout.has_goals() {
        return Some("each row's own".to_owned());
    }
    let goal = options.goal_for(input.first_board(options)?.board.shape()).ok()?;
    let common = match name_of(&goal) {
        Some(name) => format!("{goal} (--goal {name})"),
        None => goal.to_string(),
    };
    let has_own = !input.layout.occasional_goals.is_empty();
    Some(if has_own { format!("a row's own, or else {common}") } else { common })
}

fn name_of(goal: &Board) -> Option<&'static str> {
    let is_it = |named: &Goal| named.board(goal.shape()).as_ref() == Ok(goal);
    Goal::NAMED.into_iter().find(|(_, named)| is_it(named)).map(|(name, _)| name)
}

/// An input, and what its first rows are.
struct Reading<'a> {
    input: &'a Input,
    layout: &'a Layout,
    options: &'a ReadOptions,
    pictures: Vec<Picture>,
    shapes: Vec<Shape>,
    blanks: Vec<char>,
    first_error: Option<String>,
}

impl<'a> Reading<'a> {
    fn of(input: &'a Input, options: &'a ReadOptions) -> Reading<'a> {
        let (layout, (pictures, shapes, blanks, first_error)) = (&input.layout, Default::default());
        let mut reading = Reading { input, layout, options, pictures, shapes, blanks, first_error };
        let mut reader = RowReader::new(layout, options);
        let mut cursor = input.first_rows();
        while let Some(read) = reader.next(&mut cursor) {
            let row = &reader.row;
            let title = format!("line {}", input.sheet_rows.row_of(layout.body.line + row.line));
            if let Err(error) = read {
                reading.first_error.get_or_insert(format!("{title}: {}", error.cause.message()));
                continue;
            }
            if reading.pictures.len() < BOARDS_DRAWN {
                reading.pictures.push(Picture { board: row.board.clone(), title, moved: 0 });
            }
            add_once(&mut reading.shapes, row.board.shape());
            add_once(&mut reading.blanks, row.blank.unwrap_or(b'0').into());
        }
        reading
    }

    fn text(&self) -> String {
        let Reading { input, layout, options, .. } = *self;
        let names: Vec<String> = layout.names.iter().map(|name| text::excerpt(name)).collect();
        let goal = match &layout.goal {
            Some(columns) => Some(format!("each row's own, in {}", self.describe_columns(columns))),
            None if layout.pairs => Some("the board after each start".to_owned()),
            None => describe_goal(input, options),
        };
        let blank = match layout.board.spelling.blank {
            BlankKind::HighestNumber => "the highest number".to_owned(),
            _ => listed(&self.blanks),
        };
        let mut facts = vec![
            ("file", input.name().to_owned()),
            ("layout", self.describe_layout()),
            ("header", if layout.has_header { names.join(", ") } else { "none".to_owned() }),
            ("columns", format!("boards in {}", self.describe_columns(&layout.board))),
            ("blank", blank),
            ("shape", listed(&self.shapes)),
            ("goal", goal.unwrap_or_else(|| "none".to_owned())),
            ("skipped", self.describe_skipped()),
        ];
        facts.extend(
            layout.count.map(|line| ("count", format!("{}, on line {}", line.count, line.line))),
        );
        facts.extend(input.notes.iter().map(|note| ("note", note.guess.message())));
        facts.extend(self.first_error.clone().map(|error| ("error", error)));

        let mut text: String =
            facts.iter().map(|(name, fact)| format!("{name:<9}{fact}\n")).collect();
        text.push('\n');
        for alike in self.pictures.chunk_by(|one, next| one.board.shape() == next.board.shape()) {
            text += &side_by_side(alike, WIDTH, false);
        }
        text + &format!("{:<9}{}\n", "flags", self.flags().join(" "))
    }

    fn describe_layout(&self) -> String {
        match self.layout.splitter.syntax {
            _ if self.options.extract.is_some() => "the matches of --extract",
            _ if self.layout.is_whole_json => "one JSON value with all the rows inside",
            Syntax::Lines => "a board on each line",
            Syntax::Words | Syntax::Numbered { .. } => "columns split by white space",
            Syntax::Delimited { delimiter, .. } => {
                return format!("a table, split at {}", text::excerpt(&[delimiter]));
            }
            Syntax::Grid(GridRule::Labelled) => "labelled starts and goals",
            Syntax::Grid(GridRule::Sized) => "grids, each below its size",
            Syntax::Grid(_) => "grids",
            Syntax::Json { framing: JsonFraming::Lines, .. } => "JSON Lines",
            Syntax::Json { .. } => "JSON",
        }
        .to_owned()
    }

    fn describe_columns(&self, columns: &BoardColumns) -> String {
        match columns.columns[..] {
            [_] if self.layout.names.len() == 1 && !self.has_names() => {
                "the whole record".to_owned()
            }
            [_] if self.has_names() => {
                format!("column {}", text::excerpt(self.name_of(columns).as_bytes()))
            }
            [_] => format!("column {}", numbers_of(&columns.columns)),
            _ => format!("columns {}", numbers_of(&columns.columns)),
        }
    }

    fn describe_skipped(&self) -> String {
        let above = self.layout.body.line - 1;
        let taken = u64::from(self.layout.has_header) + u64::from(self.layout.count.is_some());
        match above.saturating_sub(taken) {
            _ if self.options.extract.is_some() => "all other text".to_owned(),
            lines if lines == 0 || self.layout.splitter.syntax.is_json() => {
                "only empty lines and comments".to_owned()
            }
            lines => {
                format!("{} above the boards, and empty lines and comments", counted(lines, "line"))
            }
        }
    }

    fn has_names(&self) -> bool {
        self.layout.has_header
            || matches!(&self.layout.splitter.syntax, Syntax::Json { keys, .. } if !keys.is_empty())
    }

    /// Returns the name of a board's one column, with the path to it if it is nested.
    fn name_of(&self, columns: &BoardColumns) -> String {
        let name = String::from_utf8_lossy(&self.layout.names[columns.columns[0]]).into_owned();
        [&[name][..], &columns.path].concat().join(".")
    }

    /// Returns the flags under which nothing about this reading is left to detection.
    fn flags(&self) -> Vec<String> {
        let Reading { layout, options, .. } = *self;
        let mut flags = match &options.extract {
            Some(pattern) => vec![flag("extract", pattern.as_str())],
            None => self.layout_flags(),
        };
        flags.extend(options.encoding.map(|encoding| flag("encoding", encoding.name())));
        flags.extend(options.sheet.as_ref().map(|sheet| flag("sheet", sheet)));
        flags.extend(options.pairs.then(|| "--pairs".to_owned()));
        flags.extend((layout.order == CellOrder::Columns).then(|| flag("order", "columns")));
        let blank = match (&options.blank, layout.board.spelling.blank, &self.shapes[..]) {
            (Some(given), ..) => Some(String::from_utf8_lossy(given).into_owned()),
            (None, BlankKind::Letter(letter), _) => Some(char::from(letter).to_string()),
            (None, BlankKind::HighestNumber, [only]) => Some(only.cells().to_string()),
            _ => layout.splitter.hash_is_blank.then(|| "#".to_owned()),
        };
        flags.extend(blank.map(|blank| flag("blank", &blank)));
        if let [only] = self.shapes[..] {
            flags.push(flag("size", &only.to_string()));
        }
        let goal = match &options.goal {
            _ if layout.has_goals() || !layout.occasional_goals.is_empty() => None,
            None => Some("last".to_owned()),
            Some(GoalOption::Shaped(Goal::Board(goal))) => Some(goal.to_string()),
            Some(GoalOption::Shaped(goal)) => Goal::NAMED
                .into_iter()
                .find(|(_, named)| named == goal)
                .map(|(name, _)| name.to_owned()),
            Some(GoalOption::Flat(cells)) => {
                Some(cells.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
            }
        };
        flags.extend(goal.map(|goal| flag("goal", &goal)));
        flags
    }

    fn layout_flags(&self) -> Vec<String> {
        let Reading { layout, options, .. } = *self;
        let headers = if layout.has_header { "--headers" } else { "--no-headers" }.to_owned();
        let mut flags = match layout.splitter.syntax {
            _ if layout.is_whole_json => {
                let select = options.select.as_ref().map(|select| flag("select", select));
                return [flag("from", "json")].into_iter().chain(select).collect();
            }
            Syntax::Lines | Syntax::Numbered { .. } => return vec![flag("from", "lines")],
            Syntax::Grid(_) => return vec![flag("from", "grid")],
            Syntax::Json { framing: JsonFraming::Lines, .. } => vec![flag("from", "jsonl")],
            Syntax::Json { .. } => vec![flag("from", "json")],
            Syntax::Words => vec![flag("delimiter", " "), headers],
            // No flag asks for a table of quoted words.
            Syntax::Delimited { delimiter: b' ', .. } => vec![headers],
            Syntax::Delimited { delimiter, .. } => {
                vec![flag("delimiter", &delimiter.escape_ascii().to_string()), headers]
            }
        };
        match layout.splitter.quotes {
            Quotes::Doubled => {}
            Quotes::Ordinary => flags.push("--no-quoting".to_owned()),
            Quotes::Escaped(escape) => flags.push(flag("escape", &char::from(escape).to_string())),
        }
        let spec = |columns: &BoardColumns| match columns.columns[..] {
            [_] if layout.splitter.syntax.is_json()
                && self.has_names()
                && text::unsigned(self.name_of(columns).as_bytes()).is_none() =>
            {
                self.name_of(columns)
            }
            _ => numbers_of(&columns.columns),
        };
        if self.has_names() || layout.names.len() > 1 {
            flags.push(flag("select", &spec(&layout.board)));
        }
        flags.extend(layout.goal.as_ref().map(|goal| flag("goal-column", &spec(goal))));
        flags
    }
}

fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

fn listed(items: &[impl ToString]) -> String {
    let listed = items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if items.is_empty() { "none".to_owned() } else { listed }
}

/// Returns columns as a selection has them, counted from 1: `2`, `2-10` or `3,1,2`.
fn numbers_of(columns: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    columns.chunk_by(|one, next| one + 1 == *next).map(range).collect::<Vec<_>>().join(",")
}

/// Returns a flag with its value, as a shell takes it.
fn flag(name: &str, value: &str) -> String {
    if value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b",-._".contains(&byte)) {
        return format!("--{name} {value}");
    }
    format!("--{name} '{}'", text::escaped(value).replace('\'', r"'\''"))
}
