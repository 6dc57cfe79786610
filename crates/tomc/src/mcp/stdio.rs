//! JSON-RPC lines on stdin and stdout.
//!
//! rmcp's own transport leaves a request unanswered when it holds half an emoji, does not name the
//! limit when one is too long, and copies a history several times. This one does none of that.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult,
};
use rmcp::service::RoleServer;
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tomc_ops::mend_surrogates;

use super::tools::failure;
use super::{MAX_MESSAGE_BYTES, too_large};

/// How long calls may go on once the input has closed.
const GRACE: Duration = Duration::from_millis(1400);

pub(super) struct Stdio {
    incoming: UnboundedReceiver<ClientJsonRpcMessage>,
    unanswered: Arc<AtomicIsize>,
}

impl Stdio {
    /// Starts reading. `stop` is told once the input has closed and what it asked has been answered.
    pub(super) fn start(stop: mpsc::Sender<()>) -> Self {
        let (messages, incoming) = unbounded_channel();
        let unanswered = Arc::new(AtomicIsize::new(0));
        let waiting = Arc::clone(&unanswered);
        std::thread::spawn(move || {
            _ = read_messages(BufReader::with_capacity(1 << 16, io::stdin()), &messages, &waiting);
            let closed = Instant::now();
            while waiting.load(Ordering::SeqCst) > 0 && closed.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(2));
            }
            stop.send(())
        });
        Self { incoming, unanswered }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = write_message(&message);
        if matches!(message, JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) {
            self.unanswered.fetch_sub(1, Ordering::SeqCst);
        }
        std::future::ready(written)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_message(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}

fn read_messages(
    mut input: impl BufRead,
    messages: &UnboundedSender<ClientJsonRpcMessage>,
    unanswered: &AtomicIsize,
) -> io::Result<()> {
    while !input.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        if !read_line(&mut input, &mut line)? {
            refuse_oversized(&line, &mut input)?;
        } else if !line.trim_ascii().is_empty() {
            match parse(line) {
                Ok(message) => {
                    unanswered.fetch_add(isize::from(matches!(message, JsonRpcMessage::Request(_))), Ordering::SeqCst);
                    _ = messages.send(message);
                }
                Err(refusal) => refusal.map_or(Ok(()), |refusal| write_message(&refusal))?,
            }
        }
    }
    Ok(())
}

/// Reads a line, or returns false as soon as its text, with the escapes undone, is past the limit.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let (mut measured, mut unescaped) = (0, 0);
    while unescaped <= MAX_MESSAGE_BYTES {
        let allowance = MAX_MESSAGE_BYTES + 8 - unescaped;
        if input.take(allowance as u64).read_until(b'\n', line)? < allowance || line.ends_with(b"\n") {
            return Ok(true);
        }
        while let [first, second, third, fourth, _, _, ..] = line[measured..] {
            let (written, meant) = match (first, second, third, fourth) {
                (b'\\', b'u', b'0', b'0') => (6, 1),
                (b'\\', b'u', b'0' | b'd' | b'D', _) => (6, 2),
                (b'\\', b'u', ..) => (6, 3),
                (b'\\', ..) => (2, 1),
                _ => (1, 1),
            };
            (measured, unescaped) = (measured + written, unescaped + meant);
        }
    }
    Ok(false)
}

/// Streams past the rest of the line, in which some clients put the id, and answers with the limit.
fn refuse_oversized(start: &[u8], input: &mut impl BufRead) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Envelope {
        id: RequestId,
    }
    let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(start.chain(&mut *input)));
    input.skip_until(b'\n')?;
    let Ok(Envelope { id }) = envelope else { return Ok(()) };

    write_message(&JsonRpcMessage::response(ServerResult::CallToolResult(failure(&too_large())), id))
}

/// The message, or the refusal to send if it asked for an answer.
fn parse(line: Vec<u8>) -> Result<ClientJsonRpcMessage, Option<Box<ServerJsonRpcMessage>>> {
    let mended =
        || serde_json::from_str(&mend_surrogates(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}')));
    let mut json: Value = serde_json::from_slice(&line)
        .or_else(|_| mended())
        .map_err(|_| Box::new(JsonRpcMessage::error(ErrorData::parse_error("The line is not JSON.", None), None)))?;
    drop(line);
    let id = json.get("id").and_then(|id| RequestId::deserialize(id).ok());
    let is_call = json["method"] == "tools/call";
    let arguments =
        json.pointer_mut("/params/arguments").and_then(Value::as_object_mut).filter(|_| is_call).map(std::mem::take);
    let invalid = |_| {
        id.map(|id| {
            Box::new(JsonRpcMessage::error(ErrorData::invalid_request("The request is not valid MCP.", None), Some(id)))
        })
    };
    let mut message = ClientJsonRpcMessage::deserialize(json).map_err(invalid)?;
    if let JsonRpcMessage::Request(request) = &mut message
        && let ClientRequest::CallToolRequest(call) = &mut request.request
    {
        call.params.arguments = arguments;
    }
    Ok(message)
}
