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
    DatabaseDeleted,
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
    /// Whether the database itself failed, whatever was asked of it.
    pub(crate) fn is_database_fault(self) -> bool {
        matches!(
            self,
            Self::DatabaseBusy
                | Self::DatabaseDamaged
                | Self::DatabaseDeleted
                | Self::DatabaseNewer
                | Self::DatabaseUnusable
        )
    }
}

/// A failure as the user sees it. Neither the message nor the fix ever holds stored text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: Code,
    /// What happened.
    pub message: String,
    /// What to do next.
    pub fix: String,
    /// The cause alone, if the message goes on to say that nothing was changed.
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) cause: Option<String>,
}

impl Error {
    /// `message` says what happened, and `fix` says what to do next.
    pub fn new(code: Code, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            fix: fix.into(),
            cause: None,
        }
    }

    /// An error whose message gives its cause, and then says that nothing was changed.
    fn with_nothing_changed(code: Code, cause: String, fix: &str) -> Self {
        Self {
            code,
            message: format!("{cause} Nothing was changed."),
            fix: fix.to_owned(),
            cause: Some(cause),
        }
    }

    /// Makes the error of one step into the error of a longer job. `outcome` is a sentence on how
    /// far the job got, and it replaces any claim by the step that nothing was changed.
    pub(crate) fn with_outcome(self, outcome: &str) -> Self {
        let cause = self.cause.unwrap_or(self.message);
        Self::new(self.code, format!("{outcome} {cause}"), self.fix)
    }

    /// An error in the arguments of a call.
    pub fn invalid(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, fix)
    }

    /// An error that only a bug in TOMC can cause.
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

fn capitalised(clause: &impl ToString) -> String {
    let mut text = clause.to_string();
    if let Some(first_letter) = text.get_mut(..1) {
        first_letter.make_ascii_uppercase();
    }
    text
}
