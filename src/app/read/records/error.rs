//! What can be wrong with the syntax of one record.

use crate::puzzle::board::Shape;
use crate::syntax::text::{Excerpt, counted};

/// How a record breaks the syntax of its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("the record is longer than the limit, 1 MiB")]
    TooLong,
    #[error("the record is longer than the limit, 1 MiB; is a quote left unclosed?")]
    DelimitedTooLong,
    #[error("unclosed quote")]
    UnclosedQuote,
    #[error("unclosed quote runs into a later row")]
    QuoteRunsIntoLaterRow,
    #[error("{} where the table has {width}", counted(*found as u64, "field"))]
    FieldCount {
        found: usize,
        width: usize,
        /// Whether a quote in the record has a backslash before it, which may be the cause.
        has_escaped_quote: bool,
    },
    #[error("a quote joins {0} lines into one row, but each of them is a row by itself")]
    QuoteJoinsRows(u64),
    #[error("too few columns in {0}")]
    TooFewColumns(Excerpt),
    #[error("expected a size line and its grid")]
    ExpectedSizedGrid,
    #[error("the input ends inside this grid")]
    UnfinishedGrid,
    #[error("the input ends after {} of a {usual} grid", counted(*rows as u64, "row"))]
    ShortLastGrid { rows: usize, usual: Shape },
    #[error("the boards above are labelled as start and goal, but this one is not")]
    ExpectedLabel,
    #[error("the JSON is nested deeper than the limit, 32 levels")]
    JsonTooDeep,
    #[error("the JSON value is not closed")]
    UnclosedJsonValue,
    #[error("a quote is not closed")]
    UnclosedJsonString,
    #[error("the input ends inside the JSON array")]
    UnclosedJsonArray,
    #[error("expected a JSON value")]
    ExpectedJsonValue,
    #[error("expected a JSON object")]
    ExpectedJsonObject,
    #[error("there is text after the JSON value")]
    TextAfterJsonValue,
    #[error("there is text after the JSON array")]
    TextAfterJsonArray,
    #[error("malformed JSON object")]
    MalformedJsonObject,
    #[error("malformed JSON string")]
    MalformedJsonString,
    #[error("the key {0} is repeated")]
    RepeatedKey(Excerpt),
    #[error("too many keys")]
    TooManyKeys,
}

/// A syntax error with its place and its consequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordError {
    /// The number of lines between the cursor's start and the record.
    pub line: u64,
    pub cause: SyntaxError,
    /// The text that is at fault, to be shown after the cause.
    pub excerpt: Option<Excerpt>,
    /// Whether the records after this one cannot be told apart.
    pub fatal: bool,
}
