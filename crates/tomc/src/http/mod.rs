//! The tools over HTTP: `POST /api/NAME`, and MCP at `/mcp`. Every request passes `guard` first.
//! With a public address, `oauth` and `consent_page` also let web assistants sign in.

mod api;
mod batch;
mod clients;
mod consent_page;
mod guard;
mod mcp;
mod oauth;
mod openapi;
mod refusal;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::Listener;
use axum::{Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tomc_messages::message;
use tomc_ops::setup::access::PublicUrl;
use tomc_ops::setup::keys::KeyChecker;
use tomc_ops::{App, Code, Error, Result};

use guard::Guard;

/// Only this many calls run at once, and the others wait their turn.
const WORKERS: usize = 4;
/// Each connection takes a file descriptor, of which some systems give a process only 256.
const MAX_CONNECTIONS: usize = 200;

/// Serves until the process is ended.
pub(crate) fn serve(
    app: App,
    address: SocketAddr,
    host_names: Vec<String>,
    public_url: Option<PublicUrl>,
) -> Result<()> {
    let (gate, key_places) = KeyChecker::open(&app, std::env::var("TOMC_API_KEY").ok())?;
    let guard = Guard::new(Arc::new(app), gate, host_names, address.ip(), public_url);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(WORKERS)
        .build()
        .map_err(Error::internal)?;
    runtime.block_on(async {
        let listener = listen(address).await?;
        // The user may have asked for any free port.
        let real_address = listener.local_addr().map_err(Error::internal)?;
        eprintln!("Listening on http://{real_address}");
        let locale = crate::language::locale();
        eprintln!(
            "{}",
            message!(doors.key_places, places = key_places).text(locale)
        );
        if let Some(url) = &guard.public_url {
            eprintln!(
                "{}",
                message!(doors.public_at, url = url.mcp()).text(locale)
            );
        }
        if !address.ip().is_loopback() {
            eprintln!("{}", message!(doors.unencrypted).text(locale));
        }
        accept(listener, routes(guard)).await
    })
}

fn routes(guard: Guard) -> Router {
    let guard = Arc::new(guard);
    let open_routes = match &guard.public_url {
        Some(url) => oauth::routes(Arc::clone(guard.app()), url.clone()).layer(
            middleware::from_fn_with_state(Arc::clone(&guard), guard::check_without_key),
        ),
        None => Router::new(),
    };
    let check_first = middleware::from_fn_with_state(guard, guard::check);
    let guarded_routes = Router::new()
        .route("/api/{name}", post(api::call).fallback(api::unknown))
        .route("/openapi.json", get(openapi::answer))
        // The server sends nothing unasked, so it needs no stream that would outlast a key.
        .route("/mcp", post(mcp::answer).delete(mcp::answer))
        .fallback(api::unknown)
        // The guard has its own limit, and names it when it refuses.
        .layer(DefaultBodyLimit::disable())
        .layer(check_first);
    open_routes.merge(guarded_routes)
}

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        Error::new(
            Code::CannotStart,
            message!(doors.cannot_listen, address = address.to_string(), error),
            message!(doors.fix_cannot_listen),
        )
    })
}

/// `axum::serve` would let a connection that sends nothing stay for ever, and any number of them.
async fn accept(mut listener: TcpListener, routes: Router) -> Result<()> {
    let permits = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let permit = Arc::clone(&permits)
            .acquire_owned()
            .await
            .map_err(Error::internal)?;
        let (stream, _) = Listener::accept(&mut listener).await;
        _ = stream.set_nodelay(true);
        let service = TowerToHyperService::new(routes.clone());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(guard::STEP_TIMEOUT)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            _ = connection.await;
            drop(permit);
        });
    }
}
