//! Writing what the next assistant gets, showing it in the window, and sending it on.

pub(crate) mod chats;
pub(crate) mod compose;
mod drafts;
mod launch;
mod operations;
mod preview;
mod preview_source;

pub use drafts::{GetDraft, KeepDraft};
pub use launch::{ContinueIn, ListLaunchers};
pub use operations::{MakeHandoff, RememberHandoff, SaveHandoff, WriteHandoff};
pub use preview::{PasteHistory, PreviewHandoff, ReadSource, SaveSnapshot};
