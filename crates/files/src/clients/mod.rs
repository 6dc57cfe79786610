//! The assistants that we know: what is recorded about each, and the table that records it.
//!
//! To support another assistant, add a row to [`CLIENTS`].

mod client;
mod table;

pub use client::Client;
pub(crate) use client::{BRIEF_FOLDER, HookLayout, PROMPT, Settings, Shape};
pub use table::{CLIENTS, DEFAULT_CAP};
