//! The demonstration: the real engine on the sample chat. It opens no database and saves nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, History, Language, Prepared, RecordKind, Request};
use tomc_messages::{Message, message};
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::core::wording::figure;
use crate::input::sample::{SAMPLE_DAYS, Sample, SampleLanguage};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};

/// The budget is small enough for the result to be read at a glance.
const BUDGET_TOKENS: usize = 320;
/// A reply under a tighter cap has room only for the latest values, which are the point.
const MIN_CAP_FOR_PREPARED_TEXT: usize = 2500;

/// Prepares the sample chat, to show what TOMC does.
#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct TryTomc {
    pub language: Option<SampleLanguage>,
}

/// What became of the sample chat.
#[derive(Debug, Serialize, TS)]
pub struct Demonstration {
    pub task: String,
    pub days: usize,
    pub messages: usize,
    pub context_reduction: Reduction,
    pub values: Vec<LatestValue>,
    pub memory: String,
}

/// A fact of the sample chat, as it stands at the end.
#[derive(Debug, Serialize, TS)]
pub struct LatestValue {
    pub key: String,
    pub value: String,
    /// The label of the line that the value comes from.
    pub line: String,
    /// What that line says.
    pub quote: String,
    /// The values before it, oldest first.
    pub replaced: Vec<String>,
}

impl Operation for TryTomc {
    const NAME: &str = "try_tomc";
    const EFFECT: Effect = Effect::Read;
    const SCOPE: Scope = Scope::Program;
    const TOOL: Option<Tool> = Some(Tool {
        can_be_long: false,
        takes_session: false,
        title: "Try TOMC",
        description: "Run TOMC on a built-in 120-day project chat, and show the tokens before and \
            after and the latest values. Saves nothing.",
    });
    const HEEDS_NOTEBOOK_LIMITS: bool = true;
    type Output = Demonstration;

    fn run(self, _: &App, call: &Call) -> Result<Reply<Demonstration>> {
        let language = self.language.unwrap_or_default().into();
        let sample = Sample::new(language);
        let analysis = Analysis::new(History::from_messages(&sample.messages)?);
        let prepared = analysis.prepare(&Request::new(sample.task, BUDGET_TOKENS))?;
        let mut demonstration = Demonstration {
            task: sample.task.to_owned(),
            days: SAMPLE_DAYS,
            messages: sample.messages.len(),
            context_reduction: Reduction::new(analysis.tokens(), prepared.tokens),
            values: latest_values(analysis.history(), &prepared),
            memory: prepared.text,
        };
        if let Some(cap) = call.caller.cap
            && cap.max() < MIN_CAP_FOR_PREPARED_TEXT
        {
            demonstration.memory.clear();
        }
        let summary = demonstration.summary(language);
        let body = demonstration.describe(language);
        Ok(Reply::new(summary, demonstration).with_body(body))
    }
}

fn latest_values(history: &History, prepared: &Prepared) -> Vec<LatestValue> {
    let mut values = Vec::new();
    for record in &prepared.records {
        if record.kind != RecordKind::State {
            continue;
        }
        let label = record.sources[0];
        let replaced = record.replaced.iter().map(|(value, _)| value.clone());
        values.push(LatestValue {
            key: record.subject.clone(),
            value: record.value.clone(),
            line: label.to_string(),
            quote: history.words_at(label).unwrap_or_default().to_owned(),
            replaced: replaced.collect(),
        });
    }
    values
}

impl Demonstration {
    /// The caller has named the language, so even a model gets the summary in it.
    fn summary(&self, language: Language) -> Message {
        let Reduction {
            input_tokens,
            output_tokens,
            percent,
            ..
        } = self.context_reduction;
        let summary = message!(
            prepare.demonstration,
            days = self.days,
            input_tokens,
            output_tokens,
            percent
        );
        Message::verbatim(summary.text(language.pick(
            tomc_messages::Locale::English,
            tomc_messages::Locale::Chinese,
        )))
    }

    fn describe(&self, language: Language) -> String {
        let Self { task, messages, .. } = self;
        let before = figure(self.context_reduction.input_tokens);
        let after = figure(self.context_reduction.output_tokens);
        let mut text = match language {
            Language::English => format!(
                "Task    {task}\n\
                 Before  {before} tokens in {messages} messages\n\
                 After   {after} tokens\n\n\
                 Latest values"
            ),
            Language::Chinese => format!(
                "任务  {task}\n\
                 之前  {before} 个 token，共 {messages} 条消息\n\
                 之后  {after} 个 token\n\n\
                 最新的值"
            ),
        };
        for value in &self.values {
            text.push_str(&value.describe(language));
        }
        let heading = language.pick("What the next assistant gets", "下一个助手收到的内容");
        format!("{text}\n\n{heading}\n{}", self.memory)
    }
}

impl LatestValue {
    fn describe(&self, language: Language) -> String {
        let earlier = if self.replaced.is_empty() {
            String::new()
        } else {
            language.pick(
                format!("  (was {})", self.replaced.join(", then ")),
                format!("（之前是 {}）", self.replaced.join("、")),
            )
        };
        format!(
            "\n  {} = {}{earlier}\n      {} {}",
            self.key, self.value, self.line, self.quote
        )
    }
}
