//! Matches rows against a template, and gathers their cells.

use super::free::{FreeField, FreeScanner, Rewrite};
use super::template::{Step, Template};
use crate::puzzle::kernels::{Lanes, window};

pub const BLOCK_ROWS: usize = 256;

/// What a scan has found in the rows that match.
pub(super) struct ScannedRows {
    pub cells: [[u8; 16]; BLOCK_ROWS],
    /// They are there only if each row has its own goal.
    pub goals: [[u8; 16]; BLOCK_ROWS],
    /// Where each row and each of its steps' fixed parts start, and then where the next row does.
    pub anchors: Vec<u32>,
    /// For each anchor that a free field ends at, how that field is to be written. They are set
    /// only if one of them is a change.
    pub rewrites: Vec<Rewrite>,
    /// The number of anchors for each row.
    pub stride: usize,
    pub texts: TextsSeen,
}

/// What at least one free text in a block is like.
#[derive(Default)]
pub(super) struct TextsSeen {
    pub has_quotes: bool,
    /// It is not written as it stands.
    pub has_rewrites: bool,
    pub has_line_ends: bool,
}

impl ScannedRows {
    pub fn new(template: &Template) -> ScannedRows {
        let stride = template.steps.len() + 1;
        ScannedRows {
            cells: [[0; 16]; _],
            goals: [[0; 16]; _],
            anchors: vec![0; (BLOCK_ROWS + 1) * stride],
            rewrites: vec![Rewrite::None; BLOCK_ROWS * stride],
            stride,
            texts: TextsSeen::default(),
        }
    }

    pub fn row_start(&self, row: usize) -> usize {
        self.anchors[row * self.stride] as usize
    }
}

pub(super) struct Scan<'a> {
    pub template: &'a Template,
    pub bytes: &'a [u8],
    pub at: usize,
    pub most_rows: usize,
    pub found: &'a mut ScannedRows,
}

impl Scan<'_> {
    /// Gathers the cells of the rows that match, and returns how many do. Unless `QUOTES`, a row
    /// does not match if a free text has quotes or needs them.
    #[inline(always)]
    pub fn run<L: Lanes, const GOALS: bool, const QUOTES: bool>(self, lanes: L) -> usize {
        let template = self.template;
        if GOALS {
            return self.rows::<L, GOALS, QUOTES>(lanes, &template.steps);
        }
        // With a known number of steps, they stay in registers.
        match template.steps[..] {
            [only] if only.free.is_none() => {
                self.rows::<L, false, false>(lanes, &[Step { free: None, ..only }])
            }
            [only] if only.free == Some(FreeField::Cell) => self
                .rows::<L, false, QUOTES>(lanes, &[Step { free: Some(FreeField::Cell), ..only }]),
            [first, second] => self.rows::<L, false, QUOTES>(lanes, &[first, second]),
            _ => self.rows::<L, false, QUOTES>(lanes, &template.steps),
        }
    }

    #[inline(always)]
    fn rows<L: Lanes, const GOALS: bool, const QUOTES: bool>(
        self,
        lanes: L,
        steps: &[Step],
    ) -> usize {
        let Scan { template, bytes, mut at, most_rows, found } = self;
        let ScannedRows { cells, goals, anchors, rewrites, texts, .. } = found;
        *texts = TextsSeen::default();
        let scanner = FreeScanner::new(lanes, template.rules);
        let stride = steps.len() + 1;
        for (row, (cells, anchors)) in
            cells[..most_rows].iter_mut().zip(anchors.chunks_exact_mut(stride)).enumerate()
        {
            anchors[0] = at as u32;
            let (mut board, mut goal) = (lanes.splat(0), lanes.splat(0));
            for (index, (step, anchor)) in steps.iter().zip(&mut anchors[1..]).enumerate() {
                if let Some(kind) = step.free {
                    let Some(field) = scanner.find::<QUOTES>(kind, bytes, at) else { return row };
                    at += field.len;
                    if QUOTES {
                        rewrites[row * stride + index + 1] = field.rewrite;
                        texts.has_quotes |= field.is_quoted;
                        texts.has_rewrites |= field.rewrite != Rewrite::None;
                        texts.has_line_ends |= field.spans_lines;
                    }
                }
                let Some(window) = window(bytes, at) else { return row };
                let window = lanes.load(window);
                if step.fixed & !lanes.bits(lanes.eq(window, lanes.load(&step.expected))) != 0 {
                    return row;
                }
                board = lanes.or(board, lanes.shuffle(window, lanes.load(&step.gather)));
                if GOALS {
                    goal = lanes.or(goal, lanes.shuffle(window, lanes.load(&step.gather_goal)));
                }
                *anchor = at as u32;
                at += step.len;
            }
            *cells = lanes.fold(board);
            if GOALS {
                goals[row] = lanes.fold(goal);
            }
        }
        anchors[most_rows * stride] = at as u32;
        most_rows
    }
}
