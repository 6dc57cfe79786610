//! Cutting a history or a notebook down to the lines that matter for a task.
//!
//! The operations are in `for_assistant`, `for_person` and `demo`. The first two call
//! `pipeline::prepare`, which takes these steps:
//!
//! 1. `analyse` opens the source and analyses it, unless `cache` still has the analysis.
//! 2. The engine chooses the lines that fit the budget.
//! 3. `delivery` decides whether to send all of them, or only what has changed.
//! 4. `snapshots::record` counts the preparation, and saves it if that is wanted.
//! 5. `reply` describes the result, and `message_list` can turn it into messages for an API.

mod analyse;
mod cache;
mod delivery;
mod demo;
mod for_assistant;
mod for_person;
mod message_list;
mod pipeline;
mod reply;
mod request;

pub use demo::TryTomc;
pub use for_assistant::{PrepareContext, RecallMemory};
pub use for_person::Prepare;
