//! The layers between a file's bytes and its text, each known by the first bytes: a compression,
//! an encoding, or a binary format that holds no text at all.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_16BE, UTF_16LE};
use flate2::bufread::GzDecoder;

use super::error::{BinaryKind, FileCause};

/// The largest window that zstd writes in its long mode, which is smaller on 32 bits.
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

/// Consumes any zeros, and returns true if anything follows them.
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

/// Recognises UTF-16 by its byte-order mark, or by the zero byte beside each ASCII character.
pub fn detect_utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// A reader that gives text in another encoding as UTF-8, and fails at a malformed sequence.
///
/// `encoding_rs_io` would write U+FFFD there, which cannot be told from one that the text holds.
pub struct Decoded<R> {
    inner: BufReader<R>,
    decoder: Decoder,
    ready: Vec<u8>,
    taken: usize,
    state: DecoderResult,
    finished: bool,
}

impl<R: Read> Decoded<R> {
    pub fn new(inner: R, encoding: &'static Encoding) -> Decoded<R> {
        Decoded {
            inner: BufReader::with_capacity(32 << 10, inner),
            decoder: encoding.new_decoder(),
            ready: Vec::new(),
            taken: 0,
            state: DecoderResult::InputEmpty,
            finished: false,
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        if let DecoderResult::Malformed(..) = self.state {
            return Err(FileCause::InvalidEncoding(self.decoder.encoding().name()).into());
        }
        let bytes = self.inner.fill_buf()?;
        let last = bytes.is_empty();
        self.ready.resize(3 * bytes.len() + 16, 0);
        let (state, read, written) =
            self.decoder.decode_to_utf8_without_replacement(bytes, &mut self.ready, last);
        self.inner.consume(read);
        self.ready.truncate(written);
        self.finished = last && state == DecoderResult::InputEmpty;
        self.taken = 0;
        self.state = state;
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.ready.len() && !self.finished {
            self.decode_more()?;
        }
        let len = (&self.ready[self.taken..]).read(buffer)?;
        self.taken += len;
        Ok(len)
    }
}

const SIGNATURES: [(&[u8], BinaryKind); 15] = [
    (b"PK\x03\x04", BinaryKind::Zip),
    (b"\xD0\xCF\x11\xE0", BinaryKind::OldExcel),
    (b"PAR1\x15", BinaryKind::Parquet),
    (b"ARROW1", BinaryKind::Arrow),
    (b"\x89HDF", BinaryKind::Hdf5),
    (b"\x93NUMPY", BinaryKind::NumPy),
    (b"\x80\x02", BinaryKind::Pickle),
    (b"\x80\x03", BinaryKind::Pickle),
    (b"\x80\x04", BinaryKind::Pickle),
    (b"\x80\x05", BinaryKind::Pickle),
    (b"SQLite format 3\0", BinaryKind::Sqlite),
    (b"%PDF-", BinaryKind::Pdf),
    (b"\xFD7zXZ\0", BinaryKind::Xz),
    (b"BZh91AY", BinaryKind::Bzip2),
    (b"\xFF\xFE\0\0", BinaryKind::Utf32),
];

impl BinaryKind {
    /// Returns the kind that a file's first bytes announce, if they announce one.
    pub fn by_signature(start: &[u8]) -> Option<BinaryKind> {
        let found = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
        found.map(|&(_, kind)| kind)
    }
}

/// True if more than one in fifty of the first bytes are control characters that no text has.
pub fn looks_binary(sample: &[u8]) -> bool {
    let start = &sample[..sample.len().min(4096)];
    let controls = start.iter().filter(|&&byte| matches!(byte, ..b'\t' | 0x0E..0x1A)).count();
    controls > 1 && controls * 50 > start.len()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use encoding_rs::{GBK, WINDOWS_1252};

    use super::*;

    const TEXT: &str = "1 2 é 学 \u{1F600} \u{FFFD}\n";

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    /// Returns the text up to any error, and the error's message.
    fn decoded(bytes: impl Read, encoding: &'static Encoding) -> (String, Option<String>) {
        let mut text = String::new();
        let error = Decoded::new(bytes, encoding).read_to_string(&mut text).err();
        (text, error.map(|error| error.to_string()))
    }

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    fn unpacked(packed: Vec<u8>) -> io::Result<String> {
        let compression = Compression::by_signature(&packed).unwrap();
        io::read_to_string(compression.unpack(io::Cursor::new(packed))?)
    }

    #[test]
    fn utf16_is_recognised_with_or_without_its_mark() {
        for text in ["12", "\u{FEFF}学"] {
            assert_eq!(detect_utf16(&utf16(text, u16::to_le_bytes)), Some(UTF_16LE));
            assert_eq!(detect_utf16(&utf16(text, u16::to_be_bytes)), Some(UTF_16BE));
            assert_eq!(detect_utf16(text.as_bytes()), None);
        }
        assert_eq!(detect_utf16(&[0; 8]), None);
    }

    #[test]
    fn a_character_may_be_split_between_reads() {
        let bytes = utf16(&format!("\u{FEFF}{TEXT}"), u16::to_le_bytes);
        for cut in 0..bytes.len() {
            let (start, rest) = bytes.split_at(cut);
            assert_eq!(decoded(start.chain(rest), UTF_16LE), (TEXT.to_owned(), None), "{cut}");
        }
    }

    #[test]
    fn a_mark_wins_over_the_named_encoding() {
        let bytes = utf16(&format!("\u{FEFF}{TEXT}"), u16::to_be_bytes);
        assert_eq!(decoded(&bytes[..], GBK), (TEXT.to_owned(), None));
    }

    #[test]
    fn text_that_triples_in_length_is_read_whole() {
        assert!(decoded(&[0x80; 40_000][..], WINDOWS_1252) == ("€".repeat(40_000), None));
    }

    #[test]
    fn bad_bytes_are_an_error_after_the_text_before_them() {
        for (bytes, encoding, name) in [
            (&b"a\0\x00\xDCb\0"[..], UTF_16LE, "UTF-16LE"),
            (b"a\0b", UTF_16LE, "UTF-16LE"),
            (b"a\xFFb", GBK, "GBK"),
        ] {
            let message = format!("this is not valid {name}");
            assert_eq!(decoded(bytes, encoding), ("a".to_owned(), Some(message)));
        }
    }

    #[test]
    fn gzip_members_are_joined_across_padding() {
        let packed = [gzip(b"a"), gzip(b""), vec![0; 70_000], gzip(b"b"), vec![0; 3]].concat();
        assert_eq!(unpacked(packed).unwrap(), "ab");
    }

    #[test]
    fn compressed_data_that_is_cut_short_is_an_error() {
        for packed in [gzip(b"abc"), zstd::encode_all(&b"abc"[..], 0).unwrap()] {
            assert_eq!(unpacked(packed.clone()).unwrap(), "abc");
            assert!((4..packed.len()).all(|len| unpacked(packed[..len].to_vec()).is_err()));
        }
    }

    #[test]
    fn a_few_control_characters_do_not_make_text_binary() {
        let with_zeros = |zeros, len| [vec![0; zeros], vec![b'1'; len - zeros]].concat();
        assert!(!looks_binary(&with_zeros(1, 2)));
        assert!(!looks_binary(&with_zeros(2, 100)));
        assert!(looks_binary(&with_zeros(2, 99)));
        assert!(!looks_binary(b"\x1b[1m1\t2\x1b[0m\r\n\x0c\x1a"));
    }
}
