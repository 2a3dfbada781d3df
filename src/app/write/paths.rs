//! A path drawn step by step as text or as SVG.

use super::format::Escaped;
use crate::puzzle::board::{Board, Move, Notation};

/// A path to be drawn as one board for each step.
pub struct Filmstrip {
    pub start: Board,
    /// The moves, all of which are legal.
    pub moves: Vec<Move>,
    pub notation: Notation,
    pub caption: String,
}

/// A board to be drawn under a title.
pub struct Picture {
    pub board: Board,
    pub title: String,
    /// The tile that has just moved, or 0.
    pub moved: u8,
}

/// Draws boards of one shape in strips of `width` columns, with an empty line below each strip.
pub fn side_by_side(pictures: &[Picture], width: usize, colour: bool) -> String {
    const GAP: usize = 4;
    let shape = pictures[0].board.shape();
    let digits = (shape.cells() - 1).to_string().len();
    let drawn = shape.cols() * (digits + 1) - 1;
    let slot = pictures.iter().map(|picture| picture.title.len()).fold(drawn, usize::max) + GAP;
    let mut lines: Vec<String> = Vec::new();
    for strip in pictures.chunks(((width + GAP) / slot).max(1)) {
        lines.push(strip.iter().map(|picture| format!("{:slot$}", picture.title)).collect());
        for row in 0..shape.rows() {
            let draw = |picture: &Picture| {
                let tile = |&tile: &u8| match tile {
                    0 => format!("{:>digits$}", "."),
                    _ if colour && tile == picture.moved => {
                        format!("\x1b[1;7m{tile:>digits$}\x1b[0m")
                    }
                    _ => format!("{tile:>digits$}"),
                };
                let cells = &picture.board.cells()[row * shape.cols()..][..shape.cols()];
                cells.iter().map(tile).collect::<Vec<_>>().join(" ") + &" ".repeat(slot - drawn)
            };
            lines.push(strip.iter().map(draw).collect());
        }
        lines.push(String::new());
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

impl Filmstrip {
    fn pictures(&self) -> Vec<Picture> {
        let mut pictures =
            vec![Picture { board: self.start.clone(), title: "start".to_owned(), moved: 0 }];
        for (index, &step) in self.moves.iter().enumerate() {
            let before = &pictures[index].board;
            let board = before.moved(step).expect("the moves are legal");
            let mut written = Vec::new();
            self.notation.write_path(before, &[step], &mut written);
            let title = format!("{}: {}", index + 1, written.escape_ascii());
            let moved = board.cells()[before.blank()];
            pictures.push(Picture { board, title, moved });
        }
        pictures
    }

    /// Draws as many boards side by side as fit in `width` columns.
    pub fn text(&self, width: usize, colour: bool) -> String {
        format!("{}{}\n", side_by_side(&self.pictures(), width, colour), self.caption.trim_end())
    }

    pub fn svg(&self) -> String {
        const TILE: usize = 30;
        const MARGIN: usize = 18;
        const LINE: usize = 20;
        const WIDTH: usize = 900;
        /// The width of one character of the caption.
        const CHARACTER: usize = 9;
        let pictures = self.pictures();
        let slot_width = self.start.cols().max(2) * TILE + MARGIN;
        let slot_height = self.start.rows() * TILE + LINE + MARGIN;
        let across = (WIDTH / slot_width).clamp(1, pictures.len());
        let width =
            (across * slot_width).max(self.caption.len().min(60) * CHARACTER + MARGIN) + MARGIN;
        let mut body = String::new();
        for (index, Picture { board, title, moved }) in pictures.iter().enumerate() {
            let left = MARGIN + index % across * slot_width;
            let top = MARGIN + index / across * slot_height + LINE;
            body += &format!(
                "<g transform=\"translate({left} {top})\">\n<text y=\"-7\" fill=\"#555\">{}</text>\n",
                Escaped(title)
            );
            for (cell, &tile) in board.cells().iter().enumerate().filter(|(_, tile)| **tile != 0) {
                let (x, y) = (cell % board.cols() * TILE, cell / board.cols() * TILE);
                let (fill, ink) =
                    if tile == *moved { ("#2463c5", "#fff") } else { ("#e6e8ec", "#111") };
                body += &format!(
                    "<rect x=\"{x}\" y=\"{y}\" width=\"28\" height=\"28\" rx=\"4\" fill=\"{fill}\"/>\
                     <text x=\"{}\" y=\"{}\" text-anchor=\"middle\" fill=\"{ink}\">{tile}</text>\n",
                    x + 14,
                    y + 19
                );
            }
            body += "</g>\n";
        }
        let mut height = MARGIN + pictures.len().div_ceil(across) * slot_height;
        for line in self.caption.as_bytes().chunks((width - 2 * MARGIN) / CHARACTER) {
            let line = String::from_utf8_lossy(line);
            body += &format!(
                "<text x=\"{MARGIN}\" y=\"{}\" font-family=\"monospace\">{}</text>\n",
                height + 6,
                Escaped(&line)
            );
            height += LINE;
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"sans-serif\" font-size=\"14\" role=\"img\">\n<title>{}</title>\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n",
            Escaped(&self.caption)
        )
    }
}
