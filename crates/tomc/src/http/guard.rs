//! Lets a request in only with a known host, its own origin and a key or a token, and within the limits of
//! size, time and number.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::{HeaderName, Method, header, uri};
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tomc_messages::message;
use tomc_ops::setup::access::{Authority, PublicUrl};
use tomc_ops::setup::keys::{Holder, KeyChecker};
use tomc_ops::{App, Code, Error, Result, Right};

use super::clients::Clients;
use super::refusal::{Refusal, challenge};
use crate::mcp::{MAX_MESSAGE_BYTES, too_large};

/// A request with a body needs a slot, so that only this many bodies are in memory at once.
const SLOTS: usize = 16;
const MAX_SIGN_IN_BYTES: usize = 16 << 10;
/// A request may take this long for each of three things: its headers, a free slot and its body.
pub(super) const STEP_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Guard {
    clients: Clients,
    gate: KeyChecker,
    host_names: Vec<String>,
    listening_on: IpAddr,
    slots: Arc<Semaphore>,
    pub(super) public_url: Option<PublicUrl>,
}

impl Guard {
    pub(super) fn new(
        app: Arc<App>,
        gate: KeyChecker,
        mut host_names: Vec<String>,
        listening_on: IpAddr,
        public_url: Option<PublicUrl>,
    ) -> Self {
        host_names.extend(public_url.iter().map(|url| url.host.clone()));
        host_names.push("localhost".to_owned());
        Self {
            clients: Clients::new(app),
            gate,
            host_names,
            listening_on,
            slots: Arc::new(Semaphore::new(SLOTS)),
            public_url,
        }
    }

    pub(super) fn app(&self) -> &Arc<App> {
        &self.clients.app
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
        let Ok(authority) = host_and_port.parse::<uri::Authority>() else {
            return false;
        };
        let host = authority.host();
        let is_listed = self
            .host_names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(host));
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => is_listed || address.is_loopback() || !self.listening_on.is_loopback(),
            Err(_) => is_listed,
        }
    }

    /// Only a browser sends an origin, and then it must be this server's own. A proxy may have
    /// changed the host.
    fn check_host_and_origin(&self, request: &Request) -> Result<()> {
        let host = self.check_host(request)?;
        let Some(origin) = header_text(request, header::ORIGIN) else {
            return Ok(());
        };
        let is_of_host = origin
            .split_once("://")
            .is_some_and(|(_scheme, own)| own.eq_ignore_ascii_case(host));
        if is_of_host
            || self
                .public_url
                .as_ref()
                .is_some_and(|url| url.origin == origin)
        {
            return Ok(());
        }
        Err(Error::new(
            Code::Forbidden,
            message!(doors.other_origin),
            message!(doors.fix_other_origin),
        ))
    }

    /// Whose key or token the request came with.
    fn check_key(&self, request: &Request) -> std::result::Result<Holder, Refusal> {
        let sent = bearer_key(request).unwrap_or_default();
        let app = self.app();
        let holder = match (self.gate.admit(app, sent), &self.public_url) {
            (None, Some(url)) => Authority { app, url }.admit(sent).map_err(without_cause)?,
            (holder, _) => holder,
        };
        holder.ok_or_else(|| {
            let error = Error::new(
                Code::Unauthorized,
                message!(doors.bad_key),
                message!(doors.fix_bad_key),
            );
            let challenge = match &self.public_url {
                Some(url) => challenge(
                    url,
                    (!sent.is_empty()).then_some("invalid_token"),
                    Right::USUAL,
                ),
                None => "Bearer".to_owned(),
            };
            Refusal::with_challenge(error, challenge)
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
    guard.check_host_and_origin(&request)?;
    let holder = guard.check_key(&request)?;

    let (mut head, mut body) = request.into_parts();
    head.extensions
        .insert(guard.clients.of(holder, guard.public_url.as_ref()));
    if head.method == Method::POST {
        if body.size_hint().lower() > MAX_MESSAGE_BYTES as u64 {
            return Err(too_large().into());
        }
        let slot = guard.wait_for_slot().await?;
        // rmcp keeps the extensions until the call has ended, which is after its response has
        // begun.
        head.extensions.insert(Arc::new(slot));
        body = read_whole(body, MAX_MESSAGE_BYTES).await?;
    }
    Ok(next.run(Request::from_parts(head, body)).await)
}

/// As [`check`], for the requests by which a client signs in. They are small, and take no slot, so
/// that strangers cannot keep the holders of keys waiting for one.
pub(super) async fn check_without_key(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> std::result::Result<Response, Refusal> {
    guard.check_host_and_origin(&request)?;
    let (head, body) = request.into_parts();
    let body = read_whole(body, MAX_SIGN_IN_BYTES).await?;
    Ok(next.run(Request::from_parts(head, body)).await)
}

/// A header that is not text reads as empty, so that it fails a check and does not skip it.
fn header_text(request: &Request, name: HeaderName) -> Option<&str> {
    let value = request.headers().get(name)?;
    Some(value.to_str().unwrap_or_default())
}

/// The cause names a path, which is not for strangers.
fn without_cause(error: Error) -> Error {
    eprintln!("{error}");
    Error::new(
        Code::Busy,
        message!(consent_page.unavailable),
        message!(doors.fix_too_many_requests),
    )
}

fn bearer_key(request: &Request) -> Option<&str> {
    let (scheme, key) = header_text(request, header::AUTHORIZATION)?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(key.trim())
}

async fn read_whole(body: Body, max_bytes: usize) -> Result<Body> {
    match timeout(STEP_TIMEOUT, to_bytes(body, max_bytes)).await {
        Ok(Ok(bytes)) => Ok(Body::from(bytes)),
        Ok(Err(_)) => Err(too_large()),
        Err(_) => Err(Error::new(
            Code::TimedOut,
            message!(doors.body_timed_out),
            message!(doors.fix_body_timed_out),
        )),
    }
}
