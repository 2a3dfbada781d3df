//! Notes and the progress bar, on standard error. The bar appears once work has proved slow, so a
//! quick run draws nothing.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::io::{Overlay, set_overlay, write_to_terminal};
use crate::app::pipeline::Console;
use crate::puzzle::engine::Event;
use crate::puzzle::store::Store;

/// The width of text that does not go to a window.
pub const USUAL_WIDTH: usize = 80;

/// The window's width, if standard output is a terminal.
pub fn width_of_stdout() -> Option<usize> {
    if !io::stdout().is_terminal() {
        return None;
    }
    let size = console::Term::stdout().size_checked();
    Some(size.map_or(USUAL_WIDTH, |(_, columns)| columns.into()))
}

pub fn wants_colour() -> bool {
    !is_dumb() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// True if the terminal takes plain text only.
fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Writes a line to standard error at once, so that messages from parallel runs do not mix. A
/// closed standard error is no error.
pub fn say(message: impl Display) {
    let _ = write_to_terminal(&mut io::stderr(), format!("{message}\n").as_bytes());
}

/// The console of the command.
pub struct Terminal {
    quiet: bool,
    progress: Option<Arc<Progress>>,
    said: Mutex<BTreeSet<String>>,
}

impl Terminal {
    pub fn new(quiet: bool) -> Terminal {
        let is_shown = !quiet && io::stderr().is_terminal() && !is_dumb();
        let progress = if is_shown { Progress::start() } else { None };
        Terminal { quiet, progress, said: Mutex::default() }
    }

    pub fn observe(&self, event: Event<'_>) {
        match (event, &self.progress) {
            (Event::NotSaved { store, error }, _) => self.say_of_store(
                store,
                format!(
                    "cannot keep tables here ({error}); going on in memory, and --cache-dir names another folder"
                ),
            ),
            (Event::Waiting { store }, _) => self.say_of_store(
                store,
                "waiting for another run that has locked this folder to build a table; \
                 if it takes long, this run builds its own"
                    .to_owned(),
            ),
            (Event::ApproximatingWithoutTables { shape }, _) => {
                let message = format!("tilebatch: the tables for {shape} do not fit in --memory, so the paths differ from those with tables, and are longer");
                self.say_once(message.clone(), &message);
            }
            (Event::LargeTierOverBudget { shape, megabytes }, _) => self.say_once(
                format!("large {shape} tier"),
                &format!(
                    "tilebatch: the large {shape} tier needs about {megabytes} MB, which is over \
                     the memory budget (--memory); using the medium tier"
                ),
            ),
            (_, None) => {}
            (Event::Building { table, done }, Some(progress)) => {
                let filled = "#".repeat((done * 20.0) as usize);
                let percent = done * 100.0;
                let text = format!("building {} [{filled:<20}] {percent:.0}%", table.name());
                progress.set_table(Some(text));
            }
            (Event::Built, Some(progress)) => progress.set_table(None),
            (Event::Searching { bound }, Some(progress)) => {
                progress.set_search(Some(format!("searching a board of at least {bound} moves")));
            }
            (Event::Searched, Some(progress)) => progress.set_search(None),
        }
    }

    fn say_of_store(&self, store: &Store, cause: String) {
        let message = format!("{}: {cause}", display_name(&store.folder));
        self.say_once(cause, &message);
    }

    /// Says `message`, unless one with the same `key` has been said, about whatever file.
    fn say_once(&self, key: String, message: &str) {
        if !self.quiet && self.said.lock().is_ok_and(|mut said| said.insert(key)) {
            say(message);
        }
    }
}

impl Console for Terminal {
    fn note(&self, note: &Diagnostic) {
        self.say_once(note.what.message(), &note.to_string());
    }

    fn begin(&self, len: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress.begin(len);
        }
    }

    fn advance(&self, position: u64, boards: u64) {
        if let Some(progress) = &self.progress {
            progress.advance(position, boards);
        }
    }

    fn end(&self) {
        if let Some(progress) = &self.progress {
            progress.end();
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.end();
    }
}

/// The time after which work counts as slow.
const DELAY: Duration = Duration::from_millis(400);
/// The pause that ends a stretch of work. A shorter one, as between two tables, does not.
const PAUSE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// The progress bar.
#[derive(Default)]
struct Progress(Mutex<State>);

#[derive(Default)]
struct State {
    task: Option<Task>,
    /// What is being done about a table.
    table: Option<String>,
    /// What is known about the board whose search is slow.
    search: Option<String>,
    /// When the latest stretch of work began.
    busy_since: Option<Instant>,
    /// When there was last something to show, unless there is now.
    idle_since: Option<Instant>,
    /// The bar, while it is on the screen.
    bar: Option<ProgressBar>,
    /// True if the cursor is behind some output, which drawing would wipe out.
    is_mid_line: bool,
}

struct Task {
    len: Option<u64>,
    position: u64,
    boards: u64,
    started: Instant,
}

impl Progress {
    /// Starts a thread that draws for as long as the result lives, unless the system refuses it.
    fn start() -> Option<Arc<Progress>> {
        let progress = Arc::new(Progress::default());
        let weak = Arc::downgrade(&progress);
        set_overlay(weak.clone());
        let draw = move || {
            loop {
                std::thread::sleep(TICK);
                let Some(progress) = weak.upgrade() else { return };
                progress.lock().draw();
            }
        };
        std::thread::Builder::new().spawn(draw).ok()?;
        Some(progress)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.lock();
        change(&mut state);
        if state.task.is_none() && state.table.is_none() && state.search.is_none() {
            state.idle_since.get_or_insert_with(Instant::now);
            state.hide();
            return;
        }
        if state.idle_since.take().is_some_and(|since| since.elapsed() >= PAUSE) {
            state.busy_since = None;
        }
        state.busy_since.get_or_insert_with(Instant::now);
    }

    fn begin(&self, len: Option<u64>) {
        let task = Task { len, position: 0, boards: 0, started: Instant::now() };
        self.update(|state| state.task = Some(task));
    }

    fn advance(&self, position: u64, boards: u64) {
        if let Some(task) = &mut self.lock().task {
            task.position = position;
            task.boards = boards;
        }
    }

    fn set_table(&self, text: Option<String>) {
        self.update(|state| state.table = text);
    }

    fn set_search(&self, text: Option<String>) {
        self.update(|state| state.search = text);
    }

    fn end(&self) {
        self.update(|state| (state.task, state.table, state.search) = (None, None, None));
    }
}

impl Overlay for Progress {
    fn make_way(&self, ends_line: bool, write: &mut dyn FnMut()) {
        let mut state = self.lock();
        state.is_mid_line = !ends_line;
        if state.is_mid_line {
            state.hide();
        }
        match &state.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl State {
    fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn draw(&mut self) {
        let Some(since) = self.busy_since else { return };
        if self.is_mid_line || self.idle_since.is_some() || since.elapsed() < DELAY {
            return;
        }
        let mut lines = Vec::new();
        if self.table.is_some() || self.search.is_some() {
            lines.push("{prefix}");
        }
        lines.push(match &self.task {
            Some(Task { len: Some(_), .. }) => "{bar:30} {percent:>3}%  {elapsed}  {msg}",
            _ => "{spinner} {elapsed}  {msg}",
        });
        let style = ProgressStyle::with_template(&lines.join("\n")).expect("the template is valid");
        let activity = self.table.as_ref().or(self.search.as_ref()).cloned().unwrap_or_default();
        let message = self.task.as_ref().map(Task::describe).unwrap_or_default();
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(0).with_elapsed(since.elapsed()));
        // The `with_` methods draw nothing, so no half-changed state reaches the screen.
        let next = bar.clone().with_style(style).with_prefix(activity).with_message(message);
        next.update(|drawn| {
            if let Some(Task { len: Some(len), position, .. }) = self.task {
                drawn.set_len(len.max(1));
                drawn.set_pos(position);
            }
        });
    }
}

impl Task {
    fn describe(&self) -> String {
        let noun = if self.boards == 1 { "board" } else { "boards" };
        let done = format!("{} {noun}", HumanCount(self.boards));
        let Some(len) = self.len else { return done };
        let rest_over_done = len.saturating_sub(self.position) as f64 / self.position as f64;
        // There is no estimate until something is done, since the quotient is not finite.
        match Duration::try_from_secs_f64(self.started.elapsed().as_secs_f64() * rest_over_done) {
            Ok(left) if !left.is_zero() => format!("{done}, {:#} left", HumanDuration(left)),
            _ => done,
        }
    }
}
