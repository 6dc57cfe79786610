//! The assistants' sessions: registering, listing and pausing them.

pub(crate) mod connections;
pub mod hook;
mod list;

pub use list::{ListSessions, PauseSession, SessionCard, SessionState};
