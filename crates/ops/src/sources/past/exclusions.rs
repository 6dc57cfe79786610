//! Which sessions must stay out of the index: those that are paused, those that were forgotten, and
//! those of an excluded project.
//!
//! The last two lists are kept among the settings, so that neither erasing nor a restore undoes them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tomc_store::{SessionFacts, Store};
use xxhash_rust::xxh3::xxh3_64;

use super::project::ProjectMarks;
use crate::{App, Result};

/// A client and one of its sessions' ids.
type SessionName = (String, String);

/// The lists that the user has made. The fields have the names of their settings.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChosenExclusions {
    pub(crate) forgotten_sessions: BTreeSet<SessionName>,
    pub(crate) excluded_projects: Vec<ProjectMarks>,
}

impl ChosenExclusions {
    /// A list that cannot be read is damage, since an empty one would let its sessions back in.
    fn among(settings: Value) -> tomc_store::Result<Self> {
        serde_json::from_value(settings).map_err(|_| tomc_store::Error::Damaged)
    }

    pub(crate) fn change(app: &App, change: impl FnOnce(&mut Self)) -> Result<()> {
        app.store(|store| {
            store.revise_settings(|settings| {
                let mut chosen = Self::among(settings.into())?;
                change(&mut chosen);
                Ok(json!(chosen).as_object().cloned().unwrap_or_default())
            })
        })
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Exclusions {
    pub(crate) chosen: ChosenExclusions,
    paused_sessions: BTreeSet<SessionName>,
}

impl Exclusions {
    pub(crate) fn load(app: &App) -> Result<Self> {
        app.store(|store| Self::of(store))
    }

    pub(super) fn of(store: &Store) -> tomc_store::Result<Self> {
        let paused = store.sessions()?.into_iter();
        let paused = paused.filter(|session| session.paused && !session.is_connection);
        Ok(Self {
            chosen: ChosenExclusions::among(store.settings()?.into())?,
            paused_sessions: paused.map(|session| (session.client, session.id)).collect(),
        })
    }

    /// A number that changes with the exclusions, so that what they kept out is looked at again.
    pub(crate) fn fingerprint(&self) -> i64 {
        xxh3_64(json!(self).to_string().as_bytes()).cast_signed()
    }

    pub(crate) fn keep_out(&self, session: &SessionFacts) -> bool {
        let (client, id) = (&session.client, &session.id);
        let folder = session.folder.as_deref();
        let project = || ProjectMarks::of_session(session.project.as_deref(), folder);
        self.is_paused(client, id)
            || self.is_forgotten(client, id)
            || self.is_excluded(folder, project)
    }

    pub(super) fn is_paused(&self, client: &str, id: &str) -> bool {
        is_named_in(&self.paused_sessions, client, id)
    }

    pub(super) fn is_forgotten(&self, client: &str, id: &str) -> bool {
        is_named_in(&self.chosen.forgotten_sessions, client, id)
    }

    /// Whether a session in this folder belongs to an excluded project. `project` gives the marks
    /// of its own, and is called only if some project is excluded.
    pub(super) fn is_excluded(
        &self,
        folder: Option<&str>,
        project: impl FnOnce() -> Option<ProjectMarks>,
    ) -> bool {
        if self.chosen.excluded_projects.is_empty() {
            return false;
        }
        let project = project();
        self.chosen.excluded_projects.iter().any(|excluded| {
            folder.is_some_and(|folder| excluded.lies_around(folder))
                || project.as_ref().is_some_and(|project| {
                    excluded.includes(project) || excluded.lies_around(&project.folder)
                })
        })
    }
}

fn is_named_in(list: &BTreeSet<SessionName>, client: &str, id: &str) -> bool {
    !list.is_empty() && list.contains(&(client.to_owned(), id.to_owned()))
}
