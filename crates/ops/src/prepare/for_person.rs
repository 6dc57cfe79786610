//! The operation behind `tomc prepare` and `tomc recall`.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;
use tomc_engine::CharCap;
use ts_rs::TS;

use crate::input::Source;
use crate::past::lookups::remark_on_sessions;
use crate::prepare::pipeline::prepare;
use crate::prepare::reply::Preparation;
use crate::prepare::request::{PreparationRequest, ResultCap, ResultForm};
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope};

/// A person's own preparation, which may name a file and is saved only on request.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Prepare {
    pub input: Source,
    pub task: String,
    pub budget: Option<NonZeroU32>,
    pub max_chars: Option<NonZeroU32>,
    pub save: bool,
    /// Also gives the result as messages to send in place of the history.
    pub as_messages: bool,
}

impl Operation for Prepare {
    const NAME: &str = "prepare";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::GivenText;
    type Output = Preparation;

    fn result_while_paused(&self) -> Option<Preparation> {
        Some(Preparation::paused())
    }

    fn consent(&self) -> Option<Consent> {
        let consent_to_save = self.save.then_some(Consent::SaveSnapshots);
        self.input.consent().or(consent_to_save)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        let max_chars = self.max_chars.map(|max| max.get() as usize);
        let request = PreparationRequest {
            source: &self.input,
            task: &self.task,
            budget_tokens: self.budget.map(|budget| budget.get() as usize),
            cap: max_chars.map(|max| ResultCap {
                on_text: CharCap::Plain(max),
                stated_max_chars: max,
            }),
            since_delivery_id: None,
            saves_snapshot: self.save,
            form: if self.as_messages {
                ResultForm::MessageList
            } else {
                ResultForm::Text
            },
        };
        let mut reply = prepare(app, call, &request)?;
        if let Source::Notebook(None) = self.input {
            reply.summary += remark_on_sessions(app, call, &self.task, false).unwrap_or_default();
        }
        Ok(reply)
    }
}
