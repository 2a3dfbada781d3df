//! The grammar of answers.
//!
//! ```text
//! line     = [label] (failure | bare | sentence), with whole boards anywhere in it
//! bare     = count [unit] [path] | path
//! sentence = words, among which a number or a path is a claim if the words tie it to the answer
//! ```
//!
//! `line` puts the parts together. A `Transcript` is a sequence of lines in which the rows of grids
//! have become boards, and `text` reads some lines as one answer.

mod bare;
mod boards;
mod label;
mod line;
mod sentence;
mod statement;
mod syntax;
mod text;
mod tokens;
mod transcript;
mod words;
mod wrapper;

pub use boards::{are_one_move_apart, move_between};
pub use label::{Label, LabelStyle};
pub use line::{ClaimKind, Content, Line, LineReader, TextKind};
pub use syntax::{AnswerSyntax, CellKind};
pub use text::{AnswerBuilder, TextReader};
pub use transcript::{Entry, Span, Transcript};
pub use words::names_the_answer;
