//! A source as a handoff is composed from it: opened, redacted and analysed.

use std::sync::Arc;

use tomc_engine::Analysis;
use tomc_messages::message;

use crate::handoff::redacted_history::RedactedHistory;
use crate::input::Content;
use crate::input::chat::OpenChat;
use crate::{App, Error, Result};

/// An analysed source, from whose lines a handoff is composed.
#[derive(Debug)]
pub(super) enum HandoffInput {
    Chat(Arc<OpenChat>),
    History(Arc<RedactedHistory>),
}

impl HandoffInput {
    pub(super) fn new(app: &App, content: Content<'_>) -> Result<Self> {
        match content {
            Content::Chat(chat) => Ok(Self::Chat(chat)),
            Content::History(reader) => RedactedHistory::of_history(app, reader).map(Self::History),
            Content::Notebook(notebook) => {
                RedactedHistory::of_notebook(app, &notebook).map(Self::History)
            }
            Content::Snapshot(_) => Err(Error::invalid(
                message!(handoffs.snapshot_has_no_preview),
                message!(handoffs.fix_snapshot_has_no_preview),
            )),
        }
    }

    pub(super) fn analysis(&self) -> &Analysis {
        match self {
            Self::Chat(open) => open.chat.analysis(),
            Self::History(history) => &history.analysis,
        }
    }
}
