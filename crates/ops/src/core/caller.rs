//! Who is calling, as far as the door can tell.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use tomc_engine::CharCap;
use tomc_store::Presence;

use crate::core::random::random_hex;
use crate::core::rights::{Right, Rights};

/// A connection's id has this many random hex digits: short to show, and unlikely to clash.
const ID_DIGITS: usize = 10;

/// One client's connection to a server. It counts as a session for as long as it lives.
#[derive(Debug)]
pub struct Connection {
    pub(crate) id: String,
    pub(crate) folder: Option<String>,
    pub(crate) opened_at: Timestamp,
    /// These are empty until the connection has been counted.
    pub(crate) presence: Mutex<Vec<Presence>>,
}

impl Connection {
    /// Makes a connection with a new id. `folder` is the one that the server was started in.
    pub fn new(folder: Option<String>, opened_at: Timestamp) -> Self {
        let id = format!("mcp-{}", random_hex(ID_DIGITS));
        Self {
            id,
            folder,
            opened_at,
            presence: Mutex::default(),
        }
    }

    /// The folder that calls belong to, given those that the client says it has open.
    ///
    /// An editor may start the server in the home folder, or in whichever project it was itself
    /// started from. So the server's own folder counts only if it lies within a root.
    pub fn folder_among(&self, roots: &[PathBuf]) -> Option<String> {
        if roots.is_empty() {
            return None;
        }
        let mut candidates: Vec<&Path> = Vec::new();
        if let Some(own) = self.folder.as_deref().map(Path::new)
            && lies_within_any(own, roots)
        {
            candidates.push(own);
        }
        candidates.extend(
            roots
                .iter()
                .map(PathBuf::as_path)
                .filter(|root| root.is_dir()),
        );
        let in_repository = candidates
            .iter()
            .find(|folder| tomc_files::worktree_of(folder).join(".git").exists());
        let chosen = in_repository.or(candidates.first())?;
        Some(chosen.display().to_string())
    }
}

fn lies_within_any(folder: &Path, roots: &[PathBuf]) -> bool {
    let folder = folder
        .canonicalize()
        .unwrap_or_else(|_| folder.to_path_buf());
    roots.iter().any(|root| {
        root.canonicalize()
            .is_ok_and(|root| folder.starts_with(root))
    })
}

/// What a door knows about who is calling.
#[derive(Debug, Clone, Default)]
pub struct Caller {
    /// The client's id, from [`crate::client_id`].
    pub client: String,
    /// Where a command was given, or the project that the client says it is in.
    pub folder: Option<String>,
    /// The call came as a tool, and not from a person.
    pub is_assistant: bool,
    /// A client is waiting for this hook, so upkeep is left to another process.
    pub must_be_quick: bool,
    /// Over HTTP, the name of the key or the grant that it came with.
    pub key_name: Option<String>,
    /// What that allows. A caller on this computer has no such limits.
    pub rights: Option<Rights>,
    pub connection: Option<Arc<Connection>>,
    /// The session id that the client put in the call's metadata or in our environment. It may be
    /// out of date, so it counts only if a hook has registered it.
    pub session_hint: Option<String>,
    /// The cap that each form of the reply must fit.
    pub cap: Option<CharCap>,
    /// How much of the cap a prepared text leaves free, for fields that the door adds.
    pub reserved_chars: usize,
    /// A long job calls this with how much is done, and how much there is in all.
    pub progress: Option<fn(usize, usize)>,
}

impl Caller {
    pub fn has_right(&self, right: Right) -> bool {
        self.rights
            .as_ref()
            .is_none_or(|rights| rights.scopes.contains(&right))
    }

    pub(crate) fn may_use(&self, notebook: &str) -> bool {
        self.rights
            .as_ref()
            .is_none_or(|rights| rights.may_use(notebook))
    }

    pub(crate) fn is_limited_to_notebooks(&self) -> bool {
        self.rights
            .as_ref()
            .is_some_and(|rights| !rights.notebooks.is_empty())
    }

    /// A person at the command line or in the window.
    pub fn person(door: &str) -> Self {
        Self {
            client: door.to_owned(),
            ..Self::default()
        }
    }
}
