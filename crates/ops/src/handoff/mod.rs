//! Writing what the next assistant gets, showing it in the window, and sending it on.

pub(crate) mod chats;
pub(crate) mod compose;
pub mod drafts;
pub mod launch;
pub mod operations;
pub mod preview;
pub mod preview_source;
