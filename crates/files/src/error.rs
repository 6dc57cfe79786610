//! The errors of this crate.

use std::io;

use crate::limits::MAX_INPUT_BYTES;

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written. Each message is the rest of a sentence that starts with
/// the file's name, and none holds the file's text.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("does not exist")]
    Missing,
    #[error("is a folder, not a file")]
    IsFolder,
    #[error("already exists")]
    Exists,
    #[error("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)]
    TooLarge,
    #[error("is binary data, or UTF-16 without a byte order mark")]
    Binary,
    #[error("has bytes that are not valid in its encoding, or is cut off within a character")]
    UnknownEncoding,
    #[error("is not a TOMC bundle: {0}")]
    NotABundle(&'static str),
    #[error("is no bundle, and has a {0} of its own, which was left as it is")]
    HasOwnFile(&'static str),
    #[error("has format {0}, from a newer release")]
    NewerBundle(u64),
    #[error("has an entry that points outside the bundle")]
    Escapes,
    #[error("has been changed since it was exported: the SHA-256 of {0} does not match")]
    Tampered(&'static str),
    #[error("is not a transcript or export of a known assistant, nor message JSON")]
    NotATranscript,
    #[error(
        "is a zip without conversations.json or a chat, \
         so it is no export of ChatGPT, claude.ai, Slack or WhatsApp"
    )]
    NotAnExport,
    #[error("is the manifest of a claude.ai export, which holds download links and no chats")]
    ExportManifest,
    #[error("is none of the stores or exports that TOMC imports")]
    NotNotes,
    #[error("has a date at line {line} that could be either of two days, since it {fault}")]
    AmbiguousDate {
        line: usize,
        fault: tomc_engine::DateFault,
    },
    #[error("is encrypted, and its key is missing or wrong")]
    Encrypted,
    #[error(
        "is outside Knowledge Base/, or lies behind a symbolic link, \
         and TOMC changes nothing there"
    )]
    OutsideBase,
    #[error("gives no text: {0}")]
    Unextracted(String),
    #[error("holds no message that TOMC recognises")]
    NoMessages,
    #[error("is in a version of its format that this release cannot read")]
    UnknownVersion,
    #[error("is a chat that Windsurf has encrypted")]
    EncryptedChat,
    #[error("holds no chat with that id or title")]
    NoSuchChat,
    #[error("holds more than the limit of {} MiB of messages", MAX_INPUT_BYTES >> 20)]
    TooMuchSaid,
    #[error("is damaged: {0}")]
    Damaged(&'static str),
    #[error("is an export of TOMC in which `{field}` is not {expected}")]
    WrongField {
        /// The way to the field, such as `entries[2].date`.
        field: String,
        expected: &'static str,
    },
    #[error("has a JSON syntax error at line {line}, column {column}")]
    Syntax { line: usize, column: usize },
    #[error("cannot be read: {0}")]
    History(tomc_engine::Error),
    #[error("is not valid {format}, at line {line}, and was left as it is")]
    Unparsed { format: &'static str, line: usize },
    #[error("has a value of the wrong kind at {0}, and was left as it is")]
    Misshapen(&'static str),
    #[error("is not UTF-8, and was left as it is")]
    NotUtf8,
    #[error("could not be edited without changing something else, and was left as it is")]
    Unsafe,
    #[error("is read-only, and was left as it is")]
    ReadOnly,
    #[error("was changed by another program just now, and was left as it is")]
    Changed,
    #[error("cannot be used: {0}")]
    Io(io::Error),
}

impl Error {
    /// Keeps only the position of a JSON error, because the parser's message may quote the text.
    pub(crate) fn json_syntax(error: serde_json::Error) -> Self {
        Self::Syntax {
            line: error.line(),
            column: error.column(),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::IsADirectory => Self::IsFolder,
            io::ErrorKind::AlreadyExists => Self::Exists,
            _ => Self::Io(error),
        }
    }
}
