//! The grammar of answers.
//!
//! ```text
//! line     = [label] (failure | bare | sentence), with whole boards anywhere in it
//! bare     = count [unit] [path] | path
//! sentence = words, numbers and marks, each of which has at most one owner
//! ```
//!
//! `line` reads one line. It takes off the `label` and the `boards`, and makes a `sentence` of the
//! rest, whose tokens `statements`, `counts` and `paths` then claim. A `transcript` is a sequence of
//! lines in which the rows of grids have become boards, and `text` makes one answer of some lines.

mod boards;
mod counts;
mod extract;
mod label;
mod line;
mod paths;
mod reply;
mod sentence;
mod statements;
mod text;
mod transcript;
mod words;

pub use boards::{are_one_move_apart, move_between};
pub use extract::{Match, add_flag, pattern};
pub use label::{Label, LabelStyle, split_label};
pub use line::{AnswerSyntax, CellKind, ClaimKind, Content, Line, LineReader, TextKind};
pub use paths::is_piece_of_path;
pub use statements::truth_of;
pub use text::{AnswerBuilder, TextReader};
pub use transcript::{Entry, Roles, Span, Transcript, Wording};
pub use words::names_the_answer;
