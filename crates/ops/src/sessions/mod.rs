//! The assistants' sessions: registering, listing and pausing them.
//!
//! A session is registered by a `hook` or by an MCP connection. A chat that neither has registered
//! is known only from its transcript on disk.

mod card;
pub(crate) mod connections;
pub mod hook;
mod list;
mod note;
mod pause;
mod project_names;
mod resume;

pub use card::{SessionCard, SessionState};
pub use list::ListSessions;
pub use note::RememberFromSession;
pub use pause::PauseSession;
pub use resume::ResumeSession;
