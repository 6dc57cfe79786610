//! JSON-RPC batches at `/mcp`. rmcp takes one message for each request, so each is handed to it in
//! turn.

use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::clients::{Client, SESSION_HEADER};
use crate::mcp::messages::{Incoming, refusal, request_id, without_cancelled};

/// A batch takes one of the server's slots, but keeps all its answers in memory at once.
const MAX_BATCH_MESSAGES: usize = 100;

pub(super) fn is_batch(body: &[u8]) -> bool {
    body.trim_ascii_start().starts_with(b"[")
}

/// Runs the messages of a batch, and gives their answers as one list.
pub(super) async fn answer(client: &Client, mut head: Parts, body: &[u8]) -> Response {
    let Incoming {
        messages,
        refusals,
        is_batch,
    } = Incoming::parse(body);
    if !is_batch {
        return (StatusCode::BAD_REQUEST, Json(refusals.first())).into_response();
    }
    if !head.headers.contains_key(SESSION_HEADER) {
        return bad_request("A batch needs a session. Send `initialize` alone first.");
    }
    if messages.len() + refusals.len() > MAX_BATCH_MESSAGES {
        return bad_request("A batch may hold at most 100 messages.");
    }
    head.headers.remove(header::CONTENT_LENGTH);

    // Every call is handed over before any is awaited, so that a later request can cancel any of
    // them.
    let mut answers: Vec<Value> = refusals.iter().map(|refusal| json!(refusal)).collect();
    let mut streams = Vec::new();
    for (position, message) in without_cancelled(messages).into_iter().enumerate() {
        let request = Request::from_parts(head.clone(), Body::from(json!(message).to_string()));
        let response = client.handle(request).await;
        if response.status().is_success() {
            streams.push(response.into_body());
        } else if position == 0 {
            // The session or a header is wrong, and nothing has run.
            return response;
        } else if let Some(id) = request_id(&message) {
            let reason = "The request was refused. Send it alone to see why.";
            answers.push(json!(refusal(reason, Some(id.clone()))));
        }
    }
    for stream in streams {
        answers.extend(answers_in(stream).await);
    }
    if answers.is_empty() {
        StatusCode::ACCEPTED.into_response()
    } else {
        Json(answers).into_response()
    }
}

/// rmcp answers with a stream of server-sent events, in which each `data:` line is one message.
async fn answers_in(stream: Body) -> Vec<Value> {
    let events = to_bytes(stream, usize::MAX).await.unwrap_or_default();
    events
        .split(|byte| *byte == b'\n')
        .filter_map(|line| line.strip_prefix(b"data:"))
        .filter_map(|data| serde_json::from_slice(data).ok())
        .collect()
}

fn bad_request(reason: &'static str) -> Response {
    (StatusCode::BAD_REQUEST, Json(refusal(reason, None))).into_response()
}
