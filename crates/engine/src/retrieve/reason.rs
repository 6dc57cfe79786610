//! The reasons for which a line is kept, which a person is shown beside it.

/// Why a line was kept. A stronger reason sorts before a weaker one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The whole history fits.
    Fits,
    /// A person pinned it.
    Pinned,
    /// A record's value comes from it.
    SetsValue,
    /// It may have changed a record's value.
    MayChangeValue,
    /// It is a standing instruction or a preference.
    Rule,
    /// It shares words with the task.
    MatchesTask,
    /// It answers, or stands beside, a line that does.
    NearMatch,
    /// A name in a matching line leads to it.
    Linked,
    /// It was said in or soon after a period that the task names.
    NamedDate,
    /// It was said by someone whom the task names.
    NamedSpeaker,
    /// It shares words or a day with the best matches.
    SameTopic,
    /// The task points at nothing, and this is where the history ends.
    Recent,
    /// The task points at nothing, and this brings up something new in its part of the history.
    Coverage,
}

/// A passage that is worth keeping, with the strongest thing to be said for it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ranked {
    pub(crate) passage: usize,
    pub(crate) reason: Reason,
}
