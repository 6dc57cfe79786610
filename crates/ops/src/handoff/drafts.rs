//! What a person has typed, pinned and removed for a source, so that every copy control sends the same handoff.
//!
//! Drafts are held in memory only. They outlast the window, since the tray can copy a handoff without one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::core::app::lock;
use crate::core::held::{Held, Lifetime};
use crate::handoff::operations::WriteHandoff;
use crate::input::Source;
use crate::{App, Call, Effect, Operation, Reply, Result, Scope};

/// Each source has at most one draft.
#[derive(Default)]
struct Drafts(Vec<WriteHandoff>);

impl Held for Drafts {
    const LIFETIME: Lifetime = Lifetime::UntilErased;
}

#[derive(Debug, Serialize, TS)]
pub struct Draft {
    pub handoff: Option<WriteHandoff>,
}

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
        Ok(Reply::new(
            "",
            Draft {
                handoff: draft_of(app, &self.source),
            },
        ))
    }
}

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
        let held = app.held::<Drafts>();
        let Drafts(drafts) = &mut *lock(&held);
        drafts.retain(|draft| draft.source != self.handoff.source);
        drafts.push(self.handoff.clone());
        Ok(Reply::new(
            "",
            Draft {
                handoff: Some(self.handoff),
            },
        ))
    }
}

pub(crate) fn draft_of(app: &App, source: &Source) -> Option<WriteHandoff> {
    lock(&app.held::<Drafts>())
        .0
        .iter()
        .find(|draft| draft.source == *source)
        .cloned()
}
