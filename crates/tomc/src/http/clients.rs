//! Each key is a client, with MCP sessions that no other key can reach.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::Request;
use axum::http::Method;
use axum::http::request::Parts;
use axum::response::Response;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tomc_ops::{App, Caller, Code, Connection, Error, OPERATIONS};

use super::api::Refusal;
use super::batch;
use crate::mcp::{MAX_MESSAGE_BYTES, Peer, Server, too_large};

pub(super) const SESSION_HEADER: &str = "mcp-session-id";
/// Each open session takes memory, so one key may have only this many.
const MAX_SESSIONS: usize = 1000;
/// Many clients never end their sessions, so one that is idle for this long is dropped.
const SESSION_IDLE_TIMEOUT: Duration = Duration::from_hours(2);

/// The clients that have called so far, by the names of their keys.
pub(super) struct Clients {
    pub(super) app: Arc<App>,
    known: Mutex<HashMap<String, Arc<Client>>>,
}

/// The holder of one key.
pub(super) struct Client {
    pub(super) app: Arc<App>,
    pub(super) caller: Caller,
    sessions: Arc<LocalSessionManager>,
    service: StreamableHttpService<Server, LocalSessionManager>,
}

impl Clients {
    pub(super) fn new(app: Arc<App>) -> Self {
        Self {
            app,
            known: Mutex::default(),
        }
    }

    pub(super) fn with_key(&self, name: String) -> Arc<Client> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let client = known
            .entry(name)
            .or_insert_with_key(|name| Arc::new(Client::new(&self.app, name)));
        Arc::clone(client)
    }
}

impl Client {
    fn new(app: &Arc<App>, key_name: &str) -> Self {
        let caller = Caller {
            client: "http".to_owned(),
            is_assistant: true,
            key_name: Some(key_name.to_owned()),
            connection: Some(Arc::new(Connection::new(None, jiff::Timestamp::now()))),
            ..Caller::default()
        };
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(SESSION_IDLE_TIMEOUT);
        sessions.session_config.completed_cache_ttl = Duration::ZERO;
        let sessions = Arc::new(sessions);
        // The guard has checked the host.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES);
        let server_app = Arc::clone(app);
        let key_holder = caller.clone();
        let new_server = move || {
            let peer = Peer::Remote(key_holder.clone());
            Ok(Server::new(Arc::clone(&server_app), OPERATIONS, peer))
        };
        Self {
            app: Arc::clone(app),
            caller,
            service: StreamableHttpService::new(new_server, Arc::clone(&sessions), config),
            sessions,
        }
    }

    async fn has_too_many_sessions(&self) -> bool {
        self.sessions.sessions.read().await.len() >= MAX_SESSIONS
    }

    /// Passes one MCP message to rmcp.
    pub(super) async fn handle(&self, request: Request) -> Response {
        self.service.handle(request).await.map(Body::new)
    }
}

/// Answers a request to `/mcp`.
pub(super) async fn mcp(
    Extension(client): Extension<Arc<Client>>,
    head: Parts,
    body: Body,
) -> Result<Response, Refusal> {
    let may_open_session = !head.headers.contains_key(SESSION_HEADER);
    if may_open_session && client.has_too_many_sessions().await {
        return Err(Error::new(
            Code::Busy,
            "This key has too many open sessions.",
            "End some with DELETE.",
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
    let request = Request::from_parts(head, Body::from(body));
    Ok(client.handle(request).await)
}
