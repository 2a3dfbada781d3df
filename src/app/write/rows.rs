//! One output row: the input's own fields, then the results, each quoted as its format needs.

use std::collections::BTreeSet;

use super::format::OutputKind;
use crate::app::diagnostic::Message;
use crate::app::formula;
use crate::app::read::records::{FieldKind, Fields};
use crate::syntax::text;

/// Why a row cannot be written in the chosen format. Each `String` is an excerpt of the input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("JSON must be UTF-8, and this text is not")]
    NotUtf8(Option<String>),
    #[error("the rows above have no {0}")]
    FieldWithoutColumn(String),
    #[error("the rows above have no {0}; it would clash with a result")]
    FieldClashes(String),
}

/// The value of one result.
#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Missing,
    Number(i128),
    Decimal(&'a str),
    /// Text, which must be UTF-8.
    Text(&'a [u8]),
}

/// A writer that appends rows to the workers' own buffers, and keeps no state between them.
#[derive(Clone, Debug)]
pub struct RowWriter {
    /// The format of one row, which for a JSON array is that of JSON Lines.
    pub kind: OutputKind,
    opens_array: bool,
    quoting: Quoting,
    /// The names of the input's columns, then those of the results.
    names: Vec<Vec<u8>>,
    input_columns: usize,
    /// For JSON, `"name":` for each column.
    keys: Vec<Vec<u8>>,
}

impl RowWriter {
    /// Makes a writer. A result whose name is taken becomes `NAME_2`, as does a repeated JSON key.
    pub fn new(
        kind: OutputKind,
        verbatim: bool,
        inputs: &[Vec<u8>],
        results: &[&str],
    ) -> Result<RowWriter, WriteError> {
        let opens_array = kind == OutputKind::Json;
        let kind = kind.of_rows();
        let is_json = kind == OutputKind::Jsonl;
        let mut names = Vec::new();
        let mut taken = BTreeSet::new();
        for name in inputs {
            let free = claim_free_name(name, &mut taken, is_json);
            names.push(free);
        }
        for name in results {
            names.push(claim_free_name(name.as_bytes(), &mut taken, true));
        }
        let mut keys = Vec::new();
        if is_json {
            for name in &names {
                let mut key = Vec::new();
                write_json_key(name, &mut key)?;
                keys.push(key);
            }
        }
        let quoting = Quoting::new(kind.delimiter(), verbatim);
        Ok(RowWriter { kind, opens_array, quoting, names, input_columns: inputs.len(), keys })
    }

    pub fn header(&self) -> Vec<u8> {
        if self.kind.is_delimited() {
            self.quoting.record(&self.names)
        } else if self.opens_array {
            b"[".to_vec()
        } else {
            Vec::new()
        }
    }

    /// Starts a row with the input's fields. After an error, `out` is as it was.
    pub fn write_fields(&self, fields: &Fields, out: &mut Vec<u8>) -> Result<(), WriteError> {
        let start = out.len();
        for column in 0..fields.len() {
            if let Err(error) = self.write_field(fields, column, out) {
                out.truncate(start);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Writes one of the input's fields, with what goes before it.
    #[inline]
    pub fn write_field(
        &self,
        fields: &Fields,
        column: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), WriteError> {
        match self.kind {
            OutputKind::Plain | OutputKind::Paths => Ok(()),
            OutputKind::Csv | OutputKind::Tsv => self.write_delimited_field(fields, column, out),
            OutputKind::Jsonl | OutputKind::Json => self.write_json_field(fields, column, out),
        }
    }

    /// Returns the key of a JSON field that the rows which detection saw do not have.
    #[inline]
    fn late_key<'a>(&self, fields: &'a Fields, column: usize) -> Option<&'a [u8]> {
        let late = column.checked_sub(self.input_columns)?;
        Some(fields.extra_keys[late].as_bytes())
    }

    #[inline]
    fn write_delimited_field(
        &self,
        fields: &Fields,
        column: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), WriteError> {
        if let Some(key) = self.late_key(fields, column) {
            return Err(WriteError::FieldWithoutColumn(text::excerpt(key)));
        }
        if column > 0 {
            out.push(self.kind.delimiter());
        }
        let field = fields.get(column);
        let is_null = fields.kind(column) == FieldKind::Json && field == b"null";
        if !is_null {
            self.quoting.write_field(field, out);
        }
        Ok(())
    }

    fn write_json_field(
        &self,
        fields: &Fields,
        column: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), WriteError> {
        if column == 0 {
            out.push(b'{');
        }
        if fields.kind(column) == FieldKind::Absent {
            return Ok(());
        }
        if (0..column).any(|earlier| fields.kind(earlier) != FieldKind::Absent) {
            out.push(b',');
        }
        match self.late_key(fields, column) {
            Some(key) if self.names.iter().any(|name| name == key) => {
                return Err(WriteError::FieldClashes(text::excerpt(key)));
            }
            Some(key) => write_json_key(key, out)?,
            None => out.extend_from_slice(&self.keys[column]),
        }
        let field = fields.get(column);
        if fields.kind(column) != FieldKind::Json {
            return write_json_string(field, out);
        }
        if std::str::from_utf8(field).is_err() {
            return Err(WriteError::NotUtf8(None));
        }
        out.extend_from_slice(field);
        Ok(())
    }

    /// Appends the result with this index, with what goes before it.
    pub fn write_result(&self, index: usize, cell: Cell<'_>, out: &mut Vec<u8>) {
        let column = self.input_columns + index;
        let is_json = self.kind == OutputKind::Jsonl;
        if is_json {
            out.push(if column == 0 { b'{' } else { b',' });
            out.extend_from_slice(&self.keys[column]);
        } else if column > 0 && self.kind.has_columns() {
            out.push(self.kind.delimiter());
        }
        match cell {
            // Formatting 32 bits is several times faster than formatting 128.
            Cell::Number(number) => match i32::try_from(number) {
                Ok(small) => text::push_number(out, small),
                Err(_) => text::push_number(out, number),
            },
            Cell::Decimal(number) => out.extend_from_slice(number.as_bytes()),
            Cell::Missing if is_json => out.extend_from_slice(b"null"),
            Cell::Missing if self.kind.has_columns() => {}
            Cell::Missing => out.push(b'?'),
            Cell::Text(text) if is_json => write_json_string(text, out).expect("results are UTF-8"),
            Cell::Text(text) if self.kind.has_columns() => self.quoting.write_field(text, out),
            Cell::Text(text) => out.extend_from_slice(text),
        }
    }

    pub fn end_row(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(if self.kind == OutputKind::Jsonl { b"}\n" } else { b"\n" });
    }
}

/// Records `name` as taken. If it `must_differ` from the names before it, it may get a number.
fn claim_free_name(name: &[u8], taken: &mut BTreeSet<Vec<u8>>, must_differ: bool) -> Vec<u8> {
    let mut free = name.to_vec();
    let mut copy = 2;
    while must_differ && taken.contains(&free) {
        free = [name, format!("_{copy}").as_bytes()].concat();
        copy += 1;
    }
    taken.insert(free.clone());
    free
}

fn write_json_key(name: &[u8], out: &mut Vec<u8>) -> Result<(), WriteError> {
    write_json_string(name, out)?;
    out.push(b':');
    Ok(())
}

fn write_json_string(bytes: &[u8], out: &mut Vec<u8>) -> Result<(), WriteError> {
    let Ok(text) = std::str::from_utf8(bytes) else {
        return Err(WriteError::NotUtf8(Some(text::excerpt(bytes))));
    };
    serde_json::to_writer(out, text).expect("memory takes any write");
    Ok(())
}

impl Message for WriteError {
    fn message(&self) -> String {
        const ENCODING: &str = "pass --encoding (windows-1252, gbk, ...)";
        match self {
            WriteError::NotUtf8(Some(text)) => format!("{self}; {ENCODING}: {text}"),
            WriteError::NotUtf8(None) => format!("{self}; {ENCODING}"),
            WriteError::FieldWithoutColumn(_) => format!("{self}; --to jsonl keeps such fields"),
            WriteError::FieldClashes(_) => self.to_string(),
        }
    }
}

/// The rules for a field of CSV or TSV, which no spreadsheet will run as a formula.
///
/// The `csv` crate decides what needs quotes and escapes it. Its stateless core serves here,
/// because every worker appends rows to a buffer of its own.
#[derive(Clone, Debug)]
struct Quoting {
    rules: csv_core::Writer,
    /// True if text that looks like a formula is left as it is.
    verbatim: bool,
}

impl Quoting {
    fn new(delimiter: u8, verbatim: bool) -> Quoting {
        Quoting { rules: csv_core::WriterBuilder::new().delimiter(delimiter).build(), verbatim }
    }

    /// Returns a whole record, with its line end.
    fn record(&self, fields: &[Vec<u8>]) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.rules.get_delimiter())
            .buffer_capacity(256)
            .from_writer(Vec::new());
        let marked = fields.iter().map(|field| [self.formula_mark(field), field].concat());
        writer.write_record(marked).expect("memory takes any write");
        writer.into_inner().expect("memory takes any write")
    }

    #[inline]
    fn write_field(&self, text: &[u8], out: &mut Vec<u8>) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn field(text: &str, delimiter: u8, verbatim: bool) -> String {
        let mut out = Vec::new();
        Quoting::new(delimiter, verbatim).write_field(text.as_bytes(), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_field_is_quoted_only_where_its_format_needs_it() {
        for (text, csv, tsv) in [
            ("", "", ""),
            ("a,b", "\"a,b\"", "a,b"),
            ("a\tb", "a\tb", "\"a\tb\""),
            ("a\rb", "\"a\rb\"", "\"a\rb\""),
            ("\"\"", "\"\"\"\"\"\"", "\"\"\"\"\"\""),
        ] {
            assert_eq!([field(text, b',', false), field(text, b'\t', false)], [csv, tsv]);
        }
    }

    #[test]
    fn the_formula_mark_goes_inside_the_quotes() {
        assert_eq!(field("=A1", b',', false), "'=A1");
        assert_eq!(field("=F(1,2)", b',', false), "\"'=F(1,2)\"");
        assert_eq!(field("=F(1,2)", b',', true), "\"=F(1,2)\"");
    }

    #[test]
    fn a_result_never_takes_the_name_of_an_input_column() {
        let inputs = ["moves", "moves_2", "=a", "=a"].map(|name| name.as_bytes().to_vec());
        let writer = RowWriter::new(OutputKind::Csv, false, &inputs, &["moves"]).unwrap();
        assert_eq!(writer.header(), b"moves,moves_2,'=a,'=a,moves_3\n");
    }

    #[test]
    fn cells_are_written_as_each_format_has_them() {
        for (kind, expected) in [
            (OutputKind::Csv, ",4294967296,\"\"\"\"\n"),
            (OutputKind::Jsonl, "{\"a\":null,\"b\":4294967296,\"c\":\"\\\"\"}\n"),
        ] {
            let writer = RowWriter::new(kind, false, &[], &["a", "b", "c"]).unwrap();
            let mut out = Vec::new();
            let cells = [Cell::Missing, Cell::Number(1 << 32), Cell::Text(b"\"")];
            for (index, cell) in cells.into_iter().enumerate() {
                writer.write_result(index, cell, &mut out);
            }
            writer.end_row(&mut out);
            assert_eq!(out, expected.as_bytes());
        }
    }
}
