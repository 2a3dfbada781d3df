//! `tilebatch show`: a solution, or a given path, step by step.

use std::time::Duration;

use super::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::pipeline::{Context, Remark};
use crate::app::read::ReadOptions;
use crate::puzzle::board::{Board, Move, Notation};
use crate::puzzle::engine::{Detail, EffortLevel, Status};
use crate::syntax::cells::parse_board;
use crate::syntax::grammar::{AnswerSyntax, CellKind, TextReader};
use crate::syntax::text;
use crate::verdict::{Case, Rules, Ruling, Verdict};

pub struct Settings {
    pub board: String,
    /// The moves to draw in place of the solution.
    pub path: Option<String>,
    /// The effort with which a large board gets a short path, in place of an optimal one.
    pub approximate: Option<EffortLevel>,
    pub notation: Notation,
    pub read: ReadOptions,
}

/// A board, and the moves to draw from it.
pub struct ShownPath {
    pub board: Board,
    /// The moves, all of which are legal.
    pub moves: Vec<Move>,
    pub kind: PathKind,
}

/// Where the moves come from.
pub enum PathKind {
    /// The solver's optimal path, which is empty unless the board was solved.
    Optimal(Status),
    /// A short path to the goal, which no fewer than `bound` moves can reach.
    Approximate { bound: u32 },
    /// The user's own path, up to its first illegal move.
    Given(Ruling),
}

pub fn run(settings: &Settings, context: &Context<'_>) -> Result<ShownPath, Diagnostic> {
    let Settings { read, notation, .. } = settings;
    let written = settings.board.as_bytes();
    let board = parse_board(written, read.size.or(read.goal_shape()), read.blank.as_deref())
        .map_err(|cause| {
            Diagnostic::general(CommandError::NotABoard { cause, text: text::excerpt(written) })
        })?;
    let goal = read.goal_for(board.shape()).map_err(Diagnostic::general)?;
    context.start_threads()?;
    if let Some(path) = &settings.path {
        return given_path(board, goal, path, *notation, context);
    }
    let outcome = match settings.approximate {
        Some(level) => context.solver.approximate_to(&board, &goal, level)?,
        None => context.solver.solve_to(&board, &goal, Detail::Path)?,
    };
    if outcome.has_reached_limit() {
        context.console.note(&Diagnostic::general(Remark::TimeLimitReached));
    }
    Ok(match (outcome.status, outcome.short_path) {
        (Status::Limit { bound }, Some(moves)) => {
            ShownPath { board, moves, kind: PathKind::Approximate { bound } }
        }
        (status, _) => ShownPath { board, moves: outcome.path, kind: PathKind::Optimal(status) },
    })
}

fn given_path(
    board: Board,
    goal: Board,
    path: &str,
    notation: Notation,
    context: &Context<'_>,
) -> Result<ShownPath, Diagnostic> {
    let text = text::excerpt(path.as_bytes());
    let syntax = AnswerSyntax { notation, ..AnswerSyntax::default() };
    let answer =
        TextReader::new(&syntax, vec![board.shape()]).answer(path.as_bytes(), CellKind::Paths);
    if answer.paths().is_empty() && answer.shown.is_empty() {
        return Err(Diagnostic::general(CommandError::NotAPath(text)));
    }
    // Drawing a path should not wait for a long search.
    let truth = context.solver.count_briefly(&board, &goal, Duration::from_secs(1))?;
    let rules = Rules { notation, ..Rules::default() };
    let case = Case::new(board, goal, truth);
    match rules.judge(&case, &answer) {
        Ruling { verdict: Verdict::Malformed, reason: Some(reason), .. } => {
            Err(Diagnostic::general(CommandError::MalformedPath { reason: reason.into(), text }))
        }
        ruling => {
            let moves = rules.legal_moves(&case, &answer).unwrap_or_default();
            Ok(ShownPath { board: case.board, moves, kind: PathKind::Given(ruling) })
        }
    }
}
