//! Excel and OpenDocument workbooks, of which one sheet is read as CSV.

mod choice;
mod ods;
mod sheet;
mod table;
mod xlsx;

use std::io::Read;

pub use choice::{SheetChoice, SheetJudge, SheetRank};
pub use table::{SheetRows, Table};

use super::archive::{Archive, WorkbookKind};
use super::binary::BinaryKind;
use super::error::{FileCause, WorkbookError};

/// A workbook may have this many bytes, both as a file and unpacked.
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
    let members = archive.members()?;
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

/// Cells are read as a stream, but some parts are held in memory at many times their size.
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
