//! `POST /api/NAME`, which answers as `tomc --json` does.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tomc_ops::{Code, Error, find_operation, mend_surrogates, read_input};

use super::clients::Client;
use crate::envelope;
use crate::mcp::invoke;

pub(super) struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            Code::Unauthorized => StatusCode::UNAUTHORIZED,
            Code::Forbidden | Code::ReadingDisabled | Code::SavingDisabled => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::TimedOut => StatusCode::REQUEST_TIMEOUT,
            Code::AlreadyExists | Code::PageChanged | Code::Paused => StatusCode::CONFLICT,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Busy | Code::DatabaseBusy | Code::KeyUnavailable => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Code::DatabaseDamaged
            | Code::DatabaseNewer
            | Code::DatabaseUnusable
            | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        let challenge =
            (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (status, challenge, Json(envelope(Err(&self.0)))).into_response()
    }
}

pub(super) async fn unknown() -> Refusal {
    Error::new(
        Code::NotFound,
        "There is no such operation.",
        "POST to /api/NAME; /openapi.json lists the names.",
    )
    .into()
}

pub(super) async fn call(
    Extension(client): Extension<Arc<Client>>,
    Extension(_place): Extension<Arc<OwnedSemaphorePermit>>,
    Path(name): Path<String>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let Some(operation) = find_operation(&name).filter(|operation| operation.tool.is_some()) else {
        return Err(unknown().await);
    };
    let response = invoke(
        operation,
        Arc::clone(&client.app),
        client.caller.clone(),
        arguments_in(body)?,
    )
    .await?;
    Ok(Json(envelope(Ok(&response))))
}

fn arguments_in(body: Bytes) -> tomc_ops::Result<Value> {
    if body.trim_ascii().is_empty() {
        return Ok(json!({}));
    }
    serde_json::from_slice(&body).or_else(|_| {
        serde_json::from_str(&mend_surrogates(&read_input(&*body)?)).map_err(|error| {
            let place = format!("line {}, column {}", error.line(), error.column());
            Error::invalid(
                format!("The body is not JSON, from {place}."),
                "Send one object with the operation's arguments.",
            )
        })
    })
}
