//! Errors and notes that know which file and line they are about.
//!
//! Each cause is an enum of the module that finds it. Its `Display` gives the cause alone, and its
//! `Message` adds the advice, which may name flags.

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::syntax::text;

/// A typed cause or remark that can be put into words for the user.
pub trait Message: Any + fmt::Debug + Send + Sync {
    fn message(&self) -> String;
}

/// A cause of any type.
#[derive(Clone, Debug)]
pub struct Cause(Arc<dyn Message>);

impl Cause {
    pub fn message(&self) -> String {
        self.0.message()
    }

    /// Returns the typed cause, if its type is `T`.
    pub fn get<T: Message>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl<T: Message> From<T> for Cause {
    fn from(cause: T) -> Cause {
        Cause(Arc::new(cause))
    }
}

/// An error or a note, with its place as far as it has one.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: Option<u64>,
    pub what: Cause,
}

impl Diagnostic {
    /// Makes a diagnostic about the run as a whole.
    pub fn general(what: impl Into<Cause>) -> Diagnostic {
        Diagnostic { file: None, line: None, what: what.into() }
    }

    pub fn in_file(file: &str, what: impl Into<Cause>) -> Diagnostic {
        Diagnostic { file: Some(file.to_owned()), ..Diagnostic::general(what) }
    }

    pub fn at_path(path: &Path, what: impl Into<Cause>) -> Diagnostic {
        Diagnostic::in_file(&display_name(path), what)
    }

    pub fn at_line(file: &str, line: u64, what: impl Into<Cause>) -> Diagnostic {
        Diagnostic { line: Some(line), ..Diagnostic::in_file(file, what) }
    }
}

impl<T: Message> From<T> for Diagnostic {
    fn from(what: T) -> Diagnostic {
        Diagnostic::general(what)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.what.message();
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {text}"),
            (Some(file), None) => write!(f, "{file}: {text}"),
            (None, _) => write!(f, "tilebatch: {text}"),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// Returns a path as messages show it, with nothing in it that could drive a terminal.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        text::escaped(&path.to_string_lossy())
    }
}
