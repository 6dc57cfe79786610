//! Gives a result as a list of messages, to be sent to a model's API in place of the history.

use serde_json::{Value, json};
use tomc_engine::{Message, Method, Prepared, Role, count_tokens, mend_surrogates};

/// A history that was itself given as such a list.
pub(super) struct MessageList {
    json: String,
    /// The system messages are passed on whole, beside the prepared text.
    system_texts: Vec<String>,
}

impl MessageList {
    /// `messages` are those that were parsed from `json`.
    pub(super) fn new(json: String, messages: &[Message<'_>]) -> Self {
        let system_texts = messages
            .iter()
            .filter(|message| message.role == Some(Role::System))
            .map(|message| message.text.to_string())
            .collect();
        Self { json, system_texts }
    }

    pub(super) fn system_tokens(&self) -> usize {
        self.system_texts
            .iter()
            .map(|text| count_tokens(text))
            .sum()
    }

    /// The messages with their blocks and tool calls, but without their times, which no API takes.
    fn as_given(&self) -> Vec<Value> {
        let json = mend_surrogates(self.json.trim_start_matches('\u{feff}'));
        let values = serde_json::Deserializer::from_str(&json).into_iter::<Value>();
        let mut messages = Vec::new();
        // Each value is a whole request, a list of messages, or one message on a line of its own.
        for mut value in values.flatten() {
            if let Some(system) = value.get("system") {
                messages.push(json!({"role": "system", "content": system}));
            }
            if let Some(of_request) = value.get_mut("messages") {
                value = of_request.take();
            }
            match value {
                Value::Array(list) => messages.extend(list),
                message => messages.push(message),
            }
        }
        for message in messages.iter_mut().filter_map(Value::as_object_mut) {
            message.retain(|field, _| field != "time" && field != "timestamp");
        }
        messages
    }
}

/// A given list that fits is returned as it is. Otherwise its system messages are followed by one
/// message from the user, which holds the prepared text.
pub(super) fn result_as_messages(given: Option<MessageList>, prepared: &Prepared) -> Vec<Value> {
    let mut messages = Vec::new();
    if let Some(given) = given {
        if prepared.method == Method::Raw {
            return given.as_given();
        }
        for text in given.system_texts {
            messages.push(json!({"role": "system", "content": text}));
        }
    }
    messages.push(json!({"role": "user", "content": prepared.text}));
    messages
}
