//! What an operation declares about itself, so that the gate can decide whether a call may run.

/// What an operation does to stored data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    Destroy,
}

/// What an operation works on. That decides whether a pause stops it, and whether it needs the
/// database.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The program and its own files, as in setup or a restore. The gate does not open the
    /// database, so the call has the default settings, and no pause applies.
    Program,
    /// Looking after what is stored, as in changing a setting, backing up or deleting. No pause
    /// applies.
    Housekeeping,
    /// Listing what is stored, without its text. A pause stops an assistant, and not a person, who
    /// needs the lists to choose what to delete.
    Browsing,
    /// Reading stored text, or adding to it. A pause stops everyone.
    Memory,
    /// Working on a text or a file that the caller gives. A pause stops everyone, and an unusable
    /// database does not.
    GivenText,
}

/// Something that TOMC does only if a setting allows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    SaveSnapshots,
    /// Reading the assistants' transcripts without being given a path.
    ReadTranscripts,
    /// Keeping an index of the text of those transcripts, and searching it.
    SearchSessions,
}
