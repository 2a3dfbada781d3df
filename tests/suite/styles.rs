//! The ways in which programs print their answers.

use crate::oracle::step;
use crate::support::oracle_3x3;

/// What a program has found for one board. A test may spoil any part of it.
#[derive(Clone, Debug)]
pub struct Found {
    /// The board's place, from 1.
    pub number: usize,
    pub board: String,
    pub is_solvable: bool,
    pub path: String,
    pub count: String,
    /// The start, and the board after each move.
    pub boards: Vec<String>,
}

impl Found {
    pub fn right(number: usize, board: &str) -> Found {
        let is_solvable = oracle_3x3().moves(board) >= 0;
        Found { is_solvable, ..Found::by_path(number, board, oracle_3x3().path(board)) }
    }

    fn by_path(number: usize, board: &str, path: String) -> Found {
        let mut boards = vec![board.to_owned()];
        for letter in path.chars() {
            boards.push(step(boards.last().unwrap(), 3, letter).unwrap());
        }
        let count = path.len().to_string();
        Found { number, board: board.to_owned(), is_solvable: true, path, count, boards }
    }

    /// The same path, after one move and its reverse.
    pub fn with_detour(&self) -> Found {
        let detour = if step(&self.board, 3, 'u').is_some() { "ud" } else { "du" };
        Found::by_path(self.number, &self.board, format!("{detour}{}", self.path))
    }

    fn words(&self) -> Vec<&'static str> {
        let word = |letter| match letter {
            'd' => "Down",
            'l' => "Left",
            'r' => "Right",
            'u' => "Up",
            'N' => "None",
            _ => "Stuck",
        };
        self.path.chars().map(word).collect()
    }

    fn grids(&self, above: &str) -> String {
        self.boards.iter().map(|board| format!("{above}{}\n", grid(board))).collect()
    }

    /// A statistic that differs from board to board, and could pass for a count.
    fn nodes(&self) -> usize {
        self.number * 7 % 23
    }
}

fn spaced(cells: &str) -> String {
    cells.chars().map(String::from).collect::<Vec<_>>().join(" ")
}

fn grid(board: &str) -> String {
    [&board[..3], &board[3..6], &board[6..]].map(|row| spaced(row) + "\n").concat()
}

pub struct Style {
    pub name: &'static str,
    pub header: &'static str,
    solved: fn(&Found) -> String,
    unsolvable: fn(&Found) -> String,
}

impl Style {
    /// One board's answer, with its last line end.
    pub fn print(&self, found: &Found) -> String {
        let print = if found.is_solvable { self.solved } else { self.unsolvable };
        print(found) + "\n"
    }
}

const fn lines(
    name: &'static str,
    solved: fn(&Found) -> String,
    unsolvable: fn(&Found) -> String,
) -> Style {
    Style { name, header: "", solved, unsolvable }
}

/// The styles in which each answer names its board.
pub const NAMING: [&str; 7] = [
    "cases",
    "file names",
    "a move on each line",
    "numbered steps",
    "echoes",
    "boards with their counts",
    "table with ids",
];

pub const STYLES: &[Style] = &[
    lines("counts", |it| it.count.clone(), |_| "-1".into()),
    lines("letters", |it| it.path.clone(), |_| "unsolvable".into()),
    lines("capitals", |it| it.path.to_uppercase() + "\r", |_| "unsolvable\r".into()),
    lines("lists", |it| format!("{:?}", it.words()), |_| "No path found.".into()),
    lines("count, then path", |it| format!("{}\n{}", it.count, it.path), |_| "-1".into()),
    lines(
        "cases",
        |it| format!("Case #{}: {}", it.number, it.count),
        |it| format!("Case #{}: Impossible", it.number),
    ),
    lines(
        "file names",
        |it| format!("b{:02}.txt: {}", it.number, it.path),
        |it| format!("b{:02}.txt: no solution", it.number),
    ),
    lines(
        "sentences",
        |it| format!("Finished in {} moves, {} nodes visited", it.count, it.nodes()),
        |_| "This puzzle is not solvable.".into(),
    ),
    lines(
        "colours",
        |it| format!("\x1b[32mdepth={}\x1b[0m expanded={}", it.count, it.nodes()),
        |_| "\x1b[31munsolvable\x1b[0m".into(),
    ),
    lines(
        "boxed",
        |it| format!("\\boxed{{{}}}", it.words().join(", ")),
        |_| "\\boxed{unsolvable}".into(),
    ),
    lines(
        "tags",
        |it| format!("<answer>{}</answer>", it.count),
        |_| "<answer>unsolvable</answer>".into(),
    ),
    lines(
        "reports",
        |it| {
            format!(
                "path_to_goal: {:?}\ncost_of_path: {}\nnodes_expanded: {}",
                it.words(),
                it.count,
                it.nodes()
            )
        },
        |_| "No solution".into(),
    ),
    lines(
        "a move on each line",
        |it| format!("Puzzle {}:\n{}", it.number, it.words().join("\n")),
        |it| format!("Puzzle {}:\nunsolvable", it.number),
    ),
    lines("arrows", |it| it.boards.join(" -> "), |_| "unsolvable".into()),
    lines(
        "a board on each line",
        |it| it.boards.iter().map(|board| spaced(board) + "\n").collect(),
        |_| "unsolvable\n".into(),
    ),
    lines(
        "count, then grids",
        |it| format!("Minimum number of moves = {}\n{}", it.count, it.grids("3\n")),
        |_| "No solution possible".into(),
    ),
    lines(
        "grids, then statistics",
        |it| format!("{}Moves: {}\nNodes: {}", it.grids(""), it.count, it.nodes()),
        |_| "Unsolvable".into(),
    ),
    lines(
        "numbered steps",
        |it| {
            let steps = it.boards.iter().enumerate();
            let steps = steps.map(|(number, board)| format!("Step {number}:\n{}", grid(board)));
            format!("Test {}\n{}", it.number, steps.collect::<String>())
        },
        |it| format!("Test {}\nno solution", it.number),
    ),
    lines(
        "echoes",
        |it| format!("Start:\n{}Path: {:?}", grid(&it.board), it.words()),
        |it| format!("Start:\n{}There is no solution.", grid(&it.board)),
    ),
    lines(
        "moves between grids",
        |it| {
            let moves = ["None"].into_iter().chain(it.words()).chain(std::iter::repeat("Up"));
            let steps = it.boards.iter().zip(moves.take(it.boards.len().max(it.path.len() + 1)));
            let later = it.words().into_iter().skip(it.boards.len().saturating_sub(1));
            let steps: String =
                steps.map(|(board, step)| format!("Move: {step}\n{}", grid(board))).collect();
            steps + &later.map(|step| format!("Move: {step}\n")).collect::<String>()
        },
        |_| "The goal is not reachable".into(),
    ),
    lines(
        "boards with their counts",
        |it| format!("{}: {}", spaced(&it.board), it.count),
        |it| format!("{}: cannot be solved", spaced(&it.board)),
    ),
    lines(
        "flags",
        |it| format!("Solvable: True\nRoute: {} ({} moves)", it.words().join(" -> "), it.count),
        |_| "Solvable: False".into(),
    ),
    Style {
        name: "table with ids",
        header: "id,path\n",
        solved: |it| format!("T{},{}", it.number - 1, it.path),
        unsolvable: |it| format!("T{},unsolvable", it.number - 1),
    },
    Style {
        name: "table",
        header: "moves,path,nodes\n",
        solved: |it| format!("{},{},{}", it.count, it.path, it.nodes()),
        unsolvable: |_| "-1,,0".into(),
    },
    Style {
        name: "table with boards",
        header: "board\tsteps\n",
        solved: |it| format!("{}\t{}", it.board, it.count),
        unsolvable: |it| format!("{}\t-1", it.board),
    },
    lines(
        "replies",
        |it| {
            format!(
                r#"{{"response": "It is not 40 moves.\n<answer>{}</answer>"}}"#,
                it.words().join(" ")
            )
        },
        |_| r#"{"response": "The parity is odd.\n<answer>unsolvable</answer>"}"#.into(),
    ),
];
