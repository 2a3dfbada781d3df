//! One output row: the input's own fields, then the results.

use std::collections::BTreeSet;

use super::format::OutputKind;
use super::quoting::Quoting;
use crate::app::diagnostic::Message;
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
    /// It must be UTF-8.
    Text(&'a [u8]),
}

/// Rows are appended to the workers' own buffers, with no writer state between them.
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
    /// A result whose name is taken becomes `NAME_2`, and so does a repeated JSON key.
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

    /// The key of a JSON field that the rows which detection saw do not have.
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
