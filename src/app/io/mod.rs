//! Files and streams: opening, decompressing, decoding, buffering, and writing atomically.

mod archive;
mod buffer;
#[cfg(unix)]
pub mod cleanup;
mod decode;
mod error;
mod extract;
mod output;
mod source;
mod spool;
mod tree;
mod workbook;

pub use self::{
    buffer::{Block, ReadBuffer},
    decode::looks_binary,
    error::{BinaryKind, FileCause},
    output::{
        Output, Overlay, ReportOutput, create_folder, is_compressed, replaceable_file, set_overlay,
        write_to_terminal,
    },
    source::{Source, SourceOptions, is_standard_stream, open_raw},
    spool::Spool,
    tree::{LinkScope, Tree, TreeFile, input_files, natural_order},
    workbook::{SheetChoice, SheetJudge, SheetRank, SheetRows},
};
