//! The code and the remedy for each way in which the engine can refuse its input.

use crate::core::error::{Code, Error, capitalised};

impl From<tomc_engine::Error> for Error {
    fn from(error: tomc_engine::Error) -> Self {
        use tomc_engine::Error as Engine;
        let (code, fix) = match error {
            Engine::EmptyTask => (
                Code::InvalidArgument,
                "Say what the context is for, such as \"finish the retry tests\".",
            ),
            Engine::BadPattern(_) => (
                Code::InvalidArgument,
                "Correct it, or search for plain words.",
            ),
            Engine::EmptyHistory => (
                Code::InvalidArgument,
                "Give plain text, or JSON messages with some content.",
            ),
            Engine::NoRequest => (Code::NoMessages, "Choose another session."),
            Engine::Binary => (Code::NotText, "Give UTF-8 text."),
            Engine::UnreadableDate { .. } => (
                Code::MalformedHistory,
                "Write times with the year first, as in 2026-02-01. \
                 With a key, a chat is saved as one note of today.",
            ),
            Engine::MalformedJson { .. } | Engine::MissingRole { .. } => (
                Code::MalformedHistory,
                "Give complete JSON such as [{\"role\": \"user\", \"content\": \"…\"}], \
                 or plain text.",
            ),
            Engine::NoRoom { .. } => (
                Code::BudgetTooSmall,
                "Raise the budget, or the character cap.",
            ),
        };
        Self::new(code, format!("{}.", capitalised(&error)), fix)
    }
}
