//! One run of a job: taking its lock, noting its progress, stopping it early, and recording its
//! end.

use std::fs::File;
use std::time::Duration;

use tomc_messages::SavedMessage;
use tomc_store::{JobStage, JobTask};

use crate::core::settings::Settings;
use crate::jobs::state::{lock_name, next_waiting};
use crate::sources::vault::Vault;
use crate::{App, Code, Error, Result};

/// A process that only looks at a lock holds it for an instant, so a taker waits this long for one.
pub(super) const LOCK_TIMEOUT: Duration = Duration::from_millis(250);

/// Is told how much of a job is done, and of how much.
pub(crate) type ShowProgress = Option<fn(usize, usize)>;

/// Who runs a job.
#[derive(Debug, Clone, Copy)]
pub(super) enum Runner {
    /// The worker, which stops for a pause and gives way to a more urgent job.
    Worker,
    /// A command that a person is waiting for.
    Command(ShowProgress),
}

/// How a run that did not fail has ended.
pub(super) enum Ending<T> {
    Finished(T),
    /// The run was told to stop. What it has done is kept, and its job stays in the queue.
    Interrupted,
}

/// A job that this process is running.
pub(super) struct Run<'a> {
    pub(super) app: &'a App,
    pub(super) task: JobTask,
    pub(super) runner: Runner,
}

impl<'a> Run<'a> {
    /// The vault that the job is for, unless it has been removed.
    pub(super) fn vault(&self) -> Result<Option<Vault>> {
        let mut vaults = Vault::all(self.app)?.into_iter();
        Ok(vaults.find(|vault| Some(vault.id) == self.task.notebook_id))
    }

    /// Runs the job in the worker, unless another process has just taken it.
    pub(super) fn in_worker<T>(
        app: &'a App,
        task: JobTask,
        work: impl FnOnce(&Self) -> Result<Ending<T>>,
    ) -> Result<Ending<T>> {
        let Some(_lock) = app.take_lock(&lock_name(task), LOCK_TIMEOUT)? else {
            return Ok(Ending::Interrupted);
        };
        let runner = Runner::Worker;
        Self { app, task, runner }.record(work)
    }

    /// Runs the job in this process, even if it was cancelled before. If another process has the
    /// job, this shows that one's progress, and then does what it has left.
    pub(super) fn in_command<T>(
        app: &'a App,
        task: JobTask,
        show_progress: ShowProgress,
        work: impl FnOnce(&Self) -> Result<Ending<T>>,
    ) -> Result<Ending<T>> {
        // The lock comes before the request, so that the worker does not take the job first.
        let free_lock = app.take_lock(&lock_name(task), Duration::ZERO)?;
        app.store(|store| store.restart_job(task))?;
        app.as_job(|| {
            let _lock = match free_lock {
                Some(lock) => lock,
                None => take_over(app, task, show_progress)?,
            };
            let runner = Runner::Command(show_progress);
            Self { app, task, runner }.record(work)
        })
    }

    /// Does the work, and records in the queue how it has ended.
    fn record<T>(&self, work: impl FnOnce(&Self) -> Result<Ending<T>>) -> Result<Ending<T>> {
        let Self { app, task, .. } = *self;
        app.store(|store| store.start_job(task))?;
        let outcome = work(self);
        match outcome {
            Ok(Ending::Finished(result)) => {
                app.store(|store| store.finish_job(task))?;
                Ok(Ending::Finished(result))
            }
            Err(error) if !is_worth_another_run(&error) => self.record_failure(error),
            Ok(Ending::Interrupted) | Err(_) => outcome,
        }
    }

    /// Keeps the cause in the queue. The worker then goes on to other jobs, and a command fails.
    fn record_failure<T>(&self, error: Error) -> Result<Ending<T>> {
        let cause = serde_json::json!(SavedMessage::from(error.with_fix())).to_string();
        let now = self.app.now();
        let recorded = self
            .app
            .store(|store| store.fail_job(self.task, &cause, now));
        match self.runner {
            Runner::Worker if recorded.is_ok() => Ok(Ending::Interrupted),
            Runner::Worker | Runner::Command(_) => Err(error),
        }
    }

    /// Whether the work must stop now. The work asks this before each batch.
    pub(super) fn must_stop(&self) -> Result<bool> {
        let app = self.app;
        let job = app.store(|store| store.job(self.task))?;
        if job.is_none_or(|job| job.stage.is_halted()) {
            return Ok(true);
        }
        match self.runner {
            Runner::Command(_) => Ok(false),
            Runner::Worker => {
                let is_more_urgent = |other: JobTask| other.kind < self.task.kind;
                Ok(is_paused(app)? || next_waiting(app)?.is_some_and(is_more_urgent))
            }
        }
    }

    /// Notes that `done` of `total` files or entries are done.
    pub(super) fn report(&self, done: usize, total: usize) -> Result<()> {
        if let Runner::Command(Some(show)) = self.runner {
            show(done, total);
        }
        self.app
            .store(|store| store.set_job_progress(self.task, done, total))
    }
}

/// Shows the progress of the process that has a job, and takes the job's lock when that lets go.
fn take_over(app: &App, task: JobTask, show_progress: ShowProgress) -> Result<File> {
    loop {
        let lock = app.take_lock(&lock_name(task), LOCK_TIMEOUT)?;
        let job = app.store(|store| store.job(task))?;
        if let Some(lock) = lock {
            // The other process may have finished or failed for want of a key that this one has.
            if job.is_none_or(|job| job.stage != JobStage::Cancelled) {
                app.store(|store| store.restart_job(task))?;
            }
            return Ok(lock);
        }
        if let (Some(show), Some(job)) = (show_progress, job) {
            show(job.done, job.total);
        }
    }
}

/// Whether an error is no fault of the job's: the database was busy, or the notebook was renamed.
fn is_worth_another_run(error: &Error) -> bool {
    matches!(error.code, Code::DatabaseBusy | Code::NotFound)
}

pub(super) fn is_paused(app: &App) -> Result<bool> {
    Ok(!app.store(|store| Settings::load(store))?.enabled)
}
