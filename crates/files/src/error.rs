//! The errors of this crate.

use std::io;

use tomc_messages::{Message, message};

use crate::limits::MAX_INPUT_BYTES;

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written. No variant holds the file's text.
#[derive(Debug)]
pub enum Error {
    Missing,

    IsFolder,

    Exists,

    TooLarge,

    Binary,

    UnknownEncoding,

    NotABundle(Message),

    HasOwnFile(&'static str),

    NewerBundle(u64),

    Escapes,

    Tampered(&'static str),

    NotATranscript,

    NotAnExport,

    ExportManifest,

    NotNotes,

    AmbiguousDate {
        line: usize,
        fault: tomc_engine::DateFault,
    },

    Encrypted,

    OutsideBase,

    Unextracted(Message),

    NoMessages,

    UnknownVersion,

    EncryptedChat,

    NoSuchChat,

    TooMuchSaid,

    Damaged(Message),

    WrongField {
        /// The way to the field, such as `entries[2].date`.
        field: String,
        expected: Message,
    },

    Syntax {
        line: usize,
        column: usize,
    },

    History(tomc_engine::Error),

    Unparsed {
        format: &'static str,
        line: usize,
    },

    Misshapen(Message),

    NotUtf8,

    Unsafe,

    ReadOnly,

    Changed,

    Io(io::Error),
}

impl Error {
    /// The cause, as the rest of a sentence that starts with the file's name.
    pub fn message(&self) -> Message {
        let limit = MAX_INPUT_BYTES >> 20;
        match self {
            Self::Missing => message!(files.missing),
            Self::IsFolder => message!(files.is_folder),
            Self::Exists => message!(files.exists),
            Self::TooLarge => message!(files.too_large, limit),
            Self::Binary => message!(files.binary),
            Self::UnknownEncoding => message!(files.unknown_encoding),
            Self::NotABundle(cause) => message!(files.not_a_bundle, cause),
            Self::HasOwnFile(file) => message!(files.has_own_file, file),
            Self::NewerBundle(version) => message!(files.newer_bundle, version),
            Self::Escapes => message!(files.escapes),
            Self::Tampered(file) => message!(files.tampered, file),
            Self::NotATranscript => message!(files.not_a_transcript),
            Self::NotAnExport => message!(files.not_an_export),
            Self::ExportManifest => message!(files.export_manifest),
            Self::NotNotes => message!(files.not_notes),
            Self::AmbiguousDate { line, fault } => {
                message!(files.ambiguous_date, line, fault = fault.message())
            }
            Self::Encrypted => message!(files.encrypted),
            Self::OutsideBase => message!(files.outside_base),
            Self::Unextracted(cause) => message!(files.unextracted, cause),
            Self::NoMessages => message!(files.no_messages),
            Self::UnknownVersion => message!(files.unknown_version),
            Self::EncryptedChat => message!(files.encrypted_chat),
            Self::NoSuchChat => message!(files.no_such_chat),
            Self::TooMuchSaid => message!(files.too_much_said, limit),
            Self::Damaged(cause) => message!(files.damaged, cause),
            Self::WrongField { field, expected } => message!(files.wrong_field, field, expected),
            Self::Syntax { line, column } => message!(files.syntax, line, column),
            Self::History(error) => message!(files.history, cause = error.message()),
            Self::Unparsed { format, line } => message!(files.unparsed, format, line),
            Self::Misshapen(place) => message!(files.misshapen, place),
            Self::NotUtf8 => message!(files.not_utf8),
            Self::Unsafe => message!(files.unsafe_edit),
            Self::ReadOnly => message!(files.read_only),
            Self::Changed => message!(files.changed),
            Self::Io(error) => message!(files.unusable, error),
        }
    }

    /// Keeps only the position of a JSON error, because the parser's message may quote the text.
    pub(crate) fn json_syntax(error: serde_json::Error) -> Self {
        Self::Syntax {
            line: error.line(),
            column: error.column(),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.message().fmt(formatter)
    }
}

impl std::error::Error for Error {}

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
