//! The assistants' sessions: registering, listing and pausing them.

pub(crate) mod connections;
pub mod hook;
pub mod list;
