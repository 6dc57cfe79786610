//! `POST /api/NAME`, which answers as `tomc --json` does.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tomc_messages::message;
use tomc_ops::{Code, Error, find_operation, mend_surrogates, read_input};

use super::clients::Client;
use crate::envelope;
use crate::mcp::invoke;

/// An error as an HTTP response.
pub(super) struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Self(error) = self;
        let status = status_for(error.code);
        let body = Json(envelope(Err(&error)));
        if status == StatusCode::UNAUTHORIZED {
            return (status, [(header::WWW_AUTHENTICATE, "Bearer")], body).into_response();
        }
        (status, body).into_response()
    }
}

fn status_for(code: Code) -> StatusCode {
    match code {
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::Forbidden | Code::ReadingDisabled | Code::SavingDisabled => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::TimedOut => StatusCode::REQUEST_TIMEOUT,
        Code::AlreadyExists | Code::PageChanged | Code::Paused => StatusCode::CONFLICT,
        Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Code::Busy | Code::DatabaseBusy | Code::KeyUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DatabaseDamaged
        | Code::DatabaseDeleted
        | Code::DatabaseNewer
        | Code::DatabaseUnusable
        | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::BAD_REQUEST,
    }
}

/// Answers a request for a path or an operation that does not exist.
pub(super) async fn unknown() -> Refusal {
    Refusal(Error::new(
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
