//! The seven rules for reading answers, each tried on seeded files in every style.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use tilebatch::Verdict;
use tilebatch::internal::{Judged, judge_answers};

use crate::oracle::step;
use crate::styles::{Found, NAMING, STYLES, Style};
use crate::support::{Folder, oracle_3x3, random_board, seeded, table};

const GOAL: &str = "123456780";

fn seeds() -> u64 {
    std::env::var("TILEBATCH_SEEDS").map_or(30, |seeds| seeds.parse().unwrap())
}

/// Some boards, with a right answer to each.
struct Sheet {
    style: &'static Style,
    random: Pcg64Mcg,
    found: Vec<Found>,
    answers: Vec<String>,
}

impl Sheet {
    fn new(style: &'static Style, seed: u64) -> Sheet {
        let mut random = seeded(seed);
        // The longer files go beyond the lines from which a file's form is decided.
        let boards = if seed % 6 == 5 { 90 } else { random.random_range(4..9) };
        let mut found: Vec<Found> = Vec::new();
        while found.len() < boards {
            let board = any_board(&mut random);
            // Of two neighbours that are alike, nothing tells which has lost its answer.
            if found.last().is_none_or(|earlier| earlier.board != board) {
                found.push(Found::right(found.len() + 1, &board));
            }
        }
        let answers = found.iter().map(|it| style.print(it)).collect();
        Sheet { style, random, found, answers }
    }

    fn text(&self) -> String {
        format!("{}{}", self.style.header, self.answers.concat())
    }

    fn any_place(&mut self) -> usize {
        self.random.random_range(0..self.found.len())
    }

    fn pick<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts.choose(&mut self.random).unwrap()
    }

    /// Prints `found` in place of the answer at `place`, and tells whether that changes the text.
    fn replace(&mut self, place: usize, found: &Found) -> bool {
        let printed = self.style.print(found);
        std::mem::replace(&mut self.answers[place], printed) != self.answers[place]
    }

    /// Makes one answer wrong, in the file's own style, and returns its place.
    fn spoil(&mut self) -> usize {
        let place = self.any_place();
        let right = self.found[place].clone();
        let says_unsolvable = right.is_solvable && self.random.random_bool(0.3);
        let wrong = if says_unsolvable {
            Found { is_solvable: false, ..right }
        } else {
            right.with_detour()
        };
        self.replace(place, &wrong);
        place
    }

    fn judge(&self) -> Judged {
        let boards = self.found.iter().map(|it| (&it.board[..], oracle_3x3().moves(&it.board)));
        judge_answers(&boards.collect::<Vec<_>>(), self.text().as_bytes(), 0)
    }

    /// The places of the boards that are not `ok`, and of any answers beyond the boards.
    fn failures(&self) -> Vec<usize> {
        let verdicts = self.judge().verdicts;
        (0..verdicts.len()).filter(|&place| verdicts[place] != Verdict::Ok).collect()
    }

    fn says(&self, words: &str) -> bool {
        self.judge().notes.iter().any(|note| note.contains(words))
    }

    /// True if just one answer has statistics. A line that does not recur may stand in for a lost answer.
    fn has_lone_statistic(&self) -> bool {
        let has_it =
            |answer: &&String| answer.contains("nodes_expanded") || answer.contains("Nodes:");
        self.answers.iter().filter(has_it).count() == 1
    }

    /// Describes the file, or the part of it around the first answer that is not the right one.
    fn context(&self) -> String {
        let (failures, notes) = (self.failures(), self.judge().notes);
        let is_changed = |(answer, it): (&String, &Found)| *answer != self.style.print(it);
        let changed = self.answers.iter().zip(&self.found).position(is_changed);
        let from = changed.or(failures.first().copied()).unwrap_or(0).saturating_sub(1);
        let boards: Vec<&str> =
            self.found.iter().skip(from).take(4).map(|it| &it.board[..]).collect();
        let answers: Vec<String> =
            self.answers.iter().skip(from).take(4).map(|answer| format!("{answer:.200}")).collect();
        format!(
            "{}, from answer {from}: {boards:?} {answers:?}\nfails {failures:?} {notes:?}",
            self.style.name
        )
    }
}

/// Mostly easy boards, with solved, unsolvable and one-move boards among them.
fn any_board(random: &mut Pcg64Mcg) -> String {
    if random.random_bool(0.25) {
        return random_board(random, 9);
    }
    let mut board = GOAL.to_owned();
    for _ in 0..random.random_range(0..30) {
        board = step(&board, 3, *['d', 'l', 'r', 'u'].choose(random).unwrap()).unwrap_or(board);
    }
    board
}

/// Tries a property on every style and seed, and fails with the shortest file that breaks it.
fn for_all_sheets(holds: impl Fn(&mut Sheet) -> bool + Sync) {
    let mut breaks = Vec::new();
    for (index, style) in (0..).zip(STYLES) {
        let broken = |seed| {
            let mut sheet = Sheet::new(style, 6000 * index + seed);
            (!holds(&mut sheet)).then(|| sheet.context())
        };
        let failed: Vec<String> = (0..seeds()).into_par_iter().filter_map(broken).collect();
        let shortest = failed.iter().min_by_key(|context| context.len());
        breaks.extend(shortest.map(|context| format!("{} files, such as {context}", failed.len())));
    }
    assert!(breaks.is_empty(), "{}", breaks.join("\n"));
}

#[test]
fn right_answers_pass_in_every_style() {
    for_all_sheets(|sheet| sheet.failures().is_empty());
}

#[test]
fn a_wrong_answer_fails_and_no_other_does() {
    for_all_sheets(|sheet| [sheet.spoil()] == sheet.failures()[..]);
}

#[test]
fn a_second_guess_never_helps() {
    for_all_sheets(|sheet| {
        let place = sheet.spoil();
        let right = sheet.style.print(&sheet.found[place]);
        let at = if sheet.random.random_bool(0.5) { 0 } else { sheet.answers[place].len() };
        sheet.answers[place].insert_str(at, &right);
        !sheet.failures().is_empty()
    });
}

#[test]
fn a_wrong_claim_is_dropped_nowhere() {
    for_all_sheets(|sheet| {
        let claim = sheet.pick(&["Solved in 40 moves\n", "40\n", "Path: uuuu\n", "\\boxed{40}\n"]);
        let place = sheet.random.random_range(0..=sheet.answers.len());
        sheet.answers.insert(place, claim.to_owned());
        !sheet.failures().is_empty()
    });
}

/// Drops, repeats or replaces one of `pieces`.
fn spoil_one<T: Clone>(pieces: &mut Vec<T>, others: &[T], random: &mut Pcg64Mcg) {
    let at = random.random_range(0..pieces.len().max(1));
    match random.random_range(0..3) {
        _ if pieces.is_empty() => {}
        0 => _ = pieces.remove(at),
        1 => pieces.insert(at, pieces[at].clone()),
        _ => pieces[at] = others.choose(random).unwrap().clone(),
    }
}

fn spoil_text(text: &mut String, others: &str, random: &mut Pcg64Mcg) {
    let mut pieces: Vec<char> = text.chars().collect();
    spoil_one(&mut pieces, &others.chars().collect::<Vec<_>>(), random);
    *text = pieces.into_iter().collect();
}

/// Whether the oracle's own replay finds all parts of an answer right. A run may lack its start, may
/// have either end twice, and may be a mere echo of the start and the goal.
fn is_right_by_replay(found: &Found) -> bool {
    let least = oracle_3x3().moves(&found.board) as usize;
    let end =
        found.path.chars().try_fold(found.board.clone(), |board, letter| step(&board, 3, letter));
    let mut run = [std::slice::from_ref(&found.board), &found.boards].concat();
    run.dedup_by(|board, last| board == last && (*board == found.board || board == GOAL));
    let is_step = |pair: &[String]| {
        "dlru".chars().any(|letter| step(&pair[0], 3, letter).as_ref() == Some(&pair[1]))
    };
    let is_echo = run.iter().all(|board| *board == found.board || board == GOAL) && run.len() <= 2;
    let is_run = run.len() == least + 1 && run[least] == GOAL && run.windows(2).all(is_step);
    end.as_deref() == Some(GOAL)
        && found.path.len() == least
        && found.count.parse() == Ok(least)
        && (is_run || is_echo)
}

#[test]
fn an_answer_with_one_spoiled_token_never_passes() {
    for_all_sheets(|sheet| {
        let place = sheet.any_place();
        let (mut found, random) = (sheet.found[place].clone(), &mut sheet.random);
        match random.random_range(0..4) {
            0 => spoil_text(&mut found.path, "dlru", random),
            1 => spoil_text(&mut found.count, "0123456789", random),
            2 => {
                let others = [any_board(random), found.boards.choose(random).unwrap().clone()];
                spoil_one(&mut found.boards, &others, random);
            }
            _ => {
                let at = random.random_range(0..found.boards.len());
                spoil_text(&mut found.boards[at], "0123456789", random);
            }
        }
        // An answer that has lost all of its count or its path may still have the other.
        // And a row may show its blank as a space or as 9.
        let lacks_blank = found
            .boards
            .iter()
            .any(|board| (board.len() == 8 || board.contains('9')) && !board.contains('0'));
        let is_lost =
            found.count.is_empty() || (found.path.is_empty() && sheet.style.name == "flags");
        // The goal and one more 0 on a line are a solved board with its count.
        let is_counted = found.boards == [format!("{GOAL}0")];
        let is_spoiled = sheet.replace(place, &found) && !is_lost && !lacks_blank && !is_counted;
        !is_spoiled || is_right_by_replay(&found) || !sheet.failures().is_empty()
    });
}

#[test]
fn rule_1_a_path_or_a_run_is_right_as_a_whole_or_not_at_all() {
    for_all_sheets(|sheet| {
        let place = sheet.any_place();
        let mut found = sheet.found[place].clone();
        if found.path.len() < 2 {
            return true;
        }
        let at = sheet.random.random_range(1..found.path.len());
        match sheet.random.random_range(0..4) {
            0 => found.path.insert(at, 'N'),
            1 => found.path.insert(at + 1, 'z'),
            2 => {
                found.boards =
                    vec![sheet.pick(&[GOAL, &found.board]).to_owned(); found.boards.len()]
            }
            _ => found.boards[at] = found.boards[at].replace('0', "1"),
        }
        // A report of failure below a path of one move on each line is other text.
        let is_below = sheet.style.print(&found).ends_with("\nStuck\n");
        !sheet.replace(place, &found) || is_below || !sheet.failures().is_empty()
    });
}

#[test]
fn rule_2_each_number_has_one_owner() {
    const STATISTICS: [&str; 8] = [
        "Nodes: #",
        "nodes=#",
        "# nodes",
        "Nodes: 1,00#",
        "max_search_depth: #",
        "Depth limit: #",
        "Heuristic cost: #",
        "Time: # ms",
    ];
    const COUNTS: [&str; 5] = [
        "# moves",
        "Moves: #",
        "depth=#",
        "solved with the Manhattan heuristic in # moves",
        "valid path of length #",
    ];
    for_all_sheets(|sheet| {
        // The right count in a statistic saves no wrong answer, and a wrong one spoils no right one.
        let place = sheet.spoil();
        let (least, statistic) = (sheet.found[place].path.len(), sheet.pick(&STATISTICS));
        for (answer, found) in
            sheet.answers.iter_mut().zip(&sheet.found).filter(|_| sheet.style.header.is_empty())
        {
            let number = if found.number == place + 1 { least % 10 } else { found.number % 10 };
            *answer += &(statistic.replace('#', &number.to_string()) + "\n");
        }
        let is_json = sheet.text().starts_with('{');
        let holds_in_style = is_json || sheet.failures() == [place];

        let (count, is_count_first) = (sheet.pick(&COUNTS), sheet.random.random_bool(0.5));
        let verdict = |moves: &str, other: &str| {
            let mut parts = [count.replace('#', moves), statistic.replace('#', other)];
            parts.rotate_left(usize::from(!is_count_first));
            judge_answers(&[("123456078", 2)], parts.join(" ").as_bytes(), 0).verdicts[0]
        };
        holds_in_style
            && verdict("2", "4") == Verdict::Ok
            && verdict("4", "2") == Verdict::Wrong
            && verdict("1,002", "2") == Verdict::Wrong
    });
}

#[test]
fn rule_3_only_a_plain_statement_passes() {
    const FRAMES: [&str; 7] = [
        "This is not the answer: #",
        "If all is well the answer is #",
        "TODO: print #",
        "Gave up with result #",
        "Timed out with answer #",
        "Is the answer #?",
        "Maybe the answer is #",
    ];
    for_all_sheets(|sheet| {
        let (place, frame) = (sheet.any_place(), sheet.pick(&FRAMES));
        let Found { is_solvable, path, count, .. } = sheet.found[place].clone();
        let path = if path.len() > 2 { path } else { count.clone() };
        let right = if is_solvable { sheet.pick(&[&count, &path]) } else { "unsolvable" };
        sheet.answers[place] = frame.replace('#', right) + "\n";
        let is_unsure = sheet.says("could not be placed") || sheet.has_lone_statistic();
        sheet.failures() == [place] || (is_unsure && !sheet.failures().is_empty())
    });
}

/// Runs the command on a few styles for each seed, since every route takes a process.
#[test]
fn rule_4_the_same_text_gets_the_same_verdict_by_every_route() {
    (0..seeds()).into_par_iter().for_each(|seed| {
        let mut sheet = Sheet::new(&STYLES[seed as usize % STYLES.len()], seed);
        let place = sheet.spoil();
        let (other, damage) =
            (sheet.any_place(), sheet.pick(&["", "#N/A\n", "oops\n", "7\n7\n", "\n"]));
        sheet.answers[other] += damage;
        let folder = Folder::new();
        let verdicts = |script: &str| -> Vec<String> {
            let rows = table(&folder.shell(&script.replace("check", "$T check --all")).stdout);
            rows.into_iter().skip(1).map(|row| row[4].clone()).collect()
        };
        let boards: String =
            sheet.found.iter().map(|it| format!("T{},{}\n", it.number - 1, it.board)).collect();
        folder.write("boards", format!("id,board\n{boards}")).write("answers", sheet.text());
        folder.write("crlf", sheet.text().replace('\r', "").replace('\n', "\r\n"));
        let expected: Vec<String> = sheet.judge().verdicts.iter().map(Verdict::to_string).collect();
        for script in [
            "check boards answers",
            "check boards crlf",
            "cat boards | check - answers",
            "while IFS= read -r line; do printf '%s\\n' \"$line\"; done < answers | check boards -",
        ] {
            assert_eq!(verdicts(script), expected, "{script}: {}", sheet.context());
        }

        for place in [place, other] {
            let answer = format!("{}{}", sheet.style.header, sheet.answers[place]);
            folder.write("one/a.txt", &sheet.found[place].board).write("own/a.txt", &answer);
            let routes =
                ["check one/a.txt own/a.txt", "check one own", "check one --run 'cat own/a.txt'"];
            let passes = routes.map(|script| verdicts(script) == ["ok"]);
            assert_eq!(passes, [passes[0]; 3], "{}\n{answer}", sheet.found[place].board);
        }
    });
}

#[test]
fn rule_5_a_name_places_its_answer() {
    for_all_sheets(|sheet| {
        if !NAMING.contains(&sheet.style.name) {
            return true;
        }
        let place = sheet.spoil();
        let board = sheet.found[place].board.clone();
        let stray = Found::right(sheet.found.len() + 50, "647850321");
        sheet.answers.push(sheet.style.print(&stray));
        sheet.answers.shuffle(&mut sheet.random);
        // A board that is asked twice and names itself may have either of its answers.
        let failures = sheet.failures();
        matches!(failures[..], [wrong, extra] if sheet.found[wrong].board == board && extra == sheet.found.len())
    });
}

#[test]
fn rule_6_one_bad_answer_costs_one_point() {
    let long = "lorem ipsum ".repeat(600);
    let bad_lines = ["#N/A", "\"", "\0\0\0\0", &long, "None", "Segmentation fault", "I gave up"];
    for_all_sheets(|sheet| {
        let place = if sheet.random.random_bool(0.3) { 0 } else { sheet.any_place() };
        sheet.answers[place] = format!("{}\n", sheet.pick(&bad_lines));
        sheet.failures() == [place] || (sheet.has_lone_statistic() && !sheet.failures().is_empty())
    });
}

#[test]
fn rule_6_other_text_costs_nothing() {
    const REMARKS: [&str; 6] = [
        "Homework 3, section A",
        "Enter the next board:",
        "nodes_expanded: 2",
        "time 3",
        "Thanks for playing",
        "RuntimeWarning: impossible state, going on",
    ];
    for_all_sheets(|sheet| {
        let (place, other, remark) = (sheet.spoil(), sheet.any_place(), sheet.pick(&REMARKS));
        let mut lines: Vec<&str> = sheet.answers[other].lines().collect();
        lines.insert(sheet.random.random_range(0..=lines.len()), remark);
        sheet.answers[other] = lines.join("\n") + "\n";
        sheet.failures() == [place] && sheet.says("of other text")
    });
}

#[test]
fn rule_7_a_lost_answer_costs_its_own_board_or_is_reported() {
    for_all_sheets(|sheet| {
        let place = sheet.any_place();
        sheet.answers[place].clear();
        let failures = sheet.failures();
        let is_same_board = |&failed: &usize| {
            sheet.found.get(failed).is_some_and(|it| it.board == sheet.found[place].board)
        };
        (failures.len() == 1 && is_same_board(&failures[0]))
            || sheet.says("could not be placed")
            || (sheet.has_lone_statistic() && !failures.is_empty())
    });
}

#[test]
fn the_key_never_chooses_the_reading() {
    for_all_sheets(|sheet| {
        let place = sheet.any_place();
        sheet.answers[place] = "oops\nagain\n".to_owned();
        let boards: Vec<(&str, i32)> = sheet.found.iter().map(|it| (&it.board[..], -1)).collect();
        judge_answers(&boards, sheet.text().as_bytes(), 0).written == sheet.judge().written
    });
}

#[test]
fn a_table_with_a_stray_line_and_the_echo_of_a_solved_board_pass_by_every_route() {
    let folder = Folder::new();
    for (board, answer) in [
        ("123456708", "moves,path,nodes\n1,r,9\noops\n"),
        ("123456708", "Results\n\nid,path\nT6,r\n"),
        (GOAL, GOAL),
    ] {
        folder.write("one/a.txt", board).write("own/a.txt", answer);
        for route in ["one/a.txt own/a.txt", "one own", "one --run 'cat own/a.txt'"] {
            let report = folder.shell(&format!("$T check --all {route}")).stdout;
            assert_eq!(table(&report)[1][4], "ok", "{route}: {answer}");
        }
    }
}
