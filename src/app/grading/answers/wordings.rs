//! Counts how often each wording occurs in some files of answers, and what it was read as.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::app::write::{Cell, ReportTable, TableStyle};
use crate::syntax::grammar::{Roles, Wording};
use crate::syntax::text;

/// Lines that start with the same this many bytes have one wording.
const LONGEST_WORDING: usize = 300;

#[derive(Debug)]
struct Occurrences {
    times: u64,
    /// The first file by name, and the first line in it, which no order of the threads changes.
    first: (String, u32),
    roles: Roles,
}

#[derive(Debug, Default)]
pub struct Wordings(Mutex<BTreeMap<Vec<u8>, Occurrences>>);

impl Wordings {
    pub fn add(&self, file: &str, lines: impl Iterator<Item = Wording>) {
        let mut seen = self.0.lock().expect("no thread panics while it counts");
        for Wording { mut text, line, roles } in lines {
            text.truncate(LONGEST_WORDING);
            let first = (file.to_owned(), line);
            let found =
                seen.entry(text).or_insert(Occurrences { times: 0, first: first.clone(), roles });
            found.times += 1;
            found.first = first.min(std::mem::take(&mut found.first));
            found.roles.0 |= roles.0;
        }
    }

    /// Returns a table with a row for each wording, the commonest first.
    pub fn report(&self, style: TableStyle) -> Vec<u8> {
        let seen = self.0.lock().expect("no thread panics while it counts");
        let mut rows: Vec<_> = seen.iter().collect();
        rows.sort_by_key(|&(_, found)| (Reverse(found.times), &found.first));
        let mut table = ReportTable::new(style, &["wording", "times", "first", "read_as"]);
        for (wording, Occurrences { times, first: (file, line), roles }) in rows {
            // A submission must not drive the terminal on which this is read.
            let wording = text::escaped(&String::from_utf8_lossy(wording));
            let names = (0..).zip(Roles::NAMES).filter(|(bit, _)| roles.0 >> bit & 1 == 1);
            let read_as = names.map(|(_, name)| name).collect::<Vec<_>>().join("+");
            table.add([
                Cell::Text(wording.as_bytes()),
                Cell::Number((*times).into()),
                Cell::Text(format!("{file}:{line}").as_bytes()),
                Cell::Text(read_as.as_bytes()),
            ]);
        }
        table.finish()
    }
}
