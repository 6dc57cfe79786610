//! Lets a request in only with a known host, its own origin and a key, and within the limits of size, time and number.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tomc_ops::setup::keys::Gate;
use tomc_ops::{App, Code, Error, Result};

use super::api::Refusal;
use super::clients::Clients;
use crate::mcp::{MAX_MESSAGE_BYTES, too_large};

/// So many bodies are in memory at once.
const PLACES: usize = 16;
/// For the headers, for a place, and for the body.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Guard {
    clients: Clients,
    gate: Gate,
    host_names: Vec<String>,
    is_local: bool,
    places: Arc<Semaphore>,
}

impl Guard {
    pub(super) fn new(
        app: Arc<App>,
        gate: Gate,
        mut host_names: Vec<String>,
        is_local: bool,
    ) -> Self {
        host_names.push("localhost".to_owned());
        Self {
            clients: Clients::new(app),
            gate,
            host_names,
            is_local,
            places: Arc::new(Semaphore::new(PLACES)),
        }
    }

    /// A web page can point a name of its own at this computer, but cannot pass for an address.
    fn knows(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            match authority.host().trim_matches(['[', ']']).parse::<IpAddr>() {
                Ok(address) => address.is_loopback() || !self.is_local,
                Err(_) => self
                    .host_names
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(authority.host())),
            }
        })
    }

    fn key_name(&self, request: &Request) -> Result<String> {
        let text = |name: HeaderName| {
            request
                .headers()
                .get(name)
                .map(|value| value.to_str().unwrap_or_default())
        };
        let host = text(header::HOST)
            .filter(|host| self.knows(host))
            .ok_or_else(|| {
                Error::new(
                    Code::Forbidden,
                    "The server is not known by that host name.",
                    "Start it with --allow-host and the name.",
                )
            })?;
        if text(header::ORIGIN).is_some_and(|origin| {
            origin
                .split_once("://")
                .is_none_or(|(_, from)| !from.eq_ignore_ascii_case(host))
        }) {
            return Err(Error::new(
                Code::Forbidden,
                "Requests from another origin are refused.",
                "Call it from a program, not a web page.",
            ));
        }
        let sent = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let sent = sent.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        sent.and_then(|(_, key)| self.gate.admit(&self.clients.app, key.trim()))
            .ok_or_else(|| {
                Error::new(
                    Code::Unauthorized,
                    "The key is missing, wrong or revoked.",
                    "Send the header Authorization: Bearer KEY.",
                )
            })
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> std::result::Result<Response, Refusal> {
    let client = guard.clients.with_key(guard.key_name(&request)?);
    let (mut parts, mut body) = request.into_parts();
    parts.extensions.insert(client);
    if parts.method == Method::POST {
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(too_large().into());
        }
        let place = timeout(PATIENCE, Arc::clone(&guard.places).acquire_owned())
            .await
            .ok()
            .and_then(|place| place.ok());
        let place = place.ok_or_else(|| {
            Error::new(
                Code::Busy,
                "The server has too many requests.",
                "Try again in a moment.",
            )
        })?;
        // rmcp keeps the extensions until the call has ended, which is after its response has begun.
        parts.extensions.insert(Arc::new(place));
        let slow = |_| {
            Error::new(
                Code::TimedOut,
                "The body did not arrive in 30 seconds.",
                "Send less, or over a faster link.",
            )
        };
        body = Body::from(
            timeout(PATIENCE, to_bytes(body, MAX_MESSAGE_BYTES))
                .await
                .map_err(slow)?
                .map_err(|_| too_large())?,
        );
    }
    Ok(next.run(Request::from_parts(parts, body)).await)
}
