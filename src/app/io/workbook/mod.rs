//! Excel and OpenDocument workbooks, of which one sheet is chosen and read as CSV.

mod ods;
mod sheet;
mod xlsx;

use std::io::Read;

use sheet::Sheet;
pub use sheet::{SheetRows, Table};

use super::archive::{Archive, WorkbookKind};
use super::error::{BinaryKind, FileCause, SheetNames, WorkbookError};
use crate::syntax::text::{self, Excerpt};

/// The most bytes that a workbook may have, both as a file and unpacked.
const MOST_BYTES: u64 = 512 << 20;

/// Reads a zip to its end, and returns the chosen sheet if the zip is a workbook.
pub fn read_table(zip: impl Read, choice: SheetChoice<'_>) -> Result<Table, FileCause> {
    let mut bytes = Vec::new();
    zip.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(WorkbookError::TooLarge { most_bytes: MOST_BYTES }.into());
    }
    let archive = Archive::of(bytes).map_err(as_damaged_workbook)?;
    let kind = archive.workbook_kind().ok_or(FileCause::Binary(BinaryKind::Zip))?;
    check_parts(&archive).map_err(as_damaged_workbook)?;
    let sheets = match kind {
        WorkbookKind::Excel => xlsx::read_sheets(archive.bytes())?,
        WorkbookKind::OpenDocument => ods::read_sheets(&archive)?,
    };
    Ok(Table::of(choice.pick(&sheets)?)?)
}

/// Unpacks each part once, since the parsers stop before a part's checksum and heed no length.
fn check_parts(archive: &Archive) -> Result<(), FileCause> {
    let members = archive.members(None)?;
    if members.iter().map(|member| member.len).sum::<u64>() > MOST_BYTES {
        return Err(WorkbookError::TooLarge { most_bytes: MOST_BYTES }.into());
    }
    for member in members {
        let most_bytes = most_bytes_of_part(&member.path);
        if member.len > most_bytes {
            return Err(WorkbookError::TooLarge { most_bytes }.into());
        }
        archive.verify(member.index)?;
    }
    Ok(())
}

/// Returns the limit on a part's size. Cells are read as a stream, but some parts are held in
/// memory at many times their size.
fn most_bytes_of_part(path: &str) -> u64 {
    let path = path.to_ascii_lowercase();
    if path.ends_with("sharedstrings.xml") {
        128 << 20
    } else if ["styles.xml", "workbook.xml", ".rels"].iter().any(|end| path.ends_with(end)) {
        16 << 20
    } else {
        MOST_BYTES
    }
}

fn as_damaged_workbook(cause: FileCause) -> FileCause {
    match cause {
        FileCause::DamagedCompression { cause, .. } => WorkbookError::damaged(cause).into(),
        other => other,
    }
}

/// About how many bytes of each sheet a judge sees.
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

/// How the sheet to read is chosen.
#[derive(Clone, Copy, Default)]
pub struct SheetChoice<'a> {
    pub name: Option<&'a str>,
    /// The judge, if boards are wanted. Otherwise any filled sheet is as good as another, and
    /// `name` may be meant for another workbook.
    pub judge: Option<&'a dyn SheetJudge>,
}

impl SheetChoice<'_> {
    fn pick(self, sheets: &[Sheet]) -> Result<&Sheet, WorkbookError> {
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
        // A visible sheet is preferred to a hidden one.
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

/// Finds a sheet by its exact name, or else in any letter case, as spreadsheets do.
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
