//! Reads message JSON in the OpenAI and Anthropic shapes.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;

use crate::text::dates::days_meant;
use crate::{Error, mend_surrogates};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }

    /// The role that an API or a pasted chat means by `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "system" | "developer" | "系统" => Self::System,
            "user" | "human" | "me" | "you" | "用户" | "我" => Self::User,
            "assistant" | "ai" | "bot" | "model" | "chatgpt" | "claude" | "gemini" | "codex" | "copilot" | "助手"
            | "助理" => Self::Assistant,
            "tool" | "function" | "工具" => Self::Tool,
            _ => return None,
        })
    }
}

/// One message of a chat or, with no role, a stretch of plain text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Message<'a> {
    pub role: Option<Role>,
    /// The speaker; or with no role a title, under which the text is one turn.
    pub name: Option<String>,
    pub date: Option<Date>,
    pub text: Cow<'a, str>,
}

impl<'a> Message<'a> {
    pub fn note(text: &'a str) -> Self {
        Self { role: None, name: None, date: None, text: text.into() }
    }
}

/// A message, or the request body that holds a list of them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    messages: Option<Vec<Object>>,
    system: Value,
    role: Option<String>,
    name: Option<String>,
    time: Value,
    timestamp: Value,
    content: Value,
    tool_calls: Option<Vec<Value>>,
}

/// The messages of a JSON array, a `{"messages": …}` object or JSON Lines; `None` for any other text.
pub fn parse_messages(input: &str) -> Result<Option<Vec<Message<'static>>>, Error> {
    if input.contains('\0') {
        return Err(Error::Binary);
    }
    let json = unfenced(input.trim_start_matches('\u{feff}'));
    if !claims_to_be_messages(json) {
        return Ok(None);
    }
    let objects = parse_objects(json).or_else(|_| parse_objects(&mend_surrogates(json))).map_err(|error| {
        // The parser's own message may quote the text.
        let problem = match error.classify() {
            Category::Eof => "is cut off",
            Category::Data => "has a value of the wrong type",
            Category::Syntax | Category::Io => "has a syntax error",
        };
        Error::MalformedJson { problem, line: error.line(), column: error.column() }
    })?;

    let mut messages = Vec::new();
    let mut position = 0;
    for mut object in objects {
        let system = Object { role: Some("system".into()), content: object.system.take(), ..Object::default() };
        system.append_to(None, &mut messages);
        for object in object.messages.take().unwrap_or_else(|| vec![object]) {
            position += 1;
            if object.role.is_none() && !object.content.is_null() {
                return Err(Error::MissingRole { position });
            }
            let days = [&object.time, &object.timestamp].into_iter().map(days_of).find(|days| !days.is_empty());
            let days = days.unwrap_or_default();
            if days.len() > 1 {
                return Err(Error::AmbiguousDate { position });
            }
            object.append_to(days.first().copied(), &mut messages);
        }
    }
    Ok(Some(messages))
}

/// JSON that was copied out of a chat often has its code fence around it.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let inside = inside.filter(|inside| !inside.contains("\n```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic))
}

/// Tells message JSON, even broken, from a log or a configuration file that opens with a bracket.
fn claims_to_be_messages(text: &str) -> bool {
    let opening: String = text.chars().filter(|c| !c.is_whitespace()).take(32).collect();
    let is_empty_list = opening == "[]" || opening == r#"{"messages":[]}"#;
    let opens_an_object = opening.starts_with("{\"") || opening.starts_with("[{\"");
    is_empty_list || (opens_an_object && text.contains("\"role\"") && text.contains("\"content\""))
}

fn parse_objects(json: &str) -> serde_json::Result<Vec<Object>> {
    if json.trim_start().starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::Deserializer::from_str(json).into_iter().collect()
    }
}

impl Object {
    fn append_to(self, date: Option<Date>, messages: &mut Vec<Message<'static>>) {
        let role_name = self.role.unwrap_or_default();
        let known_role = Role::from_name(&role_name);
        let name = self.name.or(known_role.is_none().then_some(role_name));

        let (mut said, mut results) = (Vec::new(), Vec::new());
        collect_blocks(self.content, &mut said, &mut results);
        for call in self.tool_calls.iter().flatten() {
            said.push(tool_call(&call["function"]["name"], &call["function"]["arguments"]));
        }
        // Anthropic puts tool output inside a user message, but the user did not say it.
        for (role, name, mut parts) in [(Role::Tool, None, results), (known_role.unwrap_or(Role::User), name, said)] {
            let text = if parts.len() == 1 { parts.remove(0) } else { parts.join("\n") };
            if !text.trim().is_empty() {
                messages.push(Message { role: Some(role), name, date, text: text.into() });
            }
        }
    }
}

fn collect_blocks(content: Value, said: &mut Vec<String>, results: &mut Vec<String>) {
    match content {
        Value::Null => {}
        Value::String(text) => said.push(text),
        Value::Array(blocks) => blocks.into_iter().for_each(|block| collect_blocks(block, said, results)),
        Value::Object(_) => collect_block(content, said, results),
        Value::Bool(_) | Value::Number(_) => said.push(content.to_string()),
    }
}

fn collect_block(mut block: Value, said: &mut Vec<String>, results: &mut Vec<String>) {
    if block["text"].is_string() {
        return collect_blocks(block["text"].take(), said, results);
    }
    match block["type"].as_str() {
        Some("tool_result") => collect_blocks(block["content"].take(), results, &mut Vec::new()),
        Some("tool_use") => said.push(tool_call(&block["name"], &block["input"])),
        Some("refusal") => collect_blocks(block["refusal"].take(), said, results),
        Some("thinking" | "redacted_thinking" | "reasoning") => {}
        Some(kind) => said.push(format!("[{}]", kind.trim_start_matches("input_").trim_end_matches("_url"))),
        None => said.push(block.to_string()),
    }
}

fn tool_call(name: &Value, arguments: &Value) -> String {
    let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
    format!("[tool call: {}] {arguments}", name.as_str().unwrap_or("unnamed"))
}

/// The day as written, or for a Unix time in seconds or milliseconds its day in UTC.
fn days_of(time: &Value) -> Vec<Date> {
    let in_utc = |number: f64| {
        let seconds = if number > 1e11 { number / 1000.0 } else { number };
        Some(TimeZone::UTC.to_datetime(Timestamp::from_second(seconds as i64).ok()?).date())
    };
    time.as_str().map_or_else(|| time.as_f64().and_then(in_utc).into_iter().collect(), days_meant)
}
