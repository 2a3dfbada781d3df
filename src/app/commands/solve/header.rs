//! The one header that all inputs share.

use crate::app::commands::error::RunError;
use crate::app::diagnostic::Diagnostic;
use crate::app::read::Input;
use crate::syntax::text;

#[derive(Default)]
pub struct Header {
    first: Option<FirstInput>,
    /// An empty input's header, which is written only if no other input follows.
    pub unwritten: Vec<u8>,
}

/// The first input that has columns of its own.
struct FirstInput {
    file: String,
    names: Vec<Vec<u8>>,
}

impl Header {
    /// Checks that this input's columns are those of the others, and returns what to write before
    /// its rows.
    pub fn admit(&mut self, input: &Input, header: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        let names = input.layout.output_names();
        match &self.first {
            None if input.is_empty() => self.unwritten = header,
            None => {
                self.first = Some(FirstInput { file: input.name().to_owned(), names });
                self.unwritten.clear();
                return Ok(header);
            }
            Some(first) if first.names != names && !input.is_empty() => {
                let cause = RunError::ColumnsDiffer {
                    found: text::excerpt(&names.join(&b',')),
                    expected: text::excerpt(&first.names.join(&b',')),
                    first_file: first.file.clone(),
                };
                return Err(Diagnostic::in_file(input.name(), cause));
            }
            Some(_) => {}
        }
        Ok(Vec::new())
    }
}
