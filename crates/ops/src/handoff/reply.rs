//! What a handoff returns, and its count in the statistics.

use serde::Serialize;
use tomc_engine::{Limits, Redactor, count_tokens};
use tomc_messages::message;
use tomc_store::Snapshot;
use ts_rs::TS;

use crate::core::sizes::Reduction;
use crate::core::wording::iso;
use crate::handoff::analysed::HandoffInput;
use crate::handoff::compose::ComposedHandoff;
use crate::input::chat::OpenChat;
use crate::snapshots::prompt::prompt_for;
use crate::snapshots::record::{RecordedMethod, record};
use crate::{App, Call, Reply, Result};

/// The text for the next assistant, and the snapshot or session that it was made of.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Handoff {
    pub prompt: String,
    pub tokens: usize,
    pub context_id: Option<String>,
    pub session: Option<HandedSession>,
}

/// The session that a brief tells of.
#[derive(Debug, Clone, Serialize, TS)]
pub struct HandedSession {
    pub host: String,
    pub id: Option<String>,
    pub folder: Option<String>,
    pub last_active: String,
    pub user_turns: usize,
    pub assistant_turns: usize,
}

impl HandedSession {
    fn new(chat: &OpenChat) -> Self {
        Self {
            host: chat.client.to_owned(),
            id: chat.id.clone(),
            folder: chat.folder.clone(),
            last_active: iso(chat.last_active),
            user_turns: chat.user_turns,
            assistant_turns: chat.assistant_turns,
        }
    }
}

/// Puts a snapshot in a prompt. The statistics counted it when it was prepared, so they do not now.
pub(super) fn reply_with_snapshot(
    snapshot: &Snapshot,
    task: Option<&str>,
    limits: Limits,
) -> Result<Reply<Handoff>> {
    let task = task.map(|task| Redactor::default().redact(task));
    let (prompt, cut_at) = prompt_for(snapshot, task.as_deref(), limits)?;
    let tokens = count_tokens(&prompt);
    let mut summary = message!(handoffs.of_snapshot, tokens);
    if let Some(offset) = cut_at {
        summary += message!(handoffs.snapshot_cut, offset);
    }
    let handoff = Handoff {
        prompt: prompt.clone(),
        tokens,
        context_id: Some(snapshot.header.id.clone()),
        session: None,
    };
    Ok(Reply::new(summary, handoff).with_body(prompt))
}

/// Counts the handoff of a chat or a history in the statistics, and describes it.
pub(super) fn record_and_reply(
    app: &App,
    call: &Call,
    handoff: &ComposedHandoff,
) -> Reply<Handoff> {
    let chat = match &handoff.input {
        HandoffInput::Chat(chat) => Some(chat.as_ref()),
        HandoffInput::History(_) => None,
    };
    let sizes = Reduction::new(handoff.input.analysis().tokens(), handoff.output.tokens);

    let mut counted_call = call.clone();
    // A person's handoff counts for the chat's project, wherever the command was given.
    if let Some(chat) = chat
        && (call.session_id().is_none() || call.folder.is_none())
    {
        counted_call.folder.clone_from(&chat.folder);
    }
    record(app, &counted_call, RecordedMethod::Handoff, sizes, None);

    let mut summary = message!(
        handoffs.written,
        output_tokens = sizes.output_tokens,
        input_tokens = sizes.input_tokens
    );
    if let Some(chat) = chat
        && chat.chats_in_file > 1
    {
        summary += message!(handoffs.several_chats, chats = chat.chats_in_file);
    }
    let data = Handoff {
        prompt: handoff.output.text.clone(),
        tokens: handoff.output.tokens,
        context_id: None,
        session: chat.map(HandedSession::new),
    };
    Reply::new(summary, data).with_body(handoff.output.text.clone())
}
