//! Reads and writes the files that the product does not own. It never touches the database.

mod bundle;
mod error;
mod text;

pub use bundle::{Bundle, BundleForm, Provenance};
pub use error::Error;
pub use text::{read_text, read_text_file, write_text_file};

/// The most that a history, a note or an unpacked bundle may hold.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

pub type Result<T> = std::result::Result<T, Error>;
