/// Why a history could not be read or prepared. No variant holds any of the history's text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the regular expression cannot be used: {0}")]
    BadPattern(String),
    #[error("the task is empty")]
    EmptyTask,
    #[error("the history is empty")]
    EmptyHistory,
    #[error("the user said nothing in that chat")]
    NoRequest,
    #[error(
        "the text holds NUL characters, so it is binary data or UTF-16 without a byte order mark"
    )]
    Binary,
    #[error("the message JSON {problem} at line {line}, column {column}")]
    MalformedJson {
        problem: &'static str,
        line: usize,
        column: usize,
    },
    #[error("message {position} has no \"role\"")]
    MissingRole { position: usize },
    #[error("the time of message {position} {fault}")]
    UnreadableDate {
        position: usize,
        fault: crate::text::dates::DateFault,
    },
    #[error("no evidence fits; the best line needs about {tokens} tokens and {chars} characters")]
    NoRoom { tokens: usize, chars: usize },
}
