//! Text as a field of CSV or TSV, which no spreadsheet will run as a formula.

use crate::app::formula;

/// The `csv` crate decides what needs quotes and escapes it. Its stateless core serves here,
/// because every worker appends rows to a buffer of its own.
#[derive(Clone, Debug)]
pub struct Quoting {
    rules: csv_core::Writer,
    /// Leave text that looks like a formula as it is.
    verbatim: bool,
}

impl Quoting {
    pub fn new(delimiter: u8, verbatim: bool) -> Quoting {
        Quoting { rules: csv_core::WriterBuilder::new().delimiter(delimiter).build(), verbatim }
    }

    /// A whole record, with its line end.
    pub fn record(&self, fields: &[Vec<u8>]) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.rules.get_delimiter())
            .buffer_capacity(256)
            .from_writer(Vec::new());
        let marked = fields.iter().map(|field| [self.formula_mark(field), field].concat());
        writer.write_record(marked).expect("memory takes any write");
        writer.into_inner().expect("memory takes any write")
    }

    #[inline]
    pub fn write_field(&self, text: &[u8], out: &mut Vec<u8>) {
        let mark = self.formula_mark(text);
        if !self.rules.should_quote(text) {
            out.extend(mark.first());
            out.extend_from_slice(text);
            return;
        }
        let quote = self.rules.get_quote();
        out.push(quote);
        out.extend(mark.first());
        let start = out.len();
        // At worst every byte is a quote, and is doubled.
        out.resize(start + 2 * text.len(), 0);
        let (_, _, written) = csv_core::quote(text, &mut out[start..], quote, quote, true);
        out.truncate(start + written);
        out.push(quote);
    }

    #[inline]
    fn formula_mark(&self, text: &[u8]) -> &'static [u8] {
        if !self.verbatim && formula::needs_mark(text) { b"'" } else { b"" }
    }
}
