//! The folder that holds the tables' files.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use super::file;
use super::key::Key;
use crate::puzzle::tables::Memory;

/// A folder of tables. Several processes may share it.
#[derive(Clone, Debug)]
pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    pub fn path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.name())
    }

    /// Tells whether the table has a file. That is only a hint, as the file may fail to load.
    pub fn has(&self, key: &Key) -> bool {
        self.path(key).is_file()
    }

    /// Reads a table, provided that its file is there, is undamaged and holds `len` bytes.
    pub fn load(&self, key: &Key, len: usize) -> Option<Memory> {
        if !self.has(key) {
            return None;
        }
        file::read(&self.path(key), &key.name(), Some(len)).ok()
    }

    /// Reads a table only to find out whether its file is damaged.
    pub fn verify(&self, key: &Key) -> io::Result<()> {
        file::read(&self.path(key), &key.name(), None)?;
        Ok(())
    }

    pub fn save(&self, key: &Key, table: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        file::write(&self.path(key), &key.name(), table)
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
