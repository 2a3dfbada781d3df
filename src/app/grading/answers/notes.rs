use crate::app::diagnostic::Message;
use crate::syntax::text::counted;
/// Something that the user should know about how answers were read. Each `String` is an excerpt of
/// a column's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnswerNote {
    /// Lines that state nothing were passed over.
    Skipped {
        lines: u64,
        first: u64,
    },
    /// From this line on, the lines make answers in more than one way.
    TwoGroupings {
        line: u64,
    },
    CheckedColumns(Vec<String>),
    PairedById(String),
    /// Both files have this column of ids, but its values do not match up.
    IdsDiffer(String),
}

impl Message for AnswerNote {
    fn message(&self) -> String {
        match self {
            AnswerNote::Skipped { lines, first } => {
                format!(
                    "skipped {} of other text; the first is line {first}",
                    counted(*lines, "line")
                )
            }
            AnswerNote::TwoGroupings { line } => format!(
                "from line {line} on, the lines make answers in two ways; took the plainer one, and labels or --extract would settle it"
            ),
            AnswerNote::CheckedColumns(names) => {
                let noun = if names.len() == 1 { "column" } else { "columns" };
                format!("checking {noun} {} (--answer-column changes that)", names.join(" and "))
            }
            AnswerNote::PairedById(name) => format!("pairing rows by column {name}"),
            AnswerNote::IdsDiffer(name) => format!(
                "the ids in column {name} do not match the boards' one to one; pairing rows by position (--key pairs by a column)"
            ),
        }
    }
}
