//! The models that the user can choose between, and where their files are kept.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::media::{SIGLIP, WHISPER_BASE, WHISPER_SMALL, WHISPER_TINY};
use tomc_meaning::{ENGLISH, MULTILINGUAL, Model, ModelFiles};
use tomc_messages::message;
use ts_rs::TS;

use crate::{App, Code, Error};

/// An embedding model that can be installed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ModelChoice {
    English,
    Multilingual,
}

impl ModelChoice {
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Multilingual];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::English => "english",
            Self::Multilingual => "multilingual",
        }
    }

    pub(crate) fn model(self) -> &'static Model {
        match self {
            Self::English => &ENGLISH,
            Self::Multilingual => &MULTILINGUAL,
        }
    }

    /// The size of the download, to the nearest megabyte.
    pub fn download_megabytes(self) -> u64 {
        (self.model().files.bytes() as f64 / 1e6).round() as u64
    }

    pub(crate) fn folder(self, app: &App) -> PathBuf {
        models_folder(app).join(self.id())
    }

    /// The error to show when this model cannot be installed or loaded.
    pub(crate) fn failure(self, error: &tomc_meaning::Error) -> Error {
        failure_of(self.id(), &self.model().files, error)
    }
}

/// A model that `tomc-media` runs. Only one of those for speech is installed at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MediaModel {
    SpeechTiny,
    Speech,
    SpeechSmall,
    Pictures,
}

impl MediaModel {
    pub(crate) const ALL: [Self; 4] = [
        Self::SpeechTiny,
        Self::Speech,
        Self::SpeechSmall,
        Self::Pictures,
    ];

    pub(crate) fn id(self) -> &'static str {
        match self {
            Self::SpeechTiny => "speech-tiny",
            Self::Speech => "speech",
            Self::SpeechSmall => "speech-small",
            Self::Pictures => "pictures",
        }
    }

    pub(crate) fn files(self) -> &'static ModelFiles {
        match self {
            Self::SpeechTiny => &WHISPER_TINY,
            Self::Speech => &WHISPER_BASE,
            Self::SpeechSmall => &WHISPER_SMALL,
            Self::Pictures => &SIGLIP,
        }
    }

    pub(crate) fn is_for_speech(self) -> bool {
        self != Self::Pictures
    }

    pub(crate) fn folder(self, app: &App) -> PathBuf {
        models_folder(app).join(self.id())
    }

    pub(crate) fn installed(app: &App) -> Vec<Self> {
        let is_installed = |model: &Self| model.files().is_in(&model.folder(app));
        Self::ALL.into_iter().filter(is_installed).collect()
    }

    pub(crate) fn failure(self, error: &tomc_meaning::Error) -> Error {
        failure_of(self.id(), self.files(), error)
    }
}

fn failure_of(id: &str, files: &ModelFiles, error: &tomc_meaning::Error) -> Error {
    use tomc_meaning::Error as ModelError;
    let fix = match error {
        ModelError::Network(_) => {
            message!(models.fix_network)
        }
        ModelError::Corrupt(_) | ModelError::Missing(_) => {
            message!(models.fix_files, name = files.name)
        }
        ModelError::Busy => message!(models.fix_busy),
        ModelError::Damaged | ModelError::Io(_) => {
            message!(models.fix_damaged, model = id)
        }
    };
    Error::new(
        Code::ModelUnavailable,
        message!(models.not_ready, model = id, cause = error.message()),
        fix,
    )
}

/// The folder beside the database that holds a folder for each model.
pub(crate) fn models_folder(app: &App) -> PathBuf {
    tomc_store::beside(app.database(), "-models")
}
