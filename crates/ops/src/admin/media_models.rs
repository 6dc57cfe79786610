//! Installing and removing the models for speech and pictures.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::{Message, message};
use tomc_store::JobKind;
use ts_rs::TS;

use crate::admin::models::{Installation, fetch, remove_folder};
use crate::core::app::lock;
use crate::sources::media::MediaWorker;
use crate::sources::vault::Vault;
use crate::{App, Call, Effect, MediaModel, Operation, Reply, Result, Scope};

#[derive(Debug, Serialize, TS)]
pub struct MediaModels {
    pub installed: Vec<MediaModel>,
    /// The model that this process is downloading.
    pub installing: Option<MediaModel>,
    pub downloads: Vec<MediaDownload>,
    pub has_ffmpeg: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct MediaDownload {
    pub model: MediaModel,
    pub bytes: u64,
    pub arrived: u64,
}

impl MediaModels {
    fn of(app: &App) -> Self {
        let download_of = |model: MediaModel| MediaDownload {
            model,
            bytes: model.files().bytes(),
            arrived: model.files().bytes_in(&model.folder(app)),
        };
        Self {
            installed: MediaModel::installed(app),
            installing: lock(&app.kept::<Installation>()).media_model,
            downloads: MediaModel::ALL.map(download_of).into(),
            has_ffmpeg: app.places().program("ffmpeg").is_some(),
        }
    }

    fn into_reply(self, opening: Message) -> Reply<Self> {
        let mut summary = opening;
        if !self.installed.is_empty() {
            summary += message!(
                media.installed,
                models = Message::names(self.installed.iter().map(|model| model.id()))
            );
            if !self.has_ffmpeg {
                summary += message!(media.no_ffmpeg);
            }
        }
        Reply::new(summary, self)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetMediaModels {}

impl Operation for GetMediaModels {
    const NAME: &str = "get_media_models";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = MediaModels;

    fn run(self, app: &App, _: &Call) -> Result<Reply<MediaModels>> {
        Ok(MediaModels::of(app).into_reply(Message::default()))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct InstallMediaModel {
    pub model: MediaModel,
    /// A mirror of Hugging Face, or a folder that holds the model's files.
    pub from: Option<String>,
}

impl Operation for InstallMediaModel {
    const NAME: &str = "install_media_model";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = MediaModels;

    fn run(self, app: &App, call: &Call) -> Result<Reply<MediaModels>> {
        MediaWorker::program(app)?;
        let model = self.model;
        let installation = app.kept::<Installation>();
        lock(&installation).media_model = Some(model);
        let is_wanted = || lock(&installation).media_model == Some(model);
        let outcome = fetch(
            call,
            model.files(),
            &model.folder(app),
            self.from.as_deref(),
            &is_wanted,
        );
        lock(&installation).media_model.take_if(|own| *own == model);
        if outcome.map_err(|error| model.failure(&error))?.is_break() {
            return GetMediaModels {}.run(app, call);
        }
        remove_where(app, |other| {
            other != model && other.is_for_speech() == model.is_for_speech()
        })?;
        Ok(MediaModels::of(app).into_reply(message!(media.started)))
    }
}

/// Deletes the model for pictures, or whichever is installed for speech, with all that it has found.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RemoveMediaModel {
    pub model: MediaModel,
}

impl Operation for RemoveMediaModel {
    const NAME: &str = "remove_media_model";
    const EFFECT: Effect = Effect::Destroy;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = MediaModels;

    fn run(self, app: &App, _: &Call) -> Result<Reply<MediaModels>> {
        remove_where(app, |other| {
            other.is_for_speech() == self.model.is_for_speech()
        })?;
        Ok(MediaModels::of(app).into_reply(message!(media.removed)))
    }
}

/// Deletes some models, and has every vault brought in line with those that remain.
fn remove_where(app: &App, is_unwanted: impl Fn(MediaModel) -> bool) -> Result<()> {
    for model in MediaModel::ALL
        .into_iter()
        .filter(|&model| is_unwanted(model))
    {
        remove_folder(&model.folder(app))?;
    }
    for vault in Vault::all(app)? {
        app.store(|store| store.restart_job(vault.task(JobKind::Media)))?;
    }
    Ok(())
}
