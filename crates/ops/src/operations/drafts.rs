//! What a person has typed, pinned and removed for a source, so that every copy control sends the same handoff.
//!
//! Drafts are held in memory only. They outlast the window, since the tray can copy a handoff without one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::handoff::{HandoffSource, WriteHandoff};
use crate::app::lock;
use crate::{App, Caller, Effect, Operation, Reply, Result};

#[derive(Debug, Serialize, TS)]
pub struct Draft {
    pub handoff: Option<WriteHandoff>,
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct GetDraft {
    pub source: HandoffSource,
}

impl Operation for GetDraft {
    const NAME: &str = "get_draft";
    const EFFECT: Effect = Effect::Read;
    type Output = Draft;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Draft>> {
        Ok(Reply::new("", Draft { handoff: draft_of(app, &self.source) }))
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct KeepDraft {
    pub handoff: WriteHandoff,
}

impl Operation for KeepDraft {
    const NAME: &str = "keep_draft";
    const EFFECT: Effect = Effect::Read;
    type Output = Draft;

    fn run(self, app: &App, _: &Caller) -> Result<Reply<Draft>> {
        let mut drafts = lock(&app.drafts);
        drafts.retain(|draft| draft.source != self.handoff.source);
        drafts.push(self.handoff.clone());
        Ok(Reply::new("", Draft { handoff: Some(self.handoff) }))
    }
}

pub(crate) fn draft_of(app: &App, source: &HandoffSource) -> Option<WriteHandoff> {
    lock(&app.drafts).iter().find(|draft| draft.source == *source).cloned()
}
