//! Lets text that goes to a terminal share it with a display of progress.

use std::sync::{Mutex, PoisonError, Weak};

/// Something that is drawn below the text on the screen.
pub trait Overlay: Send + Sync {
    /// Gets off the screen while `write` runs. Unless the text `ends_line`, the overlay stays off.
    fn make_way(&self, ends_line: bool, write: &mut dyn FnMut());
}

/// The overlay of the one screen that a process has, whichever of its streams lead there.
static OVERLAY: Mutex<Option<Weak<dyn Overlay>>> = Mutex::new(None);

pub fn set_overlay(overlay: Weak<dyn Overlay>) {
    *OVERLAY.lock().unwrap_or_else(PoisonError::into_inner) = Some(overlay);
}

/// Writes text to a stream that is a terminal, with any overlay out of its way.
pub fn write(terminal: &mut impl std::io::Write, text: &[u8]) -> std::io::Result<()> {
    let overlay = OVERLAY.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let Some(overlay) = overlay.and_then(|overlay| overlay.upgrade()) else {
        return terminal.write_all(text);
    };
    let mut result = Ok(());
    if let Some(&last) = text.last() {
        overlay.make_way(last == b'\n', &mut || result = terminal.write_all(text));
    }
    result
}
