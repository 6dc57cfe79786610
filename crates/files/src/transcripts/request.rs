//! What a caller asks of a format's reader, and how the reader answers.

use tomc_engine::Transcript;

use crate::error::Result;

/// How much of a file's chats is wanted. A reader may give more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent<'a> {
    Everything,
    /// In a database, only the chat with this id need be read.
    Chat(&'a str),
    /// Enough of each chat is wanted to give its name and its last event. Of a file of
    /// lines, that is its start and all from the byte at `offset` on.
    Ends {
        offset: u64,
    },
}

impl<'a> Extent<'a> {
    /// The id to ask a database for. The empty one stands for every chat.
    pub(super) fn id_or_empty(self) -> &'a str {
        match self {
            Self::Chat(id) => id,
            Self::Everything | Self::Ends { .. } => "",
        }
    }
}

/// Takes each chat as soon as it has been read, so that an export is never in memory all at once.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Transcript) -> Result<()>;

/// What a file or a stream has turned out to hold.
#[derive(Debug)]
pub(super) enum Held {
    /// The chats have been given to the sink.
    Chats,
    /// The text is no assistant's transcript.
    Text(String),
}
