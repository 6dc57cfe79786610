//! Installing and removing an embedding model, and telling how much it has left to do.

use std::ops::ControlFlow;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::{Encoder, ModelFiles, Source};
use tomc_messages::{Message, message};
use tomc_store::Notebook;
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::core::models::{MediaModel, ModelChoice, models_folder};
use crate::core::settings::Settings;
use crate::jobs::embedding::{EMBEDDING, embed_now};
use crate::jobs::state::JobState;
use crate::jobs::worker;
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

/// Where a model is downloaded from, unless the user names another place.
const DEFAULT_HUB: &str = "https://huggingface.co";
const MEGABYTE: u64 = 1_000_000;

#[derive(Debug, Serialize, TS)]
pub struct Meaning {
    pub model: Option<ModelChoice>,
    /// The model is on, and its files are there.
    pub is_ready: bool,
    pub embedded: usize,
    pub waiting: usize,
    pub is_embedding: bool,
    pub downloads: Vec<Download>,
    /// The model that this process is downloading.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub installing: Option<ModelChoice>,
    #[serde(skip)]
    job_state: Option<JobState>,
}

#[derive(Debug, Serialize, TS)]
pub struct Download {
    pub model: ModelChoice,
    pub bytes: u64,
    pub arrived: u64,
}

/// The download that this process has under way. A download stops when `model` is no longer its own.
#[derive(Default)]
pub(super) struct Installation {
    model: Option<ModelChoice>,
    pub(super) media_model: Option<MediaModel>,
}

impl KeptInMemory for Installation {
    const LIFETIME: KeptUntil = KeptUntil::ProcessEnds;
}

impl Download {
    fn of(app: &App, choice: ModelChoice) -> Self {
        Self {
            model: choice,
            bytes: choice.model().files.bytes(),
            arrived: choice.model().files.bytes_in(&choice.folder(app)),
        }
    }
}

impl Meaning {
    /// The state of search by meaning now.
    pub(crate) fn of(app: &App) -> Result<Self> {
        let model = app.store(|store| Settings::load(store))?.model;
        let (entries, embedded) = match model {
            Some(_) => app.store(|store| store.vector_counts())?,
            None => (0, 0),
        };
        let waiting = entries.saturating_sub(embedded);
        let job = app.store(|store| store.job(EMBEDDING))?;
        let job_state = job.map(|job| JobState::of(app, &job));
        let is_in_hand = match job_state {
            Some(JobState::Running) => true,
            Some(JobState::Waiting) => worker::is_running(app),
            Some(JobState::Cancelled | JobState::Failed) | None => false,
        };
        let downloads = ModelChoice::ALL.map(|choice| Download::of(app, choice));
        Ok(Self {
            model,
            is_ready: model.is_some_and(|choice| choice.model().files.is_in(&choice.folder(app))),
            embedded,
            waiting,
            is_embedding: waiting > 0 && is_in_hand,
            downloads: downloads.into(),
            installing: lock(&app.kept::<Installation>()).model,
            job_state,
        })
    }

    /// The words that follow "Search by meaning is".
    pub(crate) fn describe(&self) -> Message {
        let Some(model) = self.model.map(ModelChoice::id) else {
            return message!(models.off);
        };
        if !self.is_ready {
            return message!(models.files_missing, model);
        }
        let waiting = self.describe_waiting();
        message!(models.on, model, embedded = self.embedded, waiting)
    }

    fn describe_waiting(&self) -> Message {
        if self.waiting == 0 {
            message!(models.none_waiting)
        } else if self.is_embedding {
            message!(models.in_background, count = self.waiting)
        } else if matches!(self.job_state, Some(JobState::Cancelled | JobState::Failed)) {
            message!(models.halted, count = self.waiting)
        } else {
            message!(models.waiting, count = self.waiting)
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetMeaning {}

impl Operation for GetMeaning {
    const NAME: &str = "get_meaning";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Meaning>> {
        let meaning = Meaning::of(app)?;
        let summary = message!(models.state, state = meaning.describe());
        Ok(Reply::new(summary, meaning))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct InstallModel {
    pub model: ModelChoice,
    /// A mirror of Hugging Face, or a folder that holds the model's files.
    pub from: Option<String>,
}

impl Operation for InstallModel {
    const NAME: &str = "install_model";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Meaning>> {
        let choice = self.model;
        let installation = app.kept::<Installation>();
        lock(&installation).model = Some(choice);
        let outcome = self.fetch_and_try(app, call);
        lock(&installation).model.take_if(|model| *model == choice);
        if outcome.map_err(|error| choice.failure(&error))?.is_break() {
            return GetMeaning {}.run(app, call);
        }
        app.purge(|store| store.set_model(Some(choice.id())))?;
        for other in ModelChoice::ALL {
            if other != choice {
                remove_folder(&other.folder(app))?;
            }
        }
        app.store(|store| store.restart_job(EMBEDDING))?;

        let meaning = Meaning::of(app)?;
        let summary = message!(models.installed, entries = meaning.waiting);
        Ok(Reply::new(summary, meaning))
    }
}

impl InstallModel {
    /// Downloads or copies the model's files, and loads them once to see that they work.
    fn fetch_and_try(&self, app: &App, call: &Call) -> tomc_meaning::Result<ControlFlow<()>> {
        let (model, folder) = (self.model.model(), self.model.folder(app));
        let is_wanted = || lock(&app.kept::<Installation>()).model == Some(self.model);
        let flow = fetch(
            call,
            &model.files,
            &folder,
            self.from.as_deref(),
            &is_wanted,
        )?;
        if flow.is_continue() {
            Encoder::load(model, &folder)?;
        }
        Ok(flow)
    }
}

/// Fetches a model's files `from` a mirror or a folder, for as long as that `is_wanted`.
pub(super) fn fetch(
    call: &Call,
    files: &ModelFiles,
    folder: &Path,
    from: Option<&str>,
    is_wanted: &dyn Fn() -> bool,
) -> tomc_meaning::Result<ControlFlow<()>> {
    let source = match from.map(str::trim) {
        None | Some("") => Source::Hub(DEFAULT_HUB),
        Some(url) if url.contains("://") => Source::Hub(url),
        Some(folder) => Source::Folder(Path::new(folder)),
    };
    let in_megabytes = |bytes: u64| (bytes / MEGABYTE) as usize;
    let on_progress = |arrived: u64| {
        if let Some(show) = call.caller.progress {
            show(in_megabytes(arrived), in_megabytes(files.bytes()));
        }
        if is_wanted() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    tomc_store::create_folder(folder)?;
    files.install(source, folder, &on_progress)
}

/// Stops the download that this process has under way. The next one goes on from where it stopped.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct CancelInstall {}

impl Operation for CancelInstall {
    const NAME: &str = "cancel_install";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Meaning>> {
        *lock(&app.kept::<Installation>()) = Installation::default();
        GetMeaning {}.run(app, call)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RemoveModel {}

impl Operation for RemoveModel {
    const NAME: &str = "remove_model";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Meaning>> {
        app.purge(|store| store.set_model(None))?;
        app.store(|store| store.drop_job(EMBEDDING))?;
        for model in ModelChoice::ALL {
            remove_folder(&model.folder(app))?;
        }
        // This stays if it holds a model for speech or pictures.
        _ = std::fs::remove_dir(models_folder(app));
        Ok(Reply::new(message!(models.removed), Meaning::of(app)?))
    }
}

pub(super) fn remove_folder(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    std::fs::remove_dir_all(folder).map_err(|error| Error::file(folder.display(), error.into()))
}

/// Embeds all that is waiting, and returns when that is done.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct EmbedWaiting {}

impl Operation for EmbedWaiting {
    const NAME: &str = "embed_waiting";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Meaning>> {
        if !Meaning::of(app)?.is_ready {
            return Err(Error::new(
                Code::ModelUnavailable,
                message!(models.none_installed),
                message!(models.fix_none_installed),
            ));
        }
        embed_now(app, call.caller.progress)?;
        let mut reply = GetMeaning {}.run(app, call)?;
        let notebooks = app.store(|store| store.notebooks())?;
        if reply.data.waiting > 0 && notebooks.iter().any(Notebook::is_sealed) {
            reply.summary += message!(models.needs_key);
        }
        Ok(reply)
    }
}
