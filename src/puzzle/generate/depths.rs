//! The depths that generated boards may have.

use std::fmt;

/// The greatest depth that may be asked for. A plan keeps an entry for each depth.
pub const MAX_DEPTH: usize = 10_000;

/// Some different depths, in rising order. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depths(Vec<usize>);

impl Depths {
    /// Returns `None` if there is no depth, or one is above `MAX_DEPTH`.
    pub fn new(depths: impl IntoIterator<Item = usize>) -> Option<Depths> {
        let mut is_wanted = vec![false; MAX_DEPTH + 1];
        for depth in depths {
            *is_wanted.get_mut(depth)? = true;
        }
        let depths = Vec::from_iter((0..=MAX_DEPTH).filter(|&depth| is_wanted[depth]));
        (!depths.is_empty()).then_some(Depths(depths))
    }

    pub fn one(depth: usize) -> Depths {
        Depths(vec![depth])
    }

    pub fn contains(&self, depth: usize) -> bool {
        self.0.binary_search(&depth).is_ok()
    }

    pub fn greatest(&self) -> usize {
        self.0[self.0.len() - 1]
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied()
    }
}

/// Writes them as `5, 10, 20 to 22`.
impl fmt::Display for Depths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.0.chunk_by(|low, high| low + 1 == *high).enumerate() {
            write!(f, "{}{}", if index > 0 { ", " } else { "" }, run[0])?;
            if let [_, .., last] = run {
                write!(f, " to {last}")?;
            }
        }
        Ok(())
    }
}
