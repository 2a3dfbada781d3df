use std::collections::HashMap;

use super::*;
use crate::puzzle::board::{MAX_CELLS, Shape};
use crate::puzzle::engine::ida::clock::SearchClock;
use crate::puzzle::engine::ida::deepening::Deepening;
use crate::puzzle::engine::ida::iteration;
use crate::puzzle::engine::ida::part_choice::PartChooser;
use crate::puzzle::engine::ida::stop_signal::StopSignal;
use crate::puzzle::engine::outcome::Detail;
use crate::puzzle::engine::table_cache::TableCache;
use crate::puzzle::tables::patterns::{Pattern, PatternLayout};

/// The optimal paths of one board.
#[derive(Clone)]
struct Paths {
    first: Vec<Move>,
    count: u64,
}

/// Finds the paths of the boards up to `depth` moves from the goal, level by level.
fn naive_search(shape: Shape, home: usize, depth: usize) -> Vec<(Vec<u8>, Paths)> {
    let goal: Vec<u8> = (0..shape.cells() as u8).collect();
    let mut known = HashMap::from([(goal.clone(), Paths { first: Vec::new(), count: 1 })]);
    let mut level = vec![goal];
    for _ in 0..depth {
        let mut next: HashMap<Vec<u8>, Paths> = HashMap::new();
        for board in &level {
            let blank = blank_of(board, home);
            for step in Move::ALL {
                let Some(cell) = shape.step(blank, step) else { continue };
                let mut moved = board.clone();
                moved.swap(blank, cell);
                if !known.contains_key(&moved) {
                    let first = [&[step.opposite()], &known[board].first[..]].concat();
                    let paths =
                        next.entry(moved).or_insert(Paths { first: first.clone(), count: 0 });
                    paths.first = first.min(paths.first.clone());
                    paths.count += known[board].count;
                }
            }
        }
        level = next.keys().cloned().collect();
        known.extend(next);
    }
    let mut boards = Vec::from_iter(known);
    boards.sort_by(|(one, _), (other, _)| one.cmp(other));
    boards
}

fn blank_of(board: &[u8], home: usize) -> usize {
    board.iter().position(|&label| usize::from(label) == home).unwrap()
}

fn build(pattern: Pattern) -> Arc<Database> {
    let layout = PatternLayout::new(pattern);
    let bits = layout.build(&|_| {}).unwrap();
    Arc::new(Database::new(layout, bits))
}

/// Cuts the tiles into parts of `len`, in the order of each of several walks over the cells.
fn tile_sets(shape: Shape, home: usize, len: usize) -> Vec<u32> {
    let cells = shape.cells();
    let mut sets = Vec::new();
    for (start, stride) in [(0, 1), (1, 1), (2, 1), (3, 1), (0, 7), (1, 7), (2, 7)] {
        let walk = (0..cells).map(|at| (start + at * stride) % cells);
        let tiles: Vec<usize> = walk.filter(|&cell| cell != home).collect();
        sets.extend(tiles.chunks(len).map(|part| part.iter().map(|tile| 1 << tile).sum::<u32>()));
    }
    sets
}

#[test]
fn searches_match_a_naive_search_and_symmetries_lose_nothing() {
    let mut shared_parts = 0;
    let mut reversed_with_blank_away = 0;
    for (rows, cols, home, len, depth) in
        [(3, 3, 0, 4, 20), (3, 3, 1, 2, 18), (3, 3, 4, 4, 18), (5, 2, 2, 3, 22), (4, 4, 5, 3, 13)]
    {
        let shape = Shape::new(rows, cols).unwrap();
        let mut sets = tile_sets(shape, home, len);
        sets.truncate(MAX_SEARCHED_PARTS);
        let catalogue = Catalogue::new(shape, home, &sets, 0);
        assert!(catalogue.partitions.len() > 2);
        shared_parts += catalogue.parts.len() - catalogue.patterns.len();
        let databases: Vec<_> = catalogue.patterns.iter().copied().map(build).collect();
        let unshared: Vec<_> = catalogue
            .parts
            .iter()
            .map(|part| build(Pattern { shape, home, tiles: part.tiles }))
            .collect();

        let boards = naive_search(shape, home, depth);
        for (board, paths) in boards.iter().step_by(boards.len() / 80) {
            let blank = blank_of(board, home);
            let mut labels = [0; MAX_CELLS];
            labels[..board.len()].copy_from_slice(board);
            let problem = Problem { shape, home, blank, labels, moves: Move::ALL };
            let space = CatalogueSpace::new(&catalogue, &databases, &problem);

            let distance =
                |&part: &usize| usize::from(unshared[part].locate(board, blank).distance);
            let sums = catalogue.partitions.iter().map(|parts| parts.iter().map(distance).sum());
            assert_eq!(Some(space.estimate()), sums.max(), "{board:?}");
            check_searches(&space, paths);

            let chooser = PartChooser::new(catalogue.clone(), &databases, &problem);
            for chosen in [chooser.choose_at_once(), chooser.choose_by_sampling(paths.first.len())]
            {
                let chosen = catalogue.with_only(chosen);
                check_searches(&CatalogueSpace::new(&chosen, &databases, &problem), paths);
            }

            let reversed = problem.reversed();
            if let Some(reused) = catalogue.reused_for(reversed.home) {
                let chooser = PartChooser::new(reused, &databases, &reversed);
                let chosen = chooser.catalogue.with_only(chooser.choose_at_once());
                let reverse = CatalogueSpace::new(&chosen, &databases, &reversed);
                check_reversed_searches([&space, &reverse], &problem, paths);
                reversed_with_blank_away += usize::from(blank != home);
            }
        }
    }
    assert!(shared_parts > 10);
    assert!(reversed_with_blank_away > 50, "{reversed_with_blank_away}");
}

/// A search that goes from the goal whenever it is asked to choose.
struct Reversing<'a> {
    space: &'a CatalogueSpace<'a>,
    reverse: Option<&'a Reversing<'a>>,
}

impl SearchSpace for Reversing<'_> {
    const MAX_DEPTH: usize = MAX_DEPTH;

    fn estimate(&self) -> usize {
        self.space.estimate()
    }

    fn explore(&self, prefix: &[Move], task: &mut SearchTask<'_>) {
        self.space.explore(prefix, task);
    }

    fn quicker_reverse(&self, _bound: usize, _stop: &StopSignal<'_>) -> Option<&Self> {
        self.reverse
    }
}

fn check_reversed_searches(
    [forward, reverse]: [&CatalogueSpace<'_>; 2],
    problem: &Problem,
    paths: &Paths,
) {
    assert_eq!(search(reverse, paths.first.len(), Objective::CountPaths, &[]).count, paths.count);

    let reverse = Reversing { space: reverse, reverse: None };
    let space = Reversing { space: forward, reverse: Some(&reverse) };
    let path_for = |detail| {
        let (clock, cache) = (SearchClock::default(), TableCache::default());
        let stop = StopSignal::new(&clock, &|_| false).on_one_thread();
        Deepening::new(detail, usize::MAX, &cache).run(&space, &stop).unwrap().path
    };
    assert_eq!(path_for(Detail::Path), paths.first);
    let any_path = path_for(Detail::Count);
    assert_eq!(any_path.len(), paths.first.len());
    let (mut board, mut blank) = (problem.cells().to_vec(), problem.blank);
    for step in any_path {
        let next = problem.shape.step(blank, step).unwrap();
        board.swap(blank, next);
        blank = next;
    }
    assert!(board.is_sorted(), "{:?}", problem.cells());
}

fn search(
    space: &CatalogueSpace<'_>,
    bound: usize,
    objective: Objective,
    forced: &[Move],
) -> iteration::IterationResult {
    let clock = SearchClock::default();
    clock.join();
    let stop = StopSignal::new(&clock, &|_| false);
    iteration::search(space, &stop, bound, objective, forced).unwrap()
}

fn check_searches(space: &CatalogueSpace<'_>, paths: &Paths) {
    let search = |bound, objective, forced: &[Move]| search(space, bound, objective, forced);
    let moves = paths.first.len();
    assert_eq!(search(moves, Objective::FirstPath, &[]).path.as_ref(), Some(&paths.first));
    assert_eq!(search(moves, Objective::CountPaths, &[]).count, paths.count);
    assert!(search(moves, Objective::AnyPath, &paths.first[..moves / 2]).path.is_some());
    if moves >= 2 {
        assert_eq!(search(moves - 2, Objective::AnyPath, &[]).path, None);
    }
}
