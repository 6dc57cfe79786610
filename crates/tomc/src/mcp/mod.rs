//! The MCP server on stdio. Nothing but protocol may be written to stdout.

mod answers;
mod calls;
pub(crate) mod messages;
mod parent;
pub(crate) mod probe;
mod python;
mod roots;
mod server;
mod stdio;
mod tools;

use std::io::IsTerminal;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rmcp::ServiceExt;
use tomc_ops::{App, CORE_TOOLS, Code, Error, MAX_INPUT_BYTES, OPERATIONS, Result};

pub(crate) use calls::invoke;
pub(crate) use server::Server;

/// The largest history, with room for the task and the rest of the request.
pub(crate) const MAX_MESSAGE_BYTES: usize = MAX_INPUT_BYTES + (256 << 10);

/// How long leaving may wait for the database.
const FAREWELL: Duration = Duration::from_millis(300);

pub(crate) fn too_large() -> Error {
    let message = format!(
        "The request is larger than the limit of {} MiB.",
        MAX_INPUT_BYTES >> 20
    );
    Error::new(Code::TooLarge, message, "Use a smaller part of it.")
}

/// Serves until the input closes or the parent process dies.
pub(crate) fn serve(app: App, only_core: bool) -> Result<()> {
    if std::io::stdin().is_terminal() {
        eprintln!(
            "This is an MCP server, for an assistant to start. To see TOMC at work, run `tomc try`."
        );
        return Ok(());
    }
    let (stop, stopped) = mpsc::channel();
    parent::watch(stop.clone());
    let transport = stdio::Stdio::start(stop.clone());
    let server = Arc::new(Server::new(
        Arc::new(app),
        if only_core {
            &OPERATIONS[..CORE_TOOLS]
        } else {
            OPERATIONS
        },
        None,
    ));

    // With one worker, calls run in the order of their arrival, so a note is there for the recall after it.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(1)
        .build()
        .map_err(Error::internal)?;
    let (serving, service_ended) = (Arc::clone(&server), stop);
    std::thread::spawn(move || {
        runtime.block_on(async {
            if let Ok(service) = serving.serve(transport).await {
                _ = service.waiting().await;
            }
            service_ended.send(())
        })
    });

    _ = stopped.recv();
    let (left, has_left) = mpsc::channel();
    std::thread::spawn(move || {
        server.leave();
        left.send(())
    });
    _ = has_left.recv_timeout(FAREWELL);
    Ok(())
}
