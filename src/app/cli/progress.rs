//! The progress bar. It appears once work has proved slow, so a quick run draws nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::app::io::screen;
use crate::app::io::screen::Overlay;

/// Work is slow once it has gone on for this long.
const DELAY: Duration = Duration::from_millis(400);
/// After a shorter pause, as between two tables, the work counts as the same.
const PAUSE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Progress(Mutex<State>);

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
    /// The cursor is behind some output, which drawing would wipe out.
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
    pub fn start() -> Option<Arc<Progress>> {
        let progress = Arc::new(Progress::default());
        let weak = Arc::downgrade(&progress);
        screen::set_overlay(weak.clone());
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

    pub fn begin(&self, len: Option<u64>) {
        let task = Task { len, position: 0, boards: 0, started: Instant::now() };
        self.update(|state| state.task = Some(task));
    }

    pub fn advance(&self, position: u64, boards: u64) {
        if let Some(task) = &mut self.lock().task {
            task.position = position;
            task.boards = boards;
        }
    }

    pub fn set_table(&self, text: Option<String>) {
        self.update(|state| state.table = text);
    }

    pub fn set_search(&self, text: Option<String>) {
        self.update(|state| state.search = text);
    }

    pub fn end(&self) {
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
