//! The sequence of draws for a request. It is made in order on one thread, and is cheap: turning a
//! draw into a board and solving it is left to the workers.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::error::{GenerateError, Shortage};
use super::population::{Class, Draw, Population};
use super::random::Random;
use crate::puzzle::board::Board;
use crate::puzzle::engine::Solver;

/// A class that cannot be counted is taken to have no more boards after this many repeats in a row.
const MAX_REPEATS: usize = 1000;
/// The value that stands in for the size of a class whose boards cannot be counted.
const UNCOUNTED: u64 = u64::MAX;
const WORD_BITS: usize = u64::BITS as usize;

/// The boards that a user asks for.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// How many boards to draw at random. `None` asks for every solvable board in turn.
    pub count: Option<u64>,
    pub seed: u64,
    /// If this is set, each solvable board has one of these depths, all of them equally likely.
    pub depths: Option<RangeInclusive<usize>>,
    /// The share of the boards that are to be unsolvable, from 0 to 1.
    pub unsolvable_share: f64,
    /// True if every board must differ from all the others.
    pub unique: bool,
}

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
    /// When every board is wanted, this is the next board's number, or its place in its layer.
    next_in_turn: u32,
    /// When boards must be unique, this has a bit for each numbered board and one for its twin.
    seen_numbers: Vec<u64>,
    /// When boards must be unique and have no numbers, this has the cells of those drawn so far.
    seen_boards: HashSet<Box<[u8]>>,
}

impl<'a> Plan<'a> {
    /// Plans a request, or fails if the population does not have the boards to meet it.
    pub fn new(
        population: &'a Population,
        request: &'a Request,
        solver: &'a Solver,
    ) -> Result<Plan<'a>, GenerateError> {
        let shape = population.goal.shape();
        if request.count.is_none() && population.numbers().is_none() && !shape.is_line() {
            return Err(GenerateError::TooManyToList { shape });
        }
        let classes = solvable_classes(population, request);
        let solvable_boards = classes.iter().map(|open| open.boards).fold(0, u64::saturating_add);
        let unsolvable_boards = population.count(Class::Unsolvable).unwrap_or(UNCOUNTED);
        let rows = request.count.unwrap_or(solvable_boards);
        let unsolvable_rows = ((request.unsolvable_share * rows as f64).round() as u64).min(rows);

        let check_enough = |wanted: u64, existing: u64, solvable: bool| {
            let may_repeat = !request.unique && existing > 0;
            if wanted <= existing || may_repeat {
                return Ok(());
            }
            let depths = if solvable { request.depths.clone() } else { None };
            let deepest = population.deepest();
            let shortage = Shortage { wanted, existing, shape, solvable, depths, deepest };
            Err(GenerateError::NotEnoughBoards(Box::new(shortage)))
        };
        check_enough(rows - unsolvable_rows, solvable_boards, true)?;
        check_enough(unsolvable_rows, unsolvable_boards, false)?;

        let seen_bits = match population.numbers() {
            Some(numbers) if request.unique => 2 * numbers as usize,
            _ => 0,
        };
        Ok(Plan {
            population,
            solver,
            request,
            random: Random::new(request.seed),
            rows_left: rows,
            unsolvable_left: unsolvable_rows,
            classes,
            next_in_turn: 0,
            seen_numbers: vec![0; seen_bits.div_ceil(WORD_BITS)],
            seen_boards: HashSet::new(),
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
        if self.request.count.is_none() {
            return Ok(self.draw_in_turn());
        }
        let class = if is_unsolvable { Class::Unsolvable } else { self.pick_solvable_class() };
        if self.request.unique {
            self.draw_unseen(class)
        } else {
            Ok(self.population.draw(class, &mut self.random))
        }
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
        if u64::from(self.next_in_turn) == self.classes[0].boards {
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
        match (&self.request.depths, self.population.depth_of(number)) {
            (Some(depths), Some(depth)) => depths.contains(&depth),
            _ => true,
        }
    }

    /// Draws from a class until a board comes up that has not been drawn before.
    fn draw_unseen(&mut self, class: Class) -> Result<Draw, GenerateError> {
        let is_counted = self.population.count(class).is_some();
        let attempts = if is_counted { usize::MAX } else { MAX_REPEATS };
        for _ in 0..attempts {
            let draw = self.population.draw(class, &mut self.random);
            if self.mark_seen(draw)? {
                return Ok(draw);
            }
        }
        Err(GenerateError::TooManyRepeats { found: self.seen_boards.len() })
    }

    /// Remembers the board of a draw, and tells whether it is new.
    #[inline]
    fn mark_seen(&mut self, draw: Draw) -> Result<bool, GenerateError> {
        if let Draw::Numbered { number, solvable } = draw {
            let index = 2 * number as usize + usize::from(solvable);
            let word = &mut self.seen_numbers[index / WORD_BITS];
            let bit = 1 << (index % WORD_BITS);
            let is_new = *word & bit == 0;
            *word |= bit;
            return Ok(is_new);
        }
        let mut board = Board::placeholder();
        self.population.board(draw, self.solver, &mut board)?;
        Ok(self.seen_boards.insert(board.cells().into()))
    }
}

/// Lists the classes that a request's solvable boards come from.
fn solvable_classes(population: &Population, request: &Request) -> Vec<OpenClass> {
    let open = |class| OpenClass { class, boards: population.count(class).unwrap_or(UNCOUNTED) };
    let deepest = population.deepest();
    let depths = match &request.depths {
        Some(depths) => *depths.start()..=deepest.unwrap_or(usize::MAX).min(*depths.end()),
        // The boards of a line have no numbers, so they are listed one depth after the other.
        None if request.count.is_none() && population.goal.shape().is_line() => {
            0..=deepest.unwrap_or(0)
        }
        None => return vec![open(Class::Solvable)],
    };
    depths.map(|depth| open(Class::Depth(depth))).collect()
}

/// The greatest depth that may be asked for. A plan keeps an entry for each depth.
pub const MAX_DEPTH: usize = 10_000;

/// Makes all the boards for a request at once.
pub fn boards(
    goal: &Board,
    request: &Request,
    solver: &Solver,
) -> Result<Vec<Board>, GenerateError> {
    let population = Population::new(goal.clone(), request.depths.as_ref(), solver)?;
    let mut plan = Plan::new(&population, request, solver)?;
    let mut draws = Vec::new();
    while plan.rows_left > 0 {
        draws.push(plan.draw()?);
    }
    // Collecting in two steps makes the error the first one, whatever the threads do.
    let groups = draws.par_chunks(Solver::group_len(draws.len()));
    let boards: Vec<_> = groups.flat_map_iter(|draws| population.boards(draws, solver)).collect();
    boards.into_iter().collect()
}
