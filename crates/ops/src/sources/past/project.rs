//! The project that a past session belongs to, known by marks that outlive a move or a new clone.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tomc_files::stamp_of;

use crate::App;
use crate::core::projects::surroundings;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ProjectMarks {
    /// A repository's main worktree, or a folder without Git.
    pub(crate) folder: String,
    stamp: Option<String>,
    remote: Option<String>,
}

impl ProjectMarks {
    /// The project that holds `folder` now. The home folder, for one, is in none.
    pub(crate) fn around(app: &App, folder: &str) -> Option<Self> {
        let project = surroundings(app, Path::new(folder)).default?;
        Some(Self {
            folder: project.folder.display().to_string(),
            stamp: stamp_of(&project.folder),
            remote: project.remote(),
        })
    }

    /// A folder that may be in no project, or may no longer exist.
    pub(crate) fn of_bare_folder(folder: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            stamp: None,
            remote: None,
        }
    }

    /// The marks that were stored with a session, or else those of its folder alone.
    pub(crate) fn of_session(stored: Option<&str>, folder: Option<&str>) -> Option<Self> {
        let marks = stored.and_then(|json| serde_json::from_str(json).ok());
        marks.or_else(|| folder.map(Self::of_bare_folder))
    }

    /// Whether the sessions of `other` are this project's. A stranger at the old path has another
    /// stamp, so the path decides only where a stamp is lacking.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        if self.remote.is_some() && self.remote == other.remote {
            return true;
        }
        match (&self.stamp, &other.stamp) {
            (Some(own), Some(others)) => own == others,
            _ => self.lies_around(&other.folder),
        }
    }

    /// Whether its folder still holds this project, and not another or none.
    pub(crate) fn is_still_there(&self, app: &App) -> bool {
        Self::around(app, &self.folder).is_some_and(|present| present.includes(self))
    }

    pub(crate) fn lies_around(&self, folder: &str) -> bool {
        Path::new(folder).starts_with(&self.folder)
    }

    /// The last part of its folder, whichever system wrote that.
    pub(crate) fn name(&self) -> &str {
        let mut parts = self.folder.rsplit(['/', '\\']);
        parts.find(|part| !part.is_empty()).unwrap_or_default()
    }
}
