//! Entry points for the binary, and the properties that the fuzz targets and the tests share.

pub use crate::app::cli::{ExitingAllocator, main};

// The Python package reads its options as the command does.
pub use crate::app::cli::parse_bytes;
pub use crate::puzzle::board::parse_pair;
pub use crate::puzzle::engine::MAX_ALWAYS_OPTIMAL_CELLS;

use std::sync::LazyLock;

use crate::app::commands::solve::{Settings, SolveOutput};
use crate::app::diagnostic::{Diagnostic, Message};
use crate::app::grading::answers::{AnswerFile, AnswerOptions, BoardsSummary, KeyColumns};
use crate::app::grading::judging::{
    Answers, Comparison, Finding, Findings, HintSearches, Question, QuestionList, early_hint,
    goal_hint,
};
use crate::app::io::Source;
use crate::app::pipeline::{
    ALL_ROWS, BatchOrigin, BatchSink, Console, Context, Tally, Tuning, solve_rows,
};
use crate::app::read::records::Quotes;
use crate::app::read::{GoalOption, Input, InputKind, ReadOptions};
use crate::app::write::{Extra, OutputKind, ResultOptions, ResultWriter};
use crate::puzzle::board::{Board, CellOrder, Goal, Notation};
use crate::puzzle::engine::{Engine, Solver, SolverOptions, Status};
use crate::puzzle::kernels::Cpu;
use crate::syntax::answer::Claim;
use crate::syntax::cells::parse_board;
use crate::syntax::grammar::AnswerSyntax;
use crate::verdict::{Case, Rules, Verdict};

struct Silent;

impl Console for Silent {
    fn note(&self, _: &Diagnostic) {}
}

struct InMemory(Vec<u8>);

impl BatchSink<Vec<u8>> for InMemory {
    type Error = Diagnostic;

    fn accept(&mut self, rows: &mut Vec<u8>, _: BatchOrigin<'_>) -> Result<(), Diagnostic> {
        self.0.append(rows);
        Ok(())
    }
}

/// Panics unless any board that the text reads as survives being written and read again.
pub fn check_board_text(text: &[u8]) {
    let Ok(board) = parse_board(text, None, None) else { return };
    assert_eq!(Board::from_cells(board.shape(), board.cells()).as_ref(), Ok(&board));
    let again = parse_board(board.to_string().as_bytes(), Some(board.shape()), None);
    assert_eq!(again, Ok(board));
}

/// Solves `input` with the general reader alone, then with each fast path and with tiny chunks.
/// Panics unless the output and the error are always the same. `flags` picks among the options.
pub fn check_paths_agree(input: &[u8], flags: u32) {
    compare_with_general_path(input, flags, &other_paths(flags));
}

/// Does what `check_paths_agree` does for just one of the paths, which takes half the time.
pub fn check_one_path_agrees(input: &[u8], flags: u32, path: u8) {
    let paths = other_paths(flags);
    compare_with_general_path(input, flags, &[paths[usize::from(path) % paths.len()]]);
}

fn other_paths(flags: u32) -> [Tuning; 3] {
    [
        serial(Some(Cpu::detect), 1 << 20),
        serial(Some(|| Cpu::Portable), 300),
        serial(None, 1 + flags as usize % 61),
    ]
}

fn serial(fast_path: Option<fn() -> Cpu>, chunk_size: usize) -> Tuning {
    Tuning { chunk_size, fast_path, parallel: false }
}

fn compare_with_general_path(input: &[u8], flags: u32, paths: &[Tuning]) {
    let settings = settings_for(flags as usize);
    let Ok(detected) = detect_in_memory(input, &settings) else { return };
    let solve_with = |tuning: Tuning| {
        // Detection takes longer than solving a short input.
        let input = detected
            .reopen()
            .or_else(|| detect_in_memory(input, &settings).ok())
            .expect("detection is repeatable");
        let mut output = InMemory(Vec::new());
        let result = match solve_in_memory(input, &settings, tuning, &mut output) {
            Ok(tally) => Ok((tally.rows(), tally.unsolvable, tally.depths)),
            Err(error) => Err(error.to_string()),
        };
        (output.0, result)
    };
    let (expected_output, expected) = solve_with(serial(None, 1 << 20));
    for &tuning in paths {
        let (output, result) = solve_with(tuning);
        assert!(
            output == expected_output,
            "{tuning:?} writes\n{}\nand not\n{}",
            output.escape_ascii(),
            expected_output.escape_ascii()
        );
        assert_eq!(result, expected, "{tuning:?}");
    }
}

/// Counts the rows of `input` that the fast path takes, with the options that `flags` picks.
pub fn rows_read_in_blocks(input: &[u8], flags: u32) -> u64 {
    let tuning = Tuning { parallel: false, ..Tuning::default() };
    let mut output = InMemory(Vec::new());
    let settings = settings_for(flags as usize);
    let Ok(input) = detect_in_memory(input, &settings) else { return 0 };
    let solved = solve_in_memory(input, &settings, tuning, &mut output);
    solved.map_or(0, |tally| tally.in_blocks)
}

fn detect_in_memory(input: &[u8], settings: &Settings) -> Result<Input, Diagnostic> {
    Input::detect(Source::from_bytes("input", input.to_vec())?, &settings.read)
}

fn solve_in_memory(
    mut input: Input,
    settings: &Settings,
    tuning: Tuning,
    output: &mut InMemory,
) -> Result<Tally, Diagnostic> {
    static SOLVER: LazyLock<Solver> = LazyLock::new(|| {
        Solver::with_options(SolverOptions {
            engine: Engine::Table,
            memory: Some(0),
            ..SolverOptions::default()
        })
    });
    let context = Context { solver: &SOLVER, jobs: None, console: &Silent, tuning };
    let results = ResultWriter::new(&settings.results, &input.layout.output_names())
        .map_err(Diagnostic::general)?;
    let handler = SolveOutput::new(&SOLVER, &results, settings);
    let tally = solve_rows(&context, &mut input, ALL_ROWS, &settings.read, &handler, output)?;
    // The hint is not compared, but looking for it must not panic either.
    early_hint(&SOLVER, &input, &settings.read);
    goal_hint(&SOLVER, &input, &settings.read, &tally.first, true);
    Ok(tally)
}

fn settings_for(mut flags: usize) -> Settings {
    let mut pick = |choices: usize| {
        let choice = flags % choices;
        flags /= choices;
        choice
    };
    let kinds =
        [OutputKind::Csv, OutputKind::Tsv, OutputKind::Jsonl, OutputKind::Plain, OutputKind::Paths];
    let layouts =
        [InputKind::Lines, InputKind::Csv, InputKind::Jsonl, InputKind::Json, InputKind::Grid];
    let unusual_quotes = [Quotes::Ordinary, Quotes::Escaped(b'\\'), Quotes::Escaped(b'/')];
    let results = ResultOptions {
        kind: kinds[pick(5)],
        keep_going: pick(2) == 1,
        with: [&[][..], &[], &[Extra::Status, Extra::Bound], &[Extra::Path, Extra::First]][pick(4)]
            .to_vec(),
        ..ResultOptions::default()
    };
    let read = ReadOptions {
        goal: Goal::NAMED.get(pick(4)).map(|(_, goal)| GoalOption::Shaped(goal.clone())),
        pairs: pick(6) == 5,
        size: (pick(5) == 4).then(|| "2x3".parse().expect("a valid size")),
        kind: pick(13).checked_sub(8).map_or(InputKind::Auto, |layout| layouts[layout]),
        quotes: pick(8).checked_sub(5).map(|rule| unusual_quotes[rule]),
        order: (pick(4) == 3).then_some(CellOrder::Columns),
        ..ReadOptions::default()
    };
    Settings { read, results, counts_depths: true, ..Settings::default() }
}

/// The boards that `check_answers` asks about, with their optimal counts.
const BOARDS: [(&str, i32); 4] =
    [("123456078", 2), ("213456780", -1), ("123456780", 0), ("123450786", 1)];

/// What a file of answers has earned.
#[derive(Debug, Default)]
pub struct Judged {
    /// The verdict on each board, and then on each answer that has none.
    pub verdicts: Vec<Verdict>,
    /// Each of those answers as it is written.
    pub written: Vec<Vec<u8>>,
    /// The notes on how the file was read.
    pub notes: Vec<String>,
}

impl Findings for Judged {
    /// Panics if an answer passes that states another length.
    fn add(&mut self, finding: Finding<'_>) -> Result<(), Diagnostic> {
        let Finding { question, submitted, ruling, .. } = finding;
        self.verdicts.push(ruling.verdict);
        self.written.push(submitted.written.clone());
        let Some(question) = question.filter(|_| ruling.is_ok()) else { return Ok(()) };
        let answer = &submitted.answer;
        assert!(!answer.is_absent() && answer.flaw.is_none());
        let (truth, least) = match question.case.truth {
            Status::Solved(least) => (Claim::Moves(least.into()), least as usize),
            _ => (Claim::Unsolvable, 0),
        };
        assert!(answer.claims.iter().all(|&claim| claim == truth));
        assert!(answer.paths().iter().all(|path| path.len() == least));
        Ok(())
    }

    fn wants_right_answers(&self) -> bool {
        true
    }

    fn shows_optimum(&self) -> bool {
        false
    }
}

/// Judges `input` as the answers to some fixed boards. `flags` picks those and the options.
pub fn check_answers(input: &[u8], flags: u8) {
    judge_answers(&BOARDS[..=usize::from(flags >> 6)], input, flags);
}

/// Judges `input` as the answers to these 3x3 boards, each given with its optimal count. Panics if a
/// wrong claim passes, or if a board gets no verdict or two. `flags` picks among the options.
pub fn judge_answers(boards: &[(&str, i32)], input: &[u8], flags: u8) -> Judged {
    static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);
    let is_set = |bit: u8| flags >> bit & 1 == 1;
    let notation = [Notation::Blank, Notation::Tile, Notation::Number, Notation::Blank]
        [usize::from(flags & 3)];
    let mut options = AnswerOptions::default();
    options.syntax =
        AnswerSyntax { notation, strict: is_set(2), allow_runs: is_set(5), ..options.syntax };
    let pattern = |text| regex::bytes::Regex::new(text).expect("it is an expression");
    match (is_set(3), is_set(4), is_set(5)) {
        (true, true, _) => {
            options.key = Some(KeyColumns { of_boards: "1".into(), of_answers: "1".into() })
        }
        (true, false, true) => options.column = Some("2".to_owned()),
        (true, false, false) => {
            options.extract = Some(pattern(r"(?:(?P<id>\w+):)?(?P<count>\d*) ?(?P<path>\w*)"))
        }
        (false, true, false) => options.ignore.push(pattern("^#")),
        (false, true, true) => {
            (options.wordings, options.syntax.keeps_wordings) = (Some(Default::default()), true)
        }
        (false, false, _) => {}
    }
    let mut questions = QuestionList::default();
    for (index, &(board, moves)) in boards.iter().enumerate() {
        let [board, goal] = [board, "123456780"]
            .map(|text| parse_board(text.as_bytes(), None, None).expect("it is a board"));
        let truth = u32::try_from(moves).map_or(Status::Unsolvable, Status::Solved);
        let keys = format!("T{index}").into_bytes();
        questions.push(&Question {
            case: Case::new(board, goal, truth),
            keys,
            ..Question::placeholder()
        });
    }
    let summary = BoardsSummary {
        shapes: questions.boards.shapes(),
        boards: Some(questions.len() as u64),
        has_several: questions.len() > 1,
        id_names: vec![b"id".to_vec()],
        most_bytes: Some(4 << 20),
        ..BoardsSummary::default()
    };
    let source = Source::from_bytes("answers", input.to_vec());
    let answers =
        Answers::of(source.and_then(|source| AnswerFile::open(source, &options, &summary)));
    let rules = Rules { notation, ..Rules::default() };
    let mut comparison = Comparison::new(answers, rules, flags & 3 == 3, Judged::default());
    comparison.take(&mut questions.questions()).expect("a list is read without errors");
    comparison.finish(&SOLVER).expect("no board needs a search");
    assert_eq!(comparison.score.boards, boards.len() as u64);
    comparison.explain(&HintSearches::new(&SOLVER), true);
    let notes = comparison.answers.file().into_iter().flat_map(|file| &file.notes);
    Judged { notes: notes.map(Message::message).collect(), ..comparison.findings }
}
