//! Imports toon-memory's store and its export.

mod encryption;
mod export;
mod rows;
mod store;

pub(super) use export::read_export;
pub(super) use store::{ARCHIVE, DATA, GLOBAL, read, read_if_store};
