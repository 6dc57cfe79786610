//! The code and the remedy for each way in which the engine can refuse its input.

use tomc_messages::message;

use crate::core::error::{Code, Error};

impl From<tomc_engine::Error> for Error {
    fn from(error: tomc_engine::Error) -> Self {
        use tomc_engine::Error as Engine;
        let (code, fix) = match error {
            Engine::EmptyTask => (Code::InvalidArgument, message!(errors.fix_empty_task)),
            Engine::BadPattern(_) => (Code::InvalidArgument, message!(errors.fix_pattern)),
            Engine::EmptyHistory => (Code::InvalidArgument, message!(errors.fix_empty_history)),
            Engine::NoRequest => (Code::NoMessages, message!(errors.fix_other_session)),
            Engine::Binary => (Code::NotText, message!(errors.fix_give_utf8)),
            Engine::UnreadableDate { .. } => (Code::MalformedHistory, message!(errors.fix_times)),
            Engine::MalformedJson { .. } | Engine::MissingRole { .. } => {
                (Code::MalformedHistory, message!(errors.fix_json))
            }
            Engine::NoRoom { .. } => (
                Code::BudgetTooSmall,
                message!(errors.fix_raise_budget_or_cap),
            ),
        };
        Self::new(
            code,
            message!(errors.of_engine, cause = error.message()),
            fix,
        )
    }
}
