//! The embedding models: which there are, how they are fetched, and how they are run.
//!
//! This is the only crate that reaches the network, and it does so only in [`Model::install`].

mod bert;
mod encoder;
mod install;
mod models;
mod weights;

pub use encoder::Encoder;
pub use install::Source;
pub use models::{ENGLISH, MULTILINGUAL, Model};

/// The length of a vector.
pub const WIDTH: usize = 384;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be installed or run. No variant holds any text that was to be embedded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the download failed: {0}")]
    Network(String),
    #[error("{0} is not the file that was published: its SHA-256 differs")]
    Corrupt(&'static str),
    #[error("{0} is not in that folder")]
    Missing(&'static str),
    #[error("another process is installing it")]
    Busy,
    #[error("its files are damaged")]
    Damaged,
    #[error("its files cannot be used: {0}")]
    Io(#[from] std::io::Error),
}

/// Drops a library's own error, because its message may quote the text that was being embedded.
fn damaged<E>(_: E) -> Error {
    Error::Damaged
}
