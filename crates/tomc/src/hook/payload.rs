//! The JSON that a client writes to the hook's stdin: which client sent it, and for which event.

use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde_json::Value;
use tomc_ops::MAX_INPUT_BYTES;
use tomc_ops::sessions::hook::Event;

pub(super) const CURSOR: &str = "cursor";

/// The fields that we use. Neither the prompt nor a command's output is ever stored from here.
///
/// A field is a `Value` where an unexpected type must not make the whole event unreadable.
#[derive(Deserialize)]
pub(super) struct Payload {
    pub(super) hook_event_name: String,
    pub(super) transcript_path: Option<String>,
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<String>,
    workspace_roots: Option<Vec<String>>,
    prompt: Option<Value>,
    agent_id: Option<Value>,
    source: Option<Value>,
    error: Option<Value>,
    tool_name: Option<Value>,
    turn_id: Option<Value>,
    timestamp: Option<Value>,
    cursor_version: Option<Value>,
}

impl Payload {
    /// Reads one object, and does not wait for the pipe to close after it.
    pub(super) fn from_stdin() -> Option<Self> {
        let bytes = io::stdin().lock().take(MAX_INPUT_BYTES as u64);
        // On Windows, Cursor's input starts with a byte order mark.
        let text = BufReader::new(DecodeReaderBytes::new(bytes));
        Self::deserialize(&mut serde_json::Deserializer::from_reader(text)).ok()
    }

    /// The event, if it is one that we act on.
    pub(super) fn event(&self) -> Option<Event> {
        match self.hook_event_name.as_str() {
            "SessionStart" => match text_of(&self.source) {
                Some("compact") => Some(Event::Compacted),
                Some("resume") => Some(Event::Resumed),
                _ => Some(Event::Start),
            },
            "sessionStart" => Some(Event::Start),
            "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" => Some(Event::Prompt),
            "PostToolUseFailure" if text_of(&self.tool_name) == Some("Bash") => {
                Some(Event::CommandFailed)
            }
            "StopFailure" => match text_of(&self.error) {
                Some("rate_limit" | "billing_error") => Some(Event::Limit),
                _ => None,
            },
            "SessionEnd" | "sessionEnd" => Some(Event::End),
            _ => None,
        }
    }

    /// The clients send much the same events, so each is recognised by a field that only it has.
    /// Cursor outranks the name on the command line, since it also runs other clients' hooks.
    pub(super) fn client(&self, named_client: Option<String>) -> String {
        if self.cursor_version.is_some() {
            return CURSOR.to_owned();
        }
        if let Some(named_client) = named_client {
            return named_client;
        }
        let transcript_path = self.transcript_path.as_deref().unwrap_or_default();
        let file_name = transcript_path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default();
        let client = if self.turn_id.is_some() || file_name.starts_with("rollout-") {
            "codex"
        } else if self.timestamp.is_some() || self.hook_event_name == "BeforeAgent" {
            "gemini"
        } else {
            "claude-code"
        };
        client.to_owned()
    }

    pub(super) fn session_id(&self) -> &str {
        let id = self.conversation_id.as_ref().or(self.session_id.as_ref());
        id.map_or("", String::as_str)
    }

    /// The first folder that an editor has open, or else the client's working folder.
    pub(super) fn folder(&self) -> Option<&str> {
        let first_root = self
            .workspace_roots
            .as_ref()
            .and_then(|roots| roots.first());
        let folder = first_root.or(self.cwd.as_ref())?;
        // On Windows, Cursor gives the path of a URL, such as `/c:/Users/ana/shop`.
        match folder.as_bytes() {
            [b'/', _, b':', ..] if cfg!(windows) => Some(&folder[1..]),
            _ => Some(folder),
        }
    }

    pub(super) fn prompt(&self) -> Option<&str> {
        text_of(&self.prompt)
    }

    /// What a command that has failed has printed.
    pub(super) fn failed_output(&self) -> Option<&str> {
        text_of(&self.error).filter(|_| self.event() == Some(Event::CommandFailed))
    }

    pub(super) fn is_from_subagent(&self) -> bool {
        self.agent_id.is_some()
    }
}

fn text_of(field: &Option<Value>) -> Option<&str> {
    field.as_ref()?.as_str()
}
