//! Runs a call on a worker thread, unless its caller has given up by the time its turn comes.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tomc_messages::message;
use tomc_ops::{App, Caller, Code, Declaration, Effect, Error, Response, Result};

/// A call over HTTP holds one of a few slots, so it is given up after this long.
const REMOTE_TIMEOUT: Duration = Duration::from_mins(2);

/// An operation's own `invoke`, or a function around it.
pub(super) type Invoke = fn(&Declaration, &App, Caller, Value) -> Result<Response>;

/// Runs an operation with its arguments as they were given.
pub(crate) async fn invoke(
    operation: &'static Declaration,
    app: Arc<App>,
    caller: Caller,
    arguments: Value,
) -> Result<Response> {
    let directly: Invoke =
        |operation, app, caller, arguments| (operation.invoke)(app, &caller, arguments);
    invoke_through(directly, operation, app, caller, arguments).await
}

/// Runs an operation by way of `invoke`. Dropping the future cancels a call that has not begun.
pub(super) async fn invoke_through(
    invoke: Invoke,
    operation: &'static Declaration,
    app: Arc<App>,
    caller: Caller,
    arguments: Value,
) -> Result<Response> {
    let timeout = if caller.key_name.is_some() {
        REMOTE_TIMEOUT
    } else {
        Duration::MAX
    };
    let (answer, outcome) = tokio::sync::oneshot::channel();
    tokio::task::spawn_blocking(move || {
        // A deletion cannot be undone, so it must still be wanted once the database is free for it.
        if operation.effect == Effect::Destroy
            && let Err(error) = app.wait_for_writers()
            && error.code == Code::DatabaseBusy
        {
            _ = answer.send(Err(error));
            return;
        }
        if !answer.is_closed() {
            _ = answer.send(invoke(operation, &app, caller, arguments));
        }
    });
    match tokio::time::timeout(timeout, outcome).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(_)) => Err(Error::internal("the call panicked")),
        Err(_) => Err(Error::new(
            Code::Busy,
            message!(doors.call_timed_out),
            message!(doors.fix_call_timed_out),
        )),
    }
}
