//! Compressed output, in independent blocks of a fixed size.
//!
//! That way the blocks compress in parallel, and the bytes do not depend on how the text was cut up.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

const BLOCK: usize = 1 << 20;
/// The most blocks that wait to be compressed together.
const MAX_BLOCKS: usize = 16;

#[derive(Clone, Copy)]
enum Codec {
    Gzip,
    Zstd,
}

pub struct Compressor {
    codec: Codec,
    waiting: Vec<u8>,
    started: bool,
}

impl Compressor {
    /// The compressor that a file's extension asks for, if it asks for one.
    pub fn for_path(path: &Path) -> Option<Compressor> {
        let codec = match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Codec::Gzip,
            "zst" => Codec::Zstd,
            _ => return None,
        };
        Some(Compressor { codec, waiting: Vec::new(), started: false })
    }

    pub fn write(&mut self, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
        self.waiting.extend_from_slice(bytes);
        let len = self.waiting.len();
        if len >= BLOCK && len >= BLOCK * (2 * rayon::current_num_threads()).min(MAX_BLOCKS) {
            let blocks = self.waiting.par_chunks_exact(BLOCK).map(|block| self.codec.pack(block));
            for packed in blocks.collect::<Vec<_>>() {
                out.write_all(&packed?)?;
            }
            self.waiting.drain(..len / BLOCK * BLOCK);
            self.started = true;
        }
        Ok(())
    }

    pub fn finish(self, out: &mut impl Write) -> io::Result<()> {
        if self.waiting.is_empty() && !self.started {
            return out.write_all(&self.codec.pack(&[])?);
        }
        for block in self.waiting.chunks(BLOCK) {
            out.write_all(&self.codec.pack(block)?)?;
        }
        Ok(())
    }
}

impl Codec {
    fn pack(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Codec::Gzip => {
                let mut encoder =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(4));
                encoder.write_all(block)?;
                encoder.finish()
            }
            Codec::Zstd => {
                let mut encoder = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                encoder.compress(block)
            }
        }
    }
}
