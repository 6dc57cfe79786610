//! An error as an HTTP response.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use tomc_ops::setup::access::PublicUrl;
use tomc_ops::{Code, Error, Right};

use crate::envelope;

pub(super) struct Refusal {
    error: Box<Error>,
    /// This tells the client how to get the access that it lacks.
    challenge: Option<String>,
}

impl Refusal {
    pub(super) fn with_challenge(error: Error, challenge: String) -> Self {
        Self {
            challenge: Some(challenge),
            ..error.into()
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self {
            error: error.into(),
            challenge: None,
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = self
            .challenge
            .map(|challenge| [(header::WWW_AUTHENTICATE, challenge)]);
        (
            status_for(self.error.code),
            challenge,
            Json(envelope(Err(&self.error))),
        )
            .into_response()
    }
}

/// The value of `WWW-Authenticate` that sends a client to sign in for these scopes.
pub(super) fn challenge(
    url: &PublicUrl,
    error: Option<&str>,
    scopes: impl IntoIterator<Item = Right>,
) -> String {
    let error = error
        .map(|error| format!(r#"error="{error}", "#))
        .unwrap_or_default();
    let scopes: Vec<&str> = scopes.into_iter().map(Right::name).collect();
    format!(
        r#"Bearer {error}resource_metadata="{}", scope="{}""#,
        url.resource_metadata(),
        scopes.join(" ")
    )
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
