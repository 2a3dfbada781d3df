//! Which tiles form patterns, for each shape and tier.

use super::catalogue::{Catalogue, Symmetry};
use super::layout::{MAX_PATTERN_CELLS, Pattern};
use crate::puzzle::board::Shape;

/// No partition splits the tiles into more patterns than this.
pub const MAX_PATTERNS: usize = 4;

/// With the medium tier's partition and all their mirror images, these give the parts of the large
/// 5x5 tier. Many of the parts are from the catalogues of Robert Clausecker's 24puzzle. They were
/// picked for how many nodes they cut, together, from searches with the medium tier.
const LARGE_5X5_DRAWINGS: &[&str] = &[
    ".aabb aaccb aaccb ddccb ddddb",
    ".aabb aabbb acccb acccd ddddd",
    ".aabb aaabb accbb dcccc ddddd",
    ".aabb aaccb adccb addcb dddcb",
    ".aabb aabbb acddb accdd cccdd",
    ".abbb aabbb acccd acccd adddd",
    ".aaaa aabcc bbbcc bbdcc ddddd",
    ".aabb aabbb aabcc ddccc ddddc",
    ".aabb aabbb aabcc dcccc ddddd",
    ".abbc aabbc aadbc addbc dddcc",
    ".abbb aabbc aadbc addcc dddcc",
    ".abbb aabbc addbc addcc addcc",
    ".aabb aabbb aacdb cccdd ccddd",
    ".abbb aaabb aacdb cccdd ccddd",
];

/// A size of pattern databases. A higher tier takes more memory and gives a better lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Small,
    Medium,
    Large,
}

impl Tier {
    pub const ALL: [Tier; 3] = [Tier::Small, Tier::Medium, Tier::Large];

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "for the command"))]
    pub fn name(self) -> &'static str {
        match self {
            Tier::Small => "small",
            Tier::Medium => "medium",
            Tier::Large => "large",
        }
    }

    /// Lists the patterns of a standard shape, or none if it lacks this tier. They start with a
    /// partition, which has each tile in one of two to four patterns. Only large tiers have more.
    pub fn patterns(self, shape: Shape, home: usize) -> Vec<Pattern> {
        if let Some(catalogue) = self.catalogue(shape, home) {
            return catalogue.patterns;
        }
        let mut patterns = self.partition(shape, home);
        // With a blank on the edge, one more small database lets the mirror image be looked up.
        if self.is_large_4x4(shape) {
            let mut mirrored = self.partition(shape, Symmetry::transposition(shape).cell(home));
            mirrored.retain(|&other| !patterns.iter().any(|pattern| pattern.is_like(other)));
            patterns.extend(mirrored);
        }
        patterns
    }

    /// Lists the standard goal cells of the blank whose patterns are built together, because they
    /// share by far the largest one.
    pub fn homes_built_together(self, shape: Shape) -> &'static [usize] {
        if self.is_large_4x4(shape) { &[0, 1, 5] } else { &[] }
    }

    fn is_large_4x4(self, shape: Shape) -> bool {
        (shape.rows(), shape.cols(), self) == (4, 4, Tier::Large)
    }

    fn partition(self, shape: Shape, home: usize) -> Vec<Pattern> {
        let labels = (0..shape.cells()).filter(|&cell| cell != home);
        let mut patterns = [Pattern { shape, home, tiles: 0 }; MAX_PATTERNS];
        if let Some(drawing) = self.drawing(shape) {
            for (pattern, cells) in patterns.iter_mut().zip(drawn_sets(drawing)) {
                pattern.tiles = cells & !(1 << home);
            }
        } else if let Some(runs) = self.run_count(shape) {
            for (place, label) in labels.enumerate() {
                patterns[(place * runs + runs - 1) / (shape.cells() - 1)].tiles |= 1 << label;
            }
        }
        patterns.into_iter().filter(|pattern| pattern.tiles != 0).collect()
    }

    /// Returns the tier's catalogue, if it has more than one partition. The first of its patterns
    /// are those of the medium tier.
    pub fn catalogue(self, shape: Shape, home: usize) -> Option<Catalogue> {
        if (shape.rows(), shape.cols(), self) != (5, 5, Tier::Large) {
            return None;
        }
        let medium = Tier::Medium.patterns(shape, 0);
        let mut drawn: Vec<u32> = medium.iter().map(|pattern| pattern.tiles).collect();
        for drawing in LARGE_5X5_DRAWINGS {
            drawn.extend(drawn_sets(drawing));
        }
        let mirrored = drawn.iter().map(|&tiles| Symmetry::transposition(shape).set(tiles));
        let for_corner = drawn.iter().copied().chain(mirrored);
        let tile_sets: Vec<u32> = for_corner.map(|tiles| move_home(shape, tiles, home)).collect();
        Some(Catalogue::new(shape, home, &tile_sets, medium.len()))
    }

    /// Draws the patterns of the common shapes row by row, with a letter for each pattern. The
    /// pattern that covers the blank's goal cell has one tile fewer.
    fn drawing(self, shape: Shape) -> Option<&'static str> {
        match (shape.rows(), shape.cols(), self) {
            (4, 4, Tier::Small) => Some("aaaa bbcc bbcc bbcc"),
            (4, 4, Tier::Medium) => Some("aaaa aaaa cbbb bbbb"),
            (4, 4, Tier::Large) => Some("aaaa aaaa bbbb bbbb"),
            (5, 4, Tier::Small) => Some("aabb aabb aabd ccdd ccdd"),
            (5, 4, Tier::Medium) => Some("aaaa aaaa bbcc bbcc bbcc"),
            // This partition is Korf and Felner's (2002).
            (5, 5, Tier::Medium) => Some("aaabb aaabb ccabb ccddd ccddd"),
            _ => None,
        }
    }

    /// Returns how many patterns a shape without a drawing has. Each is a run of cells in row
    /// order, which on a narrow board lie close together.
    fn run_count(self, shape: Shape) -> Option<usize> {
        if shape.is_line() {
            return None;
        }
        match (shape.cells(), self) {
            (8..=12, Tier::Small) | (14..=15, Tier::Medium) | (16, Tier::Large) => Some(2),
            (14..=16, Tier::Small) | (18..=20, Tier::Medium) => Some(3),
            (18..=20, Tier::Small) | (21..=MAX_PATTERN_CELLS, Tier::Medium) => Some(4),
            _ => None,
        }
    }
}

/// Returns the cells of each letter of a drawing, from `a` on.
fn drawn_sets(drawing: &str) -> [u32; MAX_PATTERNS] {
    let mut sets = [0; MAX_PATTERNS];
    for (cell, letter) in drawing.bytes().filter(|&letter| letter != b' ').enumerate() {
        if letter != b'.' {
            sets[usize::from(letter - b'a')] |= 1 << cell;
        }
    }
    sets
}

/// Adapts a set of tiles to a goal whose blank is in `home` instead of the top left corner. The
/// blank walks there, and each tile on its way takes one step back, so partitions stay partitions.
fn move_home(shape: Shape, mut tiles: u32, home: usize) -> u32 {
    let (home_row, home_col) = shape.row_and_col(home);
    let mut blank = 0;
    while blank != home {
        let (row, col) = shape.row_and_col(blank);
        let goes_down = row < home_row && (row < col || col == home_col);
        let next = blank + if goes_down { shape.cols() } else { 1 };
        if tiles >> next & 1 == 1 {
            tiles ^= 1 << next | 1 << blank;
        }
        blank = next;
    }
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::tables::patterns::layout::{MAX_PATTERN_TILES, PatternLayout};

    #[test]
    fn every_tier_covers_its_tiles_and_has_a_layout() {
        for shape in (4..=MAX_PATTERN_CELLS).flat_map(Shape::all_with) {
            for home in 0..shape.cells() {
                let (row, col) = shape.row_and_col(home);
                let is_standard = shape.rows() >= shape.cols()
                    && 2 * row < shape.rows()
                    && 2 * col < shape.cols();
                if is_standard {
                    for tier in Tier::ALL {
                        if tier.catalogue(shape, home).is_none() {
                            check_patterns(&tier.partition(shape, home));
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn five_databases_serve_every_4x4_goal_and_its_mirror_image() {
        let shape = Shape::new(4, 4).unwrap();
        let mut distinct: Vec<Pattern> = Vec::new();
        for &home in Tier::Large.homes_built_together(shape) {
            for pattern in Tier::Large.patterns(shape, home) {
                if !distinct.iter().any(|known| known.is_like(pattern)) {
                    distinct.push(pattern);
                }
            }
        }
        let tiles = Vec::from_iter(distinct.iter().map(|pattern| pattern.tiles));
        assert_eq!(tiles, [0xfe, 0xff00, 0xfd, 0xef, 0xdf]);
    }

    #[test]
    fn the_large_5x5_tier_extends_the_medium_one_for_every_goal() {
        let shape = Shape::new(5, 5).unwrap();
        let partitions_for_corner = Tier::Large.catalogue(shape, 0).unwrap().partitions.len();
        for home in [0, 1, 2, 6, 7, 12] {
            let catalogue = Tier::Large.catalogue(shape, home).unwrap();
            assert_eq!(catalogue.patterns[..4], Tier::Medium.patterns(shape, home));
            assert_eq!(catalogue.partitions.len(), partitions_for_corner);
            check_partitions(&catalogue, home);
        }
    }

    #[test]
    fn the_usual_goals_5x5_tables_serve_a_search_towards_any_board() {
        let catalogue = Tier::Large.catalogue(Shape::new(5, 5).unwrap(), 0).unwrap();
        for blank in 0..25 {
            let reused = catalogue.reused_for(blank).unwrap();
            assert_eq!(reused.patterns, catalogue.patterns);
            assert!(reused.partitions.len() > 10, "{blank}");
            check_partitions(&reused, blank);
        }
    }

    fn check_partitions(catalogue: &Catalogue, home: usize) {
        for partition in &catalogue.partitions {
            let mut cells = vec![home];
            for &part in partition {
                cells.extend((0..25).filter(|cell| catalogue.parts[part].tiles >> cell & 1 == 1));
            }
            cells.sort_unstable();
            assert_eq!(cells, Vec::from_iter(0..25));
        }
    }

    fn check_patterns(patterns: &[Pattern]) {
        let Some(&Pattern { shape, home, .. }) = patterns.first() else { return };
        let covered: u32 = patterns.iter().map(|pattern| pattern.tiles).sum();
        assert!(patterns.len() > 1);
        assert_eq!(covered + (1 << home), (1 << shape.cells()) - 1);
        for &pattern in patterns {
            assert!(pattern.len() <= MAX_PATTERN_TILES);
            // Layouts are slow to work out, so other goals only have their largest ones checked.
            if home == 0 || pattern.len() == MAX_PATTERN_TILES {
                let entries = PatternLayout::new(pattern).bytes() as u64 * 8;
                let estimate = pattern.estimated_entries();
                assert!(
                    pattern.len() < 6 || entries < estimate * 3 / 2,
                    "{pattern:?}: {entries}, {estimate}"
                );
            }
        }
    }
}
