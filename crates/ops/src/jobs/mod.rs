//! Work that takes too long for a call, and so waits in one durable queue.
//!
//! Any call may request a job. When the call ends, the gate starts the worker, one process that
//! runs the jobs and exits when it is idle. A command that promises a whole result runs its own
//! job.

pub(crate) mod embedding;
pub(crate) mod indexing;
mod media;
pub mod operations;
mod pace;
mod run;
pub(crate) mod safety_copy;
pub(crate) mod session_indexing;
pub mod state;
pub(crate) mod worker;

use std::process::Command;

use crate::App;

/// Starts `tomc` with these arguments on this database, in a process that outlives this one.
fn start_in_background(app: &App, arguments: &[&str]) -> std::io::Result<()> {
    let mut command = Command::new(app.program());
    command
        .args(arguments)
        .env("TOMC_MEMORY_PATH", app.database());
    tomc_files::start_apart(&mut command)
}
