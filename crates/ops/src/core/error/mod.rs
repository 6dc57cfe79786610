//! The one error that every door shows.

mod engine;
mod file;
mod store;

use serde::Serialize;
use tomc_messages::{Message, message};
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
    #[ts(as = "String")]
    pub message: Message,
    /// What to do next.
    #[ts(as = "String")]
    pub fix: Message,
    /// The cause alone, if the message goes on to say that nothing was changed.
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) cause: Option<Message>,
}

impl Error {
    /// `message` says what happened, and `fix` says what to do next.
    pub fn new(code: Code, message: Message, fix: Message) -> Self {
        Self {
            code,
            message,
            fix,
            cause: None,
        }
    }

    /// An error whose message gives its cause, and then says that nothing was changed.
    fn with_nothing_changed(code: Code, cause: Message, fix: Message) -> Self {
        Self {
            code,
            message: cause.clone() + message!(errors.nothing_changed),
            fix,
            cause: Some(cause),
        }
    }

    /// Makes the error of one step into the error of a longer job. `outcome` is a sentence on how
    /// far the job got, and it replaces any claim by the step that nothing was changed.
    pub(crate) fn with_outcome(self, outcome: Message) -> Self {
        let cause = self.cause.unwrap_or(self.message);
        Self::new(self.code, outcome + cause, self.fix)
    }

    /// What happened, and then what to do next.
    pub fn with_fix(&self) -> Message {
        self.message.clone() + self.fix.clone()
    }

    /// An error in the arguments of a call.
    pub fn invalid(message: Message, fix: Message) -> Self {
        Self::new(Code::InvalidArgument, message, fix)
    }

    /// An error that only a bug in TOMC can cause.
    pub fn internal(what: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            message!(errors.internal, what = what.to_string()),
            message!(errors.fix_internal),
        )
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.with_fix().fmt(f)
    }
}

impl std::error::Error for Error {}
