//! Boards inside nested JSON objects.
//!
//! For detection, each nested value becomes one more column, with a name such as `task.tiles`. The
//! layout has only the real columns, and a path for each board that is nested.

use super::sample::SplitSample;
use crate::app::read::records::{FieldKind, Member, Members, Syntax, is_object, nested_value};

/// More nested values than this are not searched for boards.
const MAX_PATHS: usize = 256;

/// A value inside the object in one of the real columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NestedColumn {
    pub column: usize,
    pub path: Vec<String>,
}

impl NestedColumn {
    pub fn name(&self, keys: &[String]) -> String {
        format!("{}.{}", keys[self.column], self.path.join("."))
    }
}

/// Adds a field to each row for each nested value that any row has, and returns what they are.
pub fn add_nested_columns(split: &mut SplitSample) -> Vec<NestedColumn> {
    let Syntax::Json { keys, .. } = &split.splitter.syntax else { return Vec::new() };
    let mut nested = Vec::new();
    for row in split.rows.iter().filter(|row| row.record.error.is_none()) {
        for column in 0..keys.len() {
            gather(row.fields.get(column), NestedColumn { column, path: Vec::new() }, &mut nested);
        }
    }
    // A key that has a dot in it wins over a path of the same name.
    nested.retain(|nested| !keys.contains(&nested.name(keys)));
    for row in &mut split.rows {
        for (index, NestedColumn { column, path }) in nested.iter().enumerate() {
            let value = nested_value(row.fields.get(*column), path).map(|value| value.into_owned());
            let kind = if value.is_some() { FieldKind::Text } else { FieldKind::Absent };
            row.fields
                .set(keys.len() + index, kind, None, |out| out.extend(value.unwrap_or_default()));
        }
    }
    nested
}

fn gather(value: &[u8], place: NestedColumn, found: &mut Vec<NestedColumn>) {
    let Some(mut members) = Members::of(value).filter(|_| is_object(value)) else {
        if !place.path.is_empty() && !found.contains(&place) {
            found.push(place);
        }
        return;
    };
    while found.len() < MAX_PATHS
        && let Ok(Some(Member { key, value })) = members.next()
    {
        let mut inner = place.clone();
        inner.path.push(String::from_utf8_lossy(&key).into_owned());
        gather(value, inner, found);
    }
}
