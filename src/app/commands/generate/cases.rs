//! Generated boards as a judge's test cases: a file for each board, and one for its answer.
//!
//! The cases are made in batches and set aside in a spool, so memory does not grow with their
//! number, and a run that fails on a board leaves the folder as it was.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::settings::{CaseLayout, Cases, Settings};
use crate::app::commands::error::CommandError;
use crate::app::diagnostic::Diagnostic;
use crate::app::io::{Output, Spool, create_folder};
use crate::app::pipeline::Context;
use crate::app::write::{Extra, OutputKind, ResultOptions, ResultWriter};
use crate::puzzle::board::Board;
use crate::puzzle::engine::Solver;
use crate::puzzle::generate;
use crate::puzzle::generate::{Amount, Depths, GenerateError, Plan, Population, Request, Solvable};
use crate::puzzle::tables::MAX_GRAPH_CELLS;

const CASES_IN_A_BATCH: u64 = 4096;
/// The size of the length that stands before each file's content in the spool.
const LEN_BYTES: usize = size_of::<usize>();

pub fn write(settings: &Settings, cases: &Cases, context: &Context<'_>) -> Result<(), Diagnostic> {
    let mut spool = Spool::default();
    let count = make_cases(settings, context, &mut spool)?;
    prepare_folders(cases, count)?;

    context.console.begin(Some(count));
    let answer_extension = if cases.layout == CaseLayout::Kattis { "ans" } else { "out" };
    let mut offset = 0;
    let mut content = Vec::new();
    for number in 1..=count {
        let stem = cases.folder.join(case_name(cases.layout, number, count));
        for extension in ["in", answer_extension] {
            let mut len = [0; LEN_BYTES];
            spool.read_at(offset, &mut len).map_err(about_spool)?;
            content.resize(usize::from_ne_bytes(len), 0);
            spool.read_at(offset + LEN_BYTES as u64, &mut content).map_err(about_spool)?;
            offset += (LEN_BYTES + content.len()) as u64;
            Output::write_file(Some(&stem.with_extension(extension)), &content)?;
        }
        context.console.advance(number, number);
    }
    Ok(())
}

/// Puts each case's input and answer in the spool, and returns the number of cases.
fn make_cases(
    settings: &Settings,
    context: &Context<'_>,
    spool: &mut Spool,
) -> Result<u64, Diagnostic> {
    let Settings { goal, request, .. } = settings;
    let solver = context.solver;
    let population = Population::new(goal.clone(), request.depths(), solver)?;
    let mut plan = Plan::new(&population, request, solver)?;
    let edge_cases = edge_cases(settings, solver)?;
    let count = plan.rows_left.saturating_add(edge_cases.len() as u64);

    let wants_paths =
        settings.results.kind == OutputKind::Paths || settings.results.with.contains(&Extra::Path);
    let kind = if wants_paths { OutputKind::Paths } else { OutputKind::Plain };
    let options = ResultOptions { kind, ..settings.results.clone() };
    let results = ResultWriter::new(&options, &[]).map_err(Diagnostic::general)?;

    context.console.begin(Some(count));
    let made = AtomicU64::new(0);
    let make_case = |board: &Board| -> Result<Vec<u8>, GenerateError> {
        let outcome = settings.solve(solver, board, results.detail())?;
        let mut case = Vec::new();
        push_file(&mut case, |input| settings.style.write(board, &settings.blank, input));
        push_file(&mut case, |answer| results.write(board, &outcome, answer));
        let made = made.fetch_add(1, Ordering::Relaxed) + 1;
        context.console.advance(made, made);
        Ok(case)
    };
    let make_drawn_case = |draw| {
        let mut board = Board::placeholder();
        population.board(draw, solver, &mut board)?;
        make_case(&board)
    };
    while plan.rows_left > 0 {
        let mut draws = Vec::new();
        for _ in 0..CASES_IN_A_BATCH.min(plan.rows_left) {
            draws.push(plan.draw()?);
        }
        // Collecting before looking makes the error the first one, whatever the threads do.
        let batch: Vec<_> = draws.into_par_iter().map(make_drawn_case).collect();
        for case in batch {
            spool.append(&case?).map_err(about_spool)?;
        }
    }
    for board in &edge_cases {
        spool.append(&make_case(board)?).map_err(about_spool)?;
    }
    Ok(count)
}

/// Appends what `write` writes, behind its length.
fn push_file(case: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let mut content = Vec::new();
    write(&mut content);
    case.extend(content.len().to_ne_bytes());
    case.extend(content);
}

fn about_spool(error: std::io::Error) -> Diagnostic {
    Diagnostic::at_path(&std::env::temp_dir(), error)
}

fn case_name(layout: CaseLayout, number: u64, cases: u64) -> String {
    match (layout, number) {
        (CaseLayout::Flat, _) => number.to_string(),
        (CaseLayout::Kattis, 1) => "data/sample/1".to_owned(),
        // Kattis runs its cases in the order of their names.
        (CaseLayout::Kattis, _) => {
            format!("data/secret/{number:0width$}", width = cases.to_string().len())
        }
    }
}

/// Returns a solved board, one of one move, an unsolvable one and, if known, a deepest one.
fn edge_cases(settings: &Settings, solver: &Solver) -> Result<Vec<Board>, GenerateError> {
    let goal = &settings.goal;
    let one_board =
        Request { amount: Amount::Count(1), seed: settings.request.seed, ..Request::default() };
    let at_depth =
        |depth| Request { solvable: Solvable::Depths(Depths::one(depth)), ..one_board.clone() };
    let mut requests = vec![at_depth(0), at_depth(1)];
    // A board of two cells cannot be unsolvable.
    if goal.cells().len() > 2 {
        requests.push(Request { unsolvable_share: 1.0, ..one_board.clone() });
    }
    if goal.cells().len() <= MAX_GRAPH_CELLS || goal.shape().is_line() {
        let population = Population::new(goal.clone(), Some(&Depths::one(1)), solver)?;
        requests.extend(population.deepest().map(at_depth));
    }
    let mut boards = Vec::new();
    for request in &requests {
        boards.extend(generate::boards(goal, request, solver)?);
    }
    boards.retain(|board| !settings.request.excluded.contains(board.cells()));
    Ok(boards)
}

/// Creates the folders. A numbered case that an earlier, larger run left behind is an error, since
/// it would be judged with the new ones.
fn prepare_folders(cases: &Cases, count: u64) -> Result<(), Diagnostic> {
    let input_path =
        |number| cases.folder.join(case_name(cases.layout, number, count)).with_extension("in");
    // Only the first case can have a folder of its own.
    for input in [input_path(1), input_path(count)] {
        let Some(folder) = input.parent() else { continue };
        create_folder(folder)?;
        let Ok(entries) = folder.read_dir() else { continue };
        for entry in entries.flatten() {
            let path = entry.path();
            if let Some(number) = input_number(&path)
                && !((1..=count).contains(&number) && path == input_path(number))
            {
                return Err(Diagnostic::at_path(&path, CommandError::StaleCase));
            }
        }
    }
    Ok(())
}

fn input_number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_suffix(".in")?.parse().ok()
}
