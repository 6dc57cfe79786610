//! Reads message JSON in the OpenAI and Anthropic shapes.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::{Map, Value};
use tomc_messages::message;

use super::message_dates::written_day;
use crate::error::Error;
use crate::text::dates::{DayOrder, MessageDate, WrittenDay};
use crate::text::json::mend_surrogates;

/// This many characters tell whether a text opens as message JSON does.
const OPENING_CHARS: usize = 32;

/// Who a message is from, as the APIs of models name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    /// Returns the name under which a history's text shows the role.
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
    /// The speaker or, if there is no role, a title under which the text is one turn.
    pub name: Option<String>,
    pub date: MessageDate,
    pub text: Cow<'a, str>,
}

impl<'a> Message<'a> {
    /// Makes a message of plain text, with no speaker and no date.
    pub fn note(text: &'a str) -> Self {
        Self {
            role: None,
            name: None,
            date: MessageDate::NotGiven,
            text: text.into(),
        }
    }

    /// Whether the message has a role or a title, so that nothing in its text opens another turn.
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

/// The messages of a JSON array, a `{"messages": …}` object or JSON Lines; `None` for any other
/// text.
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

    let listed = list_messages(objects)?;

    let order = DayOrder::of(listed.iter().filter_map(|message| message.day));
    let mut messages = Vec::new();
    for Listed {
        object,
        position,
        day,
    } in listed
    {
        let date = day.map_or(MessageDate::NotGiven, |day| order.read(day));
        if let MessageDate::Unreadable(fault) = date
            && fault.is_ambiguous()
        {
            return Err(Error::UnreadableDate { position, fault });
        }
        object.append_to(date, &mut messages);
    }
    Ok(Some(messages))
}

/// One message of the input, whose day cannot be read until all the days are known.
struct Listed {
    object: Object,
    /// The message's number in the input, from 1. A request's own system prompt is not counted.
    position: usize,
    day: Option<WrittenDay>,
}

/// Takes the messages out of any request bodies, and finds the day that each one gives.
fn list_messages(objects: Vec<Object>) -> Result<Vec<Listed>, Error> {
    let mut listed = Vec::new();
    let mut position = 0;
    for mut outer in objects {
        if !outer.system.is_null() {
            let object = Object {
                role: Some("system".into()),
                content: outer.system.take(),
                ..Object::default()
            };
            listed.push(Listed {
                object,
                position,
                day: None,
            });
        }
        let (messages, mut day_of_chat) = match outer.messages.take() {
            Some(messages) => (messages, written_day(outer.other_fields.iter())),
            None => (vec![outer], None),
        };
        for object in messages {
            position += 1;
            if object.role.is_none() && !object.content.is_null() {
                return Err(Error::MissingRole { position });
            }
            let own_day = written_day(object.other_fields.iter());
            // The day on which the chat began holds only until a message gives one of its own.
            if own_day.is_some() {
                day_of_chat = None;
            }
            listed.push(Listed {
                object,
                position,
                day: own_day.or(day_of_chat),
            });
        }
    }
    Ok(listed)
}

/// Keeps only the kind and the place of a parser's error, because its message may quote the text.
pub(super) fn malformed(error: &serde_json::Error) -> Error {
    let problem = match error.classify() {
        Category::Eof => message!(engine.json_cut_off),
        Category::Data => message!(engine.json_wrong_type),
        Category::Syntax | Category::Io => message!(engine.json_syntax),
    };
    Error::MalformedJson {
        problem,
        line: error.line(),
        column: error.column(),
    }
}

/// Strips what often stands around JSON: the code fence of a chat, or the comments above an export.
pub(super) fn unfenced(mut text: &str) -> &str {
    while text.starts_with("//") {
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
    if let Some(opened) = text.trim().strip_prefix("```")
        && let Some(inside) = opened.strip_suffix("```")
        && !inside.contains("\n```")
    {
        // The fence may name its language.
        return inside.trim_start_matches(char::is_alphabetic);
    }
    text
}

/// Tells message JSON, even broken, from a log or a configuration file that opens with a bracket.
pub(super) fn claims_to_be_messages(text: &str) -> bool {
    let opening: String = text
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(OPENING_CHARS)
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
        // A role that we do not know is a person's name.
        let name = match known_role {
            Some(_) => self.name,
            None => self.name.or(Some(role_name)),
        };
        let mut content = Content::default();
        content.add(self.content);
        for call in self.tool_calls.iter().flatten() {
            let function = &call["function"];
            content
                .said
                .push(tool_call(&function["name"], &function["arguments"]));
        }

        let mut append = |role: Role, name: Option<String>, mut parts: Vec<String>| {
            // A single part, which may be very long, is not copied.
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
        };
        append(Role::Tool, None, content.tool_results);
        append(known_role.unwrap_or(Role::User), name, content.said);
    }
}

/// The texts in a message's content.
#[derive(Default)]
struct Content {
    said: Vec<String>,
    /// Anthropic puts a tool's output inside a user's message, but the user did not say it.
    tool_results: Vec<String>,
}

impl Content {
    fn add(&mut self, content: Value) {
        match content {
            Value::Null => {}
            Value::String(text) => self.said.push(text),
            Value::Array(blocks) => {
                for block in blocks {
                    self.add(block);
                }
            }
            Value::Object(_) => self.add_block(content),
            Value::Bool(_) | Value::Number(_) => self.said.push(content.to_string()),
        }
    }

    fn add_block(&mut self, mut block: Value) {
        if block["text"].is_string() {
            self.add(block["text"].take());
            return;
        }
        match block["type"].as_str() {
            Some("tool_result") => {
                let mut result = Self::default();
                result.add(block["content"].take());
                self.tool_results.extend(result.said);
            }
            Some("tool_use") => self.said.push(tool_call(&block["name"], &block["input"])),
            Some("refusal") => self.add(block["refusal"].take()),
            Some("thinking" | "redacted_thinking" | "reasoning") => {}
            Some(kind) => {
                // Both `image_url` and `input_image` are shown as `[image]`.
                let medium = kind.trim_start_matches("input_").trim_end_matches("_url");
                self.said.push(format!("[{medium}]"));
            }
            None => self.said.push(block.to_string()),
        }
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
