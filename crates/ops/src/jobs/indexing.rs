//! The two jobs that work off a vault's backlog: indexing its pages, and extracting its documents.

use tomc_store::{Address, JobKind};

use crate::core::notebooks::BATCH_PAUSE;
use crate::jobs::run::{Ending, Run, ShowProgress};
use crate::sources::vault::Vault;
use crate::sources::vault::backlog::Backlog;
use crate::sources::vault::files::VaultFiles;
use crate::sources::vault::syncing::Freshness;
use crate::{App, Result};

/// Indexes a whole vault in this process, and returns when that is done or has been cancelled.
pub(crate) fn index_now(app: &App, vault: &Vault, progress: ShowProgress) -> Result<Freshness> {
    for kind in [JobKind::Indexing, JobKind::Extraction] {
        let task = vault.task(kind);
        if let Ending::Finished(freshness) = Run::in_command(app, task, progress, work)?
            && freshness != Freshness::Indexing
        {
            return Ok(freshness);
        }
        let job = app.store(|store| store.job(task))?;
        if job.is_some_and(|job| job.stage.is_halted()) {
            return Ok(Freshness::Halted);
        }
    }
    // Another process has had a hand in it, or the folder has changed meanwhile.
    Ok(vault.sync(app)?.freshness())
}

/// If the notebook is a vault, returns only when its index is whole, for a call that copies all of
/// it.
pub(crate) fn finish_indexing(app: &App, address: &Address, progress: ShowProgress) -> Result<()> {
    if let Some(vault) = Vault::at(app, address)?
        && matches!(vault.freshen(app)?, Freshness::Indexing | Freshness::Halted)
    {
        index_now(app, &vault, progress)?;
    }
    Ok(())
}

/// The work of either job. It gives the freshness that it leaves the vault with.
pub(super) fn work(run: &Run<'_>) -> Result<Ending<Freshness>> {
    let Some(vault) = run.vault()? else {
        return Ok(Ending::Finished(Freshness::Offline));
    };
    let ending = vault.with_backlog(run.app, |files, backlog| {
        work_off(run, &vault, files, &backlog)
    })?;
    // When the folder is back, the next call requests the job again.
    Ok(ending.unwrap_or(Ending::Finished(Freshness::Offline)))
}

fn work_off(
    run: &Run<'_>,
    vault: &Vault,
    files: &VaultFiles,
    backlog: &Backlog<'_>,
) -> Result<Ending<Freshness>> {
    let app = run.app;
    let is_extraction = run.task.kind == JobKind::Extraction;
    let waiting = if is_extraction {
        &backlog.documents
    } else {
        &backlog.pages
    };
    let mut done = 0;
    run.report(done, waiting.len())?;
    while done < waiting.len() {
        if run.must_stop()? {
            return Ok(Ending::Interrupted);
        }
        let batch = files.read_batch(&waiting[done..]);
        done += batch.len();
        // Reading may take minutes, and nothing is stored after a pause or a cancellation.
        if run.must_stop()? {
            return Ok(Ending::Interrupted);
        }
        vault.store_batch(app, batch)?;
        run.report(done, waiting.len())?;
        std::thread::sleep(BATCH_PAUSE);
    }

    if vault.conclude_job(app, files)? {
        return Ok(Ending::Finished(Freshness::when_indexed(files)));
    }
    if !is_extraction && !backlog.documents.is_empty() {
        app.store(|store| store.request_job(vault.task(JobKind::Extraction), app.now()))?;
    }
    Ok(Ending::Finished(Freshness::Indexing))
}
