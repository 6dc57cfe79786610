//! Who is calling, as far as the door can tell.

use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use tomc_engine::CharCap;
use tomc_store::Presence;

/// One client's connection to a server. It counts as a session for as long as it lives.
#[derive(Debug)]
pub struct Connection {
    pub(crate) id: String,
    pub(crate) folder: Option<String>,
    pub(crate) opened_at: Timestamp,
    pub(crate) presence: Mutex<Option<Presence>>,
}

impl Connection {
    pub fn new(folder: Option<String>, opened_at: Timestamp) -> Self {
        let id = format!("mcp-{}", &uuid::Uuid::new_v4().simple().to_string()[..10]);
        Self { id, folder, opened_at, presence: Mutex::default() }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Caller {
    /// From [`crate::client_id`].
    pub client: String,
    /// Where a command was given, or the project that the client says it is in.
    pub folder: Option<String>,
    /// The call came as a tool, and not from a person.
    pub is_assistant: bool,
    /// Over HTTP, the name of the key that it came with.
    pub key_name: Option<String>,
    pub connection: Option<Arc<Connection>>,
    /// The session id that the client put in the call's metadata or in our environment. It may be
    /// out of date, so it counts only if a hook has registered it.
    pub session_hint: Option<String>,
    /// What each form of the reply must fit.
    pub cap: Option<CharCap>,
    /// Is told how much of a long job is done, and of how much.
    pub progress: Option<fn(usize, usize)>,
}

impl Caller {
    /// A person at the command line or in the window.
    pub fn person(door: &str) -> Self {
        Self { client: door.to_owned(), ..Self::default() }
    }
}
