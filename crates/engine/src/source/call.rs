//! What a call of a tool did, and how it ended.

/// What a call of a tool did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// A shell command.
    Run(String),
    Change(Vec<FileChange>),
    /// Any other tool, by its name.
    Use(String),
}

/// A file that a tool wrote or deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    pub is_deleted: bool,
}

/// How a call of a tool ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The call has not ended, or the client did not record how it did.
    Unknown,
    /// The command line ran to its end, but a pipe or a later command hid how its checks ended.
    Hidden,
    Succeeded,
    /// The call failed, and these lines of its output say why.
    Failed(String),
    /// The call was refused or cancelled, and did not run to its end.
    Declined,
}
