//! The stretches of a row whose text and length may differ from the example's.

use crate::app::formula;
use crate::puzzle::kernels::{LANES, Lanes, window, within_quotes};

/// The length from which a free field goes to the general reader.
pub(super) const MAX_FREE: usize = 4096;
/// The most digits that always fit in a `u64`.
const MAX_DIGITS: usize = 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FreeField {
    /// What stands between the quotes of a JSON string that has no escapes.
    Text,
    /// A cell of a delimited file, with its quotes if it has any.
    Cell,
    /// A cell with padding around its quotes. Without quotes, the padding would be a part of it.
    QuotedCell,
    /// A JSON number with no exponent.
    Number,
    /// The number in a label such as `Case 2:`.
    Digits,
    /// The rest of a line.
    Comment,
}

/// How the output has a free text, compared with the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rewrite {
    None,
    AddQuotes,
    DropQuotes,
    /// The outer quotes go, and each doubled quote becomes JSON's `\"`.
    Escape,
}

/// What the input's and the output's formats ask of a free text.
#[derive(Clone, Copy)]
pub(super) struct TextRules {
    /// The byte that ends a text without quotes, besides quotes, backslashes and controls.
    pub end: u8,
    /// The byte for which a text is written in quotes, or `end` if there is none.
    pub output_delimiter: u8,
    pub writes_json: bool,
    /// True if a quoted cell without backslashes reads as in plain CSV.
    pub reads_quotes: bool,
    /// True if a quoted cell may span lines without the general reader having a look at it.
    pub takes_line_breaks: bool,
}

/// A free field in one row.
pub(super) struct FoundField {
    pub len: usize,
    pub rewrite: Rewrite,
    pub is_quoted: bool,
    pub spans_lines: bool,
}

impl FreeField {
    pub fn is_text(self) -> bool {
        matches!(self, FreeField::Text | FreeField::Cell | FreeField::QuotedCell)
    }
}

impl FoundField {
    #[inline(always)]
    fn as_it_is(len: usize) -> FoundField {
        FoundField { len, rewrite: Rewrite::None, is_quoted: false, spans_lines: false }
    }
}

/// Finds where free fields end.
pub(super) struct FreeScanner<L: Lanes> {
    lanes: L,
    end: L::V,
    output_delimiter: L::V,
    /// A mask with the top bits set if only ASCII may pass.
    non_ascii: L::V,
    rules: TextRules,
}

impl<L: Lanes> FreeScanner<L> {
    #[inline(always)]
    pub fn new(lanes: L, rules: TextRules) -> FreeScanner<L> {
        FreeScanner {
            lanes,
            end: lanes.splat(rules.end),
            output_delimiter: lanes.splat(rules.output_delimiter),
            non_ascii: lanes.splat(if rules.writes_json { 0x80 } else { 0 }),
            rules,
        }
    }

    /// The field at `start`, unless only the general reader can handle it. Unless `QUOTES`, that
    /// goes for any text that has quotes or needs them.
    #[inline(always)]
    pub fn find<const QUOTES: bool>(
        &self,
        kind: FreeField,
        bytes: &[u8],
        start: usize,
    ) -> Option<FoundField> {
        let rest = bytes.get(start..)?;
        let is_quoted = QUOTES && self.rules.reads_quotes && rest.first() == Some(&b'"');
        match kind {
            FreeField::Cell | FreeField::QuotedCell if is_quoted => self.quoted(rest),
            FreeField::Cell | FreeField::Text => self.unquoted::<QUOTES>(rest),
            FreeField::QuotedCell => None,
            FreeField::Number => Some(FoundField::as_it_is(number_len(rest)?)),
            FreeField::Digits | FreeField::Comment => {
                Some(FoundField::as_it_is(comment_or_label_len(kind, rest)?))
            }
        }
    }

    /// Marks the bytes that some format escapes, other than quotes.
    #[inline(always)]
    fn unusual(&self, v: L::V) -> L::V {
        let lanes = self.lanes;
        let control = lanes.eq(lanes.min(v, lanes.splat(b' ' - 1)), v);
        lanes.or(lanes.or(control, lanes.eq(v, lanes.splat(b'\\'))), lanes.and(v, self.non_ascii))
    }

    #[inline(always)]
    fn unquoted<const QUOTES: bool>(&self, text: &[u8]) -> Option<FoundField> {
        let lanes = self.lanes;
        let mut len = 0;
        let mut delimiters = 0;
        while len < MAX_FREE {
            let v = lanes.load(window(text, len)?);
            let needs_quotes = lanes.eq(v, self.output_delimiter);
            let ends = lanes.or(lanes.eq(v, lanes.splat(b'"')), lanes.eq(v, self.end));
            let ends = lanes.or(ends, self.unusual(v));
            let ends = lanes.bits(if QUOTES { ends } else { lanes.or(ends, needs_quotes) });
            if QUOTES {
                delimiters |= lanes.bits(needs_quotes) & bits_before(ends);
            }
            len += ends.trailing_zeros() as usize;
            if ends != 0 {
                let rewrite = if delimiters == 0 { Rewrite::None } else { Rewrite::AddQuotes };
                let found = FoundField { rewrite, ..FoundField::as_it_is(len) };
                return if starts_plainly(&text[..len]) { Some(found) } else { None };
            }
        }
        None
    }

    /// Returns the quoted cell that `text` starts with.
    #[inline(always)]
    fn quoted(&self, text: &[u8]) -> Option<FoundField> {
        let lanes = self.lanes;
        let mut len = 0;
        let mut inside = 0;
        let (mut doubled, mut delimiters, mut line_ends) = (0, 0, 0);
        while len < MAX_FREE {
            let v = lanes.load(window(text, len)?);
            let quotes = lanes.equal_bits(v, b'"');
            inside = within_quotes(quotes, inside);
            let past_the_close = !(inside | quotes);
            let cell = bits_before(past_the_close);
            let breaks = (lanes.equal_bits(v, b'\n') | lanes.equal_bits(v, b'\r')) & cell;
            let allowed = if self.rules.takes_line_breaks { breaks } else { 0 };
            if lanes.bits(self.unusual(v)) & cell & !allowed != 0 {
                return None;
            }
            // The second of a doubled quote opens the cell again.
            doubled |= quotes & inside & cell & !u32::from(len == 0);
            delimiters |= lanes.bits(lanes.eq(v, self.output_delimiter)) & cell;
            line_ends |= breaks;
            if past_the_close == 0 {
                len += LANES;
                continue;
            }
            len += past_the_close.trailing_zeros() as usize;
            let (keeps_quotes, with_quotes) = match self.rules.writes_json {
                true => (doubled != 0, Rewrite::Escape),
                false => (doubled | delimiters | line_ends != 0, Rewrite::None),
            };
            let rewrite =
                std::hint::select_unpredictable(keeps_quotes, with_quotes, Rewrite::DropQuotes);
            let found = FoundField { len, rewrite, is_quoted: true, spans_lines: line_ends != 0 };
            return if starts_plainly(&text[1..len - 1]) { Some(found) } else { None };
        }
        None
    }
}

/// The bits below the lowest that is set, which are all of them if none is.
#[inline(always)]
fn bits_before(bits: u32) -> u32 {
    bits.wrapping_sub(1) & !bits
}

/// True if text is neither a formula nor the mark before one.
#[inline(always)]
fn starts_plainly(text: &[u8]) -> bool {
    match text.first() {
        Some(b'0'..=b'<' | b'A'..=b'z') => true,
        _ => !is_formula_or_mark(text),
    }
}

#[inline(never)]
fn is_formula_or_mark(text: &[u8]) -> bool {
    formula::needs_mark(text) || formula::has_mark(text)
}

#[inline(always)]
fn digits_len(text: &[u8]) -> usize {
    text.iter().take(MAX_DIGITS).take_while(|byte| byte.is_ascii_digit()).count()
}

/// The length of the JSON number that `text` starts with.
#[inline(always)]
fn number_len(text: &[u8]) -> Option<usize> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let whole = digits_len(&text[sign..]);
    if whole == 0 || (whole > 1 && text[sign] == b'0') {
        return None;
    }
    let end = sign + whole;
    if text.get(end) != Some(&b'.') {
        return Some(end);
    }
    match digits_len(&text[end + 1..]) {
        0 => None,
        fraction => Some(end + 1 + fraction),
    }
}

/// The length of the comment, or the label's number, that `text` starts with.
#[inline(never)]
fn comment_or_label_len(kind: FreeField, text: &[u8]) -> Option<usize> {
    if kind == FreeField::Comment {
        return memchr::memchr2(b'\n', b'\r', &text[..text.len().min(MAX_FREE)]);
    }
    Some(digits_len(text)).filter(|&len| len > 0)
}
