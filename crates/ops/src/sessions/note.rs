//! Keeps something from a past session as a note in the notebook of that session's project.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::notes::remember::{RememberMemory, Remembered};
use crate::past::lookups::project_of_session;
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope};

/// The notebook for notes from a session that had no project.
const WITHOUT_PROJECT: &str = "sessions";

/// Saves a note in the notebook of a past session's project.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RememberFromSession {
    pub session: String,
    pub content: String,
}

impl Operation for RememberFromSession {
    const NAME: &str = "remember_from_session";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Remembered;

    fn consent(&self) -> Option<Consent> {
        Some(Consent::SearchSessions)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Remembered>> {
        let mut in_project = call.clone();
        // A project that is no longer where it was is known only by its name.
        let name = match project_of_session(app, call, &self.session)? {
            Some(project) if project.is_still_there(app) => {
                in_project.folder = Some(project.folder);
                None
            }
            Some(project) => Some(project.name().to_owned()),
            None => Some(WITHOUT_PROJECT.to_owned()),
        };
        let note = RememberMemory {
            content: self.content,
            target: name.into(),
            ..RememberMemory::default()
        };
        note.run(app, &in_project)
    }
}
