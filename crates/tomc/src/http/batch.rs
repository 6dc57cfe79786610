//! JSON-RPC batches at `/mcp`. rmcp takes one message for each request, so each is handed to it in turn.

use axum::Json;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::clients::{Client, SESSION_HEADER};
use crate::mcp::messages::{Incoming, refusal, request_id, without_cancelled};

/// A batch takes one of the server's places, but keeps all its answers in memory at once.
const MAX_BATCH_MESSAGES: usize = 100;

pub(super) fn is_batch(body: &[u8]) -> bool {
    body.trim_ascii_start().starts_with(b"[")
}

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

    // Every call is handed over before any is awaited, so that a later request can cancel any of them.
    let mut answers: Vec<Value> = refusals.iter().map(|refusal| json!(refusal)).collect();
    let mut streams = Vec::new();
    for (place, message) in without_cancelled(messages).into_iter().enumerate() {
        let request = Request::from_parts(head.clone(), Body::from(json!(message).to_string()));
        let response = client.handle(request).await;
        if response.status().is_success() {
            streams.push(response.into_body());
        } else if place == 0 {
            // The session or a header is wrong, and nothing has run.
            return response;
        } else if let Some(id) = request_id(&message) {
            answers.push(json!(refusal(
                "The request was refused. Send it alone to see why.",
                Some(id.clone())
            )));
        }
    }
    for stream in streams {
        let events = to_bytes(stream, usize::MAX).await.unwrap_or_default();
        let data = events
            .split(|byte| *byte == b'\n')
            .filter_map(|line| line.strip_prefix(b"data:"));
        answers.extend(data.filter_map(|data| serde_json::from_slice::<Value>(data).ok()));
    }
    if answers.is_empty() {
        StatusCode::ACCEPTED.into_response()
    } else {
        Json(answers).into_response()
    }
}

fn bad_request(reason: &'static str) -> Response {
    (StatusCode::BAD_REQUEST, Json(refusal(reason, None))).into_response()
}
