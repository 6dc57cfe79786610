//! Installing and removing an embedding model, and what it has left to do.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::{Encoder, Source};
use tomc_store::Notebook;
use ts_rs::TS;

use crate::core::models::{ModelChoice, models_folder};
use crate::core::settings::Settings;
use crate::core::wording::{counted, figure};
use crate::jobs::embedding::{Embedder, is_running, start_if_needed};
use crate::{App, Call, Code, Effect, Error, Operation, Reply, Result, Scope};

const HUB: &str = "https://huggingface.co";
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
}

#[derive(Debug, Serialize, TS)]
pub struct Download {
    pub model: ModelChoice,
    pub bytes: u64,
    pub arrived: u64,
}

impl Meaning {
    pub(crate) fn of(app: &App) -> Result<Self> {
        let model = app.store(|store| Settings::load(store))?.model;
        let (entries, embedded) =
            model.map_or(Ok((0, 0)), |_| app.store(|store| store.vector_counts()))?;
        let download = |model: ModelChoice| Download {
            model,
            bytes: model.model().bytes(),
            arrived: model.model().bytes_in(&model.folder(app)),
        };
        let waiting = entries.saturating_sub(embedded);
        Ok(Self {
            model,
            is_ready: model.is_some_and(|choice| choice.model().is_in(&choice.folder(app))),
            embedded,
            waiting,
            is_embedding: waiting > 0 && is_running(app),
            downloads: ModelChoice::ALL.map(download).into(),
        })
    }

    pub(crate) fn describe(&self) -> String {
        let Some(model) = self.model.map(ModelChoice::id) else {
            return "off".to_owned();
        };
        let waiting = match (self.waiting, self.is_embedding) {
            _ if !self.is_ready => {
                return format!("on, but the files are missing; run `tomc model install {model}`");
            }
            (0, _) => "none waiting".to_owned(),
            (waiting, true) => format!("{} being done in the background", figure(waiting)),
            (waiting, false) => format!(
                "{} waiting for `tomc model embed` or the next search",
                figure(waiting)
            ),
        };
        format!(
            "on, with the {model} model: {} embedded, {waiting}",
            counted(self.embedded, "entry")
        )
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
        Ok(Reply::new(
            format!("Search by meaning is {}.", meaning.describe()),
            meaning,
        ))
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
        let (choice, from) = (
            self.model,
            self.from
                .as_deref()
                .map(str::trim)
                .filter(|from| !from.is_empty())
                .unwrap_or(HUB),
        );
        let source = if from.contains("://") {
            Source::Hub(from)
        } else {
            Source::Folder(Path::new(from))
        };
        let (model, folder) = (choice.model(), choice.folder(app));
        // A database that cannot be used should say so before the download.
        app.store(|store| Settings::load(store))?;
        let progress = |bytes: u64| {
            call.caller.progress.inspect(|progress| {
                progress(
                    (bytes / MEGABYTE) as usize,
                    (model.bytes() / MEGABYTE) as usize,
                )
            });
        };
        let install = || {
            tomc_store::create_folder(&folder)?;
            model.install(source, &folder, &progress)?;
            Encoder::load(model, &folder)
        };
        install().map_err(|error| choice.failure(&error))?;
        app.store(|store| store.set_model(Some(choice.id())))?;
        ModelChoice::ALL
            .into_iter()
            .filter(|&other| other != choice)
            .try_for_each(|other| remove(&other.folder(app)))?;
        start_if_needed(app);
        let meaning = Meaning::of(app)?;
        let summary = format!(
            "Search by meaning is on. {} will be embedded in the background; `tomc model` shows how far that has come.",
            counted(meaning.waiting, "entry")
        );
        Ok(Reply::new(summary, meaning))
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
        app.store(|store| store.set_model(None))?;
        remove(&models_folder(app))?;
        Ok(Reply::new(
            "Search by meaning is off. The model and the vectors are deleted, and your notes stay.",
            Meaning::of(app)?,
        ))
    }
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        std::fs::remove_dir_all(folder)
    } else {
        Ok(())
    }
    .map_err(|error| Error::file(folder.display(), error.into()))
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct EmbedWaiting {
    /// Works as hard as the settings say, and stays a while for more.
    pub in_background: bool,
}

impl Operation for EmbedWaiting {
    const NAME: &str = "embed_waiting";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Housekeeping;
    type Output = Meaning;

    fn run(self, app: &App, call: &Call) -> Result<Reply<Meaning>> {
        if !Meaning::of(app)?.is_ready {
            return Err(Error::new(
                Code::ModelUnavailable,
                "No model is installed.",
                "Run `tomc model install`.",
            ));
        }
        Embedder::new(app, self.in_background, call.caller.progress).run()?;
        if !app.database().exists() {
            return Err(Error::file(
                app.database().display(),
                tomc_files::Error::Missing,
            ));
        }
        let mut reply = GetMeaning {}.run(app, call)?;
        if reply.data.waiting > 0
            && app
                .store(|store| store.notebooks())?
                .iter()
                .any(Notebook::is_sealed)
        {
            reply.summary += " An encrypted notebook is embedded only where its key can be had.";
        }
        Ok(reply)
    }
}
