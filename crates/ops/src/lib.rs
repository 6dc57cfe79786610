//! The operations, and all policy: switches, pauses, retention and limits.
//!
//! Every door calls the one list in [`OPERATIONS`]. This crate is synchronous, is handed its paths
//! and its clock, and knows nothing of MCP, the command line or the window.

mod app;
mod arguments;
mod briefing;
mod caches;
mod caller;
mod catalogue;
mod clients;
mod composing;
mod desk;
mod error;
mod histories;
mod identity;
mod limits;
mod lookups;
mod meaning;
mod memory;
pub mod operations;
mod outbox;
mod preparing;
mod registry;
mod safety_copy;
mod sample;
mod snapshot_prompt;
mod turns;
mod vault;
mod wording;

pub use app::{App, Config, Keychain};
pub use caller::{Caller, Connection};
pub use clients::{client_id, mcp_cap};
pub use desk::DeskSource;
pub use error::{Code, Error};
pub use limits::{MAX_INPUT_BYTES, read_input};
pub use meaning::ModelChoice;
pub use memory::books::Target;
pub use registry::{
    CORE_TOOLS, Declaration, Effect, OPERATIONS, Operation, Reply, Response, Tool, find_operation, typescript,
};
pub use tomc_engine::{CharCap, Language, mend_surrogates};
pub use tomc_files::documents::extract_here;
pub use tomc_files::{Places, System, hide_console, start_apart};
pub use tomc_store::Key;
pub use vault::watching::VaultWatcher;
pub use wording::{figure, one_line};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Within the home folder.
pub const DEFAULT_DATABASE: &str = ".tomc/memory.sqlite3";

pub type Result<T> = std::result::Result<T, Error>;
