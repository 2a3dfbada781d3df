use std::sync::Mutex;

use super::*;
use crate::puzzle::board::{Board, Goal, GoalTransform};
use crate::puzzle::engine::outcome::{Detail, Status};

fn goal(size: &str) -> Board {
    Goal::Last.board(size.parse().unwrap()).unwrap()
}

fn solve(solver: &Solver, size: &str, cells: &[u8]) -> Status {
    let board = Board::from_cells(size.parse().unwrap(), cells).unwrap();
    solver.solve_to(&board, &goal(size), Detail::Count).unwrap().status
}

#[test]
fn clones_share_tables_but_not_settings() {
    let solver = Solver::new();
    let mut clone = solver.clone();
    clone.set_time_limit(Some(Duration::from_secs(60)));
    clone.set_threads(NonZeroUsize::MIN);
    clone.set_cancel_token(CancelToken::new());
    clone.cancel();

    let transform = GoalTransform::new(&goal("3x3"));
    let table = clone.table(&transform).unwrap();
    assert!(Arc::ptr_eq(table, solver.built_table(&transform).unwrap()));
    assert_eq!(solver.options().time_limit, None);
    assert_eq!(solver.options().threads, None);
    assert!(clone.is_cancelled() && !solver.is_cancelled());

    let reversed: Vec<u8> = (0..49).rev().collect();
    assert!(matches!(solve(&clone, "7x7", &reversed), Status::Limit { .. }));
}

#[test]
fn only_parallel_work_starts_the_pool_and_builds_take_its_size() {
    let threads = rayon::current_num_threads() + 1;
    let build_sizes = Arc::new(Mutex::new(Vec::new()));
    let observed = build_sizes.clone();
    let solver = Solver::with_options(SolverOptions {
        tier: Some(Tier::Small),
        threads: NonZeroUsize::new(threads),
        observer: Some(Arc::new(move |_| {
            observed.lock().unwrap().push(rayon::current_num_threads());
        })),
        ..SolverOptions::default()
    });
    let pool = solver.pool.as_ref().unwrap();

    let hardest = [8, 6, 7, 2, 5, 4, 3, 0, 1];
    assert_eq!(solve(&solver, "3x3", &hardest), Status::Solved(31));
    solver.table(&GoalTransform::new(&goal("3x3"))).unwrap();
    assert_eq!(solve(&solver, "3x3", &hardest), Status::Solved(31));
    assert!(!pool.is_started());

    let one_move = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11];
    assert_eq!(solve(&solver, "4x3", &one_move), Status::Solved(1));
    assert!(pool.is_started());
    let mut build_sizes = build_sizes.lock().unwrap();
    build_sizes.dedup();
    assert_eq!(*build_sizes, [threads]);
}

#[test]
fn a_batch_gets_a_table_if_it_pays_and_fits() {
    let solver =
        Solver::with_options(SolverOptions { memory: Some(0), ..SolverOptions::default() });
    let has_table =
        |size, boards| solver.table_for_batch(&GoalTransform::new(&goal(size)), boards).is_some();
    assert!(!has_table("3x3", 10));
    assert!(has_table("3x3", 1000));
    assert!(has_table("3x3", 0));
    for size in ["1x9", "3x4", "4x4"] {
        assert!(!has_table(size, usize::MAX), "{size}");
    }
}
