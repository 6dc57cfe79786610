//! The addresses at which a client learns how to sign in, registers, and gets its tokens.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tomc_ops::setup::access::{Authority, Denial, Parameters, PublicUrl};
use tomc_ops::{App, Right};

use super::consent_page;

struct Site {
    app: Arc<App>,
    url: PublicUrl,
}

impl Site {
    fn authority(&self) -> Authority<'_> {
        Authority {
            app: &self.app,
            url: &self.url,
        }
    }
}

pub(super) fn routes(app: Arc<App>, url: PublicUrl) -> Router {
    let document = |json: Value| get(async || Json(json));
    Router::new()
        .route(
            "/.well-known/oauth-protected-resource",
            document(resource_metadata(&url, &url.origin)),
        )
        .route(
            "/.well-known/oauth-protected-resource/mcp",
            document(resource_metadata(&url, &url.mcp())),
        )
        .route(
            "/.well-known/oauth-authorization-server",
            document(issuer_metadata(&url)),
        )
        .route("/register", post(register))
        .route("/authorize", get(ask).post(take_answer))
        .route("/token", post(issue_tokens))
        .with_state(Arc::new(Site { app, url }))
}

/// Clients ask for every scope that is listed here, so it has only the usual ones.
fn resource_metadata(url: &PublicUrl, resource: &str) -> Value {
    json!({
        "resource": resource,
        "resource_name": "TOMC Memory",
        "authorization_servers": [url.origin],
        "scopes_supported": Right::USUAL,
        "bearer_methods_supported": ["header"],
    })
}

fn issuer_metadata(PublicUrl { origin, .. }: &PublicUrl) -> Value {
    let scopes = [&Right::ALL.map(Right::name)[..], &["offline_access"]].concat();
    json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/authorize"),
        "token_endpoint": format!("{origin}/token"),
        "registration_endpoint": format!("{origin}/register"),
        "scopes_supported": scopes,
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    })
}

fn parameters_in(form: &[u8]) -> Parameters {
    url::form_urlencoded::parse(form).into_owned().collect()
}

async fn register(State(site): State<Arc<Site>>, body: Bytes) -> Response {
    let metadata = serde_json::from_slice(&body).unwrap_or_default();
    answer(StatusCode::CREATED, site.authority().register(&metadata))
}

async fn ask(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
) -> Response {
    let asked = parameters_in(query.unwrap_or_default().as_bytes());
    consent_page::answer(site.authority(), &headers, &asked, None)
}

/// The page posts to its own address, so the client's request is still in the query.
async fn take_answer(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    RawQuery(query): RawQuery,
    form: Bytes,
) -> Response {
    let asked = parameters_in(query.unwrap_or_default().as_bytes());
    consent_page::answer(
        site.authority(),
        &headers,
        &asked,
        Some(&parameters_in(&form)),
    )
}

async fn issue_tokens(State(site): State<Arc<Site>>, form: Bytes) -> Response {
    answer(
        StatusCode::OK,
        site.authority().issue_tokens(&parameters_in(&form)),
    )
}

fn answer(success: StatusCode, outcome: Result<Value, Denial>) -> Response {
    let (status, body) = match outcome {
        Ok(body) => (success, body),
        Err(Denial::Refused(error, reason)) => {
            // This status makes Claude register again.
            let status = if error == "invalid_client" {
                StatusCode::UNAUTHORIZED
            } else {
                StatusCode::BAD_REQUEST
            };
            (
                status,
                json!({"error": error, "error_description": reason.to_string()}),
            )
        }
        Err(Denial::Unavailable(error)) => {
            // The cause names a path, which is not for strangers.
            eprintln!("{error}");
            (
                StatusCode::SERVICE_UNAVAILABLE,
                json!({"error": "temporarily_unavailable"}),
            )
        }
    };
    (status, [(header::CACHE_CONTROL, "no-store")], Json(body)).into_response()
}
