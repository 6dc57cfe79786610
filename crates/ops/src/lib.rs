//! The operations, and all policy: switches, pauses, retention and limits.
//!
//! Every door calls an operation through [`App::perform`]. This crate is synchronous, is handed its paths
//! and its clock, and knows nothing of MCP, the command line or the window.
//!
//! Each folder below may import only those that stand above it.

pub mod core;

mod sources;

pub mod jobs;

pub mod past;

pub mod search;

pub mod snapshots;

pub mod notes;

pub mod input;

pub mod prepare;

pub mod handoff;

pub mod sessions;

pub mod setup;

pub mod admin;

mod gate;

pub use tomc_engine::notes::Query;
pub use tomc_engine::{CharCap, Language, mend_surrogates};
pub use tomc_files::documents::{extract_cells_here, extract_here};
#[cfg(windows)]
pub use tomc_files::{HOST_ASSISTANT, host_assistant};
pub use tomc_files::{Places, System, hide_console, start_apart};
pub use tomc_store::Key;

pub use crate::core::app::{App, Config, Keychain};
pub use crate::core::call::Call;
pub use crate::core::caller::{Caller, Connection};
pub use crate::core::clients::{client_id, client_title, mcp_cap};
pub use crate::core::error::{Code, Error};
pub use crate::core::limits::{MAX_INPUT_BYTES, read_input};
pub use crate::core::models::{MediaModel, ModelChoice};
pub use crate::core::notebooks::Target;
pub use crate::core::operation::{Operation, Reply, Response, Tool};
pub use crate::core::policy::{Consent, Effect, Scope};
pub use crate::core::rights::{Right, Rights};
pub use crate::core::wording::{figure, one_line};
pub use crate::gate::registry::{CORE_TOOLS, Declaration, OPERATIONS, find_operation, typescript};
pub use crate::sources::recent_transcripts::RecentTranscripts;
pub use crate::sources::vault::watching::VaultWatcher;

tomc_messages::catalogue!(in "../messages" =>
    access,
    arguments,
    backups,
    common,
    consent,
    deleting,
    doctor,
    errors,
    handoffs,
    importing,
    keys,
    media,
    models,
    notebooks,
    notes,
    past,
    prepare,
    review,
    search,
    sessions,
    settings,
    setup,
    sharing,
    snapshots,
    tables,
    vaults,
);

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where the database is, within the home folder.
pub const DEFAULT_DATABASE: &str = ".tomc/memory.sqlite3";

pub type Result<T> = std::result::Result<T, Error>;
