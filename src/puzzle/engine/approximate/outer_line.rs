//! Solves the outermost row or column of a board by a method that cannot fail, as people do.
//!
//! Tiles are brought home one by one, without moving those before them. The line's last tile cannot
//! get home that way, so it is solved together with its neighbour in a corner of two cells by three.

use std::collections::VecDeque;

use crate::puzzle::board::{MAX_CELLS, Move, Problem, Shape};

/// Makes the moves that solve one outer line, and leaves the smaller board that remains. A board of
/// 2x2 is solved whole. The board must be solvable, and not a single line.
pub fn solve_outer_line(problem: &mut Problem, path: &mut Vec<Move>) {
    let shape = problem.shape;
    let all_cells: Vec<usize> = (0..shape.cells()).collect();
    let Some(inwards) = inward_direction(problem) else {
        let tiles: Vec<usize> =
            all_cells.iter().copied().filter(|&cell| cell != problem.home).collect();
        return bring(problem, &tiles, &all_cells, |places| places[1..] == tiles, path);
    };
    let is_outer = |&cell: &usize| shape.step(cell, inwards.opposite()).is_none();
    let line: Vec<usize> = all_cells.iter().copied().filter(is_outer).collect();
    let [.., next_to_last, last] = line[..] else { unreachable!("the board is not a single line") };

    let mut free = all_cells;
    for &tile in &line[..line.len() - 1] {
        bring(problem, &[tile], &free, |places| places[1] == tile, path);
        free.retain(|&cell| cell != tile);
    }
    if !is_home(problem, last) {
        let going_in =
            |cell| std::iter::successors(Some(cell), |&cell| shape.step(cell, inwards)).take(3);
        let corner: Vec<usize> = going_in(next_to_last).chain(going_in(last)).collect();
        bring(
            problem,
            &[last],
            &free,
            |places| places.iter().all(|cell| corner.contains(cell)),
            path,
        );
        let pair = [next_to_last, last];
        bring(problem, &pair, &corner, |places| places[1..] == pair, path);
    }
    *problem = without(problem, &line, inwards);
}

/// Moves the blank, in the standard form.
pub fn make_move(problem: &mut Problem, step: Move) {
    let next = problem.shape.step(problem.blank, step).expect("the move stays on the board");
    problem.labels.swap(problem.blank, next);
    problem.blank = next;
}

fn is_home(problem: &Problem, tile: usize) -> bool {
    usize::from(problem.labels[tile]) == tile
}

/// Picks the edge that is furthest from the blank's home, of those that leave two lines or more.
/// Gives the direction that leads from it into the board.
fn inward_direction(problem: &Problem) -> Option<Move> {
    let (rows, cols) = (problem.shape.rows(), problem.shape.cols());
    let (row, col) = problem.shape.row_and_col(problem.home);
    let edges = [
        (Move::Down, rows, row),
        (Move::Up, rows, rows - 1 - row),
        (Move::Right, cols, col),
        (Move::Left, cols, cols - 1 - col),
    ];
    let removable = edges.into_iter().filter(|&(_, lines, _)| lines > 2);
    removable.max_by_key(|&(_, _, distance)| distance).map(|(inwards, ..)| inwards)
}

/// Gives the board that is left without one of its outer lines, which is solved.
fn without(problem: &Problem, line: &[usize], inwards: Move) -> Problem {
    let (rows, cols) = (problem.shape.rows(), problem.shape.cols());
    let shape =
        if inwards.is_vertical() { Shape::new(rows - 1, cols) } else { Shape::new(rows, cols - 1) };
    let kept: Vec<usize> = (0..rows * cols).filter(|cell| !line.contains(cell)).collect();
    let renumbered = |cell: usize| kept.binary_search(&cell).expect("it is not in the solved line");
    let mut labels = [0; MAX_CELLS];
    for (label, &cell) in labels.iter_mut().zip(&kept) {
        *label = renumbered(problem.labels[cell].into()) as u8;
    }
    Problem {
        shape: shape.expect("two lines or more are left"),
        home: renumbered(problem.home),
        blank: renumbered(problem.blank),
        labels,
        moves: problem.moves,
    }
}

/// Makes the fewest moves within `cells` after which `is_done` accepts the places of the blank and of
/// `tiles`, in that order. It searches breadth first, and all other tiles look alike to it.
fn bring(
    problem: &mut Problem,
    tiles: &[usize],
    cells: &[usize],
    is_done: impl Fn(&[usize]) -> bool,
    path: &mut Vec<Move>,
) {
    let mut numbers = [None; MAX_CELLS];
    for (number, &cell) in cells.iter().enumerate() {
        numbers[cell] = Some(number);
    }
    let index = |places: &[usize]| {
        places.iter().try_fold(0, |index, &cell| Some(index * cells.len() + numbers[cell]?))
    };
    let moved = |places: &[usize], step: Move| -> Option<Vec<usize>> {
        let (blank, next) = (places[0], problem.shape.step(places[0], step)?);
        let after = |&cell: &usize| {
            if cell == blank {
                next
            } else if cell == next {
                blank
            } else {
                cell
            }
        };
        Some(places.iter().map(after).collect())
    };
    let place_of =
        |&tile: &usize| problem.labels.iter().position(|&label| usize::from(label) == tile);
    let start: Vec<usize> =
        [problem.blank].into_iter().chain(tiles.iter().filter_map(place_of)).collect();

    let mut arrivals: Vec<Option<Move>> = vec![None; cells.len().pow(start.len() as u32)];
    let mut queue = VecDeque::from([start.clone()]);
    let mut places = loop {
        let places = queue.pop_front().expect("the tiles can be brought there");
        if is_done(&places) {
            break places;
        }
        for step in Move::ALL {
            if let Some(next) = moved(&places, step)
                && let Some(index) = index(&next)
                && arrivals[index].is_none()
            {
                arrivals[index] = Some(step);
                queue.push_back(next);
            }
        }
    };
    let mut moves = Vec::new();
    while places != start {
        let step = index(&places).and_then(|index| arrivals[index]).expect("the search came here");
        places = moved(&places, step.opposite()).expect("a move can be undone");
        moves.push(step);
    }
    for step in moves.into_iter().rev() {
        make_move(problem, step);
        path.push(step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::board::Board;
    use crate::puzzle::board::GoalTransform;

    #[test]
    fn lines_alone_solve_every_shape_and_goal() {
        let mut random: u32 = 1;
        for (rows, cols) in [(2, 2), (2, 3), (3, 3), (2, 9), (4, 5), (6, 3), (7, 7)] {
            let shape = Shape::new(rows, cols).unwrap();
            for home in (0..shape.cells()).cycle().take(150) {
                let goal = Board::from_fn(shape, |cell| {
                    ((cell + shape.cells() - home) % shape.cells()) as u8
                });
                let mut start = GoalTransform::new(&goal).problem(&goal);
                for _ in 0..2000 {
                    random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                    let step = Move::ALL[(random >> 30) as usize];
                    if start.shape.step(start.blank, step).is_some() {
                        make_move(&mut start, step);
                    }
                }
                let (mut rest, mut path) = (start.clone(), Vec::new());
                while rest.manhattan() > 0 {
                    solve_outer_line(&mut rest, &mut path);
                }
                path.into_iter().for_each(|step| make_move(&mut start, step));
                assert_eq!(start.manhattan(), 0, "{shape}, {home}");
            }
        }
    }
}
