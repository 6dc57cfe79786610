//! The queue of jobs: which long work is left, how far it has come, and why it has stopped.
//!
//! No row says that a job is running, since a killed process could not take that back. The process
//! that runs a job holds a lock on a file instead.

use jiff::{SignedDuration, Timestamp};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Params, Row};

use crate::{Result, Store, time_if_any};

/// The kinds of work, the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobKind {
    /// Reading a vault's Markdown and text files.
    Indexing,
    /// Reading the assistants' transcripts, for the search of past sessions.
    SessionIndexing,
    /// Reading a vault's documents and pictures, each in a process of its own.
    Extraction,
    /// Making the vectors of all the entries that have none.
    Embedding,
    /// Transcribing a vault's recordings, and looking at its pictures.
    Media,
}

impl JobKind {
    const ALL: [Self; 5] = [
        Self::Indexing,
        Self::SessionIndexing,
        Self::Extraction,
        Self::Embedding,
        Self::Media,
    ];

    /// The word for this kind, in the database and for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Indexing => "indexing",
            Self::SessionIndexing => "session-indexing",
            Self::Extraction => "extraction",
            Self::Embedding => "embedding",
            Self::Media => "media",
        }
    }
}

/// What a job is to do. The queue holds at most one job for each task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct JobTask {
    pub kind: JobKind,
    /// The notebook to work on, or `None` for work on all of them.
    pub notebook_id: Option<i64>,
}

/// Where a job stands in the queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JobStage {
    /// The job has work that no run has seen yet.
    Requested,
    /// A run has begun. It may still go on, or its process may have been killed.
    Started,
    Cancelled,
    Failed,
}

impl JobStage {
    /// Whether the job stays undone until it is restarted.
    pub fn is_halted(self) -> bool {
        matches!(self, Self::Cancelled | Self::Failed)
    }
}

/// A job that is not yet done.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    pub id: i64,
    pub task: JobTask,
    pub stage: JobStage,
    /// How many of `total` files or entries the latest run has done.
    pub done: usize,
    pub total: usize,
    pub failed_at: Option<Timestamp>,
    /// Why the job failed.
    pub cause: Option<String>,
}

/// What made a job fail may pass, as a full disk does. After this long, a request tries it again.
const FAILURE_HOLDS_FOR: SignedDuration = SignedDuration::from_mins(10);

impl Store {
    /// Every job, the most urgent first.
    pub fn jobs(&self) -> Result<Vec<Job>> {
        let mut query = self.connection.prepare_cached("SELECT * FROM job")?;
        let mut jobs: Vec<Job> = query
            .query_map([], job_in)?
            .collect::<rusqlite::Result<_>>()?;
        jobs.sort_by_key(|job| (job.task.kind, job.id));
        Ok(jobs)
    }

    /// The job for this task, if there is one.
    pub fn job(&self, task: JobTask) -> Result<Option<Job>> {
        let sql = "SELECT * FROM job WHERE kind = ? AND notebook_id IS ?";
        let mut query = self.connection.prepare_cached(sql)?;
        Ok(query.query_row(task.key(), job_in).optional()?)
    }

    /// Notes that a task has new work, and gives the stage that its job then has. A job that was
    /// cancelled, or has only just failed, stays as it is.
    pub fn request_job(&self, task: JobTask, now: Timestamp) -> Result<JobStage> {
        // Most requests find the job requested already, and then need not wait for the write lock.
        if let Some(job) = self.job(task)? {
            let has_just_failed = job
                .failed_at
                .is_some_and(|time| now.duration_since(time).abs() < FAILURE_HOLDS_FOR);
            if has_just_failed || matches!(job.stage, JobStage::Requested | JobStage::Cancelled) {
                return Ok(job.stage);
            }
        }
        self.change_queue(
            "INSERT INTO job (kind, notebook_id) VALUES (?, ?) ON CONFLICT DO UPDATE
             SET stage = 'requested', failed_at = NULL, cause = NULL WHERE stage != 'cancelled'",
            task.key(),
        )?;
        Ok(JobStage::Requested)
    }

    /// Queues a task even if its job was cancelled or has failed.
    pub fn restart_job(&self, task: JobTask) -> Result<()> {
        self.change_queue(
            "INSERT INTO job (kind, notebook_id) VALUES (?, ?) ON CONFLICT DO UPDATE
             SET stage = 'requested', failed_at = NULL, cause = NULL",
            task.key(),
        )
    }

    /// Notes that a run has begun, so that a request from now on is told from those before it.
    pub fn start_job(&self, task: JobTask) -> Result<()> {
        self.change_queue(
            "UPDATE job SET stage = 'started'
             WHERE kind = ? AND notebook_id IS ? AND stage = 'requested'",
            task.key(),
        )
    }

    /// Notes how far a run has come.
    pub fn set_job_progress(&self, task: JobTask, done: usize, total: usize) -> Result<()> {
        self.change_queue(
            "UPDATE job SET done = ?, total = ? WHERE kind = ? AND notebook_id IS ?",
            (done, total, task.kind.name(), task.notebook_id),
        )
    }

    /// Takes a job off the queue, unless more was requested of it after its run began.
    pub fn finish_job(&self, task: JobTask) -> Result<()> {
        self.change_queue(
            "DELETE FROM job WHERE kind = ? AND notebook_id IS ? AND stage != 'requested'",
            task.key(),
        )
    }

    /// Halts a job with the cause of its failure, which must hold no stored text.
    pub fn fail_job(&self, task: JobTask, cause: &str, now: Timestamp) -> Result<()> {
        self.change_queue(
            "UPDATE job SET stage = 'failed', cause = ?, failed_at = ?
             WHERE kind = ? AND notebook_id IS ? AND stage != 'cancelled'",
            (
                cause,
                now.as_millisecond(),
                task.kind.name(),
                task.notebook_id,
            ),
        )
    }

    /// Halts a job until it is restarted.
    pub fn cancel_job(&self, task: JobTask) -> Result<()> {
        self.change_queue(
            "UPDATE job SET stage = 'cancelled', failed_at = NULL, cause = NULL
             WHERE kind = ? AND notebook_id IS ?",
            task.key(),
        )
    }

    /// Takes a job off the queue at whatever stage, because its work is no longer needed.
    pub fn drop_job(&self, task: JobTask) -> Result<()> {
        if self.job(task)?.is_none() {
            return Ok(());
        }
        self.change_queue(
            "DELETE FROM job WHERE kind = ? AND notebook_id IS ?",
            task.key(),
        )
    }

    /// Commits one statement without waiting for the disk, so that queueing slows no call. The
    /// change survives a killed process. If a power cut loses it, the next search finds the work.
    fn change_queue(&self, sql: &str, values: impl Params) -> Result<()> {
        let connection = &self.connection;
        let usual: i64 = connection.pragma_query_value(None, "synchronous", |row| row.get(0))?;
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        let outcome = connection.execute(sql, values);
        connection.pragma_update(None, "synchronous", usual)?;
        outcome?;
        Ok(())
    }
}

impl JobTask {
    /// The values of the columns `kind` and `notebook_id`.
    fn key(self) -> (&'static str, Option<i64>) {
        (self.kind.name(), self.notebook_id)
    }
}

fn job_in(row: &Row<'_>) -> rusqlite::Result<Job> {
    Ok(Job {
        id: row.get("id")?,
        task: JobTask {
            kind: row.get("kind")?,
            notebook_id: row.get("notebook_id")?,
        },
        stage: row.get("stage")?,
        done: row.get("done")?,
        total: row.get("total")?,
        failed_at: time_if_any(row, "failed_at")?,
        cause: row.get("cause")?,
    })
}

impl FromSql for JobKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == name);
        kind.ok_or(FromSqlError::InvalidType)
    }
}

impl FromSql for JobStage {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        match value.as_str()? {
            "requested" => Ok(Self::Requested),
            "started" => Ok(Self::Started),
            "cancelled" => Ok(Self::Cancelled),
            "failed" => Ok(Self::Failed),
            _ => Err(FromSqlError::InvalidType),
        }
    }
}
