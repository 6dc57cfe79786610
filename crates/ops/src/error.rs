//! The one error that every door shows.

use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

/// What kind of thing went wrong. Callers match this, never the wording.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    NotFound,
    TooLarge,
    NotText,
    MalformedHistory,
    NotATranscript,
    NoMessages,
    BudgetTooSmall,
    ConfirmationRequired,
    SavingDisabled,
    ReadingDisabled,
    Paused,
    AlreadyExists,
    InvalidBundle,
    TamperedBundle,
    FileUnusable,
    InvalidSettings,
    DatabaseBusy,
    DatabaseDamaged,
    DatabaseNewer,
    DatabaseUnusable,
    PageChanged,
    KeyUnavailable,
    ModelUnavailable,
    Unauthorized,
    Forbidden,
    TimedOut,
    Busy,
    InvalidBackup,
    ClipboardUnavailable,
    CannotStart,
    Internal,
}

/// Neither sentence ever holds stored text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: Code,
    /// What happened.
    pub message: String,
    /// What to do next.
    pub fix: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { code, message: message.into(), fix: fix.into() }
    }

    pub fn invalid(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, fix)
    }

    pub fn internal(what: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!("TOMC failed unexpectedly: {what}."),
            "Try again, and report it if it recurs.",
        )
    }

    /// `name` is how the user knows the file.
    pub(crate) fn file(name: impl std::fmt::Display, error: tomc_files::Error) -> Self {
        use tomc_files::Error as File;
        let (code, fix) = match error {
            File::Missing => (Code::NotFound, "Check the path."),
            File::IsFolder => (Code::FileUnusable, "Name a file."),
            File::Exists => (Code::AlreadyExists, "Choose another path, or pass --force to replace it."),
            File::TooLarge | File::TooMuchSaid => (Code::TooLarge, "Use a smaller part of it."),
            File::Binary | File::UnknownEncoding => (Code::NotText, "Save it as UTF-8 text."),
            File::NotABundle(_) | File::Escapes => {
                (Code::InvalidBundle, "Export it again, and import that folder or zip.")
            }
            File::NewerBundle(_) => (Code::InvalidBundle, "Upgrade TOMC Memory."),
            File::Tampered(_) => (Code::TamperedBundle, "Export it again, and do not edit its files."),
            File::NotATranscript | File::NotAnExport => (
                Code::NotATranscript,
                "Give a session file of Claude Code, Codex, Gemini CLI, Cursor or OpenCode, or an export of ChatGPT or claude.ai. `tomc prepare` takes any text.",
            ),
            File::NoMessages => (
                Code::NoMessages,
                "Choose another session. If this one is not empty, its format may be newer than this release.",
            ),
            File::NotNotes => (
                Code::FileUnusable,
                "Give a store of toon-memory, OptMem or the MCP memory server, dated lines, or an export or bundle of TOMC. `tomc remember --file` takes any text.",
            ),
            File::Encrypted => (Code::KeyUnavailable, "Set TOON_MEMORY_KEY to its 64 hex digits."),
            File::OutsideBase => (Code::InvalidArgument, "Edit it in your own editor."),
            File::Unextracted(_) => (Code::FileUnusable, "Open it in its own program, and save it again or as text."),
            File::NoSuchChat => (Code::NotFound, "Give a word of its title, or the start of its id."),
            File::Damaged(_) | File::Syntax { .. } | File::History(_) => {
                (Code::MalformedHistory, "Export or copy it again.")
            }
            File::Unparsed { .. } | File::Misshapen(_) | File::NotUtf8 => {
                (Code::InvalidSettings, "Correct the file, then try again.")
            }
            File::Unsafe => (Code::InvalidSettings, "Remove any key that is there twice, or add the entry by hand."),
            File::ReadOnly => (Code::FileUnusable, "Make it writable, or add the entry by hand."),
            File::Changed => (Code::FileUnusable, "Try again."),
            File::Io(_) => (Code::FileUnusable, "Check the path, its permissions and the free space."),
        };
        Self::new(code, format!("{name} {error}."), fix)
    }

    pub(crate) fn store(path: &Path, error: &tomc_store::Error) -> Self {
        use tomc_store::Error as Store;
        let (code, fix) = match error {
            Store::Busy => (Code::DatabaseBusy, "Try again in a moment."),
            Store::Damaged => {
                (Code::DatabaseDamaged, "Run `tomc restore` with a backup, or move it aside to start afresh.")
            }
            Store::Newer { .. } => (Code::DatabaseNewer, "Upgrade TOMC Memory."),
            Store::Foreign => (Code::DatabaseUnusable, "Point TOMC_MEMORY_PATH at another file."),
            Store::NoKey(_) | Store::WrongKey => {
                (Code::KeyUnavailable, "Unlock the keychain, or set TOMC_KEY to the recovery key.")
            }
            Store::Replaced => (Code::NotFound, "Try again."),
            Store::NotebookFull => (Code::TooLarge, "Use another notebook."),
            Store::DiskFull => (Code::DatabaseUnusable, "Free some space, then try again."),
            Store::ReadOnly | Store::Folder(_) | Store::Sqlite(_) => {
                (Code::DatabaseUnusable, "Check that path's permissions, or point TOMC_MEMORY_PATH at another file.")
            }
        };
        Self::new(code, format!("{} ({}). Nothing was changed.", sentence(error), path.display()), fix)
    }
}

impl From<tomc_engine::Error> for Error {
    fn from(error: tomc_engine::Error) -> Self {
        use tomc_engine::Error as Engine;
        let (code, fix) = match error {
            Engine::EmptyTask => {
                (Code::InvalidArgument, "Say what the context is for, such as \"finish the retry tests\".")
            }
            Engine::BadPattern(_) => (Code::InvalidArgument, "Correct it, or search for plain words."),
            Engine::EmptyHistory => (Code::InvalidArgument, "Give plain text, or JSON messages with some content."),
            Engine::NoRequest => (Code::NoMessages, "Choose another session."),
            Engine::Binary => (Code::NotText, "Give UTF-8 text."),
            Engine::AmbiguousDate { .. } => {
                (Code::MalformedHistory, "Write times with the year first, as in 2026-02-01.")
            }
            Engine::MalformedJson { .. } | Engine::MissingRole { .. } => (
                Code::MalformedHistory,
                "Give complete JSON such as [{\"role\": \"user\", \"content\": \"…\"}], or plain text.",
            ),
            Engine::NoRoom { .. } => (Code::BudgetTooSmall, "Raise the budget, or the character cap."),
        };
        Self::new(code, format!("{}.", sentence(&error)), fix)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.fix)
    }
}

impl std::error::Error for Error {}

fn sentence(clause: &impl ToString) -> String {
    let mut text = clause.to_string();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
