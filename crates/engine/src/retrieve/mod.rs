//! Finds the passages of a history, and the notes of a notebook, that answer a task or a query.
//!
//! A history is analysed once (`analysis`, `index`, `traits`). Each `task` is then read, and `rank`
//! orders the passages for it. Notes are matched by their words (`query`), by their meaning
//! (`vectors`) and against each other (`likeness`, `thread`). `past` searches past sessions.

pub(crate) mod analysis;
mod gist;
pub(crate) mod index;
pub(crate) mod likeness;
pub(crate) mod past;
pub(crate) mod query;
pub(crate) mod rank;
pub(crate) mod reason;
pub(crate) mod task;
pub(crate) mod thread;
mod traits;
mod variants;
pub(crate) mod vectors;
pub(crate) mod warm_up;

/// A term's number within one index.
pub(crate) type TermId = u32;
