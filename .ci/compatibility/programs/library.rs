//! Uses all of the release's public Rust API. It must go on compiling, and printing `library.out`.
//!
//! The wording of messages may change, so those go to standard error, which is `library.err`.

use std::fmt::{Debug, Display};
use std::hash::{BuildHasher, Hash, RandomState};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use tilebatch::{
    Board, CancelToken, Checked, Count, Error, Goal, Move, Outcome, Sample, Solver, Verdict,
    default_cache_dir, is_solvable,
};

/// Prints an expression beside its value.
macro_rules! show {
    ($value:expr) => {
        print(stringify!($value), $value)
    };
}

/// Prints an expression that must fail beside the variant of its error.
macro_rules! show_error {
    ($result:expr) => {
        print_error(stringify!($result), $result.err().expect(stringify!($result)))
    };
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    traits();
    signatures();
    moves();
    boards()?;
    goals()?;
    errors();
    paths()?;
    counts()?;
    verdicts()?;
    samples()?;
    limits()?;
    caches()?;
    Ok(())
}

fn traits() {
    fn shared<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
    fn value<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn parsed<T: Eq + FromStr<Err = Error>>() {}
    fn key<T: Eq + Hash>() {}
    fn copied<T: Copy + Eq + Hash>() {}
    fn displayed<T: Display>() {}
    fn ordered<T: Ord>() {}
    fn compared<T: Eq>() {}
    fn default<T: Default>() {}
    fn error<T: Eq + std::error::Error>() {}

    let _ = (value::<Board>, parsed::<Board>, key::<Board>, displayed::<Board>);
    let _ = (value::<CancelToken>, default::<CancelToken>);
    let _ = (value::<Checked>, compared::<Checked>);
    let _ = (value::<Count>, copied::<Count>);
    let _ = (value::<Error>, error::<Error>);
    let _ = (value::<Goal>, parsed::<Goal>, default::<Goal>);
    let _ = (value::<Move>, parsed::<Move>, copied::<Move>, displayed::<Move>, ordered::<Move>);
    let _ = (value::<Outcome>, value::<Sample>);
    let _ = (shared::<Solver>, default::<Solver>);
    let _ = (value::<Verdict>, copied::<Verdict>, displayed::<Verdict>);
}

/// A call would go on compiling with many a changed type, which these do not.
fn signatures() {
    type Fallible<T> = Result<T, Error>;
    let _: fn() -> Option<PathBuf> = default_cache_dir;
    let _: fn(&Board, &Goal) -> Fallible<bool> = is_solvable;

    let _: fn(usize, usize, &[u8]) -> Fallible<Board> = Board::new;
    let _: fn(usize, usize, &str) -> Fallible<Board> = Board::parse;
    let _: [fn(&Board) -> usize; 2] = [Board::rows, Board::cols];
    let _: fn(&Board) -> &[u8] = Board::cells;
    let _: fn(&Board, Move) -> Option<Board> = Board::moved;
    let _: fn(&Goal, usize, usize) -> Fallible<Board> = Goal::to_board;
    let _: fn(Box<Board>) -> Goal = Goal::Board;
    let _: fn(Move) -> Move = Move::opposite;

    let _: fn() -> CancelToken = CancelToken::new;
    let _: fn(&CancelToken) = CancelToken::cancel;
    let _: fn(&CancelToken) -> bool = CancelToken::is_cancelled;

    let _: fn(&Checked) -> Verdict = Checked::verdict;
    let _: fn(&Checked) -> Count = Checked::optimum;
    let _: fn(&Checked) -> Option<i64> = Checked::gap;
    let _: fn(&Checked) -> &str = Checked::detail;
    let _: [fn(u32) -> Count; 2] = [Count::Moves, Count::AtLeast];
    const _: [i16; 2] = [Count::UNSOLVABLE, Count::UNKNOWN];

    let _: fn(&Outcome) -> bool = Outcome::is_solvable;
    let _: [fn(&Outcome) -> Option<u32>; 2] = [Outcome::moves, Outcome::bound];
    let _: [fn(&Outcome) -> Option<&[Move]>; 2] = [Outcome::path, Outcome::short_path];

    let _: fn(usize, usize, usize, u64) -> Sample = Sample::new;
    let _: fn(Sample, Goal) -> Sample = Sample::with_goal;
    let _: fn(Sample, RangeInclusive<usize>) -> Sample = Sample::with_depths;
    let _: fn(Sample, f64) -> Sample = Sample::with_unsolvable_share;
    let _: fn(Sample) -> Sample = Sample::unique;

    let _: fn() -> Solver = Solver::new;
    let _: fn(Solver, Duration) -> Solver = Solver::with_time_limit;
    let _: fn(Solver, NonZeroUsize) -> Solver = Solver::with_threads;
    let _: fn(Solver, CancelToken) -> Solver = Solver::with_cancel_token;
    let _: fn(Solver, PathBuf) -> Solver = Solver::with_cache_dir;
    let _: fn(Solver, u64) -> Solver = Solver::with_memory;
    let _: fn(&Solver, &Board, &Goal) -> Fallible<Outcome> = Solver::solve;
    let _: fn(&Solver, &[Board], &Goal) -> Fallible<Vec<Outcome>> = Solver::solve_all;
    let _: fn(&Solver, &Board, &Goal, u8) -> Fallible<Outcome> = Solver::approximate;
    let _: fn(&Solver, &Board, &Goal) -> Fallible<Option<Vec<Move>>> = Solver::first_moves;
    let _: fn(&Solver, &Board, &Goal) -> Fallible<Count> = Solver::count;
    let _: fn(&Solver, usize, usize, &[u8], &Goal, &mut [i16]) -> Fallible<()> = Solver::count_all;
    let _: fn(&Solver, &Board, &Goal, &str) -> Fallible<Checked> = Solver::check;
    let _: fn(&Solver, &Sample) -> Fallible<Vec<Board>> = Solver::generate;
}

fn moves() {
    let all = [Move::Down, Move::Left, Move::Right, Move::Up];
    show!(all.is_sorted());
    for step in all {
        // This match has no wildcard, so a new variant would break it.
        let word = match step {
            Move::Down => "down",
            Move::Left => "Left",
            Move::Right => "RIGHT",
            Move::Up => " up ",
        };
        let letter = step.to_string();
        let parsed = [word, &letter].map(Move::from_str);
        print(word, (step, step as u8, letter, step.opposite(), parsed));
    }
    show_error!(Move::from_str("sideways"));
}

fn boards() -> Result<(), Error> {
    let board = Board::new(2, 3, &[1, 2, 3, 4, 0, 5])?;
    show!((board.rows(), board.cols(), board.cells()));
    show!(format!("{board}|{board:>12}|{board:?}"));
    show!([Move::Right, Move::Down].map(|step| board.moved(step)));
    show!(board == Board::new(3, 2, board.cells())?);
    let hasher = RandomState::new();
    for text in ["1 2 3/4 x 5", "[[1,2,3],[4,0,5]]", "123/405", "1 2 3\n4 _ 5"] {
        let parsed: Board = text.parse()?;
        print(text, (parsed == board, hasher.hash_one(&parsed) == hasher.hash_one(&board)));
    }
    show!(Board::parse(3, 2, "1 2 3 4 x 5")?);
    show!(Board::new(1, 2, &[1, 0])?);
    show!(Board::new(16, 16, &Vec::from_iter(0..=255))?.cells().len());

    show_error!(Board::new(2, 2, &[1, 2, 3]));
    show_error!(Board::new(2, 2, &[1, 1, 2, 0]));
    show_error!(Board::new(2, 2, &[1, 2, 4, 0]));
    show_error!(Board::new(1, 1, &[0]));
    show_error!(Board::new(17, 1, &Vec::from_iter(0..17)));
    show_error!(Board::parse(2, 3, "1230"));
    show_error!(Board::from_str(""));
    show_error!(Board::from_str("1 2 3 4 5 0"));
    Ok(())
}

fn goals() -> Result<(), Error> {
    let (board, own): (Board, Board) = ("123456708".parse()?, "876543210".parse()?);
    show!(Goal::default());
    show!(["last", "FIRST", " spiral ", "snail", "1 2/0 3"].map(Goal::from_str));
    for goal in [Goal::Last, Goal::First, Goal::Spiral, Goal::from(own)] {
        let count = Solver::default().count(&board, &goal)?;
        print(&format!("{goal:?}"), (goal.to_board(3, 3)?, is_solvable(&board, &goal)?, count));
    }

    let (solver, small) = (Solver::new(), Goal::from_str("1230")?);
    show_error!(Goal::from_str("middle"));
    show_error!(Goal::Last.to_board(0, 3));
    show_error!(small.to_board(3, 3));
    show_error!(is_solvable(&board, &small));
    show_error!(solver.solve(&board, &small));
    show_error!(solver.count(&board, &small));
    show_error!(solver.first_moves(&board, &small));
    show_error!(solver.approximate(&board, &small, 1));
    show_error!(solver.check(&board, &small, "r"));
    show_error!(solver.solve_all(&[board], &small));
    Ok(())
}

fn errors() {
    let cause = || String::from("cause");
    for error in [
        Error::InvalidBoard(cause()),
        Error::GoalMismatch(cause()),
        Error::Unsupported(cause()),
        Error::InvalidBoardAt { index: 3_usize, cause: cause() },
        Error::InvalidMove(cause()),
        Error::InvalidRequest(cause()),
        Error::Cancelled,
    ] {
        let says_cause = error.to_string().contains("cause");
        print_error(&format!("{error:?}, which says its cause: {says_cause}"), error);
    }
}

fn paths() -> Result<(), Error> {
    let solver = Solver::new().with_threads(NonZeroUsize::new(2).expect("2 is not 0"));
    let mut boards = Vec::new();
    for text in ["23415x768", "213456780", "123456780", "0 3/2 1", "0 1/", FIFTEEN] {
        let board: Board = text.parse()?;
        let first_moves = solver.first_moves(&board, &Goal::Last)?;
        print(text, (parts(&solver.solve(&board, &Goal::Last)?), first_moves));
        // Any optimal path will do here, so only its length is shown.
        let short = solver.approximate(&board, &Goal::Last, 2)?;
        print(text, (short.moves(), short.short_path().map(<[Move]>::len)));
        boards.push(board);
    }
    show!(Vec::from_iter(solver.solve_all(&boards, &Goal::Last)?.iter().map(Outcome::moves)));
    show!(solver.solve_all(&[], &Goal::Last)?.len());

    let short = solver.approximate(&hopeless()?, &Goal::Last, 1)?;
    let path = short.short_path().expect("every solvable board gets a path");
    let end = path.iter().try_fold(hopeless()?, |board, &step| board.moved(step));
    show!((short.moves(), short.path(), short.bound() < Some(path.len() as u32)));
    show!(end == Some(Goal::Last.to_board(7, 7)?));
    show_error!(solver.approximate(&boards[0], &Goal::Last, 0));
    show_error!(solver.approximate(&boards[0], &Goal::Last, 6));
    Ok(())
}

fn counts() -> Result<(), Error> {
    show!((Count::UNSOLVABLE, Count::UNKNOWN));
    show!([Count::Moves(1), Count::Unsolvable, Count::AtLeast(2)]);
    let count_all = |side: usize, cells: &[u8], boards: usize| {
        let mut counts = vec![0; boards];
        Solver::new().count_all(side, side, cells, &Goal::Last, &mut counts).map(|()| counts)
    };
    let two = [2, 3, 4, 1, 5, 0, 7, 6, 8, 2, 1, 3, 4, 5, 6, 7, 8, 0];
    show!(count_all(3, &two, 2)?);
    // So many boards are looked up in a table, by several threads.
    show!(count_all(3, &two.repeat(20_000), 40_000)? == [19, -1].repeat(20_000));
    show!(count_all(4, Board::from_str(FIFTEEN)?.cells(), 1)?);
    show!(count_all(3, &[], 0)?);
    show_error!(count_all(3, &two, 3));
    show_error!(count_all(2, &[1, 2, 3, 0, 1, 1, 3, 0], 2));
    Ok(())
}

fn verdicts() -> Result<(), Error> {
    use Verdict::*;
    for verdict in [
        Ok, Wrong, Longer, Illegal, Unfinished, Missing, Extra, Malformed, Unknown, Invalid,
        Timeout, Crashed,
    ] {
        print(&verdict.to_string(), (verdict, verdict as u8));
    }
    let answers = ["2", "2 moves", "right, right", "3", "udrr", "d", "r", "", "oops", "unsolvable"];
    for board in ["123456078", "213456780", "123456780"] {
        for answer in answers {
            let checked = Solver::new().check(&board.parse()?, &Goal::Last, answer)?;
            let label = format!("{board}, {answer:?}");
            let has_detail = !checked.detail().is_empty();
            print(&label, (checked.verdict(), checked.optimum(), checked.gap(), has_detail));
            eprintln!("{label}: {}", checked.detail());
        }
    }
    Result::Ok(())
}

fn samples() -> Result<(), Error> {
    let generate = |sample: Sample| Solver::new().generate(&sample);
    let three = || Sample::new(3, 3, 3, 7);
    show!(generate(three())?);
    show!(generate(three().with_goal(Goal::Spiral))?);
    show!(generate(three().with_depths(20..=25).unique())?);
    show!(generate(three().with_unsolvable_share(0.5))?);
    show!(generate(Sample::new(2, 3, 2, u64::MAX))?);
    show!(generate(Sample::new(4, 4, 2, 0).with_depths(22..=22))?);
    show_error!(generate(three().with_depths(40..=50)));
    show_error!(generate(three().with_unsolvable_share(2.0)));
    show_error!(generate(three().with_goal("1230".parse()?)));
    show_error!(generate(Sample::new(2, 2, 13, 0).unique()));
    show_error!(generate(Sample::new(1, 1, 1, 0)));
    Ok(())
}

fn limits() -> Result<(), Error> {
    let (hard, goal) = (hopeless()?, Goal::Last);
    let hurried = Solver::new().with_time_limit(Duration::from_millis(10));
    let outcome = hurried.solve(&hard, &goal)?;
    show!((outcome.is_solvable(), outcome.moves(), outcome.path(), outcome.short_path()));
    show!(outcome.bound() > Some(200));
    show!(matches!(hurried.count(&hard, &goal)?, Count::AtLeast(200..)));
    show!(hurried.first_moves(&hard, &goal)?);
    let mut counts = [0];
    hurried.count_all(7, 7, hard.cells(), &goal, &mut counts)?;
    show!(counts);
    show!(Solver::new().with_memory(0).count(&FIFTEEN.parse()?, &goal)?);

    let token = CancelToken::default();
    let solver = Solver::new().with_cancel_token(token.clone());
    show!(token.is_cancelled());
    std::thread::scope(|scope| {
        let search = scope.spawn(|| solver.count(&hard, &goal));
        token.cancel();
        show_error!(search.join().expect("solving does not panic"));
    });
    show!(token.is_cancelled());
    show_error!(solver.clone().solve(&"1203".parse()?, &goal));
    show_error!(solver.check(&"1203".parse()?, &goal, "r"));
    show_error!(solver.generate(&Sample::new(3, 3, 1, 0)));
    Ok(())
}

fn caches() -> Result<(), Error> {
    show!(default_cache_dir() == std::env::var_os("TILEBATCH_CACHE_DIR").map(PathBuf::from));
    // This board is hard enough to pay for tables.
    let board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3".parse()?;
    show!(Solver::new().with_cache_dir("tables").count(&board, &Goal::First)?);
    show!(std::fs::read_dir("tables").is_ok_and(|mut files| files.next().is_some()));
    Ok(())
}

const FIFTEEN: &str = "5 1 7 3 9 2 11 4 13 6 15 8 0 10 14 12";

/// Returns a solvable board that no search can finish.
fn hopeless() -> Result<Board, Error> {
    Board::new(7, 7, &Vec::from_iter((0..49).rev()))
}

fn parts(outcome: &Outcome) -> impl Debug + use<> {
    let spelled = |path: &[Move]| String::from_iter(path.iter().map(Move::to_string));
    let paths = [outcome.path(), outcome.short_path()].map(|path| path.map(spelled));
    (outcome.is_solvable(), outcome.moves(), outcome.bound(), paths)
}

fn print(label: &str, value: impl Debug) {
    println!("{} => {value:?}", on_one_line(label));
}

fn print_error(label: &str, error: Error) {
    let variant = match &error {
        Error::InvalidBoard(_) => "InvalidBoard",
        Error::GoalMismatch(_) => "GoalMismatch",
        Error::Unsupported(_) => "Unsupported",
        Error::InvalidBoardAt { index, cause: _ } => &format!("InvalidBoardAt {index}"),
        Error::InvalidMove(_) => "InvalidMove",
        Error::InvalidRequest(_) => "InvalidRequest",
        Error::Cancelled => "Cancelled",
        _ => "a variant that the release lacks",
    };
    println!("{} => {variant}", on_one_line(label));
    eprintln!("{}: {error}", on_one_line(label));
}

/// Where `stringify!` breaks its lines depends on the compiler.
fn on_one_line(label: &str) -> String {
    Vec::from_iter(label.split_whitespace()).join(" ")
}
