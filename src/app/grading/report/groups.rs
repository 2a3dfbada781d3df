//! The report of `check --by`, which has a row for each group of answers.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::tables::{AddedColumn, Value};
use crate::app::grading::judging::Finding;
use crate::app::io::natural_order;
use crate::app::write::{Cell, ReportTable, TableStyle};
use crate::syntax::text;
use crate::verdict::Verdict;

const FIGURES: [&str; 6] = ["answers", "ok", "solved", "mean_gap", "boards", "any_ok"];

/// The figures of the answers that agree in some columns, for each set of values there.
pub struct Groups {
    columns: Vec<AddedColumn>,
    groups: HashMap<Vec<Value>, Group>,
}

#[derive(Default)]
struct Group {
    answers: u64,
    ok: u64,
    longer: u64,
    gap_sum: i128,
    gaps: u64,
    boards: u64,
    any_ok: u64,
    /// Where a board may have many answers, whether each board so far has had a right one.
    is_answered: HashMap<u32, bool>,
}

impl Groups {
    pub fn new(columns: &[AddedColumn]) -> Groups {
        Groups { columns: columns.to_vec(), groups: HashMap::new() }
    }

    pub fn add(&mut self, finding: &Finding<'_>) {
        let values = self.columns.iter().map(|column| match column.source.value_for(finding) {
            Value::Text(text) if text.trim() != text => Value::Text(text.trim().to_owned()),
            value => value,
        });
        self.groups.entry(values.collect()).or_default().add(finding);
    }

    pub fn report(&self, style: TableStyle) -> Vec<u8> {
        let names = self.columns.iter().map(|column| column.name.as_str()).chain(FIGURES);
        let mut table = ReportTable::new(style, &Vec::from_iter(names));
        let mut groups = Vec::from_iter(&self.groups);
        groups.sort_by(|(one, _), (other, _)| {
            let orders = one.iter().zip(*other).map(|(one, other)| order(one, other));
            orders.fold(Ordering::Equal, Ordering::then)
        });
        for (values, group) in groups {
            let count = |count: u64| Cell::Number(count.into());
            let mean = format!("{:.2}", group.gap_sum as f64 / group.gaps as f64);
            table.add(values.iter().map(Value::cell).chain([
                count(group.answers),
                count(group.ok),
                count(group.ok + group.longer),
                if group.gaps == 0 { Cell::Missing } else { Cell::Decimal(&mean) },
                count(group.boards),
                count(group.any_ok),
            ]));
        }
        table.finish()
    }
}

impl Group {
    fn add(&mut self, finding: &Finding<'_>) {
        let Finding { ruling, submitted, question, .. } = finding;
        let is_ok = ruling.is_ok();
        self.answers += 1;
        self.ok += u64::from(is_ok);
        self.longer += u64::from(ruling.verdict == Verdict::Longer);
        if let Some(gap) = finding.case().and_then(|case| ruling.gap(case.truth)) {
            self.gap_sum += gap;
            self.gaps += 1;
        }
        let mut was_ok = None;
        if let Some(attempt) = submitted.attempt {
            was_ok = self.is_answered.get(&attempt.board).copied();
            self.is_answered.insert(attempt.board, is_ok || was_ok == Some(true));
        }
        self.boards += u64::from(question.is_some() && was_ok.is_none());
        self.any_ok += u64::from(is_ok && was_ok != Some(true));
    }
}

/// Puts numbers first, by their size, then other text in natural order, and a missing value last.
fn order(one: &Value, other: &Value) -> Ordering {
    fn parts(value: &Value) -> (u8, f64, &[u8]) {
        match value {
            Value::Number(number) => (0, *number as f64, b""),
            Value::Text(text) => match text::number(text.as_bytes()) {
                Some(number) => (0, number, text.as_bytes()),
                None => (1, 0.0, text.as_bytes()),
            },
            Value::Missing => (2, 0.0, b""),
        }
    }
    let (one, other) = (parts(one), parts(other));
    one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)).then_with(|| natural_order(one.2, other.2))
}
