//! The one error that every door shows.

mod engine;
mod file;
mod store;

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
    /// A folder has a file of the user's that a bundle would replace.
    FolderInUse,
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

impl Code {
    pub(crate) fn is_database_fault(self) -> bool {
        matches!(
            self,
            Self::DatabaseBusy
                | Self::DatabaseDamaged
                | Self::DatabaseNewer
                | Self::DatabaseUnusable
        )
    }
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
        Self {
            code,
            message: message.into(),
            fix: fix.into(),
        }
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
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.message, self.fix)
    }
}

impl std::error::Error for Error {}

fn sentence(clause: &impl ToString) -> String {
    let mut text = clause.to_string();
    text.get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_uppercase);
    text
}
