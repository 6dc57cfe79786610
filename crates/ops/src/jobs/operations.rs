//! Listing, cancelling and retrying jobs, and the worker's way through the gate.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, SavedMessage, message};
use tomc_store::{Job, Notebook};
use ts_rs::TS;

use crate::core::wording::figure;
use crate::jobs::state::JobState;
use crate::jobs::worker;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

#[derive(Debug, Serialize, TS)]
pub struct JobList {
    /// The jobs that are not done, the most urgent first.
    pub jobs: Vec<ListedJob>,
}

#[derive(Debug, Serialize, TS)]
pub struct ListedJob {
    pub id: i64,
    /// `indexing`, `session-indexing`, `extraction`, `embedding` or `media`.
    pub kind: String,
    /// The vault that it works on. Embedding is for all notebooks.
    pub notebook: Option<String>,
    pub state: JobState,
    /// How many of `total` files or entries it has done. Both are 0 until it has begun.
    pub done: usize,
    pub total: usize,
    /// Why it failed.
    #[ts(as = "Option<String>")]
    pub cause: Option<Message>,
}

impl ListedJob {
    fn new(app: &App, job: Job, notebooks: &[Notebook]) -> Self {
        let notebook = notebooks
            .iter()
            .find(|notebook| Some(notebook.id) == job.task.notebook_id);
        let cause = job
            .cause
            .as_deref()
            .and_then(|json| serde_json::from_str::<SavedMessage>(json).ok());
        Self {
            id: job.id,
            kind: job.task.kind.name().to_owned(),
            notebook: notebook.map(|notebook| notebook.name.clone()),
            state: JobState::of(app, &job),
            done: job.done,
            total: job.total,
            cause: cause.map(Message::from),
        }
    }

    fn line(&self) -> String {
        let mut line = format!("{}  {:<9}  {}", self.id, self.state.name(), self.kind);
        if let Some(notebook) = &self.notebook {
            line += &format!(" of \"{notebook}\"");
        }
        if self.total > 0 {
            line += &format!(", {} of {} done", figure(self.done), figure(self.total));
        }
        if let Some(cause) = &self.cause {
            line += &format!(": {cause}");
        }
        line
    }
}

/// The queue as it is now, under a summary that starts with `what_was_done`.
fn list_reply(app: &App, call: &Call, what_was_done: Message) -> Result<Reply<JobList>> {
    let (jobs, notebooks) = app.store(|store| Ok((store.jobs()?, store.notebooks()?)))?;
    let has_halted = jobs.iter().any(|job| job.stage.is_halted());
    let has_others = jobs.iter().any(|job| !job.stage.is_halted());
    let mut summary = what_was_done + message!(settings.jobs_left, jobs = jobs.len());
    if has_halted {
        summary += message!(settings.jobs_halted);
    }
    if has_others && !call.settings.enabled {
        summary += message!(settings.jobs_paused);
    }
    let jobs: Vec<ListedJob> = jobs
        .into_iter()
        .map(|job| ListedJob::new(app, job, &notebooks))
        .collect();
    let lines: Vec<String> = jobs.iter().map(ListedJob::line).collect();
    Ok(Reply::new(summary, JobList { jobs }).with_body(lines.join("\n")))
}

/// The job with this number, or with no number every job.
fn chosen_jobs(app: &App, id: Option<i64>) -> Result<Vec<Job>> {
    let mut jobs = app.store(|store| store.jobs())?;
    if let Some(id) = id {
        jobs.retain(|job| job.id == id);
        if jobs.is_empty() {
            return Err(Error::new(
                Code::NotFound,
                message!(settings.no_such_job, id),
                message!(settings.fix_no_such_job),
            ));
        }
    }
    Ok(jobs)
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct ListJobs {}

impl Operation for ListJobs {
    const NAME: &str = "list_jobs";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = JobList;

    fn run(self, app: &App, call: &Call) -> Result<Reply<JobList>> {
        list_reply(app, call, Message::default())
    }
}

/// Stops jobs until they are retried. What they have done is kept.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct CancelJobs {
    /// By default every job that is waiting or running.
    pub id: Option<i64>,
}

impl Operation for CancelJobs {
    const NAME: &str = "cancel_jobs";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = JobList;

    fn run(self, app: &App, call: &Call) -> Result<Reply<JobList>> {
        let mut jobs = chosen_jobs(app, self.id)?;
        if self.id.is_none() {
            jobs.retain(|job| !job.stage.is_halted());
        }
        for job in &jobs {
            app.store(|store| store.cancel_job(job.task))?;
        }
        let what_was_done = message!(settings.jobs_cancelled, jobs = jobs.len());
        list_reply(app, call, what_was_done)
    }
}

/// Queues jobs again that were cancelled or have failed.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RetryJobs {
    /// By default every such job.
    pub id: Option<i64>,
}

impl Operation for RetryJobs {
    const NAME: &str = "retry_jobs";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = JobList;

    fn run(self, app: &App, call: &Call) -> Result<Reply<JobList>> {
        let mut jobs = chosen_jobs(app, self.id)?;
        jobs.retain(|job| job.stage.is_halted());
        for job in &jobs {
            app.store(|store| store.restart_job(job.task))?;
        }
        let what_was_done = message!(settings.jobs_restarted, jobs = jobs.len());
        list_reply(app, call, what_was_done)
    }
}

/// Makes this process the worker, until no job is left.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RunJobs {}

impl Operation for RunJobs {
    const NAME: &str = "run_jobs";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = JobList;

    fn run(self, app: &App, call: &Call) -> Result<Reply<JobList>> {
        worker::work(app)?;
        list_reply(app, call, Message::default())
    }
}
