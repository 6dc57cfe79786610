//! The embedding models that the user can choose between, and where their files are kept.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::{ENGLISH, MULTILINGUAL, Model};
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
        (self.model().bytes() as f64 / 1e6).round() as u64
    }

    pub(crate) fn folder(self, app: &App) -> PathBuf {
        models_folder(app).join(self.id())
    }

    /// The error to show when this model cannot be installed or loaded.
    pub(crate) fn failure(self, error: &tomc_meaning::Error) -> Error {
        use tomc_meaning::Error as ModelError;
        let fix = match error {
            ModelError::Network(_) => {
                "Run it again to resume, or name a mirror or a folder with --from.".to_owned()
            }
            ModelError::Corrupt(_) | ModelError::Missing(_) => {
                format!(
                    "Take model.safetensors and tokenizer.json from sentence-transformers/{}.",
                    self.model().name
                )
            }
            ModelError::Busy => "Wait for it.".to_owned(),
            ModelError::Damaged | ModelError::Io(_) => {
                format!(
                    "Check the free space, and run `tomc model install {}`.",
                    self.id()
                )
            }
        };
        Error::new(
            Code::ModelUnavailable,
            format!("The {} model is not ready, since {error}.", self.id()),
            fix,
        )
    }
}

/// The folder beside the database that holds a folder for each model.
pub(crate) fn models_folder(app: &App) -> PathBuf {
    tomc_store::beside(app.database(), "-models")
}
