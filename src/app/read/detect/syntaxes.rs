//! Parses a sample by each syntax, and each meaning of quotes, that is worth trying.

use super::columns::find_candidates;
use super::parse::CandidateParse;
use super::preamble::Preamble;
use super::sample::{
    MAX_RECORDS, Sample, SampleRow, SplitSample, below_comments, json_start,
    opens_array_of_objects, opens_object, take_sep_line, usual_len,
};
use crate::app::read::error::RowError;
use crate::app::read::options::{HeaderChoice, InputKind};
use crate::app::read::records::{
    Cursor, Fields, GridRule, JsonFraming, Label, Quotes, Splitter, Syntax, SyntaxError, next_line,
    value_len,
};
use crate::puzzle::board::{MAX_CELLS, MAX_SIDE, Shape};
use crate::syntax::cells::{Cells, WordCount, has_error_value, is_rule};
use crate::syntax::text;

/// The delimiters that are tried when none is given, the likeliest first.
pub const DELIMITERS: [u8; 4] = *b",\t;|";

/// A numbered line has at most this many words on one side of its board.
const MAX_WORDS_ON_SHORT_SIDE: usize = 4;
/// A numbered line has fewer than this many words on both sides of its board together.
const WORDS_BESIDE_BOARD_LIMIT: usize = 40;
/// Numbered lines are scored only if a board shows in this many rows below the preamble.
const PROBED_NUMBERED_ROWS: usize = 8;
/// The most rows to probe for numbered lines, with the preamble.
const MAX_PROBED_ROWS: usize = 24;
/// A rule for grids is scored only if a board shows in this many of its records.
const PROBED_GRIDS: usize = 3;
/// The cell counts at which grids are cut when no size is given: those of 3x3 and 4x4.
const USUAL_GRID_CELLS: [usize; 2] = [9, 16];
/// A line with fewer cells than this may be one row of a grid, even if it reads as a board.
const MIN_CONVINCING_CELLS: usize = 5;
/// The same limit below a lone number, which may be a grid's size and not a count.
const MIN_CONVINCING_CELLS_BELOW_COUNT: usize = 9;

/// Returns at least one parse. Among parses of equal rank, the earlier is the likelier.
pub fn candidate_parses(sample: &Sample<'_>, hash_is_blank: bool) -> Vec<CandidateParse> {
    if let Some(labelled) = labelled_pairs(sample, hash_is_blank) {
        return vec![labelled];
    }
    let mut search = SyntaxSearch { sample, hash_is_blank, parses: Vec::new() };
    search.try_all();
    search.parses
}

struct SyntaxSearch<'a> {
    sample: &'a Sample<'a>,
    hash_is_blank: bool,
    parses: Vec<CandidateParse>,
}

impl<'a> SyntaxSearch<'a> {
    fn try_all(&mut self) {
        let options = self.sample.options;
        let content = below_comments(self.start()).rest().trim_ascii_start();
        let mut start = self.start();
        let declared_delimiter = take_sep_line(&mut start);
        match (options.kind, options.delimiter.or(declared_delimiter)) {
            (InputKind::Jsonl, _) => self.try_json(JsonFraming::Lines),
            (InputKind::Json, _) => self.try_json_array_and_stream(),
            (InputKind::Grid, _) => self.try_grids(),
            (InputKind::Lines, _) => {
                self.try_syntax(Syntax::Lines, start);
                if !self.is_explained() {
                    self.try_words();
                }
            }
            (_, Some(b' ')) => self.try_syntax(Syntax::Words, start),
            (_, Some(delimiter)) => self.try_tables(&[delimiter], start),
            (InputKind::Csv, None) => self.try_tables(&DELIMITERS, start),
            (InputKind::Auto, None) if opens_object(content) => {
                // The lines of a pretty-printed object would each be blamed for not being closed.
                let is_pretty = value_len(content).is_ok_and(|len| content[..len].contains(&b'\n'));
                if !is_pretty {
                    self.try_json(JsonFraming::Lines);
                }
                self.try_json(JsonFraming::Stream);
            }
            (InputKind::Auto, None) if opens_array_of_objects(content) => {
                self.try_json(JsonFraming::Array);
            }
            (InputKind::Auto, None) => self.try_until_explained(content, start),
        }
    }

    /// Tries the syntaxes from the simplest on, and leaves out those that could do no better.
    /// `content` is the sample below its opening comments.
    fn try_until_explained(&mut self, content: &[u8], start: Cursor<'a>) {
        let options = self.sample.options;
        let lines = self.parse(Syntax::Lines, start);
        let has_preamble = lines.preamble.body > 0;
        let has_quotes = lines.body().iter().any(|row| row.fields.get(0).starts_with(b"\""));
        let user_expects_columns = options.select.is_some()
            || options.goal_column.is_some()
            || options.headers == HeaderChoice::Present;
        self.parses.push(lines);

        let opens_list = matches!(content, [b'[' | b'(', ..]);
        if content.starts_with(b"[[") || (opens_list && !self.is_explained()) {
            self.try_json_array_and_stream();
        }
        if !self.is_explained() || has_preamble || has_quotes || user_expects_columns {
            self.try_tables(&DELIMITERS, start);
            if !has_quotes {
                // One bare column is a line file, with its own rule for comments.
                self.parses.retain(|parse| !parse.syntax().is_delimited() || parse.width() > 1);
            }
        }
        if content.starts_with(b"\"") {
            // R's `write.table` quotes its text and puts one space between fields.
            let table =
                self.parse_table(Syntax::Delimited { delimiter: b' ', lists: false }, start);
            if table.has_header() && table.width() > 1 && table.split.is_even_from(0) {
                self.parses.push(table);
            }
        }
        if !self.is_explained() || user_expects_columns {
            self.try_words();
        }
        if !self.is_explained() {
            self.try_grids();
        }
    }

    fn is_explained(&self) -> bool {
        self.parses.iter().any(explains_every_row)
    }

    fn start(&self) -> Cursor<'a> {
        Cursor::new(self.sample.bytes, self.sample.ending)
    }

    fn split(&self, syntax: Syntax, start: Cursor<'a>, max_rows: usize) -> SplitSample {
        SplitSample::new(self.sample.splitter(syntax, self.hash_is_blank), start, max_rows)
    }

    fn parse(&self, syntax: Syntax, start: Cursor<'a>) -> CandidateParse {
        CandidateParse::of(
            self.sample.splitter(syntax, self.hash_is_blank),
            start,
            self.sample.options,
        )
    }

    fn parse_table(&self, syntax: Syntax, start: Cursor<'a>) -> CandidateParse {
        parse_table(self.sample, self.sample.splitter(syntax, self.hash_is_blank), start)
    }

    /// True if a syntax finds anything in the first few rows, which is cheap to learn.
    fn is_promising(&self, syntax: Syntax, start: Cursor<'a>, rows: usize) -> bool {
        !find_candidates(&self.split(syntax, start, rows), self.sample.options).is_empty()
    }

    fn try_syntax(&mut self, syntax: Syntax, start: Cursor<'a>) {
        self.parses.push(self.parse(syntax, start));
    }

    /// Tries the first delimiter, and each other one that occurs in the sample.
    fn try_tables(&mut self, delimiters: &[u8], start: Cursor<'a>) {
        let has = |byte: u8| memchr::memchr(byte, start.rest()).is_some();
        for (index, &delimiter) in delimiters.iter().enumerate() {
            if index == 0 || has(delimiter) {
                self.parses
                    .push(self.parse_table(Syntax::Delimited { delimiter, lists: false }, start));
                if has(b'[') || has(b'(') {
                    self.parses.push(
                        self.parse_table(Syntax::Delimited { delimiter, lists: true }, start),
                    );
                }
            }
        }
    }

    /// Tries a field for each word, and then each way to have some words before and after a board.
    fn try_words(&mut self) {
        let start = self.start();
        let words = self.parse(Syntax::Words, start);
        let fewest_words = words.body().iter().map(|row| row.fields.len()).min().unwrap_or(0);
        let usual_words = usual_len(&words.split.rows, Fields::len);
        let probed_rows = (words.preamble.body + PROBED_NUMBERED_ROWS).min(MAX_PROBED_ROWS);
        self.parses.push(words);
        if fewest_words > MAX_CELLS + MAX_WORDS_ON_SHORT_SIDE {
            return;
        }
        let limit = usual_words.max(fewest_words).min(WORDS_BESIDE_BOARD_LIMIT);
        for lead in 0..limit {
            for trail in 0..limit - lead {
                let syntax = Syntax::Numbered { lead, trail };
                let is_plausible = lead + trail > 0 && lead.min(trail) <= MAX_WORDS_ON_SHORT_SIDE;
                if is_plausible && self.is_promising(syntax.clone(), start, probed_rows) {
                    self.try_syntax(syntax, start);
                }
            }
        }
    }

    fn try_json_array_and_stream(&mut self) {
        self.try_json(JsonFraming::Array);
        self.try_json(JsonFraming::Stream);
    }

    fn try_json(&mut self, framing: JsonFraming) {
        let Some(start) = json_start(self.start(), framing) else { return };
        // A first pass gathers the objects' keys, in the order in which they appear.
        let objects = self.split(Syntax::Json { framing, keys: Vec::new() }, start, MAX_RECORDS);
        let keys = Fields::keys_of(objects.rows.into_iter().map(|row| row.fields));
        self.try_syntax(Syntax::Json { framing, keys }, start);
    }

    /// Passes over any titles, and tries grids both with and without the first line below them,
    /// which may be a count or a size.
    fn try_grids(&mut self) {
        let mut preamble = Preamble::default();
        let mut start = self.start();
        let mut below_line = start;
        let line = loop {
            let Ok(Some(line)) = next_line(&mut below_line, self.hash_is_blank) else {
                self.try_syntax(Syntax::Grid(GridRule::Blocks), start);
                return;
            };
            // pandas names a lone column 0, which is neither a count nor a size.
            let is_header =
                line.text == b"0" && self.sample.options.headers == HeaderChoice::Present;
            if could_start_grid(line.text) && !is_header {
                break line;
            }
            if !line.text.is_empty() {
                preamble.note_title(line.number, line.text);
            }
            start = below_line;
        };
        self.try_grid_rules(start, &preamble);
        if let Some(count) = text::unsigned(line.text) {
            preamble.set_count(line.number, count, self.sample.options);
            self.try_grid_rules(below_line, &preamble);
        } else if let Some(size) = GridRule::size_line(line.text) {
            preamble.size = Some(self.as_drawn(size, below_line));
            self.try_sized_grids(below_line, &preamble);
        } else if let Some((size, count)) = GridRule::size_and_count_line(line.text) {
            let size = self.as_drawn(size, below_line);
            preamble.set_size_and_count(line.number, size, count);
            if self.is_promising(
                Syntax::Grid(GridRule::Height(size.rows())),
                below_line,
                PROBED_GRIDS,
            ) {
                self.try_sized_grids(below_line, &preamble);
            }
        }
    }

    /// Returns a stated size as the grid below it has it.
    fn as_drawn(&self, size: Shape, mut below: Cursor<'a>) -> Shape {
        let mut lines = std::iter::from_fn(|| next_line(&mut below, self.hash_is_blank).ok()?);
        lines
            .find(|line| !line.text.is_empty())
            .map_or(size, |row| GridRule::as_drawn(size, row.text))
    }

    fn try_sized_grids(&mut self, start: Cursor<'a>, preamble: &Preamble) {
        if let Some(size) = preamble.size {
            self.try_grid_rule(GridRule::Height(size.rows()), start, preamble);
        }
    }

    fn try_grid_rules(&mut self, start: Cursor<'a>, preamble: &Preamble) {
        let has_two_blocks = self.split(Syntax::Grid(GridRule::Blocks), start, 2).rows.len() == 2;
        let heights = (2..=MAX_SIDE).map(GridRule::Height);
        let mut rules = vec![GridRule::Sized];
        if has_two_blocks {
            rules.push(GridRule::Blocks);
            rules.extend(heights);
        } else {
            // Where nothing separates the grids at hand, the next ones may follow directly.
            rules.extend(heights);
            rules.push(GridRule::Blocks);
        }
        rules.push(GridRule::Square);
        match self.sample.options.size {
            Some(size) => rules.push(GridRule::Cells(size.cells())),
            None => rules.extend(USUAL_GRID_CELLS.map(GridRule::Cells)),
        }
        for rule in rules {
            if rule == GridRule::Blocks
                || self.is_promising(Syntax::Grid(rule), start, PROBED_GRIDS)
            {
                self.try_grid_rule(rule, start, preamble);
            }
        }
    }

    fn try_grid_rule(&mut self, rule: GridRule, start: Cursor<'a>, preamble: &Preamble) {
        let mut parse = self.parse(Syntax::Grid(rule), start);
        let mostly_spans_lines = 2 * parse.multi_line_rows() >= parse.split.rows.len();
        let may_have_one_line_grids = match rule {
            GridRule::Sized => true,
            // A line file with one broken line is not a file of grids.
            GridRule::Blocks => {
                parse.bad_rows() == 0 || self.sample.options.kind == InputKind::Grid
            }
            _ => false,
        };
        if mostly_spans_lines || may_have_one_line_grids {
            parse.preamble = preamble.clone();
            self.parses.push(parse);
        }
    }
}

/// True if every row has a board of a known shape, too large to be one row of a grid.
fn explains_every_row(parse: &CandidateParse) -> bool {
    let Some(best) = parse.best_columns() else { return false };
    let min_cells = match parse.preamble.count {
        Some(_) => MIN_CONVINCING_CELLS_BELOW_COUNT,
        None => MIN_CONVINCING_CELLS,
    };
    let has_only_boards = parse.score > 0 && parse.bad_rows() == 0;
    has_only_boards && best.boards_needing_size == 0 && best.cells >= min_cells
}

/// True if a line could be a count, a size or a grid's first row, and so is not a title.
fn could_start_grid(line: &[u8]) -> bool {
    let words = WordCount::of(line);
    let has_no_prose = words.prose == 0 && !line.is_empty() && !is_rule(line);
    words.cells > words.prose || has_no_prose || has_error_value(line)
}

/// Parses a table, with `\` as the escape if only that gives every row its fields.
fn parse_table(sample: &Sample<'_>, splitter: Splitter, start: Cursor<'_>) -> CandidateParse {
    let is_even = |parse: &CandidateParse| {
        parse.split.is_even_from(parse.preamble.header.unwrap_or(parse.preamble.body))
    };
    let usual = CandidateParse::of(splitter, start, sample.options);
    if let Some(unquoted) = parse_without_stray_quotes(sample, &usual, start) {
        return unquoted;
    }
    let may_be_escaped =
        sample.options.quotes.is_none() && memchr::memmem::find(start.rest(), b"\\\"").is_some();
    if !may_be_escaped || (usual.has_header() && is_even(&usual)) {
        return usual;
    }
    let splitter = Splitter { quotes: Quotes::Escaped(b'\\'), ..usual.split.splitter.clone() };
    let escaped = CandidateParse::of(splitter, start, sample.options);
    // A header that the usual reading is too wide for passes for a title.
    let explains_more = !is_even(&usual) || escaped.has_header();
    if is_even(&escaped) && explains_more { escaped } else { usual }
}

/// If quotes join lines that are each a sound row, returns those rows with a question for the
/// user. The joined rows would score too little for the question ever to be asked.
fn parse_without_stray_quotes(
    sample: &Sample<'_>,
    usual: &CandidateParse,
    start: Cursor<'_>,
) -> Option<CandidateParse> {
    let lines_in = |row: &SampleRow| row.end.lines_before - row.start.lines_before;
    let joined = usual.body().iter().find(|row| lines_in(row) > 1)?;
    if sample.options.quotes.is_some() {
        return None;
    }
    let splitter = Splitter { quotes: Quotes::Ordinary, ..usual.split.splitter.clone() };
    let mut unquoted = CandidateParse::of(splitter, start, sample.options);
    let is_sound = unquoted.bad_rows() == 0 && unquoted.split.is_even_from(unquoted.preamble.body);
    if !is_sound || unquoted.width() < 2 || unquoted.boards() <= usual.body().len() {
        return None;
    }
    let cause = SyntaxError::QuoteJoinsRows(lines_in(joined));
    unquoted.preamble.ambiguity = Some(RowError::fatal(joined.record.line, cause));
    Some(unquoted)
}

/// Returns the parse of a sample whose first two boards are a labelled pair.
fn labelled_pairs(sample: &Sample<'_>, hash_is_blank: bool) -> Option<CandidateParse> {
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
