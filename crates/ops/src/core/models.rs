//! The embedding models that the user can choose between, and where their files are kept.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_meaning::{ENGLISH, MULTILINGUAL, Model};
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
                message!(models.fix_network)
            }
            ModelError::Corrupt(_) | ModelError::Missing(_) => {
                message!(models.fix_files, name = self.model().name)
            }
            ModelError::Busy => message!(models.fix_busy),
            ModelError::Damaged | ModelError::Io(_) => {
                message!(models.fix_damaged, model = self.id())
            }
        };
        Error::new(
            Code::ModelUnavailable,
            message!(models.not_ready, model = self.id(), cause = error.message()),
            fix,
        )
    }
}

/// The folder beside the database that holds a folder for each model.
pub(crate) fn models_folder(app: &App) -> PathBuf {
    tomc_store::beside(app.database(), "-models")
}
