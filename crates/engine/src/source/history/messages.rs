//! Reads message JSON in the OpenAI and Anthropic shapes.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::{Map, Value};

use super::message_dates::written_day;
use crate::text::dates::{DateFault, DayOrder, MessageDate, WrittenDay};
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
            "assistant" | "ai" | "bot" | "model" | "gpt" | "chatgpt" | "claude" | "gemini"
            | "codex" | "copilot" | "助手" | "助理" => Self::Assistant,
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
    pub date: MessageDate,
    pub text: Cow<'a, str>,
}

impl<'a> Message<'a> {
    pub fn note(text: &'a str) -> Self {
        Self {
            role: None,
            name: None,
            date: MessageDate::NotGiven,
            text: text.into(),
        }
    }

    pub(super) fn is_one_turn(&self) -> bool {
        self.role.is_some() || self.name.is_some()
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
    content: Value,
    tool_calls: Option<Vec<Value>>,
    #[serde(flatten)]
    other_fields: Map<String, Value>,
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
    let objects = parse_objects(json).or_else(|_| parse_objects(&mend_surrogates(json)));
    let objects = objects.map_err(|error| malformed(&error))?;

    // Each message comes with its number in the input, which a request's own system prompt does not have.
    let mut dated: Vec<(Object, usize, Option<WrittenDay>)> = Vec::new();
    let mut position = 0;
    for mut object in objects {
        let mut day_of_chat = object
            .messages
            .as_ref()
            .and_then(|_| written_day(object.other_fields.iter()));
        if !object.system.is_null() {
            let system = Object {
                role: Some("system".into()),
                content: object.system.take(),
                ..Object::default()
            };
            dated.push((system, position, None));
        }
        for object in object.messages.take().unwrap_or_else(|| vec![object]) {
            position += 1;
            if object.role.is_none() && !object.content.is_null() {
                return Err(Error::MissingRole { position });
            }
            let own_day = written_day(object.other_fields.iter());
            // The day on which the chat began holds only until a message gives one of its own.
            if own_day.is_some() {
                day_of_chat = None;
            }
            dated.push((object, position, own_day.or(day_of_chat)));
        }
    }

    let order = DayOrder::of(dated.iter().filter_map(|&(_, _, day)| day));
    let mut messages = Vec::new();
    for (object, position, day) in dated {
        let date = day.map_or(MessageDate::NotGiven, |day| order.read(day));
        if date == MessageDate::Unreadable(DateFault::AmbiguousOrder) {
            return Err(Error::UnreadableDate {
                position,
                fault: DateFault::AmbiguousOrder,
            });
        }
        object.append_to(date, &mut messages);
    }
    Ok(Some(messages))
}

/// The parser's own message may quote the text, so only its kind and its place are kept.
pub(super) fn malformed(error: &serde_json::Error) -> Error {
    let problem = match error.classify() {
        Category::Eof => "is cut off",
        Category::Data => "has a value of the wrong type",
        Category::Syntax | Category::Io => "has a syntax error",
    };
    Error::MalformedJson {
        problem,
        line: error.line(),
        column: error.column(),
    }
}

/// JSON that was copied out of a chat often has its code fence around it, and an export may have comments above it.
pub(super) fn unfenced(mut text: &str) -> &str {
    while text.starts_with("//") {
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
    let inside = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    let inside = inside.filter(|inside| !inside.contains("\n```"));
    inside.map_or(text, |inside| {
        inside.trim_start_matches(char::is_alphabetic)
    })
}

/// Tells message JSON, even broken, from a log or a configuration file that opens with a bracket.
pub(super) fn claims_to_be_messages(text: &str) -> bool {
    let opening: String = text
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(32)
        .collect();
    let is_empty_list = opening == "[]" || opening == r#"{"messages":[]}"#;
    let opens_an_object = opening.starts_with("{\"") || opening.starts_with("[{\"");
    is_empty_list || (opens_an_object && text.contains("\"role\"") && text.contains("\"content\""))
}

fn parse_objects(json: &str) -> serde_json::Result<Vec<Object>> {
    if json.trim_start().starts_with('[') {
        serde_json::from_str(json)
    } else {
        serde_json::Deserializer::from_str(json)
            .into_iter()
            .collect()
    }
}

impl Object {
    fn append_to(self, date: MessageDate, messages: &mut Vec<Message<'static>>) {
        let role_name = self.role.unwrap_or_default();
        let known_role = Role::from_name(&role_name);
        let name = self.name.or(known_role.is_none().then_some(role_name));

        let (mut said, mut results) = (Vec::new(), Vec::new());
        collect_blocks(self.content, &mut said, &mut results);
        for call in self.tool_calls.iter().flatten() {
            said.push(tool_call(
                &call["function"]["name"],
                &call["function"]["arguments"],
            ));
        }
        // Anthropic puts tool output inside a user message, but the user did not say it.
        for (role, name, mut parts) in [
            (Role::Tool, None, results),
            (known_role.unwrap_or(Role::User), name, said),
        ] {
            let text = if parts.len() == 1 {
                parts.remove(0)
            } else {
                parts.join("\n")
            };
            if !text.trim().is_empty() {
                messages.push(Message {
                    role: Some(role),
                    name,
                    date,
                    text: text.into(),
                });
            }
        }
    }
}

fn collect_blocks(content: Value, said: &mut Vec<String>, results: &mut Vec<String>) {
    match content {
        Value::Null => {}
        Value::String(text) => said.push(text),
        Value::Array(blocks) => blocks
            .into_iter()
            .for_each(|block| collect_blocks(block, said, results)),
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
        Some(kind) => said.push(format!(
            "[{}]",
            kind.trim_start_matches("input_").trim_end_matches("_url")
        )),
        None => said.push(block.to_string()),
    }
}

fn tool_call(name: &Value, arguments: &Value) -> String {
    let arguments = arguments
        .as_str()
        .map_or_else(|| arguments.to_string(), str::to_owned);
    format!(
        "[tool call: {}] {arguments}",
        name.as_str().unwrap_or("unnamed")
    )
}
