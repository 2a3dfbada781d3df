//! One table's file.
//!
//! It is read into memory and checked there, not mapped: what has been checked cannot change.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crc32fast::Hasher;
use rayon::prelude::*;

use crate::puzzle::atomic_file::AtomicFile;
use crate::puzzle::tables::Memory;

const MAGIC: &[u8; 16] = b"tilebatch table\n";
const HEADER_LEN: usize = 128;
/// The header ends with the table's length and then its checksum, which start at these offsets.
const LEN_OFFSET: usize = CHECKSUM_OFFSET - size_of::<u64>();
const CHECKSUM_OFFSET: usize = HEADER_LEN - size_of::<u32>();
/// Each thread reads a section of this many bytes.
const SECTION_LEN: usize = 4 << 20;
/// A thread adds this many bytes at a time to its checksum, while they are still in its cache.
const SLICE_LEN: usize = 256 << 10;

/// What is wrong with a file that could be read, but does not hold the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Damage {
    #[error("it is not the table that its name says")]
    Name,
    #[error("it has the wrong length")]
    Length,
    #[error("its checksum is wrong")]
    Checksum,
}

impl From<Damage> for io::Error {
    fn from(damage: Damage) -> io::Error {
        io::Error::new(io::ErrorKind::InvalidData, damage)
    }
}

fn header(name: &str, len: usize, checksum: u32) -> Vec<u8> {
    let mut header = [MAGIC, name.as_bytes()].concat();
    header.resize(LEN_OFFSET, 0);
    header.extend((len as u64).to_le_bytes());
    header.extend(checksum.to_le_bytes());
    header
}

pub fn write(path: &Path, name: &str, table: &[u8]) -> io::Result<()> {
    // A write past the limit would raise a signal that ends the process.
    if (HEADER_LEN + table.len()) as u64 > max_file_size() {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut atomic = AtomicFile::create(path)?;
    atomic.file.write_all(&header(name, table.len(), crc32fast::hash(table)))?;
    atomic.file.write_all(table)?;
    atomic.commit()
}

/// Gives the limit that `ulimit -f` sets, in bytes.
fn max_file_size() -> u64 {
    #[cfg(unix)]
    {
        let mut limits = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: The pointer is to a live `rlimit`, which is all that the call writes.
        let status = unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &raw mut limits) };
        if status == 0 && limits.rlim_cur != libc::RLIM_INFINITY {
            #[allow(
                clippy::useless_conversion,
                clippy::unnecessary_fallible_conversions,
                reason = "its type differs between targets"
            )]
            return limits.rlim_cur.try_into().unwrap_or(u64::MAX);
        }
    }
    u64::MAX
}

/// Reads the table called `name`, and checks it against its header and against `expected_len`.
pub fn read(path: &Path, name: &str, expected_len: Option<usize>) -> io::Result<Memory> {
    let mut file = File::open(path)?;
    let len = (file.metadata()?.len() as usize).saturating_sub(HEADER_LEN);
    let expected = header(name, len, 0);
    let mut found = [0; HEADER_LEN];
    if file.read_exact(&mut found).is_err() || found[..LEN_OFFSET] != expected[..LEN_OFFSET] {
        return Err(Damage::Name.into());
    }
    if found[..CHECKSUM_OFFSET] != expected[..CHECKSUM_OFFSET]
        || expected_len.is_some_and(|expected_len| expected_len != len)
    {
        return Err(Damage::Length.into());
    }

    let mut table = Memory::zeroed(len).ok_or(io::ErrorKind::OutOfMemory)?;
    let section_checksums: Vec<Hasher> = table
        .par_chunks_mut(SECTION_LEN)
        .enumerate()
        .map(|(index, section)| read_section(path, index, section))
        .collect::<io::Result<_>>()?;
    let mut checksum = Hasher::new();
    for section_checksum in &section_checksums {
        checksum.combine(section_checksum);
    }
    if found[CHECKSUM_OFFSET..] != checksum.finalize().to_le_bytes() {
        return Err(Damage::Checksum.into());
    }
    Ok(table)
}

/// Fills one section of a table from its file, and returns the section's checksum.
fn read_section(path: &Path, index: usize, section: &mut [u8]) -> io::Result<Hasher> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start((HEADER_LEN + index * SECTION_LEN) as u64))?;
    let mut checksum = Hasher::new();
    for slice in section.chunks_mut(SLICE_LEN) {
        file.read_exact(slice)?;
        checksum.update(slice);
    }
    Ok(checksum)
}
