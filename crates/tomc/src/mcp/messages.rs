//! Reads what a client sends: one JSON-RPC message, or a batch of them. Stdio and HTTP share this.

use std::collections::HashSet;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorData, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use serde::Deserialize;
use serde_json::Value;
use tomc_ops::mend_surrogates;

/// What one line of stdin, or one request body, holds.
#[derive(Default)]
pub(crate) struct Incoming {
    pub(crate) messages: Vec<ClientJsonRpcMessage>,
    /// The answers to the parts that could not be read.
    pub(crate) refusals: Vec<ServerJsonRpcMessage>,
    /// The answers must go back together, as one list.
    pub(crate) is_batch: bool,
}

impl Incoming {
    pub(crate) fn parse(bytes: &[u8]) -> Self {
        let mut incoming = Self::default();
        match parse_json(bytes) {
            Ok(Value::Array(parts)) if !parts.is_empty() => {
                incoming.is_batch = true;
                let mut ids = HashSet::new();
                for part in parts {
                    incoming.add(part, &mut ids);
                }
            }
            Ok(single) => incoming.add(single, &mut HashSet::new()),
            Err(_) => {
                let error = ErrorData::parse_error("The message is not JSON.", None);
                incoming.refusals.push(JsonRpcMessage::error(error, None));
            }
        }
        incoming
    }

    fn add(&mut self, json: Value, used_ids: &mut HashSet<RequestId>) {
        let id = json
            .get("id")
            .and_then(|id| RequestId::deserialize(id).ok());
        let is_notification = json.is_object() && id.is_none();
        let Some(message) = message_in(json) else {
            // JSON-RPC never answers a notification, not even to refuse it.
            if !is_notification {
                self.refuse("The request is not valid MCP.", id);
            }
            return;
        };
        if let Some(own_id) = request_id(&message) {
            let is_new = used_ids.insert(own_id.clone());
            if !is_new {
                self.refuse("Another request in the batch has this id.", id);
                return;
            }
        }
        self.messages.push(message);
    }

    fn refuse(&mut self, reason: &'static str, id: Option<RequestId>) {
        self.refusals.push(refusal(reason, id));
    }
}

/// Also reads a message that has a byte order mark, bytes that are not UTF-8, or half an emoji.
fn parse_json(bytes: &[u8]) -> serde_json::Result<Value> {
    if let Ok(json) = serde_json::from_slice(bytes) {
        return Ok(json);
    }
    let text = String::from_utf8_lossy(bytes);
    serde_json::from_str(&mend_surrogates(text.trim_start_matches('\u{feff}')))
}

/// A call's arguments are set aside while rmcp reads the rest, since it would copy a history
/// several times.
fn message_in(mut json: Value) -> Option<ClientJsonRpcMessage> {
    let is_call = json["method"] == "tools/call";
    let arguments = match json.get_mut("params").and_then(Value::as_object_mut) {
        Some(params) if is_call => params.remove("arguments"),
        _ => None,
    };
    let mut message = ClientJsonRpcMessage::deserialize(json).ok()?;
    if let JsonRpcMessage::Request(request) = &mut message
        && let ClientRequest::CallToolRequest(call) = &mut request.request
    {
        call.params.arguments = match arguments {
            Some(Value::Object(arguments)) => Some(arguments),
            // Some languages write an empty map as null or as an empty list.
            Some(Value::Array(items)) if items.is_empty() => None,
            None | Some(Value::Null) => None,
            Some(_) => return None,
        };
    }
    Some(message)
}

pub(crate) fn refusal(reason: &'static str, id: Option<RequestId>) -> ServerJsonRpcMessage {
    JsonRpcMessage::error(ErrorData::invalid_request(reason, None), id)
}

pub(crate) fn request_id(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Request(request) => Some(&request.id),
        _ => None,
    }
}

/// The request that this message cancels.
pub(super) fn cancelled_id(message: &ClientJsonRpcMessage) -> Option<&RequestId> {
    let JsonRpcMessage::Notification(envelope) = message else {
        return None;
    };
    let ClientNotification::CancelledNotification(cancellation) = &envelope.notification else {
        return None;
    };
    cancellation.params.request_id.as_ref()
}

/// Leaves out each request that a later one of these messages cancels. An idle server would
/// otherwise start the call before it came to the cancellation.
pub(crate) fn without_cancelled(messages: Vec<ClientJsonRpcMessage>) -> Vec<ClientJsonRpcMessage> {
    let mut kept = Vec::new();
    for message in messages {
        if let Some(cancelled) = cancelled_id(&message) {
            kept.retain(|earlier| request_id(earlier) != Some(cancelled));
        }
        kept.push(message);
    }
    kept
}
