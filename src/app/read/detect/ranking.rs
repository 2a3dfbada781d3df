//! Picks the best of the ways to parse a sample.

use std::cmp::Reverse;

use super::notes::{Guess, LayoutNote};
use super::parse::CandidateParse;
use super::sample::{Sample, SampleRow};
use super::syntaxes::candidate_parses;
use crate::app::read::error::{LayoutError, RowError};
use crate::app::read::options::ReadOptions;
use crate::app::read::records::{JsonFraming, Syntax, SyntaxError};

/// Returns the best parse. Unless the user has named the blank, this also decides whether `#` is
/// the blank or starts a comment.
pub fn best_parse(
    sample: &Sample<'_>,
    notes: &mut Vec<LayoutNote>,
) -> Result<CandidateParse, RowError> {
    let best_if = |hash_is_blank| pick(candidate_parses(sample, hash_is_blank), sample.options);
    if let Some(blank) = &sample.options.blank {
        return best_if(blank == b"#");
    }
    let as_comment = best_if(false);
    if memchr::memchr(b'#', sample.bytes).is_none() {
        return as_comment;
    }
    let Ok(as_blank) = best_if(true) else { return as_comment };

    // Lines that start with `#` read well as comments too, so the other lines decide.
    let doubtful_score = match as_blank.best_columns() {
        Some(best) if as_blank.syntax().is_plain_lines() => best.score_of_hash_rows,
        _ => 0,
    };
    if let Ok(as_comment) = &as_comment {
        let explains_more = as_blank.score.saturating_sub(doubtful_score) > as_comment.score;
        let has_the_only_boards = as_comment.score == 0 && as_blank.boards() > 0;
        if explains_more || has_the_only_boards {
            return Ok(as_blank);
        }
    }
    if doubtful_score > 0 {
        notes.push(Guess::HashStartsComment.into());
    }
    as_comment
}

/// Returns the first parse of the highest rank, unless another of that rank finds other boards.
fn pick(parses: Vec<CandidateParse>, options: &ReadOptions) -> Result<CandidateParse, RowError> {
    let highest = parses.iter().map(|parse| Rank::of(parse, options)).max();
    let mut tied = parses.into_iter().filter(|parse| Some(Rank::of(parse, options)) == highest);
    let first = tied.next().expect("every kind of input has a candidate");
    if options.select.is_none() && tied.any(|other| find_different_boards(&first, &other)) {
        return Err(RowError::fatal(first.first_line(), LayoutError::AmbiguousSyntax));
    }
    Ok(first)
}

fn find_different_boards(one: &CandidateParse, other: &CandidateParse) -> bool {
    match (one.best_columns(), other.best_columns()) {
        (Some(one), Some(other)) => {
            one.boards > 0 && other.boards > 0 && one.digest != other.digest
        }
        _ => false,
    }
}

/// How good a parse is. The fields are compared in order, and the greater value wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// True if a table or an array breaks at its first row, which is why little else reads well.
    breaks_at_first_row: bool,
    /// True for a sound table, whose other cells may hold any text, even more boards than its own
    /// column has.
    is_sound_table_of_boards: bool,
    score: usize,
    /// False if records of several lines have bad ones among them, as a wrong cut leaves.
    is_cut_well: bool,
    count_line_fits: bool,
    evidence: Evidence,
    bad_rows: Reverse<usize>,
}

impl Rank {
    fn of(parse: &CandidateParse, options: &ReadOptions) -> Rank {
        let spans_lines = matches!(
            parse.syntax(),
            Syntax::Grid(_) | Syntax::Json { framing: JsonFraming::Stream, .. }
        );
        Rank {
            breaks_at_first_row: breaks_at_first_row(parse),
            is_sound_table_of_boards: parse.is_sound_table_of_boards(),
            score: parse.score,
            is_cut_well: !spans_lines || parse.bad_rows() == 0,
            count_line_fits: count_line_fits(parse, options),
            evidence: Evidence::of(parse),
            bad_rows: Reverse(parse.bad_rows()),
        }
    }
}

fn breaks_at_first_row(parse: &CandidateParse) -> bool {
    let Some(error) = parse.fatal_first_error() else { return false };
    match parse.syntax() {
        Syntax::Delimited { .. } => parse.has_header() && parse.width() > 1,
        Syntax::Json { .. } => error.cause == SyntaxError::JsonTooDeep,
        _ => false,
    }
}

fn count_line_fits(parse: &CandidateParse, options: &ReadOptions) -> bool {
    let Some(line) = parse.preamble.count else { return true };
    // Only a size line competes with a count line, and only grids have one.
    if !parse.syntax().is_grid() {
        return true;
    }
    let rows = parse.body().len() as u64;
    let counts_pairs = options.pairs && rows / 2 == line.count;
    let rest_may_follow = !parse.split.is_whole && rows < line.count;
    rows == line.count || counts_pairs || rest_may_follow
}

/// What speaks for a parse besides its boards, from the weakest reason to the strongest.
///
/// Parses that explain a header, quotes or line breaks come out on top. Below them, the simpler
/// syntax wins. Parses that share a variant are tied.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Grids or JSON values, of which some are not boards.
    UnexplainedRecords,
    /// A field for each word, which any text can be split into.
    SplitsIntoWords,
    /// Some words beside a board that is kept in one piece.
    KeepsBoardBetweenWords,
    /// Fields whose bounds take a special rule: a table with unquoted lists, or words that make two
    /// equally good boards.
    FieldsBySpecialRule,
    /// Fields whose bounds are plainly marked: a table, or a stream of JSON values without a fault.
    MarkedFields,
    /// Nothing needs splitting: lines, or grids that each have one line.
    OneBoardOnEachLine,
    /// Something that plain lines would ignore: a header above numbered lines, the quotes of a
    /// table's only column, or the line breaks inside grids.
    ExplainsMoreThanLines,
    /// A header names the words, and the board is not all of them.
    HeaderAboveWords,
    /// A header names the columns of a table with unquoted lists.
    HeaderAboveTableWithLists,
    /// A header names the columns of a plain table.
    HeaderAboveTable,
    /// JSON lines or a JSON array, which little else could be mistaken for.
    FramedJson,
}

impl Evidence {
    fn of(parse: &CandidateParse) -> Evidence {
        match *parse.syntax() {
            Syntax::Lines => Evidence::OneBoardOnEachLine,
            Syntax::Words => Evidence::of_words(parse),
            Syntax::Numbered { .. } if parse.has_header() && parse.best_columns().is_some() => {
                Evidence::ExplainsMoreThanLines
            }
            Syntax::Numbered { .. } => Evidence::KeepsBoardBetweenWords,
            Syntax::Delimited { lists, .. } => Evidence::of_table(parse, lists),
            Syntax::Grid(_) => Evidence::of_grids(parse),
            Syntax::Json { framing, .. } => Evidence::of_json(parse, framing),
        }
    }

    fn of_words(parse: &CandidateParse) -> Evidence {
        match &parse.columns[..] {
            [best, ..] if parse.has_header() && best.columns.len() < parse.width() => {
                Evidence::HeaderAboveWords
            }
            [best, second, ..] if best.score == second.score => Evidence::FieldsBySpecialRule,
            _ => Evidence::SplitsIntoWords,
        }
    }

    fn of_table(parse: &CandidateParse, lists: bool) -> Evidence {
        let is_quoted = |row: &SampleRow| row.fields.origin(0) != Some(row.record.start);
        let width = parse.width();
        if width > 1 && parse.has_header() {
            if lists { Evidence::HeaderAboveTableWithLists } else { Evidence::HeaderAboveTable }
        } else if width == 1 && parse.body().iter().any(is_quoted) {
            Evidence::ExplainsMoreThanLines
        } else if lists {
            Evidence::FieldsBySpecialRule
        } else {
            Evidence::MarkedFields
        }
    }

    fn of_grids(parse: &CandidateParse) -> Evidence {
        if parse.score == 0 || parse.bad_rows() > 0 {
            Evidence::UnexplainedRecords
        } else if parse.multi_line_rows() > 0 {
            Evidence::ExplainsMoreThanLines
        } else {
            Evidence::OneBoardOnEachLine
        }
    }

    fn of_json(parse: &CandidateParse, framing: JsonFraming) -> Evidence {
        match framing {
            JsonFraming::Lines => Evidence::FramedJson,
            JsonFraming::Array if parse.score > 0 || parse.split.rows.is_empty() => {
                Evidence::FramedJson
            }
            _ if parse.bad_rows() == 0 => Evidence::MarkedFields,
            _ => Evidence::UnexplainedRecords,
        }
    }
}
