//! Many partitions of the tiles, from few databases.
//!
//! A catalogue is a list of parts, which are sets of equally many tiles. Each choice of parts that
//! has every tile once is a partition, and gives a lower bound. Partitions have parts in common,
//! and a part that is another's image under a symmetry is looked up in the other's database.

use super::layout::{Pattern, cells_of};
use crate::puzzle::board::{Problem, Shape};

/// A set of parts, or of partitions, is a word with a bit for each.
pub const MAX_PARTS: usize = u64::BITS as usize;
pub const MAX_PARTITIONS: usize = u64::BITS as usize;

/// Some parts, the partitions that they make, and the patterns that they are looked up in.
#[derive(Clone)]
pub struct Catalogue {
    /// The patterns whose databases the parts need.
    pub patterns: Vec<Pattern>,
    pub parts: Vec<Part>,
    /// Each partition lists the places of its parts in `parts`.
    pub partitions: Vec<Vec<usize>>,
}

/// A set of tiles, and the way to look it up in a database.
#[derive(Clone, Copy)]
pub struct Part {
    /// A bit for each tile's label.
    pub tiles: u32,
    /// The place in `Catalogue::patterns` of the pattern that `symmetry` turns this part into.
    pub pattern: usize,
    pub symmetry: Symmetry,
}

impl Catalogue {
    /// Makes the catalogue of these sets of tiles. A set that is repeated counts once. The first
    /// `kept` sets become patterns even if they are each other's images.
    pub fn new(shape: Shape, home: usize, tile_sets: &[u32], kept: usize) -> Catalogue {
        let kept_patterns = tile_sets[..kept].iter().map(|&tiles| Pattern { shape, home, tiles });
        let mut catalogue = Catalogue::of_patterns(kept_patterns.collect());
        for &tiles in tile_sets {
            assert_eq!(tiles.count_ones(), tile_sets[0].count_ones());
            if catalogue.place_of(tiles).is_none() {
                catalogue.add_part(Pattern { shape, home, tiles });
            }
        }
        assert!(catalogue.parts.len() <= MAX_PARTS);
        catalogue.add_partitions(all_tiles(shape, home), &mut Vec::new());
        catalogue.partitions.truncate(MAX_PARTITIONS);
        catalogue
    }

    /// Returns the catalogue of the parts that have a bit in `kept`. It has the same patterns.
    pub fn with_only(&self, kept: u64) -> Catalogue {
        let is_kept = |part: &usize| kept >> part & 1 == 1;
        let new_place = |part: &usize| (kept & ((1 << part) - 1)).count_ones() as usize;
        let whole = self.partitions.iter().filter(|parts| parts.iter().all(is_kept));
        Catalogue {
            patterns: self.patterns.clone(),
            parts: (0..self.parts.len()).filter(is_kept).map(|part| self.parts[part]).collect(),
            partitions: whole.map(|parts| parts.iter().map(new_place).collect()).collect(),
        }
    }

    /// Returns the catalogue that the same databases make for a goal whose blank is in `home`,
    /// unless no images of the patterns cover that goal's tiles.
    pub fn reused_for(&self, home: usize) -> Option<Catalogue> {
        let shape = self.patterns[0].shape;
        let mut images = Catalogue::of_patterns(self.patterns.clone());
        for known in &self.patterns {
            for symmetry in Symmetry::all(shape) {
                let tiles = symmetry.set(known.tiles);
                if images.place_of(tiles).is_none() {
                    images.parts.extend(self.part_for(Pattern { shape, home, tiles }));
                }
            }
        }
        images.add_partitions(all_tiles(shape, home), &mut Vec::new());

        // Many images are in no partition, and even the others may be too many.
        let mut catalogue = Catalogue::of_patterns(self.patterns.clone());
        for partition in &images.partitions {
            let parts = partition.iter().map(|&place| images.parts[place]);
            let new: Vec<Part> =
                parts.filter(|part| catalogue.place_of(part.tiles).is_none()).collect();
            if catalogue.parts.len() + new.len() <= MAX_PARTS {
                catalogue.parts.extend(new);
            }
        }
        catalogue.add_partitions(all_tiles(shape, home), &mut Vec::new());
        catalogue.partitions.truncate(MAX_PARTITIONS);
        Some(catalogue).filter(|catalogue| !catalogue.partitions.is_empty())
    }

    fn of_patterns(patterns: Vec<Pattern>) -> Catalogue {
        Catalogue { patterns, parts: Vec::new(), partitions: Vec::new() }
    }

    fn place_of(&self, tiles: u32) -> Option<usize> {
        self.parts.iter().position(|part| part.tiles == tiles)
    }

    /// Finds a way to look `wanted` up in the database of one of the patterns.
    fn part_for(&self, wanted: Pattern) -> Option<Part> {
        self.patterns.iter().enumerate().find_map(|(pattern, &known)| {
            let symmetry = symmetry_between(wanted, known)?;
            Some(Part { tiles: wanted.tiles, pattern, symmetry })
        })
    }

    fn add_part(&mut self, wanted: Pattern) {
        if let Some(part) = self.part_for(wanted) {
            self.parts.push(part);
            return;
        }
        let symmetry = Symmetry::identity(wanted.shape);
        self.parts.push(Part { tiles: wanted.tiles, pattern: self.patterns.len(), symmetry });
        self.patterns.push(wanted);
    }

    /// Adds every partition that has the `chosen` parts, which leave the tiles in `uncovered`.
    fn add_partitions(&mut self, uncovered: u32, chosen: &mut Vec<usize>) {
        if uncovered == 0 {
            self.partitions.push(chosen.clone());
            return;
        }
        let lowest = 1 << uncovered.trailing_zeros();
        for part in 0..self.parts.len() {
            let tiles = self.parts[part].tiles;
            if tiles & lowest != 0 && tiles & !uncovered == 0 {
                chosen.push(part);
                self.add_partitions(uncovered ^ tiles, chosen);
                chosen.pop();
            }
        }
    }
}

fn all_tiles(shape: Shape, home: usize) -> u32 {
    ((1 << shape.cells()) - 1) ^ 1 << home
}

/// Finds a symmetry under which the database of `known` has the distances of `wanted`.
fn symmetry_between(wanted: Pattern, known: Pattern) -> Option<Symmetry> {
    Symmetry::all(wanted.shape).find(|symmetry| {
        let (home, tiles) = (symmetry.cell(wanted.home), symmetry.set(wanted.tiles));
        known.is_like(Pattern { home, tiles, ..wanted })
    })
}

/// A way to turn or mirror a board that leaves its shape as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    shape: Shape,
    transposes: bool,
    flips_rows: bool,
    flips_cols: bool,
}

impl Symmetry {
    /// Yields the eight symmetries of a square, or the four of another shape.
    pub fn all(shape: Shape) -> impl Iterator<Item = Symmetry> {
        let count = if shape == shape.transposed() { 8 } else { 4 };
        (0..count).map(move |bits| Symmetry {
            shape,
            transposes: bits & 4 != 0,
            flips_rows: bits & 2 != 0,
            flips_cols: bits & 1 != 0,
        })
    }

    pub fn identity(shape: Shape) -> Symmetry {
        Symmetry { shape, transposes: false, flips_rows: false, flips_cols: false }
    }

    /// Returns the mirror image in a square's main diagonal.
    pub fn transposition(square: Shape) -> Symmetry {
        Symmetry { transposes: true, ..Symmetry::identity(square) }
    }

    /// Returns the image of a cell. A label is a goal cell, so this maps labels too.
    pub fn cell(self, cell: usize) -> usize {
        let (mut row, mut col) = self.shape.row_and_col(cell);
        if self.transposes {
            (row, col) = (col, row);
        }
        if self.flips_rows {
            row = self.shape.rows() - 1 - row;
        }
        if self.flips_cols {
            col = self.shape.cols() - 1 - col;
        }
        row * self.shape.cols() + col
    }

    /// Returns the image of a board and of its goal. It keeps the original's moves, so it is only
    /// for looking up.
    pub fn problem(self, original: &Problem) -> Problem {
        let (home, blank) = (self.cell(original.home), self.cell(original.blank));
        let mut image = Problem { home, blank, ..*original };
        for (cell, &label) in original.cells().iter().enumerate() {
            image.labels[self.cell(cell)] = self.cell(label.into()) as u8;
        }
        image
    }

    /// Returns the image of a set that has a bit for each of its cells.
    pub fn set(self, set: u32) -> u32 {
        cells_of(set).map(|cell| 1 << self.cell(cell)).sum()
    }
}
