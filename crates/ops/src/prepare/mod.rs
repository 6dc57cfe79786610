//! Cutting a history or a notebook down to the lines that matter for a task.

pub(crate) mod cache;
mod demo;
mod operations;
pub(crate) mod pipeline;

pub use demo::TryTomc;
pub use operations::{Prepare, PrepareContext, RecallMemory};
