//! Lets a request in only with a known host, its own origin and a key, and within the limits of
//! size, time and number.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tomc_messages::message;
use tomc_ops::setup::keys::KeyChecker;
use tomc_ops::{App, Code, Error, Result};

use super::api::Refusal;
use super::clients::Clients;
use crate::mcp::{MAX_MESSAGE_BYTES, too_large};

/// A request with a body needs a slot, so that only this many bodies are in memory at once.
const SLOTS: usize = 16;
/// A request may take this long for each of three things: its headers, a free slot and its body.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Guard {
    clients: Clients,
    gate: KeyChecker,
    host_names: Vec<String>,
    listening_on: IpAddr,
    slots: Arc<Semaphore>,
}

impl Guard {
    pub(super) fn new(
        app: Arc<App>,
        gate: KeyChecker,
        mut host_names: Vec<String>,
        listening_on: IpAddr,
    ) -> Self {
        host_names.push("localhost".to_owned());
        Self {
            clients: Clients::new(app),
            gate,
            host_names,
            listening_on,
            slots: Arc::new(Semaphore::new(SLOTS)),
        }
    }

    /// The request's `Host`, if the server is known by it.
    fn check_host<'a>(&self, request: &'a Request) -> Result<&'a str> {
        match header_text(request, header::HOST) {
            Some(host) if self.is_known_as(host) => Ok(host),
            _ => Err(Error::new(
                Code::Forbidden,
                message!(doors.unknown_host),
                message!(doors.fix_unknown_host),
            )),
        }
    }

    /// A web page can point a name of its own at this computer, so a name must be listed. It cannot
    /// pass for an address, so an address need not be.
    fn is_known_as(&self, host_and_port: &str) -> bool {
        let Ok(authority) = host_and_port.parse::<Authority>() else {
            return false;
        };
        let host = authority.host();
        if let Ok(address) = host.trim_matches(['[', ']']).parse::<IpAddr>() {
            return address.is_loopback() || !self.listening_on.is_loopback();
        }
        self.host_names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(host))
    }

    /// The name of the key that the request came with.
    fn check_key(&self, request: &Request) -> Result<String> {
        let key_name = bearer_key(request).and_then(|key| self.gate.admit(&self.clients.app, key));
        key_name.ok_or_else(|| {
            Error::new(
                Code::Unauthorized,
                message!(doors.bad_key),
                message!(doors.fix_bad_key),
            )
        })
    }

    async fn wait_for_slot(&self) -> Result<OwnedSemaphorePermit> {
        match timeout(STEP_TIMEOUT, Arc::clone(&self.slots).acquire_owned()).await {
            Ok(Ok(slot)) => Ok(slot),
            _ => Err(Error::new(
                Code::Busy,
                message!(doors.too_many_requests),
                message!(doors.fix_too_many_requests),
            )),
        }
    }
}

/// Passes the request on with its client attached and its body read, or refuses it.
pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> std::result::Result<Response, Refusal> {
    let host = guard.check_host(&request)?;
    check_origin(&request, host)?;
    let key_name = guard.check_key(&request)?;

    let (mut head, mut body) = request.into_parts();
    head.extensions.insert(guard.clients.with_key(key_name));
    if head.method == Method::POST {
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(too_large().into());
        }
        let slot = guard.wait_for_slot().await?;
        // rmcp keeps the extensions until the call has ended, which is after its response has
        // begun.
        head.extensions.insert(Arc::new(slot));
        body = read_whole(body).await?;
    }
    Ok(next.run(Request::from_parts(head, body)).await)
}

/// A header that is not text reads as empty, so that it fails a check and does not skip it.
fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    let value = request.headers().get(name)?;
    Some(value.to_str().unwrap_or_default())
}

/// Only a browser sends an origin, and then it must be this server's own.
fn check_origin(request: &Request, host: &str) -> Result<()> {
    let Some(origin) = header_text(request, header::ORIGIN) else {
        return Ok(());
    };
    match origin.split_once("://") {
        Some((_scheme, origin_host)) if origin_host.eq_ignore_ascii_case(host) => Ok(()),
        _ => Err(Error::new(
            Code::Forbidden,
            message!(doors.other_origin),
            message!(doors.fix_other_origin),
        )),
    }
}

fn bearer_key(request: &Request) -> Option<&str> {
    let (scheme, key) = header_text(request, header::AUTHORIZATION)?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(key.trim())
}

async fn read_whole(body: Body) -> Result<Body> {
    match timeout(STEP_TIMEOUT, to_bytes(body, MAX_MESSAGE_BYTES)).await {
        Ok(Ok(bytes)) => Ok(Body::from(bytes)),
        Ok(Err(_)) => Err(too_large()),
        Err(_) => Err(Error::new(
            Code::TimedOut,
            message!(doors.body_timed_out),
            message!(doors.fix_body_timed_out),
        )),
    }
}
