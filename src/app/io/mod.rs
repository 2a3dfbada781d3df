//! Files and streams: opening, decompressing, decoding, buffering, and writing atomically.

mod archive;
mod binary;
mod buffer;
mod compress;
mod decode;
mod decompress;
mod error;
mod folder;
mod output;
pub mod screen;
mod source;
mod spool;
mod streams;
mod tree;
mod workbook;

pub use self::{
    binary::{BinaryKind, looks_binary},
    buffer::{Block, ReadBuffer},
    error::FileCause,
    folder::{input_files, natural_order},
    output::{Output, create_folder, is_compressed, replaceable_file},
    source::{Source, SourceOptions, is_standard_stream, open_raw},
    spool::Spool,
    tree::{LinkScope, Tree, TreeFile},
    workbook::{SheetChoice, SheetJudge, SheetRank, SheetRows},
};
