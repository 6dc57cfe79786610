//! The code and the remedy for each way in which a file can fail.

use crate::core::error::{Code, Error};

impl Error {
    /// The error for a file that the user knows as `name`.
    pub(crate) fn file(name: impl std::fmt::Display, error: tomc_files::Error) -> Self {
        use tomc_files::Error as File;
        let (code, fix) = match error {
            File::Missing => (Code::NotFound, "Check the path."),
            File::IsFolder => (Code::FileUnusable, "Name a file."),
            File::Exists => (
                Code::AlreadyExists,
                "Choose another path, or pass --force to replace it.",
            ),
            File::TooLarge | File::TooMuchSaid => (Code::TooLarge, "Use a smaller part of it."),
            File::Binary | File::UnknownEncoding => (Code::NotText, "Save it as UTF-8 text."),
            File::NotABundle(_) | File::Escapes => (
                Code::InvalidBundle,
                "Export it again, and import that folder or zip.",
            ),
            File::HasOwnFile(_) => (Code::FolderInUse, "Export to a new folder."),
            File::NewerBundle(_) => (Code::InvalidBundle, "Upgrade TOMC Memory."),
            File::Tampered(_) => (
                Code::TamperedBundle,
                "Export it again, and do not edit its files.",
            ),
            File::NotATranscript | File::NotAnExport => (
                Code::NotATranscript,
                "Give a session file of an assistant such as Claude Code, Codex or Cursor, \
                 an export of ChatGPT, claude.ai or Claude Code, or a SpecStory history. \
                 `tomc prepare` takes any text.",
            ),
            File::ExportManifest => (
                Code::NotATranscript,
                "Open the links to its conversations in your browser, and give the zip that you get.",
            ),
            File::UnknownVersion => (Code::NotATranscript, "Upgrade TOMC Memory."),
            File::EncryptedChat => (
                Code::NotATranscript,
                "Give Windsurf a `post_cascade_response_with_transcript` hook. \
                 It then also writes chats to ~/.windsurf/transcripts, where TOMC reads them.",
            ),
            File::NoMessages => (
                Code::NoMessages,
                "Choose another session. If this one is not empty, \
                 its format may be newer than this release.",
            ),
            File::NotNotes => (
                Code::FileUnusable,
                "Give a store of toon-memory, OptMem or the MCP memory server, dated lines, \
                 or an export or bundle of TOMC. `tomc remember --file` takes any text.",
            ),
            File::AmbiguousDate { .. } => (Code::InvalidArgument, "Write its dates as YYYY-MM-DD."),
            File::Encrypted => (
                Code::KeyUnavailable,
                "Set TOON_MEMORY_KEY to its 64 hex digits.",
            ),
            File::OutsideBase => (Code::InvalidArgument, "Edit it in your own editor."),
            File::Unextracted(_) => (
                Code::FileUnusable,
                "Open it in its own program, and save it again or as text.",
            ),
            File::NoSuchChat => (
                Code::NotFound,
                "Give a word of its title, or the start of its id.",
            ),
            File::WrongField { .. } => (
                Code::MalformedHistory,
                "Correct that field and any like it, or export the notebook again.",
            ),
            File::Damaged(_) | File::Syntax { .. } | File::History(_) => {
                (Code::MalformedHistory, "Export or copy it again.")
            }
            File::Unparsed { .. } | File::Misshapen(_) | File::NotUtf8 => {
                (Code::InvalidSettings, "Correct the file, then try again.")
            }
            File::Unsafe => (
                Code::InvalidSettings,
                "Remove any key that is there twice, or add the entry by hand.",
            ),
            File::ReadOnly => (
                Code::FileUnusable,
                "Make it writable, or add the entry by hand.",
            ),
            File::Changed => (Code::FileUnusable, "Try again."),
            File::Io(_) => (
                Code::FileUnusable,
                "Check the path, its permissions and the free space.",
            ),
        };
        Self::new(code, format!("{name} {error}."), fix)
    }
}
