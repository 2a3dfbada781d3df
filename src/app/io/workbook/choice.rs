//! Which of a workbook's sheets is read.

use super::sheet::Sheet;
use super::table::Table;
use crate::app::io::error::{SheetNames, WorkbookError};
use crate::syntax::text;
use crate::syntax::text::Excerpt;

/// A judge sees about this many bytes of each sheet.
const JUDGED_BYTES: usize = 256 << 10;

/// How likely a sheet is to be the one that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SheetRank {
    Empty,
    Filled,
    ResemblesBoards,
    HoldsBoards,
}

pub trait SheetJudge {
    /// Ranks a sheet that is not empty by its first rows, as CSV.
    fn rank(&self, table: &[u8]) -> SheetRank;
}

#[derive(Clone, Copy, Default)]
pub struct SheetChoice<'a> {
    pub name: Option<&'a str>,
    /// It is there if boards are wanted. Otherwise any filled sheet is as good as another, and
    /// `name` may be meant for another workbook.
    pub judge: Option<&'a dyn SheetJudge>,
}

impl SheetChoice<'_> {
    pub(super) fn pick(self, sheets: &[Sheet]) -> Result<&Sheet, WorkbookError> {
        if let Some(name) = self.name {
            if let Some(sheet) = find_named(sheets, name) {
                return Ok(sheet);
            }
            if self.judge.is_some() {
                let name = Excerpt::new(name.as_bytes());
                return Err(WorkbookError::NoSuchSheet { name, sheets: names(sheets) });
            }
        }
        if let [only] = sheets {
            return Ok(only);
        }
        let ranks: Vec<SheetRank> = sheets.iter().map(|sheet| self.rank(sheet)).collect();
        let Some(&best) = ranks.iter().max() else {
            return Err(WorkbookError::damaged("it has no sheets"));
        };
        let mut likeliest = Vec::new();
        for (sheet, &rank) in sheets.iter().zip(&ranks) {
            if rank == best {
                likeliest.push(sheet);
            }
        }
        // What the user cannot see is no rival to what they can.
        if likeliest.iter().any(|sheet| !sheet.is_hidden) {
            likeliest.retain(|sheet| !sheet.is_hidden);
        }
        match likeliest[..] {
            [first, ..] if best == SheetRank::Empty => Ok(first),
            [only] if !only.is_hidden => Ok(only),
            _ if self.judge.is_none() => Err(WorkbookError::SheetUnclear(names(sheets))),
            [_, _, ..] if best == SheetRank::HoldsBoards => {
                Err(WorkbookError::BoardsInSeveralSheets(names(likeliest)))
            }
            _ => Err(WorkbookError::SheetUnclear(names(sheets))),
        }
    }

    fn rank(self, sheet: &Sheet) -> SheetRank {
        if sheet.is_empty() {
            return SheetRank::Empty;
        }
        let Some(judge) = self.judge else { return SheetRank::Filled };
        match Table::of_start(sheet, JUDGED_BYTES) {
            Ok(table) => judge.rank(&table.bytes),
            // What cannot be looked at must not be passed over in silence.
            Err(_) => SheetRank::HoldsBoards,
        }
    }
}

/// Spreadsheets do not tell the letter cases of a sheet's name apart.
fn find_named<'a>(sheets: &'a [Sheet], name: &str) -> Option<&'a Sheet> {
    let lower = name.to_lowercase();
    let exact = sheets.iter().find(|sheet| sheet.name == name);
    exact.or_else(|| sheets.iter().find(|sheet| sheet.name.to_lowercase() == lower))
}

fn names<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> SheetNames {
    let mut names = Vec::new();
    for sheet in sheets {
        let state = if sheet.is_hidden { " (hidden)" } else { "" };
        names.push(text::excerpt(sheet.name.as_bytes()) + state);
    }
    SheetNames(names.into())
}
