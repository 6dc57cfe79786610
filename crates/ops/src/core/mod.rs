//! What every feature stands on: the app, operations, callers, settings and errors.
//!
//! Nothing here imports a feature.

pub(crate) mod app;
pub(crate) mod arguments;
pub(crate) mod call;
pub(crate) mod caller;
pub(crate) mod charts;
pub(crate) mod clients;
pub mod deletion;
pub(crate) mod error;
pub(crate) mod handoff_files;
pub(crate) mod job_locks;
pub(crate) mod kept;
mod kinship;
pub(crate) mod known_sessions;
pub(crate) mod limits;
pub(crate) mod models;
pub(crate) mod notebooks;
pub(crate) mod operation;
pub(crate) mod personal;
pub(crate) mod policy;
pub(crate) mod projects;
pub(crate) mod random;
pub mod rights;
pub(crate) mod session_ids;
pub mod settings;
pub mod sizes;
pub(crate) mod stored_rights;
pub(crate) mod wording;
