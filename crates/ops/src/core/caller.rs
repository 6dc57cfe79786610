//! Who is calling, as far as the door can tell.

use std::path::{Path, PathBuf};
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
        Self {
            id,
            folder,
            opened_at,
            presence: Mutex::default(),
        }
    }

    /// The folder that calls belong to, given those that the client says it has open.
    ///
    /// An editor may start the server in the home folder, or in whichever project it was itself started
    /// from. So the server's own folder counts only if it lies within a root.
    pub fn folder_among(&self, roots: &[PathBuf]) -> Option<String> {
        if roots.is_empty() {
            return None;
        }
        let is_open = |own: &&Path| {
            let own = own.canonicalize().unwrap_or_else(|_| own.to_path_buf());
            roots
                .iter()
                .any(|root| root.canonicalize().is_ok_and(|root| own.starts_with(root)))
        };
        let own = self.folder.as_deref().map(Path::new).filter(is_open);
        let open_folders = roots
            .iter()
            .map(PathBuf::as_path)
            .filter(|root| root.is_dir());
        let candidates: Vec<&Path> = own.into_iter().chain(open_folders).collect();
        let is_in_repository =
            |folder: &&&Path| tomc_files::worktree_of(folder).join(".git").exists();
        let chosen = candidates
            .iter()
            .find(is_in_repository)
            .or(candidates.first());
        chosen.map(|folder| folder.display().to_string())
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
    /// A client is waiting for this hook, so upkeep is left to another process.
    pub must_be_quick: bool,
    /// Over HTTP, the name of the key that it came with.
    pub key_name: Option<String>,
    pub connection: Option<Arc<Connection>>,
    /// The session id that the client put in the call's metadata or in our environment. It may be
    /// out of date, so it counts only if a hook has registered it.
    pub session_hint: Option<String>,
    /// What each form of the reply must fit.
    pub cap: Option<CharCap>,
    /// How much of the cap a prepared text leaves free, for fields that the door adds to the reply.
    pub reserved_chars: usize,
    /// Is told how much of a long job is done, and of how much.
    pub progress: Option<fn(usize, usize)>,
}

impl Caller {
    /// A person at the command line or in the window.
    pub fn person(door: &str) -> Self {
        Self {
            client: door.to_owned(),
            ..Self::default()
        }
    }
}
