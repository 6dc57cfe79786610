//! Cutting a history or a notebook down to the lines that matter for a task.

pub(crate) mod cache;
pub mod demo;
pub mod operations;
pub(crate) mod pipeline;
pub(crate) mod sample;
