//! Notes and the progress bar, on standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};

use super::progress::Progress;
use crate::app::diagnostic::{Diagnostic, display_name};
use crate::app::io::screen;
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

/// Tells whether the terminal takes plain text only.
fn is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Writes a line to standard error at once, so that messages from parallel runs do not mix. A closed standard error is no error.
pub fn say(message: impl Display) {
    let _ = screen::write(&mut io::stderr(), format!("{message}\n").as_bytes());
}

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

    /// Says `message`, unless one with the same `gist` has been said, about whatever file.
    fn say_once(&self, gist: String, message: &str) {
        if !self.quiet && self.said.lock().is_ok_and(|mut said| said.insert(gist)) {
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
