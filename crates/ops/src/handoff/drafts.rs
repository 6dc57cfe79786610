//! Holds what a person has typed, pinned and removed for each source, so that every control that
//! copies a handoff sends the same one.
//!
//! Drafts are held in memory only. They outlast the window, since the tray works without it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_messages::Message;
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::kept::{KeptInMemory, KeptUntil};
use crate::handoff::request::WriteHandoff;
use crate::input::Source;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// Each source has at most one draft.
#[derive(Default)]
struct Drafts(Vec<WriteHandoff>);

impl KeptInMemory for Drafts {
    const LIFETIME: KeptUntil = KeptUntil::Erased;
}

pub(super) fn draft_of(app: &App, source: &Source) -> Option<WriteHandoff> {
    let held = app.kept::<Drafts>();
    let Drafts(drafts) = &*lock(&held);
    drafts.iter().find(|draft| draft.source == *source).cloned()
}

/// The draft of a source, if it has one.
#[derive(Debug, Serialize, TS)]
pub struct Draft {
    pub handoff: Option<WriteHandoff>,
}

/// Gets the draft of a source, for the window to start from.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetDraft {
    pub source: Source,
}

impl Operation for GetDraft {
    const NAME: &str = "get_draft";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Draft;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Draft>> {
        let handoff = draft_of(app, &self.source);
        Ok(Reply::new(Message::default(), Draft { handoff }))
    }
}

/// Replaces the draft of the handoff's source.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct KeepDraft {
    pub handoff: WriteHandoff,
}

impl Operation for KeepDraft {
    const NAME: &str = "keep_draft";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    type Output = Draft;

    fn run(self, app: &App, _: &Call) -> Result<Reply<Draft>> {
        let held = app.kept::<Drafts>();
        let Drafts(drafts) = &mut *lock(&held);
        drafts.retain(|draft| draft.source != self.handoff.source);
        drafts.push(self.handoff.clone());
        let handoff = Some(self.handoff);
        Ok(Reply::new(Message::default(), Draft { handoff }))
    }
}
