//! Answers MCP over HTTP.

use std::sync::Arc;

use axum::Extension;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::Method;
use axum::http::request::Parts;
use axum::response::Response;
use serde::Deserialize;
use tomc_messages::message;
use tomc_ops::{Code, Declaration, Error, find_operation};

use super::batch;
use super::clients::{Client, SESSION_HEADER};
use super::refusal::Refusal;
use crate::mcp::{MAX_MESSAGE_BYTES, too_large};

/// Answers a request to `/mcp`.
pub(super) async fn answer(
    Extension(client): Extension<Arc<Client>>,
    head: Parts,
    body: Body,
) -> Result<Response, Refusal> {
    let may_open_session = !head.headers.contains_key(SESSION_HEADER);
    if may_open_session && client.has_too_many_sessions().await {
        return Err(Error::new(
            Code::Busy,
            message!(doors.too_many_sessions),
            message!(doors.fix_too_many_sessions),
        )
        .into());
    }
    // The guard has already read the body of a POST, within the limits, and no other method has
    // one.
    let body = match head.method {
        Method::POST => to_bytes(body, MAX_MESSAGE_BYTES)
            .await
            .map_err(|_| too_large())?,
        _ => Bytes::new(),
    };
    if batch::is_batch(&body) {
        return Ok(batch::answer(&client, head, &body).await);
    }
    if let Some(tool) = tool_called_by(&body) {
        client.check_scope(tool)?;
    }
    let request = Request::from_parts(head, Body::from(body));
    Ok(client.handle(request).await)
}

fn tool_called_by(message: &[u8]) -> Option<&'static Declaration> {
    #[derive(Deserialize)]
    struct Call {
        method: String,
        params: Named,
    }
    #[derive(Deserialize)]
    struct Named {
        name: String,
    }
    let call: Call = serde_json::from_slice(message).ok()?;
    find_operation(&call.params.name)
        .filter(|operation| call.method == "tools/call" && operation.tool.is_some())
}
