//! Tells from a file's start whether its answers are lines or a table.

use super::boards::{BoardsKnown, BoardsSummary};
use super::columns::{AnswerColumns, id_columns, is_answer_name, is_reply_name};
use super::messages::{AnswerFileError, AnswerNote};
use super::options::AnswerOptions;
use super::table::{AnswerTable, IdColumn, Identity};
use crate::app::io::looks_binary;
use crate::app::read::detect::{
    DELIMITERS, Sample, TableJudge, detect, detect_plain_table, select_columns,
};
use crate::app::read::records::{Cursor, Ending, Fields};
use crate::app::read::{Layout, RowReader};
use crate::puzzle::board::{Notation, Shape};
use crate::syntax::answer::Claim;
use crate::syntax::cells::is_rule;
use crate::syntax::grammar::{
    CellKind, ClaimKind, Content, Entry, Line, LineReader, Span, Transcript, are_one_move_apart,
};
use crate::syntax::text;

/// This many lines or rows decide the form.
const SAMPLED: usize = 64;
/// Tables are sought in at most this many lines.
const LINES_FOR_TABLES: u64 = 400;

/// The start of a file, read as lines.
pub struct FirstLines<'a> {
    sample: Cursor<'a>,
    pub transcript: Transcript,
    reader: LineReader<'a>,
    options: &'a AnswerOptions,
}

impl<'a> FirstLines<'a> {
    pub fn new(sample: Cursor<'a>, options: &'a AnswerOptions, shapes: &[Shape]) -> FirstLines<'a> {
        let mut reader = LineReader::new(&options.syntax, shapes.to_vec(), CellKind::Counts);
        let mut transcript = Transcript::default();
        let mut cursor = sample;
        while transcript.entries.len() < SAMPLED {
            let offset = cursor.at as u64;
            let Ok(Some(line)) = cursor.line() else { break };
            let span = Span { offset, len: line.len() as u32, line: cursor.line as u32 };
            transcript.push_line(span, line, &mut reader);
        }
        transcript.finish(&reader, &mut |_| true);
        FirstLines { sample, transcript, reader, options }
    }

    fn text_of(&self, entry: &Entry) -> &'a [u8] {
        &self.sample.bytes[entry.span.offset as usize..][..entry.span.len as usize]
    }

    fn filled(&self) -> impl Iterator<Item = &Entry> {
        self.transcript.entries.iter().filter(|entry| !entry.is_blank())
    }

    /// A few damaged lines among answers do not make a file binary.
    pub fn is_binary(&self) -> bool {
        let damaged = self.filled().filter(|entry| looks_binary(self.text_of(entry))).count();
        let filled = self.filled().count();
        let has_a_few = damaged < filled && (damaged == 1 || 4 * damaged <= filled);
        looks_binary(self.sample.bytes) && !has_a_few
    }

    /// Returns the length of a first line such as `moves`, which names a column and is no answer.
    pub fn header_len(&mut self) -> usize {
        let mut cursor = self.sample;
        while let Ok(Some(line)) = cursor.line()
            && let line @ [_, ..] = text::trim(line)
        {
            if line.starts_with(b"# ") {
                continue;
            }
            let is_name =
                line.iter().all(|byte| byte.is_ascii_alphabetic() || b" _\"".contains(byte))
                    && line.split(|&byte| byte == b' ').count() <= 2
                    && is_answer_name(line);
            let is_claim = self.reader.read(line).has_claim();
            return if is_name && !is_claim { cursor.at } else { 0 };
        }
        0
    }

    /// True if at least half the lines are answers or boards, and not rows such as `7,19` or `7,ulld`.
    fn read_as_answers(&mut self) -> bool {
        let texts: Vec<&[u8]> = self
            .filled()
            .filter(|entry| !entry.is_in_grid && entry.boards.is_empty())
            .map(|entry| self.text_of(entry))
            .collect();
        let mut plain = self.filled().count() - texts.len();
        for text in texts {
            let line = self.reader.read(text);
            let claims = &self.reader.claims;
            let has_stray_tiles = self.options.syntax.notation != Notation::Number
                && claims.paths().iter().any(|path| !path.tiles.is_empty());
            let has_stray_number = line.wording == Line::BARE_COUNT_AND_PATH
                && claims.claim()
                    != claims.paths().first().map(|path| Claim::Moves(path.len() as u64));
            let is_claim = line.has_claim();
            plain += usize::from(
                (is_claim || line.label.is_some()) && !has_stray_tiles && !has_stray_number,
            );
        }
        2 * plain >= self.filled().count()
    }

    /// True if the lines are rows that each name a board, and not the steps of runs.
    fn name_a_board_each(&self, shapes: &[Shape]) -> bool {
        let is_row =
            |entry: &&Entry| entry.boards.len() == 1 && entry.line.content != Content::Empty;
        let boards: Vec<&[u8]> = self
            .filled()
            .filter(is_row)
            .flat_map(|entry| self.transcript.boards_of(entry))
            .collect();
        let is_step = |pair: &&[&[u8]]| {
            shapes.iter().any(|&shape| are_one_move_apart(shape, pair[0], pair[1]))
        };
        2 * boards.len() > self.filled().count()
            && 2 * boards.windows(2).filter(is_step).count() < boards.len()
            && !self.filled().all(|entry| entry.line.has_claim() || entry.boards.is_empty())
    }

    /// Returns the file's table, if it is one, with a note on its columns.
    pub fn table(
        &mut self,
        outline: &BoardsSummary,
        notes: &mut Vec<AnswerNote>,
    ) -> Result<Option<AnswerTable>, AnswerFileError> {
        let options = self.options;
        let is_asked_for = options.key.is_some() || options.column.is_some();
        let are_answers =
            !is_asked_for && self.read_as_answers() && !self.name_a_board_each(&outline.shapes);
        let mut end = self.sample;
        while end.line < LINES_FOR_TABLES && matches!(end.line(), Ok(Some(_))) {}
        let is_cut = end.line == LINES_FOR_TABLES && !end.rest().is_empty();
        let sample = Sample {
            bytes: if is_cut { &self.sample.bytes[..end.at] } else { self.sample.bytes },
            ending: if is_cut { Ending::Open } else { self.sample.ending },
            options: &options.read,
        };
        let mut judge =
            HeaderJudge { reader: &mut self.reader, options, are_answers, boards: outline.boards };
        let plain = detect_plain_table(&sample, &mut judge);
        let is_named = plain
            .as_ref()
            .is_some_and(|layout| layout.has_header || layout.splitter.syntax.is_json());
        if !is_named && (are_answers || (options.extract.is_some() && !is_asked_for)) {
            return Ok(None);
        }
        let (layout, names_boards) = match (layout_with_boards(&sample), plain) {
            (Some(layout), _) => (layout, true),
            (None, Some(layout)) => (layout, false),
            (None, None) if options.key.is_some() && self.filled().next().is_some() => {
                return Err(AnswerFileError::KeyWithoutTable);
            }
            (None, None) => return Ok(None),
        };
        // Rows of several tiles each are paths, even if they are all as long.
        let may_be_tiles = layout.delimiter() == b' ' && layout.names.len() > 2;
        let is_surely_a_table = is_asked_for
            || (!are_answers && (layout.has_header || layout.splitter.syntax.is_json()));
        match open_table(layout, names_boards, &sample, options, outline, notes) {
            Ok(table) => Ok(Some(table)),
            Err(error @ AnswerFileError::SeveralColumns(_))
                if is_named || names_boards || !may_be_tiles =>
            {
                Err(error)
            }
            Err(error) if is_surely_a_table => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// True if a file's first lines show boards of any usual shape.
pub fn shows_boards(sample: Cursor<'_>, options: &AnswerOptions) -> bool {
    let mut shapes = [9, 16, 25].into_iter().filter_map(Shape::square).chain(options.read.size);
    shapes.any(|shape| FirstLines::new(sample, options, &[shape]).transcript.has_boards())
}

/// Returns a note on the other text in `head`, which ends with a table's header.
pub fn note_on_titles(head: &[u8]) -> Option<AnswerNote> {
    let is_text = |line: &[u8]| {
        !line.is_empty() && !line.starts_with(b"#") && !line.starts_with(b"sep=") && !is_rule(line)
    };
    let lines = (1..).zip(text::lines(head));
    let texts: Vec<u64> =
        lines.filter(|(_, line)| is_text(text::trim(line))).map(|(number, _)| number).collect();
    let (_header, titles) = texts.split_last()?;
    Some(AnswerNote::Skipped { lines: titles.len() as u64, first: *titles.first()? })
}

/// Returns the layout, if most rows name a board and there is a column beside it.
fn layout_with_boards(sample: &Sample<'_>) -> Option<Layout> {
    let layout = detect(sample).ok()?.layout;
    let mut cursor = body_of(&layout, sample);
    let mut reader = RowReader::new(&layout, sample.options);
    let (mut rows, mut boards) = (0, 0);
    while rows < SAMPLED
        && let Some(read) = reader.next(&mut cursor)
    {
        rows += 1;
        boards += usize::from(read.is_ok());
    }
    let has_other_columns = layout.names.len() > layout.board.columns.len();
    if 2 * boards > rows && has_other_columns { Some(layout) } else { None }
}

fn body_of<'a>(layout: &Layout, sample: &Sample<'a>) -> Cursor<'a> {
    Cursor { at: layout.body.offset as usize, ..Cursor::new(sample.bytes, sample.ending) }
}

fn open_table(
    layout: Layout,
    names_boards: bool,
    sample: &Sample<'_>,
    options: &AnswerOptions,
    outline: &BoardsSummary,
    notes: &mut Vec<AnswerNote>,
) -> Result<AnswerTable, AnswerFileError> {
    let names = &layout.names;
    let mut taken: Vec<usize> =
        if names_boards { layout.board_and_goal_columns().collect() } else { Vec::new() };
    let rows = layout.first_records(body_of(&layout, sample), SAMPLED);
    let ids = id_candidates(names, &rows, &outline.id_names, options.attempts);
    let shared_id = ids
        .first()
        .filter(|id| {
            names[id.column].eq_ignore_ascii_case(&outline.id_names[id.key])
                && !names[id.column].contains(&b'_')
        })
        .map(|id| id.key);
    let pairs_by_board = names_boards && outline.known != BoardsKnown::ByTheirAnswers;
    let mut identity = match (pairs_by_board, ids.is_empty()) {
        (true, _) => Identity::Board,
        (false, true) => Identity::Position,
        (false, false) => Identity::Id(ids),
    };
    if let Some(key) = &options.key {
        let columns = select_columns(&key.of_answers, Some(names), names.len())
            .map_err(AnswerFileError::KeyColumn)?;
        taken.extend(&columns);
        identity = Identity::Key(columns);
    }
    let columns = AnswerColumns::find(names, &rows, &taken, options)?;
    notes.extend(columns.note.clone());
    let mut table = AnswerTable::new(layout, names_boards, columns, identity, options);
    table.hands_on_boards = outline.known != BoardsKnown::Whole;
    table.shared_id = shared_id.filter(|_| matches!(table.identity, Identity::Id(_)));
    Ok(table)
}

/// Returns the columns that may hold the boards' ids. Those with the same name in both files come
/// first. A column such as `custom_id` may go with `id`, if its values differ from row to row or
/// `may_repeat`.
fn id_candidates(
    names: &[Vec<u8>],
    rows: &[Fields],
    ids_of_boards: &[Vec<u8>],
    may_repeat: bool,
) -> Vec<IdColumn> {
    let mut found = Vec::new();
    for (key, id) in ids_of_boards.iter().enumerate() {
        for column in id_columns(names) {
            let pair = [&names[column], id];
            let values: Vec<Vec<u8>> =
                rows.iter().map(|row| text::trim(row.get(column)).to_vec()).collect();
            let has_suffix = pair.iter().any(|name| name.contains(&b'_'));
            let is_same = pair[0].eq_ignore_ascii_case(id);
            let goes_with =
                is_same || (has_suffix && pair.iter().any(|name| name.eq_ignore_ascii_case(b"id")));
            if goes_with
                && (!has_suffix || may_repeat || values.windows(2).all(|pair| pair[0] != pair[1]))
            {
                found.push((has_suffix, IdColumn { column, key, values }));
            }
        }
    }
    found.sort_by_key(|&(has_suffix, _)| has_suffix);
    found.into_iter().map(|(_, id)| id).collect()
}

/// Tells table detection what a table of answers looks like.
struct HeaderJudge<'a, 'r> {
    reader: &'a mut LineReader<'r>,
    options: &'a AnswerOptions,
    /// True if the file reads well as lines of answers, so that only a header can make it a table.
    are_answers: bool,
    boards: Option<u64>,
}

impl HeaderJudge<'_, '_> {
    fn is_claim(&mut self, text: &[u8]) -> bool {
        self.reader.read(text::trim(text)).has_claim()
    }

    fn is_asked_for(&self, name: &[u8]) -> bool {
        let key = self.options.key.as_ref().map(|key| &key.of_answers);
        let is_it = |spec: &String| {
            let mut names = [spec.trim_matches('"')].into_iter().chain(spec.split('.').next());
            names.any(|asked| asked.as_bytes().eq_ignore_ascii_case(name))
        };
        text::unsigned(name).is_none() && self.options.column.iter().chain(key).any(is_it)
    }

    fn is_told(&self) -> bool {
        self.options.column.is_some() || self.options.key.is_some()
    }
}

impl TableJudge for HeaderJudge<'_, '_> {
    fn is_header(&mut self, row: &Fields, is_split_at_spaces: bool) -> bool {
        const LONGEST_NAME: usize = 4;
        let names = || row.iter().map(text::trim);
        if names().any(|name| self.is_asked_for(name)) {
            return true;
        }
        if row.len() == 1 {
            // `id;reply` is two names, in a table with another delimiter.
            let is_one_name =
                !row.get(0).iter().any(|byte| *byte == b' ' || DELIMITERS.contains(byte));
            return !is_split_at_spaces && is_one_name && is_reply_name(row.get(0));
        }
        let is_name = |name: &[u8]| {
            name.split(|&byte| byte == b' ').count() <= LONGEST_NAME && !name.contains(&b':')
        };
        let line = names().collect::<Vec<_>>().join(&b' ');
        // Spaces alone do not make a sentence a table.
        let is_sentence = is_split_at_spaces
            && (self.are_answers || self.is_claim(&line) || !names().all(is_name));
        let ends_in_number = |name: &[u8]| {
            name.rsplit(|&byte| byte == b' ').next().and_then(text::unsigned).is_some()
        };
        // `expected 7, got 11` is two claims.
        let is_sentence = is_sentence || (self.are_answers && names().all(ends_in_number));
        !is_sentence
            && names().any(|name| is_answer_name(name) && is_name(name) && !self.is_claim(name))
    }

    fn names_columns(&mut self, row: &Fields) -> bool {
        let has_digit = row.iter().flatten().any(u8::is_ascii_digit);
        let line = self.reader.read(text::trim(row.get(row.len() - 1)));
        let is_text = matches!(line.content, Content::Text(_))
            || (self.options.syntax.strict && line.claim_kind() == Some(ClaimKind::Failure));
        !has_digit && is_text && row.iter().flatten().any(|byte| !byte.is_ascii_punctuation())
    }

    fn accepts_rows(&mut self, rows: &[&Fields], is_split_at_spaces: bool) -> bool {
        if self.is_told() {
            return true;
        }
        // `time 3` is a statistic, and `T1 3` is an id with its answer.
        let has_id = |row: &&Fields| row.get(0).iter().any(u8::is_ascii_digit);
        let has_answer = |row: &&Fields| {
            let is_bare = |field: &[u8]| {
                let line = self.reader.read(text::trim(field));
                line.claim_kind() == Some(ClaimKind::Unsolvable)
                    || (line.claim_kind().is_some()
                        && (1..=Line::BARE_COUNT_AND_PATH).contains(&line.wording))
            };
            row.iter().any(is_bare)
        };
        let are_ids =
            !is_split_at_spaces || 2 * rows.iter().copied().filter(has_id).count() > rows.len();
        !self.are_answers
            && rows.len() > 1
            && are_ids
            && 2 * rows.iter().copied().filter(has_answer).count() > rows.len()
    }

    fn accepts_array(&mut self, elements: usize) -> bool {
        let is_one_list = self.are_answers || (self.boards == Some(1) && elements > 1);
        !is_one_list || (elements > 1 && self.boards == Some(elements as u64))
    }
}
