//! JSON-RPC lines on stdin and stdout.
//!
//! rmcp's own transport leaves a request unanswered when it holds half an emoji, does not name the
//! limit when one is too long, and copies a history several times. Nor does it take batches.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use rmcp::model::{
    ClientJsonRpcMessage, JsonRpcMessage, RequestId, ServerJsonRpcMessage, ServerResult,
};
use rmcp::service::RoleServer;
use rmcp::transport::Transport;
use serde::Deserialize;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::answers::{Answers, write_line};
use super::messages::{Incoming, refusal, without_cancelled};
use super::tools::failure;
use super::{MAX_MESSAGE_BYTES, too_large};

/// Calls may go on for this long once the input has closed. A client soon kills a server that
/// stays.
const LAST_ANSWERS_TIMEOUT: Duration = Duration::from_millis(1400);
const LAST_ANSWERS_POLL_INTERVAL: Duration = Duration::from_millis(2);
/// A pipe usually holds this much, so one read takes all that has arrived.
const READ_BUFFER_BYTES: usize = 64 * 1024;
/// JSON's longest escape is `\uXXXX`.
const UNICODE_ESCAPE_BYTES: usize = 6;
/// Reading goes this far past the limit, so that an escape at the very end is whole and is counted.
const READ_AHEAD_BYTES: usize = 8;

/// The transport that rmcp serves on.
pub(super) struct Stdio {
    incoming: UnboundedReceiver<ClientJsonRpcMessage>,
    answers: Arc<Mutex<Answers>>,
}

impl Stdio {
    /// Starts reading. `stop` is told once the input has closed and what it asked has been
    /// answered.
    pub(super) fn start(stop: mpsc::Sender<()>) -> Self {
        let (messages, incoming) = unbounded_channel();
        let answers = Arc::new(Mutex::new(Answers::default()));
        let owed = Arc::clone(&answers);
        std::thread::spawn(move || {
            let input = BufReader::with_capacity(READ_BUFFER_BYTES, io::stdin());
            _ = read_messages(input, &messages, &owed);
            wait_for_last_answers(&owed);
            _ = stop.send(());
        });
        Self { incoming, answers }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(lock(&self.answers).send(message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lock(answers: &Mutex<Answers>) -> MutexGuard<'_, Answers> {
    answers.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait_for_last_answers(answers: &Mutex<Answers>) {
    let closed_at = Instant::now();
    while !lock(answers).are_all_sent() && closed_at.elapsed() < LAST_ANSWERS_TIMEOUT {
        std::thread::sleep(LAST_ANSWERS_POLL_INTERVAL);
    }
}

/// Passes each message on to the server, until the input closes.
fn read_messages(
    mut input: BufReader<io::Stdin>,
    server: &UnboundedSender<ClientJsonRpcMessage>,
    answers: &Mutex<Answers>,
) -> io::Result<()> {
    let mut arrived = Vec::new();
    while !input.fill_buf()?.is_empty() {
        match read_line(&mut input)? {
            Line::TooLong { start } => refuse_oversized(&start, &mut input)?,
            Line::Whole(line) if line.trim_ascii().is_empty() => {}
            Line::Whole(line) => {
                let incoming = Incoming::parse(&line);
                lock(answers).expect(&incoming)?;
                arrived.extend(incoming.messages);
            }
        }
        // Lines that arrived together are passed on together, since one may cancel another.
        if !input.buffer().contains(&b'\n') {
            for message in without_cancelled(std::mem::take(&mut arrived)) {
                _ = server.send(message);
            }
        }
    }
    Ok(())
}

enum Line {
    Whole(Vec<u8>),
    /// The rest of this line is still to be read.
    TooLong {
        start: Vec<u8>,
    },
}

/// Reads a line, and stops as soon as its text is past the limit. The limit counts the text with
/// its escapes undone, since some clients escape every character that is not ASCII.
fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut line = Vec::new();
    let mut counted_bytes = 0;
    let mut text_bytes = 0;
    while text_bytes <= MAX_MESSAGE_BYTES {
        let allowance = MAX_MESSAGE_BYTES + READ_AHEAD_BYTES - text_bytes;
        let read_bytes = input.take(allowance as u64).read_until(b'\n', &mut line)?;
        if read_bytes < allowance || line.ends_with(b"\n") {
            return Ok(Line::Whole(line));
        }
        while line.len() - counted_bytes >= UNICODE_ESCAPE_BYTES {
            let size = size_of_first(&line[counted_bytes..]);
            counted_bytes += size.in_json;
            text_bytes += size.in_text;
        }
    }
    Ok(Line::TooLong { start: line })
}

/// How many bytes something takes as it is written in JSON, and as UTF-8 once it has been read.
struct Size {
    in_json: usize,
    in_text: usize,
}

/// The size of the escape or the plain byte that `json` starts with. It never overstates the text.
fn size_of_first(json: &[u8]) -> Size {
    let (in_json, in_text) = match json {
        [b'\\', b'u', b'0', b'0', ..] => (UNICODE_ESCAPE_BYTES, 1),
        // A surrogate, which starts with D, is half of a character of four bytes.
        [b'\\', b'u', b'0' | b'd' | b'D', ..] => (UNICODE_ESCAPE_BYTES, 2),
        [b'\\', b'u', ..] => (UNICODE_ESCAPE_BYTES, 3),
        [b'\\', ..] => (2, 1),
        _ => (1, 1),
    };
    Size { in_json, in_text }
}

/// Streams past the rest of the line, in which some clients put the id, and answers with the limit.
fn refuse_oversized(start: &[u8], input: &mut impl BufRead) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Envelope {
        id: RequestId,
    }
    let whole_line = start.chain(&mut *input);
    let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(whole_line));
    input.skip_until(b'\n')?;
    let answer: ServerJsonRpcMessage = match envelope {
        Ok(Envelope { id }) => JsonRpcMessage::response(
            ServerResult::CallToolResult(failure(&too_large(), Default::default())),
            id,
        ),
        Err(_) => refusal(
            "The line is too long. Send its requests one at a time.",
            None,
        ),
    };
    write_line(&answer)
}
