//! The tools with which an assistant prepares a history or recalls a notebook.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::core::limits::ENVELOPE_CHARS;
use crate::input::Source;
use crate::prepare::pipeline::prepare;
use crate::prepare::reply::Preparation;
use crate::prepare::request::{PreparationRequest, ResultCap, ResultForm};
use crate::{App, Call, Effect, Operation, Reply, Result, Right, Scope, Tool};

/// The arguments that `prepare_context` and `recall_memory` share.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
struct Question {
    /// In the history's words and language.
    task: String,
    /// Most tokens; 2000 is usual.
    budget: Option<NonZeroU32>,
    /// For changes only, while that delivery is in context.
    since_delivery_id: Option<String>,
}

impl Question {
    fn answer_from(&self, source: &Source, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        let cap = call.caller.cap.map(|cap| ResultCap {
            on_text: cap.less(ENVELOPE_CHARS + call.caller.reserved_chars),
            stated_max_chars: cap.max(),
        });
        let request = PreparationRequest {
            source,
            task: &self.task,
            budget_tokens: self.budget.map(|budget| budget.get() as usize),
            cap,
            since_delivery_id: self.since_delivery_id.as_deref(),
            saves_snapshot: call.saves_results,
            form: ResultForm::Text,
        };
        prepare(app, call, &request)
    }
}

/// Prepares a history that the assistant passes in.
#[derive(Debug, Deserialize, JsonSchema, TS)]
pub struct PrepareContext {
    /// Plain text, or a JSON string of messages with role, content and optional name and time.
    history: String,
    #[serde(flatten)]
    question: Question,
}

impl Operation for PrepareContext {
    const NAME: &str = "prepare_context";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::GivenText;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Prepare a history",
        description: "Reduce a long history from outside this chat to the verbatim lines that \
            matter for a task, with each fact's current value. [STATE] is current; [STATE?] may \
            have changed, so read the lines it cites.",
    });
    const RIGHT: Right = Right::Read;
    const HEEDS_NOTEBOOK_LIMITS: bool = true;
    type Output = Preparation;

    fn result_while_paused(&self) -> Option<Preparation> {
        Some(Preparation::paused())
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        let source = Source::Text(self.history);
        self.question.answer_from(&source, app, call)
    }
}

/// Prepares what a notebook says.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RecallMemory {
    /// Notebook, if not the project's.
    name: Option<String>,
    #[serde(flatten)]
    question: Question,
}

impl Operation for RecallMemory {
    const NAME: &str = "recall_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const JUDGES_NOTES: bool = true;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Recall a notebook",
        description: "Get what a saved notebook says that matters for a task, with each fact's \
            current value.",
    });
    const RIGHT: Right = Right::Read;
    type Output = Preparation;

    fn result_while_paused(&self) -> Option<Preparation> {
        Some(Preparation::paused())
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        let source = Source::Notebook(self.name);
        self.question.answer_from(&source, app, call)
    }
}
