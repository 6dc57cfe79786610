use tomc_messages::{Message, message};

/// Why a history could not be read or prepared. No variant holds any of the history's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    BadPattern(String),

    EmptyTask,

    EmptyHistory,

    NoRequest,

    Binary,

    MalformedJson {
        problem: Message,
        line: usize,
        column: usize,
    },

    MissingRole {
        position: usize,
    },

    UnreadableDate {
        position: usize,
        fault: crate::text::dates::DateFault,
    },

    NoRoom {
        tokens: usize,
        chars: usize,
    },
}

impl Error {
    /// The cause, as a clause.
    pub fn message(&self) -> Message {
        match self {
            Self::BadPattern(cause) => message!(engine.bad_pattern, cause),
            Self::EmptyTask => message!(engine.empty_task),
            Self::EmptyHistory => message!(engine.empty_history),
            Self::NoRequest => message!(engine.no_request),
            Self::Binary => message!(engine.binary),
            Self::MalformedJson {
                problem,
                line,
                column,
            } => message!(engine.malformed_json, problem, line, column),
            Self::MissingRole { position } => message!(engine.missing_role, position),
            Self::UnreadableDate { position, fault } => {
                message!(engine.unreadable_date, position, fault = fault.message())
            }
            Self::NoRoom { tokens, chars } => message!(engine.no_room, tokens, chars),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {}
