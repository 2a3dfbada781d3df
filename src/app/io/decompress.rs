//! Compressed input, known by its first bytes.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// It is the largest window that zstd writes in its long mode, which is smaller on 32 bits.
const LARGEST_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

pub type Stream = Box<dyn Read + Send + Sync>;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn by_signature(start: &[u8]) -> Option<Compression> {
        match start {
            [0x1F, 0x8B, ..] => Some(Compression::Gzip),
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => {
                Some(Compression::Zstd)
            }
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Compression::Gzip => "gzip",
            Compression::Zstd => "zstd",
        }
    }

    pub fn unpack(self, packed: impl Read + Send + Sync + 'static) -> io::Result<Stream> {
        let packed = BufReader::with_capacity(64 << 10, packed);
        match self {
            Compression::Gzip => Ok(Box::new(GzipMembers(Some(GzDecoder::new(packed))))),
            Compression::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                decoder.window_log_max(LARGEST_WINDOW_LOG)?;
                Ok(Box::new(decoder))
            }
        }
    }
}

/// The members of a gzip file, which tapes and some downloads pad with zeros to a block's size.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let has_more = skip_zeros(member.get_mut())?;
            if let Some(ended) = self.0.take()
                && has_more
            {
                self.0 = Some(GzDecoder::new(ended.into_inner()));
            }
        }
        Ok(0)
    }
}

/// Returns whether anything follows the zeros.
fn skip_zeros(bytes: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let at_hand = bytes.fill_buf()?;
        let zeros = at_hand.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(!at_hand.is_empty());
        }
        bytes.consume(zeros);
    }
}
