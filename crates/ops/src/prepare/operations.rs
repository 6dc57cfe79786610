//! Preparing a history or a notebook for a task.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tomc_engine::{CharCap, Role, count_tokens, mend_surrogates, parse_messages};
use ts_rs::TS;

use crate::core::limits::ENVELOPE_CHARS;
use crate::core::sizes::Reduction;
use crate::input;
use crate::prepare::pipeline::{Job, Source, prepare};
use crate::search::meaning::Ranking;
use crate::snapshots::record::{ContextRecord, RecordStatus};
use crate::sources::histories::{Read, read_history, transcript_in};
use crate::{App, Call, Consent, Effect, Operation, Reply, Result, Scope, Tool};

#[derive(Debug, Clone, Serialize, TS)]
pub struct Preparation {
    pub status: PreparationStatus,
    pub memory: String,
    /// The result as a message list, when that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "unknown[]")]
    pub messages: Option<Vec<Value>>,
    pub budget: Option<usize>,
    pub max_chars: Option<usize>,
    pub delivery: Option<DeliveryReceipt>,
    pub context_reduction: Option<Reduction>,
    pub context_record: ContextRecord,
    pub details: Option<Details>,
}

impl Preparation {
    pub(crate) fn paused() -> Self {
        Self {
            status: PreparationStatus::Paused,
            memory: String::new(),
            messages: None,
            budget: None,
            max_chars: None,
            delivery: None,
            context_reduction: None,
            context_record: ContextRecord {
                status: RecordStatus::Disabled,
                id: None,
            },
            details: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PreparationStatus {
    Prepared,
    Paused,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct DeliveryReceipt {
    pub id: String,
    pub mode: DeliveryMode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryMode {
    Full,
    Delta,
    Unchanged,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Details {
    /// `raw` or `selected`.
    pub method: String,
    pub lines: usize,
    pub kept_lines: usize,
    pub records: usize,
    pub nothing_matches: bool,
    pub hit_char_cap: bool,
    pub rankings: Vec<Ranking>,
}

/// The arguments that `prepare_context` and `recall_memory` share.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
struct Question {
    /// What it is needed for, in the history's words and language.
    task: String,
    /// Most tokens to return; 2000 suits most tasks.
    budget: Option<NonZeroU32>,
    /// The last delivery id, to get only changes; omit it if that result has left your context.
    since_delivery_id: Option<String>,
}

impl Question {
    fn ask(&self, source: Source<'_>, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        let job = Job {
            source,
            task: &self.task,
            budget: self.budget.map(|budget| budget.get() as usize),
            cap: call.caller.cap.map(|cap| {
                (
                    cap.less(ENVELOPE_CHARS + call.caller.reserved_chars),
                    cap.max(),
                )
            }),
            since_delivery_id: self.since_delivery_id.as_deref(),
            save: call.saves_results,
            system_tokens: None,
        };
        prepare(app, call, &job)
    }
}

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
        description: "Reduce a long history from outside this chat to the verbatim lines that matter for a task, \
            with each fact's current value. [STATE] is current; [STATE?] may have changed, so read the lines it cites.",
    });
    type Output = Preparation;

    fn result_while_paused(&self) -> Option<Preparation> {
        Some(Preparation::paused())
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        self.question.ask(Source::History(&self.history), app, call)
    }
}

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct RecallMemory {
    /// Notebook; default: this project's.
    name: Option<String>,
    #[serde(flatten)]
    question: Question,
}

impl Operation for RecallMemory {
    const NAME: &str = "recall_memory";
    const EFFECT: Effect = Effect::Write;
    const SCOPE: Scope = Scope::Memory;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: true,
        takes_session: true,
        title: "Recall a notebook",
        description: "Get what a saved notebook says that matters for a task, with each fact's current value.",
    });
    type Output = Preparation;

    fn result_while_paused(&self) -> Option<Preparation> {
        Some(Preparation::paused())
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        self.question
            .ask(Source::Notebook(self.name.as_deref()), app, call)
    }
}

/// A person's own preparation, which may name a file and is saved only on request.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Prepare {
    pub input: input::Source,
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
        self.save.then_some(Consent::SaveSnapshots)
    }

    fn run(self, app: &App, call: &Call) -> Result<Reply<Preparation>> {
        crate::core::limits::check_task(&self.task)?;
        let read;
        let mut unread = None;
        let source = match &self.input {
            input::Source::Text(text) => Source::History(text),
            input::Source::Notebook(name) => Source::Notebook(name.as_deref()),
            input::Source::File(path) => {
                (read, unread) =
                    read_history(app, path, tomc_files::documents::Format::needs_extracting)?;
                match &read {
                    Read::Text(text) => Source::History(text),
                    Read::Messages(messages) => Source::Messages(messages),
                }
            }
            _ => return Err(crate::Error::internal("that source cannot be prepared")),
        };
        let original = match source {
            Source::History(text) if self.as_messages && transcript_in(text)?.is_none() => {
                parse_messages(text)?
            }
            _ => None,
        };
        let system = || {
            original
                .iter()
                .flatten()
                .filter(|message| message.role == Some(Role::System))
        };

        let job = Job {
            source,
            task: &self.task,
            budget: self.budget.map(|budget| budget.get() as usize),
            cap: self
                .max_chars
                .map(|max| (CharCap::Plain(max.get() as usize), max.get() as usize)),
            since_delivery_id: None,
            save: self.save,
            system_tokens: original
                .as_ref()
                .map(|_| system().map(|message| count_tokens(&message.text)).sum()),
        };
        let mut reply = prepare(app, call, &job)?;
        reply
            .summary
            .extend(unread.map(|unread| format!(" {unread}")));
        if let Some(details) = reply.data.details.as_ref().filter(|_| self.as_messages) {
            let system = system().map(|message| json!({"role": "system", "content": message.text}));
            reply.data.messages = Some(match source {
                Source::History(json) if original.is_some() && details.method == "raw" => {
                    as_given(json)
                }
                _ => system
                    .chain([json!({"role": "user", "content": reply.data.memory})])
                    .collect(),
            });
        }
        Ok(reply)
    }
}

/// The messages of JSON that is known to hold some, with their blocks and tool calls, but without
/// the times, which no API takes.
fn as_given(json: &str) -> Vec<Value> {
    let json = mend_surrogates(json.trim_start_matches('\u{feff}'));
    let mut messages = Vec::new();
    for mut value in serde_json::Deserializer::from_str(&json)
        .into_iter::<Value>()
        .flatten()
    {
        messages.extend(
            value
                .get("system")
                .map(|system| json!({"role": "system", "content": system})),
        );
        match value.get_mut("messages").map(Value::take).unwrap_or(value) {
            Value::Array(list) => messages.extend(list),
            message => messages.push(message),
        }
    }
    for message in messages.iter_mut().filter_map(Value::as_object_mut) {
        message.retain(|field, _| field != "time" && field != "timestamp");
    }
    messages
}
