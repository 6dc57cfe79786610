//! The grounds on which a brief takes a part, and how much of the page each may claim.

/// Why a brief holds something. The grounds are served in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    LastRequest,
    /// A person pinned it.
    Pinned,
    /// It tells where the work stopped.
    Stopped,
    Rule,
    Failure,
    MatchesTask,
    /// It is the option, the proposal or the plan that the last request took up.
    Approved,
    Value,
    Todo,
    /// It may be a standing rule, which is not sure enough to list it as one.
    LikelyRule,
    /// It stands for the first request, or for a task that was finished earlier.
    EarlierTask,
    File,
    Commit,
    Repository,
    Check,
    /// The fitted selector rates it above what is left out.
    Selected,
    /// There was room for it.
    Fits,
}

impl Ground {
    /// How much of the page, in percent, the parts on this ground may take before the selector has
    /// had its turn. Few chats use more than a little of most shares.
    pub(crate) fn share_percent(self) -> usize {
        match self {
            Self::Pinned | Self::Selected | Self::Fits => 100,
            Self::Rule => 45,
            Self::MatchesTask => 35,
            Self::LikelyRule => 25,
            Self::LastRequest | Self::Approved => 15,
            Self::Failure => 12,
            Self::Stopped | Self::Todo | Self::Value => 10,
            Self::File => 7,
            Self::EarlierTask | Self::Commit => 5,
            Self::Repository => 4,
            Self::Check => 2,
        }
    }
}
