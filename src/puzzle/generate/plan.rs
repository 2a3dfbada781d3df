//! The sequence of draws for a request. It is made in order on one thread, and is cheap: turning a
//! draw into a board and solving it is left to the workers.

use std::collections::HashMap;

use rayon::prelude::*;

use super::board_set::BoardSet;
use super::depths::Depths;
use super::error::{GenerateError, Shortage};
use super::population::{Class, Draw, Population};
use super::random::Random;
use super::request::{Amount, Request, Solvable};
use crate::puzzle::board::{Board, is_solvable};
use crate::puzzle::engine::Solver;

/// A class that cannot be counted is taken to have no more boards after this many repeats in a row.
const MAX_REPEATS: usize = 1000;
/// The value that stands in for the size of a class whose boards cannot be counted.
const UNCOUNTED: u64 = u64::MAX;
/// So many boards are drawn before they are made.
const BOARDS_IN_A_BATCH: u64 = 1 << 14;
const WORD_BITS: usize = u64::BITS as usize;

/// A class of solvable boards that the plan draws from.
struct OpenClass {
    class: Class,
    /// How many different boards it has. If boards must be unique, this falls with each draw.
    boards: u64,
}

/// The draws for one request, which `draw` gives out one row at a time.
pub struct Plan<'a> {
    population: &'a Population,
    solver: &'a Solver,
    request: &'a Request,
    random: Random,
    pub rows_left: u64,
    unsolvable_left: u64,
    classes: Vec<OpenClass>,
    /// When each depth gets as many boards, this is how many the first class has had.
    drawn_at_depth: u64,
    /// When every board is wanted, this is the next board's number, or its place in its layer.
    next_in_turn: u32,
    /// When boards must be unique, this has a bit for each numbered board and one for its twin.
    seen_numbers: Vec<u64>,
    /// When boards must be unique and have no numbers, this has the cells of those drawn so far.
    seen_boards: BoardSet,
}

impl<'a> Plan<'a> {
    /// Plans a request, or fails if the population does not have the boards to meet it.
    pub fn new(
        population: &'a Population,
        request: &'a Request,
        solver: &'a Solver,
    ) -> Result<Plan<'a>, GenerateError> {
        let shape = population.goal.shape();
        if request.amount == Amount::All && population.numbers().is_none() && !shape.is_line() {
            return Err(GenerateError::TooManyToList { shape });
        }
        let excluded = excluded_by_class(population, &request.excluded);
        let count = |class| match population.count(class) {
            Some(boards) => boards - excluded.get(&class).unwrap_or(&0),
            None => UNCOUNTED,
        };
        let check_enough = |wanted: u64, existing: u64, solvable: bool, depths: Option<Depths>| {
            let may_repeat = !request.unique && existing > 0;
            if wanted <= existing || may_repeat {
                return Ok(());
            }
            let (deepest, has_exclusions) = (population.deepest(), !request.excluded.is_empty());
            let shortage =
                Shortage { wanted, existing, shape, solvable, has_exclusions, depths, deepest };
            Err(GenerateError::NotEnoughBoards(Box::new(shortage)))
        };

        let open = |class| OpenClass { class, boards: count(class) };
        let mut classes =
            Vec::from_iter(solvable_classes(population, request).into_iter().map(open));
        if let (Amount::PerDepth(wanted), Some(depths)) = (request.amount, request.depths()) {
            for depth in depths.iter() {
                check_enough(wanted, count(Class::Depth(depth)), true, Some(Depths::one(depth)))?;
            }
        }
        let solvable_boards = classes.iter().map(|open| open.boards).fold(0, u64::saturating_add);
        let [solvable_rows, unsolvable_rows] = request.rows().unwrap_or([solvable_boards, 0]);
        check_enough(solvable_rows, solvable_boards, true, request.depths().cloned())?;
        check_enough(unsolvable_rows, count(Class::Unsolvable), false, None)?;
        classes.retain(|open| open.boards > 0);

        let seen_bits = match population.numbers() {
            Some(numbers) if request.unique => 2 * numbers as usize,
            _ => 0,
        };
        Ok(Plan {
            population,
            solver,
            request,
            random: Random::new(request.seed),
            rows_left: solvable_rows + unsolvable_rows,
            unsolvable_left: unsolvable_rows,
            classes,
            drawn_at_depth: 0,
            next_in_turn: 0,
            seen_numbers: vec![0; seen_bits.div_ceil(WORD_BITS)],
            seen_boards: BoardSet::default(),
        })
    }

    /// Makes the draw for the next row. Call it only while `rows_left` is above 0.
    #[inline(always)]
    pub fn draw(&mut self) -> Result<Draw, GenerateError> {
        // This is selection sampling: exactly the share is unsolvable, at uniformly random rows.
        let is_unsolvable =
            self.unsolvable_left > 0 && self.random.below(self.rows_left) < self.unsolvable_left;
        self.rows_left -= 1;
        self.unsolvable_left -= u64::from(is_unsolvable);
        let class = match self.request.amount {
            Amount::All => return self.draw_wanted(usize::MAX, Plan::draw_in_turn),
            _ if is_unsolvable => Class::Unsolvable,
            Amount::Count(_) => self.pick_solvable_class(),
            Amount::PerDepth(boards) => self.class_in_turn(boards),
        };
        if !self.request.unique && self.request.excluded.is_empty() {
            return Ok(self.population.draw(class, &mut self.random));
        }
        let is_counted = self.population.count(class).is_some();
        let attempts = if is_counted { usize::MAX } else { MAX_REPEATS };
        self.draw_wanted(attempts, |plan| plan.population.draw(class, &mut plan.random))
    }

    /// Returns the class of the least depth that has not had so many boards yet.
    fn class_in_turn(&mut self, boards: u64) -> Class {
        if self.drawn_at_depth == boards {
            self.classes.remove(0);
            self.drawn_at_depth = 0;
        }
        self.drawn_at_depth += 1;
        self.classes[0].class
    }

    /// Picks a class at random. If boards must be unique, a class closes when it has no more.
    #[inline(always)]
    fn pick_solvable_class(&mut self) -> Class {
        // A single class must take no random number, or every seed would give other boards.
        let choices = self.classes.len() as u64;
        let index = if choices > 1 { self.random.below(choices) as usize } else { 0 };
        let class = self.classes[index].class;
        if self.request.unique {
            self.classes[index].boards -= 1;
            self.classes.retain(|open| open.boards > 0);
        }
        class
    }

    /// Returns the next draw of a request for every board.
    fn draw_in_turn(&mut self) -> Draw {
        if self.population.numbers().is_some() {
            let mut number = self.next_in_turn;
            while !self.has_wanted_depth(number) {
                number += 1;
            }
            self.next_in_turn = number + 1;
            return Draw::Numbered { number, solvable: true };
        }
        if Some(self.next_in_turn.into()) == self.population.count(self.classes[0].class) {
            self.classes.remove(0);
            self.next_in_turn = 0;
        }
        let Class::Depth(depth) = self.classes[0].class else {
            unreachable!("a line is listed by depth")
        };
        let place = self.next_in_turn;
        self.next_in_turn += 1;
        Draw::Listed { depth, place }
    }

    fn has_wanted_depth(&self, number: u32) -> bool {
        match (self.request.depths(), self.population.depth_of(number)) {
            (Some(depths), Some(depth)) => depths.contains(depth),
            _ => true,
        }
    }

    /// Draws until a board comes up that is neither excluded nor a forbidden repeat.
    #[inline]
    fn draw_wanted(
        &mut self,
        attempts: usize,
        draw: impl Fn(&mut Self) -> Draw,
    ) -> Result<Draw, GenerateError> {
        for _ in 0..attempts {
            let draw = draw(self);
            if self.accept(draw)? {
                return Ok(draw);
            }
        }
        Err(match self.seen_boards.len() {
            0 => GenerateError::OnlyExcluded,
            found => GenerateError::TooManyRepeats { found },
        })
    }

    /// Tells whether the board of a draw is wanted, and remembers it if boards must be unique.
    #[inline]
    fn accept(&mut self, draw: Draw) -> Result<bool, GenerateError> {
        let Request { unique, excluded, .. } = self.request;
        let is_numbered = matches!(draw, Draw::Numbered { .. });
        if !excluded.is_empty() || (*unique && !is_numbered) {
            let mut board = Board::placeholder();
            self.population.board(draw, self.solver, &mut board)?;
            if excluded.contains(board.cells()) {
                return Ok(false);
            }
            if *unique && !is_numbered {
                return self.seen_boards.insert(board.cells());
            }
        }
        let (Draw::Numbered { number, solvable }, true) = (draw, unique) else { return Ok(true) };
        let index = 2 * number as usize + usize::from(solvable);
        let word = &mut self.seen_numbers[index / WORD_BITS];
        let bit = 1 << (index % WORD_BITS);
        let is_new = *word & bit == 0;
        *word |= bit;
        Ok(is_new)
    }
}

/// Lists the classes that a request's solvable boards come from.
fn solvable_classes(population: &Population, request: &Request) -> Vec<Class> {
    let deepest = population.deepest();
    match &request.solvable {
        Solvable::Depths(depths) => {
            let exists = |depth: &usize| deepest.is_none_or(|deepest| *depth <= deepest);
            depths.iter().filter(exists).map(Class::Depth).collect()
        }
        Solvable::Walks(moves) => {
            vec![Class::Walk { least: *moves.start() as u32, most: *moves.end() as u32 }]
        }
        // The boards of a line have no numbers, so they are listed one depth after the other.
        Solvable::Any if request.amount == Amount::All && population.goal.shape().is_line() => {
            (0..=deepest.unwrap_or(0)).map(Class::Depth).collect()
        }
        Solvable::Any => vec![Class::Solvable],
    }
}

/// Counts the excluded boards of each class that can be counted.
fn excluded_by_class(population: &Population, excluded: &BoardSet) -> HashMap<Class, u64> {
    let mut counts = HashMap::new();
    for cells in excluded.iter() {
        let board = Board::from_fn(population.goal.shape(), |cell| cells[cell]);
        let classes = if is_solvable(&board, &population.goal) {
            [Some(Class::Solvable), population.counted_depth(&board).map(Class::Depth)]
        } else {
            [Some(Class::Unsolvable), None]
        };
        for class in classes.into_iter().flatten() {
            *counts.entry(class).or_default() += 1;
        }
    }
    counts
}

/// Makes the boards for a request, and hands them to `take` in order. It holds only some at a time,
/// and stops early if the solver is cancelled.
pub fn for_each_board(
    goal: &Board,
    request: &Request,
    solver: &Solver,
    mut take: impl FnMut(Board),
) -> Result<(), GenerateError> {
    let population = Population::new(goal.clone(), request.depths(), solver)?;
    let mut plan = Plan::new(&population, request, solver)?;
    while plan.rows_left > 0 && !solver.is_cancelled() {
        let draws = (0..BOARDS_IN_A_BATCH.min(plan.rows_left)).map(|_| plan.draw());
        let draws = draws.collect::<Result<Vec<_>, _>>()?;
        // Collecting before looking makes the error the first one, whatever the threads do.
        let groups = draws.par_chunks(Solver::group_len(draws.len()));
        let groups: Vec<_> = groups.map(|draws| population.boards(draws, solver)).collect();
        for board in groups.into_iter().flatten() {
            take(board?);
        }
    }
    Ok(())
}

/// Makes all the boards for a request at once.
pub fn boards(
    goal: &Board,
    request: &Request,
    solver: &Solver,
) -> Result<Vec<Board>, GenerateError> {
    let mut boards = Vec::new();
    let rows = request.rows().map_or(0, |[solvable, unsolvable]| solvable + unsolvable);
    let rows = rows.try_into().unwrap_or(usize::MAX);
    boards.try_reserve_exact(rows).map_err(|_| GenerateError::OutOfMemory)?;
    for_each_board(goal, request, solver, |board| boards.push(board))?;
    Ok(boards)
}
