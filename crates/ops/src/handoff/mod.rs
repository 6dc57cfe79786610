//! Writing what the next assistant gets, showing it in the window, and sending it on.
//!
//! A handoff is one of three texts, depending on its source:
//!
//! | Source | The handoff is |
//! |---|---|
//! | A session or a transcript | A brief of the chat |
//! | A text, a file, a notebook or the sample | The history, prepared for a task, in a prompt |
//! | A snapshot | The saved text, in a prompt |
//!
//! An assistant asks for one in `for_assistant`, and a person in `for_person`. For a person,
//! `analysed` opens the source, `compose` writes the text, and `reply` counts and describes it. `launch`
//! can then start an assistant on it.
//!
//! The other modules serve the window, where a person edits a handoff before sending it:
//! `redacted_history` holds the open history, `source_lines` lists its lines, `preview` traces the
//! handoff back to them, `drafts` holds the edits, and `save_snapshot` saves the result.

mod analysed;
mod compose;
mod drafts;
mod for_assistant;
mod for_person;
mod launch;
mod paste;
mod preview;
mod redacted_history;
mod reply;
mod request;
mod save_snapshot;
mod source_lines;

pub use drafts::{GetDraft, KeepDraft};
pub use for_assistant::MakeHandoff;
pub use for_person::{RememberHandoff, SaveHandoff};
pub use launch::{ContinueIn, Launcher, ListLaunchers};
pub use paste::PasteHistory;
pub use preview::{Preview, PreviewHandoff, Why};
pub use request::WriteHandoff;
pub use save_snapshot::SaveSnapshot;
pub use source_lines::ReadSource;

use crate::Result;
use crate::core::limits::check_task;

/// The budget of a handoff for which none is given. It leaves the next chat nearly all its context.
const DEFAULT_BUDGET_TOKENS: usize = 3000;

/// An argument that holds only spaces counts as left out.
fn unless_blank(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().filter(|text| !text.trim().is_empty())
}

/// A handoff needs no task, but one that is given has to keep to the limits.
fn checked_task(argument: &Option<String>) -> Result<Option<&str>> {
    let task = unless_blank(argument);
    if let Some(task) = task {
        check_task(task)?;
    }
    Ok(task)
}
