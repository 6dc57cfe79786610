//! Reads and writes notebooks as files: our own export, and the stores of other memory tools.
//!
//! To import another format, write its reader in a file of its own and give it a row in
//! `import::TEXT_READERS`.

mod content;
mod dated;
mod graph;
mod import;
mod optmem;
mod own;
mod toon_memory;

pub use content::{ImportedNotes, Note, Notes, Outdated, RepositoryMarks, Summary};
pub use import::read;
pub use own::{Form, to_toon};
