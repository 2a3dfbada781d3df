//! What the build of any table is given: memory to fill, and a way to report its progress.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// Zeroed bytes for a table, in huge pages where the system has them: lookups land at random, and
/// with small pages each would also miss the TLB.
pub struct Memory(MmapMut);

impl Memory {
    /// Returns `len` zeroed bytes, unless the system refuses them.
    pub fn zeroed(len: usize) -> Option<Memory> {
        let map = MmapMut::map_anon(len).ok()?;
        // Huge pages only add speed, so it does not matter if the system refuses them.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Memory(map))
    }

    /// Views the bytes as words. Their number must be a multiple of 8.
    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(self)
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(self)
    }
}

impl Deref for Memory {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// A function that a table's build calls now and then with the share of the work that is done.
pub type BuildProgress<'a> = &'a (dyn Fn(f64) + Sync);
