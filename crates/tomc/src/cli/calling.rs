//! Runs an operation for the person at the terminal, or refuses to without their word.

use std::io::{IsTerminal, stdout};

use tomc_messages::{Message, message};
use tomc_ops::{Code, Error, Operation, Reply, Response, Result};

use super::output::Output;
use super::progress;
use crate::display::Line;
use crate::environment::person_at_terminal;

/// Runs an operation for the person at the terminal, in the current folder.
pub(super) fn perform<O: Operation>(operation: O) -> Result<Reply<O::Output>> {
    let _bar = progress::Bar::for_operation::<O>();
    crate::app()?.perform(operation, &person_at_terminal(progress::report))
}

pub(super) fn call(operation: impl Operation) -> Result<Response> {
    perform(operation)?.into_response()
}

/// Runs an operation. A terminal gets its data as `view` lays it out, and a pipe gets its text.
pub(super) fn show<O: Operation>(
    operation: O,
    view: impl FnOnce(&O::Output) -> Vec<Line>,
) -> Result<Output> {
    let reply = perform(operation)?;
    if !stdout().is_terminal() {
        return reply.into_response().map(Output::Lines);
    }
    let lines = view(&reply.data);
    Ok(Output::LaidOut(reply.into_response()?, lines))
}

/// The refusal to delete something without `--yes`.
pub(super) fn unconfirmed(consequence: Message) -> Error {
    Error::new(
        Code::ConfirmationRequired,
        consequence,
        message!(cli.confirm_with_yes),
    )
}
