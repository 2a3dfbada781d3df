//! Large tables on disk.
//!
//! A file is a header and then the table. The header has the magic line, the file's own name padded
//! with zeros, and the table's length and CRC-32 as little-endian `u64` and `u32`. The name states
//! the shape, the goal, the tiles and the format's version, so a file that is damaged, cut short,
//! renamed or from another version is never used.
//!
//! A file is read into memory and checked there, not mapped: what has been checked cannot change.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;
use rayon::prelude::*;

use crate::puzzle::atomic_file::AtomicFile;
use crate::puzzle::board::Shape;
use crate::puzzle::tables::Memory;
use crate::puzzle::tables::patterns::Pattern;

/// A folder of tables. Several processes may share it.
#[derive(Clone, Debug)]
pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    pub fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.name())
    }

    /// Returns true if the table has a file. That is only a hint, as the file may fail to load.
    pub fn has(&self, key: &Key) -> bool {
        self.path(key).is_file()
    }

    /// Returns the key of a file that has this pattern's database, which may have been built for
    /// another goal. Without such a file, it is the pattern's own key.
    pub fn key_of(&self, pattern: Pattern) -> Key {
        let Pattern { shape, home: own_home, .. } = pattern;
        // Standard goals have their blank in the top left quarter.
        let is_other_home = |&home: &usize| {
            let (row, col) = shape.row_and_col(home);
            home != own_home && 2 * row < shape.rows() && 2 * col < shape.cols()
        };
        let others =
            (0..shape.cells()).filter(is_other_home).map(|home| Pattern { home, ..pattern });
        let alike = std::iter::once(pattern).chain(others.filter(|&other| pattern.is_like(other)));
        alike.map(Key::Pattern).find(|key| self.has(key)).unwrap_or(Key::Pattern(pattern))
    }

    /// Reads a table, provided that its file is there, is undamaged and holds `len` bytes.
    pub fn load(&self, key: &Key, len: usize) -> Option<Memory> {
        if !self.has(key) {
            return None;
        }
        read_table(&self.path(key), &key.name(), Some(len)).ok()
    }

    /// Reads a table only to find out whether its file is damaged.
    pub fn verify(&self, key: &Key) -> io::Result<()> {
        read_table(&self.path(key), &key.name(), None)?;
        Ok(())
    }

    pub fn save(&self, key: &Key, table: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        write_table(&self.path(key), &key.name(), table)
    }

    /// Opens the folder, whose lock a process holds while it builds a table. The lock only saves
    /// work. Files appear atomically, so without it nothing worse happens than a table being built
    /// twice.
    pub fn open_for_locking(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        File::open(&self.folder)
    }

    /// Lists the tables in order of name, each with the size of its file in bytes. Any other files
    /// in the folder are left out.
    pub fn list(&self) -> io::Result<Vec<(Key, u64)>> {
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(error),
        };
        let mut tables = Vec::new();
        for entry in entries {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_str()
                && let Some(key) = Key::from_name(name)
                && let Ok(metadata) = entry.metadata()
            {
                tables.push((key, metadata.len()));
            }
        }
        tables.sort_by_key(|(key, _)| key.name());
        Ok(tables)
    }
}

const EXTENSION: &str = ".v1.table";

/// The identity of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The table of every board's distance, for a standard shape and the blank's goal cell.
    Complete(Shape, usize),
    /// The database of one pattern.
    Pattern(Pattern),
}

impl Key {
    /// Returns the name of the table's file.
    pub fn name(&self) -> String {
        match self {
            Key::Complete(shape, home) => format!("{shape}-blank{home}-complete{EXTENSION}"),
            Key::Pattern(Pattern { shape, home, tiles }) => {
                format!("{shape}-blank{home}-tiles{tiles:07x}{EXTENSION}")
            }
        }
    }

    /// Reads a file name, which must be exactly as `name` would write it.
    fn from_name(name: &str) -> Option<Key> {
        let (shape, rest) = name.strip_suffix(EXTENSION)?.split_once("-blank")?;
        let (home, kind) = rest.split_once('-')?;
        let shape = shape.parse().ok()?;
        let home = home.parse().ok()?;
        let key = match kind.strip_prefix("tiles") {
            Some(tiles) => {
                Key::Pattern(Pattern { shape, home, tiles: u32::from_str_radix(tiles, 16).ok()? })
            }
            None => Key::Complete(shape, home),
        };
        if key.name() == name { Some(key) } else { None }
    }
}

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

/// Writes the table called `name`, so that its file appears whole or not at all.
fn write_table(path: &Path, name: &str, table: &[u8]) -> io::Result<()> {
    // A write past the limit would raise a signal that ends the process.
    if (HEADER_LEN + table.len()) as u64 > max_file_size() {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut atomic = AtomicFile::create(path)?;
    atomic.file.write_all(&header(name, table.len(), crc32fast::hash(table)))?;
    atomic.file.write_all(table)?;
    atomic.commit()
}

/// Returns the limit that `ulimit -f` sets, in bytes.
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
fn read_table(path: &Path, name: &str, expected_len: Option<usize>) -> io::Result<Memory> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn key(home: usize) -> Key {
        Key::Complete(Shape::new(4, 3).unwrap(), home)
    }

    #[test]
    fn only_the_exact_spelling_of_a_name_is_a_key() {
        let pattern = Pattern { shape: Shape::new(4, 4).unwrap(), home: 0, tiles: 0b1110 };
        assert_eq!(Key::from_name("4x4-blank0-tiles000000e.v1.table"), Some(Key::Pattern(pattern)));
        assert_eq!(Key::from_name("4x3-blank1-complete.v1.table"), Some(key(1)));
        for name in [
            "4x3-blank01-complete.v1.table",
            "4x3-blank1-other.v1.table",
            "4x3-blank1-complete.v2.table",
        ] {
            assert_eq!(Key::from_name(name), None, "{name}");
        }
    }

    #[test]
    fn a_table_of_several_sections_loads_unless_it_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().join("tables") };
        let table: Vec<u8> = (0..SECTION_LEN + 5).map(|at| (at % 251) as u8).collect();
        store.save(&key(0), &table).unwrap();
        assert!(*store.load(&key(0), table.len()).unwrap() == *table);
        assert!(store.load(&key(0), table.len() - 1).is_none());

        let mut file = fs::read(store.path(&key(0))).unwrap();
        let damage = |key: Key, bytes: &[u8]| {
            fs::write(store.path(&key), bytes).unwrap();
            store.verify(&key).unwrap_err().downcast::<Damage>().unwrap()
        };
        assert_eq!(damage(key(1), &file), Damage::Name);
        assert_eq!(damage(key(0), &file[..file.len() - 1]), Damage::Length);
        *file.last_mut().unwrap() ^= 1;
        assert_eq!(damage(key(0), &file), Damage::Checksum);
    }
}
