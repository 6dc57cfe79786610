//! The errors of this crate.

use tomc_messages::{Message, message};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be installed or run. No variant holds any text that was to be embedded.
#[derive(Debug)]
pub enum Error {
    Network(String),

    Corrupt(&'static str),

    Missing(&'static str),

    Busy,

    Damaged,

    Io(std::io::Error),
}

impl Error {
    /// The cause, as a clause about the model.
    pub fn message(&self) -> Message {
        match self {
            Self::Network(error) => message!(meaning.network, error),
            Self::Corrupt(file) => message!(meaning.corrupt, file),
            Self::Missing(file) => message!(meaning.missing, file),
            Self::Busy => message!(meaning.busy),
            Self::Damaged => message!(meaning.damaged),
            Self::Io(error) => message!(meaning.unusable, error),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

/// Drops a library's own error, because its message may quote the text that was being embedded.
pub(crate) fn damaged<E>(_: E) -> Error {
    Error::Damaged
}
