//! The result of one of the doctor's checks.

use serde::Serialize;
use tomc_messages::Message;
use ts_rs::TS;

/// How grave a finding is. Only a failure makes TOMC count as unhealthy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    Warning,
    Failed,
}

/// What a check found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Database,
    LostDatabase,
    Permissions,
    Paused,
    ReadingOff,
    SearchingOff,
    Server,
    HookFault,
    Tesseract,
    UnreadableSettings,
    MissingProgram,
    OtherProgram,
    OtherDatabase,
    Disabled,
    Twice,
    PartialHooks,
    OutdatedHooks,
}

/// One finding, with what to do about it if anything is to be done.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Check {
    pub kind: CheckKind,
    pub verdict: Verdict,
    #[ts(as = "String")]
    pub message: Message,
    #[ts(as = "Option<String>")]
    pub fix: Option<Message>,
}

impl Check {
    pub(super) fn passed(kind: CheckKind, message: Message) -> Self {
        Self::new(Verdict::Ok, kind, message)
    }

    pub(super) fn warning(kind: CheckKind, message: Message) -> Self {
        Self::new(Verdict::Warning, kind, message)
    }

    pub(super) fn failed(kind: CheckKind, message: Message) -> Self {
        Self::new(Verdict::Failed, kind, message)
    }

    fn new(verdict: Verdict, kind: CheckKind, message: Message) -> Self {
        Self {
            kind,
            verdict,
            message,
            fix: None,
        }
    }

    pub(super) fn with_fix(self, fix: Message) -> Self {
        Self {
            fix: Some(fix),
            ..self
        }
    }
}
