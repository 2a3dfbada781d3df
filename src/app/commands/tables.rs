//! `tilebatch tables`: the cache of large tables.

use super::error::CommandError;
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::io::create_folder;
use crate::app::pipeline::Context;
use crate::app::write::{Cell, OutputKind, ReportTable, TableStyle};
use crate::puzzle::board::{Board, GoalTransform};
use crate::puzzle::store::{Key, Store};
use crate::puzzle::tables::MAX_GRAPH_CELLS;
use crate::puzzle::tables::patterns::Tier;

pub struct Listing {
    /// The listing, with a row for each file.
    pub csv: Vec<u8>,
    pub has_damaged_table: bool,
}

/// Builds and saves the goal's tables. Returns false if its shape has none worth keeping.
pub fn build(
    store: &Store,
    goal: &Board,
    tier: Tier,
    context: &Context<'_>,
) -> Result<bool, Diagnostic> {
    create_folder(&store.folder)?;
    context.start_threads()?;
    let transform = GoalTransform::new(goal);
    let (shape, home) = (transform.shape, transform.home);
    let keys: Vec<Key> = if shape.cells() == MAX_GRAPH_CELLS && !shape.is_line() {
        context.solver.table(&transform)?;
        vec![Key::Complete(shape, home)]
    } else if shape.cells() > MAX_GRAPH_CELLS
        && let Some(built) = context.solver.build_patterns(&transform, tier)?
    {
        built.patterns(shape, home).into_iter().map(|pattern| store.key_of(pattern)).collect()
    } else {
        return Ok(false);
    };
    // Solving can do without the cache, but this command has no other purpose.
    match keys.iter().find(|key| !store.has(key)) {
        Some(key) => Err(Diagnostic::at_path(&store.path(key), CommandError::TableNotSaved)),
        None => Ok(true),
    }
}

/// Lists the cached tables. With `verify` it also reads each, to see whether it is whole.
pub fn list(store: &Store, verify: bool) -> Result<Listing, Diagnostic> {
    let mut columns = vec!["file", "size", "tier", "bytes"];
    if verify {
        columns.push("status");
    }
    let mut table =
        ReportTable::new(TableStyle::Data { kind: OutputKind::Csv, verbatim: false }, &columns);
    let mut has_damaged_table = false;
    for (key, bytes) in files(store)? {
        let mut status = "ok".to_owned();
        if verify && let Err(cause) = store.verify(&key) {
            if cause.kind() == std::io::ErrorKind::OutOfMemory {
                return Err(Diagnostic::at_path(&store.path(&key), cause));
            }
            has_damaged_table = true;
            status = format!("damaged: {cause}");
        }
        let file = display_name(&store.path(&key));
        let size = match key {
            Key::Complete(shape, _) => shape.to_string(),
            Key::Pattern(pattern) => pattern.shape.to_string(),
        };
        let tiers = tier_names(&key).join(" ");
        let cells = [
            Cell::Text(file.as_bytes()),
            Cell::Text(size.as_bytes()),
            Cell::Text(tiers.as_bytes()),
            Cell::Number(bytes.into()),
            Cell::Text(status.as_bytes()),
        ];
        table.add(cells.into_iter().take(columns.len()));
    }
    Ok(Listing { csv: table.finish(), has_damaged_table })
}

/// The names of the tiers that use this table.
fn tier_names(key: &Key) -> Vec<&'static str> {
    let Key::Pattern(pattern) = key else { return vec!["complete"] };
    // The key comes from a file's name, which anyone could have made up.
    if pattern.home >= pattern.shape.cells() {
        return Vec::new();
    }
    let uses_it = |tier: &Tier| tier.patterns(pattern.shape, pattern.home).contains(pattern);
    Tier::ALL.into_iter().filter(uses_it).map(Tier::name).collect()
}

/// Removes the cached tables, and returns the bytes freed.
pub fn clean(store: &Store) -> Result<u64, Diagnostic> {
    let mut freed = 0;
    for (key, bytes) in files(store)? {
        let path = store.path(&key);
        std::fs::remove_file(&path).map_err(|error| Diagnostic::at_path(&path, error))?;
        freed += bytes;
    }
    Ok(freed)
}

fn files(store: &Store) -> Result<Vec<(Key, u64)>, Diagnostic> {
    store.list().map_err(|error| Diagnostic::at_path(&store.folder, error))
}
