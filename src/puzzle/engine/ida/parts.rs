//! The lookups of a board's parts in a catalogue's databases.
//!
//! A lookup has three stages, each of which fetches what the next one reads. Indices are taken
//! modulo the length of their array, so that the compiler drops the bounds checks.

use std::array::from_fn;
use std::sync::Arc;

use crate::puzzle::board::Problem;
use crate::puzzle::cpu::prefetch;
use crate::puzzle::engine::nodes::{CELLS, MOVES, SetBits};
use crate::puzzle::tables::patterns::{
    Catalogue, CellMove, Database, MAX_PARTITIONS, Part, PatternLayout, Placement, QuickIndex,
};

/// A search has room for this many parts. A set of them is a word with a bit for each.
pub const MAX_SEARCHED_PARTS: usize = 32;
const SYMMETRIES: usize = 8;

/// A move of the blank, as each symmetry sees the tile's move.
pub type MoveImages = [CellMove; SYMMETRIES];

/// The parts of a catalogue, laid out for the inner loop of a search.
pub struct Parts<'a> {
    /// All the databases number their entries alike, so these two serve them all.
    layout: &'a PatternLayout,
    index: &'a QuickIndex,
    bits: [&'a [u8]; MAX_SEARCHED_PARTS],
    symmetries: [u8; MAX_SEARCHED_PARTS],
    /// For each cell of the blank and each of the user's moves, its images.
    pub moves: Box<[[MoveImages; MOVES]; CELLS]>,
    /// For each label, the set of the parts that the tile is in.
    pub of_label: [u64; CELLS],
    /// For each label and partition, the part that the tile is in.
    pub owners: [[u8; MAX_PARTITIONS]; CELLS],
    /// For each byte of a set of parts, the set of the partitions that have any of them.
    partitions: Box<[[u64; 256]; MAX_SEARCHED_PARTS.div_ceil(8)]>,
}

/// Where the tiles of every part are, each as its database sees the board.
#[derive(Clone, Copy)]
pub struct Placements {
    sets: [u32; MAX_SEARCHED_PARTS],
    orders: [u16; MAX_SEARCHED_PARTS],
}

/// The two lowest bits of every part's distance, each as a set of parts.
#[derive(Clone, Copy, Default)]
pub struct DistanceBits {
    lowest: u64,
    /// The bit that the databases have.
    second: u64,
}

/// A part whose tile has moved.
#[derive(Clone, Copy, Default)]
pub struct Lookup {
    set_number: u32,
    order: u16,
    blank: u8,
    part: u8,
}

/// The bit that a lookup has led to.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    byte: &'a u8,
    bit: u8,
    part: u8,
}

impl<'a> Parts<'a> {
    /// Prepares a catalogue for searching. `databases` must be those of its patterns, in order.
    pub fn new(
        catalogue: &Catalogue,
        databases: &'a [Arc<Database>],
        neighbours: &[[u8; MOVES]],
    ) -> Parts<'a> {
        let mut parts = Parts {
            layout: &databases[0].layout,
            index: databases[0].quick_index(),
            bits: [&[]; MAX_SEARCHED_PARTS],
            symmetries: [0; MAX_SEARCHED_PARTS],
            moves: Box::default(),
            of_label: [0; CELLS],
            owners: [[0; MAX_PARTITIONS]; CELLS],
            partitions: Box::new([[0; 256]; _]),
        };
        let mut symmetries = Vec::new();
        for (number, part) in catalogue.parts.iter().enumerate() {
            let database = &databases[part.pattern];
            assert!(database.layout.pattern.is_like(catalogue.patterns[part.pattern]));
            parts.bits[number] = database.bits();
            let known = symmetries.iter().position(|&symmetry| symmetry == part.symmetry);
            parts.symmetries[number] = known.unwrap_or(symmetries.len()) as u8;
            if known.is_none() {
                symmetries.push(part.symmetry);
            }
            for label in SetBits(part.tiles.into()) {
                parts.of_label[label] |= 1 << number;
            }
        }
        for (blank, tile_cells) in neighbours.iter().enumerate() {
            for (images, &from) in parts.moves[blank].iter_mut().zip(tile_cells) {
                for (image, symmetry) in images.iter_mut().zip(&symmetries) {
                    *image = CellMove::new(symmetry.cell(from.into()), symmetry.cell(blank));
                }
            }
        }

        let mut partitions_of = [0; MAX_SEARCHED_PARTS];
        for (partition, members) in catalogue.partitions.iter().enumerate() {
            for &part in members {
                partitions_of[part] |= 1 << partition;
                for label in SetBits(catalogue.parts[part].tiles.into()) {
                    parts.owners[label][partition] = part as u8;
                }
            }
        }
        for (table, of_part) in parts.partitions.iter_mut().zip(partitions_of.chunks(8)) {
            *table = from_fn(|byte| SetBits(byte as u64).fold(0, |all, bit| all | of_part[bit]));
        }
        parts
    }

    /// Moves the tile in one part. It gives the part's new set of cells too.
    #[inline(always)]
    pub fn start(&self, before: &Placements, images: &MoveImages, part: usize) -> (Lookup, u32) {
        let step = &images[usize::from(self.symmetries[part]) % SYMMETRIES];
        let (set, order) = self.index.moved(before.sets[part], before.orders[part], step);
        let set_number = self.layout.set_number(set);
        self.index.prefetch(set_number);
        (Lookup { set_number: set_number as u32, order, blank: step.from, part: part as u8 }, set)
    }

    /// Does what `start` does, and records the move in `placements`.
    #[inline(always)]
    pub fn start_and_move(
        &self,
        before: &Placements,
        images: &MoveImages,
        part: usize,
        placements: &mut Placements,
    ) -> Lookup {
        let (lookup, set) = self.start(before, images, part);
        placements.sets[part] = set;
        placements.orders[part] = lookup.order;
        lookup
    }

    /// Finds a lookup's entry, and starts to fetch it.
    #[inline(always)]
    pub fn find(&self, lookup: &Lookup) -> Entry<'a> {
        let entry = self.index.entry(lookup.set_number as usize, lookup.order, lookup.blank);
        let byte = &self.bits[usize::from(lookup.part) % MAX_SEARCHED_PARTS][entry / 8];
        prefetch(byte);
        Entry { byte, bit: entry as u8 % 8, part: lookup.part }
    }

    /// Returns the set of the partitions that have any of these parts.
    #[inline(always)]
    pub fn partitions_with(&self, parts: u64) -> u64 {
        let mut partitions = 0;
        for (table, byte) in self.partitions.iter().zip(parts.to_le_bytes()) {
            partitions |= table[usize::from(byte)];
        }
        partitions
    }
}

/// Finds a part on the board, with its whole distance.
pub fn locate(part: &Part, databases: &[Arc<Database>], problem: &Problem) -> Placement {
    let image = part.symmetry.problem(problem);
    databases[part.pattern].locate(image.cells(), image.blank)
}

impl Placements {
    pub fn of(located: &[Placement]) -> Placements {
        let mut placements = Placements { sets: [0; _], orders: [0; _] };
        for (part, placement) in located.iter().enumerate() {
            placements.sets[part] = placement.set;
            placements.orders[part] = placement.order;
        }
        placements
    }
}

impl Entry<'_> {
    pub const UNUSED: Entry<'static> = Entry { byte: &0, bit: 0, part: 0 };

    /// Returns a set that has the entry's part if its bit is one.
    #[inline(always)]
    pub fn read(&self) -> u64 {
        (u64::from(*self.byte) >> self.bit & 1) << self.part
    }

    /// Returns the set of just the entry's part.
    #[inline(always)]
    pub fn part(&self) -> u64 {
        1 << self.part
    }
}

impl DistanceBits {
    pub fn of(located: &[Placement]) -> DistanceBits {
        let mut bits = DistanceBits::default();
        for (part, placement) in located.iter().enumerate() {
            bits.lowest |= u64::from(placement.distance & 1) << part;
            bits.second |= u64::from(placement.distance >> 1 & 1) << part;
        }
        bits
    }

    /// Returns those of the `moved` parts that are now further from the goal, given the entries
    /// `read`. Adding one changes the second bit of an odd number, and taking one that of an even
    /// number.
    #[inline(always)]
    pub fn rising(self, moved: u64, read: u64) -> u64 {
        !(self.second ^ read ^ self.lowest) & moved
    }

    #[inline(always)]
    pub fn after(self, moved: u64, read: u64) -> DistanceBits {
        DistanceBits { lowest: self.lowest ^ moved, second: self.second & !moved | read }
    }
}
