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

/// How long calls may go on once the input has closed.
const GRACE: Duration = Duration::from_millis(1400);

pub(super) struct Stdio {
    incoming: UnboundedReceiver<ClientJsonRpcMessage>,
    answers: Arc<Mutex<Answers>>,
}

impl Stdio {
    /// Starts reading. `stop` is told once the input has closed and what it asked has been answered.
    pub(super) fn start(stop: mpsc::Sender<()>) -> Self {
        let (messages, incoming) = unbounded_channel();
        let answers = Arc::new(Mutex::new(Answers::default()));
        let owed = Arc::clone(&answers);
        std::thread::spawn(move || {
            _ = read_messages(
                BufReader::with_capacity(1 << 16, io::stdin()),
                &messages,
                &owed,
            );
            let closed = Instant::now();
            while !lock(&owed).are_all_sent() && closed.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(2));
            }
            stop.send(())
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

fn read_messages(
    mut input: BufReader<io::Stdin>,
    server: &UnboundedSender<ClientJsonRpcMessage>,
    answers: &Mutex<Answers>,
) -> io::Result<()> {
    let mut arrived = Vec::new();
    while !input.fill_buf()?.is_empty() {
        let mut line = Vec::new();
        if !read_line(&mut input, &mut line)? {
            refuse_oversized(&line, &mut input)?;
        } else if !line.trim_ascii().is_empty() {
            let incoming = Incoming::parse(&line);
            lock(answers).expect(&incoming)?;
            arrived.extend(incoming.messages);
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

/// Reads a line, or returns false as soon as its text, with the escapes undone, is past the limit.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let (mut measured, mut unescaped) = (0, 0);
    while unescaped <= MAX_MESSAGE_BYTES {
        let allowance = MAX_MESSAGE_BYTES + 8 - unescaped;
        if input.take(allowance as u64).read_until(b'\n', line)? < allowance
            || line.ends_with(b"\n")
        {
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
    let envelope = Envelope::deserialize(&mut serde_json::Deserializer::from_reader(
        start.chain(&mut *input),
    ));
    input.skip_until(b'\n')?;
    let answer: ServerJsonRpcMessage = match envelope {
        Ok(Envelope { id }) => {
            JsonRpcMessage::response(ServerResult::CallToolResult(failure(&too_large())), id)
        }
        Err(_) => refusal(
            "The line is too long. Send its requests one at a time.",
            None,
        ),
    };
    write_line(&answer)
}
