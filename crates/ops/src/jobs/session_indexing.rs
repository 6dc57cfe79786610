//! The job that brings the index of past sessions up to date, and the little of that work which a
//! search does itself.

use std::collections::HashSet;

use tomc_engine::side_by_side;
use tomc_store::{JobKind, JobTask, SessionIndex};

use crate::core::notebooks::{BATCH_PAUSE, BookResult};
use crate::core::settings::Settings;
use crate::jobs::run::{Ending, Run, ShowProgress};
use crate::jobs::state::lock_name;
use crate::sources::past::backlog::{Backlog, WaitingFile};
use crate::sources::past::exclusions::Exclusions;
use crate::sources::past::reading::read_files;
use crate::sources::past::storing::{apply_choices, store_files};
use crate::{App, Result};

const TASK: JobTask = JobTask {
    kind: JobKind::SessionIndexing,
    notebook_id: None,
};
/// The job reads about this many bytes, in at most this many files, for each transaction.
const BATCH_BYTES: u64 = 32 << 20;
const BATCH_FILES: usize = 128;
/// A search itself reads at most this much, which takes about a twentieth of a second.
const MAX_BYTES_IN_CALL: u64 = 6 << 20;

/// How far the index is behind the transcripts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Lag {
    /// How many files have not been read yet.
    pub(crate) waiting: usize,
    pub(crate) unreadable: usize,
    /// The job that would read them was cancelled, or has failed.
    pub(crate) is_halted: bool,
    /// The paths of the deleted files whose sessions have not been taken out yet.
    pub(crate) gone: HashSet<String>,
}

/// Indexes every session in this process. It says whether it has finished, or was cancelled.
pub(crate) fn index_now(app: &App, progress: ShowProgress) -> Result<bool> {
    let ending = Run::in_command(app, TASK, progress, work)?;
    Ok(matches!(ending, Ending::Finished(())))
}

/// Queues a look at the transcripts. That is done whenever a chat begins, so that a session is
/// indexed before its assistant can prune it, even if nobody searches.
pub(crate) fn request(app: &App) -> Result<()> {
    app.store(|store| store.request_job(TASK, app.now()))?;
    Ok(())
}

/// Lets `look` see the index once the newest changes have been read, if those are small. The rest
/// is left to the job.
///
/// To look at every transcript's size takes as long as a search, and seldom shows more than that the
/// running sessions have grown. So those are read first, and `look` runs beside the full comparison.
/// It runs again if that has found something.
pub(crate) fn look_when_caught_up<T>(
    app: &App,
    index: &SessionIndex,
    exclusions: &Exclusions,
    settings: &Settings,
    look: impl Fn(Lag) -> BookResult<T>,
) -> BookResult<T> {
    read_briefly(
        app,
        index,
        &Backlog::of_running_sessions(index, exclusions)?,
    )?;
    let expected_lag = Lag {
        unreadable: index.count_unreadable_files()?,
        ..Lag::default()
    };
    let keeps_pruned = settings.keep_pruned_sessions;
    let (seen, backlog) = side_by_side(
        || look(expected_lag.clone()),
        || app.session_index(|index| Backlog::find(app, index, exclusions, keeps_pruned)),
    );
    let backlog = backlog?;
    let has_news = !backlog.waiting.is_empty();
    let lag = catch_up_briefly(app, index, backlog)?;
    if has_news || lag != expected_lag {
        return look(lag);
    }
    seen
}

/// Reads as many of the waiting files as a call has time for, and says how many.
fn read_briefly(app: &App, index: &SessionIndex, backlog: &Backlog) -> BookResult<usize> {
    let now = &backlog.waiting[..leading_within(&backlog.waiting, MAX_BYTES_IN_CALL)];
    // The job holds the write lock for a batch at a time, and a search does not wait for that.
    if now.is_empty() || app.is_lock_held(&lock_name(TASK)) {
        return Ok(0);
    }
    store_files(app, index, read_files(app, now))?;
    Ok(now.len())
}

fn catch_up_briefly(app: &App, index: &SessionIndex, backlog: Backlog) -> BookResult<Lag> {
    let read = read_briefly(app, index, &backlog)?;
    let mut lag = Lag {
        waiting: backlog.waiting.len() - read,
        unreadable: backlog.unreadable,
        is_halted: false,
        gone: backlog.gone,
    };
    if lag.waiting > 0 || !lag.gone.is_empty() || index.needs_scrub()? {
        let stage = app.store(|store| store.request_job(TASK, app.now()))?;
        lag.is_halted = stage.is_halted();
    }
    Ok(lag)
}

/// How many of the first files can be read within `max_bytes`.
fn leading_within(files: &[WaitingFile], max_bytes: u64) -> usize {
    let mut bytes = 0;
    let fitting = files.iter().take(BATCH_FILES).take_while(|file| {
        bytes += file.unread_bytes();
        bytes <= max_bytes
    });
    fitting.count()
}

pub(super) fn work(run: &Run<'_>) -> Result<Ending<()>> {
    let ending = read_backlog(run);
    // The user may have turned the search off, or excluded something, during the last batch.
    apply_choices(run.app)?;
    ending
}

fn read_backlog(run: &Run<'_>) -> Result<Ending<()>> {
    let app = run.app;
    let settings = || app.store(|store| Settings::load(store));
    if !settings()?.search_sessions {
        return Ok(Ending::Finished(()));
    }
    // Deleted files are taken out after the others are read, so here they need not be found.
    let find = |index: &SessionIndex| Backlog::find(app, index, &Exclusions::load(app)?, true);
    let waiting = app.session_index(find)?.waiting;
    let mut done = 0;
    run.report(done, waiting.len())?;
    while done < waiting.len() {
        let size = leading_within(&waiting[done..], BATCH_BYTES).max(1);
        let batch = read_files(app, &waiting[done..done + size]);
        if run.must_stop()? {
            return Ok(Ending::Interrupted);
        }
        if !settings()?.search_sessions {
            break;
        }
        app.session_index(|index| store_files(app, index, batch))?;
        done += size;
        run.report(done, waiting.len())?;
        std::thread::sleep(BATCH_PAUSE);
    }
    Ok(Ending::Finished(()))
}
