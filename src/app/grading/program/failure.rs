//! The ways in which a program's run can fail.

/// Why a program's output does not count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(not(unix), expect(dead_code, reason = "programs are run only on Unix"))]
pub enum RunFailure {
    #[error("the program was stopped after {} s", .0.as_secs_f64())]
    TimedOut(std::time::Duration),
    #[error("the program was stopped after {mebibytes} MiB of output")]
    Flooded { mebibytes: usize },
    /// `last_words` is an excerpt of the last line on its standard error.
    #[error("the program exited with {code}{}", .last_words.as_ref().map_or(String::new(), |words| format!(": {words}")))]
    Exited { code: i32, last_words: Option<String> },
    #[error("the program was killed by signal {signal}")]
    Killed { signal: i32 },
}
