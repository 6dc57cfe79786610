//! The MCP server on stdio. Nothing but protocol may be written to stdout.

mod answers;
mod callers;
mod calls;
pub(crate) mod messages;
mod parent;
pub(crate) mod probe;
mod prompts;
mod python;
mod roots;
mod server;
mod stdio;
mod tools;

use std::io::IsTerminal;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rmcp::ServiceExt;
use tomc_messages::message;
use tomc_ops::{App, CORE_TOOLS, Code, Error, MAX_INPUT_BYTES, OPERATIONS, Result};

pub(crate) use calls::invoke;
pub(crate) use server::{Peer, Server};

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// A message may hold the largest history, with room for the task and the rest of the request.
pub(crate) const MAX_MESSAGE_BYTES: usize = MAX_INPUT_BYTES + 256 * KIB;

/// A client soon kills a server that stays, so ending the session waits only this long.
const DISCONNECT_TIMEOUT: Duration = Duration::from_millis(300);

/// Which tools are served.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ToolSet {
    Core,
    All,
}

/// The refusal of a message that passes [`MAX_MESSAGE_BYTES`].
pub(crate) fn too_large() -> Error {
    let limit = MAX_INPUT_BYTES / MIB;
    let message = message!(doors.request_too_large, limit);
    Error::new(
        Code::TooLarge,
        message,
        message!(doors.fix_request_too_large),
    )
}

/// Serves until the input closes or the parent process dies.
pub(crate) fn serve(app: App, tool_set: ToolSet) -> Result<()> {
    if std::io::stdin().is_terminal() {
        eprintln!(
            "{}",
            message!(doors.mcp_on_terminal).text(crate::language::locale())
        );
        return Ok(());
    }
    let served = match tool_set {
        ToolSet::Core => &OPERATIONS[..CORE_TOOLS],
        ToolSet::All => OPERATIONS,
    };
    let server = Arc::new(Server::new(Arc::new(app), served, Peer::Local));

    // Three threads can each find a reason to stop, and the first to find one ends the process.
    let (stop, stopped) = mpsc::channel();
    parent::watch(stop.clone());
    let transport = stdio::Stdio::start(stop.clone());
    answer_in_background(Arc::clone(&server), transport, stop)?;
    _ = stopped.recv();

    disconnect_in_time(server);
    Ok(())
}

fn answer_in_background(
    server: Arc<Server>,
    transport: stdio::Stdio,
    stop: mpsc::Sender<()>,
) -> Result<()> {
    // With one worker, calls run in the order of their arrival, so a recall finds the note before
    // it.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(1)
        .build()
        .map_err(Error::internal)?;
    std::thread::spawn(move || {
        runtime.block_on(async {
            if let Ok(service) = server.serve(transport).await {
                _ = service.waiting().await;
            }
            _ = stop.send(());
        });
    });
    Ok(())
}

/// Ends the client's session, unless the database stays locked for too long.
fn disconnect_in_time(server: Arc<Server>) {
    let (done, is_done) = mpsc::channel();
    std::thread::spawn(move || {
        server.disconnect();
        _ = done.send(());
    });
    _ = is_done.recv_timeout(DISCONNECT_TIMEOUT);
}
