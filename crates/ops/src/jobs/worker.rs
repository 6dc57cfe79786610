//! The worker: the one background process that runs the queued jobs, the most urgent first.

use std::time::{Duration, Instant};

use tomc_store::{JobKind, JobTask};

use crate::jobs::embedding::{self, Embedder};
use crate::jobs::run::{LOCK_TIMEOUT, Run, is_paused};
use crate::jobs::state::next_waiting;
use crate::jobs::{indexing, media, session_indexing, start_in_background};
use crate::{App, Code, Result};

const WORKER_LOCK: &str = "worker";
/// A worker that has loaded the model waits this long for more, so that a run of notes loads it
/// once.
const IDLE_TIME_WITH_MODEL: Duration = Duration::from_secs(20);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) fn is_running(app: &App) -> bool {
    app.is_lock_held(WORKER_LOCK)
}

/// Starts the worker if a job is waiting for it. That also takes up the job of one that was killed.
pub(crate) fn start_if_jobs_wait(app: &App) {
    // A worker that has ended on an error would otherwise start the next, without end.
    if app.is_worker() || !has_work(app).unwrap_or(false) || is_running(app) {
        return;
    }
    if let Err(error) = start_in_background(app, &["jobs", "work"]) {
        tracing::warn!("the worker could not be started: {error}");
    }
}

fn has_work(app: &App) -> Result<bool> {
    Ok(next_waiting(app)?.is_some() && !is_paused(app)?)
}

/// Runs jobs until none is left or TOMC is paused. It does nothing if there is a worker already.
pub(super) fn work(app: &App) -> Result<()> {
    let mut embedder = Embedder::default();
    // This asks again once the lock is free, since a call that saw it held has started no worker.
    while has_work(app)? {
        let Some(_lock) = app.take_lock(WORKER_LOCK, LOCK_TIMEOUT)? else {
            break;
        };
        work_until_idle(app, &mut embedder)?;
    }
    Ok(())
}

fn work_until_idle(app: &App, embedder: &mut Embedder) -> Result<()> {
    let mut worked_at = Instant::now();
    while !is_paused(app)? {
        if let Some(task) = next_waiting(app)? {
            run_job(app, task, embedder)?;
            embedding::request_after_change(app);
            worked_at = Instant::now();
        } else if worked_at.elapsed() < IDLE_TIME_WITH_MODEL && embedder.holds_chosen_model(app)? {
            std::thread::sleep(IDLE_POLL_INTERVAL);
        } else {
            break;
        }
    }
    Ok(())
}

/// Runs one job. Its failure is kept in the queue, so an error here is the database's own.
fn run_job(app: &App, task: JobTask, embedder: &mut Embedder) -> Result<()> {
    let error = match task.kind {
        JobKind::Indexing | JobKind::Extraction => Run::in_worker(app, task, indexing::work).err(),
        JobKind::SessionIndexing => Run::in_worker(app, task, session_indexing::work).err(),
        JobKind::Media => Run::in_worker(app, task, media::work).err(),
        JobKind::Embedding => Run::in_worker(app, task, |run| embedder.work(run)).err(),
    };
    match error {
        // The notebook was renamed or forgotten meanwhile, and the next run looks it up again.
        Some(error) if error.code != Code::NotFound => Err(error),
        _ => Ok(()),
    }
}
