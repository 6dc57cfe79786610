//! Which sessions must stay out of the index: those that are paused, those that were forgotten, and
//! those of an excluded project.
//!
//! The last two lists are kept among the settings, so that neither erasing nor a restore undoes them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tomc_store::SessionFacts;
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
        app.store(|store| {
            let paused = store.sessions()?.into_iter();
            let paused = paused.filter(|session| session.paused && !session.is_connection);
            Ok(Self {
                chosen: ChosenExclusions::among(store.settings()?.into())?,
                paused_sessions: paused.map(|session| (session.client, session.id)).collect(),
            })
        })
    }

    /// A number that changes with the exclusions, so that what they kept out is looked at again.
    pub(crate) fn fingerprint(&self) -> i64 {
        xxh3_64(json!(self).to_string().as_bytes()).cast_signed()
    }

    pub(crate) fn keep_out(&self, session: &SessionFacts) -> bool {
        let lists = [&self.paused_sessions, &self.chosen.forgotten_sessions];
        if lists.iter().any(|list| !list.is_empty()) {
            let name = (session.client.clone(), session.id.clone());
            if lists.iter().any(|list| list.contains(&name)) {
                return true;
            }
        }
        self.chosen.excluded_projects.iter().any(|excluded| {
            let folder = session.folder.as_deref();
            let project = ProjectMarks::of_session(session.project.as_deref(), folder);
            folder.is_some_and(|folder| excluded.lies_around(folder))
                || project.is_some_and(|project| {
                    excluded.includes(&project) || excluded.lies_around(&project.folder)
                })
        })
    }
}
