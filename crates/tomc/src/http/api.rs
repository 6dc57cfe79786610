//! `POST /api/NAME`, which answers as `tomc --json` does.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::Path;
use axum::{Extension, Json};
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tomc_messages::message;
use tomc_ops::{Code, Error, find_operation, mend_surrogates, read_input};

use super::clients::Client;
use super::refusal::Refusal;
use crate::envelope;
use crate::mcp::invoke;

/// Answers a request for a path or an operation that does not exist.
pub(super) async fn unknown() -> Refusal {
    Refusal::from(Error::new(
        Code::NotFound,
        message!(doors.no_such_operation),
        message!(doors.fix_no_such_operation),
    ))
}

/// Runs the tool that the path names. The request keeps its slot until this returns.
pub(super) async fn call(
    Extension(client): Extension<Arc<Client>>,
    Extension(_slot): Extension<Arc<OwnedSemaphorePermit>>,
    Path(name): Path<String>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let Some(operation) = find_operation(&name).filter(|operation| operation.tool.is_some()) else {
        return Err(unknown().await);
    };
    client.check_scope(operation)?;
    let arguments = arguments_in(body)?;
    let app = Arc::clone(&client.app);
    let response = invoke(operation, app, client.caller.clone(), arguments).await?;
    Ok(Json(envelope(Ok(&response))))
}

fn arguments_in(body: Bytes) -> tomc_ops::Result<Value> {
    if body.trim_ascii().is_empty() {
        return Ok(json!({}));
    }
    if let Ok(arguments) = serde_json::from_slice(&body) {
        return Ok(arguments);
    }
    // The body may be a file in another encoding, or may hold half an emoji.
    let text = read_input(&*body)?;
    serde_json::from_str(&mend_surrogates(&text)).map_err(|error| {
        Error::invalid(
            message!(
                doors.body_not_json,
                line = error.line(),
                column = error.column()
            ),
            message!(doors.fix_body_not_json),
        )
    })
}
