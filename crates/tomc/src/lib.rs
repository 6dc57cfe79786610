//! The doors that need no window: the MCP server, the command line, the hook and the HTTP server.
//!
//! A door turns its protocol into an operation's input and back. It holds no SQL and no product rule.

mod cli;
mod environment;
mod hook;
mod http;
mod keychain;
mod mcp;

use std::process::ExitCode;

use serde_json::{Value, json};
use tomc_ops::{Error, Response};

pub use environment::{app, has_display, start_logging};

/// Runs whichever door the process's arguments ask for.
pub fn run() -> ExitCode {
    start_logging();
    // Before any parsing, since a usage error from a hook would block the user's prompt.
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == "hook")
        && !std::env::args_os().any(|argument| argument == "--help")
    {
        hook::run();
        return ExitCode::SUCCESS;
    }
    cli::run()
}

/// What `--json` prints and the HTTP API sends.
fn envelope(outcome: Result<&Response, &Error>) -> Value {
    outcome.map_or_else(
        |error| json!({"success": false, "error": error}),
        |data| json!({"success": true, "data": data}),
    )
}
