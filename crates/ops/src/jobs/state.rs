//! What state a job is in, from its row in the queue and from its lock.

use serde::Serialize;
use tomc_store::{Job, JobStage, JobTask};
use ts_rs::TS;

use crate::{App, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    /// No process has the job, perhaps because the one that had it was killed.
    Waiting,
    Running,
    Cancelled,
    Failed,
}

impl JobState {
    pub(crate) fn of(app: &App, job: &Job) -> Self {
        match job.stage {
            JobStage::Cancelled => Self::Cancelled,
            JobStage::Failed => Self::Failed,
            _ if app.is_lock_held(&lock_name(job.task)) => Self::Running,
            JobStage::Requested | JobStage::Started => Self::Waiting,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
        }
    }
}

/// The name of the lock that a process holds while it runs the job for this task.
pub(super) fn lock_name(task: JobTask) -> String {
    match task.notebook_id {
        Some(id) => format!("{}-{id}", task.kind.name()),
        None => task.kind.name().to_owned(),
    }
}

/// The most urgent of the tasks that are waiting for a process.
pub(super) fn next_waiting(app: &App) -> Result<Option<JobTask>> {
    let jobs = app.store(|store| store.jobs())?;
    let mut waiting = jobs
        .iter()
        .filter(|job| JobState::of(app, job) == JobState::Waiting);
    Ok(waiting.next().map(|job| job.task))
}
