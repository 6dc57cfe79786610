//! The tools over HTTP: `POST /api/NAME`, and MCP at `/mcp`. Every request passes `guard` first.

mod api;
mod batch;
mod clients;
mod guard;
mod openapi;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::Listener;
use axum::{Json, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tomc_ops::setup::keys::Gate;
use tomc_ops::{App, Code, Error, Result};

use guard::Guard;

/// So many calls run at once, and the others wait their turn.
const WORKERS: usize = 4;
const MAX_CONNECTIONS: usize = 200;

/// Serves until the process is ended.
pub(crate) fn serve(app: App, address: SocketAddr, host_names: Vec<String>) -> Result<()> {
    let (gate, key_places) = Gate::open(&app, std::env::var("TOMC_API_KEY").ok())?;
    let guard = Guard::new(Arc::new(app), gate, host_names, address.ip().is_loopback());
    let routes = Router::new()
        .route("/api/{name}", post(api::call).fallback(api::unknown))
        .route("/openapi.json", get(async || Json(openapi::document())))
        // The server sends nothing unasked, so it needs no stream that would outlast a key.
        .route("/mcp", post(clients::mcp).delete(clients::mcp))
        .fallback(api::unknown)
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(
            Arc::new(guard),
            guard::check,
        ));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(WORKERS)
        .build();
    runtime.map_err(Error::internal)?.block_on(async {
        let listener = TcpListener::bind(address).await.map_err(|error| {
            Error::new(
                Code::CannotStart,
                format!("{address} cannot be listened on: {error}."),
                "Choose another with --port or --host.",
            )
        })?;
        eprintln!(
            "Listening on http://{}",
            listener.local_addr().map_err(Error::internal)?
        );
        eprintln!("It takes the bearer keys in: {key_places}");
        if !address.ip().is_loopback() {
            eprintln!(
                "Keys and notes cross the network unencrypted. Use a VPN, or a proxy with TLS."
            );
        }
        accept(listener, routes).await
    })
}

/// `axum::serve` would let a connection that sends nothing stay for ever, and any number of them.
async fn accept(mut listener: TcpListener, routes: Router) -> Result<()> {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let place = Arc::clone(&places)
            .acquire_owned()
            .await
            .map_err(Error::internal)?;
        let (stream, _) = Listener::accept(&mut listener).await;
        _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(guard::PATIENCE)
            .serve_connection(
                TokioIo::new(stream),
                TowerToHyperService::new(routes.clone()),
            );
        tokio::spawn(async move { (connection.await, place).0 });
    }
}
