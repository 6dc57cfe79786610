//! The name under which a session's project is listed.

use std::collections::HashMap;
use std::path::Path;

use tomc_files::ProjectKind;

use crate::App;
use crate::core::projects::surroundings;

/// Thousands of sessions have only a few folders among them, so each is looked at once.
pub(super) struct ProjectNames<'a> {
    app: &'a App,
    by_folder: HashMap<String, Option<String>>,
}

impl<'a> ProjectNames<'a> {
    pub(super) fn new(app: &'a App) -> Self {
        Self {
            app,
            by_folder: HashMap::new(),
        }
    }

    pub(super) fn of(&mut self, folder: Option<&str>) -> Option<String> {
        let folder = folder?;
        let known = self.by_folder.entry(folder.to_owned());
        known
            .or_insert_with(|| name_of(self.app, Path::new(folder)))
            .clone()
    }
}

/// The name of the repository around a folder, or else the folder's own. A worktree is often
/// deleted when its work is done, and then the nearest folder that is left tells.
fn name_of(app: &App, folder: &Path) -> Option<String> {
    let existing = folder.ancestors().find(|folder| folder.is_dir());
    let project = existing.and_then(|existing| surroundings(app, existing).default);
    let named = match &project {
        Some(project) if project.kind == ProjectKind::Repository => &project.folder,
        _ => folder,
    };
    Some(named.file_name()?.to_string_lossy().into_owned())
}
