use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::app::read::ReadOptions;
use crate::app::write::ResultOptions;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub inputs: Vec<PathBuf>,
    /// The indices of the inputs that name no file, and are boards themselves.
    pub board_arguments: BTreeSet<usize>,
    pub output: Option<PathBuf>,
    pub read: ReadOptions,
    pub results: ResultOptions,
    /// The tally is to count the boards at each depth.
    pub counts_depths: bool,
    pub shard: Option<Shard>,
    /// If it is there, progress is kept. It holds the settings that must not change, by name.
    pub resume: Option<BTreeMap<String, String>>,
}

/// One of several contiguous parts of the inputs, which are equal in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Shards count from 1.
    pub number: u64,
    pub of: u64,
}
