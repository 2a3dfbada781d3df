//! The fields of one record.

use std::ops::Range;

use crate::syntax::text;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Text,
    /// A JSON value other than a string, as written.
    Json,
    /// A key that this object does not have.
    Absent,
}

#[derive(Clone, Debug)]
struct Field {
    range: Range<usize>,
    kind: FieldKind,
    /// The field's offset in the input, if it stands there byte for byte.
    origin: Option<usize>,
}

/// One record's fields, unescaped. One value is reused from row to row.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    text: Vec<u8>,
    fields: Vec<Field>,
    /// The keys of the last fields, in a JSON object that has more than the layout knows.
    pub extra_keys: Vec<String>,
}

impl Fields {
    pub fn clear(&mut self) {
        self.text.clear();
        self.fields.clear();
        self.extra_keys.clear();
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Returns a field's text, which is empty past the last field.
    #[inline]
    pub fn get(&self, column: usize) -> &[u8] {
        self.fields.get(column).map_or(&[], |field| &self.text[field.range.clone()])
    }

    pub fn kind(&self, column: usize) -> FieldKind {
        self.fields.get(column).map_or(FieldKind::Text, |field| field.kind)
    }

    /// Returns a field's offset in the input, if it stands there byte for byte.
    pub fn origin(&self, column: usize) -> Option<usize> {
        self.fields.get(column)?.origin
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator + Clone {
        (0..self.len()).map(|column| self.get(column))
    }

    /// Returns the number of fields up to the last that has something in it.
    pub fn filled_len(&self) -> usize {
        let filled = |field: &[u8]| !text::trim(field).is_empty();
        self.iter().rposition(filled).map_or(0, |last| last + 1)
    }

    /// Adds a field of text. `origin` is its offset in the input, if it stands there byte for byte.
    #[inline]
    pub fn push(&mut self, text: &[u8], origin: Option<usize>) {
        self.set(self.len(), FieldKind::Text, origin, |out| out.extend_from_slice(text));
    }

    /// Adds a field whose text is a slice of `input`.
    #[inline]
    pub(super) fn push_slice_of(&mut self, input: &[u8], field: &[u8]) {
        self.push(field, Some(text::offset_in(input, field)));
    }

    /// Adds a field for each of these ranges of `line`, which is at offset `origin` in the input.
    #[inline]
    pub(super) fn push_parts(
        &mut self,
        line: &[u8],
        origin: usize,
        ranges: impl Iterator<Item = Range<usize>>,
    ) {
        let base = self.text.len();
        self.text.extend_from_slice(line);
        self.fields.extend(ranges.map(|range| Field {
            range: base + range.start..base + range.end,
            kind: FieldKind::Text,
            origin: Some(origin + range.start),
        }));
    }

    /// Adds a line to the last field, which must also be the one that was written last.
    pub(super) fn append_line(&mut self, line: &[u8]) {
        self.text.push(b'\n');
        self.text.extend_from_slice(line);
        if let Some(last) = self.fields.last_mut() {
            last.range.end = self.text.len();
        }
    }

    /// Replaces or adds a field, whose text `write` appends. Fields that are skipped are absent.
    #[inline]
    pub fn set(
        &mut self,
        column: usize,
        kind: FieldKind,
        origin: Option<usize>,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = self.text.len();
        write(&mut self.text);
        let field = Field { range: start..self.text.len(), kind, origin };
        if column < self.len() {
            self.fields[column] = field;
        } else {
            self.resize(column, FieldKind::Absent);
            self.fields.push(field);
        }
    }

    /// Gathers the keys of objects that were read with no keys known, in order of appearance.
    pub fn keys_of(objects: impl Iterator<Item = Fields>) -> Vec<String> {
        let mut keys = Vec::new();
        for object in objects {
            let new: Vec<String> =
                object.extra_keys.into_iter().filter(|key| !keys.contains(key)).collect();
            keys.extend(new);
        }
        keys
    }

    /// Drops the last fields, or adds empty ones of this kind, until there are `len`.
    pub fn resize(&mut self, len: usize, kind: FieldKind) {
        self.fields.resize(len, Field { range: 0..0, kind, origin: None });
    }
}
