//! The demonstration: the real engine on a built-in chat. It opens no database and saves nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tomc_engine::{Analysis, History, Language, RecordKind, Request};
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::core::wording::figure;
use crate::input::sample::{Sample, SampleLanguage};
use crate::{App, Call, Effect, Operation, Reply, Result, Scope, Tool};

const BUDGET_TOKENS: usize = 320;
const ROOM_FOR_ALL_CHARS: usize = 2500;

#[derive(Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct TryTomc {
    /// The user's language; `en` by default.
    pub language: Option<SampleLanguage>,
}

#[derive(Debug, Serialize, TS)]
pub struct Demonstration {
    pub task: String,
    pub days: usize,
    pub messages: usize,
    pub context_reduction: Reduction,
    pub values: Vec<LatestValue>,
    pub memory: String,
}

#[derive(Debug, Serialize, TS)]
pub struct LatestValue {
    pub key: String,
    pub value: String,
    /// Where it comes from, and what that line says.
    pub line: String,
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
        description: "Run TOMC on a built-in 120-day project chat, and show the tokens before and after and the latest values. Saves nothing.",
    });
    type Output = Demonstration;

    fn run(self, _: &App, call: &Call) -> Result<Reply<Demonstration>> {
        let language = self.language.unwrap_or_default().into();
        let sample = Sample::new(language);
        let analysis = Analysis::new(History::from_messages(&sample.messages)?);
        let prepared = analysis.prepare(&Request::new(sample.task, BUDGET_TOKENS))?;
        let values = prepared
            .records
            .iter()
            .filter(|record| record.kind == RecordKind::State)
            .map(|record| LatestValue {
                key: record.subject.clone(),
                value: record.value.clone(),
                line: record.sources[0].to_string(),
                quote: analysis
                    .history()
                    .words_at(record.sources[0])
                    .unwrap_or_default()
                    .to_owned(),
                replaced: record
                    .replaced
                    .iter()
                    .map(|(value, _)| value.clone())
                    .collect(),
            });
        let demonstration = Demonstration {
            task: sample.task.to_owned(),
            days: sample.days,
            messages: sample.messages.len(),
            context_reduction: Reduction::new(analysis.tokens(), prepared.tokens),
            values: values.collect(),
            // The values are the point, and a tight cap has room for no more.
            memory: if call
                .caller
                .cap
                .is_some_and(|cap| cap.max() < ROOM_FOR_ALL_CHARS)
            {
                String::new()
            } else {
                prepared.text
            },
        };

        let Reduction {
            input_tokens,
            output_tokens,
            percent,
            ..
        } = demonstration.context_reduction;
        let (days, before, after) = (sample.days, figure(input_tokens), figure(output_tokens));
        let summary = language.pick(
            format!("A {days}-day chat went from {before} to {after} tokens ({percent}% less), with no model. Nothing was saved."),
            format!("一段 {days} 天的对话从 {before} 个 token 缩减到 {after} 个（减少 {percent}%），没有调用模型，也没有保存任何内容。"),
        );
        let body = card(&demonstration, language);
        Ok(Reply::new(summary, demonstration).with_body(body))
    }
}

fn card(demonstration: &Demonstration, language: Language) -> String {
    let Reduction {
        input_tokens,
        output_tokens,
        ..
    } = demonstration.context_reduction;
    let (task, messages, before, after) = (
        &demonstration.task,
        demonstration.messages,
        figure(input_tokens),
        figure(output_tokens),
    );
    let mut card = language.pick(
        format!(
            "Task    {task}\nBefore  {before} tokens in {messages} messages\nAfter   {after} tokens\n\nLatest values"
        ),
        format!("任务  {task}\n之前  {before} 个 token，共 {messages} 条消息\n之后  {after} 个 token\n\n最新的值"),
    );
    for LatestValue {
        key,
        value,
        line,
        quote,
        replaced,
    } in &demonstration.values
    {
        let earlier = language.pick(
            format!("  (was {})", replaced.join(", then ")),
            format!("（之前是 {}）", replaced.join("、")),
        );
        card.push_str(&format!(
            "\n  {key} = {value}{}\n      {line} {quote}",
            if replaced.is_empty() { "" } else { &earlier }
        ));
    }
    format!(
        "{card}\n\n{}\n{}",
        language.pick("What the next assistant gets", "下一个助手收到的内容"),
        demonstration.memory
    )
}
