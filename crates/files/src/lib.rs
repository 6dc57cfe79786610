//! Reads and writes the files that the product does not own. It never touches the database.

mod bundle;
mod child;
mod clients;
pub mod configs;
mod dates;
pub mod documents;
mod error;
mod launch;
pub mod notes;
mod places;
mod project;
mod repository;
mod text;
pub mod transcripts;
pub mod vault;

pub use bundle::{Bundle, BundleForm, Provenance};
use child::output_within;
pub use child::{hide_console, start_apart};
pub use clients::{CLIENTS, Client, DEFAULT_CAP};
pub use error::Error;
pub use launch::{Assistant, Launch};
pub use places::{Places, System};
pub use project::{Project, ProjectKind, Surroundings, origin_of, stamp_of};
pub use repository::{repository_at, root_commit, worktree_of};
pub use text::{read_text, read_text_file, write_whole};

/// The most that a history, a note or an unpacked bundle may hold.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

pub type Result<T> = std::result::Result<T, Error>;
