//! The job that has the models work through a vault's recordings and pictures. It stores every step,
//! so a kill loses half a minute of a recording at most.

use std::time::Instant;

use tomc_files::vault::digest_of;
use tomc_meaning::media::Media;
use tomc_messages::{Message, message};
use tomc_store::media::ResultKey;

use crate::core::settings::Settings;
use crate::jobs::embedding::threads_for;
use crate::jobs::pace::rest_after;
use crate::jobs::run::{Ending, Run};
use crate::sources::media::{MediaWorker, media_at};
use crate::sources::vault::Vault;
use crate::sources::vault::files::VaultFiles;
use crate::sources::vault::media_pages::WaitingMedia;
use crate::{MediaModel, Result};

pub(super) fn work(run: &Run<'_>) -> Result<Ending<()>> {
    let Some(vault) = run.vault()? else {
        return Ok(Ending::Finished(()));
    };
    let settings = run.app.store(|store| Settings::load(store))?;
    let mut job = Job {
        run,
        vault: &vault,
        worker: MediaWorker::in_background(threads_for(settings.resources)),
    };
    let ending = vault.with_backlog(run.app, |files, _| job.work_off(files))?;
    Ok(ending.unwrap_or(Ending::Finished(())))
}

struct Job<'a> {
    run: &'a Run<'a>,
    vault: &'a Vault,
    worker: MediaWorker,
}

impl Job<'_> {
    fn work_off(&mut self, files: &VaultFiles) -> Result<Ending<()>> {
        let (app, vault) = (self.run.app, self.vault);
        let waiting = vault.waiting_media(app, files)?;
        for (done, media) in waiting.iter().enumerate() {
            self.run.report(done, waiting.len())?;
            if let Ending::Interrupted = self.read(media)? {
                return Ok(Ending::Interrupted);
            }
        }
        // A result that no page uses may be that of a file which has moved, and is yet to be met again.
        if vault.conclude_job(app, files)? && vault.waiting_media(app, files)?.is_empty() {
            app.change_book(&vault.address(), false, |book| Ok(book.prune_media()?))?;
        }
        Ok(Ending::Finished(()))
    }

    fn read(&mut self, waiting: &WaitingMedia<'_>) -> Result<Ending<()>> {
        let app = self.run.app;
        let path = self.vault.root.join(&waiting.file.path);
        let mut problem = None;
        let digest = match waiting
            .known_digest()
            .map_or_else(|| Ok(digest_of(&path)?.0), tomc_files::Result::Ok)
        {
            Ok(digest) => digest,
            Err(error) => {
                problem = Some(error.message());
                String::new()
            }
        };
        if let Some(media) = media_at(app, &path).filter(|_| problem.is_none()) {
            for &model in &waiting.models {
                match self.run_model(model, &media, &digest)? {
                    Ending::Interrupted => return Ok(Ending::Interrupted),
                    Ending::Finished(cause) => problem = problem.or(cause),
                }
            }
        }
        let problem = problem.map(|cause| message!(vaults.unreadable_file, cause));
        self.vault.store_media(app, waiting, &digest, problem)?;
        Ok(Ending::Finished(()))
    }

    /// Takes the steps that are left, and says what is wrong with the file if one of them fails.
    fn run_model(
        &mut self,
        model: MediaModel,
        media: &Media,
        digest: &str,
    ) -> Result<Ending<Option<Message>>> {
        let (app, address) = (self.run.app, self.vault.address());
        let key = ResultKey {
            digest,
            model: model.id(),
        };
        let mut next = app.read_book(&address, |book| Ok(book.media_left_from(key)?))?;
        while let Some(from) = next {
            let started = Instant::now();
            let outcome = self.worker.step(app, model, media, from);
            // A step takes a while, in which the user may have paused, or taken the file or the model away.
            if self.run.must_stop()?
                || !media.path.exists()
                || !MediaModel::installed(app).contains(&model)
            {
                return Ok(Ending::Interrupted);
            }
            let (pieces, after) = match outcome? {
                Ok(step) => step,
                Err(cause) => return Ok(Ending::Finished(Some(cause))),
            };
            app.change_book(&address, false, |book| {
                Ok(book.add_media_step(key, &pieces, after)?)
            })?;
            next = after;
            let settings = app.store(|store| Settings::load(store))?;
            rest_after(started.elapsed(), self.run.resources(settings));
        }
        Ok(Ending::Finished(None))
    }
}
