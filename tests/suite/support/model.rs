//! A scripted model on loopback, in the four APIs that the real clients speak.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response};

pub(crate) const LAST_WORD: &str = "The scripted model has finished.";

#[derive(Default)]
struct Script {
    /// Each is made once a tool whose name ends so is on offer.
    calls: VecDeque<(String, Value)>,
    is_out_of_quota: bool,
    /// In the API that Codex speaks, the model says this in place of its last word.
    last_reply: Option<String>,
    requests: Vec<Value>,
}

pub(crate) struct Model {
    pub(crate) url: String,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub(crate) fn start() -> Self {
        let server = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", server.server_addr()),
            script: Arc::default(),
        };
        let script = Arc::clone(&model.script);
        std::thread::spawn(move || {
            for (mut request, number) in server.incoming_requests().zip(1..) {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let (status, kind, text) = script.lock().unwrap().answer(
                    request.url(),
                    body,
                    &format!("{}x{number}", server.server_addr().to_ip().unwrap().port()),
                );
                let headers = [
                    ("content-type", kind),
                    ("x-should-retry", "false"),
                    ("retry-after-ms", "1"),
                ]
                .map(|(name, value)| Header::from_bytes(name, value).unwrap());
                _ = request.respond(headers.into_iter().fold(
                    Response::from_string(text).with_status_code(status),
                    Response::with_header,
                ));
            }
        });
        model
    }

    /// Starts a new script. After the calls, the model says its last word or refuses for a usage limit.
    pub(crate) fn will(&self, calls: &[(&str, Value)], is_out_of_quota: bool) {
        let calls = calls
            .iter()
            .map(|(name, input)| (name.to_string(), input.clone()))
            .collect();
        *self.script.lock().unwrap() = Script {
            calls,
            is_out_of_quota,
            ..Script::default()
        };
    }

    /// Has the present script end with this reply to Codex.
    pub(crate) fn will_end_with(&self, reply: &str) {
        self.script.lock().unwrap().last_reply = Some(reply.to_owned());
    }

    /// The names of the tools that it has been offered.
    pub(crate) fn tools(&self) -> Vec<String> {
        self.script
            .lock()
            .unwrap()
            .requests
            .iter()
            .flat_map(tools_in)
            .map(|(_, name)| name)
            .collect()
    }

    /// Every string that it has been sent, with those inside JSON text decoded too.
    pub(crate) fn was_sent(&self) -> String {
        fn strings(value: &Value) -> String {
            match value {
                Value::String(text) => {
                    let inner = text.find('{').and_then(|start| {
                        serde_json::Deserializer::from_str(&text[start..])
                            .into_iter()
                            .next()?
                            .ok()
                    });
                    format!(
                        "{text}\n{}",
                        inner.as_ref().map(strings).unwrap_or_default()
                    )
                }
                Value::Array(items) => items.iter().map(strings).collect(),
                Value::Object(fields) => fields.values().map(strings).collect(),
                _ => String::new(),
            }
        }
        self.script
            .lock()
            .unwrap()
            .requests
            .iter()
            .map(strings)
            .collect()
    }
}

/// Each tool's namespace, if it has one, and its name.
fn tools_in(request: &Value) -> Vec<(Value, String)> {
    let listed = request["tools"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|tool| {
            let (inner, namespace) = (
                tool["tools"]
                    .as_array()
                    .or(tool["functionDeclarations"].as_array()),
                tool.get("tools").map(|_| &tool["name"]),
            );
            inner
                .map_or(std::slice::from_ref(tool), Vec::as_slice)
                .iter()
                .map(move |tool| (namespace.cloned().unwrap_or_default(), tool))
        });
    listed
        .filter_map(|(namespace, tool)| {
            Some((
                namespace,
                tool["name"]
                    .as_str()
                    .or(tool["function"]["name"].as_str())?
                    .to_owned(),
            ))
        })
        .collect()
}

impl Script {
    fn answer(&mut self, path: &str, request: Value, id: &str) -> (u16, &'static str, String) {
        const JSON: &str = "application/json";
        if request.is_null() || path.contains("count_tokens") || path.contains("countTokens") {
            return (
                200,
                JSON,
                json!({"input_tokens": 100, "totalTokens": 100}).to_string(),
            );
        }
        let tool = self.calls.front().and_then(|(wanted, _)| {
            tools_in(&request)
                .into_iter()
                .filter(|(_, name)| name.ends_with(wanted))
                .min_by_key(|(_, name)| name.len())
        });
        let call =
            tool.and_then(|(namespace, name)| Some((namespace, name, self.calls.pop_front()?.1)));
        self.requests.push(request);
        if call.is_none() && self.is_out_of_quota {
            return (429, JSON, refusal(path).to_string());
        }
        let events = match () {
            () if path.contains("/responses") => {
                responses(call, id, self.last_reply.as_deref().unwrap_or(LAST_WORD))
            }
            () if path.contains("/messages") => messages(call, id),
            () if path.contains("/chat/completions") => completions(call, id),
            () => {
                let part = call.map_or(
                    json!({"text": LAST_WORD}),
                    |(_, name, input)| json!({"functionCall": {"name": name, "args": input}}),
                );
                let reply = json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]});
                if !path.contains("stream") {
                    return (200, JSON, reply.to_string());
                }
                vec![reply]
            }
        };
        let line = |event: &Value| {
            format!(
                "{}data: {event}\n\n",
                event["type"]
                    .as_str()
                    .map_or(String::new(), |kind| format!("event: {kind}\n"))
            )
        };
        (200, "text/event-stream", events.iter().map(line).collect())
    }
}

/// Each API's error for a limit that no retry will get past.
fn refusal(path: &str) -> Value {
    if path.contains("/models/") {
        let daily = json!({"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]});
        return json!({"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Quota exceeded", "details": [daily]}});
    }
    let kind = if path.contains("/responses") {
        "usage_limit_reached"
    } else {
        "rate_limit_error"
    };
    json!({"type": "error", "error": {"type": kind, "message": "Try again later"}})
}

type Call = Option<(Value, String, Value)>;

fn responses(call: Call, id: &str, reply: &str) -> Vec<Value> {
    let item = match call {
        Some((namespace, name, input)) => {
            json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": input.to_string()})
        }
        None => {
            json!({"type": "message", "role": "assistant", "id": id, "content": [{"type": "output_text", "text": reply}]})
        }
    };
    let edge = |kind: &str| json!({"type": kind, "response": {"id": id}});
    vec![
        edge("response.created"),
        json!({"type": "response.output_item.done", "item": item}),
        edge("response.completed"),
    ]
}

fn messages(call: Call, id: &str) -> Vec<Value> {
    let (block, delta, reason) = match call {
        Some((_, name, input)) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": LAST_WORD}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 100, "output_tokens": 5});
    vec![
        json!({"type": "message_start", "message": {"id": id, "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn completions(call: Call, id: &str) -> Vec<Value> {
    let (delta, reason) = match call {
        Some((_, name, input)) => {
            let function = json!({"name": name, "arguments": input.to_string()});
            (
                json!({"role": "assistant", "tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}),
                "tool_calls",
            )
        }
        None => (json!({"role": "assistant", "content": LAST_WORD}), "stop"),
    };
    vec![json!({"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})]
}
