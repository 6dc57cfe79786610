//! The commands on the queue of jobs.

use clap::Subcommand;
use tomc_ops::jobs::operations::{CancelJobs, JobList, ListJobs, RetryJobs, RunJobs};
use tomc_ops::{Caller, Response, Result};

use super::calling::show;
use super::output::Output;
use crate::display::status;

#[derive(Subcommand)]
pub(super) enum Command {
    Retry {
        id: Option<i64>,
    },
    Cancel {
        id: Option<i64>,
    },
    // Other calls start the worker when a job is waiting.
    #[command(hide = true)]
    Work,
}

pub(super) fn execute(command: Option<Command>) -> Result<Output> {
    let table = |list: &JobList| status::jobs(&list.jobs);
    match command {
        None => show(ListJobs {}, table),
        Some(Command::Retry { id }) => show(RetryJobs { id }, table),
        Some(Command::Cancel { id }) => show(CancelJobs { id }, table),
        Some(Command::Work) => work().map(Output::Lines),
    }
}

fn work() -> Result<Response> {
    let app = crate::app()?;
    app.become_worker();
    app.perform(RunJobs {}, &Caller::person("worker"))?
        .into_response()
}
