//! The commands on the queue of jobs. The doc comments are the help text.

use clap::Subcommand;
use tomc_ops::jobs::operations::{CancelJobs, ListJobs, RetryJobs, RunJobs};
use tomc_ops::{Caller, Response, Result};

use super::call;

#[derive(Subcommand)]
pub(super) enum Command {
    /// Restart jobs that were cancelled or have failed
    Retry {
        /// The job's number [default: all]
        id: Option<i64>,
    },
    /// Stop jobs until they are retried; what they have done is kept
    Cancel {
        /// The job's number [default: all]
        id: Option<i64>,
    },
    /// Be the worker, which other calls start when a job is waiting
    #[command(hide = true)]
    Work,
}

pub(super) fn execute(command: Option<Command>) -> Result<Response> {
    match command {
        None => call(ListJobs {}),
        Some(Command::Retry { id }) => call(RetryJobs { id }),
        Some(Command::Cancel { id }) => call(CancelJobs { id }),
        Some(Command::Work) => work(),
    }
}

fn work() -> Result<Response> {
    let app = crate::app()?;
    app.become_worker();
    app.perform(RunJobs {}, &Caller::person("worker"))?
        .into_response()
}
