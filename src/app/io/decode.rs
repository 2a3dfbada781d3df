//! Text in another encoding, read as UTF-8.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_16BE, UTF_16LE};

use super::error::FileCause;

/// Recognises UTF-16 by its byte-order mark, or by the zero byte beside each ASCII character.
pub fn detect(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// A reader that fails on a malformed sequence, where the usual adapters would write U+FFFD over the data.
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
