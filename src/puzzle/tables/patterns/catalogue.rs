//! Many partitions of the tiles, from few databases.
//!
//! A catalogue is a list of parts, which are sets of equally many tiles. Each choice of parts that
//! has every tile once is a partition, and gives a lower bound. Partitions have parts in common,
//! and a part that is another's image under a symmetry is looked up in the other's database.

use super::layout::CellMasks;
use super::pattern::Pattern;
use super::symmetry::Symmetry;
use crate::puzzle::board::Shape;

/// A set of parts, or of partitions, is a word with a bit for each.
pub const MAX_PARTS: usize = u64::BITS as usize;
pub const MAX_PARTITIONS: usize = u64::BITS as usize;

#[derive(Clone)]
pub struct Catalogue {
    /// The patterns whose databases the parts need.
    pub patterns: Vec<Pattern>,
    pub parts: Vec<Part>,
    /// Each partition lists the places of its parts in `parts`.
    pub partitions: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct Part {
    /// This has a bit for each tile's label.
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

    /// Gives the catalogue of the parts that have a bit in `kept`. It has the same patterns.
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

    /// Gives the catalogue that the same databases make for a goal whose blank is in `home`, unless
    /// no images of the patterns cover that goal's tiles.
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

/// Finds a symmetry under which the database of `known` has the distances of `wanted`. A database
/// knows only the region of the blank's goal cell, so that cell may land anywhere in the region.
fn symmetry_between(wanted: Pattern, known: Pattern) -> Option<Symmetry> {
    Symmetry::all(wanted.shape).find(|symmetry| {
        let homes = 1 << symmetry.cell(wanted.home) | 1 << known.home;
        symmetry.set(wanted.tiles) == known.tiles
            && CellMasks::new(known.shape).regions(known.tiles).any(|cells| cells & homes == homes)
    })
}
