//! What the gate has found out about a call, for the operation that it lets through.

use std::sync::OnceLock;

use jiff::Timestamp;
use tomc_messages::Message;
use tomc_store::Sighting;

use crate::Caller;
use crate::core::settings::Settings;

/// One call to an operation. Only the gate makes one, so no door can go round the gate.
#[derive(Debug, Clone)]
pub struct Call {
    pub(crate) caller: Caller,
    pub(crate) settings: Settings,
    /// The client of the call's chat, which a model may have named.
    pub(crate) client: String,
    /// The chat that the call comes from, if that is known.
    pub(crate) chat_id: Option<String>,
    /// The folder that decides the call's project.
    pub(crate) folder: Option<String>,
    /// This is set if the call's own session is paused.
    pub(crate) session_pause: Option<SessionPause>,
    /// The user lets assistants' results be saved, and this call cannot have come from a
    /// paused chat.
    pub(crate) saves_results: bool,
    /// This is set once the call has used a notebook that may be another project's. The gate adds
    /// it to the reply.
    pub(crate) sharing_remark: OnceLock<Message>,
}

/// How sure it is that a call comes from a paused session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SessionPause {
    Certain,
    /// The call did not say which chat it is from, and a paused one is likely.
    Presumed,
}

impl Call {
    /// The chat's id if it is known, and otherwise the connection's.
    pub(crate) fn session_id(&self) -> Option<&str> {
        let connection_id = || Some(self.caller.connection.as_ref()?.id.as_str());
        self.chat_id.as_deref().or_else(connection_id)
    }

    /// The sign of life that this call gives for its session.
    pub(crate) fn sighting(&self, at: Timestamp) -> Option<Sighting<'_>> {
        Some(Sighting {
            client: &self.client,
            id: self.session_id()?,
            is_connection: self.chat_id.is_none(),
            folder: self.folder.as_deref(),
            transcript_path: None,
            hook_event: None,
            at,
        })
    }
}
