//! Short texts that are rendered once and then copied or compared in whole vectors.

use crate::puzzle::engine::Status;
use crate::puzzle::kernels::{Distance, LANES};

/// A text padded to a fixed size, whose last byte holds its length.
#[derive(Clone, Copy)]
pub struct PaddedText([u8; 2 * LANES]);

impl PaddedText {
    const MAX_LEN: usize = 2 * LANES - 1;

    /// Gives `None` if the text is too long.
    pub fn new(text: &[u8]) -> Option<PaddedText> {
        if text.len() > PaddedText::MAX_LEN {
            return None;
        }
        let mut bytes = [0; 2 * LANES];
        bytes[..text.len()].copy_from_slice(text);
        bytes[PaddedText::MAX_LEN] = text.len() as u8;
        Some(PaddedText(bytes))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0[PaddedText::MAX_LEN].into()
    }

    /// The text and what pads it.
    #[inline(always)]
    pub fn padded(&self) -> &[u8; 2 * LANES] {
        &self.0
    }

    /// Copying a whole array and cutting it back is faster than a copy of unknown length.
    #[inline(always)]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.len();
        out.extend_from_slice(&self.0);
        out.truncate(end);
    }
}

/// A text for each distance.
pub struct TextByDistance {
    texts: Box<[PaddedText; 256]>,
    pub longest: usize,
}

impl TextByDistance {
    /// Gives `None` if one of the texts that `write` appends is too long.
    pub fn new(mut write: impl FnMut(Status, &mut Vec<u8>)) -> Option<TextByDistance> {
        let mut texts = Vec::with_capacity(256);
        let mut text = Vec::new();
        for distance in 0..=u8::MAX {
            text.clear();
            write(Distance(distance).status(), &mut text);
            texts.push(PaddedText::new(&text)?);
        }
        let longest = texts.iter().map(PaddedText::len).max()?;
        Some(TextByDistance { texts: texts.into_boxed_slice().try_into().ok()?, longest })
    }

    #[inline(always)]
    pub fn get(&self, distance: Distance) -> &PaddedText {
        &self.texts[usize::from(distance.0)]
    }
}
