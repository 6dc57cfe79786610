//! Reads a rollout's counts of tokens.
//!
//! Each count gives the latest reply's tokens and the thread's running total. The client repeats a
//! count when only its rate limits have changed, and a fork repeats its parent's under new times.
//! The running total is the same in all of those, so it is what names a reply.

use serde::Deserialize;

use crate::transcripts::builder::TranscriptBuilder;
use crate::transcripts::fields::parse;
use crate::transcripts::token_uses::with_cache_in_input;

#[derive(Deserialize)]
struct TokenCount {
    info: Info,
}

#[derive(Deserialize)]
struct Info {
    total_token_usage: Usage,
    last_token_usage: Usage,
}

#[derive(Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
struct Usage {
    input_tokens: u64,
    cached_input_tokens: u64,
    output_tokens: u64,
}

#[derive(Deserialize)]
struct TurnContext {
    model: String,
}

#[derive(Default)]
pub(super) struct TokenReader {
    /// The thread whose header came last. In a fork, that is the thread of the copied records.
    pub(super) thread_id: String,
    model: Option<String>,
}

impl TokenReader {
    pub(super) fn take_turn_context(&mut self, payload: &str) {
        self.model = parse::<TurnContext>(payload).map(|context| context.model);
    }

    /// Records have been skipped, and one of them may have changed the model.
    pub(super) fn note_gap(&mut self) {
        self.model = None;
    }

    pub(super) fn take_count(&self, chat: &mut TranscriptBuilder, payload: &str) {
        let Some(TokenCount { info }) = parse(payload) else {
            return;
        };
        let (total, last) = (info.total_token_usage, info.last_token_usage);
        let mut reply = format!(
            "codex {} {} {}",
            total.input_tokens, total.cached_input_tokens, total.output_tokens
        );
        // Two threads that start with one prompt can have the same first count.
        if total == last {
            reply += &self.thread_id;
        }
        let counts = with_cache_in_input(
            last.input_tokens,
            last.cached_input_tokens,
            last.output_tokens,
        );
        chat.token_uses
            .record(&reply, chat.time, self.model.as_deref(), counts);
    }
}
