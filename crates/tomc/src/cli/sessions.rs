//! `tomc sessions`. The doc comments are the help text.

use clap::{Args, Subcommand};
use tomc_ops::sessions::{ListSessions, PauseSession};
use tomc_ops::{Response, Result};

use super::call;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Stop preparing, recalling and remembering for a session
    Pause(Session),
    /// Undo a pause
    Resume(Session),
}

#[derive(Args)]
pub(super) struct Session {
    /// The session's id, or the start of it
    id: String,
    /// Needed only when two clients use the same id
    #[arg(long)]
    client: Option<String>,
}

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    match command {
        None => call(ListSessions {
            from_disk: Some(true),
        }),
        Some(Command::Pause(session)) => call(PauseSession {
            id: session.id,
            host: session.client,
            paused: true,
        }),
        Some(Command::Resume(session)) => call(PauseSession {
            id: session.id,
            host: session.client,
            paused: false,
        }),
    }
}
