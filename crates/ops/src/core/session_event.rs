//! The signs of life by which a session is registered, or kept up to date.

/// What a session was seen doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SessionEvent {
    /// A hook told that the chat was started or resumed.
    Start,
    /// A hook told that the chat was compacted.
    Compact,
    /// A hook told that the user sent a prompt.
    Prompt,
    /// A hook told that a turn failed on a usage limit.
    Limit,
    /// A client connected to the MCP server.
    Connect,
    /// The session asked for a preparation or a handoff.
    Prepare,
    /// The chat was found on disk, and registered so that it can be paused.
    Listed,
}

impl SessionEvent {
    /// The name under which the event is stored. The store's SQL knows the hooks' events by it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Compact => "compact",
            Self::Prompt => "prompt",
            Self::Limit => "limit",
            Self::Connect => "connect",
            Self::Prepare => "prepare",
            Self::Listed => "listed",
        }
    }
}
