//! What a run draws on a terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::process::{Child, Stdio};
use std::ptr::null_mut;

use crate::support::{BOARD, Folder};

/// A run that draws nothing for this long has hung.
const GIVE_UP_MILLISECONDS: i32 = 120_000;

/// A run whose standard output and standard error are one terminal.
struct OnTerminal {
    child: Child,
    screen: File,
    drawn: Vec<u8>,
}

impl OnTerminal {
    fn start(folder: &Folder, term: &str, words: &str) -> OnTerminal {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: The call writes only the two descriptors, and the other pointers may be null.
        let status =
            unsafe { libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()) };
        assert_eq!(status, 0);
        // SAFETY: Both descriptors have just been opened, and nothing else owns them.
        let opened = unsafe { [File::from_raw_fd(ours), File::from_raw_fd(theirs)] };
        // Unlike the originals, copies are not inherited by the programs of other tests.
        let [screen, terminal] = opened.map(|file| file.try_clone().unwrap());
        let mut command = folder.command(words);
        // Libraries that draw take `CI` as leave to colour, so it is the harder case.
        command.env("TERM", term).env("CI", "true").stdin(Stdio::piped());
        let child = command.stdout(terminal.try_clone().unwrap()).stderr(terminal).spawn().unwrap();
        OnTerminal { child, screen, drawn: Vec::new() }
    }

    /// Tells whether there was more to read.
    fn read_more(&mut self) -> bool {
        let mut wanted =
            libc::pollfd { fd: self.screen.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: The pointer is to one live `pollfd`.
        let ready = unsafe { libc::poll(&mut wanted, 1, GIVE_UP_MILLISECONDS) };
        assert_eq!(ready, 1, "nothing more is drawn");
        let mut block = [0; 4096];
        let len = self.screen.read(&mut block).unwrap_or(0);
        self.drawn.extend(&block[..len]);
        len > 0
    }

    fn wait_for(&mut self, text: &str) {
        while !String::from_utf8_lossy(&self.drawn).contains(text) {
            assert!(self.read_more(), "{text:?} is not in {}", self.drawn.escape_ascii());
        }
    }

    /// Ends the input, and returns all that was drawn.
    fn finish(mut self) -> String {
        self.child.stdin = None;
        while self.read_more() {}
        self.child.wait().unwrap();
        String::from_utf8(std::mem::take(&mut self.drawn)).unwrap()
    }
}

impl Drop for OnTerminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines that stay on a screen that obeys returns, erasures and moves up and down.
fn left_on_screen(drawn: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut row = 0;
    let mut characters = drawn.chars();
    while let Some(character) = characters.next() {
        match character {
            '\r' => {}
            '\n' => row += 1,
            '\x1b' => {
                let rest = &characters.as_str()[1..];
                let end = rest.find(|letter: char| letter.is_ascii_alphabetic()).unwrap();
                match &rest[end..=end] {
                    "A" => row -= rest[..end].parse::<usize>().unwrap(),
                    "B" => row += rest[..end].parse::<usize>().unwrap(),
                    "K" => lines[row].clear(),
                    _ => {}
                }
                characters = rest[end + 1..].chars();
            }
            _ => lines[row].push(character),
        }
        lines.resize(lines.len().max(row + 1), String::new());
    }
    lines.retain(|line| !line.trim().is_empty());
    lines
}

#[test]
fn results_share_the_screen_with_progress_and_alone_remain() {
    let folder = Folder::new();
    let mut run = OnTerminal::start(&folder, "xterm", "solve --to plain");
    let mut input = run.child.stdin.take().unwrap();
    // The run waits for a whole sample of its input, and the screen must be read meanwhile.
    std::thread::scope(|scope| {
        scope.spawn(|| input.write_all(format!("{BOARD}\n").repeat(20_000).as_bytes()).unwrap());
        run.wait_for("20,000 boards");
    });
    input.write_all(b"1 2 3 4 5 6 7 x 8\n").unwrap();
    run.wait_for("20,001 boards");
    drop(input);
    let last = "20001 boards, 0 unsolvable; goal: 1 2 3/4 5 6/7 8 0 (--goal last)";
    assert_eq!(left_on_screen(&run.finish()), [vec!["19"; 20_000], vec!["1", last]].concat());
}

#[test]
fn one_slow_board_shows_its_bound() {
    let folder = Folder::new();
    let board = folder.run("generate --size 6x6 -c 1 --seed 1 --to lines").ok();
    folder.write("in", &board);
    for words in ["solve in".to_owned(), format!("show '{}'", board.trim())] {
        OnTerminal::start(&folder, "xterm", &words).wait_for("a board of at least");
    }
}

#[test]
fn a_dumb_terminal_gets_plain_text() {
    let folder = Folder::new();
    folder.write("in", folder.run("generate --size 6x6 -c 1 --seed 1 --to lines").ok());
    let has_escapes =
        |term, words: &str| OnTerminal::start(&folder, term, words).finish().contains('\x1b');
    let show = format!("show '{BOARD}'");
    for words in [&show, "--help", "solve --help", "solve --no-such-flag"] {
        assert!(has_escapes("xterm", words), "{words}");
        assert!(!has_escapes("dumb", words), "{words}");
    }
    assert!(!has_escapes("dumb", "solve in --time-limit 1"));
}

#[test]
fn solve_ends_with_its_boards_and_their_goal() {
    let folder = Folder::new();
    folder.write("in", "102345678\n201345678\n021345678\n");
    let drawn = |words| OnTerminal::start(&folder, "xterm", words).finish();
    let last = "3 boards, 2 unsolvable; goal: 0 1 2/3 4 5/6 7 8 (--goal first)\r\n";
    assert!(drawn("solve in --goal first").ends_with(last));
    assert!(!drawn("solve in -q").contains("goal"));
    assert_eq!(folder.run("solve in --goal first").stderr, "");
    assert!(drawn("stats in --by-depth").contains(" ####"));
}
