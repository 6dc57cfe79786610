//! Writes to stdout, and keeps track of the requests that are still owed an answer.

use std::collections::HashSet;
use std::io::{self, Write};

use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Serialize;

use super::messages::{Incoming, cancelled_id, request_id};

#[derive(Default)]
pub(super) struct Answers {
    /// The requests that came alone.
    awaited: HashSet<RequestId>,
    batches: Vec<Batch>,
}

/// Requests that came as one list, whose answers must go back as one list.
struct Batch {
    awaited: HashSet<RequestId>,
    answers: Vec<ServerJsonRpcMessage>,
}

impl Answers {
    pub(super) fn are_all_sent(&self) -> bool {
        self.awaited.is_empty() && self.batches.is_empty()
    }

    /// Notes which answers a line of input asks for, and which it no longer wants.
    pub(super) fn expect(&mut self, incoming: &Incoming) -> io::Result<()> {
        let ids = incoming.messages.iter().filter_map(request_id).cloned();
        if incoming.is_batch {
            self.batches.push(Batch {
                awaited: ids.collect(),
                answers: incoming.refusals.clone(),
            });
        } else {
            self.awaited.extend(ids);
            for refusal in &incoming.refusals {
                write_line(refusal)?;
            }
        }
        // A cancelled request gets no answer, so its batch must not wait for one.
        for id in incoming.messages.iter().filter_map(cancelled_id) {
            self.awaited.remove(id);
            for batch in &mut self.batches {
                batch.awaited.remove(id);
            }
        }
        self.write_finished_batches()
    }

    /// Writes the message, or keeps it until the rest of its batch has been answered.
    pub(super) fn send(&mut self, message: ServerJsonRpcMessage) -> io::Result<()> {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let Some(id) = answered else {
            return write_line(&message);
        };
        let Some(batch) = self
            .batches
            .iter_mut()
            .find(|batch| batch.awaited.contains(id))
        else {
            self.awaited.remove(id);
            return write_line(&message);
        };
        batch.awaited.remove(id);
        batch.answers.push(message);
        self.write_finished_batches()
    }

    fn write_finished_batches(&mut self) -> io::Result<()> {
        let is_finished = |batch: &mut Batch| batch.awaited.is_empty();
        for batch in self.batches.extract_if(.., is_finished) {
            // JSON-RPC answers a batch of notifications with nothing, and never with an empty list.
            if !batch.answers.is_empty() {
                write_line(&batch.answers)?;
            }
        }
        Ok(())
    }
}

pub(super) fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}
