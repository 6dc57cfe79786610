//! The operations with which a person gets a handoff: as text, in a file, or as a note.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_files::{IfExists, WriteOptions, write_atomically};
use tomc_messages::message;
use ts_rs::TS;

use crate::handoff::checked_task;
use crate::handoff::compose::{HandoffToSend, handoff_to_send};
use crate::handoff::reply::{Handoff, record_and_reply, reply_with_snapshot};
use crate::handoff::request::WriteHandoff;
use crate::notes::remember::{RememberMemory, Remembered};
use crate::{App, Call, Consent, Effect, Error, Operation, Reply, Result, Scope};

impl Operation for WriteHandoff {
    const NAME: &str = "write_handoff";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::GivenText;
    type Output = Handoff;

    /// A person may still look at their snapshots during a pause, and so may copy one.
    fn scope(&self, app: &App) -> Scope {
        if self.source.is_snapshot(app) {
            Scope::Browsing
        } else {
            Self::SCOPE
        }
    }

    fn consent(&self) -> Option<Consent> {
        self.source.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Handoff>> {
        match handoff_to_send(app, call, &self)? {
            HandoffToSend::Written(handoff) => Ok(record_and_reply(app, call, &handoff)),
            HandoffToSend::Snapshot(snapshot) => {
                let task = checked_task(&self.task)?;
                reply_with_snapshot(&snapshot, task, self.limits(usize::MAX))
            }
        }
    }
}

/// Writes a handoff to a file.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct SaveHandoff {
    pub handoff: WriteHandoff,
    pub path: PathBuf,
}

impl Operation for SaveHandoff {
    const NAME: &str = "save_handoff";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::GivenText;
    type Output = Handoff;

    fn scope(&self, app: &App) -> Scope {
        self.handoff.scope(app)
    }

    fn consent(&self) -> Option<Consent> {
        self.handoff.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Handoff>> {
        let handoff = self.handoff.run(app, call)?.data;
        let options = WriteOptions::private(IfExists::Replace);
        write_atomically(&self.path, handoff.prompt.as_bytes(), options)
            .map_err(|error| Error::file(self.path.display(), error.into()))?;
        let summary = message!(handoffs.saved_to_file, path = self.path);
        Ok(Reply::new(summary, handoff))
    }
}

/// Keeps a handoff as a note in the notebook of this name.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct RememberHandoff {
    pub handoff: WriteHandoff,
    pub name: String,
}

impl Operation for RememberHandoff {
    const NAME: &str = "remember_handoff";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    type Output = Remembered;

    fn consent(&self) -> Option<Consent> {
        self.handoff.consent()
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Remembered>> {
        let handoff = self.handoff.run(app, call)?.data;
        let remember = RememberMemory {
            content: handoff.prompt,
            target: Some(self.name).into(),
            ..RememberMemory::default()
        };
        remember.run(app, call)
    }
}
