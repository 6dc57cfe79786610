//! The doors that need no window: the MCP server, the command line, the terminal UI, the hook and
//! the HTTP server.
//!
//! A door turns its protocol into an operation's input and back. It holds no SQL and no product
//! rule.

#[macro_use]
mod language;

mod cli;
mod clipboard;
mod display;
mod environment;
mod hook;
mod http;
mod installation;
mod keychain;
mod mcp;
mod tui;

use std::env;
use std::process::ExitCode;

use serde_json::{Value, json};
use tomc_ops::{Error, Response};

pub use environment::{app, has_display, start_logging};
pub use language::{current_locale, system_locale};

tomc_messages::catalogue!(in "../messages" =>
    cli,
    consent_page,
    display,
    doors,
    guided_setup,
    help,
    installing,
    tui,
);

/// Runs whichever door the process's arguments ask for.
pub fn run() -> ExitCode {
    start_logging();
    // The hook is recognised before any parsing, since its usage error would block the user's
    // prompt.
    let is_hook = env::args_os().nth(1).is_some_and(|first| first == "hook");
    let asks_for_help = env::args_os().any(|argument| argument == "--help");
    if is_hook && !asks_for_help {
        hook::run();
        return ExitCode::SUCCESS;
    }
    #[cfg(windows)]
    if let [_, first, rest @ ..] = &env::args_os().collect::<Vec<_>>()[..]
        && first == tomc_ops::HOST_ASSISTANT
    {
        return match tomc_ops::host_assistant(rest) {
            Ok(()) => ExitCode::SUCCESS,
            Err(_) => ExitCode::FAILURE,
        };
    }
    cli::run()
}

/// What `--json` prints and the HTTP API sends.
fn envelope(outcome: Result<&Response, &Error>) -> Value {
    match outcome {
        Ok(data) => json!({"success": true, "data": data}),
        Err(error) => json!({"success": false, "error": error}),
    }
}
