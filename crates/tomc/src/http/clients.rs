//! Each key or grant is a client, with MCP sessions that no other can reach.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tomc_ops::setup::access::PublicUrl;
use tomc_ops::setup::keys::Holder;
use tomc_ops::{App, Caller, Connection, Declaration, OPERATIONS, Right};

use super::refusal::{Refusal, challenge};
use crate::mcp::{MAX_MESSAGE_BYTES, Peer, Server};

pub(super) const SESSION_HEADER: &str = "mcp-session-id";
/// Each open session takes memory, so one key may have only this many.
const MAX_SESSIONS: usize = 1000;
/// Many clients never end their sessions, so one that is idle for this long is dropped.
const SESSION_IDLE_TIMEOUT: Duration = Duration::from_hours(2);

/// The clients that have called so far.
pub(super) struct Clients {
    pub(super) app: Arc<App>,
    known: Mutex<HashMap<Holder, Arc<Client>>>,
}

/// The holder of one key or grant.
pub(super) struct Client {
    pub(super) app: Arc<App>,
    pub(super) caller: Caller,
    /// The holder of a grant has this, and can sign in there for more.
    sign_in_url: Option<PublicUrl>,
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

    pub(super) fn of(&self, holder: Holder, public_url: Option<&PublicUrl>) -> Arc<Client> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let client = known
            .entry(holder)
            .or_insert_with_key(|holder| Arc::new(Client::new(&self.app, holder, public_url)));
        Arc::clone(client)
    }
}

impl Client {
    fn new(app: &Arc<App>, holder: &Holder, public_url: Option<&PublicUrl>) -> Self {
        let caller = Caller {
            client: "http".to_owned(),
            is_assistant: true,
            key_name: Some(holder.name.clone()),
            rights: Some(holder.rights.clone()),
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
            sign_in_url: public_url.filter(|_| holder.has_grant).cloned(),
            service: StreamableHttpService::new(new_server, Arc::clone(&sessions), config),
            sessions,
        }
    }

    /// The gate would refuse this call too, but OAuth wants the refusal in the status and the headers.
    pub(super) fn check_scope(&self, operation: &Declaration) -> Result<(), Refusal> {
        let Some(url) = self
            .sign_in_url
            .as_ref()
            .filter(|_| !self.caller.has_right(operation.right))
        else {
            return Ok(());
        };
        let wanted = Right::ALL
            .into_iter()
            .filter(|&right| right == operation.right || self.caller.has_right(right));
        let challenge = challenge(url, Some("insufficient_scope"), wanted);
        Err(Refusal::with_challenge(
            operation.right.refusal(),
            challenge,
        ))
    }

    pub(super) async fn has_too_many_sessions(&self) -> bool {
        self.sessions.sessions.read().await.len() >= MAX_SESSIONS
    }

    /// Passes one MCP message to rmcp.
    pub(super) async fn handle(&self, request: Request) -> Response {
        self.service.handle(request).await.map(Body::new)
    }
}
